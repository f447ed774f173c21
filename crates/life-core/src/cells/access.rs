//! Reads and writes single cells, and reads rows of them.

use std::ops::Range;

use super::{Cells, Word, occupied, state_in};
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_WORDS};

impl Cells {
    /// The state of the cell at `point`, which is 0 for a dead cell. Takes logarithmic time.
    pub fn state_at(&self, point: Point) -> u8 {
        if !point.is_within_limits() {
            return 0;
        }
        state_in(&self.words[self.stack_range(point)], (point.x & 63) as u32)
    }

    /// Sets the cell at `point` to `state`, where 0 is dead. After an error the cells are unchanged.
    ///
    /// Each call takes time in proportion to the size of the pattern, so use [`from_states`](Self::from_states) to
    /// build a large one.
    ///
    /// ```
    /// use life_core::{Cells, Point};
    ///
    /// let mut cells = Cells::default();
    /// cells.set_state(Point::new(3, -4), 2)?;
    /// assert_eq!(cells.state_at(Point::new(3, -4)), 2);
    /// assert_eq!(cells.state_at(Point::new(0, 0)), 0);
    /// # Ok::<(), life_core::LimitError>(())
    /// ```
    pub fn set_state(&mut self, point: Point, state: u8) -> Result<(), LimitError> {
        if !point.is_within_limits() {
            return Err(LimitError::Coordinate);
        }
        let range = self.stack_range(point);
        let column = point.x & 63;
        let mut stack = Vec::new();
        for plane in 0..u8::BITS as u8 {
            let old_word = self.words[range.clone()].iter().find(|word| word.plane == plane);
            let other_cells = old_word.map_or(0, |word| word.bits) & !(1 << column);
            let bits = other_cells | u64::from(state >> plane & 1) << column;
            if bits != 0 {
                stack.push(Word { x: point.x & !63, y: point.y, z: point.z as i32, bits, plane });
            }
        }
        if self.words.len() - range.len() + stack.len() > MAX_WORDS {
            return Err(LimitError::Cells);
        }
        self.words.splice(range, stack);
        *self = Self::from_sorted_words(std::mem::take(&mut self.words))?;
        Ok(())
    }

    /// The live cells of a range of rows in layer 0, 64 at a time, which is far faster than [`runs`](Self::runs) for a
    /// dense pattern. Bit `i` of each word is the cell `i` columns right of the point, whose x is a multiple of 64.
    ///
    /// ```
    /// use life_core::{Cells, Point};
    ///
    /// let cells = Cells::from_points([Point::new(65, 0), Point::new(66, 0), Point::new(0, 1)])?;
    /// assert_eq!(Vec::from_iter(cells.live_words(0..1)), [(Point::new(64, 0), 0b110)]);
    /// # Ok::<(), life_core::LimitError>(())
    /// ```
    pub fn live_words(&self, rows: Range<i64>) -> impl Iterator<Item = (Point, u64)> + '_ {
        let row_start = |y| self.words.partition_point(|word| (word.z, word.y) < (0, y));
        let words = self.words.get(row_start(rows.start)..row_start(rows.end)).unwrap_or_default();
        let stacks = words.chunk_by(|a, b| (a.y, a.x) == (b.y, b.x));
        stacks.map(|stack| (Point::new(stack[0].x, stack[0].y), occupied(stack)))
    }

    /// The indices of the stack that holds `point`. If there is none, the empty range where it would be inserted.
    fn stack_range(&self, point: Point) -> Range<usize> {
        let wanted = (point.z, point.y, point.x & !63);
        let position = |word: &Word| (i64::from(word.z), word.y, word.x);
        let start = self.words.partition_point(|word| position(word) < wanted);
        let end = self.words.partition_point(|word| position(word) <= wanted);
        start..end
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::config;

    proptest! {
        #![proptest_config(config(50))]

        #[test]
        fn setting_cells_one_by_one_agrees_with_building_them_at_once(
            changes in prop::collection::vec(
                ([-2_i64..2, -1_i64..1, -1_i64..1], prop_oneof![Just(0_u8), any::<u8>()]),
                0..60,
            ),
        ) {
            let mut cells = Cells::default();
            let mut states = BTreeMap::new();
            for (point, state) in changes {
                let old_state = states.insert(point, state).unwrap_or(0);
                prop_assert_eq!(cells.state_at(point.into()), old_state);
                cells.set_state(point.into(), state).unwrap();
                let expected = Cells::from_states(states.iter().map(|(&point, &state)| (point.into(), state)));
                prop_assert_eq!(&cells, &expected.unwrap());
            }
        }
    }

    #[test]
    fn a_point_beyond_the_limits_is_dead_and_cannot_be_set() {
        let mut cells = Cells::from_points([Point::default()]).unwrap();
        for point in [Point::new(i64::MIN, 0), Point::new_3d(0, 0, 1 << 32)] {
            assert_eq!(cells.state_at(point), 0);
            assert_eq!(cells.set_state(point, 1), Err(LimitError::Coordinate));
        }
        assert_eq!(cells.population(), 1);
    }
}
