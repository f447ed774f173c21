//! Hensel notation for isotropic non-totalistic rules, such as `2-a3ij4`.
//!
//! A letter after a count names one arrangement of that many neighbours, up to rotation and reflection.

use std::fmt;

use nom::character::complete::{alpha0, char, one_of};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::{IResult, Parser};

use super::{Parsed, invalid};
use crate::rule::definition::join_with_or;
use crate::rule::transition::MooreTable;

/// For 0 to 4 neighbours: each letter, with the canonical [`MooreTable`] index of its arrangement. For `n` from 5
/// to 8, a letter means the complement of its arrangement for `8 - n`.
#[rustfmt::skip]
const LETTERS: [&[(char, usize)]; 5] = [
    &[(' ', 0)],
    &[('c', 256), ('e', 128)],
    &[('a', 384), ('c', 320), ('e', 160), ('i', 130), ('k', 264), ('n', 257)],
    &[('a', 416), ('c', 324), ('e', 168), ('i', 448), ('j', 392), ('k', 266), ('n', 388), ('q', 385), ('r', 386), ('y', 322)],
    &[('a', 480), ('c', 325), ('e', 170), ('i', 390), ('j', 394), ('k', 396), ('n', 452), ('q', 417), ('r', 424), ('t', 450),
      ('w', 393), ('y', 389), ('z', 387)],
];

fn letters_for(count: usize) -> &'static [(char, usize)] {
    LETTERS[count.min(8 - count)]
}

/// The greatest index among the rotations and reflections of a block.
fn canonical_index(index: usize) -> usize {
    // The lists rearrange the nine index bits for a quarter turn and for a left-right reflection.
    let rotated = |index| MooreTable::gather_bits(index, &[4, 32, 256, 2, 16, 128, 1, 8, 64]);
    let reflected = |index| MooreTable::gather_bits(index, &[64, 128, 256, 8, 16, 32, 1, 2, 4]);
    let rotations = std::iter::successors(Some(index), |&index| Some(rotated(index))).take(4);
    rotations.map(|index| index.max(reflected(index))).fold(0, usize::max)
}

/// A set of neighbour arrangements: for each count from 0 to 8, one bit per letter in the order of [`LETTERS`].
pub(super) struct Arrangements([u16; 9]);

impl Arrangements {
    pub(super) fn parse(list: &str) -> Parsed<Self> {
        let parsed: IResult<_, _> =
            all_consuming(many0((one_of("0123456789"), opt(char('-')), alpha0))).parse(list);
        let mut sets = [0; 9];
        // For each count that has been seen, whether it had a minus sign.
        let mut had_minus = [None; 9];
        for (digit, minus, letters) in parsed?.1 {
            let count = usize::from(digit as u8 - b'0');
            if count > 8 {
                return invalid("the count 9 is out of range, since a cell has 8 neighbours");
            }
            let earlier_minus = had_minus[count].replace(minus.is_some());
            if earlier_minus.is_some_and(|earlier| earlier || minus.is_some()) {
                return invalid(format!("{digit} comes twice in one list, once with a minus sign"));
            }
            let mut named = 0;
            for letter in letters.chars() {
                let Some(bit) = letters_for(count).iter().position(|&(known, _)| known == letter) else {
                    return invalid(format!("there is no arrangement {digit}{letter} in Hensel's notation"));
                };
                named |= 1 << bit;
            }
            let all = (1 << letters_for(count).len()) - 1;
            sets[count] |= if minus.is_some() || letters.is_empty() { all & !named } else { named };
        }
        Ok(Self(sets))
    }

    /// Whether the set has the arrangement of neighbours in the block with this [`MooreTable`] index.
    pub(super) fn contains(&self, index: usize) -> bool {
        let count = (index & MooreTable::MOORE).count_ones() as usize;
        let at_most_four = if count > 4 { !index } else { index };
        let wanted = canonical_index(at_most_four & MooreTable::MOORE);
        let bit = letters_for(count).iter().position(|&(_, known)| known == wanted);
        bit.is_some_and(|bit| self.0[count] >> bit & 1 == 1)
    }

    /// The terms of the canonical form, each a count, whether it is negated, and its letters. A count with
    /// all of its arrangements is negated and has no letters.
    fn terms(&self) -> Vec<(usize, bool, String)> {
        let mut terms = Vec::new();
        for (count, &set) in self.0.iter().enumerate().filter(|&(_, &set)| set != 0) {
            let all = letters_for(count);
            // List the missing letters if that is shorter, allowing for the minus sign.
            let is_negated = set.count_ones() as usize > all.len().div_ceil(2) || all.len() == 1;
            let mut letters = String::new();
            for (bit, &(letter, _)) in all.iter().enumerate() {
                if (set >> bit & 1 == 1) != is_negated {
                    letters.push(letter);
                }
            }
            terms.push((count, is_negated, letters));
        }
        terms
    }

    /// Describes the set for `Rule::explain`. Returns `None` if the set is empty.
    pub(super) fn in_words(&self) -> Option<String> {
        let mut items = Vec::new();
        for (count, is_negated, letters) in self.terms() {
            items.push(match (is_negated, letters.as_str()) {
                (_, "") => count.to_string(),
                (true, _) => format!("{count} (not {letters})"),
                (false, _) => format!("{count} (only {letters})"),
            });
        }
        Some(join_with_or(&items)? + " live neighbours, by Hensel's letters")
    }
}

impl fmt::Display for Arrangements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, is_negated, letters) in self.terms() {
            let minus = if is_negated && !letters.is_empty() { "-" } else { "" };
            write!(f, "{count}{minus}{letters}")?;
        }
        Ok(())
    }
}
