//! Run-length encoding, with Golly's extensions. It is also the stream between the tools.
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
mod record;
mod space;

pub(super) use encoder::Encoder;
pub(super) use header::{is_header, is_plain_runs, starts_like_header};
pub(super) use record::{read, read_bare};
pub(super) use space::{first_line as first_line_in_space, write as write_in_space};
