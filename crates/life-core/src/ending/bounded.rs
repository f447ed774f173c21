//! How a pattern ends on a bounded grid, where only an exact repeat counts.

use rustc_hash::FxHashMap;

use super::apgcode::Apgcode;
use super::ash::Ash;
use super::object::Catalogue;
use super::verdict::{End, Ending, Limits};
use crate::cells::Cells;
use crate::engine::{self, Engine, WordGrid};
use crate::limits::LimitError;
use crate::rule::Rule;

/// When the codes of this many final boards are known, they are forgotten.
const MAX_CODES: usize = 1 << 16;

/// A game in progress.
trait Game: Sized {
    fn step(&mut self) -> Result<(), LimitError>;
    fn fork(&self) -> Self;
    fn population(&self) -> u64;
    fn equals(&self, other: &Self) -> Result<bool, LimitError>;
}

/// Brent's search for a cycle. Gives the ending, and the game at its generation.
fn play<G: Game>(start: G, limits: Limits) -> Result<(Ending, G), LimitError> {
    let most = start.population().saturating_add(limits.growth);
    let undecided = |game: G, generation| (Ending::new(End::Undecided, generation, game.population()), game);

    // The tortoise waits twice as long at each stop, and the last stop is the limit.
    let (mut tortoise, mut hare) = (start.fork(), start.fork());
    let (mut stop, mut period) = (0, 0);
    loop {
        hare.step()?;
        period += 1;
        if hare.equals(&tortoise)? {
            break;
        } else if stop == limits.generations {
            if period >= stop {
                return Ok(undecided(tortoise, stop));
            }
        } else if hare.population() > most {
            return Ok(undecided(hare, stop + period));
        } else if period > stop || stop + period == limits.generations {
            (tortoise, stop, period) = (hare.fork(), stop + period, 0);
        }
    }

    let (mut ahead, mut game, mut generation) = (start.fork(), start, 0);
    (0..period).try_for_each(|_| ahead.step())?;
    while !game.equals(&ahead)? {
        game.step()?;
        ahead.step()?;
        generation += 1;
    }
    Ok((Ending::repeat(generation, game.population(), period), game))
}

/// The code of a final board, if it would do the same with no edges. A code says nothing of a grid, so
/// one for a pattern that leans on an edge or crosses one would name something else.
fn code(cells: &Cells, period: u64, catalogue: &mut Catalogue) -> Result<Option<Apgcode>, LimitError> {
    let free = engine::for_watching(&catalogue.rule, cells)?;
    let mut later = free.fork();
    for _ in 0..period {
        later.step(1)?;
        if later.population() > cells.population().saturating_mul(64) {
            return Ok(None);
        }
    }
    if later.cells()? != *cells {
        return Ok(None);
    }
    let Some(ash) = Ash::of(&*free, period, catalogue)? else { return Ok(None) };
    Ok(Some(ash.ending(0, cells.population())?)
        .filter(|free| free.period == Some(period))
        .and_then(|free| free.apgcode))
}

pub(super) fn classify(
    rule: &Rule,
    cells: &Cells,
    limits: Limits,
    catalogue: &mut Catalogue,
) -> Result<Ending, LimitError> {
    let (mut ending, last) = play(Large::new(engine::for_watching(rule, cells)?), limits)?;
    if let Some(period) = ending.period {
        ending.apgcode = code(&last.engine.cells()?, period, catalogue)?;
    }
    Ok(ending)
}

/// A game on any grid. Its cells are looked at only when populations are equal.
struct Large {
    engine: Box<dyn Engine>,
    population: u64,
}

impl Large {
    fn new(engine: Box<dyn Engine>) -> Self {
        Self { population: engine.population(), engine }
    }
}

impl Game for Large {
    fn step(&mut self) -> Result<(), LimitError> {
        self.engine.step(1)?;
        self.population = self.engine.population();
        Ok(())
    }

    fn fork(&self) -> Self {
        Self { engine: self.engine.fork(), ..*self }
    }

    fn population(&self) -> u64 {
        self.population
    }

    fn equals(&self, other: &Self) -> Result<bool, LimitError> {
        Ok(self.population == other.population && self.engine.cells()? == other.engine.cells()?)
    }
}

/// A game on a grid that fits in a word.
#[derive(Clone, Copy)]
struct Small<'a> {
    grid: &'a WordGrid,
    board: u64,
}

impl Small<'_> {
    /// Most games are so short that it is quickest to keep every board. `None` if this one is not.
    fn play_short(mut self, limits: Limits) -> Option<(Ending, Self)> {
        const SHORT: usize = 24;
        if limits.generations.min(limits.growth) < u64::BITS.into() {
            return None;
        }
        let mut boards = [0; SHORT];
        for now in 0..SHORT {
            if let Some(first) = boards[..now].iter().rposition(|&board| board == self.board) {
                return Some((Ending::repeat(first as u64, self.population(), (now - first) as u64), self));
            }
            (boards[now], self.board) = (self.board, self.grid.step(self.board));
        }
        None
    }
}

impl Game for Small<'_> {
    fn step(&mut self) -> Result<(), LimitError> {
        self.board = self.grid.step(self.board);
        Ok(())
    }

    fn fork(&self) -> Self {
        *self
    }

    fn population(&self) -> u64 {
        self.board.count_ones().into()
    }

    fn equals(&self, other: &Self) -> Result<bool, LimitError> {
        Ok(self.board == other.board)
    }
}

/// Games on one grid that fits in a word. Millions of them end on the same few boards.
pub(super) struct SmallGames {
    grid: WordGrid,
    codes: FxHashMap<u64, Option<Apgcode>>,
}

impl SmallGames {
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        Some(Self { grid: WordGrid::new(rule.transition(), rule.grid())?, codes: FxHashMap::default() })
    }

    pub(super) fn classify(
        &mut self,
        cells: &Cells,
        limits: Limits,
        catalogue: &mut Catalogue,
    ) -> Result<Ending, LimitError> {
        let start = Small { grid: &self.grid, board: self.grid.board(cells) };
        let (mut ending, Small { board, .. }) =
            start.play_short(limits).map_or_else(|| play(start, limits), Ok)?;
        let Some(period) = ending.period else { return Ok(ending) };
        if let Some(known) = self.codes.get(&board) {
            return Ok(Ending { apgcode: known.clone(), ..ending });
        }
        if self.codes.len() == MAX_CODES {
            self.codes.clear();
        }
        ending.apgcode = code(&self.grid.cells(board)?, period, catalogue)?;
        self.codes.insert(board, ending.apgcode.clone());
        Ok(ending)
    }
}
