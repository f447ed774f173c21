//! Bounded grids whose edges are joined with a shift or a twist: `T20+3,13`, `K16*,11`, `C15,10` and `S13`.

use std::fmt;

use nom::character::complete::{char, one_of, u64 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::Grid;
use crate::geometry::{Point, Size};

/// A shifted torus, a Klein bottle, a cross-surface or a sphere, as in Golly.
///
/// ```
/// use life_core::{Grid, Rule};
///
/// let rule: Rule = "B3/S23:K16*,11".parse()?;
/// assert!(matches!(rule.grid(), Grid::Twisted(klein_bottle) if klein_bottle.to_string() == "K16*,11"));
/// # Ok::<(), life_core::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TwistedGrid {
    pub(in crate::rule) size: Size,
    topology: Topology,
}

/// How the edges are joined. A cell that crosses an end of one axis is shifted or mirrored along the other,
/// which is `axis` (0 for x, 1 for y).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Topology {
    Shifted { axis: usize, by: i64 },
    Klein { axis: usize, is_shifted: bool },
    Cross,
    Sphere,
}

/// The width or height in a suffix, such as `16*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    /// Whether a `*` marks this pair of edges as twisted.
    is_twisted: bool,
    /// The sign and the size of the shift.
    shift: Option<(char, u64)>,
}

impl Side {
    /// The signed shift, reduced modulo the length, which must not be 0.
    fn reduced_shift(self) -> i64 {
        let Some((sign, size)) = self.shift else { return 0 };
        let size = (size % self.length) as i64;
        if sign == '-' { -size } else { size }
    }
}

fn side(input: &str) -> IResult<&str, Side> {
    (number, opt(char('*')), opt((one_of("+-"), number)))
        .map(|(length, star, shift)| Side { length, is_twisted: star.is_some(), shift })
        .parse(input)
}

impl TwistedGrid {
    /// Parses an upper-case grid suffix. A torus whose shift is a multiple of its side is a plain torus.
    pub(in crate::rule) fn parse(text: &str) -> Option<Grid> {
        let (_, (letter, first, second)) =
            all_consuming((one_of("TKCS"), side, opt(preceded(char(','), side)))).parse(text).ok()?;
        let sides = [first, second.unwrap_or(Side { length: first.length, is_twisted: false, shift: None })];
        let size = Size::new(sides[0].length, sides[1].length)?;
        if sides.iter().all(|side| side.is_twisted) || sides.iter().all(|side| side.shift.is_some()) {
            return None;
        }
        let twisted_axis = sides.iter().position(|side| side.is_twisted);
        let shifted_axis = sides.iter().position(|side| side.shift.is_some());
        let topology = match (letter, twisted_axis, shifted_axis) {
            ('T', None, Some(axis)) => match sides[axis].reduced_shift() {
                0 => return Some(Grid::Torus(size)),
                by => Topology::Shifted { axis, by },
            },
            ('K', ..) => {
                // With no `*`, the left and right edges are the twisted pair. Only that pair can be shifted.
                let axis = twisted_axis.unwrap_or(1);
                if shifted_axis.is_some_and(|shifted| shifted != axis) {
                    return None;
                }
                let is_shifted = sides[axis].reduced_shift() != 0 && sides[axis].length.is_multiple_of(2);
                Topology::Klein { axis, is_shifted }
            }
            ('C', None, None) => Topology::Cross,
            ('S', None, None) if second.is_none() => Topology::Sphere,
            _ => return None,
        };
        Some(Grid::Twisted(Self { size, topology }))
    }

    /// Maps a position on the grid, or outside it by at most its shorter side, to the grid cell that appears there.
    pub(crate) fn locate(self, position: Point) -> Point {
        let corner = self.size.centred().top_left();
        let sides = [self.size.width(), self.size.height()].map(|side| side as i64);
        let mut local = [position.x - corner.x, position.y - corner.y];
        // For each axis: -1 before its start, 1 beyond its end, and 0 within it.
        let overflow = [0, 1].map(|axis| local[axis].div_euclid(sides[axis]).signum());
        let reflected = [0, 1].map(|axis| match overflow[axis] {
            0 => local[axis],
            -1 => -1 - local[axis],
            _ => 2 * sides[axis] - 1 - local[axis],
        });
        match (self.topology, overflow) {
            (_, [0, 0]) => {}
            (Topology::Shifted { axis, by }, _) => local[axis] += by * overflow[1 - axis],
            (Topology::Klein { axis, is_shifted }, _) if overflow[1 - axis] != 0 => {
                local[axis] = sides[axis] - 1 - i64::from(is_shifted) - local[axis]
            }
            (Topology::Klein { .. }, _) => {}
            (Topology::Cross, [0, _]) => local[0] = sides[0] - 1 - local[0],
            (Topology::Cross, [_, 0]) => local[1] = sides[1] - 1 - local[1],
            (Topology::Sphere, [0, _] | [_, 0]) => local = [reflected[1], reflected[0]],
            (Topology::Cross | Topology::Sphere, _) => local = reflected,
        }
        Point::new(corner.x + local[0].rem_euclid(sides[0]), corner.y + local[1].rem_euclid(sides[1]))
    }

    /// The grid with its x and y axes exchanged. A rotation also reverses one axis, and with it any shift.
    pub(in crate::rule) fn transposed(self, is_rotation: bool) -> Self {
        let topology = match self.topology {
            Topology::Shifted { axis, by } => {
                Topology::Shifted { axis: 1 - axis, by: if is_rotation { -by } else { by } }
            }
            Topology::Klein { axis, is_shifted } => Topology::Klein { axis: 1 - axis, is_shifted },
            Topology::Cross | Topology::Sphere => self.topology,
        };
        let size = Size::new(self.size.height(), self.size.width()).unwrap_or(self.size);
        Self { size, topology }
    }

    /// Whether a pattern evolves the same way after a translation along the axes (x, y) that are true in `along`.
    pub(crate) fn allows_translation(self, along: [bool; 2]) -> bool {
        match self.topology {
            Topology::Shifted { .. } => true,
            Topology::Klein { axis, .. } => !along[axis],
            Topology::Cross | Topology::Sphere => along == [false; 2],
        }
    }

    pub(in crate::rule) fn in_words(self) -> &'static str {
        match self.topology {
            Topology::Shifted { .. } => "shifted torus",
            Topology::Klein { .. } => "Klein bottle",
            Topology::Cross => "cross-surface",
            Topology::Sphere => "sphere",
        }
    }
}

/// Writes the grid suffix without its colon.
impl fmt::Display for TwistedGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, axis, mark) = match self.topology {
            Topology::Shifted { axis, by } => ('T', axis, format!("{by:+}")),
            Topology::Klein { axis, is_shifted } => {
                ('K', axis, if is_shifted { "*+1" } else { "*" }.to_owned())
            }
            Topology::Cross => ('C', 0, String::new()),
            Topology::Sphere => return write!(f, "S{}", self.size.width()),
        };
        let [first, second] = [0, 1].map(|side| if side == axis { mark.as_str() } else { "" });
        write!(f, "{letter}{}{first},{}{second}", self.size.width(), self.size.height())
    }
}
