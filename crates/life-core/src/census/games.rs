//! Plays a range of soups on the bit-sliced engine, and counts how they end.
//!
//! Most games soon reach a period of 1 or 2, which a step notices at no extra cost, and those are counted by masks
//! with no work for each board. They run in *stages* of a few generations. After each stage, the boards that are still
//! running are packed together with those of other batches. A game that outlasts every stage starts again in
//! [`find_cycles`].

use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::boards::Boards;
use super::cycles::{Cycle, find_cycles};
use super::symmetry::LANE_BITS;
use crate::engine::Lanes;
use crate::soup::SoupError;

/// The length of the first stages. It is even, so that every stage starts with the same transition.
const MIN_STAGE: u64 = 10;
/// A batch with this many boards is run as it is.
const NEARLY_FULL: usize = Lanes::COUNT * 7 / 8;

/// Some games that ended alike.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) games: u64,
    /// The least of their numbers. It may be too high if some other game is sure to be longer.
    pub(super) first: u64,
}

impl Count {
    const ZERO: Self = Self { games: 0, first: u64::MAX };
}

/// The games for each starting population (0 if that is not wanted) and cycle (`None` if undecided).
pub(super) type Counts = FxHashMap<(u64, Option<Cycle>), Count>;

/// Boards, followed by vectors that hold the binary digits of their numbers and starting populations.
struct Batch {
    vectors: Vec<Lanes>,
    active: Lanes,
}

impl Batch {
    fn new(vectors: usize) -> Self {
        Self { vectors: vec![Lanes::NONE; vectors], active: Lanes::NONE }
    }
}

struct Stage {
    generations: Range<u64>,
    /// The boards that wait for a batch to fill up.
    waiting: Batch,
}

/// The games of one range of soups.
struct Games<'a> {
    boards: &'a Boards,
    /// The bits that all the soups' numbers share. The rest are in the vectors `number` of a batch.
    base: u64,
    number: Range<usize>,
    population: Range<usize>,
    /// The vectors of a batch that move with a board.
    carried: Vec<usize>,
    stages: Vec<Stage>,
    spare: Vec<Batch>,
    scratch: Vec<Lanes>,
    /// For each generation of a stage, the lanes that are different two generations later.
    changed: Vec<Lanes>,
    /// The lanes of a batch for each starting population.
    groups: Vec<(usize, Lanes)>,
    /// By population and generation, the games that die, become still, or reach period 2 within the stages.
    early: Vec<Vec<[Count; 3]>>,
    /// The numbers of the soups that wait for [`find_cycles`], and how many games each stands for.
    late: Vec<(u64, u64)>,
    counts: Counts,
}

/// Plays the soups from `first` to `last`. With symmetry, those are the classes whose least number is in that range.
pub(super) fn play(boards: &Boards, first: u64, last: u64, by_population: bool) -> Result<Counts, SoupError> {
    let mut games = Games::new(boards, first, last, by_population);
    let mut next = Some(first);
    while let Some(start) = next.filter(|&start| start <= last) {
        let free_bits = start.trailing_zeros().min((last - start).saturating_add(1).ilog2());
        let length = match &boards.cell_bits {
            Some(cell_bits) if free_bits >= LANE_BITS => {
                games.add_block(cell_bits, start, free_bits)?;
                1 << free_bits
            }
            Some(_) => {
                games.late.extend(boards.symmetries.class_size(start).map(|size| (start, size)));
                1
            }
            None => {
                let batch = games.load((start..=last).take(Lanes::COUNT))?;
                games.advance(0, batch);
                Lanes::COUNT as u64
            }
        };
        games.play_late(Lanes::COUNT)?;
        next = start.checked_add(length);
    }
    games.finish()
}

/// The number whose binary digits are in one lane of `vectors`.
fn read(vectors: &[Lanes], lane: usize) -> u64 {
    vectors.iter().rfold(0, |number, vector| 2 * number + vector.get(lane))
}

/// The least of the numbers in these `lanes` of `vectors`.
fn least(vectors: &[Lanes], mut lanes: Lanes) -> u64 {
    vectors.iter().rfold(0, |number, &vector| {
        let has_zero = (lanes & !vector).any();
        lanes = lanes & (vector ^ Lanes::splat(has_zero));
        2 * number + u64::from(!has_zero)
    })
}

