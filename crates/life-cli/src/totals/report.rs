//! The end of a run that adds up games: the report, the checks on what it covers, and whether its file is kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use life_core::tally::{GroupedTally, Grouping, Tally};
use life_core::text::excerpt;
use life_draw::{ImageFormat, RenderOptions, write_chart};

use super::formats;
use super::read::Totals;
use crate::errors::{Interrupted, usage_error};
use crate::input::input_would_be_lost;
use crate::messages::warn;
use crate::number::format_thousands;
use crate::rows::{ColumnArgs, TableFormat, TableWriter};
use crate::save::{Output, OutputArgs};

/// The columns of a summary that a narrow terminal shows first.
const SUMMARY_ESSENTIALS: &[&str] = &["rule", "density", "size", "population", "games", "character"];

/// The `--format` of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    /// Tables and a histogram, for reading
    Text,
    /// One JSON object (with --by, one on each line), which life-stats can read again to add totals together
    Json,
    /// One number on each row, for a spreadsheet
    Csv,
    /// A chart: the endings and lengths of the games or, with --by, the share of each ending by group
    Png,
    /// The same chart as a vector image
    Svg,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum By {
    /// The rule, with its grid
    Rule,
    /// The density of the soup
    Density,
    /// The size of the soup
    Size,
    /// The number of live cells that the soup starts with
    Population,
}

/// The flags of `life-stats` and `life-census` that shape the report.
#[derive(Debug, clap::Args)]
pub struct ReportArgs {
    /// The format of the report [default: from the extension of the -o file, otherwise text]
    #[arg(long)]
    format: Option<ReportFormat>,

    /// Keep separate totals for each value of this [default: add all the games together]
    #[arg(long, value_name = "GROUP")]
    by: Option<By>,

    /// Write one row for each group: its endings, the average and longest game, and its character (stable,
    /// chaotic or exploding)
    #[arg(long)]
    summary: bool,

    #[command(flatten)]
    columns: ColumnArgs,

    /// Exit with success even if part of a search (see life-soup --shard) is missing or unfinished; the
    /// report still says that the totals are partial
    #[arg(long)]
    allow_partial: bool,

    /// Where the report goes.
    #[command(flatten)]
    pub output: OutputArgs,
}

impl ReportArgs {
    /// How the games are to be grouped.
    pub fn grouping(&self) -> Grouping {
        match self.by {
            None => Grouping::Pooled,
            Some(By::Rule) => Grouping::Rule,
            Some(By::Density) => Grouping::Density,
            Some(By::Size) => Grouping::Size,
            Some(By::Population) => Grouping::Population,
        }
    }

    /// Opens the output.
    pub fn open(&self) -> Result<Report> {
        if self.format.is_none() {
            let texts: &[_] = if self.summary { &["txt", "tsv"] } else { &["txt"] };
            self.output.check_extension(&[texts, &["json", "csv", "png", "svg"]].concat())?;
        }
        let format = self.format.or(self.output.implied()).unwrap_or(ReportFormat::Text);
        let output = self.output.open(match format {
            ReportFormat::Text if self.summary => &["txt", "tsv"],
            ReportFormat::Text => &["txt"],
            ReportFormat::Json => &["json"],
            ReportFormat::Csv => &["csv"],
            ReportFormat::Png => &["png"],
            ReportFormat::Svg => &["svg"],
        })?;
        if format == ReportFormat::Png && output.is_terminal() {
            return Err(usage_error("a PNG cannot be written to the terminal; use -o FILE.png"));
        }
        let path = self.output.path().map(Path::to_owned);
        let table_format = match format {
            ReportFormat::Text if self.summary => Some(TableFormat::Tsv),
            ReportFormat::Json if self.summary => Some(TableFormat::Json),
            ReportFormat::Csv if self.summary => Some(TableFormat::Csv),
            _ if self.columns.names().next().is_some() => {
                return Err(usage_error("--columns picks from the table of --summary"));
            }
            _ => None,
        };
        let keys = || formats::summary_keys(self.grouping());
        let summary = table_format.map(|format| TableWriter::new(format, keys(), &self.columns, &output));
        let summary = summary.transpose()?.map(|table| table.preferring(SUMMARY_ESSENTIALS));
        Ok(Report { format, summary, output, path, allow_partial: self.allow_partial, is_in_place: false })
    }
}

