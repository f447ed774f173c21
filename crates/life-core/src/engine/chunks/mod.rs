//! The general engine: it runs any rule on any grid, only where cells are changing.
//!
//! The grid is divided into boxes called *chunks*, which are allocated only in or next to live cells. To update a
//! region of a chunk, the engine copies the region and a border, its *halo*, into a buffer called a *window*. A
//! [`Kernel`] then runs a *pass* of one, two or four generations there, each of which uses up as much of the halo as
//! the rule's range. The copy deals with wrapping, so kernels know nothing of grids, and this module nothing of rules.
//!
//! | Kernel | Storage of a cell | Rules |
//! |---|---|---|
//! | [`bitsliced`] | one bit in each of a few bit planes | short-range birth, survival and decay; Margolus |
//! | [`bytes`] | one byte | long ranges, by prefix sums; rule tables; cyclic and 1D rules |
//!
//! Each chunk has two buffers, which passes write in turn. If a cell's surroundings are the same as two passes ago,
//! the other buffer already holds the cell's next state. So the engine updates only the *dirty* cells: those within
//! reach of a cell that differs from two passes ago. Oscillators whose period divides two passes cost nothing, even
//! under a rule that alternates between two transitions.

pub(super) mod bitsliced;
pub(super) mod bytes;
mod kernel;
mod layout;

use std::mem;
use std::sync::Arc;

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;
use kernel::{Kernel, Window};
use layout::{ChunkCoord, ChunkLayout, Region};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Engine;
use super::run::resources::Resources;
use crate::cells::{Builder, Cells};
use crate::engine::simd::{self, dispatch};
use crate::geometry::Box3;
use crate::limits::{LimitError, MAX_CHUNK_BYTES};
use crate::rule::Rule;

/// A pass that updates fewer bytes of cells than this finishes before a second thread could help.
const MIN_PARALLEL_BYTES: usize = 100_000;
/// A pass is split into about this many tasks per thread, so that threads can even out their loads.
const TASKS_PER_THREAD: usize = 4;
/// With fewer chunks than this, freeing the empty ones is not worth the time.
const MIN_CHUNKS_TO_COMPACT: usize = 64;
/// Changing the length of a pass wakes every chunk. That pays if a step has this many generations of work for each.
const MIN_GENERATIONS_TO_CHANGE_PASS: u128 = 32;

/// The general engine. A chunk's *id* is its index in `coords`, in `occupied`, in `dirty_regions` and in both of `buffers`.
pub(super) struct Chunks<K: Kernel> {
    kernel: Arc<K>,
    layout: ChunkLayout,
    level: Level,
    resources: Resources,
    /// [`MIN_PARALLEL_BYTES`], except in tests.
    min_parallel_bytes: usize,
    ids: FxHashMap<ChunkKey, usize>,
    coords: Vec<ChunkCoord>,
    /// The cells of each chunk after the latest two passes.
    buffers: [Vec<Box<[K::Unit]>>; 2],
    /// The index in `buffers` of the current generation.
    current: usize,
    /// The current generation modulo 2.
    parity: usize,
    /// For each chunk, a region around all the cells that have ever been live in it.
    occupied: Vec<Option<Region>>,
    /// The whole grid, if cells can be born far from any live cell.
    unstable_space: Option<Box3>,
    /// The generations in a pass, or 0 before the first. The dirty regions are valid only for this length.
    pass_length: usize,
    /// For each chunk, the region that the next pass must update.
    dirty_regions: Vec<Option<Region>>,
    /// The chunks that have a dirty region.
    dirty_ids: Vec<usize>,
    /// The regions of the first pass of a new length, which the second must update too: the cells before it were
    /// not computed by such a pass, so unchanged surroundings say nothing about them.
    initial_regions: Vec<(usize, Region)>,
    /// The number of chunks at which empty chunks are next freed.
    compact_threshold: usize,
    /// Reused by every step that runs on the calling thread.
    workspace: Workspace<K>,
}

/// A [`ChunkCoord`] as a tuple, which hashes faster than an array.
type ChunkKey = (i64, i64, i64);

/// The buffers that one thread needs to update a region.
struct Workspace<K: Kernel> {
    window: Window<K::Unit>,
    scratch: K::Scratch,
}

impl<K: Kernel> Default for Workspace<K> {
    fn default() -> Self {
        Self { window: Window::default(), scratch: K::Scratch::default() }
    }
}

