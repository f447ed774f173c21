//! Pictures in which some cells are known and others are free.

use std::mem;
use std::str::FromStr;

use thiserror::Error;

use crate::error::MAX_CELLS;
use crate::position::Position;

/// The cells that an answer must have, as a picture of generation 0 whose first cell is the origin.
///
/// `.` is dead, `O` is live, `?` is free, and a digit is that state. A short row ends in dead cells. A line that starts
/// with `!` or `#` is a comment, except that `!z=` starts a layer. An empty line starts the next generation.
///
/// `A` and `V` are live triangles. If they point the other way than the cells at their places, the picture gets a dead
/// column on each side.
///
/// ```
/// let known: life_solve::Known = "OO..\nO???\n.???".parse()?;
/// assert_eq!(known.sides(), [4, 3, 1]);
/// # Ok::<(), life_solve::ParseKnownError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Known {
    /// The rows of each layer of each generation. A free cell is `None`.
    generations: Vec<Vec<Layer>>,
    sides: Position,
}

type Layer = Vec<Vec<Option<u8>>>;

/// The text is not a picture of [`Known`] cells.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseKnownError {
    /// A character is not a cell. A space is none either, since it could be a dead cell or a separator.
    #[error(
        "line {line}, column {column}: {found:?} is not a cell; expected . for dead, O for live or ? for free"
    )]
    Mark {
        /// The line, counted from 1.
        line: usize,
        /// The column, counted from 1.
        column: usize,
        /// The character.
        found: char,
    },
    /// The pictures differ in their number of rows or layers.
    #[error(
        "the pictures differ in height; an empty line starts the next generation, so write an empty row with dots"
    )]
    Height,
    /// Two triangles point in ways that their places rule out.
    #[error("line {0}: triangles point up and down in turn, and those of this picture do not")]
    Triangles(usize),
    /// The text has no row.
    #[error("there is no picture")]
    Empty,
    /// The pictures have too many cells.
    #[error("the pictures pass the limit of {MAX_CELLS} cells")]
    Size,
}

impl Known {
    /// The width, height and depth of the picture.
    pub fn sides(&self) -> [u64; 3] {
        self.sides.map(|side| side as u64)
    }

    /// The position, generation and state of each cell that is not free, by generations and then in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Position, i64, u8)> {
        let positions = life_core::geometry::Cuboid::at_origin(self.sides).positions();
        self.generations.iter().zip(0..).flat_map(move |(layers, generation)| {
            positions.clone().filter_map(move |position @ [x, y, z]| {
                let state = layers[z as usize][y as usize].get(x as usize).copied().unwrap_or(Some(0))?;
                Some((position, generation, state))
            })
        })
    }
}

/// A line such as `#..#` is a row in the wrong mark, and must not be skipped as a comment.
fn is_row(line: &&str) -> bool {
    let line = line.trim();
    let is_in_hashes = line.len() > 1 && line.chars().all(|mark| "#.?".contains(mark));
    is_in_hashes || !line.is_empty() && !line.starts_with(['!', '#'])
}

fn parse_row(text: &str, indent: usize, line: usize) -> Result<Vec<Option<u8>>, ParseKnownError> {
    let cell = |(found, column): (char, usize)| match found {
        '?' => Ok(None),
        '.' => Ok(Some(0)),
        'O' | 'o' | '*' | 'A' | 'V' => Ok(Some(1)),
        '0'..='9' => Ok(Some(found as u8 - b'0')),
        _ => Err(ParseKnownError::Mark { line, column, found }),
    };
    text.trim_end().chars().zip(1..).skip(indent).map(cell).collect()
}

impl FromStr for Known {
    type Err = ParseKnownError;

    fn from_str(text: &str) -> Result<Self, ParseKnownError> {
        let indent_of = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
        let indent = text.lines().filter(is_row).map(indent_of).min().ok_or(ParseKnownError::Empty)?;
        let (mut generations, mut layers, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_turned = None;
        for (line, number) in text.lines().chain([""]).zip(1..) {
            let ends_generation = line.trim().is_empty();
            if is_row(&line) {
                let cells = line.chars().skip(indent).zip(rows.len()..);
                let mut turns = cells
                    .filter(|(mark, _)| "AV".contains(*mark))
                    .map(|(mark, sum)| (mark == 'A') == (sum % 2 == 0));
                if turns.any(|own| *is_turned.get_or_insert(own) != own) {
                    return Err(ParseKnownError::Triangles(number));
                }
                rows.push(parse_row(line, indent, number)?);
            } else if (ends_generation || line.trim_start().starts_with("!z=")) && !rows.is_empty() {
                layers.push(mem::take(&mut rows));
            }
            if ends_generation && !layers.is_empty() {
                generations.push(mem::take(&mut layers));
            }
        }
        let (depth, height) = (generations[0].len(), generations[0][0].len());
        if generations.iter().any(|own| own.len() != depth || own.iter().any(|rows| rows.len() != height)) {
            return Err(ParseKnownError::Height);
        }
        let mut width = generations.iter().flatten().flatten().map(Vec::len).max().unwrap_or_default();
        if is_turned == Some(true) {
            generations.iter_mut().flatten().flatten().for_each(|row| row.insert(0, Some(0)));
            width += 2;
        }
        if [width, height, depth].into_iter().fold(generations.len(), usize::saturating_mul)
            > MAX_CELLS as usize
        {
            return Err(ParseKnownError::Size);
        }
        Ok(Self { generations, sides: [width, height, depth].map(|side| side as i64) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str) -> Vec<(Position, i64, u8)> {
        text.parse::<Known>().unwrap().cells().collect()
    }

    #[test]
    fn a_pasted_picture_reads_like_a_clean_one() {
        let clean = cells("O?\n2.");
        assert_eq!(clean, [([0, 0, 0], 0, 1), ([0, 1, 0], 0, 2), ([1, 1, 0], 0, 0)]);
        assert_eq!(cells("\n!Name: x\n\n    *? \r\n    2\r\n\r\n\r\n"), clean);
    }

    #[test]
    fn triangles_keep_their_direction() {
        assert_eq!(cells("VA\nA?"), cells("OO\nO?"));
        assert_eq!(cells("AV\nV?"), cells(".OO.\n.O?."));
    }

    #[test]
    fn layers_and_generations_follow_one_another() {
        let expected = [([0, 0, 1], 0, 1), ([0, 0, 0], 1, 0)];
        assert_eq!(cells("!z=0\n?\n!z=1\nO\n\n!z=0\n.\n!z=1\n?"), expected);
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        let error = |text: &str| text.parse::<Known>().unwrap_err();
        assert_eq!(error("OO\n O"), ParseKnownError::Mark { line: 2, column: 1, found: ' ' });
        assert_eq!(error("OO\nOO\n\n??"), ParseKnownError::Height);
        assert_eq!(error("##.\n???"), ParseKnownError::Mark { line: 1, column: 1, found: '#' });
        assert_eq!(error("AV\nAV"), ParseKnownError::Triangles(2));
        assert_eq!(error("!only a comment"), ParseKnownError::Empty);
        assert_eq!(error(&format!("{}{}", "?".repeat(999), "\n.".repeat(999))), ParseKnownError::Size);
    }
}
