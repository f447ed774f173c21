//! `life-soup`: makes starting patterns, at random or all in turn.

use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use life_cli::{
    Count, OutputArgs, Progress, RuleArgs, format_thousands, parse_fraction, parse_sides, usage_error,
};
use life_core::format::Writer;
use life_core::{Rule, Shard, Size, SoupError, SoupGenerator, SoupSpec, Symmetry, Tiling};

/// Make starting patterns (soups), at random or all in turn
///
/// A soup's name, such as soup-SEED-NUMBER, is all that --name needs to make it again.
#[derive(Parser)]
#[command(name = "life-soup", version, before_help = EXAMPLES)]
struct Args {
    /// The size of each soup: WxH, WxHxD, or W for a square, a row or a cube as the rule needs
    #[arg(long, default_value = "16", value_parser = parse_sides)]
    size: (u64, Option<u64>, Option<u64>),

    /// The chance that a cell is live: 0.3 or 30% [default: every state of the soup is as likely]
    #[arg(long, value_parser = parse_fraction)]
    density: Option<f64>,

    /// The same seed gives the same soups [default: a random one, shown in their names]
    #[arg(long, value_name = "N")]
    seed: Option<Count>,

    /// How many soups to make: 1000, 1_000, 1e6 or 2^20
    #[arg(long, value_name = "N", default_value = "1")]
    count: Count,

    /// A symmetry, by apgsearch's name: C1, C2_4, C4_1, D2_+1, D2_x, D4_+4, D4_x1, D8_1 and so on
    #[arg(long, value_name = "NAME", default_value = "C1")]
    symmetry: Symmetry,

    /// Make every fill of that size, on a bounded plane unless --grid says otherwise
    #[arg(long, conflicts_with_all = ["density", "seed", "count"])]
    all: bool,

    /// Make the 16x16 soups that Catagolue makes from PREFIX and a number
    #[arg(long, value_name = "PREFIX", conflicts_with_all = ["size", "density", "seed", "symmetry", "all"])]
    catagolue: Option<String>,

    /// Make only share I of N of the soups, from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(u64, u64)>,

    /// Make again the one soup of this name; give --rule and --grid as before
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

/// The most games that `--all` makes in one run: over an hour, at a million a second.
const MOST_GAMES: u128 = 1 << 32;

fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let number = |text: &str| text.parse::<Count>().ok()?.get("--shard").ok();
    let pair = text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
    pair.filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("expected I/N with I from 1 to N, such as 3/8")
}

fn main() -> ExitCode {
    life_cli::run(soup)
}

fn soup(args: Args) -> Result<()> {
    let options = args.rule.options()?;
    let (series, mut numbers) = series(&args, &options.default_rule())?;
    let shard = args.shard.and_then(|(index, count)| Shard::new(index, count, numbers.end));
    numbers = shard.map_or(numbers, Shard::numbers);
    let count = numbers.end - numbers.start;
    if let Some(total) = series.count().filter(|_| count > MOST_GAMES) {
        let cure = match u64::try_from(total.div_ceil(MOST_GAMES)) {
            Ok(shards) => format!("split them with --shard I/N, where N is at least {shards}"),
            Err(_) => {
                "that is beyond even --shard, so use a smaller --size, or --count for a sample".to_owned()
            }
        };
        bail!(
            "that is {} games (2^{}), too many to finish in one run; {cure}",
            format_thousands(total),
            total.ilog2()
        );
    }

    let soups = SoupGenerator::new(
        options.rule_for(series.size(), series.depth(), series.count().is_some())?,
        series,
    )?;

    let (format, mut output) = args.output.open_stream()?;
    let mut writer = Writer::new(format);
    // Down a pipe, the tool that does the work shows the progress.
    let mut progress = output.is_file().then(|| Progress::new("soup", Some(count as u64)));
    for (number, done) in numbers.zip(1..=u64::MAX) {
        let mut soup = soups.soup(number)?;
        if let (Some(shard), 1) = (shard, done) {
            shard.mark(&mut soup);
        }
        writer.write(&soup, &mut output)?;
        progress.iter_mut().for_each(|progress| progress.update(done));
    }
    output.finish()
}

/// The series that the flags ask for, and the numbers of the whole search.
fn series(args: &Args, rule: &Rule) -> Result<(SoupSpec, Range<u128>)> {
    if let Some(name) = &args.name {
        let named = SoupSpec::of_soup(name)
            .and_then(|(series, number)| Some((series, number..number.checked_add(1)?)));
        return named.with_context(|| {
            format!("`{name}` is not the name of a soup, such as soup-42-7 or all-4x4-123")
        });
    }
    let (width, height, depth) = match (args.size, rule.tiling()) {
        ((side, None, _), Tiling::Line) => (side, 1, 1),
        ((side, None, _), Tiling::Cubic) => (side, side, side),
        ((width, height, depth), _) => (width, height.unwrap_or(width), depth.unwrap_or(1)),
    };
    let size = Size::new(width, height).context("the soup is too large")?;
    let series = match (&args.catagolue, args.seed.as_ref()) {
        (Some(prefix), _) => SoupSpec::catagolue(prefix),
        _ if args.all => SoupSpec::all(size, args.symmetry),
        (_, Some(seed)) => SoupSpec::random(size, args.symmetry, args.density, seed.get("--seed")?),
        _ if args.shard.is_some() => {
            return Err(usage_error("--shard needs --seed, so that the shards are of one search"));
        }
        _ => SoupSpec::random(size, args.symmetry, args.density, rand::random::<u32>().into()),
    };
    let series = series.and_then(|series| series.with_depth_and_states(depth, rule.soup_states())).map_err(
        |error| match error {
            SoupError::Countless { .. } => {
                anyhow::anyhow!("{error}, even with --shard; use a smaller --size, or --count for a sample")
            }
            _ => error.into(),
        },
    )?;
    let total = series.count().unwrap_or(args.count.get("--count")?.into());
    Ok((series, 0..total))
}
