//! From patterns to records: the writer, and what each format loses.

pub(super) mod bands;
pub(super) mod losses;
mod npy;
pub(super) mod writer;
