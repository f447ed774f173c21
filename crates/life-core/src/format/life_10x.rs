//! Life 1.05, pictures at positions, and Life 1.06, a list of coordinates.
//!
//! ```text
//! #Life 1.05        #Life 1.06
//! #N                1 0
//! #P 0 0            2 1
//! .*                0 2
//! ..*               1 2
//! ***               2 2
//! ```

use std::io::{self, Write};

use nom::character::complete::{i64 as integer, space1};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::bands::{checked_bounds, for_each_band};
use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext};
use super::notes::{labelled, read_comment, read_hash_line};
use super::picture::Alphabet;
use crate::cells::Cells;
use crate::cells::{Builder, Word};
use crate::geometry::Point;
use crate::pattern::{Metadata, Pattern};
use crate::text::excerpt;

const STARS: Alphabet =
    Alphabet { dead: b".", live: b"*Oo", expected: "`.` for a dead cell or `*` for a live one" };

// The limits of the published format.
const MAX_DESCRIPTION_LINES: usize = 22;
const MAX_LINE: usize = 80;

/// `x y`
pub(super) fn parse_point(text: &str) -> Option<Point> {
    let parsed: IResult<_, _> = all_consuming(separated_pair(integer, space1, integer)).parse(text.trim());
    parsed.ok().map(|(_, (x, y))| Point::new(x, y))
}

fn expect_point(text: &str) -> Result<Point, ReadErrorKind> {
    parse_point(text).ok_or_else(|| {
        ReadErrorKind::Syntax(format!("expected two integers, x and y, but found `{}`", excerpt(text)))
    })
}

pub(super) fn read_105(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    read(context, |line, next_row, cells| {
        STARS.read_row(line.trim_end(), line.len() - line.trim_start().len(), *next_row, cells)?;
        next_row.y = next_row.y.saturating_add(1);
        Ok(())
    })
}

pub(super) fn read_106(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    read(context, |line, _, cells| Ok(cells.put_run(expect_point(line)?, 1, 1)?))
}

/// Reads the `#` lines, which the two formats share. `data` gets each other line, and the place
/// that the last `#P` line set.
fn read(
    context: &mut ReadContext<'_>,
    data: impl Fn(&str, &mut Point, &mut Builder) -> Result<(), ReadErrorKind>,
) -> Result<Pattern, ReadError> {
    let (mut record, mut rule, mut block) = (RawRecord::default(), context.default_rule(), Point::default());
    let mut is_first_line = true;
    while let Some(line) = context.lines.next()? {
        let (number, text) = (line.number, line.text.trim());
        let (mark, rest) = text.split_at_checked(2).unwrap_or((text, ""));
        let is_word = rest.starts_with(char::is_alphabetic);
        match mark {
            "" => continue,
            "#L" if rest.starts_with("ife 1.") => {
                if !is_first_line {
                    context.lines.step_back();
                    break;
                }
            }
            "#N" if rest.is_empty() => rule = context.default_rule(),
            "#P" | "#R" | "#r" | "#A" if rest.is_empty() => {}
            "#P" if !is_word => block = expect_point(rest).at(number)?,
            "#R" | "#r" if !is_word || !rest.contains(' ') => {
                let text = rest.trim().to_owned();
                rule = context.rule(&text, number)?;
            }
            "#D" | "#C" => read_comment(rest, &mut record.notes),
            _ if text.starts_with('#') => read_hash_line(text, &mut record.notes),
            _ if text.starts_with('!') => read_comment(&text[1..], &mut record.notes),
            _ => data(&line.text, &mut block, &mut record.cells).at(number)?,
        }
        is_first_line = false;
    }
    context.finish(record, rule)
}

/// The notes as the text of `#D` lines, wrapped to fit but of any number.
fn description(notes: &Metadata) -> Vec<String> {
    let mut lines = Vec::new();
    for note in labelled(notes) {
        let mut rest = note.as_str();
        while let Some((limit, _)) = rest.char_indices().nth(MAX_LINE - "#D ".len()) {
            let end = rest[..limit].rfind(' ').filter(|&end| end > 0).unwrap_or(limit);
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(rest.to_owned());
    }
    lines
}

/// Whether Life 1.05 has room for these notes.
pub(super) fn has_room_for(notes: &Metadata) -> bool {
    description(notes).len() <= MAX_DESCRIPTION_LINES
}

pub(super) fn write_105(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.05")?;
    for line in description(&pattern.metadata).iter().take(MAX_DESCRIPTION_LINES) {
        writeln!(out, "{}", format!("#D {line}").trim_end())?;
    }
    match pattern.rule() {
        rule if rule.is_life() => writeln!(out, "#N")?,
        rule => writeln!(out, "#R {}", rule.survival_first())?,
    }

    // Blocks are one word wide, counted from the pattern's left edge, and end at a long gap.
    const LONGEST_GAP: i64 = 16;
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    let left = bounds.top_left().x;
    let mut shifted = Builder::default();
    cells.words().iter().for_each(|word| shifted.put(word.x - left, word.y, word.bits));
    let mut words = shifted.into_words();
    words.sort_unstable_by_key(|word| (word.x, word.y));
    for block in words.chunk_by(|above, below| above.x == below.x && below.y - above.y <= LONGEST_GAP) {
        let mut y = block[0].y;
        writeln!(out, "#P {} {y}", left + block[0].x)?;
        for &Word { y: row, bits, .. } in block {
            (y..row).try_for_each(|_| writeln!(out, "."))?;
            let picture: String =
                (0..=bits.ilog2()).map(|x| if bits >> x & 1 == 1 { '*' } else { '.' }).collect();
            writeln!(out, "{picture}")?;
            y = row + 1;
        }
    }
    Ok(())
}

pub(super) fn write_106(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    checked_bounds(pattern)?;
    writeln!(out, "#Life 1.06")?;
    for_each_band(pattern, |cells| cells.points().try_for_each(|Point { x, y, .. }| writeln!(out, "{x} {y}")))
}
