//! The symmetry of a pattern in space (its symmetry class) and in space and time together (its mod).

use crate::cells::Cells;
use crate::edit::{Axis, Edit};
use crate::geometry::{Point, Transform};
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
///
/// `Cn` has `n` rotations, and `Dn` has `n` rotations and reflections together. `+` and `x` say whether the mirrors
/// are upright or diagonal. The last digit is the number of cells that meet at the centre.
pub(super) fn name(tiling: Tiling, cells: &Cells) -> Option<&'static str> {
    let is_symmetry = |transform: Transform| {
        let image = Cells::from_states(cells.states().map(|(point, state)| (transform.apply(point), state)));
        image.is_ok_and(|image| image.translation_from(cells).is_some())
    };
    let size = cells.bounds()?.size();
    match tiling {
        Tiling::Square => Some(square_name(is_symmetry, size.width() % 2 == 0, size.height() % 2 == 0)),
        Tiling::Hexagonal => {
            Some(hexagonal_name(Transform::HEX_ORIENTATIONS.map(is_symmetry), is_centred_on_cell(cells)))
        }
        _ => None,
    }
}

fn square_name(
    is_symmetry: impl Fn(Transform) -> bool,
    has_even_width: bool,
    has_even_height: bool,
) -> &'static str {
    let even_sides = usize::from(has_even_width) + usize::from(has_even_height);
    let has_mirror_x = is_symmetry(Transform::FLIP_X);
    let has_upright_mirror = has_mirror_x || is_symmetry(Transform::FLIP_Y);
    let has_diagonal_mirror =
        is_symmetry(Transform::TRANSPOSE) || is_symmetry(Transform::HALF_TURN.compose(Transform::TRANSPOSE));
    let is_mirror_between_cells = if has_mirror_x { has_even_width } else { has_even_height };
    match (is_symmetry(Transform::HALF_TURN), has_upright_mirror, has_diagonal_mirror) {
        (_, true, true) => ["D8_1", "D8_4"][even_sides / 2],
        (true, true, false) => ["D4_+1", "D4_+2", "D4_+4"][even_sides],
        (true, false, true) => ["D4_x1", "D4_x4"][even_sides / 2],
        (true, false, false) if is_symmetry(Transform::QUARTER_TURN) => ["C4_1", "C4_4"][even_sides / 2],
        (true, false, false) => ["C2_1", "C2_2", "C2_4"][even_sides],
        (false, true, false) => ["D2_+1", "D2_+2"][usize::from(is_mirror_between_cells)],
        (false, false, true) => "D2_x",
        (false, false, false) => "C1",
    }
}

/// `symmetries` says which of [`Transform::HEX_ORIENTATIONS`] hold. An `o` marks mirrors that run between
/// neighbouring cells' centres at right angles, and not through them.
fn hexagonal_name(symmetries: [bool; 12], is_centred_on_cell: bool) -> &'static str {
    let (rotations, mirrors) = symmetries.split_at(6);
    let rotation_count = rotations.iter().filter(|&&holds| holds).count();
    let first_mirror = mirrors.iter().position(|&holds| holds);
    match (rotation_count, first_mirror.map(|index| index % 2), is_centred_on_cell) {
        (6, Some(_), _) => "D12",
        (6, None, _) => "C6",
        (3, Some(0), true) => "D6_1",
        (3, Some(_), true) => "D6_1o",
        (3, Some(_), false) => "D6_3",
        (3, None, true) => "C3_1",
        (3, None, false) => "C3_3",
        (2, Some(_), true) => "D4_x1",
        (2, Some(_), false) => "D4_x4",
        (2, None, true) => "C2_1",
        (2, None, false) => "C2_4",
        (_, Some(0), _) => "D2_x",
        (_, Some(_), _) => "D2_xo",
        (_, None, _) => "C1",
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
