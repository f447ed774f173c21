//! From a pattern to RLE, with Golly's line breaks.
//!
//! The ends of all the runs in a word are the set bits of `word ^ (word << 1)`. Each costs one count
//! of trailing zeros, one look-up of its text and one store.

use std::io::{self, Write};

use crate::cells::{Cells, Word};
use crate::format::items::{LineWrapper, items};
use crate::format::notes::{CXRLE_PREFIX, push_metadata, push_rule_file};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::rule::Rule;

const MAX_LINE: usize = 70;

/// Text is passed on once there is this much.
const CHUNK: usize = 1 << 15;

/// More than one word can add: 64 short runs and a few long ones.
const SLACK: usize = 512;

/// The text of each run of fewer than 100 cells, dead and live: up to three bytes, then their number.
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

/// Holds what a stream of small records can share: space, and the spelling of its rule.
#[derive(Debug, Default)]
pub(in crate::format) struct Encoder {
    buffer: Vec<u8>,
    header: String,
    rule: Option<(Rule, String)>,
}

impl Encoder {
    pub(in crate::format) fn write(
        &mut self,
        pattern: &Pattern,
        cells: &Cells,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let bounds = cells.bounds();
        let corner = bounds.map(Rect::top_left).unwrap_or_default();
        self.make_header(pattern, bounds);
        out.write_all(self.header.as_bytes())?;

        if pattern.rule().states() > 2 || cells.planes() > 1 {
            let mut lines = LineWrapper::new(out, "");
            items(cells).try_for_each(|(count, item)| lines.put_lettered(count, item, b'p'))?;
            lines.wrap_if_longer_than(68)?;
            lines.put(1, b"!");
            return lines.end_line();
        }

        self.buffer.resize(CHUNK + SLACK, 0);
        let mut text = Text { buffer: &mut self.buffer, length: 0, column: 0 };
        let mut y = corner.y;
        for row in cells.words().chunk_by(|a, b| a.y == b.y) {
            text.put((row[0].y - y) as u64, b'$');
            y = row[0].y;
            let mut run_start = corner.x;
            for stretch in row.chunk_by(|a, b| a.x + 64 == b.x) {
                let mut is_live = false;
                for &word in stretch {
                    text.put_word(word, &mut run_start, &mut is_live);
                    if text.length >= CHUNK {
                        text.pass_on(out)?;
                    }
                }
                if is_live {
                    let end = stretch[stretch.len() - 1].x + 64;
                    text.put((end - run_start) as u64, b'o');
                    run_start = end;
                }
            }
        }
        text.put(1, b'!');
        text.buffer[text.length] = b'\n';
        text.length += 1;
        text.pass_on(out)
    }

    /// For a small record `write!` would be most of the work, so numbers are put in by hand.
    fn make_header(&mut self, pattern: &Pattern, bounds: Option<Rect>) {
        let (header, mut digits) = (&mut self.header, itoa::Buffer::new());
        let mut put = |header: &mut String, label: &str, number: i64| {
            header.push_str(label);
            match u8::try_from(number) {
                Ok(digit @ 0..10) => header.push((b'0' + digit).into()),
                _ => header.push_str(digits.format(number)),
            }
        };
        let corner = bounds.unwrap_or_default().top_left();
        header.clear();
        header.push_str(CXRLE_PREFIX);
        put(header, " Pos=", corner.x);
        put(header, ",", corner.y);
        match u64::try_from(pattern.generation()) {
            Ok(0) => {}
            Ok(small) => header.extend([" Gen=", itoa::Buffer::new().format(small)]),
            Err(_) => header.extend([" Gen=", &pattern.generation().to_string()]),
        }
        push_metadata(&pattern.metadata, header);
        push_rule_file(pattern.rule(), header);
        put(header, "\nx = ", bounds.map_or(0, |bounds| bounds.size().width() as i64));
        put(header, ", y = ", bounds.map_or(0, |bounds| bounds.size().height() as i64));
        self.rule.take_if(|(rule, _)| rule != pattern.rule());
        let (_, ending) = self
            .rule
            .get_or_insert_with(|| (pattern.rule().clone(), format!(", rule = {}\n", pattern.rule())));
        header.push_str(ending);
    }
}

struct Text<'a> {
    buffer: &'a mut [u8],
    length: usize,
    column: usize,
}

impl Text<'_> {
    /// Writes the runs that end within `word`. The one before them began at `run_start`.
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
            (*run_start, *is_live) = (end, !*is_live);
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
        let (mut text, mut rest) = ([symbol; 24], count);
        for digit in text[..digits].iter_mut().rev() {
            (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        self.put_bytes(&text, digits + 1);
    }

    /// Copies all of `text`, which is one store, but keeps only `length` bytes.
    #[inline(always)]
    fn put_bytes<const N: usize>(&mut self, text: &[u8; N], length: usize) {
        if self.column + length > MAX_LINE {
            self.buffer[self.length] = b'\n';
            (self.length, self.column) = (self.length + 1, 0);
        }
        self.buffer[self.length..][..N].copy_from_slice(text);
        self.length += length;
        self.column += length;
    }

    fn pass_on(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.buffer[..std::mem::take(&mut self.length)])
    }
}
