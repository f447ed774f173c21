//! Draws strips as a PNG or SVG image.

use std::io::Write;

use super::labels::{StepKind, StripLabels};
use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::{Frame, truncate_start};
use crate::render::palette::{ACCENT, BORDER, DIM_TEXT, Palette, TEXT};
use crate::render::surface::{CHAR_WIDTH, ImageFormat, Surface, TEXT_HEIGHT, Vec2, text_width, write_image};
use crate::sequence::FrameSequence;

const BOARD_LIMITS: SizeLimits = SizeLimits { target_px: 140.0, max_px: 400.0, max_cell_px: 20.0 };
/// The most dots along the side of a board, for a pattern that must be downsampled.
const DOWNSAMPLE_DOTS: u32 = 256;
const DEFAULT_WRAP_WIDTH_PX: f64 = 1000.0;
/// The space between two boards, which holds the arrow.
const ARROW_GAP_PX: f64 = 44.0;
/// The space around the image and under each row of boards.
const MARGIN_PX: f64 = 16.0;
/// The distance from the top of a step label to the top of its board.
const LABEL_HEIGHT_PX: f64 = TEXT_HEIGHT + 6.0;
/// The height of the line that holds the name, and of the line that holds the footer.
const TEXT_LINE_PX: f64 = TEXT_HEIGHT + 8.0;
/// How far the footer is moved up into the margin under the last row of boards.
const FOOTER_RISE_PX: f64 = 4.0;
const MAX_NAME_CHARS: usize = 60;

/// Writes one image with a strip for each run, one below another.
///
/// [`Sizing::Fit`] sets only the width at which a strip wraps. Returns the greatest number of cells along the
/// side of a pixel.
pub fn write_strips(
    runs: Vec<FrameSequence>,
    options: &RenderOptions,
    format: ImageFormat,
    out: impl Write,
) -> Result<u64, DrawError> {
    let mut options = options.clone();
    let mut wrap_width = DEFAULT_WRAP_WIDTH_PX;
    if let Sizing::Fit(size) = options.sizing {
        wrap_width = size.width() as f64;
        options.sizing = Sizing::Automatic;
    }
    let mut runs: Vec<_> =
        runs.into_iter().map(|run| run.without_diagram().with_downsample_dots(DOWNSAMPLE_DOTS)).collect();
    let layouts: Vec<_> = runs.iter().map(|run| StripLayout::new(run, &options, wrap_width)).collect();
    let width = layouts.iter().map(|layout| layout.size[0]).fold(0.0, f64::max);
    let height = MARGIN_PX + layouts.iter().map(|layout| layout.size[1]).sum::<f64>();
    let palette = shared_palette(&runs, &options);
    write_image(format, [width, height], &palette, &[], out, |surface| {
        let mut top = MARGIN_PX;
        for (layout, run) in layouts.iter().zip(&mut runs) {
            layout.draw(surface, top, run, &options, &palette)?;
            top += layout.size[1];
        }
        Ok(())
    })?;
    Ok(layouts.iter().map(|layout| layout.cells.scale).fold(1, u64::max))
}

/// One palette for all the runs: densities if any run needs them, or else that of the rule with the most states.
fn shared_palette(runs: &[FrameSequence], options: &RenderOptions) -> Palette {
    if runs.iter().any(|run| run.density_scale(options).is_some()) {
        return Palette::for_densities(options);
    }
    let rule = runs.iter().map(|run| &run.summary().rule).max_by_key(|rule| rule.states());
    Palette::new(options, &rule.cloned().unwrap_or_default())
}

/// The positions of the boards of one strip. Sizes are in pixels.
struct StripLayout {
    labels: StripLabels,
    cells: CellRenderer,
    /// The distance from one board to the next, across and down.
    stride: Vec2,
    columns: u64,
    rows: u64,
    size: Vec2,
}

