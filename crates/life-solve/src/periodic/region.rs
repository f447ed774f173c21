//! The cells that can be live, and the order in which they are decided.
//!
//! The search sweeps the box along one axis. A *row* is the cells of one generation that share a coordinate on that
//! axis, which in three dimensions is a plane. Rows are taken in the order in which a spaceship would meet them,
//! as in gfind. For a ship that moves one cell up in three generations, the *ranks* of the rows are:
//!
//! ```text
//!   generation   0  1  2
//!   y = 0        0  1  2
//!   y = 1        3  4  5      row 1 of generation 0 is also row 0 of generation 3
//! ```
//!
//! Starting such a ship a generation later only changes all its ranks by the same amount. So if every row within a
//! range of ranks can be used, the ship can be assumed to start at the first rank, and it is found once instead of
//! once in each phase. Such a region is *sheared*. It can be slightly larger than the box, so answers are checked
//! against the box afterwards.

use life_core::geometry::Cuboid;
use rustc_hash::FxHashMap;

use super::{Cell, Goal};
use crate::model::{DEAD, FIRST_CELL, LIVE, Variable};
use crate::position::{AXES, Position, along};

/// The direction of the search.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub(super) axis: usize,
    /// 1 if the search goes towards greater coordinates, and otherwise -1.
    pub(super) direction: i64,
}

impl Sweep {
    /// Sweeps along the axis that makes rows shortest, from the front of a spaceship to its back.
    fn choose(goal: &Goal, uses_tables: impl Fn(usize) -> bool) -> Self {
        let sides = goal.bounds.sides();
        let merit = |&axis: &usize| {
            let is_halved = !goal.keeps_symmetry(along(axis, 1));
            let length = if is_halved { (sides[axis] + 1) / 2 } else { sides[axis] };
            // An axis that allows tables is preferred even if its rows are up to 1.5 times as long.
            let weight = if uses_tables(axis) { 3 } else { 2 };
            (weight * length, goal.displacement[axis].abs(), axis)
        };
        let axis = AXES.into_iter().max_by_key(merit).unwrap_or_default();
        Self { axis, direction: if goal.displacement[axis] > 0 { -1 } else { 1 } }
    }

    pub(super) fn rank(self, goal: &Goal, (position, generation): Cell) -> i64 {
        self.direction * (position[self.axis] * goal.period - generation * goal.displacement[self.axis])
    }
}

pub(crate) struct Region<'a> {
    pub(super) goal: &'a Goal,
    pub(super) sweep: Sweep,
    pub(super) is_sheared: bool,
    /// The number of variables in a row, if the row search can use its tables.
    pub(super) table_width: Option<i64>,
    /// A box around all the cells.
    pub(super) bounds: Cuboid,
    /// The cells of generations 0 to `period - 1` that can be live, in the order of the search.
    pub(super) cells: Vec<Cell>,
    variables: FxHashMap<Cell, Variable>,
    /// For each constant and each cell variable, the first variable of the same row.
    pub(super) row_starts: Vec<Variable>,
}

impl<'a> Region<'a> {
    /// `allows_any_phase` says whether any phase of an answer that fits the box can serve as generation 0.
    /// It is false under a limit on the population, which also rules out the tables: they do not count cells.
    pub(crate) fn new(goal: &'a Goal, allows_any_phase: bool) -> Self {
        let table_width = |axis| goal.table_width(axis).filter(|_| allows_any_phase);
        let sweep = Sweep::choose(goal, |axis| table_width(axis).is_some());
        let is_sheared = allows_any_phase && can_shear(goal, sweep);
        let mut cells: Vec<_> =
            cells_within(goal, goal.bounds).filter(|&cell| stays_in_box(goal, cell)).collect();
        if is_sheared {
            cells = sheared(goal, sweep, &cells);
        }
        let table_width = table_width(sweep.axis);
        // Rows of different generations can share a rank. Mixing their cells is faster, but tables need whole rows.
        cells.sort_by_key(|&cell @ ([x, y, z], generation)| {
            let mut across = [z, y, x];
            across[2 - sweep.axis] = 0;
            (sweep.rank(goal, cell), table_width.map(|_| generation), across, generation)
        });
        let bounds = Cuboid::around(cells.iter().map(|&(position, _)| position)).unwrap_or_default();
        let (variables, row_starts) = number_cells(goal, sweep, &cells);
        Self { goal, sweep, is_sheared, table_width, bounds, cells, variables, row_starts }
    }

    /// The variable of a cell in any generation.
    pub(super) fn variable(&self, position: Position, generation: i64) -> Variable {
        self.variables.get(&self.goal.wrap((position, generation))).copied().unwrap_or(DEAD)
    }

    /// The number of variables in a cross-section of the box, through all generations.
    pub(crate) fn breadth(&self) -> i64 {
        let variables = self.row_starts.len() as i64 - i64::from(FIRST_CELL);
        let length = self.bounds.sides()[self.sweep.axis];
        let is_halved = !self.goal.keeps_symmetry(along(self.sweep.axis, 1));
        variables / if is_halved { (length + 1) / 2 } else { length }.max(1)
    }
}

/// Gives each cell a variable, which it shares with its images under the required symmetry, and lists the row starts.
fn number_cells(goal: &Goal, sweep: Sweep, cells: &[Cell]) -> (FxHashMap<Cell, Variable>, Vec<Variable>) {
    let mut variables = FxHashMap::default();
    let mut row_starts = vec![DEAD, LIVE];
    for row in cells.chunk_by(|&a, &b| sweep.rank(goal, a) == sweep.rank(goal, b)) {
        let row_start = row_starts.len() as Variable;
        for &(position, generation) in row {
            if !variables.contains_key(&(position, generation)) {
                let variable = row_starts.len() as Variable;
                row_starts.push(row_start);
                variables.extend(goal.images(position).map(|image| ((image, generation), variable)));
            }
        }
    }
    (variables, row_starts)
}

pub(super) fn cells_within(goal: &Goal, bounds: Cuboid) -> impl Iterator<Item = Cell> {
    bounds.positions().flat_map(|position| (0..goal.period).map(move |generation| (position, generation)))
}

/// Whether a live cell and its images would be in the box, and would stay there while they decay.
fn stays_in_box(goal: &Goal, (position, generation): Cell) -> bool {
    let generations = generation..generation + goal.rule.history_len();
    goal.images(position)
        .all(|image| generations.clone().all(|later| goal.bounds.contains(goal.wrap((image, later)).0)))
}

/// Whether the pattern moves straight along the sweep, and slowly enough for shearing to add little to the box.
fn can_shear(goal: &Goal, Sweep { axis, .. }: Sweep) -> bool {
    let distance = goal.displacement[axis];
    goal.displacement == along(axis, distance)
        && (1..=goal.bounds.sides()[axis] / 2).contains(&distance.abs())
        && goal.rule.local.cycle() == 1
        && goal.allows_shift(along(axis, 1))
}

/// Every cell whose rank lies between those of `cells`, in the box's cross-section.
fn sheared(goal: &Goal, sweep: Sweep, cells: &[Cell]) -> Vec<Cell> {
    let ranks = cells.iter().map(|&cell| sweep.rank(goal, cell));
    let Some((first, last)) = ranks.clone().min().zip(ranks.max()) else { return Vec::new() };
    let longer = goal.bounds.widened(along(sweep.axis, goal.displacement[sweep.axis].abs()));
    cells_within(goal, longer).filter(|&cell| (first..=last).contains(&sweep.rank(goal, cell))).collect()
}
