//! Describes a search for a narrow spaceship in whole rows.

use life_core::Point;
use rustc_hash::FxHashMap;

use super::region::cells_within;
use super::{Cell, Region};
use crate::model::{DEAD, FIRST_CELL, Variable};
use crate::position::{Position, add, along, scale};
use crate::row_model::{Column, RowModel, Step, Triple};

/// The search as a problem about rows, or `None` if the region's rows do not suit the tables.
pub(crate) fn build_row_model(region: &Region<'_>) -> Option<RowModel> {
    let goal = region.goal;
    let rows = Rows::new(region, region.table_width?);
    let sideways = goal.displacement[rows.across];
    let shifts = if sideways == 0 { &[0][..] } else { &[0, sideways] };
    let order = rows.in_order()?;
    Some(RowModel {
        width: rows.width as u32,
        next_values: rows.next_values(),
        layouts: shifts.iter().map(|&shift| rows.columns(shift)).collect(),
        steps: rows.steps(&order, shifts.len() - 1),
        row_count: order.len() + 1,
    })
}

/// The rows of a region. A row is named by its first cell.
struct Rows<'a> {
    region: &'a Region<'a>,
    /// The axis along which a row lies.
    across: usize,
    /// The offset from a row to the one below it.
    down: Position,
    /// The number of cells in a row.
    length: i64,
    /// The number of variables in a row, which is about half its length under a mirror symmetry.
    width: i64,
}

impl<'a> Rows<'a> {
    fn new(region: &'a Region<'a>, width: i64) -> Self {
        let across = 1 - region.sweep.axis;
        let down = along(region.sweep.axis, region.sweep.direction);
        Self { region, across, down, length: region.goal.bounds.sides()[across], width }
    }

    fn next_values(&self) -> Vec<bool> {
        const CENTRE_BIT: i64 = 4;
        let local = &self.region.goal.rule.local;
        let sweep = self.region.sweep;
        let bit =
            |offset: Position| CENTRE_BIT + 3 * sweep.direction * offset[sweep.axis] + offset[self.across];
        let next_value = |block: i64| {
            let neighbours = local.neighbours(Point::default()).iter();
            let sum = neighbours.map(|&(offset, weight)| (block >> bit(offset.into()) & 1) * weight).sum();
            local.lives(0, block >> CENTRE_BIT & 1 == 1, sum)
        };
        (0..1 << 9).map(next_value).collect()
    }

    /// The columns in which a cell can be or become live, when the next generation is moved sideways by `shift`.
    fn columns(&self, shift: i64) -> Vec<Column> {
        let bit = |x: i64| {
            let variable = if x < self.width { x } else { self.length - 1 - x };
            (0..self.length).contains(&x).then_some((self.width - 1 - variable) as u32)
        };
        let column = |x: i64| Column {
            inputs: [x - 1, x, x + 1].map(bit),
            output: bit(x - shift),
            nearest: bit(x.clamp(0, self.length - 1)).unwrap_or_default(),
        };
        (shift.min(-1)..self.length + shift.max(1)).map(column).collect()
    }

    /// The rows of the box and those beyond both its ends, which must stay empty, in the order of the search.
    fn in_order(&self) -> Option<Vec<Cell>> {
        let Region { goal, sweep, bounds, cells, .. } = self.region;
        let rank = |cell: &Cell| sweep.rank(goal, *cell);
        let ranks = rank(cells.first()?) - goal.period..=rank(cells.last()?) + 2 * goal.period;
        let mut starts = bounds.widened(along(sweep.axis, goal.displacement[sweep.axis].abs() + 2));
        starts.end[self.across] = 1;
        let mut rows: Vec<_> = cells_within(goal, starts).filter(|row| ranks.contains(&rank(row))).collect();
        rows.sort_by_key(|row| (rank(row), row.1));
        Some(rows)
    }

    /// A step for each of `rows` whose parents are among them. Index `rows.len()` stands for any earlier row.
    fn steps(&self, rows: &[Cell], last_layout: usize) -> Vec<Step> {
        let goal = self.region.goal;
        let indices: FxHashMap<_, _> = rows.iter().copied().zip(0..).collect();
        let index = |position, generation| {
            let (mut start, generation) = goal.wrap((position, generation));
            start[self.across] = 0;
            indices.get(&(start, generation)).copied().unwrap_or(rows.len())
        };
        let triple = |middle: Position, generation: i64| Triple {
            above: index(add(middle, scale(self.down, -1)), generation),
            middle: index(middle, generation),
            below: index(add(middle, self.down), generation),
            layout: if (generation + 1) % goal.period == 0 { last_layout } else { 0 },
        };
        let mut next_variable = FIRST_CELL;
        let step = |&(position, generation): &Cell| {
            let first_variable = next_variable;
            if self.region.variable(position, generation) != DEAD {
                next_variable += self.width as Variable;
            }
            Step {
                variables: first_variable..next_variable,
                generation,
                parents: triple(position, generation - 1),
                grandparents: triple(add(position, self.down), generation - 2),
            }
        };
        rows.iter().map(step).take_while(|step| step.parents.below < rows.len()).collect()
    }
}
