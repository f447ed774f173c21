//! Decodes the images and animations that `life-render` makes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use crate::shell::{ROOT, transcript};

type Rgb = [u8; 3];

#[derive(Clone, Debug, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Image {
    /// `#` for a dark pixel and `.` for a light one.
    fn rows(&self) -> Vec<String> {
        self.pixels
            .chunks(self.width)
            .map(|row| row.iter().map(|rgb| if rgb[1] < 128 { '#' } else { '.' }).collect())
            .collect()
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    fn count(&self, colour: Rgb) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }

    /// Paints the pixels of a frame that are not transparent.
    fn paint(&mut self, [left, top, width]: [usize; 3], rgba: &[u8]) -> Self {
        for (index, &[red, green, blue, _]) in
            rgba.as_chunks().0.iter().enumerate().filter(|(_, pixel)| pixel[3] != 0)
        {
            self.pixels[(top + index / width) * self.width + left + index % width] = [red, green, blue];
        }
        self.clone()
    }
}

/// Every frame as it is seen, the seconds that they take in all, and the number of plays.
fn decode(path: &Path) -> (Vec<Image>, f64, u32) {
    let blank = |width: usize, height: usize| Image { width, pixels: vec![[1, 2, 3]; width * height] };
    let (file, mut frames, mut seconds) = (BufReader::new(File::open(path).unwrap()), Vec::new(), 0.0);
    if path.extension().unwrap() == "gif" {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(file).unwrap();
        let mut screen = blank(decoder.width().into(), decoder.height().into());
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            frames.push(screen.paint([frame.left, frame.top, frame.width].map(usize::from), &frame.buffer));
            seconds += f64::from(frame.delay) / 100.0;
        }
        return (
            frames,
            seconds,
            if let gif::Repeat::Finite(more) = decoder.repeat() { u32::from(more) + 1 } else { 0 },
        );
    }
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let (mut screen, control) =
        (blank(reader.info().width as usize, reader.info().height as usize), reader.info().animation_control);
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    for _ in 0..control.map_or(1, |control| control.num_frames) {
        let (frame, place) =
            (reader.next_frame(&mut bytes).unwrap(), reader.info().frame_control.unwrap_or_default());
        frames.push(screen.paint(
            [place.x_offset, place.y_offset, frame.width].map(|pixels| pixels as usize),
            &bytes[..frame.buffer_size()],
        ));
        seconds += f64::from(place.delay_num) / f64::from(place.delay_den);
    }
    (frames, seconds, control.map_or(1, |control| control.num_plays))
}

/// The frames that a pipeline makes when `-o` is added to it.
fn frames(script: &str, ending: &str) -> Vec<Image> {
    let folder = tempfile::tempdir().unwrap();
    transcript(&format!("{script} -o out.{ending}"), folder.path());
    decode(&folder.path().join(format!("out.{ending}"))).0
}

fn png(script: &str) -> Image {
    frames(script, "png").remove(0)
}

const INK: Rgb = [0x14, 0x1c, 0x30];
const WHITE: Rgb = [255; 3];

#[test]
fn a_cell_is_a_square_of_pixels() {
    assert_eq!(
        png("life-render glider --cell-size 2").rows(),
        ["..##..", "..##..", "....##", "....##", "######", "######"]
    );
    assert_eq!(png("life-render glider --view -1,1,3x3 --cell-size 1").rows(), ["...", ".##", "..."]);
}

#[test]
fn large_cells_have_lines_between_them_unless_those_are_turned_off() {
    let (ruled, plain) = (png("life-render block"), png("life-render block --no-grid-lines"));
    assert_eq!((ruled.width, ruled.count(INK), plain.count(INK)), (32, 31 * 31, 32 * 32));
    assert_eq!(png("life-render block --cell-size 3 --grid-lines").count(INK), 25);
}

#[test]
fn a_vast_pattern_is_scaled_down_and_a_lone_cell_still_shows() {
    let folder = tempfile::tempdir().unwrap();
    let said = transcript("echo 'o999999999998bo!' | life-render -o out.png", folder.path());
    assert_eq!(decode(&folder.path().join("out.png")).0[0].rows(), [format!("#{}#", ".".repeat(4094))]);
    assert!(said.contains("scaled down 1:244140625"), "{said}");
    for rule in ["Life", "B2/S34H", "B4/S456L", "B346/S23P", "3D4555"] {
        let image = png(&format!("echo 'o999999999$999999999bo!' | life-render -r {rule} --fit 100x100"));
        assert!(image.width <= 101 && image.pixels.len() - image.count(WHITE) == 2, "{rule}");
    }
}

