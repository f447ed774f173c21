//! Computes whether and when objects come close enough to interact. This is what proves that ash is final.
//!
//! Each object stays inside its *envelope*, a box that moves at constant velocity. Two objects can interact only
//! while their envelopes are within the rule's interaction distance, and for two boxes that move in straight
//! lines that is a single interval of time.

use std::ops::RangeInclusive;

use super::object::{PlacedObject, common_period};
use crate::cells::Run;

/// Two objects with close envelopes are compared cell by cell only if their common period is at most this many
/// generations. Otherwise they are assumed to be neighbours.
const MAX_COMPARED_PERIOD: u64 = 100_000;

/// A distance in cells that is added to the interaction distance, so that rounding cannot hide a collision.
const ABSOLUTE_TOLERANCE: f64 = 1e-6;

/// A further tolerance per cell of separation, because `f64` keeps only about 16 significant digits.
const RELATIVE_TOLERANCE: f64 = 1e-14;

/// The intervals of generations in which objects with different velocities may interact.
pub(super) fn collision_intervals(
    objects: &[PlacedObject],
    interaction_distance: i64,
) -> Vec<RangeInclusive<i64>> {
    let classes = velocity_classes(objects);
    let mut intervals = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        for other in classes[..index].iter().flatten() {
            intervals.extend(
                class.iter().filter_map(|placed| collision_interval(placed, other, interaction_distance)),
            );
        }
    }
    intervals
}

/// Groups `objects` by velocity.
fn velocity_classes(objects: &[PlacedObject]) -> Vec<Vec<&PlacedObject>> {
    let mut classes: Vec<Vec<&PlacedObject>> = Vec::new();
    for placed in objects {
        match classes.iter_mut().find(|class| class[0].object.velocity == placed.object.velocity) {
            Some(class) => class.push(placed),
            None => classes.push(vec![placed]),
        }
    }
    classes
}

/// Sorts `objects` by row, and returns the indices of pairs for which [`are_neighbours`] holds. No object is in
/// more than one pair.
pub(super) fn neighbour_pairs(objects: &mut [PlacedObject], interaction_distance: i64) -> Vec<[usize; 2]> {
    objects.sort_by_key(|placed| placed.origin.y);
    let max_radius = objects.iter().map(|placed| placed.object.radius).fold(0, u64::max);
    let mut pairs = Vec::new();
    let mut is_paired = vec![false; objects.len()];
    for (index, placed) in objects.iter().enumerate() {
        // Two still lifes were far enough apart when they were separated, so every pair includes another kind.
        if placed.object.is_still_life() || is_paired[index] {
            continue;
        }
        let search_radius = (placed.object.radius + max_radius) as i64 + interaction_distance;
        let first = objects.partition_point(|other| other.origin.y < placed.origin.y - search_radius);
        let mut candidates = (first..objects.len())
            .take_while(|&other| objects[other].origin.y <= placed.origin.y + search_radius);
        let is_partner = |&other: &usize| {
            other != index
                && !is_paired[other]
                && are_neighbours(placed, &objects[other], interaction_distance)
        };
        if let Some(partner) = candidates.find(is_partner) {
            is_paired[index] = true;
            is_paired[partner] = true;
            pairs.push([index, partner]);
        }
    }
    pairs
}

/// The generations in which the envelopes of `a` and `b` are within `interaction_distance` of each other.
/// Rounding can only widen the interval.
pub(in crate::ending) fn collision_interval(
    a: &PlacedObject,
    b: &PlacedObject,
    interaction_distance: i64,
) -> Option<RangeInclusive<i64>> {
    let mut start = f64::MIN;
    let mut end = f64::MAX;
    for (axis, separation) in <[i64; 3]>::from(b.origin.minus(a.origin)).into_iter().enumerate() {
        let separation = separation as f64;
        let distance =
            interaction_distance as f64 + ABSOLUTE_TOLERANCE + separation.abs() * RELATIVE_TOLERANCE;
        let [a_min, a_max] = a.object.envelope[axis];
        let [b_min, b_max] = b.object.envelope[axis];
        // Along this axis, the envelopes are close while the movement of `a` relative to `b` is in this range.
        let min_travel = separation + b_min - a_max - distance;
        let max_travel = separation + b_max - a_min + distance;
        let relative_velocity = a.object.velocity[axis] - b.object.velocity[axis];
        if relative_velocity != 0.0 {
            let time_at_min = min_travel / relative_velocity;
            let time_at_max = max_travel / relative_velocity;
            start = start.max(time_at_min.min(time_at_max));
            end = end.min(time_at_min.max(time_at_max));
        } else if min_travel > 0.0 || max_travel < 0.0 {
            return None;
        }
    }
    (start <= end).then(|| start.floor() as i64..=end as i64)
}

/// Whether `a` and `b` have the same velocity and may have cells within `interaction_distance` in some generation.
fn are_neighbours(a: &PlacedObject, b: &PlacedObject, interaction_distance: i64) -> bool {
    let max_separation = a.object.radius + b.object.radius + interaction_distance as u64;
    if a.origin.x.abs_diff(b.origin.x) > max_separation
        || a.object.velocity != b.object.velocity
        || collision_interval(a, b, interaction_distance).is_none()
    {
        return false;
    }
    // An oscillator's envelope is often close to another object even though its cells never are.
    match common_period([a, b]) {
        Some(period @ ..=MAX_COMPARED_PERIOD) => {
            (0..period as i64).any(|generation| have_cells_within(a, b, generation, interaction_distance))
        }
        _ => true,
    }
}

/// Whether some cell of `a` is within `distance` of some cell of `b` at `generation`.
fn have_cells_within(a: &PlacedObject, b: &PlacedObject, generation: i64, distance: i64) -> bool {
    let (a_phase, a_offset) = a.phase_at(generation);
    let (b_phase, b_offset) = b.phase_at(generation);
    let shift = b_offset.minus(a_offset);
    let mut b_runs = b_phase.runs().map(|run| Run { start: run.start.plus(shift), ..run });
    b_runs.any(|b_run| {
        a_phase.runs().any(|a_run| {
            (a_run.start.y - b_run.start.y).abs() <= distance && a_run.is_near_in_x_and_z(&b_run, distance)
        })
    })
}
