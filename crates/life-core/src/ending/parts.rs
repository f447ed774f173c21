//! Splits a pseudo-object, such as two blocks side by side, into the objects that it is made of.
//!
//! Cells that touch, in one generation or from one to the next, form an *island*. A set of islands is a
//! part if, run alone, it does just what it does in the whole. An object is split if its islands can
//! be shared out among two or more parts, and those are split in turn. This is what apgsearch does.

use rustc_hash::FxHashMap;

use super::apgcode::Apgcode;
use super::groups::{Groups, NEAR, TOUCHING};
use crate::cells::Cells;
use crate::engine;
use crate::limits::LimitError;
use crate::rule::Rule;

/// With more islands than this, only single ones are tried.
const MAX_SEARCH: u32 = 16;

/// A set of islands, one to a bit.
type Islands = u128;

/// The codes of the parts. `cycle` is every phase of the object, and then the first again.
pub(super) fn split(rule: &Rule, cycle: &[Cells]) -> Result<Vec<Apgcode>, LimitError> {
    let mut codes = Vec::new();
    let (clusters, count) = grouped(cycle, NEAR);
    for cluster in 0..count {
        let cycle = select(&clusters, cycle.len(), |label| label == cluster)?;
        let (islands, count) = grouped(&cycle, TOUCHING);
        if count > Islands::BITS as usize {
            codes.push(code(&cycle)?);
            continue;
        }
        let mut search = Search {
            rule,
            islands,
            length: cycle.len(),
            known: FxHashMap::default(),
            hopeless: Default::default(),
        };
        let mut sets = vec![Islands::MAX >> (Islands::BITS - count as u32)];
        while let Some(set) = sets.pop() {
            match search.divide(set)? {
                Some(parts) => sets.extend(parts),
                None => codes.push(code(&search.cycle(set)?)?),
            }
        }
    }
    Ok(codes)
}

fn grouped(cycle: &[Cells], reach: i64) -> (Groups, usize) {
    let mut groups = Groups::default();
    cycle.iter().for_each(|phase| groups.push(phase, reach));
    groups.close_cycle();
    let count = groups.label();
    (groups, count)
}

fn select(groups: &Groups, length: usize, wanted: impl Fn(usize) -> bool) -> Result<Vec<Cells>, LimitError> {
    (0..length).map(|generation| groups.cells(generation, &wanted)).collect()
}

/// The code of a part, whose own period may be shorter than the cycle.
fn code(cycle: &[Cells]) -> Result<Apgcode, LimitError> {
    let period = (1..cycle.len()).find(|&period| cycle[period].is_shifted(&cycle[0])).unwrap_or(1);
    Ok(Apgcode::of(&cycle[..period], cycle[period] != cycle[0]))
}

struct Search<'a> {
    rule: &'a Rule,
    islands: Groups,
    length: usize,
    /// Whether a set is a part.
    known: FxHashMap<Islands, bool>,
    /// Sets that cannot be shared out.
    hopeless: rustc_hash::FxHashSet<Islands>,
}

impl Search<'_> {
    fn cycle(&self, set: Islands) -> Result<Vec<Cells>, LimitError> {
        select(&self.islands, self.length, |label| set >> label & 1 == 1)
    }

    fn is_part(&mut self, set: Islands) -> Result<bool, LimitError> {
        if let Some(&known) = self.known.get(&set) {
            return Ok(known);
        }
        let phase = |generation| self.islands.cells(generation, |label| set >> label & 1 == 1);
        let mut alone = engine::for_watching(self.rule, &phase(0)?)?;
        let mut is_part = true;
        for generation in 1..self.length {
            alone.step(1)?;
            is_part = alone.cells()? == phase(generation)?;
            if !is_part {
                break;
            }
        }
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
