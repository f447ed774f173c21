//! The tests of `--keep`.

use std::cmp::Ordering;

use life_cli::{Answer, Count, ENDING_KEYS, IDENTITY_KEYS, Value, find_column};
use life_core::format::{ReadError, is_apgcode};
use life_core::text::excerpt;
use life_core::{
    Apgcode, Classifier, EndingKind, ObjectKind, Pattern, Rule, Tiling, apgcode_named, common_name_under,
};
use wildmatch::WildMatch;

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
    /// The ending has this object.
    Object(Object),
    /// The ending has an object whose apgcode or name matches.
    Glob(WildMatch),
    /// A column, counted from 0, compares in one of these ways with a number. A census counts as its total.
    Number {
        column: usize,
        orderings: &'static [Ordering],
        number: f64,
    },
    /// A column matches a value, as it was typed or as the column would spell it, or does not.
    Text {
        column: usize,
        globs: [WildMatch; 2],
        must_match: bool,
    },
    /// The whole ending is this object, or is another.
    Apgcode {
        object: Object,
        must_match: bool,
    },
}

/// An object, as the user wrote it.
#[derive(Clone)]
pub(crate) enum Object {
    /// The one with this apgcode or, on squares, with its canonical form in Life.
    Code { typed: String, canonical: Option<Apgcode> },
    /// The one that has this apgcode in Life, under any rule in which it is the same.
    Named(&'static str),
}

impl Object {
    /// `None` if `text` is neither an apgcode nor the name of an object.
    fn parse(text: &str) -> Result<Option<Self>, String> {
        if text.starts_with("ov_") || text.parse::<Apgcode>().is_ok_and(|code| code.tiling().is_some()) {
            return Ok(Some(Self::Code { typed: text.to_owned(), canonical: None }));
        }
        if is_apgcode(text) {
            // A code that was typed by hand may be of another phase or orientation than the canonical one. A code of
            // more than two states is not a pattern of Life.
            let pattern = text.parse().map_err(|error: ReadError| error.kind.to_string());
            let canonical = match pattern {
                Ok(pattern) => Classifier::default().max_generations(0).classify(&pattern).apgcode,
                Err(_) if text.matches('_').count() > 1 => None,
                Err(cause) => return Err(cause),
            };
            return Ok(Some(Self::Code { typed: text.to_owned(), canonical }));
        }
        Ok(apgcode_named(text).map(Self::Named))
    }

    fn has_code(&self, code: &Apgcode, rule: &Rule) -> bool {
        match self {
            Self::Code { typed, canonical } => {
                code.as_str() == typed || canonical.as_ref() == Some(code) && rule.tiling() == Tiling::Square
            }
            Self::Named(wanted) => code.as_str() == *wanted && common_name_under(wanted, rule).is_some(),
        }
    }
}

fn kind_named(text: &str) -> Option<ObjectKind> {
    ObjectKind::ALL.iter().copied().find(|kind| kind.as_str() == text.replace(' ', "-"))
}

/// `value` as the column `key` would spell it. Fails for a word that the column never holds.
fn spelling(key: &str, value: &str) -> Result<String, String> {
    match key {
        "end" => value.parse::<EndingKind>().map(|end| end.to_string()).map_err(|error| error.to_string()),
        "kind" => kind_named(value).map(|kind| kind.to_string()).ok_or_else(|| {
            let kinds = Vec::from_iter(ObjectKind::ALL.iter().map(|kind| kind.as_str()));
            format!("`{}` is not a kind; expected one of {}", excerpt(value), kinds.join(", "))
        }),
        // A rule that does not parse may be that of a `.rule` file.
        "rule" | "min_rule" | "max_rule" => {
            Ok(value.parse::<Rule>().map_or(value.to_owned(), |rule| rule.to_string()))
        }
        _ => Ok(value.to_owned()),
    }
}

impl Test {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        if let Some(start) = text.find(['<', '>', '=', '!']) {
            return Self::parse_comparison(text[..start].trim(), &text[start..]);
        }
        if let Ok(end) = text.parse() {
            return Ok(Self::End(end));
        }
        if let Some(kind) = kind_named(text) {
            return Ok(Self::Kind(kind));
        }
        if text.contains(['*', '?']) {
            return Ok(Self::Glob(WildMatch::new(text)));
        }
        Object::parse(text)?.map(Self::Object).ok_or_else(|| {
            "expected an end (such as mixed), a kind (gun), an object's name or apgcode (toad, xp2_7e), a glob ('xp*') \
             or a comparison ('period>=3'; the shell needs the quotes)".to_owned()
        })
    }

    /// `rest` starts with the operator.
    fn parse_comparison(key: &str, rest: &str) -> Result<Self, String> {
        let column = find_column(key, &[&ENDING_KEYS[..], &IDENTITY_KEYS].concat())?;
        let split = OPERATORS.iter().find_map(|&(operator, orderings)| {
            Some((operator, orderings, rest.strip_prefix(operator)?.trim()))
        });
        let (operator, orderings, value) = split.ok_or("expected one of the operators < <= = != >= >")?;
        if TEXT_KEYS.contains(&key) {
            if operator.contains(['<', '>']) {
                return Err(format!("{key} is text, so it can be tested only with = or !="));
            }
            return Self::parse_text(key, column, value, operator != "!=");
        }
        let count = || Some(value.parse::<Count>().ok()?.get(key).ok()? as f64);
        let number =
            value.parse().ok().or_else(count).ok_or(format!("{key} must be compared with a number"))?;
        Ok(Self::Number { column, orderings, number })
    }

    fn parse_text(key: &str, column: usize, value: &str, must_match: bool) -> Result<Self, String> {
        let is_word = !value.is_empty() && !value.contains(['*', '?']);
        if is_word && key == "apgcode" {
            let unknown = || format!("`{}` is neither an apgcode nor the name of an object", excerpt(value));
            return Ok(Self::Apgcode { object: Object::parse(value)?.ok_or_else(unknown)?, must_match });
        }
        let spelled = if is_word { spelling(key, value)? } else { value.to_owned() };
        Ok(Self::Text { column, globs: [value, &spelled].map(WildMatch::new), must_match })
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
            Self::Object(object) => apgcodes.any(|code| object.has_code(code, pattern.rule())),
            Self::Apgcode { object, must_match } => ending
                .apgcode
                .as_ref()
                .is_some_and(|code| object.has_code(code, pattern.rule()) == *must_match),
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
            Self::Text { column, globs, must_match } => {
                let rule = pattern.rule().to_string();
                let Value::Text(text) = &answer.row(pattern, &rule, Default::default())[*column] else {
                    return false;
                };
                globs.iter().any(|glob| glob.matches(text)) == *must_match
            }
        }
    }
}
