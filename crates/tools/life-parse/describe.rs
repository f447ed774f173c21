//! The reports of `life-parse`: `--info`, `--explain`, `--list` and `--to apgcode`.

use std::io::Write;

use anyhow::{Result, bail};
use life_cli::{Output, Record, TableFormat, TableWriter, Value, warn};
use life_core::{BigRect, Classifier, Grid, NamedRule, Pattern, Rule, Tiling};

pub(crate) fn records(
    records: impl Iterator<Item = Result<Record>>,
    format: TableFormat,
    output: &Output,
) -> Result<()> {
    let keys = ["name", "rule", "generation", "population", "x", "y", "width", "height", "z", "depth"];
    let mut table = TableWriter::new(format, keys, output);
    // Typical widths of the first columns, so that most rows line up on a terminal.
    table.make_room_for(&[20, 8, 0, 0, 6, 6].map(|width| "-".repeat(width).into()));
    for record in records {
        let pattern = record?.pattern;
        let bounds = pattern.bounds();
        let [width, height] = size(bounds.as_ref());
        let layers = (pattern.rule().tiling() == Tiling::Cubic).then(|| pattern.cells().ok()?.layers());
        table.row(&[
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
        ])?;
    }
    Ok(table.finish()?)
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

pub(crate) fn rule(rule: &Rule, format: Option<TableFormat>, output: &Output) -> Result<()> {
    let facts = rule.explain();
    if let Some(format) = format {
        let one_line =
            |text: String| if format == TableFormat::Json { text } else { text.replace('\n', " | ") };
        let (keys, row): (Vec<_>, _) =
            facts.into_iter().map(|(key, text)| (key, one_line(text).into())).unzip();
        return listing(format, keys, &[row], output);
    }
    for (heading, text) in facts {
        writeln!(
            output.clone(),
            "{:12}{}",
            format!("{heading}:"),
            text.replace('\n', &format!("\n{:12}", ""))
        )?;
    }
    Ok(())
}

pub(crate) fn library(words: &[String], format: TableFormat, output: &Output) -> Result<()> {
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
    listing(format, ["name", "rule", "population", "width", "height", "description"], &rows, output)
}

pub(crate) fn named_rules(words: &[String], format: TableFormat, output: &Output) -> Result<()> {
    let row = |NamedRule { name, rule, .. }| {
        let character = rule.character().map(|character| character.to_string());
        vec![name.into(), rule.to_string().into(), rule.family_kind().name().into(), character.into()]
    };
    let mut rows: Vec<_> = life_core::named_rules().into_iter().map(row).collect();
    keep_matching(&mut rows, words);
    listing(format, ["name", "rule", "family", "character"], &rows, output)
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

/// Writes a table whose rows are all known, so that on a terminal it can be aligned and fitted.
fn listing(
    format: TableFormat,
    keys: impl IntoIterator<Item = &'static str>,
    rows: &[Vec<Value<'_>>],
    output: &Output,
) -> Result<()> {
    let mut table = TableWriter::new(format, keys, output);
    rows.iter().for_each(|row| table.make_room_for(row));
    table.fit_to_terminal();
    rows.iter().try_for_each(|row| table.row(row))?;
    Ok(table.finish()?)
}
