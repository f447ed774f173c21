//! The turns and mirrors of each tiling, as they move the cells of its array.

use super::{Axis, Edit, EditError, impossible};
use crate::cells::Cells;
use crate::geometry::Point;
use crate::rule::{Grid, Lattice, Rule, Tiling};
use crate::storage::CellStorage;

type Step = fn([i64; 3]) -> [i64; 3];

/// Steps in order, and then a move.
pub(super) struct Transform {
    steps: Vec<Step>,
    then: Point,
}

/// Triangles, a sixth of a turn clockwise: a third the other way, and then a half.
fn turn_triangles([x, y, z]: [i64; 3]) -> [i64; 3] {
    [(x - y).div_euclid(2) - y, (x + y + 1).div_euclid(2) - 1, z]
}

impl Transform {
    /// `edit` is a turn or a mirror.
    pub(super) fn of(edit: &Edit, rule: &Rule) -> Result<Self, EditError> {
        let tiling = rule.tiling();
        // Margolus blocks are mirrored between cells, and so are pentagons turned.
        let is_between = rule.lattice() == Lattice::Even;
        let steps: Vec<Step> = match (edit, tiling) {
            (&Edit::Turn(axis, degrees), _) => {
                let (least, step): (i64, Step) = match (tiling, axis) {
                    (Tiling::Cubic, Axis::X) => (90, |[x, y, z]| [x, -z, y]),
                    (Tiling::Cubic, Axis::Y) => (90, |[x, y, z]| [z, y, -x]),
                    (_, Axis::X | Axis::Y) => return impossible("a flat pattern turns only about z"),
                    (Tiling::Hexagonal, _) => (60, |[x, y, z]| [x - y, x, z]),
                    (Tiling::Triangular, _) => (60, turn_triangles),
                    (Tiling::Line, _) => (180, |[x, y, z]| [-x, y, z]),
                    _ if is_between => (90, |[x, y, z]| [-1 - y, x, z]),
                    _ => (90, |[x, y, z]| [-y, x, z]),
                };
                if degrees % least != 0 {
                    return impossible(format!(
                        "on {}, a turn is a multiple of {least} degrees",
                        tiling.cells_in_words()
                    ));
                }
                vec![step; (degrees.rem_euclid(360) / least) as usize]
            }
            (Edit::Flip(Axis::Z), Tiling::Cubic) => vec![|[x, y, z]| [x, y, -z]],
            (Edit::Flip(Axis::Z), _) => return impossible("a flat pattern has no z to flip"),
            (Edit::Flip(_), Tiling::Pentagonal) => {
                return impossible("Cairo pentagons have only diagonal mirrors");
            }
            (Edit::Flip(Axis::X), Tiling::Hexagonal) => vec![|[x, y, z]| [y - x, y, z]],
            (Edit::Flip(Axis::X), _) if is_between => vec![|[x, y, z]| [-1 - x, y, z]],
            (Edit::Flip(Axis::X), _) => vec![|[x, y, z]| [-x, y, z]],
            (_, Tiling::Line) => return impossible("a 1D pattern flips only along x"),
            (Edit::Flip(_), Tiling::Hexagonal) => vec![|[x, y, z]| [x - y, -y, z]],
            (Edit::Flip(_), _) if is_between || tiling == Tiling::Triangular => {
                vec![|[x, y, z]| [x, -1 - y, z]]
            }
            (Edit::Flip(_), _) => vec![|[x, y, z]| [x, -y, z]],
            (_, Tiling::Triangular) => vec![|[x, y, z]| [x, -1 - y, z], turn_triangles],
            (_, Tiling::Pentagonal) => vec![|[x, y, z]| [y - 1, x - 1, z], |[x, y, z]| [x, y + 2, z]],
            _ => vec![|[x, y, z]| [y, x, z]],
        };
        Self { steps, then: Point::default() }.onto(rule)
    }

    /// The same with the move that takes a bounded grid back onto itself.
    fn onto(self, rule: &Rule) -> Result<Self, EditError> {
        let (spans, mut then) = (rule.grid().axes(), [0; 3]);
        if rule.grid() == Grid::Infinite {
            return Ok(self);
        }
        let refusal =
            || impossible("the grid does not have that symmetry; --grid infinite sets the pattern free");
        let (Some(axes), origin) = (self.axes(), <[i64; 3]>::from(self.apply(Point::default()))) else {
            return refusal();
        };
        for (axis, (from, is_reversed)) in axes.into_iter().enumerate() {
            let span = spans[axis];
            if span.length != spans[from].length {
                return refusal();
            }
            if span.length > 0 {
                then[axis] = if is_reversed { 2 * span.start + span.length - 1 } else { 0 } - origin[axis];
            }
        }
        let transform = Self { then: then.into(), ..self };
        if rule.tiling() == Tiling::Line || rule.tiling().is_invariant_under(|point| transform.apply(point)) {
            Ok(transform)
        } else {
            refusal()
        }
    }

    fn apply(&self, point: Point) -> Point {
        Point::from(self.steps.iter().fold(point.into(), |place, step| step(place))).plus(self.then)
    }

    /// For each axis, the one that it comes from and whether that is reversed, if the motion is only that.
    fn axes(&self) -> Option<[(usize, bool); 3]> {
        const PROBE: [i64; 3] = [101, 10_007, 1_000_003];
        let image: [i64; 3] = self.apply(PROBE.into()).minus(self.apply(Point::default())).into();
        let [x, y, z] =
            image.map(|place| Some((PROBE.iter().position(|&probe| probe == place.abs())?, place < 0)));
        Some([x?, y?, z?])
    }

    /// Whether a pattern that is moved so does the same under a rule, moved alike.
    pub(super) fn keeps(&self, rule: &Rule) -> bool {
        let keeps_seams = |twist: crate::rule::TwistedGrid| {
            let (first, last) =
                rule.grid().bounds().map(|grid| (grid.top_left(), grid.bottom_right())).unwrap_or_default();
            let outside = [-1, 0, 1].into_iter().flat_map(|step| {
                [
                    first.plus(Point::new(step, -1)),
                    first.plus(Point::new(-1, step)),
                    last.plus(Point::new(step, 1)),
                    last.plus(Point::new(1, step)),
                ]
            });
            outside
                .into_iter()
                .all(|point| self.apply(twist.locate(point)) == twist.locate(self.apply(point)))
        };
        rule.schedule().is_invariant_under(|point| self.apply(point), rule.states())
            && if let Grid::Twisted(twist) = rule.grid() { keeps_seams(twist) } else { true }
    }

    pub(super) fn apply_to(&self, body: CellStorage) -> Result<CellStorage, EditError> {
        Ok(match (&body, self.axes()) {
            (CellStorage::Quadtree(tree), Some([(from, is_x_reversed), (_, is_y_reversed), _])) => {
                let Point { x, y, .. } = self.apply(Point::default());
                CellStorage::from_quadtree(tree.turned((from == 1, [is_x_reversed, is_y_reversed]), [x, y])?)?
            }
            _ => CellStorage::List(Cells::from_states(
                body.cells()?.states().map(|(point, state)| (self.apply(point), state)),
            )?),
        })
    }
}
