//! The limits under which games were classified. Totals under different limits do not add up.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::TallyError;
use crate::ending::Classifier;
use crate::text::excerpt;

/// The limits of a [`Classifier`] that differ from its defaults. They print as `max-generations=100 max-work=5000`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameLimits {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_generations: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_growth: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_work: Option<u64>,
}

const NAMES: [&str; 3] = ["max-generations", "max-growth", "max-work"];

impl GameLimits {
    /// The limits on generations, gained cells and work. `None` stands for the default.
    pub fn new(generations: Option<u64>, growth: Option<u64>, work: Option<u64>) -> Self {
        Self {
            max_generations: generations.filter(|&limit| limit != Classifier::MAX_GENERATIONS),
            max_growth: growth.filter(|&limit| limit != Classifier::MAX_GROWTH),
            max_work: work,
        }
    }

    /// Whether every limit is the default.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn generations(self) -> u64 {
        self.max_generations.unwrap_or(Classifier::MAX_GENERATIONS)
    }

    pub(crate) fn growth(self) -> u64 {
        self.max_growth.unwrap_or(Classifier::MAX_GROWTH)
    }

    /// A classifier with these limits.
    pub fn classifier(self) -> Classifier {
        let classifier = Classifier::default().max_generations(self.generations()).max_growth(self.growth());
        self.max_work.into_iter().fold(classifier, Classifier::max_work)
    }
}

impl fmt::Display for GameLimits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = NAMES.iter().zip([self.max_generations, self.max_growth, self.max_work]);
        let words: Vec<_> = limits.filter_map(|(name, limit)| Some(format!("{name}={}", limit?))).collect();
        if words.is_empty() { f.write_str("the defaults") } else { f.write_str(&words.join(" ")) }
    }
}

impl FromStr for GameLimits {
    type Err = TallyError;

    fn from_str(text: &str) -> Result<Self, TallyError> {
        let mut limits = [None; 3];
        for word in text.split_ascii_whitespace() {
            let parsed = word.split_once('=').and_then(|(name, value)| {
                NAMES.iter().position(|&known| known == name).zip(value.parse().ok())
            });
            let (index, value) = parsed.ok_or_else(|| TallyError::UnknownLimit(excerpt(word)))?;
            limits[index] = Some(value);
        }
        Ok(Self::new(limits[0], limits[1], limits[2]))
    }
}
