//! Finds the part of a pattern that is left when its escaping spaceships are ignored.
//!
//! The cells are split into clusters. On each side of the pattern, the clusters are run on their own, from the
//! outermost inward, until one is not a spaceship. The work therefore depends on the number of spaceships, and not
//! on the amount of ash. A spaceship that is not recognised only makes the result larger.

use std::cmp::Reverse;
use std::collections::HashMap;

use life_core::{Cells, Grid, Pattern, Point, Tiling, UniverseBuilder};

use super::viewport::{BoundingBox, listed_cells};

/// A larger pattern is not searched, because splitting it into clusters would take longer than drawing it.
const MAX_POPULATION: u64 = 1 << 18;
/// A cluster with more cells than this, in any phase, is not taken for a spaceship.
const MAX_SPACESHIP_CELLS: usize = 256;
/// Nor is one that spreads over more cells than this. Under a rule of long range, running it on would be slow.
const MAX_SPACESHIP_SIDE: u64 = 64;
/// A cluster is run for at most this many generations to see whether it comes back.
const MAX_GENERATIONS: i64 = 200;
/// Shapes are compared in steps of two generations and two cells, since some rules depend on parity.
const PARITY: i64 = 2;

type Coordinates = [i64; 3];
/// The position and state of each cell, sorted.
type CellList = Vec<(Coordinates, u8)>;

/// Cells that lie close together.
struct Cluster {
    cells: CellList,
    bounds: BoundingBox,
    /// How far the cluster moves in a whole number of periods, if it is known to be a spaceship.
    displacement: Option<Coordinates>,
}

impl Cluster {
    /// Whether the cluster is a spaceship that has passed one side of `area` and is moving further away.
    fn is_leaving(&self, area: &BoundingBox) -> bool {
        let Some(displacement) = self.displacement else { return false };
        (0..3).any(|axis| {
            (displacement[axis] < 0 && self.bounds.max()[axis] < area.min()[axis])
                || (displacement[axis] > 0 && self.bounds.min()[axis] > area.max()[axis])
        })
    }
}

/// The box around every cell that is not in an escaping spaceship.
///
/// Returns `None` if the pattern is empty or holds only spaceships. Nothing escapes from a bounded grid.
pub(crate) fn bounds_without_escapes(pattern: &Pattern) -> Option<BoundingBox> {
    if pattern.rule().grid() != Grid::Infinite || listed_cells(pattern).population() > MAX_POPULATION {
        return BoundingBox::of_pattern(pattern);
    }
    let mut clusters = clusters(pattern);
    let mut finder = SpaceshipFinder::new(pattern);
    let dimensions = if pattern.rule().tiling() == Tiling::Cubic { 3 } else { 2 };
    for axis in 0..dimensions {
        clusters.sort_by_key(|cluster| cluster.bounds.min()[axis]);
        finder.mark_leading_spaceships(&mut clusters);
        clusters.sort_by_key(|cluster| Reverse(cluster.bounds.max()[axis]));
        finder.mark_leading_spaceships(&mut clusters);
    }
    let union_of = |is_included: &dyn Fn(&Cluster) -> bool| {
        let included = clusters.iter().filter(|cluster| is_included(cluster));
        included.map(|cluster| cluster.bounds.clone()).reduce(BoundingBox::union)
    };
    let stationary = union_of(&|cluster| cluster.displacement.is_none())?;
    union_of(&|cluster| !cluster.is_leaving(&stationary))
}

/// Splits a pattern into clusters: the grid is cut into small blocks, and occupied blocks that touch are joined.
fn clusters(pattern: &Pattern) -> Vec<Cluster> {
    // The spaceships of hexagons, triangles and pentagons have wider gaps between their cells.
    let block_side = match pattern.rule().tiling() {
        Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal => 4,
        _ => 2,
    };
    let mut blocks: HashMap<Coordinates, CellList> = HashMap::new();
    for (position, state) in cell_list(listed_cells(pattern)) {
        let block = position.map(|coordinate| coordinate.div_euclid(block_side));
        blocks.entry(block).or_default().push((position, state));
    }
    // Sorting makes the result independent of the order of the map.
    let mut starts: Vec<_> = blocks.keys().copied().collect();
    starts.sort_unstable();
    let z_range = i64::from(pattern.rule().tiling() == Tiling::Cubic);
    let cluster_from = |start| {
        let cells = remove_connected(&mut blocks, start, z_range);
        let bounds = BoundingBox::around(cells.iter().map(|&(position, _)| position))?;
        Some(Cluster { cells, bounds, displacement: None })
    };
    starts.into_iter().filter_map(cluster_from).collect()
}

/// Removes the block `start` and all that are connected to it, and returns their cells.
fn remove_connected(
    blocks: &mut HashMap<Coordinates, CellList>,
    start: Coordinates,
    z_range: i64,
) -> CellList {
    let mut cells = Vec::new();
    let mut pending = vec![start];
    while let Some(block @ [x, y, z]) = pending.pop() {
        let Some(block_cells) = blocks.remove(&block) else { continue };
        cells.extend(block_cells);
        for dz in -z_range..=z_range {
            for dy in -1..=1 {
                pending.extend((-1..=1).map(|dx| [x + dx, y + dy, z + dz]));
            }
        }
    }
    cells.sort_unstable();
    cells
}

