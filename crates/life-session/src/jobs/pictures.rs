//! The pictures that the page saves, and those of its gallery.

use std::sync::atomic::{AtomicBool, Ordering};

use life_core::{DotView, Pattern, Tiling, UniverseBuilder};
use life_draw::{AnimationFormat, FrameSequence, ImageFormat, RenderOptions, Renderer, Theme, web};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Result, SessionError};
use crate::message::Message;
use crate::start::Start;
use crate::view;

const MAX_GIF_FRAMES: u32 = 1000;
/// The generation that the gallery shows. By then a soup has taken on the look of its rule.
const PREVIEW_GENERATION: u64 = 200;
/// A small seed is shown sooner, before it has filled its grid.
const SEED_PREVIEW_GENERATION: u64 = 48;
/// The gallery shows the first generations of a 1D rule, one under another.
const PREVIEW_ROWS: u32 = 64;

/// A picture to save: a PNG, or a GIF if it has a number of frames.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Picture {
    frames: Option<u32>,
    is_dark: bool,
    /// The yaw and the pitch of a 3D pattern, in degrees.
    angles: [f64; 2],
}

impl Picture {
    /// The bytes of the file.
    pub(super) fn draw(
        &self,
        pattern: &Pattern,
        builder: &UniverseBuilder,
        stop: &AtomicBool,
    ) -> Result<Vec<u8>> {
        let mut options = RenderOptions::default();
        options.theme = if self.is_dark { Theme::Dark } else { Theme::Light };
        [options.yaw, options.pitch] = self.angles;
        let mut bytes = Vec::new();
        match self.frames {
            Some(frames) => Renderer::for_animation(run(pattern, frames, builder, stop)?, &options)?
                .write_animation(AnimationFormat::Gif, &mut bytes)?,
            None => Renderer::for_images(FrameSequence::new(pattern.clone()), &options)?
                .for_each_image(ImageFormat::Png, |write| write(&mut bytes))?,
        }
        Ok(bytes)
    }
}

/// The first `frames` generations of `pattern`.
fn run(
    pattern: &Pattern,
    frames: u32,
    builder: &UniverseBuilder,
    stop: &AtomicBool,
) -> Result<FrameSequence> {
    if !(1..=MAX_GIF_FRAMES).contains(&frames) {
        return Err(SessionError::Refused("a GIF has from 1 to 1000 frames"));
    }
    let mut sequence = FrameSequence::new(pattern.clone());
    let mut universe = builder.start(pattern.clone())?;
    for _ in 1..frames {
        universe.step(1)?;
        if stop.load(Ordering::Relaxed) {
            return Err(SessionError::Refused("the computation was stopped"));
        }
        sequence.push(universe.pattern()?)?;
    }
    Ok(sequence)
}

/// The whole grid of a rule's start, some way into its run, with the colours to draw it in.
pub(super) fn preview(name: &str, builder: &UniverseBuilder) -> Result<Message> {
    let start = Start::named(name)?.pattern;
    let rule = start.rule().clone();
    let is_line = rule.tiling() == Tiling::Line;
    let grid = start.display_rect().unwrap_or_default();
    let is_seed = start.cells()?.bounds().is_some_and(|seed| seed.size().width() < grid.size().width() / 8);
    let mut universe = builder.start(start)?;
    if !is_line {
        universe.step(if is_seed { SEED_PREVIEW_GENERATION } else { PREVIEW_GENERATION })?;
    }
    let mut last = universe.pattern()?;
    let mut earlier = Vec::new();
    while is_line && earlier.len() + 1 < PREVIEW_ROWS as usize {
        universe.step(1)?;
        earlier.push(std::mem::replace(&mut last, universe.pattern()?));
    }

    let (left, width) = (grid.top_left().x, grid.size().width() as u32);
    let (top, height) = if is_line {
        (1 - i64::from(PREVIEW_ROWS), PREVIEW_ROWS)
    } else {
        (grid.top_left().y, grid.size().height() as u32)
    };
    let dots = DotView { left, top, width, height, level: 0, layer: 0 };
    let Message(mut fields, bytes) =
        view::cells(&last, [&last].into_iter().chain(earlier.iter().rev()), dots)?;
    fields["rect"] =
        json!({ "left": left, "top": top, "width": width, "height": height, "level": 0, "layer": 0 });
    fields["colours"] = web::colours(&rule);
    Ok(Message(fields, bytes))
}
