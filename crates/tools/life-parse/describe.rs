//! The reports of `life-parse`: `--info`, `--explain`, `--list` and `--to apgcode`.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use anyhow::{Result, bail};
use life_cli::{ColumnArgs, Output, Record, Rules, Sources, TableFormat, TableWriter, Value, warn};
use life_core::{BigRect, Classifier, Grid, NamedRule, Pattern, Rule, Tiling};

use crate::rule_range;

/// The flags that shape a table, and where it goes.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub(crate) format: Option<TableFormat>,
    pub(crate) columns: &'a ColumnArgs,
    pub(crate) output: &'a Output,
}

impl Table<'_> {
    fn start(self, keys: impl IntoIterator<Item = &'static str>) -> Result<TableWriter> {
        let writer = TableWriter::new(self.format.unwrap_or_default(), keys, self.columns, self.output)?;
        Ok(writer.preferring(&["name", "description", "rule", "population"]))
    }

    fn write(self, keys: impl IntoIterator<Item = &'static str>, rows: &[Vec<Value<'_>>]) -> Result<()> {
        let mut writer = self.start(keys)?;
        rows.iter().try_for_each(|row| writer.row(row))?;
        Ok(writer.finish()?)
    }
}

pub(crate) fn records(sources: Sources, rules: Option<&Rules>, table: Table<'_>) -> Result<()> {
    let keys = ["name", "rule", "generation", "population", "x", "y", "width", "height", "z", "depth"];
    let writer = Rc::new(RefCell::new(table.start(keys)?));
    let (waiting, output) = (writer.clone(), table.output.clone());
    let records = sources.records(move || {
        // An output that has failed fails again at the next write.
        _ = waiting.borrow_mut().flush();
        output.flush_before_wait();
    });
    let written = rule_range::expand(records, rules)
        .try_for_each(|record| -> Result<()> { Ok(writer.borrow_mut().row(&info(&record?.pattern))?) });
    // The rows before an error are written all the same.
    writer.borrow_mut().flush()?;
    written?;
    Ok(writer.borrow_mut().finish()?)
}

fn info(pattern: &Pattern) -> [Value<'_>; 10] {
    let bounds = pattern.bounds();
    let [width, height] = size(bounds.as_ref());
    let layers = (pattern.rule().tiling() == Tiling::Cubic).then(|| pattern.cells().ok()?.layers());
    [
        pattern.name().into(),
        pattern.rule().to_string().into(),
        pattern.generation().into(),
        (&pattern.population()).into(),
        bounds.as_ref().map(BigRect::x).into(),
        bounds.as_ref().map(BigRect::y).into(),
        width,
        height,
        layers.clone().flatten().map(|layers| *layers.start()).into(),
        layers.map(|layers| layers.map_or(0, |layers| layers.end() - layers.start() + 1)).into(),
    ]
}

pub(crate) fn apgcodes(records: impl Iterator<Item = Result<Record>>, mut output: Output) -> Result<()> {
    let mut classifier = Classifier::default();
    let mut has_warned = false;
    for record in records {
        let Record { pattern, origin } = record?;
        if !pattern.rule().is_life() && !std::mem::replace(&mut has_warned, true) {
            warn(format_args!("{origin}: this format does not keep the rule"));
        }
        let origin = pattern
            .name()
            .filter(|&name| name != &*origin)
            .map_or(origin.to_string(), |name| format!("{origin}: {name}"));
        // An apgcode has no grid, so the cells are classified on the infinite plane.
        let unbounded = pattern
            .rule()
            .clone()
            .with_grid(Grid::Infinite)
            .ok()
            .and_then(|rule| Pattern::try_new(pattern.cells().ok()?.clone(), rule).ok())
            .unwrap_or(pattern);
        let ending =
            classifier.try_classify(&unbounded).map_err(|error| anyhow::anyhow!("{origin}: {error}"))?;
        match (ending.apgcode, ending.generation, ending.population) {
            (_, 0, 0) => writeln!(output, "xs0_0")?,
            (Some(apgcode), 0, _) => writeln!(output, "{apgcode}")?,
            (Some(_), generation, _) => {
                bail!(
                    "{origin}: this has no apgcode until generation {generation}; `life-step --to-end` takes it there"
                )
            }
            (None, ..)
                if !ending.objects.is_empty()
                    && ending.objects.iter().all(|(code, _)| code.as_str().starts_with("ov_")) =>
            {
                bail!("{origin}: this has no apgcode: it is too large, or they are not defined for its rule")
            }
            (None, ..) => bail!(
                "{origin}: only a still life, oscillator or spaceship that is one object or fits in 40x40 has an apgcode; \
                 the end of this is `{}`",
                ending.end
            ),
        }
    }
    Ok(())
}

pub(crate) fn rule(rule: &Rule, table: Table<'_>) -> Result<()> {
    let facts = rule.explain();
    if table.format.is_some() || table.columns.names().next().is_some() {
        let one_line = |text: String| {
            if table.format == Some(TableFormat::Json) { text } else { text.replace('\n', " | ") }
        };
        let (keys, row): (Vec<_>, _) =
            facts.into_iter().map(|(key, text)| (key, one_line(text).into())).unzip();
        return table.write(keys, &[row]);
    }
    for (heading, text) in facts {
        writeln!(
            table.output.clone(),
            "{:12}{}",
            format!("{heading}:"),
            text.replace('\n', &format!("\n{:12}", ""))
        )?;
    }
    Ok(())
}

pub(crate) fn library(words: &[String], table: Table<'_>) -> Result<()> {
    let mut rows = Vec::new();
    for (name, rle) in life_patterns::all() {
        let pattern: Pattern = rle.parse()?;
        let [width, height] = size(pattern.bounds().as_ref());
        rows.push(vec![
            name.into(),
            pattern.rule().to_string().into(),
            (&pattern.population()).into(),
            width,
            height,
            pattern.comments().next().map(str::to_owned).into(),
        ]);
    }
    keep_matching(&mut rows, words);
    table.write(["name", "rule", "population", "width", "height", "description"], &rows)
}

pub(crate) fn named_rules(words: &[String], table: Table<'_>) -> Result<()> {
    let row = |NamedRule { name, rule, .. }| {
        let character = rule.character().map(|character| character.to_string());
        vec![name.into(), rule.to_string().into(), rule.family_kind().name().into(), character.into()]
    };
    let mut rows: Vec<_> = life_core::named_rules().into_iter().map(row).collect();
    keep_matching(&mut rows, words);
    table.write(["name", "rule", "family", "character"], &rows)
}

fn size(bounds: Option<&BigRect>) -> [Value<'static>; 2] {
    [BigRect::width, BigRect::height].map(|side| bounds.map_or(0_u64.into(), |bounds| side(bounds).into()))
}

/// Keeps the rows whose text holds every one of `words`, in either case.
fn keep_matching(rows: &mut Vec<Vec<Value<'_>>>, words: &[String]) {
    for word in words {
        let word = word.to_lowercase();
        let holds_word =
            |field: &Value<'_>| matches!(field, Value::Text(text) if text.to_lowercase().contains(&word));
        rows.retain(|row| row.iter().any(holds_word));
    }
    if rows.is_empty() {
        warn(format_args!("nothing in the list matches `{}`", words.join(" ")));
    }
}
