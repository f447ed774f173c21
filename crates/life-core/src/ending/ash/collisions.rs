//! Computes whether and when objects come close enough to interact. This is what proves that ash is final.
//!
//! Each object stays inside its *envelope*, a box that moves at constant velocity. Two objects can interact only
//! while their envelopes are within the rule's interaction distance, and for two boxes that move in straight
//! lines that is a single interval of time.
//!
//! Not every pair is tried. Seen from one class of equal velocity, the objects of another move in parallel *lanes*,
//! and a [`BoxTree`] finds the objects that are in a given stretch of a lane.

use std::array;
use std::ops::RangeInclusive;

use super::box_tree::{Bounds, BoxTree};
use super::object::{PlacedObject, common_period};
use crate::cells::Run;

/// Two objects with close envelopes are compared cell by cell only if their common period is at most this many
/// generations. Otherwise they are assumed to be neighbours.
const MAX_COMPARED_PERIOD: u64 = 100_000;

/// A distance in cells that is added to the interaction distance, so that rounding cannot hide a collision.
const ABSOLUTE_TOLERANCE: f64 = 1e-6;

/// A further tolerance per cell of separation, because `f64` keeps only about 16 significant digits.
const RELATIVE_TOLERANCE: f64 = 1e-14;

/// Calls `visit` with each interval of generations in which two objects with different velocities may interact, if it
/// overlaps `window`. `visit` may narrow the window, so that a search for one interval need not list them all.
pub(super) fn visit_collisions(
    objects: &[PlacedObject],
    distance: i64,
    mut window: RangeInclusive<i64>,
    mut visit: impl FnMut(RangeInclusive<i64>, &mut RangeInclusive<i64>),
) {
    let mut classes = velocity_classes(objects);
    classes.sort_by_key(Vec::len);
    for (index, targets) in classes.iter().enumerate() {
        for movers in &classes[..index] {
            let velocity =
                array::from_fn(|axis| movers[0].object.velocity[axis] - targets[0].object.velocity[axis]);
            let in_lanes = lane_coordinates(velocity);
            let tree = BoxTree::new(targets.iter().map(|target| in_lanes(widened_envelope(target, 0))));
            for mover in movers {
                let [first_lanes, second_lanes, [rear, front]] = in_lanes(widened_envelope(mover, distance));
                // The ends of an interval are rounded by up to one generation.
                let stretch = |window: &RangeInclusive<i64>| {
                    [rear + *window.start() as f64 - 1.0, front + *window.end() as f64 + 1.0]
                };
                tree.search([first_lanes, second_lanes, stretch(&window)], |target, query| {
                    if let Some(interval) = collision_interval(mover, targets[target], distance)
                        && interval.start() <= window.end()
                        && window.start() <= interval.end()
                    {
                        visit(interval, &mut window);
                        query[2] = stretch(&window);
                    }
                });
            }
        }
    }
}

/// The envelope of `placed` at generation 0, widened by `distance` and by more than any rounding.
fn widened_envelope(placed: &PlacedObject, distance: i64) -> Bounds {
    let origin = <[i64; 3]>::from(placed.origin).map(|coordinate| coordinate as f64);
    let magnitude: f64 = origin.iter().map(|coordinate| coordinate.abs()).sum();
    let margin = distance as f64 + 2.0 * (ABSOLUTE_TOLERANCE + magnitude * RELATIVE_TOLERANCE);
    array::from_fn(|axis| {
        let [min, max] = placed.object.envelope[axis];
        [origin[axis] + min - margin, origin[axis] + max + margin]
    })
}

