//! One picture's worth of a run: what to draw, and the memory of earlier frames that can colour it.

use std::cmp::Ordering;
use std::iter;
use std::sync::Arc;

use life_core::{BigUint, Cells, LimitError, Pattern, Point, Run};

use crate::options::Colouring;
use crate::render::viewport::{Extent, listed};

/// The ages that have colours of their own.
pub(crate) const AGES: u8 = 30;
/// The frames for which a trail lasts.
pub(crate) const TRAIL: u8 = 20;

pub(crate) struct Frame {
    pub(crate) pattern: Pattern,
    /// What is drawn, if it is not the pattern's own cells: their ages or trails, a space-time diagram, or an overview.
    pub(crate) shown: Option<Arc<Cells>>,
    /// Nothing below this row is drawn.
    pub(crate) last_row: i64,
    pub(crate) extent: Extent,
}

impl Frame {
    pub(crate) fn new(pattern: Pattern, shown: Option<Arc<Cells>>, extent: Extent) -> Self {
        Self { pattern, shown, last_row: i64::MAX, extent }
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        self.shown
            .as_deref()
            .unwrap_or(listed(&self.pattern))
            .runs()
            .take_while(|run| run.start.y <= self.last_row)
    }

    pub(crate) fn caption(&self) -> String {
        caption(self.pattern.generation(), &self.pattern.population())
    }
}

pub(crate) fn caption(generation: &BigUint, population: &BigUint) -> String {
    format!("generation {}, population {}", short(generation), short(population))
}

/// A number in full, or if it is long as its first digits and a power of ten.
pub(crate) fn short(number: &BigUint) -> String {
    match number.to_string() {
        digits if digits.len() <= 15 => digits,
        digits => format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1),
    }
}

/// Turns the cells of each frame in turn into cells whose states are ages or trails.
pub(crate) struct Memory {
    colouring: Colouring,
    last: Arc<Cells>,
}

impl Memory {
    pub(crate) fn new(colouring: Colouring) -> Self {
        Self { colouring, last: Arc::default() }
    }

    /// `None` if cells are coloured by their own states.
    pub(crate) fn recolour(&mut self, cells: &Cells) -> Result<Option<Arc<Cells>>, LimitError> {
        let colouring = self.colouring;
        let next = |before: u8, is_live: bool| match (colouring, is_live) {
            (Colouring::Age, true) => (before + 1).min(AGES),
            (_, true) => 1,
            (Colouring::Trails, false) if before <= TRAIL => before + 1,
            _ => 0,
        };
        if colouring == Colouring::State {
            return Ok(None);
        }
        let (mut old, mut new) = (self.last.states().peekable(), cells.points().peekable());
        let key = |point: &Point| (point.z, point.y, point.x);
        let merged = iter::from_fn(move || {
            let order = match (old.peek(), new.peek()) {
                (Some((old, _)), Some(new)) => key(old).cmp(&key(new)),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (old, new) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
            Some((new.or(old.map(|old| old.0))?, next(old.map_or(0, |old| old.1), new.is_some())))
        });
        self.last = Arc::new(Cells::from_states(merged)?);
        Ok(Some(self.last.clone()))
    }
}
