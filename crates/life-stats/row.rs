//! Counts one row of `life-classify`, as TSV, CSV or JSON.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use life_cli::{Count, unescape_formula};

use life_core::tally::{GameRecord, Tally};
use life_core::text::excerpt;
use serde::Deserialize;

/// The columns that are counted.
const KEYS: [&str; 7] = ["name", "rule", "end", "steps", "period", "objects", "shard"];

/// The layout of a table.
pub(crate) struct Columns {
    /// `None` until a header has come.
    separator: Option<u8>,
    /// For each column, its place in [`KEYS`].
    keys: Vec<Option<usize>>,
}

/// Rows whose header was lost to `grep` or `tail` are as `life-classify` wrote them.
impl Default for Columns {
    fn default() -> Self {
        Self { separator: None, keys: places(life_cli::ENDING_KEYS.into_iter()) }
    }
}

fn places<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Option<usize>> {
    names
        .map(|name| KEYS.iter().position(|key| key.eq_ignore_ascii_case(name.trim_matches(['"', ' ']))))
        .collect()
}

impl Columns {
    /// The layout that a line sets, if it is a header: one that names `end` and `steps`.
    pub(crate) fn of_header(line: &str) -> Option<Self> {
        // Every row has a number in it, and this keeps the test off the hot path.
        if line.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let separator = line.bytes().find(|byte| b"\t,;".contains(byte))?;
        let keys = places(line.split(char::from(separator)));
        let has = |key| keys.iter().flatten().any(|&place| KEYS[place] == key);
        (has("end") && has("steps")).then_some(Self { separator: Some(separator), keys })
    }

    pub(crate) fn add_row(&self, line: &str, tally: &mut Tally) -> Result<()> {
        let separator = self.separator.unwrap_or_else(|| if line.contains('\t') { b'\t' } else { b',' });
        if line.starts_with('"') || separator != b'\t' && line.contains('"') {
            let mut reader = csv::ReaderBuilder::new();
            let reader = reader
                .has_headers(false)
                .delimiter(separator)
                .buffer_capacity(256)
                .from_reader(line.as_bytes());
            let record = reader.into_records().next().transpose()?.unwrap_or_default();
            return self.add_fields(record.iter(), line, tally);
        }
        let mut start = 0;
        let ends = separators(line.as_bytes(), separator).chain([line.len()]);
        self.add_fields(ends.map(|end| &line[std::mem::replace(&mut start, end + 1)..end]), line, tally)
    }

    fn add_fields<'a>(
        &self,
        fields: impl Iterator<Item = &'a str>,
        line: &str,
        tally: &mut Tally,
    ) -> Result<()> {
        let (mut wanted, mut count) = ([""; KEYS.len()], 0);
        fields.for_each(|field| {
            if let Some(&Some(place)) = self.keys.get(count) {
                wanted[place] = field.trim_ascii();
            }
            count += 1;
        });
        match (count == self.keys.len(), self.separator) {
            (true, _) => {}
            (false, Some(_)) => {
                bail!("this row has {count} fields and its header {}; is it cut short?", self.keys.len())
            }
            (false, None) => bail!(
                "expected the rows of life-classify or the JSON of life-stats, but found `{}`",
                excerpt(line)
            ),
        }

        let [name, rule, end, steps, period, objects, shard] = wanted;
        let filled = |field: &'a str| Some(field).filter(|field| !field.is_empty());
        let object = |entry: &'a str| {
            let (apgcode, count) = entry
                .split_once(':')
                .with_context(|| format!("expected APGCODE:COUNT, but found `{}`", excerpt(entry)))?;
            anyhow::Ok((apgcode, number(count)?))
        };
        let entries = objects.split_ascii_whitespace();
        let mut objects = Vec::new();
        for entry in entries {
            objects.push(object(entry)?);
        }
        let mut game = GameRecord::new(end.parse()?);
        (game.name, game.rule, game.objects) = (filled(unescape_formula(name)), rule, &objects);
        (game.steps, game.period) =
            (filled(steps).map(number).transpose()?, filled(period).map(number).transpose()?);
        game.shard = filled(shard).map(str::parse).transpose()?;
        Ok(tally.add(game)?)
    }
}

/// The places of a byte. Fields are so short that searching for each end in turn is slower than marking
/// the separators of 64 bytes at once.
fn separators(line: &[u8], separator: u8) -> impl Iterator<Item = usize> {
    line.chunks(64).zip((0..).step_by(64)).flat_map(move |(chunk, start)| {
        let mut marks =
            chunk.iter().rfold(0_u64, |marks, &byte| marks + marks + u64::from(byte == separator));
        std::iter::from_fn(move || {
            let place = (marks != 0).then(|| start + marks.trailing_zeros() as usize);
            marks &= marks.wrapping_sub(1);
            place
        })
    })
}

#[inline]
fn number(field: &str) -> Result<u64> {
    // A data frame writes 54 as `54.0`. But `1.000` may be a thousand.
    let loosely = || {
        let count = field.parse::<Count>().ok()?.get("").ok();
        count.filter(|_| field.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3))
    };
    field
        .parse()
        .ok()
        .or_else(loosely)
        .with_context(|| format!("expected a count in plain digits, but found `{}`", excerpt(field)))
}

#[derive(Deserialize)]
struct JsonRow<'a> {
    name: Option<String>,
    #[serde(default, borrow)]
    rule: Cow<'a, str>,
    end: &'a str,
    steps: Option<u64>,
    period: Option<u64>,
    objects: Option<BTreeMap<&'a str, u64>>,
    shard: Option<String>,
}

pub(crate) fn add_json(text: &str, tally: &mut Tally) -> Result<()> {
    let row: JsonRow<'_> = serde_json::from_str(text).context("this is not a row of life-classify")?;
    let objects = Vec::from_iter(row.objects.unwrap_or_default());
    let mut game = GameRecord::new(row.end.parse()?);
    (game.name, game.rule, game.objects) = (row.name.as_deref(), &row.rule, &objects);
    (game.steps, game.period) = (row.steps, row.period);
    game.shard = row.shard.as_deref().map(str::parse).transpose()?;
    Ok(tally.add(game)?)
}
