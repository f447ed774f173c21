//! Carries out the commands of the page.
//!
//! Every command gets exactly one reply. That has the key `error` if the command failed, and `notice` if the user must
//! be told something.

mod command;
mod describe;
mod files;
mod frame;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use command::{Command, Queue, RectFields, Subject};
use life_core::{Cells, Pattern, Point, Rect};
use serde_json::json;

use crate::cells::{rect_at, state_at};
use crate::error::{Result, SessionError};
use crate::host::Worker;
use crate::jobs::{Job, Work};
use crate::message::{self, Message};
use crate::session::Session;
use crate::speed::Speed;
use crate::start::{Start, built_in};

/// How long a frame may wait for a step. The commands behind it wait as long.
const MAX_WAIT: Duration = Duration::from_millis(8);
/// The most cells in one `paint` command. `tools.js` splits a longer stroke.
const MAX_PAINTED_CELLS: usize = 4096;

/// What belongs to one tab and not to the session: its tasks. Dropping it stops them.
#[derive(Default)]
pub struct Client {
    tasks: HashMap<Queue, Task>,
}

struct Task {
    worker: Box<dyn Worker>,
    /// The session's count of edits when the task began, by which the page can tell that its result is out of date.
    edit_count: u64,
}

/// Applies the commands of any number of tabs to a session.
pub struct Controller {
    session: Session,
    /// Whether the user has finished, after which every command is refused.
    pub is_done: bool,
}

impl Controller {
    /// Takes charge of `session`.
    pub fn new(session: Session) -> Self {
        Self { session, is_done: false }
    }

    /// Refuses all further commands, and returns the final pattern.
    pub fn finish(&mut self) -> Arc<Pattern> {
        self.is_done = true;
        self.session.pause();
        self.session.pattern().clone()
    }

    /// Carries out the command in `message`, and returns the reply.
    pub fn answer(&mut self, client: &mut Client, message: &[u8]) -> Vec<u8> {
        let result =
            message::parse(message).and_then(|(command, payload)| self.execute(client, command, payload));
        let mut reply = result.unwrap_or_else(Message::from);
        if let Some(notice) = self.session.take_notice() {
            reply.0["notice"] = notice.into();
        }
        reply.to_bytes()
    }

    fn execute(&mut self, client: &mut Client, command: Command, payload: &[u8]) -> Result<Message> {
        if self.is_done {
            return Err(SessionError::Refused("the session has ended"));
        }
        let session = &mut self.session;
        match command {
            Command::Frame { view, known_version } => {
                session.poll(MAX_WAIT)?;
                return frame::reply(session, view, known_version);
            }
            Command::Tilings => return Ok(describe::tilings().into()),
            Command::NamedRules => return Ok(describe::rules().into()),
            Command::DescribeRule => return Ok(describe::rule(session.pattern().rule()).into()),
            Command::Library { all_rules } => {
                return Ok(describe::library(session.pattern().rule(), all_rules).into());
            }
            Command::Run => session.run(),
            Command::Pause => session.pause(),
            Command::Step => session.step()?,
            Command::StepBack => session.step_back()?,
            Command::Reset => session.reset()?,
            Command::Speed { level } => session.set_speed(Speed::new(level)),
            Command::Undo => session.undo(),
            Command::Redo => session.redo(),
            Command::Paint { cells, state, toggles, continues } => {
                let points = to_points(cells)?;
                let erases = toggles
                    && points.first().is_some_and(|&first| state_at(session.pattern(), first) == state);
                let state = if erases { 0 } else { state };
                session.paint(&points, state, continues)?;
                return Ok(json!({ "state": state }).into());
            }
            Command::CancelStroke => session.cancel_stroke(),
            Command::Fill { view, density, seed } => session.fill(to_rect(view)?, density, seed)?,
            Command::Clear => session.clear()?,
            Command::ClearSelection => session.clear_selection()?,
            Command::Rule { text } => session.set_rule(&text)?,
            Command::Counts { birth, survival } => session.set_counts(&birth, &survival)?,
            Command::Grid { edges, sides } => session.set_grid(edges, sides)?,
            Command::Start { name, is_upright } => {
                let start =
                    name.map_or_else(|| Start::of(session.pattern().rule()), |name| Start::named(&name))?;
                session.run_start(if is_upright { start.upright() } else { start });
            }
            Command::Select { rect } => session.select(rect.map(to_rect).transpose()?),
            Command::SelectAll => session.select_all()?,
            Command::Move { corner, continues } => session.move_selection(corner.into(), continues)?,
            Command::Turn { axis } => session.turn_selection(axis)?,
            Command::Flip { axis } => session.flip_selection(axis)?,
            Command::Load { name, at } => return self.load(name.as_deref(), payload, at.map(Point::from)),
            Command::CheckLink => files::check_link(payload)?,
            Command::Store => return Ok(Message(json!({}), message::write_stream(session.stored_work())?)),
            Command::Resume => match message::read_stream(payload)?.as_chunks() {
                (work @ [_, ..], []) => session.resume(work),
                _ => return Err(SessionError::NO_PATTERN),
            },
            Command::Task { queue, work, subject } => {
                let edit_count = session.edit_count;
                client.tasks.insert(queue, Task { worker: self.start_task(work, subject)?, edit_count });
            }
            Command::TaskResult { queue } => return task_result(client, queue),
            Command::StopTask { queue } => _ = client.tasks.remove(&queue),
            Command::Done => _ = self.finish(),
        }
        Ok(json!({}).into())
    }

    fn load(&mut self, name: Option<&str>, payload: &[u8], at: Option<Point>) -> Result<Message> {
        let rle =
            name.map(|name| built_in(name).ok_or(SessionError::Refused("no built-in pattern has that name")));
        let (pattern, warnings) = files::read_pattern(rle.transpose()?.map_or(payload, str::as_bytes))?;
        let own_rule = pattern.rule().rulestring().to_owned();
        let session = &mut self.session;
        match at {
            Some(centre) => session.place(pattern, centre)?,
            None => session.open(pattern),
        }
        warnings.into_iter().for_each(|warning| session.tell(warning));
        if own_rule != session.pattern().rule().rulestring() {
            session.tell(format!("that pattern is for the rule {own_rule}, and may behave differently here"));
        }
        Ok(json!({ "isPlaced": session.selection.is_some() }).into())
    }

    fn start_task(&self, work: Work, subject: Subject) -> Result<Box<dyn Worker>> {
        let current = self.session.pattern();
        let pattern = match subject {
            Subject::Pattern => current.clone(),
            Subject::Selection => self.session.selected_pattern()?,
            Subject::Rule => Arc::new(Pattern::try_new(Cells::default(), current.rule().clone())?),
        };
        let mut worker = self.session.host.start_worker()?;
        worker.post(Job { work, pattern: Some(pattern) });
        Ok(worker)
    }
}

fn task_result(client: &mut Client, queue: Queue) -> Result<Message> {
    let task = client.tasks.get_mut(&queue).ok_or(SessionError::Refused("the computation was stopped"))?;
    let Some(outcome) = task.worker.take(Duration::ZERO) else {
        return Ok(json!({ "pending": true }).into());
    };
    let edit_count = task.edit_count;
    client.tasks.remove(&queue);
    let mut result = outcome.into_message()?;
    result.0["editCount"] = edit_count.into();
    Ok(result)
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
