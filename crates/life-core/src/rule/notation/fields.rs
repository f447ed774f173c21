//! Parses the comma-separated fields of most MCell notations, such as `R2,C0,S1,S3`. A field is a key and a value.
//!
//! Fields may be in any order or omitted. If a key is repeated, its last value is used, except for lists of counts.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};

use super::{ParseFailure, Parsed, check_range, number};
use crate::rule::transition::CountSet;
use crate::text::strip_prefix_any_case;

/// Whether keys are case-sensitive.
#[derive(Clone, Copy)]
pub(super) enum Case {
    Any,
    Exact,
}

/// The key and the value of each field, in the order written.
pub(super) struct Fields<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Fields<'a> {
    /// Splits `text` into fields. Fails if there are none, or if one does not start with any of `keys`.
    pub(super) fn split(text: &'a str, keys: &[&'static str], case: Case) -> Parsed<Self> {
        let mut fields = Vec::new();
        for field in text.split(',').map(str::trim).filter(|field| !field.is_empty()) {
            let value_after = |key: &str| match case {
                Case::Any => strip_prefix_any_case(field, key),
                Case::Exact => field.strip_prefix(key),
            };
            let key_and_value = keys.iter().find_map(|&key| Some((key, value_after(key)?)));
            fields.push(key_and_value.ok_or(ParseFailure::NoMatch)?);
        }
        if fields.is_empty() { Err(ParseFailure::NoMatch) } else { Ok(Self(fields)) }
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(known, _)| *known == key).map(|&(_, value)| value)
    }

    /// The last value of `key`.
    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        self.values(key).last()
    }

    /// Whether a flag such as `GH` is present. Fails if the flag has a value.
    pub(super) fn has(&self, key: &str) -> Parsed<bool> {
        if self.values(key).any(|value| !value.is_empty()) {
            return Err(ParseFailure::NoMatch);
        }
        Ok(self.text(key).is_some())
    }

    /// Whether the last neighbourhood flag is `NN` (von Neumann). The default is `NM` (Moore).
    pub(super) fn is_von_neumann(&self) -> Parsed<bool> {
        // Reject either flag if it has a value.
        self.has("NM")?;
        self.has("NN")?;
        Ok(matches!(self.0.iter().rfind(|(key, _)| key.starts_with('N')), Some(("NN", _))))
    }

    /// The last value of `key` as a number within `limits`, or `default` if the key is absent.
    pub(super) fn number(&self, key: &str, limits: RangeInclusive<i64>, default: i64) -> Parsed<i64> {
        Ok(self.numbers(key, limits)?.pop().unwrap_or(default))
    }

    /// All values of `key`, each of which must be within `limits`.
    pub(super) fn counts(&self, key: &str, limits: RangeInclusive<i64>) -> Parsed<CountSet> {
        Ok(self.numbers(key, limits)?.into_iter().collect())
    }

    fn numbers(&self, key: &str, limits: RangeInclusive<i64>) -> Parsed<Vec<i64>> {
        let read = |text| {
            let (_, (minus, size)) = all_consuming((opt(char('-')), number)).parse(text)?;
            check_range(key, if minus.is_some() { -size } else { size }, limits.clone())
        };
        self.values(key).map(read).collect()
    }
}

/// Writes one field per count, each after a comma: `,S1,S3`.
pub(super) fn format_counts(key: &str, counts: &CountSet) -> String {
    counts.members().map(|count| format!(",{key}{count}")).collect()
}
