//! Full-screen use of the terminal: raw mode, the alternate screen and a hidden cursor.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};

/// The size to assume if the terminal does not report one.
pub(crate) const DEFAULT_COLUMNS: u16 = 80;
pub(crate) const DEFAULT_ROWS: u16 = 24;
/// The most columns or rows that are used, in case the terminal reports an absurd size.
const MAX_SIDE: u16 = 2000;

/// The columns and rows of the terminal.
pub(crate) fn size() -> (usize, usize) {
    match terminal::size() {
        Ok((columns @ 1.., rows @ 1..)) => (columns.min(MAX_SIDE).into(), rows.min(MAX_SIDE).into()),
        _ => (DEFAULT_COLUMNS.into(), DEFAULT_ROWS.into()),
    }
}

/// The terminal in full-screen mode. Its normal state is restored when this value is dropped, and on a panic.
pub(crate) struct Terminal {
    /// The lines on the screen, kept so that only changed lines are redrawn.
    lines: Vec<String>,
}

impl Terminal {
    pub(crate) fn enter() -> io::Result<Self> {
        // A release build aborts on a panic without running `Drop`, so a panic hook restores the terminal.
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            previous_hook(panic);
        }));
        let mut terminal = Self { lines: Vec::new() };
        terminal.enable_full_screen()?;
        Ok(terminal)
    }

    /// Restores the terminal and stops the job, as Ctrl-Z does. Returns in full-screen mode once the job continues.
    #[cfg(unix)]
    pub(crate) fn suspend(&mut self) -> io::Result<()> {
        restore();
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enable_full_screen()
    }

    fn enable_full_screen(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.invalidate();
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap, Clear(ClearType::All))
    }

    /// Makes the next `draw` redraw every line, which is needed after a resize.
    pub(crate) fn invalidate(&mut self) {
        self.lines.clear();
    }

    /// Overwrites the screen in a single write, to avoid flicker. Each line must fill the width of the terminal.
    pub(crate) fn draw(&mut self, lines: Vec<String>) -> io::Result<()> {
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        for (row, line) in lines.iter().enumerate() {
            if self.lines.get(row) != Some(line) {
                queue!(bytes, MoveTo(0, row as u16), Print(line))?;
            }
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.lines = lines;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn restore() {
    // Errors are ignored: if the terminal has been closed, there is nothing to restore.
    _ = execute!(io::stdout(), ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}
