//! Brent's cycle detection on a batch of boards at once. It finds what the classifier finds, limits included.

use std::mem;

use super::boards::Boards;
use crate::ending::{CONFIRMATION_GENERATIONS, Ending};
use crate::engine::Lanes;

/// How a board repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Cycle {
    /// The first generation that comes again.
    pub(super) generation: u64,
    pub(super) period: u64,
    pub(super) is_alive: bool,
}

impl Cycle {
    /// The ending, with a population of 0 or 1.
    pub(super) fn ending(self) -> Ending {
        Ending::repeating(self.generation, self.is_alive.into(), self.period)
    }
}

/// A batch of boards that is being run.
struct Run<'a> {
    boards: &'a Boards,
    generation: u64,
    now: Vec<Lanes>,
    before: Vec<Lanes>,
}

impl<'a> Run<'a> {
    fn new(boards: &'a Boards, start: &[Lanes]) -> Self {
        Self { boards, generation: 0, now: start.to_vec(), before: start.to_vec() }
    }

    fn step(&mut self) {
        self.boards.grid.step(self.generation, &mut self.now, &mut self.before);
        mem::swap(&mut self.now, &mut self.before);
        self.generation += 1;
    }
}

/// The cycle of each of the `active` lanes of `start`, or `None` for a game that is undecided.
pub(super) fn find_cycles(boards: &Boards, start: &[Lanes], active: Lanes) -> Vec<Option<Cycle>> {
    let grid = &boards.grid;
    let mut cycles = vec![None; Lanes::COUNT];
    let mut periods = find_periods(boards, start, active);
    periods.sort_by_key(|&(period, _)| period);

    // A cycle starts where a board first equals a copy that is one period ahead.
    let mut ahead = Run::new(boards, start);
    let mut run = Run::new(boards, start);
    let mut open = Lanes::NONE;
    for &(period, lanes) in &periods {
        (run.generation..period).for_each(|_| run.step());
        for &cell in &grid.cells {
            ahead.now[cell] = (ahead.now[cell] & !lanes) | (run.now[cell] & lanes);
        }
        lanes.iter().for_each(|lane| cycles[lane] = Some(Cycle { period, ..Cycle::default() }));
        open = open | lanes;
    }
    let mut run = Run::new(boards, start);
    while open.any() {
        let (different, alive) = grid.compare(&run.now, &ahead.now);
        run.step();
        ahead.step();
        let found = open & !different;
        if found.any() {
            let (moving, _) = grid.compare(&run.now, &run.before);
            for lane in found.iter() {
                cycles[lane] = cycles[lane].map(|Cycle { period, .. }| {
                    // Under an alternating rule, the period found is 2 even for a board that never changes.
                    let is_still = period == 2 && moving.get(lane) == 0 && !boards.background_flashes;
                    let period = if is_still { 1 } else { period };
                    Cycle { generation: run.generation - 1, period, is_alive: alive.get(lane) == 1 }
                });
            }
        }
        open = open & different;
    }
    cycles
}

/// Periods, each with lanes that have it. The lanes that are left out do not repeat within the limit.
fn find_periods(boards: &Boards, start: &[Lanes], mut open: Lanes) -> Vec<(u64, Lanes)> {
    const FIRST_INTERVAL: u64 = 16;
    let limit = boards.max_generations;
    let last_generation = limit.saturating_add(limit.max(CONFIRMATION_GENERATIONS));
    let mut periods = Vec::new();
    let mut run = Run::new(boards, start);
    let (mut snapshot, mut snapshot_generation) = (start.to_vec(), 0);
    while open.any() && run.generation < last_generation {
        run.step();
        let period = run.generation - snapshot_generation;
        if period.is_multiple_of(boards.rule_period) {
            let found = open & !boards.grid.compare(&run.now, &snapshot).0;
            periods.extend(found.any().then_some((period, found)));
            open = open ^ found;
        }
        if run.generation == limit.min(2 * snapshot_generation + FIRST_INTERVAL) {
            snapshot.copy_from_slice(&run.now);
            snapshot_generation = run.generation;
        }
    }
    periods
}
