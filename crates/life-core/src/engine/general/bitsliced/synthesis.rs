//! From a transition to the gates that compute it.
//!
//! Numbers are *bit-sliced*: a list of signals, the lowest bit first.

use super::gates::{Network, Operation, Program, Signal};
use crate::rule::transition::{Decay, Margolus, MooreTable, Neighbourhood, Transition, WeightedSum};

/// Past these, running sums are faster than adders.
const LONGEST_REACH: i64 = 4;
const GREATEST_SUM: i64 = 1023;

/// The program whose outputs are the `planes` bits of each cell's next state, if gates suit the transition.
pub(crate) fn program(transition: &Transition, planes: usize) -> Option<Program> {
    let mut network = Network::new();
    let state: Vec<_> = (0..planes).map(|plane| network.gate(Operation::Plane(plane), [])).collect();
    let high = state[1..].iter().fold(Signal::ZERO, |any, &bit| network.or(any, bit));
    // Of three states, only state 1 is odd.
    let has_three_states = match transition {
        Transition::MooreTable(block) => block.states == 3,
        Transition::WeightedSum(count) => count.states() == 3,
        _ => false,
    };
    let firing = if has_three_states { state[0] } else { network.and_not(state[0], high) };
    let (lives, states) = match transition {
        Transition::MooreTable(block) => (by_block(&mut network, block, firing)?, block.states),
        Transition::WeightedSum(count) => {
            let ([across, down, _], sums) = (count.neighbourhood.radii(), count.sums());
            let is_short = across.max(down) <= LONGEST_REACH && sums.end() - sums.start() <= GREATEST_SUM;
            // A word to a row is too little work for a gate if there is only one row.
            let decay = count.firing_decay().filter(|_| is_short && down > 0)?;
            (by_count(&mut network, count, firing)?, decay.states)
        }
        Transition::Margolus(margolus) => {
            let low = by_substitution(&mut network, margolus, state[0], high);
            return Some(network.program(&[&[low], &state[1..]].concat()));
        }
        Transition::Cyclic(_) | Transition::MultistateTable(_) => return None,
    };
    let next = decay(&mut network, &state, high, lives, states);
    Some(network.program(&next))
}

/// A function of a number, as a tree of choices. Where it has no value, the number never occurs.
fn function(network: &mut Network, bits: &[Signal], value: &dyn Fn(usize) -> Option<bool>) -> Signal {
    fn branch(network: &mut Network, bits: &[Signal], values: &[Option<bool>]) -> Signal {
        let Some((&top, rest)) = bits.split_last() else {
            return if values[0] == Some(true) { Signal::ONE } else { Signal::ZERO };
        };
        let (low, high) = values.split_at(values.len() / 2);
        if low.iter().zip(high).all(|(low, high)| low.zip(*high).is_none_or(|(low, high)| low == high)) {
            return branch(
                network,
                rest,
                &low.iter().zip(high).map(|(low, high)| low.or(*high)).collect::<Vec<_>>(),
            );
        }
        let [if_clear, if_set] = [low, high].map(|values| branch(network, rest, values));
        network.choose(top, if_set, if_clear)
    }
    branch(network, bits, &(0..1 << bits.len()).map(value).collect::<Vec<_>>())
}

/// The sum of signals, each of which stands for a power of two: `columns[i]` are those for 2^i.
fn add(network: &mut Network, mut columns: Vec<Vec<Signal>>) -> Vec<Signal> {
    let mut sum = Vec::new();
    while sum.len() < columns.len() {
        let (mut column, mut carries) = (std::mem::take(&mut columns[sum.len()]), Vec::new());
        column.retain(|&signal| signal != Signal::ZERO);
        while column.len() > 1 {
            let (bit, carry) = match column.drain(..column.len().min(3)).collect::<Vec<_>>()[..] {
                [a, b, c] => {
                    (network.gate(Operation::Xor3, [a, b, c]), network.gate(Operation::Majority, [a, b, c]))
                }
                [a, b] => (network.xor(a, b), network.and(a, b)),
                _ => (Signal::ZERO, Signal::ZERO),
            };
            column.push(bit);
            carries.push(carry);
        }
        sum.push(column.pop().unwrap_or(Signal::ZERO));
        if !carries.is_empty() {
            columns.resize(columns.len().max(sum.len() + 1), Vec::new());
            columns[sum.len()].extend(carries);
        }
    }
    sum
}

fn add_numbers(network: &mut Network, numbers: &[Vec<Signal>]) -> Vec<Signal> {
    let width = numbers.iter().map(Vec::len).fold(0, usize::max);
    add(
        network,
        (0..width)
            .map(|bit| numbers.iter().filter_map(|number| number.get(bit).copied()).collect())
            .collect(),
    )
}

