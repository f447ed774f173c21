//! Numbers the cells of a search that has no limit on its length, and builds its [`StripModel`].
//!
//! The least shift along the sweep that keeps the tiling takes each *slab* of [ranks](super::sweep) to the next, so
//! numbering one slab numbers them all. Saved searches depend on these numbers.

use life_core::geometry::{Cuboid, Transform};
use life_core::{Cells, LimitError};
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::goal::{Cell, Goal};
use super::known_cells::forced_values;
use super::row_rule::row_rule;
use super::sweep::Sweep;
use crate::error::SearchError;
use crate::model::{DEAD, FIRST_CELL, Model, ModelBuilder, Variable, is_live};
use crate::position::{Position, add, along};
use crate::strip_model::{Constraints, MIRROR_COMPARISON, Pair, Shape, StripModel};
use crate::tables::{RowRule, Triple};

pub(crate) struct Strip<'a> {
    goal: &'a Goal,
    sweep: Sweep,
    /// The number of cells along the sweep from one slab to the next.
    step: i64,
    /// The slab of variable 0.
    first_slab: i64,
    /// One cell for each variable of slab 0.
    cells: Vec<Cell>,
    /// For each cell of slab 0 that can be live, its index in `cells`.
    indices: FxHashMap<Cell, i64>,
}

impl<'a> Strip<'a> {
    /// `None` if the goal has a box.
    pub(crate) fn new(goal: &'a Goal) -> Option<Self> {
        let sweep = Sweep::new(goal, goal.open_axis?);
        let step = if goal.allows_shift(sweep.down(1)) { 1 } else { 2 };
        let mut strip =
            Self { goal, sweep, step, first_slab: 0, cells: Vec::new(), indices: FxHashMap::default() };
        let mut cells = strip.slab(goal.bounds);
        cells.retain(|&cell| goal.can_live(cell));
        cells.sort_by_key(|&cell| (sweep.rank(goal, cell), cell.1, sweep.place_in_row(cell.0)));
        for cell in cells {
            if !strip.indices.contains_key(&cell) {
                strip.indices.extend(goal.equal_cells(cell).map(|equal| (equal, strip.cells.len() as i64)));
                strip.cells.push(cell);
            }
        }
        if goal.known.is_some() && !strip.is_empty() {
            // The first slabs lie beyond the reach of the known cells, so they are empty.
            let reach = goal.period * goal.rule.range[sweep.axis];
            let (front, _) = strip.locate((strip.known_front(), 0));
            strip.first_slab = front - reach - 1 - strip.longest_gate().div_ceil(strip.cells.len()) as i64;
        }
        Some(strip)
    }

    /// Whether no cell can be live.
    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// A cell of the picture's row that is nearest to the front of the ship.
    fn known_front(&self) -> Position {
        let length = self.goal.known.as_ref().map_or(1, |known| known.sides()[self.sweep.axis] as i64);
        along(self.sweep.axis, if self.sweep.direction > 0 { 0 } else { length - 1 })
    }

    /// The cells of slab 0 within the cross-section of `bounds`.
    fn slab(&self, mut bounds: Cuboid) -> Vec<Cell> {
        (bounds.start[self.sweep.axis], bounds.end[self.sweep.axis]) = (0, self.step);
        self.goal.cells_within(bounds).map(|cell| self.locate(cell).1).collect()
    }

    fn moved(&self, (position, generation): Cell, slabs: i64) -> Cell {
        (add(position, self.sweep.down(slabs * self.step)), generation)
    }

    /// The slab of a cell, and the cell that has its place in slab 0.
    fn locate(&self, cell: Cell) -> (i64, Cell) {
        let slab = self.sweep.rank(self.goal, cell).div_euclid(self.goal.period * self.step);
        (slab, self.moved(self.goal.wrap(cell), -slab))
    }

    /// The number of a cell, which is negative before the first row. `None` if the cell is always dead.
    fn number(&self, cell: Cell) -> Option<i64> {
        let (slab, cell) = self.locate(cell);
        Some((slab - self.first_slab) * self.cells.len() as i64 + self.indices.get(&cell)?)
    }

    /// A cell's variable in a [`Model`] of the first `count` numbers.
    fn variable(&self, cell: Cell, count: usize) -> Variable {
        let number = self.number(cell).filter(|number| (0..count as i64).contains(number));
        number.map_or(DEAD, |number| FIRST_CELL + number as Variable)
    }

