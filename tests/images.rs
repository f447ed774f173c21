//! Decodes the images and animations that `life-render` writes, and checks their pixels.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use crate::shell::{ROOT, printed_by, transcript};

type Rgb = [u8; 3];

// Colours of the light theme.
const WHITE: Rgb = [255; 3];
const LIVE: Rgb = [0x14, 0x1c, 0x30];
const ACCENT: Rgb = [0xdc, 0x4c, 0x1e];
const FIRST_PLOT_LINE: Rgb = [0x25, 0x63, 0xeb];
/// A colour that no theme has, which shows where a decoded frame left a pixel unset.
const UNSET: Rgb = [1, 2, 3];

const HEXAGONAL_RULE: &str = "B2/S34H";
const TRIANGULAR_RULE: &str = "B4/S456L";
const PENTAGONAL_RULE: &str = "B346/S23P";

/// The green channel of a colour, which is a good enough measure of its brightness.
fn brightness([_, green, _]: Rgb) -> u8 {
    green
}

#[derive(Clone, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Image {
    fn unset(width: usize, height: usize) -> Self {
        Self { width, pixels: vec![UNSET; width * height] }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Each row as text, with `#` for a dark pixel and `.` for a light one.
    fn rows(&self) -> Vec<String> {
        let symbol = |&pixel: &Rgb| if brightness(pixel) < 128 { '#' } else { '.' };
        self.pixels.chunks(self.width).map(|row| row.iter().map(symbol).collect()).collect()
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    fn count(&self, colour: Rgb) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    fn colours(&self) -> HashSet<Rgb> {
        self.pixels.iter().copied().collect()
    }

    /// Draws a rectangle of RGBA pixels over the image, skipping the transparent ones.
    fn overlay(&mut self, left: usize, top: usize, width: usize, rgba: &[u8]) {
        let (pixels, _) = rgba.as_chunks();
        for (index, &[red, green, blue, alpha]) in pixels.iter().enumerate() {
            if alpha != 0 {
                self.pixels[(top + index / width) * self.width + left + index % width] = [red, green, blue];
            }
        }
    }
}

/// A decoded GIF, PNG or APNG. A single image is an animation of one frame.
#[derive(PartialEq)]
struct Animation {
    /// Each frame as a viewer shows it, drawn over the earlier frames.
    frames: Vec<Image>,
    duration_secs: f64,
    /// How many times the animation plays; 0 is forever.
    loops: u32,
}

fn decode(path: &Path) -> Animation {
    let file = BufReader::new(File::open(path).unwrap());
    if path.extension().unwrap() == "gif" { decode_gif(file) } else { decode_png(file) }
}

fn decode_gif(file: BufReader<File>) -> Animation {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut image = Image::unset(decoder.width().into(), decoder.height().into());
    let mut frames = Vec::new();
    let mut duration_secs = 0.0;
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        image.overlay(frame.left.into(), frame.top.into(), frame.width.into(), &frame.buffer);
        frames.push(image.clone());
        duration_secs += f64::from(frame.delay) / 100.0;
    }
    let loops = match decoder.repeat() {
        gif::Repeat::Finite(repeats) => u32::from(repeats) + 1,
        gif::Repeat::Infinite => 0,
    };
    Animation { frames, duration_secs, loops }
}

fn decode_png(file: BufReader<File>) -> Animation {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut image = Image::unset(reader.info().width as usize, reader.info().height as usize);
    let animation_control = reader.info().animation_control;
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let mut frames = Vec::new();
    let mut duration_secs = 0.0;
    for _ in 0..animation_control.map_or(1, |control| control.num_frames) {
        let frame = reader.next_frame(&mut rgba).unwrap();
        let control = reader.info().frame_control.unwrap_or_default();
        let [left, top, width] = [control.x_offset, control.y_offset, frame.width].map(|px| px as usize);
        image.overlay(left, top, width, &rgba[..frame.buffer_size()]);
        frames.push(image.clone());
        duration_secs += f64::from(control.delay_num) / f64::from(control.delay_den);
    }
    Animation { frames, duration_secs, loops: animation_control.map_or(1, |control| control.num_plays) }
}

