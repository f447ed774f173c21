//! Writes 2D RLE, with the same line breaks as Golly.
//!
//! Two-state patterns are encoded 64 cells at a time. The set bits of `word ^ (word << 1)` mark where runs
//! end, so each run costs one count of trailing zeros, one table look-up and one store.

use std::io::{self, Write};

use crate::cells::{Cells, Word};
use crate::format::error::WriteError;
use crate::format::output::bands::{checked_bounds, for_each_band};
use crate::format::syntax::items::{ItemCursor, LineWrapper, MAX_LINE_LENGTH, MAX_SYMBOL_LENGTH};
use crate::format::syntax::notes::{CXRLE_PREFIX, push_metadata, push_rule_file};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Lattice, Rule};

/// The buffer is flushed when it holds this many bytes.
const FLUSH_BYTES: usize = 1 << 15;

/// Spare bytes in the buffer. One word adds less than this: at most 64 short runs and a few long ones.
const SLACK_BYTES: usize = 512;

/// Room for the 20 digits of a `u64` and a symbol, rounded up to a multiple of 8 bytes.
const MAX_RUN_BYTES: usize = 24;

/// The text of each run shorter than 100 cells, indexed by length and then by state. An entry is up to three
/// bytes of text, and its fourth byte is the length of that text.
const SHORT_RUNS: [[[u8; 4]; 2]; 100] = {
    const fn text(count: u8, symbol: u8) -> [u8; 4] {
        match count {
            0 => [0; 4],
            1 => [symbol, 0, 0, 1],
            2..10 => [b'0' + count, symbol, 0, 2],
            _ => [b'0' + count / 10, b'0' + count % 10, symbol, 3],
        }
    }
    let mut runs = [[[0; 4]; 2]; 100];
    let mut count = 0;
    while count < 100 {
        runs[count as usize] = [text(count, b'b'), text(count, b'o')];
        count += 1;
    }
    runs
};

/// An RLE writer. Its buffers are reused between records, which matters in a stream of small patterns.
#[derive(Debug, Default)]
pub(in crate::format) struct Encoder {
    buffer: Vec<u8>,
    header: String,
    /// The previous record's rule, and the end of the header line that names it.
    cached_rule: Option<(Rule, String)>,
}

impl Encoder {
    /// With `aligns`, a pattern whose run depends on the parity of its coordinates starts at an even corner.
    pub(in crate::format) fn write(
        &mut self,
        pattern: &Pattern,
        aligns: bool,
        out: &mut impl Write,
    ) -> Result<(), WriteError> {
        let bounds = checked_bounds(pattern)?;
        let bounds = bounds.map(|bounds| if aligns { aligned(bounds, pattern.rule()) } else { bounds });
        let top_left = bounds.map(Rect::top_left).unwrap_or_default();
        self.format_header(pattern, bounds);
        out.write_all(self.header.as_bytes())?;
        if pattern.rule().states() > 2 || pattern.storage.planes() > 1 {
            return write_multistate_runs(pattern, top_left, out);
        }

        self.buffer.resize(FLUSH_BYTES + SLACK_BYTES, 0);
        let mut text = RunBuffer { buffer: &mut self.buffer, length: 0, column: 0 };
        let mut y = top_left.y;
        for_each_band(pattern, |cells| text.put_rows(cells, top_left.x, &mut y, out))?;
        text.put(1, b'!');
        text.buffer[text.length] = b'\n';
        text.length += 1;
        Ok(text.flush(out)?)
    }

    /// Formats every line before the runs. This avoids `write!`, which would dominate for a small record.
    fn format_header(&mut self, pattern: &Pattern, bounds: Option<Rect>) {
        let header = &mut self.header;
        let top_left = bounds.unwrap_or_default().top_left();
        header.clear();
        header.push_str(CXRLE_PREFIX);
        push_number(header, " Pos=", top_left.x);
        push_number(header, ",", top_left.y);
        match u64::try_from(pattern.generation()) {
            Ok(0) => {}
            Ok(small) => header.extend([" Gen=", itoa::Buffer::new().format(small)]),
            Err(_) => header.extend([" Gen=", &pattern.generation().to_string()]),
        }
        push_metadata(&pattern.metadata, header);
        push_rule_file(pattern.rule(), header);
        push_number(header, "\nx = ", bounds.map_or(0, |bounds| bounds.size().width() as i64));
        push_number(header, ", y = ", bounds.map_or(0, |bounds| bounds.size().height() as i64));
        self.cached_rule.take_if(|(rule, _)| rule != pattern.rule());
        let (_, rule_field) = self
            .cached_rule
            .get_or_insert_with(|| (pattern.rule().clone(), format!(", rule = {}\n", pattern.rule())));
        header.push_str(rule_field);
    }
}

