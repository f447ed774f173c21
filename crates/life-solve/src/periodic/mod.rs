//! The search for still lifes, oscillators and spaceships.

mod answers;
mod constraints;
mod region;
mod whole_rows;

pub(crate) use answers::Answers;
pub(crate) use constraints::build_model;
use life_core::geometry::{CentredTransform, Cuboid};
use life_core::{Grid, Point, Rule, Tiling};
pub(crate) use region::Region;
pub(crate) use whole_rows::build_row_model;

use crate::error::{MAX_CELLS, MAX_GENERATIONS, SearchError};
use crate::model::SearchRule;
use crate::position::{AXES, Position, add, along, scale};
use crate::row_model::MAX_WIDTH;
use crate::symmetry::Symmetry;

/// Describes the still lifes, oscillators or spaceships to search for.
///
/// An answer has cells, and lies in the box in generations 0 to `period - 1`. Generation `period`, and no earlier one,
/// is a copy of generation 0, and it lies `displacement` further on. Answers that differ only in position or phase
/// count as one.
#[derive(Clone, Debug)]
pub struct Periodic {
    rule: Rule,
    sides: [u64; 3],
    period: u64,
    displacement: Point,
    symmetry: Symmetry,
}

impl Periodic {
    /// Still lifes in a box of this width, height and depth, whose first cell is the origin.
    /// The depth is 1 unless the rule is three-dimensional.
    pub fn new(rule: Rule, sides: [u64; 3]) -> Self {
        Self { rule, sides, period: 1, displacement: Point::default(), symmetry: Symmetry::default() }
    }

    /// Sets the least period.
    pub fn period(self, period: u64) -> Self {
        Self { period, ..self }
    }

    /// Sets how far an answer moves in one period.
    pub fn displacement(self, displacement: Point) -> Self {
        Self { displacement, ..self }
    }

    /// Requires a symmetry about the middle of the box. The box shrinks if the symmetry needs an odd, even or
    /// equal width and height.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// Refuses a search that is meaningless or too large.
    pub(crate) fn check(&self) -> Result<Goal, SearchError> {
        let rule = SearchRule::new(&self.rule)?;
        if self.rule.grid() != Grid::Infinite || !rule.keeps_space_empty() {
            return Err(SearchError::Grid);
        }
        self.check_dimensions()?;
        self.check_motion(&rule)?;
        let sides = self.sides.map(|side| side.min(MAX_CELLS as u64 + 1) as i64);
        let period = self.period as i64;
        if Cuboid::at_origin(sides).widened(rule.range).volume().saturating_mul(period) > MAX_CELLS {
            return Err(SearchError::Size);
        }
        let sides = self.symmetry.fit(sides, self.rule.tiling());
        // Any longer move takes a pattern out of reach of its box, and would overflow in later sums.
        let displacement = Position::from(self.displacement).map(|step| step.clamp(-MAX_CELLS, MAX_CELLS));
        let transforms = self.symmetry.transforms(sides, self.rule.tiling());
        let goal = Goal { rule, bounds: Cuboid::at_origin(sides), period, displacement, transforms };
        if !goal.transforms.iter().all(|&transform| goal.rule_has(transform)) {
            return Err(SearchError::RuleSymmetry(self.symmetry));
        }
        if !goal.keeps_symmetry(displacement) {
            return Err(SearchError::MoveSymmetry(self.symmetry));
        }
        Ok(goal)
    }

    fn check_dimensions(&self) -> Result<(), SearchError> {
        let (dimensions, in_words) = match self.rule.tiling() {
            Tiling::Line => (1, "one dimension"),
            Tiling::Cubic => (3, "three dimensions"),
            _ => (2, "two dimensions"),
        };
        let displacement = Position::from(self.displacement);
        let is_flat = |axis: usize| self.sides[axis] == 1 && displacement[axis] == 0;
        let fits = |axis: usize| if axis < dimensions { self.sides[axis] > 0 } else { is_flat(axis) };
        if AXES.into_iter().all(fits) { Ok(()) } else { Err(SearchError::Dimensions(in_words)) }
    }

