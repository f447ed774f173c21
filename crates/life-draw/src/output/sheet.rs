//! A contact sheet: one image with a grid of thumbnails, each labelled with its name and generation.

use std::io::Write;

use life_core::Pattern;

use super::thumbnail::Thumbnails;
use crate::DrawError;
use crate::options::RenderOptions;
use crate::render::cells::CellRenderer;
use crate::render::frame::{Frame, format_number, truncate_start};
use crate::render::palette::{BORDER, DIM_TEXT, Palette, TEXT};
use crate::render::surface::{CHAR_WIDTH, ImageFormat, Surface, TEXT_HEIGHT, Vec2, write_image};
use crate::sequence::FrameSequence;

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
/// Generations of one run all show the same rectangle of the grid; unrelated patterns each show their own, in
/// boxes of one size. A size in `options` applies to each thumbnail. Returns the greatest number of cells along
/// the side of a pixel.
pub fn write_sheet(
    mut sequence: FrameSequence,
    options: &RenderOptions,
    format: ImageFormat,
    out: impl Write,
) -> Result<u64, DrawError> {
    let is_one_run = sequence.summary().is_one_run;
    let palette = sequence.palette(options);
    let thumbnails = Thumbnails::new(&mut sequence, options)?;

    // The thumbnails of one run all have the same size, so only the first needs measuring.
    let frames_to_measure = if is_one_run { 1 } else { usize::MAX };
    let mut slot_size = thumbnails.min_size();
    let mut max_scale = 1;
    for frame in sequence.image_frames(options)?.take(frames_to_measure) {
        let cells = thumbnails.prepare(&mut frame?);
        slot_size = [0, 1].map(|axis| slot_size[axis].max(cells.size[axis]));
        max_scale = max_scale.max(cells.scale);
    }

    let layout = SheetLayout::new(slot_size, sequence.image_count());
    write_image(format, layout.size, &palette, &[], out, |surface| {
        for (frame, index) in sequence.image_frames(options)?.zip(0..) {
            let mut frame = frame?;
            let cells = thumbnails.prepare(&mut frame);
            layout.draw_thumbnail(surface, index, &frame, &cells, &palette);
            layout.draw_labels(surface, index, &frame.pattern, thumbnails.is_cropped(&frame));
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
        let column_width = slot_size[0].max(MIN_LABEL_CHARS * CHAR_WIDTH);
        let stride =
            [column_width + GAP_PX, slot_size[1] + LABEL_LINES * TEXT_HEIGHT + LABEL_GAP_PX + GAP_PX];
        let ideal_rows = (count as f64 * stride[0] / stride[1] / ASPECT_RATIO).sqrt().round() as u64;
        // Using the fewest columns for that many rows fills the last row as far as possible.
        let columns = count.div_ceil(ideal_rows.clamp(1, count));
        let rows = count.div_ceil(columns);
        let size = [columns as f64 * stride[0] + GAP_PX, rows as f64 * stride[1] + GAP_PX];
        Self { slot_size, stride, columns, size }
    }

    /// The top-left corner of slot number `index`, which is centred in its column.
    fn slot_corner(&self, index: u64) -> Vec2 {
        let indent = ((self.stride[0] - GAP_PX - self.slot_size[0]) / 2.0).floor();
        let column = (index % self.columns) as f64;
        let row = (index / self.columns) as f64;
        [GAP_PX + column * self.stride[0] + indent, GAP_PX + row * self.stride[1]]
    }

    /// Draws a frame in the middle of slot number `index`, with a border around the slot.
    fn draw_thumbnail(
        &self,
        surface: &mut dyn Surface,
        index: u64,
        frame: &Frame,
        cells: &CellRenderer,
        palette: &Palette,
    ) {
        let corner = self.slot_corner(index);
        let origin =
            [0, 1].map(|axis| corner[axis] + ((self.slot_size[axis] - cells.size[axis]) / 2.0).floor());
        surface.border(corner, self.slot_size, 1, BORDER);
        if frame.pattern.rule().grid().bounds() == Some(frame.bounds.rect) && cells.size != self.slot_size {
            // The edge of a bounded grid is part of the pattern.
            surface.border(origin, cells.size, 1, BORDER);
        }
        cells.draw(surface, origin, frame, palette);
    }

    /// Writes the name and the generation under slot number `index`.
    fn draw_labels(&self, surface: &mut dyn Surface, index: u64, pattern: &Pattern, is_cropped: bool) {
        let [left, slot_top] = self.slot_corner(index);
        let centre = left + self.slot_size[0] / 2.0;
        let suffix = if is_cropped { ", cropped" } else { "" };
        let generation = format!("generation {}{suffix}", format_number(pattern.generation()));
        let max_chars = ((self.stride[0] - LABEL_GAP_PX) / CHAR_WIDTH) as usize;
        let mut top = slot_top + self.slot_size[1] + LABEL_GAP_PX;
        for (label, colour) in [(pattern.name().unwrap_or_default(), TEXT), (&generation, DIM_TEXT)] {
            if !label.is_empty() {
                surface.centred_text([centre, top], &truncate_start(label, max_chars), colour);
                top += TEXT_HEIGHT;
            }
        }
    }
}
