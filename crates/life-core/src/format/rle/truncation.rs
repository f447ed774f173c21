//! Recognises records that were cut short, for example because the program writing them was killed.
//!
//! Hand-made RLE often lacks its `!`, so that alone gets only a warning. A record that starts with `#CXRLE` or
//! with the first line of RLE3 was written by a program, and without its `!` it is an error.

use super::header::Cxrle;
use super::rle3;
use crate::format::error::{ReadError, ReadErrorKind};
use crate::format::input::lines::Lines;
use crate::format::macrocell;
use crate::format::syntax::notes::{CXRLE_PREFIX, unquote};

/// How each kind of record in a stream begins.
const RECORD_STARTS: [&str; 3] = [CXRLE_PREFIX, rle3::PREFIX, macrocell::PREFIX];

const CUT_SHORT: ReadErrorKind =
    ReadErrorKind::Incomplete("the input is cut short: this record has no closing `!`");

pub(super) fn cut_short(line: u64) -> ReadError {
    CUT_SHORT.at(line)
}

/// Whether `text` is an incomplete first line of a record, such as `#CXR` or `3D version=1 si`. `#`, `#C`
/// and `3` are not counted, since they are also ordinary comments and prose.
pub(in crate::format) fn is_partial_first_line(text: &str) -> bool {
    let is_part_of = |prefix: &str| text.len() < prefix.len() && prefix.starts_with(text);
    text.len() > "#C".len() && (is_part_of(CXRLE_PREFIX) || is_part_of(rle3::PREFIX))
        || text.starts_with(rle3::PREFIX) && rle3::first_line(text).is_none()
}

/// Whether the start of a record occurs in `text` after its first character, and before any `!`.
pub(super) fn runs_into_next_record(text: &str) -> bool {
    let unclosed = text.split('!').next().unwrap_or(text);
    RECORD_STARTS.iter().any(|start| unclosed.rfind(start).is_some_and(|offset| offset > 0))
}

/// Whether a line before the header stops part-way and continues with the first line of another record, as
/// in `#N gli#CXRLE Pos=0,0`. `is_in_record` says that an earlier line started a record that must be closed.
#[inline]
pub(super) fn is_interrupted_line(text: &str, is_in_record: bool) -> bool {
    // This keeps the searches below off ordinary lines: a first line has a `=`, and starts with `#` or `3D`.
    let after_first_byte = text.as_bytes().get(1..).unwrap_or_default();
    if memchr::memchr2(b'#', b'D', after_first_byte).is_none() || !text.contains('=') {
        return false;
    }
    let offset = [CXRLE_PREFIX, rle3::PREFIX].iter().filter_map(|prefix| text.rfind(prefix)).max();
    let (before, first_line) = text.split_at(offset.unwrap_or(0));
    if before.starts_with(CXRLE_PREFIX) || is_partial_first_line(before) || rle3::first_line(before).is_some()
    {
        return true;
    }
    // A comment may quote a first line, so only a valid one that is joined to other text counts.
    let is_quoted = matches!(before, "" | "#" | "#C") || before.starts_with('#') && before.ends_with(' ');
    let is_valid = match first_line.strip_prefix(CXRLE_PREFIX) {
        Some(pairs) => gives_position(pairs),
        None => rle3::first_line(first_line).is_some_and(|pairs| rle3::read_pairs(pairs).is_ok()),
    };
    is_in_record && is_valid && !is_quoted
}

/// Whether the text after `#CXRLE` has a valid `Pos`, as the first line of every 2D record in a stream does.
pub(super) fn gives_position(pairs: &str) -> bool {
    let mut cxrle = Cxrle::default();
    cxrle.read(pairs).is_ok() && cxrle.position.is_some()
}

/// Whether the next non-blank line starts another record, or the input has ended.
pub(super) fn is_at_end_of_record(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    // The tail of a header may have been put back as runs, but is still part of the current line.
    let current_line = lines.number();
    let starts_record = lines.find_ahead(|line| {
        let text = unquote(&line.text);
        (line.number > current_line && !text.is_empty())
            .then(|| RECORD_STARTS.iter().any(|start| text.starts_with(start)))
    })?;
    Ok(starts_record.unwrap_or(true))
}

/// Replaces `error`, which the line `text` caused, if the real cause is that the record stops in that line.
#[cold]
pub(super) fn diagnose(error: ReadError, text: &str, lines: &mut Lines<'_>) -> ReadError {
    let is_parse_error = matches!(error.kind, ReadErrorKind::Syntax(_) | ReadErrorKind::Rule(_));
    let is_cut_short = is_parse_error
        && !text.contains('!')
        && (runs_into_next_record(text) || is_at_end_of_record(lines).unwrap_or(false));
    if is_cut_short { ReadError { kind: CUT_SHORT, ..error } } else { error }
}