/// The update of one chunk by one pass.
struct Job<U> {
    id: usize,
    /// Before the job has run, the region to update. Afterwards, the region that changed.
    region: Option<Region>,
    /// The chunk's buffer for the result, moved here so that jobs can write in parallel.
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
        let layout = ChunkLayout::new(rule.grid(), kernel.preferred_chunk_size(), rule.schedule().radii());
        let mut chunks = Self {
            kernel,
            layout,
            level: simd::level(),
            resources,
            min_parallel_bytes: MIN_PARALLEL_BYTES,
            ids: FxHashMap::default(),
            coords: Vec::new(),
            buffers: Default::default(),
            current: 0,
            parity: (generation % 2) as usize,
            occupied: Vec::new(),
            unstable_space: None,
            pass_length: 0,
            dirty_regions: Vec::new(),
            dirty_ids: Vec::new(),
            initial_regions: Vec::new(),
            compact_threshold: MIN_CHUNKS_TO_COMPACT,
            workspace: Workspace::default(),
        };
        chunks.load(cells)?;
        if !rule.schedule().keeps_space_empty() {
            let whole_grid = rule.grid().bounds_3d_or(&[0..1, 0..1, 0..1]);
            chunks.check_memory(chunks.layout.count_chunks(&whole_grid))?;
            chunks.unstable_space = Some(whole_grid);
        }
        Ok(chunks)
    }

    /// Stores the starting pattern.
    fn load(&mut self, cells: &Cells) -> Result<(), LimitError> {
        let layout = self.layout;
        let chunk_size = layout.chunk_size();
        for &word in cells.words() {
            for (coord, start, bits) in layout.split_word(word) {
                let id = self.find_or_allocate(coord)?;
                self.kernel.set_bits(
                    &mut self.buffers[self.current][id],
                    chunk_size,
                    start,
                    word.plane,
                    bits,
                );
                let [x, y, z] = start;
                let region = Region { start, end: [x + bits.ilog2() as usize + 1, y + 1, z + 1] };
                region.merge_into(&mut self.occupied[id]);
            }
        }
        Ok(())
    }

    /// Changes the length of a pass, and marks as dirty every cell that may be live after one.
    fn set_pass_length(&mut self, pass_length: usize) -> Result<(), LimitError> {
        self.pass_length = pass_length;
        for id in 0..self.coords.len() {
            self.mark_dirty_around(id, self.occupied[id])?;
        }
        if let Some(whole_grid) = self.unstable_space.clone() {
            self.mark_box_dirty(&whole_grid)?;
        }
        self.initial_regions =
            self.dirty_ids.iter().filter_map(|&id| Some((id, self.dirty_regions[id]?))).collect();
        Ok(())
    }

    /// Fails if `chunk_count` chunks would need more memory than is allowed.
    fn check_memory(&self, chunk_count: u128) -> Result<(), LimitError> {
        let buffer_bytes = self.kernel.unit_count(self.layout.chunk_size()) * size_of::<K::Unit>();
        let bytes = chunk_count.saturating_mul((self.buffers.len() * buffer_bytes) as u128);
        if bytes > MAX_CHUNK_BYTES { Err(LimitError::Area) } else { self.resources.check_memory(bytes) }
    }

    /// Returns the id of the chunk at `coord`, allocating an empty chunk if there is none.
    fn find_or_allocate(&mut self, coord: ChunkCoord) -> Result<usize, LimitError> {
        let id = *self.ids.entry(coord.into()).or_insert(self.coords.len());
        if id == self.coords.len() {
            let unit_count = self.kernel.unit_count(self.layout.chunk_size());
            for buffers in &mut self.buffers {
                buffers.push(vec![K::Unit::default(); unit_count].into());
            }
            self.coords.push(coord);
            self.occupied.push(None);
            self.dirty_regions.push(None);
            self.check_memory(id as u128)?;
        }
        Ok(id)
    }

    /// Marks as dirty every cell that one pass can reach from the `changed` region of chunk `id`.
    fn mark_dirty_around(&mut self, id: usize, changed: Option<Region>) -> Result<(), LimitError> {
        match changed {
            Some(region) => {
                self.mark_box_dirty(&self.layout.with_halo(self.coords[id], region, self.pass_length))
            }
            None => Ok(()),
        }
    }

    /// Marks a box of the grid as dirty, allocating any of its chunks that are missing.
    fn mark_box_dirty(&mut self, bounds: &Box3) -> Result<(), LimitError> {
        let layout = self.layout;
        let mut result = Ok(());
        layout.for_each_copy_region(bounds, |copy| match self.find_or_allocate(copy.chunk) {
            Ok(id) => self.mark_dirty(id, copy.source_region()),
            Err(error) => result = Err(error),
        });
        result
    }

    fn mark_dirty(&mut self, id: usize, region: Region) {
        if self.dirty_regions[id].is_none() {
            self.dirty_ids.push(id);
        }
        region.merge_into(&mut self.dirty_regions[id]);
    }

    /// The pass length for the next `generations`: one that divides them, unless they are enough work to change twice.
    fn choose_pass_length(&self, generations: u64) -> usize {
        let longest = if self.layout.allows_long_passes() { self.kernel.max_pass_length() } else { 1 };
        let dirty_count = if self.pass_length == 0 { self.coords.len() } else { self.dirty_ids.len() };
        let work = u128::from(generations) * dirty_count as u128;
        if work > MIN_GENERATIONS_TO_CHANGE_PASS * self.coords.len() as u128 {
            longest
        } else {
            1 << generations.trailing_zeros().min(longest.ilog2())
        }
    }

    fn run_passes(&mut self, mut passes: u64) -> Result<(), LimitError> {
        while passes > 0 && !self.dirty_ids.is_empty() {
            self.run_pass()?;
            passes -= 1;
        }
        // With no dirty chunk, the pattern alternates between its two buffers for ever.
        let is_odd = (passes % 2) as usize;
        self.current ^= is_odd;
        self.parity ^= is_odd & self.pass_length;
        Ok(())
    }

    fn run_pass(&mut self) -> Result<(), LimitError> {
        let mut jobs = self.take_jobs();
        self.run_jobs(&mut jobs);
        self.current ^= 1;
        self.parity ^= self.pass_length & 1;
        for job in &mut jobs {
            self.buffers[self.current][job.id] = mem::take(&mut job.next);
            if let Some(changed) = job.region {
                changed.merge_into(&mut self.occupied[job.id]);
            }
        }
        for job in &jobs {
            self.mark_dirty_around(job.id, job.region)?;
        }
        for (id, region) in mem::take(&mut self.initial_regions) {
            self.mark_dirty(id, region);
        }
        if self.coords.len() >= self.compact_threshold {
            self.compact();
        }
        Ok(())
    }

    /// Makes a job of each dirty chunk, and leaves no chunk marked as dirty.
    fn take_jobs(&mut self) -> Vec<Job<K::Unit>> {
        let next = &mut self.buffers[1 - self.current];
        self.dirty_ids
            .drain(..)
            .map(|id| Job { id, region: self.dirty_regions[id].take(), next: mem::take(&mut next[id]) })
            .collect()
    }

    /// Runs the jobs on the thread pool if there is enough work to share, and otherwise on the calling thread.
    fn run_jobs(&mut self, jobs: &mut [Job<K::Unit>]) {
        let regions = jobs.iter().filter_map(|job| job.region);
        let unit_count: usize = regions.map(|region| self.kernel.unit_count(region.size())).sum();
        if self.pass_length * unit_count * size_of::<K::Unit>() >= self.min_parallel_bytes
            && let Some(pool) = self.resources.pool()
        {
            let jobs_per_task = jobs.len().div_ceil(TASKS_PER_THREAD * pool.current_num_threads()).max(1);
            pool.install(|| {
                jobs.par_iter_mut()
                    .with_min_len(jobs_per_task)
                    .for_each_init(Workspace::default, |workspace, job| self.run_job(job, workspace))
            });
        } else {
            let mut workspace = mem::take(&mut self.workspace);
            for job in jobs {
                self.run_job(job, &mut workspace);
            }
            self.workspace = workspace;
        }
    }

    fn run_job(&self, job: &mut Job<K::Unit>, workspace: &mut Workspace<K>) {
        let Some(region) = job.region else { return };
        job.region =
            dispatch!(self.level, simd => step_region(simd, self, job.id, region, &mut job.next, workspace));
    }

    /// Frees the chunks that are empty and not dirty. Other chunks may get new ids.
    fn compact(&mut self) {
        let is_empty = |units: &[K::Unit]| units.iter().all(|&unit| unit == K::Unit::default());
        for id in (0..self.coords.len()).rev() {
            if self.dirty_regions[id].is_none() && self.buffers.iter().all(|buffers| is_empty(&buffers[id])) {
                for buffers in &mut self.buffers {
                    buffers.swap_remove(id);
                }
                self.coords.swap_remove(id);
                self.occupied.swap_remove(id);
                self.dirty_regions.swap_remove(id);
            }
        }
        let chunk_count = self.coords.len();
        self.ids = self.coords.iter().map(|&coord| coord.into()).zip(0..).collect();
        self.dirty_ids = (0..chunk_count).filter(|&id| self.dirty_regions[id].is_some()).collect();
        // Waiting for 50% more chunks keeps the cost of compacting constant per chunk allocated.
        self.compact_threshold = (chunk_count * 3 / 2).max(MIN_CHUNKS_TO_COMPACT);
    }

    /// A region around the occupied regions of some chunks.
    fn occupied_in(&self, ids: &[usize]) -> Region {
        let mut bounds = None;
        ids.iter().filter_map(|&id| self.occupied[id]).for_each(|region| region.merge_into(&mut bounds));
        bounds.unwrap_or(Region { start: [0; 3], end: [0; 3] })
    }

    /// Appends layer `z` of a row of chunks to `cells`, in reading order. `ids` runs from left to right.
    fn export_chunk_row(&self, ids: &[usize], z: usize, cells: &mut Builder) {
        let chunk_size = self.layout.chunk_size();
        let Region { start, end } = self.occupied_in(ids);
        let origins: Vec<_> = ids.iter().map(|&id| self.layout.origin(self.coords[id])).collect();
        for y in start[1]..end[1] {
            for (&id, origin) in ids.iter().zip(&origins) {
                let start = origin.plus([0, y as i64, z as i64].into());
                self.kernel.export_row(&self.buffers[self.current][id], chunk_size, [y, z], start, cells);
            }
        }
    }
}

