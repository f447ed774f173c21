//! The commands that draw, fill and clear.

use life_core::{Cells, Pattern, Point, Rect, SoupGenerator, Tiling};

use super::selection::Selection;
use super::{Action, Session};
use crate::cells;
use crate::error::{Result, SessionError};
use crate::start::{random_spec, usual_density};

/// The side of a random fill along an unbounded axis in 3D, where a fill as large as the view would be very slow.
const UNBOUNDED_SOUP_SIDE_3D: i64 = 12;
/// The most cells in a random fill: a square of 8192 cells a side.
const MAX_FILLED_CELLS: u64 = 1 << 26;

impl Session {
    /// Sets `points` to `state`. With `continues_stroke`, one undo takes back this and the previous call together.
    pub fn paint(&mut self, points: &[Point], state: u8, continues_stroke: bool) -> Result<()> {
        let mut pattern = cells::painted(self.pattern(), points, state)?;
        if pattern.bounds().is_none() {
            cells::forget_notes(&mut pattern);
        }
        if continues_stroke {
            self.resume_stroke();
        } else {
            self.last_action = None;
        }
        self.begin_change(Action::Stroke);
        self.anchor_selection();
        self.restart_run();
        self.timeline.edit(pattern);
        Ok(())
    }

    /// Takes back the stroke under way as if it had never begun, for one that turns out to be the start of a pinch.
    pub(crate) fn cancel_stroke(&mut self) {
        self.resume_stroke();
        if self.last_action == Some(Action::Stroke) {
            let was_running = self.is_running;
            self.undo();
            self.redo.pop();
            self.is_running = was_running;
        }
    }

    /// Makes the steps that ran since the last part of a stroke belong to that stroke.
    fn resume_stroke(&mut self) {
        if self.last_action == Some(Action::RunAfterStroke) {
            self.undo.pop_back();
            self.last_action = Some(Action::Stroke);
        }
    }

    /// Starts again with an empty grid.
    pub fn clear(&mut self) -> Result<()> {
        self.open(Pattern::try_new(Cells::default(), self.pattern().rule().clone())?);
        Ok(())
    }

    /// Fills the selection at random. Without one, starts again with a soup that covers the grid, or `view` along
    /// each unbounded axis, and goes on running if the session was. With no `density`, it is one that suits the rule.
    pub fn fill(&mut self, view: Rect, density: Option<f64>, seed: u64) -> Result<()> {
        let rule = self.pattern().rule().clone();
        let (corner, sides) = self.fill_box(view);
        if sides.into_iter().fold(1, u64::saturating_mul) > MAX_FILLED_CELLS {
            return Err(SessionError::Refused("that is too large to fill: the limit is 2^26 cells"));
        }
        let spec = random_spec(&rule, sides, density.or_else(|| usual_density(&rule)), seed)?;
        let mut soup = SoupGenerator::new(rule.clone(), spec)?.soup(0)?;
        // The generator puts a soup in the middle of the grid, and from the origin along an unbounded axis.
        let halves = sides.map(|side| side as i64 / 2);
        let offset =
            cells::offset_between(cells::grid_middle(&rule, halves), cells::shifted(corner, halves.into()));
        if self.selection.is_some() {
            let (region, rest) = self.without_selection()?;
            let cells = region.staggered(cells::moved(soup.cells()?, offset)?)?;
            let pattern = cells::overlaid(&region.outside(&rest)?, &cells)?;
            self.replace_selection(Action::Other, pattern, Selection { region, floating: None });
            return Ok(());
        }
        if offset != Point::default() {
            soup = Pattern::try_new(cells::moved(soup.cells()?, offset)?, rule)?;
        }
        let was_running = self.is_running;
        self.open(soup);
        self.is_running = was_running;
        Ok(())
    }

    /// The lowest corner and the sides of the box that [`fill`](Self::fill) covers.
    fn fill_box(&self, view: Rect) -> (Point, [u64; 3]) {
        let rule = self.pattern().rule();
        let selected = self.selection.as_ref().map(|selection| selection.region.rect);
        let mut wanted = selected.unwrap_or(view).in_layers(0..UNBOUNDED_SOUP_SIDE_3D);
        if rule.tiling() == Tiling::Cubic && selected.is_none() {
            for range in &mut wanted[..2] {
                let start = range.start.midpoint(range.end) - UNBOUNDED_SOUP_SIDE_3D / 2;
                *range = start..start + UNBOUNDED_SOUP_SIDE_3D;
            }
        }
        for (axis, grid) in rule.extent().into_iter().enumerate() {
            let Some(grid) = grid else { continue };
            let range = &mut wanted[axis];
            let is_selected = selected.is_some() && axis < 2;
            *range = if is_selected { range.start.max(grid.start)..range.end.min(grid.end) } else { grid };
        }
        let corner = wanted.each_ref().map(|range| range.start).into();
        (corner, wanted.map(|range| (range.end - range.start).max(0) as u64))
    }
}
