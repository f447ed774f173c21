//! Reading and writing pattern files.
//!
//! A [`Reader`] detects the format and the text encoding from the content. A [`Writer`] writes one
//! [`Format`]. Both work one *record* at a time: a record is one pattern with its rule and comments, and a
//! file or a pipe may hold many.
//!
//! ```
//! use life_core::format::{Format, ReadOptions, Reader, Writer};
//!
//! let mut rle = Vec::new();
//! let mut writer = Writer::new(Format::Rle);
//! for pattern in Reader::new(&b"!Name: glider\n.O\n..O\nOOO\n"[..], ReadOptions::default())? {
//!     writer.write(&pattern?, &mut rle)?;
//! }
//! assert_eq!(rle, b"#CXRLE Pos=0,0\n#N glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod array;
mod cell_range;
mod detect;
mod error;
mod input;
mod kinds;
mod options;
mod output;
mod reader;
mod syntax;

// One module for each format.
pub(crate) mod apgcode;
mod board;
mod life_10x;
mod macrocell;
mod mcell;
mod plaintext;
mod rle;

pub use apgcode::is_apgcode;
pub use array::ArrayReader;
pub use board::{StripWriter, Table};
pub use cell_range::CellRange;
pub use error::{Location, ReadError, ReadErrorKind, Warning, WarningKind, WriteError};
pub use input::file_kind::FileKind;
pub use input::lines::INCOMPLETE_LINE;
pub use input::text_lines::{TextLines, read_rule_text};
pub use kinds::{Format, Loss};
pub use options::ReadOptions;
pub use output::writer::Writer;
pub use plaintext::caption;
pub use reader::{InputFormat, Reader};

#[cfg(test)]
mod saving_tests;
#[cfg(test)]
mod tests;
