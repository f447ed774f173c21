//! Splits a pattern that is still changing into the objects that have settled or escaped, and the rest.

use std::cmp::Reverse;

use super::Ash;
use super::clusters::ClusterBuilder;
use super::object::{ObjectCache, PlacedObject, cells_at};
use crate::cells::Cells;
use crate::engine::Engine;
use crate::limits::LimitError;

/// Which cells of one generation belong together.
#[derive(Clone, Copy)]
pub(in crate::ending) enum Joining {
    /// Cells that share a neighbour, and so may affect each other.
    Interacting,
    /// Only cells that are neighbours.
    Touching,
}

/// One generation of a pattern, split into ash and active pieces.
pub(in crate::ending) struct Snapshot {
    /// An engine at that generation.
    pub(in crate::ending) engine: Box<dyn Engine>,
    /// How far that generation is ahead of the engine that the snapshot was taken from.
    pub(in crate::ending) generations_ahead: u64,
    /// The pieces that repeat when run alone. Unlike in other ash, they may be within reach of each other.
    pub(in crate::ending) ash: Ash,
    /// The other pieces, the largest first.
    pub(in crate::ending) active: Vec<Cells>,
}

impl Snapshot {
    /// Splits the pattern as it will be in `trace` generations.
    ///
    /// Cells form one piece if their ancestors or descendants within `trace` generations were joined. The ancestors
    /// keep a spark with its spaceship, and the descendants keep an eater with the glider that it is about to eat.
    pub(in crate::ending) fn take(
        engine: &dyn Engine,
        trace: u64,
        joining: Joining,
        max_period: u64,
        object_cache: &mut ObjectCache,
    ) -> Result<Self, LimitError> {
        let mut clusters = match joining {
            Joining::Interacting => ClusterBuilder::interacting(&object_cache.context),
            Joining::Touching => ClusterBuilder::touching(&object_cache.context),
        };
        clusters.push_generation(&engine.cells()?);
        let mut run_on = |start: &dyn Engine| {
            let mut future = start.fork();
            for _ in 0..trace {
                future.step(1)?;
                clusters.push_generation(&future.cells()?);
            }
            Ok::<_, LimitError>(future)
        };
        let middle = run_on(engine)?;
        run_on(&*middle)?;

        let mut objects = Vec::new();
        let mut active = Vec::new();
        clusters.finish().try_all(trace as usize, |runs| {
            if !runs.is_empty() {
                let piece = Cells::from_runs(runs.iter().copied())?;
                match object_cache.identify(runs, max_period)? {
                    Some(object) => objects.push(object),
                    None => active.push(piece),
                }
            }
            Ok(true)
        })?;
        active.sort_by_key(|piece| Reverse(piece.population()));
        let ash = Ash { objects, interaction_distance: object_cache.context.interaction_distance() };
        Ok(Self { engine: middle, generations_ahead: trace, ash, active })
    }

    /// Makes active each spaceship that is part of an active piece of `coarse`, a snapshot of the same generation.
    /// A puffer's escorts never touch its engine, but it does not work without them.
    pub(in crate::ending) fn with_escorts_active(mut self, coarse: &Self) -> Result<Self, LimitError> {
        let is_escort = |placed: &mut PlacedObject| {
            let (cells, offset) = placed.phase_at(0);
            let is_active = |cell| coarse.active.iter().any(|piece| piece.state_at(offset.plus(cell)) != 0);
            placed.object.is_moving() && cells.points().any(is_active)
        };
        for escort in self.ash.objects.extract_if(.., is_escort) {
            self.active.push(cells_at(&[escort], 0)?);
        }
        self.active.sort_by_key(|piece| Reverse(piece.population()));
        Ok(self)
    }
}
