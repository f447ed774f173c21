//! Writes outcomes as a table or, for a lone one on a terminal, as a sentence.

use std::io::Write;

use anyhow::Result;
use life_cli::{ENDING_KEYS, Output, Table, TableFormat, Value};
use life_core::{Apgcode, Ending, Pattern, Rule, Shard};

use crate::sentence::sentence;

pub(crate) struct Outcome {
    pub(crate) pattern: Pattern,
    pub(crate) ending: Ending,
    pub(crate) shard: Option<Shard>,
}

pub(crate) struct Rows {
    table: Table,
    output: Output,
    /// Whether the next outcome would be the first, for a person who has not asked for a table.
    may_be_sentence: bool,
    /// That outcome, until it is known whether another follows.
    held: Option<Outcome>,
    has_said_sentence: bool,
    /// The last rule and its spelling.
    rule: (Rule, String),
}

impl Rows {
    pub(crate) fn new(format: Option<TableFormat>, output: &Output) -> Self {
        let mut table = Table::new(format.unwrap_or_default(), ENDING_KEYS, output);
        table.make_room_for(&[20, 8, 11, 5, 0, 0, 0, 0, 0, 0, 12].map(|width| "-".repeat(width).into()));
        let (may_be_sentence, rule) =
            (format.is_none() && output.is_terminal(), (Rule::default(), Rule::default().to_string()));
        Self { table, output: output.clone(), may_be_sentence, held: None, has_said_sentence: false, rule }
    }

    /// Takes the next outcome, or `None` if it is slow to come.
    pub(crate) fn write(&mut self, outcome: Option<Outcome>) -> Result<()> {
        match (self.held.take(), outcome) {
            (None, Some(first)) if std::mem::take(&mut self.may_be_sentence) => self.held = Some(first),
            (Some(only), None) => {
                writeln!(self.output, "{}", sentence(&only.pattern, &only.ending))?;
                self.has_said_sentence = true;
            }
            (held, outcome) => held.iter().chain(&outcome).try_for_each(|outcome| self.row(outcome))?,
        }
        Ok(())
    }

    /// A run that succeeded with no rows still has its header.
    pub(crate) fn finish(mut self, has_succeeded: bool) -> Result<()> {
        self.write(None)?;
        if has_succeeded && !self.has_said_sentence {
            self.table.finish()?;
        }
        Ok(())
    }

    fn row(&mut self, Outcome { pattern, ending, shard }: &Outcome) -> Result<()> {
        if *pattern.rule() != self.rule.0 {
            self.rule = (pattern.rule().clone(), pattern.rule().to_string());
        }
        Ok(self.table.row(&[
            pattern.name().into(),
            self.rule.1.as_str().into(),
            ending.end.as_str().into(),
            ending.steps().into(),
            ending.generation.into(),
            ending.period.into(),
            ending.displacement.map(|moved| moved.x).into(),
            ending.displacement.map(|moved| moved.y).into(),
            Value::Null,
            ending.population.into(),
            ending.apgcode.as_ref().map(Apgcode::as_str).into(),
            Value::Census(&ending.objects),
            shard.map(|shard| shard.to_string()).into(),
        ])?)
    }
}
