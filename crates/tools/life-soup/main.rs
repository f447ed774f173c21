//! `life-soup`: makes starting patterns: random ones, every pattern of a given size, or collisions.

use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use life_cli::{CollisionArgs, Collisions, Progress, SaveArgs, Saver, Series, SoupArgs, format_thousands};
use life_core::{Pattern, Shard};

/// Make starting patterns (soups): random ones, every pattern of a given size, or collisions of gliders
///
/// Each soup has a name, such as soup-1-7 (seed 1, soup number 7). Give that name to --name to make the same
/// soup again.
#[derive(Parser)]
#[command(name = "life-soup", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    soups: SoupArgs,

    #[command(flatten)]
    output: SaveArgs,

    #[command(flatten, next_help_heading = "Collisions")]
    collisions: CollisionArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-soup --size 40x20 --density 30% | life-step -n 100 | life-render
  life-soup --seed 1 --count 1000 --symmetry D8_1 | life-classify | life-stats
  life-soup --all --size 4x4 | life-classify | life-stats
  life-soup --seed 1 --count 100 --density 10%..90%:20% | life-classify | life-stats --by density
  life-soup --gliders 1 --target block --all | life-classify
  life-soup --name soup-1-7 | life-render";

/// The most soups that `--all` makes in one run. At a million a second, this many take over an hour.
const MAX_EXHAUSTIVE_SOUPS: u128 = 1 << 32;

fn main() -> ExitCode {
    life_cli::run(soup)
}

fn soup(args: Args) -> Result<()> {
    let saver = args.output.open()?;
    if let Some(Collisions { generator, numbers, shard }) =
        args.collisions.collisions(&args.soups, saver.output())?
    {
        let mut writer = SeriesWriter::new(saver, numbers.end - numbers.start);
        writer.write(numbers, shard, |number| Ok(generator.collision(number)?))?;
        return writer.saver.finish();
    }
    let soups = args.soups.soups()?;
    let mut exhaustive =
        soups.series().map_while(Result::ok).take_while(|series| series.generator.spec().count().is_some());
    if soups.count() > MAX_EXHAUSTIVE_SOUPS {
        exhaustive.try_for_each(|series| check_run_length(&series))?;
    }

    let mut writer = SeriesWriter::new(saver, soups.count());
    for series in soups.series() {
        let Series { generator, numbers, shard } = series?;
        writer.saver.reserve(generator.area());
        writer.write(numbers, shard, |number| Ok(generator.soup(number)?))?;
    }
    writer.saver.finish()
}

/// Writes numbered patterns, and shows the progress of them all.
struct SeriesWriter {
    saver: Saver,
    progress: Option<Progress>,
    made: u64,
}

impl SeriesWriter {
    fn new(saver: Saver, total: u128) -> Self {
        // In a pipeline, a later tool does most of the work and shows the progress.
        let progress = saver.output().is_file().then(|| Progress::new("soup", total.try_into().ok()));
        Self { saver, progress, made: 0 }
    }

    fn write(
        &mut self,
        numbers: Range<u128>,
        mut shard: Option<Shard>,
        make: impl Fn(u128) -> Result<Pattern>,
    ) -> Result<()> {
        for number in numbers {
            let mut pattern = make(number)?;
            // The first soup says which shard it starts, so that `life-stats` can tell whether any soups are missing.
            if let Some(shard) = shard.take() {
                shard.mark(&mut pattern);
            }
            self.saver.write(&pattern)?;
            self.made += 1;
            if let Some(progress) = &mut self.progress {
                progress.update(self.made);
            }
        }
        Ok(())
    }
}

/// Fails if a series of `--all` has more than [`MAX_EXHAUSTIVE_SOUPS`] soups.
fn check_run_length(series: &Series) -> Result<()> {
    let Some(total) = series.generator.spec().count() else { return Ok(()) };
    if series.numbers.end - series.numbers.start <= MAX_EXHAUSTIVE_SOUPS {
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
