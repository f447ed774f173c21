//! Numbered series of soups, and their names.
//!
//! A soup's name is the name of its series, a hyphen and its number. The name alone determines the cells:
//!
//! ```text
//! soup-42-7                     seed 42, soup 7, with the default size, density and symmetry
//! soup-32x32-d0.3-D8_4-42-7     32x32, with density 0.3 and symmetry D8_4
//! soup-8x8x8-42-7               in three dimensions
//! soup-s14-42-7                 with 14 states
//! all-5x4-1234                  fill 1234 of a 5x4 board
//! catagolue-speed-7             the soup made from the SHA-256 of "speed7"
//! catagolue_D8_1-speed-7        the same, with Catagolue's symmetry D8_1
//! apgsearch-speed-7             the mirror image of catagolue-speed-7, which is what apgsearch runs
//! ```

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{char, u64 as number};
use nom::combinator::{all_consuming, opt, rest, value};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::catagolue::{self, Orientation};
use super::error::SoupError;
use super::symmetry::Symmetry;
use crate::geometry::Size;
use crate::limits::{LimitError, MAX_WORDS};
use crate::rule::Rule;
use crate::text::printable;

const DEFAULT_SIZE: Size = Size::square(16);
pub(super) const DEFAULT_DENSITY: f64 = 0.5;

/// An exhaustive series of a larger area is refused at once, without listing its free cells.
const MAX_EXHAUSTIVE_AREA: u128 = 1 << 20;

/// How a soup's number determines its cells.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fill {
    /// Random cells. With no density, all states are equally likely, including state 0.
    Random { density: Option<f64>, seed: u64 },
    /// Every possible soup. The digits of the number, lowest first, are the states of `free_cells` in each layer in
    /// turn, and the symmetry determines the other cells.
    Exhaustive { free_cells: Vec<(u64, u64)> },
    /// The bits of the SHA-256 hash of `prefix` followed by the number in decimal. With no orientation,
    /// the rule chooses one.
    Catagolue { prefix: String, orientation: Option<Orientation> },
}

/// Describes a *series* of soups, numbered from 0: their size, symmetry and states, and how they are filled.
/// It prints as the name of the series, such as `soup-42`.
///
/// ```
/// use life_core::SoupSpec;
///
/// let (spec, number) = SoupSpec::of_soup("all-3x3-100").unwrap();
/// assert_eq!(spec.to_string(), "all-3x3");
/// assert_eq!(spec.count(), Some(512));
/// assert_eq!(number, 100);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SoupSpec {
    pub(super) fill: Fill,
    pub(super) size: Size,
    pub(super) symmetry: Symmetry,
    pub(super) depth: u64,
    pub(super) states: u16,
}

