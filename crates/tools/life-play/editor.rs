//! `life-play --terminal`: runs and edits a session with the keyboard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, iter, mem};

use anyhow::{Context, Result};
use crossterm::event::KeyCode;
use life_cli::terminal::{Input, Screen, describe_view, full_screen_picture, move_view};
use life_core::{Cells, Pattern, Point, Rect, Rule, Size, Tiling};
use life_draw::{RenderOptions, TerminalRenderer, Theme};
use life_session::{Session, Speed, Start, centre};

/// The shortest wait for a key. It is not zero, so that the terminal is always read.
const MIN_KEY_WAIT: Duration = Duration::from_millis(1);
/// The longest wait for a step, so that keys still work during a slow one.
const MAX_STEP_WAIT: Duration = Duration::from_millis(8);
/// The lines under the picture: two of status and [`KEY_HINT`].
const FOOTER_LINES: usize = 3;
const KEY_HINT: &str = "space run  n step  enter toggle  s random  R rule  ? all keys  q done";
const KEY_HELP: &str = "\
space     run or pause
n  b  r   step, step back, reset
[  ]      slower, faster
arrows    move the cursor, or turn the cubes
enter     change the cell at the cursor
s  c      fill at random, clear
R         change the rule
e         run an example of the rule
u  U      undo, redo
h j k l   move the view
+  -  f   zoom in, zoom out, fit
v  <  >   in 3D: cubes or one layer, change the layer
q         finish, and pass the pattern on";
/// The width and the height of a random fill on an unbounded grid.
const FILLED_SIDES: [u64; 2] = [48, 32];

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
        typed_rule: None,
        shows_keys: false,
        shows_ending: false,
    };
    editor.centre_cursor();
    while !stop.load(Ordering::Relaxed) {
        if let Err(error) = editor.session.poll(MAX_STEP_WAIT) {
            editor.message = error.to_string();
            editor.needs_redraw = true;
        }
        editor.draw(&mut screen)?;
        let mut wait = editor.session.time_to_next_step().unwrap_or(Duration::MAX);
        while let Some(input) = editor.next_input(&mut screen, mem::take(&mut wait).max(MIN_KEY_WAIT))? {
            editor.needs_redraw = true;
            match input {
                Input::Key(key) => {
                    let error = editor.handle_key(key).err().map(|error| error.to_string());
                    editor.message = error.or(editor.session.take_notice()).unwrap_or_default();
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
    /// The last error or notice, which is shown until the next key.
    message: String,
    /// The rule that is being typed.
    typed_rule: Option<String>,
    /// Whether the list of keys is shown in place of the picture.
    shows_keys: bool,
    shows_ending: bool,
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

    fn next_input(&self, screen: &mut Screen<io::Stderr>, timeout: Duration) -> io::Result<Option<Input>> {
        let takes_every_key = self.typed_rule.is_some() || self.shows_keys;
        if takes_every_key { screen.next_typed_input(timeout) } else { screen.next_input(timeout) }
    }

    fn handle_key(&mut self, key: KeyCode) -> Result<()> {
        if let Some(text) = self.typed_rule.take() {
            return self.type_rule(text, key);
        }
        if mem::take(&mut self.shows_keys) {
            return Ok(());
        }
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
            KeyCode::Char('r') => self.session.reset()?,
            KeyCode::Char('s') => self.fill()?,
            KeyCode::Char('c') => self.session.clear()?,
            KeyCode::Char('R') => self.typed_rule = Some(String::new()),
            KeyCode::Char('e') => {
                self.session.run_start(Start::of(self.pattern().rule())?);
                self.refit();
            }
            KeyCode::Char('?') => self.shows_keys = true,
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

    fn type_rule(&mut self, mut text: String, key: KeyCode) -> Result<()> {
        match key {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter if text.trim().is_empty() => return Ok(()),
            KeyCode::Enter => return Ok(self.session.set_rule(text.trim())?),
            KeyCode::Backspace => _ = text.pop(),
            KeyCode::Char(character) if !character.is_control() => text.push(character),
            _ => {}
        }
        self.typed_rule = Some(text);
        Ok(())
    }

    fn fill(&mut self) -> Result<()> {
        let [width, height] = FILLED_SIDES;
        let corner = Point::new(self.cursor.x - width as i64 / 2, self.cursor.y - height as i64 / 2);
        let rect = Size::new(width, height).and_then(|size| Rect::new(corner, size));
        self.session.fill(
            rect.context("the cursor is too far from the origin")?,
            None,
            rand::random::<u32>().into(),
        )?;
        self.refit();
        Ok(())
    }

    /// Shows the pattern as if it had just been opened.
    fn refit(&mut self) {
        self.renderer = new_renderer();
        self.shows_layer &= self.is_3d();
        self.shown_version = None;
        self.centre_cursor();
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
        // An ending is found in the background, and so can arrive with no new pattern.
        let has_ending = self.session.ending_in_words().is_some();
        self.needs_redraw |= mem::replace(&mut self.shows_ending, has_ending) != has_ending;
        if self.shown_version != Some(self.session.version()) {
            let grid_of = |rule: &Rule| (rule.tiling(), rule.grid());
            let shown_grid = self.renderer.pattern().map(|shown| grid_of(shown.rule()));
            let has_new_grid = shown_grid.is_some_and(|grid| grid != grid_of(self.pattern().rule()));
            // A layer is drawn as a flat pattern, so its grid always differs.
            if has_new_grid && !(self.shows_layer && self.is_3d()) {
                self.refit();
            }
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
        if self.shows_keys {
            let padded = KEY_HELP.lines().chain(iter::repeat("")).take(lines.len()).map(str::to_owned);
            return Ok(screen.draw(Vec::new(), &Vec::from_iter(padded.chain(self.footer())), None)?);
        }
        Ok(screen.draw(lines, &self.footer(), cursor)?)
    }

    fn footer(&self) -> [String; FOOTER_LINES] {
        let pattern = self.pattern();
        let activity = match (self.session.is_running(), self.session.is_stepping()) {
            (true, _) => "running",
            (_, true) => "computing",
            _ => "paused",
        };
        let pace = self.session.ending_in_words().map_or(self.session.speed().to_string(), str::to_owned);
        let status = format!(
            "generation {}  population {}  {activity}  {pace}",
            pattern.generation(),
            pattern.population()
        );
        let cell = self.cursor_state().map(|state| format!("cell {} is {state}  ", self.cursor));
        let details = match self.message.as_str() {
            "" => {
                format!("{}{}  {}", cell.unwrap_or_default(), describe_view(&self.renderer), pattern.rule())
            }
            message => message.to_owned(),
        };
        let hint = match &self.typed_rule {
            Some(text) => format!("rule (enter sets, esc cancels): {text}_"),
            None if self.shows_keys => "press any key to go on".to_owned(),
            None => KEY_HINT.to_owned(),
        };
        [status, details, hint]
    }
}
