//! Runs answers with `life-core`'s reference engine, which shares no code with the solvers.

use std::num::NonZeroUsize;

use life_core::{Cells, EngineKind, LimitError, Pattern, UniverseBuilder};

use crate::position::{Position, add};

/// The cells of one generation with their states, in reading order.
pub(crate) type Phase = Vec<(Position, u8)>;

pub(crate) fn phase(cells: &Cells) -> Phase {
    cells.states().map(|(point, state)| (point.into(), state)).collect()
}

/// The inverse of [`phase`].
pub(crate) fn cells_of(phase: Phase) -> Result<Cells, LimitError> {
    Cells::from_states(phase.into_iter().map(|(position, state)| (position.into(), state)))
}

pub(crate) fn moved(phase: &Phase, shift: Position) -> Phase {
    phase.iter().map(|&(position, state)| (add(position, shift), state)).collect()
}

/// The cells of a pattern now and after each of `count` generations.
pub(crate) fn generations(pattern: &Pattern, count: u64) -> Result<Vec<Cells>, LimitError> {
    let builder = UniverseBuilder::default().engine(EngineKind::Reference).threads(NonZeroUsize::MIN);
    let mut universe = builder.start(pattern.clone())?;
    let mut all = vec![pattern.cells()?.clone()];
    for _ in 0..count {
        universe.step(1)?;
        all.push(universe.pattern()?.cells()?.clone());
    }
    Ok(all)
}