impl SoupSpec {
    /// Soups in which each cell is live with probability `density`. With `None`, all states are equally likely.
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
        // `abs` turns -0 into 0, so that the name has no minus sign.
        let fill = Fill::Random { density: density.map(f64::abs), seed };
        Self::flat(fill, symmetry.fit(size)?, symmetry).checked()
    }

    /// A series with one layer and two states.
    fn flat(fill: Fill, size: Size, symmetry: Symmetry) -> Self {
        Self { fill, size, symmetry, depth: 1, states: 2 }
    }

    /// Sets the number of layers, each of which has the symmetry, and the number of states, clamped to 2..=256.
    /// A Catagolue series is returned unchanged.
    pub fn with_depth_and_states(self, depth: u64, states: u16) -> Result<Self, SoupError> {
        match self.fill {
            Fill::Catagolue { .. } => Ok(self),
            _ => Self { depth: depth.max(1), states: states.clamp(2, 256), ..self }.checked(),
        }
    }

    /// Refuses a series whose soups are too large to store, or too many to number.
    fn checked(self) -> Result<Self, SoupError> {
        let planes = u64::from((self.states - 1).ilog2() + 1);
        let rows = self.size.height().saturating_mul(self.depth);
        let words = self.size.width().div_ceil(64).saturating_mul(rows).saturating_mul(planes);
        if words > MAX_WORDS as u64 {
            return Err(LimitError::Cells.into());
        }
        match &self.fill {
            Fill::Exhaustive { free_cells } if self.count().is_none() => Err(SoupError::Countless {
                cells: free_cells.len() as u128 * u128::from(self.depth) * u128::from(self.states.ilog2()),
            }),
            _ => Ok(self),
        }
    }

    /// Every soup of this size and symmetry, from empty to full.
    pub fn all(size: Size, symmetry: Symmetry) -> Result<Self, SoupError> {
        let size = symmetry.fit(size)?;
        if size.area() > MAX_EXHAUSTIVE_AREA {
            return Err(SoupError::Countless { cells: size.area() / symmetry.order() });
        }
        let cells = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
        let free_cells = cells.filter(|&(x, y)| symmetry.representative(size, x, y) == (x, y)).collect();
        Self::flat(Fill::Exhaustive { free_cells }, size, symmetry).checked()
    }

    /// The soups of Catagolue and apgsearch: the bits of the SHA-256 of `prefix` and the number, laid out as 16x16 or
    /// as `symmetry` asks.
    ///
    /// Under a rule with left-right symmetry they are the mirror images of apgsearch's, which have the same census.
    /// Under any other rule on squares or hexagons they are apgsearch's cell for cell, and are named `apgsearch-...`.
    pub fn catagolue(prefix: &str, symmetry: Symmetry) -> Result<Self, SoupError> {
        if printable(prefix) != prefix {
            return Err(SoupError::Prefix);
        }
        let fill = Fill::Catagolue { prefix: prefix.to_owned(), orientation: None };
        Ok(Self::flat(fill, catagolue::size(symmetry)?, symmetry))
    }

    /// Gives a Catagolue series that has no orientation yet the one that `rule` needs.
    pub(super) fn oriented_for(self, rule: &Rule) -> Self {
        let size = self.size;
        self.oriented(|| Orientation::for_rule(rule, size))
    }

    fn oriented(mut self, choose: impl FnOnce() -> Orientation) -> Self {
        if let Fill::Catagolue { orientation, .. } = &mut self.fill {
            orientation.get_or_insert_with(choose);
        }
        self
    }

    /// Parses a soup's name into its series and number. Returns `None` if `name` does not name a soup.
    pub fn of_soup(name: &str) -> Option<(Self, u128)> {
        let (series, number) = split_name(name)?;
        let (_, spec) = all_consuming(series_name).parse(series).ok()?;
        Some((spec.ok()?, number))
    }

    /// The size of each soup.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of layers of each soup.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// The size as `WxH`, or `WxHxD` if there are several layers.
    pub(crate) fn size_text(&self) -> String {
        if self.depth == 1 { self.size.to_string() } else { format!("{}x{}", self.size, self.depth) }
    }

    pub(crate) fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The seed of a random series.
    pub(crate) fn seed(&self) -> Option<u64> {
        if let Fill::Random { seed, .. } = self.fill { Some(seed) } else { None }
    }

    /// The chance that a cell is live, or `None` if the series has every soup.
    pub fn density(&self) -> Option<f64> {
        match self.fill {
            Fill::Random { density: Some(density), .. } => Some(density),
            Fill::Exhaustive { .. } => None,
            _ => Some(f64::from(self.states - 1) / f64::from(self.states)),
        }
    }

    /// The number of soups, or `None` for a random or Catagolue series.
    pub fn count(&self) -> Option<u128> {
        match &self.fill {
            Fill::Exhaustive { free_cells } => {
                let digits = (free_cells.len() as u64).saturating_mul(self.depth);
                u128::from(self.states).checked_pow(digits.try_into().ok()?)
            }
            Fill::Random { .. } | Fill::Catagolue { .. } => None,
        }
    }
}

/// The random number generator for soup `number` of the series with `seed`.
pub(super) fn soup_rng(seed: u64, number: u128) -> Xoshiro256PlusPlus {
    // Scrambling the seed first keeps the series of seeds 1 and 2 from overlapping.
    let scrambled = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
    Xoshiro256PlusPlus::seed_from_u64(scrambled.wrapping_add(number as u64))
}

/// Splits a soup's name into the name of its series and its number. Only the first word of the series is checked.
pub(crate) fn split_name(name: &str) -> Option<(&str, u128)> {
    let hyphen = name.bytes().rposition(|byte| byte == b'-')?;
    let series = &name[..hyphen];
    let digits = &name[hyphen + 1..];
    let kinds = ["soup-", "all-", "catagolue-", "catagolue_", "apgsearch-", "apgsearch_", "gliders-"];
    if !kinds.iter().any(|kind| series.starts_with(kind)) {
        return None;
    }
    // Parsing a `u64` is faster, and nearly every number fits in one.
    let number = digits.parse::<u64>().map(u128::from).or_else(|_| digits.parse()).ok()?;
    Some((series, number))
}

