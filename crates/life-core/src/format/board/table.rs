//! Rows of fields: what every kind of board becomes before anything is known about its cells.

use std::iter::repeat_n;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::format::error::{Warning, WarningKind};
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Field {
    Empty,
    /// A whole number that is not negative. `false` and `true` count as 0 and 1.
    Number(u32),
    /// Any other text, as an index into the table's texts.
    Text(u32),
    /// A spreadsheet's error value, such as `#REF!`, as an index into the texts.
    Error(u32),
    /// An arrow between two boards.
    Arrow,
    /// The number or letter of a row or a column.
    Label,
    /// A number that gives the height or the width of the boards below it.
    Side(u32),
    /// Any other number that is not a cell, such as a total.
    Figure(u32),
}

impl Field {
    pub(super) const DEAD: Self = Self::Number(0);

    /// An error value counts, so that it is reported as a part of the board that it touches.
    pub(super) fn is_cell(self) -> bool {
        matches!(self, Self::Number(..256) | Self::Error(_))
    }

    /// Whether this is a cell under a rule with so many states.
    pub(super) fn is_state(self, states: u16) -> bool {
        self.is_cell() && !matches!(self, Self::Number(state) if state >= states.into())
    }

    pub(super) fn is_filled(self) -> bool {
        self != Self::Empty
    }

    /// What a cell-like field becomes once it is known not to be a cell.
    pub(super) fn into_figure(self) -> Self {
        match self {
            Self::Number(number) => Self::Figure(number),
            Self::Error(index) => Self::Text(index),
            _ => self,
        }
    }
}

/// The columns of a whole row.
pub(super) const ALL: Range<usize> = 0..usize::MAX;

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// The line of the file or the row of the sheet, counted from 1.
    pub(super) line: u64,
    /// An empty line has no fields, unlike a line of separators.
    pub(super) fields: Vec<Field>,
}

impl Row {
    pub(super) fn field(&self, column: usize) -> Field {
        self.fields.get(column).copied().unwrap_or(Field::Empty)
    }

    /// The fields of `columns` that the row is long enough to have.
    pub(super) fn slice(&self, columns: &Range<usize>) -> &[Field] {
        self.fields.get(columns.start..columns.end.min(self.fields.len())).unwrap_or_default()
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = Field> + '_ {
        self.fields.iter().copied().filter(|field| field.is_filled())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    pub(super) fn has_cells(&self) -> bool {
        self.fields.iter().any(|field| field.is_cell())
    }

    pub(super) fn replace(&mut self, columns: Range<usize>, replace: impl Fn(Field) -> Field) {
        self.fields
            .iter_mut()
            .take(columns.end)
            .skip(columns.start)
            .for_each(|field| *field = replace(*field));
    }

    /// A warning that a board could begin or end elsewhere than this row suggests.
    pub(super) fn doubt(&self, message: impl Into<String>) -> Warning {
        Warning::at(self.line, message).of(WarningKind::GuessedBoard)
    }
}

/// The values of one sheet of a workbook, for [`Reader::from_table`](crate::format::Reader::from_table).
///
/// ```
/// use life_core::format::{ReadOptions, Reader, Table};
///
/// let mut table = Table::default();
/// table.push_row(1, ["Blinker"]);
/// for row in 2..=4 {
///     table.push_row(row, ["0", "1", "0"]);
/// }
/// let board = Reader::from_table(table, ReadOptions::default()).next().unwrap()?;
/// assert_eq!(board.name(), Some("Blinker"));
/// assert_eq!(board.rule().to_string(), "B3/S23:P3,3");
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) rows: Vec<Row>,
    /// The number of columns of the sheet that lie to the left of the table.
    pub(super) first_column: usize,
    /// Whether the fields were typed with at most blanks between them, and not as a table.
    pub(super) is_picture: bool,
    /// Whether the table is a sheet of a workbook, which need not hold a board.
    pub(in crate::format) is_sheet: bool,
    texts: Vec<String>,
    fields_of_texts: FxHashMap<String, Field>,
}

impl Table {
    /// The value to give for a formula that was never computed. It is an error within a board.
    pub const UNCOMPUTED: &str = "#UNCOMPUTED!";

    /// A table whose rows start in this column of the sheet, counted from 0. Messages give the sheet's columns.
    pub fn starting_at_column(first_column: usize) -> Self {
        Self { first_column, ..Self::default() }
    }

    /// Appends a row. `number` is what messages call it. An empty cell is an empty string.
    pub fn push_row(&mut self, number: u64, values: impl IntoIterator<Item = impl AsRef<str>>) {
        let fields = values.into_iter().map(|value| self.parse(value.as_ref())).collect();
        self.rows.push(Row { line: number, fields });
    }