/// A report that is yet to be written.
pub struct Report {
    format: ReportFormat,
    /// The table, if the report is a summary.
    summary: Option<TableWriter>,
    output: Output,
    path: Option<PathBuf>,
    /// Whether a search with a part missing gets a warning and not an error.
    allow_partial: bool,
    is_in_place: bool,
}

impl Report {
    /// Whether the report holds the whole totals as JSON, so that it can be read again.
    pub fn is_mergeable(&self) -> bool {
        self.format == ReportFormat::Json && self.summary.is_none()
    }

    /// Where the report will go.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Declares that the output is also an input. Fails unless the report can be read back in its place.
    pub fn replace_input(&mut self) -> Result<()> {
        self.is_in_place = true;
        if self.is_mergeable() { Ok(()) } else { Err(input_would_be_lost(&self.output)) }
    }

    /// Writes the report, and then fails if the totals are partial.
    pub fn write(self, totals: Totals, is_interrupted: bool) -> Result<()> {
        let Self { format, output, path, allow_partial, is_in_place, summary } = self;
        let Totals { mut tally, has_merged, input_failure } = totals;
        let failure = if is_interrupted {
            Some(anyhow!(Interrupted))
        } else {
            input_failure.map(|cause| anyhow!(cause))
        };
        if failure.is_some() {
            tally.interrupt();
        } else if let Some(path) = path.filter(|_| !has_merged && tally.games() == 0) {
            bail!("the input has no games, so {} was not written", path.display());
        }

        let chart = |format| write_chart(&tally, &RenderOptions::default(), format, output.clone());
        match (summary, format) {
            (Some(table), _) => formats::write_summary(&tally, table)?,
            (None, ReportFormat::Png) => chart(ImageFormat::Png)?,
            (None, ReportFormat::Svg) => chart(ImageFormat::Svg)?,
            (None, ReportFormat::Text) => formats::write_text(&tally, output.clone())?,
            (None, ReportFormat::Json) => formats::write_json(&tally, output.clone())?,
            (None, ReportFormat::Csv) => formats::write_csv(&tally, &output)?,
        }
        if let Some(cause) = failure {
            output.finish_incomplete()?;
            let games = format_thousands(tally.games());
            return Err(cause.context(format!("these totals of {games} games are partial")));
        }
        check_groups(&tally);
        let coverage = check_coverage(&tally, has_merged, allow_partial);
        // Totals that have been added to hold all that they did before, so they may be replaced while still partial.
        if coverage.is_ok() || is_in_place { output.finish() } else { output.finish_incomplete() }
            .and(coverage)
    }
}

/// Warns if games of different rules were added together, or could not be assigned to a group.
fn check_groups(tallies: &GroupedTally) {
    if let Some([first, second]) = tallies.pooled_rules().map(|rules| rules.map(excerpt)) {
        warn(format_args!(
            "these totals mix games of different rules, such as {first} and {second}; --by rule keeps them apart"
        ));
    }
    if let Some(key) = tallies.grouping().key()
        && let Some((_, tally)) = tallies.groups().find(|(label, tally)| label.is_none() && tally.games() > 0)
    {
        warn(format_args!(
            "{} of the games have no {key} in the input, and are counted on their own",
            format_thousands(tally.games())
        ));
    }
}

/// Warns of soups that were counted twice, and fails if part of a search is missing. The rows of one complete
/// shard pass, because that is the normal input of each job in a sharded search.
fn check_coverage(tallies: &GroupedTally, has_merged: bool, allow_partial: bool) -> Result<()> {
    let tallies = || tallies.tallies();
    let duplicates: u128 = tallies().map(|tally| u128::from(tally.duplicates())).sum();
    if duplicates > 0 {
        warn(format_args!(
            "{} of the games are soups that were counted before",
            format_thousands(duplicates)
        ));
    }
    let mut gaps: Vec<_> =
        tallies().filter(|tally| has_merged || !tally.is_one_shard()).flat_map(Tally::gaps).collect();
    // An interruption is recorded in every group.
    gaps.dedup();
    if gaps.is_empty() {
        return Ok(());
    }
    let message = format!("these totals are partial: {}", formats::describe_gaps(&gaps));
    if !allow_partial {
        bail!("{message}; --allow-partial accepts that");
    }
    warn(message);
    Ok(())
}
