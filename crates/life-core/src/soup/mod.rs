//! Starting patterns that can be made again from their names.
//!
//! Users store those names, so how cells follow from one never changes. Golden tests pin it.

mod error;
mod series;
mod shard;
mod symmetry;

pub use error::SoupError;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use series::Fill;
pub use series::Series;
pub(crate) use series::split_name;
use sha2::{Digest, Sha256};
pub use shard::Shard;
pub use symmetry::Symmetry;

use crate::cells::{Builder, low_bits};
use crate::geometry::{Point, Size};
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;

/// A density is rounded to a whole number of these parts.
const FULL: u64 = 1 << 32;

/// The soups of a series, under a rule.
///
/// ```
/// use life_core::{Rule, Series, Size, Soups, Symmetry};
///
/// let series = Series::random(Size::new(16, 16).unwrap(), Symmetry::default(), 0.5, 42)?;
/// let soups = Soups::new(Rule::default(), series)?;
/// assert_eq!(soups.soup(7)?.name(), Some("soup-42-7"));
/// assert_eq!(soups.soup(7)?, soups.soup(7)?);
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Soups {
    rule: Rule,
    series: Series,
    name_start: String,
    corner: Point,
}

impl Soups {
    /// The soups are centred on a bounded grid, and otherwise have their top-left cell at the origin.
    pub fn new(rule: Rule, series: Series) -> Result<Self, SoupError> {
        let corner = match rule.grid().size() {
            Some(grid) if series.size.fits_in(grid) => series.size.centred().corner(),
            Some(grid) => return Err(SoupError::OffGrid { soup: series.size, grid }),
            None => Point::default(),
        };
        Ok(Self { rule, name_start: format!("{series}-"), series, corner })
    }

    /// The soup of this number. It does not depend on any other soup.
    pub fn soup(&self, number: u128) -> Result<Pattern, SoupError> {
        let Series { fill, size, symmetry } = &self.series;
        if number >= self.series.count().unwrap_or(1 << u64::BITS) {
            return Err(SoupError::Number);
        }
        let mut digits = itoa::Buffer::new();
        let digits = match u64::try_from(number) {
            Ok(number) => digits.format(number),
            Err(_) => digits.format(number),
        };
        let mut rows = Rows::new(*size);
        match fill {
            Fill::Random { density, seed } => {
                // Scrambling the seed first keeps the series of seeds 1 and 2 from overlapping.
                let series = Xoshiro256PlusPlus::seed_from_u64(*seed).next_u64();
                let mut random = Xoshiro256PlusPlus::seed_from_u64(series.wrapping_add(number as u64));
                let density = (density * FULL as f64).round() as u64;
                rows.words.fill_with(|| random_word(&mut random, density));
            }
            Fill::Every { .. } if symmetry.is_trivial() && size.width() <= 64 => {
                (0..).zip(&mut rows.words).for_each(|(y, row)| *row = (number >> (y * size.width())) as u64);
            }
            Fill::Every { free } => {
                free.iter().enumerate().for_each(|(bit, &(x, y))| rows.set(x, y, (number >> bit) as u64 & 1));
            }
            Fill::Catagolue { prefix } => {
                let hash = Sha256::new().chain_update(prefix).chain_update(digits).finalize();
                for (row, &bytes) in rows.words.iter_mut().zip(hash.as_chunks().0) {
                    *row = u16::from_be_bytes(bytes).reverse_bits().into();
                }
            }
        }
        if !symmetry.is_trivial() {
            for (x, y) in (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y))) {
                let (from_x, from_y) = symmetry.original(*size, x, y);
                rows.set(x, y, rows.get(from_x, from_y));
            }
        }

        let mut cells = Builder::with_capacity(rows.words.len() + size.height() as usize);
        for (row, y) in rows.words.chunks(rows.words_a_row).zip(self.corner.y..) {
            for (word, x) in row.iter().zip((0..).step_by(64)) {
                cells.put(self.corner.x + x as i64, y, word & low_bits(size.width() - x));
            }
        }
        let mut name = String::with_capacity(self.name_start.len() + digits.len());
        name.extend([&self.name_start, digits]);
        let notes = Notes { name: Some(name), ..Notes::default() };
        Ok(Pattern { cells: cells.finish()?, rule: self.rule.clone(), generation: 0, notes })
    }
}

/// A rectangle of bits, each row in whole words.
struct Rows {
    words: Vec<u64>,
    words_a_row: usize,
}

impl Rows {
    fn new(size: Size) -> Self {
        let words_a_row = size.width().div_ceil(64) as usize;
        Self { words: vec![0; words_a_row * size.height() as usize], words_a_row }
    }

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

#[cfg(test)]
mod tests;