/// A name can be well formed and still describe an impossible series, hence the inner `Result`.
type ParsedSpec<'a> = IResult<&'a str, Result<SoupSpec, SoupError>>;

fn series_name(input: &str) -> ParsedSpec<'_> {
    alt((preceded(tag("soup-"), random_series), preceded(tag("all-"), exhaustive_series), catagolue_series))
        .parse(input)
}

/// `catagolue[_SYMMETRY]-PREFIX`, or the same with `apgsearch`. A prefix may hold hyphens, so the symmetry cannot be
/// an optional field after one.
fn catagolue_series(input: &str) -> ParsedSpec<'_> {
    let (input, orientation) = alt((
        value(Orientation::LeftToRight, tag("catagolue")),
        value(Orientation::RightToLeft, tag("apgsearch")),
    ))
    .parse(input)?;
    let (input, symmetry) = opt(preceded(char('_'), symmetry_field)).parse(input)?;
    let (input, prefix) = preceded(char('-'), rest).parse(input)?;
    let spec = SoupSpec::catagolue(prefix, symmetry.unwrap_or_default());
    Ok((input, spec.map(|spec| spec.oriented(|| orientation))))
}

/// `[SIZE-][sSTATES-][dDENSITY-][SYMMETRY-]SEED`
fn random_series(input: &str) -> ParsedSpec<'_> {
    let (input, size) = opt(terminated(size_field, char('-'))).parse(input)?;
    let (input, states) = opt(terminated(states_field, char('-'))).parse(input)?;
    let (input, density) = opt(delimited(char('d'), double, char('-'))).parse(input)?;
    let (input, symmetry) = opt(terminated(symmetry_field, char('-'))).parse(input)?;
    let (input, seed) = number(input)?;
    let (size, depth) = size.unwrap_or((DEFAULT_SIZE, 1));
    let spec = SoupSpec::random(size, symmetry.unwrap_or_default(), density, seed);
    Ok((input, spec.and_then(|spec| spec.with_depth_and_states(depth, states.unwrap_or(2)))))
}

/// `SIZE[-sSTATES][-SYMMETRY]`
fn exhaustive_series(input: &str) -> ParsedSpec<'_> {
    let (input, (size, depth)) = size_field(input)?;
    let (input, states) = opt(preceded(char('-'), states_field)).parse(input)?;
    let (input, symmetry) = opt(preceded(char('-'), symmetry_field)).parse(input)?;
    let spec = SoupSpec::all(size, symmetry.unwrap_or_default());
    Ok((input, spec.and_then(|spec| spec.with_depth_and_states(depth, states.unwrap_or(2)))))
}

/// `WxH[xD]`, as a size and a depth.
fn size_field(input: &str) -> IResult<&str, (Size, u64)> {
    let size = separated_pair(number, char('x'), number).map_opt(|(width, height)| Size::new(width, height));
    let depth = opt(preceded(char('x'), number)).map(|depth| depth.unwrap_or(1));
    (size, depth).parse(input)
}

fn states_field(input: &str) -> IResult<&str, u16> {
    preceded(char('s'), nom::character::complete::u16).parse(input)
}

fn symmetry_field(input: &str) -> IResult<&str, Symmetry> {
    is_not("-").map_res(str::parse).parse(input)
}

/// Prints the name of the series, leaving out each setting that has its default value.
impl fmt::Display for SoupSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symmetry = if self.symmetry.is_trivial() { String::new() } else { format!("-{}", self.symmetry) };
        let states = if self.states == 2 { String::new() } else { format!("-s{}", self.states) };
        match &self.fill {
            Fill::Random { density, seed } => {
                let has_default_size = self.size == DEFAULT_SIZE && self.depth == 1;
                let size = if has_default_size { String::new() } else { format!("-{}", self.size_text()) };
                let density = match *density {
                    Some(density) if density != DEFAULT_DENSITY || self.states != 2 => format!("-d{density}"),
                    _ => String::new(),
                };
                write!(f, "soup{size}{states}{density}{symmetry}-{seed}")
            }
            Fill::Exhaustive { .. } => write!(f, "all-{}{states}{symmetry}", self.size_text()),
            Fill::Catagolue { prefix, orientation } => {
                let is_apgsearch = *orientation == Some(Orientation::RightToLeft);
                f.write_str(if is_apgsearch { "apgsearch" } else { "catagolue" })?;
                if self.symmetry != Symmetry::default() {
                    write!(f, "_{}", self.symmetry)?;
                }
                write!(f, "-{prefix}")
            }
        }
    }
}
