//! The facts about a rule that classification needs, and a way to run cells under it on the infinite plane.

use crate::apgcode::ApgcodeEncoder;
use crate::cells::Cells;
use crate::engine::{BoardEngine, CompiledRule, Engine};
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::rule::transition::{Neighbourhood, Transition};
use crate::rule::{Grid, Lattice, Rule, Tiling};

/// The slowdown of rules that need the general engine, measured on Brian's Brain.
const GENERAL_ENGINE_SLOWDOWN: u64 = 10;

/// A rule on the infinite plane, for patterns that start at generations of one parity.
///
/// An *alternating* rule, such as a B0 or Margolus rule, uses different transitions in even and odd generations.
/// Under such a rule, cells are separated into objects and compared only in generations of the starting parity.
pub(super) struct RuleContext {
    compiled_rule: CompiledRule,
    /// The starting generation modulo `rule_period`.
    pub(super) parity: u64,
    /// 2 for an alternating rule, otherwise 1. The period of every object is a multiple of this.
    pub(super) rule_period: u64,
    /// The distance from a cell to its furthest neighbour.
    pub(super) range: i64,
    /// The translations that do not change how a pattern behaves.
    pub(super) lattice: Lattice,
    /// The cells that join an island. `None` on squares and hexagons, where all within `range` do, as in apgsearch.
    pub(super) island_neighbourhood: Option<Neighbourhood>,
    pub(super) encoder: ApgcodeEncoder,
    /// About how many times as long the rule takes to run as a two-state 3x3 rule, on a sparse pattern.
    pub(super) slowdown: u64,
}

impl RuleContext {
    /// The context for running `cells` under `rule`, starting at `generation`.
    pub(super) fn new(rule: &Rule, generation: u64, cells: &Cells) -> Self {
        let rule_period = rule.schedule().period();
        let is_binary = rule.states() == 2 && matches!(rule.schedule().at(0), Transition::MooreTable(_));
        let unbounded_rule = rule.clone().with_grid_unchecked(Grid::Infinite);
        Self {
            compiled_rule: CompiledRule::new(&unbounded_rule, cells.planes()),
            parity: generation % rule_period,
            rule_period,
            range: rule.schedule().range(),
            lattice: rule.lattice(),
            island_neighbourhood: matches!(
                rule.tiling(),
                Tiling::Triangular | Tiling::Pentagonal | Tiling::Cubic
            )
            .then(|| rule.schedule().at(0).neighbourhood()),
            slowdown: if is_binary { 1 } else { GENERAL_ENGINE_SLOWDOWN },
            encoder: ApgcodeEncoder::new(rule).starting_at(generation),
        }
    }

    /// Whether this context can run a pattern that starts at `generation`.
    pub(super) fn matches_parity(&self, generation: u64) -> bool {
        // The period is 1 or 2, so a mask gives the remainder without a division.
        generation & (self.rule_period - 1) == self.parity
    }

    /// Cells further apart than this share no neighbour, so they cannot interact in the next generation.
    pub(super) fn interaction_distance(&self) -> i64 {
        2 * self.range
    }

    /// Starts an engine that runs `cells` on the infinite plane.
    pub(super) fn start_engine(&self, cells: &Cells) -> Result<Box<dyn Engine>, LimitError> {
        self.compiled_rule.start_low_latency(self.parity, cells)
    }

    /// An empty board for the rule, if it is a two-state 3x3 rule.
    pub(super) fn empty_board(&self) -> Option<BoardEngine> {
        self.compiled_rule.empty_board()
    }

    /// Whether `later`, which comes `generations` after `first`, is a repeat of `first`, in place or translated.
    pub(super) fn is_repeat(&self, first: &Cells, generations: u64, later: &Cells) -> bool {
        generations.is_multiple_of(self.rule_period)
            && later.translation_from(first).is_some_and(|shift: Point| self.lattice.allows(shift))
    }
}
