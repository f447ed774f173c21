//! The commands of the page.
//!
//! A message in either direction is one line of JSON, which may be followed by a payload of raw bytes: a file, or the
//! dots of a frame. Every command gets exactly one reply, which has the key `error` if the command failed.

mod describe;
mod files;
mod frame;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use life_core::{Axis, DotView, Pattern, Point, Rect};
use serde::Deserialize;
use serde_json::{Value, json};

use self::files::Picture;
use crate::error::{Result, SessionError};
use crate::host::Task;
use crate::session::cells::rect_at;
use crate::session::{Session, Speed};

/// How long a command may wait for a computation. The commands behind it wait as long.
const MAX_WAIT: Duration = Duration::from_millis(8);
/// The most cells in one `paint` command. `tools.js` splits a longer stroke.
const MAX_PAINTED_CELLS: usize = 1024;

/// The left column, the top row, the width and the height of a rectangle.
type RectFields = (i64, i64, u64, u64);

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Command {
    /// The status, with the cells in `view` unless the pattern is still the one of `known_version`.
    Frame {
        view: DotView,
        known_version: Option<u64>,
    },
    /// What never changes: the shapes of the tilings and the named rules.
    Constants,
    DescribeRule,
    Library {
        all_rules: bool,
    },
    Run,
    Pause,
    Step,
    StepBack,
    Reset,
    Speed {
        level: u32,
    },
    Undo,
    Redo,
    Paint {
        cells: Vec<[i64; 3]>,
        state: u8,
        continues: bool,
    },
    Fill {
        view: RectFields,
        density: f64,
        seed: u64,
    },
    Clear,
    Rule {
        text: String,
    },
    Counts {
        birth: Vec<u32>,
        survival: Vec<u32>,
    },
    Grid {
        text: String,
    },
    Select {
        rect: Option<RectFields>,
    },
    Move {
        corner: [i64; 3],
    },
    Turn {
        axis: Axis,
    },
    Flip {
        axis: Axis,
    },
    /// Opens the built-in pattern `name`, or else the payload. With `at`, adds it to the pattern instead.
    Load {
        name: Option<String>,
        at: Option<[i64; 3]>,
    },
    /// Starts a task that writes the selection, or the whole pattern, as RLE.
    Text {
        whole: bool,
    },
    /// Starts a task that draws the selection or the pattern.
    Picture(Picture),
    /// Starts a task that identifies the selection or the pattern.
    Identify,
    /// The result of the task, or `pending` if it has not finished.
    TaskResult,
    StopTask,
    Done,
}

/// A JSON object, and the payload that follows it.
struct Reply(Value, Vec<u8>);

impl From<Value> for Reply {
    fn from(fields: Value) -> Self {
        Self(fields, Vec::new())
    }
}

/// Applies the page's commands to a session.
pub struct Controller {
    session: Session,
    task: Option<Task<Reply>>,
    /// Whether the user has finished, after which every command is refused.
    pub is_done: bool,
}

impl Controller {
    /// Takes charge of `session`.
    pub fn new(session: Session) -> Self {
        Self { session, task: None, is_done: false }
    }

    /// Refuses all further commands, and returns the final pattern.
    pub fn finish(&mut self) -> Arc<Pattern> {
        self.is_done = true;
        self.task = None;
        self.session.pause();
        self.session.pattern().clone()
    }

