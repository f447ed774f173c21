//! The search for still lifes, oscillators and spaceships.

mod answers;
mod constraints;
mod goal;
mod known_cells;
mod region;
mod row_rule;
mod strip;
mod sweep;
mod whole_rows;

pub(crate) use answers::Answers;
pub(crate) use constraints::build_model;
pub(crate) use goal::Goal;
use life_core::geometry::Cuboid;
use life_core::{Grid, Point, Rule, Tiling};
pub(crate) use region::Region;
pub(crate) use strip::Strip;
pub(crate) use whole_rows::build_row_model;

use crate::error::{MAX_CELLS, MAX_GENERATIONS, SearchError};
use crate::known::Known;
use crate::model::SearchRule;
use crate::position::{AXES, Position, add, along};
use crate::symmetry::Symmetry;

/// A box is large if its shortest side is at least this long...
const LARGE_SIDE: i64 = 12;
/// ...and that side times the period is more than this. Without tables, a search of all of it seldom ends.
const LARGE_BREADTH: i64 = 32;
/// A smaller box is this many times as long as it is wide, if the move is along one axis.
const SHIP_ASPECT: u64 = 3;

/// Describes the still lifes, oscillators or spaceships to search for.
///
/// An answer has cells, and lies in the box in generations 0 to `period - 1`. Generation `period`, and no earlier one,
/// is a copy of generation 0, and it lies `displacement` further on. Answers that differ only in position or phase
/// count as one, unless some cells are [known](Self::known).
#[derive(Clone, Debug)]
pub struct Periodic {
    rule: Rule,
    extent: Extent,
    period: u64,
    displacement: Point,
    symmetry: Symmetry,
    known: Option<Known>,
}

#[derive(Clone, Copy, Debug)]
enum Extent {
    Box([u64; 3]),
    Width(u64),
}

impl Periodic {
    /// Still lifes in a box of this width, height and depth, whose first cell is the origin.
    /// The depth is 1 unless the rule is three-dimensional.
    pub fn new(rule: Rule, sides: [u64; 3]) -> Self {
        let (displacement, symmetry) = Default::default();
        Self { rule, extent: Extent::Box(sides), period: 1, displacement, symmetry, known: None }
    }

