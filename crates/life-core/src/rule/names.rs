//! Rules that have names or a known character. Most names come from Mirek Wojtowicz's MCell.

use std::fmt;

use crate::text::{self, name_key, strip_prefix_any_case};

/// Canonical spellings, each with its names. One that cannot be run is here to be refused clearly.
pub(super) const NAMES: &[(&str, &[&str])] = &[
    ("B0123478/S01234678", &["AntiLife"]),
    ("B0123478/S34678", &["InverseLife"]),
    ("B028/S0124", &["Invertamaze"]),
    ("B1/S012345678", &["H-Trees"]),
    ("B1/S1", &["Gnarl"]),
    ("B1/S134567", &["Snakeskin"]),
    ("B1357/S02468", &["Replicator 2"]),
    ("B1357/S1357", &["Replicator"]),
    ("B2/S", &["Seeds", "Seeds (2)"]),
    ("B2/S0", &["Live Free or Die"]),
    ("B234/S", &["Serviettes", "Persian Rug", "Phoenix"]),
    ("B25678/S5678", &["Iceballs"]),
    ("B3/S012345678", &["Flakes", "Life without Death"]),
    ("B3/S023", &["DotLife"]),
    ("B3/S0248", &["Star Trek"]),
    ("B3/S12", &["Flock"]),
    ("B3/S1234", &["Mazectric"]),
    ("B3/S12345", &["Maze"]),
    ("B3/S1237", &["SnowLife"]),
    ("B3/S124", &["Corrosion of Conformity"]),
    ("B3/S13", &["LowLife"]),
    ("B3/S23", &["Life", "Conway's Life", "Conway", "Game of Life"]),
    ("B3/S238", &["EightLife"]),
    ("B3/S45678", &["Coral"]),
    ("B34/S34", &["34 Life"]),
    ("B34/S456", &["Bacteria"]),
    ("B345/S4567", &["Assimilation"]),
    ("B345/S5", &["Long life"]),
    ("B3457/S4568", &["Gems"]),
    ("B34578/S456", &["Gems Minor"]),
    ("B35/S23", &["Grounded Life"]),
    ("B35678/S4678", &["Holstein"]),
    ("B35678/S5678", &["Diamoeba"]),
    ("B357/S1358", &["Amoeba"]),
    ("B357/S238", &["Pseudo life", "Broken life"]),
    ("B3578/S24678", &["Geology"]),
    ("B36/S12", &["HighFlock"]),
    ("B36/S125", &["2x2"]),
    ("B36/S23", &["HighLife"]),
    ("B36/S234578", &["Land Rush"]),
    ("B367/S125678", &["Slow Blob"]),
    ("B3678/S235678", &["Stains", "Ink blot"]),
    ("B3678/S34678", &["Day & Night"]),
    ("B368/S238", &["LowDeath"]),
    ("B368/S245", &["Move", "Morley"]),
    ("B37/S1234", &["Mazectric with Mice"]),
    ("B37/S12345", &["Maze with Mice"]),
    ("B37/S23", &["DryLife"]),
    ("B378/S012345678", &["Plow World"]),
    ("B378/S235678", &["Coagulations"]),
    ("B38/S23", &["Pedestrian Life"]),
    ("B38/S238", &["HoneyLife"]),
    ("B45/S12345", &["Electrified Maze"]),
    ("B45678/S2345", &["WalledCities"]),
    ("B4678/S35678", &["Anneal"]),
];

pub(super) const CHARACTERS: &[(Character, &[&str])] = &[
    (Character::Chaotic, &["B3/S23", "B36/S23", "B36/S125", "B357/S238"]),
    (Character::Stable, &["B346/S5", "B3678/S235678"]),
    (Character::Exploding, &["B378/S235678", "B234/S", "B3/S12345"]),
];

/// What usually becomes of a random start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Character {
    /// It churns for a long time, and small changes to the start change the end.
    Chaotic,
    /// It soon settles.
    Stable,
    /// It grows without end.
    Exploding,
}

impl Character {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Chaotic => "a random start churns unpredictably before it settles",
            Self::Stable => "a random start soon settles",
            Self::Exploding => "a random start usually grows without end",
        }
    }
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chaotic => "chaotic",
            Self::Stable => "stable",
            Self::Exploding => "exploding",
        })
    }
}

/// Each name, with the spelling that it stands for.
pub(super) fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.iter().flat_map(|&(spelling, names)| names.iter().map(move |&name| (name, spelling)))
}

/// The spelling that a name stands for. The name may follow its family, as in `life:Maze`.
pub(super) fn find(typed: &str) -> Option<&'static str> {
    let typed = name_key(strip_prefix_any_case(typed, "life:").unwrap_or(typed));
    names().find(|(name, _)| name_key(name) == typed).map(|(_, spelling)| spelling)
}

pub(super) fn nearest(typed: &str) -> Vec<&'static str> {
    text::nearest(typed, names().map(|(name, _)| name))
}

pub(super) fn of(spelling: &str) -> impl Iterator<Item = &'static str> {
    names().filter(move |(_, named)| *named == spelling).map(|(name, _)| name)
}

pub(super) fn character(spelling: &str) -> Option<Character> {
    CHARACTERS.iter().find(|(_, all)| all.contains(&spelling)).map(|&(character, _)| character)
}
