//! Lists of counts for birth and survival: Life-like, isotropic and Generations rules, on every flat tiling.
//!
//! | Spelling | |
//! |---|---|
//! | `B3/S23`, `s23b3`, `23/3` | with no letters, survival comes first |
//! | `2,3/3,4,6` | Carter Bays's, also survival first |
//! | `B2-a/S12` | with Hensel's letters |
//! | `345/2/4`, `B2/S345/C4`, `g4b2s345` | with a number of states |
//! | `B2/S34H`, `345/2/4L` | with an ending, which says who the neighbours are |

use nom::bytes::complete::take_while;
use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::hensel::Blocks;
use super::{HEXAGONAL, MOORE, ParseFailure, Parsed, VON_NEUMANN, invalid, number, within};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{CountSet, Decay, MooreTable, Neighbourhood};

/// The digits for the counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

/// Each ending, its tiling, its neighbours in words, and a picture of them: five columns of three rows.
/// A pentagon's depend on its place, so it has none.
const ENDINGS: [(&str, Tiling, &str, &str); 11] = [
    ("", Tiling::Square, MOORE, ".ooo. .o.o. .ooo."),
    ("V", Tiling::Square, VON_NEUMANN, "..o.. .o.o. ..o.."),
    ("H", Tiling::Hexagonal, HEXAGONAL, ".oo.. .o.o. ..oo."),
    ("P", Tiling::Pentagonal, "the 7 pentagons that share a side or a corner", ""),
    ("L", Tiling::Triangular, "the 12 triangles that share a side or a corner", "ooooo oo.oo .ooo."),
    ("LE", Tiling::Triangular, "the 3 triangles that share a side", "..o.. .o.o. ....."),
    ("LV", Tiling::Triangular, "the 9 triangles that share only a corner", "oo.oo o...o .ooo."),
    ("LI", Tiling::Triangular, "the 6 inner triangles", "o.o.o .o.o. ..o.."),
    ("LO", Tiling::Triangular, "the 6 outer triangles", ".o.o. o...o .o.o."),
    ("LB", Tiling::Triangular, "the 9 triangles of the biohazard sign", ".ooo. oo.oo .o.o."),
    ("LR", Tiling::Triangular, "the 3 triangles of the radiation sign", "o...o ..... ..o.."),
];

/// The parts of a rule in lower case, not yet understood.
struct Parts<'a> {
    birth: &'a str,
    survival: &'a str,
    states: Option<i64>,
    ending: &'a str,
}

fn split(text: &str) -> Parsed<Parts<'_>> {
    fn list(input: &str) -> IResult<&str, (Option<char>, &str)> {
        (opt(one_of("bs")), take_while(|c: char| c.is_ascii_digit() || ",-aceijknqrtwxyz".contains(c)))
            .parse(input)
    }
    let slash = || one_of("/_");
    let leading_states = delimited(char('g'), number, opt(slash()));
    let trailing_states = preceded((slash(), opt(one_of("cg"))), number);
    let (_, (leading, first, between, second, trailing, ending)) =
        (opt(leading_states), list, opt(slash()), list, opt(trailing_states), rest).parse(text)?;
    let (birth, survival) = match (first.0, second.0) {
        (None, None) if between.is_none() => return Err(ParseFailure::NoMatch),
        (Some('b'), None | Some('s')) | (None, Some('s')) => (first.1, second.1),
        (Some('s') | None, None | Some('b')) => (second.1, first.1),
        _ => return Err(ParseFailure::NoMatch),
    };
    let starts_well = |list: &str| list.chars().next().is_none_or(|first| DIGITS.contains(first));
    if !starts_well(birth) || !starts_well(survival) || leading.and(trailing).is_some() {
        return Err(ParseFailure::NoMatch);
    }
    Ok(Parts { birth, survival, states: leading.or(trailing), ending })
}