    /// Spaceships of any length, which take up at most `width` cells across their move. The move must be along one
    /// axis, and the line of a `mirror` or a `gutter` follows it.
    pub fn of_width(rule: Rule, width: u64) -> Self {
        Self { extent: Extent::Width(width), ..Self::new(rule, [0; 3]) }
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

    /// Requires these cells. Answers then stay where the picture has them, and every way to fill it is an answer.
    /// In a search [of one width](Self::of_width), the picture is the ship's front, in the middle of that width.
    pub fn known(self, known: Known) -> Self {
        Self { known: Some(known), ..self }
    }

    /// Refuses a search that is meaningless or too large.
    pub(crate) fn check(&self) -> Result<Goal, SearchError> {
        let rule = SearchRule::new(&self.rule)?;
        if self.rule.grid() != Grid::Infinite || !rule.keeps_space_empty() {
            return Err(SearchError::Grid);
        }
        let (sides, open_axis) = self.sides()?;
        self.check_dimensions(sides)?;
        self.check_motion(&rule)?;
        let sides = sides.map(|side| side.min(MAX_CELLS as u64 + 1) as i64);
        // Any longer move takes a pattern out of reach of its box, and would overflow in later sums.
        let displacement = Position::from(self.displacement).map(|step| step.clamp(-MAX_CELLS, MAX_CELLS));
        let across = usize::from(open_axis == Some(0));
        let fitted = self.symmetry.fit(sides, self.rule.tiling(), across);
        let mut goal = Goal {
            rule,
            bounds: Cuboid::at_origin(fitted),
            open_axis,
            period: self.period as i64,
            displacement,
            transforms: self.symmetry.transforms(fitted, self.rule.tiling(), across),
            has_gutter: self.symmetry.has_gutter,
            glide: None,
            known: self.known.clone(),
            known_origin: [0; 3],
        };
        self.check_size(&goal, sides)?;
        self.check_symmetry(&mut goal)?;
        if let Some(known) = &self.known {
            goal.known_origin = self.place_known(&goal, known)?;
        }
        Ok(goal)
    }

    /// The sides of the box, and the axis along which it is open. Its side there is 1.
    fn sides(&self) -> Result<([u64; 3], Option<usize>), SearchError> {
        let width = match self.extent {
            Extent::Box(sides) => return Ok((sides, None)),
            Extent::Width(width) => width,
        };
        let axis = self.axis_of_move().ok_or(SearchError::Direction)?;
        let is_across = |own: usize| own != axis && own < self.rule.tiling().dimensions();
        Ok((AXES.map(|own| if is_across(own) { width } else { 1 }), Some(axis)))
    }

    /// The axis of the move, if it is along just one.
    fn axis_of_move(&self) -> Option<usize> {
        let displacement = Position::from(self.displacement);
        let axis = displacement.iter().position(|&distance| distance != 0)?;
        (displacement == along(axis, displacement[axis])).then_some(axis)
    }

    fn check_dimensions(&self, sides: [u64; 3]) -> Result<(), SearchError> {
        let dimensions = self.rule.tiling().dimensions();
        let in_words = match self.rule.tiling() {
            Tiling::Line => "one dimension",
            Tiling::Cubic => "three dimensions",
            _ => "two dimensions",
        };
        let displacement = Position::from(self.displacement);
        let known_sides = self.known.as_ref().map_or([1; 3], Known::sides);
        let is_flat = |axis: usize| sides[axis] == 1 && known_sides[axis] == 1 && displacement[axis] == 0;
        let fits = |axis: usize| if axis < dimensions { sides[axis] > 0 } else { is_flat(axis) };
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

    /// Along an open axis, only the rows that a search holds at one time count.
    fn check_size(&self, goal: &Goal, mut sides: Position) -> Result<(), SearchError> {
        if let Some(axis) = goal.open_axis {
            let (range, distance) = (goal.rule.range[axis], goal.displacement[axis].abs());
            let window = 2 * range + distance * goal.rule.history_len() / goal.period;
            let known = self.known.as_ref().map_or(0, |known| {
                let generations = known.cells().last().map_or(0, |(_, generation, _)| generation);
                known.sides()[axis] as i64 + goal.period * range + generations * distance / goal.period
            });
            sides[axis] = 3 * window + known;
        }
        let cells = Cuboid::at_origin(sides).widened(goal.rule.range).volume().saturating_mul(goal.period);
        if cells > MAX_CELLS { Err(SearchError::Size) } else { Ok(()) }
    }

    fn check_symmetry(&self, goal: &mut Goal) -> Result<(), SearchError> {
        if self.symmetry.glides {
            let has_half = self.period.is_multiple_of(2 * goal.rule.local.cycle());
            goal.glide = Some(goal.find_glide().filter(|_| has_half).ok_or(SearchError::Glide)?);
        }
        if !goal.transforms.iter().all(|&transform| goal.rule_has(transform)) {
            return Err(SearchError::RuleSymmetry(self.symmetry));
        }
        if !goal.keeps_symmetry(goal.displacement) || !goal.open_axis.is_none_or(|axis| goal.keeps_rows(axis))
        {
            return Err(SearchError::MoveSymmetry(self.symmetry));
        }
        Ok(())
    }

    /// Where the first known cell is in the box.
    fn place_known(&self, goal: &Goal, known: &Known) -> Result<Position, SearchError> {
        if let Some((.., state)) = known.cells().find(|&(.., state)| u16::from(state) >= self.rule.states()) {
            return Err(SearchError::KnownState(state));
        }
        let room = AXES.map(|axis| match goal.open_axis {
            Some(open) if open == axis => 0,
            _ => goal.bounds.sides()[axis] - known.sides()[axis] as i64,
        });
        let middle = room.map(|room| room.div_euclid(2));
        let origin = match goal.open_axis {
            None => [0; 3],
            Some(_) if goal.rule.local.allows_shift(middle.into()) => middle,
            Some(_) => middle.map(|distance| distance & !1),
        };
        if goal.has_symmetry() && origin.map(|distance| 2 * distance) != room {
            return Err(SearchError::KnownSymmetry(self.symmetry));
        }
        let mut live = known.cells().filter(|&(_, generation, state)| generation == 0 && state != 0);
        if goal.open_axis.is_some() && !live.all(|(position, ..)| goal.contains(add(position, origin))) {
            return Err(SearchError::KnownWidth);
        }
        Ok(origin)
    }

    /// For a large box with no known cells: the smaller boxes to try first, each with its place in the large one.
    pub(crate) fn smaller_boxes(&self, goal: &Goal) -> Vec<(Goal, Position)> {
        let (sides, shortest) = (goal.bounds.sides(), goal.shortest_side());
        let is_large = shortest >= LARGE_SIDE && shortest * goal.period > LARGE_BREADTH;
        if !is_large || goal.known.is_some() || AXES.into_iter().any(|axis| goal.table_width(axis).is_some())
        {
            return Vec::new();
        }
        let smaller = |width: i64| {
            let length =
                |axis| if self.axis_of_move() == Some(axis) { SHIP_ASPECT as i64 * width } else { width };
            // Equal margins keep the centre of a symmetry in its place.
            let margins = AXES.map(|axis| (sides[axis] - length(axis)).max(0) / 2);
            let sides = AXES.map(|axis| (sides[axis] - 2 * margins[axis]) as u64);
            let place = if goal.has_symmetry() { margins } else { [0; 3] };
            let inner = Self { extent: Extent::Box(sides), ..self.clone() }.check().ok()?;
            goal.rule.local.allows_shift(place.into()).then_some((inner, place))
        };
        (3..shortest - 1).step_by(2).filter_map(smaller).collect()
    }

    /// A text that differs between any two searches.
    pub(crate) fn description(&self) -> String {
        let Self { rule, period, symmetry, .. } = self;
        let [x, y, z] = self.displacement.into();
        let [width, height, depth] = match self.extent {
            Extent::Box(sides) => sides,
            Extent::Width(width) => [width, 0, 0],
        };
        let mut text = format!("{rule} {period} {x},{y},{z} {width}x{height}x{depth} {symmetry}");
        if let Some(known) = &self.known {
            let [width, height, depth] = known.sides();
            text += &format!(" {width}x{height}x{depth}");
            text.extend(
                known
                    .cells()
                    .map(|([x, y, z], generation, state)| format!(" {x},{y},{z},{generation}={state}")),
            );
        }
        text
    }
}
