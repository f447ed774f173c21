//! Animated GIF and PNG.
//!
//! A frame is stored as the box in which it differs from the one before, with the pixels that are the same
//! left transparent. Most of a run is ash that does not change, so that is long runs of one value, which are
//! small and quick to pack.

use std::io::{self, Write};

use crate::DrawError;
use crate::options::Look;
use crate::output::lzw::Packer;
use crate::output::renderer::Projector;
use crate::render::frame::Frame;
use crate::render::palette::{PAPER, Paint, TRANSPARENT};
use crate::render::surface::{Raster, checked_size, png_encoder};

/// A format for a picture that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// GIF, which shows at most 50 frames a second.
    Gif,
    /// Animated PNG.
    Apng,
}

/// What changed: the left, top, width and height of a box, and its pixels.
struct Patch {
    rect: [usize; 4],
    pixels: Vec<Paint>,
}

impl Patch {
    /// With no change it is one transparent pixel, since a frame must have some.
    fn between(before: &[Paint], now: &[Paint], width: usize) -> Self {
        let rows = || before.chunks(width).zip(now.chunks(width));
        let mut changes = vec![0; width];
        let mut changed_rows = None;
        for (y, (before, now)) in rows().enumerate().filter(|(_, (before, now))| before != now) {
            changes
                .iter_mut()
                .zip(before.iter().zip(now))
                .for_each(|(change, (before, now))| *change |= before ^ now);
            changed_rows.get_or_insert(y..y).end = y + 1;
        }
        let changed_rows = changed_rows.unwrap_or(0..1);
        let is_changed = |&change: &u8| change != 0;
        let columns = changes.iter().position(is_changed).unwrap_or(0)
            ..changes.iter().rposition(is_changed).unwrap_or(0) + 1;
        let mut pixels = Vec::with_capacity(columns.len() * changed_rows.len());
        for (before, now) in rows().take(changed_rows.end).skip(changed_rows.start) {
            let pairs = before[columns.clone()].iter().zip(&now[columns.clone()]);
            pixels.extend(pairs.map(|(&before, &now)| if before == now { TRANSPARENT } else { now }));
        }
        Self { rect: [columns.start, changed_rows.start, columns.len(), changed_rows.len()], pixels }
    }
}

pub(crate) fn write(
    format: Animation,
    projector: &Projector,
    look: &Look,
    count: u64,
    frames: impl Iterator<Item = Result<Frame, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let size = checked_size(projector.size)?;
    let (mut raster, mut before) =
        (Raster::new(size, &projector.palette), vec![TRANSPARENT; size[0] * size[1]]);
    let patches = frames.map(|frame| {
        raster.pixels.fill(PAPER);
        projector.draw(&mut raster, &frame?);
        let patch = Patch::between(&before, &raster.pixels, size[0]);
        std::mem::swap(&mut before, &mut raster.pixels);
        Ok(patch)
    });
    match format {
        Animation::Gif => write_gif(size, projector, look, patches, out),
        Animation::Apng => write_apng(size, projector, look, count, patches, out),
    }
}

fn write_gif(
    [width, height]: [usize; 2],
    projector: &Projector,
    look: &Look,
    patches: impl Iterator<Item = Result<Patch, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let failed = |error| match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    };
    let mut colours = projector.palette.colours().concat();
    colours.resize(3 * 256, 0);
    let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &colours).map_err(failed)?;
    match look.loops {
        0 => encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?,
        1 => {}
        // A GIF counts the plays after the first.
        loops => encoder.set_repeat(gif::Repeat::Finite(loops - 1)).map_err(failed)?,
    }
    // Delays are in hundredths of a second, and browsers slow down any below 2. Rounding is carried forward.
    let ends_at = |frames: f64| (frames * (100.0 / look.frame_rate).clamp(2.0, 65_000.0)).round();
    let mut packer = Packer::new(TRANSPARENT);
    for (index, patch) in patches.enumerate() {
        let Patch { rect, pixels } = patch?;
        let [left, top, width, height] = rect.map(|pixels| pixels as u16);
        let frame = gif::Frame {
            delay: (ends_at(index as f64 + 1.0) - ends_at(index as f64)) as u16,
            transparent: Some(TRANSPARENT),
            dispose: gif::DisposalMethod::Keep,
            buffer: packer.pack(&pixels).into(),
            left,
            top,
            width,
            height,
            ..gif::Frame::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
    }
    Ok(encoder.into_inner().map(drop).map_err(failed)?)
}

fn write_apng(
    size: [usize; 2],
    projector: &Projector,
    look: &Look,
    count: u64,
    patches: impl Iterator<Item = Result<Patch, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let mut encoder = png_encoder(size, &projector.palette, out);
    encoder.set_trns(
        (0..=TRANSPARENT).map(|paint| if paint == TRANSPARENT { 0 } else { u8::MAX }).collect::<Vec<_>>(),
    );
    let start = || {
        encoder.set_animated(count.try_into().unwrap_or(u32::MAX), look.loops.into())?;
        encoder.set_frame_delay(100, (100.0 * look.frame_rate).round().max(1.0) as u16)?;
        encoder.set_blend_op(png::BlendOp::Over)?;
        encoder.write_header()
    };
    let mut file = start().map_err(io::Error::from)?;
    for patch in patches {
        let Patch { rect, pixels } = patch?;
        let [left, top, width, height] = rect.map(|pixels| pixels as u32);
        let mut write = || {
            file.reset_frame_position()?;
            file.set_frame_dimension(width, height)?;
            file.set_frame_position(left, top)?;
            file.write_image_data(&pixels)
        };
        write().map_err(io::Error::from)?;
    }
    Ok(file.finish().map_err(io::Error::from)?)
}
