//! Moves escaped spaceships by arithmetic.
//!
//! Late in a run on the infinite plane, most of the tiles that are awake only carry gliders away. So a
//! small island of cells is run alone for one pass, and if it comes back whole but moved, it is a
//! ship. That test knows no rule and no shape, and finds any small ship whose period divides a pass.
//!
//! A ship is lifted out of the store for a *leg* only if nothing can touch it in that time, even by
//! growing at a cell a generation. Before each leg that is asked again, and ships that are no longer
//! safe are put back. So the result is exactly what running every cell would give.

use super::sparse::{Island, Sparse};
use crate::cells::Cells;
use crate::engine::binary::envelope::{Box2, Envelope, bounding_box, union};
use crate::engine::kernel::circuit::Circuit;
use crate::engine::kernel::pass::{HALO, Pass};
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::rule::Grid;

/// The passes of the shortest leg.
const LEG: u64 = 64;

/// With more tiles awake than this, the time is going on something other than a few ships.
const MAX_AWAKE: usize = 300;

/// The most tiles that a ship may lie on.
const MAX_TILES: usize = 6;

/// Every pair of ships is checked before each leg.
const MAX_SHIPS: usize = 256;

struct Ship {
    /// The cells, where they were when the ship was found.
    cells: Cells,
    body: Envelope,
    /// Its tiles, while it is still in the store.
    island: Option<Island>,
}

impl Ship {
    /// The ship that these cells are, if they are one.
    fn identify<C: Circuit>(cells: Cells, pass: Pass<C>) -> Option<Self> {
        let mut alone = Sparse::new(Grid::Infinite, &cells).ok()?;
        alone.advance(pass);
        let next = alone.cells().ok()?;
        let (from, to) = (cells.bounds()?.top_left(), next.bounds()?.top_left());
        let body =
            Envelope { extent: bounding_box(&cells)?, velocity: [to.x - from.x, to.y - from.y], growth: 0 };
        (from != to && next.shift_from(&cells).is_some()).then_some(Self { cells, body, island: None })
    }

    fn fly(&mut self, passes: u64) -> Result<(), LimitError> {
        for (side, speed) in self.body.extent.iter_mut().zip(self.body.velocity) {
            let distance = i128::from(speed) * i128::from(passes);
            if (i128::from(side.start) + distance).abs() > MAX_COORDINATE.into() {
                return Err(LimitError::Coordinate);
            }
            *side = side.start + distance as i64..side.end + distance as i64;
        }
        Ok(())
    }

    fn land(self, sparse: &mut Sparse) -> Result<(), LimitError> {
        if self.island.is_none() {
            let [columns, rows] = self.body.extent;
            let found_at = self.cells.bounds().unwrap_or_default().top_left();
            sparse.add(&self.cells.moved(found_at, Point::new(columns.start, rows.start))?)?;
        }
        Ok(())
    }
}

/// When to look for ships in the course of one long step: at once, then ever less often.
pub(super) struct Schedule {
    /// The next look comes when no more than this many generations are left.
    when_left: u64,
    pause: u64,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self { when_left: u64::MAX, pause: LEG * HALO as u64 }
    }

    /// Flies ships for some of the generations that are `left`, if it is time to. Gives what is left then.
    pub(super) fn fly<C: Circuit>(
        &mut self,
        sparse: &mut Sparse,
        pass: Pass<C>,
        mut left: u64,
    ) -> Result<u64, LimitError> {
        if (LEG * HALO as u64..=self.when_left).contains(&left) {
            left -= run(sparse, pass, left / HALO as u64)? * HALO as u64;
            self.when_left = left.saturating_sub(self.pause);
            self.pause = self.pause.saturating_add(self.pause / 4);
        }
        Ok(left)
    }
}

/// Runs up to `passes` full passes, for as long as there are ships to lift. Gives the number run.
/// Afterwards the store holds everything again.
fn run<C: Circuit>(sparse: &mut Sparse, pass: Pass<C>, passes: u64) -> Result<u64, LimitError> {
    let (mut ships, mut done) = (Vec::new(), 0);
    while done < passes && sparse.awake() <= MAX_AWAKE {
        let leg = regroup(sparse, &mut ships, pass)?.min(passes - done);
        if ships.is_empty() {
            break;
        }
        for _ in 0..leg {
            if sparse.is_settled(HALO) {
                break;
            }
            sparse.advance(pass);
        }
        ships.iter_mut().try_for_each(|ship| ship.fly(leg))?;
        done += leg;
    }
    ships.into_iter().try_for_each(|ship| ship.land(sparse))?;
    Ok(done)
}

/// Lifts the ships that are safe for a leg and lands those that are not. Gives the leg's passes.
fn regroup<C: Circuit>(sparse: &mut Sparse, ships: &mut Vec<Ship>, pass: Pass<C>) -> Result<u64, LimitError> {
    let mut rest: Option<Box2> = None;
    for island in sparse.islands() {
        let may_be_ship = island.is_awake && island.len() <= MAX_TILES && ships.len() < MAX_SHIPS;
        match may_be_ship.then(|| Ship::identify(sparse.cells_of(&island).ok()?, pass)).flatten() {
            Some(ship) => ships.push(Ship { island: Some(island), ..ship }),
            None => rest = [rest, Some(island.extent)].into_iter().flatten().reduce(union),
        }
    }

    // Finding islands takes a walk over every tile, which a longer leg pays for.
    let leg = LEG.max(sparse.len() as u64 / 32);
    let longest_leg = |ships: &[Ship], obstacles: &[Envelope]| {
        (0..ships.len()).map(|index| passes_clear(ships, index, obstacles)).fold(u64::MAX, u64::min)
    };
    if sparse.is_settled(HALO) {
        // Asleep, the rest cannot grow, and there may be no end to the leg. No island is awake, so
        // every ship is already out of the store.
        let still = rest.clone().map(|extent| Envelope { growth: 0, ..Envelope::worst_case(extent) });
        let passes = longest_leg(ships, still.as_slice());
        if passes >= leg {
            return Ok(passes);
        }
    }

    // A ship that must stay in the store may be hit there, and is then a danger to the others.
    let mut obstacles = Vec::from_iter(rest.map(Envelope::worst_case));
    while longest_leg(ships, &obstacles) < leg {
        for index in (0..ships.len()).rev() {
            if passes_clear(ships, index, &obstacles) < leg {
                let ship = ships.swap_remove(index);
                obstacles.push(Envelope::worst_case(ship.body.extent.clone()));
                ship.land(sparse)?;
            }
        }
    }
    ships.iter_mut().filter_map(|ship| ship.island.take()).for_each(|island| sparse.remove(&island));
    Ok(leg)
}

/// The passes for which one ship stays clear of the obstacles and of the ships before it.
fn passes_clear(ships: &[Ship], index: usize, obstacles: &[Envelope]) -> u64 {
    let others = ships[..index].iter().map(|ship| &ship.body).chain(obstacles);
    others.map(|other| ships[index].body.passes_clear_of(other)).fold(u64::MAX, u64::min)
}
