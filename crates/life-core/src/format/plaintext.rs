//! Plaintext (`.cells`): a picture, a character to a cell.
//!
//! ```text
//! !Name: glider
//! .O.
//! ..O
//! OOO
//! ```

use std::io::Write;

use nom::bytes::complete::tag;
use nom::character::complete::{one_of, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::error::{AtLine, ReadError, WriteError};
use super::input::context::{RawRecord, ReadContext};
use super::notes::{read_comment, read_hash_line};
use super::picture::{self, Alphabet};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::text::strip_prefix_any_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Comments start with `!`.
    Cells,
    /// Comments start with `!` or `#`.
    HashComments,
    /// `#` is a live cell.
    Hashes,
}

const LETTERS: Alphabet =
    Alphabet { dead: b". \t", live: b"Oo*Xx", expected: "`.` for a dead cell or `O` for a live one" };
const HASHES: Alphabet = Alphabet { live: b"#", ..LETTERS };

/// The `!` comment line that heads a plaintext picture of `pattern`: its name, generation, population, the
/// position `corner` of the picture's top-left cell, and its rule unless that is Life. The line has no newline.
///
/// In a series of pictures, a [`Reader`](super::Reader) starts a new record at each caption.
///
/// ```
/// let blinker = "3o!".parse()?;
/// assert_eq!(life_core::format::caption(&blinker, "0,0"), "!generation 0, population 3, position 0,0");
/// # Ok::<(), life_core::format::ReadError>(())
/// ```
pub fn caption(pattern: &Pattern, corner: impl std::fmt::Display) -> String {
    let name = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
    let (generation, population) = (pattern.generation(), pattern.population());
    let rule = if pattern.rule().is_life() { String::new() } else { format!(", rule {}", pattern.rule()) };
    format!("!{name}generation {generation}, population {population}, position {corner}{rule}")
}

fn is_caption(comment: &str) -> bool {
    ["generation ", ", population ", ", position "].iter().all(|part| comment.contains(part))
}

fn starts_record(comment: &str) -> bool {
    is_caption(comment) || strip_prefix_any_case(comment, "Name:").is_some()
}

fn names_rule(comment: &str) -> bool {
    is_caption(comment) && comment.contains(", rule ")
        || strip_prefix_any_case(comment.trim_start(), "Rule:").is_some()
}

/// Whether a row has blanks between its cells, where the format would take them as cells themselves.
fn is_spaced_out(row: &str) -> bool {
    row.trim_start().contains('\t') || row.contains(". .") || row.contains(". O") || row.contains("O .")
}

/// dblife's line such as `21k154h@!`: the keys that move from the origin to the picture's top-left cell.
fn offset(text: &str) -> Option<Point> {
    let parsed: IResult<_, _> =
        all_consuming(terminated(many0((opt(number), one_of("hjkl"))), tag("@!"))).parse(text);
    Some(parsed.ok()?.1.into_iter().fold(Point::default(), |at, (count, key)| {
        let count = i64::from(count.unwrap_or(1));
        match key {
            'h' => Point::new(at.x - count, at.y),
            'l' => Point::new(at.x + count, at.y),
            'k' => Point::new(at.x, at.y - count),
            _ => Point::new(at.x, at.y + count),
        }
    }))
}

pub(super) fn read(context: &mut ReadContext<'_>, dialect: Dialect) -> Result<Pattern, ReadError> {
    let alphabet = if dialect == Dialect::Hashes { HASHES } else { LETTERS };
    let mut record = RawRecord::default();
    let (mut rows, mut width, mut height) = (0, 0, 0);
    let (mut rule_line, mut spaced_line, mut corner) = (None, None, None);
    while let Some(line) = context.lines.next()? {
        let text = line.text.trim();
        // `#..#` among rows of `.` and `O` is a slip, and must not vanish as a comment.
        let looks_like_row = text.contains('.') && text.bytes().all(|byte| b".#".contains(&byte));
        if let Some(comment) = text.strip_prefix('!') {
            if height > 0 && starts_record(comment) {
                context.lines.step_back();
                break;
            }
            rule_line = rule_line.or(names_rule(comment).then_some(line.number));
            read_comment(comment, &mut record.notes);
        } else if dialect == Dialect::HashComments && text.starts_with('#') && !looks_like_row {
            read_hash_line(text, &mut record.notes);
        } else if height == 0
            && let Some(offset) = offset(text)
        {
            (corner, rows) = (Some(offset), 0);
        } else if !text.is_empty() || corner.is_none() {
            let row = line.text.trim_end();
            let start = corner.unwrap_or_default().plus(Point::new(0, rows as i64));
            let length = alphabet.read_row(row, 0, start, &mut record.cells).at(line.number)?;
            spaced_line = spaced_line.or(is_spaced_out(row).then_some(line.number));
            rows += 1;
            if length > 0 {
                (width, height) = (length.max(width), rows);
            }
        }
    }
    if let Some(line) = rule_line.filter(|_| !context.replaces_rule()) {
        context.warn(
            line,
            "a picture has no rule, so this is only a comment and Life is used; --rule sets another",
        );
    }
    if let Some(line) = spaced_line {
        context
            .warn(line, "each blank or tab in a picture is a dead cell; for a table of cells, use 0 and 1");
    }
    record.frame = picture::frame(corner.unwrap_or_default(), width, height);
    context.finish(record, context.default_rule())
}

pub(super) fn write(pattern: &Pattern, is_first: bool, out: &mut impl Write) -> Result<(), WriteError> {
    let area = picture::rect_to_write(pattern)?;
    match pattern.name() {
        Some(name) => writeln!(out, "!Name: {name}")?,
        None if is_first => writeln!(out, "!")?,
        None => writeln!(out, "!Name:")?,
    }
    if let Some(author) = pattern.author() {
        writeln!(out, "!Author: {author}")?;
    }
    for comment in pattern.comments() {
        writeln!(out, "!{}{comment}", if comment.starts_with(' ') { " " } else { "" })?;
    }
    // With no row at all, this record would run into the next.
    let Some(area) = area else { return Ok(writeln!(out, ".")?) };
    // It will be read back at the origin, so it starts where cells are as they are there.
    let area =
        Rect::spanning(pattern.rule().lattice().floor(area.top_left()), area.bottom_right()).unwrap_or(area);
    Ok(picture::for_each_row(pattern.cells()?, area, |row| {
        row.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'.' } else { b'O' });
        out.write_all(row)?;
        writeln!(out)
    })?)
}