/// Runs a pipeline with `-o out.EXTENSION` appended, and decodes the file.
fn render(pipeline: &str, extension: &str) -> Animation {
    let folder = tempfile::tempdir().unwrap();
    transcript(&format!("{pipeline} -o out.{extension}"), folder.path());
    decode(&folder.path().join(format!("out.{extension}")))
}

fn render_png(pipeline: &str) -> Image {
    render(pipeline, "png").frames.remove(0)
}

#[test]
fn a_cell_is_a_square_of_pixels() {
    let glider = render_png("life-render glider --cell-size 2");
    assert_eq!(glider.rows(), ["..##..", "..##..", "....##", "....##", "######", "######"]);
    let cropped = render_png("life-render glider --view -1,1,3x3 --cell-size 1");
    assert_eq!(cropped.rows(), ["...", ".##", "..."]);
}

#[test]
fn large_cells_have_grid_lines_by_default() {
    let with_lines = render_png("life-render block --cell-size 16");
    assert_eq!(with_lines.width, 32);
    assert_eq!(with_lines.count(LIVE), 31 * 31);
    assert_eq!(render_png("life-render block --cell-size 16 --no-grid-lines").count(LIVE), 32 * 32);
    assert_eq!(render_png("life-render block --cell-size 3 --grid-lines").count(LIVE), 5 * 5);
}

/// The cells of an image of squares with grid lines, read from the pixel in the middle of each.
fn cells(image: &Image) -> Vec<String> {
    let cell_px = (1..image.width).find(|&x| image.at(x, 0) != WHITE).unwrap() + 1;
    assert_eq!((image.width % cell_px, image.height() % cell_px), (0, 0));
    let middles = |row: &String| row.chars().skip(cell_px / 2).step_by(cell_px).collect();
    image.rows().iter().skip(cell_px / 2).step_by(cell_px).map(middles).collect()
}

fn live_cell_count(image: &Image) -> usize {
    cells(image).concat().matches('#').count()
}

#[test]
fn a_default_image_is_a_lattice_with_a_margin_of_whole_cells() {
    let glider = render_png("life-render glider");
    assert_eq!(cells(&glider), [".......", ".......", "...#...", "....#..", "..###..", ".......", "......."]);
    // The background, the grid lines and the live cells.
    assert_eq!(glider.colours().len(), 3);
}

#[test]
fn a_default_picture_is_large_enough_for_a_slide() {
    for source in
        ["echo o!", "echo 200o!", "life-parse gosper-gun", "life-parse hex-glider", "life-parse glider-4555"]
    {
        for extension in ["png", "gif"] {
            let image = render(&format!("{source} | life-render"), extension).frames.remove(0);
            let sides = [image.width, image.height()];
            assert!(sides.iter().all(|side| (200..=1280).contains(side)), "{source}: {sides:?}");
        }
    }
}

#[test]
fn a_bounded_grid_has_no_margin() {
    let board = render_png("printf '0,0,0\\n0,1,1\\n' | life-render");
    assert_eq!(cells(&board), ["...", ".##"]);
}

#[test]
fn a_view_or_a_cell_size_fixes_the_size_of_a_picture() {
    for (arguments, extension, size) in [
        ("glider --view 0,0,5x4", "png", (480, 384)),
        ("glider --view 0,0,200x100", "png", (1200, 600)),
        ("glider --view 0,0,200x100", "gif", (800, 400)),
        ("gosper-gun -n 300 --cell-size 2", "gif", (186, 160)),
        ("glider block --sheet --cell-size 10", "png", (272, 98)),
    ] {
        let image = render(&format!("life-render {arguments}"), extension).frames.remove(0);
        assert_eq!((image.width, image.height()), size, "{arguments}");
    }
}

