//! The geometry of chunks: how a grid is divided into them, and which chunks supply the cells of a given box.
//!
//! An `axis` is 0 for x, 1 for y and 2 for z.

use std::ops::Range;

use crate::cells::{Word, low_bits};
use crate::geometry::{Box3, Point};
use crate::rule::transition::Offset;
use crate::rule::{Boundary, Grid, GridAxis, TwistedGrid};

/// The position of a chunk along x, y and z, counted in chunks.
pub(super) type ChunkCoord = [i64; 3];
/// A size, or a position within a chunk or a window, in cells along x, y and z.
pub(super) type Dim3 = [usize; 3];

/// A box of cells within a chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(super) start: Dim3,
    /// One past the last cell on each axis.
    pub(super) end: Dim3,
}

impl Region {
    pub(super) fn size(self) -> Dim3 {
        [0, 1, 2].map(|axis| self.end[axis] - self.start[axis])
    }

    /// Enlarges `bounds` to contain this region. `None` is the empty region.
    #[inline]
    pub(super) fn merge_into(self, bounds: &mut Option<Self>) {
        let bounds = bounds.get_or_insert(self);
        for axis in 0..3 {
            bounds.start[axis] = bounds.start[axis].min(self.start[axis]);
            bounds.end[axis] = bounds.end[axis].max(self.end[axis]);
        }
    }
}

/// A box of cells to copy from one chunk into a window.
pub(crate) struct CopyRegion {
    pub(super) chunk: ChunkCoord,
    /// The position of the first cell in the chunk.
    pub(super) source: Dim3,
    /// The position of the first cell in the window.
    pub(super) target: Dim3,
    pub(super) size: Dim3,
}

impl CopyRegion {
    pub(super) fn source_region(&self) -> Region {
        Region { start: self.source, end: [0, 1, 2].map(|axis| self.source[axis] + self.size[axis]) }
    }
}

/// The extent of a [`CopyRegion`] along one axis.
#[derive(Clone, Copy)]
struct Segment {
    chunk: i64,
    source: usize,
    target: usize,
    length: usize,
}

/// The division of a grid into chunks. On a bounded axis chunk 0 begins at the start, and the last chunk may extend
/// past the edge. On an unbounded axis chunk 0 is centred on the origin, so that a small soup needs only that chunk.
#[derive(Clone, Copy)]
pub(super) struct ChunkLayout {
    axes: [GridAxis; 3],
    chunk_size: [i64; 3],
    /// The rule's range along each axis, in cells.
    range: Offset,
    twist: Option<TwistedGrid>,
}

impl ChunkLayout {
    pub(super) fn new(grid: Grid, preferred_size: Dim3, range: Offset) -> Self {
        let mut axes = grid.axes();
        let chunk_size = [0, 1, 2].map(|axis| {
            let preferred = preferred_size[axis] as i64;
            let is_bounded = axes[axis].cells().is_some();
            if is_bounded { preferred.min(axes[axis].length) } else { preferred }
        });
        for (axis, length) in axes.iter_mut().zip(chunk_size) {
            if axis.boundary == Boundary::Unbounded {
                axis.start = -(length / 2);
            }
        }
        Self { axes, chunk_size, range, twist: grid.twist() }
    }

    /// Whether a halo may be wider than the rule's range. A twisted grid supplies only one row beyond its edges.
    pub(super) fn allows_long_passes(&self) -> bool {
        self.twist.is_none()
    }

    /// The size of every chunk in memory.
    pub(super) fn chunk_size(&self) -> Dim3 {
        self.chunk_size.map(|length| length as usize)
    }

    /// The size of the part of a chunk that lies on the grid.
    pub(super) fn size_on_grid(&self, coord: ChunkCoord) -> Dim3 {
        [0, 1, 2].map(|axis| self.length_on_grid(axis, coord[axis]) as usize)
    }

    fn length_on_grid(&self, axis: usize, chunk: i64) -> i64 {
        let grid_axis = self.axes[axis];
        let length = self.chunk_size[axis];
        if grid_axis.boundary == Boundary::Unbounded {
            length
        } else {
            length.min(grid_axis.length - chunk * length)
        }
    }

    /// The grid position of a chunk's first cell.
    pub(super) fn origin(&self, coord: ChunkCoord) -> Point {
        [0, 1, 2].map(|axis| self.axes[axis].start + coord[axis] * self.chunk_size[axis]).into()
    }

    /// The number of chunks that cover `bounds`, which must start at the origin of a chunk.
    pub(super) fn count_chunks(&self, bounds: &Box3) -> u128 {
        let mut count = 1_u128;
        for (side, chunk_length) in bounds.iter().zip(self.chunk_size) {
            count = count.saturating_mul(((side.end - side.start) as u128).div_ceil(chunk_length as u128));
        }
        count
    }

    /// The box, in grid coordinates, that holds a region of a chunk and every cell that can interact with it in
    /// so many `generations`.
    #[inline]
    pub(super) fn with_halo(&self, coord: ChunkCoord, region: Region, generations: usize) -> Box3 {
        let origin: [i64; 3] = self.origin(coord).into();
        [0, 1, 2].map(|axis| {
            let start = origin[axis] + region.start[axis] as i64;
            let end = origin[axis] + region.end[axis] as i64;
            let halo = self.range[axis] * generations as i64;
            start - halo..end + halo
        })
    }

