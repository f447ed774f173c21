//! The engine for every rule and grid: chunks of cells that run a generation at a time, where something changed.
//!
//! The grid is cut into boxes, *chunks*, which exist only where there is or has just been life. To run part of
//! one, that part and a margin as wide as the rule's reach are copied from whichever chunks hold them into a
//! *window*, and a [`Kernel`] works out the middle. Edges, wrapping and sleep are all in the copying, so a
//! kernel knows nothing of them, and this module nothing of rules:
//!
//! | Kernel | A cell is | For |
//! |---|---|---|
//! | [`bitsliced`] | a bit in each of a few planes | birth, survival and decay at short range; Margolus |
//! | [`bytes`] | a byte | long ranges, by running sums; tables; cyclic and 1D rules |
//!
//! A chunk is held twice, for the last even and the last odd generation. If a cell's neighbourhood is what it
//! was two generations ago, its next state is what is already there. So only the cells that can see such a
//! change are run: still lifes and period 2 cost nothing, even under two transitions that take turns.

pub(super) mod bitsliced;
pub(super) mod bytes;
mod kernel;
mod layout;

use std::mem;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use kernel::{Kernel, Window};
use layout::{ChunkLayout, Place, Region};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Engine;
use super::run::resources::Resources;
use crate::cells::{Builder, Cells};
use crate::geometry::Box3;
use crate::limits::{LimitError, MAX_CHUNK_BYTES};
use crate::rule::Rule;

/// A generation that runs fewer bytes of cells than this is over before a second thread could help.
const WORTH_THREADS: usize = 100_000;
/// This few chunks are not worth sweeping.
const FEW: usize = 64;

pub(super) struct Chunks<K: Kernel> {
    kernel: Arc<K>,
    layout: ChunkLayout,
    level: Level,
    resources: Resources,
    worth_threads: usize,
    ids: FxHashMap<Key, usize>,
    places: Vec<Place>,
    /// The cells of each chunk at the last even and the last odd generation.
    cells: [Vec<Box<[K::Unit]>>; 2],
    /// Which of those is now.
    parity: usize,
    /// The part of each chunk that the next generation must run, and the chunks that have one.
    stale: Vec<Option<Region>>,
    awake: Vec<usize>,
    /// What the first generation ran. The start followed from nothing, so the second must run that too.
    unproven: Option<Vec<(usize, Region)>>,
    sweep_at: usize,
    scratch: Scratch<K>,
}

/// A place as a tuple, which hashes faster than an array.
type Key = (i64, i64, i64);

/// Space to run a part in.
struct Scratch<K: Kernel>(Window<K::Unit>, K::Scratch);

impl<K: Kernel> Default for Scratch<K> {
    fn default() -> Self {
        Self(Window::default(), K::Scratch::default())
    }
}

/// A part to run, the chunk to write it in, and afterwards the part of that which changed.
struct Job<U> {
    id: usize,
    part: Option<Region>,
    next: Box<[U]>,
}

impl<K: Kernel> Chunks<K> {
    pub(super) fn new(
        kernel: Arc<K>,
        rule: &Rule,
        generation: u64,
        cells: &Cells,
        resources: Resources,
    ) -> Result<Self, LimitError> {
        let layout = ChunkLayout::new(rule.grid(), kernel.chunk(), rule.schedule().radii());
        let mut chunks = Self {
            kernel,
            layout,
            level: Level::new(),
            resources,
            worth_threads: WORTH_THREADS,
            ids: FxHashMap::default(),
            places: Vec::new(),
            cells: Default::default(),
            parity: (generation % 2) as usize,
            stale: Vec::new(),
            awake: Vec::new(),
            unproven: None,
            sweep_at: FEW,
            scratch: Scratch::default(),
        };
        chunks.load(cells)?;
        if !rule.schedule().keeps_space_empty() {
            let whole = rule.grid().volume_or(&[0..1, 0..1, 0..1]);
            chunks.check_size(chunks.layout.chunks_in(&whole))?;
            chunks.wake(&whole)?;
        }
        chunks.unproven = Some(chunks.awake.iter().filter_map(|&id| Some((id, chunks.stale[id]?))).collect());
        Ok(chunks)
    }

