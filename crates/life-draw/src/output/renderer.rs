//! The frames of a reel on one stage, to be written one by one or as an animation.

use std::io::Write;

use life_core::Pattern;

use crate::DrawError;
use crate::options::Look;
use crate::output::animation::{self, Animation};
use crate::output::html;
use crate::render::cells::{Room, Stage};
use crate::render::frame::{self, Frame};
use crate::render::palette::{Palette, TEXT};
use crate::render::surface::{Spot, Still, Surface, TEXT_HEIGHT, checked_size, text_width, write_still};
use crate::sequence::Reel;

const STILL: Room = Room { handy: 1024.0, usable: 4096.0, largest_cell: 16.0 };
const MOVING: Room = Room { handy: 720.0, usable: 2048.0, largest_cell: 16.0 };
const CAPTION_HEIGHT: f64 = TEXT_HEIGHT + 8.0;

/// The frames of a reel, which all show the same cells at the same size.
pub struct Film {
    reel: Reel,
    look: Look,
    projector: Projector,
}

/// Draws whole frames.
pub(crate) struct Projector {
    stage: Stage,
    pub(crate) palette: Palette,
    pub(crate) size: Spot,
    has_caption: bool,
}

impl Projector {
    pub(crate) fn draw(&self, surface: &mut dyn Surface, frame: &Frame) {
        self.stage.draw(
            surface,
            [((self.size[0] - self.stage.size[0]) / 2.0).floor(), 0.0],
            frame,
            &self.palette,
        );
        if self.has_caption {
            surface.text([6.0, self.stage.size[1] + 4.0], &frame.caption(), TEXT);
        }
    }
}

impl Film {
    /// A film whose frames are to be seen one at a time.
    pub fn still(reel: Reel, look: &Look) -> Result<Self, DrawError> {
        Self::new(reel, look, STILL)
    }

    /// A film that is to be played, which is smaller unless its size is given.
    pub fn moving(reel: Reel, look: &Look) -> Result<Self, DrawError> {
        Self::new(reel, look, MOVING)
    }

    fn new(reel: Reel, look: &Look, room: Room) -> Result<Self, DrawError> {
        let summary = reel.summary();
        if !summary.has_one_tiling {
            return Err(DrawError::Mixture("the frames of one animation must all be on one tiling"));
        }
        let stage = Stage::new(&reel.extent(look), summary.rule.tiling(), look, room);
        let mut size = stage.size;
        if look.caption {
            let widest =
                text_width(&frame::caption(&summary.last_generation, &summary.most_population)) + 12.0;
            size = [size[0].max(widest), size[1] + CAPTION_HEIGHT];
        }
        checked_size(size)?;
        let projector = Projector { stage, palette: reel.palette(look), size, has_caption: look.caption };
        Ok(Self { reel, look: look.clone(), projector })
    }

    /// The number of cells along the side of a pixel, if that is more than 1.
    pub fn scaled_down(&self) -> Option<u64> {
        Some(self.projector.stage.scale).filter(|&scale| scale > 1)
    }

    /// Gives `each` a function that writes each of the reel's [stills](Reel::stills) in turn.
    pub fn for_each_still<E: From<DrawError>>(
        mut self,
        format: Still,
        mut each: impl FnMut(&dyn Fn(&mut dyn Write) -> Result<(), DrawError>) -> Result<(), E>,
    ) -> Result<(), E> {
        let projector = &self.projector;
        self.reel.still_frames(&self.look)?.try_for_each(|frame| {
            let frame = frame?;
            each(&|out| {
                write_still(
                    format,
                    (projector.size, &projector.palette, &notes(&frame.pattern)),
                    out,
                    |surface| {
                        projector.draw(surface, &frame);
                        Ok(())
                    },
                )
            })
        })
    }

    /// Writes all the frames as one animation.
    pub fn write_animation(mut self, format: Animation, out: impl Write) -> Result<(), DrawError> {
        let count = self.reel.summary().frames;
        animation::write(format, &self.projector, &self.look, count, self.reel.frames(&self.look)?, out)
    }

    /// Writes all the frames as a web page that plays them, and needs nothing but itself.
    pub fn write_page(mut self, out: impl Write) -> Result<(), DrawError> {
        html::write(&mut self.reel, &self.look, &self.projector.palette, out)
    }
}

/// A pattern's name, then its author and comments; nothing if it has none of them.
pub(crate) fn notes(pattern: &Pattern) -> Vec<&str> {
    let others: Vec<_> = pattern.author().into_iter().chain(pattern.comments()).collect();
    let title = pattern.name().or((!others.is_empty()).then_some(pattern.rule().family()));
    title.into_iter().chain(others).collect()
}
