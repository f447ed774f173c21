//! How a grid is cut into chunks, and which of them hold the cells that are seen in a box.

use std::ops::Range;

use crate::cells::{Word, low_bits};
use crate::geometry::{Box3, Point};
use crate::rule::transition::Offset;
use crate::rule::{Boundary, Grid, GridAxis, TwistedGrid};

/// The number of a chunk along x, y and z.
pub(super) type Place = [i64; 3];
/// A number of cells, or a cell within a chunk or a window, along x, y and z.
pub(super) type Dim3 = [usize; 3];

/// A box within a chunk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub(super) from: Dim3,
    pub(super) to: Dim3,
}

impl Region {
    pub(super) fn size(self) -> Dim3 {
        [0, 1, 2].map(|axis| self.to[axis] - self.from[axis])
    }

    /// Widens `whole` to take this in.
    #[inline]
    pub(super) fn add_to(self, whole: &mut Option<Self>) {
        let whole = whole.get_or_insert(self);
        for axis in 0..3 {
            whole.from[axis] = whole.from[axis].min(self.from[axis]);
            whole.to[axis] = whole.to[axis].max(self.to[axis]);
        }
    }
}

/// Cells of one chunk, and where they are seen in a box.
pub(crate) struct CopyRegion {
    pub(super) place: Place,
    pub(super) from: Dim3,
    pub(super) seen_at: Dim3,
    pub(super) size: Dim3,
}

impl CopyRegion {
    pub(super) fn part(&self) -> Region {
        Region { from: self.from, to: [0, 1, 2].map(|axis| self.from[axis] + self.size[axis]) }
    }
}

/// Chunks are numbered from the start of each axis, and the last on a bounded one may be cut short.
#[derive(Clone, Copy)]
pub(super) struct ChunkLayout {
    spans: [GridAxis; 3],
    pitch: [i64; 3],
    margin: Offset,
    twist: Option<TwistedGrid>,
}

impl ChunkLayout {
    pub(super) fn new(grid: Grid, largest: Dim3, margin: Offset) -> Self {
        let spans = grid.axes();
        let pitch = |axis: usize| {
            spans[axis].cells().map_or(i64::MAX, |_| spans[axis].length).min(largest[axis] as i64)
        };
        Self { spans, pitch: [0, 1, 2].map(pitch), margin, twist: grid.twist() }
    }

    /// The size that every chunk is stored at.
    pub(super) fn size(&self) -> Dim3 {
        self.pitch.map(|pitch| pitch as usize)
    }

    /// How much of a chunk is on the grid.
    pub(super) fn size_of(&self, place: Place) -> Dim3 {
        [0, 1, 2].map(|axis| self.length(axis, place[axis]) as usize)
    }

    fn length(&self, axis: usize, chunk: i64) -> i64 {
        let (span, pitch) = (self.spans[axis], self.pitch[axis]);
        if span.ends == Boundary::Open { pitch } else { pitch.min(span.length - chunk * pitch) }
    }

    pub(super) fn corner(&self, place: Place) -> Point {
        [0, 1, 2].map(|axis| self.spans[axis].start + place[axis] * self.pitch[axis]).into()
    }

    /// The number of chunks in a box that starts where they do.
    pub(super) fn chunks_in(&self, volume: &Box3) -> u128 {
        let along = |axis: usize| {
            ((volume[axis].end - volume[axis].start) as u128).div_ceil(self.pitch[axis] as u128)
        };
        (0..3).map(along).fold(1, u128::saturating_mul)
    }

    /// A part of a chunk, and every cell that its cells can see.
    pub(super) fn with_margin(&self, place: Place, part: Region) -> Box3 {
        let corner: [i64; 3] = self.corner(place).into();
        [0, 1, 2].map(|axis| {
            corner[axis] + part.from[axis] as i64 - self.margin[axis]
                ..corner[axis] + part.to[axis] as i64 + self.margin[axis]
        })
    }

    /// The chunk that holds a cell of an axis, and the cell's place in it.
    #[inline]
    fn split(&self, axis: usize, cell: i64) -> (i64, i64) {
        let from_start = cell - self.spans[axis].start;
        let chunk = from_start.div_euclid(self.pitch[axis]);
        (chunk, from_start - chunk * self.pitch[axis])
    }

