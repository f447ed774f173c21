//! The SAT search: hands the model to the `batsat` solver.
//!
//! A solver learns from each conflict and is free to work anywhere in the box, which suits wide boxes and large
//! neighbourhoods. To use several threads, a search that goes on for long is split into *parts* by fixing cells near
//! the middle. In each round every part has a turn of a fixed number of conflicts. Nothing depends on the clock or on
//! the number of threads, so neither does the order of the solutions.

mod formula;
mod part;

use std::sync::OnceLock;

use formula::Formula;
use life_core::geometry::Cuboid;
use part::{Part, solver_bytes};

use crate::error::SearchError;
use crate::model::{FIRST_CELL, Model, Variable};
use crate::parallel::{Outbox, Pool};

const CONFLICTS_PER_TURN: u64 = 10_000;
const SOLUTIONS_PER_TURN: usize = 256;

/// The search gains one part after each this many turns. Parts do not share what they learn, so splitting early
/// would slow down the many searches that one solver finishes in a few seconds.
const TURNS_PER_PART: usize = 8;

const MAX_PARTS: usize = 32;

/// The number of parts is also limited so that their copies of the formula fit in this much memory.
const MAX_FORMULA_COPIES_BYTES: u64 = 256 << 20;

/// Sends the model's solutions to the pool's sink.
pub(crate) fn solve(model: &Model, pool: &mut Pool<'_>) -> Result<(), SearchError> {
    let control = pool.control;
    // Encoding can take seconds, so it runs as a task, which leaves this thread free to notice a limit.
    let formula = OnceLock::new();
    let encode = |(), _: &Outbox| _ = formula.set(Formula::new(model, control));
    pool.run([()].into_iter(), || encode, |_| None)?;
    let Some(formula) = formula.get() else { return Ok(()) };

    let max_parts = MAX_PARTS.min((MAX_FORMULA_COPIES_BYTES / solver_bytes(formula)) as usize);
    let split_variables = central_variables(model);
    let mut parts = vec![Part::new(model, formula, control)];
    let mut turns = 0;
    while !parts.is_empty() && !control.is_halted() {
        let take_turn = |part: &mut Part<'_>, outbox: &Outbox| {
            part.take_turn(CONFLICTS_PER_TURN, SOLUTIONS_PER_TURN, outbox)
        };
        pool.run(parts.iter_mut(), || take_turn, |_| None)?;
        turns += parts.len();
        parts.retain(|part| !part.is_finished);
        split(&mut parts, max_parts.min(1 + turns / TURNS_PER_PART), &split_variables);
    }
    Ok(())
}

/// Splits the largest parts until there are `wanted`.
fn split(parts: &mut Vec<Part<'_>>, wanted: usize, variables: &[Variable]) {
    while parts.len() < wanted
        && let Some(largest) = parts.iter_mut().min_by_key(|part| part.splits)
        && let Some(&variable) = variables.get(largest.splits)
    {
        let other = largest.split_off(variable);
        parts.push(other);
    }
}

/// The variables of generation 0, those nearest the middle of the box first.
fn central_variables(model: &Model) -> Vec<Variable> {
    let mut cells: Vec<_> =
        model.histories.iter().map(|(position, history)| (*position, history[0])).collect();
    let Some(bounds) = Cuboid::around(cells.iter().map(|&(position, _)| position)) else {
        return Vec::new();
    };
    cells.sort_by_key(|&(position, variable)| {
        let offset = |axis: usize| 2 * position[axis] + 1 - bounds.start[axis] - bounds.end[axis];
        (offset(0).pow(2) + offset(1).pow(2) + offset(2).pow(2), variable)
    });
    let mut variables: Vec<_> = cells.into_iter().map(|(_, variable)| variable).collect();
    variables.retain(|&variable| variable >= FIRST_CELL);
    variables.dedup();
    variables
}
