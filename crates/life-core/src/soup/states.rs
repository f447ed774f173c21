//! Fills a soup of more than two states, a cell at a time.

use rand::Rng;

use super::spec::{Fill, SoupSpec, soup_rng};
use crate::cells::Builder;
use crate::geometry::Point;

/// The cells of soup `number`, placed at `corner`.
pub(super) fn fill(spec: &SoupSpec, number: u128, corner: Point) -> Builder {
    let states = u64::from(spec.states);
    if let Fill::Random { density, seed } = spec.fill {
        let mut rng = soup_rng(seed, number);
        return fill_with(spec, corner, || random_state(rng.next_u64(), states, density));
    }
    // In an exhaustive series, the states are the digits of the number in base `states`, lowest first.
    let mut remaining = number;
    fill_with(spec, corner, || {
        let digit = remaining % u128::from(states);
        remaining /= u128::from(states);
        digit as u8
    })
}

/// A state below `states`. The low half of `random` decides whether the cell is live, and the high half picks a state.
fn random_state(random: u64, states: u64, density: Option<f64>) -> u8 {
    let uniform_below = |limit: u64| (((random >> 32) * limit) >> 32) as u8;
    match density {
        None => uniform_below(states),
        Some(density) if f64::from(random as u32) < density * 2_f64.powi(32) => 1 + uniform_below(states - 1),
        Some(_) => 0,
    }
}

/// Calls `next_state` for each cell that the symmetry leaves free, in reading order, and copies the other cells.
fn fill_with(spec: &SoupSpec, corner: Point, mut next_state: impl FnMut() -> u8) -> Builder {
    let SoupSpec { size, symmetry, depth, .. } = *spec;
    let width = size.width() as usize;
    // Without a symmetry no cell is copied, so one row of storage is enough.
    let kept_rows = if symmetry.is_trivial() { 1 } else { size.height() };
    let mut rows = vec![0; width * kept_rows as usize];
    let mut builder = Builder::default();
    for z in 0..depth {
        for y in 0..size.height() {
            let row_start = (y % kept_rows) as usize * width;
            for x in 0..size.width() {
                rows[row_start + x as usize] = match symmetry.representative(size, x, y) {
                    source if source == (x, y) => next_state(),
                    (source_x, source_y) => rows[source_y as usize * width + source_x as usize],
                };
            }
            builder
                .put_states(corner.plus(Point::new_3d(0, y as i64, z as i64)), &rows[row_start..][..width]);
        }
    }
    builder
}
