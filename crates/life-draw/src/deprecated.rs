//! The names that public items had in earlier releases, kept so that programs written then still compile.
//!
//! Renamed enums are re-exported rather than aliased, because `use Style::Ascii` does not work through a type alias.

use std::io::Write;

use life_core::Pattern;

pub use crate::{
    AnimationFormat as Animation, ColourDepth as Colours, ImageFormat as Still, TextStyle as Style,
};
use crate::{DrawError, FrameSequence, ImageFormat, RenderOptions, Renderer, TerminalRenderer};

/// The earlier name of [`FrameSequence`].
#[deprecated = "renamed to `FrameSequence`"]
pub type Reel = FrameSequence;

/// The earlier name of [`Renderer`].
#[deprecated = "renamed to `Renderer`"]
pub type Film = Renderer;

/// The earlier name of [`RenderOptions`].
#[deprecated = "renamed to `RenderOptions`"]
pub type Look = RenderOptions;

/// The earlier name of [`TerminalRenderer`].
#[deprecated = "renamed to `TerminalRenderer`"]
pub type Screen = TerminalRenderer;

/// The earlier name of [`write_sequence_text`](crate::write_sequence_text).
#[deprecated = "renamed to `write_sequence_text`"]
pub fn write_reel_text(
    sequence: FrameSequence,
    options: &RenderOptions,
    out: impl Write,
) -> Result<u64, DrawError> {
    crate::write_sequence_text(sequence, options, out)
}

#[doc(hidden)]
impl FrameSequence {
    #[deprecated = "renamed to `is_continued_by`"]
    pub fn goes_on_with(&self, pattern: &Pattern) -> bool {
        self.is_continued_by(pattern)
    }

    #[deprecated = "renamed to `image_count`"]
    pub fn stills(&self) -> u64 {
        self.image_count()
    }
}

#[doc(hidden)]
impl Renderer {
    #[deprecated = "renamed to `for_images`"]
    pub fn still(sequence: FrameSequence, options: &RenderOptions) -> Result<Self, DrawError> {
        Self::for_images(sequence, options)
    }

    #[deprecated = "renamed to `for_animation`"]
    pub fn moving(sequence: FrameSequence, options: &RenderOptions) -> Result<Self, DrawError> {
        Self::for_animation(sequence, options)
    }

    #[deprecated = "renamed to `for_each_image`"]
    pub fn for_each_still<E: From<DrawError>>(
        self,
        format: ImageFormat,
        each: impl FnMut(&dyn Fn(&mut dyn Write) -> Result<(), DrawError>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.for_each_image(format, each)
    }
}