    fn load(&mut self, cells: &Cells) -> Result<(), LimitError> {
        let mut live: Vec<Option<Region>> = Vec::new();
        let (layout, size) = (self.layout, self.layout.size());
        for &word in cells.words() {
            for (place, at, bits) in layout.cut(word) {
                let id = self.chunk_at(place)?;
                self.kernel.put(&mut self.cells[self.parity][id], size, at, word.plane, bits);
                let part = Region { from: at, to: [at[0] + bits.ilog2() as usize + 1, at[1] + 1, at[2] + 1] };
                live.resize(self.places.len(), None);
                part.add_to(&mut live[id]);
            }
        }
        live.into_iter().enumerate().try_for_each(|(id, part)| self.wake_all_that_see(id, part))
    }

    fn check_size(&self, chunks: u128) -> Result<(), LimitError> {
        let bytes = 2 * self.kernel.units(self.layout.size()) * size_of::<K::Unit>();
        let bytes = chunks.saturating_mul(bytes as u128);
        if bytes > MAX_CHUNK_BYTES { Err(LimitError::Area) } else { self.resources.check_memory(bytes) }
    }

    /// The chunk at a place, made if it was missing.
    fn chunk_at(&mut self, place: Place) -> Result<usize, LimitError> {
        let id = *self.ids.entry(place.into()).or_insert(self.places.len());
        if id == self.places.len() {
            let units = self.kernel.units(self.layout.size());
            self.cells.iter_mut().for_each(|cells| cells.push(vec![K::Unit::default(); units].into()));
            self.places.push(place);
            self.stale.push(None);
            self.check_size(id as u128)?;
        }
        Ok(id)
    }

    fn wake_all_that_see(&mut self, id: usize, changed: Option<Region>) -> Result<(), LimitError> {
        changed.map_or(Ok(()), |part| self.wake(&self.layout.with_margin(self.places[id], part)))
    }

    fn wake(&mut self, volume: &Box3) -> Result<(), LimitError> {
        let (layout, mut result) = (self.layout, Ok(()));
        layout.for_each_piece(volume, |piece| match self.chunk_at(piece.place) {
            Ok(id) => self.mark(id, piece.part()),
            Err(error) => result = Err(error),
        });
        result
    }

    fn mark(&mut self, id: usize, part: Region) {
        if self.stale[id].is_none() {
            self.awake.push(id);
        }
        part.add_to(&mut self.stale[id]);
    }

    fn run(&self, job: &mut Job<K::Unit>, scratch: &mut Scratch<K>) {
        job.part = job.part.and_then(
            |part| dispatch!(self.level, simd => run(simd, self, job.id, part, &mut job.next, scratch)),
        );
    }

    fn advance(&mut self) -> Result<(), LimitError> {
        let next = &mut self.cells[1 - self.parity];
        let job = |id: usize| Job { id, part: self.stale[id].take(), next: mem::take(&mut next[id]) };
        let mut jobs: Vec<_> = self.awake.drain(..).map(job).collect();
        let work: usize =
            jobs.iter().filter_map(|job| job.part).map(|part| self.kernel.units(part.size())).sum();
        let is_worth_threads = work * size_of::<K::Unit>() >= self.worth_threads;
        if let Some(pool) = is_worth_threads.then(|| self.resources.pool()).flatten() {
            let share = jobs.len().div_ceil(4 * pool.current_num_threads()).max(1);
            pool.install(|| {
                jobs.par_iter_mut()
                    .with_min_len(share)
                    .for_each_init(Scratch::default, |scratch, job| self.run(job, scratch))
            });
        } else {
            let mut scratch = mem::take(&mut self.scratch);
            jobs.iter_mut().for_each(|job| self.run(job, &mut scratch));
            self.scratch = scratch;
        }
        self.parity = 1 - self.parity;
        jobs.iter_mut().for_each(|job| self.cells[self.parity][job.id] = mem::take(&mut job.next));
        jobs.iter().try_for_each(|job| self.wake_all_that_see(job.id, job.part))?;
        self.unproven.take().into_iter().flatten().for_each(|(id, part)| self.mark(id, part));
        if self.places.len() >= self.sweep_at {
            self.sweep();
        }
        Ok(())
    }

