//! Hensel notation for isotropic non-totalistic rules, such as `2-a3ij4`, and its hexagonal form, such as `2o3-m`.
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
use crate::rule::transition::block::BlockNeighbourhood;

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

/// The same for 0 to 3 hexagonal neighbours. The letters stand for ortho, meta and para, as on a benzene ring.
const HEXAGONAL_LETTERS: [&[(char, usize)]; 4] = [
    &[(' ', 0)],
    &[(' ', 256)],
    &[('o', 384), ('m', 264), ('p', 257)],
    &[('o', 416), ('m', 386), ('p', 266)],
];

/// The letters for `count` neighbours. The von Neumann neighbourhood has none, so each count is one arrangement.
fn letters_for(neighbourhood: BlockNeighbourhood, count: usize) -> &'static [(char, usize)] {
    let at_most_half = count.min(neighbourhood.size() - count);
    match neighbourhood {
        BlockNeighbourhood::Moore => LETTERS[at_most_half],
        BlockNeighbourhood::Hexagonal => HEXAGONAL_LETTERS[at_most_half],
        BlockNeighbourhood::VonNeumann => LETTERS[0],
    }
}

/// The number of live neighbours in the block `index`, and the position of its letter among that count's letters.
fn count_and_letter(neighbourhood: BlockNeighbourhood, index: usize) -> (usize, usize) {
    let count = neighbourhood.count(index);
    let at_most_half = if 2 * count > neighbourhood.size() { !index } else { index };
    let wanted = neighbourhood.canonical_index(at_most_half & neighbourhood.mask());
    let letter = letters_for(neighbourhood, count).iter().position(|&(_, known)| known == wanted);
    (count, letter.unwrap_or(0))
}

/// A set of neighbour arrangements.
pub(super) struct Arrangements {
    neighbourhood: BlockNeighbourhood,
    /// For each count, one bit per letter in the order of [`letters_for`].
    sets: [u16; 9],
}

impl Arrangements {
    pub(super) fn parse(list: &str, neighbourhood: BlockNeighbourhood) -> Parsed<Self> {
        let parsed: IResult<_, _> =
            all_consuming(many0((one_of("0123456789"), opt(char('-')), alpha0))).parse(list);
        let mut sets = [0; 9];
        // For each count that has been seen, whether it had a minus sign.
        let mut had_minus = [None; 9];
        for (digit, minus, letters) in parsed?.1 {
            let count = usize::from(digit as u8 - b'0');
            let size = neighbourhood.size();
            if count > size {
                return invalid(format!(
                    "the count {count} is out of range, since a cell has {size} neighbours"
                ));
            }
            let earlier_minus = had_minus[count].replace(minus.is_some());
            if earlier_minus.is_some_and(|earlier| earlier || minus.is_some()) {
                return invalid(format!("{digit} comes twice in one list, once with a minus sign"));
            }
            let known_letters = letters_for(neighbourhood, count);
            let mut named = 0;
            for letter in letters.chars() {
                let Some(bit) = known_letters.iter().position(|&(known, _)| known == letter) else {
                    let place = match neighbourhood {
                        BlockNeighbourhood::Hexagonal => "on hexagons, where 2, 3 and 4 take o, m and p",
                        _ => "in Hensel's notation",
                    };
                    return invalid(format!("there is no arrangement {digit}{letter} {place}"));
                };
                named |= 1 << bit;
            }
            let all = (1 << known_letters.len()) - 1;
            sets[count] |= if minus.is_some() || letters.is_empty() { all & !named } else { named };
        }
        Ok(Self { neighbourhood, sets })
    }

    /// The arrangements for which `lives` holds, given the [`MooreTable`] index of the neighbours.
    pub(super) fn from_fn(neighbourhood: BlockNeighbourhood, lives: impl Fn(usize) -> bool) -> Self {
        let mut sets = [0; 9];
        for index in (0..512).filter(|&index| index & MooreTable::CENTRE == 0 && lives(index)) {
            let (count, letter) = count_and_letter(neighbourhood, index);
            sets[count] |= 1 << letter;
        }
        Self { neighbourhood, sets }
    }

    /// Whether the set has the arrangement of neighbours in the block with this [`MooreTable`] index.
    pub(super) fn contains(&self, index: usize) -> bool {
        let (count, letter) = count_and_letter(self.neighbourhood, index);
        self.sets[count] >> letter & 1 == 1
    }

    /// The terms of the canonical form, each a count, whether it is negated, and its letters. A count with
    /// all of its arrangements is negated and has no letters.
    fn terms(&self) -> Vec<(usize, bool, String)> {
        let mut terms = Vec::new();
        for (count, &set) in self.sets.iter().enumerate().filter(|&(_, &set)| set != 0) {
            let all = letters_for(self.neighbourhood, count);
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
        let letters = match self.neighbourhood {
            BlockNeighbourhood::Hexagonal => "where o is adjacent, m is two steps apart and p is opposite",
            _ => "by Hensel's letters",
        };
        Some(format!("{} live neighbours, {letters}", join_with_or(&items)?))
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
