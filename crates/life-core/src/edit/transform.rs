//! Rotations and reflections of a pattern, on every tiling and grid.

use super::{Axis, Edit, EditError, impossible};
use crate::apgcode::{CellMap, cubic_symmetries};
use crate::cells::Cells;
use crate::geometry::{Point, Transform};
use crate::limits::LimitError;
use crate::pattern::CellStorage;
use crate::rule::{Grid, Lattice, Rule, Tiling, TwistedGrid};

/// One step of an [`Isometry`].
#[derive(Clone, Copy)]
enum Step {
    /// A rotation or reflection that takes layers to layers.
    Planar(Transform),
    Translate(Point),
    /// Rotates triangles 60 degrees clockwise. No matrix does that, because triangles alternate in direction.
    TurnTriangles,
    QuarterTurnAboutX,
    QuarterTurnAboutY,
    /// Any other linear map of 3D cells.
    Map(CellMap),
}

impl Step {
    fn apply(self, point: Point) -> Point {
        let Point { x, y, z } = point;
        match self {
            Self::Planar(transform) => transform.apply(point),
            Self::Translate(offset) => point.plus(offset),
            // This is a rotation by 120 degrees anticlockwise, followed by one of 180 degrees.
            Self::TurnTriangles => Point::new_3d((x - y).div_euclid(2) - y, (x + y + 1).div_euclid(2) - 1, z),
            Self::QuarterTurnAboutX => Point::new_3d(x, -z, y),
            Self::QuarterTurnAboutY => Point::new_3d(z, y, -x),
            Self::Map(map) => map(point),
        }
    }
}

/// The input axis that an isometry maps onto one output axis.
#[derive(Clone, Copy)]
struct SourceAxis {
    /// 0 for x, 1 for y and 2 for z.
    index: usize,
    is_reversed: bool,
}

/// A rotation or reflection of a tiling, as the steps that take a cell's coordinates to its new coordinates.
pub(crate) struct Isometry {
    steps: Vec<Step>,
    /// The grid afterwards. An isometry that exchanges x and y exchanges the width and the height too.
    pub(super) grid: Grid,
}

impl Isometry {
    /// The isometry for `edit`, which must be a turn, a flip or a transpose.
    pub(crate) fn new(edit: &Edit, rule: &Rule) -> Result<Self, EditError> {
        let steps = match *edit {
            Edit::Turn(axis, degrees) => turn_steps(axis, degrees, rule)?,
            Edit::Flip(axis) => flip_steps(axis, rule)?,
            _ => transpose_steps(rule.tiling())?,
        };
        Self { steps, grid: rule.grid() }.fit_to_grid(rule)
    }

    /// Every rotation and reflection that the tiling and the grid of `rule` have, starting with the identity.
    pub(crate) fn all(rule: &Rule) -> Vec<Self> {
        let tiling = rule.tiling();
        let mut all: Vec<Vec<Step>> = Vec::new();
        if tiling == Tiling::Cubic {
            all.extend(
                cubic_symmetries(rule).into_iter().map(|maps| maps.into_iter().map(Step::Map).collect()),
            );
        } else {
            let angles = (0..360).step_by(tiling.smallest_turn() as usize);
            let turns = Vec::from_iter(angles.flat_map(|degrees| turn_steps(Axis::Z, degrees, rule)));
            for reflection in [Ok(Vec::new()), transpose_steps(tiling)].into_iter().flatten() {
                all.extend(turns.iter().map(|turn| [&turn[..], &reflection].concat()));
            }
        }
        all.into_iter().flat_map(|steps| Self { steps, grid: rule.grid() }.fit_to_grid(rule)).collect()
    }

