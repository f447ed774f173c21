//! The totals, for people, for merging and for spreadsheets.

use std::collections::BTreeMap;
use std::io::{self, Write};

use life_cli::{Output, Table, TableFormat, Value, format_thousands};
use life_core::tally::{CoverageGap, Tally};
use life_core::text::printable;
use life_core::{EndingKind, common_name};

/// Up to this many steps, the histogram has a bar for each length.
const EXACT_BARS: u64 = 50;
const BAR_WIDTH: u128 = 40;

pub(crate) fn json(tally: &Tally, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{}", tally.to_json())
}

pub(crate) fn csv(tally: &Tally, output: &Output) -> io::Result<()> {
    let mut table = Table::new(TableFormat::Csv, ["section", "key", "value", "name", "example"], output);
    let mut row =
        |section: &str, key: Value<'_>, value: Value<'_>, name: Option<&str>, example: Option<&str>| {
            table.row(&[section.into(), key, value, name.into(), example.into()])
        };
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
    tally
        .gaps()
        .iter()
        .try_for_each(|gap| row("partial", gap.to_string().into(), Value::Null, None, None))?;
    EndingKind::ALL
        .iter()
        .try_for_each(|&end| row("end", end.as_str().into(), tally.games_ending(end).into(), None, None))?;
    tally.periods().try_for_each(|(period, games)| row("period", period.into(), games.into(), None, None))?;
    tally.lengths().try_for_each(|(steps, games)| row("steps", steps.into(), games.into(), None, None))?;
    for (apgcode, entry) in tally.objects() {
        row("object", apgcode.into(), entry.number.into(), common_name(apgcode), entry.example.as_deref())?;
    }
    Ok(())
}

/// The first few gaps, in words.
pub(crate) fn list(gaps: &[CoverageGap]) -> String {
    const SHOWN: usize = 8;
    let shown = gaps.iter().take(SHOWN).map(|gap| printable(&gap.to_string()));
    shown
        .chain((gaps.len() > SHOWN).then(|| format!("and {} more", gaps.len() - SHOWN)))
        .collect::<Vec<_>>()
        .join("; ")
}

pub(crate) fn text(tally: &Tally, mut out: impl Write) -> io::Result<()> {
    if let gaps @ [_, ..] = &tally.gaps()[..] {
        writeln!(out, "These totals are partial: {}.\n", list(gaps))?;
    }
    let share = |games: u64| format!("{:.2}%", 100.0 * games as f64 / tally.games().max(1) as f64);
    let mut rows = vec![["games".to_owned(), format_thousands(tally.games()), String::new()]];
    for &end in
        EndingKind::ALL.iter().filter(|&&end| end <= EndingKind::Oscillation || tally.games_ending(end) > 0)
    {
        rows.push([
            format!("  {end}"),
            format_thousands(tally.games_ending(end)),
            share(tally.games_ending(end)),
        ]);
    }
    columns(&rows, "<>>", &mut out)?;
    let (Some(average), Some(longest)) = (tally.average_steps(), tally.longest()) else { return Ok(()) };

    let rows = [
        ["total steps".to_owned(), format_thousands(tally.total_steps()), String::new()],
        ["average steps".to_owned(), format!("{average:.2}"), String::new()],
        [
            "longest game".to_owned(),
            format_thousands(longest.number),
            printable(longest.example.as_deref().unwrap_or_default()),
        ],
    ];
    writeln!(out)?;
    columns(&rows, "<><", &mut out)?;

    let periods = tally
        .periods()
        .map(|(period, games)| [format_thousands(period), format_thousands(games), share(games)]);
    section(["period", "games", ""], periods, ">>>", &mut out)?;
    section(["steps", "games", ""], histogram(tally, longest.number), ">><", &mut out)?;
    let census = tally.objects().into_iter().map(|(apgcode, entry)| {
        let example = printable(entry.example.as_deref().unwrap_or_default());
        [
            format_thousands(entry.number),
            common_name(apgcode).unwrap_or_default().to_owned(),
            example,
            printable(apgcode),
        ]
    });
    section(["count", "object", "example", "apgcode"], census, "><<<", &mut out)
}

fn histogram(tally: &Tally, longest: u64) -> impl Iterator<Item = [String; 3]> {
    // Long games spread widely, so their bars start at 1, 2, 5, 10, 20, 50 and so on.
    let bar_of = |steps: u64| {
        let unit = 10_u64.pow(steps.max(1).ilog10());
        match steps / unit {
            _ if longest <= EXACT_BARS => (steps, steps),
            ..2 => (unit, unit.saturating_mul(2) - 1),
            2..5 => (2 * unit, 5 * unit - 1),
            _ => (5 * unit, 10 * unit - 1),
        }
    };
    let mut bars = BTreeMap::<_, u128>::new();
    tally.lengths().for_each(|(steps, games)| *bars.entry(bar_of(steps)).or_default() += u128::from(games));
    let most = bars.values().fold(1, |most, &games| games.max(most));
    bars.into_iter().map(move |((first, last), games)| {
        let steps = if first == last {
            format_thousands(first)
        } else {
            format!("{}-{}", format_thousands(first), format_thousands(last))
        };
        [steps, format_thousands(games), "#".repeat((games * BAR_WIDTH).div_ceil(most) as usize)]
    })
}

/// A table under a blank line and its headings, unless it is empty.
fn section<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    alignment: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let rows: Vec<_> = [headings.map(str::to_owned)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    writeln!(out)?;
    columns(&rows, alignment, out)
}

/// `alignment` has `<` or `>` for each column.
fn columns<const N: usize>(rows: &[[String; N]], alignment: &str, out: &mut impl Write) -> io::Result<()> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max));
    for row in rows {
        let mut line = String::new();
        for ((field, width), side) in row.iter().zip(widths).zip(alignment.chars()) {
            let padding = " ".repeat(width - field.chars().count());
            line.extend(if side == '<' { [field, &padding, "  "] } else { [&padding, field.as_str(), "  "] });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
