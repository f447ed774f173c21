//! Writes the totals as text, JSON, CSV or a summary.

use std::collections::BTreeMap;
use std::io::{self, Write};

use life_core::EndingKind;
use life_core::tally::{CoverageGap, GroupedTally, Grouping, Tally};
use life_core::text::printable;

use self::Align::{Left, Right};
use crate::number::format_thousands;
use crate::rows::{ColumnArgs, TableFormat, TableWriter, Value};
use crate::save::Output;

/// If no game is longer than this many steps, the histogram has one bar for each length.
const MAX_STEPS_FOR_EXACT_BARS: u64 = 50;
/// The length of the histogram's longest bar, in characters.
const BAR_WIDTH: u128 = 40;
/// The most gaps that a message lists. It gives only the number of the rest.
const MAX_GAPS_LISTED: usize = 8;

#[derive(Clone, Copy)]
enum Align {
    Left,
    Right,
}

pub(super) fn write_json(tallies: &GroupedTally, mut out: impl Write) -> io::Result<()> {
    tallies.json_lines().try_for_each(|line| writeln!(out, "{line}"))
}

/// Writes one table, whose first column is the group if the totals are grouped.
pub(super) fn write_csv(tallies: &GroupedTally, output: &Output) -> anyhow::Result<()> {
    let group_key = tallies.grouping().key();
    let first_column = usize::from(group_key.is_none());
    let keys = [group_key.unwrap_or_default(), "section", "key", "value", "name", "example"];
    let mut table = TableWriter::new(
        TableFormat::Csv,
        keys.into_iter().skip(first_column),
        &ColumnArgs::default(),
        output,
    )?;
    for (group, tally) in tallies.groups() {
        write_csv_rows(tally, &tallies.coverage_of(tally).gaps(), |section, key, value, name, example| {
            table
                .row(&[group.into(), section.into(), key, value, name.into(), example.into()][first_column..])
        })?;
    }
    Ok(table.finish()?)
}

/// Calls `row` with the section, key, value, name and example of each figure.
fn write_csv_rows(
    tally: &Tally,
    gaps: &[CoverageGap],
    mut row: impl FnMut(&str, Value<'_>, Value<'_>, Option<&str>, Option<&str>) -> io::Result<()>,
) -> io::Result<()> {
    let longest = tally.longest();
    row("total", "games".into(), tally.games().into(), None, None)?;
    row("total", "total_steps".into(), tally.total_steps().to_string().into(), None, None)?;
    row(
        "total",
        "average_steps".into(),
        tally.average_steps().map(|average| average.to_string()).into(),
        None,
        None,
    )?;
    let example = longest.and_then(|longest| longest.example.as_deref());
    row("total", "longest".into(), longest.map(|longest| longest.number).into(), None, example)?;
    for gap in gaps {
        row("partial", gap.to_string().into(), Value::Null, None, None)?;
    }
    for &end in EndingKind::ALL.iter() {
        row("end", end.as_str().into(), tally.games_ending(end).into(), None, None)?;
    }
    for (period, games) in tally.periods() {
        row("period", period.into(), games.into(), None, None)?;
    }
    for (steps, games) in tally.lengths() {
        row("steps", steps.into(), games.into(), None, None)?;
    }
    for (apgcode, entry) in tally.objects() {
        row(
            "object",
            apgcode.into(),
            entry.number.into(),
            tally.object_name(apgcode),
            entry.example.as_deref(),
        )?;
    }
    Ok(())
}

/// The keys of a summary.
pub(super) fn summary_keys(grouping: Grouping) -> impl Iterator<Item = &'static str> {
    (grouping.key().into_iter().chain(["games"]))
        .chain(EndingKind::ALL.iter().map(|end| end.as_str()))
        .chain(["average_steps", "longest", "character"])
}

/// Writes one row for each group.
pub(super) fn write_summary(tallies: &GroupedTally, mut table: TableWriter) -> io::Result<()> {
    let grouping = tallies.grouping();
    let rows = || {
        tallies.groups().filter(|(_, tally)| tally.games() > 0 || grouping == Grouping::Pooled).map(
            |(label, tally)| {
                let group = match (grouping, label) {
                    (Grouping::Density | Grouping::Population, Some(number)) => {
                        Value::Digits(number.to_owned())
                    }
                    _ => label.into(),
                };
                let mut row = Vec::from_iter(grouping.key().map(|_| group));
                row.push(tally.games().into());
                row.extend(EndingKind::ALL.iter().map(|&end| Value::from(tally.games_ending(end))));
                row.push(tally.average_steps().into());
                row.push(tally.longest().map(|longest| longest.number).into());
                row.push(tally.character().map(|character| character.to_string()).into());
                row
            },
        )
    };
    rows().try_for_each(|row| table.row(&row))?;
    table.finish()
}

/// Says which parts of a search are missing from the totals.
pub(super) fn describe_gaps(gaps: &[CoverageGap]) -> String {
    let mut phrases: Vec<_> =
        gaps.iter().take(MAX_GAPS_LISTED).map(|gap| printable(&gap.to_string())).collect();
    if gaps.len() > MAX_GAPS_LISTED {
        phrases.push(format!("and {} more", gaps.len() - MAX_GAPS_LISTED));
    }
    phrases.join("; ")
}