#[test]
fn each_tiling_has_its_true_shape() {
    let lone = |rule: &str, runs: &str| {
        png(&format!("echo '{runs}' | life-render -r {rule} --cell-size 200 --no-grid-lines"))
    };
    for (rule, area) in [("B2/S34H", 0.866), ("B4/S456L", 0.433), ("B346/S23P", 1.0)] {
        let dark = lone(rule, "o!").rows().concat().matches('#').count();
        assert!((dark as f64 / 40_000.0 / area - 1.0).abs() < 0.015, "{rule}: {dark}");
    }
    // The triangle at 0,0 points down, and the next one up.
    let (down, up) = (lone("B4/S456L", "o!"), lone("B4/S456L", "bo!"));
    assert_eq!([down.at(20, 5), down.at(20, 168), up.at(20, 5), up.at(20, 168)], [INK, WHITE, WHITE, INK]);
    // Cells that tile the plane leave no gap.
    for rule in ["B2/S34H", "B4/S456L", "B346/S23P"] {
        let full = png(&format!(
            "life-soup --size 20 --density 1 -r {rule} | life-render --cell-size 20 --no-grid-lines"
        ));
        assert!(
            (0..80 * 80).all(|index| full.at(full.width / 2 - 40 + index % 80, 130 + index / 80)[1] < 90),
            "{rule}"
        );
    }
}

#[test]
fn states_and_themes_have_colours_of_their_own() {
    let mut papers = Vec::new();
    for theme in ["light", "dark", "colour-blind"] {
        for rule in ["/2/8", "cyclic:C8", "Balloons"] {
            let image = png(&format!(
                "echo 'x=0,y=0 ABC.DEFG!' | life-render -r {rule} --cell-size 1 --theme {theme}"
            ));
            assert_eq!(image.pixels.iter().collect::<HashSet<_>>().len(), 8, "{rule} in {theme}");
            papers.push(image.at(3, 0));
        }
    }
    assert!(papers[0] == WHITE && papers[3][1] < 30);
}

#[test]
fn a_1d_run_is_a_diagram() {
    assert_eq!(
        png("life-step line-30 -n 2 --every 1 | life-render --cell-size 1").rows(),
        ["..#..", ".###.", "##..#"]
    );
}

#[test]
fn cubes_are_shaded_and_can_be_seen_from_any_angle() {
    let cubes = |flags: &str| {
        png(&format!(
            "printf 'x=1 y=1 z=1 rule=3D4555\\noo/o!' | life-render --cell-size 40 --no-grid-lines {flags}"
        ))
    };
    let faces = |image: &Image| {
        image
            .pixels
            .iter()
            .collect::<HashSet<_>>()
            .into_iter()
            .filter(|&&colour| colour != WHITE && image.count(colour) > 350)
            .count()
    };
    let (front, side, above) =
        (cubes("--yaw 0 --pitch 0"), cubes("--yaw 90 --pitch 0"), cubes("--yaw 0 --pitch 90"));
    assert_eq!(
        [&front, &side, &above].map(|image| (image.width, image.pixels.len() / image.width)),
        [(100, 60), (100, 60), (100, 100)]
    );
    assert!(faces(&front) == 1 && faces(&cubes("")) >= 3);
    // From above, the far layer is at the top, and has only its left cube.
    assert_eq!(
        [(30, 30), (70, 30), (30, 70), (70, 70)].map(|(x, y)| above.at(x, y) == WHITE),
        [false, true, false, false]
    );
}

#[test]
fn the_frames_of_an_animation_share_a_view_unless_it_follows() {
    for ending in ["gif", "apng"] {
        let run = |flags: &str| {
            frames(&format!("life-step glider -n 8 --every 4 | life-render --cell-size 1 {flags}"), ending)
        };
        let rows: Vec<_> = run("").iter().map(|frame| frame.rows().join("/")).collect();
        assert_eq!(
            rows,
            [
                ".#.../..#../###../...../.....",
                "...../..#../...#./.###./.....",
                "...../...../...#./....#/..###"
            ]
        );
        assert!(
            run("--follow").iter().all(|frame| frame.rows().join("/") == "...../..#../...#./.###./.....")
        );
    }
}

#[test]
fn every_frame_of_a_soup_is_what_a_still_of_it_would_be() {
    let soup = "life-soup --seed 1 --size 300x200 --grid torus -r 345/2/4";
    for ending in ["gif", "apng"] {
        let all = frames(&format!("{soup} | life-step -n 60 --every 1 | life-render --cell-size 2"), ending);
        assert!(
            all.len() == 61
                && all[60] == png(&format!("{soup} | life-step -n 60 | life-render --cell-size 2"))
        );
    }
}

#[test]
fn an_animation_has_its_rate_and_its_plays() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.gif", "a.apng"] {
        for (flags, want) in
            [("", (30, 3.0, 0)), ("--fps 30 --loops 3", (30, 1.0, 3)), ("--loops 1", (30, 3.0, 1))]
        {
            transcript(
                &format!("life-step block -n 29 --every 1 | life-render {flags} -o {name}"),
                folder.path(),
            );
            let (frames, seconds, plays) = decode(&folder.path().join(name));
            assert_eq!((frames.len(), (seconds * 100.0).round() / 100.0, plays), want, "{name} {flags}");
        }
    }
}