#[test]
fn escaping_gliders_are_left_out_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let warning = transcript("life-step r-pentomino -n 1103 | life-render -o out.png", folder.path());
    assert!(warning.contains("--view -240,-258,501x525 shows them"), "{warning}");
    // Six gliders have escaped, of five cells each.
    assert_eq!(live_cell_count(&decode(&folder.path().join("out.png")).frames[0]), 116 - 6 * 5);
}

#[test]
fn the_frame_of_a_gun_does_not_grow_with_the_run() {
    let last_frame = |generations: u32| {
        let pipeline = format!("life-step gosper-gun -n {generations} --every 150 | life-render");
        render(&pipeline, "gif").frames.pop().unwrap()
    };
    let early = last_frame(600);
    assert!(early == last_frame(3000));
    // The gun has 36 cells, and some of its gliders are in view.
    assert!(live_cell_count(&early) >= 36 + 2 * 5);
}

#[test]
fn a_lone_spaceship_stays_in_view_for_the_whole_run() {
    let animation = render("life-step glider -n 280 --every 40 | life-render", "gif");
    assert_eq!(animation.frames.iter().map(live_cell_count).collect::<Vec<_>>(), [5; 8]);
}

#[test]
fn the_boxes_of_a_sheet_are_equal_and_small_patterns_share_a_scale() {
    let sheet = |patterns: &str| render_png(&format!("life-render {patterns} --sheet --no-grid-lines"));
    let small = sheet("block pulsar");
    let mixed = sheet("gosper-gun hex-glider");
    assert_eq!((small.width, small.height()), (mixed.width, mixed.height()));
    // The pulsar and its margin are 15 cells wide, so the 4 + 48 cells are each 16 pixels wide.
    assert_eq!(small.count(LIVE), (4 + 48) * 16 * 16);
}

#[test]
fn a_sheet_says_which_thumbnails_are_cropped() {
    let svg = printed_by("life-step r-pentomino block -n 1103 | life-render --to svg");
    assert_eq!(svg.matches(">generation 1103, cropped<").count(), 1);
    assert_eq!(svg.matches(">generation 1103<").count(), 1);
}

#[test]
fn the_last_dying_state_stands_out_from_the_background() {
    for theme in ["light", "dark", "colour-blind"] {
        for (states, last_state) in [(3, "B"), (4, "C"), (24, "W"), (256, "yO")] {
            let image = render_png(&format!(
                "echo 'x=0,y=0 A.{last_state}!' | life-render -r /2/{states} --cell-size 1 --theme {theme}"
            ));
            let difference = brightness(image.at(1, 0)).abs_diff(brightness(image.at(2, 0)));
            assert!(difference >= 36, "{states} states in {theme}: {difference}");
        }
    }
}

#[test]
fn a_huge_pattern_is_scaled_down_and_a_single_cell_stays_visible() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = transcript("echo 'o999999999998bo!' | life-render -o out.png", folder.path());
    assert_eq!(decode(&folder.path().join("out.png")).frames[0].rows(), [format!("#{}#", ".".repeat(4094))]);
    assert!(warnings.contains("scaled down 1:244140625"), "{warnings}");
    for rule in ["Life", HEXAGONAL_RULE, TRIANGULAR_RULE, PENTAGONAL_RULE, "3D4555"] {
        let image =
            render_png(&format!("echo 'o999999999$999999999bo!' | life-render -r {rule} --fit 100x100"));
        assert!(image.width <= 101, "{rule}");
        assert_eq!(image.pixels.len() - image.count(WHITE), 2, "{rule}");
    }
}

fn render_with_200_pixel_cells(rule: &str, rle: &str) -> Image {
    render_png(&format!("echo '{rle}' | life-render -r {rule} --cell-size 200 --no-grid-lines"))
}

#[test]
fn a_cell_of_each_tiling_has_the_right_area() {
    // The areas are those of a cell of size 1.
    for (rule, expected_area) in [(HEXAGONAL_RULE, 0.866), (TRIANGULAR_RULE, 0.433), (PENTAGONAL_RULE, 1.0)] {
        let dark_pixels = render_with_200_pixel_cells(rule, "o!").rows().concat().matches('#').count();
        let area = dark_pixels as f64 / (200.0 * 200.0);
        assert!((area / expected_area - 1.0).abs() < 0.015, "{rule}: {area}");
    }
}

