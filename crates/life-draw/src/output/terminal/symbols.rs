//! Draws each hexagon, triangle or pentagon as one character of its own shape.

use life_core::{Point, Tiling};

use crate::output::ansi::{ColourDepth, RESET_COLOURS, SET_BACKGROUND, SET_FOREGROUND, push_colour_code};
use crate::render::frame::Frame;
use crate::render::palette::{BACKGROUND, BORDER, ColourIndex, Palette};

/// The zoom at which cells are symbols. A cell is then one character high, which is two pixels.
pub(super) const SYMBOL_ZOOM: f64 = 2.0;
/// The least zoom at which a polygon made of pixels can be recognised.
pub(super) const MIN_POLYGON_ZOOM: f64 = 8.0;

pub(super) fn has_symbols(tiling: Tiling) -> bool {
    matches!(tiling, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal)
}

/// Where the cells lie on a screen of `size` columns and rows.
pub(super) struct SymbolLayout {
    pub(super) tiling: Tiling,
    pub(super) centre: Point,
    pub(super) size: [usize; 2],
}

impl SymbolLayout {
    /// The column and the row of a cell, if it is on the screen.
    pub(super) fn position_of(&self, point: Point) -> Option<[usize; 2]> {
        let right = i128::from(point.x) - i128::from(self.centre.x);
        let down = i128::from(point.y) - i128::from(self.centre.y);
        let [columns, rows] = self.size;
        let column = columns as i128 / 2 + right * i128::from(self.columns_per_cell())
            - down * i128::from(self.shear());
        let position = [column.try_into().ok()?, (rows as i128 / 2 + down).try_into().ok()?];
        (position[0] < columns && position[1] < rows).then_some(position)
    }

    /// Every line of the screen.
    pub(super) fn lines(&self, frame: &Frame, palette: &Palette, depth: ColourDepth) -> Vec<String> {
        let [columns, rows] = self.size;
        let line = |row| {
            let symbols = (0..columns).map(|column| self.symbol_at([column, row], frame, palette));
            format_line(symbols, palette, depth)
        };
        (0..rows).map(line).collect()
    }

    fn columns_per_cell(&self) -> i64 {
        if self.tiling == Tiling::Triangular { 1 } else { 2 }
    }

    /// The columns by which each row lies to the left of the row above.
    fn shear(&self) -> i64 {
        (self.tiling == Tiling::Hexagonal).into()
    }

    /// The cell at a column and a row, or `None` in the space between two cells.
    fn cell_at(&self, [column, row]: [usize; 2]) -> Option<Point> {
        let down = row as i64 - self.size[1] as i64 / 2;
        let right = column as i64 - self.size[0] as i64 / 2 + down * self.shear();
        let x = self.centre.x.saturating_add(right / self.columns_per_cell());
        (right % self.columns_per_cell() == 0).then_some(Point::new(x, self.centre.y.saturating_add(down)))
    }

    fn symbol_at(&self, position: [usize; 2], frame: &Frame, palette: &Palette) -> (char, ColourIndex) {
        let is_on_grid = |point: &Point| {
            frame.pattern.rule().grid().bounds().is_none_or(|grid| {
                (grid.top_left().x..=grid.bottom_right().x).contains(&point.x)
                    && (grid.top_left().y..=grid.bottom_right().y).contains(&point.y)
            })
        };
        let Some(point) = self.cell_at(position).filter(is_on_grid) else { return (' ', BORDER) };
        let cells = frame.display_cells.as_deref().or(frame.pattern.cells().ok());
        let state = cells.map_or(0, |cells| cells.state_at(point));
        let points_up = (point.x ^ point.y) & 1 == 1;
        let symbol = match (self.tiling, state) {
            (_, 0) => return ('·', BORDER),
            (Tiling::Triangular, _) if points_up => '▲',
            (Tiling::Triangular, _) => '▼',
            (Tiling::Hexagonal, _) => '⬢',
            _ => '⬟',
        };
        (symbol, palette.state_index(state))
    }
}

fn format_line(
    symbols: impl Iterator<Item = (char, ColourIndex)>,
    palette: &Palette,
    depth: ColourDepth,
) -> String {
    if depth == ColourDepth::None {
        return symbols.map(|(symbol, _)| symbol).collect();
    }
    let mut line = String::new();
    push_colour_code(&mut line, SET_BACKGROUND, palette.colour(BACKGROUND), depth);
    let mut foreground = None;
    for (symbol, colour) in symbols {
        if symbol != ' ' && foreground != Some(colour) {
            push_colour_code(&mut line, SET_FOREGROUND, palette.colour(colour), depth);
            foreground = Some(colour);
        }
        line.push(symbol);
    }
    line + RESET_COLOURS
}
