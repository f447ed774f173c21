use std::io::{Cursor, Write};

use ::image::{ImageFormat, RgbaImage};
use life_core::format::{Format, ReadError, ReadOptions, Writer};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const GREY: [u8; 4] = [220, 220, 220, 255];

const GLIDER: &str = "...../..O../...O./.OOO./.....";

/// The rows of each pattern with its dead margin, and the warnings.
fn read_with(bytes: &[u8], options: ReadOptions) -> Result<(Vec<String>, Vec<String>), ReadError> {
    let mut reader = Reader::new(bytes, options.grid("plane".parse().unwrap()))?;
    let mut pictures = Vec::new();
    for pattern in reader.by_ref() {
        let mut text = Vec::new();
        Writer::new(Format::Plaintext).write(&pattern?, &mut text).unwrap();
        pictures.push(String::from_utf8(text).unwrap().lines().skip(1).collect::<Vec<_>>().join("/"));
    }
    Ok((pictures, reader.warnings().map(|warning| warning.message).collect()))
}

fn assert_reads(bytes: &[u8], expected: &str) {
    assert_eq!(read_with(bytes, ReadOptions::default()).unwrap(), (vec![expected.to_owned()], vec![]));
}

fn error_of(bytes: &[u8]) -> String {
    read_with(bytes, ReadOptions::default()).unwrap_err().to_string()
}

/// Draws the rows with cells of `side` pixels. A grid line takes the first pixel of each cell.
fn png(rows: &str, side: usize, [dead, live]: [[u8; 4]; 2], line: Option<[u8; 4]>) -> Vec<u8> {
    let rows: Vec<_> = rows.split('/').map(str::as_bytes).collect();
    let width = rows[0].len() * side;
    let height = rows.len() * side;
    let colour = |x: usize, y: usize| {
        let cell = if rows[y / side][x / side] == b'O' { live } else { dead };
        line.filter(|_| x.is_multiple_of(side) || y.is_multiple_of(side)).unwrap_or(cell)
    };
    let samples: Vec<_> =
        (0..width * height).flat_map(|index| colour(index % width, index / width)).collect();
    encode(RgbaImage::from_vec(width as u32, height as u32, samples).unwrap(), ImageFormat::Png)
}