    /// Appends the translation that puts the image of a bounded grid in its standard position.
    fn fit_to_grid(mut self, rule: &Rule) -> Result<Self, EditError> {
        const ASYMMETRIC_GRID: &str = "the grid does not have that symmetry; use an infinite grid";
        if rule.grid() == Grid::Infinite {
            return Ok(self);
        }
        let Some(sources) = self.source_axes() else { return impossible(ASYMMETRIC_GRID) };
        if sources[0].index == 1 {
            self.grid = self.grid.transposed(sources[0].is_reversed != sources[1].is_reversed);
        }
        let grid_axes = self.grid.axes();
        let origin_image: [i64; 3] = self.apply(Point::default()).into();
        let mut offset = [0; 3];
        for (index, source) in sources.into_iter().enumerate() {
            let axis = grid_axes[index];
            if axis.length > 0 {
                // A reversed axis takes coordinate c to first + last - c.
                let target = if source.is_reversed { 2 * axis.start + axis.length - 1 } else { 0 };
                offset[index] = target - origin_image[index];
            }
        }
        self.steps.push(Step::Translate(offset.into()));
        if rule.tiling() == Tiling::Line || rule.tiling().is_invariant_under(|point| self.apply(point)) {
            Ok(self)
        } else {
            impossible(ASYMMETRIC_GRID)
        }
    }

    pub(super) fn apply(&self, point: Point) -> Point {
        self.steps.iter().fold(point, |point, step| step.apply(point))
    }

    /// The sources of x, y and z, if the isometry only permutes, reverses and translates the axes.
    fn source_axes(&self) -> Option<[SourceAxis; 3]> {
        // These coordinates differ so much that no mixture of two can be mistaken for one of them.
        const PROBE: [i64; 3] = [101, 10_007, 1_000_003];
        let image: [i64; 3] = self.apply(PROBE.into()).minus(self.apply(Point::default())).into();
        let [x, y, z] = image.map(|coordinate| {
            let index = PROBE.iter().position(|&probe| probe == coordinate.abs())?;
            Some(SourceAxis { index, is_reversed: coordinate < 0 })
        });
        Some([x?, y?, z?])
    }

    /// The square transform that the isometry applies to each layer. `None` if it does not take
    /// rows and columns to rows and columns.
    fn as_square_transform(&self) -> Option<Transform> {
        let [_, _, z_source] = self.source_axes()?;
        if z_source.index != 2 {
            return None;
        }
        let origin_image = self.apply(Point::default());
        let [x_image, y_image] = [Point::new(1, 0), Point::new(0, 1)].map(|unit| {
            let image = self.apply(unit).minus(origin_image);
            [image.x, image.y]
        });
        let along_z = if z_source.is_reversed { Transform::FLIP_Z } else { Transform::IDENTITY };
        Some(Transform::new(x_image, y_image).compose(along_z))
    }

    /// Whether the isometry commutes with `rule`: a transformed pattern evolves as the original does, transformed.
    pub(crate) fn is_symmetry_of(&self, rule: &Rule) -> bool {
        rule.schedule().is_invariant_under(|point| self.apply(point), rule.states())
            && rule.grid().twist().is_none_or(|twisted| self.preserves_joined_edges(twisted))
    }

    /// Whether the edges of a twisted grid are joined in the same way after the isometry. The cells just outside two
    /// opposite corners are enough to tell.
    fn preserves_joined_edges(&self, grid: TwistedGrid) -> bool {
        let new_grid = self.grid.twist().unwrap_or(grid);
        let bounds = Grid::Twisted(grid).bounds().unwrap_or_default();
        let mut outside = (-1..=1).flat_map(|along| {
            [
                bounds.top_left().plus(Point::new(along, -1)),
                bounds.top_left().plus(Point::new(-1, along)),
                bounds.bottom_right().plus(Point::new(along, 1)),
                bounds.bottom_right().plus(Point::new(1, along)),
            ]
        });
        outside.all(|point| self.apply(grid.locate(point)) == new_grid.locate(self.apply(point)))
    }

    /// Transforms whole words or quadtree nodes where possible, and otherwise single cells.
    pub(crate) fn apply_to(&self, storage: CellStorage) -> Result<CellStorage, LimitError> {
        let Some(transform) = self.as_square_transform() else {
            let images = storage.cells()?.states().map(|(point, state)| (self.apply(point), state));
            return Cells::from_states(images).map(CellStorage::List);
        };
        let offset = self.apply(Point::default());
        match storage {
            CellStorage::List(cells) => cells.transformed(transform, offset).map(CellStorage::List),
            CellStorage::Quadtree(tree) => CellStorage::from_quadtree(tree.transformed(transform, offset)?),
        }
    }
}

