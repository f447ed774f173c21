//! Splits lines whose fields have a separator between them: CSV, TSV and Markdown tables.

use crate::format::input::lines::Line;
use crate::text::{split_quoted, strip_prefix_any_case};

/// The separators that are recognised, in order of preference.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// The separator that a first line such as Excel's `sep=;` declares.
pub(super) fn declared_separator(line: &str) -> Option<char> {
    strip_prefix_any_case(line.trim_matches('"'), "sep=")?.chars().next()
}

/// The first separator that occurs outside quotes in at least half of the non-blank lines.
pub(super) fn guess_separator(lines: &[Line]) -> Option<char> {
    let lines = lines.iter().map(|line| line.text.as_str()).filter(|text| !text.trim().is_empty());
    let total = lines.clone().count();
    SEPARATORS.into_iter().find(|&separator| {
        2 * lines.clone().filter(|text| contains_unquoted(text, separator)).count() >= total
    })
}

fn contains_unquoted(line: &str, separator: char) -> bool {
    line.split('"').step_by(2).any(|unquoted| unquoted.contains(separator))
}

/// Removes the tabs that indent every line of a text whose cells are not separated by tabs.
pub(super) fn remove_tab_indent(lines: &mut [Line]) {
    let is_indent = lines.iter().all(|line| !line.text.trim().contains('\t'))
        && lines.iter().any(|line| line.text.trim().len() > "FALSE".len() || line.text.contains([',', ';']));
    let depths = lines.iter().filter(|line| !line.text.trim().is_empty()).map(|line| tab_depth(&line.text));
    let depth = depths.min().filter(|_| is_indent).unwrap_or(0);
    for line in lines {
        line.text.drain(..depth.min(tab_depth(&line.text)));
    }
}

fn tab_depth(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'\t').count()
}

/// Removes the horizontal rules and the outer bars of a Markdown table, or of a picture in a frame.
pub(super) fn remove_frame(lines: &mut Vec<Line>) {
    // Where dashes are dead cells, `|-|-|` is a row and not a rule.
    let has_dash_cells = lines.iter().any(|line| line.text.contains("-|") && !is_drawn(&line.text));
    let is_rule = |text: &str| {
        let is_wide = text.contains("--") || text.contains("==") || text.contains(':');
        let is_picture_row = has_dash_cells && text.trim().starts_with('|');
        is_drawn(text) && !is_picture_row && (is_wide || text.contains("-|"))
    };
    lines.retain(|line| !is_rule(&line.text));
    let has_outer_bars =
        lines.iter().all(|line| !line.text.contains('|') || inside_bars(&line.text).is_some());
    for line in lines.iter_mut().filter(|_| has_outer_bars) {
        if let Some(inside) = inside_bars(&line.text) {
            line.text = inside.to_owned();
        }
    }
}

fn is_drawn(text: &str) -> bool {
    text.chars().all(|character| "|+-=: ".contains(character))
}

fn inside_bars(text: &str) -> Option<&str> {
    text.trim().strip_prefix('|')?.strip_suffix('|')
}

/// Calls `visit` with the text of each field. A run of spaces is one separator.
pub(super) fn for_each_field(line: &str, separator: char, visit: impl FnMut(&str)) {
    let line = line.trim_matches(' ');
    // Quotes that do not pair up are ordinary text.
    let quotes = line.matches('"').count();
    if quotes > 0 && quotes.is_multiple_of(2) {
        split_quoted(line, separator).iter().map(String::as_str).for_each(visit);
    } else if separator == ' ' {
        line.split(' ').filter(|text| !text.is_empty()).for_each(visit);
    } else {
        line.split(separator).for_each(visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_fields_may_be_padded_and_hold_separators() {
        for (line, separator, middle) in [
            (r#""","a,""b""",1"#, ',', r#"a,"b""#),
            (r#" "" , "a,b" , "1" "#, ',', "a,b"),
            (r#"""   "a b"  1"#, ' ', "a b"),
            (r#",a"b"c,1"#, ',', r#"a"b"c"#),
            (r#"§"a§b"§"1""#, '§', "a§b"),
            (r#","1,1"#, ',', r#""1"#),
        ] {
            let mut fields = Vec::new();
            for_each_field(line, separator, |text| fields.push(text.trim().to_owned()));
            assert_eq!(fields, ["", middle, "1"], "{line}");
        }
    }
}
