//! Chooses the part of the grid that an image shows when the options give neither a view nor a size.
//!
//! The image leaves out spaceships that have escaped far from the rest of the pattern, and has a margin. The
//! margin is made of whole cells, so that the image is one regular lattice from edge to edge.

use life_core::geometry::Cuboid;
use life_core::{Classifier, Pattern, Rect, Tiling};

use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::cells::SizeLimits;
use crate::render::frame::Frame;
use crate::render::viewport::{BoundingBox, listed_cells};
use crate::sequence::FrameSequence;

const MIN_MARGIN_CELLS: u64 = 2;
/// The margin is the longer side of the pattern over this number.
const SIDE_TO_MARGIN_RATIO: u64 = 20;
/// The margin of a thin pattern is widened until the long side is at most this many times the short one.
const MAX_ASPECT_RATIO: u64 = 3;
/// The least distance for which an escaping spaceship stays in view, so that a gun is seen to fire.
const MIN_ESCAPE_ROOM_CELLS: i64 = 20;
/// Escaping spaceships stay in view for the longer side of the rest of the pattern over this number.
const SIDE_TO_ESCAPE_ROOM_RATIO: i64 = 8;
/// Spaceships are left out only if that enlarges the rest by at least this factor.
const MIN_CROP_GAIN: f64 = 1.5;
/// About this many evenly spaced frames of a run are searched for escaping spaceships.
const SAMPLE_FRAMES: u64 = 32;
/// A larger pattern is not searched for them, because that would take longer than drawing it.
const MAX_SEARCHED_POPULATION: u64 = 1 << 18;

/// Whether the options leave both the view and the size to be chosen.
pub(crate) fn is_automatic(options: &RenderOptions) -> bool {
    options.view.is_none() && options.sizing == Sizing::Automatic
}

/// A change to the box of every frame. The default changes nothing.
#[derive(Default)]
pub(crate) struct Framing {
    /// The box to show instead of the one around all the cells.
    crop: Option<BoundingBox>,
    /// The number of cells to add on each side, along each axis.
    margin: [u64; 3],
    /// The rectangle around all the cells, if the crop leaves some out.
    pub(crate) uncropped: Option<Rect>,
}

impl Framing {
    /// The framing that all the frames of a sequence share.
    pub(crate) fn of_sequence(
        sequence: &mut FrameSequence,
        options: &RenderOptions,
        limits: SizeLimits,
    ) -> Result<Self, DrawError> {
        if !is_automatic(options)
            || sequence.downsampler(options).is_some()
            || !sequence.summary().is_unbounded
        {
            return Ok(Self::default());
        }
        let whole = sequence.bounds(options);
        let may_crop = sequence.summary().is_one_run && !options.follow && !sequence.is_diagram();
        let crop = if may_crop { crop_of_run(sequence, whole.cuboid())? } else { None };
        let crop = crop.map(|crop| whole.replaced_by(crop));
        let margin = margin(crop.as_ref().unwrap_or(&whole), sequence.summary().rule.tiling(), limits);
        Ok(Self { uncropped: crop.is_some().then_some(whole.rect), crop, margin })
    }

    pub(crate) fn apply(&self, bounds: &BoundingBox) -> BoundingBox {
        self.crop.as_ref().unwrap_or(bounds).widened(self.margin)
    }

    pub(crate) fn reframe(&self, frame: Frame) -> Frame {
        Frame { bounds: self.apply(&frame.bounds), ..frame }
    }
}

fn bounds_without_escapes(pattern: &Pattern) -> Option<Cuboid> {
    let cells = listed_cells(pattern);
    let is_small = cells.population() <= MAX_SEARCHED_POPULATION;
    if is_small { Classifier::default().bounds_without_escapes(pattern) } else { cells.cuboid() }
}

