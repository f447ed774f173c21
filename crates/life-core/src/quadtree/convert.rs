//! From a list of cells to a tree, and back: cell for cell, or as dots that each stand for a square.

use std::ops::{Add, Shl};

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quadtree, occupied};
use crate::cells::{Builder, Cells, Word};
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_WORDS};

/// The squares of one level in one row, from the left, each after its column.
type Band<N> = [(N, NodeId)];

/// The number of a row or a column: a `BigInt`, or an `i64` where all are known to fit.
trait Line: Clone + From<i8> + Add<Output = Self> + Shl<u8, Output = Self> {
    /// The first or the second half of it, on the level below.
    fn half(&self, which: i8) -> Self {
        (self.clone() << 1) + which.into()
    }
}

impl Line for BigInt {}
impl Line for i64 {}

impl Quadtree {
    /// The cells must be in one layer.
    pub(crate) fn from_cells(cells: &Cells) -> Result<Self, LimitError> {
        let (mut arena, mut squares) = (NodeArena::default(), Vec::new());
        let mut band: FxHashMap<i64, [Leaf; 8]> = FxHashMap::default();
        for words in cells.words().chunk_by(|a, b| (a.y - 1) >> 3 == (b.y - 1) >> 3) {
            for word in words {
                for (leaf, row) in
                    band.entry(word.x >> 3).or_default().iter_mut().zip(word.bits.to_le_bytes())
                {
                    leaf[usize::from(word.plane)] |= u64::from(row) << (8 * ((word.y - 1) & 7));
                }
            }
            for (leaf, x) in band
                .drain()
                .flat_map(|(x, leaves)| leaves.into_iter().zip(x..))
                .filter(|(leaf, _)| occupied(leaf) != 0)
            {
                squares.push(((x, (words[0].y - 1) >> 3), arena.intern_leaf(leaf)));
            }
        }
        let mut level = LEAF_LEVEL;
        while squares.iter().any(|&((x, y), _)| !(-1..=0).contains(&x) || !(-1..=0).contains(&y)) {
            let mut parents: FxHashMap<_, [NodeId; 4]> = FxHashMap::default();
            squares.iter().for_each(|&((x, y), id)| {
                parents.entry((x >> 1, y >> 1)).or_default()[(x & 1 | (y & 1) << 1) as usize] = id
            });
            (squares, level) = (
                parents.into_iter().map(|(place, quad)| (place, arena.intern_node(quad))).collect(),
                level + 1,
            );
        }
        let mut quad = [0; 4];
        squares.iter().for_each(|&((x, y), id)| quad[(x + 1 + 2 * (y + 1)) as usize] = id);
        let root = arena.intern_node(quad);
        Self::new(arena, root, level + 1)
    }

    /// The cells as a list. If they are too many, that is said before any is listed.
    pub(crate) fn cells(&self) -> Result<&Cells, LimitError> {
        self.flat.get_or_init(|| self.to_cells()).as_ref().map_err(LimitError::clone)
    }

    pub(crate) fn to_cells(&self) -> Result<Cells, LimitError> {
        let Some(bounds) = &self.bounds else { return Ok(Cells::default()) };
        let most_words =
            self.population.clone().min((bounds.width() / 64_u8 + 2_u8) * bounds.height()) * self.planes;
        if most_words > BigUint::from(MAX_WORDS + MAX_WORDS / 16) {
            return Err(LimitError::Cells);
        }
        bounds.rect().ok_or(LimitError::Coordinate)?;
        let (mut cells, mut leaves) = (Builder::default(), Vec::new());
        self.for_each_band::<i64>(LEAF_LEVEL, &mut |row, band| {
            leaves.clear();
            leaves.extend(band.iter().map(|(column, id)| (8 * column, self.arena.leaf(*id))));
            for (shift, y) in (0..64).step_by(8).zip(8 * row + 1..) {
                for &(x, leaf) in &leaves {
                    for (plane, bits) in (0..).zip(&leaf[..self.planes]) {
                        cells.put_word(Word { y, x, bits: bits >> shift & 0xff, z: 0, plane });
                    }
                }
            }
        });
        cells.finish()
    }

    /// A cell for each square of `level` that is not empty, whose state from 1 to 255 grows with its density.
    /// `corner` is the column and the row of the square that goes at the origin, and the rest must be near it.
    pub(crate) fn dots(&self, level: u32, [left, top]: &[BigInt; 2]) -> Result<Cells, LimitError> {
        let densities = self.fold_nodes(
            |leaf| occupied(leaf).count_ones() as f32 / 64.0,
            |parts| parts.into_iter().sum::<f32>() / 4.0,
        );
        let mut dots = Vec::new();
        let small = |place: BigInt| i64::try_from(place).unwrap_or(i64::MAX);
        let mut put = |row: &BigInt, band: &Band<BigInt>| {
            let shade = |id: NodeId| 1 + (254.0 * densities.of(id).cbrt()) as u8;
            dots.extend(
                band.iter()
                    .map(|(column, id)| (Point::new(small(column - left), small(row - top)), shade(*id))),
            );
        };
        if level < self.level {
            self.for_each_band(level, &mut put);
        } else {
            // Each quarter of the root lies in a different square.
            self.for_each_band(self.level - 1, &mut put);
            dots.iter_mut().for_each(|dot| dot.1 = 1);
        }
        Cells::from_states(dots)
    }

    /// Gives `each` every row of the squares of a level below the root's that are not empty, from the top.
    fn for_each_band<N: Line>(&self, level: u32, each: &mut dyn FnMut(&N, &Band<N>)) {
        let quad = self.arena.children(self.root);
        for (row, pair) in (-1..).zip(quad.chunks(2)) {
            let band: Vec<_> = (-1..)
                .zip(pair)
                .filter(|&(_, &id)| id != 0)
                .map(|(column, &id)| (N::from(column), id))
                .collect();
            self.descend(&N::from(row), &band, self.level - 1 - level, each);
        }
    }

    fn descend<N: Line>(&self, row: &N, band: &Band<N>, levels: u32, each: &mut dyn FnMut(&N, &Band<N>)) {
        if band.is_empty() {
            return;
        }
        if levels == 0 {
            return each(row, band);
        }
        for lower in 0..2 {
            let mut halves = Vec::with_capacity(2 * band.len());
            for (column, id) in band {
                for (right, &child) in (0..2).zip(&self.arena.children(*id)[2 * lower as usize..]) {
                    if child != 0 {
                        halves.push((column.half(right), child));
                    }
                }
            }
            self.descend(&row.half(lower), &halves, levels - 1, each);
        }
    }
}
