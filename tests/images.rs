//! Decodes the images that `life-render` makes.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use crate::shell::transcript;

/// The rows of an image, with `#` for a dark pixel and `.` for a light one.
fn pixels(path: &Path) -> Vec<String> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert_eq!(frame.color_type, png::ColorType::Rgb);
    let row = |row: &[u8]| row.chunks(3).map(|rgb| if rgb[1] < 128 { '#' } else { '.' }).collect();
    bytes.chunks(frame.line_size).map(row).collect()
}

/// What a script prints, and the `out.png` that it makes.
fn render(script: &str) -> (String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    (transcript(script, folder.path()), pixels(&folder.path().join("out.png")))
}

#[test]
fn a_cell_is_a_square_of_pixels() {
    let (said, rows) = render("life-render glider --cell-size 2 -o out.png");
    assert_eq!(rows, ["..##..", "..##..", "....##", "....##", "######", "######"]);
    assert_eq!(said, "");
}

#[test]
fn a_view_is_drawn_whole() {
    let (_, rows) = render("life-render glider --view -1,1,3x3 --cell-size 1 --to png > out.png");
    assert_eq!(rows, ["...", ".##", "..."]);
}

#[test]
fn a_small_pattern_gets_large_cells() {
    let (_, rows) = render("life-render glider -o out.png");
    assert_eq!((rows.len(), rows.concat().matches('#').count()), (48, 5 * 16 * 16));
}

#[test]
fn a_vast_pattern_is_scaled_down_and_a_lone_cell_still_shows() {
    let (said, rows) = render("echo 'o999999999998bo!' | life-render -o out.png");
    assert_eq!(rows, [format!("#{}#", ".".repeat(4094))]);
    assert!(said.contains("scaled down 1:244140625"), "{said}");
}

#[test]
fn several_records_go_to_numbered_files() {
    let folder = tempfile::tempdir().unwrap();
    transcript("life-step blinker --every 1 | life-render --cell-size 1 -o b.png", folder.path());
    assert_eq!(pixels(&folder.path().join("b-0001.png")), ["###"]);
    assert_eq!(pixels(&folder.path().join("b-0002.png")), ["#"; 3]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
