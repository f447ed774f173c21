//! The engine for small patterns on the infinite plane whose population is read every few generations.
//!
//! A soup search runs millions of patterns that are a few dozen cells across, and reads the population
//! after every [pass](crate::engine::kernel::pass) of four generations. The engine therefore starts in
//! about a microsecond, computes only the rows that are changing, and keeps a running population count.
//!
//! The cells are stored on one [`board`], one bit each, which grows as needed. Escaped
//! [`spaceships`](super::spaceships) are removed from the board so that it stays small. Every few passes,
//! [`BoardEngine::update_bounds_and_ships`] removes and reinserts spaceships and resizes the board.
//! A pattern that outgrows the largest board moves to the [`Tiles`] engine.

mod board;
mod edge;

use fearless_simd::Level;

use super::envelope::{Envelope, MIN_SEPARATION};
use super::spaceships::{Phases, Spaceship};
use super::tiles::{Tiles, Topology};
use crate::cells::{Builder, Cells};
use crate::engine::kernel::active_rows::SQUARE_SIDE;
use crate::engine::kernel::binary_rule::BinaryRule;
use crate::engine::kernel::pass::{HALO, Pass};
use crate::engine::run::resources::Resources;
use crate::engine::simd;
use crate::engine::{Checkpoint, Engine};
use crate::geometry::{Box2, union};
use crate::limits::LimitError;
use board::{Board, BoardTooLarge};
use edge::Edge;

/// The most passes between two updates of the bounds and spaceships. The board has padding for no more.
const MAX_PASSES_PER_UPDATE: u64 = board::RESIZE_INTERVAL / HALO as u64;

/// The empty rows or columns required behind a spaceship before it is removed. This leaves the other
/// cells room to grow for one pass.
const ESCAPE_GAP: i64 = MIN_SEPARATION + HALO as i64;

/// The most spaceships kept off the board. There is a limit because each update checks all of them.
const MAX_SHIPS: usize = 128;

/// Runs a pattern on a board for as long as it fits, and on tiles after that.
#[derive(Clone)]
pub(crate) enum SmallEngine {
    Board(Box<BoardEngine>),
    Tiles(Box<Tiles>),
}

/// A board, and the spaceships that have been removed from it.
#[derive(Clone)]
pub(crate) struct BoardEngine {
    rule: BinaryRule,
    /// The [parity](BinaryRule::parity) of the current generation.
    parity: u64,
    level: Level,
    board: Board,
    ships: Vec<Spaceship<Phases>>,
    /// A box around the cells on the board, as of the last update. `None` if the board was empty.
    bounds: Option<Box2>,
    /// The generations that may be run before the bounds and spaceships must be updated.
    generations_until_update: u64,
}

impl SmallEngine {
    pub(crate) fn new(rule: &BinaryRule, generation: u64, cells: &Cells) -> Result<Self, LimitError> {
        let bounds = cells.bounds_2d();
        let Ok(mut board) = Board::around(&bounds.clone().unwrap_or_default()) else {
            return Self::on_tiles(rule, generation, cells);
        };
        for word in cells.words() {
            board.toggle(word.x, word.y, word.bits);
        }
        Ok(Self::Board(Box::new(BoardEngine {
            rule: rule.clone(),
            parity: rule.parity(generation),
            level: simd::level(),
            board,
            ships: Vec::new(),
            bounds,
            generations_until_update: 0,
        })))
    }

    fn on_tiles(rule: &BinaryRule, generation: u64, cells: &Cells) -> Result<Self, LimitError> {
        let tiles =
            Tiles::new(rule.clone(), Topology::INFINITE, generation, cells, Resources::single_threaded())?;
        Ok(Self::Tiles(Box::new(tiles)))
    }
}

impl Engine for SmallEngine {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        let engine = match self {
            Self::Tiles(tiles) => return tiles.step(generations),
            Self::Board(engine) => engine,
        };
        let remaining = engine.run(generations);
        if remaining == 0 {
            return Ok(());
        }
        *self = Self::on_tiles(&engine.rule, engine.parity, &engine.cells()?)?;
        self.step(remaining)
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        match self {
            Self::Tiles(tiles) => tiles.cells(),
            Self::Board(engine) => engine.cells(),
        }
    }

    fn population(&self) -> u64 {
        match self {
            Self::Tiles(tiles) => tiles.population(),
            Self::Board(engine) => engine.population(),
        }
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn checkpoint(&self) -> Checkpoint {
        match self {
            Self::Tiles(tiles) => tiles.checkpoint(),
            Self::Board(engine) => engine.checkpoint(),
        }
    }
}

impl BoardEngine {
    /// Runs `remaining` generations. Returns how many were not run because the pattern outgrew the board.
    fn run(&mut self, mut remaining: u64) -> u64 {
        while remaining > 0 {
            let generations = remaining.min(HALO as u64);
            if self.generations_until_update < generations && self.update_bounds_and_ships().is_err() {
                break;
            }
            let pass =
                Pass { generations: generations as usize, ..Pass::full(&self.rule, self.parity, self.level) };
            self.board.advance(pass);
            self.parity = pass.final_parity();
            for ship in &mut self.ships {
                ship.advance(generations);
            }
            self.generations_until_update -= generations;
            remaining -= generations;
        }
        remaining
    }

