//! Writes endings as rows of a table. A single ending on a terminal is written as a sentence or a card instead.

use std::io::Write;

use anyhow::Result;
use life_cli::{Answer, ColumnArgs, ENDING_KEYS, IDENTITY_KEYS, Output, RowFormat, TableFormat, TableWriter};
use life_core::tally::SearchNote;
use life_core::{Pattern, Rule};

use crate::sentence::sentence;

/// The columns that a narrow terminal shows first, without and with `--identify`.
const ENDING_ESSENTIALS: &[&str] = &["name", "end", "period", "objects"];
const IDENTITY_ESSENTIALS: &[&str] = &["name", "kind", "period", "dx", "dy", "heat", "symmetry"];

/// A pattern with its ending, not yet formatted.
struct Classified {
    pattern: Pattern,
    answer: Answer,
    note: SearchNote,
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
        answer: Answer,
        note: SearchNote,
        batch: &mut RowBatch,
    ) -> Result<()> {
        let Some(format) = &self.format else {
            batch.unformatted.push(Classified { pattern: pattern.clone(), answer, note });
            return Ok(());
        };
        let rule = pattern.rule();
        self.last_rule.take_if(|(last_rule, _)| last_rule != rule);
        let (_, rulestring) = self.last_rule.get_or_insert_with(|| (rule.clone(), rule.to_string()));
        Ok(format.push_row(&answer.row(pattern, rulestring, note), &mut batch.formatted)?)
    }
}

/// Writes the workers' batches to the output, on the main thread.
pub(crate) struct Rows {
    table: TableWriter,
    output: Output,
    /// Whether the next unformatted result may become a sentence: it is the first, and no format or column was requested.
    may_write_sentence: bool,
    /// The first result, held back until it is known whether a second one follows.
    held_back: Option<Classified>,
    wrote_sentence: bool,
    wrote_row: bool,
}

impl Rows {
    pub(crate) fn new(
        format: Option<TableFormat>,
        identifies: bool,
        columns: &ColumnArgs,
        output: &Output,
    ) -> Result<Self> {
        let keys = ENDING_KEYS.into_iter().chain(IDENTITY_KEYS.into_iter().filter(|_| identifies));
        let table = TableWriter::new(format.unwrap_or_default(), keys, columns, output)?;
        Ok(Self {
            table: table.preferring(if identifies { IDENTITY_ESSENTIALS } else { ENDING_ESSENTIALS }),
            output: output.clone(),
            may_write_sentence: format.is_none() && columns.names().next().is_none(),
            held_back: None,
            wrote_sentence: false,
            wrote_row: false,
        })
    }

    /// A formatter for one worker thread.
    pub(crate) fn formatter(&self) -> RowFormatter {
        RowFormatter { format: self.table.layout(), last_rule: None }
    }

    /// Writes the next batch. `None` means that no batch has arrived for a while, so whatever was held back
    /// is written without further waiting.
    pub(crate) fn write(&mut self, batch: Option<RowBatch>) -> Result<()> {
        let Some(batch) = batch else { return self.flush() };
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
        self.flush()?;
        if succeeded && (self.wrote_row || !self.wrote_sentence) {
            self.table.finish()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.write_held_back_as_sentence()?;
        Ok(self.table.flush()?)
    }

    fn write_row(&mut self, result: Classified) -> Result<()> {
        self.wrote_row = true;
        let rulestring = result.pattern.rule().to_string();
        Ok(self.table.row(&result.answer.row(&result.pattern, &rulestring, result.note))?)
    }

    fn write_held_back_as_sentence(&mut self) -> Result<()> {
        if let Some(result) = self.held_back.take() {
            match &result.answer {
                Answer::Ending(ending) => writeln!(self.output, "{}", sentence(&result.pattern, ending))?,
                Answer::Identity(identity) => {
                    let name = result.pattern.name().unwrap_or("pattern");
                    writeln!(self.output, "{name} in {}", result.pattern.rule())?;
                    for (label, text) in identity.card() {
                        writeln!(self.output, "  {label:15}{text}")?;
                    }
                }
            }
            self.wrote_sentence = true;
        }
        Ok(())
    }
}
