//! The files, pasted texts and links that the page opens. They are only ever bytes in memory.

use life_core::Pattern;
use life_core::format::ReadOptions;
use life_import::Reader;

use crate::error::{Result, SessionError};

/// The most text in a link, once it is unpacked. `link.js` has the same limit.
const MAX_LINK_BYTES: usize = 1 << 20;
/// The most live cells in a link: a full square of 2048 cells a side.
const MAX_LINK_CELLS: u64 = 1 << 22;

/// The first pattern in a dropped file or a pasted text, and the warnings about it.
///
/// The default options name no folder of rules, so nothing in `bytes` can make the server read a file.
pub(super) fn read_pattern(bytes: &[u8]) -> Result<(Pattern, Vec<String>)> {
    let mut reader = Reader::new(bytes, ReadOptions::default())?;
    let pattern = reader.next().ok_or(SessionError::NO_PATTERN)??;
    let mut warnings: Vec<_> = reader.warnings().map(|warning| warning.message).collect();
    if reader.next().is_some() {
        warnings.push("only the first of several patterns was read".to_owned());
    }
    Ok((pattern, warnings))
}

/// Refuses the text of a link if reading it could take much time or memory. Anyone can send a link, and a few bytes
/// of RLE, macrocell or gzip can stand for thousands of millions of cells.
pub(super) fn check_link(bytes: &[u8]) -> Result<()> {
    const TOO_LARGE: SessionError = SessionError::Refused(
        "the pattern is too large for a link: the limit is 1 MiB of RLE, and 2^22 live cells",
    );
    let is_text = |text: &&str| !text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace());
    let text = str::from_utf8(bytes).ok().filter(is_text).ok_or(SessionError::NO_PATTERN)?;
    let is_macrocell = text.lines().any(|line| !line.starts_with('#') && line.contains("[M"));
    if bytes.len() > MAX_LINK_BYTES || is_macrocell || cells_in_long_runs(text) > MAX_LINK_CELLS {
        return Err(TOO_LARGE);
    }
    Ok(())
}

/// The sum of the counts before the live states of RLE.
fn cells_in_long_runs(text: &str) -> u64 {
    let is_header = |line: &str| ["#", "x =", "x=", "3D version"].iter().any(|start| line.starts_with(start));
    let body = text.split(['\n', '\r']).filter(|line| !is_header(line)).flat_map(str::chars);
    let (mut total, mut count) = (0_u64, 0_u64);
    for character in body.filter(|character| character.is_ascii_graphic()) {
        match character.to_digit(10) {
            Some(digit) => count = count.saturating_mul(10).saturating_add(digit.into()),
            None if "b.$/".contains(character) => count = 0,
            None => total = total.saturating_add(std::mem::take(&mut count)),
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_may_be_sparse_but_not_full() {
        assert!(check_link(b"#C 99999999 cells wide\nx = 99999999, y = 1\no99999997bo!").is_ok());
        for text in [
            "99999999o!",
            "9999\n9999 o!",
            "x = 0, y = 0\n3000000A$3000000pA!",
            "[M2]\n*$\n4 1 1 1 1",
            "\x1f\x08",
        ] {
            assert!(check_link(text.as_bytes()).is_err(), "{text}");
        }
    }
}
