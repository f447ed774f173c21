//! Reads the boards on the sheets of a workbook, from the values that were saved in them and from their colours.

mod colours;
mod ods;
mod xlsx;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xls, XlsOptions};
use colours::Look;
use life_core::Pattern;
use life_core::format::{self, CellRange, ReadError, ReadErrorKind, ReadOptions, Table, Warning};
use life_core::text::excerpt;
pub(crate) use xlsx::read as read_xlsx;

use crate::error::{damaged, error_within, warning_within};

/// Limit on the cells in the used rectangles of all the sheets together. Each takes about 60 bytes.
const MAX_CELLS: u64 = 1 << 23;

/// A row and a column, counted from 0.
type Position = (u32, u32);

#[derive(Default)]
pub(crate) struct Sheet {
    name: String,
    /// The cells that are not empty.
    values: BTreeMap<Position, Cow<'static, str>>,
    /// The cells that have a colour or a border.
    looks: BTreeMap<Position, Look>,
}

impl Sheet {
    fn set_look(&mut self, cell: Position, look: Look) {
        if look != Look::default() && self.looks.len() < MAX_CELLS as usize {
            self.looks.insert(cell, look);
        }
    }

    /// The rectangle around the values, whose cells are taken from `room`.
    fn to_table(&self, room: &mut u64) -> Result<Table, ReadErrorKind> {
        let span = |coordinate: fn(&Position) -> u32| {
            let values = self.values.keys().map(coordinate);
            values.clone().min().zip(values.max())
        };
        let Some(((top, bottom), (left, right))) = span(|cell| cell.0).zip(span(|cell| cell.1)) else {
            return Ok(Table::default());
        };
        let area = (u64::from(bottom - top) + 1).saturating_mul(u64::from(right - left) + 1);
        *room = room.checked_sub(area).ok_or_else(too_many_cells)?;
        let mut table = Table::starting_at_column(left as usize);
        let mut values = self.values.iter().peekable();
        for y in top..=bottom {
            let value = |x| values.next_if(|&(&cell, _)| cell == (y, x)).map_or("", |(_, value)| value);
            table.push_row(u64::from(y) + 1, (left..=right).map(value));
        }
        Ok(table)
    }
}

/// The boards of all the sheets. If several sheets have some, a board with no name takes that of its sheet.
pub(crate) fn boards(
    mut sheets: Vec<Sheet>,
    options: &ReadOptions,
) -> Result<(Vec<Pattern>, Vec<Warning>), ReadError> {
    let mut warnings = Vec::new();
    for sheet in &mut sheets {
        let guess = sheet.write_out_frames(options.chosen_live_mark());
        let guess = guess.map_err(|error| error_within(error.into(), &sheet.name))?;
        warnings.extend(guess.map(|warning| warning_within(warning, &sheet.name)));
    }
    let mut boards = boards_in_values(&sheets, options, &mut warnings)?;
    // Colours with no border around them are decoration, unless the workbook has nothing else.
    if boards.is_empty() && warnings.is_empty() {
        sheets.retain_mut(Sheet::write_out_colours);
        boards = boards_in_values(&sheets, options, &mut warnings)?;
    }
    if boards.is_empty() {
        let place = if options.chosen_cells().is_some() {
            "that part of the workbook holds no"
        } else {
            "no sheet of the workbook holds a"
        };
        let cause = format!("{place} board of 0 and 1, of two marks or of coloured cells");
        return Err(match warnings.pop() {
            Some(Warning { location, message, .. }) => {
                ReadError { location, kind: ReadErrorKind::UnknownBoard(format!("{cause}; {message}")) }
            }
            None => ReadErrorKind::Format(cause).into(),
        });
    }
    let has_several_sheets = boards.iter().any(|&(_, sheet)| sheet != boards[0].1);
    for (board, sheet) in boards.iter_mut().filter(|(board, _)| has_several_sheets && board.name().is_none())
    {
        board.set_name(&sheets[*sheet].name);
    }
    Ok((boards.into_iter().map(|(board, _)| board).collect(), warnings))
}

