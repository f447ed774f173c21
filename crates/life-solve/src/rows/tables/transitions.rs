//! Tables that answer two questions about adjacent rows: what they can become, and what must lie below them for that.
//!
//! A table over three whole rows would be too large, so each half of the columns has tables of its own. The halves
//! read two bits of each row in common, the *overlap*:
//!
//! ```text
//!   bit          7 6 5 4 3 2 1 0
//!   low half           x x x x x
//!   high half    x x x x x
//! ```

use super::row_set::RowSet;
use crate::row_model::{Column, Row, RowModel};

/// The number of values that the two bits of the overlap can have.
const OVERLAPS: usize = 4;

/// Some adjacent bits of a row.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    fn around(bits: impl Iterator<Item = u32> + Clone) -> Self {
        let shift = bits.clone().min().unwrap_or_default();
        Self { shift, bits: bits.max().map_or(0, |highest| highest + 1 - shift) }
    }

    #[inline]
    fn get(self, row: Row) -> usize {
        usize::from(row >> self.shift) & ((1 << self.bits) - 1)
    }

    /// Each row that has no bit outside the field, in the order of the field's values.
    fn rows(self) -> impl Iterator<Item = Row> {
        (0..1 << self.bits).map(move |value: Row| value << self.shift)
    }

    /// For each value of the field, the rows of `width` bits that have it.
    fn sets<const WORDS: usize>(self, width: u32) -> Vec<RowSet<WORDS>> {
        let set = |part| RowSet::of((0..1 << width).filter(|&row| self.get(row) == self.get(part)));
        self.rows().map(set).collect()
    }
}

/// Half of the columns, with the bits that they read and write.
struct Half<'a> {
    columns: Vec<&'a Column>,
    inputs: Field,
    outputs: Field,
    overlap: Field,
}

impl<'a> Half<'a> {
    fn both(layout: &'a [Column], width: u32) -> [Self; 2] {
        let middle = width.div_ceil(2);
        [(0..middle, 0..width.min(middle + 1)), (middle..width, middle - 1..width)].map(|(own, inputs)| {
            let columns: Vec<_> = layout.iter().filter(|column| own.contains(&column.nearest)).collect();
            let outputs = Field::around(columns.iter().filter_map(|column| column.output));
            let overlap = Field { shift: middle - 1, bits: OVERLAPS.ilog2() };
            Self { columns, inputs: Field::around(inputs), outputs, overlap }
        })
    }

    fn pair_count(&self) -> usize {
        1 << (2 * self.inputs.bits)
    }

    /// For each value of the inputs, the three bits that each column reads.
    fn column_inputs(&self) -> Vec<Vec<usize>> {
        let read = |row: Row, column: &Column| {
            let value = |bit: &Option<u32>| bit.map_or(0, |bit| usize::from(row >> bit & 1));
            column.inputs.iter().rfold(0, |values, bit| values << 1 | value(bit))
        };
        self.inputs.rows().map(|row| self.columns.iter().map(|column| read(row, column)).collect()).collect()
    }

    /// This half of the next generation, from the columns' inputs in three rows. `None` if a cell leaves the box.
    fn next_row(&self, next_values: &[bool], [above, middle, below]: [&[usize]; 3]) -> Option<Row> {
        let mut row = 0;
        let mut has_left_box = false;
        for (index, column) in self.columns.iter().enumerate() {
            let is_live = next_values[above[index] | middle[index] << 3 | below[index] << 6];
            match column.output {
                Some(bit) => row |= Row::from(is_live) << bit,
                None => has_left_box |= is_live,
            }
        }
        (!has_left_box).then_some(row)
    }
}

struct HalfTables<const WORDS: usize> {
    inputs: Field,
    outputs: Field,
    /// For each pair of rows and each overlap of the row below them: the rows that they can become.
    children: Vec<[RowSet<WORDS>; OVERLAPS]>,
    /// For each pair of rows and each child: the rows below them that give that child.
    rows_below: Vec<RowSet<WORDS>>,
}

impl<const WORDS: usize> HalfTables<WORDS> {
    fn new(model: &RowModel, half: &Half<'_>) -> Self {
        let Half { inputs, outputs, overlap, .. } = *half;
        let mut children = vec![[RowSet::NONE; OVERLAPS]; half.pair_count()];
        let mut rows_below = vec![RowSet::NONE; half.pair_count() << outputs.bits];
        let input_sets = inputs.sets(model.width);
        let output_sets = outputs.sets(model.width);
        let column_inputs = half.column_inputs();
        let pairs =
            column_inputs.iter().flat_map(|above| column_inputs.iter().map(move |middle| (above, middle)));
        for (pair, (above, middle)) in pairs.enumerate() {
            for (row, below) in inputs.rows().zip(&column_inputs) {
                if let Some(child) = half.next_row(&model.next_values, [above, middle, below]) {
                    children[pair][overlap.get(row)] |= output_sets[outputs.get(child)];
                    rows_below[pair << outputs.bits | outputs.get(child)] |= input_sets[inputs.get(row)];
                }
            }
        }
        Self { inputs, outputs, children, rows_below }
    }

    #[inline]
    fn pair(&self, above: Row, middle: Row) -> usize {
        self.inputs.get(above) << self.inputs.bits | self.inputs.get(middle)
    }
}

/// The tables of one layout of the columns.
pub(super) struct Transitions<const WORDS: usize>([HalfTables<WORDS>; 2]);

impl<const WORDS: usize> Transitions<WORDS> {
    pub(super) fn new(model: &RowModel, layout: &[Column]) -> Self {
        Self(Half::both(layout, model.width).each_ref().map(|half| HalfTables::new(model, half)))
    }

    /// The memory that [`new`](Self::new) would take.
    pub(super) fn bytes(model: &RowModel, layout: &[Column]) -> u64 {
        let sets = |half: &Half<'_>| half.pair_count() as u64 * (OVERLAPS as u64 + (1 << half.outputs.bits));
        Half::both(layout, model.width).iter().map(sets).sum::<u64>() * size_of::<RowSet<WORDS>>() as u64
    }

    /// The rows that `middle` can become, whatever lies below it.
    #[inline]
    pub(super) fn children(&self, above: Row, middle: Row) -> RowSet<WORDS> {
        let [low, high] = self.0.each_ref().map(|half| &half.children[half.pair(above, middle)]);
        let mut children = RowSet::NONE;
        for (&low, &high) in low.iter().zip(high) {
            children |= low & high;
        }
        children
    }

    /// The rows below `middle` that make it become `child`.
    #[inline]
    pub(super) fn rows_below(&self, above: Row, middle: Row, child: Row) -> RowSet<WORDS> {
        let [low, high] = self.0.each_ref().map(|half| {
            &half.rows_below[half.pair(above, middle) << half.outputs.bits | half.outputs.get(child)]
        });
        *low & *high
    }
}
