//! The rotations and reflections under which a rule's objects have one code.

use crate::geometry::{Point, Transform};
use crate::rule::{Rule, Tiling};

pub(crate) type CellMap = fn(Point) -> Point;

/// Symmetries with their orders. Each element of the group is a product of one power of each.
type Factors = [(CellMap, usize)];

const TRIANGLES: &Factors = &[
    (|Point { x, y, .. }| Point::new(y - (x - y).div_euclid(2), (-x - y).div_euclid(2)), 3),
    (|Point { x, y, .. }| Point::new(-x, y), 2),
    (|Point { x, y, .. }| Point::new(x, -1 - y), 2),
];
const PENTAGONS: &Factors =
    &[(|Point { x, y, .. }| Point::new(-1 - y, x), 4), (|Point { x, y, .. }| Point::new(-y, -x), 2)];
const CYCLE_AXES: (CellMap, usize) = (|Point { x, y, z }| Point::new_3d(y, z, x), 3);
const SWAP_AXES: (CellMap, usize) = (|Point { x, y, z }| Point::new_3d(y, x, z), 2);
const CUBES: &Factors = &[
    CYCLE_AXES,
    SWAP_AXES,
    (|Point { x, y, z }| Point::new_3d(-x, y, z), 2),
    (|Point { x, y, z }| Point::new_3d(x, -y, z), 2),
    (|Point { x, y, z }| Point::new_3d(x, y, -z), 2),
];
/// Packed spheres have the cube's 48 symmetries too, but are stored in skewed coordinates.
const SPHERES: &Factors = &[
    CYCLE_AXES,
    SWAP_AXES,
    (|Point { x, y, z }| Point::new_3d(x + y + z, -z, -y), 2),
    (|Point { x, y, z }| Point::new_3d(-z, x + y + z, -x), 2),
    (|Point { x, y, z }| Point::new_3d(-y, -x, x + y + z), 2),
];

/// The orientations in which an object is encoded.
pub(super) enum Orientations {
    /// On squares and hexagons. Empty if the rule has no apgcodes.
    Linear(Vec<Transform>),
    /// On the other tilings. Each orientation is a series of maps.
    Composed(Vec<Vec<CellMap>>),
}

impl Orientations {
    /// Apgcodes are defined for birth-and-survival rules, Generations included, that keep empty space empty.
    pub(super) fn of(rule: &Rule) -> Self {
        let schedule = rule.schedule();
        if !schedule.is_birth_and_survival() || !schedule.keeps_space_empty() {
            return Self::Linear(Vec::new());
        }
        match rule.tiling() {
            Tiling::Square => Self::Linear(all_or_identity(&Transform::SQUARE_ORIENTATIONS, rule)),
            Tiling::Hexagonal => Self::Linear(all_or_identity(&Transform::HEX_ORIENTATIONS, rule)),
            Tiling::Triangular => Self::Composed(symmetries(TRIANGLES, rule)),
            Tiling::Pentagonal => Self::Composed(symmetries(PENTAGONS, rule)),
            Tiling::Cubic => Self::Composed(cubic_symmetries(rule)),
            Tiling::Line => Self::Linear(Vec::new()),
        }
    }
}

/// The symmetries of a 3D rule, starting with the identity.
pub(crate) fn cubic_symmetries(rule: &Rule) -> Vec<Vec<CellMap>> {
    let [cubes, spheres] = [CUBES, SPHERES].map(|factors| symmetries(factors, rule));
    if spheres.len() > cubes.len() { spheres } else { cubes }
}

pub(super) fn apply(maps: &[CellMap], point: Point) -> Point {
    maps.iter().fold(point, |point, map| map(point))
}

/// As on Catagolue, `all` if `rule` is isotropic and otherwise only the identity.
fn all_or_identity(all: &[Transform], rule: &Rule) -> Vec<Transform> {
    // The smallest rotation and one reflection generate all the others.
    let is_isotropic = [all[1], Transform::TRANSPOSE]
        .iter()
        .all(|transform| rule.schedule().is_invariant_under(|point| transform.apply(point), rule.states()));
    if is_isotropic { all.to_vec() } else { vec![Transform::IDENTITY] }
}

/// The elements of a group that are symmetries of `rule`.
fn symmetries(factors: &Factors, rule: &Rule) -> Vec<Vec<CellMap>> {
    let mut group = vec![Vec::new()];
    for &(map, order) in factors {
        let times_power = |power| group.iter().map(move |maps| [&maps[..], &vec![map; power]].concat());
        group = (0..order).flat_map(times_power).collect();
    }
    group.retain(|maps| rule.schedule().is_invariant_under(|point| apply(maps, point), rule.states()));
    group
}
