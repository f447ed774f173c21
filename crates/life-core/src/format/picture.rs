//! What the formats that spell out every cell have in common.

use std::io;

use super::error::{Fault, WriteError};
use crate::cells::{Builder, Cells};
use crate::geometry::{Point, Rect, Size};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;

/// The characters of one kind of picture.
pub(super) struct Alphabet {
    pub(super) dead: &'static [u8],
    pub(super) live: &'static [u8],
    /// For messages.
    pub(super) expected: &'static str,
}

impl Alphabet {
    /// Reads `line` from the byte `from` on, a cell to a character, with the first one at `start`.
    pub(super) fn read_row(
        &self,
        line: &str,
        from: usize,
        start: Point,
        cells: &mut Builder,
    ) -> Result<(), Fault> {
        for (offset, byte) in line.bytes().enumerate().skip(from) {
            if self.live.contains(&byte) {
                cells.put_run(Point::new(start.x.saturating_add((offset - from) as i64), start.y), 1)?;
            } else if !self.dead.contains(&byte) {
                return Err(Fault::stray(line, offset, self.expected));
            }
        }
        Ok(())
    }
}

/// The rectangle at the origin with these sides, if it has any cells.
pub(super) fn frame(width: usize, height: usize) -> Option<Rect> {
    Rect::new(Point::default(), Size::new(width as u64, height as u64)?)
}

/// What to write of a pattern: a bounded grid whole, or else the box around the live cells.
pub(super) fn area(pattern: &Pattern) -> Result<Option<Rect>, WriteError> {
    match pattern.area() {
        Some(area) if area.size().area() > MAX_BOX_CELLS => Err(WriteError::TooLarge(area.size())),
        area => Ok(area),
    }
}

/// Gives `each` the states of every row of `area`, which must hold all of `cells`.
pub(super) fn for_each_row(
    cells: &Cells,
    area: Rect,
    mut each: impl FnMut(&mut [u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut runs = cells.runs().peekable();
    let mut row = vec![0; area.size().width() as usize];
    for y in area.corner().y..=area.last().y {
        row.fill(0);
        while let Some(run) = runs.next_if(|run| run.start.y == y) {
            row[(run.start.x - area.corner().x) as usize..][..run.length as usize].fill(run.state);
        }
        each(&mut row)?;
    }
    Ok(())
}
