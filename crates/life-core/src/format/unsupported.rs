//! Recognises the formats that cannot be read yet, so that a refusal can name them.

use super::error::{Fault, ReadError};
use super::lines::Line;

/// The refusal for the first line of a format that is known and cannot be read yet.
pub(super) fn refuse_unsupported(line: &Line) -> Result<(), ReadError> {
    let text = line.text.trim_start();
    let format = if text.starts_with("[M2]") {
        "macrocell"
    } else if text.starts_with("#MCell") || text.starts_with("#MCLife") {
        "MCell"
    } else if text.strip_prefix("3D ").is_some_and(|rest| {
        ["version=", "size=", "pos=", "gen="].iter().any(|key| rest.trim_start().starts_with(key))
    }) {
        "three-dimensional (RLE3)"
    } else {
        return Ok(());
    };
    Err(Fault::Format(format!("{format} files are not supported yet")).at(line.number))
}
