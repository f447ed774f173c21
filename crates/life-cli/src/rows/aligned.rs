//! Lays a table out for a terminal: its columns are aligned, and only as many are shown as fit.
//!
//! Rows are held for a moment, so that the first lines suit most of those that follow. If a later row needs other
//! columns or wider ones, the header is written again above it.

use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use super::format::Value;

const COLUMN_GAP: usize = 2;
/// Text may be cut to this width to make room for other columns. Numbers are never cut.
const MIN_TEXT_WIDTH: usize = 20;
/// How long a row waits for others.
const HOLD_TIME: Duration = Duration::from_millis(250);

/// What is known of a column from the rows so far.
#[derive(Default)]
struct Column {
    key: &'static str,
    width: usize,
    is_text: bool,
    first_field: Option<String>,
    varies: bool,
    /// Whether some field is neither empty nor 0.
    has_content: bool,
    /// Whether such a field has been left out.
    has_hidden_content: bool,
}

pub(super) struct AlignedTable {
    columns: Vec<Column>,
    /// The width to fit, or `None` to show every column whole.
    max_width: Option<usize>,
    /// The columns to show first, in order of importance.
    pub(super) preferred: &'static [&'static str],
    held: Vec<Vec<String>>,
    held_since: Option<Instant>,
    /// The index and the width of each column under the last header.
    layout: Vec<(usize, usize)>,
}

fn has_content(field: &str) -> bool {
    !matches!(field, "" | "0")
}

impl AlignedTable {
    pub(super) fn new(keys: &[&'static str], max_width: Option<usize>) -> Self {
        let columns = keys.iter().map(|&key| Column { key, width: key.len(), ..Column::default() }).collect();
        Self { columns, max_width, preferred: &[], held: Vec::new(), held_since: None, layout: Vec::new() }
    }

    /// Holds a row. Returns whether the rows have been held long enough.
    pub(super) fn push(&mut self, row: &[Value<'_>]) -> bool {
        let fields = Vec::from_iter(row.iter().map(Value::to_text));
        for ((column, value), field) in self.columns.iter_mut().zip(row).zip(&fields) {
            column.width = column.width.max(field.width());
            column.is_text |= matches!(value, Value::Text(_) | Value::Census(_));
            column.varies |= column.first_field.get_or_insert_with(|| field.clone()) != field;
            column.has_content |= has_content(field);
        }
        self.held.push(fields);
        self.held_since.get_or_insert_with(Instant::now).elapsed() >= HOLD_TIME
    }

    /// The lines of the held rows, with a header if they need one. With `is_last`, a table of no rows gets its header.
    pub(super) fn take_lines(&mut self, is_last: bool) -> String {
        let mut lines = String::new();
        if self.held.is_empty() && !(is_last && self.layout.is_empty()) {
            return lines;
        }
        let layout = self.choose_layout();
        // The width of the last column moves no other.
        let outline =
            |layout: &[(usize, usize)]| layout.split_last().map(|(last, rest)| (rest.to_vec(), last.0));
        if outline(&layout) != outline(&self.layout) {
            lines.extend((!self.layout.is_empty()).then_some('\n'));
            push_line(
                &Vec::from_iter(self.columns.iter().map(|column| column.key.to_owned())),
                &layout,
                &mut lines,
            );
        }
        for fields in self.held.drain(..) {
            push_line(&fields, &layout, &mut lines);
            for (index, (column, field)) in self.columns.iter_mut().zip(&fields).enumerate() {
                column.has_hidden_content |=
                    has_content(field) && layout.iter().all(|&(shown, _)| shown != index);
            }
        }
        (self.layout, self.held_since) = (layout, None);
        lines
    }

    /// The columns that had something to show, and no room.
    pub(super) fn hidden_keys(&self) -> Vec<&'static str> {
        self.columns.iter().filter(|column| column.has_hidden_content).map(|column| column.key).collect()
    }

    /// Gives room first to the preferred columns, then to those that differ between rows, and last to empty ones.
    fn choose_layout(&self) -> Vec<(usize, usize)> {
        let mut ranked = Vec::from_iter(self.columns.iter().enumerate());
        ranked.sort_by_key(|(_, column)| {
            let preference = self.preferred.iter().position(|&key| key == column.key);
            (!column.has_content, preference.unwrap_or(usize::MAX), !column.varies)
        });
        let mut room = self.max_width.map_or(usize::MAX, |width| width + COLUMN_GAP);
        let mut layout: Vec<(usize, usize)> = Vec::new();
        let (useful, empty) = ranked.split_at(ranked.partition_point(|(_, column)| column.has_content));
        for group in [useful, empty] {
            for &(index, column) in group {
                let width = if column.is_text { column.width.min(MIN_TEXT_WIDTH) } else { column.width };
                if layout.is_empty() || width + COLUMN_GAP <= room {
                    room = room.saturating_sub(width + COLUMN_GAP);
                    layout.push((index, width));
                }
            }
            for (index, width) in &mut layout {
                let more = room.min(self.columns[*index].width - *width);
                (*width, room) = (*width + more, room - more);
            }
        }
        layout.sort_unstable();
        layout
    }
}

fn push_line(fields: &[String], layout: &[(usize, usize)], lines: &mut String) {
    let mut line = String::new();
    for &(index, width) in layout {
        // The first column names the row, and names often differ only at the end.
        let field = shorten(&fields[index], width, if index == 0 { width / 2 } else { 0 });
        line.extend([field.as_str(), &" ".repeat((width + COLUMN_GAP).saturating_sub(field.width()))]);
    }
    lines.extend([line.trim_end(), "\n"]);
}

/// Cuts a field to `width` columns, with an ellipsis before its last `kept_end` columns.
fn shorten(field: &str, width: usize, kept_end: usize) -> String {
    if field.width() <= width {
        return field.to_owned();
    }
    let cuts = || field.char_indices().map(|(cut, _)| cut).chain([field.len()]);
    let end =
        cuts().rev().map(|cut| &field[cut..]).take_while(|end| end.width() <= kept_end).last().unwrap_or("");
    let start =
        cuts().map(|cut| &field[..cut]).take_while(|start| start.width() + end.width() < width).last();
    format!("{}…{end}", start.unwrap_or(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_dropped_and_cut_to_fit_and_a_new_layout_gets_a_new_header() {
        let mut table = AlignedTable::new(&["name", "rule", "steps", "note"], Some(29));
        let mut lines = |rows: &[(&str, u64)]| {
            for &(name, steps) in rows {
                table.push(&[name.into(), "B3/S23".into(), steps.into(), Value::Null]);
            }
            table.take_lines(false)
        };
        assert_eq!(
            lines(&[("a", 1), ("b", 2)]),
            "name  rule    steps  note\na     B3/S23  1\nb     B3/S23  2\n"
        );
        assert_eq!(lines(&[("c", 3)]), "c     B3/S23  3\n");
        assert_eq!(lines(&[]), "");
        assert_eq!(
            lines(&[("soup-32x32-d0.3-12345678-900", 1_234_567)]),
            "\nname                  steps\nsoup-32x3…345678-900  1234567\n"
        );
        assert_eq!(table.hidden_keys(), ["rule"]);
    }

    #[test]
    fn wide_characters_are_cut_whole() {
        assert_eq!(shorten("滑翔机滑翔机", 6, 0), "滑翔…");
        assert_eq!(shorten("滑翔机滑翔机", 7, 3), "滑翔…机");
    }
}
