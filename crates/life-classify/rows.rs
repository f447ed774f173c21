//! Writes endings as rows of a table. A single ending on a terminal is written as a sentence instead.

use std::io::Write;

use anyhow::Result;
use life_cli::{ENDING_KEYS, Output, RowFormat, Table, TableFormat, Value};
use life_core::{Apgcode, Ending, Pattern, Rule, Shard, Tiling};

use crate::sentence::sentence;

/// The minimum width on a terminal, in characters, of the columns from `name` to `apgcode`. Rows are printed as
/// they arrive, so room for typical values is reserved in advance. With 0, the heading sets the width.
const MIN_COLUMN_WIDTHS: [usize; 11] = [20, 8, 11, 5, 0, 0, 0, 0, 0, 0, 12];

/// A pattern with its ending, not yet formatted.
struct Classified {
    pattern: Pattern,
    ending: Ending,
    shard: Option<Shard>,
}

/// A worker thread's results for a batch of patterns. Only one of the two fields is used in a run.
#[derive(Default)]
pub(crate) struct RowBatch {
    /// Rows that are ready to write.
    formatted: String,
    /// Results for a terminal. The main thread formats these, because alignment depends on earlier rows.
    unformatted: Vec<Classified>,
}

/// Formats rows on a worker thread.
pub(crate) struct RowFormatter {
    /// `None` if the table is aligned for a terminal, in which case a worker cannot format rows.
    format: Option<RowFormat>,
    /// The previous pattern's rule and its rulestring, cached because the rule rarely changes.
    last_rule: Option<(Rule, String)>,
}

impl RowFormatter {
    /// Adds the result for one pattern to `batch`.
    pub(crate) fn add(
        &mut self,
        pattern: &Pattern,
        ending: Ending,
        shard: Option<Shard>,
        batch: &mut RowBatch,
    ) -> Result<()> {
        let Some(format) = &self.format else {
            batch.unformatted.push(Classified { pattern: pattern.clone(), ending, shard });
            return Ok(());
        };
        let rule = pattern.rule();
        self.last_rule.take_if(|(last_rule, _)| last_rule != rule);
        let (_, rulestring) = self.last_rule.get_or_insert_with(|| (rule.clone(), rule.to_string()));
        Ok(format.push_row(&row_values(pattern, rulestring, &ending, shard), &mut batch.formatted)?)
    }
}

/// Writes the workers' batches to the output, on the main thread.
pub(crate) struct Rows {
    table: Table,
    output: Output,
    /// Whether the next unformatted result may become a sentence: it is the first, and no format was requested.
    may_write_sentence: bool,
    /// The first result, held back until it is known whether a second one follows.
    held_back: Option<Classified>,
    wrote_sentence: bool,
}

impl Rows {
    pub(crate) fn new(format: Option<TableFormat>, output: &Output) -> Self {
        let mut table = Table::new(format.unwrap_or_default(), ENDING_KEYS, output);
        table.make_room_for(&MIN_COLUMN_WIDTHS.map(|width| "-".repeat(width).into()));
        Self {
            table,
            output: output.clone(),
            may_write_sentence: format.is_none(),
            held_back: None,
            wrote_sentence: false,
        }
    }

    /// A formatter for one worker thread.
    pub(crate) fn formatter(&self) -> RowFormatter {
        RowFormatter { format: self.table.layout(), last_rule: None }
    }

    /// Writes the next batch. `None` means that no batch has arrived for a while, so a result that was held back
    /// is written as a sentence without further waiting.
    pub(crate) fn write(&mut self, batch: Option<RowBatch>) -> Result<()> {
        let Some(batch) = batch else { return self.write_held_back_as_sentence() };
        for result in batch.unformatted {
            if self.may_write_sentence {
                self.may_write_sentence = false;
                self.held_back = Some(result);
                continue;
            }
            if let Some(first) = self.held_back.take() {
                self.write_row(first)?;
            }
            self.write_row(result)?;
        }
        Ok(self.table.rows(&batch.formatted)?)
    }

    /// Writes any result that was held back. If the run succeeded without any results, writes the table's header.
    pub(crate) fn finish(mut self, succeeded: bool) -> Result<()> {
        self.write_held_back_as_sentence()?;
        if succeeded && !self.wrote_sentence {
            self.table.finish()?;
        }
        Ok(())
    }

    fn write_row(&mut self, result: Classified) -> Result<()> {
        let rulestring = result.pattern.rule().to_string();
        Ok(self.table.row(&row_values(&result.pattern, &rulestring, &result.ending, result.shard))?)
    }

    fn write_held_back_as_sentence(&mut self) -> Result<()> {
        if let Some(result) = self.held_back.take() {
            writeln!(self.output, "{}", sentence(&result.pattern, &result.ending))?;
            self.wrote_sentence = true;
        }
        Ok(())
    }
}

/// The values of one row, in the order of [`ENDING_KEYS`].
fn row_values<'a>(
    pattern: &'a Pattern,
    rulestring: &'a str,
    ending: &'a Ending,
    shard: Option<Shard>,
) -> [Value<'a>; ENDING_KEYS.len()] {
    let displacement_3d = ending.displacement.filter(|_| pattern.rule().tiling() == Tiling::Cubic);
    [
        pattern.name().into(),
        rulestring.into(),
        ending.end.as_str().into(),
        ending.steps().into(),
        ending.generation.into(),
        ending.period.into(),
        ending.displacement.map(|displacement| displacement.x).into(),
        ending.displacement.map(|displacement| displacement.y).into(),
        displacement_3d.map(|displacement| displacement.z).into(),
        ending.population.into(),
        ending.apgcode.as_ref().map(Apgcode::as_str).into(),
        Value::Census(&ending.objects),
        shard.map(|shard| shard.to_string()).into(),
    ]
}
