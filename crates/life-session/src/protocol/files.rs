//! The files that the page opens and saves. They are only ever bytes in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use life_core::format::{Format, ReadOptions, Writer};
use life_core::{Pattern, UniverseBuilder};
use life_draw::{AnimationFormat, FrameSequence, ImageFormat, RenderOptions, Renderer, Theme};
use life_import::Reader;
use serde::Deserialize;

use crate::error::{Result, SessionError};

const MAX_GIF_FRAMES: u32 = 1000;

/// The first pattern in a dropped file or a pasted text, and the warnings about it.
///
/// The default options name no folder of rules, so nothing in `bytes` can make the server read a file.
pub(super) fn read_pattern(bytes: &[u8]) -> Result<(Pattern, Vec<String>)> {
    let mut reader = Reader::new(bytes, ReadOptions::default())?;
    let pattern = reader.next().ok_or(SessionError::Refused("there is no pattern in that"))??;
    let mut warnings: Vec<_> = reader.warnings().map(|warning| warning.message).collect();
    if reader.next().is_some() {
        warnings.push("only the first of several patterns was read".to_owned());
    }
    Ok((pattern, warnings))
}

/// A pattern as the text that the page copies or saves.
pub(super) fn as_text(pattern: &Pattern) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    Writer::for_file(Format::Stream)
        .write(pattern, &mut text)
        .map_err(|_| SessionError::Refused("the pattern is too large to write"))?;
    Ok(text)
}

/// The RLE of a built-in pattern.
pub(super) fn built_in(name: &str) -> Result<&'static [u8]> {
    let found = life_patterns::all().find(|(own_name, _)| *own_name == name);
    found.map(|(_, rle)| rle.as_bytes()).ok_or(SessionError::Refused("no built-in pattern has that name"))
}

/// A picture to save: a PNG, or a GIF if it has a number of frames.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Picture {
    frames: Option<u32>,
    is_dark: bool,
    /// The yaw and the pitch of a 3D pattern, in degrees.
    angles: [f64; 2],
}

impl Picture {
    /// The bytes of the file.
    pub(super) fn draw(&self, pattern: &Pattern, stop: Arc<AtomicBool>) -> Result<Vec<u8>> {
        let mut options = RenderOptions::default();
        options.theme = if self.is_dark { Theme::Dark } else { Theme::Light };
        [options.yaw, options.pitch] = self.angles;
        let mut bytes = Vec::new();
        match self.frames {
            Some(frames) => Renderer::for_animation(run(pattern, frames, stop)?, &options)?
                .write_animation(AnimationFormat::Gif, &mut bytes)?,
            None => Renderer::for_images(FrameSequence::new(pattern.clone()), &options)?
                .for_each_image(ImageFormat::Png, |write| write(&mut bytes))?,
        }
        Ok(bytes)
    }
}

/// The first `frames` generations of `pattern`.
fn run(pattern: &Pattern, frames: u32, stop: Arc<AtomicBool>) -> Result<FrameSequence> {
    if !(1..=MAX_GIF_FRAMES).contains(&frames) {
        return Err(SessionError::Refused("a GIF has from 1 to 1000 frames"));
    }
    let mut sequence = FrameSequence::new(pattern.clone());
    let mut universe = UniverseBuilder::default().stop_flag(stop.clone()).start(pattern.clone())?;
    for _ in 1..frames {
        universe.step(1)?;
        if stop.load(Ordering::Relaxed) {
            return Err(SessionError::Refused("the computation was stopped"));
        }
        sequence.push(universe.pattern()?)?;
    }
    Ok(sequence)
}
