//! A saved run goes on as if it had not been saved, and a file that is replaced loses nothing.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::{Cells, Grid, GridSpec, Pattern, Point, Rule, Tiling, UniverseBuilder};

const FORMATS: [Format; 8] = [
    Format::Stream,
    Format::Rle,
    Format::Macrocell,
    Format::Plaintext,
    Format::Life105,
    Format::Life106,
    Format::Csv,
    Format::Mcell,
];

fn save(format: Format, patterns: &[Pattern], keeps_titles: bool) -> Result<String, WriteError> {
    let mut writer = Writer::for_file(format);
    if keeps_titles {
        writer.keep_titles();
    }
    let mut text = Vec::new();
    patterns.iter().try_for_each(|pattern| writer.write(pattern, &mut text))?;
    writer.finish(&mut text)?;
    Ok(String::from_utf8(text).unwrap())
}

fn read(text: &str, options: ReadOptions) -> Result<Vec<Pattern>, ReadError> {
    Reader::new(text.as_bytes(), options)?.collect()
}

fn stepped(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = UniverseBuilder::default().start(pattern.clone()).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap()
}

/// The cells, moved to the origin along the axes where the grid has no edges.
fn cells_up_to_a_shift(pattern: &Pattern) -> Cells {
    let cells = pattern.cells().unwrap().clone();
    let corner: [i64; 3] = cells.corner().into();
    let axes = pattern.rule().grid().axes();
    let origin = [0, 1, 2].map(|axis| if axes[axis].cells().is_some() { 0 } else { corner[axis] });
    cells.moved(origin.into(), Point::default()).unwrap()
}

fn small_soup(rule: &Rule, random: &mut Xoshiro256PlusPlus) -> Pattern {
    // A cube starts at 0, and the other grids are centred.
    let first = if rule.tiling() == Tiling::Cubic { 0 } else { -3 };
    let [left, top] = [0; 2].map(|_| random.random_range(first..first + 3));
    let rows = if rule.tiling() == Tiling::Line { 0..1 } else { top..top + 4 };
    let layers = if rule.tiling() == Tiling::Cubic { 0..3 } else { 0..1 };
    let mut points = Vec::new();
    for (y, z) in layers.flat_map(|z| rows.clone().map(move |y| (y, z))) {
        points.extend((left..left + 4).map(|x| Point::new_3d(x, y, z)).filter(|_| random.random_bool(0.55)));
    }
    points.retain(|&point| rule.grid().locate(point) == Some(point));
    Pattern::try_new(Cells::from_points(points).unwrap(), rule.clone()).unwrap()
}

#[test]
fn a_saved_run_goes_on_as_one_run_or_is_refused() {
    let rules = [
        "B3/S23",
        "B36/S125",
        "B2-a/S12",
        "B2/S34H",
        "B026/S1",
        "B0123478/S01234678",
        "B3/S23|B36/S125",
        "345/2/4",
        "LifeHistory",
        "B4/S456L",
        "B346/S23P",
        "R2,C0,S5-8,B5-7",
        "margolus:Critters",
        "margolus:BBM",
        "W110",
        "1d-binary:R1,W1E",
        "3D4,5/5",
    ];
    let grids = ["", ":P8,8", ":P7,10", ":T10,6", ":T8,12", ":T0,8", ":K8*,8"];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1970);
    let mut saved = [0; FORMATS.len()];
    for (rule, grid) in rules.into_iter().flat_map(|rule| grids.map(|grid| (rule, grid))) {
        let unbounded: Rule = rule.parse::<Rule>().or_else(|_| format!("{rule}:P8,8").parse()).unwrap();
        let Ok(rule) = unbounded.with_grid(Grid::from_suffix(grid.trim_start_matches(':')).unwrap()) else {
            continue;
        };
        for generation in 0..4 {
            let pattern = stepped(&small_soup(&rule, &mut random), generation);
            let expected = cells_up_to_a_shift(&stepped(&pattern, 5));
            for (format, count) in FORMATS.into_iter().zip(&mut saved) {
                let Ok(text) = save(format, &[pattern.clone(), pattern.clone()], false) else { continue };
                let losses = format.losses(&pattern);
                let mut options = ReadOptions::default();
                if losses.contains(&Loss::Rule) {
                    options = options.rule(&rule.to_string().parse().unwrap());
                }
                if losses.contains(&Loss::Grid) {
                    options = options.grid(GridSpec::Exactly(rule.grid()));
                }
                let again = read(&text, options).unwrap_or_else(|error| panic!("{rule}: {error}\n{text}"));
                assert_eq!(again.len(), 2, "{rule}\n{text}");
                assert_eq!(cells_up_to_a_shift(&stepped(&again[1], 5)), expected, "{pattern}\n{text}");
                *count += 1;
            }
        }
    }
    assert!(saved.iter().all(|&count| count >= 40), "too many saves were refused: {saved:?}");
}

