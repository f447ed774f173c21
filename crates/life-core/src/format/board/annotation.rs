//! Sets aside the numbers that only look like cells: labels, size lines, totals and working.

use super::blocks::{self, Block};
use super::table::{ALL, Field, Row, Table};
use crate::format::error::Warning;
use crate::text::parse_step;

/// Row or column numbers are recognised only in a run this long, since `0,1` is a row of cells.
const MIN_LABELS: usize = 3;

/// A total lies at most this many columns to the right of its label.
const MAX_LABEL_DISTANCE: usize = 4;

/// A block on a sheet with more numbers than this that are not states is working, and not a mistyped board.
const MAX_TYPOS: usize = 2;

/// Marks the numbers that are known by their place. Those that are all below `states` may be cells, and are kept.
pub(super) fn mark_labels(table: &mut Table, states: u16) {
    let mut is_above_cells = true;
    for y in 0..table.rows.len() {
        let fields = &table.rows[y].fields;
        let has_corner = is_above_cells && fields.first() == Some(&Field::Empty);
        // In a data frame two cells wide, only the numbers of the rows show that `0,1` are labels.
        let has_index =
            has_corner && count_labels(table, table.rows[y + 1..].iter().map(|r| r.field(0)), 0) > 1;
        let min_count = if has_index && fields.len() == 3 { 2 } else { MIN_LABELS };
        let count =
            |run: &[Field]| count_labels(table, run.iter().copied(), if has_corner { 0 } else { states });
        let is_gap = |&field: &Field| field == Field::Empty || table.text(field).chars().nth(1).is_some();
        let mut runs = fields.split(is_gap).filter(|run| !run.is_empty()).peekable();
        if runs.peek().is_some() && runs.all(|run| count(run) == run.len().max(min_count)) {
            table.rows[y].replace(ALL, |field| if field.is_filled() { Field::Label } else { field });
        }
        is_above_cells &= !table.rows[y].has_cells();
    }
    for y in 0..table.rows.len() {
        // With fewer than two columns after it, a column that counts up may hold coordinates.
        for x in 0..table.rows[y].fields.len().saturating_sub(2) {
            let is_number = |y: usize| table.rows.get(y).is_some_and(|row| row.field(x).is_cell());
            if x > 0 && table.rows[y].field(x - 1).is_filled() || y > 0 && is_number(y - 1) {
                continue;
            }
            let count = count_labels(table, table.rows[y..].iter().map(|row| row.field(x)), states);
            if count >= MIN_LABELS && !is_number(y + count) {
                table.rows[y..y + count].iter_mut().for_each(|row| row.fields[x] = Field::Label);
            }
        }
        if is_size_line(table, y, states) {
            table.rows[y]
                .replace(ALL, |field| if let Field::Number(n) = field { Field::Side(n) } else { field });
        }
        // A number after a key such as `steps:` is a figure even where it touches a board.
        for x in 1..table.rows[y].fields.len() {
            let key = table.text(table.rows[y].fields[x - 1]).strip_suffix([':', '=']);
            if key.is_some_and(|key| !key.ends_with(char::is_numeric))
                && !table.rows[y].field(x + 1).is_cell()
            {
                table.rows[y].replace(x..x + 1, Field::into_figure);
            }
        }
    }
}

/// How many of `fields` count up from 0, 1 or A. Returns 0 if they could all be cells.
fn count_labels(table: &Table, fields: impl Iterator<Item = Field>, states: u16) -> usize {
    let mut fields = fields.peekable();
    if let Some(&Field::Number(first @ (0 | 1))) = fields.peek() {
        let count = fields.zip(first..).take_while(|&(field, n)| field == Field::Number(n)).count();
        return if first as usize + count <= states.into() { 0 } else { count };
    }
    let texts = fields.map(|field| table.text(field).as_bytes());
    texts.zip(b'A'..=b'Z').take_while(|&(text, letter)| text.eq_ignore_ascii_case(&[letter])).count()
}

/// Whether a row is one or two numbers above a longer row. One number is the side of a square.
fn is_size_line(table: &Table, y: usize, states: u16) -> bool {
    let sides = match Vec::from_iter(table.rows[y].filled().take(3))[..] {
        [Field::Number(side @ 2..256)] => vec![side as usize],
        [Field::Number(a @ 1..), Field::Number(b @ 1..)] if a.max(b) > 1 => vec![a as usize, b as usize],
        _ => return false,
    };
    // Numbers that stand closer to the words above them than to the board are totals.
    let is_apart = table.rows.get(y + 1).is_some_and(Row::is_blank);
    let is_attached =
        table.rows[..y].last().is_some_and(|row| row.has_cells() || is_apart && !row.is_blank());
    let mut below = table.rows[y + 1..].iter().filter(|row| !row.is_blank());
    let is_short = below.next().is_some_and(|next| next.filled().count() > sides.len() || !next.has_cells());
    let counts_rows = y == 0 && sides.contains(&(below.count() + 1)) && table.has(Field::DEAD);
    !is_attached && is_short && (counts_rows || sides.iter().any(|&side| side >= states.into()))
}

