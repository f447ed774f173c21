//! Bounds the times at which moving objects and streams of objects can be near each other.
//!
//! An object stays in a box that moves in a straight line. A *stream* is an endless series of copies of an object,
//! numbered from 0, which a moving source emits at regular times. So "copy `i` of one stream is near copy `j` of
//! another at time `t`" is a system of linear inequalities in `t`, `i` and `j`. Fourier-Motzkin elimination gives the
//! greatest value that each can take, exactly, in integers.

use num_integer::gcd;

use crate::ending::ash::object::PlacedObject;
use crate::geometry::Point;

/// A displacement that takes `period` generations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Velocity {
    pub(super) displacement: Point,
    pub(super) period: u64,
}

impl PartialEq for Velocity {
    fn eq(&self, other: &Self) -> bool {
        let scaled =
            |own: &Self, by: u64| <[i64; 3]>::from(own.displacement).map(|n| i128::from(n) * i128::from(by));
        scaled(self, other.period) == scaled(other, self.period)
    }
}

/// Where an object, or every copy in a stream, can be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    /// The box at time `birth`, as `[min, max]` for each axis.
    pub(super) bounds: [[i64; 2]; 3],
    pub(super) velocity: Velocity,
    pub(super) birth: u64,
    /// For a stream: each copy is born one such displacement and one such period after the one before.
    pub(super) source: Option<Velocity>,
}

impl Path {
    /// The path of an object whose generation 0 is at time `birth`.
    pub(super) fn of(placed: &PlacedObject, birth: u64) -> Self {
        let origin = <[i64; 3]>::from(placed.origin);
        let bounds = [0, 1, 2].map(|axis| {
            let [min, max] = placed.object.envelope[axis];
            [origin[axis] + min.floor() as i64, origin[axis] + max.ceil() as i64]
        });
        let velocity = Velocity { displacement: placed.object.displacement, period: placed.object.period() };
        Self { bounds, velocity, birth, source: None }
    }

    /// The path of copy 0 alone.
    pub(super) fn first_copy(self) -> Self {
        Self { source: None, ..self }
    }

    /// One edge of the box along `axis`, times the period of `velocity`. `copy` is the variable for the copy's number.
    fn scaled_edge(&self, axis: usize, edge: i64, copy: Variable) -> Linear {
        let along_axis = |velocity: Velocity| i128::from(<[i64; 3]>::from(velocity.displacement)[axis]);
        let period = i128::from(self.velocity.period);
        let distance = along_axis(self.velocity);
        let mut edge = [distance, 0, 0, period * i128::from(edge) - distance * i128::from(self.birth)];
        if let Some(source) = self.source {
            edge[copy as usize] = period * along_axis(source) - distance * i128::from(source.period);
        }
        edge
    }

