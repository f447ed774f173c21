use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;
use crate::pattern::CellStorage;
use crate::{Cells, Pattern, Point, Rule, RuleSpec};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// Returns one byte per read, so that every byte is at a buffer boundary.
struct OneByteReader<'a>(&'a [u8]);

impl Read for OneByteReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn read_with(input: impl Read, options: ReadOptions) -> Result<(Vec<Pattern>, Vec<String>), ReadError> {
    let mut reader = Reader::new(input, options)?;
    let patterns = reader.by_ref().collect::<Result<_, _>>()?;
    Ok((patterns, reader.warnings().map(|warning| warning.message).collect()))
}

/// The patterns and the warnings. Also checks that reading one byte at a time gives the same.
fn read(bytes: impl AsRef<[u8]>) -> (Vec<Pattern>, Vec<String>) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let whole = read_with(bytes.as_ref(), ReadOptions::default())
        .unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(read_with(OneByteReader(bytes.as_ref()), ReadOptions::default()).unwrap(), whole);
    whole
}

fn read_error(bytes: impl AsRef<[u8]>) -> String {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    read_with(bytes.as_ref(), ReadOptions::default()).expect_err(&shown).to_string()
}

fn write(format: Format, patterns: &[Pattern]) -> String {
    let mut writer = Writer::new(format);
    let mut text = Vec::new();
    for pattern in patterns {
        writer.write(pattern, &mut text).unwrap();
    }
    String::from_utf8(text).unwrap()
}

fn as_rle(bytes: impl AsRef<[u8]>) -> String {
    write(Format::Rle, &read(bytes).0)
}

