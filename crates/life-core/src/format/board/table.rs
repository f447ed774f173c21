//! Rows of fields: what every kind of board becomes before anything is known about its cells.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::text::excerpt;

/// Row or column numbers are recognised only in a run this long, since `0,1` is a row of cells.
const MIN_LABELS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Field {
    Empty,
    /// A whole number that is not negative. `false` and `true` count as 0 and 1.
    Number(u32),
    /// Any other text, as an index into the table's texts.
    Text(u32),
    /// An arrow between two boards.
    Arrow,
    /// The number or letter of a row or a column.
    Label,
}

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
        self.fields.iter().copied().filter(|&field| field != Field::Empty)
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
    texts: Vec<String>,
    text_indices: FxHashMap<String, u32>,
}

impl Table {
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
        self.find(text).unwrap_or_else(|| {
            let index = self.texts.len() as u32;
            self.texts.push(normalise(text).to_owned());
            self.text_indices.insert(normalise(text).to_owned(), index);
            Field::Text(index)
        })
    }

    /// The field for `text`, unless that is text which the table does not hold.
    pub(super) fn find(&self, text: &str) -> Option<Field> {
        if let [digit @ b'0'..=b'9'] = text.as_bytes() {
            return Some(Field::Number(u32::from(digit - b'0')));
        }
        match normalise(text) {
            "" => Some(Field::Empty),
            text if let Some(&index) = self.text_indices.get(text) => Some(Field::Text(index)),
            text if is_arrow(text) => Some(Field::Arrow),
            text => parse_number(text).map(Field::Number),
        }
    }

    /// The text of a [`Field::Text`], and an empty string for any other field.
    pub(super) fn text(&self, field: Field) -> &str {
        match field {
            Field::Text(index) => &self.texts[index as usize],
            _ => "",
        }
    }

    /// A field as messages name it.
    pub(super) fn quote(&self, field: Field) -> String {
        match field {
            Field::Number(number) => format!("`{number}`"),
            Field::Arrow => "the arrow".into(),
            Field::Label => "the label".into(),
            _ => format!("`{}`", excerpt(self.text(field))),
        }
    }

    /// A field and its place, for a message.
    pub(super) fn describe(&self, row: &Row, column: usize) -> String {
        let field = self.quote(row.field(column));
        format!("{field} in row {}, column {}", row.line, self.first_column + column + 1)
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)
    }

    /// Replaces the numbers and letters of rows and columns by [`Field::Label`]. Numbers that are all below
    /// `states` may be cells, and are kept.
    pub(super) fn find_labels(&mut self, states: u16) {
        let mut is_above_cells = true;
        for index in 0..self.rows.len() {
            let fields = &self.rows[index].fields;
            let has_corner = is_above_cells && fields.first() == Some(&Field::Empty);
            if self.is_column_labels(fields, if has_corner { 0 } else { states }) {
                let filled = self.rows[index].fields.iter_mut().filter(|field| **field != Field::Empty);
                filled.for_each(|field| *field = Field::Label);
            }
            is_above_cells &= !self.rows[index].filled().any(|field| matches!(field, Field::Number(..256)));
        }
        let mut top = 0;
        while top < self.rows.len() {
            top += self.find_row_labels(top, states);
        }
    }

    /// Whether a row holds only runs that count up, and perhaps a word before each.
    fn is_column_labels(&self, fields: &[Field], states: u16) -> bool {
        let is_word = |field: &Field| *field == Field::Empty || self.text(*field).chars().nth(1).is_some();
        let mut runs = fields.split(is_word).filter(|run| !run.is_empty()).peekable();
        runs.peek().is_some() && runs.all(|run| self.count_labels(run.iter().copied(), states) == run.len())
    }

    /// Marks the row labels that start in row `top`. Returns the number of rows that need no further search.
    fn find_row_labels(&mut self, top: usize, states: u16) -> usize {
        let is_number = |field| matches!(field, Field::Number(_));
        let width = self.rows[top].fields.len();
        let mut height = 1;
        // With fewer than two columns after it, a column that counts up may hold coordinates.
        for column in 0..width.saturating_sub(2) {
            let follows_number = column > 0 && is_number(self.rows[top].field(column - 1))
                || top > 0 && is_number(self.rows[top - 1].field(column));
            if follows_number || column > 0 && self.rows[top].field(column - 1) != Field::Empty {
                continue;
            }
            let count = self.count_labels(self.rows[top..].iter().map(|row| row.field(column)), states);
            if count > 0 && !self.rows.get(top + count).is_some_and(|row| is_number(row.field(column))) {
                self.rows[top..top + count].iter_mut().for_each(|row| row.fields[column] = Field::Label);
                height = height.max(count);
            }
        }
        height
    }

    /// How many of `fields` count up from 0, 1 or A. Returns 0 if they are too few, or could all be cells.
    fn count_labels(&self, fields: impl Iterator<Item = Field>, states: u16) -> usize {
        let mut fields = fields.peekable();
        let (count, may_be_cells) = match fields.peek() {
            Some(&Field::Number(first @ (0 | 1))) => {
                let count = fields.zip(first..).take_while(|&(field, n)| field == Field::Number(n)).count();
                (count, first as usize + count <= states.into())
            }
            _ => {
                let is_letter = |field, letter| self.text(field).as_bytes().eq_ignore_ascii_case(&[letter]);
                (
                    fields.zip(b'A'..=b'Z').take_while(|&(field, letter)| is_letter(field, letter)).count(),
                    false,
                )
            }
        };
        if count < MIN_LABELS || may_be_cells { 0 } else { count }
    }
}

/// Removes blanks, and the selectors that only choose between the plain and the coloured form of an emoji.
fn normalise(text: &str) -> &str {
    text.trim().trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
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