    /// The inequalities which say that the copy exists at the time.
    fn existence(&self, copy: Variable) -> [Linear; 2] {
        let mut is_born = [1, 0, 0, -i128::from(self.birth)];
        is_born[copy as usize] = -i128::from(self.source.map_or(0, |source| source.period));
        let mut is_not_negative = [0; 4];
        is_not_negative[copy as usize] = 1;
        [is_born, is_not_negative]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variable {
    Time,
    /// The number of the copy in the first path.
    FirstCopy,
    SecondCopy,
}

/// The coefficients of the three [`Variable`]s, and a constant. As an inequality, it says that the sum is at least 0.
type Linear = [i128; 4];

/// The greatest value of a variable at which two paths are near each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Maximum {
    NeverNear,
    At(u64),
    /// There is no bound, or the numbers were too large to find one.
    Unbounded,
}

/// The greatest value of `variable` for which `a` and `b` are within `distance` of each other along every axis.
pub(super) fn maximum(variable: Variable, a: &Path, b: &Path, distance: i64) -> Maximum {
    try_maximum(variable, a, b, distance).unwrap_or(Maximum::Unbounded)
}

/// Returns `None` on overflow.
fn try_maximum(variable: Variable, a: &Path, b: &Path, distance: i64) -> Option<Maximum> {
    let mut system = Vec::from_iter(a.existence(Variable::FirstCopy));
    system.extend(b.existence(Variable::SecondCopy));
    let a_scale = i128::from(b.velocity.period);
    let b_scale = i128::from(a.velocity.period);
    for axis in 0..3 {
        let a_edge = |edge| a.scaled_edge(axis, edge, Variable::FirstCopy);
        let b_edge = |edge| b.scaled_edge(axis, edge, Variable::SecondCopy);
        let [a_min, a_max] = a.bounds[axis];
        let [b_min, b_max] = b.bounds[axis];
        system.push(combine(a_scale, a_edge(a_max + distance), -b_scale, b_edge(b_min))?);
        system.push(combine(b_scale, b_edge(b_max + distance), -a_scale, a_edge(a_min))?);
    }
    // Most objects are out of reach of copy 0 at its birth, on a side that neither time nor later copies come nearer to.
    let copy_period = i128::from(a.source.map_or(0, |source| source.period));
    for &[time, copy, other_copy, constant] in &system[4..] {
        if time <= 0
            && other_copy <= 0
            && time.checked_mul(copy_period)?.checked_add(copy)? <= 0
            && time.checked_mul(a.birth.into())?.checked_add(constant)? < 0
        {
            return Some(Maximum::NeverNear);
        }
    }
    for other in [Variable::FirstCopy, Variable::SecondCopy, Variable::Time] {
        if other != variable {
            system = eliminate(&system, other as usize)?;
        }
    }

    let mut least = 0;
    let mut greatest = i128::MAX;
    for inequality in system {
        let coefficient = inequality[variable as usize];
        let constant = inequality[3];
        match coefficient {
            0 if constant < 0 => return Some(Maximum::NeverNear),
            0 => {}
            1.. => least = least.max(-constant.div_euclid(coefficient)),
            _ => greatest = greatest.min(constant.div_euclid(-coefficient)),
        }
    }
    Some(if least > greatest { Maximum::NeverNear } else { Maximum::At(greatest.try_into().ok()?) })
}

/// The system without one variable: each of its lower bounds is compared with each of its upper bounds.
fn eliminate(system: &[Linear], variable: usize) -> Option<Vec<Linear>> {
    let mut reduced: Vec<_> = system.iter().copied().filter(|inequality| inequality[variable] == 0).collect();
    for lower in system.iter().filter(|inequality| inequality[variable] > 0) {
        for upper in system.iter().filter(|inequality| inequality[variable] < 0) {
            reduced.push(combine(-upper[variable], *lower, lower[variable], *upper)?);
        }
    }
    Some(reduced)
}

/// `a_scale * a + b_scale * b`, divided by a common factor to keep the numbers small.
fn combine(a_scale: i128, a: Linear, b_scale: i128, b: Linear) -> Option<Linear> {
    let mut sum = [0; 4];
    for index in 0..4 {
        sum[index] = a_scale.checked_mul(a[index])?.checked_add(b_scale.checked_mul(b[index])?)?;
    }
    let mut factor = 0;
    for coefficient in &sum[..3] {
        factor = gcd(factor, coefficient.unsigned_abs().try_into().ok()?);
    }
    // The variables are integers, so rounding the constant down loses no solution.
    Some(sum.map(|term| term.div_euclid(factor.max(1).into())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::config;

    fn velocities() -> impl Strategy<Value = Velocity> {
        (-2_i64..=2, -2_i64..=2, 1_u64..5)
            .prop_map(|(x, y, period)| Velocity { displacement: Point::new(x, y), period })
    }

    fn paths() -> impl Strategy<Value = Path> {
        (-20_i64..20, -20_i64..20, velocities(), 0_u64..5, prop::option::of(velocities())).prop_map(
            |(x, y, velocity, birth, source)| Path {
                bounds: [[x, x + 2], [y, y + 2], [0, 0]],
                velocity,
                birth,
                source,
            },
        )
    }

    /// The top-left corner of each copy that exists at `time`.
    fn corners(path: &Path, time: u64) -> Vec<[f64; 2]> {
        let source = path.source.unwrap_or(Velocity { displacement: Point::default(), period: 1000 });
        let births = (path.birth..=time).step_by(source.period as usize);
        let corner = |(birth, copy): (u64, i64)| {
            let start = [
                path.bounds[0][0] + copy * source.displacement.x,
                path.bounds[1][0] + copy * source.displacement.y,
            ];
            let Point { x, y, .. } = path.velocity.displacement;
            let periods = (time - birth) as f64 / path.velocity.period as f64;
            [start[0] as f64 + x as f64 * periods, start[1] as f64 + y as f64 * periods]
        };
        births.zip(0..).map(corner).collect()
    }

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn no_encounter_comes_after_the_maximum(a in paths(), b in paths()) {
            let are_near = |&time: &u64| {
                let others = corners(&b, time);
                corners(&a, time).iter().any(|p| others.iter().any(|q| (p[0] - q[0]).abs().max((p[1] - q[1]).abs()) < 3.999))
            };
            let last_seen = (0..60).rfind(are_near);
            match maximum(Variable::Time, &a, &b, 2) {
                Maximum::NeverNear => prop_assert_eq!(last_seen, None),
                Maximum::At(time) => prop_assert!(last_seen <= Some(time)),
                Maximum::Unbounded => prop_assert!(a.source.is_some() || b.source.is_some() || a.velocity == b.velocity),
            }
        }
    }
}
