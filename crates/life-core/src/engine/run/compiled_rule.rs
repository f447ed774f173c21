//! Compiles a rule to the fastest kernel that its transition allows, once for any number of patterns.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::resources::Resources;
use crate::cells::Cells;
use crate::engine::binary::small::{BoardEngine, SmallEngine};
use crate::engine::binary::tiles::{Tiles, Topology};
use crate::engine::chunks::Chunks;
use crate::engine::chunks::bitsliced::BitSlicedKernel;
use crate::engine::chunks::bytes::{ByteKernel, span_of_sums};
use crate::engine::hashlife::leaves::{BinaryLeaves, MultistateLeaves};
use crate::engine::hashlife::{HashLife, HashLifeEngine};
use crate::engine::kernel::binary_rule::BinaryRule;
use crate::engine::reference::Reference;
use crate::engine::{Engine, simd};
use crate::limits::LimitError;
use crate::quadtree::Quadtree;
use crate::rule::{Grid, Rule};

/// A rule on a grid, ready to run.
#[derive(Clone)]
pub(crate) struct CompiledRule {
    rule: Rule,
    /// The bits per cell that the kernel has room for.
    planes: usize,
    pub(crate) method: CompiledKernel,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a run has one, and the large variant is the common one")]
pub(crate) enum CompiledKernel {
    /// For two-state 3x3 rules, on the grids that the tile engine supports.
    Binary(BinaryRule, Topology),
    BitSlicedKernel(Arc<BitSlicedKernel>),
    Bytes8(Arc<ByteKernel<u8>>),
    Bytes16(Arc<ByteKernel<u16>>),
    Bytes32(Arc<ByteKernel<u32>>),
    Reference,
}

impl CompiledRule {
    /// Compiles `rule` for cells of `planes` bits. Margolus walls and MCell's tables may need more than its states do.
    pub(crate) fn new(rule: &Rule, planes: usize) -> Self {
        let schedule = rule.schedule();
        let planes = planes.max(((rule.states() - 1).ilog2() + 1) as usize);
        let binary = || {
            let binary_rule = if planes == 1 { BinaryRule::new(schedule, simd::level()) } else { None };
            Some(CompiledKernel::Binary(binary_rule?, Topology::new(rule)?))
        };
        let sliced = || {
            BitSlicedKernel::new(schedule, planes)
                .map(|kernel| CompiledKernel::BitSlicedKernel(kernel.into()))
        };
        let bytes = || match span_of_sums(schedule) {
            ..255 => ByteKernel::new(schedule).map(|kernel| CompiledKernel::Bytes8(kernel.into())),
            255..65_535 => ByteKernel::new(schedule).map(|kernel| CompiledKernel::Bytes16(kernel.into())),
            _ => ByteKernel::new(schedule).map(|kernel| CompiledKernel::Bytes32(kernel.into())),
        };
        let method = binary().or_else(sliced).or_else(bytes).unwrap_or(CompiledKernel::Reference);
        Self { rule: rule.clone(), planes, method }
    }

    /// Whether this was compiled for `rule`, with room for cells of `planes` bits.
    #[inline]
    pub(crate) fn suits(&self, rule: &Rule, planes: usize) -> bool {
        self.rule == *rule && planes <= self.planes
    }

    /// Whether HashLife can run the rule on its grid.
    pub(crate) fn supports_hashlife(&self) -> bool {
        self.rule.grid() == Grid::Infinite && matches!(self.rule.schedule().radii(), [..=1, ..=1, 0])
    }

    pub(crate) fn start_hashlife(
        &self,
        tree: &Quadtree,
        memory: u64,
        stop: Arc<AtomicBool>,
    ) -> Box<dyn HashLifeEngine> {
        match &self.method {
            CompiledKernel::Binary(binary_rule, _) => {
                let leaves = BinaryLeaves { rule: binary_rule.clone(), level: simd::level() };
                Box::new(HashLife::new(leaves, tree, memory, stop))
            }
            _ => Box::new(HashLife::new(MultistateLeaves::new(&self.rule), tree, memory, stop)),
        }
    }

    /// Starts the engine that is fastest over long runs.
    pub(crate) fn start(
        &self,
        generation: u64,
        cells: &Cells,
        resources: Resources,
    ) -> Result<Box<dyn Engine>, LimitError> {
        let rule = &self.rule;
        Ok(match &self.method {
            CompiledKernel::Binary(binary_rule, topology) => {
                Box::new(Tiles::new(binary_rule.clone(), *topology, generation, cells, resources)?)
            }
            CompiledKernel::BitSlicedKernel(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, resources)?)
            }
            CompiledKernel::Bytes8(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, resources)?)
            }
            CompiledKernel::Bytes16(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, resources)?)
            }
            CompiledKernel::Bytes32(kernel) => {
                Box::new(Chunks::new(kernel.clone(), rule, generation, cells, resources)?)
            }
            CompiledKernel::Reference => Box::new(Reference::new(rule, generation, cells)?),
        })
    }

    /// An empty board, if the rule is a two-state 3x3 rule on the infinite plane.
    pub(crate) fn empty_board(&self) -> Option<BoardEngine> {
        match (&self.method, self.rule.grid()) {
            (CompiledKernel::Binary(binary_rule, _), Grid::Infinite) => {
                BoardEngine::new(binary_rule, 0, &Cells::default())
            }
            _ => None,
        }
    }

    /// Starts a single-threaded engine for a caller that samples the population every few generations.
    pub(crate) fn start_low_latency(
        &self,
        generation: u64,
        cells: &Cells,
    ) -> Result<Box<dyn Engine>, LimitError> {
        match (&self.method, self.rule.grid()) {
            (CompiledKernel::Binary(binary_rule, _), Grid::Infinite) => {
                Ok(Box::new(SmallEngine::new(binary_rule, generation, cells)?))
            }
            _ => self.start(generation, cells, Resources::single_threaded()),
        }
    }
}
