//! Turns the bytes of a text file into UTF-8: unpacks gzip, and follows a byte order mark.

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::file_kind::FileKind;
use super::gzip::GzipReader;
use crate::format::error::ReadErrorKind;

/// Limit on nested compression. A download is sometimes compressed twice, but a crafted file can decompress
/// to itself for ever.
const MAX_GZIP_LAYERS: usize = 4;

pub(super) type Bytes<'a> = Box<dyn Read + 'a>;

/// Rejects common files that are not text. Bytes that are not valid UTF-8 are passed on, so that their line is known.
pub(super) fn decode(mut input: Bytes<'_>) -> Result<Bytes<'_>, ReadErrorKind> {
    let refuse = |cause: &str| Err(ReadErrorKind::Format(cause.into()));
    for _ in 0..=MAX_GZIP_LAYERS {
        let (kind, whole) = FileKind::detect(input)?;
        input = match kind {
            FileKind::Gzip => Box::new(GzipReader::new(BufReader::new(whole))),
            // Other text may start as a bitmap does.
            FileKind::Text | FileKind::Netpbm => {
                return Ok(Box::new(
                    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole),
                ));
            }
            FileKind::Zip | FileKind::Xls => {
                return refuse(
                    "this is a zip archive or a workbook, where text is needed; unpack it, or save it as CSV",
                );
            }
            FileKind::Npy => {
                return refuse("this is a numpy array, where text is needed; if it is packed, unpack it");
            }
            FileKind::Image | FileKind::Jpeg => return refuse("this is an image, where text is needed"),
        };
    }
    refuse(&format!("gzip is nested more than {MAX_GZIP_LAYERS} deep"))
}
