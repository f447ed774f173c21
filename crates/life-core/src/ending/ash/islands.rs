//! Recognises ash on the board itself, by integer keys.
//!
//! An *island* is a group of touching cells in two successive generations laid over each other. Nearly every island of
//! a soup is one of a few small objects. It is cut out as a [window](Frame::WINDOW_WIDTH) with its first cell in a
//! fixed place, so that its cells in the two generations are the key to a cache.

use rustc_hash::FxHashMap;

use super::Ash;
use super::object::{ObjectCache, PlacedObject};
use crate::cells::{Builder, Cells, Run};
use crate::engine::{BoardEngine, Frame};
use crate::geometry::Point;

/// The column of a window in which an island's first cell lies.
const FIRST_COLUMN: i64 = Frame::WINDOW_WIDTH / 2 - 1;

/// The first and last columns and the last row of a window. An island that reaches them may go on outside.
const BORDER: u128 = 0xffff_8001_8001_8001_8001_8001_8001_8001;

/// A spaceship is recognised if its period divides this.
const MAX_SHIP_PERIOD: u64 = 4;

/// The cache is cleared when it holds this many islands, to bound its memory.
const MAX_CACHED_ISLANDS: usize = 1 << 14;

/// Splits a board into spaceships and objects of period 1 or 2.
#[derive(Default)]
pub(in crate::ending) struct IslandFinder {
    /// The object of each island, placed as in its window, or `None` if it is not one when run alone.
    objects: FxHashMap<[u128; 2], Option<PlacedObject>>,
    unvisited: Frame,
    runs: Vec<Run>,
}

impl IslandFinder {
    /// Adds each spaceship that `engine` keeps off its board to `ash`.
    pub(in crate::ending) fn add_removed_ships(
        &mut self,
        engine: &BoardEngine,
        ash: &mut Ash,
        object_cache: &mut ObjectCache,
    ) -> Option<()> {
        for rows in engine.removed_ships() {
            self.runs.clear();
            for (x, y, mut bits) in rows {
                while bits != 0 {
                    let start = bits.trailing_zeros();
                    let length = (bits >> start).trailing_ones().into();
                    self.runs.push(Run { start: Point::new(x + i64::from(start), y), length, state: 1 });
                    // The carry clears the lowest run.
                    bits &= bits + (1 << start);
                }
            }
            ash.objects.push(object_cache.identify(&mut self.runs, MAX_SHIP_PERIOD).ok()?.filter(is_common)?);
        }
        Some(())
    }

    /// Adds each island of two successive generations to `ash`, and erases the spaceships from both. The frames must
    /// have room for a window at every cell. `None` unless every island, run alone, is an object that does the same.
    pub(in crate::ending) fn add_islands(
        &mut self,
        phases: &mut [Frame; 2],
        ash: &mut Ash,
        object_cache: &mut ObjectCache,
    ) -> Option<()> {
        if self.objects.len() > MAX_CACHED_ISLANDS {
            self.objects.clear();
        }
        self.unvisited.set_to_union(&phases[0], &phases[1]);
        let mut row = i64::MIN / 2;
        while let Some((first_x, y)) = self.unvisited.first_live_from(row) {
            let x = first_x - FIRST_COLUMN;
            let island = island_in(self.unvisited.window(x, y))?;
            self.unvisited.erase(x, y, island);
            let key = [phases[0].window(x, y) & island, phases[1].window(x, y) & island];
            let placed = self.objects.entry(key).or_insert_with(|| identify(key, object_cache)).as_ref()?;
            if placed.object.is_moving() {
                phases.iter_mut().for_each(|phase| phase.erase(x, y, island));
            }
            ash.objects.push(PlacedObject {
                object: placed.object.clone(),
                origin: placed.origin.plus(Point::new(x, y)),
            });
            row = y;
        }
        Some(())
    }
}

/// The cells of `window` that are connected to the one in [`FIRST_COLUMN`] of its top row, unless they reach its border.
#[inline]
fn island_in(window: u128) -> Option<u128> {
    let grown = |island: u128| {
        let wider = island | island << 1 | island >> 1;
        (wider | wider << Frame::WINDOW_WIDTH | wider >> Frame::WINDOW_WIDTH) & window
    };
    // Three rounds fill nearly every island, which makes the loop's branch predictable.
    let mut island = grown(grown(grown(1 << FIRST_COLUMN)));
    loop {
        let next = grown(island);
        if next == island {
            return (island & BORDER == 0).then_some(island);
        }
        island = next;
    }
}

#[cold]
fn identify([first, second]: [u128; 2], object_cache: &mut ObjectCache) -> Option<PlacedObject> {
    let placed = object_cache.identify_cells(&cells_of(first)?, MAX_SHIP_PERIOD).ok()??;
    let (next, offset) = placed.phase_at(1);
    let runs_alike = next.clone().moved(Point::default(), offset).ok()? == cells_of(second)?;
    (runs_alike && is_common(&placed)).then_some(placed)
}

fn is_common(placed: &PlacedObject) -> bool {
    (if placed.object.is_moving() { MAX_SHIP_PERIOD } else { 2 }).is_multiple_of(placed.object.period())
}

fn cells_of(window: u128) -> Option<Cells> {
    let mut cells = Builder::default();
    for y in 0..Frame::WINDOW_HEIGHT as i64 {
        cells.put(0, y, ((window >> (Frame::WINDOW_WIDTH * y)) as u16).into());
    }
    cells.finish().ok()
}
