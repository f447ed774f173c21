//! Tells the kinds of file apart by their first bytes.

use std::io::{self, Cursor, Read};

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Data compressed with gzip.
    Gzip,
    /// A zip archive, which may be a workbook.
    Zip,
    /// A workbook of Excel before 2007.
    Xls,
    /// An array in numpy's `.npy` format.
    Npy,
    /// A PNG, GIF or BMP image.
    Image,
    /// A PBM, PGM or PPM image, or text that starts like one.
    Netpbm,
    /// A JPEG image.
    Jpeg,
    /// Anything else.
    Text,
}

impl FileKind {
    /// Reads the first few bytes. Returns the kind that they show, and a reader of the whole input.
    pub fn detect(mut input: impl Read) -> io::Result<(Self, impl Read)> {
        let mut start = Vec::new();
        input.by_ref().take(4).read_to_end(&mut start)?;
        // Text may start with the two letters of a BMP, but never has its zeros.
        if start.starts_with(b"BM") {
            input.by_ref().take(4).read_to_end(&mut start)?;
        }
        let kind = match start[..] {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6] => Self::Zip,
            [0xd0, 0xcf, 0x11, 0xe0] => Self::Xls,
            [0x93, b'N', b'U', b'M'] => Self::Npy,
            [0x89, b'P', b'N', b'G'] | [b'G', b'I', b'F', b'8'] | [b'B', b'M', _, _, _, _, 0, 0] => {
                Self::Image
            }
            [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n', ..] => Self::Netpbm,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            _ => Self::Text,
        };
        Ok((kind, Cursor::new(start).chain(input)))
    }
}
