//! The ways to write a rule. Each file reads one into a [`Definition`], with its canonical spelling.
//!
//! To add a notation, write its `parse` and list it in [`UNPREFIXED`] or [`PREFIXED`].

mod birth_survival;
mod cyclic;
pub(super) mod digits;
mod fields;
pub(super) mod general;
mod hensel;
mod history;
pub(super) mod larger_than_life;
mod line_binary;
mod line_totalistic;
mod map;
mod margolus;
mod neumann;
mod shape;
mod table;
mod three_d;
mod user;
mod vote;
mod weighted;
mod wolfram;

use std::ops::RangeInclusive;

use nom::character::complete::digit1;
use nom::{IResult, Parser};

use super::definition::Definition;
use super::family::Family;
use super::transition::{CountSet, Decay, MooreTable, Totalistic};

/// Why a text was not read.
#[derive(Debug)]
pub(super) enum ParseFailure {
    /// It is not in this notation at all.
    NoMatch,
    /// It is, but for this fault.
    Invalid(String),
}

impl<E> From<nom::Err<E>> for ParseFailure {
    fn from(_: nom::Err<E>) -> Self {
        Self::NoMatch
    }
}

pub(super) type Parsed<T = Definition> = Result<T, ParseFailure>;
type Notation = fn(&str) -> Parsed;

/// The notations that are known by their form.
const UNPREFIXED: [Notation; 6] = [
    history::parse,
    birth_survival::parse,
    map::parse,
    wolfram::parse,
    larger_than_life::parse,
    three_d::parse,
];

/// MCell's notations, which a prefix tells apart, each with an example.
const PREFIXED: [(Family, Notation, &str); 13] = [
    (Family::LifeLike, birth_survival::parse, "23/3"),
    (Family::Generations, birth_survival::parse, "345/2/4"),
    (Family::Larger, larger_than_life::parse_mcell, "R5,C0,M1,S34..58,B34..45,NM"),
    (Family::Vote, vote::parse, "56789"),
    (Family::Weighted, weighted::parse, "NW0,NN2,ME1,HI0,RS2,RS3,RB3"),
    (Family::Table, table::parse, "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"),
    (Family::Cyclic, cyclic::parse, "R1/T3/C3/NM"),
    (Family::LineTotalistic, line_totalistic::parse, "R2,C0,M1,S1,B2"),
    (Family::LineBinary, line_binary::parse, "R1,W6E"),
    (Family::Neumann, neumann::parse, "201101001100101101001011001101001"),
    (Family::General, general::parse, "C0,NN,S16b,B4ab3ab7a"),
    (Family::Margolus, margolus::parse, "MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"),
    (Family::User, user::parse, "RUG,C64,I1"),
];

/// Conway's Life.
pub(super) fn life() -> Definition {
    let decay = Decay { birth: CountSet::new([3..=3]), survival: CountSet::new([2..=3]), states: 2 };
    let block = MooreTable::new(2, |index| Totalistic::CONWAY.lives(index, MooreTable::MOORE));
    Definition::new(Family::LifeLike, "B3/S23".into(), 2, block).saying("neighbours", MOORE).counting(decay)
}

/// Reads a rule whose form says what it is.
pub(super) fn parse(text: &str) -> Parsed {
    let mut results = UNPREFIXED.iter().map(|parse| parse(text));
    results.find(|result| !matches!(result, Err(ParseFailure::NoMatch))).unwrap_or(Err(ParseFailure::NoMatch))
}

/// Reads what follows a family's prefix.
pub(super) fn parse_as(family: Family, text: &str) -> Parsed {
    let (_, parse, example) = PREFIXED.iter().find(|entry| entry.0 == family).ok_or(ParseFailure::NoMatch)?;
    match parse(text) {
        Err(ParseFailure::NoMatch) => {
            invalid(format!("expected the name of a {} rule, or a spelling such as {example}", family.name()))
        }
        result => result,
    }
}

/// What a text with no prefix is in each of MCell's notations that it could be in.
pub(super) fn guesses(text: &str) -> impl Iterator<Item = Parsed> {
    PREFIXED
        .iter()
        .map(move |(_, parse, _)| parse(text))
        .filter(|result| !matches!(result, Err(ParseFailure::NoMatch)))
}

fn invalid<T>(why: impl Into<String>) -> Parsed<T> {
    Err(ParseFailure::Invalid(why.into()))
}

/// Digits. A number too large for any rule is held at 10^15, to be refused as out of range.
pub(super) fn number(input: &str) -> IResult<&str, i64> {
    const TOO_LARGE: i64 = 10_i64.pow(15);
    digit1
        .map(|digits: &str| digits.parse().map_or(TOO_LARGE, |number: i64| number.min(TOO_LARGE)))
        .parse(input)
}

/// `value`, which is of the thing called `what`, unless it is outside `limits`.
fn within(what: &str, value: i64, limits: RangeInclusive<i64>) -> Parsed<i64> {
    if limits.contains(&value) {
        return Ok(value);
    }
    invalid(format!("{what} must be from {} to {}", limits.start(), limits.end()))
}

/// A number of states in which 0 and 1 mean 2.
fn state_count(written: i64) -> Parsed<u16> {
    Ok(within("the number of states", written, 0..=256)?.max(2) as u16)
}

/// How such a number is written back.
fn written_states(states: u16) -> u16 {
    if states == 2 { 0 } else { states }
}

const MOORE: &str = "the 8 cells that share a side or a corner (Moore)";
const VON_NEUMANN: &str = "the 4 cells that share a side (von Neumann)";
const HEXAGONAL: &str = "the 6 hexagons that share a side";
