//! apgcodes, the names that Catagolue gives to objects: `xq4_153` is the glider.
//!
//! The body draws the object in strips five rows high. Each character from `0` to `v` is a column
//! of a strip, with its top cell as the lowest bit. `w`, `x` and `y` with a length skip empty
//! columns, and `z` starts the next strip. Under a rule with decay there are several such layers, with `_` between.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{all_consuming, recognize, value};
use nom::multi::{many0, many1};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::error::{AtLine, ReadError, ReadErrorKind};
use super::input::context::{RawRecord, ReadContext};
use super::notes::unquote;
use crate::cells::Builder;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text::excerpt;

pub(crate) const STRIP_HEIGHT: usize = 5;

/// The layers that a cell is drawn in, a bit for each, under a rule of so many states.
pub(crate) fn layers_of(state: u8, states: u16) -> u16 {
    if state < 2 { state.into() } else { 4 * (states - u16::from(state)) - 2 }
}

#[derive(Clone, Copy)]
enum Item {
    Column(u32),
    Gap(u32),
    NextStrip,
}

/// The bodies of a code: one, or for a rule with more states one for each layer.
fn bodies(input: &str) -> IResult<&str, Vec<&str>> {
    let prefix = recognize((char('x'), one_of("spq"), digit1));
    let body = take_while1(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    all_consuming(preceded(prefix, many1(preceded(char('_'), body)))).parse(input)
}

fn items(input: &str) -> IResult<&str, Vec<Item>> {
    let digit = |radix| satisfy(move |c| c.is_digit(radix)).map_opt(move |c| c.to_digit(radix));
    let item = alt((
        digit(32).map(Item::Column),
        value(Item::Gap(2), char('w')),
        value(Item::Gap(3), char('x')),
        preceded(char('y'), digit(36)).map(|length| Item::Gap(4 + length)),
        value(Item::NextStrip, char('z')),
    ));
    all_consuming(many0(item)).parse(input)
}

/// Whether `text` has the form of an apgcode, such as `xs4_33`.
pub fn is_apgcode(text: &str) -> bool {
    bodies(text).is_ok()
}

fn decode(code: &str, rule: &Rule, cells: &mut Builder) -> Result<(), ReadErrorKind> {
    let refuse = |why: &str| ReadErrorKind::Syntax(format!("`{}` {why}", excerpt(code)));
    let (_, bodies) = bodies(code).map_err(|_| refuse("is not an apgcode, as the line before it is"))?;
    if bodies.len() > 1 && !rule.decays() || bodies.len() > 10 {
        return Err(refuse("has several layers, so it needs its Generations rule; give that with --rule"));
    }
    let mut drawn = BTreeMap::new();
    for (layer, body) in bodies.into_iter().enumerate() {
        let (_, items) = items(body).map_err(|_| refuse("is cut short: a length must follow `y`"))?;
        let (mut x, mut top) = (0, 0);
        for item in items {
            match item {
                Item::Column(bits) => {
                    for row in (0..STRIP_HEIGHT).filter(|row| bits >> row & 1 == 1) {
                        *drawn.entry((top + row, x)).or_insert(0) |= 1 << layer;
                    }
                    x += 1;
                }
                Item::Gap(length) => x += i64::from(length),
                Item::NextStrip => (x, top) = (0, top + STRIP_HEIGHT),
            }
        }
    }
    let population = drawn.len();
    for ((y, x), layers) in drawn {
        let state = (1..rule.states())
            .map(|state| state as u8)
            .find(|&state| layers_of(state, rule.states()) == layers);
        cells.put_run(
            Point::new(x, y as i64),
            1,
            state.ok_or_else(|| refuse("draws a state that the rule does not have"))?,
        )?;
    }
    // A still life's code states its population, which shows up a code that was copied wrongly.
    match code.strip_prefix("xs").and_then(|rest| rest.split_once('_')) {
        Some((stated, _)) if stated.parse() != Ok(population) => Err(refuse(&format!(
            "draws {population} cells and not the number that it states; is it cut short?"
        ))),
        _ => Ok(()),
    }
}

/// Reads the next code of a list, one to a line.
pub(super) fn read(source: &mut ReadContext<'_>) -> Result<Option<Pattern>, ReadError> {
    while let Some(line) = source.lines.next()? {
        let code = unquote(&line.text).trim_end();
        if !code.is_empty() && !code.starts_with('#') {
            let (mut draft, code, number) = (RawRecord::default(), code.to_owned(), line.number);
            decode(&code, &source.default_rule(), &mut draft.cells).at(number)?;
            draft.notes.add_name(&code);
            return source.finish(draft, source.default_rule()).map(Some);
        }
    }
    Ok(None)
}
