//! Runs tasks: extends each node depth first, in a buffer of rows.

use std::ops::Range;

use super::nodes::{Node, Nodes, Status};
use crate::strip_model::{MIRROR_COMPARISON, StripModel};
use crate::tables::Row;

/// Finds the values that a row of the buffer can have after the rows before it.
pub(super) trait Walker {
    /// Takes the window of `rows` before row `first`, whose depth is `depth`. Returns false if nothing can follow.
    fn start(&mut self, rows: &[Row], first: usize, depth: usize) -> bool;

    /// Starts to decide row `index`.
    fn enter(&mut self, rows: &[Row], index: usize);

    /// Takes back row `index` and all after it, and gives it its next value, from the least up. False if it has no more.
    fn advance(&mut self, rows: &mut [Row], index: usize) -> bool;
}

/// The children of some tasks, each of which may enter `budget` rows. A task holds the parent for its children.
pub(super) fn expand(
    model: &StripModel,
    mut walker: impl Walker,
    tasks: &Nodes,
    ids: Range<usize>,
    budget: usize,
) -> Nodes {
    let shape = model.shape;
    let (window, level_end) = (shape.window, shape.level_start() + shape.stride());
    let mut children = Nodes::new(shape);
    let mut rows = vec![0; shape.buffer_len()];
    for id in ids {
        let task = tasks.nodes[id];
        let first = shape.level_start() + task.depth as usize % shape.stride();
        tasks.unpack(id, &mut rows[first - window..first], shape.row_bits);
        if !walker.start(&rows, first, task.depth as usize) {
            continue;
        }
        let mut budget = budget;
        let mut index = first;
        walker.enter(&rows, index);
        while index >= first {
            if !walker.advance(&mut rows, index) {
                index -= 1;
                continue;
            }
            let end = index + 1;
            let depth = task.depth as usize + end - first;
            let is_whole =
                rows[end - window..end].iter().rev().all(|&row| row == 0) && depth >= model.min_depth;
            if !is_whole && end < level_end && budget > 0 {
                index = end;
                walker.enter(&rows, index);
            } else if let Some(open) = compare(model, &rows, first..end, task.open)
                && (!is_whole || open & !MIRROR_COMPARISON == 0)
            {
                let status = if is_whole { Status::Solved } else { Status::Queued };
                let child = Node { parent: task.parent, depth: depth as u32, open, status };
                children.push_rows(child, &rows[end - window..end], shape.row_bits);
            }
            budget = budget.saturating_sub(1);
        }
    }
    children
}

/// The comparisons that are still open after the `new` rows. `None` if the rows' mirror image is searched instead.
fn compare(model: &StripModel, rows: &[Row], new: Range<usize>, mut open: u8) -> Option<u8> {
    let bits = model.shape.row_bits;
    let value = |variable: usize| rows[variable / bits] >> (bits - 1 - variable % bits) & 1 == 1;
    for variable in new.start * bits..new.end * bits {
        if open == 0 {
            break;
        }
        for pair in &model.pairs[variable % model.pairs.len()] {
            if open & pair.comparison != 0
                && value(variable) != pair.distance.is_some_and(|distance| value(variable - distance))
            {
                if pair.comparison == MIRROR_COMPARISON && !value(variable) {
                    return None;
                }
                open &= !pair.comparison;
            }
        }
    }
    Some(open)
}
