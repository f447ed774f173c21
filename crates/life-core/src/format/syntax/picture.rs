//! Code shared by the formats that write every cell, dead or live: plaintext, Life 1.05 and CSV.

use std::io;

use crate::cells::{Builder, Cells};
use crate::format::error::{ReadErrorKind, WriteError};
use crate::geometry::{Point, Rect, Size};
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;

/// The characters that stand for dead and live cells in one format.
pub(crate) struct Alphabet {
    pub(crate) dead: &'static [u8],
    pub(crate) live: &'static [u8],
    /// A description of the characters, for error messages.
    pub(crate) expected: &'static str,
}

impl Alphabet {
    /// Reads a row of cells from byte `offset` of `line`, with its first cell at `start`. Returns the row's
    /// length in cells. As in David Bell's dblife, a repeat count may precede `.` or a live cell.
    pub(crate) fn read_row(
        &self,
        line: &str,
        mut offset: usize,
        start: Point,
        cells: &mut Builder,
    ) -> Result<u64, ReadErrorKind> {
        let bytes = line.as_bytes();
        let mut position = start;
        while offset < bytes.len() {
            let unexpected = || ReadErrorKind::unexpected_char(line, offset, self.expected);
            let digits = bytes[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let count: u32 = match digits {
                0 => 1,
                _ if bytes[offset] == b'0' => return Err(unexpected()),
                _ => line[offset..offset + digits].parse().map_err(|_| unexpected())?,
            };
            match bytes.get(offset + digits) {
                Some(cell) if self.live.contains(cell) => cells.put_run(position, count.into(), 1)?,
                Some(cell) if self.dead.contains(cell) && (digits == 0 || *cell == b'.') => {}
                _ => return Err(unexpected()),
            }
            position.x = position.x.saturating_add(count.into());
            offset += digits + 1;
        }
        Ok(position.x.abs_diff(start.x))
    }
}

/// The rectangle with this top-left corner and size, or `None` if it is empty.
pub(crate) fn frame(corner: Point, width: u64, height: u64) -> Option<Rect> {
    Rect::new(corner, Size::new(width, height)?)
}

/// The rectangle to write: the whole grid if that is bounded, and otherwise the bounding box.
pub(crate) fn rect_to_write(pattern: &Pattern) -> Result<Option<Rect>, WriteError> {
    match pattern.display_rect() {
        Some(area) if area.size().area() > MAX_BOX_CELLS => Err(WriteError::TooLarge(area.size())),
        area => Ok(area),
    }
}

/// Calls `visit` with the states of each row of `area`, which must contain all of `cells`.
pub(crate) fn for_each_row(
    cells: &Cells,
    area: Rect,
    mut visit: impl FnMut(&mut [u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut runs = cells.runs().peekable();
    let mut row = vec![0; area.size().width() as usize];
    for y in area.top_left().y..=area.bottom_right().y {
        row.fill(0);
        while let Some(run) = runs.next_if(|run| run.start.y == y) {
            row[(run.start.x - area.top_left().x) as usize..][..run.length as usize].fill(run.state);
        }
        visit(&mut row)?;
    }
    Ok(())
}
