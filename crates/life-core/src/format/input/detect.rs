//! Tells the formats apart by content. The first test that holds decides.

use super::lines::Lines;
use crate::format::error::ReadError;
use crate::format::notes::unquote;
use crate::format::plaintext::Dialect;

use crate::format::{apgcode, life_10x, macrocell, mcell, rle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputKind {
    Rle,
    /// Runs with no header.
    HeaderlessRle,
    Plaintext(Dialect),
    Life105,
    Life106,
    Apgcodes,
    Mcell,
    Macrocell,
    /// A matrix, if it is anything.
    Matrix,
}

/// Looks ahead, and reads nothing. `None` if there are only blank lines.
pub(crate) fn detect(lines: &mut Lines<'_>) -> Result<Option<InputKind>, ReadError> {
    let Some(first) = lines.find_ahead(|line| (!line.text.trim().is_empty()).then(|| line.clone()))? else {
        return Ok(None);
    };

    let first = first.text.trim();
    let marked_105 = first.starts_with("#Life 1.0");
    if macrocell::is_first_line(first) {
        return Ok(Some(InputKind::Macrocell));
    }
    if mcell::is_first_line(first) {
        return Ok(Some(InputKind::Mcell));
    }
    if rle::rle3_first_line(first).is_some() {
        return Ok(Some(InputKind::Rle));
    }
    if first.starts_with("#Life 1.06") {
        return Ok(Some(InputKind::Life106));
    }
    if first.starts_with('!') {
        return Ok(Some(InputKind::Plaintext(Dialect::Cells)));
    }
    if every_line(lines, |text| only(text, ".#"))? {
        return Ok(Some(InputKind::Plaintext(Dialect::Hashes)));
    }

    let mut has_block = false;
    let data = lines.find_ahead(|line| {
        let text = unquote(&line.text).trim_end();
        has_block |= ["#P", "#R ", "#r "].iter().any(|mark| text.starts_with(mark));
        (!text.is_empty() && !text.starts_with('#')).then(|| text.to_owned())
    })?;
    let data = data.unwrap_or_default();
    Ok(Some(if marked_105 {
        // "1.05b" is a list of coordinates.
        if life_10x::pair(&data).is_some() { InputKind::Life106 } else { InputKind::Life105 }
    } else if rle::starts_like_header(&data) {
        InputKind::Rle
    } else if apgcode::is_apgcode(&data) {
        InputKind::Apgcodes
    } else if is_headerless_rle(lines)? {
        InputKind::HeaderlessRle
    } else if !data.is_empty() && only(&data, ".Oo*Xx \t") || is_counted_row(&data) {
        if has_block { InputKind::Life105 } else { InputKind::Plaintext(Dialect::HashComments) }
    } else if lines
        .find_ahead(|line| {
            (rle::is_header(unquote(&line.text)) || macrocell::is_first_line(unquote(&line.text)))
                .then_some(())
        })?
        .is_some()
    {
        InputKind::Rle
    } else if is_coordinates(lines)? {
        InputKind::Life106
    } else {
        InputKind::Matrix
    }))
}

fn is_counted_row(text: &str) -> bool {
    only(text, ".Oo*0123456789") && text.ends_with(['.', 'O', 'o', '*']) && text.contains(['O', 'o', '*'])
}

fn only(text: &str, allowed: &str) -> bool {
    text.chars().all(|c| allowed.contains(c))
}

fn every_line(lines: &mut Lines<'_>, mut test: impl FnMut(&str) -> bool) -> Result<bool, ReadError> {
    Ok(lines.find_ahead(|line| (!test(line.text.trim())).then_some(()))?.is_none())
}

fn is_headerless_rle(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    let mut has_row_end = false;
    let verdict = lines.find_ahead(|line| {
        let text = Some(unquote(&line.text)).filter(|text| !text.starts_with('#'))?;
        let (runs, is_last) = text.split_once('!').map_or((text, false), |(runs, _)| (runs, true));
        has_row_end |= runs.contains('$');
        if rle::is_plain_runs(runs) { is_last.then_some(true) } else { Some(false) }
    })?;
    Ok(verdict.unwrap_or(has_row_end))
}

/// Pairs of integers, unless they are all 0 or 1, which makes them a matrix of two columns.
fn is_coordinates(lines: &mut Lines<'_>) -> Result<bool, ReadError> {
    let mut beyond_one = false;
    let all_pairs = every_line(lines, |text| match life_10x::pair(text) {
        Some(point) => {
            beyond_one |= (point.x | point.y) & !1 != 0;
            true
        }
        None => text.is_empty() || text.starts_with('#'),
    })?;
    Ok(all_pairs && beyond_one)
}