    /// Cuts a word at the edges of chunks. Each piece starts with a set bit, at the cell that is given.
    pub(super) fn cut(&self, word: Word) -> impl Iterator<Item = (Place, Dim3, u64)> {
        let ((row, y), (layer, z)) = (self.split(1, word.y), self.split(2, word.z.into()));
        let mut bits = word.bits;
        std::iter::from_fn(move || {
            let first = (bits != 0).then(|| bits.trailing_zeros())?;
            let (column, x) = self.split(0, word.x + i64::from(first));
            let taken = bits >> first & low_bits((self.pitch[0] - x) as u64);
            bits ^= taken << first;
            Some(([column, row, layer], [x, y, z].map(|at| at as usize), taken))
        })
    }

    /// The stretches of chunks that are seen along one side of a box: the chunk, where the stretch starts in
    /// it and in the box, and its length.
    #[inline(always)]
    fn stretches(&self, axis: usize, side: &Range<i64>) -> impl Iterator<Item = (i64, [usize; 3])> + Clone {
        let span = self.spans[axis];
        let mut at = if span.ends == Boundary::Walled { side.start.max(span.start) } else { side.start };
        let mut next = span.locate(at).map(|cell| self.split(axis, cell));
        std::iter::from_fn(move || {
            let (chunk, from) = next.filter(|_| at < side.end)?;
            let (seen_at, length) = (at - side.start, (self.length(axis, chunk) - from).min(side.end - at));
            at += length;
            next = match span.ends {
                Boundary::Joined | Boundary::Walled if (chunk + 1) * self.pitch[axis] >= span.length => {
                    (span.ends == Boundary::Joined).then_some((0, 0))
                }
                _ => Some((chunk + 1, 0)),
            };
            Some((chunk, [from, seen_at, length].map(|cells| cells as usize)))
        })
    }

    /// Gives `each` all that is seen in a box, which may reach past the edges of the grid, even many times.
    #[inline(always)]
    pub(super) fn for_each_piece(&self, volume: &Box3, mut each: impl FnMut(CopyRegion)) {
        let (columns, rows) = (self.stretches(0, &volume[0]), self.stretches(1, &volume[1]));
        for (layer, z) in self.stretches(2, &volume[2]) {
            for (row, y) in rows.clone() {
                for (column, x) in columns.clone() {
                    let [from, seen_at, size] = [0, 1, 2].map(|field| [x[field], y[field], z[field]]);
                    each(CopyRegion { place: [column, row, layer], from, seen_at, size });
                }
            }
        }
        if let Some(twist) = self.twist {
            self.for_each_twisted_cell(twist, volume, &mut each);
        }
    }

    /// A twisted grid is stored as one with walls. What is seen in the ring of cells around that comes one by one.
    fn for_each_twisted_cell(
        &self,
        twist: TwistedGrid,
        [columns, rows, _]: &Box3,
        each: &mut dyn FnMut(CopyRegion),
    ) {
        let [[west, east], [north, south]] =
            [0, 1].map(|axis| [self.spans[axis].start - 1, self.spans[axis].start + self.spans[axis].length]);
        let along_rows = [north, south]
            .into_iter()
            .filter(|y| rows.contains(y))
            .flat_map(|y| columns.clone().filter(|x| (west..=east).contains(x)).map(move |x| (x, y)));
        let along_columns = [west, east]
            .into_iter()
            .filter(|x| columns.contains(x))
            .flat_map(|x| rows.clone().filter(|y| (north + 1..south).contains(y)).map(move |y| (x, y)));
        for (x, y) in along_rows.chain(along_columns) {
            let cell = twist.locate(Point::new(x, y));
            let ((column, from_x), (row, from_y)) = (self.split(0, cell.x), self.split(1, cell.y));
            let [from, seen_at] = [[from_x, from_y, 0], [x - columns.start, y - rows.start, 0]]
                .map(|at| at.map(|at| at as usize));
            each(CopyRegion { place: [column, row, 0], from, seen_at, size: [1; 3] });
        }
    }
}