#[test]
fn rle_in_a_file_runs_the_same_without_its_position() {
    for rule in ["B4/S456L", "B346/S23P", "margolus:BBM"] {
        for (x, y) in [(0, 1), (1, 0), (-3, 5)] {
            let pattern =
                format!("#CXRLE Pos={x},{y}\nx = 4, y = 3, rule = {rule}\n4o$2obo$b3o!").parse().unwrap();
            let text = save(Format::Rle, std::slice::from_ref(&pattern), false).unwrap();
            assert_eq!(text.parse::<Pattern>().unwrap(), pattern);
            let unplaced = text.split_once('\n').unwrap().1.parse().unwrap();
            assert_eq!(
                cells_up_to_a_shift(&stepped(&unplaced, 3)),
                cells_up_to_a_shift(&stepped(&pattern, 3))
            );
        }
    }
}

#[test]
fn boards_of_any_shapes_and_names_stay_apart_in_csv() {
    let names = ["Anna", "7", "x", "=1+1", "a, \"b\"; c", "4x4", "true", "Step 2", "über"];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1970);
    for round in 0..300 {
        let boards: Vec<Pattern> = (0..random.random_range(1..5))
            .map(|_| {
                let [width, height] = [0; 2].map(|_| random.random_range(1..5));
                let mut board: Pattern =
                    format!("x = 1, y = 1, rule = B3/S23:P{width},{height}\no!").parse().unwrap();
                board.set_name(names[random.random_range(0..names.len())]);
                board
            })
            .collect();
        let keeps_titles = round % 2 == 0;
        let text = save(Format::Csv, &boards, keeps_titles).unwrap();
        let again = read(&text, ReadOptions::default()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(again.len(), boards.len(), "{text}");
        for (before, after) in boards.iter().zip(&again) {
            assert_eq!((before.rule(), before.cells()), (after.rule(), after.cells()), "{text}");
            assert!(!keeps_titles || before.name() == after.name(), "{text}");
        }
    }
}

#[test]
fn notes_around_rle_become_comments_of_a_file_that_is_replaced() {
    let text = "Look:\nx = 1, y = 1\no! One.\n#C Two.\nThree.\n#N second\nx = 1, y = 1\no!\n#C Four.\n\
                #CXRLE Pos=0,0\nx = 1, y = 1\no!\nFive.\n";
    let patterns = read(text, ReadOptions::default().to_be_replaced(Format::Rle)).unwrap();
    let comments: Vec<Vec<_>> = patterns.iter().map(|pattern| pattern.comments().collect()).collect();
    assert_eq!(comments, [vec!["Look:", "One.", "Two.", "Three."], vec!["Four."], vec!["Five."]]);
    assert_eq!(patterns[1].name(), Some("second"));
}

#[test]
fn a_file_is_not_replaced_by_less_than_it_holds() {
    for (text, format, lost) in [
        ("x = 1, y = 1, rule = B36/S23\no!", Format::Plaintext, "the rule"),
        ("#CXRLE Pos=0,0 Gen=2\nx = 1, y = 1\no!", Format::Life105, "the generation"),
        ("!Rule: B36/S23\nOOO\n", Format::Plaintext, "the rule"),
        ("#Life 1.06\n#R 23/36\n5 5\n", Format::Life106, "the rule"),
        ("#Life 1.05\n#R B3/S23:T8,8\n*\n", Format::Life105, "the grid"),
        ("[M2]\n#FRAMES 1\n*$\n", Format::Macrocell, "Golly's timeline"),
        ("#Life 1.06\n#D note\n5 5\n", Format::Life106, "the comments"),
        ("x = 1, y = 1, rule = Life\no!\n@RULE Life\n@COLORS\n1 0 0 0\n", Format::Rle, "this @RULE"),
        ("#MCell 4.20\n#SPEED 20\n#L A\n", Format::Mcell, "the line `#SPEED 20`"),
        ("Class 3\nAnna,,\n0,1,0\n0,1,0\n", Format::Csv, "the labels or notes"),
        (",A,B,C\n1,0,1,0\n2,0,1,0\n3,0,1,0\n", Format::Csv, "the labels or notes"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", Format::Rle, "5 of 9 cells"),
    ] {
        assert!(read(text, ReadOptions::default()).is_ok(), "{text}");
        let error = read(text, ReadOptions::default().to_be_replaced(format)).unwrap_err().to_string();
        assert!(error.contains(&format!("would lose {lost}")), "{error}");
    }
}
