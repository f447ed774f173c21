//! Runs `life-render --play` and `life-play` in a pseudo-terminal, and reads the screen with a terminal emulator.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::Pty;

use crate::shell::printed_by;
use crate::terminal::spawn_on_terminal;

const COLUMNS: u16 = 80;
const ROWS: u16 = 20;
/// Turns a hang into a failure. No passing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(30);

/// The escape code that ends a synchronised update, and so ends each redraw.
const END_OF_REDRAW: &[u8] = b"\x1b[?2026l";
const CLEAR_SCREEN: &str = "\x1b[2J";
const SET_INDEXED_BACKGROUND: &str = "\x1b[48;5;";
const RIGHT_ARROW: &str = "\x1b[C";
const CTRL_C: &str = "\x03";
const INTERRUPTED_EXIT_CODE: u8 = 130;
const TERMINATED_EXIT_CODE: u8 = 143;

/// A shell pipeline that is running in a pseudo-terminal.
struct Session {
    pty: Arc<Pty>,
    child: Child,
    output_chunks: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    /// All the output so far, including escape codes.
    raw_output: Vec<u8>,
}

impl Session {
    /// Starts a pipeline. When it ends, the shell prints "restored, exit N" if the terminal settings are unchanged.
    fn start(pipeline: &str) -> Self {
        let script = format!(
            r#"before=$(stty -g); {pipeline}; code=$?; [ "$before" = "$(stty -g)" ] && echo "restored, exit $code""#
        );
        let (pty, child) = spawn_on_terminal(&script, ROWS, COLUMNS);
        let pty = Arc::new(pty);
        let reader = pty.clone();
        let (sender, output_chunks) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let emulator = vt100::Parser::new(ROWS, COLUMNS, 0);
        Self { pty, child, output_chunks, emulator, raw_output: Vec::new() }
    }

    fn raw_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.raw_output)
    }

    /// Reads output until the screen is fully drawn and satisfies `condition`. Returns the text on the screen.
    fn wait_until(&mut self, condition: impl Fn(&str) -> bool) -> String {
        loop {
            let screen = self.emulator.screen();
            let text = screen.contents();
            let is_fully_drawn = self.raw_output.ends_with(END_OF_REDRAW) || !screen.alternate_screen();
            if is_fully_drawn && condition(&text) {
                return text;
            }
            let chunk =
                self.output_chunks.recv_timeout(TIMEOUT).unwrap_or_else(|_| panic!("stuck at:\n{text}"));
            self.emulator.process(&chunk);
            self.raw_output.extend(chunk);
        }
    }

    /// Waits until the screen contains `expected`, and returns the text on the screen.
    fn wait_for(&mut self, expected: &str) -> String {
        self.wait_until(|text| text.contains(expected))
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Checks that the pipeline exits with `code` and restores the terminal. Returns the text on the screen.
    fn expect_exit(&mut self, code: u8) -> String {
        let text = self.wait_for(&format!("restored, exit {code}"));
        assert!(!self.emulator.screen().alternate_screen());
        assert!(!self.emulator.screen().hide_cursor());
        assert!(self.child.wait().unwrap().success());
        text
    }
}

/// The block characters on a screen: the position of the first, and their number.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Drawing {
    column: usize,
    row: usize,
    char_count: usize,
}

fn find_drawing(screen: &str) -> Drawing {
    let is_block = |character: char| "▀▄█".contains(character);
    let first =
        screen.lines().enumerate().find_map(|(row, line)| Some((line.chars().position(is_block)?, row)));
    let (column, row) = first.unwrap_or_default();
    Drawing { column, row, char_count: screen.matches(is_block).count() }
}

/// The generation in the status line.
fn shown_generation(screen: &str) -> Option<u64> {
    let (_, rest) = screen.split_once("generation ")?;
    rest.split(' ').next()?.parse().ok()
}

#[test]
fn an_endless_run_starts_at_once_in_colour_and_responds_to_keys() {
    let mut session = Session::start("life-step glider -n 1e18 --every 1 | life-render --play --fps 0.01");
    session.wait_for("generation 0 ");
    assert!(session.raw_text().contains(SET_INDEXED_BACKGROUND));
    session.press("n").wait_for("generation 1 ");
    assert!(session.press("nn").wait_for("generation 3 ").contains("paused"));
    session.press(&"]".repeat(14)).wait_for("163.840 fps");
    assert!(session.press("[").wait_for("81.920 fps").contains("generation 3 "));
    session.press(" ").wait_until(|screen| shown_generation(screen) > Some(40));
    assert_eq!(session.raw_text().matches(CLEAR_SCREEN).count(), 1, "the screen is cleared only once");
    session.press("q").expect_exit(0);
}

