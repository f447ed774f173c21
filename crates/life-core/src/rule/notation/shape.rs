//! The neighbourhoods of Larger than Life: what follows the `N`.

use super::{Parsed, invalid, within};
use crate::rule::tiling::Tiling;
use crate::rule::transition::{Neighbourhood, Values};

type Test = fn(i64, i64, i64) -> bool;

/// The letter, the name, and the test of dx, dy and the range, for each shape that has no data.
const PLAIN: [(&str, &str, Test); 13] = [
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

pub(super) struct Shape {
    pub(super) name: &'static str,
    pub(super) tiling: Tiling,
    pub(super) neighbourhood: Neighbourhood,
    pub(super) values: Values,
    /// Whether cells count for more or less than 1, in which case the cell itself is among them.
    pub(super) is_weighted: bool,
}

impl Shape {
    /// `text` is in upper case.
    pub(super) fn parse(text: &str, range: i64, states: u16) -> Parsed<Self> {
        let square = Neighbourhood::offsets_within([range, range, 0]);
        let plain = |name, tiling, neighbourhood| Self {
            name,
            tiling,
            neighbourhood,
            values: Values::Firing,
            is_weighted: false,
        };
        if let Some(&(_, name, test)) = PLAIN.iter().find(|shape| shape.0 == text) {
            let tiling = if "HA3".contains(text) { Tiling::Hexagonal } else { Tiling::Square };
            return Ok(plain(
                name,
                tiling,
                Neighbourhood::chosen([range, range, 0], |[x, y, _]| test(x, y, range)),
            ));
        }
        let (data, tiling) = match text.get(1..).unwrap_or_default() {
            data if data.ends_with('H') => (&data[..data.len() - 1], Tiling::Hexagonal),
            data if data.ends_with('L') => (&data[..data.len() - 1], Tiling::Triangular),
            data => (data, Tiling::Square),
        };
        let mut shape = match text.chars().next() {
            _ if text == "L" => {
                within("the range of NL", range, 1..=250)?;
                let half_width = |y: i64| if y < 0 { 2 * range + 1 + y } else { 2 * range - y };
                let down = Neighbourhood::chosen([2 * range, range, 0], |[x, y, _]| x.abs() <= half_width(y));
                plain("triangular", Tiling::Triangular, down)
            }
            _ if text == "G" => {
                within("the range of NG", range, 1..=50)?;
                let weights =
                    square.map(|[x, y, z]| ([x, y, z], (range + 1 - x.abs()) * (range + 1 - y.abs())));
                Self { is_weighted: true, ..plain("Gaussian", tiling, Neighbourhood::weighted(weights)) }
            }
            Some('@') => {
                let (digits, wanted) = (hex_digits(data)?, range * (range + 1));
                if digits.len() as i64 != wanted {
                    return invalid(format!(
                        "with range {range}, N@ is followed by {wanted} hexadecimal digits"
                    ));
                }
                let bits =
                    digits.iter().flat_map(|digit| [8, 4, 2, 1].map(|bit| i64::from(digit & bit != 0)));
                plain(
                    "custom",
                    tiling,
                    Neighbourhood::weighted(square.filter(|&offset| offset != [0; 3]).zip(bits)),
                )
            }
            Some('W') => {
                let (weights, values) = weights(data, (2 * range + 1).pow(2) as usize, states)?;
                Self {
                    values,
                    is_weighted: true,
                    ..plain("weighted", tiling, Neighbourhood::weighted(square.zip(weights)))
                }
            }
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
}

fn hex_digits(text: &str) -> Parsed<Vec<u8>> {
    let digit = |c: char| {
        c.to_digit(16)
            .map_or_else(|| invalid(format!("{c:?} is not a hexadecimal digit")), |digit| Ok(digit as u8))
    };
    text.chars().map(digit).collect()
}

/// The weights of `cells` places, in one digit each or two with the top bit as a sign, and those of the states.
fn weights(text: &str, cells: usize, states: u16) -> Parsed<(Vec<i64>, Values)> {
    let (places, values) = match text.split_once(',') {
        None => (text, Values::Firing),
        Some((places, values)) if values.len() == usize::from(states) => {
            (places, Values::Listed(hex_digits(values)?))
        }
        Some(_) => return invalid(format!("the weights of the states are {states} hexadecimal digits")),
    };
    let digits = hex_digits(places)?;
    if digits.len() != cells && digits.len() != 2 * cells {
        return invalid(format!(
            "with this range, NW is followed by {cells} or {} hexadecimal digits",
            2 * cells
        ));
    }
    let weight = |digits: &[u8]| {
        let size =
            digits[1..].iter().fold(i64::from(digits[0] & 7), |size, &digit| 16 * size + i64::from(digit));
        if digits[0] < 8 { size } else { -size }
    };
    Ok((digits.chunks(digits.len() / cells).map(weight).collect(), values))
}