    /// Carries out the command in `message`, and returns the reply.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let command = serde_json::from_slice(parts.next().unwrap_or_default()).map_err(SessionError::from);
        let result = command.and_then(|command| self.execute(command, parts.next().unwrap_or_default()));
        let Reply(fields, payload) =
            result.unwrap_or_else(|error| json!({ "error": error.to_string() }).into());
        [fields.to_string().as_bytes(), b"\n", &payload].concat()
    }

    fn execute(&mut self, command: Command, payload: &[u8]) -> Result<Reply> {
        if self.is_done {
            return Err(SessionError::Refused("the session has ended"));
        }
        let session = &mut self.session;
        match command {
            Command::Frame { view, known_version } => {
                session.poll(MAX_WAIT)?;
                return frame::reply(session, view, known_version);
            }
            Command::Constants => return Ok(describe::constants().into()),
            Command::DescribeRule => return Ok(describe::rule(session.pattern().rule()).into()),
            Command::Library { all_rules } => {
                return Ok(describe::library(session.pattern().rule(), all_rules).into());
            }
            Command::Run => session.run(),
            Command::Pause => session.pause(),
            Command::Step => session.step()?,
            Command::StepBack => session.step_back()?,
            Command::Reset => session.reset(),
            Command::Speed { level } => session.set_speed(Speed::new(level)),
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Paint { cells, state, continues } => {
                session.paint(&to_points(cells)?, state, continues)?
            }
            Command::Fill { view, density, seed } => session.fill(to_rect(view)?, density, seed)?,
            Command::Clear => session.clear()?,
            Command::Rule { text } => return session.set_rule(&text).map(report_dropped),
            Command::Counts { birth, survival } => {
                return session.set_counts(&birth, &survival).map(report_dropped);
            }
            Command::Grid { text } => return session.set_grid(&text).map(report_dropped),
            Command::Select { rect } => session.select(rect.map(to_rect).transpose()?),
            Command::Move { corner } => session.move_selection(corner.into())?,
            Command::Turn { axis } => session.turn_selection(axis)?,
            Command::Flip { axis } => session.flip_selection(axis)?,
            Command::Load { name, at } => return self.load(name.as_deref(), payload, at.map(Point::from)),
            Command::Text { whole } => {
                let pattern = if whole { session.pattern().clone() } else { session.selected_pattern()? };
                self.start_task(move |_| Ok(Reply(json!({}), files::as_text(&pattern)?)))?;
            }
            Command::Picture(picture) => {
                let pattern = session.selected_pattern()?;
                self.start_task(move |stop| Ok(Reply(json!({}), picture.draw(&pattern, stop)?)))?;
            }
            Command::Identify => {
                let pattern = session.selected_pattern()?;
                self.start_task(move |stop| Ok(describe::identity(&pattern, stop).into()))?;
            }
            Command::TaskResult => return self.task_result(),
            Command::StopTask => self.task = None,
            Command::Done => _ = self.finish(),
        }
        Ok(json!({}).into())
    }

    fn load(&mut self, name: Option<&str>, payload: &[u8], at: Option<Point>) -> Result<Reply> {
        let bytes = name.map(files::built_in).transpose()?.unwrap_or(payload);
        let (pattern, mut warnings) = files::read_pattern(bytes)?;
        let own_rule = pattern.rule().rulestring().to_owned();
        match at {
            Some(centre) => self.session.place(pattern, centre)?,
            None => self.session.open(pattern),
        }
        if own_rule != self.session.pattern().rule().rulestring() {
            warnings
                .push(format!("that pattern is for the rule {own_rule}, and may behave differently here"));
        }
        let is_placed = self.session.selection.is_some();
        Ok(json!({ "notice": warnings.join("; "), "isPlaced": is_placed }).into())
    }

    /// Starts a task in place of any other. `work` gets the flag that tells it to stop.
    fn start_task(
        &mut self,
        work: impl FnOnce(Arc<AtomicBool>) -> Result<Reply> + Send + 'static,
    ) -> Result<()> {
        let stop = Arc::<AtomicBool>::default();
        self.task = Some(Task::start(self.session.host, stop.clone(), move || work(stop))?);
        Ok(())
    }

    fn task_result(&mut self) -> Result<Reply> {
        let task = self.task.as_mut().ok_or(SessionError::Refused("the computation was stopped"))?;
        let Some(result) = task.wait(MAX_WAIT) else { return Ok(json!({ "pending": true }).into()) };
        self.task = None;
        result
    }
}

fn to_rect((x, y, width, height): RectFields) -> Result<Rect> {
    rect_at(Point::new(x, y), [width, height])
}

fn to_points(cells: Vec<[i64; 3]>) -> Result<Vec<Point>> {
    if cells.len() > MAX_PAINTED_CELLS {
        return Err(SessionError::Refused("that is too many cells to paint at once"));
    }
    Ok(cells.into_iter().map(Point::from).collect())
}

fn report_dropped(cell_count: u64) -> Reply {
    let notice = match cell_count {
        0 => String::new(),
        1 => "1 cell did not fit and was removed; Undo brings it back".to_owned(),
        _ => format!("{cell_count} cells did not fit and were removed; Undo brings them back"),
    };
    json!({ "notice": notice }).into()
}
