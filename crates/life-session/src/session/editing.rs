//! The commands that change cells, the rule or the selection.

use std::sync::Arc;

use life_core::{Axis, Cells, Edit, Pattern, Point, Rect, Rule, SoupGenerator, SoupSpec, Symmetry, Tiling};

use super::cells::{self, rect_at};
use super::{Action, Session, rules};
use crate::error::{Result, SessionError};

/// The side of a random fill along an unbounded axis in 3D, where a fill as large as the view would be very slow.
const UNBOUNDED_SOUP_SIDE_3D: u64 = 12;
/// The most cells in a random fill: a square of 8192 cells a side.
const MAX_FILLED_CELLS: u128 = 1 << 26;
const NO_SELECTION: SessionError = SessionError::Refused("nothing is selected");

/// Selected cells that have been placed, moved or turned. Until the selection ends, what they cover is kept.
#[derive(Clone)]
pub(super) struct Floating {
    cells: Cells,
    beneath: Pattern,
}

impl Session {
    /// Sets `points` to `state`. With `continues_stroke`, one undo takes back this and the previous call together.
    pub fn paint(&mut self, points: &[Point], state: u8, continues_stroke: bool) -> Result<()> {
        let pattern = cells::painted(self.pattern(), points, state)?;
        if !continues_stroke {
            self.last_action = None;
        }
        self.edit(Action::Stroke, pattern);
        Ok(())
    }

    /// Removes the selected cells. Without a selection, starts again with an empty grid.
    pub(crate) fn clear(&mut self) -> Result<()> {
        if self.selection.is_none() {
            self.open(Pattern::try_new(Cells::default(), self.pattern().rule().clone())?);
            return Ok(());
        }
        let beneath = self.lift()?.beneath;
        self.edit(Action::Other, beneath);
        Ok(())
    }

    /// Changes the rule, and returns the number of cells that the new rule or grid has no place for.
    pub(crate) fn set_rule(&mut self, text: &str) -> Result<u64> {
        self.convert(rules::parse_rule(text, self.pattern().rule())?)
    }

    /// Like [`set_rule`](Self::set_rule), but changes only the counts for birth and survival.
    pub(crate) fn set_counts(&mut self, birth: &[u32], survival: &[u32]) -> Result<u64> {
        self.convert(self.pattern().rule().with_counts(birth, survival)?)
    }

    /// Like [`set_rule`](Self::set_rule), but changes only the grid.
    pub(crate) fn set_grid(&mut self, text: &str) -> Result<u64> {
        self.convert(rules::parse_grid(text, self.pattern().rule())?)
    }

    fn convert(&mut self, rule: Rule) -> Result<u64> {
        if rule == *self.pattern().rule() {
            return Ok(0);
        }
        let pattern = rules::converted(self.pattern(), rule)?;
        let dropped = self.pattern().population() - pattern.population();
        self.edit(Action::Other, pattern);
        self.selection = None;
        Ok(dropped.try_into().unwrap_or(u64::MAX))
    }

    /// Fills the selection at random. Without one, starts again with a soup that covers the grid, or `view` along
    /// each unbounded axis.
    pub(crate) fn fill(&mut self, view: Rect, density: f64, seed: u64) -> Result<()> {
        let rule = self.pattern().rule().clone();
        let (corner, [width, height, depth]) = self.fill_box(view);
        let rect = rect_at(corner, [width, height])?;
        if rect.size().area().saturating_mul(depth.into()) > MAX_FILLED_CELLS {
            return Err(SessionError::Refused("that is too large to fill: the limit is 2^26 cells"));
        }
        let spec = SoupSpec::random(rect.size(), Symmetry::default(), density, seed)?
            .with_depth_and_states(depth, rule.soup_states())?;
        let soup = SoupGenerator::new(rule.clone(), spec)?.soup(0)?;
        if self.selection.is_none() && rule.grid().size().is_some() {
            self.open(soup);
            return Ok(());
        }
        // The generator puts a soup in the middle of the grid, and from the origin along an unbounded axis.
        let halves = [width, height, depth].map(|side| side as i64 / 2);
        let offset =
            cells::offset_between(cells::grid_middle(&rule, halves), cells::shifted(corner, halves.into()));
        let soup = cells::moved(soup.cells()?, offset)?;
        match self.selection {
            Some(selection) => {
                let pattern = cells::overlaid(&cells::outside(self.pattern(), selection)?, &soup)?;
                self.edit(Action::Other, pattern);
            }
            None => self.open(Pattern::try_new(soup, rule)?),
        }
        Ok(())
    }

    /// The lowest corner and the sides of the box that [`fill`](Self::fill) covers.
    fn fill_box(&self, view: Rect) -> (Point, [u64; 3]) {
        let rule = self.pattern().rule();
        let mut wanted = self.selection.unwrap_or(view).in_layers(0..UNBOUNDED_SOUP_SIDE_3D as i64);
        if rule.tiling() == Tiling::Cubic && self.selection.is_none() {
            for range in &mut wanted[..2] {
                let start = range.start.midpoint(range.end) - UNBOUNDED_SOUP_SIDE_3D as i64 / 2;
                *range = start..start + UNBOUNDED_SOUP_SIDE_3D as i64;
            }
        }
        for (axis, grid) in rule.extent().into_iter().enumerate() {
            let Some(grid) = grid else { continue };
            let range = &mut wanted[axis];
            let is_selected = self.selection.is_some() && axis < 2;
            *range = if is_selected { range.start.max(grid.start)..range.end.min(grid.end) } else { grid };
        }
        let corner = wanted.each_ref().map(|range| range.start).into();
        (corner, wanted.map(|range| (range.end - range.start).max(0) as u64))
    }

