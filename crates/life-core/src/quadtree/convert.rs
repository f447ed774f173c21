//! Converts between a list of cells and a quadtree, and downsamples a quadtree.
//!
//! A *band* is one row of the nodes of one level. A node's column and row are counted from the centre of the
//! root, in units of the node's side. Cell row `y` is row `y - 1` of the tree (see the parent module).

use std::convert::Infallible;
use std::ops::{Add, Shl};

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quadtree, occupied};
use crate::cells::{Builder, Cells, Word};
use crate::geometry::{Point, Rect};
use crate::limits::{LimitError, MAX_WORDS};

/// Cells along the side of a leaf.
const LEAF_SIDE: i64 = 1 << LEAF_LEVEL;

/// The non-empty nodes of a band from left to right, as `(column, node)`.
type Band<N> = [(N, NodeId)];

/// A callback that takes the row of a band and the band.
type BandVisitor<'a, N, E> = dyn FnMut(&N, &Band<N>) -> Result<(), E> + 'a;

/// A node with its position, as `((column, row), node)`.
type PlacedNode = ((i64, i64), NodeId);

/// A row or column number: a `BigInt`, or an `i64` if the pattern is known to be small enough.
trait Coordinate: Clone + From<i8> + Add<Output = Self> + Shl<u8, Output = Self> {
    /// The coordinate of the first (0) or second (1) child, one level down.
    fn child(&self, which: i8) -> Self {
        (self.clone() << 1) + which.into()
    }
}

impl Coordinate for BigInt {}
impl Coordinate for i64 {}

impl Quadtree {
    /// Builds a tree from the leaves up. All of `cells` must be in one layer.
    pub(crate) fn from_cells(cells: &Cells) -> Result<Self, LimitError> {
        let mut arena = NodeArena::default();
        let mut nodes = intern_leaves(cells, &mut arena);
        let mut level = LEAF_LEVEL;
        // The root's four children are in columns and rows -1 and 0.
        while nodes.iter().any(|(position, _)| !matches!(position, (-1 | 0, -1 | 0))) {
            nodes = intern_parents(&nodes, &mut arena);
            level += 1;
        }
        let mut children = [0; 4];
        for ((column, row), node) in nodes {
            children[(column + 1 + 2 * (row + 1)) as usize] = node;
        }
        let root = arena.intern_node(children);
        Self::new(arena, root, level + 1)
    }

    /// The cells as a list, which is built on the first call and then cached.
    pub(crate) fn cells(&self) -> Result<&Cells, LimitError> {
        self.cached_cells.get_or_init(|| self.to_cells()).as_ref().map_err(LimitError::clone)
    }

    /// The bounding box, or an error if the cells are too many or too far out for a list.
    pub(crate) fn listable_bounds(&self) -> Result<Option<Rect>, LimitError> {
        let Some(bounds) = &self.bounds else { return Ok(None) };
        // Each row of the box may have a partial word at both ends.
        let words_in_box = (bounds.width() / u64::BITS + 2_u8) * bounds.height();
        let max_words = self.population.clone().min(words_in_box) * self.planes;
        // The estimate is an upper bound, so it gets a sixteenth of slack.
        if max_words > BigUint::from(MAX_WORDS + MAX_WORDS / 16) {
            return Err(LimitError::Cells);
        }
        bounds.rect().map(Some).ok_or(LimitError::Coordinate)
    }

    /// Builds a list of the cells. The limits are checked first, so an oversized tree fails quickly.
    pub(crate) fn to_cells(&self) -> Result<Cells, LimitError> {
        self.listable_bounds()?;
        let mut cells = Builder::default();
        let Ok(()) = self.for_each_band::<i64, Infallible>(LEAF_LEVEL, &mut |&row, band| {
            self.put_leaves(row, band, &mut cells);
            Ok(())
        });
        cells.finish()
    }

    /// Calls `visit` with the cells of each non-empty band of leaves, from the top. Only one band, which is
    /// eight rows of cells, is in memory at a time. The limits are those of [`to_cells`](Self::to_cells).
    pub(crate) fn for_each_leaf_band<E: From<LimitError>>(
        &self,
        mut visit: impl FnMut(&Cells) -> Result<(), E>,
    ) -> Result<(), E> {
        self.listable_bounds()?;
        self.for_each_band::<i64, E>(LEAF_LEVEL, &mut |&row, band| {
            let mut cells = Builder::default();
            self.put_leaves(row, band, &mut cells);
            visit(&cells.finish()?)
        })
    }

    /// Adds a band of leaves to `cells` in reading order, which spares the builder a sort.
    fn put_leaves(&self, row: i64, band: &Band<i64>, cells: &mut Builder) {
        let leaves: Vec<_> =
            band.iter().map(|&(column, id)| (LEAF_SIDE * column, self.arena.leaf(id))).collect();
        for row_in_leaf in 0..LEAF_SIDE {
            let y = LEAF_SIDE * row + row_in_leaf + 1;
            for &(x, leaf) in &leaves {
                for (plane, bits) in (0..).zip(&leaf[..self.planes]) {
                    cells.put_word(Word {
                        y,
                        x,
                        bits: bits >> (LEAF_SIDE * row_in_leaf) & 0xff,
                        z: 0,
                        plane,
                    });
                }
            }
        }
    }

