//! `life-play --terminal`: runs and edits a session with the keyboard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, mem};

use anyhow::{Context, Result};
use crossterm::event::KeyCode;
use life_cli::terminal::{Input, Screen, describe_view, full_screen_picture, move_view};
use life_core::{Cells, Pattern, Point, Rule, Tiling};
use life_draw::{RenderOptions, TerminalRenderer, Theme};
use life_session::{Session, Speed, centre};

/// The shortest wait for a key. It is not zero, so that the terminal is always read.
const MIN_KEY_WAIT: Duration = Duration::from_millis(1);
/// The longest wait for a step, so that keys still work during a slow one.
const MAX_STEP_WAIT: Duration = Duration::from_millis(8);
/// The lines under the picture: two of status and two of [`KEY_HELP`].
const FOOTER_LINES: usize = 4;
const KEY_HELP: [&str; 2] = [
    "space run  n step  b back  r reset  [ ] speed  u undo  U redo  q done",
    "arrows cursor  enter toggle  h j k l pan  + - zoom  f fit",
];
const KEY_HELP_3D: &str = "  v view  < > layer";

/// Lets the user work on `session` in the terminal of standard error, until they quit or `stop` is raised.
pub(crate) fn edit(session: &mut Session, stop: &AtomicBool) -> Result<()> {
    let mut screen = Screen::enter(io::stderr)?;
    let mut editor = Editor {
        session,
        renderer: new_renderer(),
        shown_version: None,
        needs_redraw: true,
        cursor: Point::default(),
        has_cursor_moved: false,
        shows_layer: false,
        message: String::new(),
    };
    editor.centre_cursor();
    while !stop.load(Ordering::Relaxed) {
        if let Err(error) = editor.session.poll(MAX_STEP_WAIT) {
            editor.message = error.to_string();
            editor.needs_redraw = true;
        }
        editor.draw(&mut screen)?;
        let mut wait = editor.session.time_to_next_step().unwrap_or(Duration::MAX);
        while let Some(input) = screen.next_input(mem::take(&mut wait).max(MIN_KEY_WAIT))? {
            editor.needs_redraw = true;
            match input {
                Input::Key(key) => {
                    editor.message =
                        editor.handle_key(key).err().map(|error| error.to_string()).unwrap_or_default()
                }
                Input::Redraw => {}
                Input::Quit | Input::Interrupt => return Ok(()),
            }
        }
    }
    Ok(())
}

struct Editor<'a> {
    session: &'a mut Session,
    renderer: TerminalRenderer,
    /// The version of the session that the renderer has, or `None` if it must be given the pattern again.
    shown_version: Option<u64>,
    needs_redraw: bool,
    /// The cell that the toggle key changes.
    cursor: Point,
    /// Whether the view must move if the cursor is not in it.
    has_cursor_moved: bool,
    /// Whether a 3D pattern is shown as the cursor's layer, and not as cubes.
    shows_layer: bool,
    /// The last error, which is shown until the next key.
    message: String,
}

fn new_renderer() -> TerminalRenderer {
    let mut options = RenderOptions::default();
    options.theme = Theme::Dark;
    TerminalRenderer::new(&options)
}

