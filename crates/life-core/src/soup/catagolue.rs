//! Catagolue's soups, which are made from the 256 bits of a SHA-256 hash.
//!
//! The bits fill a 16x16 *quadrant*, row by row. A symmetric soup has that quadrant at its bottom right, and images
//! of it in some of the other corners. Where the centre is on a row or a column of cells, the quadrants overlap by
//! one cell, and a cell is live if it is live in either.
//!
//! apgsearch runs the left-right mirror image of that picture. See [`Orientation`].

use sha2::{Digest, Sha256};

use super::error::SoupError;
use super::symmetry::Symmetry;
use crate::geometry::{Point, Size};
use crate::rule::{Rule, Tiling};

const SIDE: u64 = 16;

/// The rows of a 16x16 square. Bit `x` of a row is the cell in column `x`.
type Quadrant = [u16; SIDE as usize];

/// Which way round a soup is. A soup's name fixes this, so that it gives the same cells under every rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Orientation {
    /// The first bit of the hash is on the left. Names start with `catagolue`.
    LeftToRight,
    /// The first bit is on the right, as in apgsearch. Names start with `apgsearch`.
    RightToLeft,
}

impl Orientation {
    /// apgsearch's orientation, unless `rule` runs a soup and its mirror image alike, or has a tiling that apgsearch
    /// does not run.
    pub(super) fn for_rule(rule: &Rule, size: Size) -> Self {
        let mirror = |point: Point| Point { x: size.width() as i64 - 1 - point.x, ..point };
        let is_in_apgsearch = matches!(rule.tiling(), Tiling::Square | Tiling::Hexagonal);
        if !is_in_apgsearch || rule.schedule().is_invariant_under(mirror, rule.states()) {
            Self::LeftToRight
        } else {
            Self::RightToLeft
        }
    }
}

/// Reflects the soup that [`fill`] wrote from left to right. Only rows of one word have padding.
pub(super) fn mirror(size: Size, words: &mut [u64]) {
    let padding = size.width().next_multiple_of(64) - size.width();
    for row in words.chunks_mut(size.width().div_ceil(64) as usize) {
        row.reverse();
        row.iter_mut().for_each(|word| *word = word.reverse_bits() >> padding);
    }
}

/// The size of the soups of a symmetry.
pub(super) fn size(symmetry: Symmetry) -> Result<Size, SoupError> {
    const OVERLAPPING: u64 = 2 * SIDE - 1;
    const ABUTTING: u64 = 2 * SIDE;
    let (width, height) = match symmetry.name() {
        _ if symmetry.is_trivial() => return symmetry.fit(Size::square(16)),
        "D2_x" => (SIDE, SIDE),
        "D2_+1" => (SIDE, OVERLAPPING),
        "D2_+2" => (SIDE, ABUTTING),
        name if name.ends_with('1') => (OVERLAPPING, OVERLAPPING),
        name if name.ends_with('2') => (ABUTTING, OVERLAPPING),
        _ => (ABUTTING, ABUTTING),
    };
    Size::new(width, height).ok_or(SoupError::Shape { symmetry: symmetry.name(), size: Size::square(16) })
}

/// Writes the soup whose seed is `prefix` and `digits` into `words`, which are its empty rows, each padded to whole
/// words.
pub(super) fn fill(prefix: &str, digits: &str, symmetry: Symmetry, size: Size, words: &mut [u64]) {
    let hash = Sha256::new().chain_update(prefix).chain_update(digits).finalize();
    // The most significant bit of each byte is on the left.
    let quadrant: Quadrant =
        std::array::from_fn(|row| u16::from_be_bytes([hash[2 * row], hash[2 * row + 1]]).reverse_bits());
    if symmetry.is_trivial() {
        let pieces_per_word = quadrant.len() / words.len();
        for (word, pieces) in words.iter_mut().zip(quadrant.chunks(pieces_per_word)) {
            *word = pieces.iter().rfold(0, |word, &piece| word << SIDE | u64::from(piece));
        }
        return;
    }
    let (right, left) = lower_quadrants(quadrant, symmetry, prefix);
    let is_mirrored_once = symmetry.name().starts_with("D2_+");
    for (y, (right, left)) in right.into_iter().zip(left).enumerate() {
        let row = u64::from(right) << (size.width() - SIDE) | u64::from(left.reverse_bits());
        let lower_y = words.len() - quadrant.len() + y;
        words[lower_y] |= row;
        // The upper half is the lower half reflected, or else turned.
        if size.height() > SIDE {
            let reversed = row.reverse_bits() >> (u64::from(u64::BITS) - size.width());
            words[words.len() - 1 - lower_y] |= if is_mirrored_once { row } else { reversed };
        }
    }
}

/// The bottom-right quadrant, and the bottom-left one before its reflection.
fn lower_quadrants(quadrant: Quadrant, symmetry: Symmetry, prefix: &str) -> (Quadrant, Quadrant) {
    const EMPTY: Quadrant = [0; SIDE as usize];
    match symmetry.name() {
        "D2_x" => (mirrored_upper_triangle(quadrant), EMPTY),
        // apgsearch transposes this one soup, unless the seed starts with `l_`.
        "C2_2" if !prefix.starts_with("l_") => (transposed(quadrant), EMPTY),
        "C4_1" | "C4_4" => (quadrant, transposed(quadrant)),
        "D4_+1" | "D4_+2" | "D4_+4" => (quadrant, quadrant),
        "D4_x1" | "D4_x4" => {
            (mirrored_upper_triangle(quadrant), mirrored_upper_triangle(transposed(quadrant)))
        }
        "D8_1" | "D8_4" => (mirrored_upper_triangle(quadrant), mirrored_upper_triangle(quadrant)),
        _ => (quadrant, EMPTY),
    }
}

fn transposed(quadrant: Quadrant) -> Quadrant {
    std::array::from_fn(|x| quadrant.iter().rfold(0, |column, row| column << 1 | row >> x & 1))
}

/// The cells with x >= y, and their mirror images in the diagonal.
fn mirrored_upper_triangle(quadrant: Quadrant) -> Quadrant {
    let upper: Quadrant = std::array::from_fn(|y| quadrant[y] & u16::MAX << y);
    let lower = transposed(upper);
    std::array::from_fn(|y| upper[y] | lower[y])
}