    /// The part of a window on `bounds` that is on the grid, or `None` if no part lies beyond a dead edge.
    #[inline]
    pub(super) fn clip(&self, bounds: &Box3) -> Option<Region> {
        let size = bounds.clone().map(|side| (side.end - side.start) as usize);
        let mut on_grid = Region { start: [0; 3], end: size };
        for (axis, (grid, side)) in self.axes.iter().zip(bounds).enumerate() {
            if grid.boundary == Boundary::Dead {
                on_grid.start[axis] = (grid.start - side.start).max(0) as usize;
                on_grid.end[axis] -= (side.end - (grid.start + grid.length)).max(0) as usize;
            }
        }
        (on_grid.size() != size).then_some(on_grid)
    }

    /// Converts a grid position on one axis to a chunk number and a position within that chunk.
    #[inline]
    fn locate(&self, axis: usize, position: i64) -> (i64, i64) {
        let from_start = position - self.axes[axis].start;
        let chunk = from_start.div_euclid(self.chunk_size[axis]);
        (chunk, from_start - chunk * self.chunk_size[axis])
    }

    /// Splits a word of cells at chunk boundaries. Each item is a chunk, the position in that chunk of the first
    /// set bit, and the bits that fall in the chunk, shifted so that the first set bit is bit 0.
    pub(super) fn split_word(&self, word: Word) -> impl Iterator<Item = (ChunkCoord, Dim3, u64)> {
        let (chunk_y, y) = self.locate(1, word.y);
        let (chunk_z, z) = self.locate(2, word.z.into());
        let mut remaining = word.bits;
        std::iter::from_fn(move || {
            if remaining == 0 {
                return None;
            }
            let first = remaining.trailing_zeros();
            let (chunk_x, x) = self.locate(0, word.x + i64::from(first));
            let bits = (remaining >> first) & low_bits((self.chunk_size[0] - x) as u64);
            remaining ^= bits << first;
            Some(([chunk_x, chunk_y, chunk_z], [x as usize, y as usize, z as usize], bits))
        })
    }

    /// Splits one side of a box at chunk boundaries. Past the edge of the grid, the segments wrap round on a
    /// torus and stop on a bounded plane.
    #[inline(always)]
    fn segments(&self, axis: usize, side: &Range<i64>) -> impl Iterator<Item = Segment> + Clone {
        let grid_axis = self.axes[axis];
        let mut position =
            if grid_axis.boundary == Boundary::Dead { side.start.max(grid_axis.start) } else { side.start };
        let mut next = grid_axis.locate(position).map(|on_grid| self.locate(axis, on_grid));
        std::iter::from_fn(move || {
            let (chunk, source) = next.filter(|_| position < side.end)?;
            let target = position - side.start;
            let length = (self.length_on_grid(axis, chunk) - source).min(side.end - position);
            position += length;
            let is_last_chunk = || (chunk + 1) * self.chunk_size[axis] >= grid_axis.length;
            next = match grid_axis.boundary {
                Boundary::Periodic if is_last_chunk() => Some((0, 0)),
                Boundary::Dead if is_last_chunk() => None,
                _ => Some((chunk + 1, 0)),
            };
            Some(Segment { chunk, source: source as usize, target: target as usize, length: length as usize })
        })
    }

    /// Calls `visit` with each copy that is needed to fill a window on `bounds`. The box may extend past the edges
    /// of the grid, and may wrap round a small torus several times.
    #[inline(always)]
    pub(super) fn for_each_copy_region(&self, bounds: &Box3, mut visit: impl FnMut(CopyRegion)) {
        let x_segments = self.segments(0, &bounds[0]);
        let y_segments = self.segments(1, &bounds[1]);
        for z in self.segments(2, &bounds[2]) {
            for y in y_segments.clone() {
                for x in x_segments.clone() {
                    visit(CopyRegion {
                        chunk: [x.chunk, y.chunk, z.chunk],
                        source: [x.source, y.source, z.source],
                        target: [x.target, y.target, z.target],
                        size: [x.length, y.length, z.length],
                    });
                }
            }
        }
        if let Some(twist) = self.twist {
            self.for_each_twisted_border_cell(twist, bounds, &mut visit);
        }
    }

    /// Calls `visit` with a one-cell copy for each cell of `bounds` that lies just outside a twisted grid, such as
    /// a Klein bottle. These grids are stored as bounded planes, so [`Self::segments`] stops at their edges.
    fn for_each_twisted_border_cell(
        &self,
        twist: TwistedGrid,
        [columns, rows, _]: &Box3,
        visit: &mut dyn FnMut(CopyRegion),
    ) {
        let [x_axis, y_axis, _] = self.axes;
        let west = x_axis.start - 1;
        let east = x_axis.start + x_axis.length;
        let north = y_axis.start - 1;
        let south = y_axis.start + y_axis.length;
        let mut visit_cell = |x: i64, y: i64| {
            let on_grid = twist.locate(Point::new(x, y));
            let (chunk_x, source_x) = self.locate(0, on_grid.x);
            let (chunk_y, source_y) = self.locate(1, on_grid.y);
            visit(CopyRegion {
                chunk: [chunk_x, chunk_y, 0],
                source: [source_x as usize, source_y as usize, 0],
                target: [(x - columns.start) as usize, (y - rows.start) as usize, 0],
                size: [1; 3],
            });
        };
        for y in [north, south].into_iter().filter(|y| rows.contains(y)) {
            for x in columns.start.max(west)..columns.end.min(east + 1) {
                visit_cell(x, y);
            }
        }
        // The corners were visited with the rows above.
        for x in [west, east].into_iter().filter(|x| columns.contains(x)) {
            for y in rows.start.max(north + 1)..rows.end.min(south) {
                visit_cell(x, y);
            }
        }
    }
}
