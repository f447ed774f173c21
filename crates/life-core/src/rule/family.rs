//! Rule families, with their display names, rulestring prefixes and MCell names.

use std::fmt;

/// The family of a rule. The family follows the notation, so `B3/S23` and `R1,C0,S2-3,B3` are in different
/// families although they behave alike.
///
/// ```
/// use life_core::{Rule, RuleFamily};
///
/// let star_wars: Rule = "345/2/4".parse()?;
/// assert_eq!(star_wars.family_kind(), RuleFamily::Generations);
/// assert_eq!(RuleFamily::LifeLike.to_string(), "Life-like");
/// # Ok::<(), life_core::RuleError>(())
/// ```
// `named_rules` lists the families in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuleFamily {
    /// Two states with birth and survival counts, on any 2D tiling: `B3/S23`, `B2/S34H`.
    LifeLike,
    /// Isotropic non-totalistic rules in Hensel notation: `B2-a/S12`.
    Isotropic,
    /// Two-state rules given as a transition table in base 64: `MAPARYXfg`.
    Map,
    /// Wolfram's elementary automata, drawn one generation per row: `W110`.
    Wolfram,
    /// Rules in which a dying cell passes through extra states: `345/2/4`.
    Generations,
    /// MCell's Weighted Life: `weighted:NN2,RS2,RB3`.
    WeightedLife,
    /// MCell's Vote for Life: `vote:56789`.
    Vote,
    /// MCell's rule tables: `table:1,0,0,0,0,0,1`. Golly's rule tables are [`RuleFamily::RuleFile`].
    MCellTable,
    /// Cyclic and Greenberg-Hastings automata: `cyclic:R1/T3/C3/NM`.
    Cyclic,
    /// MCell's 1D totalistic rules: `1d-totalistic:R2,C0,M1,S1,B2`.
    Totalistic1d,
    /// MCell's 1D binary rules: `1d-binary:R1,W6E`.
    Binary1d,
    /// MCell's Neumann binary rules: a full table for 2 to 4 states on the von Neumann neighbourhood.
    NeumannBinary,
    /// MCell's General binary rules: `general:C0,NN,S16b,B4ab3ab7a`.
    GeneralBinary,
    /// Larger than Life and higher-range outer-totalistic (HROT) rules: `R5,C0,M1,S34..58,B34..45,NM`.
    LargerThanLife,
    /// Rules that replace 2x2 blocks: `margolus:MS,D0;8;4;3`.
    Margolus,
    /// The user rules that come with MCell: `user:RUG,C64,I1`.
    User,
    /// Birth and survival counts in three dimensions: `3D4,5/5`.
    ThreeD,
    /// Golly's History rules: `LifeHistory`.
    History,
    /// Golly's Super rules: `LifeSuper`.
    Super,
    /// A table or a tree from a Golly `.rule` file, and the built-in `WireWorld`.
    RuleFile,
    /// Two rules that take turns, as in LifeViewer: `B3/S23|B36/S125`.
    Alternating,
}

/// MCell's 13 families, each with its rulestring prefix and its long and short names in a `#GAME` line.
const MCELL: [(RuleFamily, &str, [&str; 2]); 13] = [
    (RuleFamily::LifeLike, "life", ["Life", "LIFE"]),
    (RuleFamily::Generations, "generations", ["Generations", "GENE"]),
    (RuleFamily::LargerThanLife, "larger-than-life", ["Larger than Life", "LGTL"]),
    (RuleFamily::Vote, "vote", ["Vote for Life", "VOTE"]),
    (RuleFamily::WeightedLife, "weighted", ["Weighted Life", "WLIF"]),
    (RuleFamily::MCellTable, "table", ["Rules table", "RTBL"]),
    (RuleFamily::Cyclic, "cyclic", ["Cyclic CA", "CYCL"]),
    (RuleFamily::Totalistic1d, "1d-totalistic", ["1-D totalistic", "1DTO"]),
    (RuleFamily::Binary1d, "1d-binary", ["1-D binary", "1DBI"]),
    (RuleFamily::NeumannBinary, "neumann", ["Neumann binary", "NMBI"]),
    (RuleFamily::GeneralBinary, "general", ["General binary", "GEBI"]),
    (RuleFamily::Margolus, "margolus", ["Margolus", "MARG"]),
    (RuleFamily::User, "user", ["User DLL", "USER"]),
];

impl RuleFamily {
    /// The name of the family, for display.
    pub fn name(self) -> &'static str {
        match self {
            Self::LifeLike => "Life-like",
            Self::Isotropic => "isotropic",
            Self::Map => "MAP",
            Self::Wolfram => "Wolfram",
            Self::Generations => "Generations",
            Self::WeightedLife => "Weighted Life",
            Self::Vote => "Vote",
            Self::MCellTable => "rule table",
            Self::Cyclic => "cyclic",
            Self::Totalistic1d => "1D totalistic",
            Self::Binary1d => "1D binary",
            Self::NeumannBinary => "Neumann binary",
            Self::GeneralBinary => "General binary",
            Self::LargerThanLife => "Larger than Life",
            Self::Margolus => "Margolus",
            Self::User => "User",
            Self::ThreeD => "3D Life",
            Self::History => "History",
            Self::Super => "Super",
            Self::RuleFile => "rule file",
            Self::Alternating => "alternating",
        }
    }

    /// The prefix that selects this family in a rulestring, such as `vote` in `vote:56789`.
    pub(super) fn prefix(self) -> Option<&'static str> {
        MCELL.iter().find(|(family, ..)| *family == self).map(|&(_, prefix, _)| prefix)
    }

    pub(super) fn from_prefix(text: &str) -> Option<Self> {
        MCELL.iter().find(|(_, prefix, _)| prefix.eq_ignore_ascii_case(text)).map(|&(family, ..)| family)
    }

    /// The name to write in the `#GAME` line of an MCell file.
    pub(super) fn mcell_name(self) -> Option<&'static str> {
        MCELL.iter().find(|(family, ..)| *family == self).map(|&(_, _, [long_name, _])| long_name)
    }

    pub(super) fn from_mcell_name(text: &str) -> Option<Self> {
        MCELL
            .iter()
            .find(|(_, _, names)| names.iter().any(|name| name.eq_ignore_ascii_case(text)))
            .map(|&(family, ..)| family)
    }
}

impl fmt::Display for RuleFamily {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
