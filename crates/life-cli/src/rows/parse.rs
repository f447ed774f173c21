//! Parses one row of `life-classify` (TSV, CSV or JSON) and adds it to a tally.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use life_core::tally::{GameRecord, GroupedTally, SearchNote};
use life_core::text::{excerpt, split_quoted};
use serde::Deserialize;

use super::columns::ENDING_KEYS;
use super::format::unescape_formula;
use crate::number::Count;

/// The names of the columns that the tally uses. Other columns are ignored.
const KEYS: [&str; 7] = ["name", "rule", "end", "steps", "period", "objects", "shard"];

/// How the first line of a pattern file starts, in RLE, RLE3, macrocell, Life 1.0x and plaintext.
const PATTERN_STARTS: [&str; 8] = ["#C", "#N", "x =", "x=", "3D ", "[M2]", "#Life", "!"];

/// The separator and the order of the columns in a table.
pub(crate) struct Columns {
    /// `None` until a header has been read.
    separator: Option<u8>,
    /// For each column, the index of its name in [`KEYS`].
    key_indices: Vec<Option<usize>>,
}

/// Rows without a header, as after `grep` or `tail`, are taken to have the columns that `life-classify` writes,
/// and perhaps more after them.
impl Default for Columns {
    fn default() -> Self {
        Self { separator: None, key_indices: ENDING_KEYS.into_iter().map(key_index).collect() }
    }
}

fn key_index(column_name: &str) -> Option<usize> {
    // Quotes remain on a name in a line of TSV that does not start with one.
    KEYS.iter().position(|key| key.eq_ignore_ascii_case(column_name.trim_matches(['"', ' '])))
}

impl Columns {
    /// Parses a header: a line that names the columns `end` and `steps`. Returns `None` for any other line.
    pub(crate) fn from_header(line: &str) -> Option<Self> {
        // Every row contains a digit, so this rejects rows quickly.
        if line.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let separator = line.bytes().find(|byte| b"\t,;".contains(byte))?;
        let key_indices: Vec<_> = if has_quoted_fields(line, separator) {
            split_quoted(line, separator.into()).iter().map(|name| key_index(name)).collect()
        } else {
            split_unquoted(line, separator).map(key_index).collect()
        };
        let has = |key| key_indices.iter().flatten().any(|&index| KEYS[index] == key);
        (has("end") && has("steps")).then_some(Self { separator: Some(separator), key_indices })
    }

    pub(crate) fn add_row(&self, line: &str, tally: &mut GroupedTally) -> Result<()> {
        let separator = self.separator.unwrap_or_else(|| if line.contains('\t') { b'\t' } else { b',' });
        if has_quoted_fields(line, separator) {
            let record = split_quoted(line, separator.into());
            add_fields(self.select_fields(record.iter().map(String::as_str), line)?, tally)
        } else {
            add_fields(self.select_fields(split_unquoted(line, separator), line)?, tally)
        }
    }

    /// Picks out a row's fields in the order of [`KEYS`]. A column that the table lacks gives an empty field.
    fn select_fields<'a>(
        &self,
        fields: impl Iterator<Item = &'a str>,
        line: &str,
    ) -> Result<[&'a str; KEYS.len()]> {
        let mut selected = [""; KEYS.len()];
        let mut count = 0;
        // `for_each` is faster than a `for` loop over the nested iterators of `split_unquoted`.
        fields.for_each(|field| {
            if let Some(&Some(index)) = self.key_indices.get(count) {
                selected[index] = field.trim_ascii();
            }
            count += 1;
        });
        let expected = self.key_indices.len();
        if count == expected || (count > expected && self.separator.is_none()) {
            Ok(selected)
        } else if self.separator.is_some() {
            bail!("this row has {count} fields, but the header has {expected}; is the row cut short?")
        } else if PATTERN_STARTS.iter().any(|start| line.starts_with(start)) {
            bail!("this is a pattern, and not a row of results; use `... | life-classify | life-stats`")
        } else {
            bail!(
                "expected the rows of life-classify or the JSON of life-stats, but found `{}`",
                excerpt(line)
            )
        }
    }
}

fn add_fields(
    [name, rule, end, steps, period, objects, shard]: [&str; KEYS.len()],
    tally: &mut GroupedTally,
) -> Result<()> {
    let mut census = Vec::new();
    for entry in objects.split_ascii_whitespace() {
        let (apgcode, count) = entry
            .split_once(':')
            .with_context(|| format!("expected APGCODE:COUNT, but found `{}`", excerpt(entry)))?;
        census.push((apgcode, parse_count(count)?));
    }
    let mut game = GameRecord::new(end.parse()?);
    game.name = non_empty(unescape_formula(name));
    game.rule = rule;
    game.objects = &census;
    game.steps = non_empty(steps).map(parse_count).transpose()?;
    game.period = non_empty(period).map(parse_count).transpose()?;
    if !shard.is_empty() {
        SearchNote { shard: game.shard, limits: game.limits } = shard.parse()?;
    }
    Ok(tally.add(game)?)
}

fn non_empty(field: &str) -> Option<&str> {
    (!field.is_empty()).then_some(field)
}

/// `life-classify` does not quote TSV, so a quote there is plain text unless it starts the line.
fn has_quoted_fields(line: &str, separator: u8) -> bool {
    line.starts_with('"') || (separator != b'\t' && line.contains('"'))
}

/// Splits a row that has no quoting. This is the hot path, which handles a million rows a second.
fn split_unquoted(line: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut start = 0;
    separator_positions(line.as_bytes(), separator).chain([line.len()]).map(move |end| {
        let field = &line[start..end];
        start = end + 1;
        field
    })
}

/// The index of each separator. Fields are so short that building a bit mask of the separators in 64 bytes is
/// faster than searching for each separator in turn.
fn separator_positions(line: &[u8], separator: u8) -> impl Iterator<Item = usize> {
    const MASK_BITS: usize = u64::BITS as usize;
    line.chunks(MASK_BITS).zip((0..).step_by(MASK_BITS)).flat_map(move |(chunk, start)| {
        let mut mask = chunk.iter().rfold(0_u64, |mask, &byte| 2 * mask + u64::from(byte == separator));
        std::iter::from_fn(move || {
            let position = (mask != 0).then(|| start + mask.trailing_zeros() as usize);
            // Clears the lowest set bit.
            mask &= mask.wrapping_sub(1);
            position
        })
    })
}

#[inline]
fn parse_count(field: &str) -> Result<u64> {
    field
        .parse()
        .ok()
        .or_else(|| parse_reformatted_count(field))
        .with_context(|| format!("expected a count in plain digits, but found `{}`", excerpt(field)))
}

/// Parses a count that another program has rewritten: pandas, for example, writes 54 as `54.0`.
fn parse_reformatted_count(field: &str) -> Option<u64> {
    // `1.000` is refused, because in some locales it means a thousand.
    if field.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
        return None;
    }
    field.parse::<Count>().ok()?.get("").ok()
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

pub(crate) fn add_json_row(text: &str, tally: &mut GroupedTally) -> Result<()> {
    let row: JsonRow<'_> = serde_json::from_str(text).context("this is not a row of life-classify")?;
    let objects = Vec::from_iter(row.objects.unwrap_or_default());
    let mut game = GameRecord::new(row.end.parse()?);
    game.name = row.name.as_deref();
    game.rule = &row.rule;
    game.objects = &objects;
    game.steps = row.steps;
    game.period = row.period;
    SearchNote { shard: game.shard, limits: game.limits } = row.shard.unwrap_or_default().parse()?;
    Ok(tally.add(game)?)
}
