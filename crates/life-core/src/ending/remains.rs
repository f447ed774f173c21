//! What a pattern leaves behind, cut into separate objects.

use super::ash::Ash;
use super::context::RuleContext;
use super::verdict::Ending;
use crate::apgcode::Apgcode;
use crate::cells::Cells;
use crate::limits::LimitError;
use crate::pattern::Pattern;

/// One object of an ending, as found by [`Classifier::split`](crate::Classifier::split).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The object where it lies, at the generation at which it was found.
    pub pattern: Pattern,
    /// The object's apgcode. A gun, rake or puffer has none.
    pub apgcode: Option<Apgcode>,
}

/// An ending, with the objects that it consists of.
pub(super) struct Classification {
    pub(super) ending: Ending,
    pub(super) remains: Option<Remains>,
}

impl From<Ending> for Classification {
    fn from(ending: Ending) -> Self {
        Self { ending, remains: None }
    }
}

/// The objects of a run at one of its generations.
pub(super) struct Remains {
    /// The generation of the run.
    pub(super) generation: u64,
    /// The periodic objects, and which of their own generations that is.
    pub(super) ash: Option<(Ash, i64)>,
    /// The guns, rakes and puffers, or the whole final board of a bounded grid.
    pub(super) others: Vec<Cells>,
}

impl Remains {
    /// The cells and apgcode of each object, from the top down.
    pub(super) fn pieces(self, context: &RuleContext) -> Result<Vec<(Cells, Option<Apgcode>)>, LimitError> {
        let mut pieces = Vec::from_iter(self.others.into_iter().map(|cells| (cells, None)));
        if let Some((ash, time)) = self.ash {
            pieces.extend(
                ash.parts_at(time, context)?.into_iter().map(|(cells, apgcode)| (cells, Some(apgcode))),
            );
        }
        pieces.sort_by_key(|(cells, _)| (cells.corner().y, cells.corner().x, cells.corner().z));
        Ok(pieces)
    }
}