/// The cells, moved so that their bounding box starts at the origin.
fn shape(pattern: &Pattern) -> Cells {
    let corner = pattern.cells().unwrap().bounds().unwrap_or_default().top_left();
    pattern.cells().unwrap().clone().moved(corner, Point::default()).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_glider_is_read_from_every_format_and_dialect() {
    for text in [
        "bo$2bo$3o!",
        "#C no header\nbo$\n2bo$3o!",
        "X=3 Y=3 RULE=life\rbo$2bo$3o3!",
        "x = 0, y = 0\r\n.A$2.A$3A!",
        "x = 1, y = 99999999999999999999999\n$$bob$2bx$o\n#C in between\n2y!",
        "x = 3, y = 3, rule = B3/S23, speed = 4\nb o $ 2\nbo$3o!",
        "x = 3, y = 3, rule = Conway's Life\nbo$2bo$3o!",
        "x\u{a0}=\u{a0}3, y = 3 bo$2bo$ 3o! so small",
        "Look!\n> > [code]x = 3, y = 3\n> > bo$2bo$3o![/code]\nx = 5 is where it goes",
        "```\nx = 3, y = 3\nbo$2bo$3o!\n```",
        "\u{feff}#P 5 5\nx = 3, y = 3\nbo$2bo$3o!\x1a",
        "\n!\n.O\n..O\nOOO\n\n\n",
        "! a comment\n *\n! among rows\n  x\nXoO",
        "# a comment\n.*.\n..*\n***",
        ".#.\n..#\n###",
        "#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 2\n***",
        "#P -1 -1\n.*\n..*\n***",
        "#Life 1.06\n2 2\n1 0\n0\t2\n1 2\n2 1\n1 0",
        "#Life 1.05b\n1 0\n2 1\n0 2\n1 2\n2 2",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "! dblife\n3k2h@!\n.O\n\n2.O\n3O",
        "#Life 1.02\n#P -7 -6\n.*\n2.*\n3*",
        "#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#MCLife 2.0\r\n#GAME Life\r\n#RULE 2\r\n#RULE 3/3\r\n#D a\r\nwrapped\r\n#L 2$.C$2.\r\n#L aA$2AB",
        "xq4_456",
        "[code]x = 3, y = 3 bo$2bo$3o![/code] a nice rule",
        "0,1,0\r\r\n0,0,1\r\r\n1,1,1\r\r\n\t",
        "```\n0,1,0\n0,0,1\n1,1,1\n```",
        "\n#Life 1.05\n.*\n..*\n***",
        "0,1,0\n0,0,1\n1,1,1\n\n\n",
        "010\n001\n111",
        "  0  1 0\n  0  0 1\n  1  1 1 ",
        "\t1\n\t\t1\n1\t1\t1",
        "sep=|\n0|1\n0|0|1\n1|1|1",
        "\"A title; with, everything\";;\n\n0,0;1,0;0\nfalse;;TRUE\n\"1\"; 1.0 ;1.000e+00",
        "Run,2024,\n1,2,3\n0,1,0\n0,0,1\n1,1,1",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"a\",0,1,0\n\"b\",0,0,1\n\"c\",1,1,1",
    ] {
        let (patterns, warnings) = read(text);
        assert_eq!(
            patterns.iter().map(shape).collect::<Vec<_>>(),
            [shape(&GLIDER.parse().unwrap())],
            "{text:?}"
        );
        assert!(patterns[0].rule.is_life() && warnings.is_empty(), "{text:?}: {warnings:?}");
    }
}

#[test]
fn every_encoding_gives_the_same_record() {
    let text = format!("#N Café\r\n#C 🙂\r\n{GLIDER}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let (start, end) = text.as_bytes().split_at(30);
    let members = [gzip(start), gzip(end)].concat();
    for bytes in
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzip(&gzip(&utf16(u16::to_le_bytes))), members]
    {
        assert_eq!(as_rle(bytes), format!("#CXRLE Pos=0,0\n#N Café\n#C 🙂\n{GLIDER}"));
    }
    assert_eq!(read(b"\xff\xfe"), read(""));
    assert!(read_error(b"\xff\xfeo\0!").contains('\u{fffd}'));
}

#[test]
fn bytes_that_are_not_utf8_are_a_warning_in_a_name_and_an_error_among_the_cells() {
    for bytes in [&b"#N Caf\xe9\no!"[..], b"\xef\xbb\xbf#N Caf\xe9\no!", b"Caf\xe9,\n0,1\n1,1"] {
        let (patterns, warnings) = read(bytes);
        assert_eq!(patterns[0].name(), Some("Caf\u{fffd}"));
        assert!(warnings.len() == 1 && warnings[0].contains("save the file as UTF-8"), "{warnings:?}");
        assert!(read_with(bytes, ReadOptions::default().to_be_replaced(Format::Rle)).is_err());
    }
    for bytes in
        [&b"x = 2, y = 1\no\xa0o!"[..], b"!\n.O\xb7", b"0,1\n1,\xb7", b"\xb7\x95\n\x95\xb7", b"x\xb7\n\xb7x"]
    {
        let error = read_error(bytes);
        assert!(error.contains("save the file as UTF-8"), "{error}");
    }
}

#[test]
fn zero_padding_after_gzip_data_is_ignored_but_other_bytes_are_an_error() {
    let (start, end) = GLIDER.as_bytes().split_at(30);
    for compressed in [gzip(GLIDER.as_bytes()), [gzip(start), gzip(b""), gzip(end)].concat()] {
        for padding in [0, 1, 9, 512, 20_000] {
            let padded = [compressed.clone(), vec![0; padding]].concat();
            assert_eq!(read(&padded), read(GLIDER));
            for junk in [&b"x"[..], b"more than the ten bytes of a header"] {
                let error = read_error([&padded, junk].concat());
                assert!(error.contains("the gzip data is"), "{error}");
            }
        }
    }
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    let packed = gzip(GLIDER.as_bytes());
    let mut damaged = packed.clone();
    damaged[packed.len() - 5] ^= 1;
    for (bytes, line, cause) in [
        (&b"x = 3, y = 3\nbo$\n2b?o!"[..], 3, "'?' in column 3"),
        (b"x = 1, y = 1 o?", 1, "'?' in column 15"),
        (b"x = 3, y = 3\n0o!", 2, "count is 0"),
        (b"x = 3, y = 3\n3o$2\n", 2, "ends on the count 2"),
        (b"x = 3, y = 3\npA!", 2, "state 25"),
        (b"x = 3, y = 3\n1000000000000000000o!", 2, "too large"),
        (b"x = 3, y = 3\n1000000000000000000bo!", 2, "too large"),
        (b"x = 3, y = 3\n99999999999999999999999$o!", 2, "too large"),
        (b"x = 3, y = 3, rule = \no!", 1, "empty"),
        (b"x = 3, y = 3, rule B36/S23\no!", 1, "expected a header"),
        (b"x = 3\no!", 1, "expected a header"),
        (b"#CXRLE Pos=1\no!", 1, "Pos=X,Y"),
        (b"#CXRLE Gen=1e9\no!", 1, "whole number"),
        (b"!\n.O\n.0", 3, "'0' in column 2"),
        (b"#Life 1.05\n#P 1\n*", 2, "two integers"),
        (b"#Life 1.06\n1 2 3", 2, "two integers"),
        (b"#Life 1.06\n1 9223372036854775807", 2, "too large"),
        (b"xs4_3", 1, "cut short"),
        (b"xp2_7y", 1, "cut short"),
        (b"0,1\n1,l", 2, "row 2, column 2"),
        (b"Game,1\n0,1\n1,1", 1, "`Game`"),
        (b"0,1\n2,1", 2, "state 2"),
        (b"0,1\n0.5,1", 2, "`0.5`"),
        (b"\nIt took 3 tries.", 2, "not a known pattern format"),
        (b"#C only a comment", 1, "not a known pattern format"),
        (b"<!DOCTYPE html>\n<html>", 1, "HTML"),
        (b"[M2] (golly)\n4 0 1 0 0\n", 2, "square 1"),
        (b"3D version=2\nx=1 y=1 z=1 rule=3D4,5/5\no!", 1, "version=1"),
        (b"3D size=3 pos=2,0,0\nx=2 y=1 z=1 rule=3D4,5/5\noo!", 3, "outside the 3x3x3"),
        (b"3D version=1\nx=1 y=1 z=2 rule=B3/S23\no/o!", 3, "2 layers"),
        (b"x = 1, y = 2, rule = 1d-binary:W6E\no$o!", 2, "2 rows"),
        (b"x = 1, y = 1, rule = vote:0\no!", 2, "grid"),
        (b"#MCell 4.20\n#GAME Special rules\n#RULE x\n#L A", 3, "13 families"),
        (b"#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L A\n#L 2C", 5, "state 3"),
        (b"#MCell 4.20\n#L A\n#L 2", 3, "expected `.`"),
        (b"xp2_1_1", 1, "layers"),
        (b"PK\x03\x04", 1, "CSV"),
        (b"o\0!\0", 1, "NUL"),
        (&packed[..packed.len() - 3], 3, "gzip data is cut short"),
        (&damaged, 3, "gzip data is damaged"),
    ] {
        let shown = String::from_utf8_lossy(bytes);
        let error = read_with(bytes, ReadOptions::default()).expect_err(&shown);
        assert!(error.location.line == Some(line) && error.to_string().contains(cause), "{shown:?}: {error}");
    }
}

#[test]
fn likely_mistakes_get_a_warning() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("#N late\n#CXRLE Pos=1,1\nx = 1, y = 1\no!", "is a comment"),
        ("x = 5, y = 1, rule = B3/S23:T3,3\n5o!", "dropped 2 of 5"),
        ("x = 1, y = 1, rule = 234\no!", "W234"),
        ("o!\n!Name: next\nOO", "another pattern"),
        ("o!\nxs4_33", "another pattern"),
        (",,\n,1,\n1,,", "empty rows above"),
        ("\t\t\n1\t1\t1", "empty rows above"),
        ("0,1\n\n1,0", "this empty row is read as dead cells"),
        ("o!\n3o!", "another pattern"),
        ("#MCell 4.20\n#DIV #SYSTEM,act=1\n#DIV #NOISE,act=1\n#DIV #BHOLE,act=0\n#L A", "#NOISE"),
        ("x = 3, y = 1, rule = B4/S456L:T8,8\n3o!", "Pos"),
        ("o!\nx = 3; y = 1\n3o\n!", "another pattern"),
        ("x = 1, y = 1\no\n#r 23/36\n!", "#r counts only"),
        ("o!\n#r 23/36", "#r counts only"),
        ("x = 1, y = 1\n#CXRLE Pos=1,1\no!", "is a comment"),
        ("!Rule: see the forum\nOOO", "has no rule"),
    ] {
        let (patterns, warnings) = read(text);
        assert!(
            patterns.len() == 1 && warnings.len() == 1 && warnings[0].contains(cause),
            "{text:?}: {warnings:?}"
        );
    }
}

