//! `--play`: a background thread reads records slightly ahead, while the main thread keeps time, reads keys and draws.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result, bail};
use crossterm::event::KeyCode;
use life_cli::terminal::{Input, Screen, describe_view, full_screen_picture, move_view};
use life_cli::{InterruptGuard, Interrupted, Output, Record, hold_warnings, usage_error};
use life_draw::{TerminalRenderer, Theme};

use crate::args::{Args, MIN_FRAME_RATE};
use crate::frames::{frames, records_or_endless_run};

/// One refresh of a 60 Hz screen. At a higher frame rate, several frames are read for each one that is drawn.
const REDRAW_INTERVAL: Duration = Duration::from_millis(16);
/// How far playback may fall behind and still catch up. Time lost to a pause or to slow input is not made up.
const MAX_LAG: Duration = Duration::from_millis(32);
/// The shortest wait for a key, which limits how often the screen is redrawn.
const MIN_KEY_WAIT: Duration = Duration::from_millis(8);
/// The longest wait for a record, so that keys still work while the input is slow.
const MAX_RECORD_WAIT: Duration = Duration::from_millis(2);
/// The number of records that may wait between the reading thread and the main thread.
const READ_AHEAD_RECORDS: usize = 2;
/// The highest frame rate that the `]` key can reach: the default of 10, doubled 11 times.
const MAX_FRAME_RATE: f64 = 20_480.0;
/// The lines under the picture: the status and [`KEY_HELP`].
const FOOTER_LINES: usize = 2;
const KEY_HELP: &str = "space pause  n step  [ ] speed  arrows pan  + - zoom  f fit  q quit";

/// Plays the input in the terminal until the user quits or a signal arrives.
pub(crate) fn play(args: Args) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err(usage_error(
            "--play needs a terminal; -o FILE.gif or FILE.html makes an animation to keep",
        ));
    }
    let mut options = args.appearance.render_options();
    if args.appearance.theme.is_none() {
        options.theme = Theme::Dark;
    }
    let generations = args.generations.is_some().then(|| args.generations()).transpose()?;
    let output = Output::standard();
    let sources = args.input.sources(&output)?;
    // The guard lets the terminal be restored before the program exits.
    let interrupt = InterruptGuard::at_once();

    // The screen is declared second and so dropped first: held warnings then appear on the normal screen.
    let _warnings = hold_warnings();
    let mut screen = Screen::enter(io::stdout).context("cannot take over the terminal")?;
    let (sender, records) = mpsc::sync_channel(READ_AHEAD_RECORDS);
    let send = move |record| sender.send(record).map_err(drop);
    let read = move || match generations {
        Some(generations) => frames(sources.records(|| {}), generations).try_for_each(send),
        None => records_or_endless_run(sources.records(|| {})).try_for_each(send),
    };
    thread::Builder::new().spawn(read).context("cannot start a thread")?;

    let mut player = Player {
        renderer: TerminalRenderer::new(&options),
        records,
        frame_rate: options.frame_rate,
        is_paused: false,
        has_input_ended: false,
        pending_steps: 1,
        next_frame_time: Instant::now(),
        needs_redraw: true,
    };
    while !interrupt.is_interrupted() {
        player.read_due_frames()?;
        if mem::take(&mut player.needs_redraw) {
            let picture = full_screen_picture(&mut player.renderer, FOOTER_LINES)?;
            screen.draw(picture, &[player.status(), KEY_HELP.to_owned()], None)?;
        }
        let mut wait = player.key_wait();
        while let Some(input) = screen.next_input(mem::take(&mut wait))? {
            player.needs_redraw = true;
            match input {
                Input::Key(key) => player.handle_key(key),
                Input::Redraw => {}
                Input::Quit => return output.check_input(),
                Input::Interrupt => return Err(Interrupted.into()),
            }
        }
    }
    Err(Interrupted.into())
}

/// The state of playback.
struct Player {
    renderer: TerminalRenderer,
    records: Receiver<Result<Record>>,
    /// Frames per second.
    frame_rate: f64,
    is_paused: bool,
    has_input_ended: bool,
    /// Frames to show without waiting for their time: the first frame, and those requested with the step key.
    pending_steps: u32,
    next_frame_time: Instant,
    needs_redraw: bool,
}

impl Player {
    fn is_frame_due(&self, now: Instant) -> bool {
        !self.has_input_ended && (self.pending_steps > 0 || (!self.is_paused && self.next_frame_time <= now))
    }

    /// Reads the frames that are due, for at most [`REDRAW_INTERVAL`].
    fn read_due_frames(&mut self) -> Result<()> {
        let now = Instant::now();
        while self.is_frame_due(now) && now.elapsed() < REDRAW_INTERVAL {
            self.next_frame_time = self.next_frame_time.max(now.checked_sub(MAX_LAG).unwrap_or(now));
            match self.records.recv_timeout(MAX_RECORD_WAIT) {
                Ok(record) => self.renderer.show(record?.pattern)?,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) if self.renderer.pattern().is_none() => {
                    bail!("there is no pattern to play")
                }
                Err(RecvTimeoutError::Disconnected) => self.has_input_ended = true,
            }
            if !self.is_paused {
                self.next_frame_time += Duration::from_secs_f64(1.0 / self.frame_rate);
            }
            self.pending_steps = self.pending_steps.saturating_sub(1);
            self.needs_redraw = true;
        }
        Ok(())
    }

    /// How long to wait for a key before reading more frames.
    fn key_wait(&self) -> Duration {
        let is_idle = self.has_input_ended || (self.is_paused && self.pending_steps == 0);
        if is_idle {
            return Duration::MAX;
        }
        self.next_frame_time.saturating_duration_since(Instant::now()).max(MIN_KEY_WAIT)
    }

    fn handle_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(' ' | 'p') => self.is_paused = !self.is_paused,
            KeyCode::Char('n' | '.') | KeyCode::Enter => {
                self.is_paused = true;
                self.pending_steps += 1;
            }
            KeyCode::Char(']' | '>') => {
                self.frame_rate = (self.frame_rate * 2.0).min(MAX_FRAME_RATE);
                self.next_frame_time = Instant::now();
            }
            KeyCode::Char('[' | '<') => self.frame_rate = (self.frame_rate / 2.0).max(MIN_FRAME_RATE),
            _ => move_view(&mut self.renderer, key),
        }
    }

    fn status(&self) -> String {
        let state = if self.has_input_ended {
            "  ended"
        } else if self.is_paused {
            "  paused"
        } else {
            ""
        };
        let Some(pattern) = self.renderer.pattern() else { return format!("waiting for a pattern{state}") };
        let generation = pattern.generation();
        let population = pattern.population();
        let frame_rate = format!("{:.3}", self.frame_rate).replace(".000", "");
        let view = describe_view(&self.renderer);
        format!("generation {generation}  population {population}  {frame_rate} fps{state}  {view}")
    }
}
