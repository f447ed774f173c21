//! The symmetry of a pattern in space (its symmetry class) and in space and time together (its mod).

use crate::cells::Cells;
use crate::edit::{Axis, Edit};
use crate::geometry::{Point, SymmetryGroup, Transform, hexagonal_symmetry_name};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule, Tiling};

/// Edits that between them generate the rotations and reflections of every tiling. A tiling refuses those it lacks.
const GENERATORS: [Edit; 7] = [
    Edit::Turn(Axis::Z, 60),
    Edit::Turn(Axis::Z, 90),
    Edit::Turn(Axis::Z, 180),
    Edit::Turn(Axis::X, 90),
    Edit::Flip(Axis::X),
    Edit::Flip(Axis::Y),
    Edit::Transpose,
];

/// The fewest generations after which the first of `phases` is back, in any orientation that the rule treats alike.
pub(super) fn modulus(rule: &Rule, phases: &[Cells]) -> u64 {
    let period = phases.len() as u64;
    let is_copy = |a: &Cells, b: &Cells| match rule.grid() {
        Grid::Infinite => a.translation_from(b).is_some_and(|shift| rule.lattice().allows(shift)),
        _ => a == b,
    };
    let mut orientations = vec![phases[0].clone()];
    let mut next = 0;
    while let Some(pattern) =
        orientations.get(next).and_then(|cells| Pattern::try_new(cells.clone(), rule.clone()).ok())
    {
        for edit in &GENERATORS {
            if let Ok(image) = pattern.clone().edited(edit)
                && image.rule() == rule
                && let Ok(cells) = image.cells()
                && !orientations.iter().any(|known| is_copy(known, cells))
            {
                orientations.push(cells.clone());
            }
        }
        next += 1;
    }
    let is_possible = |&lag: &u64| period.is_multiple_of(lag) && lag.is_multiple_of(rule.schedule().period());
    let is_back = |&lag: &u64| orientations.iter().any(|cells| is_copy(cells, &phases[lag as usize]));
    (1..period).filter(is_possible).find(is_back).unwrap_or(period)
}

/// apgsearch's name for the symmetry of `cells`.
pub(super) fn name(tiling: Tiling, cells: &Cells) -> Option<&'static str> {
    let is_symmetry = |transform: Transform| {
        let image = Cells::from_states(cells.states().map(|(point, state)| (transform.apply(point), state)));
        image.is_ok_and(|image| image.translation_from(cells).is_some())
    };
    let size = cells.bounds()?.size();
    match tiling {
        Tiling::Square => Some(SymmetryGroup::of_shape(is_symmetry, size).name()),
        Tiling::Hexagonal => Some(hexagonal_symmetry_name(
            Transform::HEX_ORIENTATIONS.map(is_symmetry),
            is_centred_on_cell(cells),
        )),
        _ => None,
    }
}

/// Whether the centroid, which every rotation of the pattern leaves in place, is the centre of a cell.
fn is_centred_on_cell(cells: &Cells) -> bool {
    let corner = cells.corner();
    let sum = cells.points().fold([0, 0], |[x, y], point| {
        let Point { x: dx, y: dy, .. } = point.minus(corner);
        [x + i128::from(dx), y + i128::from(dy)]
    });
    sum.iter().all(|total| total % i128::from(cells.population()) == 0)
}