/// Records as they travel between tools. Each is paired with the length of its shortest recognisable prefix.
const STREAM_RECORDS: [(&str, usize); 3] = [
    ("#CXRLE Pos=-1,12 Gen=34\n#N glider\n#C small\nx = 3, y = 3, rule = B3/S23:T40,40\nbo$2bo$\n3o!\n", 3),
    ("3D version=1 size=30 pos=1,2,3 gen=8\n#N cube\nx=3 y=2 z=2 rule=3D5..7/6\no$boo/3o!\n", 2),
    ("#CXRLE Pos=0,0\nx = 13, y = 1, rule = 345/2/256\n12pAB!\n", 3),
];

#[test]
fn a_stream_cut_at_any_byte_is_an_error() {
    let mut complete = String::new();
    for (count, (record, shortest)) in STREAM_RECORDS.into_iter().enumerate() {
        let closed_length = record.trim_end().len();
        for length in shortest..closed_length {
            for before in ["", &complete] {
                let text = format!("{before}{}", &record[..length]);
                let error = read_error(&text);
                assert!(error.contains("the input is cut short"), "{text:?}: {error}");
            }
        }
        assert_eq!(read(format!("{complete}{}", &record[..closed_length])).0.len(), count + 1);
        complete += record;
    }
}

#[test]
fn a_cut_record_is_an_error_when_another_record_follows() {
    for (record, shortest) in STREAM_RECORDS {
        for length in shortest..record.trim_end().len() {
            let cut = &record[..length];
            // These cuts leave a valid comment that quotes a first line.
            let looks_like_comment = ["\n#", "\n#C", "\n#C ", "\n#N "].iter().any(|end| cut.ends_with(end));
            for (next, _) in STREAM_RECORDS.into_iter().filter(|_| !looks_like_comment) {
                let text = format!("{cut}{next}");
                let error = read_error(&text);
                assert!(error.contains("the input is cut short"), "{text:?}: {error}");
            }
        }
    }
}

