//! Groups cells into clusters that are connected in space or through time.
//!
//! The algorithm is union-find. Its elements are [`Run`]s, horizontal stretches of cells in one state, taken from
//! one or more consecutive generations.

use std::ops::Range;

use crate::cells::{Cells, Run};
use crate::ending::context::RuleContext;
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::rule::transition::Neighbourhood;

/// An estimate of the runs in one 64-cell word of a pattern, for preallocation.
const TYPICAL_RUNS_PER_WORD: usize = 2;

/// A union-find structure over the runs of consecutive generations.
pub(super) struct ClusterBuilder {
    /// Runs of the same generation are joined if they are within this distance.
    pub(super) join_distance: i64,
    /// The rule's range. Runs of consecutive generations are joined if they are within this distance.
    rule_range: i64,
    /// All runs, ordered by generation and then by row.
    runs: Vec<Run>,
    /// The index in `runs` at which each generation starts.
    generation_starts: Vec<usize>,
    /// The union-find parent of each run: an earlier run in the same cluster, or the run itself for a root.
    parents: Vec<usize>,
    /// If set, every run is a single cell, and nearby cells are joined only if they are neighbours in this.
    neighbourhood: Option<Neighbourhood>,
}

impl ClusterBuilder {
    /// A builder that joins cells if they are neighbours.
    pub(super) fn touching(context: &RuleContext) -> Self {
        Self {
            join_distance: context.range,
            rule_range: context.range,
            runs: Vec::new(),
            generation_starts: Vec::new(),
            parents: Vec::new(),
            neighbourhood: None,
        }
    }

    /// As [`touching`](Self::touching), but the clusters are the same in every orientation of the tiling.
    pub(super) fn islands(context: &RuleContext) -> Self {
        Self { neighbourhood: context.island_neighbourhood.clone(), ..Self::touching(context) }
    }

    /// A builder that joins cells if they share a neighbour, so that separate clusters cannot interact.
    pub(super) fn interacting(context: &RuleContext) -> Self {
        Self { join_distance: context.interaction_distance(), ..Self::touching(context) }
    }

    /// Adds the next generation, and joins its runs to nearby runs of the same and the previous generation.
    pub(super) fn push_generation(&mut self, cells: &Cells) {
        let start = self.runs.len();
        self.runs.reserve(TYPICAL_RUNS_PER_WORD * cells.words().len());
        if self.neighbourhood.is_some() {
            self.runs.extend(cells.states().map(|(start, state)| Run { start, length: 1, state }));
        } else {
            cells.runs().for_each(|run| self.runs.push(run));
        }
        // A 3D pattern lists its runs layer by layer, but the searches for nearby runs need them ordered by row.
        if cells.layers().is_some_and(|layers| layers.start() != layers.end()) {
            self.runs[start..].sort_by_key(|run| run.start.y);
        }
        self.parents.extend(start..self.runs.len());
        self.join_within_generation(start);
        if let Some(&previous_start) = self.generation_starts.last() {
            self.join_to_previous_generation(previous_start, start);
        }
        self.generation_starts.push(start);
    }

    /// Joins nearby runs of the newest generation, which begins at index `start`.
    fn join_within_generation(&mut self, start: usize) {
        let distance = self.join_distance;
        let mut first_candidate = start;
        for index in start..self.runs.len() {
            while self.runs[first_candidate].start.y < self.runs[index].start.y - distance {
                first_candidate += 1;
            }
            self.join_nearby(index, first_candidate..index, distance);
        }
    }

    /// Joins each run of the newest generation, which begins at index `start`, to the runs that may have caused it.
    fn join_to_previous_generation(&mut self, previous_start: usize, start: usize) {
        let distance = self.rule_range;
        let mut first_candidate = previous_start;
        let mut candidates_end = previous_start;
        for index in start..self.runs.len() {
            let y = self.runs[index].start.y;
            let previous = &self.runs[..start];
            first_candidate +=
                previous[first_candidate..].iter().take_while(|run| run.start.y < y - distance).count();
            candidates_end +=
                previous[candidates_end..].iter().take_while(|run| run.start.y <= y + distance).count();
            self.join_nearby(index, first_candidate..candidates_end, distance);
        }
    }

    /// Joins each run of the last generation to the corresponding run of the first. The last generation must be a
    /// repeat of the first.
    pub(super) fn close_cycle(&mut self) {
        let last_start = self.generation_starts.last().copied().unwrap_or(0);
        for index in last_start..self.runs.len() {
            self.join(index - last_start, index);
        }
    }

    /// Numbers the clusters from 0, in the order of their first runs.
    pub(super) fn finish(self) -> Clusters {
        // Labels overwrite parents in place. A parent comes before its child, so it already has its label.
        let mut labels = self.parents;
        let mut count = 0;
        for index in 0..labels.len() {
            let parent = labels[index];
            let is_root = parent == index;
            labels[index] = if is_root { count } else { labels[parent] };
            count += usize::from(is_root);
        }
        Clusters { runs: self.runs, generation_starts: self.generation_starts, labels, count }
    }

