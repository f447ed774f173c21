//! B/S notation and its variants: Life-like, isotropic and Generations rules on every 2D tiling.
//!
//! | Example | Variant |
//! |---|---|
//! | `B3/S23`, `s23b3`, `23/3` | with no letters, survival comes first |
//! | `2,3/3,4,6` | Carter Bays's, also survival first |
//! | `B2-a/S12` | with Hensel's letters |
//! | `B2o/S2m34H` | with the letters for hexagons |
//! | `345/2/4`, `B2/S345/C4`, `g4b2s345` | with a number of states |
//! | `B2/S34H`, `345/2/4L` | with a suffix that selects the neighbourhood |

use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::hensel::Arrangements;
use super::{
    B0_NEEDS_TWO_STATES, HEXAGONAL_IN_WORDS, MOORE_IN_WORDS, ParseFailure, Parsed, VON_NEUMANN_IN_WORDS,
    check_range, invalid, number,
};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::block::BlockNeighbourhood;
use crate::rule::transition::{BirthSurvival, CountSet, MooreTable, Neighbourhood, Offset};

/// The digits for the counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

/// Each neighbourhood's suffix, tiling, description and picture. A picture has three rows of five cells, with `o`
/// for a neighbour. Pentagons have no picture, because their neighbours depend on their position.
const NEIGHBOURHOODS: [(&str, Tiling, &str, &str); 11] = [
    ("", Tiling::Square, MOORE_IN_WORDS, ".ooo. .o.o. .ooo."),
    ("V", Tiling::Square, VON_NEUMANN_IN_WORDS, "..o.. .o.o. ..o.."),
    ("H", Tiling::Hexagonal, HEXAGONAL_IN_WORDS, ".oo.. .o.o. ..oo."),
    ("P", Tiling::Pentagonal, "the 7 pentagons that share a side or a corner", ""),
    ("L", Tiling::Triangular, "the 12 triangles that share a side or a corner", "ooooo oo.oo .ooo."),
    ("LE", Tiling::Triangular, "the 3 triangles that share a side", "..o.. .o.o. ....."),
    ("LV", Tiling::Triangular, "the 9 triangles that share only a corner", "oo.oo o...o .ooo."),
    ("LI", Tiling::Triangular, "the 6 inner triangles", "o.o.o .o.o. ..o.."),
    ("LO", Tiling::Triangular, "the 6 outer triangles", ".o.o. o...o .o.o."),
    ("LB", Tiling::Triangular, "the 9 triangles of the biohazard sign", ".ooo. oo.oo .o.o."),
    ("LR", Tiling::Triangular, "the 3 triangles of the radiation sign", "o...o ..... ..o.."),
];

/// A lower-case rulestring, split into its parts.
struct Parts<'a> {
    birth: &'a str,
    survival: &'a str,
    /// The number of states, which only a Generations rule has.
    states: Option<i64>,
    /// The letters that select the neighbourhood.
    suffix: &'a str,
}

fn split(text: &str) -> Parsed<Parts<'_>> {
    fn list<'a>(input: &'a str, letters: &str) -> IResult<&'a str, (Option<char>, &'a str)> {
        let is_in_list = |c: char| c.is_ascii_digit() || letters.contains(c);
        (opt(one_of("bs")), take_while(is_in_list)).parse(input)
    }
    // Elsewhere `p` is the suffix for pentagons.
    let letters = if text.ends_with('h') { ",-aceijknqrtwxyzomp" } else { ",-aceijknqrtwxyz" };
    let list = |input| list(input, letters);
    let slash = || one_of("/_");
    let leading_states = delimited(char('g'), number, opt(slash()));
    let trailing_states = preceded((slash(), opt(one_of("cg"))), number);
    let (_, (leading, (first_letter, first), separator, (second_letter, second), trailing, suffix)) =
        (opt(leading_states), list, opt(slash()), list, opt(trailing_states), rest).parse(text)?;
    let (birth, survival) = match (first_letter, second_letter) {
        (None, None) if separator.is_none() => return Err(ParseFailure::NoMatch),
        (Some('b'), None | Some('s')) | (None, Some('s')) => (first, second),
        (Some('s') | None, None | Some('b')) => (second, first),
        _ => return Err(ParseFailure::NoMatch),
    };
    let starts_with_count = |list: &str| list.chars().next().is_none_or(|first| DIGITS.contains(first));
    if !starts_with_count(birth) || !starts_with_count(survival) || leading.and(trailing).is_some() {
        return Err(ParseFailure::NoMatch);
    }
    Ok(Parts { birth, survival, states: leading.or(trailing), suffix })
}