    fn check_motion(&self, rule: &SearchRule) -> Result<(), SearchError> {
        if !(1..=MAX_GENERATIONS).contains(&self.period) {
            Err(SearchError::Generations)
        } else if !self.period.is_multiple_of(rule.local.cycle()) {
            Err(SearchError::OddPeriod)
        } else if !rule.local.allows_shift(self.displacement) {
            let allows_diagonal = rule.local.allows_shift(Point::new(1, 1));
            Err(SearchError::Parity(if allows_diagonal { "x + y" } else { "both x and y" }))
        } else {
            Ok(())
        }
    }
}

/// A position and a generation.
type Cell = (Position, i64);

/// A [`Periodic`] that has been checked.
pub(crate) struct Goal {
    pub(crate) rule: SearchRule,
    bounds: Cuboid,
    period: i64,
    displacement: Position,
    /// The required symmetry's group, without the identity.
    transforms: Vec<CentredTransform>,
}

impl Goal {
    /// The cell in generations 0 to `period - 1` that an answer makes equal to this one.
    fn wrap(&self, (position, generation): Cell) -> Cell {
        let periods = generation.div_euclid(self.period);
        (add(position, scale(self.displacement, -periods)), generation.rem_euclid(self.period))
    }

    /// A position and its images under the required symmetry, some of which may be equal.
    fn images(&self, position: Position) -> impl Iterator<Item = Position> {
        [position].into_iter().chain(self.transforms.iter().map(move |transform| transform.apply(position)))
    }

    fn rule_has(&self, transform: CentredTransform) -> bool {
        self.rule.local.is_invariant_under(|point| transform.apply(point.into()).into())
    }

    fn keeps_symmetry(&self, shift: Position) -> bool {
        self.transforms.iter().all(|transform| transform.keeps(shift))
    }

    /// Whether an answer that is moved by `shift` still evolves as before and has the required symmetry.
    fn allows_shift(&self, shift: Position) -> bool {
        self.rule.local.allows_shift(shift.into()) && self.keeps_symmetry(shift)
    }

    /// The number of variables in a row across `axis`, if such rows suit the tables of the row search. That takes a
    /// two-state 3x3 rule, a speed along `axis` below one cell a generation, and no symmetry but a mirror line along it.
    fn table_width(&self, axis: usize) -> Option<i64> {
        let rule = &self.rule;
        let is_plain_3x3 = matches!(rule.local.rule().tiling(), Tiling::Square | Tiling::Hexagonal)
            && rule.range.iter().all(|&range| range <= 1)
            && rule.local.cycle() == 1
            && rule.history_len() == 1;
        if !is_plain_3x3 || !(1..self.period).contains(&self.displacement[axis].abs()) {
            return None;
        }
        let across = 1 - axis;
        let length = self.bounds.sides()[across];
        let reverses_rows = |flip: CentredTransform| {
            flip.keeps(along(axis, 1)) && flip.apply(along(across, 1)) == along(across, length - 2)
        };
        let width = match self.transforms[..] {
            [] => length,
            [flip] if reverses_rows(flip) => (length + 1) / 2,
            _ => return None,
        };
        (width <= MAX_WIDTH.into() && self.displacement[across].abs() <= self.period).then_some(width)
    }

    /// The part of the displacement that belongs to `generations`, if an answer could repeat after that many.
    fn shift_after(&self, generations: i64) -> Option<Position> {
        let scaled = scale(self.displacement, generations);
        let shift = scaled.map(|distance| distance / self.period);
        let is_whole =
            scale(shift, self.period) == scaled && generations % self.rule.local.cycle() as i64 == 0;
        (is_whole && self.allows_shift(shift)).then_some(shift)
    }
}
