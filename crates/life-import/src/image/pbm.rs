//! Netpbm's bitmap format, in which each pixel is a cell and black is live.
//!
//! After `P1` or `P4` come the width and the height, and then the pixels: as digits, or eight to a byte.

use life_core::format::ReadErrorKind;
use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_till};
use nom::character::complete::{multispace1, one_of, u32 as number};
use nom::combinator::recognize;
use nom::multi::many1_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::colours::means_dark;
use super::{Picture, check_size};

/// White space and comments.
fn filler(bytes: &[u8]) -> IResult<&[u8], usize> {
    many1_count(alt((multispace1, recognize((tag("#"), take_till(|byte| b"\r\n".contains(&byte)))))))
        .parse(bytes)
}

/// The kind, the width and the height.
fn header(bytes: &[u8]) -> IResult<&[u8], (char, u32, u32)> {
    let fields = (preceded(tag("P"), one_of("14")), preceded(filler, number), preceded(filler, number));
    (fields, take(1_usize)).map(|(fields, _)| fields).parse(bytes)
}

/// Reads a bitmap, or returns `None` for a text that only starts like one, such as a board titled `P1`.
pub(crate) fn read(bytes: &[u8], live: Option<&str>) -> Result<Option<Picture>, ReadErrorKind> {
    let Ok((data, (kind, width @ 1.., height @ 1..))) = header(bytes) else { return Ok(None) };
    check_size(width, height)?;
    let width = width as usize;
    let black = if kind == '1' { plain_pixels(data)? } else { packed_pixels(data, width, height as usize) };
    if black.len() != width * height as usize {
        let cause = format!("the bitmap should have {width}x{height} pixels, but has {}", black.len());
        return Err(ReadErrorKind::Syntax(cause));
    }
    let is_black_live = live.and_then(means_dark).unwrap_or(live != Some("0"));
    Ok(Some(Picture::new(width, black.into_iter().map(|is_black| is_black == is_black_live), Vec::new())))
}

fn plain_pixels(mut data: &[u8]) -> Result<Vec<bool>, ReadErrorKind> {
    let mut black = Vec::new();
    loop {
        data = filler(data).map_or(data, |(rest, _)| rest);
        match data.split_off_first() {
            Some(&digit @ (b'0' | b'1')) => black.push(digit == b'1'),
            Some(&other) => {
                let cause = format!("{:?} is not a pixel of a bitmap; expected 0 or 1", char::from(other));
                return Err(ReadErrorKind::Syntax(cause));
            }
            None => return Ok(black),
        }
    }
}

/// Each row starts in a new byte, with its first pixel in the highest bit.
fn packed_pixels(data: &[u8], width: usize, height: usize) -> Vec<bool> {
    let row_bytes = width.div_ceil(8);
    let (pixels, rest) = data.split_at(data.len().min(row_bytes * height));
    // Anything but a final newline counts as more pixels, so that a second image is not dropped in silence.
    let rows = if rest.trim_ascii().is_empty() { pixels } else { data }.chunks(row_bytes).take(height + 1);
    rows.flat_map(|row| (0..width.min(8 * row.len())).map(|x| row[x / 8] << (x % 8) & 0x80 != 0)).collect()
}