pub(super) fn parse(text: &str) -> Parsed {
    let lower_case = text.to_ascii_lowercase();
    let parts = split(&lower_case)?;
    let &(suffix, tiling, description, picture) = NEIGHBOURHOODS
        .iter()
        .find(|(suffix, ..)| suffix.eq_ignore_ascii_case(parts.suffix))
        .ok_or(ParseFailure::NoMatch)?;
    if let Some(states) = parts.states {
        check_range("the number of states", states, 2..=256)?;
    }
    // On triangles, x, y and z are the counts 10 to 12 and not Hensel's letters.
    let is_hensel = |c: char| {
        (c.is_ascii_alphabetic() || c == '-') && !(tiling == Tiling::Triangular && DIGITS.contains(c))
    };
    if parts.birth.contains(is_hensel) || parts.survival.contains(is_hensel) {
        let Some(block @ (BlockNeighbourhood::Moore | BlockNeighbourhood::Hexagonal)) =
            block_neighbourhood(suffix)
        else {
            return invalid(
                "letters after a count are only for the 8 neighbours on squares and the 6 on hexagons",
            );
        };
        let mut definition = parse_isotropic(&parts, block)?.with_tiling(tiling);
        if definition.counts.is_none() {
            definition.facts.insert(0, ("neighbours", description.into()));
        }
        return Ok(definition);
    }

    let parse_counts = if text.contains(',') { parse_number_list } else { parse_digit_list };
    let states = parts.states.unwrap_or(2) as u16;
    let counts =
        BirthSurvival { birth: parse_counts(parts.birth)?, survival: parse_counts(parts.survival)?, states };
    let neighbourhood = neighbourhood(tiling, picture);
    let size = neighbourhood.size();
    if let Some(largest) = counts.birth.largest().max(counts.survival.largest())
        && largest > size
    {
        return invalid(format!("the count {largest} is out of range, since a cell has {size} neighbours"));
    }
    let has_b0 = counts.birth.contains(0);
    if has_b0 && parts.states.is_some() {
        return invalid(B0_NEEDS_TWO_STATES);
    }
    let rulestring = format_counts(&counts, parts.states) + suffix;
    let family = if parts.states.is_some() { RuleFamily::Generations } else { RuleFamily::LifeLike };
    let mut definition =
        Definition::new(family, rulestring, states, counts.clone().emulate_b0(neighbourhood));
    if let Some(block) = block_neighbourhood(suffix) {
        let table = MooreTable::new(states, |index| {
            let condition = if index & MooreTable::CENTRE == 0 { &counts.birth } else { &counts.survival };
            condition.contains(block.count(index) as i64)
        });
        definition = definition.with_3x3_table(block, table);
    }
    Ok(definition
        .with_tiling(tiling)
        .with_explanation("neighbours", description)
        .with_neighbours(size, suffix)
        .with_counts(counts)
        .describe_background(has_b0))
}

/// The neighbourhood that a canonical suffix selects, if it fits in the 3x3 block.
fn block_neighbourhood(suffix: &str) -> Option<BlockNeighbourhood> {
    BlockNeighbourhood::ALL.into_iter().find(|neighbourhood| neighbourhood.suffix() == suffix)
}