impl<'a> Games<'a> {
    fn new(boards: &'a Boards, first: u64, last: u64, by_population: bool) -> Self {
        let grid = &boards.grid;
        let cells = grid.cells.len();
        let number_bits = u64::BITS - (first ^ last).leading_zeros();
        let number = grid.vectors..grid.vectors + number_bits as usize;
        let population = number.end..number.end + if by_population { cells.ilog2() as usize + 1 } else { 0 };
        // Few games with a short period last more than two generations for each cell.
        let stage = |start: u64| start..start + (start / 6 * 2).max(MIN_STAGE);
        let stages = std::iter::successors(Some(stage(0)), |before| Some(stage(before.end)))
            .take_while(|stage| stage.start < 2 * cells as u64 && stage.end <= boards.max_generations)
            .map(|generations| Stage { generations, waiting: Batch::new(population.end) });
        Self {
            boards,
            base: first.unbounded_shr(number_bits).unbounded_shl(number_bits),
            carried: grid.cells.iter().copied().chain(number.start..population.end).collect(),
            stages: stages.collect(),
            number,
            population,
            spare: Vec::new(),
            scratch: vec![Lanes::NONE; grid.vectors],
            changed: Vec::new(),
            groups: Vec::new(),
            early: vec![Vec::new(); if by_population { cells + 1 } else { 1 }],
            late: Vec::new(),
            counts: Counts::default(),
        }
    }

    /// A batch whose boards and numbers are arbitrary.
    fn new_batch(&mut self) -> Batch {
        self.spare.pop().unwrap_or_else(|| Batch::new(self.population.end))
    }

    fn load(&mut self, numbers: impl Iterator<Item = u64>) -> Result<Batch, SoupError> {
        let mut batch = Batch { active: Lanes::NONE, ..self.new_batch() };
        batch.vectors.fill(Lanes::NONE);
        for (lane, number) in numbers.enumerate() {
            self.boards.load(number, lane, &mut batch.vectors)?;
            batch.active.put(lane, 1);
            for (bit, vector) in batch.vectors[self.number.clone()].iter_mut().enumerate() {
                vector.put(lane, number >> bit);
            }
        }
        self.count_cells(&mut batch);
        Ok(batch)
    }

    /// Adds the soups of an exhaustive series that differ from `first` only in their lowest `free_bits` bits.
    fn add_block(&mut self, cell_bits: &[Option<u8>], first: u64, free_bits: u32) -> Result<(), SoupError> {
        let Boards { grid, symmetries, .. } = self.boards;
        let mut result = Ok(());
        symmetries.for_each_batch(grid, first, free_bits, &mut |bits, ordinary, symmetric| {
            let mut batch = Batch { active: ordinary, ..self.new_batch() };
            for (&cell, bit) in grid.cells.iter().zip(cell_bits) {
                batch.vectors[cell] = bit.map_or(Lanes::NONE, |bit| bits[usize::from(bit)]);
            }
            batch.vectors[self.number.clone()].copy_from_slice(&bits[..self.number.len()]);
            self.count_cells(&mut batch);
            self.advance(0, batch);
            if !symmetric.any() && self.late.len() < Lanes::COUNT {
                return;
            }
            let numbers = symmetric.iter().map(|lane| read(bits, lane));
            self.late.extend(numbers.filter_map(|number| Some((number, symmetries.class_size(number)?))));
            if let Err(error) = self.play_late(Lanes::COUNT) {
                result = Err(error);
            }
        });
        result
    }

    /// Sets the starting populations of a batch, if they are wanted.
    fn count_cells(&self, batch: &mut Batch) {
        let (cells, digits) = batch.vectors.split_at_mut(self.population.start);
        if digits.is_empty() {
            return;
        }
        digits.fill(Lanes::NONE);
        for &cell in &self.boards.grid.cells {
            digits.iter_mut().fold(cells[cell], |carry, digit| carry & mem::replace(digit, *digit ^ carry));
        }
    }

    /// Takes a batch through the stages from `first_stage` on, until it has too few boards and must wait for more.
    fn advance(&mut self, first_stage: usize, mut batch: Batch) {
        for index in first_stage..self.stages.len() {
            if batch.active.count() < NEARLY_FULL {
                let waiting = &mut self.stages[index].waiting;
                let (source, target) =
                    ((&mut *batch.vectors, batch.active), (&mut *waiting.vectors, waiting.active));
                (batch.active, waiting.active) = self.boards.grid.pack(&self.carried, source, target);
                if !waiting.active.has_full_word() {
                    return self.spare.push(batch);
                }
                mem::swap(&mut batch, waiting);
            }
            self.run_stage(index, &mut batch);
        }
        let size = self.boards.symmetries.order();
        let numbers = batch.active.iter().map(|lane| read(&batch.vectors[self.number.clone()], lane));
        self.late.extend(numbers.map(|number| (self.base | number, size)));
        self.spare.push(batch);
    }

