//! Tells the kinds of file apart by their first bytes.

/// The number of leading bytes that tell the kinds of file apart.
pub const SIGNATURE_BYTES: usize = 4;

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A zip archive, which may be a workbook.
    Zip,
    /// A workbook of Excel before 2007.
    Xls,
    /// A PNG image.
    Png,
    /// A portable bitmap.
    Pbm,
    /// A GIF or JPEG image.
    OtherImage,
    /// Anything else.
    Text,
}

impl FileKind {
    /// The kind of a file that starts with these bytes.
    pub fn of(start: &[u8]) -> Self {
        match start {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Xls,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'P', b'1' | b'4', b' ' | b'\t' | b'\r' | b'\n', ..] => Self::Pbm,
            [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, 0xff, ..] => Self::OtherImage,
            _ => Self::Text,
        }
    }
}
