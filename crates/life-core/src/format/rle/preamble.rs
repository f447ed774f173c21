//! The lines of an RLE record that come before its `x = ...` header.

use super::header::Cxrle;
use super::rle3;
use super::truncation::{cut_short, gives_position};
use crate::format::error::{AtLine, ReadError};
use crate::format::syntax::notes::{CXRLE_PREFIX, RULE_FILE_PREFIX, read_hash_line};
use crate::pattern::Metadata;
use crate::rule::Grid;

pub(super) const LATE_CXRLE_WARNING: &str =
    "#CXRLE counts only as a record's first line, so this one is a comment";

/// The information in the lines before a header.
#[derive(Default)]
pub(super) struct Preamble {
    pub(super) metadata: Metadata,
    pub(super) cxrle: Cxrle,
    /// Whether the record starts with `#CXRLE` or the first line of RLE3, and so must end with `!`.
    pub(super) must_be_closed: bool,
    /// The grid of an RLE3 record, or `None` for a 2D record.
    pub(super) grid_3d: Option<Grid>,
    /// The rule from a `#r` line, and the number of that line.
    pub(super) rule: Option<(String, u64)>,
    /// The text of the embedded `.rule` file, or an empty string.
    pub(super) rule_file: String,
    /// Whether another kind of `#` line has been read, after which Golly treats `#CXRLE` as a comment.
    pub(super) is_past_cxrle: bool,
}

impl Preamble {
    /// Starts a 3D record from the `key=value` pairs of its first line.
    pub(super) fn for_rle3(pairs: &str, line: u64) -> Result<Self, ReadError> {
        let (cxrle, grid) = rle3::read_pairs(pairs).at(line)?;
        Ok(Self { cxrle, must_be_closed: true, grid_3d: Some(grid), ..Self::default() })
    }

    /// Reads one line that starts with `#`. Returns a warning for a `#CXRLE` that comes too late.
    pub(super) fn read(
        &mut self,
        text: &str,
        line: u64,
        is_first_record: bool,
    ) -> Result<Option<&'static str>, ReadError> {
        let Some(pairs) = text.strip_prefix(CXRLE_PREFIX) else {
            if let Some(rule) = parse_rule_line(text) {
                self.rule = Some((rule.to_owned(), line));
            } else if let Some(rule_file_line) = text.strip_prefix(RULE_FILE_PREFIX) {
                self.rule_file.extend([rule_file_line, "\n"]);
            } else {
                read_hash_line(text, &mut self.metadata);
            }
            self.is_past_cxrle = true;
            return Ok(None);
        };
        // `Pos` and `Gen` may be on separate lines, but a second `Pos` starts another record.
        if self.cxrle.position.is_some() && gives_position(pairs) {
            return Err(cut_short(line));
        }
        if !is_first_record && !self.must_be_closed {
            // In a stream, `#CXRLE` starts a record. Earlier lines trailed the previous record.
            *self = Self::default();
        }
        if self.is_past_cxrle {
            read_hash_line(text, &mut self.metadata);
            return Ok(Some(LATE_CXRLE_WARNING));
        }
        self.must_be_closed = true;
        self.cxrle.read(pairs).at(line)?;
        Ok(None)
    }
}

/// The rule in an XLife-style line such as `#r 23/3`.
pub(super) fn parse_rule_line(text: &str) -> Option<&str> {
    text.strip_prefix("#r").filter(|rest| !rest.starts_with(char::is_lowercase)).map(str::trim)
}
