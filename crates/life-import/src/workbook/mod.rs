//! Turns the sheets of a workbook into tables of the values that were saved in them.

mod ods_size;

use std::io::Cursor;

use calamine::{Cell, Data, DataRef, Ods, Range, Reader, SheetType, Xls, XlsOptions, Xlsx};
use life_core::format::{ReadError, ReadErrorKind, Table};

use crate::error::damaged;

/// Limit on the cells in the used rectangles of all the sheets together. Each takes about 60 bytes.
const MAX_CELLS: u64 = 1 << 23;

pub(crate) struct Sheet {
    pub(crate) name: String,
    pub(crate) table: Table,
}

fn too_many_cells() -> ReadErrorKind {
    ReadErrorKind::Syntax("the used parts of the workbook's sheets pass the limit of 2^23 cells".into())
}

fn unreadable(error: impl std::fmt::Display) -> ReadErrorKind {
    damaged("workbook", error)
}

/// The cells are read one by one, because calamine would allocate a sheet's rectangle before its size is known.
pub(crate) fn read_xlsx(bytes: &[u8]) -> Result<Vec<Sheet>, ReadError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = Vec::new();
    let mut room = MAX_CELLS;
    for name in worksheet_names(&workbook) {
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        let mut cells = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula().map_err(unreadable)? {
            match cell.value {
                DataRef::Empty if cell.formula.is_some() => return Err(unsaved_formula(name, cell.pos)),
                DataRef::Empty => {}
                value => cells.push(Cell::new(cell.pos, value)),
            }
        }
        room = room.checked_sub(used_area(&cells)).ok_or_else(too_many_cells)?;
        let range = Range::from_sparse(cells).map_err(|_| too_many_cells())?;
        let table = to_table(&range, |value| match value {
            DataRef::SharedString(text) => shorten(text),
            value => to_text(&value.clone().into()),
        });
        sheets.push(Sheet { name, table });
    }
    Ok(sheets)
}

pub(crate) fn read_xls(bytes: &[u8]) -> Result<Vec<Sheet>, ReadErrorKind> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS as usize;
    read_sheets(Xls::new_with_options(Cursor::new(bytes), options).map_err(unreadable)?)
}

/// `content` is the file `content.xml` of the archive `bytes`.
pub(crate) fn read_ods(bytes: &[u8], content: &[u8]) -> Result<Vec<Sheet>, ReadErrorKind> {
    if ods_size::expanded_cells(content).map_err(unreadable)? > MAX_CELLS {
        return Err(too_many_cells());
    }
    read_sheets(Ods::new(Cursor::new(bytes)).map_err(unreadable)?)
}

fn read_sheets<'a, W>(mut workbook: W) -> Result<Vec<Sheet>, ReadErrorKind>
where
    W: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>,
{
    let names = worksheet_names(&workbook);
    let read = |name: String| {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        Ok(Sheet { name, table: to_table(&range, to_text) })
    };
    names.into_iter().map(read).collect()
}

/// The names of the sheets that hold cells, and not charts or macros.
fn worksheet_names<'a>(workbook: &impl Reader<Cursor<&'a [u8]>>) -> Vec<String> {
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    worksheets.map(|sheet| sheet.name.clone()).collect()
}

/// A script can write a formula without its value, which would otherwise pass for a dead cell.
fn unsaved_formula(sheet: String, (row, column): (u32, u32)) -> ReadError {
    let cause = format!(
        "the formula in column {} has no saved value; open the workbook in a spreadsheet program and save it",
        u64::from(column) + 1
    );
    let mut error = ReadErrorKind::Syntax(cause).at(u64::from(row) + 1);
    error.location.part = Some(sheet);
    error
}

/// The number of cells in the rectangle around `cells`.
fn used_area(cells: &[Cell<DataRef<'_>>]) -> u64 {
    let side = |coordinate: fn((u32, u32)) -> u32| {
        let values = cells.iter().map(|cell| u64::from(coordinate(cell.get_position())));
        values.clone().min().zip(values.max()).map_or(0, |(first, last)| last - first + 1)
    };
    side(|(row, _)| row).saturating_mul(side(|(_, column)| column))
}

fn to_table<T: calamine::CellType>(range: &Range<T>, text: impl Fn(&T) -> String) -> Table {
    let (top, left) = range.start().unwrap_or_default();
    let mut table = Table::starting_at_column(left as usize);
    for (row, number) in range.rows().zip(u64::from(top) + 1..) {
        table.push_row(number, row.iter().map(&text));
    }
    table
}

fn to_text(value: &Data) -> String {
    match value {
        Data::String(text) => shorten(text),
        // A date is stored as a number of days, which must not pass for a state.
        Data::DateTime(_) => "a date".into(),
        value => value.to_string(),
    }
}

/// Many cells can share one long text, of which only the start can serve as a title.
fn shorten(text: &str) -> String {
    const MAX_TEXT_BYTES: usize = 200;
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
}
