//! Changes of rule and grid, and what they do to the cells.

use life_core::{Grid, GridSpec, Pattern, Point, Rule, RuleFamily, RuleSpec, Size, Tiling};

use super::cells::{allowed_by, centre, centred, grid_ranges, is_on_grid, listed, rebuilt};
use crate::error::{Result, SessionError};

/// The side of the torus that a rule gets if it cannot run on the current grid or on the infinite plane.
const FALLBACK_TORUS_SIDE: u64 = 128;
/// How a rulestring writes each neighbour count. Only triangles have more than nine neighbours.
const COUNT_DIGITS: &[u8] = b"0123456789XYZ";

/// The rule that `text` names. Unless the text gives a grid, it gets the grid of `current` if it can run there.
///
/// No `.rule` file is looked for, because the text may come from the page.
pub(super) fn parse_rule(text: &str, current: &Rule) -> Result<Rule> {
    let spec: RuleSpec = text.parse()?;
    let rule = spec.rule();
    if spec.grid().is_some() {
        return Ok(rule.clone());
    }
    let keeps_dimensions = dimensions(rule) == dimensions(current);
    let grid = if keeps_dimensions { current.grid() } else { Grid::Infinite };
    let torus = Size::new(FALLBACK_TORUS_SIDE, FALLBACK_TORUS_SIDE).map_or(Grid::Infinite, Grid::Torus);
    Ok(rule.clone().with_grid(grid).or_else(|_| rule.clone().with_grid(torus))?)
}

fn dimensions(rule: &Rule) -> u8 {
    match rule.tiling() {
        Tiling::Line => 1,
        Tiling::Cubic => 3,
        _ => 2,
    }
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
    let mut target: [i64; 3] = centre(cells).into();
    for (coordinate, range) in target.iter_mut().zip(grid_ranges(&rule)) {
        *coordinate = range.map_or(*coordinate, |range| range.start + (range.end - range.start) / 2);
    }
    // The move is the one that the rule with more dimensions allows, so that the middle row or layer is kept.
    let mover = if dimensions(pattern.rule()) > dimensions(&rule) { pattern.rule() } else { &rule };
    let cells = centred(cells, Point::from(target), mover)?;
    rebuilt(pattern, allowed_by(&rule, &cells)?, rule)
}

/// The rulestring without its grid.
pub(crate) fn rulestring(rule: &Rule) -> String {
    let text = rule.to_string();
    match text.rsplit_once(':') {
        Some((body, _)) if rule.grid() != Grid::Infinite => body.to_owned(),
        _ => text,
    }
}

/// The number of neighbours, for a rule that [`with_counts`] can change.
pub(crate) fn neighbour_count(rule: &Rule) -> Option<u32> {
    rule.birth_counts().filter(|_| rule.family_kind() != RuleFamily::LargerThanLife)?;
    let (_, description) = rule.explain().into_iter().find(|(heading, _)| *heading == "neighbours")?;
    description.split(' ').find_map(|word| word.parse().ok())
}

/// The rulestring that has the states and the neighbourhood of `rule`, and other counts for birth and survival.
pub(super) fn with_counts(rule: &Rule, birth: &[u32], survival: &[u32]) -> Result<String> {
    let neighbours =
        neighbour_count(rule).ok_or(SessionError::Refused("this rule is not a list of counts"))?;
    if birth.iter().chain(survival).any(|&count| count > neighbours) {
        return Err(SessionError::Refused("a count is greater than the number of neighbours"));
    }
    let current = rulestring(rule).to_ascii_uppercase();
    let last_field = current.rsplit('/').next().unwrap_or_default();
    let neighbourhood = last_field.trim_start_matches(|c: char| !c.is_alphabetic() || "SXYZ".contains(c));
    if rule.tiling() == Tiling::Cubic {
        let list = |counts: &[u32]| counts.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        return Ok(format!("3D{}/{}{neighbourhood}", list(survival), list(birth)));
    }
    let digits = |counts: &[u32]| -> String {
        counts.iter().filter_map(|&count| COUNT_DIGITS.get(count as usize)).copied().map(char::from).collect()
    };
    Ok(match rule.states() {
        2 => format!("B{}/S{}{neighbourhood}", digits(birth), digits(survival)),
        states => format!("{}/{}/{states}{neighbourhood}", digits(survival), digits(birth)),
    })
}
