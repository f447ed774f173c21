//! Life-like notation: `B3/S23`, `b3s23`, `S23/B3` and, survival first, `23/3`.

use std::fmt;

use nom::character::complete::{char, digit0, one_of};
use nom::combinator::{all_consuming, opt};
use nom::{IResult, Parser};

use super::RuleError;
use super::transition::{Totalistic, Transition};
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LifeLike(Totalistic);

/// Digits, and the letter before them if there is one, in upper case.
type Part<'a> = (Option<char>, &'a str);

fn part(input: &str) -> IResult<&str, Part<'_>> {
    (opt(one_of("BbSs").map(|letter| letter.to_ascii_uppercase())), digit0).parse(input)
}

impl LifeLike {
    pub(super) const CONWAY: Self = Self(Totalistic::CONWAY);

    /// `None` if the text is not in this notation at all. It must not be digits alone.
    pub(super) fn parse(text: &str) -> Option<Result<Self, RuleError>> {
        let (_, (first, _, second)) = all_consuming((part, opt(char('/')), part)).parse(text).ok()?;
        let (birth, survival) = match (first.0, second.0) {
            (Some('B'), None | Some('S')) | (None, Some('S')) => (first.1, second.1),
            (Some('S') | None, None | Some('B')) => (second.1, first.1),
            _ => return None,
        };
        Some(Self::from_digits(text, birth, survival))
    }

    /// The rule with these two lists. `text` is what the user wrote, for messages.
    pub(super) fn from_digits(text: &str, birth: &str, survival: &str) -> Result<Self, RuleError> {
        let set = |digits: &str| digits.bytes().fold(0, |set, digit| set | 1 << (digit - b'0'));
        let counts = Totalistic { birth: set(birth), survival: set(survival) };
        if (counts.birth | counts.survival) >> 9 != 0 {
            return Err(RuleError::TooManyNeighbours { text: excerpt(text) });
        }
        if counts.next(false, 0) {
            return Err(RuleError::unsupported(text, "rules with birth on 0 neighbours (B0)"));
        }
        Ok(Self(counts))
    }

    pub(super) fn transition(self) -> Transition {
        Transition::Totalistic(self.0)
    }

    pub(super) fn survival_first(self) -> String {
        let digits = |set| members(set).map(|count| count.to_string()).collect::<String>();
        format!("{}/{}", digits(self.0.survival), digits(self.0.birth))
    }

    pub(super) fn explain(self) -> [(&'static str, String); 3] {
        let birth = match in_words(self.0.birth) {
            Some(counts) => format!("a dead cell is born with {counts}"),
            None => "no cell is ever born".to_owned(),
        };
        let survival = match in_words(self.0.survival) {
            Some(counts) => format!("a live cell survives with {counts}"),
            None => "no cell survives to the next generation".to_owned(),
        };
        let neighbours = "the 8 cells that share a side or a corner (Moore)".to_owned();
        [("neighbours", neighbours), ("birth", birth), ("survival", survival)]
    }
}

fn members(set: u16) -> impl Iterator<Item = u16> {
    (0..=8).filter(move |count| set >> count & 1 == 1)
}

/// "2 or 3 live neighbours"
fn in_words(set: u16) -> Option<String> {
    let counts: Vec<_> = members(set).map(|count| count.to_string()).collect();
    Some(match counts.split_last()? {
        (only, []) if only == "1" => "1 live neighbour".to_owned(),
        (only, []) => format!("{only} live neighbours"),
        (last, others) => format!("{} or {last} live neighbours", others.join(", ")),
    })
}

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mark, set) in [("B", self.0.birth), ("/S", self.0.survival)] {
            f.write_str(mark)?;
            members(set).try_for_each(|count| write!(f, "{count}"))?;
        }
        Ok(())
    }
}
