//! Recognises the formats that cannot be read yet, so that a refusal can name them.

use super::error::{Fault, ReadError};
use super::lines::Line;

/// The refusal for the first line of a format that is known and cannot be read yet.
pub(super) fn refuse_unsupported(line: &Line) -> Result<(), ReadError> {
    match line.text.trim_start().starts_with("[M2]") {
        true => Err(Fault::Format("macrocell files are not supported yet".into()).at(line.number)),
        false => Ok(()),
    }
}
