//! Plaintext (`.cells`): a picture with one character for each cell.
//!
//! ```text
//! !Name: glider
//! .O.
//! ..O
//! OOO
//! ```

use std::io::Write;
use std::ops::Range;

use nom::bytes::complete::tag;
use nom::character::complete::{one_of, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext};
use super::syntax::notes::{parse_generation, read_comment, read_hash_line};
use super::syntax::picture::{self, Alphabet};
use crate::geometry::{Point, Rect};
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Rule, Tiling};
use crate::text::strip_prefix_any_case;

/// The variants of plaintext, which differ in what `#` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Comments start with `!`.
    Cells,
    /// Comments start with `!` or `#`.
    HashComments,
    /// `#` is a live cell.
    Hashes,
}

const ALPHABET: Alphabet =
    Alphabet { dead: b". \t", live: b"Oo*Xx", expected: "`.` for a dead cell or `O` for a live one" };
const HASH_ALPHABET: Alphabet = Alphabet { live: b"#", ..ALPHABET };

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
    let generation = pattern.generation();
    let population = pattern.population();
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
    strip_prefix_any_case(comment.trim_start(), "Rule:").is_some()
}

/// The rule of a comment such as `Rule: B36/S23`, if it is a rulestring or a built-in name.
fn stated_rule(comment: &str) -> Option<&str> {
    let text = strip_prefix_any_case(comment.trim_start(), "Rule:")?.trim();
    text.parse::<Rule>().is_ok().then_some(text)
}

/// The generation, the position and the rule in a [`caption`] that names a rule. Under other rules than Life, the
/// first two can decide how the picture runs.
fn parse_caption_with_rule(comment: &str) -> Option<(&str, Point, &str)> {
    let (start, rest) = comment.rsplit_once(", population ")?;
    let (position, rule) = rest.split_once(", position ")?.1.split_once(", rule ")?;
    let (x, y) = position.split_once(',')?;
    Some((start.rsplit_once("generation ")?.1, Point::new(x.parse().ok()?, y.parse().ok()?), rule))
}

/// Whether a row seems to use blanks as separators, although the format reads each blank as a dead cell.
fn is_spaced_out(row: &str) -> bool {
    row.trim_start().contains('\t') || row.contains(". .") || row.contains(". O") || row.contains("O .")
}

/// Parses dblife's position line, such as `21k154h@!`: the vi keys that move the cursor from the origin to the
/// picture's top-left cell.
pub(super) fn parse_dblife_position(text: &str) -> Option<Point> {
    let parsed: IResult<_, _> =
        all_consuming(terminated(many0((opt(number), one_of("hjkl"))), tag("@!"))).parse(text);
    let (_, moves) = parsed.ok()?;
    let mut position = Point::default();
    for (count, key) in moves {
        let count = i64::from(count.unwrap_or(1));
        match key {
            'h' => position.x -= count,
            'l' => position.x += count,
            'k' => position.y -= count,
            _ => position.y += count,
        }
    }
    Some(position)
}

/// How far the rows of a picture reach, in cells.
#[derive(Default)]
struct Extent {
    /// The columns and the rows that hold something other than blanks.
    marks: Option<[Range<u64>; 2]>,
    /// The width and the height with the blanks included.
    with_blanks: [u64; 2],
    has_dots: bool,
    has_short_row: bool,
}

impl Extent {
    /// Adds row `y`, which is `length` cells long without the blanks at its end.
    fn add_row(&mut self, text: &str, y: u64, length: u64) {
        let trailing_blanks = (text.len() - text.trim_end().len()) as u64;
        if !text.is_empty() {
            self.with_blanks = [self.with_blanks[0].max(length + trailing_blanks), y + 1];
        }
        if length > 0 {
            self.has_short_row |= self.marks.as_ref().is_some_and(|[columns, _]| columns.end != length);
            let indent = (text.len() - text.trim_start().len()) as u64;
            let [columns, rows] = self.marks.take().unwrap_or([indent..length, y..y]);
            self.marks = Some([columns.start.min(indent)..columns.end.max(length), rows.start..y + 1]);
            self.has_dots = self.has_dots || text.contains('.');
        }
    }

    /// Whether the rows so far have all their dead cells written out, so that an empty line is hardly a row.
    fn is_board(&self) -> bool {
        self.has_dots && !self.has_short_row
    }

    /// The rectangle that the picture draws. Blanks are part of it only if they are its dead cells.
    fn frame(&self, origin: Point, dialect: Dialect) -> Option<Rect> {
        let Some([columns, rows]) = self.marks.clone().filter(|_| self.has_dots) else {
            return picture::frame(origin, self.with_blanks[0], self.with_blanks[1]);
        };
        // A `.cells` file writes an empty row as an empty line.
        let top = if dialect == Dialect::Cells { 0 } else { rows.start };
        let corner = origin.plus(Point::new(columns.start as i64, top as i64));
        picture::frame(corner, columns.end - columns.start, rows.end - top)
    }
}

