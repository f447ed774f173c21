//! Tells a plaintext picture from a board that only starts like one.
//!
//! In plaintext every letter is live and every blank is dead. That would misread a picture in `O` and `X`, marks
//! with blanks between them, a double-spaced picture or several under titles, so those go to the reader of boards.

use crate::format::error::ReadError;
use crate::format::input::lines::Lines;
use crate::format::plaintext::{Dialect, parse_dblife_position};

const LIVE_LETTERS: &str = "Oo*Xx";

/// Whether `text` is a row of a picture, either plain (`..O`) or with dblife's repeat counts (`2.O`).
pub(super) fn is_picture_row(text: &str) -> bool {
    let is_plain = !text.is_empty() && consists_of(text, ".Oo*Xx \t");
    is_plain
        || consists_of(text, ".Oo*0123456789")
            && text.ends_with(['.', 'O', 'o', '*'])
            && text.contains(['O', 'o', '*'])
}

pub(super) fn consists_of(text: &str, allowed: &str) -> bool {
    text.chars().all(|c| allowed.contains(c))
}

/// What the rows of a picture have in common.
#[derive(Default)]
struct Survey {
    /// The different characters of the rows, other than blanks.
    marks: Vec<u8>,
    /// For each column, whether some row has a mark in it.
    is_column_used: Vec<bool>,
    row_length: Option<usize>,
    is_ragged: bool,
    is_after_blank_line: bool,
    has_blank_line_inside: bool,
    has_adjacent_rows: bool,
    has_blank_inside: bool,
    has_tab_inside: bool,
    has_other_text: bool,
    /// Whether a line that starts with `#` could be a row in which `#` is a mark.
    has_hash_row: bool,
}

impl Survey {
    fn add_line(&mut self, line: &str, dialect: Dialect) {
        let text = line.trim();
        if text.is_empty() {
            self.is_after_blank_line = self.row_length.is_some();
        } else if dialect != Dialect::Hashes && text.starts_with('#') {
            self.has_hash_row |= text.len() > 1 && text.chars().all(|c| "#. \tOo*Xx".contains(c));
        } else if dialect == Dialect::Hashes || is_picture_row(text) {
            self.add_row(line.trim_end());
        } else {
            self.has_other_text |= parse_dblife_position(text).is_none();
        }
    }

    fn add_row(&mut self, row: &str) {
        self.has_adjacent_rows |= self.row_length.is_some() && !self.is_after_blank_line;
        self.is_ragged |= *self.row_length.get_or_insert(row.len()) != row.len();
        self.has_blank_line_inside |= std::mem::take(&mut self.is_after_blank_line);
        self.has_blank_inside |= row.contains(' ');
        self.has_tab_inside |= row.trim_start().contains('\t');
        self.is_column_used.resize(self.is_column_used.len().max(row.len()), false);
        for (column, mark) in row.bytes().enumerate().filter(|(_, mark)| !mark.is_ascii_whitespace()) {
            self.is_column_used[column] = true;
            if !self.marks.contains(&mark) {
                self.marks.push(mark);
            }
        }
    }

    fn has_dots(&self) -> bool {
        self.marks.contains(&b'.')
    }

    /// Whether the picture has two letters and nothing else that could be a dead cell.
    fn has_two_live_letters(&self) -> bool {
        !self.has_dots()
            && self.marks.iter().filter(|&&mark| LIVE_LETTERS.contains(char::from(mark))).count() > 1
    }

    fn is_board(&self) -> bool {
        let has_blank_column = self.is_column_used.iter().skip_while(|&&used| !used).any(|&used| !used);
        let is_double_spaced = self.has_blank_line_inside && !self.has_adjacent_rows && !self.is_ragged;
        let has_gaps = has_blank_column || is_double_spaced;
        let has_counts = self.marks.iter().any(u8::is_ascii_digit);
        self.has_other_text
            || self.has_tab_inside
            || self.has_two_live_letters()
            || self.has_hash_row && self.marks.len() == 1
            || self.has_dots() && has_gaps && !has_counts
    }
}

/// Whether the coming lines, which start like plaintext in this `dialect`, need the reader of boards.
/// `live` is the mark that the user named as the live one.
pub(super) fn is_board(
    lines: &mut Lines<'_>,
    dialect: Dialect,
    live: Option<&str>,
) -> Result<bool, ReadError> {
    let mut survey = Survey::default();
    let mut has_live_mark = false;
    let mut has_comments = dialect == Dialect::Cells;
    lines.find_ahead(|line| {
        if line.text.trim_start().starts_with('!') {
            has_comments = true;
            // The comment may start the next record of a stream.
            return survey.row_length.map(|_| ());
        }
        let is_comment = dialect == Dialect::HashComments && line.text.starts_with('#');
        has_live_mark |= !is_comment && live.is_some_and(|mark| line.text.contains(mark));
        survey.add_line(&line.text, dialect);
        // A `.cells` file with a dot in it is certain, and is not held in memory.
        (has_comments && live.is_none() && survey.has_dots()).then_some(())
    })?;
    let is_usual_mark = |mark: &str| LIVE_LETTERS.contains(mark) || mark == "#" && dialect == Dialect::Hashes;
    let letters = survey.marks.iter().filter(|&&mark| mark != b'.').count();
    let overrides_letters = match live {
        Some(mark) if has_live_mark => !is_usual_mark(mark) || letters > 1,
        // A picture in one letter, which is not the live one, is empty.
        Some(_) => survey.marks.len() == 1 && !survey.has_dots() && !survey.has_blank_inside && !has_comments,
        None => false,
    };
    Ok(overrides_letters
        || if has_comments {
            survey.has_two_live_letters() && !survey.has_blank_inside
        } else {
            survey.is_board()
        })
}
