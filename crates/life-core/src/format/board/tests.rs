use crate::format::{ReadError, ReadOptions, Reader, Warning, WarningKind};
use crate::{Pattern, Point};

fn read_with(text: &str, options: ReadOptions) -> Result<(Vec<Pattern>, Vec<Warning>), ReadError> {
    let mut reader = Reader::new(text.as_bytes(), options)?;
    let patterns = reader.by_ref().collect::<Result<_, _>>()?;
    Ok((patterns, reader.warnings().collect()))
}

/// The rows of a board, or of a picture's live cells, joined by `/`.
fn rows(pattern: &Pattern) -> String {
    let cells = pattern.cells().unwrap();
    let frame = pattern.rule().grid().bounds().or(cells.bounds()).unwrap();
    let corner = frame.top_left();
    let row = |y| {
        let states =
            (0..frame.size().width() as i64).map(|x| cells.state_at(Point::new(corner.x + x, corner.y + y)));
        states.map(|state| state.to_string()).collect::<String>()
    };
    Vec::from_iter((0..frame.size().height() as i64).map(row)).join("/")
}

/// The boards of a text that must read without a warning.
fn boards(text: &str) -> Vec<Pattern> {
    let (patterns, warnings) =
        read_with(text, ReadOptions::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(warnings, [], "{text:?}");
    patterns
}

#[test]
fn every_way_to_write_a_board_gives_the_same_cells() {
    for text in [
        "0,1,1\n1,1,0\n0,1,0",
        "0;1;1\r\n1;1;0\r\n0;1;0\r\n",
        "0,1,1,\n1,1,0,\n0,1,0,",
        ",0,1,1\n,1,1,0\n,0,1,0",
        "0,1,1\n\n1,1,0\n\n0,1,0",
        "3 3\n0 1 1\n1 1 0\n0 1 0",
        "011\n110\n010",
        "FALSE,TRUE,TRUE\nTRUE,TRUE,FALSE\nFALSE,TRUE,FALSE",
        "[[0, 1, 1], [1, 1, 0], [0, 1, 0]]",
        "[[0 1 1]\n [1 1 0]\n [0 1 0]]",
        "board = [\n    [0, 1, 1],\n    [1, 1, 0],\n    [0, 1, 0],\n]",
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 1 |\n| 1 | 1 | 0 |\n| 0 | 1 | 0 |",
        ",0,1,2\n0,0,1,1\n1,1,1,0\n2,0,1,0",
        ". O O\nO O .\n. O .",
        "\tX\tX\nX\tX\t\n\tX\t",
        "# title\n.##\n##.\n.#.",
        "□■■\n■■□\n□■□",
        "F T T\nT T F\nF T F",
        "+---+---+---+\n|   | X | X |\n+---+---+---+\n| X | X |   |\n+---+---+---+\n|   | X |   |\n+---+---+---+",
        ".OO\n\nOO.\n\n.O.",
        "[(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]",
        "x,y\n1,0\n2,0\n0,1\n1,1\n1,2",
    ] {
        assert_eq!(Vec::from_iter(boards(text).iter().map(rows)), ["011/110/010"], "{text:?}");
    }
}

#[test]
fn several_boards_are_read_in_order_with_their_titles() {
    for text in [
        "First\n1,1\n1,0\n\nSecond\n0,1\n0,1",
        "First,,,Second,\n1,1,,0,1\n1,0,,0,1",
        "First,,,Second,\n1,1,--->,0,1\n1,0,,0,1",
    ] {
        let found: Vec<_> =
            boards(text).iter().map(|board| format!("{}: {}", board.name().unwrap(), rows(board))).collect();
        assert_eq!(found, ["First: 11/10", "Second: 01/01"], "{text:?}");
    }
}

#[test]
fn of_two_unusual_marks_the_rarer_is_live_with_a_warning_unless_one_is_named() {
    const BOARD: &str = "XOX\nXOX\nXOO";
    let (guessed, warnings) = read_with(BOARD, ReadOptions::default()).unwrap();
    assert_eq!(rows(&guessed[0]), "10/10/11");
    assert_eq!(Vec::from_iter(warnings.iter().map(|warning| warning.kind)), [WarningKind::GuessedLiveMark]);

    let (named, warnings) = read_with(BOARD, ReadOptions::default().live_mark("X")).unwrap();
    assert_eq!((rows(&named[0]).as_str(), warnings), ("101/101/100", vec![]));
}

#[test]
fn a_set_of_pairs_is_a_list_of_cells_even_if_they_could_be_states() {
    assert_eq!(rows(&boards("{(0,0),(0,1),(1,0),(1,1)}")[0]), "11/11");
    assert_eq!(rows(&boards("[[0,0],[0,1],[1,0]]")[0]), "00/01/10");
}

#[test]
fn a_doubtful_line_gets_a_warning() {
    for (text, expected, line, cause) in [
        (".O.\n.O.\n.O.\n\n.O.\n.O.\n.O.", "1/1/1/0/1/1/1", 4, "empty row"),
        ("Generation\n1\n0,1,0\n0,0,1", "100/010/001", 2, "lone number"),
        ("0,1,0\n0,0,1\n\nGeneration\n0", "010/001", 5, "lone number"),
    ] {
        let (patterns, warnings) = read_with(text, ReadOptions::default()).unwrap();
        assert_eq!(rows(&patterns[0]), expected);
        assert!(
            matches!(&warnings[..], [only] if only.location.line == Some(line) && only.message.contains(cause)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_board_that_cannot_be_trusted_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("0,1,1\n1,l,0\n0,1,0", 2, "column 2"),
        ("0,1,1\n1,2,0\n0,1,0", 2, "state"),
        ("4 5\n0 1 1\n1 1 0\n0 1 0", 1, "size"),
        ("x,y,note\n1,0,a\n2,1,b", 1, "only the columns"),
        ("ZZZ\nZZZ", 1, "could be live or dead"),
    ] {
        let error = read_with(text, ReadOptions::default()).expect_err(text);
        assert!(error.location.line == Some(line) && error.to_string().contains(cause), "{text:?}: {error}");
    }
}
