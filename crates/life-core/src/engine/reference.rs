//! The textbook engine: two arrays and a double loop.
//!
//! It is the oracle that every fast path is tested against, so it stays plain. A cell is one
//! `bool`, row by row. A bounded grid is held whole. On the infinite plane the array is laid anew
//! for each generation over the live cells and one cell around them, as far as births can reach.

use std::mem;

use super::Engine;
use crate::cells::Cells;
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_BOX_CELLS};
use crate::rule::{Grid, Totalistic, Transition};

const NEIGHBOURS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone)]
pub(super) struct Reference {
    rule: Totalistic,
    grid: Grid,
    corner: Point,
    width: i64,
    height: i64,
    now: Vec<bool>,
    next: Vec<bool>,
}

impl Reference {
    pub(super) fn new(transition: Transition, grid: Grid, cells: &Cells) -> Result<Self, LimitError> {
        let Transition::Totalistic(rule) = transition;
        let corner = Point::default();
        let mut engine = Self { rule, grid, corner, width: 0, height: 0, now: vec![], next: vec![] };
        engine.lay_out(cells)?;
        Ok(engine)
    }

    fn lay_out(&mut self, cells: &Cells) -> Result<(), LimitError> {
        let border = i64::from(self.grid == Grid::Infinite);
        let rect = self.grid.bounds().or(cells.bounds()).unwrap_or_default();
        if rect.size().area() > MAX_BOX_CELLS {
            return Err(LimitError::ReferenceArea);
        }
        let (first, last) = (rect.corner(), rect.last());
        self.corner = Point::new(first.x - border, first.y - border);
        self.width = last.x - first.x + 1 + 2 * border;
        self.height = last.y - first.y + 1 + 2 * border;
        self.now = vec![false; (self.width * self.height) as usize];
        self.next = self.now.clone();
        for point in cells.points() {
            let index = self.index(point.x - self.corner.x, point.y - self.corner.y);
            self.now[index] = true;
        }
        Ok(())
    }

    fn index(&self, x: i64, y: i64) -> usize {
        (y * self.width + x) as usize
    }

    fn is_alive(&self, x: i64, y: i64) -> bool {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            return self.now[self.index(x, y)];
        }
        match self.grid {
            Grid::Torus(_) => self.is_alive(x.rem_euclid(self.width), y.rem_euclid(self.height)),
            Grid::Plane(_) | Grid::Infinite => false,
        }
    }

    fn step_once(&mut self) {
        for y in 0..self.height {
            for x in 0..self.width {
                let neighbours = NEIGHBOURS.iter().filter(|(dx, dy)| self.is_alive(x + dx, y + dy)).count();
                let index = self.index(x, y);
                self.next[index] = self.rule.next(self.now[index], neighbours);
            }
        }
        mem::swap(&mut self.now, &mut self.next);
    }
}

impl Engine for Reference {
    fn step(&mut self, generations: u64) -> Result<(), LimitError> {
        for _ in 0..generations {
            self.step_once();
            if self.grid == Grid::Infinite {
                self.lay_out(&self.cells()?)?;
            }
        }
        Ok(())
    }

    fn population(&self) -> u64 {
        self.now.iter().filter(|&&alive| alive).count() as u64
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn cells(&self) -> Result<Cells, LimitError> {
        let places = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        let live = places.filter(|&(x, y)| self.is_alive(x, y));
        Cells::from_points(live.map(|(x, y)| Point::new(self.corner.x + x, self.corner.y + y)))
    }
}
