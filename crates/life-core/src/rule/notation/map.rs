//! MAP rules: a full transition table in base 64, optionally followed by a slash and a number of states.

use nom::bytes::complete::{tag, tag_no_case, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{
    B0_NEEDS_TWO_STATES, HEXAGONAL_IN_WORDS, MOORE_IN_WORDS, ParseFailure, Parsed, VON_NEUMANN_IN_WORDS,
    check_range, invalid, number,
};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::MooreTable;
use crate::rule::transition::block::BlockNeighbourhood;

const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The number of base 64 digits in a table of 512, 128 and 32 bits.
const MOORE_DIGITS: usize = 86;
const HEXAGONAL_DIGITS: usize = 22;
const VON_NEUMANN_DIGITS: usize = 6;

pub(super) fn parse(text: &str) -> Parsed {
    // A slash is a digit of base 64, so only the length says where the table ends.
    let with_length = |length: usize| -> IResult<&str, _> {
        let table = preceded(tag_no_case("MAP"), take_while_m_n(length, length, |c| BASE_64.contains(c)));
        all_consuming((table, opt(tag("==")), opt(preceded(char('/'), number)))).parse(text)
    };
    let Some((_, (digits, _, states))) = [MOORE_DIGITS, HEXAGONAL_DIGITS, VON_NEUMANN_DIGITS]
        .into_iter()
        .find_map(|length| with_length(length).ok())
    else {
        return match text.starts_with("MAP") {
            true => invalid("MAP is followed by 86, 22 or 6 characters of base 64"),
            false => Err(ParseFailure::NoMatch),
        };
    };
    let (neighbourhood, tiling, description) = match digits.len() {
        MOORE_DIGITS => (BlockNeighbourhood::Moore, Tiling::Square, MOORE_IN_WORDS),
        HEXAGONAL_DIGITS => (BlockNeighbourhood::Hexagonal, Tiling::Hexagonal, HEXAGONAL_IN_WORDS),
        _ => (BlockNeighbourhood::VonNeumann, Tiling::Square, VON_NEUMANN_IN_WORDS),
    };
    let cells = cell_order(neighbourhood, states.is_some());
    let mut values: Vec<usize> = digits.chars().filter_map(|digit| BASE_64.find(digit)).collect();
    // Only the top two bits of the last digit belong to the table. The canonical form clears the others.
    values[digits.len() - 1] &= 0b11_0000;
    let bit = |number: usize| values[number / 6] >> (5 - number % 6) & 1 == 1;
    let state_count = check_range("the number of states", states.unwrap_or(2), 2..=256)? as u16;
    if bit(0) && states.is_some() {
        return invalid(B0_NEEDS_TWO_STATES);
    }

    let digits: String = values.iter().map(|&value| &BASE_64[value..=value]).collect();
    let (family, rulestring) = match states {
        Some(states) => (RuleFamily::Generations, format!("MAP{digits}/{states}")),
        None => (RuleFamily::Map, format!("MAP{digits}")),
    };
    let table = MooreTable::new(state_count, |index| bit(MooreTable::gather_bits(index, cells)));
    let definition = Definition::new(family, rulestring, state_count, table.emulate_b0())
        .with_tiling(tiling)
        .with_3x3_table(neighbourhood, table)
        .with_explanation("neighbours", description);
    Ok(describe_arrangements(definition, &table, cells.iter().sum()).describe_background(bit(0)))
}

/// The [`MooreTable`] bits that form a position in the MAP table, most significant first. Golly orders hexagonal
/// cells differently for two-state and Generations rules, and pattern files rely on both.
fn cell_order(neighbourhood: BlockNeighbourhood, is_generations: bool) -> &'static [usize] {
    match neighbourhood {
        BlockNeighbourhood::Moore => &[256, 128, 64, 32, 16, 8, 4, 2, 1],
        BlockNeighbourhood::Hexagonal if is_generations => &[256, 128, 32, 16, 8, 2, 1],
        BlockNeighbourhood::Hexagonal => &[2, 1, 32, 16, 8, 256, 128],
        BlockNeighbourhood::VonNeumann => &[128, 32, 16, 8, 2],
    }
}

/// The MAP rulestring of a table that reads only `neighbourhood`.
pub(in crate::rule) fn format(table: &MooreTable, neighbourhood: BlockNeighbourhood) -> String {
    let cells = cell_order(neighbourhood, table.states > 2);
    let mut values = vec![0; (1_usize << cells.len()).div_ceil(6)];
    for index in (0..512).filter(|&index| table.lives(index)) {
        let position = MooreTable::gather_bits(index, cells);
        values[position / 6] |= 1 << (5 - position % 6);
    }
    let digits: String = values.iter().map(|&value| &BASE_64[value..=value]).collect();
    match table.states {
        2 => format!("MAP{digits}"),
        states => format!("MAP{digits}/{states}"),
    }
}

/// Adds facts about how many arrangements of the neighbours in `mask` cause birth and survival.
pub(super) fn describe_arrangements(definition: Definition, table: &MooreTable, mask: usize) -> Definition {
    let neighbours = mask & MooreTable::MOORE;
    let arrangements: Vec<usize> = (0..512).filter(|index| index & !neighbours == 0).collect();
    let condition = |centre: usize| {
        let count = arrangements.iter().filter(|&index| table.lives(index | centre)).count();
        (count > 0).then(|| format!("{count} of the {} arrangements of its neighbours", arrangements.len()))
    };
    definition.describe_conditions(condition(0), condition(MooreTable::CENTRE))
}
