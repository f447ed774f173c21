//! Decompresses gzip and converts UTF-16, so that the remaining bytes are UTF-8 or Latin-1.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::GzipReader;
use crate::format::error::ReadErrorKind;

/// Limit on nested compression. A download is sometimes compressed twice, but a crafted file can decompress
/// to itself for ever.
const MAX_GZIP_LAYERS: usize = 4;

/// The number of leading bytes that identify each file type in [`decode`].
const SIGNATURE_BYTES: usize = 4;

pub(crate) type Bytes<'a> = Box<dyn Read + 'a>;

/// Wraps `input` in the decoders that its first bytes call for. Rejects common files that are not text.
pub(crate) fn decode(mut input: Bytes<'_>) -> Result<Bytes<'_>, ReadErrorKind> {
    for _ in 0..=MAX_GZIP_LAYERS {
        let mut signature = Vec::with_capacity(SIGNATURE_BYTES);
        input.by_ref().take(SIGNATURE_BYTES as u64).read_to_end(&mut signature)?;
        let whole = Cursor::new(signature.clone()).chain(input);
        input = match signature[..] {
            [0x1f, 0x8b, ..] => Box::new(GzipReader::new(BufReader::new(whole))),
            // The byte order marks of UTF-16. `Lines` removes that of UTF-8.
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                let utf16 = EvenLength { input: whole, is_odd: false };
                return Ok(Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(utf16)));
            }
            [b'P', b'K', 3, 4] => {
                return Err(ReadErrorKind::Format(
                    "this is a zip archive or a workbook, where text is needed; unpack it, or save it as CSV"
                        .into(),
                ));
            }
            // PNG, GIF and JPEG.
            [0x89, b'P', b'N', b'G'] | [b'G', b'I', b'F', b'8'] | [0xff, 0xd8, 0xff, _] => {
                return Err(ReadErrorKind::Format("this is an image, where text is needed".into()));
            }
            _ => return Ok(Box::new(whole)),
        };
    }
    Err(ReadErrorKind::Format(format!("gzip is nested more than {MAX_GZIP_LAYERS} deep")))
}

/// Fails if UTF-16 input ends in the middle of a code unit, which the decoder would not report.
struct EvenLength<R> {
    input: R,
    is_odd: bool,
}

impl<R: Read> Read for EvenLength<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        if length == 0 && self.is_odd && !buffer.is_empty() {
            return Err(io::Error::other("the UTF-16 text is cut short"));
        }
        self.is_odd ^= length % 2 == 1;
        Ok(length)
    }
}
