//! The pattern, the grid and the speed with which a rule is first shown.

use life_core::format::{ReadOptions, Reader};
use life_core::{Edit, GridSpec, Pattern, Rule, RuleSpec, Size, SoupGenerator, SoupSpec, Symmetry, Tiling};

use crate::error::{Result, SessionError};
use crate::speed::Speed;

/// The width, the height and the depth of the torus for a rule with no start of its own.
const PLAIN_SIDES: [u64; 3] = [160, 100, 1];
const PLAIN_SIDES_1D: [u64; 3] = [240, 1, 1];
const PLAIN_SIDES_3D: [u64; 3] = [20; 3];
const PLAIN_GENERATIONS_PER_SECOND: u32 = 30;

/// A pattern that shows what a rule does, and a speed at which to watch it.
pub struct Start {
    pub(crate) pattern: Pattern,
    pub(crate) speed: Speed,
}

impl Start {
    /// The start of a named rule. Any other rule gets a soup that fills a torus.
    pub fn of(rule: &Rule) -> Result<Self> {
        let Some(start) = rule.start() else {
            return Ok(Self {
                pattern: plain_soup(rule)?,
                speed: Speed::of_rate(PLAIN_GENERATIONS_PER_SECOND),
            });
        };
        let grid: GridSpec = start.grid.parse()?;
        let mut pattern = match SoupSpec::of_soup(start.seed) {
            Some((spec, number)) => soup(rule, grid, spec, number)?,
            None => {
                let rle = built_in(start.seed).unwrap_or(start.seed);
                let options = ReadOptions::default().rule(&rule.rulestring().parse()?).grid(grid);
                Reader::new(rle.as_bytes(), options)?.next().ok_or(SessionError::NO_PATTERN)??
            }
        };
        pattern.set_name(start.name);
        Ok(Self { pattern, speed: Speed::of_rate(start.generations_per_second) })
    }

    /// The start of the rule that `text` names, under that name.
    pub(crate) fn named(text: &str) -> Result<Self> {
        let mut start = Self::of(text.parse::<RuleSpec>()?.rule())?;
        start.pattern.set_name(text);
        Ok(start)
    }

    /// The pattern.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Turns a wide grid of squares on its end to suit an upright screen, if that leaves its evolution as it is.
    pub(crate) fn upright(self) -> Self {
        let is_square = self.pattern.rule().tiling() == Tiling::Square;
        let turned = is_square.then(|| self.pattern.clone().edited(&Edit::Transpose).ok()).flatten();
        Self { pattern: turned.unwrap_or(self.pattern), ..self }
    }
}

/// The density of a random fill that suits `rule`: that of its start, if the start is a soup that fills its grid.
/// `None` makes all states equally likely.
pub(crate) fn usual_density(rule: &Rule) -> Option<f64> {
    let start = rule.start()?;
    let (spec, _) = SoupSpec::of_soup(start.seed)?;
    let Ok(GridSpec::Exactly(grid)) = start.grid.parse() else { return None };
    spec.density().filter(|_| grid.size() == Some(spec.size()))
}

/// The RLE of a built-in pattern.
pub(crate) fn built_in(name: &str) -> Option<&'static str> {
    life_patterns::all().find(|(own_name, _)| *own_name == name).map(|(_, rle)| rle)
}

/// A series of random soups with as many states as suit `rule`.
pub(crate) fn random_spec(rule: &Rule, sides: [u64; 3], density: Option<f64>, seed: u64) -> Result<SoupSpec> {
    let [width, height, depth] = sides;
    let size = Size::new(width, height).ok_or(SessionError::Refused("there is no room for a random fill"))?;
    Ok(SoupSpec::random(size, Symmetry::default(), density, seed)?
        .with_depth_and_states(depth, rule.soup_states())?)
}

/// Soup `number` of `spec`, under `rule` on `grid`.
pub(crate) fn soup(rule: &Rule, grid: GridSpec, spec: SoupSpec, number: u128) -> Result<Pattern> {
    let rule = rule.clone().with_grid_for(Some(grid), spec.size(), spec.depth())?;
    Ok(SoupGenerator::new(rule, spec)?.soup(number)?)
}

fn plain_soup(rule: &Rule) -> Result<Pattern> {
    let sides = match rule.tiling() {
        Tiling::Line => PLAIN_SIDES_1D,
        Tiling::Cubic => PLAIN_SIDES_3D,
        _ => PLAIN_SIDES,
    };
    soup(rule, GridSpec::Torus, random_spec(rule, sides, None, 1)?, 0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use life_core::{UniverseBuilder, named_rules};

    use super::*;

    #[test]
    fn every_named_rule_has_a_start_that_is_neither_empty_nor_flat_after_200_generations() {
        let mut seen = HashSet::new();
        for named in named_rules() {
            let (Some(name), rule) = (named.name, named.rule) else { continue };
            assert!(rule.start().is_some(), "{name} has no start");
            if !seen.insert(rule.to_string()) {
                continue;
            }
            let start = Start::of(&rule).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(start.pattern.rule().rulestring(), rule.rulestring(), "{name}");
            let mut universe = UniverseBuilder::default().start(start.pattern).unwrap();
            universe.step(200).unwrap();
            let pattern = universe.pattern().unwrap();

            // The page shows the whole grid.
            let sides = pattern.rule().extent().map(|range| range.unwrap().count() as u64);
            let area: u64 = sides.iter().product();
            let mut counts = [0; 256];
            pattern.cells().unwrap().runs().for_each(|run| counts[usize::from(run.state)] += run.length);
            counts[0] = area - counts.iter().sum::<u64>();
            let others = area - counts.iter().max().unwrap();
            // A lone spaceship on a small grid is the least that counts as something to see.
            assert!(
                others >= 4 && others * 500 >= area,
                "{name}: {others} of {area} cells differ from the rest"
            );
        }
    }
}
