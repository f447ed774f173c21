//! Fills a soup of more than two states, a cell at a time.

use rand::Rng;

use super::spec::{Fill, SoupSpec, generator};
use crate::cells::Builder;
use crate::geometry::Point;

pub(super) fn fill(series: &SoupSpec, mut number: u128, corner: Point) -> Builder {
    let (SoupSpec { fill, size, symmetry, depth, .. }, states) = (series, u64::from(series.states));
    let mut random = generator(if let Fill::Random { seed, .. } = fill { *seed } else { 0 }, number);
    let mut next_state = || match fill {
        Fill::Random { density, .. } => {
            // The high half of a word picks a state, and the low half says whether the cell is live.
            let word = random.next_u64();
            match density {
                None => ((word >> 32) * states) >> 32,
                Some(density) if f64::from(word as u32) < density * 2_f64.powi(32) => {
                    1 + (((word >> 32) * (states - 1)) >> 32)
                }
                Some(_) => 0,
            }
        }
        _ => {
            let digit = number % u128::from(states);
            number /= u128::from(states);
            digit as u64
        }
    };
    let (width, mut cells) = (size.width() as usize, Builder::default());
    // With no symmetry, no row is looked at again.
    let kept_rows = if symmetry.is_trivial() { 1 } else { size.height() };
    let mut rows = vec![0; width * kept_rows as usize];
    for (y, z) in (0..*depth).flat_map(|z| (0..size.height()).map(move |y| (y, z))) {
        let start = (y % kept_rows) as usize * width;
        for x in 0..size.width() {
            rows[start + x as usize] = match symmetry.original(*size, x, y) {
                original if original == (x, y) => next_state() as u8,
                (x, y) => rows[y as usize * width + x as usize],
            };
        }
        cells.put_states(corner.plus(Point::new_3d(0, y as i64, z as i64)), &rows[start..][..width]);
    }
    cells
}