    pub(crate) fn select(&mut self, rect: Option<Rect>) {
        self.selection = rect;
        self.floating = None;
    }

    /// The selected cells as a pattern, or the whole pattern if there is no selection.
    pub(crate) fn selected_pattern(&self) -> Result<Arc<Pattern>> {
        let Some(rect) = self.selection else { return Ok(self.pattern().clone()) };
        let mut part = match &self.floating {
            Some(floating) => {
                let rule = self.pattern().rule();
                cells::rebuilt(self.pattern(), cells::allowed_by(rule, &floating.cells)?, rule.clone())?
            }
            None => cells::inside(self.pattern(), rect)?,
        };
        part.set_name("");
        part.set_author("");
        part.set_comments([""; 0]);
        Ok(Arc::new(part))
    }

    /// Adds the cells of `pattern` around `centre` and selects them. If the grid is empty and the pattern has a rule
    /// of its own, it is opened instead. Life does not count as such, because a text that names no rule gets Life.
    pub(crate) fn place(&mut self, pattern: Pattern, centre: Point) -> Result<()> {
        let rule = self.pattern().rule();
        let piece = cells::listed(&pattern)?;
        let suits_rule =
            pattern.rule().tiling() == rule.tiling() && piece.runs().all(|run| rule.allows_state(run.state));
        let has_own_rule = !pattern.rule().is_life() && pattern.rule().rulestring() != rule.rulestring();
        if (has_own_rule || !suits_rule) && self.pattern().bounds().is_none() {
            self.open(pattern);
            return Ok(());
        }
        if !suits_rule {
            return Err(SessionError::Refused("that pattern needs another rule; clear the grid first"));
        }
        let cells = cells::centred(piece, centre, rule)?;
        let rect = cells.bounds().ok_or(SessionError::Refused("that pattern has no live cells"))?;
        let beneath = Pattern::clone(self.pattern());
        self.put_down(Action::Other, Floating { cells, beneath }, rect)
    }

    /// Moves the selection so that its top-left cell is as near to `corner` as the tiling allows. In 3D, the z of
    /// `corner` is the number of layers to move by.
    pub(crate) fn move_selection(&mut self, corner: Point) -> Result<()> {
        let rect = self.selection.ok_or(NO_SELECTION)?;
        let offset = cells::offset_between(rect.top_left(), corner);
        let offset = self.pattern().rule().nearest_move(offset);
        let size = rect.size();
        let rect = rect_at(cells::shifted(rect.top_left(), offset), [size.width(), size.height()])?;
        let Floating { cells, beneath } = self.lift()?;
        self.put_down(Action::Move, Floating { cells: cells::moved(&cells, offset)?, beneath }, rect)
    }

    /// Turns the selection clockwise by the smallest angle that the tiling allows.
    pub(crate) fn turn_selection(&mut self, axis: Axis) -> Result<()> {
        self.transform_selection(&Edit::Turn(axis, self.pattern().rule().tiling().smallest_turn()))
    }

    pub(crate) fn flip_selection(&mut self, axis: Axis) -> Result<()> {
        // The mirror lines of the Cairo tiling are all diagonal.
        let is_pentagonal = self.pattern().rule().tiling() == Tiling::Pentagonal;
        self.transform_selection(&if is_pentagonal { Edit::Transpose } else { Edit::Flip(axis) })
    }

    fn transform_selection(&mut self, edit: &Edit) -> Result<()> {
        let Floating { cells, beneath } = self.lift()?;
        let (rule, middle) = (self.pattern().rule(), cells::centre(&cells));
        let cells = cells::centred(&cells.force_edit(edit, rule)?, middle, rule)?;
        let rect = cells.bounds().ok_or(SessionError::Refused("the selection has no live cells"))?;
        self.put_down(Action::Other, Floating { cells, beneath }, rect)
    }

    /// The selected cells, apart from the rest of the pattern.
    fn lift(&self) -> Result<Floating> {
        if let Some(floating) = &self.floating {
            return Ok(floating.clone());
        }
        let rect = self.selection.ok_or(NO_SELECTION)?;
        let cells = cells::listed(&cells::inside(self.pattern(), rect)?)?.clone();
        Ok(Floating { cells, beneath: cells::outside(self.pattern(), rect)? })
    }

    fn put_down(&mut self, action: Action, floating: Floating, rect: Rect) -> Result<()> {
        if self.floating.is_none() {
            self.last_action = None;
        }
        self.edit(action, cells::overlaid(&floating.beneath, &floating.cells)?);
        // A step would merge the cells with what lies beneath them before the user has finished moving them.
        self.is_running = false;
        self.selection = Some(rect);
        self.floating = Some(floating);
        Ok(())
    }
}
