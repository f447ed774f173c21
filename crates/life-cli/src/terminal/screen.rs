//! Full-screen use of the terminal: raw mode and the alternate screen.

use std::env;
use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use life_draw::ColourDepth;

/// The width to assume if the terminal does not report one.
pub const DEFAULT_COLUMNS: u16 = 80;
/// The height to assume if the terminal does not report one.
pub const DEFAULT_ROWS: u16 = 24;
/// The most columns or rows that are used, in case the terminal reports an absurd size.
const MAX_SIDE: u16 = 2000;

/// The terminal's colour support, according to the `NO_COLOR` and `COLORTERM` conventions.
pub fn colour_depth() -> ColourDepth {
    if env::var("NO_COLOR").is_ok_and(|value| !value.is_empty()) {
        ColourDepth::None
    } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
        ColourDepth::True
    } else {
        ColourDepth::Indexed
    }
}

/// The stream that leads to the terminal.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error, for a tool whose standard output carries data.
    Error,
}

impl Stream {
    fn writer(self) -> Box<dyn Write> {
        match self {
            Self::Output => Box::new(io::stdout()),
            Self::Error => Box::new(io::stderr()),
        }
    }
}

/// The terminal in full-screen mode. Its normal state is restored when this value is dropped, and on a panic.
pub struct Screen {
    stream: Stream,
    /// The lines on the screen, kept so that only changed lines are redrawn.
    lines: Vec<String>,
}

impl Screen {
    /// Switches the terminal to full-screen mode.
    pub fn enter(stream: Stream) -> io::Result<Self> {
        // A release build aborts on a panic without running `Drop`, so a panic hook restores the terminal.
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore(stream);
            previous_hook(panic);
        }));
        let mut screen = Self { stream, lines: Vec::new() };
        screen.enable_full_screen()?;
        Ok(screen)
    }

    /// The columns and rows of the terminal.
    pub fn size() -> (usize, usize) {
        match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => (columns.min(MAX_SIDE).into(), rows.min(MAX_SIDE).into()),
            _ => (DEFAULT_COLUMNS.into(), DEFAULT_ROWS.into()),
        }
    }

    /// Restores the terminal and stops the job, as Ctrl-Z does. Returns in full-screen mode once the job continues.
    #[cfg(unix)]
    pub fn suspend(&mut self) -> io::Result<()> {
        restore(self.stream);
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enable_full_screen()
    }

    fn enable_full_screen(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.invalidate();
        execute!(self.stream.writer(), EnterAlternateScreen, Hide, DisableLineWrap, Clear(ClearType::All))
    }

    /// Makes the next `draw` redraw every line, which is needed after a resize.
    pub fn invalidate(&mut self) {
        self.lines.clear();
    }

    /// Overwrites the screen in a single write, to avoid flicker. Each line must fill the width of the terminal.
    /// The terminal's cursor is shown at the column and row of `cursor`, if there is one.
    pub fn draw(&mut self, lines: Vec<String>, cursor: Option<[usize; 2]>) -> io::Result<()> {
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate, Hide)?;
        for (row, line) in lines.iter().enumerate() {
            if self.lines.get(row) != Some(line) {
                queue!(bytes, MoveTo(0, row as u16), Print(line))?;
            }
        }
        if let Some([column, row]) = cursor {
            queue!(bytes, MoveTo(column as u16, row as u16), Show)?;
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.lines = lines;
        let mut out = self.stream.writer();
        out.write_all(&bytes)?;
        out.flush()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore(self.stream);
    }
}

fn restore(stream: Stream) {
    // Errors are ignored: if the terminal has been closed, there is nothing to restore.
    _ = execute!(stream.writer(), ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}
