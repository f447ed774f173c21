//! The cells of a box that can be live, in the order of the [sweep](super::sweep).
//!
//! If every row within a range of ranks can be used, a ship can be assumed to start at the first rank, and it is found
//! once instead of once in each phase. Such a region is *sheared*. It can be slightly larger than the box, so answers
//! are checked against the box afterwards.

use life_core::geometry::Cuboid;
use rustc_hash::FxHashMap;

use super::goal::{Cell, Goal};
use super::sweep::Sweep;
use crate::model::{DEAD, FIRST_CELL, LIVE, Variable};
use crate::position::{AXES, Position, along};

/// Sweeps along the axis that makes rows shortest.
fn choose_sweep(goal: &Goal, uses_tables: impl Fn(usize) -> bool) -> Sweep {
    let sides = goal.bounds.sides();
    let merit = |&axis: &usize| {
        let is_halved = !goal.keeps_symmetry(along(axis, 1));
        let length = if is_halved { (sides[axis] + 1) / 2 } else { sides[axis] };
        // An axis that allows tables is preferred even if its rows are up to 1.5 times as long.
        let weight = if uses_tables(axis) { 3 } else { 2 };
        (weight * length, goal.displacement[axis].abs(), axis)
    };
    Sweep::new(goal, AXES.into_iter().max_by_key(merit).unwrap_or_default())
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
    /// A limit on the population or a known cell singles out one phase of an answer, and a glide ties rows to others of
    /// their rank. Then the region is not sheared, and has no tables.
    pub(crate) fn new(goal: &'a Goal, limits_population: bool) -> Self {
        let allows_any_phase = !limits_population && goal.known.is_none() && goal.glide.is_none();
        let table_width = |axis| goal.table_width(axis).filter(|_| allows_any_phase);
        let sweep = choose_sweep(goal, |axis| table_width(axis).is_some());
        let is_sheared = allows_any_phase && can_shear(goal, sweep);
        let mut cells: Vec<_> = goal.cells_within(goal.bounds).filter(|&cell| goal.can_live(cell)).collect();
        if is_sheared {
            cells = sheared(goal, sweep, &cells);
        }
        let table_width = table_width(sweep.axis);
        // Rows of different generations can share a rank. Mixing their cells is faster, but tables need whole rows.
        cells.sort_by_key(|&cell @ (position, generation)| {
            (
                sweep.rank(goal, cell),
                table_width.map(|_| generation),
                sweep.place_in_row(position),
                generation,
            )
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
        for &cell in row {
            if !variables.contains_key(&cell) {
                let variable = row_starts.len() as Variable;
                row_starts.push(row_start);
                variables.extend(goal.equal_cells(cell).map(|equal| (equal, variable)));
            }
        }
    }
    (variables, row_starts)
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
    let cells = goal.cells_within(longer).filter(|&(position, _)| !goal.is_in_gutter(position));
    cells.filter(|&cell| (first..=last).contains(&sweep.rank(goal, cell))).collect()
}
