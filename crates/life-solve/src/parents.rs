//! The search for the parents of a pattern.

use life_core::geometry::Cuboid;
use life_core::{BigUint, Cells, Pattern, Tiling};
use rustc_hash::FxHashMap;

use crate::error::{MAX_CELLS, MAX_GENERATIONS, SearchError};
use crate::model::{DEAD, LIVE, Model, ModelBuilder, SearchRule, Variable};
use crate::position::{AXES, Position, scale};
use crate::verify::generations;

/// Describes the parents to search for: the patterns that become exactly the given one.
///
/// A parent lies within the child's bounding box widened by a margin, or anywhere along a bounded axis of its grid.
/// The generations between a parent and the child can spread further.
#[derive(Clone, Debug)]
pub struct Parents {
    child: Pattern,
    generations: u64,
    margin: u64,
}

impl Parents {
    /// The patterns one generation before `child`, with a margin of one cell.
    pub fn new(child: Pattern) -> Self {
        Self { child, generations: 1, margin: 1 }
    }

    /// Sets how many generations a parent takes to become the child.
    pub fn generations(self, generations: u64) -> Self {
        Self { generations, ..self }
    }

    /// Sets how far a parent can extend beyond the child's bounding box.
    pub fn margin(self, margin: u64) -> Self {
        Self { margin, ..self }
    }

    /// Refuses a search that is too large.
    pub(crate) fn check(&self) -> Result<Goal<'_>, SearchError> {
        let rule = SearchRule::new(self.child.rule())?;
        if !(1..=MAX_GENERATIONS).contains(&self.generations) {
            return Err(SearchError::Generations);
        }
        if self.child.population() > BigUint::from(MAX_CELLS as u64) {
            return Err(SearchError::Size);
        }
        let child = self.child.cells()?;
        let margin = self.margin.min(MAX_CELLS as u64) as i64;
        let margins = match self.child.rule().tiling() {
            Tiling::Line => [margin, 0, 0],
            Tiling::Cubic => [margin; 3],
            _ => [margin, margin, 0],
        };
        let around = Cuboid::around(child.points().map(Position::from)).map(|bounds| bounds.widened(margins));
        let goal = Goal {
            start: self.parent_generation(rule.local.cycle()),
            rule,
            child,
            bounds: around.unwrap_or_default(),
            generations: self.generations as i64,
        };
        let layers = goal.generations + goal.rule.history_len() - 1;
        let is_too_large = goal.reach(goal.generations).volume().saturating_mul(layers) > MAX_CELLS;
        if is_too_large { Err(SearchError::Size) } else { Ok(goal) }
    }

    /// The generation number of a parent. Where that would be negative, it is the least one at which the rule has
    /// the same function.
    fn parent_generation(&self, cycle: u64) -> BigUint {
        let own = self.child.generation();
        if *own >= self.generations.into() {
            own - self.generations
        } else {
            (own + self.generations) % cycle
        }
    }
}

/// A [`Parents`] that has been checked. Its generations are counted from the parent.
pub(crate) struct Goal<'a> {
    rule: SearchRule,
    child: &'a Cells,
    /// Where a parent can lie along the unbounded axes.
    bounds: Cuboid,
    generations: i64,
    /// The generation number that a parent is given.
    start: BigUint,
}

impl Goal<'_> {
    /// The box beyond which no cell of a generation can be live.
    fn reach(&self, generation: i64) -> Cuboid {
        let mut reach = self.bounds.widened(scale(self.rule.range, generation.max(0)));
        for (axis, range) in self.rule.local.grid_ranges().into_iter().enumerate() {
            if let Some(range) = range {
                reach.start[axis] = range.start;
                reach.end[axis] = range.end;
            }
        }
        if self.rule.local.rule().tiling() != Tiling::Cubic {
            reach.end[2] = 1;
        }
        reach
    }

    /// The number of unknown cells in the generation before the child.
    pub(crate) fn area(&self) -> i64 {
        self.reach(self.generations - 1).volume()
    }

    pub(crate) fn build_model(&self, max_cells: Option<u64>) -> Model {
        let (variables, row_starts) = self.number_cells();
        let cell = |position: Position, generation| match self.rule.local.locate(position.into()) {
            Some(point) if generation < self.generations => {
                variables.get(&(point.into(), generation)).copied().unwrap_or(DEAD)
            }
            Some(point) if self.child.state_at(point) == 1 => LIVE,
            _ => DEAD,
        };
        let first_function = usize::from(self.start.bit(0));
        let mut builder = ModelBuilder::new(&self.rule, row_starts, first_function, cell);
        for position in self.reach(0).positions() {
            builder.add_answer_cell(position);
            builder.require_single_history(position);
        }
        for generation in 0..self.generations {
            for position in self.reach(generation + 1).positions() {
                builder.add_transition(position, generation, 1);
            }
        }
        for position in self.reach(self.generations).positions() {
            builder.require_state(position, self.generations, self.child.state_at(position.into()));
        }
        builder.model.limit_population(max_cells);
        builder.model
    }

    /// The variable of each unknown cell, row by row along the longest axis, and the first variable of its row.
    /// Negative generations stand for the dying cells of a parent.
    fn number_cells(&self) -> (FxHashMap<(Position, i64), Variable>, Vec<Variable>) {
        let sides = self.reach(0).sides();
        let axis = AXES.into_iter().max_by_key(|&axis| sides[axis]).unwrap_or_default();
        let mut cells = Vec::new();
        for generation in 1 - self.rule.history_len()..self.generations {
            cells.extend(self.reach(generation).positions().map(|position| (position, generation)));
        }
        cells.sort_by_key(|&(position, generation)| (position[axis], position, -generation));
        let mut row_starts = vec![DEAD, LIVE];
        let mut variables = FxHashMap::default();
        for row in cells.chunk_by(|a, b| a.0[axis] == b.0[axis]) {
            let row_start = row_starts.len() as Variable;
            variables.extend(row.iter().copied().zip(row_start..));
            row_starts.extend(row.iter().map(|_| row_start));
        }
        (variables, row_starts)
    }

    /// The parent for a solution, once the engine has confirmed it.
    pub(crate) fn answer(&self, cells: Cells) -> Result<Pattern, SearchError> {
        let mut parent = Pattern::try_new(cells, self.rule.local.rule().clone())?;
        parent.set_generation(self.start.clone())?;
        let is_parent = generations(&parent, self.generations as u64)?.last() == Some(self.child);
        if is_parent { Ok(parent) } else { Err(SearchError::Unverified) }
    }
}