fn encode(image: RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The rows of a picture with `side` pixels a side, in which `is_live` gives each pixel.
fn pixel_rows(side: usize, is_live: impl Fn(usize, usize) -> bool) -> String {
    let row = |y| String::from_iter((0..side).map(|x| if is_live(x, y) { 'O' } else { '.' }));
    Vec::from_iter((0..side).map(row)).join("/")
}

#[test]
fn a_grid_inside_a_margin_is_found() {
    let is_on_board = |at: usize| (3..=33).contains(&at);
    let is_line = |at: usize| at % 10 == 3;
    let rows = pixel_rows(40, |x, y| {
        is_on_board(x) && is_on_board(y) && (is_line(x) || is_line(y) || x < 13 && y < 13)
    });
    assert_reads(&png(&rows, 1, [WHITE, BLACK], None), "O../.../...");
}

#[test]
fn a_disc_is_not_read_as_many_cells_in_silence() {
    let rows = pixel_rows(41, |x, y| x.abs_diff(20).pow(2) + y.abs_diff(20).pow(2) < 150);
    let (_, warnings) = read_with(&png(&rows, 1, [WHITE, BLACK], None), ReadOptions::default()).unwrap();
    assert!(warnings.len() == 1 && warnings[0].contains("1x1 pixels"), "{warnings:?}");
}

#[test]
fn the_cell_size_and_the_colours_of_a_png_are_inferred() {
    let night = [[10, 15, 20, 255], [200, 240, 250, 255]];
    for colours in [[WHITE, BLACK], [[0; 4], WHITE], night] {
        for side in [1, 4, 7, 20] {
            assert_reads(&png(GLIDER, side, colours, None), GLIDER);
        }
    }
    assert_reads(&png(GLIDER, 3, [WHITE, BLACK], Some(GREY)), GLIDER);
    assert_reads(&png(GLIDER, 10, [WHITE, BLACK], Some(BLACK)), GLIDER);
    assert_reads(&png(GLIDER, 10, [WHITE, BLACK], Some([51, 51, 51, 255])), GLIDER);
    assert_reads(&png("../..", 10, [WHITE, BLACK], Some(GREY)), "../..");
    assert_reads(&png("OO/OO", 10, [WHITE, BLACK], Some(GREY)), "OO/OO");
}

#[test]
fn a_guess_about_a_png_comes_with_a_warning() {
    for (image, expected, cause) in [
        (png("OO../OO../..../....", 1, [WHITE, BLACK], None), "OO../OO../..../....", "1x1 pixels"),
        (
            png("....../....../..OO../..OO../....../......", 9, [WHITE, BLACK], None),
            ".../.O./...",
            "18x18 pixels",
        ),
        (png(GLIDER, 1, [BLACK, WHITE], None), GLIDER, "the light ones"),
    ] {
        let (pictures, warnings) = read_with(&image, ReadOptions::default()).unwrap();
        assert_eq!(pictures, [expected]);
        assert!(warnings.len() == 1 && warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn the_live_shade_can_be_named() {
    let options = ReadOptions::default().live_mark("light");
    assert_eq!(read_with(&png("O./..", 1, [WHITE, BLACK], None), options.clone()).unwrap().0, [".O/OO"]);
    assert_eq!(read_with(b"P1 2 2 1000", options).unwrap().0, [".O/OO"]);
}

#[test]
fn bitmaps_are_plain_or_packed() {
    assert_reads(b"P1\n# a comment\n3 2\n0 1 0\n110", ".O./OO.");
    assert_reads(b"P4 9 2\n\x20\x80\x0a\x00", "..O.....O/....O.O..");
    assert_reads(b"P1\n0,1\n1,1\n", ".O/OO");
    assert!(error_of(b"P1 3 2 010").contains("fewer pixels"));
    assert!(error_of(b"P4 99999 99999 ").contains("limit"));
}

#[test]
fn an_archive_gives_its_patterns_in_order_and_skips_other_files() {
    let image = png(GLIDER, 1, [WHITE, BLACK], None);
    let archive = zip(&[
        ("b.csv", b"0,1\n1,1"),
        ("__MACOSX/._b.csv", b"\0"),
        ("README", b"Two boards."),
        ("a.png", &image),
    ]);
    let (pictures, warnings) = read_with(&archive, ReadOptions::default()).unwrap();
    assert_eq!(pictures, [".O/OO", GLIDER]);
    assert!(warnings.len() == 1 && warnings[0].starts_with("skipped"), "{warnings:?}");
    let first = Reader::new(&archive[..], ReadOptions::default()).unwrap().next().unwrap().unwrap();
    assert_eq!(first.name(), Some("b.csv"));

    assert!(error_of(&zip(&[("inner.zip", &archive)])).contains("holds no pattern"));
    assert!(error_of(&zip(&[("c.csv", b"0,1\n1,l")])).starts_with("c.csv: line 2"));
}

#[test]
fn an_archive_that_declares_too_much_is_refused() {
    /// Where an entry of the central directory has the unpacked size.
    const SIZE_OFFSET: usize = 24;
    let mut archive = zip(&[("a.rle", b"o!")]);
    let entry = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[entry + SIZE_OFFSET..][..4].copy_from_slice(&(MAX_BYTES as u32 + 1).to_le_bytes());
    assert!(error_of(&archive).contains("limit of 128 MiB"));
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for whole in [zip(&[("a.rle", b"o!")]), png(GLIDER, 1, [WHITE, BLACK], None)] {
        for length in 4..whole.len() / 2 {
            assert!(read_with(&whole[..length], ReadOptions::default()).is_err(), "{length}");
        }
    }
}
