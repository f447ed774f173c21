//! What a soup's row says about its whole search, in the column `shard`.

use std::fmt;
use std::str::FromStr;

use super::error::TallyError;
use super::limits::GameLimits;
use crate::pattern::Pattern;
use crate::soup::{Shard, split_name};

/// The shard that a soup starts, and the limits under which it was classified. They print as
/// `2/8 of 1000 max-generations=500`, without the parts that do not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchNote {
    /// The shard, if this is its first soup.
    pub shard: Option<Shard>,
    /// The limits, which are the defaults for a pattern that is not a soup.
    pub limits: GameLimits,
}

impl SearchNote {
    /// The note for a pattern that was classified under `limits`. The mark of a shard is taken off the pattern.
    #[inline]
    pub fn take_from(pattern: &mut Pattern, limits: GameLimits) -> Self {
        let applies = !limits.is_default() && pattern.name().and_then(split_name).is_some();
        Self {
            shard: Shard::take_from(pattern),
            limits: if applies { limits } else { GameLimits::default() },
        }
    }
}

impl fmt::Display for SearchNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.shard, self.limits.is_default()) {
            (Some(shard), true) => write!(f, "{shard}"),
            (Some(shard), false) => write!(f, "{shard} {}", self.limits),
            (None, true) => Ok(()),
            (None, false) => write!(f, "{}", self.limits),
        }
    }
}

impl FromStr for SearchNote {
    type Err = TallyError;

    fn from_str(text: &str) -> Result<Self, TallyError> {
        let (shard, limits) = text.split_at(text.find("max-").unwrap_or(text.len()));
        let shard = Some(shard.trim()).filter(|shard| !shard.is_empty()).map(str::parse).transpose()?;
        Ok(Self { shard, limits: limits.parse()? })
    }
}
