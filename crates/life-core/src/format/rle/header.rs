//! Parses the `x = ...` header and the `#CXRLE` line of an RLE record.

use nom::character::complete::{alpha1, char, digit1, i64 as integer, space0};
use nom::combinator::{all_consuming, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};
use num_bigint::BigUint;

use crate::format::error::ReadErrorKind;
use crate::format::syntax::notes::parse_generation;
use crate::format::syntax::rle_header::key;
use crate::geometry::{Point, Size};
use crate::limits::LimitError;
use crate::rule;

/// No rule has a name of more words, even with some blanks doubled.
const MAX_NAME_WORDS: usize = 8;

/// Whether `text` holds nothing but the runs of a two-state pattern.
pub(in crate::format) fn is_plain_runs(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b' ' | b'\t'))
}

/// A header such as `x = 3, y = 3, rule = B3/S23`.
pub(super) struct Header<'a> {
    /// The declared size. It is only a hint, since real files declare sizes that are 0, too small or too large.
    pub(super) size: Option<Size>,
    pub(super) rule: Option<&'a str>,
    /// The rest of the line, which holds runs if a web page removed the line breaks.
    pub(super) runs: &'a str,
}

/// Whether `x =` and then `y =` occur anywhere in a line.
pub(super) fn mentions_header(line: &str) -> bool {
    let is_key = |at: usize| line[at + 1..].trim_start().starts_with('=');
    line.match_indices('x')
        .find(|&(at, _)| is_key(at))
        .is_some_and(|(x, _)| line.match_indices('y').any(|(y, _)| y > x && is_key(y)))
}

impl<'a> Header<'a> {
    /// The fast path for a header exactly as Golly and this library write it. A stream may have millions.
    fn parse_canonical(line: &'a str) -> Option<Self> {
        let (width, rest) = leading_number(line.strip_prefix("x = ")?)?;
        let (height, rest) = leading_number(rest.strip_prefix(", y = ")?)?;
        let rule = rest.strip_prefix(", rule = ")?;
        // Unlike `all`, a fold has no early exit, so it is vectorised.
        let is_one_word = rule.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
        (is_one_word && !rule.ends_with(',')).then(|| Self {
            size: Size::new(width, height),
            rule: Some(rule),
            runs: "",
        })
    }

    pub(super) fn parse(line: &'a str) -> Result<Self, ReadErrorKind> {
        if let Some(header) = Self::parse_canonical(line) {
            return Ok(header);
        }
        let malformed = || ReadErrorKind::expected("a header like `x = 3, y = 3, rule = B3/S23`", line);
        let (rest, (width, height)) =
            (preceded(key("x"), digit1), preceded(key("y"), digit1)).parse(line).map_err(|_| malformed())?;
        let size =
            width.parse().ok().zip(height.parse().ok()).and_then(|(width, height)| Size::new(width, height));

        let Ok((rest, ())) = preceded(other_fields, key("rule")).parse(rest) else {
            // A rule that is misplaced or has no `=` must not be ignored as an unknown field.
            let fields = rest.split('!').next().unwrap_or(rest);
            if fields.to_ascii_lowercase().contains("rule") || fields.contains('/') {
                return Err(malformed());
            }
            return Ok(Self { size, rule: None, runs: without_extra_fields(rest) });
        };
        let (rule, rest) = split_rule(rest);
        Ok(Self { size, rule: Some(rule), runs: without_extra_fields(rest) })
    }
}

/// Fields of whole numbers, such as the `h = -1, v = -1` with which some programs give the position.
fn other_fields(text: &str) -> IResult<&str, usize> {
    let name = verify(alpha1, |name: &str| !name.eq_ignore_ascii_case("rule"));
    many0_count((space0, char(','), space0, name, space0, char('='), space0, integer)).parse(text)
}

/// Splits what follows `rule =` into the rule and the rest of the line.
fn split_rule(text: &str) -> (&str, &str) {
    let word_ends = || text.match_indices(char::is_whitespace).map(|(end, _)| end).chain([text.len()]);
    // A rule's name may have several words, as in `Conway's Life`.
    let is_name = |&end: &usize| rule::is_name(text[..end].trim_end_matches(','));
    let end = word_ends().take(MAX_NAME_WORDS).skip(1).filter(is_name).last().or(word_ends().next());
    let (rule, rest) = text.split_at(end.unwrap_or(0));
    // A number after a name is the end of a longer name, and not the count of a run on the next line.
    let ends_name = !rule.contains('/') && rest.trim().parse::<u64>().is_ok();
    match rule.strip_suffix(',') {
        Some(rule) => (rule, ""),
        None if ends_name => (text.trim_end(), ""),
        None => (rule.trim_end(), rest),
    }
}

fn leading_number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

/// Drops the unknown fields that some programs add to the header after a comma.
fn without_extra_fields(rest: &str) -> &str {
    if rest.trim_start().starts_with(',') { "" } else { rest }
}

/// The contents of a line such as `#CXRLE Pos=-2,3 Gen=7`, from Golly's extended RLE.
#[derive(Default)]
pub(super) struct Cxrle {
    pub(super) position: Option<Point>,
    pub(super) generation: BigUint,
}

impl Cxrle {
    /// Reads the `key=value` pairs that follow `#CXRLE`. Unknown keys are ignored.
    pub(super) fn read(&mut self, pairs: &str) -> Result<(), ReadErrorKind> {
        let position = || separated_pair(integer, char(','), integer).map(|(x, y)| Point::new(x, y));
        // The fast path for the commonest line in a stream, which has only `Pos`.
        let only_position: Option<IResult<_, _>> =
            pairs.strip_prefix(" Pos=").map(|text| position().parse(text));
        if let Some(Ok(("", point))) = only_position
            && point.is_within_limits()
        {
            self.position = Some(point);
            return Ok(());
        }
        for pair in pairs.split_ascii_whitespace() {
            let malformed = |form| ReadErrorKind::expected(form, pair);
            let (key, text) = pair.split_once('=').unwrap_or((pair, ""));
            if key.eq_ignore_ascii_case("Pos") {
                let parsed: IResult<_, _> = all_consuming(position()).parse(text);
                let (_, point) =
                    parsed.map_err(|_| malformed("Pos=X,Y with integers between -10^18 and 10^18"))?;
                self.position = Some(point);
                if !point.is_within_limits() {
                    return Err(LimitError::Coordinate.into());
                }
            } else if key.eq_ignore_ascii_case("Gen") {
                self.generation = parse_generation(text)?;
            }
        }
        Ok(())
    }
}
