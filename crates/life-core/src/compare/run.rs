//! Checks a run that another program made, one record at a time.

use std::cmp::Ordering;

use num_bigint::BigUint;
use thiserror::Error;

use super::{Difference, Ignore, compare};
use crate::edit::EditError;
use crate::engine::UniverseBuilder;
use crate::limits::LimitError;
use crate::pattern::Pattern;

/// Checks that each record of a stream follows from the one before. It holds only the latest.
///
/// | A record whose generation is | Is taken as |
/// |---|---|
/// | higher than the last | that many generations later |
/// | 0, like the last | one generation later, since records with no generation are read as 0 |
/// | 0, after a higher one | the start of a new run |
/// | anything else, with a new name | the start of a new run |
/// | the same as the last | a copy of it |
///
/// ```
/// use life_core::compare::{Ignore, RunChecker, Verdict};
///
/// let mut checker = RunChecker::new(Default::default(), Ignore::default());
/// assert!(matches!(checker.check("$3o!".parse()?)?, Verdict::Starts));
/// assert!(matches!(checker.check("bo$bo$bo!".parse()?)?, Verdict::Follows));
/// assert!(matches!(checker.check("bo$bo$bo!".parse()?)?, Verdict::Differs(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RunChecker {
    builder: UniverseBuilder,
    ignore: Ignore,
    /// The latest record, at the generation that it was counted as.
    latest: Option<Pattern>,
    /// The generation that the latest record gave for itself.
    stated_generation: BigUint,
}

/// How a record stands to the one before.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// It is the first of a run.
    Starts,
    /// It is what the rule makes of the one before.
    Follows,
    /// It is not. The [expected](Difference::expected) pattern has the generation that the record was counted as.
    Differs(Box<Difference>),
}

/// A record could not be checked.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunError {
    /// Its generation is lower than that of the record before, and it does not start a run.
    #[error(
        "generation {found} comes after generation {latest}; a new run must start at 0 or have another name"
    )]
    GoesBack {
        /// The record's generation.
        found: BigUint,
        /// The generation of the record before.
        latest: BigUint,
    },
    /// The run met a limit.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// The comparison met a limit.
    #[error(transparent)]
    Compare(#[from] EditError),
}

impl RunChecker {
    /// A checker that runs patterns with `builder`.
    pub fn new(builder: UniverseBuilder, ignore: Ignore) -> Self {
        Self { builder, ignore, latest: None, stated_generation: BigUint::ZERO }
    }

    /// The latest record that was checked.
    pub fn latest(&self) -> Option<&Pattern> {
        self.latest.as_ref()
    }

    /// Runs the record before under the rule of `record`, and compares the two.
    pub fn check(&mut self, mut record: Pattern) -> Result<Verdict, RunError> {
        let stated = std::mem::replace(&mut self.stated_generation, record.generation.clone());
        let is_zero = record.generation == BigUint::ZERO;
        let run = match (self.latest.take(), record.generation.cmp(&stated)) {
            (None, _) => None,
            (Some(earlier), Ordering::Greater) => Some((earlier, &record.generation - stated)),
            (Some(earlier), Ordering::Equal) if is_zero => {
                record.generation = &earlier.generation + 1_u8;
                Some((earlier, 1_u8.into()))
            }
            (Some(earlier), _) if is_zero || earlier.name() != record.name() => None,
            (Some(earlier), Ordering::Equal) => Some((earlier, BigUint::ZERO)),
            (Some(_), Ordering::Less) => {
                return Err(RunError::GoesBack { found: record.generation, latest: stated });
            }
        };
        let record = &*self.latest.insert(record);
        let Some((mut earlier, generations)) = run else { return Ok(Verdict::Starts) };
        // Cells that do not suit the new rule or grid run under their own.
        if earlier.rule != record.rule {
            _ = earlier.set_rule(record.rule.clone());
        }
        earlier.generation = &record.generation - generations;
        let mut universe = self.builder.start(earlier)?;
        while *universe.generation() < record.generation && universe.step_toward(&record.generation)? {}
        let difference = compare(&universe.pattern()?, record, self.ignore)?;
        Ok(difference.map_or(Verdict::Follows, |difference| Verdict::Differs(Box::new(difference))))
    }
}
