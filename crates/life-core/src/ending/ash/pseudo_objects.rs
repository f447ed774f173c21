//! Splits a pseudo-object, such as the bi-block, into the objects that it is made of, as apgsearch does.
//!
//! Cells that are neighbours, within a generation or from one generation to the next, form an *island*. A set of
//! islands is *independent* if it evolves alone exactly as it does within the whole object. An object is split if
//! its islands can be partitioned into two or more independent sets, and each of those is then split in turn.
//!
//! In this module a `cycle` holds the phases of one period, followed by the repeat of the first phase.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::ClusterBuilder;
use crate::apgcode::Apgcode;
use crate::cells::{Builder, Cells};
use crate::ending::context::RuleContext;
use crate::geometry::Point;
use crate::limits::LimitError;

/// The most islands for which every partition is tried, which takes exponential time. A larger set is split only
/// into all its single islands, or into one island and the rest.
const MAX_ISLANDS_FOR_FULL_SEARCH: u32 = 16;

/// An object with more cells than this, summed over its phases, is not split.
const MAX_SPLIT_CELLS: u64 = 1 << 21;

/// A set of islands, in which bit `i` stands for island `i`.
type IslandSet = u128;

/// The cycles of the parts of the object that goes through `cycle`. An object that cannot be split has one part.
pub(super) fn split(context: &RuleContext, cycle: &[Cells]) -> Result<Vec<Vec<Cells>>, LimitError> {
    if cycle.iter().map(Cells::population).sum::<u64>() > MAX_SPLIT_CELLS {
        return Ok(vec![cycle.to_vec()]);
    }
    let mut parts = Vec::new();
    for cluster in cluster_cycles(ClusterBuilder::interacting(context), cycle)? {
        let islands = cluster_cycles(ClusterBuilder::islands(context), &cluster)?;
        if islands.len() == 1 || all_evolve_alone(context, &islands)? {
            parts.extend(islands);
        } else if islands.len() > IslandSet::BITS as usize {
            parts.push(cluster);
        } else {
            PartitionSearch::new(context, islands).push_parts(&mut parts)?;
        }
    }
    Ok(parts)
}

/// Divides `cycle` into clusters with `builder`, and returns the cycle of each cluster.
fn cluster_cycles(mut builder: ClusterBuilder, cycle: &[Cells]) -> Result<Vec<Vec<Cells>>, LimitError> {
    for phase in cycle {
        builder.push_generation(phase);
    }
    builder.close_cycle();
    builder.finish().histories()
}

/// Whether every one of `islands`, each given by its cycle, is independent.
fn all_evolve_alone(context: &RuleContext, islands: &[Vec<Cells>]) -> Result<bool, LimitError> {
    for island in islands {
        if !evolves_alone(context, island)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the first phase of `cycle`, when run alone, goes through the other phases.
fn evolves_alone(context: &RuleContext, cycle: &[Cells]) -> Result<bool, LimitError> {
    let mut engine = context.start_engine(&cycle[0])?;
    for phase in &cycle[1..] {
        engine.step(1)?;
        if engine.population() != phase.population() || engine.cells()? != *phase {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The apgcode of the part that goes through `cycle`. The part's own period may be shorter than the cycle.
pub(super) fn encode_part(context: &RuleContext, cycle: &[Cells]) -> Apgcode {
    let period = (1..cycle.len())
        .find(|&period| context.is_repeat(&cycle[0], period as u64, &cycle[period]))
        .unwrap_or(1);
    let is_spaceship = cycle[period] != cycle[0];
    context.encoder.encode(&cycle[..period], is_spaceship)
}

/// A memoised search for partitions of one cluster's islands into independent sets.
struct PartitionSearch<'a> {
    context: &'a RuleContext,
    /// The cycle of each island. There are from 1 to `IslandSet::BITS` islands.
    islands: Vec<Vec<Cells>>,
    /// Whether each set that has been simulated is independent.
    independence: FxHashMap<IslandSet, bool>,
    /// The sets for which a full search found no partition.
    indivisible: FxHashSet<IslandSet>,
}

impl<'a> PartitionSearch<'a> {
    fn new(context: &'a RuleContext, islands: Vec<Vec<Cells>>) -> Self {
        Self { context, islands, independence: FxHashMap::default(), indivisible: FxHashSet::default() }
    }

    /// Partitions the islands until no part can be split further, and appends each part's cycle to `cycles`.
    fn push_parts(&mut self, cycles: &mut Vec<Vec<Cells>>) -> Result<(), LimitError> {
        let all_islands = IslandSet::MAX >> (IslandSet::BITS - self.islands.len() as u32);
        let mut pending = vec![all_islands];
        while let Some(set) = pending.pop() {
            match self.partition(set)? {
                Some(parts) => pending.extend(parts),
                None => cycles.push(self.cycle_of(set)?),
            }
        }
        Ok(())
    }

    /// The cycle of the union of the islands in `set`.
    fn cycle_of(&self, set: IslandSet) -> Result<Vec<Cells>, LimitError> {
        let phase_at = |generation: usize| {
            let mut cells = Builder::default();
            for (index, island) in self.islands.iter().enumerate() {
                if set >> index & 1 == 1 {
                    cells.put_cells(&island[generation], Point::default());
                }
            }
            cells.finish()
        };
        (0..self.islands[0].len()).map(phase_at).collect()
    }

    fn is_independent(&mut self, set: IslandSet) -> Result<bool, LimitError> {
        if let Some(&known) = self.independence.get(&set) {
            return Ok(known);
        }
        let is_independent = evolves_alone(self.context, &self.cycle_of(set)?)?;
        self.independence.insert(set, is_independent);
        Ok(is_independent)
    }

    /// Partitions `set` into two or more independent sets, if possible. Splitting off one island is tried first,
    /// because that is cheap.
    fn partition(&mut self, set: IslandSet) -> Result<Option<Vec<IslandSet>>, LimitError> {
        for index in 0..IslandSet::BITS {
            let island = 1 << index;
            let rest = set & !island;
            let is_proper_subset = set & island != 0 && rest != 0;
            if is_proper_subset && self.is_independent(island)? && self.is_independent(rest)? {
                return Ok(Some(vec![island, rest]));
            }
        }
        if set.count_ones() > MAX_ISLANDS_FOR_FULL_SEARCH { Ok(None) } else { self.full_search(set) }
    }

    /// Partitions `set` by trying every proper subset that contains its first island. If the subset is
    /// independent, the rest must be independent too, or be partitioned recursively.
    fn full_search(&mut self, set: IslandSet) -> Result<Option<Vec<IslandSet>>, LimitError> {
        if self.indivisible.contains(&set) {
            return Ok(None);
        }
        let all_but_first = set & (set - 1);
        let mut rest = all_but_first;
        while rest != 0 {
            let first_part = set ^ rest;
            if self.is_independent(first_part)? {
                let rest_parts =
                    if self.is_independent(rest)? { Some(vec![rest]) } else { self.full_search(rest)? };
                if let Some(mut parts) = rest_parts {
                    parts.push(first_part);
                    return Ok(Some(parts));
                }
            }
            // Step to the next subset of `all_but_first`, in descending numerical order.
            rest = (rest - 1) & all_but_first;
        }
        self.indivisible.insert(set);
        Ok(None)
    }
}
