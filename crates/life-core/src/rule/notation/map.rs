//! MAP rules: the whole table of a 3x3 rule in base 64, and perhaps a number of states after a slash.

use nom::bytes::complete::{tag, tag_no_case, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::birth_survival::NO_B0;
use super::{HEXAGONAL, MOORE, ParseFailure, Parsed, VON_NEUMANN, invalid, number, within};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::MooreTable;

const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub(super) fn parse(text: &str) -> Parsed {
    // A slash is a digit of base 64, so only the length says where the table ends.
    let with_length = |length: usize| -> IResult<&str, _> {
        let table = preceded(tag_no_case("MAP"), take_while_m_n(length, length, |c| BASE_64.contains(c)));
        all_consuming((table, opt(tag("==")), opt(preceded(char('/'), number)))).parse(text)
    };
    let Some((_, (digits, _, states))) = [86, 22, 6].into_iter().find_map(|length| with_length(length).ok())
    else {
        return match text.starts_with("MAP") {
            true => invalid("MAP is followed by 86, 22 or 6 characters of base 64"),
            false => Err(ParseFailure::NoMatch),
        };
    };
    // The cells that make up the number of a bit. Golly's engines disagree about hexagons, and files follow them.
    let (cells, tiling, in_words): (&[usize], _, _) = match (digits.len(), states) {
        (86, _) => (&[256, 128, 64, 32, 16, 8, 4, 2, 1], Tiling::Square, MOORE),
        (22, None) => (&[2, 1, 32, 16, 8, 256, 128], Tiling::Hexagonal, HEXAGONAL),
        (22, Some(_)) => (&[256, 128, 32, 16, 8, 2, 1], Tiling::Hexagonal, HEXAGONAL),
        _ => (&[128, 32, 16, 8, 2], Tiling::Square, VON_NEUMANN),
    };
    let mut values: Vec<usize> = digits.chars().filter_map(|digit| BASE_64.find(digit)).collect();
    // Every table ends two bits into its last digit.
    values[digits.len() - 1] &= 0b11_0000;
    let bit = |number: usize| values[number / 6] >> (5 - number % 6) & 1 == 1;
    let count = within("the number of states", states.unwrap_or(2), 2..=256)? as u16;
    if bit(0) && states.is_some() {
        return invalid(NO_B0);
    }

    let digits: String = values.iter().map(|&value| &BASE_64[value..=value]).collect();
    let (family, rulestring) = match states {
        Some(states) => (Family::Generations, format!("MAP{digits}/{states}")),
        None => (Family::Map, format!("MAP{digits}")),
    };
    let block = MooreTable::new(count, |index| bit(MooreTable::digits(index, cells)));
    let definition = Definition::new(family, rulestring, count, block.kept_finite())
        .on(tiling)
        .saying("neighbours", in_words);
    Ok(saying_arrangements(definition, &block, cells.iter().sum()).saying_background(bit(0)))
}

/// Says how many of the arrangements of the cells in `mask` give birth and survival.
pub(super) fn saying_arrangements(definition: Definition, block: &MooreTable, mask: usize) -> Definition {
    let all = || (0..512).filter(|index| index & !(mask & MooreTable::MOORE) == 0);
    let when = |centre: usize| {
        let count = all().filter(|index| block.lives(index | centre)).count();
        (count > 0).then(|| format!("{count} of the {} arrangements of its neighbours", all().count()))
    };
    definition.saying_when(when(0), when(MooreTable::CENTRE))
}
