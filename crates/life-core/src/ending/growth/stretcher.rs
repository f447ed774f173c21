//! Proves the growth of wickstretchers and other patterns that stay in one piece.
//!
//! Such a pattern is a *core* with straight *arms*. After one period the core has moved by one vector and the *tip*
//! of each arm by another:
//!
//! ```text
//!   before   core ═══════╪═══╪══ tip
//!   after    core ═══════╪═══╪════════ tip
//!                        overlap
//! ```
//!
//! Where the part that matches the core's move overlaps the part that matches the tip's, the arm is periodic in
//! space. If that overlap is wider than any signal can cross in one period, neither end can notice that the arm has
//! grown by one more repeat. So the next period does the same again, and so on for ever.

use std::cmp::Reverse;

use super::path::{Maximum, Path, Variable, Velocity, maximum};
use super::{Clues, MAX_ASH_PERIOD, Proof, divisors};
use crate::cells::{Builder, Cells};
use crate::ending::ash::Snapshot;
use crate::ending::ash::object::{ObjectCache, checked_lcm};
use crate::ending::context::RuleContext;
use crate::ending::verdict::{Growth, ObjectKind};
use crate::geometry::Point;
use crate::limits::LimitError;

/// The directions in which an arm is looked for. An oblique arm is found from the nearest of them.
const DIRECTIONS: [[i64; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// The period is looked for among the divisors of this multiple of the population's period.
const PERIOD_MULTIPLE: u64 = 12;

/// An overlap must be at least this many times `range * period` long. Relative to the core, a signal moves at up to
/// twice the speed of light, and it can come from either end.
const OVERLAP_FACTOR: i64 = 4;

type Cell = (Point, u8);

struct Arm {
    direction: [i64; 2],
    /// How far the tip moves in one period.
    displacement: Point,
    /// The tip is the cells from this distance along `direction`.
    tip_start: i64,
    /// The core is the cells before this distance.
    core_end: i64,
}

/// How a pattern moves and stretches in one period.
struct Stretch {
    period: u64,
    core_displacement: Point,
    arms: Vec<Arm>,
}

fn distance_along([dx, dy]: [i64; 2], point: Point) -> i64 {
    dx * point.x + dy * point.y
}

pub(super) fn prove(
    snapshot: &Snapshot,
    clues: Clues,
    object_cache: &mut ObjectCache,
) -> Result<Option<Proof>, LimitError> {
    let context = &object_cache.context;
    let mut cells = Builder::default();
    snapshot.active.iter().for_each(|piece| cells.put_cells(piece, Point::default()));
    let active = cells.finish()?;
    let Some(size) = active.bounds().map(|bounds| bounds.size()) else { return Ok(None) };
    let max_period = size.width().max(size.height()) / (OVERLAP_FACTOR * context.range) as u64;
    let periods =
        divisors(PERIOD_MULTIPLE * clues.population_period).take_while(|&period| period <= max_period);
    let Some((stretch, gain)) = find_stretch(&active, periods, context)? else { return Ok(None) };

    let Some(ash) = snapshot.ash.merged(MAX_ASH_PERIOD, object_cache)? else { return Ok(None) };
    let context = &object_cache.context;
    if ash.first_collision_end().is_some() {
        return Ok(None);
    }
    // Ash that may touch the pattern is harmless if the two together stretch in the same way.
    let mut whole = active.clone();
    let mut paths = stretch.paths(&whole, context);
    let mut period = stretch.period;
    let mut others: Vec<_> = ash.objects().iter().collect();
    loop {
        let may_touch = |object: &mut &_| {
            let object = Path::of(object, 0);
            paths.iter().any(|path| {
                maximum(Variable::Time, path, &object, context.interaction_distance()) != Maximum::NeverNear
            })
        };
        let touching: Vec<_> = others.extract_if(.., may_touch).collect();
        if touching.is_empty() {
            break;
        }
        let mut cells = Builder::default();
        cells.put_cells(&whole, Point::default());
        for placed in touching {
            cells.put_cells(&placed.object.phases[0], placed.origin);
            period = checked_lcm(period, placed.object.period()).unwrap_or(u64::MAX);
        }
        whole = cells.finish()?;
        let periods = (period <= max_period).then_some(period);
        let Some((together, _)) = find_stretch(&whole, periods.into_iter(), context)? else {
            return Ok(None);
        };
        paths = together.paths(&whole, context);
    }

    Ok(Some(Proof {
        period: stretch.period,
        gain,
        growth: Growth {
            kind: ObjectKind::Puffer,
            displacement: stretch.only_movement(),
            output: Vec::new(),
        },
        generations_ahead: snapshot.generations_ahead,
        horizon: 0,
        course_period: period,
        sources: vec![active],
        ash,
    }))
}

/// The stretch at the first of `periods` that has one, and the number of cells that it adds.
fn find_stretch(
    cells: &Cells,
    periods: impl Iterator<Item = u64>,
    context: &RuleContext,
) -> Result<Option<(Stretch, u64)>, LimitError> {
    let before: Vec<Cell> = cells.states().collect();
    let mut engine = context.start_engine(cells)?;
    let mut generation = 0;
    for period in periods.filter(|period| period.is_multiple_of(context.rule_period)) {
        engine.step(period - generation)?;
        generation = period;
        let after: Vec<Cell> = engine.cells()?.states().collect();
        if after.len() <= before.len() {
            continue;
        }
        let tips: Vec<_> = DIRECTIONS
            .iter()
            .filter_map(|&direction| find_tip(&before, &after, direction, context))
            .collect();
        let core_moves = [Point::default()].into_iter().chain(tips.iter().map(|tip| tip.displacement));
        for core_displacement in core_moves {
            let stretch = Stretch::choose_arms(period, core_displacement, &tips, &before, context);
            if !stretch.arms.is_empty() && stretch.core_matches(&before, &after) {
                return Ok(Some((stretch, (after.len() - before.len()) as u64)));
            }
        }
    }
    Ok(None)
}

/// Matches `before` with `after` from their far ends in `direction`, and returns how far back they agree.
/// The arm's `core_end` is set to the distance of its far end.
fn find_tip(before: &[Cell], after: &[Cell], direction: [i64; 2], context: &RuleContext) -> Option<Arm> {
    let from_far_end = |cells: &[Cell]| {
        let mut sorted = cells.to_vec();
        sorted.sort_by_key(|&(point, _)| Reverse(distance_along(direction, point)));
        sorted
    };
    let before = from_far_end(before);
    let after = from_far_end(after);
    let displacement = after.first()?.0.minus(before.first()?.0);
    let moved_back = after.iter().map(|&(point, state)| (point.minus(displacement), state));
    let matching = before.iter().zip(moved_back.clone()).take_while(|(old, new)| *old == new).count();
    let first_mismatches = before.get(matching).copied().into_iter().chain(moved_back.skip(matching).take(1));
    let tip_start = first_mismatches.map(|(point, _)| distance_along(direction, point)).max()? + 1;
    let core_end = distance_along(direction, before[0].0);
    context.lattice.allows(displacement).then_some(Arm { direction, displacement, tip_start, core_end })
}

impl Stretch {
    /// Takes each of `tips` that moves away from the core, is long enough, and keeps clear of those taken before.
    fn choose_arms(
        period: u64,
        core_displacement: Point,
        tips: &[Arm],
        cells: &[Cell],
        context: &RuleContext,
    ) -> Self {
        let advance =
            |arm: &Arm, direction| distance_along(direction, arm.displacement.minus(core_displacement));
        let is_in_tip = |arm: &Arm, point| distance_along(arm.direction, point) >= arm.tip_start;
        let mut arms: Vec<Arm> = Vec::new();
        for tip in tips.iter().filter(|tip| advance(tip, tip.direction) > 0) {
            let [dx, dy] = tip.direction;
            let overlap = OVERLAP_FACTOR * context.range * period as i64 * (dx.abs() + dy.abs());
            let core_end = tip.tip_start + overlap + advance(tip, tip.direction);
            let keeps_clear_of = |other: &Arm| {
                advance(tip, other.direction) <= 0
                    && advance(other, tip.direction) <= 0
                    && !cells.iter().any(|&(point, _)| is_in_tip(tip, point) && is_in_tip(other, point))
            };
            if core_end <= tip.core_end && arms.iter().all(keeps_clear_of) {
                arms.push(Arm { core_end, ..*tip });
            }
        }
        Self { period, core_displacement, arms }
    }

    fn is_in_core(&self, point: Point) -> bool {
        self.arms.iter().all(|arm| distance_along(arm.direction, point) < arm.core_end)
    }

    fn core_matches(&self, before: &[Cell], after: &[Cell]) -> bool {
        let moved_back = after.iter().map(|&(point, state)| (point.minus(self.core_displacement), state));
        let is_in_core = |&(point, _): &Cell| self.is_in_core(point);
        before.iter().copied().filter(is_in_core).eq(moved_back.filter(is_in_core))
    }

    /// Paths that between them hold all the later generations of `cells`: the core's, and a stream for each arm.
    fn paths(&self, cells: &Cells, context: &RuleContext) -> Vec<Path> {
        let margin = 2 * context.range * self.period as i64;
        let velocity = Velocity { displacement: self.core_displacement, period: self.period };
        let path_of = |is_inside: &dyn Fn(Point) -> bool, source| {
            let mut bounds = [[i64::MAX, i64::MIN]; 3];
            for point in cells.points().filter(|&point| is_inside(point)) {
                for ([min, max], coordinate) in bounds.iter_mut().zip(<[i64; 3]>::from(point)) {
                    *min = (*min).min(coordinate - margin);
                    *max = (*max).max(coordinate + margin);
                }
            }
            (bounds[0][0] <= bounds[0][1]).then_some(Path { bounds, velocity, birth: 0, source })
        };
        let mut paths = Vec::from_iter(path_of(&|point| self.is_in_core(point), None));
        for arm in &self.arms {
            let tip = Velocity { displacement: arm.displacement, period: self.period };
            paths.extend(path_of(&|point| distance_along(arm.direction, point) >= arm.tip_start, Some(tip)));
        }
        paths
    }

    /// How far the one moving end goes in a period, if there is only one.
    fn only_movement(&self) -> Option<Point> {
        let ends = self.arms.iter().map(|arm| arm.displacement).chain([self.core_displacement]);
        let mut moving = ends.filter(|&displacement| displacement != Point::default());
        moving.next().filter(|_| moving.next().is_none())
    }
}
