//! The engine for watching a small pattern on the infinite plane.
//!
//! A soup search runs millions of patterns that are a few dozen cells across, and looks at each after
//! every pass. What matters then is to start in a microsecond, to run only the rows that are changing,
//! and to know the population for nothing. So the cells lie on one small [`board`] that grows as needed,
//! and a [`spaceship`] that is clear of everything else is taken off it and moved by arithmetic.
//!
//! Every few passes a *survey* finds the box around the live cells, takes off ships, puts back any that
//! the rest has come near, makes room, and works out how long all that will hold.

mod board;
mod spaceship;

use fearless_simd::Level;

use super::envelope::{Box2, Envelope, bounding_box, union};
use super::tiles::Tiles;
use crate::cells::{Builder, Cells};
use crate::engine::kernel::circuit::{AnyCircuit, Circuit, with_circuit};
use crate::engine::kernel::pass::{HALO, Pass};
use crate::engine::run::resources::Resources;
use crate::engine::{Checkpoint, Engine};
use crate::limits::LimitError;
use crate::rule::Grid;
use board::Board;
use spaceship::Ship;

/// The most passes between surveys.
const SURVEY: u64 = board::RESIZE_INTERVAL / HALO as u64;

/// The empty lines between a ship and the rest when it is taken off: enough for one pass.
const GAP: i64 = 14;

/// Every ship is checked at every survey.
const MAX_SHIPS: usize = 128;

#[derive(Clone)]
pub(crate) enum SmallEngine {
    Small(Box<Small>),
    /// The pattern has outgrown a board.
    Large(Box<Tiles>),
}

#[derive(Clone)]
pub(crate) struct Small {
    /// The circuit, and that of the rule with x and y exchanged, which the board runs.
    logics: [AnyCircuit; 2],
    level: Level,
    board: Board,
    ships: Vec<Ship>,
    /// The box around the cells on the board at the last survey.
    live: Option<Box2>,
    /// The generations until the next.
    until_survey: u64,
}

impl SmallEngine {
    pub(crate) fn new(logics: [AnyCircuit; 2], cells: &Cells) -> Result<Self, LimitError> {
        let live = bounding_box(cells);
        let Some(mut board) = Board::around(live.clone().unwrap_or_default()) else {
            return Self::large(&logics[0], cells);
        };
        cells.words().iter().for_each(|word| board.flip(word.x, word.y, word.bits));
        let (level, ships) = (Level::new(), Vec::new());
        Ok(Self::Small(Box::new(Small { logics, level, board, ships, live, until_survey: 0 })))
    }

    fn large(logic: &AnyCircuit, cells: &Cells) -> Result<Self, LimitError> {
        let tiles = Tiles::new(logic.clone(), Grid::Infinite, cells, Resources::single_threaded())?;
        Ok(Self::Large(Box::new(tiles)))
    }
}

impl Engine for SmallEngine {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        match self {
            Self::Large(tiles) => tiles.step(generations),
            Self::Small(small) => {
                match with_circuit!(&small.logics[1].clone(), circuit => small.run(circuit, generations)) {
                    0 => Ok(()),
                    left => {
                        *self = Self::large(&small.logics[0], &small.cells()?)?;
                        self.step(left)
                    }
                }
            }
        }
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        match self {
            Self::Large(tiles) => tiles.cells(),
            Self::Small(small) => small.cells(),
        }
    }

    fn population(&self) -> u64 {
        match self {
            Self::Large(tiles) => tiles.population(),
            Self::Small(small) => {
                small.board.population() + small.ships.iter().map(Ship::population).sum::<u64>()
            }
        }
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn checkpoint(&self) -> Checkpoint {
        match self {
            Self::Large(tiles) => tiles.checkpoint(),
            Self::Small(small) => {
                let (logics, level, until_survey) = (small.logics.clone(), small.level, small.until_survey);
                let (packed, ships, live) =
                    (small.board.pack(small.reach()), small.ships.clone(), small.reach());
                Box::new(move || {
                    let (board, ships, live) = (packed.unpack(), ships.clone(), live.clone());
                    Box::new(Self::Small(Box::new(Small {
                        logics: logics.clone(),
                        level,
                        board,
                        ships,
                        live,
                        until_survey,
                    })))
                })
            }
        }
    }
}

