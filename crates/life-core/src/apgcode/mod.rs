//! Apgcodes, the names that Catagolue gives to objects: `xq4_153` is the glider.
//!
//! The prefix is `xs` and the population for a still life, `xp` and the period for an oscillator, or `xq` and
//! the period for a spaceship. The body, after the `_`, gives the cells in extended Wechsler format, which
//! cuts the pattern into horizontal strips five rows high:
//!
//! | Character | Meaning |
//! |---|---|
//! | `0` to `v` | one column of a strip as a base-32 digit; the top cell is the lowest bit |
//! | `w`, `x` | two empty columns, three empty columns |
//! | `y0` to `yz` | 4 to 39 empty columns |
//! | `z` | the start of the next strip |
//!
//! Under a Generations rule the body has several such *layers*, separated by `_`. The layers in which a cell
//! is set give its state: see [`layer_mask`].
//!
//! Catagolue has no codes for triangles, pentagons and cubes. Ours have one of [`TILING_LETTERS`] before the body. An
//! empty first column or row keeps the parity of the cells, and on cubes each layer is one plane.

mod decode;
mod encode;
mod error;
mod names;
mod orientations;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use decode::decode;
pub use decode::is_apgcode;
pub(crate) use encode::ApgcodeEncoder;
pub use error::ApgcodeError;
#[cfg(test)]
pub(crate) use names::common_names;
pub(crate) use names::home_rule;
pub use names::{apgcode_named, common_name};
pub(crate) use orientations::{CellMap, cubic_symmetries};

use crate::cells::{Builder, Cells};
use crate::rule::{Rule, Tiling};
use crate::text::excerpt;

/// The number of rows in a strip.
const STRIP_HEIGHT: usize = 5;

/// The number of empty columns that `y0` stands for.
const MIN_LONG_GAP: usize = 4;

/// The letter that starts the body on each tiling whose codes are our own.
const TILING_LETTERS: [(char, Tiling); 3] =
    [('L', Tiling::Triangular), ('P', Tiling::Pentagonal), ('C', Tiling::Cubic)];

/// The layers in which a cell in `state` is set, one bit per layer, under a rule with `state_count` states.
///
/// As on Catagolue, layer 0 holds the live cells and layer 1 the dying cells. The higher layers hold, in binary,
/// the number of dying states that a cell has yet to enter.
fn layer_mask(state: u8, state_count: u16) -> u16 {
    if state < 2 {
        return state.into();
    }
    let states_left = state_count - 1 - u16::from(state);
    states_left << 2 | 0b10
}

/// The name of a still life, oscillator or spaceship on Catagolue, such as `xq4_153` for the glider.
///
/// An object that is too large to encode, or whose rule has no apgcodes, gets an *oversized* code such as
/// `ov_p46`, which gives only its kind and its period or population.
///
/// A code from a [`Classifier`](crate::Classifier) is canonical: it does not depend on the object's position,
/// orientation or phase. Parsing checks that the text is well formed, but does not make it canonical.
///
/// ```
/// use life_core::{Apgcode, Rule};
///
/// let glider: Apgcode = "xq4_153".parse()?;
/// assert_eq!(glider.common_name(), Some("glider"));
/// assert_eq!(glider.to_cells(&Rule::default())?.population(), 5);
/// # Ok::<(), life_core::ApgcodeError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Apgcode(Arc<str>);

impl Apgcode {
    /// The code as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The object's [name](common_name), whatever the rule. For a given rule, use
    /// [`common_name_under`](crate::common_name_under).
    pub fn common_name(&self) -> Option<&'static str> {
        common_name(&self.0)
    }

    /// The tiling, if the code names one, as those of triangles, pentagons and cubes do.
    pub fn tiling(&self) -> Option<Tiling> {
        decode::tiling(&self.0)
    }

    /// The cells that the code describes, with the first column of the first strip starting at the origin.
    ///
    /// A code does not include its rule, and `rule` is needed to tell the states of a Generations object.
    ///
    /// # Errors
    ///
    /// Fails if the code is oversized, or has a tiling or states that `rule` does not have.
    pub fn to_cells(&self, rule: &Rule) -> Result<Cells, ApgcodeError> {
        if decode::is_oversized(&self.0) {
            return Err(ApgcodeError::Oversized(excerpt(&self.0)));
        }
        let mut cells = Builder::default();
        decode(&self.0, rule, &mut cells)?;
        Ok(cells.finish()?)
    }
}

impl FromStr for Apgcode {
    type Err = ApgcodeError;

    fn from_str(text: &str) -> Result<Self, ApgcodeError> {
        if !decode::is_oversized(text) {
            decode::validate(text)?;
        }
        Ok(Self(text.into()))
    }
}

impl fmt::Display for Apgcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests;
