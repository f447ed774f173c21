//! Splits a pseudo-object, such as two blocks side by side, into the objects that it is made of.
//!
//! Cells that touch, in one generation or from one to the next, form an *island*. A set of islands is a
//! part if, run alone, it does just what it does in the whole. An object is split if its islands can
//! be shared out among two or more parts, and those are split in turn. This is what apgsearch does.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clusters::ClusterBuilder;
use crate::cells::{Builder, Cells};
use crate::ending::apgcode::Apgcode;

use crate::ending::context::RuleContext;
use crate::geometry::Point;
use crate::limits::LimitError;

/// With more islands than this, a set is split only into all its islands, or into one and the rest.
const MAX_SEARCH: u32 = 16;

/// An object with more cells than this, over all its phases, is left whole.
const MAX_CELLS: u64 = 1 << 21;

/// A set of islands, one to a bit.
type Islands = u128;

/// The codes of the parts. `cycle` is every phase of the object, and then the first again.
pub(crate) fn split(context: &RuleContext, cycle: &[Cells]) -> Result<Vec<Apgcode>, LimitError> {
    if cycle.iter().map(Cells::population).sum::<u64>() > MAX_CELLS {
        return Ok(vec![code(context, cycle)]);
    }
    let mut codes = Vec::new();
    for cluster in grouped(ClusterBuilder::independent(context), cycle)? {
        let islands = grouped(ClusterBuilder::touching(context), &cluster)?;
        if islands.len() == 1
            || islands
                .iter()
                .try_fold(true, |all, island| Ok::<_, LimitError>(all && stands_alone(context, island)?))?
        {
            codes.extend(islands.iter().map(|island| code(context, island)));
        } else if islands.len() > Islands::BITS as usize {
            codes.push(code(context, &cluster));
        } else {
            let mut sets = vec![Islands::MAX >> (Islands::BITS - islands.len() as u32)];
            let mut search =
                Search { context, islands, known: FxHashMap::default(), hopeless: FxHashSet::default() };
            while let Some(set) = sets.pop() {
                match search.divide(set)? {
                    Some(parts) => sets.extend(parts),
                    None => codes.push(code(context, &search.cycle(set)?)),
                }
            }
        }
    }
    Ok(codes)
}

/// The cycle of each group.
fn grouped(mut groups: ClusterBuilder, cycle: &[Cells]) -> Result<Vec<Vec<Cells>>, LimitError> {
    cycle.iter().for_each(|phase| groups.push(phase));
    groups.close_cycle();
    groups.finish().histories()
}

/// Whether the first phase, run alone, goes through the others.
fn stands_alone(context: &RuleContext, cycle: &[Cells]) -> Result<bool, LimitError> {
    let mut alone = context.watch(&cycle[0])?;
    for phase in &cycle[1..] {
        alone.step(1)?;
        if alone.population() != phase.population() || alone.cells()? != *phase {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The code of a part, whose own period may be shorter than the cycle.
fn code(context: &RuleContext, cycle: &[Cells]) -> Apgcode {
    let period = (1..cycle.len())
        .find(|&period| context.repeats(&cycle[0], period as u64, &cycle[period]))
        .unwrap_or(1);
    context.encoder.code(&cycle[..period], cycle[period] != cycle[0])
}

struct Search<'a> {
    context: &'a RuleContext,
    /// The cycle of each island.
    islands: Vec<Vec<Cells>>,
    /// Whether a set is a part.
    known: FxHashMap<Islands, bool>,
    /// Sets that cannot be shared out.
    hopeless: FxHashSet<Islands>,
}

impl Search<'_> {
    fn cycle(&self, set: Islands) -> Result<Vec<Cells>, LimitError> {
        let phase = |generation: usize| {
            let mut cells = Builder::default();
            for (_, island) in self.islands.iter().enumerate().filter(|(label, _)| set >> label & 1 == 1) {
                cells.put_cells(&island[generation], Point::default());
            }
            cells.finish()
        };
        (0..self.islands[0].len()).map(phase).collect()
    }

    fn is_part(&mut self, set: Islands) -> Result<bool, LimitError> {
        if let Some(&known) = self.known.get(&set) {
            return Ok(known);
        }
        let is_part = stands_alone(self.context, &self.cycle(set)?)?;
        self.known.insert(set, is_part);
        Ok(is_part)
    }

    /// Two or more parts that together are `set`.
    fn divide(&mut self, set: Islands) -> Result<Option<Vec<Islands>>, LimitError> {
        for island in
            (0..Islands::BITS).map(|label| 1 << label).filter(|&island| set & island != 0 && set != island)
        {
            if self.is_part(island)? && self.is_part(set ^ island)? {
                return Ok(Some(vec![island, set ^ island]));
            }
        }
        if set.count_ones() > MAX_SEARCH { Ok(None) } else { self.share_out(set) }
    }

    /// Tries each smaller part that holds the first island, and then the rest whole or shared out in turn.
    fn share_out(&mut self, set: Islands) -> Result<Option<Vec<Islands>>, LimitError> {
        let others = set & (set - 1);
        let mut rest = if self.hopeless.insert(set) { others } else { 0 };
        while rest != 0 {
            if self.is_part(set ^ rest)? {
                let parts = if self.is_part(rest)? { Some(vec![rest]) } else { self.share_out(rest)? };
                if let Some(mut parts) = parts {
                    self.hopeless.remove(&set);
                    parts.push(set ^ rest);
                    return Ok(Some(parts));
                }
            }
            rest = (rest - 1) & others;
        }
        Ok(None)
    }
}
