//! Measures an ods workbook before it is loaded.
//!
//! The format has repeat counts for rows and cells, so a few bytes can stand for more cells than memory holds.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader};

/// A cell counts once more for every so many bytes of its XML, because its text is copied for each repeat.
const BYTES_PER_CELL: u64 = 256;

/// The part of the current sheet that has been read.
#[derive(Default)]
struct Extent {
    /// The position of the next row and the next cell.
    row: u64,
    column: u64,
    row_repeats: u64,
    /// The size of the rectangle from the first cell of the sheet to the last that has a value.
    used_rows: u64,
    used_columns: u64,
}

/// The number of cells in the used rectangles of all the sheets, with long texts counted as several cells.
pub(super) fn expanded_cells(content: &[u8]) -> Result<u64, Error> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut total = 0_u64;
    let mut sheet = Extent::default();
    loop {
        let start = reader.buffer_position();
        match reader.read_event()? {
            Event::Start(tag) if tag.name().0 == "table:table-row" => {
                sheet.row_repeats = repeats(&tag, "table:number-rows-repeated")?;
                sheet.row = sheet.row.saturating_add(sheet.row_repeats);
                sheet.column = 0;
            }
            Event::Start(tag) if matches!(tag.name().0, "table:table-cell" | "table:covered-table-cell") => {
                let count = repeats(&tag, "table:number-columns-repeated")?;
                sheet.column = sheet.column.saturating_add(count);
                reader.read_to_end(tag.name())?;
                if has_value(&tag) {
                    sheet.used_rows = sheet.row;
                    sheet.used_columns = sheet.used_columns.max(sheet.column);
                    let extra = (reader.buffer_position() - start) / BYTES_PER_CELL;
                    total =
                        total.saturating_add(extra.saturating_mul(count).saturating_mul(sheet.row_repeats));
                }
            }
            Event::End(tag) if tag.name().0 == "table:table" => {
                total = total.saturating_add(sheet.used_rows.saturating_mul(sheet.used_columns));
                sheet = Extent::default();
            }
            Event::Eof => return Ok(total.saturating_add(sheet.used_rows.saturating_mul(sheet.used_columns))),
            _ => {}
        }
    }
}

fn repeats(tag: &BytesStart<'_>, attribute: &str) -> Result<u64, Error> {
    Ok(tag.try_get_attribute(attribute)?.map_or(1, |count| count.value.parse().unwrap_or(u64::MAX)))
}

fn has_value(tag: &BytesStart<'_>) -> bool {
    let mut attributes = tag.attributes();
    let mut names = attributes.with_checks(false).flatten().map(|attribute| attribute.key.0);
    names.any(|name| name.starts_with("office:") || name == "table:formula")
}
