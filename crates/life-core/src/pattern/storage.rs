//! The cells of a pattern, stored either as a list or as a quadtree.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::cells::Cells;
use crate::geometry::BigRect;
use crate::limits::LimitError;
use crate::quadtree::Quadtree;

/// A pattern with at most this many live cells is always stored as a list, if its coordinates are within the limit.
const MAX_SMALL_POPULATION: u64 = 1 << 22;
/// A larger pattern needs a quadtree if each live cell has more than this much of the bounding box to itself.
const MAX_AREA_PER_LIVE_CELL: u64 = 64;
/// A larger pattern also needs a quadtree if a bitmap of its bounding box would exceed this many bits (128 MiB).
const MAX_BITMAP_BITS: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) enum CellStorage {
    List(Cells),
    /// Used only for cells that [prefer a quadtree](Self::prefers_quadtree).
    Quadtree(Arc<Quadtree>),
}

fn prefers_quadtree(population: &BigUint, bounds: &BigRect, planes: usize) -> bool {
    if bounds.rect().is_none() {
        return true;
    }
    let area = bounds.width() * bounds.height();
    *population > MAX_SMALL_POPULATION.into()
        && (area > population * MAX_AREA_PER_LIVE_CELL || area * planes > MAX_BITMAP_BITS.into())
}

impl CellStorage {
    /// Keeps `tree` if its cells prefer a quadtree, and otherwise converts it to a list.
    pub(crate) fn from_quadtree(tree: Quadtree) -> Result<Self, LimitError> {
        match &tree.bounds {
            Some(bounds) if prefers_quadtree(&tree.population, bounds, tree.planes) => {
                Ok(Self::Quadtree(Arc::new(tree)))
            }
            _ => tree.to_cells().map(Self::List),
        }
    }

    /// The cells as a list. A quadtree is converted on the first call, which fails if it is too large.
    #[inline]
    pub(crate) fn cells(&self) -> Result<&Cells, LimitError> {
        match self {
            Self::List(cells) => Ok(cells),
            Self::Quadtree(tree) => tree.cells(),
        }
    }

    /// The cells, if they are already stored as a list.
    pub(crate) fn as_list(&self) -> Option<&Cells> {
        if let Self::List(cells) = self { Some(cells) } else { None }
    }

    pub(crate) fn into_cells(self) -> Result<Cells, LimitError> {
        match self {
            Self::List(cells) => Ok(cells),
            Self::Quadtree(tree) => tree.to_cells(),
        }
    }

    /// The cells as a quadtree. They must all be in one layer.
    pub(crate) fn to_quadtree(&self) -> Result<Arc<Quadtree>, LimitError> {
        match self {
            Self::List(cells) => Quadtree::from_cells(cells).map(Arc::new),
            Self::Quadtree(tree) => Ok(tree.clone()),
        }
    }

    /// Cells that are live exactly where the two differ. A quadtree is not expanded, unless the other cells are 3D.
    pub(crate) fn xor(&self, other: &Self) -> Result<Self, LimitError> {
        let lists = [self, other].map(Self::as_list);
        let has_depth =
            lists.iter().flatten().flat_map(|cells| cells.layers()).any(|layers| layers != (0..=0));
        if has_depth || lists.iter().all(Option::is_some) {
            return self.cells()?.xor(other.cells()?).map(Self::List);
        }
        Self::from_quadtree(self.to_quadtree()?.xor(&*other.to_quadtree()?)?)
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

    /// Whether a quadtree suits these cells better than a list. How they are stored now makes no difference.
    #[inline]
    pub(crate) fn prefers_quadtree(&self) -> bool {
        match self {
            Self::List(cells) if cells.words().len() as u64 * 64 <= MAX_SMALL_POPULATION => false,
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
            _ if self.bounds() != other.bounds() => false,
            _ => match (self.to_quadtree(), other.to_quadtree()) {
                (Ok(own), Ok(other)) => own.has_same_cells(&other),
                _ => false,
            },
        }
    }
}

impl Eq for CellStorage {}

impl fmt::Debug for CellStorage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(cells) => cells.fmt(f),
            Self::Quadtree(tree) => write!(f, "a quadtree of {} cells in {:?}", tree.population, tree.bounds),
        }
    }
}
