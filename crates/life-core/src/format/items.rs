//! A pattern as the counted items that RLE and its relatives write.

use std::io::{self, Write};

use crate::cells::Cells;
use crate::geometry::Point;

/// The states that each of `A` to `X` can stand for, and so the worth of each letter before one.
pub(super) const STATE_LETTERS: u8 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    State(u8),
    EndOfRow,
    EndOfLayer,
}

/// Each item and its count, from the least corner of the cells. Nothing dead comes before an end.
pub(super) fn items(cells: &Cells) -> impl Iterator<Item = (u64, Item)> + '_ {
    let (corner, mut at) = (cells.corner(), cells.corner());
    let items = cells.runs().flat_map(move |run| {
        let from = match run.start {
            Point { z, .. } if z != at.z => Point { z: at.z, ..corner },
            Point { y, .. } if y != at.y => Point { x: corner.x, ..at },
            _ => at,
        };
        let gap = run.start.minus(from);
        at = run.start.plus(Point::new(run.length as i64, 0));
        [
            (gap.z as u64, Item::EndOfLayer),
            (gap.y as u64, Item::EndOfRow),
            (gap.x as u64, Item::State(0)),
            (run.length, Item::State(run.state)),
        ]
    });
    items.filter(|&(count, _)| count > 0)
}

/// Text that is cut into lines between items.
pub(super) struct LineWrapper<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
    /// What each line starts with.
    mark: &'static str,
}

impl<'a, W: Write> LineWrapper<'a, W> {
    pub(super) fn new(out: &'a mut W, mark: &'static str) -> Self {
        Self { out, line: mark.into(), mark }
    }

    /// Starts a new line if this one is longer than `longest`.
    pub(super) fn wrap_if_longer_than(&mut self, longest: usize) -> io::Result<()> {
        if self.line.len() > longest { self.end_line() } else { Ok(()) }
    }

    pub(super) fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.truncate(self.mark.len());
        Ok(())
    }

    /// A count of 1 is left out.
    pub(super) fn put(&mut self, count: u64, symbol: &[u8]) {
        if count > 1 {
            self.line.extend(itoa::Buffer::new().format(count).bytes());
        }
        self.line.extend(symbol);
    }

    /// Writes an item in lines of up to 70 characters, with states as capitals. `prefix` is the letter before
    /// the capital of states 25 to 48.
    pub(super) fn put_lettered(&mut self, count: u64, item: Item, prefix: u8) -> io::Result<()> {
        self.wrap_if_longer_than(68 - if count > 1 { count.ilog10() as usize + 1 } else { 0 })?;
        match item {
            Item::State(0) => self.put(count, b"."),
            Item::State(state @ ..=STATE_LETTERS) => self.put(count, &[b'A' + state - 1]),
            Item::State(state) => self
                .put(count, &[prefix + (state - 1) / STATE_LETTERS - 1, b'A' + (state - 1) % STATE_LETTERS]),
            Item::EndOfRow | Item::EndOfLayer => self.put(count, b"$"),
        }
        Ok(())
    }
}
