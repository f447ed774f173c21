//! Moves the cells of a record onto the grid that they will run on.
//!
//! On some tilings, such as triangles or Margolus blocks, a cell's neighbours depend on its coordinates. The
//! rule's [`Lattice`] is the set of shifts that leave a pattern's behaviour unchanged, and only those are used.

use crate::cells::Cells;
use crate::format::error::ReadErrorKind;
use crate::format::options::ReadOptions;
use crate::geometry::{Box3, Point, Rect, Size, union};
use crate::rule::{Grid, GridSpec, Lattice, Rule, Tiling};

/// Cells added to the width and height of a plane that is sized to the pattern, to allow a shift of one cell
/// either way.
const LATTICE_PADDING: u64 = 2;

/// Returns the cells on the grid that `options` request, and the rule on that grid. Some cells may still lie
/// outside the grid.
///
/// `rule` is on the file's own grid, which has not been checked against the rule. `frame` is the rectangle
/// that the file draws or declares.
#[inline]
pub(crate) fn place(
    cells: Cells,
    frame: Option<Rect>,
    rule: Rule,
    options: &ReadOptions,
) -> Result<(Cells, Rule), ReadErrorKind> {
    let requested = options.grid;
    let cells = flatten(cells, &rule)?;
    let own_grid = rule.grid();
    if requested.is_none() && rule.checked_grid(own_grid)? == own_grid {
        return Ok((cells, rule));
    }
    move_to_grid(cells, frame, &rule, requested.unwrap_or(GridSpec::Exactly(own_grid)), options.is_zero_based)
}

fn move_to_grid(
    cells: Cells,
    frame: Option<Rect>,
    rule: &Rule,
    spec: GridSpec,
    is_zero_based: bool,
) -> Result<(Cells, Rule), ReadErrorKind> {
    let own_grid = rule.grid();
    let first_layer = cells.corner().z..cells.corner().z + 1;
    let frame = own_grid.bounds().or(frame).map(|frame| own_grid.bounds_3d_or(&frame.in_layers(first_layer)));
    let live_box = cells.bounds_3d();
    let full_box = [frame, live_box.clone()].into_iter().flatten().reduce(union);
    let [width, height, depth] = full_box.as_ref().map_or([0; 3], sides);
    let rule_on_new_grid = |padding: u64| -> Result<Rule, ReadErrorKind> {
        let size = own_grid.size().or(Size::new(width + padding, height + padding));
        let grid = spec.for_size(rule, size, depth).ok_or(ReadErrorKind::NoSize)?;
        Ok(rule.clone().with_grid(grid)?)
    };
    let mut placed = rule_on_new_grid(0)?;
    let (Some(live_box), Some(full_box)) = (live_box, full_box) else { return Ok((cells, placed)) };
    if placed.grid() == own_grid {
        return Ok((cells, placed));
    }

    if is_zero_based && own_grid == Grid::Infinite {
        let corner = Point::from(placed.grid().axes().map(|axis| axis.start));
        if !rule.lattice().allows(corner) {
            let cause = "the cells of this rule alternate, and the corner of this grid is not of the same kind as 0,0";
            return Err(ReadErrorKind::Syntax(cause.into()));
        }
        return Ok((cells.moved(Point::default(), corner)?, placed));
    }

    // The dead cells that the file draws count in the centring, provided that they fit.
    let centred_box = if fits(&full_box, placed.grid()) { &full_box } else { &live_box };
    let lattice = rule.lattice();
    let find_shift = |grid| lattice_shift_near(centring_shift(centred_box, grid), &live_box, grid, lattice);
    let mut shift = find_shift(placed.grid());
    if shift.is_none() && spec == GridSpec::Plane && lattice != Lattice::Any {
        placed = rule_on_new_grid(LATTICE_PADDING)?;
        shift = find_shift(placed.grid());
    }
    let grid = placed.grid();
    let overhanging_shift = || lattice.floor(centring_shift(centred_box, grid));
    let cells = cells.moved(Point::default(), shift.unwrap_or_else(overhanging_shift))?;
    if shift.is_none() && grid.wraps() && fits(&live_box, grid) {
        return Ok((wrap_around(&cells, grid)?, placed));
    }
    Ok((cells, placed))
}

/// The width, height and depth of a box.
fn sides(volume: &Box3) -> [u64; 3] {
    [0, 1, 2].map(|axis| (volume[axis].end - volume[axis].start) as u64)
}

/// Whether a box is no larger than the grid along any axis.
fn fits(volume: &Box3, grid: Grid) -> bool {
    sides(volume)
        .into_iter()
        .zip(sides(&grid.bounds_3d_or(volume)))
        .all(|(side, grid_side)| side <= grid_side)
}

/// Moves the cells to layer 0 unless the rule is 3D, and to row 0 if the rule is 1D. Fails if the cells have
/// more dimensions than the rule.
#[inline]
fn flatten(cells: Cells, rule: &Rule) -> Result<Cells, ReadErrorKind> {
    let Some([_, rows, layers]) = cells.bounds_3d().filter(|_| rule.tiling() != Tiling::Cubic) else {
        return Ok(cells);
    };
    let too_many = |count: i64, what: &str| {
        ReadErrorKind::Syntax(format!(
            "the pattern has {count} {what}, but {} runs on only one",
            rule.rulestring()
        ))
    };
    let is_1d = rule.tiling() == Tiling::Line;
    if layers.end - layers.start > 1 {
        return Err(too_many(layers.end - layers.start, "layers"));
    }
    if is_1d && rows.end - rows.start > 1 {
        return Err(too_many(rows.end - rows.start, "rows"));
    }
    let new_origin = Point::new_3d(0, if is_1d { rows.start } else { 0 }, layers.start);
    Ok(cells.moved(new_origin, Point::default())?)
}

/// The shift that centres a box along each bounded axis of the grid.
fn centring_shift(volume: &Box3, grid: Grid) -> Point {
    let axes = grid.axes();
    let sides = sides(volume);
    let along =
        |axis: usize| axes[axis].start + axes[axis].length / 2 - sides[axis] as i64 / 2 - volume[axis].start;
    [0, 1, 2].map(|axis| axes[axis].cells().map_or(0, |_| along(axis))).into()
}

/// A shift within one cell of `ideal` that the lattice allows and that keeps `live_box` inside the grid.
fn lattice_shift_near(ideal: Point, live_box: &Box3, grid: Grid, lattice: Lattice) -> Option<Point> {
    let axes = grid.axes();
    let stays_inside = |shift: [i64; 3]| {
        (0..3).all(|axis| {
            axes[axis].cells().is_none_or(|range| {
                range.start <= live_box[axis].start + shift[axis]
                    && live_box[axis].end + shift[axis] <= range.end
            })
        })
    };
    let mut nearby = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| ideal.plus(Point::new(x, y))));
    nearby.find(|&shift| lattice.allows(shift) && stays_inside(shift.into()))
}

/// Brings the cells that overhang an edge of a torus back in at the opposite edge.
fn wrap_around(cells: &Cells, grid: Grid) -> Result<Cells, ReadErrorKind> {
    let wrapped = cells.states().filter_map(|(point, state)| Some((grid.locate(point)?, state)));
    Ok(Cells::from_states(wrapped)?)
}
