//! Says what a pattern is: its kind, the statistics of one period, its symmetry, and the rules in which it works.

mod card;
mod measurements;
mod symmetry;

pub use measurements::{Measurements, Rotor};

use super::verdict::{Ending, EndingKind, ObjectKind};
use crate::engine::CompiledRule;
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The most cells in a period, summed over its generations, for which the statistics are computed.
const MAX_CYCLE_CELLS: u64 = 1 << 24;

/// What a pattern is, as found by [`Classifier::identify`](crate::Classifier::identify).
///
/// ```
/// use life_core::{Classifier, ObjectKind};
///
/// let glider = Classifier::default().identify(&"bo$2bo$3o!".parse()?);
/// assert_eq!(glider.kind, Some(ObjectKind::Spaceship));
/// let cycle = glider.cycle.unwrap();
/// assert_eq!((cycle.modulus, cycle.heat), (2, 4.0));
/// assert_eq!(cycle.rule_range.unwrap()[0].to_string(), "B3aijn/S2ae3jnr");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Identity {
    /// How the pattern ends.
    pub ending: Ending,
    /// What it has then become. `None` if it dies, is a mixture of objects, or is undecided.
    pub kind: Option<ObjectKind>,
    /// The statistics of a still life, oscillator or spaceship, unless its period holds more than 2^24 cells in all.
    pub cycle: Option<Measurements>,
    /// For an undecided pattern, which limit was reached and what had been seen by then.
    pub reason: Option<String>,
    rule: Rule,
}

impl Identity {
    /// The identity of `pattern`, which has this `ending`.
    pub(super) fn new(pattern: &Pattern, mut ending: Ending) -> Self {
        let cycle = measure_cycle(pattern, &ending).unwrap_or_else(|error| {
            ending.error = Some(error);
            None
        });
        let reason = (ending.end == EndingKind::Undecided).then(|| card::reason(&ending));
        Self { kind: ending.kind(), cycle, reason, ending, rule: pattern.rule().clone() }
    }
}

fn measure_cycle(pattern: &Pattern, ending: &Ending) -> Result<Option<Measurements>, LimitError> {
    let repeats = matches!(ending.end, EndingKind::Stable | EndingKind::Oscillation | EndingKind::Spaceship);
    let is_affordable = |period: &u64| period.saturating_mul(ending.population.max(1)) <= MAX_CYCLE_CELLS;
    let Some(period) = ending.period.filter(|period| repeats && is_affordable(period)) else {
        return Ok(None);
    };

    let cells = pattern.cells()?;
    let mut engine =
        CompiledRule::new(pattern.rule(), cells.planes()).start_low_latency(pattern.parity(), cells)?;
    engine.step(ending.generation)?;
    let mut phases = vec![engine.cells()?];
    for _ in 0..period {
        engine.step(1)?;
        phases.push(engine.cells()?);
    }
    Ok(Some(Measurements::measure(pattern.rule(), &phases)))
}