    /// Downsamples the tree to one cell for each non-empty node of `level`. The state, from 1 to 255, grows
    /// with the node's density. The node at column `left` and row `top` goes to the origin, and every other
    /// node must be within the coordinate limit of that one.
    pub(crate) fn downsample(&self, level: u32, [left, top]: &[BigInt; 2]) -> Result<Cells, LimitError> {
        let densities = self.fold_nodes(
            |leaf| occupied(leaf).count_ones() as f32 / (LEAF_SIDE * LEAF_SIDE) as f32,
            |children| children.into_iter().sum::<f32>() / 4.0,
        );
        // The root straddles the origin, so at its level or above each of its children is in a different
        // cell. Those cells get state 1.
        let is_below_root = level < self.level;
        let to_i64 = |coordinate: BigInt| i64::try_from(coordinate).unwrap_or(i64::MAX);
        let mut cells = Vec::new();
        let Ok(()) = self.for_each_band::<BigInt, Infallible>(level.min(self.level - 1), &mut |row, band| {
            for (column, id) in band {
                // The cube root keeps sparse nodes distinguishable.
                let state = if is_below_root { 1 + (254.0 * densities.of(*id).cbrt()) as u8 } else { 1 };
                cells.push((Point::new(to_i64(column - left), to_i64(row - top)), state));
            }
            Ok(())
        });
        Cells::from_states(cells)
    }

    /// Calls `visit` with each non-empty band of `level`, from the top. `level` must be below the root's.
    fn for_each_band<N: Coordinate, E>(
        &self,
        level: u32,
        visit: &mut BandVisitor<'_, N, E>,
    ) -> Result<(), E> {
        let children = self.arena.children(self.root);
        for (row, pair) in (-1..).zip(children.chunks(2)) {
            let band: Vec<_> = (-1..)
                .zip(pair)
                .filter(|&(_, &id)| id != 0)
                .map(|(column, &id)| (N::from(column), id))
                .collect();
            self.descend(&N::from(row), &band, self.level - 1 - level, visit)?;
        }
        Ok(())
    }

    /// Splits `band` into its upper and lower half `levels` times, and visits the resulting bands.
    fn descend<N: Coordinate, E>(
        &self,
        row: &N,
        band: &Band<N>,
        levels: u32,
        visit: &mut BandVisitor<'_, N, E>,
    ) -> Result<(), E> {
        if band.is_empty() {
            return Ok(());
        }
        if levels == 0 {
            return visit(row, band);
        }
        for child_row in 0..2 {
            let mut half = Vec::with_capacity(2 * band.len());
            for (column, id) in band {
                let children = self.arena.children(*id);
                for (child_column, &child) in (0..2).zip(&children[2 * child_row as usize..]) {
                    if child != 0 {
                        half.push((column.child(child_column), child));
                    }
                }
            }
            self.descend(&row.child(child_row), &half, levels - 1, visit)?;
        }
        Ok(())
    }
}

/// Cuts `cells` into leaves, and returns the leaves that are not empty.
fn intern_leaves(cells: &Cells, arena: &mut NodeArena<Leaf>) -> Vec<PlacedNode> {
    let leaf_row = |word: &Word| (word.y - 1) >> LEAF_LEVEL;
    let mut placed = Vec::new();
    // A word of 64 cells crosses eight leaves. The key is the column of the first.
    let mut band: FxHashMap<i64, [Leaf; 8]> = FxHashMap::default();
    for words in cells.words().chunk_by(|a, b| leaf_row(a) == leaf_row(b)) {
        for word in words {
            let leaves = band.entry(word.x >> LEAF_LEVEL).or_default();
            let shift = LEAF_SIDE * (word.y - 1).rem_euclid(LEAF_SIDE);
            for (leaf, byte) in leaves.iter_mut().zip(word.bits.to_le_bytes()) {
                leaf[usize::from(word.plane)] |= u64::from(byte) << shift;
            }
        }
        for (first_column, leaves) in band.drain() {
            for (leaf, column) in leaves.into_iter().zip(first_column..) {
                if occupied(&leaf) != 0 {
                    placed.push(((column, leaf_row(&words[0])), arena.intern_leaf(leaf)));
                }
            }
        }
    }
    placed
}

/// Groups the nodes of one level into the nodes of the level above.
fn intern_parents(nodes: &[PlacedNode], arena: &mut NodeArena<Leaf>) -> Vec<PlacedNode> {
    let mut parents: FxHashMap<_, [NodeId; 4]> = FxHashMap::default();
    for &((column, row), node) in nodes {
        let quadrant = (column & 1) + 2 * (row & 1);
        parents.entry((column >> 1, row >> 1)).or_default()[quadrant as usize] = node;
    }
    parents.into_iter().map(|(position, children)| (position, arena.intern_node(children))).collect()
}
