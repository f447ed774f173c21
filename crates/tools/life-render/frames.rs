//! The records to draw: those of the input or, with `-n`, every generation of a run of each.

use std::iter;
use std::sync::Arc;

use anyhow::{Context, Result};
use life_cli::{Record, Records};
use life_core::{BigUint, Universe, UniverseBuilder};

pub(crate) type Frames = Box<dyn Iterator<Item = Result<Record>>>;

/// Each record, followed by `generations` more of its run. A generation is computed only when it is asked for.
pub(crate) fn frames(
    mut records: impl Iterator<Item = Result<Record>> + 'static,
    generations: BigUint,
) -> Frames {
    let builder = UniverseBuilder::default();
    let mut run: Option<(Universe, BigUint, Arc<str>)> = None;
    let mut read = move || -> Result<Option<Record>> {
        if let Some((mut universe, last_generation, origin)) = run.take()
            && *universe.generation() < last_generation
        {
            let pattern = (universe.step(1).and_then(|()| universe.pattern()))
                .with_context(|| format!("{origin}: at generation {}", universe.generation()))?;
            run = Some((universe, last_generation, origin.clone()));
            return Ok(Some(Record { pattern, origin }));
        }
        let Some(Record { pattern, origin }) = records.next().transpose()? else { return Ok(None) };
        if generations > BigUint::ZERO {
            let universe = builder.start(pattern.clone()).with_context(|| origin.clone())?;
            run = Some((universe, pattern.generation() + &generations, origin.clone()));
        }
        Ok(Some(Record { pattern, origin }))
    };
    Box::new(iter::from_fn(move || read().transpose()))
}

/// The records as they are, except that a single one is run on and on.
pub(crate) fn records_or_endless_run(mut records: Records) -> Frames {
    let first = records.next();
    let copy = first
        .iter()
        .flatten()
        .map(|record| Record { pattern: record.pattern.clone(), origin: record.origin.clone() })
        .next();
    // The second record is not waited for until the first has been shown.
    let rest = iter::once_with(move || -> Frames {
        match records.next() {
            Some(second) => Box::new(iter::once(second).chain(records)),
            None => Box::new(frames(copy.into_iter().map(Ok), u64::MAX.into()).skip(1)),
        }
    });
    Box::new(first.into_iter().chain(rest.flatten()))
}
