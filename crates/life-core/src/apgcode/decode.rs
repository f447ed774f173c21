//! Converts an apgcode to cells.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, satisfy};
use nom::combinator::{all_consuming, opt, recognize, value};
use nom::multi::{many0, separated_list1};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::{ApgcodeError, MIN_LONG_GAP, STRIP_HEIGHT, TILING_LETTERS, layer_mask};
use crate::cells::Builder;
use crate::geometry::Point;
use crate::rule::{Rule, Tiling};
use crate::text::excerpt;

/// The number of layers that a rule with 256 states needs: live, dying, and eight bits of age.
const MAX_LAYERS: usize = 10;

/// The [`layer_mask`] of each cell that is set in some layer. The key is `(z, y, x)`, which sorts in reading order.
type LayerMasks = BTreeMap<(i64, i64, i64), u16>;

/// One element of a layer.
#[derive(Clone, Copy)]
enum Token {
    /// The cells of one column of a strip, with the top cell as the lowest bit.
    Column(u32),
    /// A number of empty columns.
    Gap(u32),
    NextStrip,
}

/// Whether `text` has the form of an apgcode with a body, such as `xs4_33`.
pub fn is_apgcode(text: &str) -> bool {
    parse_layers(text).is_ok()
}

/// Whether `text` is an oversized code, such as `ov_p46`.
pub(super) fn is_oversized(text: &str) -> bool {
    all_consuming(preceded(tag("ov_"), parse_kind_and_number)).parse(text).is_ok()
}

/// The tiling that `code` names with a letter.
pub(super) fn tiling(code: &str) -> Option<Tiling> {
    parse_prefix(code).ok()?.1
}

/// Checks everything about `code` that does not depend on a rule.
pub(super) fn validate(code: &str) -> Result<(), ApgcodeError> {
    let layers = split_layers(code)?;
    let masks = decode_layers(code, &layers)?;
    check_population(code, masks.len())
}

/// Adds the cells that `code` describes under `rule` to `cells`.
pub(crate) fn decode(code: &str, rule: &Rule, cells: &mut Builder) -> Result<(), ApgcodeError> {
    let layers = split_layers(code)?;
    let tiling = tiling(code);
    if let Some(tiling) = tiling.filter(|&tiling| tiling != rule.tiling()) {
        return Err(ApgcodeError::WrongTiling { code: excerpt(code), tiling });
    }
    if layers.len() > 1 && !rule.decays() && tiling != Some(Tiling::Cubic) {
        return Err(ApgcodeError::NeedsGenerationsRule(excerpt(code)));
    }
    let masks = decode_layers(code, &layers)?;
    for (&(z, y, x), &mask) in &masks {
        let state =
            state_with_mask(mask, rule.states()).ok_or_else(|| ApgcodeError::UnknownState(excerpt(code)))?;
        cells.put_run(Point::new_3d(x, y, z), 1, state)?;
    }
    check_population(code, masks.len())
}

/// The text of each layer of `code`.
fn split_layers(code: &str) -> Result<Vec<&str>, ApgcodeError> {
    let (_, layers) = parse_layers(code).map_err(|_| ApgcodeError::Malformed(excerpt(code)))?;
    if layers.len() > MAX_LAYERS && tiling(code) != Some(Tiling::Cubic) {
        return Err(ApgcodeError::TooManyLayers(excerpt(code)));
    }
    Ok(layers)
}

/// Finds the cells that are set in each of `layers`, which are those of `code`.
fn decode_layers(code: &str, layers: &[&str]) -> Result<LayerMasks, ApgcodeError> {
    let mut masks = LayerMasks::new();
    let are_planes = tiling(code) == Some(Tiling::Cubic);
    for (layer, text) in layers.iter().enumerate() {
        let (z, mask) = if are_planes { (layer as i64, 1) } else { (0, 1 << layer) };
        let (_, tokens) = parse_tokens(text).map_err(|_| ApgcodeError::MissingGapLength(excerpt(code)))?;
        let mut x = 0;
        let mut strip_top = 0;
        for token in tokens {
            match token {
                Token::Column(bits) => {
                    for row in (0..STRIP_HEIGHT as i64).filter(|row| bits >> row & 1 == 1) {
                        *masks.entry((z, strip_top + row, x)).or_insert(0) |= mask;
                    }
                    x += 1;
                }
                Token::Gap(length) => x += i64::from(length),
                Token::NextStrip => {
                    x = 0;
                    strip_top += STRIP_HEIGHT as i64;
                }
            }
        }
    }
    Ok(masks)
}

/// The inverse of [`layer_mask`].
fn state_with_mask(mask: u16, state_count: u16) -> Option<u8> {
    (1..state_count).map(|state| state as u8).find(|&state| layer_mask(state, state_count) == mask)
}

/// Compares `population` with the number in a still life's prefix, to catch a code that was copied wrongly.
fn check_population(code: &str, population: usize) -> Result<(), ApgcodeError> {
    match code.strip_prefix("xs").and_then(|rest| rest.split_once('_')) {
        Some((stated, _)) if stated.parse() != Ok(population) => {
            Err(ApgcodeError::WrongPopulation { code: excerpt(code), population })
        }
        _ => Ok(()),
    }
}

/// Parses the `q4` of `xq4_153`.
fn parse_kind_and_number(input: &str) -> IResult<&str, &str> {
    recognize((one_of("spq"), digit1)).parse(input)
}

/// Parses the `xq4_` of a code, and the letter of a tiling if one follows.
fn parse_prefix(input: &str) -> IResult<&str, Option<Tiling>> {
    let tiling = anychar.map_opt(|c| Some(TILING_LETTERS.iter().find(|&&(letter, _)| letter == c)?.1));
    preceded((char('x'), parse_kind_and_number, char('_')), opt(tiling)).parse(input)
}

/// Parses a whole code, and returns the text of each layer.
fn parse_layers(input: &str) -> IResult<&str, Vec<&str>> {
    let layer = take_while1(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    all_consuming(preceded(parse_prefix, separated_list1(char('_'), layer))).parse(input)
}

/// Parses one whole layer.
fn parse_tokens(input: &str) -> IResult<&str, Vec<Token>> {
    let digit = |radix| satisfy(move |c| c.is_digit(radix)).map_opt(move |c| c.to_digit(radix));
    let token = alt((
        digit(32).map(Token::Column),
        value(Token::Gap(2), char('w')),
        value(Token::Gap(3), char('x')),
        preceded(char('y'), digit(36)).map(|extra| Token::Gap(MIN_LONG_GAP as u32 + extra)),
        value(Token::NextStrip, char('z')),
    ));
    all_consuming(many0(token)).parse(input)
}