/// Advances a region of chunk `id` by one pass, into `next`. Returns the region of `next` that changed.
#[simd]
fn step_region<S: Simd, K: Kernel>(
    simd: S,
    chunks: &Chunks<K>,
    id: usize,
    region: Region,
    next: &mut [K::Unit],
    Workspace { window, scratch }: &mut Workspace<K>,
) -> Option<Region> {
    let Chunks { kernel, layout, current, parity, pass_length, .. } = chunks;
    let coord = chunks.coords[id];
    let chunk_size = layout.chunk_size();
    let region = kernel.align_region(region, layout.size_on_grid(coord));
    let bounds = layout.with_halo(coord, region, *pass_length);
    kernel.reset_window(window, &bounds);
    window.parity = *parity;
    window.generations = *pass_length;
    window.on_grid = if *pass_length > 1 { layout.clip(&bounds) } else { None };
    layout.for_each_copy_region(
        &bounds,
        #[inline(always)]
        |copy| {
            if let Some(&source_id) = chunks.ids.get(&copy.chunk.into()) {
                kernel.copy_to_window(simd, &chunks.buffers[*current][source_id], chunk_size, &copy, window);
            }
        },
    );
    kernel.step(simd, window, scratch, next, chunk_size, region)
}

#[simd]
fn population<S: Simd, K: Kernel>(_: S, chunks: &Chunks<K>) -> u64 {
    let mut total = 0;
    for (chunk, &occupied) in chunks.buffers[chunks.current].iter().zip(&chunks.occupied) {
        if let Some(region) = occupied {
            total += chunks.kernel.population(chunk, chunks.layout.chunk_size(), region);
        }
    }
    total
}

