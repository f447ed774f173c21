//! Finds the boards in a table.
//!
//! Rows without cells, such as titles, cut the table into *sections*. Where dead cells are written out, empty
//! rows and columns cut a section further, into boards. Where dead cells are left empty, only arrows can.

use std::ops::Range;

use super::marks::Marks;
use super::table::{Field, Row, Table};
use crate::format::error::{ReadError, ReadErrorKind, Warning};

/// A block of cells is a board by itself only if at least this share of its fields is filled.
const MIN_FILLED_PERCENT: usize = 75;

/// A smaller block is part of a board, unless an arrow sets it apart.
const MIN_BOARD_SIDE: usize = 2;

pub(super) struct Board<'a> {
    pub(super) rows: Vec<&'a Row>,
    pub(super) columns: Range<usize>,
    pub(super) title: Option<&'a str>,
    /// Whether dead cells are left empty, so that the edges of the board cannot be seen.
    pub(super) is_sparse: bool,
}

impl Board<'_> {
    fn size(&self) -> [usize; 2] {
        [self.rows.len(), self.columns.len()]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RowKind {
    /// Nothing, or only arrows and a row label.
    Blank,
    /// A title, column labels or a size line.
    Heading,
    Cells,
}

pub(super) struct Layout<'a> {
    table: &'a Table,
    marks: Marks,
    has_dead_mark: bool,
    pub(super) boards: Vec<Board<'a>>,
    pub(super) warnings: Vec<Warning>,
}

impl<'a> Layout<'a> {
    /// Finds the boards. `states` is the number of states of the rule.
    pub(super) fn of(table: &'a Table, marks: Marks, states: u16) -> Result<Self, ReadError> {
        let has_dead_mark =
            table.rows.iter().flat_map(Row::filled).any(|field| marks.state(field) == Some(0));
        let mut layout = Self { table, marks, has_dead_mark, boards: Vec::new(), warnings: Vec::new() };
        let kinds = layout.row_kinds(states);
        let find = |from: usize, kind| (from..kinds.len()).find(|&at| kinds[at] == kind);
        let mut start = 0;
        while let Some(top) = find(start, RowKind::Cells) {
            let end = find(top, RowKind::Heading).unwrap_or(kinds.len());
            let headings: Vec<_> =
                (start..top).filter(|&at| kinds[at] == RowKind::Heading).map(|at| &table.rows[at]).collect();
            if end < kinds.len() && kinds[end - 1] == RowKind::Cells {
                let is_footer = find(end, RowKind::Cells).is_none();
                layout.check_text_below(&table.rows[end], is_footer, !headings.is_empty())?;
            }
            let first = (start..top).rfind(|&at| kinds[at] == RowKind::Heading).map_or(start, |at| at + 1);
            layout.add_section(&headings, &table.rows[first..end], end == kinds.len())?;
            start = end;
        }
        layout.warn_about_lone_numbers();
        Ok(layout)
    }

