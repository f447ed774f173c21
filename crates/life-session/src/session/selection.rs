//! The commands that select cells, and place, move and turn them.

use std::sync::Arc;

use life_core::{Axis, Cells, Edit, Pattern, Point, Rect, Rule, RuleFamily, Tiling};

use super::region::Region;
use super::{Action, Session};
use crate::cells;
use crate::error::{Result, SessionError};

const NO_SELECTION: SessionError = SessionError::Refused("nothing is selected");

#[derive(Clone)]
pub(crate) struct Selection {
    pub(crate) region: Region,
    pub(super) floating: Option<Floating>,
}

/// Selected cells that have been placed, moved or turned. Until the selection ends, they are kept whole even where
/// they lie off the grid, and so is what they cover.
#[derive(Clone)]
pub(super) struct Floating {
    cells: Arc<Cells>,
    beneath: Arc<Pattern>,
    /// The cell that they turn about. It stays put, so that a full circle brings them back.
    pivot: Point,
    /// How many of them have no place of their own on the grid.
    unplaced: u64,
}

impl Floating {
    fn new(cells: Cells, beneath: Pattern) -> Self {
        Self { pivot: cells::centre(&cells), cells: Arc::new(cells), beneath: Arc::new(beneath), unplaced: 0 }
    }

    fn moved(self, offset: Point) -> Result<Self> {
        if offset == Point::default() {
            return Ok(self);
        }
        let cells = Arc::new(cells::moved(&self.cells, offset)?);
        Ok(Self { cells, pivot: cells::shifted(self.pivot, offset), ..self })
    }
}

impl Selection {
    /// The number of cells that would be lost if the selection ended now.
    pub(crate) fn unplaced(&self) -> u64 {
        self.floating.as_ref().map_or(0, |floating| floating.unplaced)
    }
}

impl Session {
    /// Ends the selection, and starts another if there is a `rect`.
    pub(crate) fn select(&mut self, rect: Option<Rect>) {
        self.anchor_selection();
        self.selection =
            rect.map(|rect| Selection { region: Region::new(rect, self.pattern().rule()), floating: None });
    }

    pub(crate) fn select_all(&mut self) -> Result<()> {
        let pattern = self.pattern();
        let rect = match pattern.rule().tiling() {
            Tiling::Hexagonal => {
                Region::around(cells::listed(pattern)?, pattern.rule()).map(|region| region.rect)
            }
            _ => {
                let too_large = SessionError::Refused("the pattern is too large to select");
                pattern.bounds().map(|bounds| bounds.rect().ok_or(too_large)).transpose()?
            }
        };
        self.select(rect);
        Ok(())
    }

    /// Makes floating cells an ordinary part of the pattern.
    pub(super) fn anchor_selection(&mut self) {
        if let Some(floating) = self.selection.as_mut().and_then(|selection| selection.floating.take()) {
            self.tell_of_dropped_cells(floating.unplaced, "Undo");
        }
    }

    /// Removes the selected cells.
    pub(crate) fn clear_selection(&mut self) -> Result<()> {
        let (region, rest) = self.without_selection()?;
        self.replace_selection(Action::Other, rest, Selection { region, floating: None });
        Ok(())
    }

    /// The selected region, and the pattern without the selected cells.
    pub(super) fn without_selection(&self) -> Result<(Region, Pattern)> {
        let Selection { region, floating } = self.selection.as_ref().ok_or(NO_SELECTION)?;
        let mut rest = match floating {
            Some(floating) => Pattern::clone(&floating.beneath),
            None => region.outside(self.pattern())?,
        };
        if rest.bounds().is_none() {
            cells::forget_notes(&mut rest);
        }
        Ok((*region, rest))
    }

    /// The selected cells as a pattern, or the whole pattern if there is no selection.
    pub(crate) fn selected_pattern(&self) -> Result<Arc<Pattern>> {
        let Some(selection) = &self.selection else { return Ok(self.pattern().clone()) };
        let mut part = match &selection.floating {
            Some(floating) => cells::whole(self.pattern(), &floating.cells)?,
            None => selection.region.inside(self.pattern())?,
        };
        cells::forget_notes(&mut part);
        Ok(Arc::new(part))
    }

