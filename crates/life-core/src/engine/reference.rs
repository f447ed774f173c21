//! The reference engine: two arrays and a loop over every cell.
//!
//! Every other engine is tested against this one, so it is kept simple and not fast. Each cell is one byte, stored
//! row by row and layer by layer, and the rule's transition gives its next state. The array covers the whole of a
//! bounded axis. On an unbounded axis it covers the live cells plus the rule's range, and is rebuilt each generation.

use super::Engine;
use crate::cells::Cells;
use crate::geometry::{Box3, Point};
use crate::limits::{LimitError, MAX_BOX_CELLS};
use crate::rule::{GridAxis, Rule};

#[derive(Clone)]
pub(super) struct Reference {
    rule: Rule,
    axes: [GridAxis; 3],
    generation: u64,
    /// The box of the grid that `states` covers.
    bounds: Box3,
    states: Vec<u8>,
}

impl Reference {
    pub(super) fn new(rule: &Rule, generation: u64, cells: &Cells) -> Result<Self, LimitError> {
        let live = cells.bounds_3d().unwrap_or([0..1, 0..1, 0..1]);
        let radii = rule.schedule().radii();
        let within_range = [0, 1, 2].map(|axis| live[axis].start - radii[axis]..live[axis].end + radii[axis]);
        let bounds = rule.grid().bounds_3d_or(&within_range);
        let cell_count =
            bounds.iter().map(|side| (side.end - side.start) as u128).fold(1, u128::saturating_mul);
        if cell_count > MAX_BOX_CELLS {
            return Err(LimitError::ReferenceArea);
        }
        let states = vec![0; cell_count as usize];
        let mut engine = Self { rule: rule.clone(), axes: rule.grid().axes(), generation, bounds, states };
        for (point, state) in cells.states() {
            if let Some(index) = engine.index(point) {
                engine.states[index] = state;
            }
        }
        Ok(engine)
    }

    /// The index in `states` of a point, after wrapping round the grid. `None` if the point is outside the array.
    #[inline]
    fn index(&self, point: Point) -> Option<usize> {
        let point = self.rule.grid().twist().map_or(point, |twist| twist.locate(point));
        let mut index = 0;
        for (axis, position) in [(2, point.z), (1, point.y), (0, point.x)] {
            let side = &self.bounds[axis];
            let position = self.axes[axis].locate(position).filter(|position| side.contains(position))?;
            index = index * (side.end - side.start) + position - side.start;
        }
        Some(index as usize)
    }

    /// The position of every cell, in the order of `states`.
    fn points(&self) -> impl Iterator<Item = Point> {
        let [columns, rows, layers] = &self.bounds;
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
