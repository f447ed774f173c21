//! What is to collide, and the names of collisions.
//!
//! ```text
//! gliders-3-42-7                  three gliders, seed 42, collision 7
//! gliders-2-all-70                the last of the 71 ways in which two gliders meet
//! gliders-1-target_block-all-0    a glider and a target whose name is block
//! gliders-2-ship_lwss-42-7        two of another spaceship
//! ```

use std::fmt;

use crate::pattern::Pattern;
use crate::soup::split_name;

/// The most characters of a pattern's name that go into the name of a series.
const MAX_LABEL_CHARS: usize = 40;

/// Describes a series of collisions, numbered from 0. It prints as the name of the series, such as `gliders-3-42`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CollisionSpec {
    /// The number of spaceships in each collision.
    pub ships: u32,
    /// The seed of a random series. With `None`, the series has each way in which two bodies can meet, once.
    pub seed: Option<u64>,
    /// The spaceship, if it is not the glider.
    pub ship: Option<Pattern>,
    /// A still life, oscillator or spaceship to be hit. It is in every collision, where it lies.
    pub target: Option<Pattern>,
}

impl CollisionSpec {
    /// The series and the number in the name of a collision. A name does not hold the ship or the target, so those
    /// must be set again.
    pub fn of_collision(name: &str) -> Option<(Self, u128)> {
        let (series, number) = split_name(name)?;
        let mut fields = series.strip_prefix("gliders-")?.split('-');
        let ships = fields.next()?.parse().ok()?;
        let seed =
            Some(fields.next_back()?).filter(|&seed| seed != "all").map(str::parse).transpose().ok()?;
        Some((Self { ships, seed, ..Self::default() }, number))
    }
}

impl fmt::Display for CollisionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gliders-{}", self.ships)?;
        for (role, pattern) in [("ship", &self.ship), ("target", &self.target)] {
            let Some(pattern) = pattern else { continue };
            let words = pattern.name().unwrap_or_default().split(|c: char| !c.is_ascii_alphanumeric());
            let label =
                words.filter(|word| !word.is_empty()).fold(role.to_owned(), |label, word| label + "_" + word);
            write!(f, "-{label:.MAX_LABEL_CHARS$}")?;
        }
        match self.seed {
            Some(seed) => write!(f, "-{seed}"),
            None => write!(f, "-all"),
        }
    }
}
