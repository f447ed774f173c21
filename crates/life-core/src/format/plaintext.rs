//! Plaintext (`.cells`): a picture, a character to a cell.
//!
//! ```text
//! !Name: glider
//! .O.
//! ..O
//! OOO
//! ```

use std::io::Write;

use super::error::{AtLine, ReadError, WriteError};
use super::picture::{self, Alphabet};
use super::source::{Draft, Source};
use crate::geometry::Point;
use crate::pattern::{Notes, Pattern};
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

/// A line of comment that says what a picture shows: its name, generation, population and the
/// place of its top-left cell. In a series of pictures, a reader starts a new record at each one.
pub fn caption(pattern: &Pattern, corner: Point) -> String {
    let name = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
    let (generation, population) = (pattern.generation(), pattern.cells().population());
    format!("!{name}generation {generation}, population {population}, position {corner}")
}

fn starts_record(comment: &str) -> bool {
    let is_caption =
        ["generation ", ", population ", ", position "].iter().all(|part| comment.contains(part));
    is_caption || strip_prefix_any_case(comment, "Name:").is_some()
}

pub(super) fn read(source: &mut Source<'_>, dialect: Dialect) -> Result<Pattern, ReadError> {
    let alphabet = if dialect == Dialect::Hashes { HASHES } else { LETTERS };
    let mut draft = Draft::default();
    let (mut rows, mut width, mut height) = (0, 0, 0);
    while let Some(line) = source.lines.next()? {
        let text = line.text.trim();
        // `#..#` among rows of `.` and `O` is a slip, and must not vanish as a comment.
        let looks_like_row = text.contains('.') && text.bytes().all(|byte| b".#".contains(&byte));
        if let Some(comment) = text.strip_prefix('!') {
            if height > 0 && starts_record(comment) {
                source.lines.step_back();
                break;
            }
            read_comment(comment, &mut draft.notes);
        } else if dialect == Dialect::HashComments && text.starts_with('#') && !looks_like_row {
            super::rle::read_note(text, &mut draft.notes);
        } else {
            let row = line.text.trim_end();
            alphabet.read_row(row, 0, Point::new(0, rows as i64), &mut draft.cells).at(line.number)?;
            rows += 1;
            if !row.is_empty() {
                (width, height) = (row.len().max(width), rows);
            }
        }
    }
    draft.frame = picture::frame(width, height);
    source.finish(draft, source.default_rule())
}

/// Reads a comment that may be labelled as the name or the author.
pub(super) fn read_comment(comment: &str, notes: &mut Notes) {
    let labelled = |label| strip_prefix_any_case(comment.trim_start(), label);
    if let Some(name) = labelled("Name:") {
        notes.add_name(name);
    } else if let Some(author) = labelled("Author:") {
        notes.add_author(author);
    } else if !comment.is_empty() {
        notes.add_comment(comment);
    }
}

pub(super) fn write(pattern: &Pattern, is_first: bool, out: &mut impl Write) -> Result<(), WriteError> {
    let area = picture::area(pattern)?;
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
    Ok(picture::for_each_row(pattern.cells(), area, |row| {
        row.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'.' } else { b'O' });
        out.write_all(row)?;
        writeln!(out)
    })?)
}
