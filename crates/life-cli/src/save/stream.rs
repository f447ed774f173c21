//! Buffers output so that a writer which is killed leaves a cut line, which every reader refuses.
//!
//! A busy writer stops each write a few bytes into a line. It sends whole lines only when it waits for input or has
//! finished. Writes to a pipe are also short enough to be atomic, since a kill can end a longer one at any byte.

use std::io::{self, Write};

use life_core::format::INCOMPLETE_LINE;
use memchr::{memchr, memrchr};

const BUFFER_BYTES: usize = 1 << 16;

/// `PIPE_BUF` on Linux.
const ATOMIC_WRITE_BYTES: usize = 4096;

/// The most bytes of a line that go out before the rest. They are too few to be a row, and enough not to be blank.
const LINE_START_BYTES: usize = 8;

/// A buffered writer.
pub(super) struct StreamBuffer<W> {
    sink: W,
    /// Whether a write must end within a line.
    pub(super) cuts_lines: bool,
    is_pipe: bool,
    buffer: Vec<u8>,
    has_sent: bool,
    is_at_line_start: bool,
}

impl<W: Write> StreamBuffer<W> {
    pub(super) fn new(sink: W, is_pipe: bool) -> Self {
        Self { sink, cuts_lines: false, is_pipe, buffer: Vec::new(), has_sent: false, is_at_line_start: true }
    }

    /// Sends what is buffered, and ends a stream that has begun in a pipe with a line that makes its reader fail.
    pub(super) fn abandon(&mut self) -> io::Result<()> {
        self.send(false)?;
        self.send(true)?;
        if self.is_pipe && self.cuts_lines && self.has_sent {
            let line = format!("{}{INCOMPLETE_LINE}\n", if self.is_at_line_start { "" } else { "\n" });
            self.sink.write_all(line.as_bytes())?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        for chunk in bytes.chunks(BUFFER_BYTES) {
            self.buffer.extend_from_slice(chunk);
            if self.buffer.len() >= BUFFER_BYTES {
                self.send(false)?;
            }
        }
        Ok(())
    }

    /// Sends what is buffered: with `is_idle` all of it, and otherwise all but the end of the last line.
    pub(super) fn send(&mut self, is_idle: bool) -> io::Result<()> {
        let limit = if self.is_pipe && self.cuts_lines { ATOMIC_WRITE_BYTES } else { usize::MAX };
        let mut rest = &self.buffer[..];
        let result = loop {
            let is_last = !self.cuts_lines || is_idle && rest.len() <= limit;
            let length = if is_last { rest.len() } else { cut_length(rest, limit, self.is_at_line_start) };
            let Some(&last_byte) = rest[..length].last() else { break self.sink.flush() };
            if let Err(error) = self.sink.write_all(&rest[..length]) {
                rest = &[];
                break Err(error);
            }
            self.is_at_line_start = last_byte == b'\n';
            self.has_sent = true;
            rest = &rest[length..];
        };
        self.buffer.drain(..self.buffer.len() - rest.len());
        result
    }
}

/// How much of `text`, up to `limit` bytes, can be sent so that it plainly stops short.
fn cut_length(text: &[u8], limit: usize, is_at_line_start: bool) -> usize {
    // The last two bytes may be the `!` and the line end that close a record.
    let searched = text.len().saturating_sub(2).min(limit - LINE_START_BYTES);
    let start = match memrchr(b'\n', &text[..searched]) {
        Some(line_end) => line_end + 1,
        None if searched + LINE_START_BYTES >= ATOMIC_WRITE_BYTES => return searched,
        None if is_at_line_start => 0,
        None => return 0,
    };
    let line_length = memchr(b'\n', &text[start..]).unwrap_or(text.len() - start);
    start + line_length.saturating_sub(1).min(LINE_START_BYTES)
}

#[cfg(test)]
mod tests {
    use life_core::format::{ReadOptions, Reader};

    use super::*;

    /// Records each write.
    #[derive(Default)]
    struct Writes(Vec<Vec<u8>>);

    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.push(bytes.to_vec());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_stream_that_ends_after_any_write_but_the_last_is_an_error() {
        let records = [
            "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n".to_owned(),
            format!("#CXRLE Pos=0,0\nx = 6000, y = 1, rule = B3/S23\n{}!\n", "ob".repeat(3000)),
            "3D version=1\nx=1 y=1 z=1 rule=3D4,5/5\no!\n".to_owned(),
            "[M2] (life-tools)\n#R B3/S23\n*$\n4 1 0 0 0\n#C end\n".to_owned(),
        ];
        let mut stream = StreamBuffer::new(Writes::default(), true);
        stream.cuts_lines = true;
        let mut whole = String::new();
        for index in 0..120 {
            let record = &records[if index % 29 == 1 { 1 } else { [0, 2, 3][index % 3] }];
            whole += record;
            stream.write(record.as_bytes()).unwrap();
            if index < 12 || index % 40 == 0 {
                stream.send(false).unwrap();
                stream.send(false).unwrap();
            }
        }
        stream.send(true).unwrap();

        let writes = stream.sink.0;
        assert_eq!(writes.concat(), whole.as_bytes());
        assert!(writes.iter().all(|write| write.len() <= ATOMIC_WRITE_BYTES));
        for count in 1..=writes.len() {
            let sent = writes[..count].concat();
            let is_read =
                Reader::new(&sent[..], ReadOptions::default()).unwrap().all(|record| record.is_ok());
            assert_eq!(is_read, count == writes.len(), "{}", String::from_utf8_lossy(&writes[count - 1]));
        }
    }
}
