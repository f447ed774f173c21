//! The notes between the end of a record and the next. Reading them means waiting for more input, so they are kept
//! only for a file that is about to be replaced.

use super::rle3;
use crate::format::error::ReadError;
use crate::format::input::context::ReadContext;
use crate::format::syntax::notes::{CXRLE_PREFIX, read_hash_line, unquote};
use crate::format::syntax::rle_header::is_header;
use crate::format::{macrocell, mcell};
use crate::pattern::Metadata;
use crate::rule::is_rule_heading;

/// Adds the lines up to the start of the next record to `notes`, as comments.
pub(in crate::format) fn read(context: &mut ReadContext<'_>, notes: &mut Metadata) -> Result<(), ReadError> {
    let mut line_count = 0;
    // The `#` lines just above a header belong to that header's record.
    let mut count_to_last_prose = 0;
    context.lines.find_ahead(|line| {
        let text = unquote(&line.text).trim_ascii_end();
        if is_header(text) {
            line_count = count_to_last_prose;
            return Some(());
        }
        if text.starts_with(CXRLE_PREFIX)
            || rle3::first_line(text).is_some()
            || macrocell::is_first_line(text)
            || mcell::is_first_line(text)
        {
            return Some(());
        }
        line_count += 1;
        if !text.is_empty() && !text.starts_with('#') {
            count_to_last_prose = line_count;
        }
        None
    })?;
    for _ in 0..line_count {
        let Some(line) = context.lines.next()?.cloned() else { break };
        match line.text.trim() {
            "" => {}
            text if is_rule_heading(text) => context.pass_over(line.number, || "this @RULE".into())?,
            text if text.starts_with('#') => read_hash_line(text, notes),
            _ => notes.add_comment(&line.text),
        }
    }
    Ok(())
}