/// Widens `bounds` to an even corner within the grid, because programs such as LifeViewer ignore `Pos`.
fn aligned(bounds: Rect, rule: &Rule) -> Rect {
    if rule.lattice() == Lattice::Any {
        return bounds;
    }
    let even = Lattice::Even.floor(bounds.top_left());
    let [columns, rows, _] =
        rule.grid().axes().map(|axis| axis.cells().map_or(i64::MIN, |cells| cells.start));
    let corner = Point::new(even.x.max(columns), even.y.max(rows));
    Rect::spanning(corner, bounds.bottom_right()).unwrap_or(bounds)
}

#[inline]
fn push_number(header: &mut String, label: &str, number: i64) {
    header.push_str(label);
    match u8::try_from(number) {
        Ok(digit @ 0..10) => header.push((b'0' + digit).into()),
        _ => header.push_str(itoa::Buffer::new().format(number)),
    }
}

fn write_multistate_runs(pattern: &Pattern, top_left: Point, out: &mut impl Write) -> Result<(), WriteError> {
    let mut lines = LineWrapper::new(out, "");
    let mut cursor = ItemCursor::new(top_left);
    for_each_band(pattern, |cells| {
        cursor.items(cells).try_for_each(|(count, item)| lines.put_multistate(count, item, b'p'))
    })?;
    lines.wrap_if_longer_than(MAX_LINE_LENGTH - MAX_SYMBOL_LENGTH)?;
    lines.put(1, b"!");
    Ok(lines.end_line()?)
}

/// Two-state runs that have not been written out yet.
struct RunBuffer<'a> {
    buffer: &'a mut [u8],
    /// The number of bytes of `buffer` that are in use.
    length: usize,
    /// The number of characters in the current line.
    column: usize,
}

impl RunBuffer<'_> {
    /// Encodes whole rows. `left` is the pattern's leftmost column, and `y` is the last row encoded so far.
    #[inline(always)]
    fn put_rows(&mut self, cells: &Cells, left: i64, y: &mut i64, out: &mut impl Write) -> io::Result<()> {
        for row in cells.words().chunk_by(|a, b| a.y == b.y) {
            self.put((row[0].y - *y) as u64, b'$');
            *y = row[0].y;
            let mut run_start = left;
            for adjacent_words in row.chunk_by(|a, b| a.x + 64 == b.x) {
                let mut is_live = false;
                for &word in adjacent_words {
                    self.put_word(word, &mut run_start, &mut is_live);
                    if self.length >= FLUSH_BYTES {
                        self.flush(out)?;
                    }
                }
                if is_live {
                    let end = adjacent_words[adjacent_words.len() - 1].x + 64;
                    self.put((end - run_start) as u64, b'o');
                    run_start = end;
                }
            }
        }
        Ok(())
    }

    /// Encodes the runs that end within `word`. `run_start` and `is_live` describe the run in progress.
    #[inline(always)]
    fn put_word(&mut self, word: Word, run_start: &mut i64, is_live: &mut bool) {
        let mut ends = word.bits ^ (word.bits << 1 | u64::from(*is_live));
        while ends != 0 {
            let end = word.x + i64::from(ends.trailing_zeros());
            let count = (end - *run_start) as u64;
            match usize::try_from(count).ok().and_then(|count| SHORT_RUNS.get(count)) {
                Some(texts) => {
                    let text = texts[usize::from(*is_live)];
                    self.put_bytes(&text, text[3].into());
                }
                None => self.put(count, if *is_live { b'o' } else { b'b' }),
            }
            *run_start = end;
            *is_live = !*is_live;
            ends &= ends - 1;
        }
    }

    /// Writes a run of any length, or nothing for a count of 0.
    #[inline(always)]
    fn put(&mut self, count: u64, symbol: u8) {
        if count <= 1 {
            return self.put_bytes(&[symbol], count as usize);
        }
        let digits = count.ilog10() as usize + 1;
        let mut text = [symbol; MAX_RUN_BYTES];
        let mut rest = count;
        for digit in text[..digits].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.put_bytes(&text, digits + 1);
    }

    /// Appends the first `length` bytes of `text`. All of `text` is copied, since a fixed size is one store.
    #[inline(always)]
    fn put_bytes<const N: usize>(&mut self, text: &[u8; N], length: usize) {
        if self.column + length > MAX_LINE_LENGTH {
            self.buffer[self.length] = b'\n';
            self.length += 1;
            self.column = 0;
        }
        self.buffer[self.length..][..N].copy_from_slice(text);
        self.length += length;
        self.column += length;
    }

    fn flush(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.buffer[..std::mem::take(&mut self.length)])
    }
}
