//! The keyed fields that most of MCell's notations are made of: `R2,C0,S1,S3`.
//!
//! They come in any order and may be left out. Of two with one key the later counts, unless the key is a list.

use std::ops::RangeInclusive;

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt};

use super::{ParseFailure, Parsed, number, within};
use crate::rule::transition::CountSet;
use crate::text::strip_prefix_any_case;

#[derive(Clone, Copy)]
pub(super) enum Case {
    Any,
    Exact,
}

/// Each key, and the text after it.
pub(super) struct Fields<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Fields<'a> {
    /// There must be a field, and each must start with one of `keys`.
    pub(super) fn split(text: &'a str, keys: &[&'static str], case: Case) -> Parsed<Self> {
        let field = |field: &'a str| {
            let after = |key: &str| match case {
                Case::Any => strip_prefix_any_case(field, key),
                Case::Exact => field.strip_prefix(key),
            };
            keys.iter().find_map(|&key| Some((key, after(key)?))).ok_or(ParseFailure::NoMatch)
        };
        let fields = text.split(',').map(str::trim).filter(|field| !field.is_empty()).map(field);
        Some(Self(fields.collect::<Parsed<_>>()?))
            .filter(|fields| !fields.0.is_empty())
            .ok_or(ParseFailure::NoMatch)
    }

    fn all(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |field| field.0 == key).map(|field| field.1)
    }

    pub(super) fn text(&self, key: &str) -> Option<&'a str> {
        self.all(key).last()
    }

    /// Whether a key that takes no value is there.
    pub(super) fn has(&self, key: &str) -> Parsed<bool> {
        self.all(key)
            .try_fold(false, |_, value| if value.is_empty() { Ok(true) } else { Err(ParseFailure::NoMatch) })
    }

    /// Whether `NN` is there, with no `NM` after it.
    pub(super) fn is_von_neumann(&self) -> Parsed<bool> {
        self.has("NM")?;
        Ok(self.has("NN")?
            && self.0.iter().rfind(|field| field.0.starts_with('N')).is_some_and(|field| field.0 == "NN"))
    }

    pub(super) fn number(&self, key: &str, limits: RangeInclusive<i64>, default: i64) -> Parsed<i64> {
        Ok(self.numbers(key, limits)?.pop().unwrap_or(default))
    }

    pub(super) fn counts(&self, key: &str, limits: RangeInclusive<i64>) -> Parsed<CountSet> {
        Ok(self.numbers(key, limits)?.into_iter().collect())
    }

    fn numbers(&self, key: &str, limits: RangeInclusive<i64>) -> Parsed<Vec<i64>> {
        let read = |text| {
            let (_, (minus, size)) = all_consuming((opt(char('-')), number)).parse(text)?;
            within(key, if minus.is_some() { -size } else { size }, limits.clone())
        };
        self.all(key).map(read).collect()
    }
}

/// A field for each count, each after a comma.
pub(super) fn listed(key: &str, counts: &CountSet) -> String {
    counts.members().map(|count| format!(",{key}{count}")).collect()
}
