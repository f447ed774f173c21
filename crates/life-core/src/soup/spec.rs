//! Numbered series of soups, and their names.
//!
//! A soup's name is that of its series, a hyphen and its number, and says all that is needed to fill it:
//!
//! ```text
//! soup-42-7                     seed 42, soup 7, with the default size, density and symmetry
//! soup-32x32-d0.3-D8_4-42-7     the same with others
//! soup-8x8x8-42-7               in three dimensions
//! soup-s14-42-7                 in 14 states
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
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::error::SoupError;
use super::symmetry::Symmetry;
use crate::geometry::Size;
use crate::limits::{LimitError, MAX_WORDS};
use crate::text::printable;

const DEFAULT_SIZE: Size = Size::square(16);
pub(super) const DEFAULT_DENSITY: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fill {
    /// With no density, every state is as likely.
    Random {
        density: Option<f64>,
        seed: u64,
    },
    /// The digits of the number, from the lowest, are the states of these cells in each layer in turn. They are
    /// those that symmetry leaves free.
    Every {
        free: Vec<(u64, u64)>,
    },
    Catagolue {
        prefix: String,
    },
}

/// A way to fill a rectangle for each number from 0. It prints as the start of its soups' names.
#[derive(Clone, Debug, PartialEq)]
pub struct SoupSpec {
    pub(super) fill: Fill,
    pub(super) size: Size,
    pub(super) symmetry: Symmetry,
    pub(super) depth: u64,
    pub(super) states: u16,
}

impl SoupSpec {
    /// Soups in which each cell is live with the chance `density`. With `None`, every state is as likely.
    pub fn random(
        size: Size,
        symmetry: Symmetry,
        density: impl Into<Option<f64>>,
        seed: u64,
    ) -> Result<Self, SoupError> {
        let density = density.into();
        if density.is_some_and(|density| !(0.0..=1.0).contains(&density)) {
            return Err(SoupError::Density);
        }
        Self::flat(Fill::Random { density: density.map(f64::abs), seed }, symmetry.fit(size)?, symmetry)
            .checked()
    }

    fn flat(fill: Fill, size: Size, symmetry: Symmetry) -> Self {
        Self { fill, size, symmetry, depth: 1, states: 2 }
    }

    /// The same with this many layers, each of which has the symmetry, and this many states, from 2 to 256.
    /// Catagolue's soups stay as they are.
    pub fn with_depth_and_states(self, depth: u64, states: u16) -> Result<Self, SoupError> {
        match self.fill {
            Fill::Catagolue { .. } => Ok(self),
            _ => Self { depth: depth.max(1), states: states.clamp(2, 256), ..self }.checked(),
        }
    }

    fn checked(self) -> Result<Self, SoupError> {
        let planes = u64::from((self.states - 1).ilog2() + 1);
        if [self.size.height(), self.depth, planes]
            .into_iter()
            .fold(self.size.width().div_ceil(64), u64::saturating_mul)
            > MAX_WORDS as u64
        {
            return Err(LimitError::Cells.into());
        }
        match &self.fill {
            Fill::Every { free } if self.count().is_none() => Err(SoupError::Countless {
                cells: free.len() as u128 * u128::from(self.depth) * u128::from(self.states.ilog2()),
            }),
            _ => Ok(self),
        }
    }

    /// Every way to fill the rectangle with that symmetry, from empty to full.
    pub fn all(size: Size, symmetry: Symmetry) -> Result<Self, SoupError> {
        const COUNTABLE: u128 = 1 << 20;
        let size = symmetry.fit(size)?;
        if size.area() > COUNTABLE {
            return Err(SoupError::Countless { cells: size.area() / symmetry.order() });
        }
        let cells = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
        let free: Vec<_> = cells.filter(|&(x, y)| symmetry.original(size, x, y) == (x, y)).collect();
        Self::flat(Fill::Every { free }, size, symmetry).checked()
    }