#[test]
fn panning_zooming_and_resizing_work_without_colour() {
    let mut session = Session::start("NO_COLOR=1 life-render block -n 0 --play");
    let fitted = find_drawing(&session.wait_for("ended"));
    // One step is four cells of two pixels each.
    let panned = Drawing { column: fitted.column - 8, ..fitted };
    session.press(RIGHT_ARROW).wait_until(|screen| find_drawing(screen) == panned);
    let zoomed = find_drawing(&session.press("f+").wait_for("zoom 4:1"));
    assert_eq!(zoomed.char_count, 4 * fitted.char_count);
    session.press("f").wait_for("zoom 2:1");

    // With 40 more columns, the centred drawing moves right by 20.
    session.pty.resize(Size::new(30, COLUMNS + 40)).unwrap();
    session.emulator.screen_mut().set_size(30, COLUMNS + 40);
    session.wait_until(|screen| {
        find_drawing(screen).column == fitted.column + 20 && screen.lines().count() == 30
    });
    assert!(!session.raw_text().contains(";5;"), "no indexed colour is set");
    session.press(CTRL_C).expect_exit(INTERRUPTED_EXIT_CODE);
}

#[test]
fn the_terminal_is_restored_after_bad_input() {
    let mut session = Session::start(r"printf 'x=1,y=1,rule=234\no!\nx=1,y=1\n?!' | life-render --play");
    let screen = session.expect_exit(1);
    assert!(screen.contains("warning"), "{screen}");
    assert!(screen.contains("unexpected character"), "{screen}");
}

#[test]
fn the_terminal_is_restored_after_a_signal() {
    let mut session = Session::start(r#"bash -c 'echo "process $$."; exec life-render block -n 0 --play'"#);
    session.wait_for("ended");
    let output = session.raw_text();
    let (_, rest) = output.split_once("process ").unwrap();
    let (process_id, _) = rest.split_once('.').unwrap();
    printed_by(&format!("kill -TERM {process_id}"));
    session.expect_exit(TERMINATED_EXIT_CODE);
}

#[test]
fn life_play_edits_and_runs_in_the_terminal_and_passes_the_pattern_on() {
    let mut session = Session::start("life-play --terminal blinker | life-parse --info --format csv");
    session.wait_for("generation 0  population 3");
    session.press("nnn").wait_for("generation 3 ");
    session.press("b").wait_for("generation 2 ");
    session.press(&RIGHT_ARROW.repeat(3)).press("x").wait_for("population 4");
    let screen = session.press("q").expect_exit(0);
    assert!(screen.contains("blinker,B3/S23,2,4,0,0,5,1"), "{screen}");
}

#[test]
fn ctrl_c_ends_life_play_and_not_the_rest_of_its_pipeline() {
    let mut session = Session::start("life-play --no-open glider | life-classify --format csv");
    session.wait_for("http://127.0.0.1:");
    let screen = session.press(CTRL_C).expect_exit(0);
    assert!(screen.contains("glider,B3/S23,spaceship"), "{screen}");
}

#[test]
fn a_single_pattern_plays_on_with_no_count() {
    let mut session = Session::start("life-render --play glider --fps 100");
    session.wait_until(|screen| shown_generation(screen) > Some(8));
    session.press("q").expect_exit(0);
}

#[test]
fn the_terminal_player_lists_its_keys_changes_the_rule_and_fills_at_random() {
    let mut session =
        Session::start("life-play --terminal --grid torus:20x20 | life-parse --info --format csv");
    session.wait_for("population 0");
    session.press("?").wait_for("change the rule");
    session.press("qRnonsense\r").wait_for("nonsense`");
    session.press("RB3/S2-i34q\r").wait_for("B3/S2-i34q:T20,20");
    session.press("s").wait_until(|screen| !screen.contains("population 0"));
    session.press("cxn").wait_for("died out at generation 1");
    assert!(session.press("q").expect_exit(0).contains("B3/S2-i34q:T20,20"));
}

#[test]
fn a_rule_that_is_given_by_name_opens_running_on_its_start() {
    let mut session = Session::start("life-play --terminal --rule 'cyclic spirals' > /dev/null");
    let screen = session.wait_until(|screen| shown_generation(screen) > Some(2));
    assert!(screen.contains("running") && screen.contains("NM:T160,100"), "{screen}");
    session.press("q").expect_exit(0);
}
