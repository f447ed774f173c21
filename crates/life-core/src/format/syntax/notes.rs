//! The text around the cells, which the formats share: quoting, names, authors, comments and generations.

use num_bigint::BigUint;

use crate::format::error::ReadErrorKind;
use crate::limits::{LimitError, MAX_GENERATION_BITS};
use crate::pattern::Metadata;
use crate::rule::Rule;
use crate::text::strip_prefix_any_case;

/// Starts each line of a `.rule` file that is embedded in a record. Other programs see a comment.
pub(crate) const RULE_FILE_PREFIX: &str = "#CRULE ";

/// Starts the line of Golly's extended RLE that gives the position and the generation.
pub(crate) const CXRLE_PREFIX: &str = "#CXRLE";

/// Removes the indent, `>` quote marks and `[code]` tag that email and forums put before a line.
#[inline]
pub(crate) fn unquote(line: &str) -> &str {
    if !line.starts_with([' ', '\t', '>', '[']) {
        return line;
    }
    let quote_length = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
    let line = &line[quote_length..];
    strip_prefix_any_case(line, "[code]").map_or(line, str::trim_start)
}

/// Whether a line closes a block of code in a forum post or in Markdown.
#[inline]
pub(crate) fn ends_code_block(line: &str) -> bool {
    line.starts_with("[/code]") || line.starts_with("```")
}

/// Reads a line that starts with `#` as a name, an author or a comment.
pub(crate) fn read_hash_line(line: &str, metadata: &mut Metadata) {
    let (tag, rest) = line.split_at_checked(2).unwrap_or((line, ""));
    match tag {
        "#N" => metadata.add_name(rest),
        "#O" => metadata.add_author(rest),
        "#C" if line.starts_with(CXRLE_PREFIX) => metadata.add_comment(line),
        "#C" | "#c" | "#D" => metadata.add_comment(rest),
        _ => metadata.add_comment(&line[1..]),
    }
}

/// Reads a comment that may be labelled as the name or the author.
pub(crate) fn read_comment(comment: &str, metadata: &mut Metadata) {
    let labelled = |label| strip_prefix_any_case(comment.trim_start(), label);
    if let Some(name) = labelled("Name:") {
        metadata.add_name(name);
    } else if let Some(author) = labelled("Author:") {
        metadata.add_author(author);
    } else if !comment.is_empty() {
        metadata.add_comment(comment);
    }
}

/// The name, author and comments as comment lines that [`read_comment`] reads back.
pub(crate) fn as_comments(metadata: &Metadata) -> impl Iterator<Item = String> {
    let name = metadata.name.iter().map(|name| format!("Name: {name}"));
    let author = metadata.author.iter().map(|author| format!("Author: {author}"));
    name.chain(author).chain(metadata.comments.iter().cloned())
}

/// Appends the `#N`, `#O` and `#C` lines of RLE. A newline goes before each line, and not after.
#[inline]
pub(crate) fn push_metadata(metadata: &Metadata, header: &mut String) {
    let mut push_line = |prefix: &str, text: &str| {
        header.push_str(if text.is_empty() { prefix.trim_end() } else { prefix });
        header.push_str(text);
    };
    if let Some(name) = &metadata.name {
        push_line("\n#N ", name);
    }
    if let Some(author) = &metadata.author {
        push_line("\n#O ", author);
    }
    for comment in &metadata.comments {
        push_line("\n#C ", comment);
    }
}

/// Appends the rule's `.rule` file, if it has one. A newline goes before each line, and not after.
#[inline]
pub(crate) fn push_rule_file(rule: &Rule, header: &mut String) {
    for line in rule.file() {
        header.extend(["\n", RULE_FILE_PREFIX, line]);
    }
}

pub(crate) fn parse_generation(digits: &str) -> Result<BigUint, ReadErrorKind> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ReadErrorKind::expected("a generation as a whole number", digits));
    }
    // Parsing takes quadratic time, so a number that is certainly too large is rejected first.
    if digits.len() as u64 > MAX_GENERATION_BITS {
        return Err(LimitError::Generation.into());
    }
    match digits.parse::<BigUint>() {
        Ok(generation) if generation.bits() <= MAX_GENERATION_BITS => Ok(generation),
        _ => Err(LimitError::Generation.into()),
    }
}
