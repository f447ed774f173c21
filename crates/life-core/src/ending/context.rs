//! What the search for endings knows of a rule, on the infinite plane.

use super::apgcode::ApgcodeEncoder;
use crate::cells::Cells;
use crate::engine::{CompiledRule, Engine};
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::rule::{Grid, Lattice, Rule};

/// Where two transitions take turns, cells are only ever taken apart and compared in generations of one parity.
pub(super) struct RuleContext {
    plan: CompiledRule,
    /// That parity.
    pub(super) phase: u64,
    /// Every period is a multiple of this, 1 or 2.
    pub(super) beat: u64,
    /// How far a cell's furthest neighbour is.
    pub(super) range: i64,
    pub(super) lattice: Lattice,
    pub(super) encoder: ApgcodeEncoder,
}

impl RuleContext {
    /// The world of a pattern at this generation.
    pub(super) fn new(rule: &Rule, generation: u64, cells: &Cells) -> Self {
        let (beat, range) = (rule.schedule().period(), rule.schedule().range());
        let plan = CompiledRule::new(&rule.clone().with_grid_unchecked(Grid::Infinite), cells.planes());
        Self {
            plan,
            phase: generation % beat,
            beat,
            range,
            lattice: rule.lattice(),
            encoder: ApgcodeEncoder::of(rule),
        }
    }

    /// Cells further apart than this have no neighbour in common, so cannot affect one another.
    pub(super) fn near(&self) -> i64 {
        2 * self.range
    }

    pub(super) fn watch(&self, cells: &Cells) -> Result<Box<dyn Engine>, LimitError> {
        self.plan.start_low_latency(self.phase, cells)
    }

    /// Whether `later`, so many generations on, is `first` again or moved.
    pub(super) fn repeats(&self, first: &Cells, generations: u64, later: &Cells) -> bool {
        generations.is_multiple_of(self.beat)
            && later.shift_from(first).is_some_and(|shift: Point| self.lattice.allows(shift))
    }
}
