//! The session of `life-play` as WebAssembly, for the page that needs no server. It is empty on any other target.
//!
//! The same module runs in two kinds of Web Worker, whose scripts are in the `static` folder of `life-web`:
//!
//! ```text
//!  page ── commands ── session-worker.js: WebSession ── jobs ── job-worker.js: WebExecutor
//! ```
//!
//! The session's worker does nothing slow, so it always answers. It stops a job by ending that job's worker.
#![cfg(target_arch = "wasm32")]

use std::io;
use std::sync::Arc;
use std::time::Duration;

use life_core::{Rule, UniverseBuilder};
use life_session::{Client, Controller, Executor, Host, Job, Outcome, Session, Start, Worker};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// A module can address 4 GiB, but a phone ends a page long before that.
const MAX_ENGINE_BYTES: u64 = 768 << 20;
const MAX_HISTORY_BYTES: u64 = 192 << 20;

#[wasm_bindgen(raw_module = "./job-pool.js")]
extern "C" {
    #[wasm_bindgen(js_name = acquireWorker)]
    fn acquire_worker() -> u32;
    #[wasm_bindgen(js_name = postJob)]
    fn post_job(worker: u32, job: Vec<u8>);
    #[wasm_bindgen(js_name = takeOutcome)]
    fn take_outcome(worker: u32) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = releaseWorker)]
    fn release_worker(worker: u32);
}

struct Browser {
    started: Instant,
}

impl Host for Browser {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn start_worker(&self) -> io::Result<Box<dyn Worker>> {
        Ok(Box::new(WebWorker { id: acquire_worker(), failure: None }))
    }
}

struct WebWorker {
    id: u32,
    /// The outcome of a job that could not be sent.
    failure: Option<Outcome>,
}

impl Worker for WebWorker {
    fn post(&mut self, job: Job) {
        self.failure = job.to_bytes().map(|bytes| post_job(self.id, bytes)).err().map(Outcome::failed);
    }

    /// An outcome arrives as an event, so waiting here would only delay it.
    fn take(&mut self, _: Duration) -> Option<Outcome> {
        self.failure.take().or_else(|| Some(Outcome::from_bytes(&take_outcome(self.id)?)))
    }
}

impl Drop for WebWorker {
    fn drop(&mut self) {
        release_worker(self.id);
    }
}

/// The session of one tab.
#[wasm_bindgen]
pub struct WebSession(Controller, Client);

#[wasm_bindgen]
impl WebSession {
    /// A session that is running the start of Life.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self, JsError> {
        let session = Session::running(Start::of(&Rule::default())?, Browser { started: Instant::now() });
        Ok(Self(Controller::new(session.max_history_memory(MAX_HISTORY_BYTES)), Client::default()))
    }

    /// Carries out a command of the page, and returns the reply.
    pub fn answer(&mut self, message: &[u8]) -> Vec<u8> {
        self.0.answer(&mut self.1, message)
    }
}

/// Does the jobs of one worker.
#[wasm_bindgen]
pub struct WebExecutor(Executor);

#[wasm_bindgen]
impl WebExecutor {
    /// An executor that has done no job yet.
    pub fn create() -> Self {
        Self(Executor::new(UniverseBuilder::default().max_memory(MAX_ENGINE_BYTES), Arc::default()))
    }

    /// Does a job, and returns its outcome.
    pub fn run(&mut self, job: &[u8]) -> Vec<u8> {
        self.0.run_bytes(job)
    }
}