#[test]
fn ages_trails_and_captions_change_from_frame_to_frame() {
    let run = |flags: &str| {
        frames(&format!("life-step blinker -n 3 --every 1 | life-render --cell-size 1 {flags}"), "gif")
    };
    let (ages, trails, captions) = (run("--age"), run("--trails"), run("--caption"));
    assert!(
        ages[3].at(1, 0) == ages[0].at(1, 1)
            && ages[3].at(1, 1) != ages[0].at(1, 1)
            && ages[3].at(0, 1) == WHITE
    );
    assert!(
        trails[0].at(1, 0) == WHITE
            && ![WHITE, INK].contains(&trails[1].at(0, 1))
            && trails[1].at(1, 0) == INK
    );
    assert!(captions[0] != captions[2] && captions[0].rows()[..3] == captions[2].rows()[..3]);
}

#[test]
fn several_records_go_to_numbered_files_or_a_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let script = "life-step blinker --every 1 | life-render --cell-size 1 -o b.png
        life-render block block block --cell-size 10 --no-grid-lines --to png > sheet.png";
    transcript(script, folder.path());
    let image = |name: &str| decode(&folder.path().join(name)).0.remove(0);
    assert_eq!([image("b-0001.png").rows(), image("b-0002.png").rows()], [["...", "###", "..."], [".#."; 3]]);
    assert_eq!((image("sheet.png").count(INK), fs::read_dir(folder.path()).unwrap().count()), (3 * 400, 3));
}

#[test]
fn a_strip_wraps_and_marks_its_last_step() {
    let strip = |flags: &str| {
        png(&format!(
            "printf '1,1,0\\n1,0,0\\n0,0,0' | life-step --to-end --every 1 | life-render --strip {flags}"
        ))
    };
    let (wide, narrow) = (strip(""), strip("--fit 250x100"));
    assert!(narrow.width <= 250 && wide.width > 250 && narrow.count(INK) == wide.count(INK));
    assert!(wide.count(INK) == (3 + 4 + 4) * 19 * 19 && wide.count([0xdc, 0x4c, 0x1e]) >= 4 * 2 * 60);
}

#[test]
fn a_plot_rises_and_falls_with_the_population() {
    let plot = png("life-step diehard -n 130 --every 1 | life-render --plot");
    let on_line = || {
        (0..plot.pixels.len())
            .filter(|&index| plot.pixels[index] == [0x25, 0x63, 0xeb])
            .map(|index| (index % 800, index / 800))
    };
    let (peak, end) = (on_line().min_by_key(|spot| spot.1).unwrap(), on_line().max().unwrap());
    assert!(plot.pixels.len() == 800 * 450 && peak.1 < 120 && end.0 > 760 && end.1 > 370, "{peak:?} {end:?}");
}

#[test]
fn svg_has_the_cells_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let svg = transcript(
        r#"printf '#N <script>&"\n#C a]]>b\n2ob$2bo!' | life-render --to svg --cell-size 4 --caption"#,
        folder.path(),
    );
    let document = roxmltree::Document::parse(&svg).unwrap();
    let all = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let text = |tag| all(tag).next().unwrap().text().unwrap();
    assert_eq!(
        [text("title"), text("desc"), text("text")],
        ["<script>&\"", "a]]>b", "generation 0, population 3"]
    );
    let path = all("path").next().unwrap();
    let shapes: Vec<_> = path
        .attribute("d")
        .unwrap()
        .split_terminator('z')
        .map(|shape| shape.split_once(' ').unwrap().1)
        .collect();
    assert_eq!((path.attribute("fill"), shapes), (Some("#141c30"), vec!["0h8v4h-8", "4h4v4h-4"]));
    let hexagon = transcript("echo o! | life-render -r B2/S34H --to svg --no-grid-lines", folder.path());
    let document = roxmltree::Document::parse(&hexagon).unwrap();
    assert_eq!(document.descendants().find_map(|node| node.attribute("d")).unwrap().split(' ').count(), 12);
}

#[test]
fn the_gallery_is_what_its_commands_make_and_is_small() {
    let (folder, gallery) = (tempfile::tempdir().unwrap(), Path::new(ROOT).join("docs/gallery"));
    let page = fs::read_to_string(Path::new(ROOT).join("docs/gallery.md")).unwrap();
    page.split("```sh\n")
        .skip(1)
        .for_each(|block| _ = transcript(block.split("```").next().unwrap(), folder.path()));
    let mut total = 0;
    for kept in fs::read_dir(&gallery).unwrap().map(|entry| entry.unwrap()) {
        let (made, size) = (folder.path().join(kept.file_name()), kept.metadata().unwrap().len());
        assert!(
            made.metadata().unwrap().len().abs_diff(size) <= size / 20,
            "{made:?} has changed; run make gallery"
        );
        total += size;
    }
    assert!(
        total < 1_000_000
            && fs::read_dir(folder.path()).unwrap().count() == fs::read_dir(gallery).unwrap().count()
    );
}
