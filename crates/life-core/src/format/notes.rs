//! The text around a pattern, which all formats treat alike: quoting, names, authors and comments.

use num_bigint::BigUint;

use super::error::ReadErrorKind;
use crate::limits::{LimitError, MAX_GENERATION_BITS};
use crate::pattern::Metadata;
use crate::rule::Rule;
use crate::text::{excerpt, strip_prefix_any_case};

/// Starts each line of a `.rule` file that travels with a record. To other programs it is a comment.
pub(super) const RULE_FILE_PREFIX: &str = "#CRULE ";

/// Starts Golly's line of position and generation.
pub(super) const CXRLE_PREFIX: &str = "#CXRLE";

/// A line without the indent, `>` marks and `[code]` tag that mail and forums put before it.
#[inline]
pub(super) fn unquote(line: &str) -> &str {
    if !line.starts_with([' ', '\t', '>', '[']) {
        return line;
    }
    let quoting = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
    let line = &line[quoting..];
    strip_prefix_any_case(line, "[code]").map_or(line, str::trim_start)
}

/// Whether a line closes a block of code in a forum post or in Markdown.
#[inline]
pub(super) fn ends_code_block(line: &str) -> bool {
    line.starts_with("[/code]") || line.starts_with("```")
}

/// Reads a line that starts with `#` as a name, an author or a comment.
pub(super) fn read_hash_line(line: &str, notes: &mut Metadata) {
    let (mark, rest) = line.split_at_checked(2).unwrap_or((line, ""));
    match mark {
        "#N" => notes.add_name(rest),
        "#O" => notes.add_author(rest),
        "#C" if line.starts_with(CXRLE_PREFIX) => notes.add_comment(line),
        "#C" | "#c" | "#D" => notes.add_comment(rest),
        _ => notes.add_comment(&line[1..]),
    }
}

/// Reads a comment that may be labelled as the name or the author.
pub(super) fn read_comment(comment: &str, notes: &mut Metadata) {
    let labelled = |label| strip_prefix_any_case(comment.trim_start(), label);
    if let Some(name) = labelled("Name:") {
        notes.add_name(name);
    } else if let Some(author) = labelled("Author:") {
        notes.add_author(author);
    } else if !comment.is_empty() {
        notes.add_comment(comment);
    }
}

/// The notes as comments, from which [`read_comment`] would get them back.
pub(super) fn labelled(notes: &Metadata) -> impl Iterator<Item = String> {
    let name = notes.name.iter().map(|name| format!("Name: {name}"));
    let author = notes.author.iter().map(|author| format!("Author: {author}"));
    name.chain(author).chain(notes.comments.iter().cloned())
}

/// Adds the notes as the `#` lines of RLE, each after a line end.
#[inline]
pub(super) fn push_metadata(notes: &Metadata, header: &mut String) {
    let mut note = |mark: &str, text: &str| {
        header.push_str(if text.is_empty() { mark.trim_end() } else { mark });
        header.push_str(text);
    };
    notes.name.iter().for_each(|name| note("\n#N ", name));
    notes.author.iter().for_each(|author| note("\n#O ", author));
    notes.comments.iter().for_each(|comment| note("\n#C ", comment));
}

/// Adds the lines of a rule's file, if it has one, each after a line end.
#[inline]
pub(super) fn push_rule_file(rule: &Rule, header: &mut String) {
    rule.file().iter().for_each(|line| header.extend(["\n", RULE_FILE_PREFIX, line]));
}

pub(super) fn read_generation(digits: &str) -> Result<BigUint, ReadErrorKind> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ReadErrorKind::Syntax(format!(
            "expected a generation as a whole number, but found `{}`",
            excerpt(digits)
        )));
    }
    let number =
        (digits.len() as u64 <= MAX_GENERATION_BITS).then(|| digits.parse::<BigUint>().ok()).flatten();
    Ok(number.filter(|number| number.bits() <= MAX_GENERATION_BITS).ok_or(LimitError::Generation)?)
}