impl StripLayout {
    fn new(run: &FrameSequence, options: &RenderOptions, wrap_width: f64) -> Self {
        let labels = StripLabels::new(run);
        let cells =
            CellRenderer::new(&run.bounds(options), run.first().rule().tiling(), options, BOARD_LIMITS);
        // A label that is wider than its board may use half of the gap between boards.
        let label_width = labels.max_label_chars() as f64 * CHAR_WIDTH;
        let stride = [
            cells.size[0].max(label_width - ARROW_GAP_PX / 2.0) + ARROW_GAP_PX,
            cells.size[1] + LABEL_HEIGHT_PX + MARGIN_PX,
        ];
        let frame_count = run.summary().frame_count;
        let columns = (((wrap_width - 2.0 * MARGIN_PX) / stride[0]) as u64).clamp(1, frame_count);
        let rows = frame_count.div_ceil(columns);

        let mut width = columns as f64 * stride[0];
        if rows == 1 {
            // A row ends in an arrow only if the strip wraps.
            width -= ARROW_GAP_PX;
        }
        let mut height = rows as f64 * stride[1];
        let name = labels.name.as_ref().map(|name| truncate_start(name, MAX_NAME_CHARS));
        for line in [name, labels.footer()].into_iter().flatten() {
            width = width.max(text_width(&line));
            height += TEXT_LINE_PX;
        }
        Self { labels, cells, stride, columns, rows, size: [width + 2.0 * MARGIN_PX, height] }
    }

    fn draw(
        &self,
        surface: &mut dyn Surface,
        mut top: f64,
        run: &mut FrameSequence,
        options: &RenderOptions,
        palette: &Palette,
    ) -> Result<(), DrawError> {
        if let Some(name) = &self.labels.name {
            surface.text([MARGIN_PX, top], &truncate_start(name, MAX_NAME_CHARS), TEXT);
            top += TEXT_LINE_PX;
        }
        let [board_width, board_height] = self.cells.size;
        let frame_count = run.summary().frame_count;
        for (frame, index) in run.frames(options)?.zip(0..) {
            let left = MARGIN_PX + (index % self.columns) as f64 * self.stride[0];
            let label_top = top + (index / self.columns) as f64 * self.stride[1];
            self.draw_board(surface, [left, label_top], &frame?, palette);
            if index + 1 < frame_count {
                let x = left + (board_width + self.stride[0]) / 2.0;
                let y = (label_top + LABEL_HEIGHT_PX + board_height / 2.0).round();
                draw_arrow(surface, [x, y]);
            }
        }
        if let Some(footer) = self.labels.footer() {
            surface.text(
                [MARGIN_PX, top + self.rows as f64 * self.stride[1] - FOOTER_RISE_PX],
                &footer,
                TEXT,
            );
        }
        Ok(())
    }

    /// Draws a step label, and under it the board in a border.
    fn draw_board(&self, surface: &mut dyn Surface, [left, top]: Vec2, frame: &Frame, palette: &Palette) {
        let (label, kind) = self.labels.step_label(frame.pattern.generation());
        let (label_colour, border_colour, border_px) = match kind {
            StepKind::Ordinary => (TEXT, BORDER, 1),
            StepKind::Last => (ACCENT, ACCENT, 2),
            StepKind::Extra => (DIM_TEXT, DIM_TEXT, 2),
        };
        surface.centred_text([left + self.cells.size[0] / 2.0, top], &label, label_colour);
        let origin = [left, top + LABEL_HEIGHT_PX];
        surface.border(origin, self.cells.size, border_px, border_colour);
        self.cells.draw(surface, origin, frame, palette);
    }
}

/// Draws an arrow that points right, centred on the given pixel.
fn draw_arrow(surface: &mut dyn Surface, [x, y]: Vec2) {
    /// The two ends of the shaft and the corners of the head, in pixels from the centre of the arrow.
    const SHAFT: [Vec2; 2] = [[-11.0, 0.0], [4.0, 0.0]];
    const HEAD: [Vec2; 3] = [[3.0, -5.0], [12.0, 0.0], [3.0, 5.0]];
    const SHAFT_WIDTH_PX: f64 = 2.0;
    let translate = |[dx, dy]: Vec2| [x + dx, y + dy];
    surface.line(translate(SHAFT[0]), translate(SHAFT[1]), SHAFT_WIDTH_PX, DIM_TEXT);
    surface.polygon(&HEAD.map(translate), DIM_TEXT);
}
