//! Reads Game of Life patterns from any file: workbooks, arrays, images, zip archives, and every text format of
//! [`life_core::format`].
//!
//! ```
//! use life_core::format::ReadOptions;
//!
//! let bitmap = b"P1 3 2\n1 1 1\n0 0 1\n";
//! let pattern = life_import::Reader::new(&bitmap[..], ReadOptions::default())?.next().unwrap()?;
//! assert_eq!(pattern.cells()?.population(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Input | Becomes |
//! |---|---|
//! | a workbook (xlsx, xls, ods) | a [`Table`](life_core::format::Table) for each sheet |
//! | a numpy array (`.npy`) | a board for each first index, through an [`ArrayReader`](life_core::format::ArrayReader) |
//! | a PNG, GIF, BMP, PBM, PGM or PPM image | a plaintext picture |
//! | a zip archive | its files, each read with the archive's `.rule` files |
//!
//! Arrays, RLE and the other pattern formats are read as they arrive, and a text of boards is read whole. The rest are
//! held in memory, and may take at most 128 MiB, packed or unpacked.

mod archive;
mod error;
mod image;
mod npy;
mod reader;
mod workbook;

pub use reader::Reader;

/// Limit on the size of a workbook, an image or an archive, and on what it unpacks to (128 MiB).
const MAX_BYTES: u64 = 1 << 27;

#[cfg(test)]
mod tests;