    /// Each cell of slab 0 whose transition is a constraint, with the least and the greatest number that it involves.
    fn gates(&self) -> impl Iterator<Item = (Cell, [i64; 2])> {
        let rule = &self.goal.rule;
        let cells = self.slab(self.goal.bounds.widened(rule.range)).into_iter();
        // The gates of a cell's images would repeat its own.
        let cells = cells.filter(|&(position, _)| self.goal.images(position).all(|image| image >= position));
        cells.filter_map(move |cell @ (position, generation)| {
            let neighbours = rule.local.neighbours(position.into()).iter();
            let around = neighbours.map(|&(offset, _)| (add(position, offset.into()), generation));
            let own = (-1..rule.history_len()).map(|age| (position, generation - age));
            let numbers = around.chain(own).filter_map(|cell| self.number(cell));
            Some((cell, [numbers.clone().min()?, numbers.max()?]))
        })
    }

    fn longest_gate(&self) -> usize {
        self.gates().map(|(_, [first, last])| (last - first) as usize).fold(self.cells.len(), usize::max)
    }

    /// The gates that involve only the first `count` numbers.
    fn gates_within(&self, count: usize) -> Model {
        let variable = |position, generation| self.variable((position, generation), count);
        let row_starts = (0..FIRST_CELL + count as Variable).collect();
        let mut builder = ModelBuilder::new(&self.goal.rule, row_starts, 0, variable);
        let cycle = self.cells.len() as i64;
        for (cell, [first, last]) in self.gates() {
            for slab in -first.div_euclid(cycle)..=(count as i64 - 1 - last).div_euclid(cycle) {
                let (position, generation) = self.moved(cell, slab);
                builder.add_transition(position, generation, 1);
            }
        }
        builder.model
    }

    /// The rule in whole rows, if the strip suits the tables.
    pub(crate) fn row_rule(&self) -> Option<RowRule> {
        Some(row_rule(self.goal, self.sweep, self.goal.table_width(self.sweep.axis)?))
    }

    /// `skips_reflections` lets the solver find only one of an answer and its mirror image.
    pub(crate) fn build_model(
        &self,
        row_rule: Option<RowRule>,
        skips_reflections: bool,
    ) -> Result<StripModel, SearchError> {
        let (shape, constraints) = match row_rule {
            Some(rule) => self.in_rows(rule),
            None => {
                let shape = Shape { row_bits: 1, cycle: self.cells.len(), window: self.longest_gate() };
                (shape, Constraints::Cells(Box::new(self.gates_within(shape.buffer_len()))))
            }
        };
        let known = self.known_values()?;
        let min_depth = (known.len() + self.start_len()).div_ceil(shape.row_bits);
        let (pairs, comparisons) = self.comparisons(skips_reflections);
        Ok(StripModel { shape, min_depth, known, pairs, comparisons, constraints })
    }

    fn in_rows(&self, rule: RowRule) -> (Shape, Constraints) {
        let row_bits = rule.width as usize;
        let row = |cell| self.number(cell).unwrap_or_default().div_euclid(rule.width.into()) as isize;
        let parents_of = |cell @ (position, generation): Cell| {
            let [above, middle, below] = [-1, 0, 1]
                .map(|rows| row((add(position, self.sweep.down(rows)), generation - 1)) - row(cell));
            Triple { above, middle, below, layout: if generation == 0 { rule.layouts.len() - 1 } else { 0 } }
        };
        let parents = Vec::from_iter(self.cells.iter().step_by(row_bits).map(|&cell| parents_of(cell)));
        let cycle = parents.len();
        // The look-ahead reads the row above a row's great-grandparent, which for a fast ship is far back.
        let reach = |start: isize| {
            let at = |row: isize| parents[row.rem_euclid(cycle as isize) as usize];
            let below = start + at(start).below;
            let grandparent = below + at(below).middle;
            (start - grandparent - at(grandparent).above) as usize
        };
        let window = (0..cycle as isize).map(reach).fold(2 * cycle, usize::max);
        (Shape { row_bits, cycle, window }, Constraints::Rows(rule, parents))
    }

