//! Writes a sequence of frames as separate images, as an animation or as a web page.

use std::io::Write;

use life_core::Rect;

use super::animation::{self, AnimationFormat};
use super::framing::Framing;
use super::web::Replay;
use crate::DrawError;
use crate::options::RenderOptions;
use crate::render::cells::{CellRenderer, SizeLimits};
use crate::render::frame::{caption, metadata_lines};
use crate::render::frame_renderer::FrameRenderer;
use crate::render::surface::{ImageFormat, checked_size, write_image};
use crate::sequence::FrameSequence;

const IMAGE_LIMITS: SizeLimits = SizeLimits { target_px: 1280.0, max_px: 4096.0, max_cell_px: 96.0 };
const ANIMATION_LIMITS: SizeLimits = SizeLimits { target_px: 800.0, max_px: 2048.0, max_cell_px: 64.0 };

/// Draws every frame of a [`FrameSequence`] at the same size and with the same colours.
///
/// ```
/// use life_draw::{FrameSequence, ImageFormat, RenderOptions, Renderer};
///
/// let sequence = FrameSequence::new("bo$2bo$3o!".parse()?);
/// let renderer = Renderer::for_images(sequence, &RenderOptions::default())?;
/// let mut svg = Vec::new();
/// renderer.for_each_image(ImageFormat::Svg, |write| write(&mut svg))?;
/// assert!(svg.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    sequence: FrameSequence,
    options: RenderOptions,
    framing: Framing,
    frame_renderer: FrameRenderer,
}

impl Renderer {
    /// Creates a renderer whose automatic size suits separate images.
    pub fn for_images(sequence: FrameSequence, options: &RenderOptions) -> Result<Self, DrawError> {
        Self::new(sequence, options, IMAGE_LIMITS)
    }

    /// Creates a renderer whose automatic size suits an animation, which is smaller than a single image.
    pub fn for_animation(sequence: FrameSequence, options: &RenderOptions) -> Result<Self, DrawError> {
        Self::new(sequence, options, ANIMATION_LIMITS)
    }

    fn new(
        mut sequence: FrameSequence,
        options: &RenderOptions,
        limits: SizeLimits,
    ) -> Result<Self, DrawError> {
        if !sequence.summary().has_one_tiling {
            return Err(DrawError::Mixture("the frames of one animation must all be on one tiling"));
        }
        let framing = Framing::of_sequence(&mut sequence, options, limits)?;
        let bounds = framing.apply(&sequence.bounds(options));
        let summary = sequence.summary();
        let cells = CellRenderer::new(&bounds, summary.rule.tiling(), options, limits);
        let widest_caption =
            options.caption.then(|| caption(&summary.last_generation, &summary.max_population));
        let frame_renderer = FrameRenderer::new(cells, sequence.palette(options), widest_caption.as_deref());
        checked_size(frame_renderer.size)?;
        Ok(Self { sequence, options: options.clone(), framing, frame_renderer })
    }

    /// The number of cells along the side of a pixel, which is 1 unless the images are scaled down.
    pub fn scale(&self) -> u64 {
        self.frame_renderer.cells.scale
    }

    /// The [view](RenderOptions::view) that would show every cell, if the images leave out escaping spaceships.
    pub fn uncropped_view(&self) -> Option<Rect> {
        self.framing.uncropped
    }

    /// Calls `each` once [per image](FrameSequence::image_count), with a function that writes that image.
    ///
    /// This lets the caller choose a different destination, such as a numbered file, for each image.
    pub fn for_each_image<E: From<DrawError>>(
        mut self,
        format: ImageFormat,
        mut each: impl FnMut(&dyn Fn(&mut dyn Write) -> Result<(), DrawError>) -> Result<(), E>,
    ) -> Result<(), E> {
        let renderer = &self.frame_renderer;
        for frame in self.sequence.image_frames(&self.options)? {
            let frame = self.framing.reframe(frame?);
            let metadata = metadata_lines(&frame.pattern);
            each(&|out| {
                write_image(format, renderer.size, &renderer.palette, &metadata, out, |surface| {
                    renderer.draw(surface, &frame);
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    /// Writes all the frames as one animation.
    pub fn write_animation(mut self, format: AnimationFormat, out: impl Write) -> Result<(), DrawError> {
        let frame_count = self.sequence.summary().frame_count;
        let frames = self.sequence.frames(&self.options)?.map(|frame| Ok(self.framing.reframe(frame?)));
        animation::write(format, &self.frame_renderer, &self.options, frame_count, frames, out)
    }

    /// All the frames, as data for the page that plays them.
    #[doc(hidden)]
    pub fn into_replay(self) -> Replay {
        Replay { sequence: self.sequence, options: self.options, palette: self.frame_renderer.palette }
    }
}