pub(super) fn parse(text: &str) -> Parsed {
    let lower_case = text.to_ascii_lowercase();
    let parts = split(&lower_case)?;
    let &(ending, tiling, in_words, picture) = ENDINGS
        .iter()
        .find(|entry| entry.0.eq_ignore_ascii_case(parts.ending))
        .ok_or(ParseFailure::NoMatch)?;
    let states = parts.states.map(|states| within("the number of states", states, 2..=256)).transpose()?;
    let spell = |birth: &str, survival: &str| match states {
        Some(states) => format!("{survival}/{birth}/{states}{ending}"),
        None => format!("B{birth}/S{survival}{ending}"),
    };
    let family = |two_state| if states.is_some() { Family::Generations } else { two_state };
    let count = states.unwrap_or(2) as u16;

    let is_letter = |c: char| {
        (c.is_ascii_alphabetic() || c == '-') && !(tiling == Tiling::Triangular && DIGITS.contains(c))
    };
    if [parts.birth, parts.survival].iter().any(|list| list.contains(is_letter)) {
        if !ending.is_empty() {
            return invalid("Hensel's letters are only for the 8 neighbours on squares");
        }
        let [birth, survival] = [Blocks::parse(parts.birth)?, Blocks::parse(parts.survival)?];
        let rulestring = spell(&birth.to_string(), &survival.to_string());
        if !rulestring.contains(|c: char| c.is_ascii_lowercase()) {
            return parse(&rulestring);
        }
        let block = MooreTable::new(count, |index| {
            if index & MooreTable::CENTRE == 0 { &birth } else { &survival }.contains(index)
        });
        if block.lives(0) && states.is_some() {
            return invalid(NO_B0);
        }
        return Ok(Definition::new(family(Family::Isotropic), rulestring, count, block.kept_finite())
            .saying("neighbours", in_words)
            .saying_when(birth.in_words(), survival.in_words())
            .saying_background(block.lives(0)));
    }

    let read = if text.contains(',') { numbers } else { digits };
    let decay = Decay { birth: read(parts.birth)?, survival: read(parts.survival)?, states: count };
    let neighbourhood = neighbourhood(tiling, picture);
    let size = neighbourhood.size();
    if let Some(most) = decay.birth.most().max(decay.survival.most()).filter(|&most| most > size) {
        return invalid(format!("the count {most} is out of range, since a cell has {size} neighbours"));
    }
    if decay.birth.contains(0) && states.is_some() {
        return invalid(NO_B0);
    }
    let written = |counts: &CountSet| {
        counts.members().filter_map(|count| DIGITS.chars().nth(count as usize)).collect::<String>()
    };
    let rulestring = spell(&written(&decay.birth), &written(&decay.survival));
    let has_birth_on_0 = decay.birth.contains(0);
    Ok(Definition::new(family(Family::LifeLike), rulestring, count, decay.clone().kept_finite(neighbourhood))
        .on(tiling)
        .saying("neighbours", in_words)
        .counting(decay)
        .saying_background(has_birth_on_0))
}

pub(super) const NO_B0: &str = "birth on 0 neighbours needs a rule of two states";

fn digits(list: &str) -> Parsed<CountSet> {
    list.chars()
        .map(|digit| DIGITS.find(digit).map(|count| count as i64).ok_or(ParseFailure::NoMatch))
        .collect()
}

fn numbers(list: &str) -> Parsed<CountSet> {
    let (_, counts) = all_consuming(opt(separated_list1(char(','), number))).parse(list)?;
    Ok(counts.into_iter().flatten().collect())
}

fn neighbourhood(tiling: Tiling, picture: &str) -> Neighbourhood {
    let drawn =
        || Neighbourhood::chosen([2, 1, 0], |[x, y, _]| picture.as_bytes()[(8 + 6 * y + x) as usize] == b'o');
    match tiling {
        Tiling::Pentagonal => tiling.touching(),
        Tiling::Triangular => drawn().on_triangles(),
        _ => drawn(),
    }
}
