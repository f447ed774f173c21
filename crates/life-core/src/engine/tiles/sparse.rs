//! The store for sparse patterns: small tiles where there is life, asleep unless something changed.
//!
//! A tile's next state depends only on its window. If the window is what it was a pass ago, the
//! result will be what it was too, which is what the tile holds now. So a tile runs only when a cell
//! of its window changed in the last pass. A pass is four generations, so still lifes and
//! oscillators of period 2 and 4 cost nothing.
//!
//! Tiles live in an arena and point to their neighbours by index. Index 0 is a tile that is always
//! empty and stands for every missing one. A hash map is used only to link a new tile in.

use std::mem;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::axis::{Axis, MARGIN};
use super::circuit::{Circuit, Scratch};
use super::tile::{self, Around, Rim, SIDE, Tile};
use super::{Extent, Pass, union};
use crate::cells::{Builder, Cells, low_bits};
use crate::limits::LimitError;
use crate::rule::Grid;

/// The tiles that are run together, which must fit in the first-level cache.
const BATCH: usize = 64;

/// An arena this small is not worth sweeping.
const SMALL_ARENA: usize = 1024;

/// The index of a tile in the arena.
type Id = u32;

const MISSING: Id = 0;

/// A tile's row and column, so that places sort in reading order.
type Place = (i64, i64);

#[derive(Clone, Copy, Default)]
struct Links {
    /// The 3x3 block of tiles, with this one in the middle.
    around: [Id; 9],
    on_rim: bool,
    is_awake: bool,
}

/// Tiles with live cells, with an empty tile or more between them and any others. It names them by
/// index, so it is good only until the next pass.
pub(super) struct Island {
    ids: Vec<usize>,
    pub(super) extent: Extent,
    pub(super) is_awake: bool,
}

impl Island {
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }
}

pub(super) struct Sparse {
    columns: Axis<{ SIDE as i64 }>,
    rows: Axis<{ SIDE as i64 }>,
    tiles: Vec<Tile>,
    links: Vec<Links>,
    places: Vec<Place>,
    ids: FxHashMap<Place, Id>,
    /// The tiles to run in the next pass.
    awake: Vec<Id>,
    /// The generations in the last pass. Sleep holds only for more passes of that length.
    stride: usize,
    /// The size of the arena at which it is next swept.
    sweep_at: usize,
    // Space for one pass, kept to be used again: the tiles that ran, and what came of each.
    ran: Vec<Id>,
    results: Vec<Tile>,
    reaches: Vec<Around>,
}

impl Sparse {
    pub(super) fn new(grid: Grid, cells: &Cells) -> Self {
        let [columns, rows] = Axis::pair(grid);
        let mut sparse = Self::empty(columns, rows);
        sparse.add(cells);
        sparse.plan_sweep();
        sparse
    }

