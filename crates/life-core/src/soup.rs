//! Random starting patterns that can be made again.
//!
//! Users store seeds, so how cells follow from a seed and a number never changes. A test pins it.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use thiserror::Error;

use crate::cells::{Builder, low_bits};
use crate::geometry::{Point, Size};
use crate::limits::{LimitError, MAX_WORDS};
use crate::pattern::{Notes, Pattern};
use crate::rule::Rule;

/// A density is held as a whole number of these parts.
const FULL: u64 = 1 << 32;

/// Soups cannot be made as asked.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum SoupError {
    /// The density is not between 0 and 1.
    #[error("the density must be between 0 and 1")]
    Density,
    /// The rule's grid is smaller than the soup.
    #[error("a {soup} soup does not fit on a {grid} grid")]
    OffGrid {
        /// The size of the soup.
        soup: Size,
        /// The size of the grid.
        grid: Size,
    },
    /// The soup is too large.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// An endless, numbered series of random rectangles.
///
/// ```
/// use life_core::{Rule, Size, Soups};
///
/// let soups = Soups::new(Rule::default(), Size::new(16, 16).unwrap(), 0.5, 42)?;
/// assert_eq!(soups.soup(7)?.name(), Some("soup-42-7"));
/// assert_eq!(soups.soup(7)?, soups.soup(7)?);
/// # Ok::<(), life_core::SoupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Soups {
    rule: Rule,
    size: Size,
    corner: Point,
    density: u64,
    seed: u64,
}

impl Soups {
    /// Soups in which each cell is live with the chance `density`. They are centred on a bounded
    /// grid, and otherwise have their top-left cell at the origin.
    pub fn new(rule: Rule, size: Size, density: f64, seed: u64) -> Result<Self, SoupError> {
        if !(0.0..=1.0).contains(&density) {
            return Err(SoupError::Density);
        }
        if size.width().div_ceil(64).saturating_mul(size.height()) > MAX_WORDS as u64 {
            return Err(LimitError::Cells.into());
        }
        let corner = match rule.grid().size() {
            Some(grid) if size.fits_in(grid) => size.centred().corner(),
            Some(grid) => return Err(SoupError::OffGrid { soup: size, grid }),
            None => Point::default(),
        };
        Ok(Self { rule, size, corner, density: (density * FULL as f64).round() as u64, seed })
    }

    /// The soup of this number, named `soup-SEED-NUMBER`. It does not depend on any other soup.
    pub fn soup(&self, number: u64) -> Result<Pattern, SoupError> {
        // Scrambling the seed first keeps the series of seeds 1 and 2 from overlapping.
        let series = Xoshiro256PlusPlus::seed_from_u64(self.seed).next_u64();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(series.wrapping_add(number));
        let mut cells = Builder::default();
        for y in 0..self.size.height() {
            for x in (0..self.size.width()).step_by(64) {
                let bits = self.random_word(&mut random) & low_bits(self.size.width() - x);
                cells.put(self.corner.x + x as i64, self.corner.y + y as i64, bits);
            }
        }
        let notes = Notes { name: Some(format!("soup-{}-{number}", self.seed)), ..Notes::default() };
        Ok(Pattern { cells: cells.finish()?, rule: self.rule.clone(), generation: 0, notes })
    }

    /// 64 cells at once. Joining a word with a fair one by AND takes the chance p to p/2, and by OR
    /// to (1 + p)/2, so the binary digits of the density, last first, say which to do.
    fn random_word(&self, random: &mut Xoshiro256PlusPlus) -> u64 {
        if self.density == FULL {
            return u64::MAX;
        }
        (self.density.trailing_zeros()..FULL.ilog2()).fold(0, |word, digit| match self.density >> digit & 1 {
            1 => word | random.next_u64(),
            _ => word & random.next_u64(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_of_live_cells_is_the_density() {
        let size = Size::new(1000, 1000).unwrap();
        for density in [0.0, 0.001, 0.3, 0.5, 0.875, 1.0] {
            let soup = Soups::new(Rule::default(), size, density, 1).unwrap().soup(0).unwrap();
            let five_sigma = 5.0 * (1e6 * density * (1.0 - density)).sqrt();
            let off = (soup.cells().population() as f64 - density * 1e6).abs();
            assert!(off <= five_sigma, "density {density} is off by {off} cells");
        }
    }

    #[test]
    fn neighbouring_seeds_share_no_soup() {
        let series = |seed| Soups::new(Rule::default(), Size::new(8, 8).unwrap(), 0.5, seed).unwrap();
        let soups = (0..20).flat_map(|seed| (0..20).map(move |k| series(seed).soup(k).unwrap().cells));
        assert_eq!(soups.collect::<std::collections::HashSet<_>>().len(), 400);
    }
}
