//! `--play`: one thread reads records, a little ahead, while this one keeps time, reads keys and draws.

use std::env;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use life_cli::{Interrupted, Record, hold_warnings, usage_error};
use life_draw::{Colours, Screen, Theme};
use signal_hook::consts::TERM_SIGNALS;

use crate::args::Args;
use crate::terminal::Terminal;

/// The least time between two drawings. A faster run goes on between them.
const REFRESH: Duration = Duration::from_millis(16);
const KEYS: &str = "space pause  n step  [ ] speed  arrows pan  + - zoom  f fit  q quit";

struct Player {
    screen: Screen,
    records: Receiver<Result<Record>>,
    frame_rate: f64,
    is_paused: bool,
    has_ended: bool,
    /// Frames that were asked for by a key and have not come yet.
    steps_owed: u32,
    due: Instant,
    is_stale: bool,
}

pub(crate) fn play(args: Args) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err(usage_error(
            "--play needs a terminal; -o FILE.gif or FILE.html makes an animation to keep",
        ));
    }
    let mut look = args.look.look();
    if args.look.theme.is_none() {
        look.theme = Theme::Dark;
    }
    let sources = args.input.check(&args.output.open(&[])?)?;
    let signal = Arc::new(AtomicUsize::new(0));
    #[cfg(unix)]
    signal_hook::flag::register_usize(signal_hook::consts::SIGHUP, signal.clone(), 1)?;
    TERM_SIGNALS
        .iter()
        .try_for_each(|&number| signal_hook::flag::register_usize(number, signal.clone(), 1).map(drop))?;

    // These are dropped in turn from the last, so that warnings come out on the ordinary screen.
    let _warnings = hold_warnings();
    let mut terminal = Terminal::take().context("cannot take over the terminal")?;
    let (sender, records) = mpsc::sync_channel(2);
    let read = move || sources.records(|| {}).try_for_each(|record| sender.send(record).map_err(drop));
    thread::Builder::new().spawn(read).context("cannot start a thread")?;

    let (screen, frame_rate, colours) = (Screen::new(&look), look.frame_rate, colours());
    let mut player = Player {
        screen,
        records,
        frame_rate,
        is_paused: false,
        has_ended: false,
        steps_owed: 1,
        due: Instant::now(),
        is_stale: true,
    };
    while signal.load(Ordering::Relaxed) == 0 {
        player.advance()?;
        if std::mem::take(&mut player.is_stale) {
            terminal.draw(player.lines(colours)?)?;
        }
        let mut interrupt = player.interrupt();
        while event::poll(std::mem::take(&mut interrupt))? {
            match event::read()? {
                Event::Key(key)
                    if key.kind != KeyEventKind::Release && !player.obey(key, &mut terminal)? =>
                {
                    return Ok(());
                }
                Event::Resize(..) => terminal.forget(),
                _ => {}
            }
            player.is_stale = true;
        }
    }
    Err(Interrupted.into())
}

fn colours() -> Colours {
    let is_set = |name, test: fn(&str) -> bool| env::var(name).is_ok_and(|value| test(&value));
    if is_set("NO_COLOR", |value| !value.is_empty()) {
        Colours::None
    } else if is_set("COLORTERM", |value| ["truecolor", "24bit"].contains(&value)) {
        Colours::True
    } else {
        Colours::Indexed
    }
}

