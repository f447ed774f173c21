//! From the bytes of a file to bytes that are UTF-8 or Latin-1: gzip, byte order marks and UTF-16.

use std::io::{self, BufReader, Cursor, Read};

use super::gzip::GzipReader;
use crate::format::error::ReadErrorKind;

/// A browser may pack a packed file again, but a file that unpacks to itself must not be followed.
const MAX_GZIP_LAYERS: usize = 4;

pub(crate) type Bytes<'a> = Box<dyn Read + 'a>;

pub(crate) fn decode(mut input: Bytes<'_>) -> Result<Bytes<'_>, ReadErrorKind> {
    for _ in 0..=MAX_GZIP_LAYERS {
        let mut start = Vec::with_capacity(4);
        input.by_ref().take(4).read_to_end(&mut start)?;
        let whole = Cursor::new(start.clone()).chain(input);
        // A byte order mark comes through as U+FEFF, which lines drop wherever it is.
        input = match start[..] {
            [0x1f, 0x8b, ..] => Box::new(GzipReader::new(BufReader::new(whole))),
            [0xff, 0xfe, ..] => return Ok(Box::new(Utf16::new(whole, u16::from_le_bytes))),
            [0xfe, 0xff, ..] => return Ok(Box::new(Utf16::new(whole, u16::from_be_bytes))),
            [b'P', b'K', 3, 4] => {
                return Err(ReadErrorKind::Format(
                    "this is a zip archive, as .xlsx and .ods files are; save it as CSV, or unpack it".into(),
                ));
            }
            [0x89, b'P', b'N', b'G'] | [b'G', b'I', b'F', b'8'] | [0xff, 0xd8, 0xff, _] => {
                return Err(ReadErrorKind::Format("this is an image and not a pattern file".into()));
            }
            _ => return Ok(Box::new(whole)),
        };
    }
    Err(ReadErrorKind::Format(format!("gzip is nested more than {MAX_GZIP_LAYERS} deep")))
}

/// Turns UTF-16 into UTF-8 as it arrives.
struct Utf16<R> {
    input: R,
    unit: fn([u8; 2]) -> u16,
    /// Half a unit that is waiting for its other half.
    odd_byte: Option<u8>,
    /// The first half of a surrogate pair, likewise.
    surrogate: Option<u16>,
    decoded: Cursor<Vec<u8>>,
}

impl<R> Utf16<R> {
    fn new(input: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { input, unit, odd_byte: None, surrogate: None, decoded: Cursor::default() }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut chunk = [0; 8192];
            let length = match self.input.read(&mut chunk)? {
                0 if self.odd_byte.is_some() => return Err(io::Error::other("the UTF-16 text is cut short")),
                0 => return Ok(0),
                length => length,
            };
            let bytes: Vec<u8> = self.odd_byte.into_iter().chain(chunk[..length].iter().copied()).collect();
            let (pairs, odd) = bytes.as_chunks();
            self.odd_byte = odd.first().copied();
            let mut units: Vec<u16> =
                self.surrogate.into_iter().chain(pairs.iter().copied().map(self.unit)).collect();
            self.surrogate = units.pop_if(|last| (0xd800..0xdc00).contains(last));
            self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.decoded.read(buffer)
    }
}
