//! Finds the part of a pattern that is left when its escaping spaceships are ignored, without running the pattern.
//!
//! On each side of the pattern, the clusters are identified from the outermost inward, until one is not a spaceship.
//! The work therefore depends on the number of spaceships, and not on the amount of ash.

use super::clusters::ClusterBuilder;
use super::object::ObjectCache;
use crate::cells::Cells;
use crate::geometry::Cuboid;
use crate::limits::LimitError;
use crate::rule::Tiling;

/// A cluster with more cells than this is not taken for a spaceship.
const MAX_SPACESHIP_CELLS: u64 = 256;
const MAX_PERIOD: i64 = 100;
/// Under a rule of long range the period is limited further, so that a cluster spreads by at most this many cells.
const MAX_SPREAD: i64 = 200;
/// The spaceships of hexagons, triangles and pentagons have gaps of up to this distance between their cells.
const POLYGON_JOIN_DISTANCE: i64 = 4;

/// The box around every cell that is not in an escaping spaceship, or `None` if there are only spaceships.
pub(in crate::ending) fn bounds_without_escapes(
    cells: &Cells,
    tiling: Tiling,
    object_cache: &mut ObjectCache,
) -> Result<Option<Cuboid>, LimitError> {
    let context = &object_cache.context;
    let max_period = MAX_PERIOD.min(MAX_SPREAD / context.range.max(1)) as u64;
    let has_wide_gaps = matches!(tiling, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal);
    let mut builder = ClusterBuilder::interacting(context);
    builder.join_distance = builder.join_distance.max(if has_wide_gaps { POLYGON_JOIN_DISTANCE } else { 0 });
    builder.push_generation(cells);
    // The box of each cluster, its cells, and its displacement if it is known to be a spaceship.
    let histories = builder.finish().histories()?.into_iter().flatten();
    let mut clusters = Vec::from_iter(histories.filter_map(|cells| Some((cells.cuboid()?, cells, [0; 3]))));
    for axis in 0..if tiling == Tiling::Cubic { 3 } else { 2 } {
        for is_from_start in [true, false] {
            clusters.sort_by_key(
                |(bounds, ..)| if is_from_start { bounds.start[axis] } else { -bounds.end[axis] },
            );
            let small =
                clusters.iter_mut().take_while(|(_, cells, _)| cells.population() <= MAX_SPACESHIP_CELLS);
            for (_, cells, displacement) in small {
                match object_cache.identify_cells(cells, max_period) {
                    Ok(Some(placed)) if placed.object.is_moving() => {
                        *displacement = placed.object.displacement.into()
                    }
                    _ => break,
                }
            }
        }
    }
    let stationary = clusters.iter().filter(|(.., displacement)| *displacement == [0; 3]);
    let Some(area) = stationary.map(|cluster| cluster.0).reduce(Cuboid::union) else { return Ok(None) };
    let is_leaving = |bounds: &Cuboid, displacement: &[i64; 3]| {
        (0..3).any(|axis| {
            (displacement[axis] < 0 && bounds.end[axis] <= area.start[axis])
                || (displacement[axis] > 0 && bounds.start[axis] >= area.end[axis])
        })
    };
    let staying = clusters.iter().filter(|(bounds, _, displacement)| !is_leaving(bounds, displacement));
    Ok(staying.map(|cluster| cluster.0).reduce(Cuboid::union))
}

#[cfg(test)]
mod tests {
    use crate::Classifier;

    fn sides(rle: &str) -> Option<[i64; 3]> {
        Classifier::default().bounds_without_escapes(&rle.parse().unwrap()).map(|bounds| bounds.sides())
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