#[test]
fn extra_cxrle_lines_in_a_complete_record_are_not_a_cut() {
    let expected = format!("#CXRLE Pos=1,2 Gen=3\n#C #CXRLE Pos=4,5\n{GLIDER}");
    assert_eq!(as_rle(format!("#CXRLE Pos=1,2\n#CXRLE Gen=3\n#C #CXRLE Pos=4,5\n{GLIDER}")), expected);
}

#[test]
fn files_joined_by_cat_stay_apart() {
    let second = format!("#CXRLE Pos=5,6 Gen=7\n#N second\n{GLIDER}");
    for first in [
        "o!",
        "o!\n#C a script\nsome prose\n",
        "o! #C a script\n",
        "o!\n#N trailing\n#r 23/36\n",
        "x = 1, y = 1\no\n",
        "o!\n\u{feff}",
    ] {
        assert_eq!(as_rle(first.to_owned() + &second), as_rle("o!") + &second, "{first:?}");
    }
}

#[test]
fn the_old_rule_line_counts_only_without_a_rule_in_the_header() {
    let rule = |text: &str| text.parse::<Pattern>().unwrap().rule().to_string();
    assert_eq!(rule("#r 23/36\nx = 1, y = 1\no!"), "B36/S23");
    assert_eq!(rule("x = 1, y = 1\n#r 23/36\no!"), "B36/S23");
    assert_eq!(rule("#r 23/36\nx = 1, y = 1, rule = B2/S\no!"), "B2/S");
    assert_eq!(rule("#R 23/36\nx = 1, y = 1\no!"), "B3/S23");
    assert_eq!(rule("#Life 1.05\n#R B234\n*"), "B234/S");
}

