//! What the formats that spell out every cell have in common.

use std::io;

use super::error::{ReadErrorKind, WriteError};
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
    /// Reads `line` from the byte `from` on, with its first cell at `start`, and gives its length in cells. In
    /// David Bell's dblife, a count may come before a cell.
    pub(super) fn read_row(
        &self,
        line: &str,
        from: usize,
        start: Point,
        cells: &mut Builder,
    ) -> Result<u64, ReadErrorKind> {
        let (bytes, mut offset, mut at) = (line.as_bytes(), from, start);
        while offset < bytes.len() {
            let digits = bytes[offset..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let count = if digits == 0 {
                Some(1)
            } else {
                line[offset..offset + digits].parse::<u32>().ok().filter(|_| bytes[offset] != b'0')
            };
            match count.zip(bytes.get(offset + digits)) {
                Some((count, cell)) if self.live.contains(cell) => cells.put_run(at, count.into(), 1)?,
                Some((_, cell)) if self.dead.contains(cell) && (digits == 0 || *cell == b'.') => {}
                _ => return Err(ReadErrorKind::unexpected_char(line, offset, self.expected)),
            }
            (at.x, offset) = (at.x.saturating_add(count.unwrap_or(1).into()), offset + digits + 1);
        }
        Ok(at.x.abs_diff(start.x))
    }
}

/// The rectangle with this corner and these sides, if it has any cells.
pub(super) fn frame(corner: Point, width: u64, height: u64) -> Option<Rect> {
    Rect::new(corner, Size::new(width, height)?)
}

/// What to write of a pattern: a bounded grid whole, or else the box around the live cells.
pub(super) fn rect_to_write(pattern: &Pattern) -> Result<Option<Rect>, WriteError> {
    match pattern.display_rect() {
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
    for y in area.top_left().y..=area.bottom_right().y {
        row.fill(0);
        while let Some(run) = runs.next_if(|run| run.start.y == y) {
            row[(run.start.x - area.top_left().x) as usize..][..run.length as usize].fill(run.state);
        }
        each(&mut row)?;
    }
    Ok(())
}
