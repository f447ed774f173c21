//! Changes of rule and grid, and what they do to the cells.

use life_core::{Grid, Pattern, Rule, RuleSpec, Size, Tiling};
use serde::Deserialize;

use super::{Action, Session};
use crate::cells::{allowed_by, centre, centred, grid_middle, is_on_grid, listed, live_box, rebuilt};
use crate::error::{Result, SessionError};

/// The least side of a bounded grid whose size the user has not given.
const MIN_NEW_SIDE: u64 = 64;
const MIN_NEW_SIDE_3D: u64 = 24;
/// The side of such a grid is a multiple of this, and so is even.
const NEW_SIDE_STEP: u64 = 8;

/// What lies beyond the edges of a grid.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Edges {
    Infinite,
    Plane,
    Torus,
}

impl Session {
    /// Changes the rule. Unless `text` gives a grid, the grid stays as near to what it was as the rule allows.
    ///
    /// No `.rule` file is looked for, because the text may come from the page.
    pub fn set_rule(&mut self, text: &str) -> Result<()> {
        let spec: RuleSpec = text.parse()?;
        if spec.grid().is_some() {
            return self.convert(spec.rule().clone(), None);
        }
        let (rule, current) = (spec.rule(), self.pattern().rule());
        let keeps_dimensions = rule.tiling().dimensions() == current.tiling().dimensions();
        let wanted = if keeps_dimensions { current.grid() } else { Grid::Infinite };
        let rule = match on_nearest_grid(rule, wanted) {
            Some(rule) => rule,
            None => {
                let size = wanted.size().map_or_else(|| room_for(self.pattern(), rule.tiling()), Ok)?;
                on_nearest_grid(rule, Grid::Torus(size)).ok_or(UNFIT_GRID)?
            }
        };
        self.convert(rule, Some(wanted))
    }

    /// Changes only the counts for birth and survival.
    pub(crate) fn set_counts(&mut self, birth: &[u32], survival: &[u32]) -> Result<()> {
        self.convert(self.pattern().rule().with_counts(birth, survival)?, None)
    }

    /// Changes only the grid. With no `sides` a bounded grid keeps its size, or else has room for the pattern.
    pub(crate) fn set_grid(&mut self, edges: Edges, sides: Option<[u64; 2]>) -> Result<()> {
        let rule = self.pattern().rule();
        let size = || match (sides, rule.grid().size()) {
            (Some([width, height]), _) => Size::new(width, height).ok_or(BAD_SIZE),
            (None, Some(size)) => Ok(size),
            (None, None) => room_for(self.pattern(), rule.tiling()),
        };
        let (wanted, refusal) = match edges {
            Edges::Infinite => (Grid::Infinite, NEEDS_EDGES),
            Edges::Plane => (Grid::Plane(size()?), UNFIT_GRID),
            Edges::Torus => (Grid::Torus(size()?), UNFIT_GRID),
        };
        self.convert(on_nearest_grid(rule, wanted).ok_or(refusal)?, Some(wanted))
    }

    /// Puts the pattern under `rule`, and tells the user if its grid is not the one that they `wanted`.
    fn convert(&mut self, rule: Rule, wanted: Option<Grid>) -> Result<()> {
        let new_size =
            rule.grid().size().filter(|&size| wanted.is_some_and(|grid| grid.size() != Some(size)));
        if rule != *self.pattern().rule() {
            let pattern = self.converted(&self.pattern().clone(), rule)?;
            self.begin_change(Action::Other);
            self.select(None);
            self.restart_run();
            self.timeline.change_rule(pattern);
        }
        if let Some(size) = new_size {
            self.tell(format!("this rule needs a different grid, so the size is now {size}"));
        }
        Ok(())
    }

    /// `pattern` under `rule`. The user is told of any cells for which the rule or its grid has no place.
    pub(super) fn converted(&mut self, pattern: &Pattern, rule: Rule) -> Result<Pattern> {
        let is_earlier = pattern.rule() != self.pattern().rule();
        let mut converted = converted(pattern, rule)?;
        let start =
            pattern.rule().start().filter(|_| converted.rule().rulestring() != pattern.rule().rulestring());
        if start.is_some_and(|start| pattern.name() == Some(start.name)) {
            converted.set_name("");
        }
        let count = (pattern.population() - converted.population()).try_into().unwrap_or(u64::MAX);
        self.tell_of_dropped_cells(
            count,
            if is_earlier { "undoing the change of rule or grid" } else { "Undo" },
        );
        Ok(converted)
    }
}

const BAD_SIZE: SessionError = SessionError::Refused("a side of the grid must be from 1 to 10^18 cells");
const UNFIT_GRID: SessionError =
    SessionError::Refused("this rule cannot run on a grid of that kind and size");
const NEEDS_EDGES: SessionError =
    SessionError::Refused("under this rule empty space does not stay empty, so the grid must have a size");

/// `rule` on `grid`, or on a torus one cell larger if the rule needs even sides.
fn on_nearest_grid(rule: &Rule, grid: Grid) -> Option<Rule> {
    rule.clone().with_grid(grid).ok().or_else(|| {
        let Grid::Torus(size) = grid else { return None };
        let size = Size::new(size.width().next_multiple_of(2), size.height().next_multiple_of(2))?;
        rule.clone().with_grid(Grid::Torus(size)).ok()
    })
}

/// The size of a grid of `tiling` that holds all of `pattern`, with a margin.
fn room_for(pattern: &Pattern, tiling: Tiling) -> Result<Size> {
    let [width, height, depth] = live_box(listed(pattern)?).map(|range| {
        let side = range.end.abs_diff(range.start);
        (side + side / 4 + 1).next_multiple_of(NEW_SIDE_STEP)
    });
    let [width, height] = match tiling {
        Tiling::Cubic => [width.max(height).max(depth).max(MIN_NEW_SIDE_3D); 2],
        Tiling::Line => [width.max(MIN_NEW_SIDE), 1],
        _ => [width, height].map(|side| side.max(MIN_NEW_SIDE)),
    };
    Size::new(width, height).ok_or(BAD_SIZE)
}

/// `pattern` under `rule`. Cells that are off the new grid are centred on it, and any that still do not fit, or
/// whose state the rule lacks, are dropped.
fn converted(pattern: &Pattern, rule: Rule) -> Result<Pattern> {
    let mut unchanged = pattern.clone();
    if unchanged.set_rule(rule.clone()).is_ok() {
        return Ok(unchanged);
    }
    let cells = listed(pattern)?;
    if cells.points().all(is_on_grid(&rule)) {
        return rebuilt(pattern, allowed_by(&rule, cells)?, rule);
    }
    let target = grid_middle(&rule, centre(cells).into());
    // The move is the one that the rule with more dimensions allows, so that the middle row or layer is kept.
    let loses_dimensions = pattern.rule().tiling().dimensions() > rule.tiling().dimensions();
    let cells = centred(cells, target, if loses_dimensions { pattern.rule() } else { &rule })?;
    rebuilt(pattern, allowed_by(&rule, &cells)?, rule)
}
