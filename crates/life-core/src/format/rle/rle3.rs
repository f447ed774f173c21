//! RLE3, Golly's RLE for three dimensions. `/` ends a layer, and `size` is the side of a torus.
//!
//! ```text
//! 3D version=1 size=30 pos=13,14,15 gen=8
//! x=3 y=3 z=2 rule=3D5..7/6
//! o$boo$oo/o$boo$oo!
//! ```

use std::io::{self, Write};

use nom::character::complete::{char, digit1, i64 as integer};
use nom::combinator::all_consuming;
use nom::multi::separated_list1;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::header::Cxrle;
use crate::cells::Cells;
use crate::format::error::ReadErrorKind;
use crate::format::syntax::items::{Item, ItemCursor, LineWrapper, MAX_LINE_LENGTH};
use crate::format::syntax::notes::push_metadata;
use crate::format::syntax::rle_header::key;
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::pattern::Pattern;
use crate::rule::Grid;

/// How the first line of a record starts, when Golly or this library writes it.
pub(super) const PREFIX: &str = "3D version=";

/// A line of runs ends once it is longer than this, to match the line breaks of Golly's RLE3.
const WRAP_AFTER_COLUMN: usize = 66;

/// The `key=value` pairs in `text`, if `text` is the first line of an RLE3 record.
pub(in crate::format) fn first_line(text: &str) -> Option<&str> {
    let pairs = text.strip_prefix("3D")?;
    (pairs.is_empty()
        || pairs.starts_with(' ') && pairs.split_ascii_whitespace().all(|pair| pair.contains('=')))
    .then_some(pairs)
}

/// Parses the position, the generation and the grid from the pairs of a first line. Unknown keys are ignored.
pub(super) fn read_pairs(pairs: &str) -> Result<(Cxrle, Grid), ReadErrorKind> {
    let mut cxrle = Cxrle { position: Some(Point::default()), ..Cxrle::default() };
    let mut grid = Grid::Infinite;
    for pair in pairs.split_ascii_whitespace() {
        let malformed = |form| ReadErrorKind::expected(form, pair);
        match pair.split_once('=').unwrap_or_default() {
            ("version", "1") => {}
            ("version", _) => return Err(malformed("version=1")),
            ("size", side) => {
                grid = side
                    .parse()
                    .ok()
                    .and_then(Grid::cube)
                    .ok_or_else(|| malformed("size=N from 1 to 10^9"))?
            }
            ("gen", _) => cxrle.read(pair)?,
            ("pos", text) => {
                let parsed: IResult<_, _> = all_consuming(separated_list1(char(','), integer)).parse(text);
                let coordinates: Option<[i64; 3]> =
                    parsed.ok().and_then(|(_, coordinates)| coordinates.try_into().ok());
                let point = Point::from(coordinates.ok_or_else(|| malformed("pos=X,Y,Z"))?);
                if !point.is_within_limits() {
                    return Err(LimitError::Coordinate.into());
                }
                cxrle.position = Some(point);
            }
            _ => {}
        }
    }
    Ok((cxrle, grid))
}

/// Removes `z=N` from a 3D header, so that it parses as a 2D header. `None` if the header has no depth.
pub(super) fn without_depth(header: &str) -> Option<String> {
    let (rest, _) = (key("x"), digit1, key("y"), digit1).parse(header).ok()?;
    let (after, _) = preceded(key("z"), digit1).parse(rest).ok()?;
    Some([&header[..header.len() - rest.len()], after].concat())
}

pub(in crate::format) fn write(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    let mut text = "3D version=1".to_owned();
    if let Grid::Cube { side } = pattern.rule().grid() {
        text += &format!(" size={side}");
    }
    let Point { x, y, z } = cells.corner();
    if [x, y, z] != [0; 3] {
        text += &format!(" pos={x},{y},{z}");
    }
    if pattern.generation().bits() != 0 {
        text += &format!(" gen={}", pattern.generation());
    }
    push_metadata(&pattern.metadata, &mut text);
    let [width, height, depth] = cells.bounds_3d().unwrap_or_default().map(|side| side.end - side.start);
    writeln!(out, "{text}\nx={width} y={height} z={depth} rule={}", pattern.rule().rulestring())?;

    let mut lines = LineWrapper::new(out, "");
    for (count, item) in ItemCursor::new(cells.corner()).items(cells) {
        let symbol = match item {
            Item::State(0) => b'b',
            Item::State(_) => b'o',
            Item::EndOfRow => b'$',
            Item::EndOfLayer => b'/',
        };
        lines.wrap_if_longer_than(WRAP_AFTER_COLUMN)?;
        // Golly writes `oo`, and not `2o`.
        if count == 2 { lines.put(1, &[symbol; 2]) } else { lines.put(count, &[symbol]) }
    }
    lines.wrap_if_longer_than(MAX_LINE_LENGTH - 1)?;
    lines.put(1, b"!");
    lines.end_line()
}
