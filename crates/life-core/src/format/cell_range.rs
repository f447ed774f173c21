//! A part of a workbook, as spreadsheets write it.

use std::ops::Range;
use std::str::FromStr;

use nom::character::complete::{alpha1, char, usize as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use crate::limits::MAX_BOX_CELLS;

/// The rows and the columns of a sheet in Excel and LibreOffice.
const MAX_SIDES: [usize; 2] = [1 << 20, 1 << 14];

/// A sheet, a rectangle of cells, or both: `Games`, `B9:E12` or `Games!B9:E12`.
///
/// ```
/// use life_core::format::{ReadOptions, Reader};
///
/// let options = ReadOptions::default().cells("B2:C3".parse()?);
/// let board = Reader::new(&b"7,7,7\n7,1,1\n7,1,0\n"[..], options)?.next().unwrap()?;
/// assert_eq!(board.cells()?.population(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellRange {
    sheet: Option<String>,
    /// The rows and the columns, counted from 0.
    pub(super) area: Option<[Range<usize>; 2]>,
}

impl CellRange {
    /// The name of the sheet, if one is given.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }
}

/// Parses `B9` or `$B$9` as a row and a column, counted from 1.
fn address(text: &str) -> IResult<&str, [usize; 2]> {
    let digit = |letter: u8| usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = |letters: &str| {
        letters.bytes().fold(0_usize, |n, letter| n.saturating_mul(26).saturating_add(digit(letter)))
    };
    (preceded(opt(char('$')), alpha1), preceded(opt(char('$')), number))
        .map(|(letters, row)| [row, column(letters)])
        .parse(text)
}

impl FromStr for CellRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unquote = |name: &str| match name.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')) {
            Some(name) => name.replace("''", "'"),
            None => name.to_owned(),
        };
        // The name of a sheet never has a colon.
        if !text.contains(':') && !text.is_empty() {
            return Ok(Self { sheet: Some(unquote(text)), area: None });
        }
        let (sheet, area) = text.rsplit_once('!').map_or((None, text), |(sheet, area)| (Some(sheet), area));
        let (_, (first, last)) = all_consuming(separated_pair(address, char(':'), address))
            .parse(area.trim())
            .map_err(|_| "expected a range such as B9:E12 or Games!B9:E12, or the name of a sheet")?;
        if (0..2)
            .any(|axis| first[axis].min(last[axis]) == 0 || first[axis].max(last[axis]) > MAX_SIDES[axis])
        {
            return Err("a range must lie within A1:XFD1048576");
        }
        let area = [0, 1].map(|axis| first[axis].min(last[axis]) - 1..first[axis].max(last[axis]));
        if area[0].len() as u128 * area[1].len() as u128 > MAX_BOX_CELLS {
            return Err("the limit for a range is 2^30 cells");
        }
        Ok(Self { sheet: sheet.map(unquote), area: Some(area) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_written_as_in_a_spreadsheet() {
        for (text, sheet, area) in [
            ("B9:E12", None, Some([8..12, 1..5])),
            ("$aa$2:z1", None, Some([0..2, 25..27])),
            ("'Ann''s game!'!A1:A1", Some("Ann's game!"), Some([0..1, 0..1])),
            ("Week 2", Some("Week 2"), None),
        ] {
            assert_eq!(text.parse(), Ok(CellRange { sheet: sheet.map(str::to_owned), area }));
        }
        for text in ["", "B9:", "B:E", "A0:B2", "A1:XFE1", "A1:XFD1048576", "A1:ZZZZZZZZZZZZZZZZZZZZ1"] {
            assert!(text.parse::<CellRange>().is_err(), "{text}");
        }
    }
}