    /// The field for `text`, which is stored if it is new.
    pub(super) fn parse(&mut self, text: &str) -> Field {
        if let [digit @ b'0'..=b'9'] = text.as_bytes() {
            return Field::Number(u32::from(digit - b'0'));
        }
        match normalise(text) {
            "" => Field::Empty,
            text if let Some(&field) = self.fields_of_texts.get(text) => field,
            text if is_arrow(text) => Field::Arrow,
            text if let Some(number) = parse_number(text) => Field::Number(number),
            text => {
                let index = self.texts.len() as u32;
                let field = if is_error(text) { Field::Error(index) } else { Field::Text(index) };
                self.texts.push(text.to_owned());
                self.fields_of_texts.insert(text.to_owned(), field);
                field
            }
        }
    }

    /// The text of a field, which is empty for a number or any other field that is not stored as text.
    pub(super) fn text(&self, field: Field) -> &str {
        match field {
            Field::Text(index) | Field::Error(index) => &self.texts[index as usize],
            _ => "",
        }
    }

    /// A field as messages name it.
    pub(super) fn quote(&self, field: Field) -> String {
        match field {
            Field::Number(number) | Field::Side(number) | Field::Figure(number) => format!("`{number}`"),
            Field::Arrow => "the arrow".into(),
            Field::Label => "the label".into(),
            _ if self.text(field) == Self::UNCOMPUTED => "the formula".into(),
            _ => format!("`{}`", excerpt(self.text(field))),
        }
    }

    /// A field and its place, for a message.
    pub(super) fn describe(&self, row: &Row, column: usize) -> String {
        let field = self.quote(row.field(column));
        format!("{field} in row {}, column {}", row.line, self.first_column + column + 1)
    }

    /// Whether a field is text that nobody would have typed for a cell.
    pub(super) fn is_word(&self, field: Field) -> bool {
        matches!(field, Field::Text(_)) && (has_word(self.text(field)) || self.text(field).ends_with(':'))
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.rows.iter().any(|row| row.fields.contains(&field))
    }

    /// Keeps only these rows and columns of the sheet, counted from 0. They may reach beyond the table.
    pub(super) fn crop(&mut self, rows: Range<usize>, columns: &Range<usize>) {
        let top = self.rows.first().filter(|_| self.is_sheet).map_or(0, |row| row.line.saturating_sub(1));
        let left = std::mem::replace(&mut self.first_column, columns.start);
        let crop_row = |y: usize| {
            let row = self.rows.get(y.wrapping_sub(top as usize));
            let fields = row.map(|row| repeat_n(Field::Empty, left).chain(row.fields.iter().copied()));
            let fields = fields.into_iter().flatten().take(columns.end).skip(columns.start).collect();
            Row { line: row.map_or(y as u64 + 1, |row| row.line), fields }
        };
        self.rows = rows.map(crop_row).collect();
    }
}

/// Removes blanks, and the selectors that only choose between the plain and the coloured form of an emoji.
fn normalise(text: &str) -> &str {
    text.trim().trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
}

/// Whether `text` has three different letters. A row of cells has at most two.
pub(super) fn has_word(text: &str) -> bool {
    let mut letters = text.chars().filter(|c| c.is_alphabetic());
    let first = letters.next();
    let second = letters.find(|&c| Some(c) != first);
    letters.any(|c| Some(c) != first && Some(c) != second)
}

/// Whether `text` is an error value in any language, such as `#REF!`, `#NAME?`, `#N/A` or LibreOffice's `Err:502`.
fn is_error(text: &str) -> bool {
    let name = text.strip_prefix('#').and_then(|name| name.strip_suffix(['!', '?'])).unwrap_or_default();
    has_word(name) && !name.contains(|c: char| c.is_lowercase() || c == ' ')
        || ["#N/A", "#NV", "#N/D", "#N/B"].contains(&text)
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether `text` is an arrow such as `--->`, `=>` or `→`.
pub(super) fn is_arrow(text: &str) -> bool {
    let head = normalise(text).trim_start_matches(['-', '=', '–', '—', '\'']);
    let is_head = |c| matches!(c, '>' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⬅'..='⬇');
    !head.is_empty() && head.chars().all(is_head)
}

/// Parses `false`, `true` or a whole number, which may be written as a float such as `1.000e+00`.
pub(super) fn parse_number(text: &str) -> Option<u32> {
    match text.as_bytes() {
        // 0001 is a whole row in one field, and not the number 1.
        [b'0', b'0'..=b'9', ..] => None,
        _ if text.eq_ignore_ascii_case("false") => Some(0),
        _ if text.eq_ignore_ascii_case("true") => Some(1),
        _ => {
            let number = text.parse::<f64>().ok()?;
            (number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number)).then_some(number as u32)
        }
    }
}
