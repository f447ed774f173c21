//! Operations on the cells of a pattern that keep its rule, generation and metadata.

use std::collections::HashMap;
use std::ops::Range;

use life_core::{BigInt, BigRect, Cells, Edit, Grid, Merger, Pattern, Point, Rect, Rule, Size};

use crate::error::{Result, SessionError};

/// The most live cells that are moved, turned or converted one by one: a full square of 4096 cells a side.
pub(crate) const MAX_EDITED_CELLS: u64 = 1 << 24;

/// The cells of `pattern` as a list, if they are few enough to handle one by one.
pub(crate) fn listed(pattern: &Pattern) -> Result<&Cells> {
    if pattern.population() > MAX_EDITED_CELLS.into() {
        return Err(SessionError::Refused("that is too many cells to edit at once: the limit is 2^24"));
    }
    Ok(pattern.cells()?)
}

/// A pattern of `cells` under `rule`, with the generation and the metadata of `original`.
pub(crate) fn rebuilt(original: &Pattern, cells: Cells, rule: Rule) -> Result<Pattern> {
    let mut pattern = Pattern::try_new(cells, rule)?;
    pattern.set_generation(original.generation().clone())?;
    copy_notes(original, &mut pattern);
    Ok(pattern)
}

/// The middle of the grid of `rule`, with the coordinate of `fallback` along each unbounded axis.
pub(crate) fn grid_middle(rule: &Rule, fallback: [i64; 3]) -> Point {
    let extent = rule.extent();
    [0, 1, 2].map(|axis| extent[axis].as_ref().map_or(fallback[axis], middle)).into()
}

/// A test for whether a point is on the grid of `rule`.
pub(crate) fn is_on_grid(rule: &Rule) -> impl Fn(Point) -> bool + use<> {
    let ranges = rule.extent();
    move |point| {
        let mut axes = ranges.iter().zip(<[i64; 3]>::from(point));
        axes.all(|(range, coordinate)| range.as_ref().is_none_or(|range| range.contains(&coordinate)))
    }
}

/// The cells that are on the grid of `rule` and in a state that it has.
pub(crate) fn allowed_by(rule: &Rule, cells: &Cells) -> Result<Cells> {
    if Pattern::try_new(cells.clone(), rule.clone()).is_ok() {
        return Ok(cells.clone());
    }
    let is_on_grid = is_on_grid(rule);
    let is_allowed = |&(point, state): &(Point, u8)| is_on_grid(point) && rule.allows_state(state);
    Ok(Cells::from_states(cells.states().filter(is_allowed))?)
}

/// `base` with `cells` on top. Cells that its rule or grid does not allow are left out.
pub(crate) fn overlaid(base: &Pattern, cells: &Cells) -> Result<Pattern> {
    let mut merger = Merger::new(base.clone())?;
    merger.add(rebuilt(base, allowed_by(base.rule(), cells)?, base.rule().clone())?)?;
    Ok(merger.finish()?)
}

/// The part of `pattern` that is inside `rect`, in every layer.
pub(crate) fn inside(pattern: &Pattern, rect: impl Into<BigRect>) -> Result<Pattern> {
    Ok(pattern.clone().edited(&Edit::Crop(rect.into()))?)
}

/// The part of `pattern` that is outside `rect`. It is merged from four crops, which also work on a quadtree.
pub(crate) fn outside(pattern: &Pattern, rect: Rect) -> Result<Pattern> {
    let Some(bounds) = pattern.bounds() else { return Ok(pattern.clone()) };
    let edges = |rect: &BigRect| {
        let right = rect.x() + BigInt::from(rect.width().clone());
        let bottom = rect.y() + BigInt::from(rect.height().clone());
        [rect.x().clone(), rect.y().clone(), right, bottom]
    };
    let [left, top, right, bottom] = &edges(&bounds);
    let [hole_left, hole_top, hole_right, hole_bottom] = &edges(&rect.into());
    let mut merger = Merger::new(rebuilt(pattern, Cells::default(), pattern.rule().clone())?)?;
    for [left, top, right, bottom] in [
        [left, top, right, hole_top],
        [left, hole_bottom, right, bottom],
        [left, hole_top, hole_left, hole_bottom],
        [hole_right, hole_top, right, hole_bottom],
    ] {
        let sides = [right - left, bottom - top].map(|side| side.to_biguint().unwrap_or_default());
        if let Some(part) = BigRect::new([left.clone(), top.clone()], sides) {
            merger.add(inside(pattern, part)?)?;
        }
    }
    Ok(merger.finish()?)
}

/// `pattern` with each of `points` set to `state`. Points that are off the grid are ignored.
pub(crate) fn painted(pattern: &Pattern, points: &[Point], state: u8) -> Result<Pattern> {
    let is_on_grid = is_on_grid(pattern.rule());
    let mut points = points.iter().copied().filter(|&point| is_on_grid(point));
    if !pattern.prefers_quadtree() {
        let mut cells = pattern.cells()?.clone();
        points.try_for_each(|point| cells.set_state(point, state))?;
        return rebuilt(pattern, cells, pattern.rule().clone());
    }
    if state > 0 {
        return overlaid(pattern, &Cells::from_states(points.map(|point| (point, state)))?);
    }
    points.try_fold(pattern.clone(), |pattern, point| outside(&pattern, rect_at(point, [1, 1])?))
}

