//! The engine for small patterns on the infinite plane whose population is read every few generations.
//!
//! A soup search runs millions of patterns that are a few dozen cells across, and reads the population
//! after every [pass](crate::engine::kernel::pass) of four generations. The engine therefore starts in
//! about a microsecond, computes only the rows that are changing, and keeps a running population count.
//!
//! The cells are stored on one [`board`], one bit each, which grows as needed. Escaped
//! [`spaceships`](super::spaceships) are removed from the board so that it stays small. Every few passes,
//! [`BoardEngine::update`] removes and reinserts spaceships and resizes the board.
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
pub(crate) use board::Frame;
use board::{Board, BoardTooLarge};
use edge::Edge;

/// The most passes between two updates of the bounds and spaceships. The board has padding for no more.
const MAX_PASSES_PER_UPDATE: u64 = board::RESIZE_INTERVAL / HALO as u64;

/// The empty rows or columns required behind a spaceship before it is removed. This leaves the other
/// cells room to grow for one pass.
const ESCAPE_GAP: i64 = MIN_SEPARATION + HALO as i64;

/// In a pattern with no side longer than this, only a spaceship with an edge to itself is removed, which is quick to
/// test. In a larger one, spaceships that fly together would keep each other on the board, and it would grow without end.
const MAX_SIDE_FOR_LONE_SHIPS: i64 = 160;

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

/// A saved state of a [`BoardEngine`]. Saving into it again reuses its allocations.
#[derive(Clone, Default)]
pub(crate) struct SavedBoard {
    frame: Frame,
    population: u64,
    ships: Vec<Spaceship<Phases>>,
    bounds: Option<Box2>,
    parity: u64,
}

