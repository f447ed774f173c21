//! The limits of a search, and the reasons for refusing one.

use life_core::local_rule::LocalRuleError;
use life_core::{LimitError, PatternError, Point};
use thiserror::Error;

use crate::strips::StateError;
use crate::symmetry::Symmetry;

/// The most cells in a search, counting every generation and the border that the rule's range adds.
pub(crate) const MAX_CELLS: i64 = 1 << 17;

/// The longest period, and the most generations between a parent and its child.
pub(crate) const MAX_GENERATIONS: u64 = 256;

/// The most neighbours of a rule that counts them. A gate's inputs, centre and output then fit a 64-bit mask.
pub(crate) const MAX_COUNTED_NEIGHBOURS: usize = 62;

/// The most neighbours of any other rule. Its table of implications has 3^(neighbours + 2) entries.
pub(crate) const MAX_TABLE_NEIGHBOURS: usize = 10;

/// The most states. Each state of decay is an input of a counting gate.
pub(crate) const MAX_STATES: u16 = MAX_COUNTED_NEIGHBOURS as u16;

/// The most shards of a search. The nodes that they share out are found by each of them, and held in memory.
pub(crate) const MAX_SHARDS: u64 = 1 << 14;

/// Why a search could not be made.
#[derive(Debug, Error)]
pub enum SearchError {
    /// The rule is neither a two-state rule nor a Generations rule.
    #[error("this rule cannot be searched")]
    Rule(#[from] LocalRuleError),
    /// The rule has too many neighbours.
    #[error(
        "this rule cannot be searched: its neighbourhood is too large; the limit is {MAX_TABLE_NEIGHBOURS} \
         neighbours, or any number whose weights are positive and add up to at most {MAX_COUNTED_NEIGHBOURS}"
    )]
    Neighbourhood,
    /// The rule has too many states.
    #[error("this rule cannot be searched: it has more than {MAX_STATES} states")]
    States,
    /// A search for a periodic pattern was given a bounded grid, or a rule that needs one.
    #[error("still lifes, oscillators and spaceships are searched for on the infinite grid only")]
    Grid,
    /// The period, or the number of generations back, is out of range.
    #[error("a search must span from 1 to {MAX_GENERATIONS} generations")]
    Generations,
    /// The rule alternates between two functions, and the period is odd.
    #[error("under this rule the background flashes, so every period is even")]
    OddPeriod,
    /// The search has too many cells.
    #[error(
        "the search is too large: the limit is {MAX_CELLS} cells, counting every generation and a border \
         as wide as the rule's range"
    )]
    Size,
    /// The box is empty, or the box or the displacement uses an axis that the tiling lacks.
    #[error("this rule has {0}, and the box and the move must have the same")]
    Dimensions(&'static str),
    /// The displacement would take cells to cells of another orientation.
    #[error("the cells of this tiling alternate, so a move must be even in {0}")]
    Parity(&'static str),
    /// The rule or its tiling lacks the symmetry, about the middle of this box.
    #[error("this rule does not have the symmetry {0} about the middle of a box of this size")]
    RuleSymmetry(Symmetry),
    /// The symmetry would change the direction of the displacement.
    #[error("a pattern with the symmetry {0} cannot move in that direction")]
    MoveSymmetry(Symmetry),
    /// No glide reflection of the rule gives the displacement in half the period.
    #[error(
        "no glide reflection of this rule makes that move: the period must be even, and half the move must be a whole \
         step along a mirror line"
    )]
    Glide,
    /// A search of one width has no move, or one that is not along an axis.
    #[error("a search with no limit on length needs a move along one axis, such as 0,-1")]
    Direction,
    /// A search of one width was given a limit on the cells, or the SAT method.
    #[error("a search with no limit on length cannot count cells or use SAT")]
    NeedsBox,
    /// A search in a box was to be split into shards.
    #[error("only a search with no limit on length can be split")]
    NeedsWidth,
    /// The search is not one of this many shards.
    #[error("a search can be split into from 1 to {MAX_SHARDS} shards")]
    Shard,
    /// A known cell is in a state that the rule lacks.
    #[error("a known cell is in state {0}, which this rule does not have")]
    KnownState(u8),
    /// The picture's middle is not that of the symmetry.
    #[error(
        "the middle of this picture cannot be the centre of the symmetry {0}: one side is odd where it must be even, or \
         the reverse, or differs in that from the width"
    )]
    KnownSymmetry(Symmetry),
    /// A live cell of the picture lies outside the width.
    #[error("with the picture in the middle, its live cells do not fit this width")]
    KnownWidth,
    /// There is no answer, because the known cells up to this one cannot all be as they are.
    #[error(
        "the known cell at {},{}{} of generation {generation} contradicts the cells before it, the edges or the \
         symmetry",
        cell.x, cell.y, if cell.z == 0 { String::new() } else { format!(",{}", cell.z) }
    )]
    Contradiction {
        /// The position in the picture, counted from 0.
        cell: Point,
        /// The number of the picture, counted from 0.
        generation: u64,
    },
    /// The search cannot go on from the state that it was given.
    #[error(transparent)]
    State(#[from] StateError),
    /// A pattern went past one of `life-core`'s limits.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// An answer does not suit the rule's grid.
    #[error(transparent)]
    Pattern(#[from] PatternError),
    /// No thread could be started.
    #[error("cannot start a thread")]
    Thread(#[source] std::io::Error),
    /// The engine disagreed with the search. This is a bug.
    #[error("a pattern that the search found did not do what was asked when it was run; this is a bug")]
    Unverified,
}