/// The rectangle with this top-left cell, width and height.
pub(crate) fn rect_at(corner: Point, [width, height]: [u64; 2]) -> Result<Rect> {
    let rect = Size::new(width, height).and_then(|size| Rect::new(Point::new(corner.x, corner.y), size));
    rect.ok_or(SessionError::Refused("the rectangle is empty, or too far from the origin"))
}

pub(crate) fn shifted(point: Point, offset: Point) -> Point {
    let Point { x, y, z, .. } = point;
    Point::new_3d(x.saturating_add(offset.x), y.saturating_add(offset.y), z.saturating_add(offset.z))
}

/// The offset that takes `from` to `to`.
pub(crate) fn offset_between(from: Point, to: Point) -> Point {
    Point::new_3d(to.x.saturating_sub(from.x), to.y.saturating_sub(from.y), to.z.saturating_sub(from.z))
}

pub(crate) fn moved(cells: &Cells, offset: Point) -> Result<Cells> {
    Ok(Cells::from_states(cells.states().map(|(point, state)| (shifted(point, offset), state)))?)
}

/// The columns, rows and layers of the live cells, or those of the origin if there are none.
pub(crate) fn live_box(cells: &Cells) -> [Range<i64>; 3] {
    let layers = cells.layers().unwrap_or(0..=0);
    cells.bounds().unwrap_or_default().in_layers(*layers.start()..layers.end() + 1)
}

fn middle(range: &Range<i64>) -> i64 {
    range.start + (range.end - range.start) / 2
}

/// The middle of the bounding box. It is rounded so that turning a box about it four times brings the box back.
pub fn centre(cells: &Cells) -> Point {
    live_box(cells).each_ref().map(middle).into()
}

/// `cells` with their middle as near to `target` as `rule` allows.
pub(crate) fn centred(cells: &Cells, target: Point, rule: &Rule) -> Result<Cells> {
    moved(cells, rule.nearest_move(offset_between(centre(cells), target)))
}

/// Whether opposite edges of the grid are joined with no twist.
pub(crate) fn wraps(rule: &Rule) -> bool {
    matches!(rule.grid(), Grid::Torus(_) | Grid::Cube { .. } | Grid::Strip { wraps: true, .. })
}

/// `point` brought onto the grid, if its edges are joined.
pub(crate) fn wrapped_point(rule: &Rule, point: Point) -> Point {
    let mut position: [i64; 3] = point.into();
    for (coordinate, range) in position.iter_mut().zip(rule.extent()).filter(|_| wraps(rule)) {
        if let Some(Range { start, end }) = range {
            *coordinate = start + coordinate.saturating_sub(start).rem_euclid(end - start);
        }
    }
    position.into()
}

/// `cells` brought onto the grid, if its edges are joined. Of cells that land on one another, one is kept.
pub(crate) fn wrapped(rule: &Rule, cells: &Cells) -> Result<Cells> {
    if !wraps(rule) || Pattern::try_new(cells.clone(), rule.clone()).is_ok() {
        return Ok(cells.clone());
    }
    let states: HashMap<_, _> =
        cells.states().map(|(point, state)| (wrapped_point(rule, point), state)).collect();
    Ok(Cells::from_states(states)?)
}

/// The shortest move that brings `cells` within the grid along each axis on which they fit.
pub(crate) fn offset_into_grid(cells: &Cells, rule: &Rule) -> Point {
    let (live, grid) = (live_box(cells), rule.extent());
    let offset = [0, 1, 2].map(|axis| {
        let Some(grid) = &grid[axis] else { return 0 };
        let (least, most) = (grid.start - live[axis].start, grid.end - live[axis].end);
        if least <= most { 0.clamp(least, most) } else { 0 }
    });
    rule.nearest_move(offset.into())
}

/// All of `cells` under the rule of `original`: on its grid if they lie within that, and otherwise on the plane.
pub(crate) fn whole(original: &Pattern, cells: &Cells) -> Result<Pattern> {
    let rule = original.rule();
    rebuilt(original, cells.clone(), rule.clone()).or_else(|_| match rule.clone().with_grid(Grid::Infinite) {
        Ok(unbounded) => rebuilt(original, cells.clone(), unbounded),
        Err(_) => rebuilt(original, centred(cells, grid_middle(rule, [0; 3]), rule)?, rule.clone()),
    })
}

/// The state of one cell. It crops first, which also works on a quadtree.
pub(crate) fn state_at(pattern: &Pattern, point: Point) -> u8 {
    let state_in = |pattern: &Pattern| Some(pattern.cells().ok()?.state_at(point));
    let state = match pattern.prefers_quadtree() {
        true => rect_at(point, [1, 1])
            .and_then(|rect| inside(pattern, rect))
            .ok()
            .and_then(|cell| state_in(&cell)),
        false => state_in(pattern),
    };
    state.unwrap_or(0)
}

/// Gives `to` the name, the author and the comments of `from`.
pub(crate) fn copy_notes(from: &Pattern, to: &mut Pattern) {
    to.set_name(from.name().unwrap_or_default());
    to.set_author(from.author().unwrap_or_default());
    to.set_comments(from.comments());
}

pub(crate) fn forget_notes(pattern: &mut Pattern) {
    pattern.set_name("");
    pattern.set_author("");
    pattern.set_comments([""; 0]);
}