#[test]
fn the_triangle_at_the_origin_points_down_and_the_next_points_up() {
    let left_corners = |rle| {
        let image = render_with_200_pixel_cells(TRIANGULAR_RULE, rle);
        [image.at(20, 5), image.at(20, 168)]
    };
    assert_eq!(left_corners("o!"), [LIVE, WHITE]);
    assert_eq!(left_corners("bo!"), [WHITE, LIVE]);
}

#[test]
fn adjacent_cells_leave_no_gaps() {
    for rule in [HEXAGONAL_RULE, TRIANGULAR_RULE, PENTAGONAL_RULE] {
        let image = render_png(&format!(
            "life-soup --size 20 --density 1 -r {rule} | life-render --cell-size 20 --no-grid-lines"
        ));
        // A square of 80 pixels near the centre must be dark throughout.
        for y in 130..210 {
            for x in image.width / 2 - 40..image.width / 2 + 40 {
                assert!(brightness(image.at(x, y)) < 90, "{rule} at {x},{y}");
            }
        }
    }
}

#[test]
fn each_state_has_its_own_colour_in_every_theme() {
    for (theme, is_dark) in [("light", false), ("dark", true), ("colour-blind", false)] {
        for rule in ["/2/8", "cyclic:C8", "Balloons"] {
            let image = render_png(&format!(
                "echo 'x=0,y=0 ABC.DEFG!' | life-render -r {rule} --cell-size 1 --theme {theme}"
            ));
            assert_eq!(image.colours().len(), 8, "{rule} in {theme}");
            let background = image.at(3, 0);
            assert!(
                if is_dark { brightness(background) < 30 } else { background == WHITE },
                "{rule} in {theme}"
            );
        }
    }
}

#[test]
fn a_1d_run_is_a_space_time_diagram() {
    let image = render_png("life-step line-30 -n 2 --every 1 | life-render --cell-size 1");
    assert_eq!(image.rows(), ["..#..", ".###.", "##..#"]);
}

#[test]
fn cubes_are_shaded_and_can_be_seen_from_any_angle() {
    let render_cubes = |flags: &str| {
        render_png(&format!(
            "printf 'x=1 y=1 z=1 rule=3D4555\\noo/o!' | life-render --cell-size 40 --no-grid-lines {flags}"
        ))
    };
    // A face covers hundreds of pixels, which no anti-aliasing colour does.
    let face_colour_count = |image: &Image| {
        image.colours().into_iter().filter(|&colour| colour != WHITE && image.count(colour) > 350).count()
    };
    let front = render_cubes("--yaw 0 --pitch 0");
    let side = render_cubes("--yaw 90 --pitch 0");
    let above = render_cubes("--yaw 0 --pitch 90");
    let sizes = [&front, &side, &above].map(|image| (image.width, image.height()));
    assert_eq!(sizes, [(100, 60), (100, 60), (100, 100)]);
    assert_eq!(face_colour_count(&front), 1);
    assert!(face_colour_count(&render_cubes("")) >= 3);
    // From above, the far layer is at the top, and has only its left cube.
    let has_cube = [(30, 30), (70, 30), (30, 70), (70, 70)].map(|(x, y)| above.at(x, y) != WHITE);
    assert_eq!(has_cube, [true, false, true, true]);
}

#[test]
fn the_frames_of_an_animation_share_a_view_unless_it_follows_the_pattern() {
    for extension in ["gif", "apng"] {
        let frames_as_text = |flags: &str| -> Vec<String> {
            let pipeline = format!("life-step glider -n 8 --every 4 | life-render --cell-size 1 {flags}");
            render(&pipeline, extension).frames.iter().map(|frame| frame.rows().join("/")).collect()
        };
        let top_left = ".#.../..#../###../...../.....";
        let centred = "...../..#../...#./.###./.....";
        let bottom_right = "...../...../...#./....#/..###";
        assert_eq!(frames_as_text(""), [top_left, centred, bottom_right]);
        assert_eq!(frames_as_text("--follow"), [centred; 3]);
    }
}

