//! Reads a list of apgcodes, one per line. [`crate::apgcode`] describes the codes themselves.

use super::error::{AtLine, ReadError, ReadErrorKind};
use super::input::context::{RawRecord, ReadContext};
use super::syntax::notes::unquote;
pub use crate::apgcode::is_apgcode;
use crate::apgcode::{ApgcodeError, decode};
use crate::pattern::Pattern;

/// Reads the next apgcode as a pattern named after its code. Blank lines and `#` comments are skipped.
pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Option<Pattern>, ReadError> {
    while let Some(line) = context.lines.next()? {
        let code = unquote(&line.text).trim_end();
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        let code = code.to_owned();
        let line_number = line.number;
        let rule = context.default_rule();
        let mut record = RawRecord::default();
        decode(&code, &rule, &mut record.cells).map_err(read_error_kind).at(line_number)?;
        record.notes.add_name(&code);
        return context.finish(record, rule).map(Some);
    }
    Ok(None)
}

fn read_error_kind(error: ApgcodeError) -> ReadErrorKind {
    match error {
        ApgcodeError::Limit(limit) => ReadErrorKind::Limit(limit),
        ApgcodeError::Malformed(text) => ReadErrorKind::Syntax(format!(
            "`{text}` is not an apgcode; in a list of apgcodes, every line must be one"
        )),
        other => ReadErrorKind::Syntax(other.to_string()),
    }
}