    /// Frees the chunks that are asleep and empty.
    fn sweep(&mut self) {
        let is_used = |cells: &[K::Unit]| cells.iter().any(|&unit| unit != K::Unit::default());
        for id in (0..self.places.len()).rev() {
            if self.stale[id].is_none() && !self.cells.iter().any(|cells| is_used(&cells[id])) {
                self.cells.iter_mut().for_each(|cells| drop(cells.swap_remove(id)));
                self.places.swap_remove(id);
                self.stale.swap_remove(id);
            }
        }
        self.ids = self.places.iter().map(|&place| place.into()).zip(0..).collect();
        self.awake = (0..self.places.len()).filter(|&id| self.stale[id].is_some()).collect();
        self.sweep_at = (self.places.len() * 3 / 2).max(self.places.len() + 8).max(FEW);
    }
}

/// Writes the next generation of a part of a chunk in `next`. Gives the part that this changed.
#[simd]
fn run<S: Simd, K: Kernel>(
    simd: S,
    chunks: &Chunks<K>,
    id: usize,
    part: Region,
    next: &mut [K::Unit],
    Scratch(window, scratch): &mut Scratch<K>,
) -> Option<Region> {
    let Chunks { kernel, layout, parity, .. } = chunks;
    let (place, size) = (chunks.places[id], layout.size());
    let part = kernel.widened(part, layout.size_of(place));
    let volume = layout.with_margin(place, part);
    kernel.open(window, &volume);
    window.parity = *parity;
    layout.for_each_piece(
        &volume,
        #[inline(always)]
        |piece| {
            if let Some(&id) = chunks.ids.get(&piece.place.into()) {
                kernel.copy(&chunks.cells[*parity][id], size, &piece, window);
            }
        },
    );
    kernel.run(simd, window, scratch, next, size, part)
}

#[simd]
fn population<S: Simd, K: Kernel>(_: S, kernel: &K, chunks: &[Box<[K::Unit]>]) -> u64 {
    let mut total = 0;
    for chunk in chunks {
        total += kernel.population(chunk);
    }
    total
}

impl<K: Kernel> Engine for Chunks<K> {
    fn step(&mut self, mut generations: u64) -> Result<(), LimitError> {
        while generations > 0 && !self.awake.is_empty() {
            self.advance()?;
            generations -= 1;
        }
        self.parity ^= (generations % 2) as usize;
        Ok(())
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        let mut ids: Vec<_> = (0..self.places.len()).collect();
        ids.sort_unstable_by_key(|&id| [2, 1, 0].map(|axis| self.places[id][axis]));
        let same = |axis: usize| move |&a: &usize, &b: &usize| self.places[a][axis] == self.places[b][axis];
        let (mut cells, size) = (Builder::default(), self.layout.size());
        for (slab, z) in ids.chunk_by(same(2)).flat_map(|slab| (0..size[2]).map(move |z| (slab, z))) {
            for band in slab.chunk_by(same(1)) {
                let corners: Vec<_> = band.iter().map(|&id| self.layout.corner(self.places[id])).collect();
                for y in 0..size[1] {
                    for (&id, corner) in band.iter().zip(&corners) {
                        let start = corner.plus([0, y as i64, z as i64].into());
                        self.kernel.take(&self.cells[self.parity][id], size, [y, z], start, &mut cells);
                    }
                }
            }
        }
        cells.finish()
    }

    fn population(&self) -> u64 {
        dispatch!(self.level, simd => population(simd, &*self.kernel, &self.cells[self.parity]))
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self {
            kernel: self.kernel.clone(),
            resources: self.resources.clone(),
            ids: self.ids.clone(),
            places: self.places.clone(),
            cells: self.cells.clone(),
            stale: self.stale.clone(),
            awake: self.awake.clone(),
            unproven: self.unproven.clone(),
            scratch: Scratch::default(),
            ..*self
        })
    }
}

#[cfg(test)]
mod tests;