/// Writes a report for each group, under its name if the totals are grouped.
pub(super) fn write_text(tallies: &GroupedTally, mut out: impl Write) -> io::Result<()> {
    for (index, (label, tally)) in tallies.groups().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        if let Some(key) = tallies.grouping().key() {
            let heading = format!("{key} {}", printable(label.unwrap_or("not recorded")));
            writeln!(out, "{heading}\n{}", "=".repeat(heading.chars().count()))?;
        }
        let gaps = tallies.coverage_of(tally).gaps();
        if !gaps.is_empty() {
            writeln!(out, "These totals are partial: {}.\n", describe_gaps(&gaps))?;
        }
        write_report(tally, tallies.is_sample(tally), &mut out)?;
    }
    Ok(())
}

fn write_report(tally: &Tally, is_sample: bool, mut out: impl Write) -> io::Result<()> {
    let share_row = |label: String, games: u64| {
        let share = tally.share(games);
        // Rounded up, so that the margin of a very large sample is not shown as 0.
        let margin = is_sample.then(|| format!("±{:.2}%", (1e4 * share.margin()).ceil() / 100.0));
        [
            label,
            format_thousands(games),
            format!("{:.2}%", 100.0 * share.fraction()),
            margin.unwrap_or_default(),
        ]
    };
    let mut endings =
        vec![["games".to_owned(), format_thousands(tally.games()), String::new(), String::new()]];
    for &end in EndingKind::ALL {
        // Death, stable and oscillation are possible on every grid, so they are listed even with no games.
        if end <= EndingKind::Oscillation || tally.games_ending(end) > 0 {
            endings.push(share_row(format!("  {end}"), tally.games_ending(end)));
        }
    }
    write_aligned(&endings, [Left, Right, Right, Right], &mut out)?;
    if let Some((average, longest)) = tally.average_steps().zip(tally.longest()) {
        let longest_name = printable(longest.example.as_deref().unwrap_or_default());
        let step_rows = [
            ["total steps".to_owned(), format_thousands(tally.total_steps()), String::new()],
            ["average steps".to_owned(), format!("{average:.2}"), String::new()],
            ["longest game".to_owned(), format_thousands(longest.number), longest_name],
        ];
        writeln!(out)?;
        write_aligned(&step_rows, [Left, Right, Left], &mut out)?;
    }
    // The notes are in the middle, where they do not disturb `head` or `tail`.
    if is_sample {
        writeln!(out, "\nThe soups are a random sample, and ± gives the margin of error at 95% confidence.")?;
    }
    if tally.unsettled_games() > 0 {
        let games = format_thousands(tally.unsettled_games());
        writeln!(
            out,
            "\nThe final objects of growing or undecided games ({games}) are missing from the count of objects."
        )?;
    }
    let Some(longest) = tally.longest() else { return Ok(()) };

    let periods = tally.periods().map(|(period, games)| share_row(format_thousands(period), games));
    write_section(["period", "games", "", ""], periods, [Right; 4], &mut out)?;
    write_section(["steps", "games", ""], histogram(tally, longest.number), [Right, Right, Left], &mut out)?;
    let census = tally.objects().into_iter().map(|(apgcode, entry)| {
        let name = tally.object_name(apgcode).unwrap_or_default().to_owned();
        let example = printable(entry.example.as_deref().unwrap_or_default());
        [format_thousands(entry.number), name, example, printable(apgcode)]
    });
    write_section(["count", "object", "example", "apgcode"], census, [Right, Left, Left, Left], &mut out)
}

/// The first and last length in the histogram bin that holds `steps`. Bins start at 1, 2, 5, 10, 20, 50 and so on.
fn logarithmic_bin(steps: u64) -> (u64, u64) {
    let power_of_ten = 10_u64.pow(steps.max(1).ilog10());
    let (first, end) = match steps / power_of_ten {
        ..2 => (1, 2),
        2..5 => (2, 5),
        _ => (5, 10),
    };
    (first * power_of_ten, power_of_ten.saturating_mul(end) - 1)
}

/// The rows of the histogram of game lengths: a range of steps, a number of games and a bar.
fn histogram(tally: &Tally, longest: u64) -> impl Iterator<Item = [String; 3]> {
    let mut bins = BTreeMap::<_, u128>::new();
    for (steps, games) in tally.lengths() {
        let bin = if longest <= MAX_STEPS_FOR_EXACT_BARS { (steps, steps) } else { logarithmic_bin(steps) };
        *bins.entry(bin).or_default() += u128::from(games);
    }
    let max_games = bins.values().copied().fold(1, u128::max);
    bins.into_iter().map(move |((first, last), games)| {
        let steps = if first == last {
            format_thousands(first)
        } else {
            format!("{}-{}", format_thousands(first), format_thousands(last))
        };
        [steps, format_thousands(games), "#".repeat((games * BAR_WIDTH).div_ceil(max_games) as usize)]
    })
}

/// Writes a blank line and a table with headings, or nothing if there are no rows.
fn write_section<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    alignments: [Align; N],
    out: &mut impl Write,
) -> io::Result<()> {
    let mut table = vec![headings.map(str::to_owned)];
    table.extend(rows);
    if table.len() == 1 {
        return Ok(());
    }
    writeln!(out)?;
    write_aligned(&table, alignments, out)
}

/// Writes rows with each column padded to its widest field, and two spaces between columns.
fn write_aligned<const N: usize>(
    rows: &[[String; N]],
    alignments: [Align; N],
    out: &mut impl Write,
) -> io::Result<()> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max));
    for row in rows {
        let mut line = String::new();
        for ((field, width), alignment) in row.iter().zip(widths).zip(alignments) {
            // Padded by hand, because `format!` panics on a width above 65,535 and a name can be longer.
            let padding = " ".repeat(width - field.chars().count());
            line.extend(match alignment {
                Left => [field, &padding, "  "],
                Right => [&padding, field.as_str(), "  "],
            });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