    /// Joins run `index` to each of `candidates` that is within `distance` columns and layers of it. The caller
    /// has already selected the candidates by row.
    fn join_nearby(&mut self, index: usize, candidates: Range<usize>, distance: i64) {
        const BATCH_SIZE: usize = u64::BITS as usize;
        if candidates.len() > BATCH_SIZE {
            return self.join_nearby_in_long_rows(index, candidates, distance);
        }
        let run = self.runs[index];
        // A branch on each comparison would be unpredictable, so the results are first collected in a bit mask.
        for batch_start in candidates.clone().step_by(BATCH_SIZE) {
            let batch = &self.runs[batch_start..candidates.end.min(batch_start + BATCH_SIZE)];
            let mut nearby_mask = batch
                .iter()
                .rfold(0_u64, |mask, other| mask << 1 | u64::from(run.is_near_in_x_and_z(other, distance)));
            while nearby_mask != 0 {
                self.join_if_neighbours(index, batch_start + nearby_mask.trailing_zeros() as usize);
                nearby_mask &= nearby_mask - 1;
            }
        }
    }

    /// Does the job of [`join_nearby`](Self::join_nearby) with binary searches, since testing every run of a long row
    /// against every other would take quadratic time.
    #[cold]
    fn join_nearby_in_long_rows(&mut self, index: usize, mut candidates: Range<usize>, distance: i64) {
        let run = self.runs[index];
        while !candidates.is_empty() {
            let rest = &self.runs[candidates.clone()];
            let Point { y, z, .. } = rest[0].start;
            let count_up_to = |z| rest.partition_point(|other| (other.start.y, other.start.z) <= (y, z));
            if (z - run.start.z).abs() > distance {
                candidates.start +=
                    count_up_to(if z < run.start.z { run.start.z - distance - 1 } else { i64::MAX });
                continue;
            }
            let row = &rest[..count_up_to(z)];
            let too_far_left =
                row.partition_point(|other| other.start.x + other.length as i64 + distance <= run.start.x);
            let near = row[too_far_left..]
                .iter()
                .take_while(|other| run.is_near_in_x_and_z(other, distance))
                .count();
            let first_near = candidates.start + too_far_left;
            candidates.start += row.len();
            for other in first_near..first_near + near {
                self.join_if_neighbours(index, other);
            }
        }
    }

    /// Joins two nearby runs, unless the builder has a neighbourhood in which neither is a neighbour of the other.
    #[inline]
    fn join_if_neighbours(&mut self, a: usize, b: usize) {
        let are_neighbours = self.neighbourhood.as_ref().is_none_or(|neighbourhood| {
            let sees = |from: Point, to: Point| {
                neighbourhood.at(from).iter().any(|&(offset, _)| from.plus(offset.into()) == to)
            };
            let [a, b] = [a, b].map(|index| self.runs[index].start);
            a == b || sees(a, b) || sees(b, a)
        });
        if are_neighbours {
            self.join(a, b);
        }
    }

    /// Merges the clusters of runs `a` and `b`. The earlier root becomes the parent, as `finish` requires.
    fn join(&mut self, a: usize, b: usize) {
        let root_a = self.find_root(a);
        let root_b = self.find_root(b);
        self.parents[root_a.max(root_b)] = root_a.min(root_b);
    }

    /// Finds the root of a run's cluster, with path halving.
    fn find_root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}

/// The runs of consecutive generations, each labelled with its cluster.
pub(super) struct Clusters {
    runs: Vec<Run>,
    /// The index in `runs` at which each generation starts.
    generation_starts: Vec<usize>,
    /// The cluster number of each run.
    labels: Vec<usize>,
    /// The number of clusters.
    count: usize,
}

impl Clusters {
    /// Whether `predicate` holds for every cluster. It receives each cluster's runs in `generation`, ordered by
    /// row, and is not called again after it returns `false` or an error.
    pub(super) fn try_all(
        &self,
        generation: usize,
        mut predicate: impl FnMut(&mut [Run]) -> Result<bool, LimitError>,
    ) -> Result<bool, LimitError> {
        let (mut runs, cluster_ends) = self.sorted_by_cluster(generation);
        let mut start = 0;
        for end in cluster_ends {
            if !predicate(&mut runs[start..end])? {
                return Ok(false);
            }
            start = end;
        }
        Ok(true)
    }

    /// The runs of `generation` sorted by cluster, and the index at which each cluster ends.
    fn sorted_by_cluster(&self, generation: usize) -> (Vec<Run>, Vec<usize>) {
        let start = self.generation_starts[generation];
        let end = self.generation_starts.get(generation + 1).copied().unwrap_or(self.runs.len());
        let runs = &self.runs[start..end];
        let labels = &self.labels[start..end];

        // A counting sort. For each cluster, `cursors` holds first its size, then its start, and finally its end.
        let mut cursors = vec![0; self.count];
        for &label in labels {
            cursors[label] += 1;
        }
        let mut next_start = 0;
        for cursor in &mut cursors {
            let size = *cursor;
            *cursor = next_start;
            next_start += size;
        }
        let mut sorted = runs.to_vec();
        for (&label, &run) in labels.iter().zip(runs) {
            sorted[cursors[label]] = run;
            cursors[label] += 1;
        }
        (sorted, cursors)
    }

    /// The cells of every cluster in every generation, indexed by cluster and then by generation.
    pub(super) fn histories(&self) -> Result<Vec<Vec<Cells>>, LimitError> {
        let mut histories = vec![Vec::new(); self.count];
        for generation in 0..self.generation_starts.len() {
            let (runs, cluster_ends) = self.sorted_by_cluster(generation);
            let mut start = 0;
            for (history, end) in histories.iter_mut().zip(cluster_ends) {
                history.push(Cells::from_runs(runs[start..end].iter().copied())?);
                start = end;
            }
        }
        Ok(histories)
    }
}
