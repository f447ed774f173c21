//! What a rule means, with its spelling forgotten. Engines know these and nothing else of rules.

/// How a cell's next state follows from the cells around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    Totalistic(Totalistic),
}

impl Transition {
    /// How far away, along either axis, a cell's furthest neighbour is.
    pub(crate) fn range(&self) -> i64 {
        match self {
            Self::Totalistic(_) => 1,
        }
    }
}

/// Two states, decided by the number of live cells among the eight around.
///
/// Bit `n` of each set stands for `n` live neighbours. Bit 0 of `birth` is never set, so empty
/// space stays empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Totalistic {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

impl Totalistic {
    pub(crate) const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    pub(crate) fn next(self, alive: bool, neighbours: usize) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts >> neighbours & 1 == 1
    }
}