    /// The number of variables of which one can be assumed live, since a ship can be moved or started later.
    fn start_len(&self) -> usize {
        let Goal { rule, period, displacement, .. } = self.goal;
        let ranks = gcd(period * self.step, displacement[self.sweep.axis] * rule.local.cycle() as i64);
        self.cells.partition_point(|&cell| self.sweep.rank(self.goal, cell) < ranks)
    }

    /// The values that the known cells force. Generation 0 is empty ahead of them.
    fn known_values(&self) -> Result<Vec<Option<bool>>, SearchError> {
        let Some(known) = &self.goal.known else { return Ok(Vec::new()) };
        let (cycle, margin) = (self.cells.len(), self.longest_gate());
        let last_slab =
            known.cells().map(|(position, generation, _)| self.locate((position, generation)).0).max();
        let front = self.sweep.rank(self.goal, (self.known_front(), 0));
        let last_slab = last_slab.unwrap_or_default().max(self.locate((self.known_front(), 0)).0);
        let count = (last_slab + 1 - self.first_slab) as usize * cycle + margin;
        let mut model = self.gates_within(count);
        model.fixed.extend((0..margin as Variable).map(|number| (FIRST_CELL + number, false)));
        for slab in self.first_slab..=last_slab {
            let cells = self.indices.keys().map(|&cell| self.moved(cell, slab));
            let ahead = cells.filter(|&cell| cell.1 == 0 && self.sweep.rank(self.goal, cell) < front);
            model.fixed.extend(ahead.map(|cell| (self.variable(cell, count), false)));
        }
        let values = forced_values(self.goal, &model, |cell| self.variable(cell, count))?;
        Ok(values.into_iter().skip(FIRST_CELL as usize).collect())
    }

    /// The pairs that tell a ship from its mirror image, from empty space, and from a ship of a shorter period.
    fn comparisons(&self, skips_reflections: bool) -> (Vec<Vec<Pair>>, u8) {
        let goal = self.goal;
        let mut last = MIRROR_COMPARISON << 1;
        let mut all = last;
        let mut pairs = vec![vec![Pair { comparison: last, distance: None }]; self.cells.len()];
        let mut add_comparison = |comparison: u8, map: &dyn Fn(Cell) -> Cell| {
            all |= comparison;
            for (own, &cell) in self.cells.iter().enumerate() {
                let other = self.indices.get(&goal.wrap(map(cell))).map_or(own, |&index| index as usize);
                let pair = Pair { comparison, distance: Some(own.abs_diff(other)) };
                if own != other && !pairs[own.max(other)].contains(&pair) {
                    pairs[own.max(other)].push(pair);
                }
            }
        };
        for (delay, shift) in goal.shorter_periods() {
            last <<= 1;
            add_comparison(last, &|(position, generation)| (add(position, shift), generation + delay));
        }
        let flip = if self.sweep.axis == 0 { Transform::FLIP_Y } else { Transform::FLIP_X };
        let flip = flip.centred(goal.bounds.sides());
        if skips_reflections && goal.known.is_none() && !goal.has_symmetry() && goal.rule_has(flip) {
            add_comparison(MIRROR_COMPARISON, &|(position, generation)| (flip.apply(position), generation));
        }
        (pairs, all)
    }

    /// Generation 0 of the rows whose variables are the bits of `solution`. All later rows are taken to be empty.
    pub(crate) fn cells(&self, solution: &[u64]) -> Result<Cells, LimitError> {
        let (goal, count) = (self.goal, 64 * solution.len() as i64);
        let is_live = |cell| {
            self.number(cell)
                .is_some_and(|own| (0..count).contains(&own) && is_live(solution, own as Variable))
        };
        // A cell that is dying in generation 0 was live at an earlier rank.
        let decay = goal.rule.history_len() * goal.displacement[self.sweep.axis].abs() / goal.period;
        let slabs = self.first_slab..=self.first_slab + count / self.cells.len() as i64 + decay + 1;
        let slab = Vec::from_iter(self.slab(goal.bounds).into_iter().filter(|cell| cell.1 == 0));
        let positions = slabs.flat_map(|index| slab.iter().map(move |&cell| self.moved(cell, index).0));
        Cells::from_states(positions.filter_map(|position| {
            let age = (0..goal.rule.history_len()).position(|age| is_live((position, -age)))?;
            Some((position.into(), age as u8 + 1))
        }))
    }
}
