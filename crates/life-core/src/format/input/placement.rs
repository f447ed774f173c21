//! Puts the cells that a file gave on the grid that they are to run on.

use crate::cells::Cells;
use crate::format::error::ReadErrorKind;
use crate::geometry::{Box3, Point, Rect, Size};
use crate::rule::{Grid, GridSpec, Lattice, Rule, Tiling};

/// `rule` is on the file's own grid, which it may not be able to run on. `frame` is the rectangle that the file
/// draws or declares. The cells that come back may still lie outside the grid.
#[inline]
pub(crate) fn place(
    cells: Cells,
    frame: Option<Rect>,
    rule: Rule,
    choice: Option<GridSpec>,
) -> Result<(Cells, Rule), ReadErrorKind> {
    let (cells, own_grid) = (flattened(cells, &rule)?, rule.grid());
    if choice.is_none() {
        let suited = rule.clone().with_grid(own_grid)?;
        if suited.grid() == own_grid {
            return Ok((cells, suited));
        }
    }
    let live = cells.bounds_3d();
    let frame = own_grid
        .bounds()
        .or(frame)
        .map(|frame| own_grid.volume_or(&frame.through(cells.corner().z..cells.corner().z + 1)));
    let whole = [frame, live.clone()]
        .into_iter()
        .flatten()
        .reduce(|a, b| [0, 1, 2].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end)));
    let [width, height, depth] = whole.as_ref().map_or([0; 3], sides);
    let choice = choice.unwrap_or(GridSpec::Exactly(own_grid));
    let on_grid = |extra: u64| {
        let size = own_grid.size().or(Size::new(width + extra, height + extra));
        Ok::<_, ReadErrorKind>(
            rule.clone().with_grid(choice.for_size(&rule, size, depth).ok_or(ReadErrorKind::NoSize)?)?,
        )
    };
    let mut placed = on_grid(0)?;
    let (Some(live), Some(whole), true) = (live, whole, placed.grid() != own_grid) else {
        return Ok((cells, placed));
    };

    // The dead cells that a file draws are part of the pattern, as long as there is room.
    let has_room = |grid: Grid, volume: &Box3| {
        sides(&grid.volume_or(volume)).iter().zip(sides(volume)).all(|(&room, side)| side <= room)
    };
    let centred = if has_room(placed.grid(), &whole) { &whole } else { &live };
    let mut shift = nudged(centring(centred, placed.grid()), &live, placed.grid(), rule.lattice());
    if shift.is_err() && choice == GridSpec::Plane && rule.lattice() != Lattice::Any {
        placed = on_grid(2)?;
        shift = nudged(centring(centred, placed.grid()), &live, placed.grid(), rule.lattice());
    }
    let cells = cells.moved(Point::default(), shift.unwrap_or_else(|shift| shift))?;
    if shift.is_err() && placed.grid().wraps() && has_room(placed.grid(), &live) {
        return Ok((wrapped(&cells, placed.grid())?, placed));
    }
    Ok((cells, placed))
}

fn sides(volume: &Box3) -> [u64; 3] {
    [0, 1, 2].map(|axis| (volume[axis].end - volume[axis].start) as u64)
}

/// The cells in layer 0 unless the rule is 3D, and in row 0 if it is 1D.
#[inline]
fn flattened(cells: Cells, rule: &Rule) -> Result<Cells, ReadErrorKind> {
    let Some([_, rows, layers]) = cells.bounds_3d().filter(|_| rule.tiling() != Tiling::Cubic) else {
        return Ok(cells);
    };
    let refuse = |count: i64, what: &str| {
        Err(ReadErrorKind::Syntax(format!(
            "the pattern has {count} {what}, but {} runs on only one",
            rule.rulestring()
        )))
    };
    let is_line = rule.tiling() == Tiling::Line;
    match (rows.end - rows.start, layers.end - layers.start) {
        (_, count @ 2..) => refuse(count, "layers"),
        (count @ 2.., _) if is_line => refuse(count, "rows"),
        _ => Ok(cells
            .moved(Point::new_3d(0, if is_line { rows.start } else { 0 }, layers.start), Point::default())?),
    }
}

/// The move that centres a box along each bounded axis.
fn centring(volume: &Box3, grid: Grid) -> Point {
    let (spans, sides) = (grid.axes(), sides(volume));
    let along = |axis: usize| {
        spans[axis].start + spans[axis].length / 2 - sides[axis] as i64 / 2 - volume[axis].start
    };
    [0, 1, 2].map(|axis| spans[axis].cells().map_or(0, |_| along(axis))).into()
}

/// A move within a cell of `shift` that keeps the pattern what it is. It is an error if that leaves the grid.
fn nudged(shift: Point, live: &Box3, grid: Grid, lattice: Lattice) -> Result<Point, Point> {
    let fits = |shift: &Point| {
        let (shift, room): ([i64; 3], _) = ((*shift).into(), grid.axes());
        (0..3).all(|axis| {
            room[axis].cells().is_none_or(|room| {
                room.start <= live[axis].start + shift[axis] && live[axis].end + shift[axis] <= room.end
            })
        })
    };
    let nearby = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| shift.plus(Point::new(x, y))));
    nearby.filter(|&shift| lattice.allows(shift)).find(fits).ok_or(lattice.floor(shift))
}

fn wrapped(cells: &Cells, grid: Grid) -> Result<Cells, ReadErrorKind> {
    let located = cells.states().filter_map(|(point, state)| Some((grid.locate(point)?, state)));
    Ok(Cells::from_states(located)?)
}
