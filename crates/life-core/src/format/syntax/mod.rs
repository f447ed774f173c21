//! The pieces of syntax that several formats share.

pub(super) mod items;
pub(super) mod notes;
pub(super) mod picture;
pub(super) mod rle_header;
