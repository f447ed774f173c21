//! The cells of a pattern in whichever form holds them: a list, or a tree.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::cells::Cells;
use crate::geometry::BigRect;
use crate::limits::LimitError;
use crate::quadtree::Quadtree;

/// Up to this many cells are always listed, if their coordinates allow.
const FEW_CELLS: u64 = 1 << 22;
/// More are listed if they fill one cell in this many of their box, and that is no larger than the second.
const SPARSEST: u64 = 64;
const LARGEST_BOX: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) enum CellStorage {
    List(Cells),
    /// Only ever one that is [vast](Self::is_vast).
    Quadtree(Arc<Quadtree>),
}

fn prefers_quadtree(population: &BigUint, bounds: &BigRect, planes: usize) -> bool {
    let area = bounds.width() * bounds.height();
    bounds.rect().is_none()
        || *population > FEW_CELLS.into()
            && (area > population * SPARSEST || area * planes > LARGEST_BOX.into())
}

impl CellStorage {
    pub(crate) fn from_quadtree(tree: Quadtree) -> Result<Self, LimitError> {
        match &tree.bounds {
            Some(bounds) if prefers_quadtree(&tree.population, bounds, tree.planes) => {
                Ok(Self::Quadtree(Arc::new(tree)))
            }
            _ => tree.to_cells().map(Self::List),
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> Result<&Cells, LimitError> {
        match self {
            Self::List(cells) => Ok(cells),
            Self::Quadtree(tree) => tree.cells(),
        }
    }

    pub(crate) fn as_list(&self) -> Option<&Cells> {
        if let Self::List(cells) = self { Some(cells) } else { None }
    }

    pub(crate) fn into_cells(self) -> Result<Cells, LimitError> {
        match self {
            Self::List(cells) => Ok(cells),
            Self::Quadtree(tree) => tree.to_cells(),
        }
    }

    /// The cells must be in one layer.
    pub(crate) fn to_quadtree(&self) -> Result<Arc<Quadtree>, LimitError> {
        match self {
            Self::List(cells) => Quadtree::from_cells(cells).map(Arc::new),
            Self::Quadtree(tree) => Ok(tree.clone()),
        }
    }

    pub(crate) fn population(&self) -> BigUint {
        match self {
            Self::List(cells) => cells.population().into(),
            Self::Quadtree(tree) => tree.population.clone(),
        }
    }

    pub(crate) fn bounds(&self) -> Option<BigRect> {
        match self {
            Self::List(cells) => cells.bounds().map(BigRect::from),
            Self::Quadtree(tree) => tree.bounds.clone(),
        }
    }

    #[inline]
    pub(crate) fn planes(&self) -> usize {
        match self {
            Self::List(cells) => cells.planes(),
            Self::Quadtree(tree) => tree.planes,
        }
    }

    /// Whether these cells are better off as a tree. It depends on the cells alone, and not on their form.
    #[inline]
    pub(crate) fn prefers_quadtree(&self) -> bool {
        match self {
            Self::List(cells) if cells.words().len() as u64 * 64 <= FEW_CELLS => false,
            Self::List(_) => self
                .bounds()
                .is_some_and(|bounds| prefers_quadtree(&self.population(), &bounds, self.planes())),
            Self::Quadtree(_) => true,
        }
    }
}

impl PartialEq for CellStorage {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(own), Self::List(other)) => own == other,
            _ => {
                self.bounds() == other.bounds()
                    && self
                        .to_quadtree()
                        .ok()
                        .zip(other.to_quadtree().ok())
                        .is_some_and(|(own, other)| own.is_same(&other))
            }
        }
    }
}

impl Eq for CellStorage {}

impl fmt::Debug for CellStorage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(cells) => cells.fmt(f),
            Self::Quadtree(tree) => write!(f, "a tree of {} cells in {:?}", tree.population, tree.bounds),
        }
    }
}
