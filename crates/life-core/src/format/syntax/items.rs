//! The parts of run-length encoding that multistate RLE, RLE3 and MCell share.
//!
//! An *item* is a symbol that a count may precede: a cell state, the end of a row or the end of a layer.

use std::io::{self, Write};

use crate::cells::{Cells, Run};
use crate::geometry::Point;

/// The number of letters from `A` to `X`, which stand for states 1 to 24. Each successive lower-case prefix
/// adds this many to the state.
pub(crate) const STATE_LETTERS: u8 = 24;

/// Golly's limit on the length of a line of runs, in characters.
pub(crate) const MAX_LINE_LENGTH: usize = 70;

/// The most characters in a state's symbol, as in `pA`.
pub(crate) const MAX_SYMBOL_LENGTH: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    State(u8),
    EndOfRow,
    EndOfLayer,
}

/// Turns runs of live cells, given in reading order, into items. Dead cells at the end of a row are omitted.
pub(crate) struct ItemCursor {
    /// The top-left cell of the first layer.
    origin: Point,
    /// The cell after the previous run.
    position: Point,
}

impl ItemCursor {
    pub(crate) fn new(origin: Point) -> Self {
        Self { origin, position: origin }
    }

    /// The `(count, item)` pairs for `cells`, which must come after the cells of any earlier call.
    pub(crate) fn items(&mut self, cells: &Cells) -> impl Iterator<Item = (u64, Item)> {
        cells.runs().flat_map(|run| self.advance_over(run)).filter(|&(count, _)| count > 0)
    }

    /// The items that skip to `run`, and then `run` itself. Some of the counts may be 0.
    fn advance_over(&mut self, run: Run) -> [(u64, Item); 4] {
        let from = if run.start.z != self.position.z {
            Point { z: self.position.z, ..self.origin }
        } else if run.start.y != self.position.y {
            Point { x: self.origin.x, ..self.position }
        } else {
            self.position
        };
        let gap = run.start.minus(from);
        self.position = run.start.plus(Point::new(run.length as i64, 0));
        [
            (gap.z as u64, Item::EndOfLayer),
            (gap.y as u64, Item::EndOfRow),
            (gap.x as u64, Item::State(0)),
            (run.length, Item::State(run.state)),
        ]
    }
}

/// Writes items, and breaks lines only between them.
pub(crate) struct LineWrapper<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
    /// The text at the start of every line.
    line_prefix: &'static str,
}

impl<'a, W: Write> LineWrapper<'a, W> {
    pub(crate) fn new(out: &'a mut W, line_prefix: &'static str) -> Self {
        Self { out, line: line_prefix.into(), line_prefix }
    }

    pub(crate) fn wrap_if_longer_than(&mut self, length: usize) -> io::Result<()> {
        if self.line.len() > length { self.end_line() } else { Ok(()) }
    }

    pub(crate) fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.truncate(self.line_prefix.len());
        Ok(())
    }

    /// Appends a count and a symbol to the line. A count of 1 is omitted.
    pub(crate) fn put(&mut self, count: u64, symbol: &[u8]) {
        if count > 1 {
            self.line.extend(itoa::Buffer::new().format(count).bytes());
        }
        self.line.extend(symbol);
    }

    /// Writes an item with capital letters for states, on a new line if it might not fit. `first_prefix` is
    /// the lower-case letter that states 25 to 48 start with: `p` in RLE and `a` in MCell.
    pub(crate) fn put_multistate(&mut self, count: u64, item: Item, first_prefix: u8) -> io::Result<()> {
        let digits = if count > 1 { count.ilog10() as usize + 1 } else { 0 };
        self.wrap_if_longer_than(MAX_LINE_LENGTH - MAX_SYMBOL_LENGTH - digits)?;
        match item {
            Item::State(0) => self.put(count, b"."),
            Item::State(state @ ..=STATE_LETTERS) => self.put(count, &[b'A' + state - 1]),
            Item::State(state) => {
                let prefix = first_prefix + (state - 1) / STATE_LETTERS - 1;
                let letter = b'A' + (state - 1) % STATE_LETTERS;
                self.put(count, &[prefix, letter]);
            }
            Item::EndOfRow | Item::EndOfLayer => self.put(count, b"$"),
        }
        Ok(())
    }
}