#[test]
fn placement_on_a_bounded_grid() {
    let corner = |text: &str| text.parse::<Pattern>().unwrap().cells().unwrap().bounds().unwrap().top_left();
    assert_eq!(corner("x = 3, y = 2, rule = Life:T9,8\no!"), Point::new(-1, -1));
    assert_eq!(corner("x = 0, y = 0, rule = Life:T9,8\no!"), Point::new(-4, -4));
    assert_eq!(corner("x = 10, y = 2, rule = Life:T9,8\no!"), Point::new(-4, -4));
    assert_eq!(corner("#CXRLE Pos=2,3\nx = 3, y = 2, rule = Life:T9,8\no!"), Point::new(2, 3));
}

#[test]
fn options_replace_the_rule_and_the_grid() {
    for (text, rule, grid, want_rule, want_corner) in [
        ("x=1,y=1,rule=Private:T9,9\no!", "23/36", "", "B36/S23:T9,9", (0, 0)),
        ("x=1,y=1,rule=Life:K9,9\no!", "", "infinite", "B3/S23", (0, 0)),
        ("#CXRLE Pos=100,100\n3o!", "B2/S:P5,5", "", "B2/S:P5,5", (-1, 0)),
        ("!\n....\n....\n...O", "", "torus", "B3/S23:T4,3", (1, 1)),
        ("0,0\n0,1", "", "torus", "B3/S23:T2,2", (0, 0)),
        ("1,0\n0,0", "", "plane:8x8", "B3/S23:P8,8", (-1, -1)),
        ("#CXRLE Pos=40,40\nx=1,y=1,rule=Life:T99,99\no!", "", "torus:4x4", "B3/S23:T4,4", (0, 0)),
    ] {
        let mut options = ReadOptions::default();
        if !rule.is_empty() {
            options = options.rule(&rule.parse::<RuleSpec>().unwrap());
        }
        if !grid.is_empty() {
            options = options.grid(grid.parse().unwrap());
        }
        let pattern = read_with(text.as_bytes(), options).unwrap().0.remove(0);
        let Point { x, y, .. } = pattern.cells().unwrap().corner();
        assert_eq!((pattern.rule.to_string().as_str(), (x, y)), (want_rule, want_corner), "{text:?}");
    }
}

#[test]
fn lone_carriage_returns_keep_their_empty_rows() {
    assert_eq!(as_rle("!\rO\r\rO\r\r\rO\r\r"), as_rle("o2$o3$o!"));
}

#[test]
fn an_apgcode_skips_columns_and_strips() {
    assert!(as_rle("xp2_1w1x1y01yzyw1zz1").ends_with("\no2bo3bo4bo75bo10$o!\n"));
}

#[test]
fn the_size_in_the_header_never_changes_the_cells() {
    let runs = "3o20$2bo$70b2o$10o2$b63o\n2\n$o!";
    assert_eq!(as_rle(format!("x = 3, y = 3\n{runs}")), as_rle(format!("x = 300, y = 3\n{runs}")));
    assert!(as_rle(format!("x = 3, y = 3\n{runs}")).ends_with(&format!("{}\n", runs.replace('\n', ""))));
}

#[test]
fn a_line_of_runs_takes_70_characters_and_splits_no_run() {
    let text = as_rle(format!("{}12o{}o!", "ob".repeat(34), "bo".repeat(33) + "b"));
    assert_eq!(text.lines().skip(2).map(str::len).collect::<Vec<_>>(), [68, 70, 2]);
}

