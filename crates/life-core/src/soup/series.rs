//! Numbered series of soups, and their names.
//!
//! A soup's name is that of its series, a hyphen and its number, and says all that is needed to fill it:
//!
//! ```text
//! soup-42-7                     seed 42, soup 7, with the default size, density and symmetry
//! soup-32x32-d0.3-D8_4-42-7     the same with others
//! all-5x4-1234                  fill 1234 of a 5x4 board
//! catagolue-speed-7             the soup made from the SHA-256 of "speed7"
//! ```

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{char, u64 as number};
use nom::combinator::{all_consuming, opt, rest};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use super::error::SoupError;
use super::symmetry::Symmetry;
use crate::geometry::Size;
use crate::limits::{LimitError, MAX_WORDS};
use crate::text::printable;

const DEFAULT_SIZE: Size = Size::square(16);
const DEFAULT_DENSITY: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fill {
    Random {
        density: f64,
        seed: u64,
    },
    /// Bit `i` of the number is the `i`th of these cells, which are those that symmetry leaves free.
    Every {
        free: Vec<(u64, u64)>,
    },
    Catagolue {
        prefix: String,
    },
}

/// A way to fill a rectangle for each number from 0. It prints as the start of its soups' names.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub(super) fill: Fill,
    pub(super) size: Size,
    pub(super) symmetry: Symmetry,
}

impl Series {
    /// Soups in which each cell is live with the chance `density`.
    pub fn random(size: Size, symmetry: Symmetry, density: f64, seed: u64) -> Result<Self, SoupError> {
        let size = symmetry.fit(size)?;
        if !(0.0..=1.0).contains(&density) {
            return Err(SoupError::Density);
        }
        if size.width().div_ceil(64).saturating_mul(size.height()) > MAX_WORDS as u64 {
            return Err(LimitError::Cells.into());
        }
        Ok(Self { fill: Fill::Random { density: density.abs(), seed }, size, symmetry })
    }

    /// Every way to fill the rectangle with that symmetry, from empty to full.
    pub fn all(size: Size, symmetry: Symmetry) -> Result<Self, SoupError> {
        const MOST_FREE: usize = u128::BITS as usize - 1;
        const COUNTABLE: u128 = 1 << 20;
        let size = symmetry.fit(size)?;
        if size.area() > COUNTABLE {
            return Err(SoupError::Countless { cells: size.area() / symmetry.order() });
        }
        let cells = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
        let free: Vec<_> = cells.filter(|&(x, y)| symmetry.original(size, x, y) == (x, y)).collect();
        if free.len() > MOST_FREE {
            return Err(SoupError::Countless { cells: free.len() as u128 });
        }
        Ok(Self { fill: Fill::Every { free }, size, symmetry })
    }

    /// The 16x16 soups of Catagolue and apgsearch: the bits of the SHA-256 of `prefix` and the number.
    pub fn catagolue(prefix: &str) -> Result<Self, SoupError> {
        if printable(prefix) != prefix {
            return Err(SoupError::Prefix);
        }
        Ok(Self {
            fill: Fill::Catagolue { prefix: prefix.to_owned() },
            size: DEFAULT_SIZE,
            symmetry: Symmetry::default(),
        })
    }

    /// The series and the number of the soup with this name.
    pub fn of_soup(name: &str) -> Option<(Self, u128)> {
        let (series, number) = split_name(name)?;
        Some((all_consuming(parse).parse(series).ok()?.1.ok()?, number))
    }

    /// The size of each soup.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of soups, if the series has an end.
    pub fn count(&self) -> Option<u128> {
        match &self.fill {
            Fill::Every { free } => Some(1 << free.len()),
            Fill::Random { .. } | Fill::Catagolue { .. } => None,
        }
    }
}

/// The series and the number in what looks like a soup's name.
pub(crate) fn split_name(name: &str) -> Option<(&str, u128)> {
    let hyphen = name.bytes().rposition(|byte| byte == b'-')?;
    let (series, digits) = (&name[..hyphen], &name[hyphen + 1..]);
    let is_ours = ["soup-", "all-", "catagolue-"].iter().any(|kind| series.starts_with(kind));
    let number = digits.parse::<u64>().map(u128::from).or_else(|_| digits.parse());
    Some((series, number.ok().filter(|_| is_ours)?))
}

fn parse(input: &str) -> IResult<&str, Result<Series, SoupError>> {
    let size =
        || separated_pair(number, char('x'), number).map_opt(|(width, height)| Size::new(width, height));
    let symmetry = || is_not("-").map_res(str::parse::<Symmetry>);
    let random = (
        opt(terminated(size(), char('-'))),
        opt(delimited(char('d'), double, char('-'))),
        opt(terminated(symmetry(), char('-'))),
        number,
    )
        .map(|(size, density, symmetry, seed)| {
            Series::random(
                size.unwrap_or(DEFAULT_SIZE),
                symmetry.unwrap_or_default(),
                density.unwrap_or(DEFAULT_DENSITY),
                seed,
            )
        });
    let all = (size(), opt(preceded(char('-'), symmetry())))
        .map(|(size, symmetry)| Series::all(size, symmetry.unwrap_or_default()));
    alt((
        preceded(tag("soup-"), random),
        preceded(tag("all-"), all),
        preceded(tag("catagolue-"), rest).map(Series::catagolue),
    ))
    .parse(input)
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symmetry = if self.symmetry.is_trivial() { String::new() } else { format!("-{}", self.symmetry) };
        match &self.fill {
            Fill::Random { density, seed } => {
                let size = if self.size == DEFAULT_SIZE { String::new() } else { format!("-{}", self.size) };
                let density =
                    if *density == DEFAULT_DENSITY { String::new() } else { format!("-d{density}") };
                write!(f, "soup{size}{density}{symmetry}-{seed}")
            }
            Fill::Every { .. } => write!(f, "all-{}{symmetry}", self.size),
            Fill::Catagolue { prefix } => write!(f, "catagolue-{prefix}"),
        }
    }
}
