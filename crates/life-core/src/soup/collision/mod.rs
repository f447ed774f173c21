//! Collisions: spaceships that come from afar, at each other or at a target.
//!
//! Two bodies can affect each other only while their bounding boxes are within twice the rule's range. So every way in
//! which they can meet is an *approach*: a pair of phases and an offset at which the boxes are that near for the first
//! time. There are few enough to list. Following an approach cell by cell finds its contact, or shows it to be a miss.
//!
//! A random collision is an approach that is no miss, and further spaceships that pass near its contact at about that
//! time. It is then wound back, by arithmetic alone, to before any two boxes have been near.
//!
//! Users store the names of collisions, so the order of the approaches and of the random choices must never change.

mod body;
mod spec;

use std::ops::Range;
use std::sync::OnceLock;

use body::{Body, Contact, Path};
use rand::Rng;
use rustc_hash::FxHashSet;
pub use spec::CollisionSpec;
use thiserror::Error;

use super::spec::soup_rng;
use crate::cells::{Builder, Cells};
use crate::edit::Isometry;
use crate::geometry::Point;
use crate::limits::LimitError;
use crate::pattern::{CellStorage, Metadata, Pattern, PatternError};
use crate::rule::{Grid, Rule};
use crate::text::excerpt;

/// The glider that moves down and to the right.
const GLIDER: [Point; 5] =
    [Point::new(1, 0), Point::new(2, 1), Point::new(0, 2), Point::new(1, 2), Point::new(2, 2)];
const MAX_SHIPS: u32 = 100;
/// The most pairs of phases and offsets that are tried as approaches. That takes a few seconds.
const MAX_CANDIDATES: i64 = 1 << 27;
/// A collision starts at least this many of the ship's periods before any two bodies are near.
const LEAD_PERIODS: i64 = 3;
/// A further ship passes the first contact up to this many of its periods later, while the reaction is still small.
const MAX_LATE_PERIODS: i64 = 4;
/// After this many places for a ship that are too near another, the choice of places widens by a cell.
const ATTEMPTS_PER_CELL: i64 = 4;

/// Collisions cannot be made as asked.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum CollisionError {
    /// There are too few bodies or too many.
    #[error("a collision needs from 2 to {MAX_SHIPS} spaceships, or 1 and a target")]
    Ships,
    /// A series with no seed has more than two bodies.
    #[error("only two bodies meet in few enough ways to list: two spaceships, or one and a target")]
    Countless,
    /// The grid has edges.
    #[error("spaceships come from afar, so collisions need the infinite grid")]
    Bounded,
    /// The ship does not travel under this rule.
    #[error("{ship} is not a spaceship under {rule}")]
    NotAShip {
        /// The ship, in words.
        ship: &'static str,
        /// The rule.
        rule: String,
    },
    /// The target is empty, changes, or is too large.
    #[error(
        "the target must be a still life, an oscillator or a spaceship, with a period of at most 4,096 and at most 2^24 \
         cells in the boxes of all its phases"
    )]
    Target,
    /// The bodies have too many phases and offsets.
    #[error("these bodies are too large, or their periods too long: they can come near in over 2^27 ways")]
    TooLarge,
    /// No two bodies ever meet.
    #[error("under this rule these bodies can never meet")]
    NeverMeet,
    /// The series has no collision of that number.
    #[error("the series has no collision of that number: it is past the last one")]
    Number,
    /// The ship or the target does not suit the rule.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// A body is too large, or too far out.
    #[error(transparent)]
    Limit(#[from] LimitError),
}

/// A way for one ship to come near the first body, which is at its place at generation 0.
#[derive(Debug)]
struct Approach {
    /// The index of the ship's orientation.
    ship: usize,
    delay: i64,
    offset: Point,
    near: Range<i64>,
    /// Found when it is first needed, since large bodies have many approaches.
    contact: OnceLock<Option<Contact>>,
}

/// Makes the numbered collisions of a [`CollisionSpec`] as patterns of one rule.
///
/// ```
/// use life_core::{CollisionGenerator, CollisionSpec, Rule};
///
/// let spec = CollisionSpec { ships: 2, ..CollisionSpec::default() };
/// let collisions = CollisionGenerator::new(Rule::default(), &spec)?;
/// assert_eq!(collisions.count(), Some(71));
/// assert_eq!(collisions.collision(70)?.name(), Some("gliders-2-all-70"));
/// # Ok::<(), life_core::CollisionError>(())
/// ```
#[derive(Debug)]
pub struct CollisionGenerator {
    rule: Rule,
    name: String,
    seed: Option<u64>,
    /// The target, or else the ship as it was given.
    first: Body,
    /// The ship in each of its different orientations under the symmetries of the rule.
    ships: Vec<Body>,
    /// The number of ships in a collision besides the two bodies of its approach.
    further_ships: u32,
    approaches: Vec<Approach>,
}

