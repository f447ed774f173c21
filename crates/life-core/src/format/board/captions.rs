//! Gives each board its name and generation, from the text and the arrows around it.

use std::ops::Range;

use super::blocks::{Block, Board};
use super::table::{Field, Row, Table};
use crate::format::error::Warning;
use crate::geometry::Size;
use crate::text::{Step, parse_step, strip_prefix_any_case};

/// Where the captions are below the boards, the title of a game is at most this many rows above it.
const MAX_TITLE_DISTANCE: usize = 2;

/// The text that stands alone in these columns, without the punctuation of a comment or a Markdown heading.
fn caption<'a>(table: &'a Table, row: &Row, columns: &Range<usize>) -> Option<&'a str> {
    let mut filled = row.slice(columns).iter().filter(|field| !matches!(field, Field::Empty | Field::Arrow));
    let text = table.text(*filled.next()?);
    let text = text.strip_prefix("#N ").or(text.strip_prefix("#C ")).unwrap_or(text);
    let text = text.trim_start_matches(['#', '!', ' ']).trim_end_matches(':');
    let is_caption = filled.next().is_none() && text.contains(char::is_alphanumeric);
    is_caption.then(|| strip_prefix_any_case(text, "Name:").unwrap_or(text))
}

/// Names and numbers the boards. Their captions are all above them or all below, whichever is nearer.
pub(super) fn describe(table: &Table, blocks: &[Block], warnings: &mut Vec<Warning>) -> Vec<Board> {
    let has_cells: Vec<_> = table.rows.iter().map(Row::has_cells).collect();
    // For each board, the nearest caption on one side and its distance. The search ends at other boards.
    let nearest = |rows: &mut dyn Iterator<Item = usize>, index: usize| {
        let left = blocks[..index].last().filter(|left| left.is_left_of(&blocks[index]));
        let right = blocks.get(index + 1).filter(|right| blocks[index].is_left_of(right));
        let end = if right.is_some() { blocks[index].columns.end } else { usize::MAX };
        let columns = left.map_or(0, |left| left.columns.end)..end;
        let mut rows = (1..).zip(rows).take_while(|&(distance, y)| distance == 1 || !has_cells[y]);
        rows.find_map(|(distance, y)| Some((distance, caption(table, &table.rows[y], &columns)?)))
    };
    let numbered = || blocks.iter().map(|block| &block.rows).zip(0..);
    let above = Vec::from_iter(numbered().map(|(rows, index)| nearest(&mut (0..rows.start).rev(), index)));
    let below =
        Vec::from_iter(numbered().map(|(rows, index)| nearest(&mut (rows.end..has_cells.len()), index)));
    // The number of boards with no text on that side, of those with no step, and the distances between the boards.
    let [cost_above, cost_below] = [(&above, 1), (&below, 0)].map(|(texts, first)| {
        let others = texts.iter().flatten().filter(|(_, text)| parse_step(text).is_none()).count();
        let inner = texts.iter().skip(first).take(texts.len() - 1).flatten().map(|(distance, _)| distance);
        (texts.len() - texts.iter().flatten().count(), others, inner.sum::<usize>())
    });
    if cost_below == cost_above && matches!(cost_above, (0, 2.., _)) {
        let message = "the captions could belong to the boards above them or below; read them as titles";
        warnings.push(Warning::at(table.rows[blocks[0].rows.start].line, message));
    }
    let are_below = below.iter().flatten().count() > 1 && cost_below < cost_above;
    let captions = if are_below { &below } else { &above };
    let step = |text: Option<(usize, &str)>| parse_step(text?.1).filter(|_| blocks.len() > 1);
    let first_step = u32::from(captions.iter().all(|&caption| step(caption) != Some(Step::Numbered(0))));

    let mut boards = Vec::<Board>::new();
    for ((block, &caption), &title) in blocks.iter().zip(captions).zip(&above) {
        let last =
            boards.last().filter(|last| step(caption).is_some() || has_arrow(table, &last.block, block));
        let generation = match step(caption) {
            Some(Step::Numbered(number)) => (number - first_step).into(),
            Some(Step::Generation(number)) => number.into(),
            _ => last.map_or(0, |last| last.generation + 1),
        };
        let title = title.filter(|&(distance, _)| distance <= MAX_TITLE_DISTANCE && step(title).is_none());
        let own = if are_below && step(caption).is_some() { title } else { caption };
        let of_game = last.filter(|last| last.generation < generation).and_then(|last| last.name.clone());
        let name = own.map(|(_, text)| text.into()).or(of_game);
        let size = Size::new(block.columns.len() as u64, block.rows.len() as u64);
        boards.extend(size.map(|size| Board { block: block.clone(), size, name, generation }));
    }
    boards
}

/// Whether an arrow lies between two boards.
fn has_arrow(table: &Table, first: &Block, second: &Block) -> bool {
    let mut gap = first.union(second);
    match first.is_left_of(second) {
        true => gap.columns = first.columns.end..second.columns.start,
        false => gap.rows = first.rows.end.min(second.rows.start)..second.rows.start,
    }
    gap.count(table, |field| field == Field::Arrow) > 0
}