/// The box to show instead of `whole`, if spaceships have escaped far from the pattern.
pub(crate) fn crop_of_pattern(pattern: &Pattern, whole: Cuboid) -> Option<Cuboid> {
    if !is_large_enough_to_crop(whole) {
        return None;
    }
    let crop = crop_around(bounds_without_escapes(pattern)?, whole)?;
    // Nothing moves in a single picture, so the room for spaceships is needed only where there are some.
    let cells = listed_cells(pattern).points().map(<[i64; 3]>::from);
    Cuboid::around(cells.filter(|&cell| crop.contains(cell)))
}

fn is_large_enough_to_crop(whole: Cuboid) -> bool {
    whole.longest_side() as f64 >= MIN_CROP_GAIN * MIN_ESCAPE_ROOM_CELLS as f64
}

/// The box to show instead of `whole`, if spaceships escape far in the course of a run.
fn crop_of_run(sequence: &mut FrameSequence, whole: Cuboid) -> Result<Option<Cuboid>, DrawError> {
    if sequence.frame_count() == 1 {
        return Ok(crop_of_pattern(sequence.first(), whole));
    }
    if !is_large_enough_to_crop(whole) {
        return Ok(None);
    }
    let mut kept = bounds_without_escapes(sequence.last());
    // The last frame alone usually shows that there is nothing to gain, which saves reading the others again.
    if kept.is_some_and(|kept| crop_around(kept, whole).is_none()) {
        return Ok(None);
    }
    let earlier_frames = sequence.frame_count() - 1;
    let interval = earlier_frames.div_ceil(SAMPLE_FRAMES);
    let mut has_spaceships_alone = kept.is_none();
    for (index, pattern) in (0..earlier_frames).zip(sequence.patterns()?) {
        let pattern = pattern?;
        if index % interval != 0 {
            continue;
        }
        let mut bounds = bounds_without_escapes(&pattern);
        if index == 0 && bounds.is_none() {
            // Spaceships that are yet to collide are shown from where they start.
            bounds = listed_cells(&pattern).cuboid();
        } else {
            has_spaceships_alone &= bounds.is_none();
        }
        kept = kept.into_iter().chain(bounds).reduce(Cuboid::union);
    }
    Ok(kept.filter(|_| !has_spaceships_alone).and_then(|kept| crop_around(kept, whole)))
}

/// `kept` with room for spaceships to be seen leaving, unless that is nearly as large as `whole`.
fn crop_around(kept: Cuboid, whole: Cuboid) -> Option<Cuboid> {
    let room = (kept.longest_side() / SIDE_TO_ESCAPE_ROOM_RATIO).max(MIN_ESCAPE_ROOM_CELLS);
    let crop = kept.widened([room; 3]).intersection(whole);
    (whole.longest_side() as f64 >= MIN_CROP_GAIN * crop.longest_side() as f64).then_some(crop)
}

/// The margin around `bounds` along each axis, in cells.
fn margin(bounds: &BoundingBox, tiling: Tiling, limits: SizeLimits) -> [u64; 3] {
    let [width, height, _] = bounds.sides();
    let longer_side = width.max(height);
    let least = (longer_side / SIDE_TO_MARGIN_RATIO).max(MIN_MARGIN_CELLS);
    let framed_side = longer_side + 2 * least;
    // A margin must not be the reason why a picture is scaled down, and cubes have one of their own.
    if framed_side as f64 > limits.max_px || tiling == Tiling::Cubic {
        return [0; 3];
    }
    let beside = |side: u64| (framed_side / MAX_ASPECT_RATIO).saturating_sub(side).div_ceil(2).max(least);
    match tiling {
        // There are no cells above or below a line.
        Tiling::Line => [least, 0, 0],
        // A column of triangles is half as wide as the side of one.
        Tiling::Triangular => [2 * beside(width), least, 0],
        // The rows of hexagons slant, so each added row widens the picture too.
        Tiling::Hexagonal => [least, least, 0],
        _ => [beside(width), beside(height), 0],
    }
}