    /// Adds the cells of `pattern` around `centre` and selects them. If the grid is empty and the pattern has a rule
    /// of its own, it is opened instead. Life does not count as such, because a text that names no rule gets Life.
    pub(crate) fn place(&mut self, pattern: Pattern, centre: Point) -> Result<()> {
        let rule = self.pattern().rule().clone();
        let mut piece = cells::listed(&pattern)?.clone();
        if has_history(pattern.rule()) && !has_history(&rule) {
            // Under those rules the odd states are live, and the others are marks.
            piece = Cells::from_points(
                piece.states().filter(|(_, state)| state % 2 == 1).map(|(point, _)| point),
            )?;
        }
        let suits_rule =
            pattern.rule().tiling() == rule.tiling() && piece.runs().all(|run| rule.allows_state(run.state));
        let has_own_rule = !pattern.rule().is_life() && pattern.rule().rulestring() != rule.rulestring();
        let mut beneath = Pattern::clone(self.pattern());
        if beneath.bounds().is_none() {
            if has_own_rule || !suits_rule {
                self.open(pattern);
                return Ok(());
            }
            cells::copy_notes(&pattern, &mut beneath);
        }
        if !suits_rule {
            return Err(SessionError::Refused("that pattern needs another rule; clear the grid first"));
        }
        let piece = cells::centred(&piece, centre, &rule)?;
        let piece = cells::moved(&piece, cells::offset_into_grid(&piece, &rule))?;
        let region =
            Region::around(&piece, &rule).ok_or(SessionError::Refused("that pattern has no live cells"))?;
        let unplaced = self.selection.as_ref().map_or(0, Selection::unplaced);
        self.put_down(Action::Other, Floating::new(piece, beneath), region)?;
        self.tell_of_dropped_cells(unplaced, "Undo");
        Ok(())
    }

    /// Moves the selection so that its top-left cell is as near to `corner` as the tiling allows. In 3D, the z of
    /// `corner` is the number of layers to move by. With `continues_drag`, one undo takes back the last move too.
    pub(crate) fn move_selection(&mut self, corner: Point, continues_drag: bool) -> Result<()> {
        let (region, floating) = self.lift()?;
        let offset =
            self.pattern().rule().nearest_move(cells::offset_between(region.rect.top_left(), corner));
        if !continues_drag {
            self.last_action = None;
        }
        self.put_down(Action::Move, floating.moved(offset)?, region.moved(offset)?)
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
        let (_, floating) = self.lift()?;
        let rule = self.pattern().rule();
        let cells =
            cells::centred(&Cells::clone(&floating.cells).force_edit(edit, rule)?, floating.pivot, rule)?;
        let region =
            Region::around(&cells, rule).ok_or(SessionError::Refused("the selection has no live cells"))?;
        self.put_down(Action::Other, Floating { cells: Arc::new(cells), ..floating }, region)
    }

    /// The selected cells, apart from the rest of the pattern.
    fn lift(&self) -> Result<(Region, Floating)> {
        let Selection { region, floating } = self.selection.clone().ok_or(NO_SELECTION)?;
        if let Some(floating) = floating {
            return Ok((region, floating));
        }
        let cells = cells::listed(&region.inside(self.pattern())?)?.clone();
        Ok((region, Floating::new(cells, region.outside(self.pattern())?)))
    }

    fn put_down(&mut self, action: Action, floating: Floating, region: Region) -> Result<()> {
        let rule = self.pattern().rule();
        // A selection that goes round a torus comes back to where its cells are shown.
        let offset = cells::offset_between(floating.pivot, cells::wrapped_point(rule, floating.pivot));
        let (mut floating, region) = (floating.moved(offset)?, region.moved(offset)?);
        let shown = cells::allowed_by(rule, &cells::wrapped(rule, &floating.cells)?)?;
        floating.unplaced = floating.cells.population() - shown.population();
        let pattern = cells::overlaid(&floating.beneath, &shown)?;
        self.replace_selection(action, pattern, Selection { region, floating: Some(floating) });
        // A step would merge the cells with what lies beneath them before the user has finished moving them.
        self.pause();
        Ok(())
    }

    /// Makes an edit that takes the place of the selected cells, so that those off the grid are not reported lost.
    pub(super) fn replace_selection(&mut self, action: Action, pattern: Pattern, selection: Selection) {
        self.begin_change(action);
        self.selection = Some(selection);
        self.restart_run();
        self.timeline.edit(pattern);
    }
}

fn has_history(rule: &Rule) -> bool {
    matches!(rule.family_kind(), RuleFamily::History | RuleFamily::Super)
}
