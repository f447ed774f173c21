//! Removes escaped [spaceships](crate::engine::binary::spaceships) from the sparse store during a long step.
//!
//! The candidates are small [`Island`]s of tiles. Time is divided into *intervals* of many passes. A
//! spaceship stays out of the store for an interval only if nothing can interact with it in that time, even
//! by growing at the speed of light. Every spaceship is checked again before each interval, and all are
//! back in the store when the step ends.

use super::sparse::{Island, SparseStore};
use super::topology::Topology;
use crate::cells::Cells;
use crate::engine::binary::envelope::Envelope;
use crate::engine::binary::spaceships::Spaceship;
use crate::engine::kernel::pass::{HALO, Pass};
use crate::geometry::{Box2, Point, union};
use crate::limits::LimitError;

const MIN_INTERVAL_PASSES: u64 = 64;
const MIN_INTERVAL_GENERATIONS: u64 = MIN_INTERVAL_PASSES * HALO as u64;

/// An interval lasts at least one pass for this many tiles in the store. Finding islands visits every
/// tile, so a larger store must do it less often.
const TILES_PER_INTERVAL_PASS: u64 = 32;

/// With more active tiles than this, spaceships are too small a share of the work to be worth removing.
const MAX_ACTIVE_TILES: usize = 300;

/// An island of more tiles than this is not tested for being a spaceship.
const MAX_TILES_PER_SHIP: usize = 6;

/// The most spaceships kept out of the store. There is a limit because every pair is checked before each
/// interval.
const MAX_SHIPS: usize = 256;

/// The cells of a spaceship, at the position where it was identified.
struct IslandCells {
    cells: Cells,
    /// The tiles that hold the cells, or `None` once the spaceship has been removed from the store.
    island: Option<Island>,
}

type Ship = Spaceship<IslandCells>;

/// Decides when to search for spaceships during one step: at the start, and then less and less often.
pub(super) struct SearchSchedule {
    /// The next search is due when at most this many generations of the step remain.
    due_at_remaining: u64,
    /// The generations to wait after the next search. This grows by a quarter each time.
    delay: u64,
}

impl SearchSchedule {
    pub(super) fn new() -> Self {
        Self { due_at_remaining: u64::MAX, delay: MIN_INTERVAL_GENERATIONS }
    }

    /// If a search is due, runs as many of the `remaining` generations as possible with spaceships removed.
    /// Returns the generations that still remain.
    pub(super) fn run_if_due(
        &mut self,
        store: &mut SparseStore,
        pass: Pass<'_>,
        mut remaining: u64,
    ) -> Result<u64, LimitError> {
        if (MIN_INTERVAL_GENERATIONS..=self.due_at_remaining).contains(&remaining) {
            remaining -= run_without_ships(store, pass, remaining / HALO as u64)? * HALO as u64;
            self.due_at_remaining = remaining.saturating_sub(self.delay);
            self.delay = self.delay.saturating_add(self.delay / 4);
        }
        Ok(remaining)
    }
}

/// Runs up to `max_passes` full passes, stopping early if no spaceship can be removed, and then reinserts
/// all spaceships. Returns the number of passes run.
fn run_without_ships(store: &mut SparseStore, pass: Pass<'_>, max_passes: u64) -> Result<u64, LimitError> {
    let mut ships = Vec::new();
    let mut passes_run = 0;
    while passes_run < max_passes && store.active_count() <= MAX_ACTIVE_TILES {
        let interval = prepare_interval(store, &mut ships, pass)?.min(max_passes - passes_run);
        if ships.is_empty() {
            break;
        }
        let mut remaining = interval;
        while remaining > 0
            && !(store.is_settled(pass) && remaining.is_multiple_of(store.sleep_period() as u64))
        {
            store.advance(pass);
            remaining -= 1;
        }
        for ship in &mut ships {
            ship.translate(interval)?;
        }
        passes_run += interval;
    }
    for ship in ships {
        reinsert(ship, store)?;
    }
    Ok(passes_run)
}