/// Sums rows, then the rows of each layer, then layers, so that those of one shape are the same gates.
fn by_count(network: &mut Network, count: &WeightedSum, firing: Signal) -> Option<Signal> {
    let count = count.counting_itself();
    let (neighbourhood, Decay { birth, survival, .. }) = (&count.neighbourhood, count.firing_decay()?);
    let reach = neighbourhood.radii();
    let mut terms = Vec::new();
    for offset in Neighbourhood::offsets_within(reach) {
        let weights = [0, 1, 2, 3].map(|class| neighbourhood.weight(class, offset));
        for (class, &weight) in weights.iter().enumerate() {
            if weight == 0 || weights[..class].contains(&weight) {
                continue;
            }
            // A weight below 0 is put on the cell's absence, which adds a constant.
            let cell = if weight < 0 { network.not(firing) } else { firing };
            let mut cell = network.beside(cell, offset);
            let classes = weights.iter().rfold(0, |classes, &other| 2 * classes + u8::from(other == weight));
            if classes != 0b1111 {
                let mask = network.gate(Operation::Classes(classes), []);
                cell = network.and(cell, mask);
            }
            let bit = |bit| if weight.abs() >> bit & 1 == 1 { cell } else { Signal::ZERO };
            terms.push((offset, (0..=weight.abs().ilog2()).map(bit).collect::<Vec<_>>()));
        }
    }
    for axis in [1, 2] {
        let groups = terms.chunk_by(|a, b| a.0[axis..] == b.0[axis..]);
        terms = groups
            .map(|group| {
                (
                    group[0].0,
                    add_numbers(network, &group.iter().map(|term| term.1.clone()).collect::<Vec<_>>()),
                )
            })
            .collect();
    }
    let sum = add_numbers(network, &terms.into_iter().map(|term| term.1).collect::<Vec<_>>());

    let (least, most) = (neighbourhood.deficit(), neighbourhood.size());
    let width = sum.len().min((most - least).max(1).ilog2() as usize + 1);
    Some(function(network, &[&[firing], &sum[..width]].concat(), &|number| {
        let (alive, sum) = (number % 2 == 1, number as i64 / 2 + least);
        (sum <= most).then(|| if alive { survival } else { birth }.contains(sum))
    }))
}

fn by_block(network: &mut Network, block: &MooreTable, firing: Signal) -> Option<Signal> {
    if let Some(counts) = block.totalistic(block.mask()) {
        let [birth, survival] =
            [false, true].map(|alive| (0..=8).filter(|&count| counts.next(alive, count as usize)).collect());
        let count = WeightedSum::firing(
            Transition::MooreTable(*block).neighbourhood(),
            Decay { birth, survival, states: block.states },
        );
        return by_count(network, &count, firing);
    }
    let cells: Vec<_> = (0..9).map(|bit| network.beside(firing, MooreTable::offset(bit))).collect();
    Some(function(network, &cells, &|index| Some(block.lives(index))))
}

/// The low bit of the next state. `walls` are the cells above state 1.
fn by_substitution(network: &mut Network, margolus: &Margolus, low: Signal, walls: Signal) -> Signal {
    let flipped = |classes: u8| if margolus.parity == 0 { classes } else { !classes & 0b1111 };
    let [is_right, is_lower] =
        [0b1010, 0b1100].map(|classes| network.gate(Operation::Classes(flipped(classes)), []));
    // A signal of the four cells of each cell's block: itself, and those beside, above or below, and across.
    let mut block = |signal: Signal| {
        let mut partner = |is_second: Signal, [x, y]: [i64; 2], row: i64| {
            let [before, after] = [-1, 1].map(|way| network.beside(signal, [way * x, way * y + row, 0]));
            network.choose(is_second, before, after)
        };
        let (beside, upright) = (partner(is_right, [1, 0], 0), partner(is_lower, [0, 1], 0));
        let [above, below] = [-1, 1].map(|row| partner(is_right, [1, 0], row));
        [signal, beside, upright, network.choose(is_lower, above, below)]
    };
    let (cells, walls) = (block(low), block(walls));
    let is_frozen = walls.into_iter().fold(Signal::ZERO, |any, wall| network.or(any, wall));
    let next = function(network, &[&cells[..], &[is_right, is_lower]].concat(), &|number| {
        let own = number >> 4;
        let block: usize = (0..4).map(|partner| (number >> partner & 1) << (own ^ partner)).sum();
        Some(margolus.blocks[block] >> own & 1 == 1)
    });
    network.choose(is_frozen, low, next)
}

/// The next state: 1 for a cell in state 0 or 1 that `lives`, and otherwise one more for any that is not 0.
fn decay(network: &mut Network, state: &[Signal], high: Signal, lives: Signal, states: u16) -> Vec<Signal> {
    let is_live = network.and_not(lives, high);
    match *state {
        [_] => return vec![is_live],
        [low, _] if states == 3 => return vec![is_live, network.and_not(low, lives)],
        _ => {}
    }
    let (is_occupied, last) = (network.or(state[0], high), usize::from(states) - 1);
    let ages = network.and_not(is_occupied, is_live);
    // No state is above the last, so it is enough that its set bits are set.
    let is_last = state
        .iter()
        .enumerate()
        .filter(|(bit, _)| last >> bit & 1 == 1)
        .fold(Signal::ONE, |all, (_, &bit)| network.and(all, bit));
    let (goes_on, mut carry) = (network.and_not(ages, is_last), Signal::ONE);
    let mut next = Vec::new();
    for &bit in state {
        let increased = network.xor(bit, carry);
        next.push(network.and(increased, goes_on));
        carry = network.and(carry, bit);
    }
    next[0] = network.or(next[0], is_live);
    next
}
