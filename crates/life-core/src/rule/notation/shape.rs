//! Parses the neighbourhood of a Larger than Life rule: the text after `N`.

use super::{Parsed, check_range, invalid};
use crate::rule::grid::Tiling;
use crate::rule::transition::{Neighbourhood, Values};

/// The largest ranges, in cells, of the triangular and Gaussian neighbourhoods. A triangular neighbourhood
/// extends twice its range along x, and the total Gaussian weight grows as the fourth power of the range.
const MAX_TRIANGULAR_RANGE: i64 = 250;
const MAX_GAUSSIAN_RANGE: i64 = 50;

/// Takes dx, dy and the range, and returns whether that cell is a neighbour.
type IsNeighbour = fn(i64, i64, i64) -> bool;

/// The symbol, name and definition of each unweighted neighbourhood on squares or hexagons.
const NAMED_SHAPES: [(&str, &str, IsNeighbour); 13] = [
    ("M", "Moore", |_, _, _| true),
    ("N", "von Neumann", |x, y, r| x.abs() + y.abs() <= r),
    ("C", "circular", |x, y, r| x * x + y * y <= r * r + r),
    ("2", "Euclidean", |x, y, r| x * x + y * y <= r * r),
    ("B", "checkerboard", |x, y, _| (x + y) % 2 != 0),
    ("D", "aligned checkerboard", |x, y, _| (x + y) % 2 == 0),
    ("+", "cross", |x, y, _| x * y == 0),
    ("X", "saltire", |x, y, _| x.abs() == y.abs()),
    ("*", "star", |x, y, _| x * y == 0 || x.abs() == y.abs()),
    ("#", "hash", |x, y, _| x.abs() == 1 || y.abs() == 1),
    ("H", "hexagonal", |x, y, r| (x - y).abs() <= r),
    ("A", "asterisk", |x, y, _| x * y == 0 || x == y),
    ("3", "tripod", |x, y, _| x * y == 0 && x + y < 0 || x == y && x > 0),
];

/// A parsed neighbourhood.
pub(super) struct Shape {
    pub(super) name: &'static str,
    pub(super) tiling: Tiling,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) values: Values,
    /// Whether the cells have weights. A weighted neighbourhood may include the centre cell.
    pub(super) is_weighted: bool,
}

impl Shape {
    /// Parses the text after `N`, which must be in upper case.
    pub(super) fn parse(text: &str, range: i64, states: u16) -> Parsed<Self> {
        if let Some(&(_, name, is_neighbour)) = NAMED_SHAPES.iter().find(|(symbol, ..)| *symbol == text) {
            let tiling = if matches!(text, "H" | "A" | "3") { Tiling::Hexagonal } else { Tiling::Square };
            let neighbourhood =
                Neighbourhood::filtered([range, range, 0], |[x, y, _]| is_neighbour(x, y, range));
            return Ok(Self::unweighted(name, tiling, neighbourhood));
        }
        let mut shape = match text {
            "L" => Self::triangular(range)?,
            "G" => Self::gaussian(range)?,
            _ if let Some(data) = text.strip_prefix('@') => Self::custom(data, range)?,
            _ if let Some(data) = text.strip_prefix('W') => Self::weighted(data, range, states)?,
            _ => {
                return invalid(
                    "N is followed by one of M N C 2 B D + X * # H A 3 L G, or by @ or W and digits",
                );
            }
        };
        if shape.tiling == Tiling::Triangular {
            shape.neighbourhood = shape.neighbourhood.on_triangles();
        }
        Ok(shape)
    }

    fn unweighted(name: &'static str, tiling: Tiling, neighbourhood: Neighbourhood) -> Self {
        Self { name, tiling, neighbourhood, values: Values::StateOne, is_weighted: false }
    }

    /// `NL`: the neighbours of a downward triangle.
    fn triangular(range: i64) -> Parsed<Self> {
        check_range("the range of NL", range, 1..=MAX_TRIANGULAR_RANGE)?;
        let half_width = |y: i64| if y < 0 { 2 * range + 1 + y } else { 2 * range - y };
        let neighbourhood =
            Neighbourhood::filtered([2 * range, range, 0], |[x, y, _]| x.abs() <= half_width(y));
        Ok(Self::unweighted("triangular", Tiling::Triangular, neighbourhood))
    }

