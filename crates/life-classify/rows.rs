//! Writes endings as a table or, for a lone one on a terminal, as a sentence.

use std::io::Write;

use anyhow::Result;
use life_cli::{ENDING_KEYS, Output, RowFormat, Table, TableFormat, Value};
use life_core::{Apgcode, Ending, Pattern, Rule, Shard, Tiling};

use crate::sentence::sentence;

type Outcome = (Pattern, Ending, Option<Shard>);

/// What a worker makes of some records: finished rows or, for a terminal, what is needed to lay them out.
#[derive(Default)]
pub(crate) struct RowBatch {
    rows: String,
    outcomes: Vec<Outcome>,
}

/// The part of writing rows that a worker can do.
pub(crate) struct RowFormatter {
    layout: Option<RowFormat>,
    /// The last rule and its spelling.
    rule: Option<(Rule, String)>,
}

impl RowFormatter {
    pub(crate) fn add(
        &mut self,
        pattern: &Pattern,
        ending: Ending,
        shard: Option<Shard>,
        made: &mut RowBatch,
    ) -> Result<()> {
        let Some(layout) = &self.layout else {
            made.outcomes.push((pattern.clone(), ending, shard));
            return Ok(());
        };
        self.rule.take_if(|(rule, _)| rule != pattern.rule());
        let (_, rule) = self.rule.get_or_insert_with(|| (pattern.rule().clone(), pattern.rule().to_string()));
        Ok(layout.push_row(&row(pattern, rule, &ending, shard), &mut made.rows)?)
    }
}

pub(crate) struct Rows {
    table: Table,
    output: Output,
    /// Whether the next outcome would be the first, for a person who has not asked for a table.
    may_be_sentence: bool,
    /// That outcome, until it is known whether another follows.
    held: Option<Outcome>,
    has_said_sentence: bool,
}

impl Rows {
    pub(crate) fn new(format: Option<TableFormat>, output: &Output) -> Self {
        let mut table = Table::new(format.unwrap_or_default(), ENDING_KEYS, output);
        table.make_room_for(&[20, 8, 11, 5, 0, 0, 0, 0, 0, 0, 12].map(|width| "-".repeat(width).into()));
        Self {
            table,
            output: output.clone(),
            may_be_sentence: format.is_none(),
            held: None,
            has_said_sentence: false,
        }
    }

    pub(crate) fn maker(&self) -> RowFormatter {
        RowFormatter { layout: self.table.layout(), rule: None }
    }

    /// Takes what the next records made, or `None` if that is slow to come.
    pub(crate) fn write(&mut self, made: Option<RowBatch>) -> Result<()> {
        let Some(RowBatch { rows, outcomes }) = made else {
            if let Some((pattern, ending, _)) = self.held.take() {
                writeln!(self.output, "{}", sentence(&pattern, &ending))?;
                self.has_said_sentence = true;
            }
            return Ok(());
        };
        for outcome in outcomes {
            if std::mem::take(&mut self.may_be_sentence) {
                self.held = Some(outcome);
                continue;
            }
            for (pattern, ending, shard) in self.held.take().into_iter().chain([outcome]) {
                self.table.row(&row(&pattern, &pattern.rule().to_string(), &ending, shard))?;
            }
        }
        Ok(self.table.rows(&rows)?)
    }

    /// A run that succeeded with no rows still has its header.
    pub(crate) fn finish(mut self, has_succeeded: bool) -> Result<()> {
        self.write(None)?;
        if has_succeeded && !self.has_said_sentence {
            self.table.finish()?;
        }
        Ok(())
    }
}

fn row<'a>(
    pattern: &'a Pattern,
    rule: &'a str,
    ending: &'a Ending,
    shard: Option<Shard>,
) -> [Value<'a>; ENDING_KEYS.len()] {
    [
        pattern.name().into(),
        rule.into(),
        ending.end.as_str().into(),
        ending.steps().into(),
        ending.generation.into(),
        ending.period.into(),
        ending.displacement.map(|moved| moved.x).into(),
        ending.displacement.map(|moved| moved.y).into(),
        ending.displacement.filter(|_| pattern.rule().tiling() == Tiling::Cubic).map(|moved| moved.z).into(),
        ending.population.into(),
        ending.apgcode.as_ref().map(Apgcode::as_str).into(),
        Value::Census(&ending.objects),
        shard.map(|shard| shard.to_string()).into(),
    ]
}
