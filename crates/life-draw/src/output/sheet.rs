//! A contact sheet: one image with a grid of thumbnails, each labelled with its name and generation.

use std::io::Write;

use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::{Frame, format_number, truncate_start};
use crate::render::palette::{BORDER, DIM_TEXT, Palette, TEXT};
use crate::render::surface::{CHAR_WIDTH, ImageFormat, Surface, TEXT_HEIGHT, Vec2, write_image};
use crate::render::viewport::BoundingBox;
use crate::sequence::FrameSequence;

const THUMBNAIL_LIMITS: SizeLimits = SizeLimits { target_px: 200.0, max_px: 400.0, max_cell_px: 16.0 };
/// The space between thumbnails and around the sheet.
const GAP_PX: f64 = 16.0;
/// The space between a thumbnail and its labels, and the least space between adjacent labels.
const LABEL_GAP_PX: f64 = 4.0;
/// Each thumbnail has two labels: the name and the generation.
const LABEL_LINES: f64 = 2.0;
/// There is room for at least this many characters under each thumbnail.
const MIN_LABEL_CHARS: f64 = 16.0;
/// The ratio of width to height that a sheet aims for.
const ASPECT_RATIO: f64 = 2.0;

/// Writes all the [images](FrameSequence::image_count) of a sequence as one contact sheet.
///
/// Generations of one run all show the same rectangle of the grid; unrelated patterns each show their own. A size
/// in `options` applies to each thumbnail. Returns the greatest number of cells along the side of a pixel.
pub fn write_sheet(
    mut sequence: FrameSequence,
    options: &RenderOptions,
    format: ImageFormat,
    out: impl Write,
) -> Result<u64, DrawError> {
    let is_one_run = sequence.summary().is_one_run;
    let palette = sequence.palette(options);
    let mut limits = THUMBNAIL_LIMITS;
    if options.sizing == Sizing::Automatic && !is_one_run {
        // Every slot is as large as the largest thumbnail, so one large pattern must not exceed the target.
        limits.max_px = limits.target_px;
    }
    let has_separate_bounds =
        !is_one_run && options.view.is_none() && sequence.downsampler(options).is_none();
    let prepare_thumbnail = |frame: &mut Frame| {
        if has_separate_bounds {
            frame.bounds = BoundingBox::of_pattern(&frame.pattern).unwrap_or_default();
        }
        CellRenderer::new(&frame.bounds, frame.pattern.rule().tiling(), options, limits)
    };

    // The thumbnails of one run all have the same size, so only the first needs measuring.
    let frames_to_measure = if is_one_run { 1 } else { usize::MAX };
    let mut slot_size = [MIN_LABEL_CHARS * CHAR_WIDTH, 1.0];
    let mut max_scale = 1;
    for frame in sequence.image_frames(options)?.take(frames_to_measure) {
        let cells = prepare_thumbnail(&mut frame?);
        slot_size = [0, 1].map(|axis| slot_size[axis].max(cells.size[axis]));
        max_scale = max_scale.max(cells.scale);
    }

    let layout = SheetLayout::new(slot_size, sequence.image_count());
    write_image(format, layout.size, &palette, &[], out, |surface| {
        for (frame, index) in sequence.image_frames(options)?.zip(0..) {
            let mut frame = frame?;
            let cells = prepare_thumbnail(&mut frame);
            layout.draw_thumbnail(surface, index, &frame, &cells, &palette);
        }
        Ok(())
    })?;
    Ok(max_scale)
}

/// The grid of slots that hold the thumbnails. Sizes are in pixels.
struct SheetLayout {
    /// The space for one thumbnail, without its labels.
    slot_size: Vec2,
    /// The distance from one slot to the next, across and down.
    stride: Vec2,
    columns: u64,
    size: Vec2,
}

impl SheetLayout {
    fn new(slot_size: Vec2, count: u64) -> Self {
        let stride =
            [slot_size[0] + GAP_PX, slot_size[1] + LABEL_LINES * TEXT_HEIGHT + LABEL_GAP_PX + GAP_PX];
        let ideal_rows = (count as f64 * stride[0] / stride[1] / ASPECT_RATIO).sqrt().round() as u64;
        // Using the fewest columns for that many rows fills the last row as far as possible.
        let columns = count.div_ceil(ideal_rows.clamp(1, count));
        let rows = count.div_ceil(columns);
        let size = [columns as f64 * stride[0] + GAP_PX, rows as f64 * stride[1] + GAP_PX];
        Self { slot_size, stride, columns, size }
    }

    /// Draws a frame at the bottom centre of slot number `index`, with its labels below.
    fn draw_thumbnail(
        &self,
        surface: &mut dyn Surface,
        index: u64,
        frame: &Frame,
        cells: &CellRenderer,
        palette: &Palette,
    ) {
        let [slot_width, slot_height] = self.slot_size;
        let left = GAP_PX + (index % self.columns) as f64 * self.stride[0];
        let bottom = GAP_PX + (index / self.columns) as f64 * self.stride[1] + slot_height;
        let origin = [left + ((slot_width - cells.size[0]) / 2.0).floor(), bottom - cells.size[1]];
        surface.border(origin, cells.size, 1, BORDER);
        cells.draw(surface, origin, frame, palette);

        let name = frame.pattern.name().unwrap_or_default();
        let generation = format!("generation {}", format_number(frame.pattern.generation()));
        let max_chars = ((self.stride[0] - LABEL_GAP_PX) / CHAR_WIDTH) as usize;
        let mut top = bottom + LABEL_GAP_PX;
        for (label, colour) in [(name, TEXT), (&generation, DIM_TEXT)] {
            if !label.is_empty() {
                surface.centred_text(
                    [left + slot_width / 2.0, top],
                    &truncate_start(label, max_chars),
                    colour,
                );
                top += TEXT_HEIGHT;
            }
        }
    }
}
