//! Tables with a whole board on each row, as in Kaggle's data: `id,delta,start_0,...,start_624,stop_0,...`.

use super::blocks::{Block, Board};
use super::marks::is_among;
use super::table::{Field, Row, Table};
use crate::format::error::{ReadError, ReadErrorKind};
use crate::geometry::Size;

/// Words that, with numbers, name the cells of a flattened board, or else the columns of an ordinary one.
const CELL_NAMES: [&str; 6] = ["start", "stop", "cell", "pixel", "board", "rc"];
const COLUMN_NAMES: [&str; 7] = ["", "v", "x", "c", "col", "column", "var"];

/// The fewest cells of a flattened board whose columns have one of the [`CELL_NAMES`], and any other name.
const MIN_CELLS: [usize; 2] = [9, 16];

/// The boards below a header that numbers their cells, if there is one. They are square unless `size` is given.
pub(super) fn under_header(table: &Table, size: Option<Size>) -> Result<Vec<Board>, ReadError> {
    let top = table.rows.iter().position(Row::has_cells).unwrap_or(0);
    let Some(header) = table.rows[..top].iter().rfind(|row| !row.is_blank()) else { return Ok(Vec::new()) };
    let texts: Vec<_> = header.fields.iter().map(|&field| table.text(field)).collect();
    let word = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
    let numbers =
        |text: &&str| Vec::from_iter(text.split(|c: char| !c.is_numeric()).flat_map(str::parse::<u64>));
    let (mut parts, mut end) = (Vec::new(), 0);
    for names in texts.chunk_by(|a, b| word(a) == word(b)) {
        let (count, word, side) = (names.len(), word(names[0]), names.len().isqrt() as u64);
        end += count;
        let is_known = is_among(&CELL_NAMES, &word) && count >= MIN_CELLS[0];
        let is_likely =
            is_known || size.is_some() || !is_among(&COLUMN_NAMES, &word) && count >= MIN_CELLS[1];
        let is_ordered = !numbers(&names[0]).is_empty() && names.is_sorted_by_key(numbers);
        match size.or(Size::new(side, side)).filter(|size| size.area() == count as u128) {
            Some(size) if is_likely && is_ordered => parts.push((end - count..end, size)),
            _ if is_known => {
                let fault =
                    if is_ordered { "do not fill a board of a known size" } else { "are not in order" };
                let cause = format!("the {count} columns `{word}` seem to be a flattened board, but {fault}");
                return Err(ReadErrorKind::UnknownBoardSize(cause).at(header.line));
            }
            _ => {}
        }
    }
    let column = |names| texts.iter().position(|text| is_among(names, text));
    let (id, delta) = (column(&["id", "name"]), column(&["delta", "steps"]));
    let mut boards = Vec::new();
    for (y, row) in table.rows.iter().enumerate().skip(top).filter(|(_, row)| !row.is_blank()) {
        let [id, delta] = [id, delta].map(|x| x.map(|x| row.field(x)));
        let name =
            id.map(|id| if let Field::Number(id) = id { id.to_string() } else { table.text(id).into() });
        let steps = if let Some(Field::Number(steps)) = delta { steps.into() } else { 1 };
        for ((columns, size), index) in parts.iter().cloned().zip(0..) {
            let block = Block { rows: y..y + 1, columns };
            boards.push(Board {
                name: name.clone(),
                generation: index * steps,
                ..row_of(table, &block, y, size)?
            });
        }
    }
    Ok(boards)
}

/// One row of a block as a board of this size.
pub(super) fn row_of(table: &Table, block: &Block, y: usize, size: Size) -> Result<Board, ReadError> {
    let length = table.rows[y].slice(&block.columns).len();
    if length as u128 != size.area() {
        let cause = format!("this row has {length} cells, but a {size} board has {}", size.area());
        return Err(ReadErrorKind::Syntax(cause).at(table.rows[y].line));
    }
    Ok(Board { block: Block { rows: y..y + 1, ..block.clone() }, size, name: None, generation: 0 })
}
