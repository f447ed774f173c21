//! Symmetry groups, under apgsearch's names.
//!
//! `Cn` has `n` rotations, and `Dn` has `n` rotations and reflections together. What follows says where the centre
//! is: on one cell (`1`), between two (`2`) or among four (`4`), and whether mirror lines are orthogonal (`+`) or
//! diagonal (`x`).

use super::{Size, Transform};

/// What a symmetry requires of the length of one side of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Any,
    Odd,
    Even,
}

/// A group of rotations and reflections of squares, about a centre of one kind. The default is `C1`, no symmetry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymmetryGroup {
    name: &'static str,
    transforms: &'static [Transform],
    /// The requirements on the width and the height.
    sides: [Side; 2],
}

impl SymmetryGroup {
    /// The groups from `C1` to `D8_4`.
    pub const ALL: [Self; 16] = {
        use Side::{Any, Even, Odd};
        const HALF_TURN: Transform = Transform::HALF_TURN;
        const FLIP_Y: Transform = Transform::FLIP_Y;
        const TRANSPOSE: Transform = Transform::TRANSPOSE;
        const TURNS: &[Transform] =
            &[HALF_TURN, Transform::QUARTER_TURN, Transform::QUARTER_TURN.compose(HALF_TURN)];
        const ORTHOGONAL: &[Transform] = &[HALF_TURN, Transform::FLIP_X, FLIP_Y];
        const DIAGONAL: &[Transform] = &[HALF_TURN, TRANSPOSE, TRANSPOSE.compose(HALF_TURN)];
        const EVERY: &[Transform] = Transform::SQUARE_ORIENTATIONS.split_at(1).1;
        [
            Self { name: "C1", transforms: &[], sides: [Any, Any] },
            Self { name: "C2_1", transforms: &[HALF_TURN], sides: [Odd, Odd] },
            Self { name: "C2_2", transforms: &[HALF_TURN], sides: [Odd, Even] },
            Self { name: "C2_4", transforms: &[HALF_TURN], sides: [Even, Even] },
            Self { name: "C4_1", transforms: TURNS, sides: [Odd, Odd] },
            Self { name: "C4_4", transforms: TURNS, sides: [Even, Even] },
            Self { name: "D2_+1", transforms: &[FLIP_Y], sides: [Any, Odd] },
            Self { name: "D2_+2", transforms: &[FLIP_Y], sides: [Any, Even] },
            Self { name: "D2_x", transforms: &[TRANSPOSE], sides: [Any, Any] },
            Self { name: "D4_+1", transforms: ORTHOGONAL, sides: [Odd, Odd] },
            Self { name: "D4_+2", transforms: ORTHOGONAL, sides: [Odd, Even] },
            Self { name: "D4_+4", transforms: ORTHOGONAL, sides: [Even, Even] },
            Self { name: "D4_x1", transforms: DIAGONAL, sides: [Odd, Odd] },
            Self { name: "D4_x4", transforms: DIAGONAL, sides: [Even, Even] },
            Self { name: "D8_1", transforms: EVERY, sides: [Odd, Odd] },
            Self { name: "D8_4", transforms: EVERY, sides: [Even, Even] },
        ]
    };

    /// Left and right alike, at any width. apgsearch has no such group.
    pub const MIRROR: Self = Self { name: "mirror", transforms: &[Transform::FLIP_X], sides: [Side::Any; 2] };

    /// The largest group that a shape has, as it lies or after a quarter turn. `size` is that of its bounding box.
    pub(crate) fn of_shape(is_symmetry: impl Fn(Transform) -> bool, size: Size) -> Self {
        let held =
            Vec::from_iter(Transform::SQUARE_ORIENTATIONS[1..].iter().filter(|&&own| is_symmetry(own)));
        let [unturned, turn, _, turn_back, ..] = Transform::SQUARE_ORIENTATIONS;
        let views = [
            (unturned, unturned, [size.width(), size.height()]),
            (turn, turn_back, [size.height(), size.width()]),
        ];
        let is_match = |group: &Self| {
            views.iter().any(|&(before, after, sides)| {
                group.shorten(sides) == sides
                    && group.transforms.iter().all(|&own| held.contains(&&before.compose(own).compose(after)))
            })
        };
        Self::ALL
            .into_iter()
            .filter(|group| group.transforms.len() == held.len())
            .find(is_match)
            .unwrap_or_default()
    }

    /// The name, such as `D4_+1`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The members of the group, except the identity.
    pub fn transforms(self) -> &'static [Transform] {
        self.transforms
    }

    /// Whether a member turns rows into columns, so that only a square can have the symmetry.
    pub fn needs_square(self) -> bool {
        self.transforms.iter().any(|transform| transform.swaps_axes())
    }

    /// A width and a height of at least 1, each less one cell if it has the wrong parity for the group's centre.
    pub fn shorten(self, lengths: [u64; 2]) -> [u64; 2] {
        [0, 1].map(|axis| match self.sides[axis] {
            Side::Any => lengths[axis],
            Side::Odd => lengths[axis] - (lengths[axis] + 1) % 2,
            Side::Even => lengths[axis] - lengths[axis] % 2,
        })
    }
}

impl Default for SymmetryGroup {
    fn default() -> Self {
        Self::ALL[0]
    }
}

/// The name of a group on hexagons.
///
/// `symmetries` says which of [`Transform::HEX_ORIENTATIONS`] hold. An `o` marks mirrors that run between
/// neighbouring cells' centres at right angles, and not through them.
pub(crate) fn hexagonal_symmetry_name(symmetries: [bool; 12], is_centred_on_cell: bool) -> &'static str {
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
