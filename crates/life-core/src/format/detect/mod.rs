//! Detects the format of the input from its content. The tests run in order, and the first match decides.

mod picture_survey;

use picture_survey::{consists_of, is_picture_row};

use crate::format::error::ReadError;
use crate::format::input::lines::Lines;
use crate::format::plaintext::Dialect;
use crate::format::syntax::notes::{CXRLE_PREFIX, unquote};
use crate::format::syntax::rle_header::{is_header, starts_like_header};
use crate::format::{apgcode, life_10x, macrocell, mcell, rle};

/// A format, or a variant of one that needs its own reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    Rle,
    HeaderlessRle,
    Plaintext(Dialect),
    Life105,
    Life106,
    Apgcodes,
    Mcell,
    Macrocell,
    /// One or more boards, or text in no known format.
    Boards,
}

/// Detects the format of the next record without consuming any line. `None` if only blank lines remain.
/// `live` is the mark that the user named as the live one.
pub(super) fn detect(lines: &mut Lines<'_>, live: Option<&str>) -> Result<Option<InputKind>, ReadError> {
    let Some(first) = lines.find_ahead(|line| (!line.text.trim().is_empty()).then(|| line.text.clone()))?
    else {
        return Ok(None);
    };
    let first = first.trim();
    let kind = if macrocell::is_first_line(first) {
        InputKind::Macrocell
    } else if mcell::is_first_line(first) {
        InputKind::Mcell
    } else if rle::rle3_first_line(first).is_some() {
        InputKind::Rle
    } else if first.starts_with("#Life 1.06") {
        InputKind::Life106
    } else if first.starts_with('!') {
        InputKind::Plaintext(Dialect::Cells)
    } else if every_line(lines, |text| consists_of(text, ".#"))? {
        InputKind::Plaintext(Dialect::Hashes)
    } else {
        detect_from_data(lines, first)?
    };
    Ok(Some(match kind {
        InputKind::Plaintext(dialect) if picture_survey::is_board(lines, dialect, live)? => InputKind::Boards,
        _ => kind,
    }))
}

/// Decides by the first line of data, which is the first line that is neither blank nor a `#` line.
fn detect_from_data(lines: &mut Lines<'_>, first: &str) -> Result<InputKind, ReadError> {
    let mut has_life_105_directive = false;
    let data = lines.find_ahead(|line| {
        let text = unquote(&line.text).trim_end();
        has_life_105_directive |= ["#P", "#R ", "#r "].iter().any(|prefix| text.starts_with(prefix));
        (!text.is_empty() && !text.starts_with('#')).then(|| text.to_owned())
    })?;
    let data = data.unwrap_or_default();
    let stops_in_first_line = rle::is_partial_first_line(first) && (data.is_empty() || data == first);

    Ok(if first.starts_with("#Life 1.0") {
        // Files marked "#Life 1.05b" are lists of coordinates.
        if life_10x::parse_point(&data).is_some() { InputKind::Life106 } else { InputKind::Life105 }
    } else if starts_like_header(&data) && !assigns_list(&data) || stops_in_first_line {
        InputKind::Rle
    } else if apgcode::is_apgcode(&data) {
        InputKind::Apgcodes
    } else if is_headerless_rle(lines)? {
        InputKind::HeaderlessRle
    } else if first.starts_with(CXRLE_PREFIX) {
        InputKind::Rle
    } else if is_picture_row(&data) {
        if has_life_105_directive { InputKind::Life105 } else { InputKind::Plaintext(Dialect::HashComments) }
    } else if has_record_among_prose(lines)? {
        InputKind::Rle
    } else if is_coordinate_list(lines)? {
        InputKind::Life106
    } else {
        InputKind::Boards
    })
}

/// Whether a line such as `x = [[0, 1],` is source code and not an RLE header.
fn assigns_list(text: &str) -> bool {
    text.contains('[') && !is_header(text)
}

fn every_line(lines: &mut Lines<'_>, mut test: impl FnMut(&str) -> bool) -> Result<bool, ReadError> {
    Ok(lines.find_ahead(|line| (!test(line.text.trim())).then_some(()))?.is_none())
}

/// Whether the input has nothing but runs up to a `!`. With no `!`, the runs must include a `$`.
fn is_headerless_rle(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    let mut has_row_end = false;
    let verdict = lines.find_ahead(|line| {
        let text = unquote(&line.text);
        if text.starts_with('#') {
            return None;
        }
        let runs = text.split('!').next().unwrap_or(text);
        has_row_end |= runs.contains('$');
        if rle::is_plain_runs(runs) { text.contains('!').then_some(true) } else { Some(false) }
    })?;
    Ok(verdict.unwrap_or(has_row_end))
}

/// Whether any line is an RLE header or the first line of a macrocell record.
fn has_record_among_prose(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    let found = lines.find_ahead(|line| {
        let text = unquote(&line.text);
        (is_header(text) || macrocell::is_first_line(text)).then_some(())
    })?;
    Ok(found.is_some())
}

/// Whether the data is all pairs of integers. Pairs of only 0 and 1 are a matrix with two columns instead, and
/// numbers such as 1 and 11 alone are a picture.
fn is_coordinate_list(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    let mut is_binary = true;
    let mut has_only_ones = true;
    let all_pairs = every_line(lines, |text| match life_10x::parse_point(text) {
        Some(point) => {
            is_binary &= matches!((point.x, point.y), (0 | 1, 0 | 1));
            has_only_ones &= consists_of(text, "1 ");
            true
        }
        None => text.is_empty() || text.starts_with('#'),
    })?;
    Ok(all_pairs && !is_binary && !has_only_ones)
}
