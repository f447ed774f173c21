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

use super::{Column, Row, RowRule, RowSet};

/// The number of values that the two bits of the overlap can have.
const OVERLAPS: usize = 4;

/// Up to this width, the children of every pair of whole rows are worked out in advance. That takes 16 MB here.
const MAX_JOINED_WIDTH: u32 = 9;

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
    fn new(rule: &RowRule, half: &Half<'_>) -> Self {
        let Half { inputs, outputs, overlap, .. } = *half;
        let mut children = vec![[RowSet::NONE; OVERLAPS]; half.pair_count()];
        let mut rows_below = vec![RowSet::NONE; half.pair_count() << outputs.bits];
        let input_sets = inputs.sets(rule.width);
        let output_sets = outputs.sets(rule.width);
        let column_inputs = half.column_inputs();
        let pairs =
            column_inputs.iter().flat_map(|above| column_inputs.iter().map(move |middle| (above, middle)));
        for (pair, (above, middle)) in pairs.enumerate() {
            for (row, below) in inputs.rows().zip(&column_inputs) {
                if let Some(child) = half.next_row(&rule.next_values, [above, middle, below]) {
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
pub(crate) struct Transitions<const WORDS: usize> {
    halves: [HalfTables<WORDS>; 2],
    width: u32,
    /// The children of each pair of whole rows, or nothing if the rows are too wide.
    joined: Vec<RowSet<WORDS>>,
}

fn joined_len(width: u32) -> usize {
    if width <= MAX_JOINED_WIDTH { 1 << (2 * width) } else { 0 }
}

impl<const WORDS: usize> Transitions<WORDS> {
    /// The tables of each layout.
    pub(crate) fn all(rule: &RowRule) -> Vec<Self> {
        rule.layouts.iter().map(|layout| Self::new(rule, layout)).collect()
    }

    fn new(rule: &RowRule, layout: &[Column]) -> Self {
        let width = rule.width;
        let halves = Half::both(layout, width).each_ref().map(|half| HalfTables::new(rule, half));
        let tables = Self { halves, width, joined: Vec::new() };
        let children =
            |pair: usize| tables.join_children((pair >> width) as Row, (pair % (1 << width)) as Row);
        Self { joined: (0..joined_len(width)).map(children).collect(), ..tables }
    }

    /// The memory that [`all`](Self::all) would take.
    pub(crate) fn bytes(rule: &RowRule) -> u64 {
        let in_half = |half: &Half<'_>| half.pair_count() * (OVERLAPS + (1 << half.outputs.bits));
        let in_layout = |layout: &Vec<Column>| {
            Half::both(layout, rule.width).iter().map(in_half).sum::<usize>() + joined_len(rule.width)
        };
        (rule.layouts.iter().map(in_layout).sum::<usize>() * size_of::<RowSet<WORDS>>()) as u64
    }

    /// The rows that `middle` can become, whatever lies below it.
    #[inline(always)]
    pub(crate) fn children(&self, above: Row, middle: Row) -> RowSet<WORDS> {
        if 64 * WORDS <= 1 << MAX_JOINED_WIDTH {
            self.joined[usize::from(above) << self.width | usize::from(middle)]
        } else {
            self.join_children(above, middle)
        }
    }

    #[inline]
    fn join_children(&self, above: Row, middle: Row) -> RowSet<WORDS> {
        let [low, high] = self.halves.each_ref().map(|half| &half.children[half.pair(above, middle)]);
        let mut children = RowSet::NONE;
        for (&low, &high) in low.iter().zip(high) {
            children |= low & high;
        }
        children
    }

    /// The rows below `middle` that make it become `child`.
    #[inline(always)]
    pub(crate) fn rows_below(&self, above: Row, middle: Row, child: Row) -> RowSet<WORDS> {
        let [low, high] = self.halves.each_ref().map(|half| {
            &half.rows_below[half.pair(above, middle) << half.outputs.bits | half.outputs.get(child)]
        });
        *low & *high
    }
}
