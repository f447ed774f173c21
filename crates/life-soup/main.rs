//! `life-soup`: makes random starting patterns.

use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;
use life_cli::{Count, OutputArgs, Progress, RuleArgs, parse_fraction, parse_sides};
use life_core::format::{Format, Writer};
use life_core::{Size, Soups};

/// Make random starting patterns (soups)
///
/// Each is named soup-SEED-NUMBER, and depends on nothing else but the size and the density.
#[derive(Parser)]
#[command(name = "life-soup", version, before_help = EXAMPLES)]
struct Args {
    /// The size of each soup: W for a square, or WxH
    #[arg(long, default_value = "16x16", value_parser = parse_sides)]
    size: (Size, Option<u64>),

    /// The chance that a cell is live: 0.3 or 30%
    #[arg(long, default_value = "0.5", value_parser = parse_fraction)]
    density: f64,

    /// The same seed gives the same soups [default: a random one, shown in their names]
    #[arg(long, value_name = "N")]
    seed: Option<Count>,

    /// How many soups to make: 1000, 1_000, 1e6 or 2^20
    #[arg(long, value_name = "N", default_value = "1")]
    count: Count,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-soup --size 40x20 --density 30% | life-step -n 100 | life-render
  life-soup --seed 1 --count 10 | life-step -n 1000 | life-parse --info
  life-soup --size 64 --grid torus --rule 'day & night' -o start.rle";

fn main() -> ExitCode {
    life_cli::run(soup)
}

fn soup(args: Args) -> Result<()> {
    let (size, None) = args.size else { bail!("3D soups are not supported yet") };
    let seed = args.seed.map_or_else(|| Ok(rand::random::<u32>().into()), |seed| seed.get("--seed"))?;
    let soups = Soups::new(args.rule.options()?.rule_for(size), size, args.density, seed)?;
    let count = args.count.get("--count")?;

    let (mut writer, mut output) = (Writer::new(Format::Rle), args.output.open(&["rle"])?);
    // Down a pipe, the tool that does the work shows the progress.
    let mut progress = output.is_file().then(|| Progress::new("soup", count));
    for number in 0..count {
        writer.write(&soups.soup(number)?, &mut output)?;
        progress.iter_mut().for_each(|progress| progress.update(number + 1));
    }
    output.finish()
}
