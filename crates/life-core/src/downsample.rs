//! A pattern of any size, zoomed out until it is small enough to draw.

use num_bigint::{BigInt, BigUint};

use crate::cells::Cells;
use crate::geometry::{BigRect, Rect};
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::quadtree::LEAF_LEVEL;
use crate::rule::Tiling;

/// A window of up to this many cells a side is shown cell for cell.
const LARGEST_EXACT: u32 = 1 << 13;

/// A window on the plane, as *dots* near the origin that each stand for a square of cells.
#[derive(Clone, Debug)]
pub struct Downsampler {
    window: BigRect,
    /// A dot is 2 to this power cells a side.
    level: u32,
    /// The column and the row, in dots, of the one that goes at the origin.
    corner: [BigInt; 2],
    area: Rect,
}

impl Downsampler {
    /// A large window gets about `dots` along its longer side, and at least half that many.
    pub fn new(window: BigRect, dots: u32) -> Self {
        let longest = window.width().max(window.height());
        let level = if *longest <= LARGEST_EXACT.into() {
            0
        } else {
            (((longest - 1_u8) / dots.max(1)).bits() as u32).max(LEAF_LEVEL)
        };
        // Squares are those of a tree, whose rows start at 1. Single cells keep their parity.
        let dot = |place: BigInt, axis: usize| if level == 0 { place } else { (place - axis) >> level };
        let first = [dot(window.x().clone(), 0), dot(window.y().clone(), 1)];
        let corner = first.clone().map(|place| if level == 0 { place >> 1 << 1 } else { place });
        let relative = |places: [BigInt; 2]| [0, 1].map(|axis| &places[axis] - &corner[axis]);
        let [right, bottom] = window.bottom_right();
        let area = BigRect::spanning(relative(first), relative([dot(right, 0), dot(bottom, 1)]))
            .rect()
            .unwrap_or_default();
        Self { window, level, corner, area }
    }

    /// The window.
    pub fn window(&self) -> &BigRect {
        &self.window
    }

    /// Where the window lies among the dots.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The number of cells along the side of a dot.
    pub fn scale(&self) -> BigUint {
        BigUint::from(1_u8) << self.level
    }

    /// Whether a dot is more than a cell. Its state, from 1 to 255, then grows with its share of live cells.
    pub fn is_zoomed_out(&self) -> bool {
        self.level > 0
    }

    /// The dots of a pattern; one in 3D has none. Their time follows the dots and the pattern's distinct squares.
    pub fn downsample(&self, pattern: &Pattern) -> Result<Cells, LimitError> {
        if pattern.rule().tiling() == Tiling::Cubic {
            return Ok(Cells::default());
        }
        let inside = pattern.storage.to_quadtree()?.cropped(&self.window)?;
        match self.level {
            0 => inside.moved(&self.corner.clone().map(|place| -place))?.to_cells(),
            level => inside.dots(level, &self.corner),
        }
    }
}