impl SmallEngine {
    pub(crate) fn new(rule: &BinaryRule, generation: u64, cells: &Cells) -> Result<Self, LimitError> {
        match BoardEngine::new(rule, generation, cells) {
            Some(engine) => Ok(Self::Board(Box::new(engine))),
            None => Self::on_tiles(rule, generation, cells),
        }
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
    /// `None` if the cells are too far apart for a board.
    pub(crate) fn new(rule: &BinaryRule, generation: u64, cells: &Cells) -> Option<Self> {
        let board = Board::around(&cells.bounds_2d().unwrap_or_default()).ok()?;
        let mut engine = Self::empty(rule, simd::level(), board);
        engine.restart(generation, cells)?;
        Some(engine)
    }

    fn empty(rule: &BinaryRule, level: Level, board: Board) -> Self {
        Self {
            rule: rule.clone(),
            parity: 0,
            level,
            board,
            ships: Vec::new(),
            bounds: None,
            generations_until_update: 0,
        }
    }

    /// Starts again from other cells, on the same board if they fit. `None` if they fit on no board.
    pub(crate) fn restart(&mut self, generation: u64, cells: &Cells) -> Option<()> {
        self.clear();
        let bounds = cells.bounds_2d();
        if let Some(bounds) = bounds.as_ref().filter(|bounds| !self.board.has_room_for(bounds)) {
            self.board = Board::around(bounds).ok()?;
        }
        for word in cells.words() {
            self.board.toggle(word.x, word.y, word.bits);
        }
        self.bounds = bounds;
        self.parity = self.rule.parity(generation);
        Some(())
    }

    fn clear(&mut self) {
        self.board.clear(self.loose_bounds().as_ref());
        self.ships.clear();
        self.bounds = None;
        self.generations_until_update = 0;
    }

    /// Saves the state without the empty part of the board, which is least just after an [update](Self::update).
    pub(crate) fn save(&self, saved: &mut SavedBoard) {
        saved.bounds = self.loose_bounds();
        self.board.capture(saved.bounds.as_ref(), &mut saved.frame);
        saved.population = self.board.population();
        saved.ships.clone_from(&self.ships);
        saved.parity = self.parity;
    }

    /// Goes back to a state that was saved since the last start.
    pub(crate) fn restore(&mut self, saved: &SavedBoard) {
        self.clear();
        self.board.paste(&saved.frame, saved.population);
        self.ships.clone_from(&saved.ships);
        self.bounds.clone_from(&saved.bounds);
        self.parity = saved.parity;
    }

    /// The box around the cells on the board, as of the last update.
    pub(crate) fn bounds(&self) -> Option<Box2> {
        self.bounds.clone()
    }

    /// Copies the cells on the board within `area`.
    pub(crate) fn capture(&self, area: Option<&Box2>, frame: &mut Frame) {
        self.board.capture(area, frame);
    }

    /// Whether every cell of a frame that was captured since the last start is on the board now.
    pub(crate) fn has_all_of(&self, frame: &Frame) -> bool {
        self.board.has_all_of(frame)
    }

    /// The rows of each spaceship that is off the board, as `(x, y, bits)`.
    pub(crate) fn removed_ships(&self) -> impl Iterator<Item = impl Iterator<Item = (i64, i64, u64)>> {
        self.ships.iter().map(Spaceship::rows)
    }

    pub(crate) fn is_live(&self, x: i64, y: i64) -> bool {
        let has_cell = |(left, row, bits): (i64, i64, u64)| {
            row == y && (0..64).contains(&(x - left)) && bits >> (x - left) & 1 == 1
        };
        self.board.is_live(x, y) || self.removed_ships().flatten().any(has_cell)
    }

    /// Runs `remaining` generations. Returns how many were not run because the pattern outgrew the board.
    #[inline]
    pub(crate) fn run(&mut self, mut remaining: u64) -> u64 {
        while remaining > 0 {
            let generations = remaining.min(HALO as u64);
            if self.generations_until_update < generations && self.update().is_err() {
                break;
            }
            let pass =
                Pass { generations: generations as usize, ..Pass::full(&self.rule, self.parity, self.level) };
            if self.board.is_new_kind(pass)
                && let Some(bounds) = self.loose_bounds()
            {
                self.board.mark_live_cells(&bounds);
            }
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

    #[inline]
    pub(crate) fn population(&self) -> u64 {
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

    fn checkpoint(&self) -> Checkpoint {
        let mut saved = SavedBoard::default();
        self.save(&mut saved);
        self.checkpoint_of(saved)
    }

    /// A checkpoint of a state that was saved since the last start.
    pub(crate) fn checkpoint_of(&self, saved: SavedBoard) -> Checkpoint {
        let (rule, level) = (self.rule.clone(), self.level);
        Box::new(move || {
            let mut engine = Self::empty(&rule, level, Board::to_hold(&saved.frame));
            engine.restore(&saved);
            Box::new(SmallEngine::Board(Box::new(engine)))
        })
    }

    /// A box that contains every cell now on the board, but may be larger than the bounding box.
    fn loose_bounds(&self) -> Option<Box2> {
        [self.bounds.clone(), self.board.dirty_bounds()].into_iter().flatten().reduce(union)
    }

    /// Recomputes the bounding box, removes and reinserts spaceships, resizes the board, and schedules
    /// the next update, which is at least a full pass away.
    pub(crate) fn update(&mut self) -> Result<(), BoardTooLarge> {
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

    /// Removes the spaceships at the edges of the bounding box.
    fn remove_escaping_ships(&mut self, previous_bounds: Option<&Box2>) {
        for edge in Edge::ALL {
            // An escaping spaceship pushes the edge outwards, so the other edges need no search.
            let position = |bounds: &Box2| edge.outward_position(bounds);
            let has_moved_out = self.bounds.as_ref().map(position) > previous_bounds.map(position);
            while has_moved_out && let Some(ship) = self.find_escaping_ship(edge) {
                toggle_ship(&mut self.board, &ship);
                self.ships.push(ship);
                self.bounds = self.bounds.as_ref().and_then(|bounds| self.board.bounds_in(bounds));
            }
        }
    }

    /// A spaceship at `edge` of the bounding box. If it is too near other cells, it will be reinserted at once.
    fn find_escaping_ship(&self, edge: Edge) -> Option<Spaceship<Phases>> {
        let bounds = self.bounds.as_ref().filter(|_| self.ships.len() < MAX_SHIPS)?;
        let mut area = edge.band(bounds, 0..Phases::MAX_SIDE);
        if bounds.iter().any(|side| side.end - side.start > MAX_SIDE_FOR_LONE_SHIPS) {
            let [columns, rows] = self.board.bounds_in(&edge.band(bounds, 0..1))?;
            area = [columns.start, rows.start]
                .map(|start| start - Phases::MAX_SIDE..start + Phases::MAX_SIDE + 1);
        } else if self.board.has_cells_in(&edge.band(bounds, Phases::MAX_SIDE..Phases::MAX_SIDE + ESCAPE_GAP))
        {
            return None;
        }
        let extent = self.board.bounds_in(&area)?;
        let pass = Pass::full(&self.rule, self.parity, self.level);
        let ship = Spaceship::identify(&extent, |y| self.board.row(extent[0].clone(), y), pass)?;
        // Removed spaceships are not checked against each other again, so they must never meet.
        self.ships.iter().all(|other| ship.never_meets(other)).then_some(ship)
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
