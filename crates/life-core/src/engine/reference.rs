//! The textbook engine: two arrays and a loop over every cell.
//!
//! It is the oracle that every fast path is tested against, so it stays plain. A cell is one byte, row by
//! row and layer by layer, and its next state is whatever the rule's transition says. A bounded axis is
//! held whole. Along an open one the array is laid anew for each generation over the live cells and as
//! far around them as births can reach.

use super::Engine;
use crate::cells::Cells;
use crate::geometry::{Box3, Point};
use crate::limits::{LimitError, MAX_BOX_CELLS};
use crate::rule::{GridAxis, Rule};

#[derive(Clone)]
pub(super) struct Reference {
    rule: Rule,
    spans: [GridAxis; 3],
    generation: u64,
    volume: Box3,
    states: Vec<u8>,
}

impl Reference {
    pub(super) fn new(rule: &Rule, generation: u64, cells: &Cells) -> Result<Self, LimitError> {
        let (live, reach) = (cells.bounds_3d().unwrap_or([0..1, 0..1, 0..1]), rule.schedule().radii());
        let around = [0, 1, 2].map(|axis| live[axis].start - reach[axis]..live[axis].end + reach[axis]);
        let volume = rule.grid().volume_or(&around);
        let size =
            volume.iter().fold(1_u128, |size, side| size.saturating_mul((side.end - side.start) as u128));
        if size > MAX_BOX_CELLS {
            return Err(LimitError::ReferenceArea);
        }
        let states = vec![0; size as usize];
        let mut engine = Self { rule: rule.clone(), spans: rule.grid().axes(), generation, volume, states };
        for (point, state) in cells.states() {
            if let Some(index) = engine.index(point) {
                engine.states[index] = state;
            }
        }
        Ok(engine)
    }

    /// Where the cell that is seen at a point is stored, unless it is beyond a wall or outside the array.
    #[inline]
    fn index(&self, point: Point) -> Option<usize> {
        let (mut index, point) = (0, self.rule.grid().twist().map_or(point, |twist| twist.locate(point)));
        for (axis, place) in [(2, point.z), (1, point.y), (0, point.x)] {
            let side = &self.volume[axis];
            let place = self.spans[axis].locate(place).filter(|place| side.contains(place))?;
            index = index * (side.end - side.start) + place - side.start;
        }
        Some(index as usize)
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let [columns, rows, layers] = &self.volume;
        layers.clone().flat_map(move |z| {
            rows.clone().flat_map(move |y| columns.clone().map(move |x| Point::new_3d(x, y, z)))
        })
    }
}

impl Engine for Reference {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        for _ in 0..generations {
            let transition = self.rule.schedule().at(self.generation);
            let state_at = |point| self.index(point).map_or(0, |index| self.states[index]);
            self.states = self
                .points()
                .map(|point| transition.next(point, |offset| state_at(point.plus(offset.into()))))
                .collect();
            self.generation = self.generation.wrapping_add(1);
            if self.rule.grid().size().is_none() {
                *self = Self::new(&self.rule, self.generation, &self.cells()?)?;
            }
        }
        Ok(())
    }

    fn population(&self) -> u64 {
        self.states.iter().filter(|&&state| state != 0).count() as u64
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        Cells::from_states(self.points().zip(self.states.iter().copied()).filter(|&(_, state)| state != 0))
    }
}
