//! The rotations and reflections of the square and hexagonal tilings.

use super::Point;

/// A rotation or reflection about the centre of cell (0, 0), as an integer 2x2 matrix and a sign for z.
///
/// Rotations are clockwise on the screen, where y grows downward. Hexagons use Golly's skewed coordinates, in which
/// (1, 0), (1, 1) and (0, 1) are consecutive neighbours of the origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    /// Where (1, 0) goes.
    x_image: [i64; 2],
    /// Where (0, 1) goes.
    y_image: [i64; 2],
    /// 1 or -1.
    z_sign: i64,
}

impl Transform {
    /// Leaves every cell where it is.
    pub const IDENTITY: Self = Self::new([1, 0], [0, 1]);
    /// Swaps x and y, which is a reflection of both squares and hexagons.
    pub(crate) const TRANSPOSE: Self = Self::new([0, 1], [1, 0]);
    /// Rotates squares by 90 degrees.
    pub(crate) const QUARTER_TURN: Self = Self::new([0, 1], [-1, 0]);
    /// Rotates squares or hexagons by 180 degrees.
    pub(crate) const HALF_TURN: Self = Self::new([-1, 0], [0, -1]);
    /// Reflects squares left to right.
    pub const FLIP_X: Self = Self::new([-1, 0], [0, 1]);
    /// Reflects squares top to bottom.
    pub const FLIP_Y: Self = Self::new([1, 0], [0, -1]);
    /// Reflects cubes front to back.
    pub const FLIP_Z: Self = Self { z_sign: -1, ..Self::IDENTITY };
    /// Rotates hexagons by 60 degrees.
    pub(crate) const HEX_TURN: Self = Self::new([1, 1], [-1, 0]);
    /// Reflects hexagons left to right, as they are drawn.
    pub const HEX_FLIP_X: Self = Self::new([-1, 0], [1, 1]);
    /// Reflects hexagons top to bottom, as they are drawn.
    pub const HEX_FLIP_Y: Self = Self::new([1, 0], [-1, -1]);

    /// The rotations by 0, 90, 180 and 270 degrees, and then each rotation followed by a transpose.
    pub(crate) const SQUARE_ORIENTATIONS: [Self; 8] = Self::orientations(Self::QUARTER_TURN);
    /// The rotations by 0, 60, ..., 300 degrees, and then each rotation followed by a transpose.
    pub(crate) const HEX_ORIENTATIONS: [Self; 12] = Self::orientations(Self::HEX_TURN);

    /// The transform that takes (1, 0) to `x_image` and (0, 1) to `y_image`.
    pub(crate) const fn new(x_image: [i64; 2], y_image: [i64; 2]) -> Self {
        Self { x_image, y_image, z_sign: 1 }
    }

    const fn orientations<const N: usize>(smallest_turn: Self) -> [Self; N] {
        let mut all = [Self::IDENTITY; N];
        let mut rotation = Self::IDENTITY;
        let mut index = 0;
        while index < N / 2 {
            all[index] = rotation;
            all[N / 2 + index] = rotation.compose(Self::TRANSPOSE);
            rotation = rotation.compose(smallest_turn);
            index += 1;
        }
        all
    }

    /// The transform that applies `self` first and `next` second.
    pub(crate) const fn compose(self, next: Self) -> Self {
        let z_sign = self.z_sign * next.z_sign;
        Self { x_image: next.multiply(self.x_image), y_image: next.multiply(self.y_image), z_sign }
    }

    /// The image of `point`.
    #[inline]
    pub(crate) const fn apply(self, point: Point) -> Point {
        let [x, y] = self.multiply([point.x, point.y]);
        Point::new_3d(x, y, self.z_sign * point.z)
    }

    /// This transform about the middle of the box that has these sides and starts at the origin.
    pub fn centred(self, sides: [i64; 3]) -> CentredTransform {
        let last = Point::from(sides.map(|side| side - 1));
        let doubled_shift: [i64; 3] = last.minus(self.apply(last)).into();
        CentredTransform {
            transform: self,
            shift: doubled_shift.map(|distance| distance.div_euclid(2)).into(),
        }
    }

