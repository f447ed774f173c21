//! Sorts runs of cells into groups that are near one another, in space or over time.

use crate::cells::{Builder, Cells, Run};
use crate::limits::LimitError;

/// Cells this near are neighbours.
pub(super) const TOUCHING: i64 = 1;

/// Cells this near have a neighbour in common. Further apart, they cannot affect one another.
pub(super) const NEAR: i64 = 2;

/// The runs of a series of generations, in sets that only ever merge.
#[derive(Default)]
pub(super) struct Groups {
    runs: Vec<Run>,
    /// Where each generation's runs begin.
    starts: Vec<usize>,
    /// For each run, an earlier one of its group, or itself.
    parents: Vec<usize>,
}

impl Groups {
    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.starts.clear();
        self.parents.clear();
    }

    /// Adds a generation. Its runs join one another within `reach`, and the runs that they came from.
    pub(super) fn push(&mut self, cells: &Cells, reach: i64) {
        let start = self.runs.len();
        self.runs.reserve(2 * cells.words().len());
        cells.runs().for_each(|run| self.runs.push(run));
        self.parents.extend(start..self.runs.len());
        let mut first = start;
        for index in start..self.runs.len() {
            while self.runs[first].start.y < self.runs[index].start.y - reach {
                first += 1;
            }
            self.join_near(index, first..index, reach);
        }
        if let Some(&(mut first)) = self.starts.last() {
            for index in start..self.runs.len() {
                let y = self.runs[index].start.y;
                first += self.runs[first..start].iter().take_while(|run| run.start.y < y - TOUCHING).count();
                let count =
                    self.runs[first..start].iter().take_while(|run| run.start.y <= y + TOUCHING).count();
                self.join_near(index, first..first + count, TOUCHING);
            }
        }
        self.starts.push(start);
    }

    /// Joins each run of the last generation, which must repeat the first, with its twin there.
    pub(super) fn close_cycle(&mut self) {
        let start = self.starts.last().copied().unwrap_or(0);
        (start..self.runs.len()).for_each(|index| self.join(index - start, index));
    }

    /// Numbers the groups from 0, in the order of their first runs. Nothing may be added after this.
    pub(super) fn label(&mut self) -> usize {
        let mut count = 0;
        for index in 0..self.parents.len() {
            let parent = self.parents[index];
            self.parents[index] = if parent == index { count } else { self.parents[parent] };
            count += usize::from(parent == index);
        }
        count
    }

    /// The runs of one generation, each with its label.
    pub(super) fn labelled(&self, generation: usize) -> impl Iterator<Item = (usize, Run)> + Clone {
        let range =
            self.starts[generation]..self.starts.get(generation + 1).copied().unwrap_or(self.runs.len());
        self.parents[range.clone()].iter().copied().zip(self.runs[range].iter().copied())
    }

    /// The cells of one generation whose labels are wanted.
    pub(super) fn cells(
        &self,
        generation: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Cells, LimitError> {
        cells_of(self.labelled(generation).filter(|&(label, _)| wanted(label)).map(|(_, run)| run))
    }

    fn join_near(&mut self, index: usize, others: std::ops::Range<usize>, reach: i64) {
        let Run { start, length, .. } = self.runs[index];
        // Whether two runs are near is a coin toss, so the answers are gathered before any is acted on.
        for first in others.clone().step_by(64) {
            let mut near = self.runs[first..others.end.min(first + 64)].iter().rfold(0_u64, |near, run| {
                near << 1
                    | u64::from(
                        (run.start.x < start.x + length as i64 + reach)
                            & (start.x < run.start.x + run.length as i64 + reach),
                    )
            });
            while near != 0 {
                self.join(index, first + near.trailing_zeros() as usize);
                near &= near - 1;
            }
        }
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}

pub(super) fn cells_of(runs: impl Iterator<Item = Run>) -> Result<Cells, LimitError> {
    let mut cells = Builder::default();
    runs.into_iter().try_for_each(|run| cells.put_run(run.start, run.length))?;
    cells.finish()
}