    /// Runs a batch through one stage, and counts the games that end in it.
    fn run_stage(&mut self, index: usize, batch: &mut Batch) {
        let grid = &self.boards.grid;
        // A step overwrites the generation before last, so it tells which boards have a period of 1 or 2.
        let generations = self.stages[index].generations.clone();
        grid.step(0, &mut batch.vectors, &mut self.scratch);
        self.changed.clear();
        for generation in generations.clone() {
            let changed = match generation % 2 {
                0 => grid.step(1, &mut self.scratch, &mut batch.vectors),
                _ => grid.step(0, &mut batch.vectors, &mut self.scratch),
            };
            self.changed.push(changed);
        }
        self.count_finished(batch, generations.start as usize);
    }

    /// Counts and deactivates the lanes that are missing from `changed`, the first entry of which is for generation `start`.
    fn count_finished(&mut self, batch: &mut Batch, start: usize) {
        let Boards { grid, symmetries, background_flashes, .. } = self.boards;
        let (moving, alive) = grid.compare(&batch.vectors, &self.scratch);
        let moving = moving | Lanes::splat(*background_flashes);
        self.groups.clear();
        self.groups.push((0, Lanes::ALL));
        for (place, &digit) in batch.vectors[self.population.clone()].iter().enumerate() {
            for index in 0..self.groups.len() {
                let (population, lanes) = self.groups[index];
                self.groups[index].1 = lanes & !digit;
                self.groups.push((population | 1 << place, lanes & digit));
            }
            self.groups.retain(|(_, lanes)| lanes.any());
        }
        grid.vectorised(
            #[inline(always)]
            || {
                for &(population, group) in &self.groups {
                    let counts = &mut self.early[population];
                    let kinds = [group & !moving & !alive, group & !moving & alive, group & moving];
                    let mut active = batch.active;
                    for (generation, &changed) in (start..).zip(&self.changed) {
                        let finished = active & !changed;
                        active = active & changed;
                        if generation >= counts.len() {
                            if !(finished & group).any() {
                                continue;
                            }
                            counts.resize(generation + 1, [Count::ZERO; 3]);
                        }
                        // A game has between 0 and 3 steps more than its generation.
                        let may_be_longest = generation + 4 >= counts.len();
                        for (count, kind) in counts[generation].iter_mut().zip(kinds) {
                            let lanes = finished & kind;
                            count.games += lanes.count() as u64 * symmetries.order();
                            if may_be_longest && lanes.any() {
                                let first = self.base | least(&batch.vectors[self.number.clone()], lanes);
                                count.first = count.first.min(first);
                            }
                        }
                    }
                }
            },
        );
        // A board that repeats once does so for ever.
        batch.active = batch.active & self.changed.last().copied().unwrap_or(Lanes::ALL);
    }

    /// Plays the late games from their start, as long as at least `min_boards` are waiting.
    fn play_late(&mut self, min_boards: usize) -> Result<(), SoupError> {
        while self.late.len() >= min_boards {
            let soups = self.late.split_off(self.late.len().saturating_sub(Lanes::COUNT));
            let batch = self.load(soups.iter().map(|&(number, _)| number))?;
            let cycles = find_cycles(self.boards, &batch.vectors[..self.number.start], batch.active);
            for (lane, (first, games)) in soups.into_iter().enumerate() {
                let population = read(&batch.vectors[self.population.clone()], lane);
                add(&mut self.counts, (population, cycles[lane]), Count { games, first });
            }
            self.spare.push(batch);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Counts, SoupError> {
        for index in 0..self.stages.len() {
            let mut batch = mem::replace(&mut self.stages[index].waiting, Batch::new(0));
            if batch.active.any() {
                self.run_stage(index, &mut batch);
                self.advance(index + 1, batch);
            }
        }
        self.play_late(1)?;
        for (population, counts) in (0..).zip(self.early) {
            for (generation, kinds) in (0..).zip(counts) {
                for (count, (period, is_alive)) in kinds.into_iter().zip([(1, false), (1, true), (2, true)]) {
                    add(&mut self.counts, (population, Some(Cycle { generation, period, is_alive })), count);
                }
            }
        }
        Ok(self.counts)
    }
}

fn add(counts: &mut Counts, key: (u64, Option<Cycle>), Count { games, first }: Count) {
    if games > 0 {
        let count = counts.entry(key).or_insert(Count::ZERO);
        *count = Count { games: count.games + games, first: count.first.min(first) };
    }
}
