//! Full-screen use of the terminal: raw mode and the alternate screen.

use std::env;
use std::io::{self, Write};
use std::time::Duration;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate,
    EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use life_draw::{ColourDepth, DrawError, TerminalRenderer};

/// The width to assume if the terminal does not report one.
pub const DEFAULT_COLUMNS: u16 = 80;
/// The height to assume if the terminal does not report one.
pub const DEFAULT_ROWS: u16 = 24;
/// The most columns or rows that are used, in case the terminal reports an absurd size.
const MAX_SIDE: u16 = 2000;
/// The longest wait for a key, which limits how late a signal is noticed.
const MAX_KEY_WAIT: Duration = Duration::from_millis(96);

/// The terminal's colour support, according to the `NO_COLOR` and `COLORTERM` conventions.
fn colour_depth() -> ColourDepth {
    if env::var("NO_COLOR").is_ok_and(|value| !value.is_empty()) {
        ColourDepth::None
    } else if env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
        ColourDepth::True
    } else {
        ColourDepth::Indexed
    }
}

/// What the user did.
pub enum Input {
    /// Pressed a key that the screen does not handle itself.
    Key(KeyCode),
    /// Resized the terminal, or did something else that needs only a new picture.
    Redraw,
    /// Pressed Q or Escape.
    Quit,
    /// Pressed Ctrl-C, which sends no signal in raw mode.
    Interrupt,
}

/// The terminal in full-screen mode. Its normal state is restored when this value is dropped, and on a panic.
pub struct Screen<W: Write> {
    stream: fn() -> W,
    /// The lines on the screen, kept so that only changed lines are redrawn.
    lines: Vec<String>,
}

impl<W: Write + 'static> Screen<W> {
    /// Switches to full-screen mode the terminal that `stream`, such as [`io::stderr`], leads to.
    pub fn enter(stream: fn() -> W) -> io::Result<Self> {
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

    /// Waits for an input for `timeout`, but never so long that a signal is noticed late. Ctrl-Z is handled here.
    pub fn next_input(&mut self, timeout: Duration) -> io::Result<Option<Input>> {
        Ok(self.next_typed_input(timeout)?.map(|input| match input {
            Input::Key(KeyCode::Char('q' | 'Q') | KeyCode::Esc) => Input::Quit,
            input => input,
        }))
    }

    /// Like [`next_input`](Self::next_input) while a text is being typed: Q and Escape are keys like any other.
    pub fn next_typed_input(&mut self, timeout: Duration) -> io::Result<Option<Input>> {
        if !event::poll(timeout.min(MAX_KEY_WAIT))? {
            return Ok(None);
        }
        if let Event::Key(key) = event::read()? {
            match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                _ if key.kind == KeyEventKind::Release => {}
                (KeyCode::Char('c'), true) => return Ok(Some(Input::Interrupt)),
                #[cfg(unix)]
                (KeyCode::Char('z'), true) => self.suspend()?,
                (code, false) => return Ok(Some(Input::Key(code))),
                _ => {}
            }
        }
        self.lines.clear();
        Ok(Some(Input::Redraw))
    }

    /// Restores the terminal and stops the job, as Ctrl-Z does. Returns in full-screen mode once the job continues.
    #[cfg(unix)]
    fn suspend(&mut self) -> io::Result<()> {
        restore(self.stream);
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.enable_full_screen()
    }

    fn enable_full_screen(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        self.lines.clear();
        execute!((self.stream)(), EnterAlternateScreen, Hide, DisableLineWrap, Clear(ClearType::All))
    }

    /// Shows the lines of a [picture](full_screen_picture) and a footer, in a single write to avoid flicker. The
    /// terminal's cursor is shown at the column and row of `cursor`, if there is one.
    pub fn draw(
        &mut self,
        mut lines: Vec<String>,
        footer: &[String],
        cursor: Option<[usize; 2]>,
    ) -> io::Result<()> {
        let (columns, rows) = size();
        // Each line is padded or cut to exactly the width of the terminal.
        lines.extend(footer.iter().map(|line| format!("{line:columns$.columns$}")));
        lines.truncate(rows);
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
        let mut out = (self.stream)();
        out.write_all(&bytes)?;
        out.flush()
    }
}

impl<W: Write> Drop for Screen<W> {
    fn drop(&mut self) {
        restore(self.stream);
    }
}

fn restore<W: Write>(stream: fn() -> W) {
    // Errors are ignored: if the terminal has been closed, there is nothing to restore.
    _ = execute!(stream(), ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
    _ = terminal::disable_raw_mode();
}

/// The lines of a picture that fills the terminal above a footer of `footer_lines`.
pub fn full_screen_picture(
    renderer: &mut TerminalRenderer,
    footer_lines: usize,
) -> Result<Vec<String>, DrawError> {
    let (columns, rows) = size();
    renderer.lines(columns, rows.saturating_sub(footer_lines), colour_depth())
}

/// The columns and rows of the terminal.
fn size() -> (usize, usize) {
    match terminal::size() {
        Ok((columns @ 1.., rows @ 1..)) => (columns.min(MAX_SIDE).into(), rows.min(MAX_SIDE).into()),
        _ => (DEFAULT_COLUMNS.into(), DEFAULT_ROWS.into()),
    }
}
