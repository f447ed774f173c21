//! Finds the rectangles that the cells of a table fill.

use std::ops::Range;

use super::table::{Field, Table};
use crate::geometry::Size;

/// A rectangle of fields.
#[derive(Clone)]
pub(super) struct Block {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

/// A block that is known to be a board. Its size differs from the block's if it is flattened into one row.
pub(super) struct Board {
    pub(super) block: Block,
    pub(super) size: Size,
    pub(super) name: Option<String>,
    pub(super) generation: u64,
}

impl Block {
    pub(super) fn sides(&self) -> [usize; 2] {
        [self.rows.len(), self.columns.len()]
    }

    pub(super) fn area(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// Whether the block is one row or one column, as totals are and boards seldom are.
    pub(super) fn is_thin(&self) -> bool {
        self.sides().contains(&1)
    }

    pub(super) fn is_left_of(&self, other: &Self) -> bool {
        self.columns.end <= other.columns.start && self.rows.end > other.rows.start
    }

    pub(super) fn count(&self, table: &Table, test: impl Fn(Field) -> bool) -> usize {
        let fields = table.rows[self.rows.clone()].iter().flat_map(|row| row.slice(&self.columns));
        fields.filter(|&&field| test(field)).count()
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        let union = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self { rows: union(&self.rows, &other.rows), columns: union(&self.columns, &other.columns) }
    }
}

/// The bounding box of each group of cells that touch, from left to right and then downward.
pub(super) fn find(table: &Table) -> Vec<Block> {
    let mut blocks = Vec::new();
    // The blocks that reach the previous row, and so may still grow.
    let mut open = Vec::<Block>::new();
    // Where the blocks that stand side by side with the open ones start in `blocks`.
    let mut band = 0;
    for y in 0..=table.rows.len() {
        let fields = table.rows.get(y).map_or(&[][..], |row| &row.fields);
        open.extend(runs(fields, |field| field.is_cell()).map(|columns| Block { rows: y..y + 1, columns }));
        open.sort_by_key(|block| block.columns.start);
        let touches = |left: &Block, right: &Block| right.columns.start <= left.columns.end;
        open.dedup_by(|next, kept| touches(kept, next).then(|| *kept = kept.union(next)).is_some());
        blocks.extend(open.extract_if(.., |block| block.rows.end == y));
        if open.is_empty() {
            blocks[band..].sort_by_key(|block| (block.columns.start, block.rows.start));
            band = blocks.len();
        }
    }
    blocks
}

/// The ranges of neighbouring items that pass `test`.
pub(super) fn runs<T>(items: &[T], test: impl Fn(&T) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    items.split(move |item| !test(item)).filter_map(move |run| {
        let start = next;
        next += run.len() + 1;
        (!run.is_empty()).then_some(start..next - 1)
    })
}