impl Editor<'_> {
    fn pattern(&self) -> &Arc<Pattern> {
        self.session.pattern()
    }

    fn is_3d(&self) -> bool {
        self.pattern().rule().tiling() == Tiling::Cubic
    }

    fn shows_cubes(&self) -> bool {
        self.is_3d() && !self.shows_layer
    }

    fn handle_key(&mut self, key: KeyCode) -> Result<()> {
        // With cubes on the screen, the arrows turn them.
        let has_cursor = !self.shows_cubes();
        let level = self.session.speed().level();
        match key {
            KeyCode::Char(' ' | 'p') if self.session.is_running() || self.session.is_stepping() => {
                self.session.pause();
            }
            KeyCode::Char(' ' | 'p') => self.session.run(),
            KeyCode::Char('n' | '.') => self.session.step()?,
            KeyCode::Char('b' | ',') => self.session.step_back()?,
            KeyCode::Char('r') => self.session.reset(),
            KeyCode::Char(']') => self.session.set_speed(Speed::new(level + 1)),
            KeyCode::Char('[') => self.session.set_speed(Speed::new(level.saturating_sub(1))),
            KeyCode::Char('u') => self.session.undo(),
            KeyCode::Char('U') => self.session.redo(),
            KeyCode::Enter | KeyCode::Char('x') => self.toggle()?,
            KeyCode::Left if has_cursor => self.move_cursor([-1, 0, 0]),
            KeyCode::Right if has_cursor => self.move_cursor([1, 0, 0]),
            KeyCode::Up if has_cursor => self.move_cursor([0, -1, 0]),
            KeyCode::Down if has_cursor => self.move_cursor([0, 1, 0]),
            KeyCode::Char('<') if self.is_3d() => self.change_layer(-1),
            KeyCode::Char('>') if self.is_3d() => self.change_layer(1),
            KeyCode::Char('v') if self.is_3d() => self.show_layer(!self.shows_layer),
            KeyCode::Char('f' | '0') => {
                self.renderer.fit();
                self.centre_cursor();
            }
            _ => move_view(&mut self.renderer, key),
        }
        Ok(())
    }

    /// Gives the cell at the cursor its next state.
    fn toggle(&mut self) -> Result<()> {
        if self.shows_cubes() {
            self.show_layer(true);
            return Ok(());
        }
        let state = self.cursor_state().context("the pattern is too large to edit here")?;
        let next_state = (u16::from(state) + 1) % self.pattern().rule().states();
        self.has_cursor_moved = true;
        Ok(self.session.paint(&[self.cursor], next_state as u8, false)?)
    }

    /// The cells, unless the pattern is too large to list.
    fn cells(&self) -> Option<&Cells> {
        Some(self.pattern()).filter(|pattern| !pattern.prefers_quadtree())?.cells().ok()
    }

    fn cursor_state(&self) -> Option<u8> {
        Some(self.cells()?.state_at(self.cursor))
    }

    /// Moves the cursor, but not off the grid.
    fn move_cursor(&mut self, offset: [i64; 3]) {
        let position: [i64; 3] = self.cursor.into();
        self.place_cursor([0, 1, 2].map(|axis| position[axis].saturating_add(offset[axis])));
        self.has_cursor_moved = true;
    }

    fn place_cursor(&mut self, mut position: [i64; 3]) {
        for (coordinate, range) in position.iter_mut().zip(self.pattern().rule().extent()) {
            *coordinate = range.map_or(*coordinate, |range| (*coordinate).clamp(range.start, range.end - 1));
        }
        self.cursor = position.into();
    }

    fn centre_cursor(&mut self) {
        self.place_cursor(self.cells().map(centre).unwrap_or_default().into());
    }

    fn change_layer(&mut self, offset: i64) {
        self.show_layer(true);
        self.move_cursor([0, 0, offset]);
    }

    fn show_layer(&mut self, shows_layer: bool) {
        if self.shows_layer != shows_layer {
            self.renderer = new_renderer();
        }
        self.shows_layer = shows_layer;
        self.shown_version = None;
    }

    /// The pattern to draw: the session's, or the cursor's layer of it.
    fn visible_pattern(&self) -> Result<Pattern> {
        if !self.shows_layer {
            return Ok(Pattern::clone(self.pattern()));
        }
        let layer = self.pattern().cells()?.points().filter(|point| point.z == self.cursor.z);
        let cells = Cells::from_points(layer.map(|point| Point::new(point.x, point.y)))?;
        Ok(Pattern::try_new(cells, Rule::default())?)
    }

    fn draw(&mut self, screen: &mut Screen<io::Stderr>) -> Result<()> {
        if self.shown_version != Some(self.session.version()) {
            let is_first = self.renderer.pattern().is_none();
            self.renderer.update(self.visible_pattern()?)?;
            // A view of nothing would be fitted to the first cell that is drawn, and so would jump.
            if is_first && self.renderer.pattern().is_some_and(|pattern| pattern.display_rect().is_none()) {
                full_screen_picture(&mut self.renderer, FOOTER_LINES)?;
                self.renderer.centre_on(self.cursor);
            }
            self.shown_version = Some(self.session.version());
        } else if !self.needs_redraw {
            return Ok(());
        }
        let mut lines = full_screen_picture(&mut self.renderer, FOOTER_LINES)?;
        if self.has_cursor_moved
            && self.cursor_state().is_some()
            && self.renderer.position_of(self.cursor).is_none()
        {
            self.renderer.centre_on(self.cursor);
            lines = full_screen_picture(&mut self.renderer, FOOTER_LINES)?;
        }
        self.has_cursor_moved = false;
        self.needs_redraw = false;
        let cursor = self.renderer.position_of(self.cursor).filter(|_| !self.session.is_running());
        Ok(screen.draw(lines, &self.footer(), cursor)?)
    }

    fn footer(&self) -> [String; FOOTER_LINES] {
        let pattern = self.pattern();
        let activity = match (self.session.is_running(), self.session.is_stepping()) {
            (true, _) => "running",
            (_, true) => "computing",
            _ => "paused",
        };
        let status = format!(
            "generation {}  population {}  {activity}  {}",
            pattern.generation(),
            pattern.population(),
            self.session.speed()
        );
        let cell = self.cursor_state().map(|state| format!("cell {} is {state}  ", self.cursor));
        let details = match self.message.as_str() {
            "" => {
                format!("{}{}  {}", cell.unwrap_or_default(), describe_view(&self.renderer), pattern.rule())
            }
            message => message.to_owned(),
        };
        let help_3d = if self.is_3d() { KEY_HELP_3D } else { "" };
        [status, details, KEY_HELP[0].to_owned(), format!("{}{help_3d}", KEY_HELP[1])]
    }
}
