//! Sorts runs of cells into groups that are near one another, in space or over time.

use crate::cells::{Cells, Run};
use crate::ending::context::RuleContext;
use crate::limits::LimitError;

/// The runs of a series of generations, in sets that only ever merge.
pub(crate) struct ClusterBuilder {
    /// How near two runs of one generation must be to join, and a run and its parent.
    reach: i64,
    range: i64,
    runs: Vec<Run>,
    /// Where each generation's runs begin.
    starts: Vec<usize>,
    /// For each run, an earlier one of its group, or itself.
    parents: Vec<usize>,
}

impl ClusterBuilder {
    /// Groups of cells that are neighbours.
    pub(crate) fn touching(context: &RuleContext) -> Self {
        let range = context.range;
        Self { reach: range, range, runs: Vec::new(), starts: Vec::new(), parents: Vec::new() }
    }

    /// Groups that cannot affect one another.
    pub(crate) fn independent(context: &RuleContext) -> Self {
        Self { reach: context.near(), ..Self::touching(context) }
    }

    /// Adds a generation. Its runs join one another, and the runs that they came from.
    pub(crate) fn push(&mut self, cells: &Cells) {
        let Self { reach, range, .. } = *self;
        let start = self.runs.len();
        self.runs.reserve(2 * cells.words().len());
        cells.runs().for_each(|run| self.runs.push(run));
        // Runs are found by their rows, so those of all layers go together.
        if cells.layers().is_some_and(|layers| layers.start() != layers.end()) {
            self.runs[start..].sort_by_key(|run| run.start.y);
        }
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
                first += self.runs[first..start].iter().take_while(|run| run.start.y < y - range).count();
                let count = self.runs[first..start].iter().take_while(|run| run.start.y <= y + range).count();
                self.join_near(index, first..first + count, range);
            }
        }
        self.starts.push(start);
    }

    /// Joins each run of the last generation, which must repeat the first, with its twin there.
    pub(crate) fn close_cycle(&mut self) {
        let start = self.starts.last().copied().unwrap_or(0);
        (start..self.runs.len()).for_each(|index| self.join(index - start, index));
    }

    /// The groups as they stand, numbered from 0 in the order of their first runs.
    pub(crate) fn finish(self) -> Clusters {
        let (mut labels, mut count) = (self.parents, 0);
        for index in 0..labels.len() {
            let parent = labels[index];
            labels[index] = if parent == index { count } else { labels[parent] };
            count += usize::from(parent == index);
        }
        Clusters { runs: self.runs, starts: self.starts, labels, count }
    }

    fn join_near(&mut self, index: usize, others: std::ops::Range<usize>, reach: i64) {
        let this = self.runs[index];
        // Whether two runs are near is a coin toss, so the answers are gathered before any is acted on.
        for first in others.clone().step_by(64) {
            let mut near = self.runs[first..others.end.min(first + 64)]
                .iter()
                .rfold(0_u64, |near, run| near << 1 | u64::from(this.is_abreast(run, reach)));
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

pub(crate) struct Clusters {
    runs: Vec<Run>,
    starts: Vec<usize>,
    /// The group of each run.
    labels: Vec<usize>,
    count: usize,
}

impl Clusters {
    /// Gives `each` every group's runs in one generation, row by row, until it says to stop.
    pub(crate) fn all(
        &self,
        generation: usize,
        mut each: impl FnMut(&mut [Run]) -> Result<bool, LimitError>,
    ) -> Result<bool, LimitError> {
        let range =
            self.starts[generation]..self.starts.get(generation + 1).copied().unwrap_or(self.runs.len());
        let (runs, labels) = (&self.runs[range.clone()], &self.labels[range]);
        // A counting sort: `places` is first each group's size, then its start, and in the end its end.
        let mut places = vec![0; self.count];
        labels.iter().for_each(|&label| places[label] += 1);
        let mut start = 0;
        for place in &mut places {
            (*place, start) = (start, start + *place);
        }
        let mut sorted = runs.to_vec();
        for (&label, &run) in labels.iter().zip(runs) {
            sorted[places[label]] = run;
            places[label] += 1;
        }

        let mut start = 0;
        for end in places {
            if !each(&mut sorted[start..end])? {
                return Ok(false);
            }
            start = end;
        }
        Ok(true)
    }

    /// Each group's cells in every generation.
    pub(crate) fn histories(&self) -> Result<Vec<Vec<Cells>>, LimitError> {
        let mut histories = vec![Vec::new(); self.count];
        for generation in 0..self.starts.len() {
            let mut next = histories.iter_mut();
            self.all(generation, |runs| {
                let cells = Cells::from_runs(runs.iter().copied())?;
                Ok(next.next().map(|history| history.push(cells)).is_some())
            })?;
        }
        Ok(histories)
    }
}
