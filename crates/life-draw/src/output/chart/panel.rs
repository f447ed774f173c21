//! What the panels of a chart share: colours, axes, legends and error bars.

use life_core::EndingKind;

use super::{LINE_HEIGHT, MARGIN};
use crate::render::palette::{ColourIndex, DIM_TEXT, GRID_LINE, Palette, TEXT};
use crate::render::surface::{Surface, TEXT_HEIGHT, Vec2, text_width};

/// The space above a data area, for its heading.
pub(super) const HEADING_HEIGHT: f64 = LINE_HEIGHT + 12.0;
/// The space below a data area, for the labels and the title of its horizontal axis.
pub(super) const X_AXIS_HEIGHT: f64 = LABEL_GAP + 2.0 * LINE_HEIGHT;
/// The space between an axis and its labels.
pub(super) const LABEL_GAP: f64 = 8.0;
const TICK_LENGTH: f64 = 5.0;
const SWATCH_SIDE: f64 = 12.0;
/// How far the ends of an error bar reach to each side.
const CAP_REACH: f64 = 2.0;

/// Draws a panel, given its top.
type Draw<'a> = Box<dyn Fn(&mut Canvas<'_>, f64) + 'a>;

/// A part of a chart that has its own axes.
pub(super) struct Panel<'a> {
    pub(super) height: f64,
    pub(super) draw: Draw<'a>,
}

/// The rectangle that data are drawn in. Places in it are fractions, from its bottom-left corner.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
}

impl Area {
    pub(super) fn x(self, fraction: f64) -> f64 {
        (self.left + fraction * (self.right - self.left)).round()
    }

    pub(super) fn y(self, fraction: f64) -> f64 {
        (self.bottom - fraction * (self.bottom - self.top)).round()
    }

    /// The least number of `slots`, which share the width equally, that holds the widest label with a gap.
    pub(super) fn label_stride(self, slots: usize, labels: &[String]) -> usize {
        let widest = labels.iter().map(|label| text_width(label)).fold(0.0, f64::max);
        ((widest + LABEL_GAP) * slots as f64 / (self.right - self.left)).ceil().max(1.0) as usize
    }
}

/// The ticks of an axis of shares: each one's place and label.
pub(super) fn percent_ticks() -> impl Iterator<Item = (f64, String)> {
    (0..=100).step_by(20).map(|percent| (f64::from(percent) / 100.0, format!("{percent}%")))
}

/// A surface with its colours.
pub(super) struct Canvas<'a> {
    pub(super) surface: &'a mut dyn Surface,
    pub(super) palette: &'a Palette,
}

impl Canvas<'_> {
    /// An ending has the same colour in every chart.
    pub(super) fn colour(&self, end: EndingKind) -> ColourIndex {
        self.palette.state_index(match end {
            EndingKind::Stable => 1,
            EndingKind::Growth => 2,
            EndingKind::Mixed => 3,
            EndingKind::Oscillation => 4,
            EndingKind::Undecided => 5,
            EndingKind::Spaceship => 7,
            _ => 8,
        })
    }

    /// Fills the rectangle between two corners.
    pub(super) fn fill(&mut self, [left, top]: Vec2, [right, bottom]: Vec2, colour: ColourIndex) {
        self.surface.rect([left, top, right - left, bottom - top].map(|pixels| pixels as i64), colour);
    }

    /// Draws text that ends just left of a point, level with it.
    pub(super) fn label_before(&mut self, [x, y]: Vec2, text: &str, colour: ColourIndex) {
        self.surface.text([x - LABEL_GAP - text_width(text), y - TEXT_HEIGHT / 2.0], text, colour);
    }

    /// Draws the heading of a panel, which is also the title of its vertical axis.
    pub(super) fn heading(&mut self, area: Area, text: &str) {
        self.surface.text([MARGIN, area.top - HEADING_HEIGHT], text, TEXT);
    }

    /// Draws the labels of the vertical axis, each with a grid line.
    pub(super) fn y_axis(&mut self, area: Area, ticks: impl Iterator<Item = (f64, String)>) {
        for (fraction, label) in ticks {
            let y = area.y(fraction);
            self.fill([area.left, y], [area.right, y + 1.0], GRID_LINE);
            self.label_before([area.left, y], &label, DIM_TEXT);
        }
    }

    pub(super) fn x_axis(&mut self, area: Area, title: &str, ticks: impl Iterator<Item = (f64, String)>) {
        self.fill([area.left, area.bottom], [area.right + 1.0, area.bottom + 1.0], DIM_TEXT);
        for (fraction, label) in ticks {
            let x = area.x(fraction);
            self.fill([x, area.bottom], [x + 1.0, area.bottom + TICK_LENGTH], DIM_TEXT);
            self.surface.centred_text([x, area.bottom + LABEL_GAP], &label, DIM_TEXT);
        }
        self.surface.centred_text([area.x(0.5), area.bottom + LABEL_GAP + LINE_HEIGHT], title, TEXT);
    }

    /// Draws a horizontal axis of shares, with grid lines.
    pub(super) fn share_axis(&mut self, area: Area) {
        for (fraction, _) in percent_ticks() {
            self.fill([area.x(fraction), area.top], [area.x(fraction) + 1.0, area.bottom], GRID_LINE);
        }
        self.x_axis(area, "share of the games", percent_ticks());
    }

    /// Draws a legend in one row.
    pub(super) fn legend(&mut self, top: f64, endings: &[EndingKind]) {
        let mut left = MARGIN;
        for &end in endings {
            let swatch_top = top + (TEXT_HEIGHT - SWATCH_SIDE) / 2.0;
            self.fill([left, swatch_top], [left + SWATCH_SIDE, swatch_top + SWATCH_SIDE], self.colour(end));
            left += SWATCH_SIDE + LABEL_GAP;
            self.surface.text([left, top], end.as_str(), TEXT);
            left += text_width(end.as_str()) + MARGIN;
        }
    }

    /// Draws an error bar rightward or downward from one end to the other, unless it is too short to see.
    pub(super) fn error_bar(&mut self, [x0, y0]: Vec2, [x1, y1]: Vec2, colour: ColourIndex) {
        if (x1 - x0) + (y1 - y0) < CAP_REACH {
            return;
        }
        self.fill([x0, y0], [x1 + 1.0, y1 + 1.0], colour);
        let [dx, dy] = if x1 > x0 { [0.0, CAP_REACH] } else { [CAP_REACH, 0.0] };
        for [x, y] in [[x0, y0], [x1, y1]] {
            self.fill([x - dx, y - dy], [x + dx + 1.0, y + dy + 1.0], colour);
        }
    }
}
