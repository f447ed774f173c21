//! Reduces a pattern of any size to one that is small enough to draw: a [`Downsampler`] gives a list of dots, and
//! [`Dots`] a byte for each dot of a view.

mod dense;

pub use dense::{DotView, Dots};
use num_bigint::{BigInt, BigUint};

use crate::cells::Cells;
use crate::geometry::{BigRect, Rect};
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::quadtree::LEAF_LEVEL;
use crate::rule::Tiling;

/// A window with at most this many cells a side is not reduced.
const MAX_UNREDUCED_SIDE: u32 = 1 << 13;

/// Maps a rectangular window of the plane to *dots*: cells near the origin that each stand for a square of cells.
///
/// ```
/// use life_core::{BigRect, Downsampler, Pattern};
///
/// let window = BigRect::new([0.into(), 1.into()], [65_536_u32.into(), 65_536_u32.into()]).unwrap();
/// let downsampler = Downsampler::new(window, 256);
/// assert_eq!(downsampler.scale(), 256_u32.into());
/// let block: Pattern = "#CXRLE Pos=10,10\n2o$2o!".parse()?;
/// assert_eq!(downsampler.downsample(&block)?.population(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Downsampler {
    window: BigRect,
    /// A dot is 2^`level` cells a side.
    level: u32,
    /// The column and row, counted in dots over the whole plane, of the dot that is placed at the origin.
    origin: [BigInt; 2],
    area: Rect,
}

impl Downsampler {
    /// A window larger than 8192 cells a side is reduced to about `dots` dots along its longer side, and at least half
    /// that many. In a smaller window, each cell is one dot.
    pub fn new(window: BigRect, dots: u32) -> Self {
        let longer_side = window.width().max(window.height());
        let level = if *longer_side <= MAX_UNREDUCED_SIDE.into() {
            0
        } else {
            let cells_per_dot = (longer_side - 1_u8) / dots.max(1);
            (cells_per_dot.bits() as u32).max(LEAF_LEVEL)
        };
        // Dots are nodes of a quadtree, whose rows start at y = 1.
        let dot_of = |[x, y]: [BigInt; 2]| if level == 0 { [x, y] } else { [x >> level, (y - 1) >> level] };
        let first = dot_of([window.x().clone(), window.y().clone()]);
        let last = dot_of(window.bottom_right());
        // Single cells move by an even distance, because the shape of a triangle or pentagon depends on its parity.
        let origin =
            first.clone().map(|coordinate| if level == 0 { coordinate >> 1 << 1 } else { coordinate });
        let from_origin = |[x, y]: [BigInt; 2]| [x - &origin[0], y - &origin[1]];
        let area = BigRect::spanning(from_origin(first), from_origin(last)).rect().unwrap_or_default();
        Self { window, level, origin, area }
    }

    /// The window, in the coordinates of the pattern.
    pub fn window(&self) -> &BigRect {
        &self.window
    }

    /// The window, in the coordinates of the dots.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The number of cells along the side of a dot.
    pub fn scale(&self) -> BigUint {
        BigUint::from(1_u8) << self.level
    }

    /// Whether a dot covers more than one cell. If so, a dot's state rises from 1 to 255 with its density.
    pub fn is_zoomed_out(&self) -> bool {
        self.level > 0
    }

    /// The dots of `pattern`, or none for a 3D pattern. The time depends on the number of dots and of distinct
    /// quadtree nodes.
    pub fn downsample(&self, pattern: &Pattern) -> Result<Cells, LimitError> {
        if pattern.rule().tiling() == Tiling::Cubic {
            return Ok(Cells::default());
        }
        let inside = pattern.storage.to_quadtree()?.cropped(&self.window)?;
        match self.level {
            0 => inside.moved(&self.origin.clone().map(|coordinate| -coordinate))?.to_cells(),
            level => inside.downsample(level, &self.origin),
        }
    }
}
