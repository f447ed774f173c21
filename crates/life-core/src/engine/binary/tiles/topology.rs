//! The grid that the tile engine runs on, and how it limits the length of a pass.

use super::axis::TiledAxis;
use super::seam::Seam;
use crate::rule::{Grid, Rule};

/// The infinite plane, or a grid that is bounded along both axes.
#[derive(Clone, Copy)]
pub(crate) struct Topology {
    pub(super) grid: Grid,
    /// The joined edges, if the grid is twisted.
    pub(super) seam: Option<Seam>,
}

impl Topology {
    pub(crate) const INFINITE: Self = Self { grid: Grid::Infinite, seam: None };

    /// Returns `None` if the tile engine does not support the rule's grid.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let grid = rule.grid();
        let is_supported =
            matches!(grid, Grid::Infinite | Grid::Plane(_) | Grid::Torus(_) | Grid::Twisted(_));
        is_supported.then(|| Self { grid, seam: Seam::new(grid, rule.schedule()) })
    }

    pub(super) fn is_infinite(self) -> bool {
        self.grid == Grid::Infinite
    }

    /// The most generations in one pass.
    pub(super) fn max_pass_length(self) -> usize {
        let [columns, rows] = TiledAxis::<1>::pair(self.grid);
        self.seam.map_or(columns.max_pass_length().min(rows.max_pass_length()), Seam::depth)
    }
}
