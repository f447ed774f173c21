//! Runs each record and writes the results, and keeps every record if a signal comes.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use life_cli::{InterruptGuard, Interrupted, Progress, Record, Records, Saver, warn};
use life_core::{
    BigUint, Cells, Classifier, EndingKind, EngineKind, Pattern, UndecidedReason, Universe, UniverseBuilder,
};

/// During a run, buffered results are flushed at least this often.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

/// How far to run each pattern, and which generations to write.
pub(crate) struct Schedule {
    /// The number of generations to run or, with a classifier, the most.
    pub(crate) generations: BigUint,
    /// Present with `--to-end`.
    pub(crate) classifier: Option<Classifier>,
    pub(crate) every: Option<BigUint>,
}

impl Schedule {
    fn generations_for(&mut self, pattern: &Pattern, origin: &str) -> BigUint {
        let Some(classifier) = &mut self.classifier else { return self.generations.clone() };
        let ending = classifier.classify(pattern);
        let generation = ending.generation;
        match ending.end {
            _ if ending.limit == Some(UndecidedReason::Stopped) => return BigUint::ZERO,
            EndingKind::Undecided if let Some(error) = ending.error => {
                warn(format_args!(
                    "{origin}: the search for an ending failed at generation {generation}, so the run stops there: \
                     {error}"
                ));
            }
            EndingKind::Undecided => {
                warn(format_args!(
                    "{origin}: no ending was found in {generation} generations, so the run stops there"
                ));
            }
            EndingKind::Growth => warn(format_args!(
                "{origin}: this grows for ever, so the run stops where that begins, at generation {generation}"
            )),
            _ => {}
        }
        // Step 1 is generation 0, so generation `steps` is the extra step that shows the ending.
        let writes_every_step = self.every == Some(1_u8.into());
        ending.steps().filter(|_| writes_every_step).unwrap_or(generation).into()
    }
}

pub(crate) struct Job {
    pub(crate) builder: UniverseBuilder,
    /// True if HashLife was asked for, until the warning that a pattern cannot use it has been printed.
    pub(crate) expects_hashlife: bool,
    pub(crate) schedule: Schedule,
    pub(crate) interrupt: InterruptGuard,
    pub(crate) records: Records,
    pub(crate) saver: Saver,
    pub(crate) last_flush: Instant,
}

impl Job {
    pub(crate) fn run(mut self) -> Result<()> {
        while let Some(record) = self.records.next() {
            if self.interrupt.is_interrupted() {
                return self.finish_interrupted(Some(record), "stopped between two patterns".to_owned());
            }
            let stopped = record.and_then(|Record { pattern, origin }| {
                let reached = self.run_pattern(pattern, &origin).with_context(|| origin.clone())?;
                Ok(reached.map(|reached| format!("{origin}: stopped at generation {reached}")))
            });
            match stopped {
                Ok(None) => {}
                Ok(Some(message)) => {
                    let next = self.records.next();
                    return self.finish_interrupted(next, message);
                }
                Err(error) => return Err(self.saver.abandon(error)),
            }
        }
        if self.records.may_be_truncated() {
            return self.finish_interrupted(None, "stopped between two patterns".to_owned());
        }
        self.saver.finish()
    }

    /// Copies the records from `next` on without running them, and reports the interruption.
    fn finish_interrupted(mut self, mut next: Option<Result<Record>>, mut message: String) -> Result<()> {
        let mut copied = 0_u64;
        while let Some(Ok(record)) = &next {
            self.saver.write_work(&record.pattern)?;
            copied += 1;
            next = self.records.next();
        }
        if copied > 0 {
            message += &format!("; later patterns written unchanged: {copied}");
        }
        if let Some(Err(error)) = next {
            warn(format_args!("the rest of the input was not read: {error:#}"));
            self.saver.finish_incomplete()?;
        } else if self.records.may_be_truncated() {
            self.saver.finish_incomplete()?;
        } else {
            self.saver.finish()?;
        }
        Err(anyhow!(Interrupted).context(message))
    }

    /// Fails if the output is sure to refuse the result: it lacks the dimensions, the rule or the generation's parity.
    fn check_output(&self, pattern: &Pattern, end: &BigUint) -> Result<()> {
        if !self.saver.output().is_file() {
            return Ok(());
        }
        let mut empty = Pattern::try_new(Cells::default(), pattern.rule().clone())?;
        empty.set_generation(end.bit(0))?;
        self.saver.check(&empty)
    }

    /// Runs one pattern and writes its results. If a signal cuts the run short, returns the generation reached.
    fn run_pattern(&mut self, pattern: Pattern, origin: &str) -> Result<Option<BigUint>> {
        let total = self.schedule.generations_for(&pattern, origin);
        let start = pattern.generation().clone();
        let end = &start + &total;
        self.check_output(&pattern, &end)?;
        let mut last_written = None;
        if self.schedule.every.is_some() || start == end {
            self.saver.write_work(&pattern)?;
            last_written = Some(start.clone());
        }
        if start == end && self.interrupt.is_interrupted() {
            return Ok(Some(start));
        }
        let mut universe = self.builder.start(pattern).with_context(|| format!("at generation {start}"))?;
        if universe.engine() != EngineKind::HashLife && std::mem::take(&mut self.expects_hashlife) {
            warn(format_args!(
                "{origin}: hashlife runs only rules of range 1 on the infinite plane, so tiles is used"
            ));
        }

        let mut progress = Progress::new("generation", total.try_into().ok());
        let mut goal = start.clone();
        while *universe.generation() < end {
            if *universe.generation() == goal {
                goal = self
                    .schedule
                    .every
                    .as_ref()
                    .map_or(end.clone(), |every| (&goal + every).min(end.clone()));
            }
            if self.last_flush.elapsed() >= FLUSH_INTERVAL {
                self.saver.output().clone().flush()?;
                self.records.poll_pipe();
                self.last_flush = Instant::now();
            }
            universe
                .step_toward(&goal)
                .with_context(|| format!("at generation {}", universe.generation()))?;
            let reached = universe.generation();
            let is_interrupted = self.interrupt.is_interrupted();
            if *reached == goal || is_interrupted && last_written.as_ref() != Some(reached) {
                self.write(&universe, &mut progress)?;
                last_written = Some(reached.clone());
            }
            if is_interrupted {
                return Ok(Some(reached.clone()));
            }
            progress.update((reached - &start).try_into().unwrap_or(u64::MAX));
        }
        Ok(None)
    }

    fn write(&mut self, universe: &Universe, progress: &mut Progress) -> Result<()> {
        if !self.saver.output().is_file() {
            progress.hide();
        }
        let pattern =
            universe.pattern().with_context(|| format!("at generation {}", universe.generation()))?;
        self.saver.write_work(&pattern)
    }
}
