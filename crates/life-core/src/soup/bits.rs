//! Fills a two-state soup, 64 cells at a time.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use super::catagolue::{self, Orientation};
use super::spec::{DEFAULT_DENSITY, Fill, SoupSpec, soup_rng};
use super::symmetry::Symmetry;
use crate::cells::{Builder, Word, low_bits};
use crate::geometry::{Point, Size};

/// A density of 1, in the fixed-point form with 32 binary places that [`random_word`] takes.
const FULL_DENSITY: u64 = 1 << 32;

/// The cells of soup `number`, placed at `corner`. `digits` is `number` in decimal.
#[inline]
pub(super) fn fill(spec: &SoupSpec, number: u128, digits: &str, corner: Point) -> Builder {
    let SoupSpec { ref fill, size, symmetry, depth, .. } = *spec;
    let mut bitmap = Bitmap::new(size, depth);
    match fill {
        Fill::Random { density, seed } => {
            let mut rng = soup_rng(*seed, number);
            let density = (density.unwrap_or(DEFAULT_DENSITY) * FULL_DENSITY as f64).round() as u64;
            bitmap.words.fill_with(|| random_word(&mut rng, density));
        }
        // With no symmetry and one word to a row, each row is a slice of the number's bits.
        Fill::Exhaustive { .. } if symmetry.is_trivial() && size.width() <= 64 => {
            for (y, row) in (0..).zip(&mut bitmap.words) {
                *row = (number >> (y * size.width())) as u64;
            }
        }
        Fill::Exhaustive { free_cells } => {
            let mut bits = number;
            for z in 0..depth {
                for &(x, y) in free_cells {
                    bitmap.set(x, z * size.height() + y, bits as u64 & 1);
                    bits >>= 1;
                }
            }
        }
        Fill::Catagolue { prefix, orientation } => {
            catagolue::fill(prefix, digits, symmetry, size, &mut bitmap.words);
            if *orientation == Some(Orientation::RightToLeft) {
                catagolue::mirror(size, &mut bitmap.words);
            }
            return bitmap.to_builder(corner);
        }
    }
    if !symmetry.is_trivial() {
        bitmap.symmetrise(symmetry);
    }
    bitmap.to_builder(corner)
}

/// The rows of every layer, one layer after another. Each row is padded to whole words with arbitrary bits.
struct Bitmap {
    words: Vec<u64>,
    words_per_row: usize,
    size: Size,
    depth: u64,
}

impl Bitmap {
    #[inline]
    fn new(size: Size, depth: u64) -> Self {
        let words_per_row = size.width().div_ceil(64) as usize;
        Self { words: vec![0; words_per_row * (size.height() * depth) as usize], words_per_row, size, depth }
    }

    fn get(&self, x: u64, row: u64) -> u64 {
        self.words[row as usize * self.words_per_row + x as usize / 64] >> (x % 64) & 1
    }

    fn set(&mut self, x: u64, row: u64, bit: u64) {
        let word = &mut self.words[row as usize * self.words_per_row + x as usize / 64];
        *word = *word & !(1 << (x % 64)) | bit << (x % 64);
    }

    /// Overwrites each cell with its representative under `symmetry`, in every layer.
    fn symmetrise(&mut self, symmetry: Symmetry) {
        for z in 0..self.depth {
            let first_row = z * self.size.height();
            for y in 0..self.size.height() {
                for x in 0..self.size.width() {
                    let (source_x, source_y) = symmetry.representative(self.size, x, y);
                    self.set(x, first_row + y, self.get(source_x, first_row + source_y));
                }
            }
        }
    }

    /// The cells without the padding, placed at `corner`.
    #[inline]
    fn to_builder(&self, corner: Point) -> Builder {
        let height = self.size.height() as usize;
        // A row that is not aligned spills into one more word.
        let mut builder = Builder::with_capacity(self.words.len() + height);
        for (layer, z) in self.words.chunks(self.words_per_row * height).zip(corner.z as i32..) {
            for (row, y) in layer.chunks(self.words_per_row).zip(corner.y..) {
                for (word, x) in row.iter().zip((0..).step_by(64)) {
                    let bits = word & low_bits(self.size.width() - x);
                    builder.put_word(Word { y, x: corner.x + x as i64, bits, z, plane: 0 });
                }
            }
        }
        builder
    }
}

/// 64 random bits, each set with probability `density / FULL_DENSITY`.
///
/// If a word's bits are set with probability p, then AND with a uniformly random word gives p/2, and OR gives
/// (1 + p)/2. The binary digits of the density, least significant first, choose between the two operations.
fn random_word(rng: &mut Xoshiro256PlusPlus, density: u64) -> u64 {
    if density == FULL_DENSITY {
        return u64::MAX;
    }
    let mut word = 0;
    for digit in density.trailing_zeros()..FULL_DENSITY.ilog2() {
        if density >> digit & 1 == 1 {
            word |= rng.next_u64();
        } else {
            word &= rng.next_u64();
        }
    }
    word
}
