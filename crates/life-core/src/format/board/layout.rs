//! Makes boards of the blocks of a table.
//!
//! Rows of text cut the table into *sections*. Where dead cells are written out, each block of a section is a board.
//! Where they are left empty, the blocks are only scraps of one board, which arrows alone can divide.

use std::ops::Range;

use super::blocks::{Block, runs};
use super::marks::Marks;
use super::table::{Field, Row, Table};
use crate::format::error::{ReadError, ReadErrorKind, Warning};

/// A block is a board by itself only if at least this share of its fields is filled.
const MIN_FILLED_PERCENT: usize = 75;

const EMPTY_ROW: &str = "this empty row is read as dead cells; to start another board, put a title above it";
const GAP: &str = "the board includes an empty row or column, though other dead cells are written out";
const TOP: &str = "empty rows above the matrix are not part of the board; put a 0 in the first to keep them";
const FOOTER: &str = "is not a row of cells, so the board ends above it";
const LONE_NUMBER: &str = "this lone number is read as a cell; if it is a counter, put it in the title";

type Warnings = Vec<Warning>;

/// The boards of a table, in reading order. `is_run` says that boards of one size are expected.
pub(super) fn boards(
    table: &Table,
    marks: &Marks,
    mut blocks: &[Block],
    is_run: bool,
    warnings: &mut Warnings,
) -> Result<Vec<Block>, ReadError> {
    let has_dead = table.has(Field::DEAD);
    let mut boards = Vec::new();
    let mut previous_end = 0;
    for section in sections(table, has_dead) {
        let own = blocks.split_off(..blocks.partition_point(|block| block.rows.start < section.end));
        let Some(whole) = own.into_iter().flatten().cloned().reduce(|a, b| a.union(&b)) else { continue };
        let found =
            own.filter(|_| has_dead).and_then(|own| written_out(table, own, &whole, is_run, warnings));
        let found = found.unwrap_or_else(|| with_empty_cells(table, has_dead, &whole, &section, warnings));
        let headings = &table.rows[std::mem::replace(&mut previous_end, section.end)..section.start];
        headings.iter().try_for_each(|row| check_size(row, &found))?;
        if table.rows[section.end - 1].has_cells() {
            let has_title = !headings.is_empty();
            check_text_below(table, marks, &table.rows[section.end..], &found, has_title, warnings)?;
        }
        boards.extend(found);
    }
    if !marks.are_numbers() {
        return Ok(if boards.iter().all(|board| is_stray(table, marks, board)) {
            Vec::new()
        } else {
            boards
        });
    }
    // A lone number above full rows, or apart from the other boards, may be a generation counter.
    let lone = boards.iter().find_map(|Block { rows, columns }| {
        let (first, rest) = table.rows[rows.clone()].split_first()?;
        let is_odd = if rest.is_empty() { boards.len() > 1 } else { columns.len() >= 3 };
        let is_rest_full = rest.iter().all(|row| row.filled().count() == columns.len());
        (is_odd && is_rest_full && first.filled().count() == 1 && first.has_cells()).then_some(first)
    });
    warnings.extend(lone.map(|row| row.doubt(LONE_NUMBER)));
    Ok(boards)
}

fn sections(table: &Table, has_dead: bool) -> impl Iterator<Item = Range<usize>> {
    let is_inside = move |field| field == Field::Arrow && !has_dead;
    runs(&table.rows, move |row| {
        row.has_cells() || row.filled().all(is_inside) || row.filled().eq([Field::Label])
    })
}

/// Drops every second row of each section that has an empty row after each of its rows.
pub(super) fn remove_double_spacing(table: &mut Table) {
    let has_dead = table.has(Field::DEAD);
    let is_pair = |pair: &[Row]| {
        let is_empty_line = !pair[0].fields.is_empty() && pair[1].fields.is_empty();
        pair[1].is_blank() && (has_dead && pair[0].has_cells() || is_empty_line)
    };
    let mut is_kept = vec![true; table.rows.len()];
    for section in sections(table, has_dead) {
        let mut with_cells = section.clone().filter(|&y| table.rows[y].has_cells());
        let (Some(top), Some(bottom)) = (with_cells.next(), with_cells.next_back()) else { continue };
        let mut pairs = table.rows[top..section.end.min(bottom + 2)].chunks_exact(2);
        if (bottom - top) % 2 == 0 && pairs.len() >= 2 && pairs.all(is_pair) {
            (top + 1..section.end - 1).step_by(2).for_each(|y| is_kept[y] = false);
        }
    }
    table.rows = table.rows.drain(..).zip(is_kept).filter_map(|(row, keep)| keep.then_some(row)).collect();
}

/// The boards of a section, if its dead cells are written out. `whole` is the box around its blocks.
fn written_out(
    table: &Table,
    blocks: &[Block],
    whole: &Block,
    is_run: bool,
    warnings: &mut Warnings,
) -> Option<Vec<Block>> {
    let fields = || table.rows[whole.rows.clone()].iter().flat_map(Row::filled);
    let are_side_by_side = blocks.windows(2).any(|pair| pair[0].is_left_of(&pair[1]));
    // Only an arrow shows that a single row or column beside something else is a whole board.
    let is_beside = are_side_by_side || fields().any(|field| matches!(field, Field::Text(_)));
    let has_scraps = is_beside && blocks.iter().any(Block::is_thin) && !fields().any(|f| f == Field::Arrow);
    let has_holes = |b: &Block| 100 * b.count(table, Field::is_filled) < MIN_FILLED_PERCENT * b.area();
    let cells = |block: &Block| block.count(table, Field::is_cell);
    let overlap = || blocks.iter().map(cells).sum::<usize>() > cells(whole);
    if has_scraps || blocks.iter().any(has_holes) || overlap() {
        return None;
    }
    let [height, width] = blocks[0].sides();
    let are_alike = blocks.iter().all(|block| block.sides() == [height, width]);
    if blocks.len() == 1 || are_side_by_side || are_alike && (is_run || height == width && height > 1) {
        return Some(blocks.to_vec());
    }
    warnings.extend(table.rows.get(blocks[0].rows.end).map(|row| row.doubt(EMPTY_ROW)));
    Some(vec![whole.clone()])
}

