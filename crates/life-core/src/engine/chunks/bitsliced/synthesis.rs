//! Builds the network of gates for a transition that has no compiled step.
//!
//! Two terms recur. A cell is *firing* if it is in state 1, the only state that counts as a live neighbour.
//! A cell's *class* is `x % 2 + 2 * (y % 2)`; Margolus, triangular and pentagonal neighbourhoods depend on it.

use super::gates::{Network, Operation, Signal};
use super::program::Program;
use super::rows::{ALL_CLASSES, ODD_COLUMNS, ODD_ROWS};
use crate::rule::transition::{BirthSurvival, Margolus, MooreTable, Neighbourhood, Offset, WeightedSum};

/// Beyond this range, the byte kernel's prefix sums are faster than adders.
const MAX_RANGE: i64 = 4;
/// If the greatest sum exceeds the least by more than this (10 bits), the byte kernel is faster than adders.
const MAX_SUM_SPAN: i64 = 1023;

/// An unsigned number for each cell, as one signal per bit with the least significant first.
type Number = Vec<Signal>;

pub(super) fn suits_adders(rule: &WeightedSum) -> bool {
    let [range_x, range_y, _] = rule.neighbourhood.radii();
    let sums = rule.sums();
    // A 1D rule has a window of one word, which is too little work for an instruction.
    let is_one_dimensional = range_y == 0;
    range_x.max(range_y) <= MAX_RANGE && sums.end() - sums.start() <= MAX_SUM_SPAN && !is_one_dimensional
}

/// Builds any Boolean function of a number. `function` returns `None` for inputs that never occur.
fn boolean_function(
    network: &mut Network,
    input: &[Signal],
    function: impl Fn(usize) -> Option<bool>,
) -> Signal {
    let truth_table: Vec<_> = (0..1 << input.len()).map(function).collect();
    decision_tree(network, input, &truth_table)
}

/// Builds a truth table as a tree of `select` gates, which tests the most significant input bit first.
/// `None` in the table means "don't care".
fn decision_tree(network: &mut Network, input: &[Signal], truth_table: &[Option<bool>]) -> Signal {
    let Some((&top_bit, lower_bits)) = input.split_last() else {
        return if truth_table[0] == Some(true) { Signal::ONE } else { Signal::ZERO };
    };
    let (low_half, high_half) = truth_table.split_at(truth_table.len() / 2);
    let pairs = || low_half.iter().zip(high_half);
    let top_bit_matters = pairs().any(|pair| matches!(pair, (Some(low), Some(high)) if low != high));
    if !top_bit_matters {
        let merged: Vec<_> = pairs().map(|(low, high)| low.or(*high)).collect();
        return decision_tree(network, lower_bits, &merged);
    }
    let if_clear = decision_tree(network, lower_bits, low_half);
    let if_set = decision_tree(network, lower_bits, high_half);
    network.select(top_bit, if_set, if_clear)
}

/// Adds numbers column by column, from the least significant bit, as in written addition.
fn add(network: &mut Network, numbers: &[Number]) -> Number {
    let width = numbers.iter().map(Vec::len).max().unwrap_or(0);
    let mut sum = Vec::new();
    let mut carries = Vec::new();
    while sum.len() < width || !carries.is_empty() {
        let mut column: Vec<_> = numbers.iter().filter_map(|number| number.get(sum.len()).copied()).collect();
        column.append(&mut carries);
        column.retain(|&signal| signal != Signal::ZERO);
        sum.push(add_column(network, column, &mut carries));
    }
    sum
}

/// Reduces bits of equal significance to one bit, with full and half adders. Appends their carries to `carries`.
fn add_column(network: &mut Network, mut column: Vec<Signal>, carries: &mut Vec<Signal>) -> Signal {
    loop {
        match column[..] {
            [] => return Signal::ZERO,
            [bit] => return bit,
            [a, b] => {
                let bit = network.xor(a, b);
                carries.push(network.and(a, b));
                return bit;
            }
            [a, b, c, ..] => {
                column.drain(..3);
                column.push(network.gate(Operation::Xor3, [a, b, c]));
                carries.push(network.gate(Operation::Majority, [a, b, c]));
            }
        }
    }
}

/// The contribution of each neighbour to the weighted sum, with the neighbour's offset, in reading order.
///
/// A negative weight is applied to the neighbour's complement, with its sign removed. That keeps every number
/// unsigned, and raises the total by a constant so that its least value is 0.
fn weighted_neighbours(
    network: &mut Network,
    neighbourhood: &Neighbourhood,
    firing: Signal,
) -> Vec<(Offset, Number)> {
    let mut terms = Vec::new();
    for offset in Neighbourhood::offsets_within(neighbourhood.radii()) {
        let weights = [0, 1, 2, 3].map(|class| neighbourhood.weight(class, offset));
        for (class, &weight) in weights.iter().enumerate() {
            // Classes that give this neighbour the same weight share one term.
            if weight == 0 || weights[..class].contains(&weight) {
                continue;
            }
            let counted = if weight < 0 { network.not(firing) } else { firing };
            let mut neighbour = network.neighbour(counted, offset);
            let classes =
                (0..weights.len()).filter(|&other| weights[other] == weight).map(|other| 1 << other).sum();
            if classes != ALL_CLASSES {
                let mask = network.gate(Operation::Classes(classes), []);
                neighbour = network.and(neighbour, mask);
            }
            let magnitude = weight.abs();
            let product = (0..=magnitude.ilog2())
                .map(|bit| if (magnitude >> bit) & 1 == 1 { neighbour } else { Signal::ZERO })
                .collect();
            terms.push((offset, product));
        }
    }
    terms
}