#[test]
fn every_rule_family_round_trips() {
    let mut in_mcell = 0;
    for rule in [
        "345/2/256",
        "B346/S23P:T8,6",
        "3D4555",
        "3D5766:T9",
        "Sand:P9,9",
        "Rule 30:T70",
        "Bosco:T30,20",
        "Wave:P20,9",
        "tlife:T9,9",
        "WireWorld",
        "B3/S23:T0,9",
    ] {
        let rule: Rule = rule.parse().unwrap();
        let mut pattern = Pattern::try_new(crate::engine::testing::soup_for(&rule, 0.6, 1), rule).unwrap();
        pattern.metadata.add_name("sample");
        pattern.metadata.add_comment("a comment");
        let both = [pattern.clone(), pattern.clone()];
        assert_eq!(read(write(Format::Rle, &both)), (both.to_vec(), vec![]));
        if pattern.rule.to_mcell().is_some() {
            let again = read(write(Format::Mcell, &both)).0;
            assert_eq!(
                (again.len(), shape(&again[1]), &again[1].metadata, again[1].rule.schedule()),
                (2, shape(&pattern), &pattern.metadata, pattern.rule.schedule())
            );
            in_mcell += 1;
        }
    }
    assert!(in_mcell >= 5, "only {in_mcell} rules were written as MCell");
}

#[test]
fn a_quadtree_is_written_with_the_same_bytes_as_a_list() {
    for rule in ["B3/S23", "345/2/256"] {
        let rule: Rule = rule.parse().unwrap();
        // Runs that cross leaves, words and both axes, with empty bands between some rows.
        let points = (0..9000_i64)
            .filter(|index| index % 7 != 0)
            .map(|index| Point::new(index % 300 - 140, (index / 300 - 12).pow(3) / 9));
        let state_at = |point: Point| 1 + (point.x / 5).rem_euclid(i64::from(rule.states()) - 1) as u8;
        let cells = Cells::from_states(points.map(|point| (point, state_at(point)))).unwrap();
        let list = Pattern::try_new(cells, rule).unwrap();
        let storage = CellStorage::Quadtree(list.storage.to_quadtree().unwrap());
        let tree = [Pattern { storage, ..list.clone() }];
        let list = [list];
        for format in [Format::Rle, Format::Life106] {
            assert_eq!(write(format, &tree), write(format, &list));
        }
    }
}

#[test]
fn the_reader_reports_the_format_of_each_record() {
    use InputFormat::*;
    for (text, formats) in [
        ("o!\n[M2]\n*$\n#C end\nx = 1, y = 1\no!\n#MCell 4.20\n#L A", &[Rle, Macrocell, Rle, Mcell][..]),
        ("#Life 1.05\n*\n#Life 1.06\n0 0", &[Life105, Life106]),
        (".O", &[Plaintext]),
        ("0,1", &[Matrix]),
        ("xs4_33", &[Apgcode]),
    ] {
        let mut reader = Reader::new(text.as_bytes(), ReadOptions::default()).unwrap();
        assert_eq!(reader.format(), None);
        for &format in formats {
            reader.next().unwrap().unwrap();
            assert_eq!(reader.format(), Some(format), "{text:?}");
        }
    }
}

#[test]
fn a_pattern_displays_as_its_stream_record() {
    let far_out = "[M2]\n*$\n".to_owned()
        + &(4..80).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect::<String>();
    for text in [GLIDER, STREAM_RECORDS[1].0, &far_out] {
        let pattern: Pattern = text.parse().unwrap();
        assert_eq!(pattern.to_string().parse::<Pattern>().unwrap(), pattern);
        assert_eq!(pattern.to_string(), write(Format::Stream, &[pattern]));
    }
}

#[test]
fn three_dimensions_are_written_as_golly_writes_them() {
    let text = "3D version=1 size=30 pos=13,14,15 gen=8\nx=4 y=3 z=4 rule=3D5..7/6\no$boo$oo3/$$b3o!\n";
    assert_eq!(as_rle(text), text);
    assert_eq!(as_rle(format!("o!\n{text}o!")).matches('!').count(), 2);
}

#[test]
fn b0_in_an_mcell_file_is_not_emulated() {
    let pattern: Pattern = "#MCell 4.20\n#RULE 1/01\n#BOARD 5x5\n#L A".parse().unwrap();
    assert!(
        pattern.rule.family_kind().name() == "General binary" && !pattern.rule.schedule().keeps_space_empty()
    );
}

