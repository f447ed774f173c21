//! Splits a soup search into equal parts, to run on several machines.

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

/// The start of the comment that marks the first soup of a shard.
const COMMENT_PREFIX: &str = "shard ";

/// One of the ranges of consecutive soups into which a search is split. It prints as `2/8 of 1000`.
///
/// The first soup of a shard carries that text in a comment, so that a tally of the results can tell what is missing.
///
/// ```
/// let shard: life_core::Shard = "2/8 of 1000".parse()?;
/// assert_eq!(shard.numbers(), 125..250);
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
    pub(crate) total: u128,
}

impl Shard {
    /// Shard `index` of `count` in a search of `total` soups. Returns `None` unless `index` is in `1..=count`.
    pub fn new(index: u64, count: u64, total: u128) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count, total })
    }

    /// The numbers of this shard's soups. If the soups do not divide evenly, the first shards have one more each.
    pub fn numbers(self) -> Range<u128> {
        let (base_size, larger_shards) = self.division();
        let soups_in_first = |shards: u64| base_size * u128::from(shards) + larger_shards.min(shards.into());
        soups_in_first(self.index - 1)..soups_in_first(self.index)
    }

    /// The shard of the same search that contains soup `number`, or the last shard if none does.
    pub(crate) fn containing(self, number: u128) -> Self {
        let (base_size, larger_shards) = self.division();
        let shards_before = if number < larger_shards * base_size + larger_shards {
            number / (base_size + 1)
        } else {
            (number - larger_shards) / base_size.max(1)
        };
        Self { index: shards_before.min(u128::from(self.count) - 1) as u64 + 1, ..self }
    }

    /// The number of soups that every shard has, and the number of shards that have one more.
    fn division(self) -> (u128, u128) {
        (self.total / u128::from(self.count), self.total % u128::from(self.count))
    }

    /// Marks `pattern` as the first soup of this shard.
    pub fn mark(self, pattern: &mut Pattern) {
        pattern.metadata.comments.push(format!("{COMMENT_PREFIX}{self}"));
    }

    /// Removes the comment that [`mark`](Self::mark) added to `pattern`, if any, and returns its shard.
    pub fn take_from(pattern: &mut Pattern) -> Option<Self> {
        let comments = &mut pattern.metadata.comments;
        let (index, shard) = comments
            .iter()
            .enumerate()
            .find_map(|(index, text)| Some((index, text.strip_prefix(COMMENT_PREFIX)?.parse().ok()?)))?;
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
