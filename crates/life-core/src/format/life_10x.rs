//! Life 1.05 (blocks of `.` and `*`, each with a position) and Life 1.06 (a list of coordinates).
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

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext};
use super::output::bands::{checked_bounds, for_each_band};
use super::syntax::notes::{as_comments, read_comment, read_hash_line};
use super::syntax::picture::Alphabet;
use crate::cells::{Builder, Cells, Word};
use crate::geometry::Point;
use crate::pattern::{Metadata, Pattern};

const ALPHABET: Alphabet =
    Alphabet { dead: b".", live: b"*Oo", expected: "`.` for a dead cell or `*` for a live one" };

/// The most `#D` lines that Life 1.05 allows.
const MAX_DESCRIPTION_LINES: usize = 22;

/// The most characters in a line that Life 1.05 allows.
const MAX_LINE_LENGTH: usize = 80;

/// Live rows further apart than this are written as separate blocks, and not joined by empty rows.
const MAX_ROW_GAP: i64 = 16;

/// Parses two integers separated by blanks.
pub(super) fn parse_point(text: &str) -> Option<Point> {
    let parsed: IResult<_, _> = all_consuming(separated_pair(integer, space1, integer)).parse(text.trim());
    parsed.ok().map(|(_, (x, y))| Point::new(x, y))
}

fn expect_point(text: &str) -> Result<Point, ReadErrorKind> {
    parse_point(text).ok_or_else(|| ReadErrorKind::expected("two integers, x and y", text))
}

pub(super) fn read_105(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    read(context, false, |line, next_row, cells| {
        ALPHABET.read_row(line.trim_end(), line.len() - line.trim_start().len(), *next_row, cells)?;
        next_row.y = next_row.y.saturating_add(1);
        Ok(())
    })
}

pub(super) fn read_106(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    read(context, context.options.is_run, |line, _, cells| Ok(cells.put_run(expect_point(line)?, 1, 1)?))
}

/// Reads a record in either format. `read_data` is called for each line that is not a comment or a `#` line,
/// with the position that the last `#P` line set.
fn read(
    context: &mut ReadContext<'_>,
    ends_at_empty_line: bool,
    read_data: impl Fn(&str, &mut Point, &mut Builder) -> Result<(), ReadErrorKind>,
) -> Result<Pattern, ReadError> {
    let mut record = RawRecord::default();
    let mut rule = context.default_rule();
    let mut position = Point::default();
    let mut is_first_line = true;
    let mut has_data = false;
    while let Some(line) = context.lines.next()? {
        let number = line.number;
        let text = line.text.trim();
        let (tag, rest) = text.split_at_checked(2).unwrap_or((text, ""));
        // A word such as `#Period` starts a comment, and is not the tag `#P`.
        let is_word = rest.starts_with(char::is_alphabetic);
        match tag {
            "" if ends_at_empty_line && has_data => break,
            "" => continue,
            "#L" if rest.starts_with("ife 1.") => {
                if !is_first_line {
                    context.lines.step_back();
                    break;
                }
            }
            // `#N` alone means the normal rules.
            "#N" if rest.is_empty() => rule = context.default_rule(),
            "#P" | "#R" | "#r" | "#A" if rest.is_empty() => {}
            "#P" if !is_word => position = expect_point(rest).at(number)?,
            "#R" | "#r" if !is_word || !rest.contains(' ') => {
                let text = rest.trim().to_owned();
                rule = context.rule(&text, number)?;
            }
            "#D" | "#C" => read_comment(rest, &mut record.notes),
            _ if text.starts_with('#') => read_hash_line(text, &mut record.notes),
            _ if text.starts_with('!') => read_comment(&text[1..], &mut record.notes),
            _ => {
                read_data(&line.text, &mut position, &mut record.cells).at(number)?;
                has_data = true;
            }
        }
        is_first_line = false;
    }
    context.finish(record, rule)
}

/// The name, author and comments as the text of `#D` lines. The lines are wrapped, but may be too many.
fn description(metadata: &Metadata) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in as_comments(metadata) {
        let mut rest = comment.as_str();
        while let Some((limit, _)) = rest.char_indices().nth(MAX_LINE_LENGTH - "#D ".len()) {
            let end = rest[..limit].rfind(' ').filter(|&end| end > 0).unwrap_or(limit);
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(rest.to_owned());
    }
    lines
}

/// Whether Life 1.05 has room for the name, the author and every comment.
pub(super) fn has_room_for(metadata: &Metadata) -> bool {
    description(metadata).len() <= MAX_DESCRIPTION_LINES
}

pub(super) fn write_105(pattern: &Pattern, cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life 1.05")?;
    for line in description(&pattern.metadata).iter().take(MAX_DESCRIPTION_LINES) {
        writeln!(out, "{}", format!("#D {line}").trim_end())?;
    }
    match pattern.rule() {
        rule if rule.is_life() => writeln!(out, "#N")?,
        rule => writeln!(out, "#R {}", rule.to_sb_notation())?,
    }

    write_blocks(cells, out)
}

/// Writes the cells as `#P` blocks that are 64 columns wide, counted from the pattern's left edge.
fn write_blocks(cells: &Cells, out: &mut impl Write) -> io::Result<()> {
    let Some(bounds) = cells.bounds() else { return Ok(()) };
    let left = bounds.top_left().x;
    let mut aligned = Builder::default();
    for word in cells.words() {
        aligned.put(word.x - left, word.y, word.bits);
    }
    let mut words = aligned.into_words();
    words.sort_unstable_by_key(|word| (word.x, word.y));
    for block in words.chunk_by(|above, below| above.x == below.x && below.y - above.y <= MAX_ROW_GAP) {
        let mut next_y = block[0].y;
        writeln!(out, "#P {} {next_y}", left + block[0].x)?;
        for &Word { y, bits, .. } in block {
            for _ in next_y..y {
                writeln!(out, ".")?;
            }
            let row: String =
                (0..=bits.ilog2()).map(|x| if bits >> x & 1 == 1 { '*' } else { '.' }).collect();
            writeln!(out, "{row}")?;
            next_y = y + 1;
        }
    }
    Ok(())
}

pub(super) fn write_106(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    checked_bounds(pattern)?;
    writeln!(out, "#Life 1.06")?;
    for_each_band(pattern, |cells| cells.points().try_for_each(|Point { x, y, .. }| writeln!(out, "{x} {y}")))
}