    /// The 16x16 soups of Catagolue and apgsearch: the bits of the SHA-256 of `prefix` and the number.
    pub fn catagolue(prefix: &str) -> Result<Self, SoupError> {
        if printable(prefix) != prefix {
            return Err(SoupError::Prefix);
        }
        Ok(Self::flat(Fill::Catagolue { prefix: prefix.to_owned() }, DEFAULT_SIZE, Symmetry::default()))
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

    /// The number of layers of each soup.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    pub(super) fn sides(&self) -> String {
        if self.depth == 1 { self.size.to_string() } else { format!("{}x{}", self.size, self.depth) }
    }

    /// The number of soups, if the series has an end.
    pub fn count(&self) -> Option<u128> {
        match &self.fill {
            Fill::Every { free } => u128::from(self.states)
                .checked_pow((free.len() as u64).saturating_mul(self.depth).try_into().ok()?),
            Fill::Random { .. } | Fill::Catagolue { .. } => None,
        }
    }
}

/// The random numbers of one soup.
pub(super) fn generator(seed: u64, number: u128) -> Xoshiro256PlusPlus {
    // Scrambling the seed first keeps the series of seeds 1 and 2 from overlapping.
    let series = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(series.wrapping_add(number as u64))
}

/// The series and the number in what looks like a soup's name.
pub(crate) fn split_name(name: &str) -> Option<(&str, u128)> {
    let hyphen = name.bytes().rposition(|byte| byte == b'-')?;
    let (series, digits) = (&name[..hyphen], &name[hyphen + 1..]);
    let is_ours = ["soup-", "all-", "catagolue-"].iter().any(|kind| series.starts_with(kind));
    let number = digits.parse::<u64>().map(u128::from).or_else(|_| digits.parse());
    Some((series, number.ok().filter(|_| is_ours)?))
}

fn parse(input: &str) -> IResult<&str, Result<SoupSpec, SoupError>> {
    let size = || {
        (
            separated_pair(number, char('x'), number).map_opt(|(width, height)| Size::new(width, height)),
            opt(preceded(char('x'), number)),
        )
    };
    let states = || preceded(char('s'), nom::character::complete::u16);
    let symmetry = || is_not("-").map_res(str::parse::<Symmetry>);
    let random = (
        opt(terminated(size(), char('-'))),
        opt(terminated(states(), char('-'))),
        opt(delimited(char('d'), double, char('-'))),
        opt(terminated(symmetry(), char('-'))),
        number,
    )
        .map(|(size, states, density, symmetry, seed)| {
            let (size, depth) = size.unwrap_or((DEFAULT_SIZE, None));
            SoupSpec::random(size, symmetry.unwrap_or_default(), density, seed)?
                .with_depth_and_states(depth.unwrap_or(1), states.unwrap_or(2))
        });
    let all = (size(), opt(preceded(char('-'), states())), opt(preceded(char('-'), symmetry()))).map(
        |((size, depth), states, symmetry)| {
            SoupSpec::all(size, symmetry.unwrap_or_default())?
                .with_depth_and_states(depth.unwrap_or(1), states.unwrap_or(2))
        },
    );
    alt((
        preceded(tag("soup-"), random),
        preceded(tag("all-"), all),
        preceded(tag("catagolue-"), rest).map(SoupSpec::catagolue),
    ))
    .parse(input)
}

impl fmt::Display for SoupSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symmetry = if self.symmetry.is_trivial() { String::new() } else { format!("-{}", self.symmetry) };
        let states = if self.states == 2 { String::new() } else { format!("-s{}", self.states) };
        match &self.fill {
            Fill::Random { density, seed } => {
                let size = if (self.size, self.depth) == (DEFAULT_SIZE, 1) {
                    String::new()
                } else {
                    format!("-{}", self.sides())
                };
                let density = density
                    .filter(|&density| (density, self.states) != (DEFAULT_DENSITY, 2))
                    .map(|density| format!("-d{density}"))
                    .unwrap_or_default();
                write!(f, "soup{size}{states}{density}{symmetry}-{seed}")
            }
            Fill::Every { .. } => write!(f, "all-{}{states}{symmetry}", self.sides()),
            Fill::Catagolue { prefix } => write!(f, "catagolue-{prefix}"),
        }
    }
}