#[test]
fn the_last_frame_of_an_animation_equals_an_image_of_that_generation() {
    let soup = "life-soup --seed 1 --size 300x200 --grid torus -r 345/2/4";
    let image = render_png(&format!("{soup} | life-step -n 60 | life-render --cell-size 2"));
    for extension in ["gif", "apng"] {
        let animation =
            render(&format!("{soup} | life-step -n 60 --every 1 | life-render --cell-size 2"), extension);
        assert_eq!(animation.frames.len(), 61);
        assert!(animation.frames[60] == image, "{extension}");
    }
}

#[test]
fn an_animation_has_the_requested_frame_rate_and_loops() {
    for extension in ["gif", "apng"] {
        for (flags, duration_secs, loops) in
            [("", 3.0, 0), ("--fps 30 --loops 3", 1.0, 3), ("--loops 1", 3.0, 1)]
        {
            let animation =
                render(&format!("life-step block -n 29 --every 1 | life-render {flags}"), extension);
            assert_eq!(animation.frames.len(), 30, "{extension} {flags}");
            assert!((animation.duration_secs - duration_secs).abs() < 0.005, "{extension} {flags}");
            assert_eq!(animation.loops, loops, "{extension} {flags}");
        }
    }
}

/// Four frames of a blinker at one pixel per cell. The blinker is horizontal in the even frames.
fn blinker_frames(flags: &str) -> Vec<Image> {
    render(&format!("life-step blinker -n 3 --every 1 | life-render --cell-size 1 {flags}"), "gif").frames
}

#[test]
fn a_cell_changes_colour_as_it_ages() {
    let frames = blinker_frames("--age");
    let newborn = frames[0].at(1, 1);
    assert_eq!(frames[3].at(1, 0), newborn);
    assert_ne!(frames[3].at(1, 1), newborn);
    assert_eq!(frames[3].at(0, 1), WHITE);
}

#[test]
fn a_dead_cell_leaves_a_trail() {
    let frames = blinker_frames("--trails");
    assert_eq!(frames[0].at(1, 0), WHITE);
    assert_eq!(frames[1].at(1, 0), LIVE);
    assert!(![WHITE, LIVE].contains(&frames[1].at(0, 1)));
}

#[test]
fn the_caption_changes_even_when_the_cells_repeat() {
    let frames = blinker_frames("--caption");
    assert_eq!(frames[0].rows()[..3], frames[2].rows()[..3]);
    assert!(frames[0] != frames[2]);
}

#[test]
fn several_patterns_go_to_numbered_files_or_a_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let script = "life-step blinker --every 1 | life-render --cell-size 1 -o b.png
        life-render block block block --cell-size 10 --no-grid-lines --to png > sheet.png";
    transcript(script, folder.path());
    let image = |name: &str| decode(&folder.path().join(name)).frames.remove(0);
    assert_eq!(image("b-0001.png").rows(), ["...", "###", "..."]);
    assert_eq!(image("b-0002.png").rows(), [".#."; 3]);
    assert_eq!(image("sheet.png").count(LIVE), 3 * 20 * 20);
    assert_eq!(file_names(folder.path()).len(), 3);
}

#[test]
fn a_strip_wraps_and_marks_its_last_step() {
    let render_strip = |flags: &str| {
        render_png(&format!(
            "printf '1,1,0\\n1,0,0\\n0,0,0' | life-step --to-end --every 1 | life-render --strip {flags}"
        ))
    };
    let wide = render_strip("");
    let wrapped = render_strip("--fit 250x100");
    assert!(wide.width > 250);
    assert!(wrapped.width <= 250);
    // The boards have 3, 4 and 4 live cells, each 20 pixels wide including its grid line.
    assert_eq!(wide.count(LIVE), (3 + 4 + 4) * 19 * 19);
    assert_eq!(wrapped.count(LIVE), wide.count(LIVE));
    // The last step has a border of four sides, each 2 pixels by 60.
    assert!(wide.count(ACCENT) >= 4 * 2 * 60);
}