impl Small {
    /// Gives the generations that are left to run if the pattern outgrows a board.
    fn run<C: Circuit>(&mut self, circuit: C, mut left: u64) -> u64 {
        while left > 0 {
            let generations = left.min(HALO as u64);
            let pass =
                Pass { circuit, level: self.level, generations: generations as usize, threaded: false };
            if self.until_survey < generations && self.survey(pass).is_none() {
                break;
            }
            self.board.advance(pass);
            self.ships.iter_mut().for_each(|ship| ship.age += generations);

            self.until_survey -= generations;
            left -= generations;
        }
        left
    }

    /// A box that is sure to hold the cells on the board.
    fn reach(&self) -> Option<Box2> {
        [self.live.clone(), self.board.trail()].into_iter().flatten().reduce(union)
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        let mut cells = Builder::with_capacity(self.population_guess());
        if let Some(live) = self.reach() {
            self.board.copy_to(&live, &mut cells);
        }
        self.ships.iter().flat_map(Ship::rows).for_each(|(x, y, bits)| cells.put(x, y, bits));
        cells.finish()
    }

    fn population_guess(&self) -> usize {
        self.board.population() as usize + Ship::SIDE * self.ships.len()
    }

    /// `None` if the board would have to grow too large.
    fn survey<C: Circuit>(&mut self, pass: Pass<C>) -> Option<()> {
        let before = self.live.clone();
        self.live = self.reach().and_then(|reach| self.board.bounds_in(&reach));
        self.board.forget_trail();
        for (axis, is_far_side) in [(0, false), (0, true), (1, false), (1, true)] {
            // A ship on its way out has moved the edge.
            let edge = |live: &Box2| if is_far_side { live[axis].end } else { -live[axis].start };
            if self.live.as_ref().map(edge) > before.as_ref().map(edge)
                && let Some(ship) = self.escaping_ship(axis, is_far_side, pass)
            {
                ship.rows().for_each(|(x, y, bits)| self.board.flip(x, y, bits));
                self.ships.push(ship);
                self.live = self.live.as_ref().and_then(|live| self.board.bounds_in(live));
            }
        }

        let mut passes = SURVEY;
        while let Some(live) = self.live.clone() {
            let rest = Envelope::worst_case(live.clone());
            let nearest = self.ships.iter().map(|ship| ship.body().passes_clear_of(&rest)).zip(0..).min();
            let Some((0, index)) = nearest else {
                passes = nearest.map_or(SURVEY, |(passes, _)| passes.min(SURVEY));
                self.board.make_room(&live)?;
                break;
            };
            let live = union(live, self.ships[index].body().extent);
            self.board.make_room(&live)?;
            self.ships.swap_remove(index).rows().for_each(|(x, y, bits)| self.board.flip(x, y, bits));
            self.live = Some(live);
        }
        self.until_survey = passes * HALO as u64;
        Some(())
    }

    /// What lies along one edge of the live cells, if it is a ship with a gap behind it.
    fn escaping_ship<C: Circuit>(&self, axis: usize, is_far_side: bool, pass: Pass<C>) -> Option<Ship> {
        let live = self.live.clone()?;
        let band = |depth: std::ops::Range<i64>| {
            let (mut band, side) = (live.clone(), &live[axis]);
            band[axis] = if is_far_side {
                side.end - depth.end..side.end - depth.start
            } else {
                side.start + depth.start..side.start + depth.end
            };
            band
        };
        let side = Ship::LARGEST;
        if self.ships.len() == MAX_SHIPS || self.board.has_cells_in(&band(side..side + GAP)) {
            return None;
        }
        let ship = Ship::identify(&self.board, self.board.bounds_in(&band(0..side))?, pass)?;
        // Ships off the board are never checked against each other again.
        let is_clear = self.ships.iter().all(|other| ship.body().passes_clear_of(&other.body()) == u64::MAX);
        is_clear.then_some(ship)
    }
}

#[cfg(test)]
mod tests;
