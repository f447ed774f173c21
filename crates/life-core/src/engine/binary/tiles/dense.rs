//! The store for dense patterns: one rectangle, run whole as a row of strips.
//!
//! It skips nothing and keeps no books, which makes it about three times as fast a cell as the
//! sparse store. A pass reads one copy of the board and writes the other, so strips are independent.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::axis::TiledAxis;
use crate::cells::{Builder, Cells, low_bits};
use crate::engine::binary::envelope::Box2;
use crate::engine::kernel::circuit::Circuit;
use crate::engine::kernel::pass::{HALO, Pass, WIDTH, own_columns};
use crate::engine::kernel::strip::{self, Fold, Source};
use crate::engine::kernel::tile::SIDE;
use crate::limits::LimitError;
use crate::rule::Boundary;

#[derive(Clone)]
pub(super) struct Dense {
    columns: TiledAxis<{ WIDTH as i64 }>,
    rows: Range<i64>,
    fold: Fold,
    now: Vec<u64>,
    /// The board one pass ago; empty until there has been a pass.
    before: Vec<u64>,
}

impl Dense {
    /// A board of these columns and rows, which must hold all of `cells`.
    pub(super) fn new(level: Level, [columns, rows]: Box2, ends: Boundary, cells: &Cells) -> Self {
        fn lanes<S: Simd>(_: S) -> usize {
            S::u64s::LEN
        }
        let columns = TiledAxis::new(columns, ends);
        let fold = Fold::new((rows.end - rows.start) as usize, ends, dispatch!(level, simd => lanes(simd)));
        let mut now = vec![0; columns.pieces() as usize * fold.words()];
        for row in cells.words().chunk_by(|a, b| a.y == b.y) {
            let home = fold.home((row[0].y - rows.start) as usize);
            for &word in row {
                columns.cut(word, |strip, bits| now[strip as usize * fold.words() + home] |= bits << HALO);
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
                cells.put(x, y, (strip.words[home] & own_columns(strip.width)) >> HALO);
            }
        }
        cells.finish()
    }

    pub(super) fn population(&self, level: Level) -> u64 {
        let mut total = 0;
        for (_, Source { words, width }) in self.strips() {
            total += dispatch!(level, simd => strip::population(simd, words, width));
            total -= self
                .fold
                .copies()
                .map(|word| u64::from((words[word] & own_columns(width)).count_ones()))
                .sum::<u64>();
        }
        total
    }

    /// The columns and rows of the board.
    pub(super) fn extent(&self) -> Box2 {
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

    /// Makes sure of at least `room` empty cells, at most a strip's worth, inside every edge. The
    /// board must be a whole number of strips wide, so that it can grow with no bit being shifted.
    pub(super) fn keep_clear(&mut self, room: usize) {
        let (height, last_strip) = (self.height(), self.columns.pieces() - 1);
        let row_is_used = |row| {
            let home = self.fold.home(row);
            self.strips().any(|(_, strip)| strip.words[home] & own_columns(WIDTH) != 0)
        };
        let is_used = |strip, columns: u64| {
            self.strip(strip).words[self.own_words()].iter().any(|word| word & columns != 0)
        };
        let growth = [
            is_used(0, own_columns(room)),
            is_used(last_strip, own_columns(room) << (WIDTH - room)),
            (0..room).any(row_is_used),
            (height - room..height).any(row_is_used),
        ];
        if !growth.contains(&true) {
            return;
        }

        let [left, right, top, bottom] = growth.map(|grows| i64::from(grows) * WIDTH as i64);
        let [columns, rows] = self.extent();
        self.columns = TiledAxis::new(columns.start - left..columns.end + right, Boundary::Walled);
        self.rows = rows.start - top..rows.end + bottom;
        let fold = Fold::new(self.height(), Boundary::Walled, self.fold.lanes);
        let moves: Vec<_> =
            (0..height).map(|row| (self.fold.home(row), fold.home(row + top as usize))).collect();
        let mut grown = mem::take(&mut self.before);
        grown.clear();
        grown.resize(self.columns.pieces() as usize * fold.words(), 0);
        let strips = grown.chunks_exact_mut(fold.words()).skip(left as usize / WIDTH);
        for (new, old) in strips.zip(self.now.chunks_exact(self.fold.words())) {
            moves.iter().for_each(|&(from, to)| new[to] = old[from]);
            fold.refresh_margins(new);
        }
        self.before = mem::replace(&mut self.now, grown);
        self.before.clear();
        self.fold = fold;
    }

    fn height(&self) -> usize {
        (self.rows.end - self.rows.start) as usize
    }

    /// About how many tiles the sparse store would have awake, going by the last pass, if any.
    pub(super) fn busy_tiles(&self) -> Option<usize> {
        const WINDOW: usize = SIDE + 2 * HALO;
        let (lanes, words) = (self.fold.lanes, self.fold.words());
        // Each sample is a patch about as large as a tile's window: half a strip, 32 rows.
        let (mut samples, mut busy) = (0, 0);
        let step = (self.columns.pieces() as usize).isqrt();
        for (now, before) in self.now.chunks_exact(words).zip(self.before.chunks_exact(words)).step_by(step) {
            let (now, before) = (&now[self.own_words()], &before[self.own_words()]);
            for (now, before) in now.chunks(WINDOW * lanes).zip(before.chunks(WINDOW * lanes)) {
                for lane in 0..lanes {
                    let pairs = now.iter().zip(before).skip(lane).step_by(lanes);
                    let changed = pairs.fold(0, |all, (now, before)| all | now ^ before) >> HALO;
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
        HALO * self.fold.lanes..(HALO + self.fold.depth) * self.fold.lanes
    }

    fn strip(&self, index: i64) -> Source<'_> {
        let words = &self.now[index as usize * self.fold.words()..][..self.fold.words()];
        Source { words, width: self.columns.size(index) }
    }

    fn strips(&self) -> impl Iterator<Item = (Range<i64>, Source<'_>)> {
        (0..self.columns.pieces()).map(|index| (self.columns.span(index), self.strip(index)))
    }
}
