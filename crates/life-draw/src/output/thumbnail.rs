//! Chooses what each thumbnail of a contact sheet shows, and how large its cells are.

use life_core::{Grid, Tiling};

use super::framing::{self, Framing, crop_of_pattern};
use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::Frame;
use crate::render::surface::Vec2;
use crate::render::viewport::BoundingBox;
use crate::sequence::FrameSequence;

/// The side of a default thumbnail. It has many divisors, so cells of many sizes fill it exactly.
const SIDE_PX: u64 = 240;
const DEFAULT_LIMITS: SizeLimits = SizeLimits { target_px: SIDE_PX as f64, max_px: 400.0, max_cell_px: 60.0 };
/// The limits when the sheet is crowded.
const COMPACT_LIMITS: SizeLimits = SizeLimits { target_px: 200.0, max_px: 400.0, max_cell_px: 16.0 };
/// With more thumbnails than this, each is only as large as it needs to be, so that the sheet fits in an image.
const MAX_FULL_SIZE_THUMBNAILS: u64 = 1000;
/// The least margin around a pattern in a square thumbnail.
const MARGIN_CELLS: u64 = 1;
/// Patterns that fit in this many cells a side are all drawn at one scale, so that their sizes can be compared.
const MAX_SHARED_SIDE_CELLS: u64 = 24;

/// How the box of each thumbnail is chosen.
enum Boxes {
    /// Every frame has the sequence's box.
    Shared(Framing),
    /// Each frame has the box around its own cells.
    Tight,
    /// Each frame fills a square of [`SIDE_PX`], which is at least this many cells wide.
    Square { min_side_cells: u64 },
}

/// Prepares the frames of one sheet for drawing.
pub(super) struct Thumbnails<'a> {
    options: &'a RenderOptions,
    limits: SizeLimits,
    boxes: Boxes,
}

impl<'a> Thumbnails<'a> {
    pub(super) fn new(sequence: &mut FrameSequence, options: &'a RenderOptions) -> Result<Self, DrawError> {
        let is_one_run = sequence.summary().is_one_run;
        let is_crowded = sequence.image_count() > MAX_FULL_SIZE_THUMBNAILS;
        let is_full_size = framing::is_automatic(options) && !is_crowded;
        let mut limits = if is_crowded { COMPACT_LIMITS } else { DEFAULT_LIMITS };
        if options.sizing == Sizing::Automatic && !is_one_run {
            // Every slot is as large as the largest thumbnail, so one large pattern must not exceed the target.
            limits.max_px = limits.target_px;
        }
        let has_one_box = is_one_run || options.view.is_some() || sequence.downsampler(options).is_some();
        let boxes = match (has_one_box, is_full_size) {
            (true, true) => Boxes::Shared(Framing::of_sequence(sequence, options, limits)?),
            (true, false) => Boxes::Shared(Framing::default()),
            (false, true) => Boxes::Square { min_side_cells: shared_side_cells(sequence)? },
            (false, false) => Boxes::Tight,
        };
        Ok(Self { options, limits, boxes })
    }

    /// The least size of a slot, in pixels.
    pub(super) fn min_size(&self) -> Vec2 {
        if matches!(self.boxes, Boxes::Square { .. }) { [SIDE_PX as f64; 2] } else { [1.0; 2] }
    }

    /// Whether escaping spaceships are left out of a frame that has been prepared.
    pub(super) fn is_cropped(&self, frame: &Frame) -> bool {
        let may_crop = match &self.boxes {
            Boxes::Shared(framing) => framing.uncropped.is_some(),
            Boxes::Tight => false,
            Boxes::Square { .. } => true,
        };
        may_crop && frame.bounds.leaves_out_cells_of(&frame.pattern)
    }

    /// Sets the box of a frame, and returns the renderer for it.
    pub(super) fn prepare(&self, frame: &mut Frame) -> CellRenderer {
        let own_bounds = || BoundingBox::of_pattern(&frame.pattern).unwrap_or_default();
        let rule = frame.pattern.rule();
        frame.bounds = match self.boxes {
            Boxes::Shared(ref framing) => framing.apply(&frame.bounds),
            Boxes::Square { min_side_cells } if rule.grid() == Grid::Infinite => {
                let whole = own_bounds();
                let bounds = crop_of_pattern(&frame.pattern, whole.cuboid())
                    .map_or(whole.clone(), |crop| whole.replaced_by(crop));
                with_margin(&bounds, rule.tiling(), min_side_cells)
            }
            _ => own_bounds(),
        };
        CellRenderer::new(&frame.bounds, rule.tiling(), self.options, self.limits)
    }
}

/// The fewest cells that hold `bounds` with a margin and fill the side of a thumbnail exactly, if any number does.
fn side_cells(bounds: &BoundingBox, min_side_cells: u64) -> Option<u64> {
    let least = (bounds.cuboid().longest_side() as u64 + 2 * MARGIN_CELLS).max(min_side_cells);
    (least..=SIDE_PX).find(|&side| SIDE_PX.is_multiple_of(side))
}

/// The side in cells of the thumbnails of small patterns: that of the largest of them.
fn shared_side_cells(sequence: &mut FrameSequence) -> Result<u64, DrawError> {
    let mut shared = (SIDE_PX as f64 / DEFAULT_LIMITS.max_cell_px) as u64;
    for pattern in sequence.patterns()? {
        let side = BoundingBox::of_pattern(&pattern?).and_then(|bounds| side_cells(&bounds, shared));
        shared = side.filter(|&side| side <= MAX_SHARED_SIDE_CELLS).unwrap_or(shared);
    }
    Ok(shared)
}

/// The box of a pattern in a square thumbnail. Square cells fill the thumbnail to its edges.
fn with_margin(bounds: &BoundingBox, tiling: Tiling, min_side_cells: u64) -> BoundingBox {
    match (tiling, side_cells(bounds, min_side_cells)) {
        (Tiling::Square, Some(side)) => bounds.resized([side, side, 1], tiling),
        (Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal, Some(_)) => {
            bounds.widened([MARGIN_CELLS, MARGIN_CELLS, 0])
        }
        _ => bounds.clone(),
    }
}
