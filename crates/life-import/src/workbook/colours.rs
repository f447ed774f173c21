//! Writes out the cells that a sheet only draws: live cells as colours, and the edges of a board as borders.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use life_core::format::{ReadErrorKind, Warning, WarningKind};

use super::{MAX_CELLS, Position, Sheet};
use crate::image::means_dark;

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const WHITE: Colour = [u8::MAX; 3];

/// What the formatting of a cell shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    /// `None` for no fill or a white one.
    pub(super) fill: Option<Colour>,
    /// Whether there is a border at the top, on the left, at the bottom and on the right.
    pub(super) borders: [bool; 4],
}

/// The rows and the columns inside a closed border.
struct Frame([Range<u32>; 2]);

impl Frame {
    fn cells(&self) -> impl Iterator<Item = Position> + Clone + use<> {
        let [rows, columns] = self.0.clone();
        rows.flat_map(move |y| columns.clone().map(move |x| (y, x)))
    }

    fn area(&self) -> u64 {
        self.0.iter().map(|side| side.len() as u64).product()
    }
}

/// The largest rectangles that have a border all round. Either of the cells beside a line may carry it.
fn frames(looks: &BTreeMap<Position, Look>) -> Vec<Frame> {
    let has = |position, side: usize| looks.get(&position).is_some_and(|look| look.borders[side]);
    let has_top = |y: u32, x| has((y, x), 0) || y > 0 && has((y - 1, x), 2);
    let has_left = |y, x: u32| has((y, x), 1) || x > 0 && has((y, x - 1), 3);
    let mut frames = Vec::new();
    let mut room = MAX_CELLS;
    for &(top, left) in looks.keys() {
        let goes_on = left > 0 && has_top(top, left - 1) || top > 0 && has_left(top - 1, left);
        if goes_on || !has_top(top, left) || !has_left(top, left) {
            continue;
        }
        let bottom = (top..u32::MAX).find(|&y| !has_left(y, left)).unwrap_or(top);
        let right = (left..u32::MAX).find(|&x| !has_top(top, x)).unwrap_or(left);
        let is_closed =
            (top..bottom).all(|y| has_left(y, right)) && (left..right).all(|x| has_top(bottom, x));
        let frame = Frame([top..bottom, left..right]);
        if let Some(rest) = room.checked_sub(frame.area()).filter(|_| is_closed && frame.area() > 1) {
            room = rest;
            frames.push(frame);
        }
    }
    frames
}

impl Sheet {
    fn fill(&self, position: Position) -> Option<Colour> {
        self.looks.get(&position)?.fill
    }

    /// A frame without its first row and column, if those hold labels.
    fn without_labels(&self, Frame([mut rows, mut columns]): Frame) -> Frame {
        let are_labels = |line: &mut dyn Iterator<Item = Position>| {
            let values: Option<Vec<_>> = line.skip(1).map(|position| self.values.get(&position)).collect();
            values
                .is_some_and(|values| values.len() > 2 && BTreeSet::from_iter(&values).len() == values.len())
        };
        let has_column_labels = are_labels(&mut columns.clone().map(|x| (rows.start, x)));
        columns.start += u32::from(are_labels(&mut rows.clone().map(|y| (y, columns.start))));
        rows.start += u32::from(has_column_labels);
        Frame([rows, columns])
    }

    /// Whether some square of four cells is written in 0 and 1.
    fn has_written_board(&self) -> bool {
        let is_digit =
            |position| self.values.get(&position).is_some_and(|value| ["0", "1"].contains(&&**value));
        let square = |(y, x): Position| Frame([y..y.saturating_add(2), x..x.saturating_add(2)]);
        self.values.keys().any(|&corner| square(corner).cells().all(is_digit))
    }

    /// Writes the dead cells of each frame that holds only one mark, and all the cells of each that holds only
    /// colours. `live` is the user's word for the live cells.
    pub(super) fn write_out_frames(&mut self, live: Option<&str>) -> Result<Option<Warning>, ReadErrorKind> {
        let mut blank = Vec::new();
        let mut marked = None;
        let has_written_board = !self.looks.is_empty() && self.has_written_board();
        for frame in frames(&self.looks) {
            let frame = self.without_labels(frame);
            let marks: BTreeSet<_> =
                frame.cells().filter_map(|cell| Some(self.values.get(&cell)?.to_lowercase())).collect();
            let is_thin = frame.0.iter().any(|side| side.len() < 2);
            let dead = match Vec::from_iter(&marks)[..] {
                _ if is_thin => continue,
                [] => {
                    blank.push(frame);
                    continue;
                }
                [mark] if ["1", "true"].contains(&mark.as_str()) => "0",
                [mark]
                    if mark.chars().count() == 1
                        && !mark.contains(|c: char| c.is_numeric() || ".-".contains(c)) =>
                {
                    "."
                }
                _ => continue,
            };
            frame.cells().for_each(|cell| _ = self.values.entry(cell).or_insert(dead.into()));
            marked = Some((dead, frame.area()));
        }
        // An empty frame of the same size as a marked one is a board whose cells have all died.
        if let Some((dead, area)) = marked {
            let cells = blank.iter().filter(|frame| frame.area() == area).flat_map(Frame::cells);
            self.values.extend(cells.map(|cell| (cell, dead.into())));
            return Ok(None);
        }
        // Any other frame is a box to write in, or decoration, unless some frame has a pattern of colours.
        let fills = |frame: &Frame| BTreeSet::from_iter(frame.cells().map(|cell| self.fill(cell)));
        let patterned: Vec<_> =
            blank.iter().filter(|frame| !has_written_board && fills(frame).len() > 1).collect();
        let mut palette =
            Vec::from_iter(BTreeSet::from_iter(patterned.iter().flat_map(|frame| fills(frame))));
        palette.sort_by_key(|fill| fill.unwrap_or(WHITE).map(u32::from).iter().sum::<u32>());
        let is_dark_live = live.and_then(means_dark);
        let (live, is_guess) = match palette[..] {
            [] => return Ok(None),
            [_, light] if is_dark_live == Some(false) => (light, false),
            [dark, light] => (dark, light.is_some() && is_dark_live.is_none()),
            _ => {
                return Err(ReadErrorKind::Syntax(
                    "the cells of the boards have more than two colours".into(),
                ));
            }
        };
        let areas: BTreeSet<_> = patterned.iter().map(|frame| frame.area()).collect();
        for cell in blank.iter().filter(|frame| areas.contains(&frame.area())).flat_map(Frame::cells) {
            self.values.insert(cell, if self.fill(cell) == live { "1" } else { "0" }.into());
        }
        let message = "either the `dark` or the `light` cells could be live; read the dark ones as live";
        Ok(is_guess.then(|| Warning::new(WarningKind::GuessedLiveMark, message.into())))
    }

    /// Writes 1 in the empty cells that are coloured, if they have one colour that no cell with a value has.
    pub(super) fn write_out_colours(&mut self) -> bool {
        let taken: BTreeSet<_> = self.values.keys().filter_map(|&cell| self.fill(cell)).collect();
        let fills = self.looks.iter().filter_map(|(&cell, look)| Some((cell, look.fill?)));
        let live: Vec<_> = fills.filter(|(_, fill)| !taken.contains(fill)).collect();
        let is_pattern = live.len() > 1 && live.iter().all(|&(_, fill)| fill == live[0].1);
        self.values.extend(live.iter().filter(|_| is_pattern).map(|&(cell, _)| (cell, "1".into())));
        is_pattern
    }
}
