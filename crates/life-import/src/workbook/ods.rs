//! Surveys an ods workbook before calamine loads its values: for its size, and for the formatting of its cells.
//!
//! The format has repeat counts for rows and cells, so a few bytes can stand for more cells than memory holds.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader};

use super::Sheet;
use super::colours::{Look, WHITE};

/// A cell counts once more for every so many bytes of its XML, because its text is copied for each repeat.
const BYTES_PER_CELL: u64 = 256;

/// Formatting that is repeated more often than this is that of whole rows or columns, and not of a board.
const MAX_LOOK_REPEATS: u64 = 512;

#[derive(Default)]
pub(super) struct Survey {
    /// The number of cells in the used rectangles of all the sheets, with long texts counted as several cells.
    pub(super) cells: u64,
    /// The sheets, with their formatting and no values.
    pub(super) sheets: Vec<Sheet>,
    styles: HashMap<String, Look>,
    style_name: String,
    /// The work spent on formatting, in cells.
    formatted_cells: u64,
}

/// The part of the current sheet that has been read.
#[derive(Default)]
struct Extent {
    /// The rows that the current row element stands for, and the position of the next cell.
    rows: Range<u64>,
    column: u64,
    /// Where each run of columns ends, and the look of its cells that name no style.
    column_looks: Vec<(u64, Look)>,
    /// The size of the rectangle from the first cell of the sheet to the last that has a value.
    used_rows: u64,
    used_columns: u64,
}

pub(super) fn survey(content: &[u8]) -> Result<Survey, Error> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut survey = Survey::default();
    let mut sheet = Extent::default();
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event()?;
        if matches!(&event, Event::End(tag) if tag.name().0 == "table:table") || event == Event::Eof {
            survey.cells = survey.cells.saturating_add(sheet.used_rows.saturating_mul(sheet.used_columns));
            sheet = Extent::default();
        }
        let tag = match event {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(survey),
            _ => continue,
        };
        match tag.name().0 {
            "style:style" => survey.style_name = attribute(&tag, "style:name").unwrap_or_default(),
            "style:table-cell-properties" => _ = survey.styles.insert(survey.style_name.clone(), look(&tag)),
            "table:table" => survey.sheets.push(Sheet::default()),
            "table:table-column" => {
                let look = survey.look_named(&tag, "table:default-cell-style-name").unwrap_or_default();
                let start = sheet.column_looks.last().map_or(0, |&(end, _)| end);
                sheet.column_looks.push((repeated(start, &tag, "table:number-columns-repeated").end, look));
            }
            "table:table-row" => {
                sheet.rows = repeated(sheet.rows.end, &tag, "table:number-rows-repeated");
                sheet.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = repeated(sheet.column, &tag, "table:number-columns-repeated");
                sheet.column = columns.end;
                reader.read_to_end(tag.name())?;
                if has_value(&tag) {
                    sheet.used_rows = sheet.rows.end;
                    sheet.used_columns = sheet.used_columns.max(columns.end);
                    let extra = (reader.buffer_position() - start) / BYTES_PER_CELL;
                    let copies = length(&columns).saturating_mul(length(&sheet.rows));
                    survey.cells = survey.cells.saturating_add(extra.saturating_mul(copies));
                }
                survey.add_looks(&sheet, columns, survey.look_named(&tag, "table:style-name"));
            }
            _ => {}
        }
    }
}

impl Survey {
    fn look_named(&self, tag: &BytesStart<'_>, key: &str) -> Option<Look> {
        Some(self.styles.get(&attribute(tag, key)?).copied().unwrap_or_default())
    }

    /// Formats some cells of the current rows, with their own look or else that of their columns.
    fn add_looks(&mut self, extent: &Extent, columns: Range<u64>, own: Option<Look>) {
        let is_board_sized = length(&extent.rows).max(length(&columns)) <= MAX_LOOK_REPEATS;
        let Some(sheet) = self.sheets.last_mut().filter(|_| is_board_sized) else { return };
        for x in columns {
            self.formatted_cells += length(&extent.rows).max(1);
            if self.formatted_cells > super::MAX_CELLS {
                return;
            }
            let run = extent.column_looks.partition_point(|&(end, _)| end <= x);
            let look = own.or(extent.column_looks.get(run).map(|&(_, look)| look)).unwrap_or_default();
            let cells = extent.rows.clone().filter_map(|y| u32::try_from(y).ok().zip(u32::try_from(x).ok()));
            cells.for_each(|cell| sheet.set_look(cell, look));
        }
    }
}

fn look(properties: &BytesStart<'_>) -> Look {
    let colour = attribute(properties, "fo:background-color")
        .and_then(|colour| u32::from_str_radix(colour.strip_prefix('#')?, 16).ok())
        .map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8));
    let has_border = |side| {
        let line = attribute(properties, &format!("fo:border-{side}")).or(attribute(properties, "fo:border"));
        line.is_some_and(|line| line != "none")
    };
    Look {
        fill: colour.filter(|&colour| colour != WHITE),
        borders: ["top", "left", "bottom", "right"].map(has_border),
    }
}

fn attribute(tag: &BytesStart<'_>, key: &str) -> Option<String> {
    Some(tag.try_get_attribute(key).ok()??.value.into_owned())
}

/// The rows or columns that an element stands for, from `start`.
fn repeated(start: u64, tag: &BytesStart<'_>, key: &str) -> Range<u64> {
    start..start.saturating_add(attribute(tag, key).map_or(1, |count| count.parse().unwrap_or(u64::MAX)))
}

fn length(range: &Range<u64>) -> u64 {
    range.end - range.start
}

fn has_value(tag: &BytesStart<'_>) -> bool {
    let mut attributes = tag.attributes();
    let mut names = attributes.with_checks(false).flatten().map(|attribute| attribute.key.0);
    names.any(|name| name.starts_with("office:") || name == "table:formula")
}