/// The boards of a section whose empty fields are dead cells. `cells` is the box around its blocks.
fn with_empty_cells(
    table: &Table,
    has_dead: bool,
    cells: &Block,
    section: &Range<usize>,
    warnings: &mut Warnings,
) -> Vec<Block> {
    // An empty row outside the cells is a part of the board if it is numbered, or typed as blanks.
    let has_blanks = table.is_picture && !has_dead;
    let is_row = |row: &Row| row.fields.contains(&Field::Label) || has_blanks && !row.fields.is_empty();
    let above = &table.rows[section.start..cells.rows.start];
    let top = cells.rows.start - above.iter().rev().take_while(|row| is_row(row)).count();
    let dropped = above.last().filter(|row| !has_dead && !is_row(row) && row.fields.len() > 1);
    warnings.extend(dropped.map(|row| row.doubt(TOP)));
    let is_last = section.end == table.rows.len();
    let is_kept = |row: &Row| is_row(row) || !row.is_blank() || is_last && !row.fields.is_empty();
    let end = table.rows[..section.end].iter().rposition(is_kept).map_or(top, |last| last + 1);
    let rows = &table.rows[top..end];

    // Each column is known by the most telling of its fields. An empty one at the margin is no board.
    let [empty, note, arrow, cell] = [0, 1, 2, 3];
    let mut kinds = vec![empty; rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)];
    for (x, &field) in rows.iter().flat_map(|row| row.fields.iter().enumerate()) {
        kinds[x] = kinds[x].max(match field {
            Field::Empty | Field::Figure(_) => empty,
            Field::Arrow => arrow,
            Field::Label => note,
            _ if x >= cells.columns.end && !cells.is_thin() && table.is_word(field) => note,
            _ => cell,
        });
    }
    let around = |run: &Range<usize>| &kinds[run.start.saturating_sub(1)..kinds.len().min(run.end + 1)];
    let runs = runs(&kinds, |kind| [empty, cell].contains(kind));
    let columns: Vec<_> = runs.filter(|run| around(run).iter().any(|&kind| kind >= arrow)).collect();
    let has_gap = columns.iter().any(|run| kinds[run.clone()].contains(&empty));
    let gap = rows.iter().find(|row| !row.has_cells()).or(rows.first().filter(|_| has_gap));
    warnings.extend(gap.filter(|_| has_dead).map(|row| row.doubt(GAP)));
    columns.into_iter().map(|columns| Block { rows: top..end, columns }).collect()
}

/// Text directly below some boards is annotation if it has words. Other text may be a mistyped row.
fn check_text_below(
    table: &Table,
    marks: &Marks,
    below: &[Row],
    boards: &[Block],
    has_title: bool,
    warnings: &mut Warnings,
) -> Result<(), ReadError> {
    let Some(row) = below.first() else { return Ok(()) };
    let texts: Vec<_> = runs(&row.fields, |field| matches!(field, Field::Text(_))).collect();
    let Some(run) = texts.iter().max_by_key(|run| run.len()) else { return Ok(()) };
    let is_whole_row = run.len() > 1 && boards.iter().any(|board| board.columns == *run);
    let are_captions = texts.len() == boards.len().max(2) || row.filled().any(|field| table.is_word(field));
    match (!below.iter().any(Row::has_cells), run.len()) {
        _ if are_captions && !is_whole_row => {}
        (true, 1) => warnings.push(row.doubt(format!("{} {FOOTER}", table.quote(row.field(run.start))))),
        (false, _) if has_title => {}
        _ => return Err(marks.not_a_cell(table, row, run.start)),
    }
    Ok(())
}

/// People write the height first or the width first, so either order will do.
fn check_size(heading: &Row, boards: &[Block]) -> Result<(), ReadError> {
    let side = |field| if let Some(Field::Side(side)) = field { Some(side as usize) } else { None };
    let Some((a, b)) = side(heading.filled().next()).zip(side(heading.filled().last())) else {
        return Ok(());
    };
    let wrong = boards.iter().map(Block::sides).find(|sides| ![[a, b], [b, a]].contains(sides));
    let Some([rows, width]) = wrong else { return Ok(()) };
    let board = format!("the board has {rows} rows of {width} cells");
    Err(ReadErrorKind::Syntax(format!("this line gives the size as {a} by {b}, but {board}"))
        .at(heading.line))
}

/// Whether a board of marks is only a letter among prose, or a line that is drawn across it.
fn is_stray(table: &Table, marks: &Marks, board: &Block) -> bool {
    let live_cells = board.count(table, |field| field == Field::Number(1));
    let is_last = table.rows[board.rows.end..].iter().all(Row::is_blank);
    let is_line = live_cells == table.rows[board.rows.start].fields.len() && !is_last;
    let is_picture = live_cells > 1 && marks.are_usual(table) && !is_line;
    board.rows.len() == 1 && (marks.doubt.is_some() || table.rows.len() > 1 && !is_picture)
}