    /// A lone number above a board, or apart from the boards, may be a generation counter.
    fn warn_about_lone_numbers(&mut self) {
        let is_lone_number =
            |row: &Row| matches!(Vec::from_iter(row.filled().take(2))[..], [Field::Number(_)]);
        let is_full = |row: &&Row, width| row.filled().count() == width;
        let is_doubtful = |board: &&Board<'a>| match (&board.rows[..], board.columns.len()) {
            ([only], _) => self.boards.len() > 1 && is_lone_number(only),
            ([first, rest @ ..], width @ 3..) => {
                is_lone_number(first) && rest.iter().all(|row| is_full(row, width))
            }
            _ => false,
        };
        if let Some(row) = self.boards.iter().find(is_doubtful).map(|board| board.rows[0]) {
            self.warn(row, "this lone number is read as a cell; if it is a counter, put it in the title");
        }
    }

    fn is_cell(&self, field: Field) -> bool {
        self.marks.state(field).is_some()
    }

    fn has_cells(&self, fields: &[Field]) -> bool {
        fields.iter().any(|&field| self.is_cell(field))
    }

    fn row_kinds(&self, states: u16) -> Vec<RowKind> {
        let mut kinds = Vec::new();
        for (index, row) in self.table.rows.iter().enumerate() {
            let is_row_label = || row.filled().eq([Field::Label]);
            let may_be_size = kinds.last() != Some(&RowKind::Cells);
            kinds.push(if row.filled().all(|field| field == Field::Arrow) || is_row_label() {
                RowKind::Blank
            } else if !self.has_cells(&row.fields) || may_be_size && self.is_size_line(index, states) {
                RowKind::Heading
            } else {
                RowKind::Cells
            });
        }
        kinds
    }

    /// Whether a row of numbers that might be cells gives the size of the longer rows below it.
    fn is_size_line(&self, index: usize, states: u16) -> bool {
        let row = &self.table.rows[index];
        let Some(size) = stated_size(row) else { return false };
        let mut below = self.table.rows[index + 1..].iter().filter(|row| row.filled().next().is_some());
        let is_above_longer_row =
            below.next().is_some_and(|next| next.filled().count() > row.filled().count());
        let may_be_cells = size.iter().all(|&side| side < states.into());
        is_above_longer_row
            && (!may_be_cells || index == 0 && self.has_dead_mark && size.contains(&(below.count() + 1)))
    }

    /// Text directly below a row of cells is a note, the title of the next board, or a mistyped row.
    fn check_text_below(&mut self, row: &Row, is_footer: bool, has_title: bool) -> Result<(), ReadError> {
        let column = row.fields.iter().position(|&field| field != Field::Empty).unwrap_or(0);
        if is_footer && row.filled().count() == 1 {
            let text = self.table.quote(row.field(column));
            self.warn(row, format!("{text} is not a row of cells, so the board ends above it"));
        } else if is_footer || !has_title {
            return Err(not_a_cell(self.table, self.marks, row, column));
        }
        Ok(())
    }

    fn warn(&mut self, row: &Row, message: impl Into<String>) {
        self.warnings.push(Warning::at(row.line, message));
    }

    /// Adds the boards in `rows`, of which at least one has cells.
    fn add_section(&mut self, headings: &[&'a Row], rows: &'a [Row], is_last: bool) -> Result<(), ReadError> {
        let top = rows.iter().position(|row| self.has_cells(&row.fields)).unwrap_or(0);
        let left = usize::from(headings.last().is_some_and(|heading| implies_row_labels(heading)));
        let body = self.without_double_spacing(&rows[top..]);
        let mut boards = match self.written_out_boards(&body, left) {
            Some(boards) => boards,
            None => self.sparse_boards(&rows[..top], body, left, is_last),
        };
        for size_line in headings.iter().filter(|heading| stated_size(heading).is_some()) {
            check_size(size_line, &boards)?;
        }
        self.add_titles(headings, &mut boards);
        self.boards.append(&mut boards);
        Ok(())
    }

    /// Drops every second row if there is an empty one after each row of the board.
    fn without_double_spacing(&self, rows: &'a [Row]) -> Vec<&'a Row> {
        let length = rows.iter().rposition(|row| self.has_cells(&row.fields)).map_or(0, |last| last + 1);
        let is_pair = |pair: &[Row]| {
            let is_blank = pair[1].filled().next().is_none();
            let has_cells = self.has_dead_mark && self.has_cells(&pair[0].fields);
            is_blank && (has_cells || !pair[0].fields.is_empty() && pair[1].fields.is_empty())
        };
        let pairs = rows[..rows.len().min(length + 1)].chunks_exact(2);
        let is_double = length % 2 == 1 && pairs.len() >= 2 && pairs.clone().all(is_pair);
        rows.iter().step_by(if is_double { 2 } else { 1 }).collect()
    }

    /// The boards of a section, if its dead cells are written out.
    fn written_out_boards(&mut self, rows: &[&'a Row], left: usize) -> Option<Vec<Board<'a>>> {
        if !self.has_dead_mark {
            return None;
        }
        let groups = rows.split(|row| !self.has_cells(&row.fields)).filter(|group| !group.is_empty());
        let groups: Vec<_> =
            groups.map(|group| self.boards_side_by_side(group, left)).collect::<Option<_>>()?;
        let [height, width] = groups.first()?.first()?.size();
        let are_equal_squares = height == width
            && height >= MIN_BOARD_SIDE
            && groups.iter().flatten().all(|b| b.size() == [height, width]);
        if groups.len() == 1 || are_equal_squares || groups.iter().any(|group| group.len() > 1) {
            return Some(groups.into_iter().flatten().collect());
        }

        let length = rows.iter().rposition(|row| self.has_cells(&row.fields))? + 1;
        let start = groups.iter().flatten().map(|board| board.columns.start).min()?;
        let end = groups.iter().flatten().map(|board| board.columns.end).max()?;
        let empty_row = rows.iter().find(|row| !self.has_cells(&row.fields))?;
        self.warn(
            empty_row,
            "this empty row is read as dead cells; to start another board, put a title above it",
        );
        Some(vec![Board {
            rows: rows[..length].to_vec(),
            columns: start..end,
            title: None,
            is_sparse: false,
        }])
    }

    /// Cuts rows at the columns that have no cell. `None` unless every part is a filled rectangle.
    fn boards_side_by_side(&self, rows: &[&'a Row], left: usize) -> Option<Vec<Board<'a>>> {
        let mut boards = Vec::new();
        for columns in runs(&columns_with(rows, |field| self.is_cell(field)), left) {
            let has_content = |row: &&Row| row.slice(&columns).iter().any(|&field| field != Field::Empty);
            let rows = &rows[rows.iter().position(has_content)?..=rows.iter().rposition(has_content)?];
            let filled =
                rows.iter().flat_map(|row| row.slice(&columns)).filter(|&&field| field != Field::Empty);
            if 100 * filled.count() < MIN_FILLED_PERCENT * rows.len() * columns.len() {
                return None;
            }
            boards.push(Board { rows: rows.to_vec(), columns, title: None, is_sparse: false });
        }
        let has_small_board =
            boards.iter().any(|board| board.size().iter().any(|&side| side < MIN_BOARD_SIDE));
        let fields = || rows.iter().flat_map(|row| row.fields.iter().skip(left));
        let has_text = || fields().any(|&field| matches!(field, Field::Text(_)) && !self.is_cell(field));
        let is_doubtful = has_small_board && (boards.len() > 1 || has_text());
        (!is_doubtful || fields().any(|&field| field == Field::Arrow)).then_some(boards)
    }

    /// The boards of a section whose empty fields are dead cells. `above` is the blank rows above the first cell.
    fn sparse_boards(
        &mut self,
        above: &'a [Row],
        mut rows: Vec<&'a Row>,
        left: usize,
        is_last: bool,
    ) -> Vec<Board<'a>> {
        let is_numbered = |row: &Row| row.fields.contains(&Field::Label);
        let is_row = |row: &Row| {
            is_numbered(row) || self.table.is_picture && !self.has_dead_mark && !row.fields.is_empty()
        };
        let kept_above = above.iter().rev().take_while(|row| is_row(row)).count();
        rows.splice(..0, &above[above.len() - kept_above..]);
        while rows
            .pop_if(|row| row.fields.is_empty() || !is_last && !is_row(row) && row.filled().next().is_none())
            .is_some()
        {}
        if let Some(row) =
            above.last().filter(|row| kept_above == 0 && !self.has_dead_mark && row.fields.len() > 1)
        {
            self.warn(
                row,
                "empty rows above the matrix are not part of the board; put a 0 in the first to keep them",
            );
        }

        let has_cell = columns_with(&rows, |field| self.is_cell(field));
        let is_divider = columns_with(&rows, |field| matches!(field, Field::Arrow | Field::Label));
        let is_inside: Vec<_> =
            has_cell.iter().zip(is_divider).map(|(&cell, divider)| cell || !divider).collect();
        let has_gap = has_cell.iter().zip(&is_inside).skip(left).any(|(&cell, &inside)| inside && !cell);
        let gap_row =
            rows.iter().find(|row| !self.has_cells(&row.fields)).or(rows.first().filter(|_| has_gap));
        if let Some(row) = gap_row.filter(|_| self.has_dead_mark) {
            self.warn(
                row,
                "the board includes an empty row or column, though other dead cells are written out",
            );
        }
        let is_sparse = !self.has_dead_mark;
        let board = |columns| Board { rows: rows.clone(), columns, title: None, is_sparse };
        runs(&is_inside, left).into_iter().map(board).collect()
    }

    /// Gives each board of the top row the nearest text that stands alone above it.
    fn add_titles(&self, headings: &[&'a Row], boards: &mut [Board<'a>]) {
        let count =
            boards.windows(2).take_while(|pair| pair[0].columns.end < pair[1].columns.start).count() + 1;
        let mut start = 0;
        for (index, board) in boards.iter_mut().take(count).enumerate() {
            let columns = start..if index + 1 == count { usize::MAX } else { board.columns.end };
            board.title = headings.iter().rev().find_map(|heading| {
                let mut filled = heading
                    .slice(&columns)
                    .iter()
                    .filter(|&&field| !matches!(field, Field::Empty | Field::Arrow));
                let title = self.table.text(*filled.next()?);
                (filled.next().is_none() && title.contains(char::is_alphanumeric)).then_some(title)
            });
            start = board.columns.end;
        }
    }
}

/// For each column, whether some field in it passes `test`.
fn columns_with(rows: &[&Row], test: impl Fn(Field) -> bool) -> Vec<bool> {
    let mut found = vec![false; rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)];
    for row in rows {
        found.iter_mut().zip(&row.fields).for_each(|(found, &field)| *found |= test(field));
    }
    found
}

/// The ranges in which `flags` is true, from index `start` on.
fn runs(flags: &[bool], mut start: usize) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    for run in flags.get(start..).unwrap_or_default().chunk_by(PartialEq::eq) {
        if run[0] {
            runs.push(start..start + run.len());
        }
        start += run.len();
    }
    runs
}

/// pandas and R save a data frame with an empty field above the column of row labels.
fn implies_row_labels(heading: &Row) -> bool {
    matches!(&heading.fields[..], [Field::Empty, names @ ..] if names.len() >= 2 && !names.contains(&Field::Empty))
}

/// The two numbers of a size line. One number is the side of a square.
fn stated_size(row: &Row) -> Option<[usize; 2]> {
    match row.filled().take(3).collect::<Vec<_>>()[..] {
        [Field::Number(side @ 2..256)] => Some([side as usize; 2]),
        [Field::Number(a @ 1..), Field::Number(b @ 1..)] if a.max(b) > 1 => Some([a as usize, b as usize]),
        _ => None,
    }
}

/// People write the height first or the width first, so either order will do.
fn check_size(size_line: &Row, boards: &[Board<'_>]) -> Result<(), ReadError> {
    let Some([a, b]) = stated_size(size_line) else { return Ok(()) };
    let Some(board) = boards.iter().find(|board| ![[a, b], [b, a]].contains(&board.size())) else {
        return Ok(());
    };
    let [rows, columns] = board.size();
    let cause =
        format!("this line gives the size as {a} by {b}, but the board has {rows} rows of {columns} cells");
    Err(ReadErrorKind::Syntax(cause).at(size_line.line))
}

/// The error for a field that stands where a cell should.
pub(super) fn not_a_cell(table: &Table, marks: Marks, row: &Row, column: usize) -> ReadError {
    let expected = match marks {
        Marks::Numbers => "0 or 1".into(),
        Marks::Pair { live, dead } => {
            dead.into_iter().chain(live).map(|mark| table.quote(mark)).collect::<Vec<_>>().join(" or ")
        }
    };
    ReadErrorKind::Syntax(format!("{} is not a cell; expected {expected}", table.describe(row, column)))
        .at(row.line)
}
