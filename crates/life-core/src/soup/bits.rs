//! Fills a soup of two states, 64 cells at a time.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;
use sha2::{Digest, Sha256};

use super::spec::{DEFAULT_DENSITY, Fill, SoupSpec, generator};
use crate::cells::{Builder, Word, low_bits};
use crate::geometry::Point;

/// A density is rounded to a whole number of these parts.
const FULL: u64 = 1 << 32;

/// `digits` is the number in decimal.
#[inline]
pub(super) fn fill(series: &SoupSpec, number: u128, digits: &str, corner: Point) -> Builder {
    let SoupSpec { fill, size, symmetry, depth, .. } = series;
    let (width, height) = (size.width(), size.height());
    let words_a_row = width.div_ceil(64) as usize;
    let mut rows = Rows { words: vec![0; words_a_row * (height * depth) as usize], words_a_row };
    match fill {
        Fill::Random { density, seed } => {
            let (mut random, density) =
                (generator(*seed, number), (density.unwrap_or(DEFAULT_DENSITY) * FULL as f64).round() as u64);
            rows.words.fill_with(|| random_word(&mut random, density));
        }
        Fill::Every { .. } if symmetry.is_trivial() && width <= 64 => {
            (0..).zip(&mut rows.words).for_each(|(y, row)| *row = (number >> (y * width)) as u64);
        }
        Fill::Every { free } => {
            let cells = (0..*depth).flat_map(|z| free.iter().map(move |&(x, y)| (x, z * height + y)));
            cells.enumerate().for_each(|(bit, (x, y))| rows.set(x, y, (number >> bit) as u64 & 1));
        }
        Fill::Catagolue { prefix } => {
            let hash = Sha256::new().chain_update(prefix).chain_update(digits).finalize();
            for (row, &bytes) in rows.words.iter_mut().zip(hash.as_chunks().0) {
                *row = u16::from_be_bytes(bytes).reverse_bits().into();
            }
        }
    }
    if !symmetry.is_trivial() {
        for (x, y) in (0..height * depth).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let (from_x, from_y) = symmetry.original(*size, x, y % height);
            rows.set(x, y, rows.get(from_x, y - y % height + from_y));
        }
    }

    let mut cells = Builder::with_capacity(rows.words.len() + height as usize);
    for (layer, z) in rows.words.chunks(words_a_row * height as usize).zip(corner.z as i32..) {
        for (row, y) in layer.chunks(words_a_row).zip(corner.y..) {
            for (word, x) in row.iter().zip((0..).step_by(64)) {
                cells.put_word(Word {
                    y,
                    x: corner.x + x as i64,
                    bits: word & low_bits(width - x),
                    z,
                    plane: 0,
                });
            }
        }
    }
    cells
}

/// The rows of every layer, each in whole words.
struct Rows {
    words: Vec<u64>,
    words_a_row: usize,
}

impl Rows {
    fn get(&self, x: u64, y: u64) -> u64 {
        self.words[y as usize * self.words_a_row + x as usize / 64] >> (x % 64) & 1
    }

    fn set(&mut self, x: u64, y: u64, bit: u64) {
        let word = &mut self.words[y as usize * self.words_a_row + x as usize / 64];
        *word = *word & !(1 << (x % 64)) | bit << (x % 64);
    }
}

/// 64 cells at once. Joining a word with a fair one by AND takes the chance p to p/2, and by OR to
/// (1 + p)/2, so the binary digits of the density, last first, say which to do.
fn random_word(random: &mut Xoshiro256PlusPlus, density: u64) -> u64 {
    if density == FULL {
        return u64::MAX;
    }
    (density.trailing_zeros()..FULL.ilog2()).fold(0, |word, digit| match density >> digit & 1 {
        1 => word | random.next_u64(),
        _ => word & random.next_u64(),
    })
}