/// Adds the terms of each row, and then the rows. In that order, rows of the same shape share their gates.
fn add_by_rows(network: &mut Network, terms: &[(Offset, Number)]) -> Number {
    let mut row_sums = Vec::new();
    for row in terms.chunk_by(|(a, _), (b, _)| a[1..] == b[1..]) {
        let numbers: Vec<_> = row.iter().map(|(_, number)| number.clone()).collect();
        row_sums.push(add(network, &numbers));
    }
    add(network, &row_sums)
}

/// Whether each cell meets the survival condition (if it is firing) or the birth condition (if it is not).
/// Returns `None` if the rule is not one of birth and survival by firing neighbours. The rule must be 2D.
pub(super) fn weighted_sum(rule: &WeightedSum) -> Option<Program> {
    let network = &mut Network::new();
    let firing = network.gate(Operation::Plane(0), []);
    let rule = rule.with_centre_counted();
    let BirthSurvival { birth, survival, .. } = rule.state_one_conditions()?;
    let terms = weighted_neighbours(network, &rule.neighbourhood, firing);
    let mut sum = add_by_rows(network, &terms);

    let min_sum = rule.neighbourhood.negative_weight_sum();
    let max_sum = rule.neighbourhood.size();
    sum.truncate((max_sum - min_sum).max(1).ilog2() as usize + 1);
    let input = [&[firing], &sum[..]].concat();
    let lives = boolean_function(network, &input, |bits| {
        let condition = if bits & 1 == 1 { survival } else { birth };
        let sum = (bits >> 1) as i64 + min_sum;
        (sum <= max_sum).then(|| condition.contains(sum))
    });
    Some(Program::new(network, lives))
}

/// Whether each cell is born or survives under a 3x3 rule.
pub(super) fn moore_table(table: &MooreTable) -> Program {
    let network = &mut Network::new();
    let firing = network.gate(Operation::Plane(0), []);
    let cells: Vec<_> = (0..9).map(|bit| network.neighbour(firing, MooreTable::offset(bit))).collect();
    let lives = boolean_function(network, &cells, |index| Some(table.lives(index)));
    Program::new(network, lives)
}

/// Where each cell lies in its 2x2 Margolus block.
#[derive(Clone, Copy)]
struct BlockPosition {
    is_right: Signal,
    is_lower: Signal,
}

impl BlockPosition {
    fn new(network: &mut Network, margolus: &Margolus) -> Self {
        let inversion = if margolus.parity == 0 { 0 } else { ALL_CLASSES };
        Self {
            is_right: network.gate(Operation::Classes(ODD_COLUMNS ^ inversion), []),
            is_lower: network.gate(Operation::Classes(ODD_ROWS ^ inversion), []),
        }
    }

    /// The values of `signal` in each cell's block: for the cell itself, then for its horizontal, vertical and
    /// diagonal partners.
    fn block_values(self, network: &mut Network, signal: Signal) -> [Signal; 4] {
        let mut select_neighbour = |test: Signal, if_set: Offset, if_clear: Offset| {
            let if_set = network.neighbour(signal, if_set);
            let if_clear = network.neighbour(signal, if_clear);
            network.select(test, if_set, if_clear)
        };
        let horizontal = select_neighbour(self.is_right, [-1, 0, 0], [1, 0, 0]);
        let vertical = select_neighbour(self.is_lower, [0, -1, 0], [0, 1, 0]);
        let diagonal_above = select_neighbour(self.is_right, [-1, -1, 0], [1, -1, 0]);
        let diagonal_below = select_neighbour(self.is_right, [-1, 1, 0], [1, 1, 0]);
        [signal, horizontal, vertical, network.select(self.is_lower, diagonal_above, diagonal_below)]
    }
}

/// The low bit of each cell's next state under a Margolus rule. A *wall* is a cell above state 1, and a block that
/// contains a wall does not change.
pub(super) fn margolus(margolus: &Margolus, has_walls: bool) -> Program {
    let network = &mut Network::new();
    let low_bit = network.gate(Operation::Plane(0), []);
    let is_wall = if has_walls { network.gate(Operation::Plane(1), []) } else { Signal::ZERO };
    let position = BlockPosition::new(network, margolus);
    let cells = position.block_values(network, low_bit);
    let walls = position.block_values(network, is_wall);
    let has_wall = network.any(&walls);
    let input = [&cells[..], &[position.is_right, position.is_lower]].concat();
    let substituted = boolean_function(network, &input, |bits| {
        // Corners are numbered 0 to 3 in reading order, so partner `i` of a cell is at corner `corner ^ i`.
        let corner = bits >> cells.len();
        let block: usize =
            (0..cells.len()).map(|partner| ((bits >> partner) & 1) << (corner ^ partner)).sum();
        Some((margolus.blocks[block] >> corner) & 1 == 1)
    });
    let next = network.select(has_wall, low_bit, substituted);
    Program::new(network, next)
}
