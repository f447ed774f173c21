//! The formats that can be written, and the kinds of thing that a format can lose.

use std::fmt;

/// A format that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// The format for pipes: macrocell if the pattern [prefers a quadtree](crate::Pattern::prefers_quadtree), and
    /// otherwise RLE.
    #[default]
    Stream,
    /// Golly's extended RLE, or in three dimensions its RLE3.
    Rle,
    /// Golly's macrocell format, a quadtree that stores each distinct node once.
    Macrocell,
    /// A picture in `.` and `O`, the `.cells` format.
    Plaintext,
    /// Pictures in `.` and `*`, each at its own position.
    Life105,
    /// A list of coordinates.
    Life106,
    /// A matrix of states, separated by commas.
    Csv,
    /// MCell's `.mcl`.
    Mcell,
    /// One array of numpy's for all the records, with a byte for each cell. It is written by
    /// [`Writer::finish`](super::Writer::finish).
    Npy,
}

/// A part of a pattern that is gone once the pattern has been written and read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The rule, which the user can give again.
    Rule,
    /// The grid, which the user can give again.
    Grid,
    /// The states above 1.
    States,
    /// A position on which nothing depends.
    Position,
    /// Whether the coordinates are odd or even, under a rule or on a tiling where that matters.
    PositionParity,
    /// Where the cells lie on a bounded grid, even if the grid is given again.
    PlaceOnGrid,
    /// A generation on which nothing depends.
    Generation,
    /// That the generation is odd, under a rule that alternates between two transitions.
    GenerationParity,
    /// The name.
    Name,
    /// The author or some comments.
    Comments,
}

impl Loss {
    /// Whether the pattern would run differently, even with its rule and grid given again.
    pub fn changes_the_run(self) -> bool {
        matches!(self, Self::States | Self::PositionParity | Self::PlaceOnGrid | Self::GenerationParity)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rule => "rule",
            Self::Grid => "grid",
            Self::States => "states",
            Self::Position => "position",
            Self::PositionParity => "parity of the position",
            Self::PlaceOnGrid => "place on the grid",
            Self::Generation => "generation",
            Self::GenerationParity => "parity of the generation",
            Self::Name => "name",
            Self::Comments => "comments",
        })
    }
}
