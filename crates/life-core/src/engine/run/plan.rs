//! Chooses the fastest way to run a rule from what it means, and prepares it once for many patterns.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fearless_simd::Level;

use super::resources::Workers;
use crate::cells::Cells;
use crate::engine::Engine;
use crate::engine::binary::small::Yard;
use crate::engine::binary::tiles::Tiles;
use crate::engine::general::Chunks;
use crate::engine::general::bitsliced::Sliced;
use crate::engine::general::bytes::{Bytes, span_of_sums};
use crate::engine::hashlife::leaves::{Bits, States};
use crate::engine::hashlife::{HashLife, Leaping};
use crate::engine::kernel::circuit::Logic;
use crate::engine::reference::Reference;
use crate::limits::LimitError;
use crate::quadtree::Tree;
use crate::rule::transition::Transition;
use crate::rule::{Grid, Rule};

/// A rule on a grid, ready to run.
#[derive(Clone)]
pub(crate) struct Plan {
    rule: Rule,
    /// The bits of a state that it has room for.
    planes: usize,
    pub(crate) method: Method,
}

#[derive(Clone)]
pub(crate) enum Method {
    /// Two states and a 3x3 block: the circuit, and that of the rule with x and y exchanged.
    Circuit([Logic; 2]),
    Sliced(Arc<Sliced>),
    Narrow(Arc<Bytes<u8>>),
    Medium(Arc<Bytes<u16>>),
    Wide(Arc<Bytes<u32>>),
    Reference,
}

impl Plan {
    /// A plan for patterns whose states take so many bits, which with walls is more than the rule's own take.
    pub(crate) fn new(rule: &Rule, planes: usize) -> Self {
        let (law, planes) = (rule.law(), planes.max(((rule.states() - 1).ilog2() + 1) as usize));
        let circuit = || match (law.steady()?, rule.grid()) {
            (Transition::Block(block), Grid::Infinite | Grid::Plane(_) | Grid::Torus(_))
                if planes == 1 && law.keeps_space_empty() =>
            {
                Some(Method::Circuit([Logic::new(block), Logic::new(&block.moved(|[x, y, z]| [y, x, z])?)]))
            }
            _ => None,
        };
        let sliced = || Sliced::new(law, planes).map(|kernel| Method::Sliced(kernel.into()));
        let bytes = || match span_of_sums(law) {
            ..255 => Bytes::new(law).map(|kernel| Method::Narrow(kernel.into())),
            255..65_535 => Bytes::new(law).map(|kernel| Method::Medium(kernel.into())),
            _ => Bytes::new(law).map(|kernel| Method::Wide(kernel.into())),
        };
        Self {
            rule: rule.clone(),
            planes,
            method: circuit().or_else(sliced).or_else(bytes).unwrap_or(Method::Reference),
        }
    }

    /// Whether it can run cells of so many bits under this rule.
    #[inline]
    pub(crate) fn suits(&self, rule: &Rule, planes: usize) -> bool {
        self.rule == *rule && planes <= self.planes
    }

    /// Whether HashLife can run it.
    pub(crate) fn can_leap(&self) -> bool {
        self.rule.grid() == Grid::Infinite && matches!(self.rule.law().reach(), [..=1, ..=1, 0])
    }

    pub(crate) fn leaping(&self, tree: &Tree, memory: u64, stop: Arc<AtomicBool>) -> Box<dyn Leaping> {
        match &self.method {
            Method::Circuit([logic, _]) => Box::new(HashLife::new(
                Bits { logic: logic.clone(), level: Level::new() },
                tree,
                memory,
                stop,
            )),
            _ => Box::new(HashLife::new(States::new(&self.rule), tree, memory, stop)),
        }
    }

    /// The best engine for long steps.
    pub(crate) fn start(
        &self,
        generation: u64,
        cells: &Cells,
        workers: Workers,
    ) -> Result<Box<dyn Engine>, LimitError> {
        let rule = &self.rule;
        Ok(match &self.method {
            Method::Circuit([logic, _]) => Box::new(Tiles::new(logic.clone(), rule.grid(), cells, workers)?),
            Method::Sliced(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, workers)?)
            }
            Method::Narrow(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, workers)?)
            }
            Method::Medium(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, workers)?)
            }
            Method::Wide(kernel) => Box::new(Chunks::new(kernel.clone(), rule, generation, cells, workers)?),
            Method::Reference => Box::new(Reference::new(rule, generation, cells)?),
        })
    }

    /// The best engine for a caller that looks after every few generations, on the calling thread.
    pub(crate) fn watch(&self, generation: u64, cells: &Cells) -> Result<Box<dyn Engine>, LimitError> {
        match (&self.method, self.rule.grid()) {
            (Method::Circuit(logics), Grid::Infinite) => Ok(Box::new(Yard::new(logics.clone(), cells)?)),
            _ => self.start(generation, cells, Workers::none()),
        }
    }
}
