//! Alan Hensel's letters, which tell apart the arrangements of a number of neighbours: `2-a3ij4`.

use std::fmt;

use nom::character::complete::{alpha0, char, one_of};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::{IResult, Parser};

use super::{Parsed, invalid};
use crate::rule::definition::any_of;
use crate::rule::transition::MooreTable;

/// For 0 to 4 neighbours, each letter with the index of one of its blocks. The others are its turns and
/// mirror images. For 5 to 8, a letter stands for the complement of what it does for 3 to 0.
#[rustfmt::skip]
const CLASSES: [&[(char, usize)]; 5] = [
    &[(' ', 0)],
    &[('c', 256), ('e', 128)],
    &[('a', 384), ('c', 320), ('e', 160), ('i', 130), ('k', 264), ('n', 257)],
    &[('a', 416), ('c', 324), ('e', 168), ('i', 448), ('j', 392), ('k', 266), ('n', 388), ('q', 385), ('r', 386), ('y', 322)],
    &[('a', 480), ('c', 325), ('e', 170), ('i', 390), ('j', 394), ('k', 396), ('n', 452), ('q', 417), ('r', 424), ('t', 450),
      ('w', 393), ('y', 389), ('z', 387)],
];

fn classes(count: usize) -> &'static [(char, usize)] {
    CLASSES[count.min(8 - count)]
}

/// The greatest index among the turns and mirror images of a block, which the table above lists.
fn representative(index: usize) -> usize {
    let turned = |index| MooreTable::digits(index, &[4, 32, 256, 2, 16, 128, 1, 8, 64]);
    let mirrored = |index| MooreTable::digits(index, &[64, 128, 256, 8, 16, 32, 1, 2, 4]);
    let turns = std::iter::successors(Some(index), |&index| Some(turned(index))).take(4);
    turns.map(|index| index.max(mirrored(index))).fold(0, usize::max)
}

/// A set of arrangements of neighbours: for each count, a bit for each of its classes.
pub(super) struct Blocks([u16; 9]);

impl Blocks {
    pub(super) fn parse(list: &str) -> Parsed<Self> {
        let parsed: IResult<_, _> =
            all_consuming(many0((one_of("0123456789"), opt(char('-')), alpha0))).parse(list);
        let (mut sets, mut has_minus) = ([0; 9], [None; 9]);
        for (digit, minus, letters) in parsed?.1 {
            let count = usize::from(digit as u8 - b'0');
            if count > 8 {
                return invalid("the count 9 is out of range, since a cell has 8 neighbours");
            }
            if has_minus[count].replace(minus.is_some()).is_some_and(|before| before || minus.is_some()) {
                return invalid(format!("{digit} comes twice in one list, once with a minus sign"));
            }
            let mut named = 0;
            for letter in letters.chars() {
                let Some(class) = classes(count).iter().position(|class| class.0 == letter) else {
                    return invalid(format!("there is no arrangement {digit}{letter} in Hensel's notation"));
                };
                named |= 1 << class;
            }
            let all = (1 << classes(count).len()) - 1;
            sets[count] |= if minus.is_some() || letters.is_empty() { all & !named } else { named };
        }
        Ok(Self(sets))
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        let count = (index & MooreTable::MOORE).count_ones() as usize;
        let wanted = representative(if count > 4 { !index } else { index } & MooreTable::MOORE);
        classes(count)
            .iter()
            .position(|class| class.1 == wanted)
            .is_some_and(|class| self.0[count] >> class & 1 == 1)
    }

    /// Each count that occurs, whether its letters are the ones left out, and the letters.
    fn items(&self) -> impl Iterator<Item = (usize, bool, String)> + '_ {
        self.0.iter().enumerate().filter(|&(_, &set)| set != 0).map(|(count, &set)| {
            let all = classes(count);
            let is_negated = set.count_ones() as usize > all.len().div_ceil(2) || all.len() == 1;
            let is_named = |&(class, _): &(usize, _)| (set >> class & 1 == 1) != is_negated;
            (count, is_negated, all.iter().enumerate().filter(is_named).map(|(_, class)| class.0).collect())
        })
    }

    pub(super) fn in_words(&self) -> Option<String> {
        let item = |(count, is_negated, letters): (usize, bool, String)| match (is_negated, letters.as_str())
        {
            (_, "") => count.to_string(),
            (true, _) => format!("{count} (not {letters})"),
            (false, _) => format!("{count} (only {letters})"),
        };
        any_of(&self.items().map(item).collect::<Vec<_>>())
            .map(|list| list + " live neighbours, by Hensel's letters")
    }
}

impl fmt::Display for Blocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items().try_for_each(|(count, is_negated, letters)| {
            write!(f, "{count}{}{letters}", if is_negated && !letters.is_empty() { "-" } else { "" })
        })
    }
}
