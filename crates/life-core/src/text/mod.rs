//! Helpers for text that comes from users and files: printing it safely, quoting it, and matching names.
//!
//! ```
//! use life_core::text::{name_key, nearest, printable};
//!
//! assert_eq!(printable(" two\nlines "), "two lines");
//! assert_eq!(name_key("Day & Night"), "dayandnight");
//! assert_eq!(nearest("gldier", ["block", "glider"]), ["glider"]);
//! ```

mod fields;
mod step;
mod symbols;

pub(crate) use fields::for_each_field;
pub use fields::{quote_field, split_quoted};
pub(crate) use step::{Step, parse_step};
pub(crate) use symbols::symbols;

/// Text longer than this many bytes gets no suggestions, which bounds the cost of computing edit distances.
const MAX_TYPED_BYTES: usize = 64;
/// The lowest similarity at which a name is suggested, where 0 is unrelated and 1 is equal.
const MIN_SIMILARITY: f64 = 0.6;
/// Text of at least this many bytes also suggests every name that contains it.
const MIN_SUBSTRING_BYTES: usize = 3;
const MAX_SUGGESTIONS: usize = 3;
const MAX_EXCERPT_CHARS: usize = 60;

/// `text` as one trimmed line that is safe to print on a terminal.
///
/// Tabs and line breaks become spaces, and other control characters become U+FFFD, the replacement character.
pub fn printable(text: &str) -> String {
    if is_plain(text.trim_ascii()) {
        return text.trim_ascii().to_owned();
    }
    let safe = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.trim().chars().map(safe).collect()
}

/// Whether `text` contains only printable ASCII, from space to `~`.
#[inline]
pub fn is_plain(text: &str) -> bool {
    // Without an early exit, the compiler can vectorise the loop.
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

/// Suggestions for a mistyped name: up to three of `names` that resemble `typed`, the most similar first.
///
/// Names are compared by the edit distance between their [`name_key`]s.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    if typed.len() > MAX_TYPED_BYTES {
        return Vec::new();
    }
    let typed = name_key(typed);
    let mut ranked = Vec::new();
    for name in names {
        let key = name_key(name);
        let similarity = strsim::normalized_damerau_levenshtein(&typed, &key);
        let is_substring = typed.len() >= MIN_SUBSTRING_BYTES && key.contains(&typed);
        if similarity >= MIN_SIMILARITY || is_substring {
            ranked.push((similarity.max(MIN_SIMILARITY), name));
        }
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().take(MAX_SUGGESTIONS).map(|(_, name)| name).collect()
}

/// The form in which names are compared: lower case, with `&` spelt `and`, and without whitespace, hyphens,
/// underscores or apostrophes.
pub fn name_key(name: &str) -> String {
    let is_significant = |c: &char| !c.is_whitespace() && !"-_'’".contains(*c);
    name.replace('&', "and").chars().filter(is_significant).flat_map(char::to_lowercase).collect()
}

/// The first 60 characters of `text`, made [`printable`] for quoting in a message. `...` marks a cut.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_EXCERPT_CHARS) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

/// Like [`str::strip_prefix`], but ignores ASCII case.
#[inline]
pub(crate) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A number with commas between its thousands, for people to read.
pub fn format_thousands(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(printable(" a\x1b[2J\tb\u{9b}\n"), "a\u{fffd}[2J b\u{fffd}");
    }

    #[test]
    fn the_most_similar_name_comes_first() {
        let names = ["block", "gosper-gun", "glider", "slider"];
        assert_eq!(nearest("gldier", names), ["glider", "slider"]);
        assert_eq!(nearest("gun", names), ["gosper-gun"]);
        assert!(nearest("zebra", names).is_empty());
    }
}
