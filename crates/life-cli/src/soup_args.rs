//! The flags that choose soups: one series, or a sweep over rules, sizes and densities.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use life_core::{GridSpec, Rule, Shard, Size, SoupError, SoupGenerator, SoupSpec, Symmetry, Tiling};

use crate::errors::usage_error;
use crate::number::Count;
use crate::rule_args::RuleArgs;
use crate::sweep::{Densities, Rules, Sides, Sizes};

/// The flags of `life-soup` and `life-census` that say which soups to make.
#[derive(Debug, clap::Args)]
pub struct SoupArgs {
    /// The size of each soup in cells: WIDTHxHEIGHT, WIDTHxHEIGHTxDEPTH for a 3D rule, or one number for a
    /// square (a row under a 1D rule, a cube under a 3D rule); LOW..HIGH, such as 4..8, goes through every size
    #[arg(long, default_value = "16")]
    size: Sizes,

    /// The chance that each cell is alive, from 0 to 1 or as a percentage: 0.3 or 30%; LOW..HIGH:STEP, such as
    /// 10%..90%:5%, goes through a range [default: 50%; in a soup of more than two states, all states are
    /// equally likely]
    #[arg(long)]
    density: Option<Densities>,

    /// A whole number that fixes the random choices: the same seed gives the same soups, and the same rules of
    /// --sample [default: a random seed, shown in each soup's name]
    #[arg(long, value_name = "N")]
    seed: Option<Count>,

    /// How many soups to make (at each point of a range), written like 1000, 1_000, 1e6 or 2^20
    #[arg(long, value_name = "N", default_value = "1")]
    pub(crate) count: Count,

    /// Make symmetric soups; C1 means no symmetry
    ///
    /// The names are those of apgsearch. Unchanged by a half turn: C2_1, C2_2, C2_4. By a quarter turn: C4_1,
    /// C4_4. With one mirror line: D2_+1, D2_+2, D2_x. With two: D4_+1, D4_+2, D4_+4, D4_x1, D4_x4. With four:
    /// D8_1, D8_4. In a name, + means horizontal or vertical mirrors, x means diagonal mirrors, and a final 1,
    /// 2 or 4 is the number of cells at the centre; a side is shortened by one cell if the centre needs that.
    /// The names 8x32, 4x64, 2x128 and 1x256 give soups of that height and width, with no symmetry.
    #[arg(long, value_name = "NAME", default_value = "C1")]
    symmetry: Symmetry,

    /// Make every possible pattern of --size, not random ones; each is on a bounded grid of that size unless
    /// you give --grid
    #[arg(long, conflicts_with_all = ["density", "count"])]
    pub(crate) all: bool,

    /// Make the same soups as Catagolue, the online census, whose seeds are the text PREFIX followed by 0, 1,
    /// 2 and so on; they are 16x16, or up to 32x32 with --symmetry
    #[arg(long, value_name = "PREFIX", conflicts_with_all = ["size", "density", "all"])]
    catagolue: Option<String>,

    /// Split the soups into N parts and make only part I, from 1 to N, such as 3/8; random soups also need
    /// --seed [default: make all the soups]
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub(crate) shard: Option<(u64, u64)>,

    /// Make the one soup that has this name, such as soup-1-7; give the same --rule and --grid as when it
    /// was first made
    #[arg(long, conflicts_with_all = ["size", "density", "seed", "count", "symmetry", "all", "catagolue", "shard", "rules"])]
    pub(crate) name: Option<String>,

    /// Make the same soups under every rule that has all the births and survivals of LOW and none that HIGH
    /// lacks, as in B3/S23..B36/S238 [default: only --rule]
    #[arg(long, value_name = "LOW..HIGH", conflicts_with_all = ["rule", "neighbours"])]
    rules: Option<String>,

    /// Use only N different rules of --rules, chosen at random [default: all of them, up to 2^20]
    #[arg(long, value_name = "N", requires = "rules")]
    sample: Option<Count>,

    #[command(flatten)]
    pub(crate) rule: RuleArgs,
}

/// Parses the value of `--shard`.
pub fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parse_number = |text: &str| text.parse::<Count>().ok()?.get("--shard").ok();
    if let Some((index, count)) = text.split_once('/')
        && let Some(index) = parse_number(index)
        && let Some(count) = parse_number(count)
        && (1..=count).contains(&index)
    {
        return Ok((index, count));
    }
    Err("expected I/N with I from 1 to N, such as 3/8")
}

/// The soups of one rule, size and density.
#[derive(Clone, Debug)]
pub struct Series {
    /// Makes the soups.
    pub generator: SoupGenerator,
    /// The numbers of the soups to make, which are those of the shard if there is one.
    pub numbers: Range<u128>,
    /// The part of the series that `--shard` asks for.
    pub shard: Option<Shard>,
}

/// All the soups that the flags ask for.
pub struct Soups<'a> {
    args: &'a SoupArgs,
    rules: Rules,
    grid: Option<GridSpec>,
    seed: u64,
}