#[test]
fn a_new_grid_shifts_the_pattern_only_along_its_lattice() {
    for (rule, grid, want) in [
        ("B346/S23P", "plane", "B346/S23P:P5,5"),
        ("B346/S23P", "torus", "B346/S23P:T4,4"),
        ("B4/S456L", "plane:7x9", "B4/S456L:P7,9"),
        ("BBM", "torus:6x6", ""),
    ] {
        let options = ReadOptions::default().rule(&rule.parse().unwrap()).grid(grid.parse().unwrap());
        let pattern = read_with(GLIDER.as_bytes(), options).unwrap().0.remove(0);
        let glider: Pattern = GLIDER.parse().unwrap();
        let shift = pattern.cells().unwrap().translation_from(glider.cells().unwrap()).unwrap();
        let rule = pattern.rule;
        assert!(rule.lattice().allows(shift) && rule.to_string().ends_with(want), "{rule}");
    }
}

/// Random patterns with short runs and runs that cross words. Runs start within `spread` columns of the origin.
fn patterns(spread: i64) -> impl Strategy<Value = Pattern> {
    let run = (-spread..spread, -9_i64..9, prop_oneof![1_i64..4, 60_i64..200]);
    let words =
        || prop::option::of("[A-Z][ -~]{0,20}[a-z]".prop_filter("a label", |text| !text.contains(':')));
    (prop::collection::vec(run, 0..60), any::<u64>(), any::<bool>(), words(), words()).prop_map(
        |(runs, generation, is_life, name, comment)| {
            let points = runs
                .into_iter()
                .flat_map(|(x, y, length)| (x..x + length).map(move |x| Point::new(x, 3 * y)));
            let rule = if is_life { Rule::default() } else { "B2/S".parse().unwrap() };
            let mut pattern = Pattern::try_new(Cells::from_points(points).unwrap(), rule).unwrap();
            pattern.generation = generation.into();
            pattern.metadata.name = name;
            pattern.metadata.comments = Vec::from_iter(comment);
            pattern
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rle_keeps_everything(patterns in prop::collection::vec(prop_oneof![patterns(200), patterns(10_i64.pow(17))], 1..4)) {
        prop_assert_eq!(read(write(Format::Rle, &patterns)), (patterns, vec![]));
    }

    #[test]
    fn a_format_keeps_everything_that_it_does_not_report_as_lost(patterns in prop::collection::vec(patterns(70), 1..3)) {
        for format in [Format::Plaintext, Format::Life105, Format::Life106, Format::Csv] {
            let patterns = if format != Format::Csv { &patterns[..] } else { &patterns[..1] };
            let (again, _) = read_with(write(format, patterns).as_bytes(), ReadOptions::default()).unwrap();
            prop_assert_eq!(again.len(), patterns.len());
            for (before, after) in patterns.iter().zip(&again) {
                let kept = |part| !format.losses(before).contains(&part);
                prop_assert_eq!(shape(before), shape(after));
                prop_assert!(!kept(Loss::Position) || before.cells() == after.cells());
                prop_assert!(!kept(Loss::Rule) || before.rule.to_sb_notation() == after.rule.to_sb_notation());
                prop_assert!(!kept(Loss::Name) || before.name() == after.name());
                prop_assert!(!kept(Loss::Comments) || before.comments().eq(after.comments()));
            }
        }
    }
}

#[test]
fn random_text_is_rejected_or_round_trips() {
    let texts = "(x = 3, y = 3|, rule = |B3/S23|:T4,4|#CXRLE Pos=|#Life 1.0[56]|#[PRNCr] ?|xs4_|sep=|9{17,19}|\
                 [-0-9bo$!.O*#,;\"\t é>]|[\r\n]){0,30}";
    let mut runner = TestRunner::deterministic();
    let mut checked = 0;
    for _ in 0..2000 {
        let text = texts.new_tree(&mut runner).unwrap().current();
        let Ok((patterns, _)) = read_with(text.as_bytes(), ReadOptions::default()) else { continue };
        assert_eq!(read(write(Format::Rle, &patterns)).0, patterns, "{text:?}");
        checked += patterns.len();
    }
    assert!(checked >= 20, "only {checked} texts held a pattern");
}
