//! States the rule of a search in whole rows, for the tables.

use life_core::Point;

use super::goal::Goal;
use super::sweep::Sweep;
use crate::position::{Position, along};
use crate::tables::{Column, RowRule};

/// `width` is the goal's [`table_width`](Goal::table_width).
pub(super) fn row_rule(goal: &Goal, sweep: Sweep, width: i64) -> RowRule {
    let across = 1 - sweep.axis;
    let mut layouts = vec![columns(goal, across, width, 0, false)];
    let (sideways, is_reflected) = (goal.displacement[across], goal.glide.is_some());
    if sideways != 0 || is_reflected {
        layouts.push(columns(goal, across, width, sideways, is_reflected));
    }
    RowRule { width: width as u32, next_values: next_values(goal, sweep), layouts }
}

fn next_values(goal: &Goal, sweep: Sweep) -> Vec<bool> {
    const CENTRE_BIT: i64 = 4;
    let local = &goal.rule.local;
    let bit =
        |offset: Position| CENTRE_BIT + 3 * sweep.direction * offset[sweep.axis] + offset[1 - sweep.axis];
    let next_value = |block: i64| {
        let neighbours = local.neighbours(Point::default()).iter();
        let sum = neighbours.map(|&(offset, weight)| (block >> bit(offset.into()) & 1) * weight).sum();
        local.lives(0, block >> CENTRE_BIT & 1 == 1, sum)
    };
    (0..1 << 9).map(next_value).collect()
}

/// The columns in which a cell can be or become live, when the next generation is moved sideways or reflected.
fn columns(goal: &Goal, across: usize, width: i64, shift: i64, is_reflected: bool) -> Vec<Column> {
    let length = goal.bounds.sides()[across];
    let bit = |x: i64| {
        let variable = if x < width { x } else { length - 1 - x };
        let has_variable = (0..length).contains(&x) && !goal.is_in_gutter(along(across, x));
        has_variable.then_some((width - 1 - variable) as u32)
    };
    let column = |x: i64| Column {
        inputs: [x - 1, x, x + 1].map(bit),
        output: bit(if is_reflected { length - 1 - x } else { x - shift }),
        nearest: bit(x.clamp(0, length - 1)).unwrap_or_default(),
    };
    (shift.min(-1)..length + shift.max(1)).map(column).collect()
}
