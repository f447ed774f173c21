//! A neighbourhood that is given as a picture, and the rule strings that come of it.

use nom::character::complete::{char, one_of};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::notation::{ParseFailure, larger_than_life, number};
use super::spec::{parse_body, split_suffix};
use super::transition::{CountSet, Decay, Neighbourhood};
use super::{RuleError, RuleSpec, Tiling};
use crate::cells::Cells;
use crate::geometry::Size;

/// A picture of the cells that a cell counts, to be used with an ordinary rule of birth and survival.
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
    /// What follows the `N` of a rule string.
    shape: String,
    size: i64,
}

impl CustomNeighbourhood {
    /// `cells` are the neighbours of the cell at the origin, which is the middle of a picture of this size.
    ///
    /// If any state is above 1, states are weights, that of the middle cell too. Otherwise that cell is only
    /// a mark, and is not counted.
    pub fn new(cells: &Cells, picture: Size) -> Result<Self, RuleError> {
        let refuse = |why| Err(RuleError::Neighbours(why));
        if picture.width().is_multiple_of(2) || picture.height().is_multiple_of(2) {
            return refuse(format!(
                "a picture of {picture} has no middle cell; add a row or a column of dead cells"
            ));
        }
        let range = cells
            .bounds_3d()
            .into_iter()
            .flatten()
            .map(|side| (-side.start).max(side.end - 1))
            .fold(1, i64::max);
        if range > 500 || cells.layers().is_some_and(|layers| layers != (0..=0)) {
            return refuse("they must be in one layer, and within 500 cells of the middle".into());
        }
        let heaviest = cells.state_from(2);
        let counted = cells.states().filter(|&(point, _)| heaviest.is_some() || point != Default::default());
        let neighbourhood =
            Neighbourhood::weighted(counted.map(|(point, state)| (point.into(), state.into())));
        if neighbourhood.size() == 0 {
            return refuse("the picture has no live cell but the middle one".into());
        }
        let square = Neighbourhood::offsets_within([range, range, 0]);
        let weight = |offset| neighbourhood.weight(0, offset);
        let shape = match heaviest {
            None => {
                let bits: Vec<_> = square.filter(|&offset| offset != [0; 3]).map(weight).collect();
                let digit = |bits: &[i64]| format!("{:X}", bits.iter().fold(0, |digit, bit| 2 * digit + bit));
                format!("@{}", bits.chunks(4).map(digit).collect::<String>())
            }
            Some(..8) => square.fold("W".to_owned(), |text, offset| text + &format!("{:X}", weight(offset))),
            Some(..128) => {
                square.fold("W".to_owned(), |text, offset| text + &format!("{:02X}", weight(offset)))
            }
            Some(_) => return refuse("the most that a cell can weigh is 127".into()),
        };
        Ok(Self { range, shape, size: neighbourhood.size() })
    }

    /// The rule that counts these neighbours and is otherwise `text`: any rule of plain birth and survival,
    /// by spelling or name. Counts above 8 go in lists, as in `B3,9-12/S2,10`.
    pub fn rule(&self, text: &str) -> Result<RuleSpec, RuleError> {
        let (body, suffix) = split_suffix(text.trim());
        let (Decay { birth, survival, states }, tiling, note) = match parse_body(body) {
            Ok((rule, note)) => {
                let why =
                    "with other neighbours, a rule must be counts for birth and survival, such as B3/S23";
                (rule.counts.ok_or_else(|| RuleError::invalid(body, why))?, rule.tiling, note)
            }
            Err(error) => (wide_counts(&body.to_ascii_uppercase()).ok_or(error)?, Tiling::Square, None),
        };
        let ending = match tiling {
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
        // A count that cannot be reached changes nothing, but may not be written.
        let [birth, survival] =
            [birth, survival].map(|counts| counts.within(0..=self.size).pieces("-", 2).join(","));
        match larger_than_life::parse(&format!(
            "R{},C{states},S{survival},B{birth},N{}{ending}",
            self.range, self.shape
        )) {
            Ok(definition) => RuleSpec::new(definition, suffix, note),
            Err(ParseFailure::Invalid(why)) => Err(RuleError::invalid(body, why)),
            Err(ParseFailure::NoMatch) => {
                Err(RuleError::invalid(body, "it has no spelling with these neighbours"))
            }
        }
    }
}

/// `B3,9-12/S2,10` or `B39/S2`, and perhaps a number of states.
fn wide_counts(text: &str) -> Option<Decay> {
    let states = opt(preceded((char('/'), opt(one_of("CG"))), number));
    let parsed: IResult<_, _> = all_consuming((
        preceded(char('B'), larger_than_life::list),
        preceded((char('/'), char('S')), larger_than_life::list),
        states,
    ))
    .parse(text);
    let (_, (birth, survival, states)) = parsed.ok()?;
    let [birth, survival] = match text.contains([',', '-']) {
        true => [birth, survival].map(CountSet::new),
        false => [0, 1].map(|part| {
            text.split('/')
                .nth(part)
                .unwrap_or_default()
                .chars()
                .filter_map(|c| c.to_digit(10))
                .map(i64::from)
                .collect()
        }),
    };
    Some(Decay { birth, survival, states: states.unwrap_or(2).try_into().ok()? })
}