pub(super) fn read(context: &mut ReadContext<'_>, dialect: Dialect) -> Result<Pattern, ReadError> {
    let alphabet = if dialect == Dialect::Hashes { HASH_ALPHABET } else { ALPHABET };
    let mut record = RawRecord::default();
    let mut rows_read = 0;
    let mut extent = Extent::default();
    let replaces_rule = context.replaces_rule();
    let is_run = context.options.is_run;
    let mut origin = Point::default();
    let mut is_dblife = false;
    let mut has_caption_rule = false;
    let mut has_comment = false;
    let mut rule = None;
    // The first line that calls for each warning.
    let mut rule_line = None;
    let mut spaced_line = None;
    let mut empty_line = None;
    let mut has_row_below_empty_line = false;
    while let Some(line) = context.lines.next()? {
        let text = line.text.trim();
        // A row such as `#..#` among rows of `.` and `O` is a mistake, and must not be skipped as a comment.
        let looks_like_row = text.contains('.') && text.bytes().all(|byte| b".#".contains(&byte));
        if let Some(comment) = text.strip_prefix('!') {
            if extent.marks.is_some() && starts_record(comment) {
                context.lines.step_back();
                break;
            }
            if let Some(text) = stated_rule(comment) {
                rule = Some((text.to_owned(), line.number));
                continue;
            }
            // A caption below another `!` line is an old one, which the pattern has carried as a comment.
            let is_first_comment = !std::mem::replace(&mut has_comment, true);
            if let Some((generation, corner, text)) =
                parse_caption_with_rule(comment).filter(|_| is_first_comment && !replaces_rule)
            {
                record.generation = parse_generation(generation).at(line.number)?;
                origin = corner;
                has_caption_rule = true;
                rule = Some((text.to_owned(), line.number));
            }
            rule_line = rule_line.or(names_rule(comment).then_some(line.number));
            read_comment(comment, &mut record.notes);
        } else if dialect == Dialect::HashComments && text.starts_with('#') && !looks_like_row {
            read_hash_line(text, &mut record.notes);
        } else if extent.marks.is_none()
            && let Some(position) = parse_dblife_position(text)
        {
            (origin, is_dblife) = (position, true);
            rows_read = 0;
        } else if text.is_empty() && is_run && !has_comment && extent.is_board() {
            while context.lines.peek(0)?.is_some_and(|next| next.text.trim().is_empty()) {
                context.lines.next()?;
            }
            break;
        } else if !text.is_empty() || !is_dblife {
            // A blank line is a row of dead cells, except in dblife files.
            let row = line.text.trim_end();
            let start = origin.plus(Point::new(0, rows_read as i64));
            let length = alphabet.read_row(row, 0, start, &mut record.cells).at(line.number)?;
            spaced_line = spaced_line.or(is_spaced_out(row).then_some(line.number));
            if text.is_empty() && extent.has_dots {
                empty_line.get_or_insert(line.number);
            }
            has_row_below_empty_line |= empty_line.is_some() && !text.is_empty();
            extent.add_row(&line.text, rows_read, length);
            rows_read += 1;
        }
    }
    if let Some(line) = rule_line.filter(|_| rule.is_none() && !replaces_rule) {
        context.warn(
            line,
            "a picture has no rule, so this is only a comment; Life is used unless you choose another rule",
        );
    }
    if let Some(line) = spaced_line {
        context
            .warn(line, "each blank or tab in a picture is a dead cell; for a table of cells, use 0 and 1");
    }
    // A picture with comments is a `.cells` file, in which an empty row is usual.
    if let Some(line) = empty_line.filter(|_| {
        has_row_below_empty_line
            && rule.is_none()
            && record.notes == Metadata::default()
            && dialect != Dialect::Cells
    }) {
        context
            .warn(line, "this empty row is read as dead cells; to start another board, put a title above it");
    }
    record.frame = extent.frame(origin, dialect);
    let rule = match rule {
        Some((text, line)) => context.rule(&text, line)?,
        None => context.default_rule(),
    };
    if has_caption_rule && !matches!(rule.tiling(), Tiling::Square | Tiling::Line) {
        let cause = "only pictures of squares can be read back; use the pattern that was drawn";
        return Err(ReadErrorKind::Syntax(cause.into()).at(context.lines.number()));
    }
    context.finish(record, rule)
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
    // An empty pattern needs one row, or the reader would join this record to the next.
    let Some(area) = area else { return Ok(writeln!(out, ".")?) };
    // The picture will be read back at the origin. On tilings such as triangles, that shift must be one that
    // leaves the pattern's behaviour unchanged.
    let area =
        Rect::spanning(pattern.rule().lattice().floor(area.top_left()), area.bottom_right()).unwrap_or(area);
    Ok(picture::for_each_row(pattern.cells()?, area, |row| {
        row.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'.' } else { b'O' });
        out.write_all(row)?;
        writeln!(out)
    })?)
}
