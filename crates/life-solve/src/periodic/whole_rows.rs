//! Describes a search for a narrow spaceship in whole rows.

use rustc_hash::FxHashMap;

use super::Region;
use super::goal::Cell;
use super::row_rule::row_rule;
use crate::model::{DEAD, FIRST_CELL, Variable};
use crate::position::{Position, add, along};
use crate::row_model::{RowModel, Step};
use crate::tables::Triple;

/// The search as a problem about rows, or `None` if the region's rows do not suit the tables.
pub(crate) fn build_row_model(region: &Region<'_>) -> Option<RowModel> {
    let rows = Rows { region, width: region.table_width?, across: 1 - region.sweep.axis };
    let rule = row_rule(region.goal, region.sweep, rows.width);
    let order = rows.in_order()?;
    Some(RowModel { steps: rows.steps(&order, rule.layouts.len() - 1), rule, row_count: order.len() + 1 })
}

/// The rows of a region. A row is named by its first cell.
struct Rows<'a> {
    region: &'a Region<'a>,
    /// The axis along which a row lies.
    across: usize,
    /// The number of variables in a row, which is about half its length under a mirror symmetry.
    width: i64,
}

impl Rows<'_> {
    /// The rows of the box and those beyond both its ends, which must stay empty, in the order of the search.
    fn in_order(&self) -> Option<Vec<Cell>> {
        let Region { goal, sweep, bounds, cells, .. } = self.region;
        let rank = |cell: &Cell| sweep.rank(goal, *cell);
        let ranks = rank(cells.first()?) - goal.period..=rank(cells.last()?) + 2 * goal.period;
        let mut starts = bounds.widened(along(sweep.axis, goal.displacement[sweep.axis].abs() + 2));
        starts.end[self.across] = 1;
        let mut rows: Vec<_> = goal.cells_within(starts).filter(|row| ranks.contains(&rank(row))).collect();
        rows.sort_by_key(|row| (rank(row), row.1));
        Some(rows)
    }

    /// A step for each of `rows` whose parents are among them. Index `rows.len()` stands for any earlier row.
    fn steps(&self, rows: &[Cell], last_layout: usize) -> Vec<Step> {
        let Region { goal, sweep, .. } = self.region;
        let indices: FxHashMap<_, _> = rows.iter().copied().zip(0..).collect();
        let index = |position, generation| {
            let (mut start, generation) = goal.wrap((position, generation));
            start[self.across] = 0;
            indices.get(&(start, generation)).copied().unwrap_or(rows.len())
        };
        let triple = |middle: Position, generation: i64| Triple {
            above: index(add(middle, sweep.down(-1)), generation),
            middle: index(middle, generation),
            below: index(add(middle, sweep.down(1)), generation),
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
                grandparents: triple(add(position, sweep.down(1)), generation - 2),
            }
        };
        rows.iter().map(step).take_while(|step| step.parents.below < rows.len()).collect()
    }
}
