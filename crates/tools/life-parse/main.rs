//! `life-parse`: reads patterns in any format, and writes them in one or describes them.

mod describe;
mod rule_range;

use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use clap::{ArgGroup, Parser, ValueEnum};
use life_cli::{ColumnArgs, InputArgs, OutputArgs, PatternFormat, Record, SelectionArgs, TableFormat};
use rule_range::RuleRangeArgs;

/// Read patterns in any format, and convert or describe them
///
/// Reads RLE, RLE3, macrocell (.mc), plaintext (.cells), Life 1.05 and 1.06, MCell (.mcl), apgcodes, tables, workbooks,
/// numpy's arrays (.npy), images and zip archives. The format is detected from the content, not from the file name.
#[derive(Parser)]
#[command(name = "life-parse", version, before_help = EXAMPLES, after_help = CREDIT)]
#[command(group = ArgGroup::new("report").conflicts_with("to"))]
#[command(group = ArgGroup::new("table").arg("columns").requires("report"))]
struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    /// The format to write [default: from the extension of -o; otherwise rle, or mc for a very large pattern]
    #[arg(long, value_name = "FORMAT")]
    to: Option<To>,

    /// Print each pattern's name, rule, generation, population, position and size
    #[arg(long, group = "report")]
    info: bool,

    /// Say in words what a rule does
    #[arg(long, value_name = "RULE", group = "report", conflicts_with_all = ["patterns", "rule", "grid"])]
    explain: Option<String>,

    /// List the built-in patterns or the named rules; words after it narrow the list, as in --list patterns gun
    #[arg(long, value_name = "WHAT", group = "report", conflicts_with_all = ["rule", "grid"])]
    list: Option<List>,

    /// The format of the table for --info, --list or --explain [default: tsv]
    #[arg(long, requires = "report")]
    format: Option<TableFormat>,

    #[command(flatten)]
    columns: ColumnArgs,

    #[command(flatten)]
    rule_range: RuleRangeArgs,

    #[command(flatten)]
    output: OutputArgs,
}

const CREDIT: &str = "\
Thirteen of the rule families, most of the named rules and the .mcl format come from MCell, by Mirek Wojtowicz: https://mcell.ca";

const EXAMPLES: &str = "\
Examples:
  life-parse glider.rle | life-step -n 4 | life-render
  life-parse gosper-gun --to cells
  life-parse --info --format json glider acorn xq4_6frc
  life-parse glider --rules B3/S23..B36/S238 | life-classify
  life-step acorn -n 9 --every 1 | life-parse --starts
  life-parse --list patterns gun
  life-parse --explain highlife";

#[derive(Clone, Copy)]
enum To {
    Format(PatternFormat),
    /// Apgcodes are found, and not just written.
    Apgcode,
}

impl ValueEnum for To {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<To>> = LazyLock::new(|| {
            PatternFormat::value_variants().iter().copied().map(To::Format).chain([To::Apgcode]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Format(format) => format.to_possible_value(),
            Self::Apgcode => Some(
                PossibleValue::new("apgcode")
                    .help("Catagolue's code for a still life, oscillator or spaceship"),
            ),
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    Patterns,
    Rules,
}

fn main() -> ExitCode {
    life_cli::run(parse)
}

fn parse(mut args: Args) -> Result<()> {
    args.input.selection = args.selection;
    let rules = args.rule_range.rules()?;
    if !args.info && args.explain.is_none() && args.list.is_none() {
        let format = match args.to {
            Some(To::Apgcode) => {
                let output = args.output.open(&["txt"])?;
                let records = rule_range::expand(args.input.records(&output)?, rules.as_ref());
                describe::apgcodes(records, output.clone())?;
                return output.finish();
            }
            Some(To::Format(format)) => Some(format.into()),
            None => None,
        };
        let mut saver = args.output.open_patterns(format)?;
        for record in rule_range::expand(args.input.records_to_update(&mut saver)?, rules.as_ref()) {
            let Record { pattern, origin } = record?;
            saver.write(&pattern).context(origin)?;
        }
        return saver.finish();
    }
    let chosen = args.format.or(args.output.implied());
    let output = args.output.open(chosen.unwrap_or_default().extensions())?;
    let table = describe::Table { format: chosen, columns: &args.columns, output: &output };
    let words: Vec<_> = args.input.operands().iter().map(|word| word.display().to_string()).collect();
    match (&args.explain, args.list) {
        (Some(rule), _) => describe::rule(args.input.rule.parse_rule(rule)?.rule(), table)?,
        (_, Some(List::Patterns)) => describe::library(&words, table)?,
        (_, Some(List::Rules)) => describe::named_rules(&words, table)?,
        _ => describe::records(args.input.sources(&output)?, rules.as_ref(), table)?,
    }
    output.finish()
}