/// Each board comes with the index of its sheet.
fn boards_in_values(
    sheets: &[Sheet],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<(Pattern, usize)>, ReadError> {
    let mut boards = Vec::new();
    let mut room = MAX_CELLS;
    for (index, sheet) in sheets.iter().enumerate() {
        let mut reader = format::Reader::from_table(sheet.to_table(&mut room)?, options.clone());
        for board in &mut reader {
            boards.push((board.map_err(|error| error_within(error, &sheet.name))?, index));
        }
        warnings.extend(reader.warnings().map(|warning| warning_within(warning, &sheet.name)));
    }
    Ok(boards)
}

/// The name of the one sheet that the options ask for.
pub(crate) fn sheet_name(options: &ReadOptions) -> Option<&str> {
    options.chosen_cells().and_then(CellRange::sheet)
}

fn too_many_cells() -> ReadErrorKind {
    ReadErrorKind::Syntax("the used parts of the workbook's sheets pass the limit of 2^23 cells".into())
}

fn unreadable(error: impl std::fmt::Display) -> ReadErrorKind {
    damaged("workbook", error)
}

pub(crate) fn read_xls(bytes: &[u8], name: Option<&str>) -> Result<Vec<Sheet>, ReadErrorKind> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS as usize;
    read_sheets(Xls::new_with_options(Cursor::new(bytes), options).map_err(unreadable)?, name, Vec::new())
}

/// `content` is the file `content.xml` of the archive `bytes`.
pub(crate) fn read_ods(
    bytes: &[u8],
    content: &[u8],
    name: Option<&str>,
) -> Result<Vec<Sheet>, ReadErrorKind> {
    let survey = ods::survey(content).map_err(unreadable)?;
    if survey.cells > MAX_CELLS {
        return Err(too_many_cells());
    }
    read_sheets(Ods::new(Cursor::new(bytes)).map_err(unreadable)?, name, survey.sheets)
}

/// `formatted` has the formatting of the workbook's sheets, as far as it is known.
fn read_sheets<'a, W>(
    mut workbook: W,
    name: Option<&str>,
    formatted: Vec<Sheet>,
) -> Result<Vec<Sheet>, ReadErrorKind>
where
    W: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>,
{
    let mut formatted: BTreeMap<_, _> = workbook.sheet_names().into_iter().zip(formatted).collect();
    let names = chosen_sheets(&workbook, name)?;
    let read = |name: String| {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        let cells =
            range.used_cells().map(|(y, x, value)| ((top + y as u32, left + x as u32), to_text(value)));
        let values = cells.filter(|(_, text)| !text.is_empty()).collect();
        Ok(Sheet { values, looks: formatted.remove(&name).unwrap_or_default().looks, name })
    };
    names.into_iter().map(read).collect()
}

/// The sheet of this name, or else the visible sheets that hold cells, and not charts or macros.
fn chosen_sheets<'a>(
    workbook: &impl Reader<Cursor<&'a [u8]>>,
    name: Option<&str>,
) -> Result<Vec<String>, ReadErrorKind> {
    let all = || workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let visible =
        all().filter(|sheet| sheet.visible == SheetVisible::Visible).map(|sheet| sheet.name.clone());
    let Some(name) = name else { return Ok(visible.collect()) };
    let Some(sheet) = all().find(|sheet| sheet.name.to_lowercase() == name.to_lowercase()) else {
        let names = excerpt(&Vec::from_iter(visible).join(", "));
        return Err(ReadErrorKind::Syntax(format!(
            "the workbook has no sheet `{}`; it has {names}",
            excerpt(name)
        )));
    };
    Ok(vec![sheet.name.clone()])
}

fn to_text(value: &Data) -> Cow<'static, str> {
    match value {
        Data::Float(0.0) => "0".into(),
        Data::Float(1.0) => "1".into(),
        Data::String(text) => shorten(text),
        // A date is stored as a number of days, which must not pass for a state.
        Data::DateTime(_) => "a date".into(),
        value => value.to_string().into(),
    }
}

/// Many cells can share one long text, of which only the start can serve as a title.
fn shorten(text: &str) -> Cow<'static, str> {
    const MAX_TEXT_BYTES: usize = 200;
    text[..text.floor_char_boundary(MAX_TEXT_BYTES)].trim().to_owned().into()
}
