//! `life-render --play`, through a pseudo-terminal whose screen is read by an emulator.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use pty_process::Size;
use pty_process::blocking::{Command, Pty};

use crate::shell::path_with_tools;

struct Session {
    pty: Arc<Pty>,
    child: Child,
    printed: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

impl Session {
    /// Runs a pipeline on a screen of 80x20, and then says how it ended and whether the terminal is as it was.
    fn start(pipeline: &str) -> Self {
        let (pty, terminal) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(20, 80)).unwrap();
        let script = format!(
            r#"before=$(stty -g); {pipeline}; code=$?; [ "$before" = "$(stty -g)" ] && echo "restored, exit $code""#
        );
        let command =
            Command::new("bash").args(["-c", &script]).env("PATH", path_with_tools()).env("TERM", "xterm");
        let child = command.env_remove("NO_COLOR").env_remove("COLORTERM").spawn(terminal).unwrap();
        let (pty, (sender, printed)) = (Arc::new(pty), mpsc::channel());
        let (reader, mut buffer) = (pty.clone(), [0; 1 << 16]);
        thread::spawn(move || {
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { pty, child, printed, emulator: vt100::Parser::new(20, 80, 0), bytes: Vec::new() }
    }

    /// Reads until a whole drawing passes a test, and gives its text.
    fn until(&mut self, test: impl Fn(&str) -> bool) -> String {
        loop {
            let (screen, is_whole) = (self.emulator.screen(), self.bytes.ends_with(b"\x1b[?2026l"));
            if test(&screen.contents()) && (is_whole || !screen.alternate_screen()) {
                return screen.contents();
            }
            // The limit only turns a hang into a failure.
            let bytes = self
                .printed
                .recv_timeout(Duration::from_secs(30))
                .unwrap_or_else(|_| panic!("stuck at:\n{}", screen.contents()));
            self.emulator.process(&bytes);
            self.bytes.extend(bytes);
        }
    }

    fn press(&mut self, keys: &str, expected: &str) -> String {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self.until(|text| text.contains(expected))
    }

    fn ends(mut self, keys: &str, code: u8) -> String {
        let text = self.press(keys, &format!("restored, exit {code}"));
        assert!(
            !self.emulator.screen().alternate_screen()
                && !self.emulator.screen().hide_cursor()
                && self.child.wait().unwrap().success()
        );
        text
    }
}

/// The column and the row of the first cell that is drawn, and the number of characters that are.
fn shape(text: &str) -> (usize, usize, usize) {
    let mut drawn = text.lines().enumerate().flat_map(|(y, line)| {
        line.chars().enumerate().filter(|(_, c)| "▀▄█".contains(*c)).map(move |(x, _)| (x, y))
    });
    drawn.next().map_or((0, 0, 0), |(x, y)| (x, y, drawn.count() + 1))
}

#[test]
fn an_endless_run_plays_at_once_in_colour_and_obeys_its_keys() {
    let mut session = Session::start("life-step glider -n 1e18 --every 1 | life-render --play --fps 0.01");
    session.press("", "generation 0 ");
    assert!(String::from_utf8_lossy(&session.bytes).contains("\x1b[48;5;"));
    session.press("n", "generation 1 ");
    assert!(session.press("nn", "generation 3 ").contains("paused"));
    session.press("]]]]]]]]]]]]]]", "163.840 fps");
    assert!(session.press("[", "81.920 fps").contains("generation 3 "));
    session.press(" ", "population");
    session.until(|text| {
        text.split("generation ").nth(1).and_then(|rest| rest.split(' ').next()?.parse().ok()) > Some(40)
    });
    assert_eq!(
        String::from_utf8_lossy(&session.bytes).matches("\x1b[2J").count(),
        1,
        "the screen is cleared only once"
    );
    session.ends("q", 0);
}

#[test]
fn without_colour_it_pans_zooms_and_follows_a_resize() {
    let mut session = Session::start("NO_COLOR=1 life-render block --play");
    let (x, y, size) = shape(&session.press("", "ended"));
    session.press("\x1b[C", "");
    session.until(|text| shape(text) == (x - 8, y, size));
    assert_eq!(shape(&session.press("f+", "zoom 8:1")).2, 4 * size);
    session.press("f", "zoom 4:1");
    session.pty.resize(Size::new(30, 120)).unwrap();
    session.emulator.screen_mut().set_size(30, 120);
    session.until(|text| shape(text).0 == x + 20 && text.lines().count() == 30);
    assert!(!String::from_utf8_lossy(&session.bytes).contains(";5;"));
    session.ends("\x03", 130);
}

#[test]
fn the_terminal_is_given_back_after_bad_input_and_after_a_signal() {
    let text = Session::start(r"printf 'x=1,y=1,rule=234\no!\nx=1,y=1\n?!' | life-render --play").ends("", 1);
    assert!(text.contains("warning") && text.contains("unexpected character"), "{text}");

    let mut session = Session::start(r#"bash -c 'echo "process $$."; exec life-render block --play'"#);
    session.press("", "ended");
    let printed = String::from_utf8_lossy(&session.bytes).into_owned();
    let process = printed.split("process ").nth(1).unwrap().split('.').next().unwrap();
    assert!(
        std::process::Command::new("bash")
            .args(["-c", &format!("kill -TERM {process}")])
            .status()
            .unwrap()
            .success()
    );
    session.ends("", 130);
}