/// The canonical rulestring of a table that is isotropic, or outer-totalistic on the von Neumann neighbourhood.
pub(in crate::rule) fn format(table: &MooreTable, neighbourhood: BlockNeighbourhood) -> String {
    let [birth, survival] = [0, MooreTable::CENTRE]
        .map(|centre| Arrangements::from_fn(neighbourhood, |index| table.lives(index | centre)).to_string());
    format_lists(&birth, &survival, (table.states > 2).then_some(table.states.into()))
        + neighbourhood.suffix()
}

/// Parses a rule whose lists use letters for arrangements of neighbours.
fn parse_isotropic(parts: &Parts<'_>, neighbourhood: BlockNeighbourhood) -> Parsed {
    let birth = Arrangements::parse(parts.birth, neighbourhood)?;
    let survival = Arrangements::parse(parts.survival, neighbourhood)?;
    let rulestring =
        format_lists(&birth.to_string(), &survival.to_string(), parts.states) + neighbourhood.suffix();
    // If the canonical form needs no letters, as for `B2ceaikn/S`, the rule is outer-totalistic.
    if !rulestring.contains(|c: char| c.is_ascii_lowercase()) {
        return parse(&rulestring);
    }
    let states = parts.states.unwrap_or(2) as u16;
    let table = MooreTable::new(states, |index| {
        let condition = if index & MooreTable::CENTRE == 0 { &birth } else { &survival };
        condition.contains(index)
    });
    let has_b0 = table.lives(0);
    if has_b0 && parts.states.is_some() {
        return invalid(B0_NEEDS_TWO_STATES);
    }
    let family = if parts.states.is_some() { RuleFamily::Generations } else { RuleFamily::Isotropic };
    Ok(Definition::new(family, rulestring, states, table.emulate_b0())
        .with_3x3_table(neighbourhood, table)
        .describe_conditions(birth.in_words(), survival.in_words())
        .describe_background(has_b0))
}

/// The canonical rulestring without a neighbourhood suffix: `B3/S23`, or `345/2/4` for a Generations rule.
fn format_lists(birth: &str, survival: &str, states: Option<i64>) -> String {
    match states {
        Some(states) => format!("{survival}/{birth}/{states}"),
        None => format!("B{birth}/S{survival}"),
    }
}

/// Like [`format_lists`], for plain counts.
pub(in crate::rule) fn format_counts(counts: &BirthSurvival, states: Option<i64>) -> String {
    format_lists(&format_digit_list(&counts.birth), &format_digit_list(&counts.survival), states)
}

fn format_digit_list(counts: &CountSet) -> String {
    counts.members().filter_map(|count| DIGITS.chars().nth(count as usize)).collect()
}

/// Parses counts of one character each, such as `236`.
fn parse_digit_list(list: &str) -> Parsed<CountSet> {
    list.chars()
        .map(|digit| DIGITS.find(digit).map(|count| count as i64).ok_or(ParseFailure::NoMatch))
        .collect()
}

/// Parses comma-separated counts, such as `2,3,10`.
fn parse_number_list(list: &str) -> Parsed<CountSet> {
    let (_, counts) = all_consuming(opt(separated_list1(char(','), number))).parse(list)?;
    Ok(counts.into_iter().flatten().collect())
}

/// The neighbourhood shown by a picture from [`NEIGHBOURHOODS`].
fn neighbourhood(tiling: Tiling, picture: &str) -> Neighbourhood {
    // A row is five cells and a space, and the centre is the third cell of the second row.
    const ROW_BYTES: i64 = 6;
    const CENTRE: i64 = ROW_BYTES + 2;
    let is_neighbour = |[x, y, _]: Offset| picture.as_bytes()[(CENTRE + ROW_BYTES * y + x) as usize] == b'o';
    let drawn = || Neighbourhood::filtered([2, 1, 0], is_neighbour);
    match tiling {
        Tiling::Pentagonal => tiling.adjacent_cells(),
        Tiling::Triangular => drawn().on_triangles(),
        _ => drawn(),
    }
}
