//! Ranges on the command line: of rules, of sizes and of densities.

use std::str::FromStr;

use anyhow::{Result, bail};
use life_core::{Rule, RuleRange};

use crate::number::{Count, format_thousands, parse_fraction, parse_sides};

/// A range of more than 2 to this power is not listed. All the Life-like rules together are 2^18.
const MAX_LISTED_LOG2: usize = 20;
const MAX_LISTED: u64 = 1 << MAX_LISTED_LOG2;
/// The most rules that are kept from one record to the next, at about a kilobyte each. More are made again.
const MAX_KEPT: u64 = 1 << 15;
/// The most sizes in a range.
const MAX_SIZES: u64 = 10_000;
/// A range of densities counts in units of one over this, so that its steps are exact decimals.
const DENSITY_SCALE: f64 = 1e12;

/// The rules of `--rules`, or of a sample from them.
pub enum Rules {
    /// Few enough to keep in memory.
    Kept(Vec<Rule>),
    /// A sample, which is the whole range in order if `size` is large enough.
    Sample {
        /// The rules to choose from.
        range: RuleRange,
        /// How many to choose.
        size: u64,
        /// Fixes the choice.
        seed: u64,
    },
}

impl Rules {
    /// The rules of `LOW..HIGH`, or as many of them as `sample` says.
    pub fn in_range(text: &str, sample: Option<&Count>, seed: u64) -> Result<Self> {
        let range: RuleRange = text.parse()?;
        let requested = sample.map(|size| size.get("--sample")).transpose()?;
        let size = requested.unwrap_or(u64::MAX).min(range.count().unwrap_or(u64::MAX));
        if size > MAX_LISTED {
            let limit = format_thousands(MAX_LISTED);
            bail!(
                "that range has 2^{} rules, and the most that can be listed is {limit}; --sample N picks up to that many at random",
                range.free_transitions()
            );
        }
        Ok(match size {
            ..=MAX_KEPT => Self::Kept(range.sample(size, seed).collect()),
            _ => Self::Sample { range, size, seed },
        })
    }

    /// Each rule in order.
    pub fn iter(&self) -> Box<dyn Iterator<Item = Rule> + Send + '_> {
        match self {
            Self::Kept(rules) => Box::new(rules.iter().cloned()),
            Self::Sample { range, size, seed } => Box::new(range.sample(*size, *seed)),
        }
    }

    pub(crate) fn count(&self) -> u64 {
        match self {
            Self::Kept(rules) => rules.len() as u64,
            Self::Sample { size, .. } => *size,
        }
    }
}

/// A width, and a height and a depth if they were given.
pub(crate) type Sides = (u64, Option<u64>, Option<u64>);

/// One size, or `LOW..HIGH`, in which each side that is given goes through its own range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    low: Sides,
    high: Sides,
}

impl Sizes {
    pub(crate) fn iter(self) -> impl Iterator<Item = Sides> {
        let Self { low, high } = self;
        let side = |low: Option<u64>, high: Option<u64>| {
            (low.unwrap_or(0)..=high.unwrap_or(0)).map(move |side| low.and(Some(side)))
        };
        (low.0..=high.0).flat_map(move |width| {
            side(low.1, high.1)
                .flat_map(move |height| side(low.2, high.2).map(move |depth| (width, height, depth)))
        })
    }
}

impl FromStr for Sizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let (low, high) = (parse_sides(low)?, parse_sides(high)?);
        let sides = [(Some(low.0), Some(high.0)), (low.1, high.1), (low.2, high.2)];
        if sides.iter().any(|(low, high)| low > high || low.is_some() != high.is_some()) {
            return Err("expected a range from the smaller size to the larger, such as 4..8 or 4x2..6x3");
        }
        let sizes = Self { low, high };
        if sizes.iter().nth(MAX_SIZES as usize).is_some() {
            return Err("a range can have at most 10,000 sizes");
        }
        Ok(sizes)
    }
}

/// One density, or `LOW..HIGH:STEP`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Densities {
    One(f64),
    /// `low` and `step` are multiplied by [`DENSITY_SCALE`].
    Range {
        low: u64,
        step: u64,
        count: u64,
    },
}

impl Densities {
    pub(crate) fn count(self) -> u64 {
        if let Self::Range { count, .. } = self { count } else { 1 }
    }

    pub(crate) fn get(self, index: u64) -> f64 {
        match self {
            Self::One(density) => density,
            // Both numbers are exact, so the quotient is the one that parsing the decimal gives.
            Self::Range { low, step, .. } => (low + index * step) as f64 / DENSITY_SCALE,
        }
    }
}

impl FromStr for Densities {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected LOW..HIGH:STEP, from low to high with a step above 0, such as 10%..90%:5%";
        let Some((low, rest)) = text.split_once("..") else { return parse_fraction(text).map(Self::One) };
        let (high, step) = rest.split_once(':').ok_or(EXPECTED)?;
        // `1..50%` would start at 100%, and `10%..50%:1` would have one point.
        if [low, high].iter().any(|end| *end != "0" && end.ends_with('%') != step.ends_with('%')) {
            return Err("write all three numbers as percentages or all as fractions, as in 10%..90%:5%");
        }
        let scaled = |text| {
            let fraction = parse_fraction(text)?;
            let units = (fraction * DENSITY_SCALE).round();
            (units / DENSITY_SCALE == fraction)
                .then_some(units as u64)
                .ok_or("a range can have at most 12 decimal places")
        };
        let (low, high, step) = (scaled(low)?, scaled(high)?, scaled(step)?);
        let steps = high.checked_sub(low).and_then(|width| width.checked_div(step)).ok_or(EXPECTED)?;
        Ok(Self::Range { low, step, count: steps + 1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn densities_are_exact_decimals() {
        let range: Densities = "5%..95%:5%".parse().unwrap();
        let want: Vec<_> = (1..20).map(|n| parse_fraction(&format!("{}%", 5 * n)).unwrap()).collect();
        assert_eq!(Vec::from_iter((0..range.count()).map(|index| range.get(index))), want);
        for text in ["0.1..0.5", "0.5..0.1:0.1", "0..1:0", "10%..50%:1", "0..1:1e-13", "0..2:1"] {
            assert!(text.parse::<Densities>().is_err(), "{text}");
        }
    }

    #[test]
    fn each_side_has_its_own_range() {
        let sizes = |text: &str| text.parse::<Sizes>().map(|sizes| Vec::from_iter(sizes.iter()));
        assert_eq!(sizes("4..5"), Ok(vec![(4, None, None), (5, None, None)]));
        assert_eq!(sizes("4x2..4x3"), Ok(vec![(4, Some(2), None), (4, Some(3), None)]));
        assert!(["5..4", "4..5x5", "4x3..5x2", "1..1e9", "4.."].iter().all(|text| sizes(text).is_err()));
    }
}
