//! What each format cannot hold.

use crate::format::kinds::{Format, Loss};
use crate::format::life_10x;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule};

impl Format {
    /// What would be lost by converting `pattern` to this format and reading it back.
    ///
    /// ```
    /// use life_core::format::{Format, Loss};
    ///
    /// let pattern = "#CXRLE Pos=0,0 Gen=1\nx = 2, y = 1, rule = B026/S1\n2o!".parse()?;
    /// assert_eq!(Format::Life105.losses(&pattern), [Loss::GenerationParity]);
    /// # Ok::<(), life_core::format::ReadError>(())
    /// ```
    #[inline]
    pub fn losses(self, pattern: &Pattern) -> Vec<Loss> {
        if self.holds_everything() { Vec::new() } else { self.list_losses(pattern) }
    }

    pub(crate) fn holds_everything(self) -> bool {
        matches!(self, Self::Stream | Self::Rle | Self::Macrocell)
    }

    pub(crate) fn is_two_state(self) -> bool {
        matches!(self, Self::Plaintext | Self::Life105 | Self::Life106)
    }

    /// Whether every cell of a rectangle is written, to be read back as a bounded plane.
    pub(crate) fn is_matrix(self) -> bool {
        matches!(self, Self::Csv | Self::Npy)
    }

    fn list_losses(self, pattern: &Pattern) -> Vec<Loss> {
        let rule = pattern.rule();
        let metadata = &pattern.metadata;
        let has_comments = metadata.author.is_some() || !metadata.comments.is_empty();
        let holds_metadata = !matches!(self, Self::Life106 | Self::Csv | Self::Npy);
        let holds_comments = holds_metadata && (self != Self::Life105 || life_10x::has_room_for(metadata));
        let holds_rule = self == Self::Mcell || self == Self::Life105 && rule.file().is_empty();
        let parity_matters = pattern.parity() == 1 && rule.schedule().period() == 2;
        let generation = if parity_matters { Loss::GenerationParity } else { Loss::Generation };
        let losses = [
            (!holds_rule && !rule.is_life()).then_some(Loss::Rule),
            (!self.holds_grid(rule.grid())).then_some(Loss::Grid),
            (self.is_two_state() && pattern.storage.planes() > 1).then_some(Loss::States),
            self.position_loss(pattern),
            (pattern.generation().bits() != 0).then_some(generation),
            (!holds_metadata && metadata.name.is_some()).then_some(Loss::Name),
            (!holds_comments && has_comments).then_some(Loss::Comments),
        ];
        losses.into_iter().flatten().collect()
    }

    fn holds_grid(self, grid: Grid) -> bool {
        match self {
            Self::Stream | Self::Rle | Self::Macrocell => true,
            Self::Plaintext | Self::Life105 | Self::Life106 => grid == Grid::Infinite,
            Self::Mcell => !matches!(grid, Grid::Strip { .. } | Grid::Twisted(_)),
            Self::Csv | Self::Npy => matches!(grid, Grid::Plane(_)),
        }
    }

    /// Plaintext is read back at the origin. MCell centres the live cells, and a matrix the rectangle that it draws.
    /// A bounded grid that is given again centres what the file draws.
    fn position_loss(self, pattern: &Pattern) -> Option<Loss> {
        let live = pattern.bounds()?.rect()?;
        let drawn = pattern.display_rect()?;
        let lattice = pattern.rule().lattice();
        let is_bounded = pattern.rule().grid() != Grid::Infinite;
        let shift = match self {
            Self::Plaintext if is_bounded && !lattice.allows(drawn.top_left()) => {
                return Some(Loss::PlaceOnGrid);
            }
            Self::Plaintext if is_bounded => return Some(Loss::Position),
            Self::Plaintext => lattice.floor(live.top_left()),
            Self::Csv | Self::Npy => offset_from_centre(drawn),
            Self::Life105 | Self::Life106 if !is_bounded => return None,
            _ => offset_from_centre(live),
        };
        if shift == Point::default() {
            None
        } else if is_bounded && !self.is_matrix() {
            Some(Loss::PlaceOnGrid)
        } else if lattice.allows(shift) {
            Some(Loss::Position)
        } else {
            Some(Loss::PositionParity)
        }
    }
}

/// How far `area` lies from a centred rectangle of its size.
fn offset_from_centre(area: Rect) -> Point {
    area.top_left().minus(area.size().centred().top_left())
}

/// Adds two columns or rows where the grid is unbounded, if centring `area` would change the parity of its cells.
pub(crate) fn padded(area: Rect, rule: &Rule) -> Rect {
    let [columns, rows, _] = rule.grid().axes().map(|axis| if axis.cells().is_none() { 2 } else { 0 });
    [(0, 0), (columns, 0), (0, rows), (columns, rows)]
        .into_iter()
        .filter_map(|(x, y)| Rect::spanning(area.top_left(), area.bottom_right().plus(Point::new(x, y))))
        .find(|&area| rule.lattice().allows(offset_from_centre(area)))
        .unwrap_or(area)
}
