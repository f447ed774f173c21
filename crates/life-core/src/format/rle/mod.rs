//! Run-length encoding, with Golly's extensions. This is also the format that the tools pipe to each other.
//!
//! ```text
//! #CXRLE Pos=1,1 Gen=4
//! #N glider
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```

mod decoder;
mod encoder;
mod header;
mod preamble;
mod record;
mod rle3;
mod trailing_notes;
mod truncation;

pub(super) use encoder::Encoder;
pub(super) use header::is_plain_runs;
pub(super) use record::{Next, read, read_headerless};
pub(super) use rle3::{first_line as rle3_first_line, write as write_rle3};
pub(super) use trailing_notes::read as read_trailing_notes;
pub(super) use truncation::is_partial_first_line;