    /// The image of `point` when a square transform is applied in place to a rectangle of `width` by `height` cells
    /// whose top-left cell is the origin. A transform that swaps the axes needs equal sides.
    #[inline]
    pub(crate) const fn apply_within(self, point: Point, width: i64, height: i64) -> Point {
        let image = self.apply(point);
        let x = if self.reverses_x() { image.x + width - 1 } else { image.x };
        let y = if self.reverses_y() { image.y + height - 1 } else { image.y };
        Point::new_3d(x, y, image.z)
    }

    #[inline]
    const fn multiply(self, [x, y]: [i64; 2]) -> [i64; 2] {
        [x * self.x_image[0] + y * self.y_image[0], x * self.x_image[1] + y * self.y_image[1]]
    }

    /// Whether a square transform turns rows into columns. Every square transform is an optional swap of the axes,
    /// followed by an optional reversal of each axis.
    #[inline]
    pub(crate) const fn swaps_axes(self) -> bool {
        self.x_image[0] == 0
    }

    /// Whether a square transform negates x, after any swap of the axes.
    #[inline]
    pub(crate) const fn reverses_x(self) -> bool {
        self.x_image[0] + self.y_image[0] < 0
    }

    /// Whether the transform turns the plane over.
    pub const fn is_reflection(self) -> bool {
        self.x_image[0] * self.y_image[1] < self.x_image[1] * self.y_image[0]
    }

    /// Whether the transform negates z.
    pub(crate) const fn reverses_z(self) -> bool {
        self.z_sign < 0
    }

    /// Whether a square transform negates y, after any swap of the axes.
    #[inline]
    pub(crate) const fn reverses_y(self) -> bool {
        self.x_image[1] + self.y_image[1] < 0
    }
}

/// A rotation or reflection about the middle of a box.
#[derive(Clone, Copy, Debug)]
pub struct CentredTransform {
    transform: Transform,
    shift: Point,
}

impl CentredTransform {
    /// The image of a cell.
    pub fn apply(self, position: [i64; 3]) -> [i64; 3] {
        self.transform.apply(position.into()).plus(self.shift).into()
    }

    /// Whether moving a pattern by `offset` and transforming it can be done in either order.
    pub fn keeps(self, offset: [i64; 3]) -> bool {
        self.transform.apply(offset.into()) == offset.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::Tiling;

    #[test]
    fn the_orientations_are_the_symmetry_group_of_their_tiling() {
        for (tiling, group, flips) in [
            (Tiling::Square, &Transform::SQUARE_ORIENTATIONS[..], [Transform::FLIP_X, Transform::FLIP_Y]),
            (
                Tiling::Hexagonal,
                &Transform::HEX_ORIENTATIONS[..],
                [Transform::HEX_FLIP_X, Transform::HEX_FLIP_Y],
            ),
        ] {
            assert!(flips.iter().all(|flip| group.contains(flip)));
            for (index, &first) in group.iter().enumerate() {
                assert!(!group[..index].contains(&first));
                assert!(tiling.is_invariant_under(|point| first.apply(point)));
                assert!(group.iter().all(|&second| group.contains(&first.compose(second))));
            }
        }
    }

    #[test]
    fn compose_applies_its_receiver_first() {
        let turn_then_flip = Transform::QUARTER_TURN.compose(Transform::FLIP_Y);
        assert_eq!(turn_then_flip.apply(Point::new_3d(5, 2, 7)), Point::new_3d(-2, -5, 7));
    }

    #[test]
    fn a_turn_within_a_square_takes_each_corner_to_the_next() {
        assert_eq!(Transform::QUARTER_TURN.apply_within(Point::new(0, 0), 8, 8), Point::new(7, 0));
        assert_eq!(Transform::QUARTER_TURN.apply_within(Point::new(7, 0), 8, 8), Point::new(7, 7));
    }
}
