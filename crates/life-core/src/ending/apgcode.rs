//! Gives an object the name that is the same whatever its position, orientation and phase.

use std::fmt;
use std::sync::Arc;

use super::names;
use crate::cells::Cells;
use crate::geometry::Point;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_HEIGHT: usize = 5;

// Phases past these are left out, as they are on Catagolue.
const MAX_PADDED_AREA: u128 = 40_000;
const MAX_BODY: usize = 1280;

/// The name of a still life, oscillator or spaceship on Catagolue, such as `xq4_153` for the glider.
///
/// One that is too large to draw has only its kind and number, such as `ov_p46`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Apgcode(Arc<str>);

impl Apgcode {
    /// The code of the object with these phases, which make up its least period.
    pub(super) fn of(phases: &[Cells], moves: bool) -> Self {
        let (kind, number) = match phases {
            _ if moves => ('q', phases.len() as u64),
            [still] => ('s', still.population()),
            _ => ('p', phases.len() as u64),
        };
        let mut best = None;
        phases.iter().for_each(|phase| improve(&mut best, phase));
        Self(match best {
            Some(body) => format!("x{kind}{number}_{}", String::from_utf8_lossy(&body)).into(),
            None => format!("ov_{kind}{number}").into(),
        })
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What the object is called in Life, if it is well known.
    pub fn common_name(&self) -> Option<&'static str> {
        names::common_name(&self.0)
    }
}

impl fmt::Display for Apgcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Keeps the shortest body, and of those the first in ASCII order, over the orientations of one phase.
fn improve(best: &mut Option<Vec<u8>>, phase: &Cells) {
    let Some(bounds) = phase.bounds() else { return };
    let (corner, size) = (bounds.corner(), bounds.size());
    if u128::from(size.width() + 2) * u128::from(size.height() + 2) > MAX_PADDED_AREA {
        return;
    }
    let points: Vec<_> =
        phase.points().map(|Point { x, y }| ((x - corner.x) as usize, (y - corner.y) as usize)).collect();
    let (mut columns, mut body) = (Vec::new(), Vec::new());
    for (is_transposed, is_upside_down) in [(false, false), (false, true), (true, false), (true, true)] {
        let transposed = |(x, y)| if is_transposed { (y, x) } else { (x, y) };
        let (width, height) = transposed((size.width() as usize, size.height() as usize));
        columns.clear();
        columns.resize(width * height.div_ceil(STRIP_HEIGHT), 0_u8);
        for (x, y) in points.iter().copied().map(transposed) {
            let y = if is_upside_down { height - 1 - y } else { y };
            columns[y / STRIP_HEIGHT * width + x] |= 1 << (y % STRIP_HEIGHT);
        }
        for _ in 0..2 {
            encode(&columns, width, &mut body);
            if body.len() <= MAX_BODY
                && best.as_ref().is_none_or(|best| (body.len(), &body) < (best.len(), best))
            {
                best.get_or_insert_default().clone_from(&body);
            }
            columns.chunks_mut(width).for_each(<[u8]>::reverse);
        }
    }
}

fn encode(columns: &[u8], width: usize, body: &mut Vec<u8>) {
    body.clear();
    for strip in columns.chunks(width) {
        let mut next = 0;
        for (x, &column) in strip.iter().enumerate().filter(|&(_, &column)| column != 0) {
            let mut gap = x - next;
            while gap >= 40 {
                body.extend(b"yz");
                gap -= 39;
            }
            match gap {
                0 => {}
                1..=3 => body.push(b"0wx"[gap - 1]),
                _ => body.extend([b'y', DIGITS[gap - 4]]),
            }
            body.push(DIGITS[usize::from(column)]);
            next = x + 1;
        }
        body.push(b'z');
    }
    body.pop();
}