/// Removes the spaceships that stay clear of everything for the next interval, and reinserts the others.
/// Returns the length of the interval in passes.
fn prepare_interval(
    store: &mut SparseStore,
    ships: &mut Vec<Ship>,
    pass: Pass<'_>,
) -> Result<u64, LimitError> {
    let other_cells = find_ships(store, ships, pass);
    let interval = MIN_INTERVAL_PASSES.max(store.tile_count() as u64 / TILES_PER_INTERVAL_PASS);
    if store.is_settled(pass) {
        // The other cells cannot grow, so the interval may be unlimited. No island is active, so no new
        // spaceship was found, and there is nothing to remove.
        let obstacle = other_cells.clone().map(Envelope::stationary);
        let clear_passes = passes_all_clear(ships, obstacle.as_slice());
        if clear_passes >= interval {
            return Ok(clear_passes);
        }
    }

    let mut obstacles = Vec::from_iter(other_cells.map(Envelope::worst_case));
    while passes_all_clear(ships, &obstacles) < interval {
        for index in (0..ships.len()).rev() {
            if ships[index].passes_clear_of(&obstacles, &ships[..index]) < interval {
                // This spaceship may collide in the store, and the debris could reach the others.
                let ship = ships.swap_remove(index);
                obstacles.push(Envelope::worst_case(ship.envelope().extent));
                reinsert(ship, store)?;
            }
        }
    }
    for island in ships.iter_mut().filter_map(|ship| ship.shape.island.take()) {
        store.remove(&island);
    }
    Ok(interval)
}

/// Adds the islands that are spaceships to `ships`, without removing them from the store yet.
/// Returns a box around all other islands.
fn find_ships(store: &SparseStore, ships: &mut Vec<Ship>, pass: Pass<'_>) -> Option<Box2> {
    let mut other_cells = None;
    for island in store.islands() {
        let is_candidate =
            island.is_active && island.tile_count() <= MAX_TILES_PER_SHIP && ships.len() < MAX_SHIPS;
        if is_candidate
            && let Ok(cells) = store.cells_of(&island)
            && let Some(mut ship) = identify(cells, pass)
        {
            ship.shape.island = Some(island);
            ships.push(ship);
        } else {
            other_cells = [other_cells, Some(island.extent)].into_iter().flatten().reduce(union);
        }
    }
    other_cells
}

/// Runs `cells` alone for a full pass, and returns them if they are a spaceship.
fn identify(cells: Cells, pass: Pass<'_>) -> Option<Ship> {
    let mut alone = SparseStore::new(Topology::INFINITE, 1, &cells).ok()?;
    alone.advance(pass);
    let shift = alone.cells().ok()?.translation_from(&cells)?;
    let velocity = [shift.x, shift.y];
    let extent = cells.bounds_2d()?;
    (velocity != [0, 0]).then(|| Spaceship::new(IslandCells { cells, island: None }, extent, velocity))
}

/// Adds `ship` to the store at its current position, unless it was never removed.
fn reinsert(ship: Ship, store: &mut SparseStore) -> Result<(), LimitError> {
    if ship.shape.island.is_some() {
        return Ok(());
    }
    let [columns, rows] = ship.envelope().extent;
    let cells = ship.shape.cells;
    let original_top_left = cells.bounds().unwrap_or_default().top_left();
    store.add(&cells.moved(original_top_left, Point::new(columns.start, rows.start))?)
}

/// The number of passes for which all `ships` stay clear of `obstacles` and of each other.
fn passes_all_clear(ships: &[Ship], obstacles: &[Envelope]) -> u64 {
    let clearances =
        ships.iter().enumerate().map(|(index, ship)| ship.passes_clear_of(obstacles, &ships[..index]));
    clearances.fold(u64::MAX, u64::min)
}
