//! Where two patterns differ, and a part of them that is small enough to draw.

use num_bigint::{BigInt, BigUint};

use crate::cells::Cells;
use crate::edit::{EditError, crop, translate};
use crate::geometry::{BigRect, Point, Rect, Size};
use crate::pattern::{CellStorage, Metadata, Pattern};
use crate::rule::{Grid, Rule, Tiling};

/// The rows above the first wrong cell that an excerpt shows, where there is a choice.
const ROWS_ABOVE: u64 = 2;

/// Two patterns that are not alike. Positions are those of the expected pattern.
#[derive(Clone, Debug)]
pub struct Difference {
    expected: Pattern,
    /// Moved and turned to agree with `expected` as well as it can, where that was allowed.
    found: Pattern,
    /// Live wherever the states differ. It is never empty.
    wrong: CellStorage,
    rule: Rule,
}

/// The same rectangle of one layer of both patterns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Excerpt {
    /// Where the rectangle lies in the expected pattern.
    pub place: BigRect,
    /// Where it lies in the three patterns here, which have been moved near the origin.
    pub view: Rect,
    /// The expected cells.
    pub expected: Pattern,
    /// The cells that were found.
    pub found: Pattern,
    /// A cell in state 1 wherever those differ.
    pub wrong: Pattern,
}

impl Difference {
    pub(super) fn new(expected: Pattern, found: Pattern, wrong: CellStorage, rule: Rule) -> Self {
        Self { expected, found, wrong, rule }
    }

    /// The pattern that was expected.
    pub fn expected(&self) -> &Pattern {
        &self.expected
    }

    /// The rule that gave the comparison its tiling and grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The number of cells whose states differ.
    pub fn count(&self) -> BigUint {
        self.wrong.population()
    }

    /// The x, y and z of the first of those cells, in reading order.
    pub fn first_cell(&self) -> Result<[BigInt; 3], EditError> {
        if let Some(point) = self.wrong.as_list().and_then(|cells| cells.points().next()) {
            return Ok(<[i64; 3]>::from(point).map(BigInt::from));
        }
        let all = bounds_of(&self.wrong);
        let [right, _] = all.bottom_right();
        let top_row = BigRect::spanning([all.x().clone(), all.y().clone()], [right, all.y().clone()]);
        let first = bounds_of(&crop(self.wrong.clone(), &top_row)?);
        Ok([first.x().clone(), first.y().clone(), BigInt::ZERO])
    }

    /// Both patterns with their grid if all that fits in `most`, and otherwise the part around the first wrong cell.
    pub fn excerpt(&self, most: Size) -> Result<Excerpt, EditError> {
        let parts =
            [self.expected.bounds(), self.found.bounds(), self.rule.grid().bounds().map(BigRect::from)];
        let whole = parts.into_iter().flatten().fold(bounds_of(&self.wrong), BigRect::union);
        let [x, y, z] = self.first_cell()?;
        let [left, right] = window(x - most.width() / 2, most.width(), whole.x(), whole.width());
        let rows_above = ROWS_ABOVE.min(most.height() - 1);
        let [top, bottom] = window(y - rows_above, most.height(), whole.y(), whole.height());
        // An even move keeps the shapes of triangles and pentagons.
        let shift = [-(&left >> 1_u8 << 1_u8), -(&top >> 1_u8 << 1_u8), BigInt::ZERO];
        let view = BigRect::spanning(
            [&left + &shift[0], &top + &shift[1]],
            [&right + &shift[0], &bottom + &shift[1]],
        );
        let place = BigRect::spanning([left, top], [right, bottom]);

        let part = |cells: &CellStorage, rule: &Rule, max_state: u8| -> Result<Pattern, EditError> {
            let rule = rule.clone().with_grid_unchecked(Grid::Infinite);
            let moved = translate(crop(cells.clone(), &place)?, &shift, &rule)?;
            let layer = moved.cells()?.states().filter(|(point, _)| z == point.z.into());
            let flat = layer.map(|(point, state)| (Point { z: 0, ..point }, state.min(max_state)));
            let storage = CellStorage::List(Cells::from_states(flat)?);
            let rule = if rule.tiling() == Tiling::Cubic { Rule::default() } else { rule };
            Ok(Pattern { storage, rule, generation: BigUint::ZERO, metadata: Metadata::default() })
        };
        let own_part = |own: &Pattern| {
            let has_more_states = own.rule.state_limit() > self.rule.state_limit();
            part(&own.storage, if has_more_states { &own.rule } else { &self.rule }, u8::MAX)
        };
        Ok(Excerpt {
            view: view.rect().unwrap_or_default(),
            expected: own_part(&self.expected)?,
            found: own_part(&self.found)?,
            wrong: part(&self.wrong, &self.rule, 1)?,
            place,
        })
    }
}

fn bounds_of(cells: &CellStorage) -> BigRect {
    cells.bounds().unwrap_or_else(|| Rect::default().into())
}

/// The first and last of at most `most` coordinates, of the `length` from `start`. They begin as near `wanted` as they can.
fn window(wanted: BigInt, most: u64, start: &BigInt, length: &BigUint) -> [BigInt; 2] {
    let shown = BigInt::from(length.min(&most.into()).clone());
    let first = wanted.clamp(start.clone(), start + BigInt::from(length.clone()) - &shown);
    [first.clone(), first + shown - 1]
}
