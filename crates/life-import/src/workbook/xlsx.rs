//! Reads the values and the formatting of Excel's current format.

use std::io::Cursor;

use calamine::{DataRef, Reader as _, Style, Xlsx};
use life_core::format::{ReadErrorKind, Table};
use quick_xml::events::Event;

use super::colours::{Look, WHITE};
use super::{MAX_CELLS, Sheet, chosen_sheets, shorten, to_text, too_many_cells, unreadable};

/// The cells are read one by one, because calamine would allocate a sheet's rectangle before its size is known.
/// `settings` is the file `xl/workbook.xml` of the archive `bytes`.
pub(crate) fn read(bytes: &[u8], settings: &[u8], name: Option<&str>) -> Result<Vec<Sheet>, ReadErrorKind> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let asks_for_recalculation = asks_for_recalculation(settings);
    let mut sheets = Vec::new();
    let mut room = MAX_CELLS as usize;
    for name in chosen_sheets(&workbook, name)? {
        let mut sheet = Sheet { name, ..Sheet::default() };
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let mut formulas = Vec::new();
        let mut has_result = false;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            let text = match cell.value {
                DataRef::Empty if cell.formula.is_some() => Table::UNCOMPUTED.into(),
                DataRef::SharedString(text) => shorten(text),
                value => to_text(&value.into()),
            };
            if cell.formula.is_some() && text == "0" {
                formulas.push(cell.pos);
            }
            has_result |= cell.formula.is_some() && text != "0" && text != Table::UNCOMPUTED;
            if !text.is_empty() {
                room = room.checked_sub(1).ok_or_else(too_many_cells)?;
                sheet.values.insert(cell.pos, text);
            }
        }
        // A script that cannot compute formulas saves 0 for each, and asks the next program to compute them.
        if asks_for_recalculation && !has_result {
            sheet.values.extend(formulas.into_iter().map(|cell| (cell, Table::UNCOMPUTED.into())));
        }
        drop(reader);

        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let looks: Vec<_> = reader.styles().iter().map(look).collect();
        while looks.iter().any(|&look| look != Look::default())
            && let Some((row, column, style)) = reader.next_style_id().map_err(unreadable)?
        {
            sheet.set_look((row, column), looks[style]);
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn asks_for_recalculation(settings: &[u8]) -> bool {
    let mut reader = quick_xml::Reader::from_reader(settings);
    while let Ok(event) = reader.read_event() {
        match event {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let flag = tag.try_get_attribute("fullCalcOnLoad").ok().flatten();
                return flag.is_some_and(|flag| flag.value == "1" || flag.value == "true");
            }
            Event::Eof => break,
            _ => {}
        }
    }
    false
}

fn look(style: &Style) -> Look {
    // A fill that names no colour is black.
    let fill = style.fill.as_ref().filter(|fill| fill.is_visible());
    let colour = fill.map(|fill| fill.foreground_color.map_or([0; 3], |c| [c.red, c.green, c.blue]));
    let borders =
        style.borders.as_ref().map(|b| [&b.top, &b.left, &b.bottom, &b.right].map(|side| side.is_visible()));
    Look { fill: colour.filter(|&colour| colour != WHITE), borders: borders.unwrap_or_default() }
}
