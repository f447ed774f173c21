//! Helpers for text that people typed: names, comments and near misses.

/// One line that is safe on a terminal: control characters are replaced and the ends trimmed.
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

/// Whether a text is all printable ASCII, as nearly all are.
#[inline]
pub fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

/// Up to three of `names` that `typed` may have been meant for, the nearest first.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LONGEST_NAME: usize = 64;
    if typed.len() > LONGEST_NAME {
        return Vec::new();
    }
    let typed = name_key(typed);
    let likeness = |name: &str| {
        let name = name_key(name);
        let part_of_it = if typed.len() >= 3 && name.contains(&typed) { 0.6 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&typed, &name).max(part_of_it)
    };
    let mut ranked: Vec<_> = names.into_iter().map(|name| (likeness(name), name)).collect();
    ranked.retain(|&(likeness, _)| likeness >= 0.6);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(3).map(|(_, name)| name).collect()
}

/// What is left of a name when case, blanks, hyphens and apostrophes do not count.
pub fn name_key(name: &str) -> String {
    let counts = |c: &char| !c.is_whitespace() && !"-_'’".contains(*c);
    name.replace('&', "and").chars().filter(counts).flat_map(char::to_lowercase).collect()
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

/// `text` without a leading `prefix`, in either case.
#[inline]
pub(crate) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_disarmed() {
        assert_eq!(printable(" a\x1b[2J\tb\u{9b}\n"), "a\u{fffd}[2J b\u{fffd}");
    }

    #[test]
    fn near_misses_come_best_first() {
        let names = ["block", "gosper-gun", "glider", "slider"];
        assert_eq!(nearest("gldier", names), ["glider", "slider"]);
        assert_eq!(nearest("gun", names), ["gosper-gun"]);
        assert!(nearest("zebra", names).is_empty());
    }
}
