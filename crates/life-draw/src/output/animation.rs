//! Animated GIF and PNG.
//!
//! Each frame is stored as the rectangle in which it differs from the previous frame, with unchanged pixels left
//! transparent. Most of a typical pattern is still lifes, so the rectangle is mostly long runs of transparent
//! pixels, which compress well and quickly.

use std::io::{self, Write};

use super::lzw::LzwEncoder;
use crate::DrawError;
use crate::options::RenderOptions;
use crate::render::frame::Frame;
use crate::render::frame_renderer::FrameRenderer;
use crate::render::palette::{BACKGROUND, ColourIndex, Palette, TRANSPARENT};
use crate::render::surface::{Raster, checked_size, png_encoder};

/// GIF measures delays in hundredths of a second.
const GIF_TICKS_PER_SECOND: f64 = 100.0;
/// Browsers replace a shorter delay with a much longer one.
const MIN_GIF_DELAY_TICKS: f64 = 2.0;
/// A delay must fit in 16 bits.
const MAX_GIF_DELAY_TICKS: f64 = 65_000.0;
/// An APNG delay is a fraction of a second. This numerator keeps two decimal places of the frame rate.
const APNG_DELAY_NUMERATOR: u16 = 100;

/// A file format for an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnimationFormat {
    /// GIF, which shows at most 50 frames per second.
    Gif,
    /// Animated PNG.
    Apng,
}

/// The rectangle of an image that changed since the previous frame.
struct FrameDiff {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
    /// The pixels of the rectangle, row by row. Unchanged pixels are [`TRANSPARENT`].
    pixels: Vec<ColourIndex>,
}

impl FrameDiff {
    /// Compares two images. If they are equal the result is one transparent pixel, as a frame cannot be empty.
    fn between(old: &[ColourIndex], new: &[ColourIndex], image_width: usize) -> Self {
        let row_pairs = || old.chunks(image_width).zip(new.chunks(image_width));
        // Nonzero for each column that changed in any row.
        let mut column_changes = vec![0; image_width];
        let mut changed_rows = None;
        for (y, (old_row, new_row)) in row_pairs().enumerate() {
            if old_row == new_row {
                continue;
            }
            for (change, (old, new)) in column_changes.iter_mut().zip(old_row.iter().zip(new_row)) {
                *change |= old ^ new;
            }
            changed_rows.get_or_insert(y..y).end = y + 1;
        }
        let rows = changed_rows.unwrap_or(0..1);
        let is_changed = |&change: &u8| change != 0;
        let left = column_changes.iter().position(is_changed).unwrap_or(0);
        let right = column_changes.iter().rposition(is_changed).unwrap_or(0);
        let width = right + 1 - left;

        let mut pixels = Vec::with_capacity(width * rows.len());
        for (old_row, new_row) in row_pairs().take(rows.end).skip(rows.start) {
            let pairs = old_row[left..=right].iter().zip(&new_row[left..=right]);
            pixels.extend(pairs.map(|(&old, &new)| if old == new { TRANSPARENT } else { new }));
        }
        Self { left, top: rows.start, width, height: rows.len(), pixels }
    }
}

/// Writes `frames` as an animation. APNG needs `frame_count` before the first frame.
pub(super) fn write(
    format: AnimationFormat,
    renderer: &FrameRenderer,
    options: &RenderOptions,
    frame_count: u64,
    frames: impl Iterator<Item = Result<Frame, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let size = checked_size(renderer.size)?;
    let mut raster = Raster::new(size, &renderer.palette);
    let mut previous_pixels = vec![TRANSPARENT; size[0] * size[1]];
    let diffs = frames.map(|frame| {
        raster.pixels.fill(BACKGROUND);
        renderer.draw(&mut raster, &frame?);
        let diff = FrameDiff::between(&previous_pixels, &raster.pixels, size[0]);
        std::mem::swap(&mut previous_pixels, &mut raster.pixels);
        Ok(diff)
    });
    match format {
        AnimationFormat::Gif => write_gif(size, &renderer.palette, options, diffs, out),
        AnimationFormat::Apng => write_apng(size, &renderer.palette, options, frame_count, diffs, out),
    }
}

/// Unwraps an I/O error from the GIF encoder, so that the caller can still recognise a closed pipe.
fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}

fn write_gif(
    [width, height]: [usize; 2],
    palette: &Palette,
    options: &RenderOptions,
    diffs: impl Iterator<Item = Result<FrameDiff, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let mut encoder =
        gif::Encoder::new(out, width as u16, height as u16, &palette.to_bytes()).map_err(gif_error)?;
    match options.loops {
        0 => encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?,
        1 => {}
        // GIF stores the number of repeats after the first play.
        loops => encoder.set_repeat(gif::Repeat::Finite(loops - 1)).map_err(gif_error)?,
    }
    let ticks_per_frame =
        (GIF_TICKS_PER_SECOND / options.frame_rate).clamp(MIN_GIF_DELAY_TICKS, MAX_GIF_DELAY_TICKS);
    // Start times are rounded instead of delays, so that rounding errors do not add up.
    let start_tick = |index: usize| (index as f64 * ticks_per_frame).round();
    let mut lzw = LzwEncoder::new(TRANSPARENT);
    for (index, diff) in diffs.enumerate() {
        let diff = diff?;
        let frame = gif::Frame {
            delay: (start_tick(index + 1) - start_tick(index)) as u16,
            transparent: Some(TRANSPARENT),
            dispose: gif::DisposalMethod::Keep,
            buffer: lzw.encode(&diff.pixels).into(),
            left: diff.left as u16,
            top: diff.top as u16,
            width: diff.width as u16,
            height: diff.height as u16,
            ..gif::Frame::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(gif_error)?;
    }
    encoder.into_inner().map_err(gif_error)?;
    Ok(())
}

fn write_apng(
    size: [usize; 2],
    palette: &Palette,
    options: &RenderOptions,
    frame_count: u64,
    diffs: impl Iterator<Item = Result<FrameDiff, DrawError>>,
    out: impl Write,
) -> Result<(), DrawError> {
    let mut writer = start_apng(png_encoder(size, palette, out), options, frame_count)?;
    for diff in diffs {
        write_apng_frame(&mut writer, &diff?)?;
    }
    Ok(writer.finish().map_err(io::Error::from)?)
}

/// Writes the header of an APNG whose frames are each drawn over the one before.
fn start_apng<W: Write>(
    mut encoder: png::Encoder<'_, W>,
    options: &RenderOptions,
    frame_count: u64,
) -> io::Result<png::Writer<W>> {
    let mut alphas = vec![u8::MAX; 256];
    alphas[usize::from(TRANSPARENT)] = 0;
    encoder.set_trns(alphas);
    encoder.set_animated(frame_count.try_into().unwrap_or(u32::MAX), options.loops.into())?;
    let delay_denominator = (f64::from(APNG_DELAY_NUMERATOR) * options.frame_rate).round().max(1.0);
    encoder.set_frame_delay(APNG_DELAY_NUMERATOR, delay_denominator as u16)?;
    encoder.set_blend_op(png::BlendOp::Over)?;
    Ok(encoder.write_header()?)
}

fn write_apng_frame(writer: &mut png::Writer<impl Write>, diff: &FrameDiff) -> io::Result<()> {
    // The encoder checks a new size against the current position, so the position is reset first.
    writer.reset_frame_position()?;
    writer.set_frame_dimension(diff.width as u32, diff.height as u32)?;
    writer.set_frame_position(diff.left as u32, diff.top as u32)?;
    Ok(writer.write_image_data(&diff.pixels)?)
}
