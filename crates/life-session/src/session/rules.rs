//! Changes of rule and grid, and what they do to the cells.

use life_core::{Grid, GridSpec, Pattern, Rule, RuleSpec, Size};

use super::cells::{allowed_by, centre, centred, grid_middle, is_on_grid, listed, rebuilt};
use crate::error::{Result, SessionError};

/// The side of the torus that a rule gets if it cannot run on the current grid or on the infinite plane.
const FALLBACK_TORUS_SIDE: u64 = 128;

/// The rule that `text` names. Unless the text gives a grid, it gets the grid of `current` if it can run there.
///
/// No `.rule` file is looked for, because the text may come from the page.
pub(super) fn parse_rule(text: &str, current: &Rule) -> Result<Rule> {
    let spec: RuleSpec = text.parse()?;
    let rule = spec.rule();
    if spec.grid().is_some() {
        return Ok(rule.clone());
    }
    let keeps_dimensions = rule.tiling().dimensions() == current.tiling().dimensions();
    let grid = if keeps_dimensions { current.grid() } else { Grid::Infinite };
    let torus = Size::new(FALLBACK_TORUS_SIDE, FALLBACK_TORUS_SIDE).map_or(Grid::Infinite, Grid::Torus);
    Ok(rule.clone().with_grid(grid).or_else(|_| rule.clone().with_grid(torus))?)
}

/// `rule` on the grid that `text` describes, such as `torus:64x64`.
pub(super) fn parse_grid(text: &str, rule: &Rule) -> Result<Rule> {
    match text.parse()? {
        GridSpec::Exactly(grid) => Ok(rule.clone().with_grid(grid)?),
        _ => Err(SessionError::Refused("a bounded grid needs a size")),
    }
}

/// `pattern` under `rule`. Cells that are off the new grid are centred on it, and any that still do not fit, or
/// whose state the rule lacks, are dropped.
pub(super) fn converted(pattern: &Pattern, rule: Rule) -> Result<Pattern> {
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
