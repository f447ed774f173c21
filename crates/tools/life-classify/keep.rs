//! The tests of `--keep`.

use std::cmp::Ordering;

use life_cli::{Count, ENDING_KEYS, Value};
use life_core::format::{ReadError, is_apgcode};
use life_core::text::{excerpt, nearest};
use life_core::{
    Apgcode, Classifier, EndingKind, ObjectKind, Pattern, Tiling, apgcode_named, common_name_under,
};
use wildmatch::WildMatch;

use life_cli::{Answer, IDENTITY_KEYS};

/// Each operator with the orderings that satisfy it. Longer operators come before their prefixes.
const OPERATORS: [(&str, &[Ordering]); 7] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
];

/// The columns that hold text, which can be tested only with `=` and `!=`.
const TEXT_KEYS: [&str; 10] =
    ["name", "rule", "end", "apgcode", "shard", "kind", "symmetry", "min_rule", "max_rule", "reason"];

#[derive(Clone)]
pub(crate) enum Test {
    End(EndingKind),
    Kind(ObjectKind),
    /// The ending has an object with this apgcode or, on squares, with its canonical form in Life.
    Object {
        typed: String,
        canonical: Option<Apgcode>,
    },
    /// The ending has the object that has this apgcode in Life.
    Named(&'static str),
    /// The ending has an object whose apgcode or name matches.
    Glob(WildMatch),
    /// A column, counted from 0, compares in one of these ways with a number. A census counts as its total.
    Number {
        column: usize,
        orderings: &'static [Ordering],
        number: f64,
    },
    Text {
        column: usize,
        glob: WildMatch,
        must_match: bool,
    },
}

impl Test {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if let Some(start) = text.find(['<', '>', '=', '!']) {
            return Self::parse_comparison(text[..start].trim(), &text[start..]);
        }
        if let Ok(end) = text.parse() {
            return Ok(Self::End(end));
        }
        if let Some(&kind) = ObjectKind::ALL.iter().find(|kind| kind.as_str() == text.replace(' ', "-")) {
            return Ok(Self::Kind(kind));
        }
        if text.contains(['*', '?']) {
            return Ok(Self::Glob(WildMatch::new(text)));
        }
        if text.starts_with("ov_") || text.parse::<Apgcode>().is_ok_and(|code| code.tiling().is_some()) {
            return Ok(Self::Object { typed: text.to_owned(), canonical: None });
        }
        if is_apgcode(text) {
            // A code that was typed by hand may be of another phase or orientation than the canonical one.
            let pattern = text.parse().map_err(|error: ReadError| error.kind.to_string())?;
            let canonical = Classifier::default().max_generations(0).classify(&pattern).apgcode;
            return Ok(Self::Object { typed: text.to_owned(), canonical });
        }
        apgcode_named(text).map(Self::Named).ok_or_else(|| {
            "expected an end (such as mixed), a kind (gun), an object's name or apgcode (toad, xp2_7e), a glob ('xp*') \
             or a comparison ('period>=3'; the shell needs the quotes)".to_owned()
        })
    }

    /// `rest` starts with the operator.
    fn parse_comparison(key: &str, rest: &str) -> Result<Self, String> {
        let keys = ENDING_KEYS.into_iter().chain(IDENTITY_KEYS);
        let column = keys.clone().position(|known| known == key).ok_or_else(|| {
            match nearest(key, keys.clone()).first() {
                Some(near) => format!("there is no column `{}`; did you mean {near}?", excerpt(key)),
                None => format!(
                    "there is no column `{}`; the columns are {}",
                    excerpt(key),
                    Vec::from_iter(keys).join(", ")
                ),
            }
        })?;
        let split = OPERATORS.iter().find_map(|&(operator, orderings)| {
            Some((operator, orderings, rest.strip_prefix(operator)?.trim()))
        });
        let (operator, orderings, value) = split.ok_or("expected one of the operators < <= = != >= >")?;
        if TEXT_KEYS.contains(&key) {
            if operator.contains(['<', '>']) {
                return Err(format!("{key} is text, so it can be tested only with = or !="));
            }
            return Ok(Self::Text { column, glob: WildMatch::new(value), must_match: operator != "!=" });
        }
        let count = || Some(value.parse::<Count>().ok()?.get(key).ok()? as f64);
        let number =
            value.parse().ok().or_else(count).ok_or(format!("{key} must be compared with a number"))?;
        Ok(Self::Number { column, orderings, number })
    }

    /// Whether the test uses a column that only `--identify` has, or that it fills in for a growing pattern.
    pub(crate) fn needs_identity(&self) -> bool {
        let (Self::Number { column, .. } | Self::Text { column, .. }) = *self else { return false };
        ENDING_KEYS.get(column).is_none_or(|key| ["dx", "dy", "dz"].contains(key))
    }

    pub(crate) fn is_passed_by(&self, pattern: &Pattern, answer: &Answer) -> bool {
        let ending = answer.ending();
        let mut apgcodes = ending.objects.iter().map(|(apgcode, _)| apgcode).chain(&ending.apgcode);
        match self {
            Self::End(end) => ending.end == *end,
            Self::Kind(kind) => ending.kind() == Some(*kind),
            Self::Object { typed, canonical } => {
                let canonical = canonical.as_ref().filter(|_| pattern.rule().tiling() == Tiling::Square);
                apgcodes.any(|apgcode| apgcode.as_str() == typed || Some(apgcode) == canonical)
            }
            Self::Named(wanted) => {
                apgcodes.any(|apgcode| apgcode.as_str() == *wanted)
                    && common_name_under(wanted, pattern.rule()).is_some()
            }
            // The code of the whole pattern counts only on a bounded grid, where there is no census.
            Self::Glob(glob) => apgcodes.take(ending.objects.len().max(1)).any(|apgcode| {
                let name = common_name_under(apgcode.as_str(), pattern.rule());
                glob.matches(apgcode.as_str()) || name.is_some_and(|name| glob.matches(name))
            }),
            Self::Number { column, orderings, number } => {
                let value = match answer.row(pattern, "", Default::default())[*column] {
                    Value::Number(value) => value as f64,
                    Value::Fraction(value) => value,
                    Value::Census(objects) => objects.iter().map(|&(_, count)| count as f64).sum(),
                    _ => return false,
                };
                value.partial_cmp(number).is_some_and(|ordering| orderings.contains(&ordering))
            }
            Self::Text { column, glob, must_match } => {
                matches!(&answer.row(pattern, &pattern.rule().to_string(), Default::default())[*column], Value::Text(text) if glob.matches(text) == *must_match)
            }
        }
    }
}
