//! The store for dense patterns: one rectangle, run whole as a row of strips.
//!
//! It skips nothing and keeps no books, which makes it about three times as fast a cell as the
//! sparse store. A pass reads one copy of the board and writes the other, so strips are independent.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Pass;
use super::axis::{Axis, Ends, MARGIN};
use super::circuit::Circuit;
use super::strip::{self, Fold, Source, WIDTH, own_columns};
use super::tile::SIDE;
use crate::cells::{Builder, Cells, low_bits};
use crate::limits::LimitError;

pub(super) struct Dense {
    columns: Axis<{ WIDTH as i64 }>,
    rows: Range<i64>,
    fold: Fold,
    now: Vec<u64>,
    /// The board one pass ago; empty until there has been a pass.
    before: Vec<u64>,
}

impl Dense {
    /// A board of these columns and rows, which must hold all of `cells`.
    pub(super) fn new(level: Level, [columns, rows]: [Range<i64>; 2], ends: Ends, cells: &Cells) -> Self {
        fn lanes<S: Simd>(_: S) -> usize {
            S::u64s::LEN
        }
        let columns = Axis::new(columns, ends);
        let fold = Fold::new((rows.end - rows.start) as usize, ends, dispatch!(level, simd => lanes(simd)));
        let mut now = vec![0; columns.pieces() as usize * fold.words()];
        for row in cells.words().chunk_by(|a, b| a.y == b.y) {
            let home = fold.home((row[0].y - rows.start) as usize);
            for &word in row {
                columns.cut(word, |strip, bits| now[strip as usize * fold.words() + home] |= bits << MARGIN);
            }
        }
        now.chunks_exact_mut(fold.words()).for_each(|strip| fold.refresh_margins(strip));
        Self { columns, rows, fold, now, before: Vec::new() }
    }

    pub(super) fn cells(&self) -> Result<Cells, LimitError> {
        let strips: Vec<_> = self.strips().map(|(span, strip)| (span.start, strip)).collect();
        let mut cells = Builder::default();
        for (row, y) in self.rows.clone().enumerate() {
            let home = self.fold.home(row);
            for &(x, strip) in &strips {
                cells.put(x, y, (strip.words[home] & own_columns(strip.width)) >> MARGIN);
            }
        }
        cells.finish()
    }

    /// The columns and rows of the board.
    pub(super) fn extent(&self) -> [Range<i64>; 2] {
        [self.columns.cells(), self.rows.clone()]
    }

    pub(super) fn advance<C: Circuit>(&mut self, pass: Pass<C>) {
        let mut next = mem::take(&mut self.before);
        next.resize(self.now.len(), 0);
        let run = |(index, next): (usize, &mut [u64])| {
            let beside = |step| self.columns.beside(index as i64, step).map(|index| self.strip(index));
            let (own, sides) = (self.strip(index as i64), [beside(-1), beside(1)]);
            dispatch!(pass.level, simd => strip::advance(simd, pass, &self.fold, own, sides, next));
        };
        if pass.threaded {
            next.par_chunks_exact_mut(self.fold.words()).enumerate().for_each(run);
        } else {
            next.chunks_exact_mut(self.fold.words()).enumerate().for_each(run);
        }
        self.before = mem::replace(&mut self.now, next);
    }

    /// The number of empty cells between the live ones and the nearest edge, up to `most`.
    pub(super) fn clearance(&self, most: usize) -> usize {
        let board = self.columns.cells();
        let mut clearance = most as i64;
        for (span, strip) in self.strips() {
            if (span.start - board.start).min(board.end - span.end) < clearance {
                let used = strip.words[self.own_words()].iter().fold(0, |all, word| all | word);
                let used = (used & own_columns(strip.width)) >> MARGIN;
                if used != 0 {
                    let left = span.start + i64::from(used.trailing_zeros());
                    let right = span.start + i64::from(used.ilog2());
                    clearance = clearance.min(left - board.start).min(board.end - 1 - right);
                }
            }
        }
        let height = (self.rows.end - self.rows.start) as usize;
        let is_used = |row: usize| {
            let home = self.fold.home(row);
            self.strips().any(|(_, strip)| strip.words[home] & own_columns(strip.width) != 0)
        };
        let clearance = (clearance as usize).min(height);
        (0..clearance).find(|&row| is_used(row) || is_used(height - 1 - row)).unwrap_or(clearance)
    }

    /// About how many tiles the sparse store would have awake, going by the last pass, if any.
    pub(super) fn busy_tiles(&self) -> Option<usize> {
        const WINDOW: usize = SIDE + 2 * MARGIN;
        let (lanes, words) = (self.fold.lanes, self.fold.words());
        // Each sample is a patch about as large as a tile's window: half a strip, 32 rows.
        let (mut samples, mut busy) = (0, 0);
        for (now, before) in self.now.chunks_exact(words).zip(self.before.chunks_exact(words)).step_by(3) {
            let (now, before) = (&now[self.own_words()], &before[self.own_words()]);
            for (now, before) in now.chunks(WINDOW * lanes).zip(before.chunks(WINDOW * lanes)) {
                for lane in 0..lanes {
                    let pairs = now.iter().zip(before).skip(lane).step_by(lanes);
                    let changed = pairs.fold(0, |all, (now, before)| all | now ^ before) >> MARGIN;
                    samples += 1;
                    busy += u128::from(changed & low_bits(WINDOW as u64) != 0);
                }
            }
        }
        let area = self.extent().map(|side| (side.end - side.start) as u128).iter().product::<u128>();
        (samples > 0).then(|| (area * busy).div_ceil(samples * (SIDE * SIDE) as u128) as usize)
    }

    /// The words of a strip without the margins above and below.
    fn own_words(&self) -> Range<usize> {
        MARGIN * self.fold.lanes..(MARGIN + self.fold.depth) * self.fold.lanes
    }

    fn strip(&self, index: i64) -> Source<'_> {
        let words = &self.now[index as usize * self.fold.words()..][..self.fold.words()];
        Source { words, width: self.columns.size(index) }
    }

    fn strips(&self) -> impl Iterator<Item = (Range<i64>, Source<'_>)> {
        (0..self.columns.pieces()).map(|index| (self.columns.span(index), self.strip(index)))
    }
}
