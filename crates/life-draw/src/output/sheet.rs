//! A contact sheet: every frame of a reel, small, in rows, each over its name and generation.

use std::io::Write;

use crate::DrawError;
use crate::options::{Look, Sizing};
use crate::render::cells::{Room, Stage};
use crate::render::frame::{Frame, short};
use crate::render::palette::{BORDER, DIM, TEXT};
use crate::render::surface::{LETTER, Still, TEXT_HEIGHT, write_still};
use crate::render::viewport::Extent;
use crate::sequence::Reel;

const THUMBNAIL: Room = Room { handy: 200.0, usable: 400.0, largest_cell: 16.0 };
const GAP: f64 = 16.0;
/// A label is cut to fit, but has room for at least so many characters.
const LEAST_LABEL: f64 = 16.0;

/// Writes the [stills](Reel::stills) of a reel as one image. Those of one run share a viewport, and otherwise each
/// has its own. A size in `look` is that of each. Gives the most cells along the side of a pixel.
pub fn write_sheet(mut reel: Reel, look: &Look, format: Still, out: impl Write) -> Result<u64, DrawError> {
    let (count, is_one_run, palette) = (reel.stills(), reel.summary().is_one_run, reel.palette(look));
    let room = if look.sizing == Sizing::Automatic && !is_one_run {
        Room { usable: THUMBNAIL.handy, ..THUMBNAIL }
    } else {
        THUMBNAIL
    };
    let has_own_extents = !is_one_run && look.view.is_none() && reel.overview(look).is_none();
    let staged = |frame: &mut Frame| {
        if has_own_extents {
            frame.extent = Extent::of(&frame.pattern).unwrap_or_default();
        }
        Stage::new(&frame.extent, frame.pattern.rule().tiling(), look, room)
    };
    let (mut slot, mut scale) = ([LEAST_LABEL * LETTER, 1.0], 1);
    for frame in reel.still_frames(look)?.take(if is_one_run { 1 } else { usize::MAX }) {
        let stage = staged(&mut frame?);
        (slot, scale) = ([slot[0].max(stage.size[0]), slot[1].max(stage.size[1])], scale.max(stage.scale));
    }
    let pitch = [slot[0] + GAP, slot[1] + 2.0 * TEXT_HEIGHT + 4.0 + GAP];
    // Wider than high, with the last row as full as it can be.
    let columns =
        count.div_ceil(((count as f64 * pitch[0] / pitch[1] / 2.0).sqrt().round() as u64).clamp(1, count));
    let size = [columns as f64 * pitch[0] + GAP, count.div_ceil(columns) as f64 * pitch[1] + GAP];

    write_still(format, (size, &palette, &[]), out, |surface| {
        for (frame, index) in reel.still_frames(look)?.zip(0..) {
            let mut frame = frame?;
            let stage = staged(&mut frame);
            let corner =
                [GAP + (index % columns) as f64 * pitch[0], GAP + (index / columns) as f64 * pitch[1]];
            let origin =
                [corner[0] + ((slot[0] - stage.size[0]) / 2.0).floor(), corner[1] + slot[1] - stage.size[1]];
            surface.border(
                [origin[0], origin[1], stage.size[0], stage.size[1]].map(|pixels| pixels as i64),
                1,
                BORDER,
            );
            stage.draw(surface, origin, &frame, &palette);
            let labels = [
                (frame.pattern.name().unwrap_or_default().to_owned(), TEXT),
                (format!("generation {}", short(frame.pattern.generation())), DIM),
            ];
            for (line, (label, paint)) in labels.into_iter().filter(|label| !label.0.is_empty()).enumerate() {
                let top = corner[1] + slot[1] + 4.0 + line as f64 * TEXT_HEIGHT;
                surface.centred_text(
                    [corner[0] + slot[0] / 2.0, top],
                    &shortened(&label, ((pitch[0] - 4.0) / LETTER) as usize),
                    paint,
                );
            }
        }
        Ok(())
    })?;
    Ok(scale)
}

/// The end is what tells the names of soups apart, so it is the start that goes.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.chars().count() {
        length if length <= most => text.to_owned(),
        length => "..".chars().chain(text.chars().skip(length + 2 - most)).collect(),
    }
}
