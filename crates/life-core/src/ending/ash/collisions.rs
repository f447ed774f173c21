//! Whether and when objects come near one another. This is the proof that ash stays ash.
//!
//! Each object lies, in every generation, inside a box that moves in a straight line. Objects can affect
//! one another only while their boxes are near, and for two straight lines that is one span of time.

use std::ops::RangeInclusive;

use super::object::{PlacedObject, common_period};
use crate::cells::{Cells, Run};
use crate::geometry::Point;

/// Two objects whose phases take longer than this to line up again are taken to be neighbours.
const LONGEST_COMPARED: u64 = 100_000;

/// The spans of generations in which objects that move differently may affect one another.
pub(crate) fn collision_intervals(objects: &[PlacedObject], near: i64) -> Vec<RangeInclusive<i64>> {
    let mut velocity_classes: Vec<Vec<&PlacedObject>> = Vec::new();
    for placed in objects {
        match velocity_classes.iter_mut().find(|fleet| fleet[0].object.velocity == placed.object.velocity) {
            Some(fleet) => fleet.push(placed),
            None => velocity_classes.push(vec![placed]),
        }
    }
    let mut spans = Vec::new();
    for (index, fleet) in velocity_classes.iter().enumerate() {
        for other in velocity_classes[..index].iter().flatten() {
            spans.extend(fleet.iter().filter_map(|placed| collision_interval(placed, other, near)));
        }
    }
    spans
}

/// Sorts the objects, and gives pairs that move alike and come near. No object is in two pairs.
pub(crate) fn neighbours(objects: &mut [PlacedObject], near: i64) -> Vec<[usize; 2]> {
    objects.sort_by_key(|placed| placed.origin.y);
    let widest = objects.iter().map(|placed| placed.object.radius).fold(0, u64::max);
    let (mut pairs, mut is_paired) = (Vec::new(), vec![false; objects.len()]);
    // Still lifes were apart when they were found, so only the others need to look around.
    for (index, this) in objects.iter().enumerate().filter(|(_, this)| !this.object.is_still()) {
        let reach = (this.object.radius + widest) as i64 + near;
        let first = objects.partition_point(|other| other.origin.y < this.origin.y - reach);
        let mut nearby =
            (first..objects.len()).take_while(|&other| objects[other].origin.y <= this.origin.y + reach);
        let is_partner = |&other: &usize| {
            other != index && !is_paired[other] && are_neighbours(this, &objects[other], near)
        };
        if !is_paired[index]
            && let Some(other) = nearby.find(is_partner)
        {
            (is_paired[index], is_paired[other]) = (true, true);
            pairs.push([index, other]);
        }
    }
    pairs
}

/// The span of generations in which the boxes of two objects are near. All rounding widens it.
fn collision_interval(a: &PlacedObject, b: &PlacedObject, near: i64) -> Option<RangeInclusive<i64>> {
    let (mut from, mut until) = (f64::MIN, f64::MAX);
    for (axis, apart) in <[i64; 3]>::from(b.origin.minus(a.origin)).into_iter().enumerate() {
        let (apart, near) = (apart as f64, near as f64 + 1e-6 + apart.abs() as f64 * 1e-14);
        let ([a_least, a_most], [b_least, b_most]) = (a.object.envelope[axis], b.object.envelope[axis]);
        // They are near while `a` has gained between these two distances on `b`.
        let (first, last) = (apart + b_least - a_most - near, apart + b_most - a_least + near);
        match a.object.velocity[axis] - b.object.velocity[axis] {
            0.0 if first > 0.0 || last < 0.0 => return None,
            0.0 => {}
            speed => {
                from = from.max((first / speed).min(last / speed));
                until = until.min((first / speed).max(last / speed));
            }
        }
    }
    (from <= until).then(|| from.floor() as i64..=until as i64)
}

/// Whether two objects move alike and have cells that may be near in some generation.
fn are_neighbours(a: &PlacedObject, b: &PlacedObject, near: i64) -> bool {
    let is_far = a.origin.x.abs_diff(b.origin.x) > a.object.radius + b.object.radius + near as u64;
    if is_far || a.object.velocity != b.object.velocity || collision_interval(a, b, near).is_none() {
        return false;
    }
    // The boxes of an oscillator and its neighbour are often near when their cells never are.
    let period = common_period([a, b]).filter(|&period| period <= LONGEST_COMPARED);
    period.is_none_or(|period| {
        (0..period as i64).any(|generation| are_near(a.at(generation), b.at(generation), near))
    })
}

fn are_near((a, a_origin): (&Cells, Point), (b, b_origin): (&Cells, Point), near: i64) -> bool {
    let shift = b_origin.minus(a_origin);
    let mut moved = b.runs().map(|run| Run { start: run.start.plus(shift), ..run });
    moved.any(|b| a.runs().any(|a| (a.start.y - b.start.y).abs() <= near && a.is_abreast(&b, near)))
}