impl<K: Kernel> Engine for Chunks<K> {
    fn step(&mut self, mut generations: u64) -> Result<(), LimitError> {
        if self.pass_length > 0 && self.dirty_ids.is_empty() {
            generations %= 2 * self.pass_length as u64;
        }
        while generations > 0 {
            let pass_length = self.choose_pass_length(generations);
            if pass_length != self.pass_length {
                self.set_pass_length(pass_length)?;
            }
            self.run_passes(generations / pass_length as u64)?;
            generations %= pass_length as u64;
        }
        Ok(())
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        let mut ids: Vec<_> = (0..self.coords.len()).collect();
        ids.sort_unstable_by_key(|&id| {
            let [x, y, z] = self.coords[id];
            [z, y, x]
        });
        let mut cells = Builder::default();
        for chunk_layer in ids.chunk_by(|&a, &b| self.coords[a][2] == self.coords[b][2]) {
            let Region { start, end } = self.occupied_in(chunk_layer);
            for z in start[2]..end[2] {
                for chunk_row in chunk_layer.chunk_by(|&a, &b| self.coords[a][1] == self.coords[b][1]) {
                    self.export_chunk_row(chunk_row, z, &mut cells);
                }
            }
        }
        cells.finish()
    }

    fn population(&self) -> u64 {
        dispatch!(self.level, simd => population(simd, self))
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self {
            kernel: self.kernel.clone(),
            resources: self.resources.clone(),
            ids: self.ids.clone(),
            coords: self.coords.clone(),
            buffers: self.buffers.clone(),
            occupied: self.occupied.clone(),
            unstable_space: self.unstable_space.clone(),
            dirty_regions: self.dirty_regions.clone(),
            dirty_ids: self.dirty_ids.clone(),
            initial_regions: self.initial_regions.clone(),
            workspace: Workspace::default(),
            ..*self
        })
    }
}

#[cfg(test)]
mod tests;
