//! The computations that may take long.
//!
//! A job is data, and not a closure, because a browser's workers share no memory: there a job and its outcome travel as
//! bytes, and a job is stopped by ending its worker. A thread gets the same job without a copy.

mod discover;
mod ending;
mod pictures;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use discover::library_entry;
pub(crate) use ending::FoundEnding;
use life_core::format::{Format, Writer};
use life_core::{BigUint, Classifier, Pattern, Universe, UniverseBuilder};
use pictures::Picture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Result, SessionError};
use crate::message::{self, Message};

/// What is to be done with a job's pattern.
#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Work {
    /// Runs it to this generation, in decimal. With no pattern, the last run goes on.
    Step {
        goal: String,
    },
    /// Looks this many generations ahead for its ending. If `follows_gap`, that may have begun earlier, unseen.
    Ending {
        generations: u64,
        follows_gap: bool,
    },
    /// Writes it as the text that the page copies or saves.
    Text,
    Picture(Picture),
    Identify,
    /// Runs soups of its rule for about this long, and lists the objects that they leave.
    Discover {
        seed: u64,
        milliseconds: u64,
    },
    /// Ignores it, and gives the cells for the gallery's picture of a named rule.
    Preview {
        name: String,
    },
}

/// A long computation, such as a step.
pub struct Job {
    pub(crate) work: Work,
    pub(crate) pattern: Option<Arc<Pattern>>,
}

/// The result of a [`Job`].
pub struct Outcome(Result<Product, String>);

enum Product {
    Pattern(Box<Pattern>),
    Message(Message),
}

impl Job {
    /// The job as a message for [`Executor::run_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(Message(json!(self.work), message::write_stream(self.pattern.as_deref())?).to_bytes())
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (work, stream) = message::parse(bytes)?;
        Ok(Self { work, pattern: message::read_stream(stream)?.pop().map(Arc::new) })
    }
}

impl Outcome {
    /// The outcome of a job that could not be done.
    pub fn failed(reason: impl ToString) -> Self {
        Self(Err(reason.to_string()))
    }

    /// The outcome that [`Executor::run_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let read = || match message::parse::<Value>(bytes)? {
            (Value::Null, stream) => Ok(Product::Pattern(Box::new(
                message::read_stream(stream)?.pop().ok_or(SessionError::NO_PATTERN)?,
            ))),
            (fields, payload) => match fields["error"].as_str() {
                Some(reason) => Err(SessionError::Job(reason.to_owned())),
                None => Ok(Product::Message(Message(fields, payload.to_vec()))),
            },
        };
        Self(read().map_err(|error| error.to_string()))
    }

    pub(crate) fn into_pattern(self) -> Result<Pattern> {
        match self.0.map_err(SessionError::Job)? {
            Product::Pattern(pattern) => Ok(*pattern),
            Product::Message(_) => Err(SessionError::NO_PATTERN),
        }
    }

    /// A pattern becomes a message with no fields.
    pub(crate) fn into_message(self) -> Result<Message> {
        match self.0.map_err(SessionError::Job)? {
            Product::Pattern(pattern) => Ok(Message(Value::Null, message::write_stream([&*pattern])?)),
            Product::Message(message) => Ok(message),
        }
    }
}

/// Does the jobs of one worker. It keeps the universe between steps, and with it all that HashLife has learned.
pub struct Executor {
    builder: UniverseBuilder,
    stop: Arc<AtomicBool>,
    universe: Option<Universe>,
}

impl Executor {
    /// A job returns soon after `stop` is raised, with an outcome that means nothing.
    pub fn new(builder: UniverseBuilder, stop: Arc<AtomicBool>) -> Self {
        Self { builder: builder.stop_flag(stop.clone()), stop, universe: None }
    }

    /// Does a job. It needs as much stack as a main thread has.
    pub fn run(&mut self, job: Job) -> Outcome {
        Outcome(self.produce(job).map_err(|error| error.to_string()))
    }

    /// Like [`run`](Self::run), with the job and its outcome as messages.
    pub fn run_bytes(&mut self, job: &[u8]) -> Vec<u8> {
        let message = Job::from_bytes(job).and_then(|job| self.run(job).into_message());
        message.unwrap_or_else(Message::from).to_bytes()
    }

    fn produce(&mut self, Job { work, pattern }: Job) -> Result<Product> {
        let given = || pattern.as_deref().ok_or(SessionError::NO_PATTERN);
        let classifier = Classifier::default().stop_flag(self.stop.clone());
        Ok(Product::Message(match work {
            Work::Step { goal } => return Ok(Product::Pattern(Box::new(self.step(pattern, &goal)?))),
            Work::Ending { generations, follows_gap } => {
                json!(ending::find(classifier.max_generations(generations), given()?, follows_gap)).into()
            }
            Work::Text => text(given()?)?,
            Work::Picture(picture) => Message(json!({}), picture.draw(given()?, &self.builder, &self.stop)?),
            Work::Identify => ending::identify(classifier, given()?).into(),
            Work::Discover { seed, milliseconds } => {
                discover::census(classifier, given()?.rule(), seed, milliseconds)?.into()
            }
            Work::Preview { name } => pictures::preview(&name, &self.builder)?,
        }))
    }

    fn step(&mut self, pattern: Option<Arc<Pattern>>, goal: &str) -> Result<Pattern> {
        let goal: BigUint = goal.parse().map_err(|_| SessionError::Refused("that is not a generation"))?;
        let kept = self.universe.take().filter(|_| pattern.is_none());
        let mut universe = match pattern {
            Some(pattern) => self.builder.start(Arc::unwrap_or_clone(pattern))?,
            None => kept.ok_or(SessionError::NO_PATTERN)?,
        };
        while *universe.generation() < goal && !self.stop.load(Ordering::Relaxed) {
            universe.step_toward(&goal)?;
        }
        Ok(self.universe.insert(universe).pattern()?)
    }
}

/// A pattern as RLE or, if it is too large for that, as macrocell.
fn text(pattern: &Pattern) -> Result<Message> {
    let mut text = Vec::new();
    Writer::for_file(Format::Stream)
        .write(pattern, &mut text)
        .map_err(|_| SessionError::TOO_LARGE_TO_WRITE)?;
    let extension = if text.starts_with(b"[M2]") { "mc" } else { "rle" };
    Ok(Message(json!({ "extension": extension }), text))
}