impl CollisionGenerator {
    /// Fails unless the bodies repeat under `rule`, whatever their own rules are, and can meet.
    pub fn new(rule: Rule, spec: &CollisionSpec) -> Result<Self, CollisionError> {
        let bodies = spec.ships.saturating_add(spec.target.is_some().into());
        if bodies < 2 || spec.ships > MAX_SHIPS {
            return Err(CollisionError::Ships);
        } else if bodies > 2 && spec.seed.is_none() {
            return Err(CollisionError::Countless);
        } else if rule.grid() != Grid::Infinite {
            return Err(CollisionError::Bounded);
        }
        let under_rule = |pattern: &Pattern| {
            let mut pattern = pattern.clone();
            pattern.set_rule(rule.clone()).map(|()| pattern)
        };
        let not_a_ship = || CollisionError::NotAShip {
            ship: if spec.ship.is_some() { "that pattern" } else { "the glider" },
            rule: excerpt(rule.rulestring()),
        };
        let ship = match &spec.ship {
            Some(ship) => under_rule(ship)?,
            None => Pattern::try_new(Cells::from_points(GLIDER)?, rule.clone()).map_err(|_| not_a_ship())?,
        };
        let ship_body = Body::new(&ship)?.filter(|body| body.displacement != Point::default());
        let mut first = ship_body.ok_or_else(not_a_ship)?;
        if let Some(target) = &spec.target {
            first = Body::new(&under_rule(target)?)?.ok_or(CollisionError::Target)?;
        }
        let mut symmetries = Isometry::all(&rule);
        symmetries.retain(|isometry| isometry.is_symmetry_of(&rule));
        let ships = orientations(&ship, &symmetries)?;
        let (name, seed, further_ships) = (spec.to_string(), spec.seed, bodies - 2);
        let mut generator = Self { rule, name, seed, first, ships, further_ships, approaches: Vec::new() };
        generator.approaches = generator.list_approaches()?;
        if seed.is_none() {
            generator.keep_distinct(&symmetries)?;
        }
        let can_meet = generator.approaches.iter().any(|approach| generator.contact(approach).is_some());
        if can_meet { Ok(generator) } else { Err(CollisionError::NeverMeet) }
    }

    /// The number of collisions, unless they are random.
    pub fn count(&self) -> Option<u128> {
        self.seed.is_none().then_some(self.approaches.len() as u128)
    }

    /// Collision `number`, counted from 0. Each is made independently, so they can be made in any order.
    pub fn collision(&self, number: u128) -> Result<Pattern, CollisionError> {
        let paths = match self.seed {
            Some(seed) => self.random_paths(&mut soup_rng(seed, number)),
            None => {
                let approach = usize::try_from(number).ok().and_then(|index| self.approaches.get(index));
                self.paths(approach.ok_or(CollisionError::Number)?).to_vec()
            }
        };
        let mut first_near = i64::MAX;
        for (index, path) in paths.iter().enumerate() {
            let near = paths[..index].iter().filter_map(|other| path.near(*other, self.reach()));
            first_near = near.fold(first_near, |first, near| first.min(near.start));
        }
        // After whole periods the first body is in the phase that it was given in.
        let latest = first_near - LEAD_PERIODS * self.ships[0].period();
        let start = latest - latest.rem_euclid(self.first.period());
        Ok(Pattern {
            storage: CellStorage::List(cells_at(&paths, start)?),
            rule: self.rule.clone(),
            generation: Default::default(),
            metadata: Metadata { name: Some(format!("{}-{number}", self.name)), ..Metadata::default() },
        })
    }

    /// Cells that are further apart than this along some axis share no neighbour.
    fn reach(&self) -> [i64; 3] {
        self.rule.schedule().radii().map(|radius| 2 * radius)
    }

    /// Bodies are delayed by multiples of this, since a rule that alternates treats odd generations differently.
    fn cycle(&self) -> i64 {
        self.rule.schedule().period() as i64
    }

    fn paths(&self, approach: &Approach) -> [Path<'_>; 2] {
        [
            self.first.placed(0, Point::default()),
            self.ships[approach.ship].placed(approach.delay, approach.offset),
        ]
    }

    fn contact(&self, approach: &Approach) -> Option<Contact> {
        let [first, ship] = self.paths(approach);
        *approach.contact.get_or_init(|| first.contact(ship, approach.near.clone(), &self.rule))
    }

