//! Describes the first difference.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use life_cli::{Output, Record};
use life_core::compare::{Difference, Ignore, compare};
use life_core::text::{excerpt, printable};
use life_core::{BigUint, Grid, Pattern, Tiling};

/// The first thing that is wrong. Records are numbered from 1.
#[expect(clippy::large_enum_variant, reason = "a run makes at most one")]
pub(crate) enum Mismatch {
    /// One input ends where the other has a record.
    Ends { number: u64, short: PathBuf, extra: Record },
    /// A record has the wrong cells. `source` names the input of the right ones, unless they were computed.
    Cells { number: u64, found: Record, source: Option<Arc<str>>, difference: Difference },
}

impl Mismatch {
    pub(crate) fn write(self, ignore: Ignore, mut output: Output) -> Result<()> {
        match self {
            Self::Ends { number, short, extra } => {
                let short =
                    if short.as_os_str() == "-" { "standard input".into() } else { short.to_string_lossy() };
                let record = describe_record(number, &extra, extra.pattern.generation());
                writeln!(output, "{record} is missing from {}", printable(&short))?;
            }
            Self::Cells { number, found, source, difference } => {
                let generation = difference.expected().generation().max(found.pattern.generation());
                let fault = match source {
                    Some(source) => format!("differs from {}", printable(&source)),
                    None => format!(
                        "does not follow under {}",
                        excerpt(&difference.expected().rule().to_string())
                    ),
                };
                writeln!(output, "{} {fault}", describe_record(number, &found, generation))?;
                write_cells(&difference, &mut output)?;
                if let Some(hint) = hint(&difference, &found.pattern, ignore) {
                    writeln!(output, "{hint}")?;
                }
            }
        }
        output.finish()
    }
}

/// Names a record, as in "generation 19 (record 20 of run.rle, glider)".
fn describe_record(number: u64, Record { pattern, origin }: &Record, generation: &BigUint) -> String {
    let name = pattern.name().filter(|&name| name != &**origin).map(|name| format!(", {}", excerpt(name)));
    let record = format!("record {number} of {}{}", printable(origin), name.unwrap_or_default());
    // A later record of generation 0 most likely gave no generation at all.
    if *generation == BigUint::ZERO && number > 1 {
        record
    } else {
        format!("generation {generation} ({record})")
    }
}

fn write_cells(difference: &Difference, output: &mut Output) -> Result<()> {
    let (count, rule) = (difference.count(), difference.rule());
    let [x, y, z] = difference.first_cell()?;
    let layer = if rule.tiling() == Tiling::Cubic { format!(",{z}") } else { String::new() };
    let cells = if count == 1_u8.into() { "cell is wrong, at" } else { "cells are wrong, the first at" };
    write!(output, "{count} {cells} {x},{y}{layer}")?;
    // A bounded grid is centred on the origin, but most programs count from its corner.
    let grid = rule.grid().bounds();
    if let Some(corner) = grid.map(|grid| grid.top_left()) {
        write!(output, " (row {}, column {} of the grid, counted from 0)", y - corner.y, x - corner.x)?;
    }
    let part = difference.excerpt(life_draw::difference_size(rule.tiling()))?;
    writeln!(output)?;
    life_draw::write_difference(&part, &mut *output)?;
    let (left, top) = (part.place.x(), part.place.y());
    if grid.is_none() || grid != part.place.rect() || !layer.is_empty() {
        writeln!(output, "Each picture shows {} cells from {left},{top}{layer}.", part.view.size())?;
    }
    Ok(())
}

/// Says so if the cells are right, but are moved or turned.
fn hint(difference: &Difference, found: &Pattern, ignore: Ignore) -> Option<String> {
    let agrees = |orientation| {
        matches!(compare(difference.expected(), found, Ignore { position: true, orientation }), Ok(None))
    };
    if !ignore.position && agrees(ignore.orientation) {
        let is_bounded = difference.rule().grid() != Grid::Infinite;
        let centring =
            if is_bounded { "\n--grid centres a list of cells, unless --zero-based is given." } else { "" };
        Some(format!("The cells are right but moved, which --ignore position allows.{centring}"))
    } else {
        agrees(true)
            .then(|| "The cells are right but turned, which --ignore position,orientation allows.".to_owned())
    }
}