    fn population(&self) -> u64 {
        self.board.population() + self.ships.iter().map(Spaceship::population).sum::<u64>()
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        let estimated_words = self.board.population() as usize + SQUARE_SIDE * self.ships.len();
        let mut cells = Builder::with_capacity(estimated_words);
        if let Some(bounds) = self.loose_bounds() {
            self.board.copy_to(&bounds, &mut cells);
        }
        for ship in &self.ships {
            ship.rows().for_each(|(x, y, bits)| cells.put(x, y, bits));
        }
        cells.finish()
    }

    /// Saves the state without the empty part of the board.
    fn checkpoint(&self) -> Checkpoint {
        let Self { parity, level, generations_until_update, .. } = *self;
        let rule = self.rule.clone();
        let ships = self.ships.clone();
        let bounds = self.loose_bounds();
        let packed = self.board.pack(bounds.clone());
        Box::new(move || {
            Box::new(SmallEngine::Board(Box::new(Self {
                rule: rule.clone(),
                parity,
                level,
                board: packed.unpack(),
                ships: ships.clone(),
                bounds: bounds.clone(),
                generations_until_update,
            })))
        })
    }

    /// A box that contains every cell now on the board, but may be larger than the bounding box.
    fn loose_bounds(&self) -> Option<Box2> {
        [self.bounds.clone(), self.board.dirty_bounds()].into_iter().flatten().reduce(union)
    }

    /// Recomputes the bounding box, removes and reinserts spaceships, resizes the board, and schedules
    /// the next update.
    fn update_bounds_and_ships(&mut self) -> Result<(), BoardTooLarge> {
        let previous_bounds = self.bounds.clone();
        self.bounds = self.loose_bounds().and_then(|area| self.board.bounds_in(&area));
        self.board.clear_dirty_rows();
        self.remove_escaping_ships(previous_bounds.as_ref());
        let clear_passes = self.reinsert_ships_at_risk()?;
        if let Some(bounds) = &self.bounds {
            self.board.ensure_padding(bounds)?;
        }
        self.generations_until_update = clear_passes.min(MAX_PASSES_PER_UPDATE) * HALO as u64;
        Ok(())
    }

    /// Removes up to one spaceship from each edge of the bounding box.
    fn remove_escaping_ships(&mut self, previous_bounds: Option<&Box2>) {
        for edge in Edge::ALL {
            // An escaping spaceship pushes the edge outwards, so the other edges need no search.
            let position = |bounds: &Box2| edge.outward_position(bounds);
            let has_moved_out = self.bounds.as_ref().map(position) > previous_bounds.map(position);
            if has_moved_out && let Some(ship) = self.find_escaping_ship(edge) {
                toggle_ship(&mut self.board, &ship);
                self.ships.push(ship);
                self.bounds = self.bounds.as_ref().and_then(|bounds| self.board.bounds_in(bounds));
            }
        }
    }

    /// The cells along `edge` of the bounding box, if they are one spaceship that can be removed.
    fn find_escaping_ship(&self, edge: Edge) -> Option<Spaceship<Phases>> {
        let bounds = self.bounds.as_ref()?;
        let gap = edge.band(bounds, Phases::MAX_SIDE..Phases::MAX_SIDE + ESCAPE_GAP);
        if self.ships.len() == MAX_SHIPS || self.board.has_cells_in(&gap) {
            return None;
        }
        let extent = self.board.bounds_in(&edge.band(bounds, 0..Phases::MAX_SIDE))?;
        let pass = Pass::full(&self.rule, self.parity, self.level);
        let ship = Spaceship::identify(&extent, |y| self.board.row(extent[0].clone(), y), pass)?;
        // Removed spaceships are not checked against each other again, so they must never meet.
        (ship.passes_clear_of(&[], &self.ships) == u64::MAX).then_some(ship)
    }

    /// Reinserts every spaceship that could interact with the cells on the board during the next pass.
    /// Returns the number of passes for which all the other spaceships stay clear.
    fn reinsert_ships_at_risk(&mut self) -> Result<u64, BoardTooLarge> {
        while let Some(bounds) = self.bounds.clone() {
            let obstacles = [Envelope::worst_case(bounds.clone())];
            let clearances = self.ships.iter().map(|ship| ship.passes_clear_of(&obstacles, &[]));
            let Some((clear_passes, nearest)) = clearances.zip(0..).min() else { break };
            if clear_passes > 0 {
                return Ok(clear_passes);
            }
            // Reinserting enlarges the bounding box, so the remaining spaceships are checked again.
            let bounds = union(bounds, self.ships[nearest].envelope().extent);
            self.board.ensure_padding(&bounds)?;
            toggle_ship(&mut self.board, &self.ships.swap_remove(nearest));
            self.bounds = Some(bounds);
        }
        Ok(u64::MAX)
    }
}

/// Erases `ship` if it is on the board, and draws it if it is not.
fn toggle_ship(board: &mut Board, ship: &Spaceship<Phases>) {
    ship.rows().for_each(|(x, y, bits)| board.toggle(x, y, bits));
}

#[cfg(test)]
mod tests;
