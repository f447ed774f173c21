//! `life-soup`: makes starting patterns, either random ones or every pattern of a given size.

use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use life_cli::{
    Count, OutputArgs, Progress, RuleArgs, format_thousands, parse_fraction, parse_sides, usage_error,
};
use life_core::{GridSpec, Rule, Shard, Size, SoupError, SoupGenerator, SoupSpec, Symmetry, Tiling};

/// Make starting patterns (soups): random ones, or every pattern of a given size
///
/// Each soup has a name, such as soup-1-7 (seed 1, soup number 7). Give that name to --name to make the same
/// soup again.
#[derive(Parser)]
#[command(name = "life-soup", version, before_help = EXAMPLES)]
struct Args {
    /// The size of each soup in cells: WIDTHxHEIGHT, WIDTHxHEIGHTxDEPTH for a 3D rule, or one number for a
    /// square (a row under a 1D rule, a cube under a 3D rule)
    #[arg(long, default_value = "16", value_parser = parse_sides)]
    size: (u64, Option<u64>, Option<u64>),

    /// The chance that each cell is alive, from 0 to 1 or as a percentage: 0.3 or 30% [default: 50%; in a
    /// soup of more than two states, all states are equally likely]
    #[arg(long, value_parser = parse_fraction)]
    density: Option<f64>,

    /// A whole number that fixes the random choices: the same seed gives the same soups [default: a random
    /// seed, shown in each soup's name]
    #[arg(long, value_name = "N")]
    seed: Option<Count>,

    /// How many soups to make, written like 1000, 1_000, 1e6 or 2^20
    #[arg(long, value_name = "N", default_value = "1")]
    count: Count,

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
    #[arg(long, conflicts_with_all = ["density", "seed", "count"])]
    all: bool,

    /// Make the same soups as Catagolue, the online census, whose seeds are the text PREFIX followed by 0, 1,
    /// 2 and so on; they are 16x16, or up to 32x32 with --symmetry
    #[arg(long, value_name = "PREFIX", conflicts_with_all = ["size", "density", "seed", "all"])]
    catagolue: Option<String>,

    /// Split the soups into N parts and make only part I, from 1 to N, such as 3/8; random soups also need
    /// --seed [default: make all the soups]
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(u64, u64)>,

    /// Make the one soup that has this name, such as soup-1-7; give the same --rule and --grid as when it
    /// was first made
    #[arg(long, conflicts_with_all = ["size", "density", "seed", "count", "symmetry", "all", "catagolue", "shard"])]
    name: Option<String>,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-soup --size 40x20 --density 30% | life-step -n 100 | life-render
  life-soup --seed 1 --count 1000 --symmetry D8_1 | life-classify | life-stats
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --name soup-1-7 | life-render";

/// The most soups that `--all` makes in one run. At a million a second, this many take over an hour.
const MAX_EXHAUSTIVE_SOUPS: u128 = 1 << 32;

fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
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

fn main() -> ExitCode {
    life_cli::run(soup)
}

fn soup(args: Args) -> Result<()> {
    let options = args.rule.options()?;
    let (spec, all_numbers) = match &args.name {
        Some(name) => named_soup(name)?,
        None => soups_from_flags(&args, &options.default_rule())?,
    };
    let shard = args.shard.and_then(|(index, count)| Shard::new(index, count, all_numbers.end));
    let numbers = shard.map_or(all_numbers, Shard::numbers);
    let count = numbers.end - numbers.start;
    check_run_length(&spec, count)?;

    // An exhaustive search needs edges, and in 3D only a torus has them.
    let rule = options.default_rule();
    let bounded = if rule.tiling() == Tiling::Cubic { GridSpec::Torus } else { GridSpec::Plane };
    let grid = options.chosen_grid().or(spec.count().map(|_| bounded));
    let rule = rule.with_grid_for(grid, spec.size(), spec.depth())?;
    let generator = SoupGenerator::new(rule, spec)?;

    let mut saver = args.output.open_patterns(None)?;
    // In a pipeline, a later tool does most of the work and shows the progress.
    let mut progress = saver.output().is_file().then(|| Progress::new("soup", Some(count as u64)));
    for (number, made) in numbers.zip(1..=u64::MAX) {
        let mut soup = generator.soup(number)?;
        // The first soup says which shard it starts, so that `life-stats` can tell whether any soups are missing.
        if made == 1
            && let Some(shard) = shard
        {
            shard.mark(&mut soup);
        }
        saver.write(&soup)?;
        if let Some(progress) = &mut progress {
            progress.update(made);
        }
    }
    saver.finish()
}

/// Fails if this run of `--all` would make more than [`MAX_EXHAUSTIVE_SOUPS`] soups.
fn check_run_length(spec: &SoupSpec, soups_in_run: u128) -> Result<()> {
    let Some(total) = spec.count() else { return Ok(()) };
    if soups_in_run <= MAX_EXHAUSTIVE_SOUPS {
        return Ok(());
    }
    let hint = match u64::try_from(total.div_ceil(MAX_EXHAUSTIVE_SOUPS)) {
        Ok(shards) => format!("split them with --shard I/N, where N is at least {shards}"),
        Err(_) => {
            "that is too many even for --shard, so use a smaller --size, or --count for a sample".to_owned()
        }
    };
    bail!(
        "that is {} games (2^{}), too many to finish in one run; {hint}",
        format_thousands(total),
        total.ilog2()
    )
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

/// The specification that the flags give, and the numbers of the soups in all shards together.
fn soups_from_flags(args: &Args, rule: &Rule) -> Result<(SoupSpec, Range<u128>)> {
    let [width, height, depth] = match (args.size, rule.tiling()) {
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
        SoupSpec::random(size, args.symmetry, args.density, seed(args)?)
    };
    let spec =
        spec.and_then(|spec| spec.with_depth_and_states(depth, rule.soup_states())).map_err(with_hint)?;
    let total = spec.count().unwrap_or(args.count.get("--count")?.into());
    Ok((spec, 0..total))
}

fn seed(args: &Args) -> Result<u64> {
    match &args.seed {
        Some(seed) => Ok(seed.get("--seed")?),
        None if args.shard.is_some() => {
            Err(usage_error("--shard needs --seed, so that all the shards belong to the same search"))
        }
        // 32 bits keep the soups' names short.
        None => Ok(rand::random::<u32>().into()),
    }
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