    fn empty(columns: Axis<{ SIDE as i64 }>, rows: Axis<{ SIDE as i64 }>) -> Self {
        Self {
            columns,
            rows,
            tiles: vec![Tile::default()],
            links: vec![Links::default()],
            places: vec![Place::default()],
            ids: FxHashMap::default(),
            awake: Vec::new(),
            stride: 0,
            sweep_at: SMALL_ARENA,
            ran: Vec::new(),
            results: Vec::new(),
            reaches: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, cells: &Cells) {
        let (columns, rows) = (self.columns, self.rows);
        for &word in cells.words() {
            let row = rows.piece_at(word.y);
            let (y, height) = ((word.y - rows.span(row).start) as usize, rows.size(row));
            columns.cut(word, |column, bits| {
                let id = self.tile_at((row, column));
                self.tiles[id as usize].add_to_row(y, height, bits as u32);
                // Before the first pass there is no sleep to disturb.
                if self.stride != 0 {
                    self.wake_all_that_see(id);
                }
            });
        }
    }

    pub(super) fn remove(&mut self, island: &Island) {
        for &id in &island.ids {
            self.wake_all_that_see(id as Id);
            self.tiles[id] = Tile::default();
        }
    }

    /// The tiles with live cells, in groups that touch.
    pub(super) fn islands(&self) -> Vec<Island> {
        let mut is_left: Vec<_> = self.tiles.iter().map(|tile| !tile.is_empty()).collect();
        let mut islands = Vec::new();
        for first in 1..is_left.len() {
            if !mem::take(&mut is_left[first]) {
                continue;
            }
            let mut island = Island { ids: vec![first], extent: self.extent_of(first), is_awake: false };
            let mut visited = 0;
            while let Some(&id) = island.ids.get(visited) {
                let around = self.links[id].around.map(|id| id as usize);
                island.ids.extend(around.into_iter().filter(|&other| mem::take(&mut is_left[other])));
                island.extent = union(island.extent, self.extent_of(id));
                island.is_awake |= self.links[id].is_awake || self.stride == 0;
                visited += 1;
            }
            islands.push(island);
        }
        islands
    }

    pub(super) fn cells(&self) -> Result<Cells, LimitError> {
        self.cells_in(&self.in_reading_order((1..self.tiles.len()).filter(|&id| !self.tiles[id].is_empty())))
    }

    pub(super) fn cells_of(&self, island: &Island) -> Result<Cells, LimitError> {
        self.cells_in(&self.in_reading_order(island.ids.iter().copied()))
    }

    fn cells_in(&self, live: &[usize]) -> Result<Cells, LimitError> {
        let mut cells = Builder::default();
        for band in live.chunk_by(|&a, &b| self.places[a].0 == self.places[b].0) {
            for (row, y) in self.rows.span(self.places[band[0]].0).enumerate() {
                for &id in band {
                    cells.put(self.columns.span(self.places[id].1).start, y, self.tiles[id].row(row).into());
                }
            }
        }
        cells.finish()
    }

    /// The number of tiles in the arena.
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// The number of tiles that the next pass will run.
    pub(super) fn awake(&self) -> usize {
        if self.stride == 0 { self.ids.len() } else { self.awake.len() }
    }

    /// Whether more passes of this length would change nothing.
    pub(super) fn is_settled(&self, stride: usize) -> bool {
        self.stride == stride && self.awake.is_empty()
    }

    /// The columns and rows that the tiles cover.
    pub(super) fn extent(&self) -> Option<Extent> {
        (1..self.tiles.len()).map(|id| self.extent_of(id)).reduce(union)
    }

    fn extent_of(&self, id: usize) -> Extent {
        [self.columns.span(self.places[id].1), self.rows.span(self.places[id].0)]
    }

    pub(super) fn advance<C: Circuit>(&mut self, pass: Pass<C>) {
        if mem::replace(&mut self.stride, pass.generations) != pass.generations {
            (1..self.tiles.len() as Id).for_each(|id| self.wake_all_that_see(id));
        }
        mem::swap(&mut self.awake, &mut self.ran);
        let (ran, mut results, mut reaches) =
            (mem::take(&mut self.ran), mem::take(&mut self.results), mem::take(&mut self.reaches));
        if results.len() < ran.len() {
            results.resize(ran.len(), Tile::default());
            reaches.resize(ran.len(), 0);
        }

        let run = |ids: &[Id], results: &mut [Tile], reaches: &mut [Around]| {
            dispatch!(pass.level, simd => run_tiles(simd, self, pass, ids, results, reaches));
        };
        if pass.threaded {
            (ran.par_chunks(BATCH), results.par_chunks_mut(BATCH), reaches.par_chunks_mut(BATCH))
                .into_par_iter()
                .for_each(|(ids, results, reaches)| run(ids, results, reaches));
        } else {
            let batches = ran.chunks(BATCH).zip(results.chunks_mut(BATCH)).zip(reaches.chunks_mut(BATCH));
            batches.for_each(|((ids, results), reaches)| run(ids, results, reaches));
        }

        dispatch!(pass.level, simd => commit(simd, self, &ran, &results, &reaches));
        (self.ran, self.results, self.reaches) = (ran, results, reaches);
        if self.tiles.len() >= self.sweep_at {
            self.sweep();
        }
    }

    fn wake(&mut self, id: Id) {
        if !mem::replace(&mut self.links[id as usize].is_awake, true) {
            self.awake.push(id);
        }
    }

    /// Wakes one of the block of tiles around `id`, which is made if it is missing.
    fn wake_beside(&mut self, id: Id, direction: usize) {
        if let Some(place) = self.beside(self.places[id as usize], direction) {
            let neighbour = self.tile_at(place);
            self.wake(neighbour);
        }
    }

    /// Wakes the tiles whose windows hold a live cell of this one.
    fn wake_all_that_see(&mut self, id: Id) {
        let (row, column) = self.places[id as usize];
        let (width, height) = (self.columns.size(column), self.rows.size(row));
        for direction in directions(self.tiles[id as usize].reach_of_changes(&Tile::default(), width, height))
        {
            self.wake_beside(id, direction);
        }
    }

    fn beside(&self, (row, column): Place, direction: usize) -> Option<Place> {
        let (down, right) = (direction as i64 / 3 - 1, direction as i64 % 3 - 1);
        self.rows.beside(row, down).zip(self.columns.beside(column, right))
    }

    /// The tile at a place, made and linked to its neighbours if it was missing.
    fn tile_at(&mut self, place: Place) -> Id {
        let id = *self.ids.entry(place).or_insert(self.tiles.len() as Id);
        if id as usize == self.tiles.len() {
            let on_rim = !(self.rows.is_regular(place.0) && self.columns.is_regular(place.1));
            self.tiles.push(Tile::default());
            self.links.push(Links { on_rim, ..Links::default() });
            self.places.push(place);
            for direction in 0..9 {
                if let Some(&other) = self.beside(place, direction).and_then(|place| self.ids.get(&place)) {
                    self.links[id as usize].around[direction] = other;
                    self.links[other as usize].around[8 - direction] = id;
                }
            }
        }
        id
    }

    /// Frees the tiles that are empty and asleep, by copying the others to a new arena. They go in
    /// reading order, which brings neighbours together in memory.
    fn sweep(&mut self) {
        let mut swept = Self { stride: self.stride, ..Self::empty(self.columns, self.rows) };
        let kept = (1..self.tiles.len()).filter(|&id| self.links[id].is_awake || !self.tiles[id].is_empty());
        for old in self.in_reading_order(kept) {
            let new = swept.tile_at(self.places[old]);
            swept.tiles[new as usize] = self.tiles[old];
            if self.links[old].is_awake {
                swept.wake(new);
            }
        }
        swept.plan_sweep();
        *self = swept;
    }

    fn plan_sweep(&mut self) {
        self.sweep_at = 2 * self.tiles.len() + SMALL_ARENA;
    }

    fn in_reading_order(&self, ids: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable_by_key(|&id| self.places[id]);
        ids
    }

    #[inline(always)]
    fn around(&self, links: &Links) -> [&Tile; 9] {
        let mut around = [&self.tiles[MISSING as usize]; 9];
        for (tile, &id) in around.iter_mut().zip(&links.around) {
            *tile = &self.tiles[id as usize];
        }
        around
    }

    fn rim(&self, id: Id) -> Rim {
        let (row, column) = self.places[id as usize];
        let open = |axis: Axis<{ SIDE as i64 }>, piece: i64| {
            let before = if axis.beside(piece, -1).is_some() { 0 } else { MARGIN };
            let until = if axis.beside(piece, 1).is_some() { 32 } else { MARGIN + axis.size(piece) };
            (low_bits(until as u64) & !low_bits(before as u64)) as u32
        };
        Rim {
            width: self.columns.size(column),
            height: self.rows.size(row),
            west_width: self.columns.beside(column, -1).map_or(SIDE, |west| self.columns.size(west)),
            open_columns: open(self.columns, column),
            open_rows: open(self.rows, row),
        }
    }
}

/// Runs one pass of the tiles `ids` into `results`.
///
/// Each step is done for all the tiles before the next begins. One tile's generations form a chain in
/// which the processor mostly waits; side by side, the chains of different tiles overlap.
#[simd]
fn run_tiles<S: Simd, C: Circuit>(
    simd: S,
    sparse: &Sparse,
    pass: Pass<C>,
    ids: &[Id],
    results: &mut [Tile],
    reaches: &mut [Around],
) {
    let mut rims = Vec::new();
    for (index, (&id, window)) in ids.iter().zip(&mut *results).enumerate() {
        let links = &sparse.links[id as usize];
        if links.on_rim {
            let rim = sparse.rim(id);
            rim.gather(sparse.around(links), window);
            rims.push((index, rim));
        } else {
            tile::gather(simd, sparse.around(links), window);
        }
    }
    let mut scratch = Scratch::new(simd);
    for _ in 0..pass.generations {
        for window in &mut results[..ids.len()] {
            tile::step(simd, pass.circuit, &mut scratch, window);
        }
        for &(index, rim) in &rims {
            rim.enforce_walls(simd, &mut results[index]);
        }
    }
    for ((&id, window), reach) in ids.iter().zip(results).zip(reaches) {
        let old = &sparse.tiles[id as usize];
        *reach = if !rims.is_empty() && sparse.links[id as usize].on_rim {
            sparse.rim(id).trim(window, old)
        } else {
            tile::trim(simd, window, old)
        };
    }
}

/// Stores the results of a pass, and wakes the tiles that can see a change.
#[simd]
fn commit<S: Simd>(_: S, sparse: &mut Sparse, ran: &[Id], results: &[Tile], reaches: &[Around]) {
    let (tiles, links) = (&mut sparse.tiles[..], &mut sparse.links[..]);
    for &id in ran {
        links[id as usize].is_awake = false;
    }
    // Whether a neighbour is awake already is a coin toss, so it is always written and seldom counted.
    sparse.awake.resize(links.len().min(9 * ran.len()) + 1, MISSING);
    let (awake, mut count) = (&mut sparse.awake[..], 0);
    let mut missing = Vec::new();
    for ((&id, result), &reach) in ran.iter().zip(results).zip(reaches) {
        if reach == 0 {
            continue;
        }
        tiles[id as usize] = *result;
        for direction in directions(reach) {
            match links[id as usize].around[direction] {
                MISSING => missing.push((id, direction)),
                neighbour => {
                    awake[count] = neighbour;
                    count += usize::from(!mem::replace(&mut links[neighbour as usize].is_awake, true));
                }
            }
        }
    }
    sparse.awake.truncate(count);
    for (id, direction) in missing {
        sparse.wake_beside(id, direction);
    }
}

#[inline(always)]
fn directions(mut around: Around) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = around.trailing_zeros() as usize;
        around &= around.wrapping_sub(1);
        (direction < 9).then_some(direction)
    })
}
