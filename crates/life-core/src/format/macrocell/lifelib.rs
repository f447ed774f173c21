//! The state numbers that the program lifelib writes in its macrocell files.
//!
//! lifelib stores a state as bit layers. Bit 0 is set in a live cell, and the other bits depend on the rule.

use crate::rule::{Rule, RuleFamily};

/// Starts the line that says whose numbers a file uses: `lifelib` or `golly`.
pub(super) const NUMBERING_PREFIX: &str = "#CLL state-numbering";

/// The bits of a cell under a History rule, above the live bit and the bit for a cell that has been live.
const LIVE_AT_START: u32 = 4;
const MARKED: u32 = 8;

/// How a file numbers its states.
#[derive(Clone, Copy, Default)]
pub(super) enum Numbering {
    #[default]
    Golly,
    History,
    /// A dying cell has bit 1 set, and the bits above it count down to 0.
    Generations {
        states: u32,
    },
}

impl Numbering {
    /// The numbering that lifelib uses for `rule`.
    pub(super) fn of_lifelib(rule: &Rule) -> Self {
        match rule.family_kind() {
            RuleFamily::History => Self::History,
            _ if rule.decays() => Self::Generations { states: rule.states().into() },
            _ => Self::Golly,
        }
    }

    /// Golly's number for a state, or `None` if no state has this number.
    pub(super) fn to_golly(self, number: u32) -> Option<u32> {
        let is_live = number & 1 == 1;
        match self {
            Self::Golly => Some(number),
            Self::History if number >= 2 * MARKED => None,
            Self::History if number < LIVE_AT_START => Some(if is_live { 1 } else { number }),
            Self::History if !is_live => Some(4),
            Self::History => Some(if number & LIVE_AT_START == 0 { 3 } else { 5 }),
            Self::Generations { .. } if number < 2 => Some(number),
            Self::Generations { states } if number % 4 == 2 => {
                states.checked_sub(number / 4 + 1).filter(|&state| state >= 2)
            }
            Self::Generations { .. } => None,
        }
    }
}
