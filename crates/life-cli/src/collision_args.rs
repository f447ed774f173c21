//! The flags that ask for collisions in place of soups.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use life_core::{CollisionError, CollisionGenerator, CollisionSpec, Grid, GridSpec, Pattern, Rule, Shard};

use crate::errors::usage_error;
use crate::input::{InputArgs, LiveArgs, Record};
use crate::save::Output;
use crate::soup_args::SoupArgs;

/// The flags of [`SoupArgs`] that describe random cells.
const SOUP_FLAGS: [&str; 5] = ["size", "density", "symmetry", "catagolue", "rules"];

/// The flags of `life-soup` that say what is to collide.
#[derive(Debug, clap::Args)]
pub struct CollisionArgs {
    /// Make collisions of N gliders, which come from afar and have not yet touched; with --all and two bodies, each way in which they can meet
    #[arg(long, value_name = "N", conflicts_with_all = SOUP_FLAGS, conflicts_with = "name")]
    gliders: Option<u32>,

    /// Aim the gliders at this still life, oscillator or spaceship
    #[arg(long, value_name = "PATTERN", conflicts_with_all = SOUP_FLAGS)]
    target: Option<PathBuf>,

    /// Use this spaceship in place of the glider; its rule, or else the target's, is the default
    #[arg(long, value_name = "PATTERN", conflicts_with_all = SOUP_FLAGS)]
    ship: Option<PathBuf>,
}

/// The collisions that the flags ask for.
pub struct Collisions {
    /// Makes the collisions.
    pub generator: CollisionGenerator,
    /// The numbers of those to make, which are those of the shard if there is one.
    pub numbers: Range<u128>,
    /// The part of the series that `--shard` asks for.
    pub shard: Option<Shard>,
}

impl CollisionArgs {
    /// `None` if the flags ask for soups. `output` may not replace the ship or the target.
    pub fn collisions(&self, soups: &SoupArgs, output: &Output) -> Result<Option<Collisions>> {
        let named = soups.name.as_deref().and_then(CollisionSpec::of_collision);
        let (ships, seed) = match (&named, self.gliders) {
            (Some((spec, _)), _) => (spec.ships, spec.seed),
            (None, Some(ships)) => (ships, Some(soups.choose_seed(None)?).filter(|_| !soups.all)),
            (None, None) if self.target.is_none() && self.ship.is_none() => return Ok(None),
            (None, None) => {
                return Err(usage_error("--target and --ship need --gliders, to say how many come"));
            }
        };
        let read = |operand: &Option<PathBuf>| {
            let input = |operand: &PathBuf| {
                InputArgs::new(vec![operand.clone()], soups.rule.clone(), LiveArgs::default())
            };
            operand.as_ref().map(|operand| only_pattern(input(operand), output)).transpose()
        };
        let spec = CollisionSpec { ships, seed, ship: read(&self.ship)?, target: read(&self.target)? };
        let options = soups.rule.options()?;
        // A file with no rule is read as Life, so any other rule was meant.
        let own_rule =
            spec.ship.iter().chain(&spec.target).map(Pattern::rule).find(|&rule| *rule != Rule::default());
        let rule = own_rule.cloned().unwrap_or_else(|| options.default_rule());
        if options.chosen_grid().is_some_and(|grid| grid != GridSpec::Exactly(Grid::Infinite)) {
            return Err(usage_error(CollisionError::Bounded));
        }
        let generator = CollisionGenerator::new(rule, &spec).map_err(|error| match error {
            CollisionError::Ships | CollisionError::Countless => usage_error(error),
            _ => error.into(),
        })?;
        if let Some((name, (_, number))) = soups.name.as_ref().zip(named) {
            ensure!(
                *name == format!("{spec}-{number}"),
                "`{name}` is not of the series {spec}; give the --target and --ship that it was made with"
            );
            return Ok(Some(Collisions {
                generator,
                numbers: number..number.saturating_add(1),
                shard: None,
            }));
        }
        let total = generator.count().unwrap_or(soups.count.get("--count")?.into());
        let shard = soups.shard.and_then(|(index, count)| Shard::new(index, count, total));
        Ok(Some(Collisions { generator, numbers: shard.map_or(0..total, Shard::numbers), shard }))
    }
}

fn only_pattern(input: InputArgs, output: &Output) -> Result<Pattern> {
    let mut records = input.records(output)?;
    let Record { pattern, origin } = records.next().context("the input holds no pattern")??;
    ensure!(
        records.next().transpose()?.is_none(),
        "{origin}: this holds several patterns, and a ship or a target is one; life-edit --merge joins them"
    );
    Ok(pattern)
}