impl Player {
    /// Takes the frames that are due, for as long as a drawing can wait.
    fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        while !self.has_ended
            && (self.steps_owed > 0 || !self.is_paused && self.due <= now)
            && now.elapsed() < REFRESH
        {
            // Time that was lost to a pause or a slow stream is not made up.
            self.due = self.due.max(now.checked_sub(2 * REFRESH).unwrap_or(now));
            match self.records.recv_timeout(Duration::from_millis(2)) {
                Ok(record) => self.screen.show(record?.pattern)?,
                Err(mpsc::RecvTimeoutError::Timeout) => break,
                Err(_) if self.screen.pattern().is_none() => anyhow::bail!("there is no pattern to play"),
                Err(_) => self.has_ended = true,
            }
            self.due += Duration::from_secs_f64(if self.steps_owed > 0 && self.is_paused {
                0.0
            } else {
                1.0 / self.frame_rate
            });
            (self.steps_owed, self.is_stale) = (self.steps_owed.saturating_sub(1), true);
        }
        Ok(())
    }

    /// How long to wait for a key. It is never long, so that a signal is soon seen.
    fn interrupt(&self) -> Duration {
        let is_idle = self.has_ended || self.is_paused && self.steps_owed == 0;
        if is_idle {
            6 * REFRESH
        } else {
            self.due.saturating_duration_since(Instant::now()).clamp(REFRESH / 2, 6 * REFRESH)
        }
    }

    /// False if the key is to quit.
    fn obey(&mut self, key: KeyEvent, terminal: &mut Terminal) -> Result<bool> {
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('c'), true) => return Err(Interrupted.into()),
            #[cfg(unix)]
            (KeyCode::Char('z'), true) => terminal
                .lend(|| Ok(rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?))?,
            (KeyCode::Char('l'), true) => terminal.forget(),
            (KeyCode::Char('q' | 'Q') | KeyCode::Esc, _) => return Ok(false),
            (KeyCode::Char(' ' | 'p'), _) => self.is_paused = !self.is_paused,
            (KeyCode::Char('n' | '.') | KeyCode::Enter, _) => {
                (self.is_paused, self.steps_owed) = (true, self.steps_owed + 1)
            }
            (KeyCode::Char(']' | '>'), _) => {
                (self.frame_rate, self.due) = ((self.frame_rate * 2.0).min(20_480.0), Instant::now())
            }
            (KeyCode::Char('[' | '<'), _) => self.frame_rate = (self.frame_rate / 2.0).max(0.01),
            (KeyCode::Left | KeyCode::Char('h'), _) => self.screen.pan(-1, 0),
            (KeyCode::Right | KeyCode::Char('l'), _) => self.screen.pan(1, 0),
            (KeyCode::Up | KeyCode::Char('k'), _) => self.screen.pan(0, -1),
            (KeyCode::Down | KeyCode::Char('j'), _) => self.screen.pan(0, 1),
            (KeyCode::Char('+' | '='), _) => self.screen.zoom(1),
            (KeyCode::Char('-' | '_'), _) => self.screen.zoom(-1),
            (KeyCode::Char('f' | '0'), _) => self.screen.fit(),
            _ => {}
        }
        Ok(true)
    }

    /// The picture, and a line of status under it.
    fn lines(&mut self, colours: Colours) -> Result<Vec<String>> {
        let (columns, rows) = crossterm::terminal::size()
            .ok()
            .filter(|&(columns, rows)| columns > 0 && rows > 0)
            .unwrap_or((80, 24));
        let (columns, rows) = (usize::from(columns).min(2000), usize::from(rows).min(2000));
        let mut lines = self.screen.lines(columns, rows.saturating_sub(2), colours)?;
        let facts = self.screen.pattern().map_or("waiting for a pattern".to_owned(), |pattern| {
            let scale = self.screen.scale();
            let zoom = if scale > 1.0 {
                format!("1:{}", scale.round())
            } else {
                format!("{}:1", (1.0 / scale).round())
            };
            format!(
                "generation {}  population {}  {:.3} fps  zoom {zoom}",
                pattern.generation(),
                pattern.population(),
                self.frame_rate
            )
            .replace(".000 fps", " fps")
        });
        let state = if self.has_ended {
            "  ended"
        } else if self.is_paused {
            "  paused"
        } else {
            ""
        };
        lines.extend([&(facts + state), KEYS].map(|line| format!("{line:columns$.columns$}")));
        lines.truncate(rows);
        Ok(lines)
    }
}