impl SoupArgs {
    /// Checks the flags, and chooses a seed if there is none.
    pub fn soups(&self) -> Result<Soups<'_>> {
        self.soups_with_seed(None)
    }

    /// As [`soups`](Self::soups), with a seed to use if the flags give none.
    pub fn soups_with_seed(&self, default_seed: Option<u64>) -> Result<Soups<'_>> {
        let options = self.rule.options()?;
        let seed = self.choose_seed(default_seed)?;
        let rules = match &self.rules {
            Some(range) => Rules::in_range(range, self.sample.as_ref(), seed)?,
            None => Rules::Kept(vec![options.default_rule()]),
        };
        let soups = Soups { args: self, rules, grid: options.chosen_grid(), seed };
        // A size that cannot be made is refused now, and not after the sizes before it have run.
        for rule in soups.rules.iter().take(1) {
            self.size.iter().try_for_each(|sides| soups.point(&rule, sides, None).map(drop))?;
        }
        Ok(soups)
    }

    /// The seed of `--seed`, or else `default_seed`, or else a random one.
    pub(crate) fn choose_seed(&self, default_seed: Option<u64>) -> Result<u64> {
        let is_random = self.sample.is_some() || !(self.all || self.catagolue.is_some());
        Ok(match &self.seed {
            Some(_) if !is_random => {
                return Err(usage_error(
                    "--seed cannot be used with --all or --catagolue, except to fix --sample",
                ));
            }
            Some(seed) => seed.get("--seed")?,
            None if is_random && self.shard.is_some() => {
                return Err(usage_error(
                    "--shard needs --seed, so that all the shards belong to the same search",
                ));
            }
            // 32 bits keep the soups' names short.
            None => default_seed.unwrap_or_else(|| rand::random::<u32>().into()),
        })
    }
}

impl Soups<'_> {
    /// The seed that was given or chosen.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Each series in order: by rule, then by size, then by density.
    pub fn series(&self) -> impl Iterator<Item = Result<Series>> {
        self.rules.iter().flat_map(move |rule| {
            let densities = self.args.density;
            self.sizes(&rule).into_iter().flat_map(move |sides| {
                let rule = rule.clone();
                (0..densities.map_or(1, Densities::count))
                    .map(move |index| self.point(&rule, sides, densities.map(|range| range.get(index))))
            })
        })
    }

    /// The number of soups in all the series together.
    pub fn count(&self) -> u128 {
        let Some(rule) = self.rules.iter().next() else { return 0 };
        let series = self.sizes(&rule).into_iter().flat_map(|sides| self.point(&rule, sides, None));
        let soups =
            series.map(|Series { numbers, .. }| numbers.end - numbers.start).fold(0, u128::saturating_add);
        let densities = self.args.density.map_or(1, Densities::count);
        soups.saturating_mul(u128::from(densities) * u128::from(self.rules.count()))
    }

    /// The sizes, without those that a symmetry shortens to an earlier one.
    fn sizes(&self, rule: &Rule) -> Vec<Sides> {
        let mut seen = HashSet::new();
        let is_new =
            |&sides: &Sides| self.spec(rule, sides, None).map_or(true, |spec| seen.insert(spec.to_string()));
        self.args.size.iter().filter(is_new).collect()
    }

    fn point(&self, rule: &Rule, sides: Sides, density: Option<f64>) -> Result<Series> {
        let (spec, all_numbers) = match &self.args.name {
            Some(name) => named_soup(name)?,
            None => {
                let spec = self.spec(rule, sides, density)?;
                let total = spec.count().unwrap_or(self.args.count.get("--count")?.into());
                (spec, 0..total)
            }
        };
        let shard = self.args.shard.and_then(|(index, count)| Shard::new(index, count, all_numbers.end));
        // An exhaustive search needs edges, and in 3D only a torus has them.
        let bounded = if rule.tiling() == Tiling::Cubic { GridSpec::Torus } else { GridSpec::Plane };
        let grid = self.grid.or(spec.count().map(|_| bounded));
        let rule = rule.clone().with_grid_for(grid, spec.size(), spec.depth())?;
        let numbers = shard.map_or(all_numbers, Shard::numbers);
        Ok(Series { generator: SoupGenerator::new(rule, spec)?, numbers, shard })
    }

    fn spec(&self, rule: &Rule, sides: Sides, density: Option<f64>) -> Result<SoupSpec> {
        let args = self.args;
        let [width, height, depth] = match (sides, rule.tiling()) {
            ((side, None, _), Tiling::Line) => [side, 1, 1],
            ((side, None, _), Tiling::Cubic) => [side; 3],
            ((width, height, depth), _) => [width, height.unwrap_or(width), depth.unwrap_or(1)],
        };
        let size = Size::new(width, height).context("the soup is too large")?;
        let spec = if let Some(prefix) = &args.catagolue {
            SoupSpec::catagolue(prefix, args.symmetry)
        } else if args.all {
            SoupSpec::all(size, args.symmetry)
        } else {
            SoupSpec::random(size, args.symmetry, density, self.seed)
        };
        spec.and_then(|spec| spec.with_depth_and_states(depth, rule.soup_states())).map_err(with_hint)
    }
}

/// The specification in a soup's name, and a range that holds only that soup's number.
fn named_soup(name: &str) -> Result<(SoupSpec, Range<u128>)> {
    if let Some((spec, number)) = SoupSpec::of_soup(name)
        && let Some(end) = number.checked_add(1)
    {
        return Ok((spec, number..end));
    }
    bail!("`{name}` is not the name of a soup, such as soup-42-7 or all-4x4-123")
}

/// Adds advice about flags to an error from the library.
fn with_hint(error: SoupError) -> anyhow::Error {
    match error {
        SoupError::Countless { .. } => {
            anyhow::anyhow!("{error}, even with --shard; use a smaller --size, or --count for a sample")
        }
        _ => error.into(),
    }
}