/// Applies a square transform about the top-left corner of cell (0, 0) instead of its centre.
fn about_corner(transform: Transform) -> Vec<Step> {
    let offset = Point::new(-i64::from(transform.reverses_x()), -i64::from(transform.reverses_y()));
    vec![Step::Planar(transform), Step::Translate(offset)]
}

/// Applies a square transform about the origin. Margolus blocks and Cairo pentagons repeat every two cells, so their
/// centre of symmetry is a corner of a cell.
fn about_origin(transform: Transform, rule: &Rule) -> Vec<Step> {
    if rule.lattice() == Lattice::Even { about_corner(transform) } else { vec![Step::Planar(transform)] }
}

fn turn_steps(axis: Axis, degrees: i64, rule: &Rule) -> Result<Vec<Step>, EditError> {
    let tiling = rule.tiling();
    if axis != Axis::Z && tiling != Tiling::Cubic {
        return impossible("a flat pattern turns only about z");
    }
    let smallest_angle = tiling.smallest_turn();
    if degrees % smallest_angle != 0 {
        let cells = tiling.cells_in_words();
        return impossible(format!("on {cells}, a turn is a multiple of {smallest_angle} degrees"));
    }
    let turns = (degrees.rem_euclid(360) / smallest_angle) as usize;
    Ok(match (tiling, axis) {
        (_, Axis::X) => vec![Step::QuarterTurnAboutX; turns],
        (_, Axis::Y) => vec![Step::QuarterTurnAboutY; turns],
        (Tiling::Hexagonal, _) => vec![Step::Planar(Transform::HEX_ORIENTATIONS[turns])],
        (Tiling::Triangular, _) => vec![Step::TurnTriangles; turns],
        (Tiling::Line, _) => vec![Step::Planar(Transform::FLIP_X); turns],
        _ => about_origin(Transform::SQUARE_ORIENTATIONS[turns], rule),
    })
}

const LINE_FLIPS_ALONG_X: &str = "a 1D pattern flips only along x";

fn flip_steps(axis: Axis, rule: &Rule) -> Result<Vec<Step>, EditError> {
    Ok(match (axis, rule.tiling()) {
        (Axis::Z, Tiling::Cubic) => vec![Step::Planar(Transform::FLIP_Z)],
        (Axis::Z, _) => return impossible("a flat pattern has no z to flip"),
        (_, Tiling::Pentagonal) => return impossible("Cairo pentagons have only diagonal mirrors"),
        (Axis::X, Tiling::Hexagonal) => vec![Step::Planar(Transform::HEX_FLIP_X)],
        (Axis::X, _) => about_origin(Transform::FLIP_X, rule),
        (Axis::Y, Tiling::Line) => return impossible(LINE_FLIPS_ALONG_X),
        (Axis::Y, Tiling::Hexagonal) => vec![Step::Planar(Transform::HEX_FLIP_Y)],
        (Axis::Y, Tiling::Triangular) => about_corner(Transform::FLIP_Y),
        (Axis::Y, _) => about_origin(Transform::FLIP_Y, rule),
    })
}

fn transpose_steps(tiling: Tiling) -> Result<Vec<Step>, EditError> {
    Ok(match tiling {
        Tiling::Line => return impossible(LINE_FLIPS_ALONG_X),
        Tiling::Triangular => [about_corner(Transform::FLIP_Y), vec![Step::TurnTriangles]].concat(),
        // The mirror lines of the Cairo tiling pass one cell from the main diagonal.
        Tiling::Pentagonal => vec![Step::Planar(Transform::TRANSPOSE), Step::Translate(Point::new(-1, 1))],
        _ => vec![Step::Planar(Transform::TRANSPOSE)],
    })
}
