//! The terminal while it is taken over: raw keys, a screen of its own, and no cursor. It is given back however
//! the program ends, short of being killed outright.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};

pub(crate) struct Terminal {
    /// What is on the screen, so that only the lines that change are sent.
    lines: Vec<String>,
}

impl Terminal {
    pub(crate) fn take() -> io::Result<Self> {
        // A release build does not unwind, so a panic would not drop this.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        let mut terminal = Self { lines: Vec::new() };
        terminal.resume()?;
        Ok(terminal)
    }

    /// Gives the terminal back for as long as `meanwhile` takes.
    #[cfg(unix)]
    pub(crate) fn lend(&mut self, meanwhile: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        give_back();
        meanwhile()?;
        self.resume()
    }

    fn resume(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.forget();
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap, Clear(ClearType::All))
    }

    /// Makes the next drawing send every line, as after a change of size.
    pub(crate) fn forget(&mut self) {
        self.lines.clear();
    }

    /// Each line must fill the width. They are written over the old ones in one piece, so nothing flickers.
    pub(crate) fn draw(&mut self, lines: Vec<String>) -> io::Result<()> {
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        for (row, line) in lines.iter().enumerate().filter(|&(row, line)| self.lines.get(row) != Some(line)) {
            queue!(bytes, MoveTo(0, row as u16), Print(line))?;
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        self.lines = lines;
        io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    // If the terminal has gone there is nothing to restore.
    _ = execute!(io::stdout(), ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}