#[test]
fn a_plot_rises_and_falls_with_the_population() {
    let plot = render_png("life-step diehard -n 130 --every 1 | life-render --plot");
    assert_eq!((plot.width, plot.height()), (800, 450));
    let line_pixels: Vec<_> = (0..plot.pixels.len())
        .filter(|&index| plot.pixels[index] == FIRST_PLOT_LINE)
        .map(|index| (index % plot.width, index / plot.width))
        .collect();
    let peak_y = line_pixels.iter().map(|&(_, y)| y).min().unwrap();
    assert!(peak_y < 120, "the peak is at y = {peak_y}");
    // Diehard dies at generation 130, so the line ends at the bottom right.
    let &(end_x, end_y) = line_pixels.iter().max().unwrap();
    assert!(end_x > 760 && end_y > 370, "the line ends at {end_x},{end_y}");
}

#[test]
fn svg_has_the_cells_and_escapes_names_and_comments() {
    let svg = printed_by(
        r#"printf '#N <script>&"\n#C a]]>b\n2ob$2bo!' | life-render --to svg --cell-size 4 --caption"#,
    );
    let document = roxmltree::Document::parse(&svg).unwrap();
    let element = |tag: &'static str| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
    assert_eq!(element("title").text(), Some("<script>&\""));
    assert_eq!(element("desc").text(), Some("a]]>b"));
    assert_eq!(element("text").text(), Some("generation 0, population 3"));
    assert_eq!(element("path").attribute("fill"), Some("#141c30"));
    // The x coordinate of each rectangle is dropped, because it depends on the width of the caption.
    let rectangles = element("path").attribute("d").unwrap().split_terminator('z');
    let without_x: Vec<_> = rectangles.map(|rectangle| rectangle.split_once(' ').unwrap().1).collect();
    assert_eq!(without_x, ["0h8v4h-8", "4h4v4h-4"]);
}

#[test]
fn an_svg_hexagon_of_any_size_has_six_corners_and_smooth_edges() {
    for flags in ["--no-grid-lines", "--cell-size 1"] {
        let svg = printed_by(&format!("echo o! | life-render -r {HEXAGONAL_RULE} --to svg {flags}"));
        let document = roxmltree::Document::parse(&svg).unwrap();
        let coordinates = document.descendants().find_map(|node| node.attribute("d")).unwrap().split(' ');
        assert_eq!(coordinates.count(), 2 * 6, "{flags}");
        assert!(!svg.contains("crispEdges"), "{flags}");
    }
}

fn file_names(folder: &Path) -> BTreeSet<OsString> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn the_gallery_matches_the_output_of_its_commands() {
    let folder = tempfile::tempdir().unwrap();
    let page = fs::read_to_string(Path::new(ROOT).join("docs/gallery.md")).unwrap();
    for code_block in page.split("```sh\n").skip(1) {
        let (script, _) = code_block.split_once("```").unwrap();
        transcript(script, folder.path());
    }
    let gallery = Path::new(ROOT).join("docs/gallery");
    let names = file_names(&gallery);
    assert_eq!(file_names(folder.path()), names);
    for name in &names {
        let [actual, expected] = [folder.path().join(name), gallery.join(name)];
        // Other pictures are compared by their pixels and timing, so their compression may differ.
        let is_same = match expected.extension().unwrap() == "svg" {
            true => fs::read(&actual).unwrap() == fs::read(&expected).unwrap(),
            false => decode(&actual) == decode(&expected),
        };
        assert!(is_same, "{} is out of date; run `make gallery`", expected.display());
    }
}

#[test]
fn the_gallery_is_under_one_megabyte() {
    let files = fs::read_dir(Path::new(ROOT).join("docs/gallery")).unwrap();
    let total_bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(total_bytes < 1_000_000, "{total_bytes} bytes");
}
