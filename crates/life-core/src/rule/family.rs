//! The families of rules, and what each is called here and in MCell.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Family {
    LifeLike,
    Isotropic,
    Map,
    Wolfram,
    Generations,
    Weighted,
    Vote,
    Table,
    Cyclic,
    LineTotalistic,
    LineBinary,
    Neumann,
    General,
    Larger,
    Margolus,
    User,
    Space,
    History,
    Super,
    File,
}

/// MCell's 13 families: the prefix of each here, and its long and short name in a file's `#GAME` line.
const MCELL: [(Family, &str, [&str; 2]); 13] = [
    (Family::LifeLike, "life", ["Life", "LIFE"]),
    (Family::Generations, "generations", ["Generations", "GENE"]),
    (Family::Larger, "larger-than-life", ["Larger than Life", "LGTL"]),
    (Family::Vote, "vote", ["Vote for Life", "VOTE"]),
    (Family::Weighted, "weighted", ["Weighted Life", "WLIF"]),
    (Family::Table, "table", ["Rules table", "RTBL"]),
    (Family::Cyclic, "cyclic", ["Cyclic CA", "CYCL"]),
    (Family::LineTotalistic, "1d-totalistic", ["1-D totalistic", "1DTO"]),
    (Family::LineBinary, "1d-binary", ["1-D binary", "1DBI"]),
    (Family::Neumann, "neumann", ["Neumann binary", "NMBI"]),
    (Family::General, "general", ["General binary", "GEBI"]),
    (Family::Margolus, "margolus", ["Margolus", "MARG"]),
    (Family::User, "user", ["User DLL", "USER"]),
];

impl Family {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::LifeLike => "Life-like",
            Self::Isotropic => "isotropic",
            Self::Map => "MAP",
            Self::Wolfram => "Wolfram",
            Self::Generations => "Generations",
            Self::Weighted => "Weighted Life",
            Self::Vote => "Vote",
            Self::Table => "rule table",
            Self::Cyclic => "cyclic",
            Self::LineTotalistic => "1D totalistic",
            Self::LineBinary => "1D binary",
            Self::Neumann => "Neumann binary",
            Self::General => "General binary",
            Self::Larger => "Larger than Life",
            Self::Margolus => "Margolus",
            Self::User => "User",
            Self::Space => "3D Life",
            Self::History => "History",
            Self::Super => "Super",
            Self::File => "rule file",
        }
    }

    /// What may stand before a colon to say that a name or a spelling is of this family.
    pub(super) fn prefix(self) -> Option<&'static str> {
        MCELL.iter().find(|entry| entry.0 == self).map(|entry| entry.1)
    }

    pub(super) fn with_prefix(prefix: &str) -> Option<Self> {
        MCELL.iter().find(|entry| entry.1.eq_ignore_ascii_case(prefix)).map(|entry| entry.0)
    }

    pub(super) fn game(self) -> Option<&'static str> {
        MCELL.iter().find(|entry| entry.0 == self).map(|entry| entry.2[0])
    }

    pub(super) fn of_game(game: &str) -> Option<Self> {
        MCELL
            .iter()
            .find(|entry| entry.2.iter().any(|name| name.eq_ignore_ascii_case(game)))
            .map(|entry| entry.0)
    }
}
