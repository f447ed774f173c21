//! The cells of a pattern in whichever form holds them: a list, or a tree.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::cells::Cells;
use crate::geometry::Bounds;
use crate::limits::LimitError;
use crate::quadtree::Tree;

/// Up to this many cells are always listed, if their coordinates allow.
const FEW_CELLS: u64 = 1 << 22;
/// More are listed if they fill one cell in this many of their box, and that is no larger than the second.
const SPARSEST: u64 = 64;
const LARGEST_BOX: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) enum Body {
    Flat(Cells),
    /// Only ever one that is [vast](Self::is_vast).
    Tree(Arc<Tree>),
}

fn is_vast(population: &BigUint, bounds: &Bounds, planes: usize) -> bool {
    let area = bounds.width() * bounds.height();
    bounds.rect().is_none()
        || *population > FEW_CELLS.into()
            && (area > population * SPARSEST || area * planes > LARGEST_BOX.into())
}

impl Body {
    pub(crate) fn of_tree(tree: Tree) -> Result<Self, LimitError> {
        match &tree.bounds {
            Some(bounds) if is_vast(&tree.population, bounds, tree.planes) => Ok(Self::Tree(Arc::new(tree))),
            _ => tree.listed().map(Self::Flat),
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> Result<&Cells, LimitError> {
        match self {
            Self::Flat(cells) => Ok(cells),
            Self::Tree(tree) => tree.cells(),
        }
    }

    pub(crate) fn cells_if_listed(&self) -> Option<&Cells> {
        if let Self::Flat(cells) = self { Some(cells) } else { None }
    }

    pub(crate) fn into_cells(self) -> Result<Cells, LimitError> {
        match self {
            Self::Flat(cells) => Ok(cells),
            Self::Tree(tree) => tree.listed(),
        }
    }

    /// The cells must be in one layer.
    pub(crate) fn tree(&self) -> Result<Arc<Tree>, LimitError> {
        match self {
            Self::Flat(cells) => Tree::of(cells).map(Arc::new),
            Self::Tree(tree) => Ok(tree.clone()),
        }
    }

    pub(crate) fn population(&self) -> BigUint {
        match self {
            Self::Flat(cells) => cells.population().into(),
            Self::Tree(tree) => tree.population.clone(),
        }
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Flat(cells) => cells.bounds().map(Bounds::from),
            Self::Tree(tree) => tree.bounds.clone(),
        }
    }

    #[inline]
    pub(crate) fn planes(&self) -> usize {
        match self {
            Self::Flat(cells) => cells.planes(),
            Self::Tree(tree) => tree.planes,
        }
    }

    /// Whether these cells are better off as a tree. It depends on the cells alone, and not on their form.
    #[inline]
    pub(crate) fn is_vast(&self) -> bool {
        match self {
            Self::Flat(cells) if cells.words().len() as u64 * 64 <= FEW_CELLS => false,
            Self::Flat(_) => {
                self.bounds().is_some_and(|bounds| is_vast(&self.population(), &bounds, self.planes()))
            }
            Self::Tree(_) => true,
        }
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flat(own), Self::Flat(other)) => own == other,
            _ => {
                self.bounds() == other.bounds()
                    && self.tree().ok().zip(other.tree().ok()).is_some_and(|(own, other)| own.is_same(&other))
            }
        }
    }
}

impl Eq for Body {}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flat(cells) => cells.fmt(f),
            Self::Tree(tree) => write!(f, "a tree of {} cells in {:?}", tree.population, tree.bounds),
        }
    }
}