fn cell_list(cells: &Cells) -> CellList {
    let mut list: CellList = cells.states().map(|(point, state)| (point.into(), state)).collect();
    list.sort_unstable();
    list
}

/// Moves cells by even distances so that the first is next to the origin. Returns them and their old offset.
fn normalised(cells: &[(Coordinates, u8)]) -> Option<(CellList, Coordinates)> {
    let (first, _) = cells.first()?;
    let offset = first.map(|coordinate| coordinate - coordinate.rem_euclid(PARITY));
    let moved = |position: Coordinates| [0, 1, 2].map(|axis| position[axis] - offset[axis]);
    Some((cells.iter().map(|&(position, state)| (moved(position), state)).collect(), offset))
}

/// Tells whether clusters of one pattern are spaceships, and runs each shape only once.
struct SpaceshipFinder<'a> {
    pattern: &'a Pattern,
    builder: UniverseBuilder,
    displacements: HashMap<CellList, Option<Coordinates>>,
}

impl<'a> SpaceshipFinder<'a> {
    fn new(pattern: &'a Pattern) -> Self {
        Self { pattern, builder: UniverseBuilder::default(), displacements: HashMap::new() }
    }

    /// Sets the displacement of each cluster, up to the first that is not a spaceship.
    fn mark_leading_spaceships(&mut self, clusters: &mut [Cluster]) {
        for cluster in clusters {
            cluster.displacement = self.displacement(&cluster.cells);
            if cluster.displacement.is_none() {
                break;
            }
        }
    }

    fn displacement(&mut self, cells: &[(Coordinates, u8)]) -> Option<Coordinates> {
        if cells.len() > MAX_SPACESHIP_CELLS {
            return None;
        }
        let (shape, _) = normalised(cells)?;
        if let Some(&known) = self.displacements.get(&shape) {
            return known;
        }
        let displacement = self.run_until_repeat(&shape).filter(|&displacement| displacement != [0; 3]);
        self.displacements.insert(shape, displacement);
        displacement
    }

    /// Runs a normalised shape on its own, and returns how far it has moved when it first comes back.
    fn run_until_repeat(&self, shape: &CellList) -> Option<Coordinates> {
        let cells = Cells::from_states(shape.iter().map(|&(position, state)| (Point::from(position), state)));
        let mut alone = Pattern::try_new(cells.ok()?, self.pattern.rule().clone()).ok()?;
        alone.set_generation(self.pattern.generation().clone()).ok()?;
        let mut universe = self.builder.start(alone).ok()?;
        for generation in 1..=MAX_GENERATIONS {
            universe.step(1).ok()?;
            let phase = universe.pattern().ok()?;
            if phase.population() > MAX_SPACESHIP_CELLS.into()
                || BoundingBox::of_live_cells(&phase)?.longest_side() > MAX_SPACESHIP_SIDE
            {
                return None;
            }
            let (later, offset) = normalised(&cell_list(listed_cells(&phase)))?;
            if generation % PARITY == 0 && later == *shape {
                return Some(offset);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(rle: &str) -> Option<[u64; 3]> {
        bounds_without_escapes(&rle.parse().unwrap()).map(|bounds| bounds.sides())
    }

    #[test]
    fn a_glider_is_ignored_only_if_it_is_leaving() {
        assert_eq!(sides("2o$2o99$101bo$102bo$100b3o!"), Some([2, 2, 1]));
        assert_eq!(sides("2o$2o99$100b3o$100bo$101bo!"), Some([103, 103, 1]));
    }

    #[test]
    fn distant_still_lifes_oscillators_and_sparks_are_kept() {
        assert_eq!(sides("2o$2o99$100b2o$100b2o!"), Some([102, 102, 1]));
        assert_eq!(sides("2o$2o99$100b3o!"), Some([103, 101, 1]));
        assert_eq!(sides("2o$2o99$100bo!"), Some([101, 101, 1]));
    }

    #[test]
    fn a_cluster_that_spreads_is_not_run_on() {
        assert_eq!(sides("x = 0, y = 0, rule = R200,C0,M1,S1..5,B1..1,NM\no99bo!"), Some([101, 1, 1]));
    }

    #[test]
    fn spaceships_alone_have_nothing_to_escape_from() {
        assert_eq!(sides("bo$2bo$3o!"), None);
        assert_eq!(sides("x = 0, y = 0\n!"), None);
    }

    #[test]
    fn spaceships_are_recognised_on_other_grids() {
        assert_eq!(sides("x = 0, y = 0, rule = B4/S456L\no99b4o$100b4o!"), Some([1, 1, 1]));
        assert_eq!(
            sides("x=0 y=0 z=0 rule=3D5..7/6\no100$100bo$101b2o$100b2o/100$100bo$101b2o$100b2o!"),
            Some([1, 1, 1])
        );
    }
}