    fn list_approaches(&self) -> Result<Vec<Approach>, CollisionError> {
        let (first, reach) = (self.first.placed(0, Point::default()), self.reach());
        let mut families = Vec::new();
        let mut candidates = 0_i64;
        for (index, ship) in self.ships.iter().enumerate() {
            for delay in (0..ship.period()).step_by(self.cycle() as usize) {
                let path = ship.placed(delay, Point::default());
                for generation in (0..self.first.period()).filter(|_| !first.keeps_pace_with(path)) {
                    let [before, now] =
                        [generation - 1, generation].map(|at| first.at(at).moves_within(path.at(at), reach));
                    candidates = candidates.saturating_add(now.volume());
                    if candidates > MAX_CANDIDATES {
                        return Err(CollisionError::TooLarge);
                    }
                    families.push((index, delay, generation, before, now));
                }
            }
        }
        let mut approaches = Vec::new();
        for (ship, delay, generation, before, now) in families {
            let offsets = now.positions().filter(|&offset| !before.contains(offset)).map(Point::from);
            for offset in offsets.filter(|&offset| self.rule.lattice().allows(offset)) {
                let near = first.near(self.ships[ship].placed(delay, offset), reach);
                if let Some(near) = near.filter(|near| near.start == generation) {
                    approaches.push(Approach { ship, delay, offset, near, contact: OnceLock::new() });
                }
            }
        }
        Ok(approaches)
    }

    /// Drops the misses, and each approach whose cells at its contact are those of an earlier one, moved or turned.
    fn keep_distinct(&mut self, symmetries: &[Isometry]) -> Result<(), LimitError> {
        let mut seen = FxHashSet::default();
        for approach in std::mem::take(&mut self.approaches) {
            let Some(Contact { generation, .. }) = self.contact(&approach) else { continue };
            let cells = cells_at(&self.paths(&approach), generation)?;
            let turn = generation.rem_euclid(self.cycle());
            if seen.contains(&(turn, at_origin(cells.clone(), &self.rule)?)) {
                continue;
            }
            for symmetry in symmetries {
                let image = symmetry.apply_to(CellStorage::List(cells.clone()))?.into_cells()?;
                seen.insert((turn, at_origin(image, &self.rule)?));
            }
            self.approaches.push(approach);
        }
        Ok(())
    }

    fn random_paths(&self, random: &mut impl Rng) -> Vec<Path<'_>> {
        let mut below = |count: i64| (random.next_u64() % count as u64) as i64;
        let (approach, contact) = loop {
            let approach = &self.approaches[below(self.approaches.len() as i64) as usize];
            if let Some(contact) = self.contact(approach) {
                break (approach, contact);
            }
        };
        let reach = self.reach();
        let mut paths = self.paths(approach).to_vec();
        let mut failures = 0;
        while paths.len() < 2 + self.further_ships as usize {
            let ship = &self.ships[below(self.ships.len() as i64) as usize];
            let delay = below(ship.period() / self.cycle()) * self.cycle();
            let arrival = contact.generation + below(MAX_LATE_PERIODS * ship.period());
            let bounds = ship.placed(delay, Point::default()).at(arrival).bounds();
            let mut offset: [i64; 3] = contact.cell.minus(bounds.start.into()).into();
            for (axis, side) in bounds.sides().into_iter().enumerate().take(self.rule.tiling().dimensions()) {
                let spread = side + reach[axis] + failures / ATTEMPTS_PER_CELL;
                offset[axis] += below(2 * spread + 1) - spread - side / 2;
            }
            let path = ship.placed(delay, self.rule.lattice().floor(offset.into()));
            if paths.iter().any(|&other| path.keeps_pace_with(other) && path.near(other, reach).is_some()) {
                failures += 1;
            } else {
                paths.push(path);
            }
        }
        paths
    }
}

/// The images of a spaceship under `symmetries`, less those that are an earlier one at another generation.
fn orientations(ship: &Pattern, symmetries: &[Isometry]) -> Result<Vec<Body>, LimitError> {
    let cycle = ship.rule().schedule().period() as usize;
    let mut seen = FxHashSet::default();
    let mut bodies = Vec::new();
    for symmetry in symmetries {
        let image = Pattern { storage: symmetry.apply_to(ship.storage.clone())?, ..ship.clone() };
        let Some(body) = Body::new(&image)? else { continue };
        let known = seen.len();
        for phase in body.phases().step_by(cycle) {
            seen.insert(at_origin(phase.clone(), ship.rule())?);
        }
        if seen.len() > known {
            bodies.push(body);
        }
    }
    Ok(bodies)
}

/// The cells moved as near to the origin as the rule allows.
fn at_origin(cells: Cells, rule: &Rule) -> Result<Cells, LimitError> {
    let corner = rule.lattice().floor(cells.corner());
    cells.moved(corner, Point::default())
}

/// All the bodies at `generation`, moved so that the first is where it was given.
fn cells_at(paths: &[Path<'_>], generation: i64) -> Result<Cells, LimitError> {
    let anchor = paths[0].at(generation).shift;
    let mut builder = Builder::default();
    for snapshot in paths.iter().map(|path| path.at(generation)) {
        builder.put_cells(snapshot.cells(), snapshot.shift.minus(anchor));
    }
    builder.finish()
}

#[cfg(test)]
mod tests;