/// Marks the names of a data frame's rows, above which pandas and R leave the header's first field empty.
pub(super) fn mark_row_names(table: &mut Table) {
    let mut has_names = false;
    for row in table.rows.iter_mut().filter(|row| row.has_cells() || row.fields.len() > 1 && !row.is_blank())
    {
        if row.has_cells() {
            row.replace(0..1, |field| if has_names { Field::Label } else { field });
        } else if !row.filled().eq([Field::Label]) {
            has_names = row.fields.len() > 2 && row.fields.iter().rposition(|f| !f.is_filled()) == Some(0);
        }
    }
}

/// The blocks that are boards or parts of boards. The numbers of the others become figures.
pub(super) fn blocks_of_cells(table: &mut Table, states: u16, warnings: &mut Vec<Warning>) -> Vec<Block> {
    mark_figures_beside_games(table);
    let mut blocks = blocks::find(table);
    let has_dead = |block: &Block| block.count(table, |field| field == Field::DEAD) > 0;
    if !blocks
        .iter()
        .any(|block| !block.is_thin() && has_dead(block) && is_mostly_states(table, block, states))
    {
        // A text is meant to be a pattern, but a sheet may be a table of results with some zeros and ones.
        let (states, min_percent) = if table.is_sheet { (states, 75) } else { (u16::MAX, 50) };
        let rows = table.rows.iter().filter(|row| row.filled().any(|field| field.is_state(states)));
        let values = rows.flat_map(Row::filled).filter(|f| matches!(f, Field::Text(_)) || f.is_cell());
        let (cells, all) = values.fold((0, 0), |(n, all), f| (n + usize::from(f.is_state(states)), all + 1));
        if 100 * cells < min_percent * all.max(1) {
            let message = "skipped this sheet, because too many of its values are not cells";
            warnings.extend(table.rows.first().filter(|_| 2 * cells > all).map(|row| row.doubt(message)));
            blocks.clear();
        }
        return blocks;
    }
    let has_arrows = table.has(Field::Arrow);
    let figures: Vec<_> =
        blocks.extract_if(.., |b| is_figures(table, b, states, has_arrows, warnings)).collect();
    for Block { rows, columns } in figures {
        table.rows[rows].iter_mut().for_each(|row| row.replace(columns.clone(), Field::into_figure));
    }
    blocks
}

/// Marks a lone number that touches the right of a full board, in a table of games: it is the number of steps.
fn mark_figures_beside_games(table: &mut Table) {
    for Block { rows, columns } in if table.has(Field::Arrow) { blocks::find(table) } else { Vec::new() } {
        let [board, beside] = [columns.start..columns.end - 1, columns.end - 1..columns.end]
            .map(|columns| Block { rows: rows.clone(), columns });
        let is_full = board.count(table, Field::is_cell) == board.area()
            && board.count(table, |f| f == Field::DEAD) > 0;
        if is_full && rows.len() > 2 && beside.count(table, Field::is_filled) == 1 {
            table.rows[rows]
                .iter_mut()
                .for_each(|row| row.replace(beside.columns.clone(), Field::into_figure));
        }
    }
}

/// Whether most values of a block are states. Columns of other values that adjoin it belong to the same table.
fn is_mostly_states(table: &Table, block: &Block, states: u16) -> bool {
    let column = |x| table.rows[block.rows.clone()].iter().map(move |row| row.field(x));
    let is_value = |field| !matches!(field, Field::Empty | Field::Arrow | Field::Label);
    let is_other = |&x: &usize| column(x).all(is_value) && !column(x).all(|field| field.is_state(states));
    let left = (0..block.columns.start).rev().take_while(is_other).count();
    let beside = (left + (block.columns.end..).take_while(is_other).count()) * block.rows.len();
    2 * block.count(table, |field| field.is_state(states)) > block.count(table, Field::is_filled) + beside
}

/// Whether a block is totals or working, in a table that has a board.
fn is_figures(
    table: &Table,
    block: &Block,
    states: u16,
    has_arrows: bool,
    warnings: &mut Vec<Warning>,
) -> bool {
    let (rows, columns) = (&table.rows[block.rows.clone()], &block.columns);
    let left = columns.start.saturating_sub(MAX_LABEL_DISTANCE)..columns.start;
    let has_labels = rows.iter().all(|row| row.slice(&left).iter().any(|&field| table.is_word(field)));
    let above = |x| table.rows[..block.rows.start].last().map_or(Field::Empty, |row| row.field(x));
    let is_heading = |x| table.is_word(above(x)) && parse_step(table.text(above(x))).is_none();
    // In a plain text, a word above one column is the title of a board.
    let has_header = columns.clone().all(is_heading) && (columns.len() > 1 || table.is_sheet || has_arrows);
    let has_words = has_labels || has_header;
    let is_board_like = is_mostly_states(table, block, states);
    if block.is_thin() {
        let numbers_a_game = has_arrows && block.area() == 1 && !above(columns.start).is_filled();
        return has_words || !is_board_like || numbers_a_game;
    }
    let excess = block.count(table, |field| field.is_cell() && !field.is_state(states));
    let is_working = table.is_sheet && (excess > MAX_TYPOS || excess > 0 && !is_board_like);
    let is_table = has_words && !is_board_like;
    let message = "skipped a block of numbers as working, because many of them are not states of the rule";
    warnings.extend((is_working && !is_table).then(|| Warning::at(rows[0].line, message)));
    is_working || is_table
}