/// Converts a box to coordinates in which moving at `velocity` keeps the first two, and adds 1 to the third in each
/// generation.
fn lane_coordinates(velocity: [f64; 3]) -> impl Fn(Bounds) -> Bounds {
    let fastest = (0..3).max_by(|&a, &b| velocity[a].abs().total_cmp(&velocity[b].abs())).unwrap_or(0);
    let scaled = |[min, max]: [f64; 2], factor: f64| {
        if factor < 0.0 { [max * factor, min * factor] } else { [min * factor, max * factor] }
    };
    move |bounds| {
        let time = scaled(bounds[fastest], velocity[fastest].recip());
        let lanes = |axis: usize| {
            let [least, most] = scaled(time, velocity[axis]);
            [bounds[axis][0] - most, bounds[axis][1] - least]
        };
        [lanes((fastest + 1) % 3), lanes((fastest + 2) % 3), time]
    }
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
    let tree = BoxTree::new(objects.iter().map(|placed| widened_envelope(placed, 0)));
    let mut pairs = Vec::new();
    let mut is_paired = vec![false; objects.len()];
    for (index, placed) in objects.iter().enumerate() {
        // Two still lifes were far enough apart when they were separated, so every pair includes another kind.
        if placed.object.is_still_life() || is_paired[index] {
            continue;
        }
        let mut partner = None;
        tree.search(widened_envelope(placed, interaction_distance), |other, _| {
            if other != index
                && !is_paired[other]
                && partner.is_none_or(|partner| other < partner)
                && are_neighbours(placed, &objects[other], interaction_distance)
            {
                partner = Some(other);
            }
        });
        if let Some(partner) = partner {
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
    if a.object.velocity != b.object.velocity || collision_interval(a, b, interaction_distance).is_none() {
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::super::Ash;
    use super::super::object::Object;
    use super::*;
    use crate::cells::Cells;
    use crate::engine::testing::config;
    use crate::geometry::Point;

    impl std::fmt::Debug for Ash {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            let objects = self.objects.iter();
            f.debug_list()
                .entries(objects.map(|it| (it.origin, it.object.velocity, it.object.envelope)))
                .finish()
        }
    }

    /// Up to 200 objects of up to 4 shapes and velocities, in a plane or in space, near the origin or far from it.
    fn ashes() -> impl Strategy<Value = Ash> {
        let kinds = prop::collection::vec((prop::array::uniform3(-2_i64..=2), 1_usize..6, 0_i64..9), 1..5);
        let places = prop::collection::vec((0_usize..4, prop::array::uniform3(-60_i64..60)), 0..200);
        let offsets = prop::sample::select(&[0, 1 << 40, -(1_i64 << 58)]);
        (kinds, places, 0_i64..2, offsets).prop_map(|(kinds, places, depth, offset)| {
            let kinds = Vec::from_iter(kinds.into_iter().map(|([x, y, z], period, size)| {
                let cells = Cells::from_points([Point::default(), Point::new(size, size / 2)]).unwrap();
                Arc::new(Object::from_phases(vec![cells; period], Point::new_3d(x, y, z * depth), Vec::new()))
            }));
            let objects = places.into_iter().map(|(kind, [x, y, z])| PlacedObject {
                object: kinds[kind % kinds.len()].clone(),
                origin: Point::new_3d(x + offset, y, z / 4 * depth),
            });
            Ash { objects: objects.collect(), interaction_distance: 2 }
        })
    }

    fn all_pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..count).flat_map(|a| (0..a).map(move |b| [a, b]))
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn the_collisions_are_those_of_all_pairs(ash in ashes(), since in -200_i64..0) {
            let all: Vec<_> = all_pairs(ash.objects.len())
                .map(|pair| pair.map(|index| &ash.objects[index]))
                .filter(|[a, b]| a.object.velocity != b.object.velocity)
                .filter_map(|[a, b]| Some(collision_interval(a, b, 2)?.into_inner()))
                .collect();
            let future_ends = all.iter().filter_map(|&(_, end)| u64::try_from(end).ok());
            prop_assert_eq!(ash.first_collision_end(), future_ends.clone().min());
            prop_assert_eq!(ash.last_collision_end(), future_ends.max());
            let mut expected = Vec::from_iter(all.into_iter().filter(|&(start, end)| start <= 0 && end >= since));
            let mut found = Vec::from_iter(ash.collisions_since(since).into_iter().map(RangeInclusive::into_inner));
            expected.sort_unstable();
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }

        #[test]
        fn no_two_neighbours_are_both_left_unpaired(mut ash in ashes()) {
            let paired = neighbour_pairs(&mut ash.objects, 2).concat();
            for pair in all_pairs(ash.objects.len()) {
                let [a, b] = pair.map(|index| &ash.objects[index]);
                if are_neighbours(a, b, 2) && !(a.object.is_still_life() && b.object.is_still_life()) {
                    prop_assert!(pair.iter().any(|index| paired.contains(index)));
                }
            }
        }
    }
}