    /// `NG`: weights that fall linearly along each axis with the distance from the centre.
    fn gaussian(range: i64) -> Parsed<Self> {
        check_range("the range of NG", range, 1..=MAX_GAUSSIAN_RANGE)?;
        let offsets = Neighbourhood::offsets_within([range, range, 0]);
        let weights = offsets.map(|[x, y, z]| ([x, y, z], (range + 1 - x.abs()) * (range + 1 - y.abs())));
        let neighbourhood = Neighbourhood::weighted(weights);
        Ok(Self { is_weighted: true, ..Self::unweighted("Gaussian", Tiling::Square, neighbourhood) })
    }

    /// `N@`: one bit per cell in reading order, without the centre, in hexadecimal.
    fn custom(text: &str, range: i64) -> Parsed<Self> {
        let (data, tiling) = split_tiling(text);
        let digits = hex_digits(data)?;
        // There are 4r(r + 1) cells around the centre, and four bits per digit.
        let wanted = range * (range + 1);
        if digits.len() as i64 != wanted {
            return invalid(format!("with range {range}, N@ is followed by {wanted} hexadecimal digits"));
        }
        let offsets = Neighbourhood::offsets_within([range, range, 0]).filter(|&offset| offset != [0; 3]);
        let bits = digits.iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| i64::from(digit & bit != 0)));
        Ok(Self::unweighted("custom", tiling, Neighbourhood::weighted(offsets.zip(bits))))
    }

    /// `NW`: a weight for each cell in reading order, including the centre.
    fn weighted(text: &str, range: i64, states: u16) -> Parsed<Self> {
        let (data, tiling) = split_tiling(text);
        let (weights, values) = parse_weights(data, (2 * range + 1).pow(2) as usize, states)?;
        let offsets = Neighbourhood::offsets_within([range, range, 0]);
        let neighbourhood = Neighbourhood::weighted(offsets.zip(weights));
        Ok(Self { name: "weighted", tiling, neighbourhood, values, is_weighted: true })
    }
}

/// Splits off the optional last letter that selects hexagons (`H`) or triangles (`L`).
fn split_tiling(text: &str) -> (&str, Tiling) {
    if let Some(data) = text.strip_suffix('H') {
        (data, Tiling::Hexagonal)
    } else if let Some(data) = text.strip_suffix('L') {
        (data, Tiling::Triangular)
    } else {
        (text, Tiling::Square)
    }
}

fn hex_digits(text: &str) -> Parsed<Vec<u8>> {
    let digit = |c: char| {
        c.to_digit(16)
            .map_or_else(|| invalid(format!("{c:?} is not a hexadecimal digit")), |digit| Ok(digit as u8))
    };
    text.chars().map(digit).collect()
}

/// Parses the text after `NW`: a weight for each of `cells` cells, then optionally a comma and a weight for each
/// state. A cell's weight is one or two hexadecimal digits, whose top bit is the sign.
fn parse_weights(text: &str, cells: usize, states: u16) -> Parsed<(Vec<i64>, Values)> {
    let (cell_weights, values) = match text.split_once(',') {
        None => (text, Values::StateOne),
        Some((cell_weights, values)) if values.len() == usize::from(states) => {
            (cell_weights, Values::Listed(hex_digits(values)?))
        }
        Some(_) => return invalid(format!("the weights of the states are {states} hexadecimal digits")),
    };
    let digits = hex_digits(cell_weights)?;
    if digits.len() != cells && digits.len() != 2 * cells {
        return invalid(format!(
            "with this range, NW is followed by {cells} or {} hexadecimal digits",
            2 * cells
        ));
    }
    let weight = |digits: &[u8]| {
        let magnitude = digits[1..]
            .iter()
            .fold(i64::from(digits[0] & 7), |magnitude, &digit| 16 * magnitude + i64::from(digit));
        if digits[0] < 8 { magnitude } else { -magnitude }
    };
    Ok((digits.chunks(digits.len() / cells).map(weight).collect(), values))
}
