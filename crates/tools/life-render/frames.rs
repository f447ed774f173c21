//! The records to draw: those of the input or, with `-n`, every generation of a run of each.

use std::sync::Arc;

use anyhow::{Context, Result};
use life_cli::{Record, Records};
use life_core::{BigUint, Universe, UniverseBuilder};

/// An iterator over the records to draw. It computes a generation only when it is asked for it.
pub(crate) struct Frames {
    records: Records,
    /// How many generations to run each record for.
    generations: BigUint,
    builder: UniverseBuilder,
    run: Option<Run>,
}

/// A record that is being run.
struct Run {
    universe: Universe,
    last_generation: BigUint,
    origin: Arc<str>,
}

impl Run {
    fn advance(&mut self) -> Result<Record> {
        let pattern = (self.universe.step(1).and_then(|()| self.universe.pattern()))
            .with_context(|| format!("{}: at generation {}", self.origin, self.universe.generation()))?;
        Ok(Record { pattern, origin: self.origin.clone() })
    }
}

impl Frames {
    pub(crate) fn new(records: Records, generations: BigUint) -> Self {
        Self { records, generations, builder: UniverseBuilder::default(), run: None }
    }

    fn read(&mut self) -> Result<Option<Record>> {
        if let Some(mut run) = self.run.take()
            && *run.universe.generation() < run.last_generation
        {
            let record = run.advance()?;
            self.run = Some(run);
            return Ok(Some(record));
        }
        let Some(record) = self.records.next().transpose()? else { return Ok(None) };
        if self.generations > BigUint::ZERO {
            self.run = Some(self.start(&record)?);
        }
        Ok(Some(record))
    }

    fn start(&self, Record { pattern, origin }: &Record) -> Result<Run> {
        Ok(Run {
            universe: self.builder.start(pattern.clone()).with_context(|| origin.clone())?,
            last_generation: pattern.generation() + &self.generations,
            origin: origin.clone(),
        })
    }
}

impl Iterator for Frames {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.read().transpose()
    }
}
