//! Turns a picture of a neighbourhood into a Larger than Life rule with an `N@` or `NW` neighbourhood.

use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::notation::larger_than_life::MAX_RANGE;
use super::notation::{ParseFailure, larger_than_life, number};
use super::spec::{parse_body, split_suffix};
use super::transition::{BirthSurvival, CountSet, Neighbourhood};
use super::{RuleError, RuleSpec, Tiling};
use crate::cells::Cells;
use crate::geometry::{Point, Size};

/// The largest weights that one and two hexadecimal digits can hold in `NW`, where the top bit is the sign.
const MAX_ONE_DIGIT_WEIGHT: u8 = 7;
const MAX_TWO_DIGIT_WEIGHT: u8 = 127;

/// A neighbourhood given as a picture, which can replace the neighbourhood of a birth and survival rule.
///
/// ```
/// use life_core::{Cells, CustomNeighbourhood, Point, Size};
///
/// let cross = Cells::from_points([(0, -1), (-1, 0), (1, 0), (0, 1)].map(|(x, y)| Point::new(x, y)))?;
/// let neighbours = CustomNeighbourhood::new(&cross, Size::new(3, 3).unwrap())?;
/// assert_eq!(neighbours.rule("B1/S12")?.rule().to_string(), "R1,C0,S1-2,B1,N@5A");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CustomNeighbourhood {
    range: i64,
    /// The text that follows `N` in the rulestring.
    shape: String,
    /// The sum of the weights, which is the largest count that can occur.
    size: i64,
}

impl CustomNeighbourhood {
    /// Makes a neighbourhood from a picture of size `picture`, whose middle cell is the origin of `cells`.
    ///
    /// If any state is above 1, each cell's state is its weight, including that of the middle cell. Otherwise
    /// every live cell has weight 1 and the middle cell is ignored.
    pub fn new(cells: &Cells, picture: Size) -> Result<Self, RuleError> {
        let invalid = |why| Err(RuleError::Neighbours(why));
        if picture.width().is_multiple_of(2) || picture.height().is_multiple_of(2) {
            return invalid(format!(
                "a picture of {picture} has no middle cell; add a row or a column of dead cells"
            ));
        }
        let mut range = 1;
        for extent in cells.bounds_3d().into_iter().flatten() {
            range = range.max(-extent.start).max(extent.end - 1);
        }
        if range > MAX_RANGE || cells.layers().is_some_and(|layers| layers != (0..=0)) {
            return invalid(format!(
                "the neighbours must be in one layer, and within {MAX_RANGE} cells of the middle"
            ));
        }
        // `None` if no state is above 1.
        let max_weight = cells.highest_state_at_least(2);
        let counted = cells.states().filter(|&(point, _)| max_weight.is_some() || point != Point::default());
        let neighbourhood =
            Neighbourhood::weighted(counted.map(|(point, state)| (point.into(), state.into())));
        if neighbourhood.size() == 0 {
            return invalid("the picture has no live cell but the middle one".into());
        }
        let shape = match max_weight {
            None => format_bitmap(&neighbourhood, range),
            Some(weight) if weight <= MAX_ONE_DIGIT_WEIGHT => format_weights(&neighbourhood, range, 1),
            Some(weight) if weight <= MAX_TWO_DIGIT_WEIGHT => format_weights(&neighbourhood, range, 2),
            Some(_) => return invalid(format!("the most that a cell can weigh is {MAX_TWO_DIGIT_WEIGHT}")),
        };
        Ok(Self { range, shape, size: neighbourhood.size() })
    }

    /// Combines this neighbourhood with the birth and survival counts of `text`, a rulestring or a name. Write
    /// counts above 8 in comma-separated lists, as in `B3,9-12/S2,10`.
    pub fn rule(&self, text: &str) -> Result<RuleSpec, RuleError> {
        let (body, suffix) = split_suffix(text.trim());
        let (BirthSurvival { birth, survival, states }, tiling, note) = match parse_body(body) {
            Ok((rule, note)) => {
                let why =
                    "with other neighbours, a rule must be counts for birth and survival, such as B3/S23";
                (rule.counts.ok_or_else(|| RuleError::invalid(body, why))?, rule.tiling, note)
            }
            Err(error) => {
                (parse_large_counts(&body.to_ascii_uppercase()).ok_or(error)?, Tiling::Square, None)
            }
        };
        let tiling_letter = match tiling {
            Tiling::Square => "",
            Tiling::Hexagonal => "H",
            Tiling::Triangular => "L",
            _ => {
                return Err(RuleError::invalid(
                    body,
                    "other neighbours are for squares, hexagons and triangles",
                ));
            }
        };
        // Counts that cannot occur have no effect, but Larger than Life notation rejects them.
        let [birth, survival] =
            [birth, survival].map(|counts| counts.within(0..=self.size).format_ranges("-", 2).join(","));
        let rulestring =
            format!("R{},C{states},S{survival},B{birth},N{}{tiling_letter}", self.range, self.shape);
        match larger_than_life::parse(&rulestring) {
            Ok(definition) => RuleSpec::new(definition, suffix, note),
            Err(ParseFailure::Invalid(why)) => Err(RuleError::invalid(body, why)),
            Err(ParseFailure::NoMatch) => {
                Err(RuleError::invalid(body, "it cannot be written as a rulestring with this neighbourhood"))
            }
        }
    }
}

/// Writes `@` and one bit per cell in reading order, without the middle cell, in hexadecimal.
fn format_bitmap(neighbourhood: &Neighbourhood, range: i64) -> String {
    let offsets = Neighbourhood::offsets_within([range, range, 0]).filter(|&offset| offset != [0; 3]);
    let bits: Vec<_> = offsets.map(|offset| neighbourhood.weight(0, offset)).collect();
    let mut text = "@".to_owned();
    for nibble in bits.chunks(4) {
        let digit = nibble.iter().fold(0, |digit, bit| 2 * digit + bit);
        text += &format!("{digit:X}");
    }
    text
}

/// Writes `W` and the weight of each cell in reading order, in `digits` hexadecimal digits each.
fn format_weights(neighbourhood: &Neighbourhood, range: i64, digits: usize) -> String {
    let mut text = "W".to_owned();
    for offset in Neighbourhood::offsets_within([range, range, 0]) {
        text += &format!("{:0digits$X}", neighbourhood.weight(0, offset));
    }
    text
}

/// Parses counts that are too large for B/S notation: `B3,9-12/S2,10` or `B39/S2`, with an optional number of states.
fn parse_large_counts(text: &str) -> Option<BirthSurvival> {
    let states = opt(preceded((char('/'), opt(one_of("CG"))), number));
    let parsed: IResult<_, _> = all_consuming((
        preceded(char('B'), larger_than_life::list),
        preceded((char('/'), char('S')), larger_than_life::list),
        states,
    ))
    .parse(text);
    let (_, (birth, survival, states)) = parsed.ok()?;
    let states = states.unwrap_or(2).try_into().ok()?;
    if text.contains([',', '-']) {
        return Some(BirthSurvival {
            birth: CountSet::new(birth),
            survival: CountSet::new(survival),
            states,
        });
    }
    // With no separators, each digit is a count.
    let digits = |list: &str| list.chars().filter_map(|c| c.to_digit(10)).map(i64::from).collect();
    let mut lists = text.split('/');
    Some(BirthSurvival { birth: digits(lists.next()?), survival: digits(lists.next()?), states })
}
