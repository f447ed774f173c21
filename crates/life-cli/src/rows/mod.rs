//! Tables of results: how any table is written, and the columns in which `life-classify` writes an ending and
//! `life-stats` reads it.

mod aligned;
mod columns;
mod format;
pub(crate) mod parse;
mod writer;

pub use columns::{Answer, ENDING_KEYS, IDENTITY_KEYS, Row};
pub use format::{RowFormat, TableFormat, Value};
pub use writer::{ColumnArgs, TableWriter, find_column};
