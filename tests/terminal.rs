//! What the tools do differently on a terminal, tested through a pseudo-terminal.

use std::io::Read;
use std::process::Child;

use pty_process::blocking::{Command, Pty};

use crate::shell::path_with_tools;

const SCREEN_ROWS: u16 = 12;
const SCREEN_COLUMNS: u16 = 70;

pub(crate) fn spawn_on_terminal(script: &str, rows: u16, columns: u16) -> (Pty, Child) {
    let (screen, terminal) = pty_process::blocking::open().unwrap();
    screen.resize(pty_process::Size::new(rows, columns)).unwrap();
    let bash = Command::new("bash").args(["-c", script]).env("PATH", path_with_tools()).env("TERM", "xterm");
    (screen, bash.env_remove("NO_COLOR").env_remove("COLORTERM").spawn(terminal).unwrap())
}

/// Runs a script on a terminal until it exits or prints the text `stop_at`. Returns its output and exit code.
fn on_terminal(script: &str, stop_at: Option<&str>) -> (String, Option<i32>) {
    let (mut screen, mut child) = spawn_on_terminal(script, SCREEN_ROWS, SCREEN_COLUMNS);
    let mut printed = Vec::new();
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = screen.read(&mut buffer) {
        printed.extend(&buffer[..length]);
        if stop_at.is_some_and(|stop_at| String::from_utf8_lossy(&printed).contains(stop_at)) {
            child.kill().unwrap();
            break;
        }
    }
    (String::from_utf8_lossy(&printed).replace('\r', ""), child.wait().unwrap().code())
}

#[test]
fn a_tool_with_no_input_shows_its_usage() {
    for tool in ["life-classify", "life-edit", "life-stats", "life-parse", "life-step", "life-render"] {
        let (printed, code) = on_terminal(tool, None);
        assert!(printed.contains(&format!("Usage: {tool}")) && code == Some(2), "{printed}");
    }
}

#[test]
fn a_large_picture_is_scaled_to_the_screen_and_says_so() {
    let (printed, _) = on_terminal("life-soup --size 200x20 --density 1 | life-render", None);
    assert!(printed.contains("scaled down 1:3"), "{printed}");
    assert_eq!(
        printed.lines().filter(|line| line.starts_with('O')).collect::<Vec<_>>(),
        vec!["O".repeat(67); 7]
    );
    let (printed, _) = on_terminal("life-soup --size 200x20 --density 1 | life-render --no-fit", None);
    assert_eq!(printed.matches('O').count(), 4000);
}

#[test]
fn a_table_is_aligned_and_escape_codes_in_names_are_neutralised() {
    let (printed, _) = on_terminal(r"life-parse --info - glider <<< $'#N \033[2Jx\no!'", None);
    // Where the second column starts: at `rule` in the header, and at `B3/S23` in the rows.
    let column = |line: &str| line.split("B3").next().unwrap().split("rule").next().unwrap().chars().count();
    let table = printed.lines().filter(|line| !line.is_empty());
    assert_eq!(table.map(column).collect::<Vec<_>>(), [8; 3], "{printed}");
    assert!(!printed.contains(['\x1b', '\t']));
}

#[test]
fn a_png_is_not_written_to_a_terminal() {
    assert_eq!(on_terminal("life-render glider --to png", None).1, Some(2));
}

#[test]
fn a_long_run_shows_its_progress() {
    let script = "exec life-step pulsar --grid torus:20x20 --engine reference -n 1e8";
    assert!(on_terminal(script, Some("left")).0.contains("of 100,000,000"));
}

#[test]
fn one_ending_is_a_sentence_and_several_are_a_table() {
    let script = "for p in glider weekender r-pentomino block gosper-gun diehard; do life-classify $p; done
                  life-classify blinker --grid torus:5x5";
    let expected = [
        "glider: spaceship, period 4, moves 1,1 (c/4 diagonal), 5 cells: glider, xq4_153",
        "weekender: spaceship, period 7, moves 0,-2 (2c/7 orthogonal), 36 cells: weekender, xq7_7dfxg88gxfd7zw123u2222u321",
        "r-pentomino: mixed at generation 1103, 116 cells: 8 blocks, 6 gliders, 4 blinkers, 4 beehives, 1 boat, 1 ship, 1 loaf",
        "block: stable, 4 cells: block, xs4_33",
        "gosper-gun: growth, a gun, period 30, gaining 5 cells",
        "diehard: death at generation 130",
        "blinker: oscillation, period 2, a game of 3 steps, 3 cells: blinker, xp2_7",
    ];
    assert_eq!(on_terminal(script, None).0.lines().collect::<Vec<_>>(), expected);
    let (table, _) = on_terminal("life-classify glider block --threads 1 2> /dev/null", None);
    assert!(table.starts_with("name  ") && table.lines().count() == 3, "{table}");
}

#[test]
fn a_table_fits_the_screen_and_names_the_columns_that_it_leaves_out() {
    for (command, hidden) in [
        ("life-soup --seed 1 --count 30 | life-classify", "population"),
        ("life-classify --identify glider pulsar", "volatility"),
        ("life-soup --seed 1 --count 3 --size 30 --grid torus --density 0.3 | life-parse --info", "height"),
        ("life-parse --list patterns", "height"),
        ("life-census --seed 1 --count 50 --size 4..6 --by size --summary", "average_steps"),
    ] {
        let (printed, _) = on_terminal(command, None);
        let (table, note) = printed.rsplit_once("\nlife-").unwrap();
        assert!(table.lines().all(|line| line.chars().count() <= SCREEN_COLUMNS.into()), "{printed}");
        assert!(note.contains("--columns") && note.contains(hidden), "{printed}");
    }
}

#[test]
fn an_array_or_a_workbook_is_not_written_to_a_terminal() {
    for command in ["life-soup --to npy", "life-render glider --to xlsx"] {
        assert_eq!(on_terminal(command, None).1, Some(2));
    }
}
