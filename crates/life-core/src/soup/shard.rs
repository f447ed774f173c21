//! Equal shares of a search, for several machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use nom::bytes::complete::tag;
use nom::character::complete::{char, u64 as number, u128 as total};
use nom::combinator::all_consuming;
use nom::{IResult, Parser};

use super::error::SoupError;
use crate::pattern::Pattern;
use crate::text::excerpt;

/// Starts the comment that marks the first soup of a shard.
const MARK: &str = "shard ";

/// One of several runs of consecutive soups that together are a search. It prints as `2/8 of 1000`.
///
/// Its first soup carries it as a comment, so that whoever adds up the results knows what to expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
    pub(crate) total: u128,
}

impl Shard {
    /// Shard `index` of `count`, from 1, of a search of `total` soups. `None` if there is no such shard.
    pub fn new(index: u64, count: u64, total: u128) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count, total })
    }

    /// The numbers of its soups. Where the shares cannot be equal, the first ones are larger.
    pub fn numbers(self) -> Range<u128> {
        let (each, spare) = self.shares();
        let after = |shards: u64| each * u128::from(shards) + spare.min(shards.into());
        after(self.index - 1)..after(self.index)
    }

    /// The shard of the same search that holds soup `number`.
    pub(crate) fn holding(self, number: u128) -> Self {
        let (each, spare) = self.shares();
        let before =
            if number < spare * each + spare { number / (each + 1) } else { (number - spare) / each.max(1) };
        Self { index: before.min(u128::from(self.count) - 1) as u64 + 1, ..self }
    }

    /// The soups that every shard has, and the number of shards that have one more.
    fn shares(self) -> (u128, u128) {
        (self.total / u128::from(self.count), self.total % u128::from(self.count))
    }

    /// Marks `pattern` as the first soup of this shard.
    pub fn mark(self, pattern: &mut Pattern) {
        pattern.metadata.comments.push(format!("{MARK}{self}"));
    }

    /// Takes the mark off a pattern, if it has one.
    pub fn take_from(pattern: &mut Pattern) -> Option<Self> {
        let comments = &mut pattern.metadata.comments;
        let (index, shard) = comments
            .iter()
            .enumerate()
            .find_map(|(index, text)| Some((index, text.strip_prefix(MARK)?.parse().ok()?)))?;
        comments.remove(index);
        Some(shard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{} of {}", self.index, self.count, self.total)
    }
}

impl FromStr for Shard {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        let parsed: IResult<_, _> =
            all_consuming((number, char('/'), number, tag(" of "), total)).parse(text);
        let shard = parsed.ok().and_then(|(_, (index, _, count, _, total))| Self::new(index, count, total));
        shard.ok_or_else(|| SoupError::Shard(excerpt(text)))
    }
}
