//! Pictures made of characters.
//!
//! ```text
//!   squares   hexagons    triangles   pentagons, with a stroke for each short edge
//!   .O.         . O .     VAV.        O . O
//!   ..O        . . O      .VA.         \ /
//!   OOO       O O O                   . O O
//! ```

use std::io::{self, Write};

use life_core::format::caption;
use life_core::{Downsampler, Pattern, Rule, Run, Tiling};

use crate::DrawError;
use crate::options::{Look, Sizing, Style};
use crate::render::frame::Frame;
use crate::render::viewport::{Dot, Extent, View};
use crate::sequence::Reel;

const MAX_DOTS: u128 = 1 << 30;
const MAX_WIDTH: u64 = 1 << 24;
/// The character of each state from 0. None but `O` is one that a reader of pictures takes for a live cell.
const STATES: &[u8] = b".O23456789abcdefghijklmnpqrstuvwyz";

impl Style {
    /// The dots of one character, row by row, each as the bit that it sets.
    pub(crate) fn bits(self) -> &'static [&'static [u8]] {
        match self {
            Self::Ascii => &[&[1]],
            Self::Blocks => &[&[1], &[2]],
            Self::Braille => &[&[0x01, 0x08], &[0x02, 0x10], &[0x04, 0x20], &[0x40, 0x80]],
        }
    }

    pub(crate) fn character(self, bits: u8) -> char {
        match self {
            Self::Ascii => ['.', 'O'][usize::from(bits)],
            Self::Blocks => [' ', '▀', '▄', '█'][usize::from(bits)],
            Self::Braille => char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' '),
        }
    }
}

/// How the frames of one size are put in characters.
pub(crate) struct Sketch {
    style: Style,
    tiling: Tiling,
    states: usize,
    scale: u64,
    /// Whether each cell is a character that shows its shape or its state, and not a dot in one.
    is_shaped: bool,
    /// Whether the states are the densities of an overview.
    is_density: bool,
}

impl Sketch {
    pub(crate) fn new(extent: &Extent, rule: &Rule, look: &Look) -> Result<Self, DrawError> {
        let (style, tiling, [width, height, _]) = (look.style, rule.tiling(), extent.sides());
        let (mut scale, mut is_shaped) = match (style, tiling) {
            (Style::Ascii, _)
            | (Style::Blocks, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal) => (1, true),
            _ => (1, false),
        };
        let shaped_size = match tiling {
            Tiling::Hexagonal => [2 * width + height - 2, height],
            Tiling::Pentagonal => [2 * width - 1, 2 * height - 1],
            _ => [width, height],
        };
        if let Sizing::Fit(room) = look.sizing {
            is_shaped &= shaped_size[0] <= room.width() && shaped_size[1] <= room.height();
            let dots = [
                room.width().saturating_mul(style.bits()[0].len() as u64),
                room.height().saturating_mul(style.bits().len() as u64),
            ];
            scale = View::fitted(extent.area, dots).scale;
        }
        let [width, height] = if is_shaped { shaped_size } else { View { area: extent.area, scale }.dots() };
        if width > MAX_WIDTH || u128::from(width) * u128::from(height) > MAX_DOTS {
            let limit = "2^24 across and 2^30 in all";
            return Err(DrawError::TooLarge {
                width: width.into(),
                height: height.into(),
                unit: "cells",
                limit,
            });
        }
        Ok(Self { style, tiling, states: rule.states().into(), scale, is_shaped, is_density: false })
    }

    /// In three dimensions each layer comes under a heading. Empty ones are left out unless `has_every_layer`.
    pub(crate) fn for_each_line(
        &self,
        frame: &Frame,
        has_every_layer: bool,
        mut each: impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        const MOST_EMPTY_LAYERS: u64 = 64;
        let (view, layers) = (View { area: frame.extent.area, scale: self.scale }, &frame.extent.layers);
        if self.tiling != Tiling::Cubic {
            return self.layer(view, frame.runs(), &mut each);
        }
        let has_every_layer = has_every_layer && frame.extent.sides()[2] <= MOST_EMPTY_LAYERS;
        let (mut runs, mut next) =
            (frame.runs().filter(|run| layers.contains(&run.start.z)).peekable(), *layers.start());
        while let Some(z) = if has_every_layer {
            Some(next).filter(|z| layers.contains(z))
        } else {
            runs.peek().map(|run| run.start.z)
        } {
            each(&format!("!z={z}"))?;
            let mut layer = std::iter::from_fn(|| runs.next_if(|run| run.start.z == z));
            self.layer(view, layer.by_ref(), &mut each)?;
            layer.for_each(drop);
            next = z + 1;
        }
        Ok(())
    }

    fn layer(
        &self,
        view: View,
        runs: impl Iterator<Item = Run>,
        each: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let ([width, height], mut line) = (view.dots(), String::new());
        if self.is_shaped {
            return view.for_each_row(runs, |row, dots| self.shaped_row(view, row, dots, &mut line, each));
        }
        let (across, down) = (self.style.bits()[0].len(), self.style.bits().len() as u64);
        let mut characters = vec![0; (width as usize).div_ceil(across)];
        view.for_each_row(runs, |row, dots| {
            let bits = self.style.bits()[(row % down) as usize];
            for (character, dots) in characters.iter_mut().zip(dots.chunks(across)) {
                *character |=
                    dots.iter().zip(bits).map(|(dot, bit)| bit * u8::from(dot.live > 0)).sum::<u8>();
            }
            if (row + 1) % down != 0 && row + 1 != height {
                return Ok(());
            }
            line.clear();
            line.extend(characters.iter_mut().map(|bits| self.style.character(std::mem::take(bits))));
            each(&line)
        })
    }

    fn shaped_row(
        &self,
        view: View,
        row: u64,
        dots: &[Dot],
        line: &mut String,
        each: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let (left, y) = (view.area.top_left().x, view.area.top_left().y + row as i64);
        line.clear();
        if self.tiling == Tiling::Pentagonal && row > 0 {
            // The corner at the top left of a cell is a short edge if its coordinates differ in parity.
            let stroke = |x: i64| [" ", "/", "\\", " "][(x & 1 | (y & 1) << 1) as usize];
            line.extend((left + 1..left + dots.len() as i64).flat_map(|x| [" ", stroke(x)]));
            each(line.trim_end())?;
            line.clear();
        }
        if self.tiling == Tiling::Hexagonal {
            line.extend((row + 1..view.dots()[1]).map(|_| ' '));
        }
        let is_spaced = matches!(self.tiling, Tiling::Hexagonal | Tiling::Pentagonal);
        for (dot, x) in dots.iter().zip(left..) {
            if is_spaced && x > left {
                line.push(' ');
            }
            line.push(self.glyph(dot.state, (x + y) & 1 == 1));
        }
        each(line)
    }

    #[inline]
    fn glyph(&self, state: u8, points_up: bool) -> char {
        match (state, self.style, self.tiling) {
            (1.., ..) if self.is_density => b":+*#"[usize::from(state / 64)].into(),
            (1, Style::Ascii, Tiling::Triangular) => ['V', 'A'][usize::from(points_up)],
            (1, Style::Blocks, Tiling::Triangular) => ['▼', '▲'][usize::from(points_up)],
            (0, Style::Blocks, Tiling::Triangular) => ['▿', '▵'][usize::from(points_up)],
            (1, Style::Blocks, Tiling::Hexagonal) => '⬢',
            (1, Style::Blocks, Tiling::Pentagonal) => '⬟',
            (0, Style::Blocks, _) => '·',
            // With more states than characters, neighbouring states share one.
            (2.., ..) if self.states > STATES.len() => STATES[2
                + (usize::from(state) - 2) * (STATES.len() - 2) / (self.states - 2).max(usize::from(state))]
            .into(),
            _ => STATES[usize::from(state).min(STATES.len() - 1)].into(),
        }
    }

    fn write(
        &self,
        frame: &Frame,
        overview: Option<&Downsampler>,
        mut out: impl Write,
    ) -> Result<u64, DrawError> {
        let mut corner = frame.extent.area.top_left();
        corner.z = *frame.extent.layers.start();
        let (corner, scale) = match overview {
            Some(overview) => (
                format!("{},{}", overview.window().x(), overview.window().y()),
                overview.scale() * self.scale,
            ),
            None => (corner.to_string(), self.scale.into()),
        };
        write!(out, "{}", caption(&frame.pattern, corner))?;
        if scale.bits() > 1 {
            write!(out, ", scaled down 1:{scale}")?;
        }
        writeln!(out)?;
        self.for_each_line(frame, false, |line| {
            out.write_all(line.as_bytes()).and_then(|()| out.write_all(b"\n"))
        })?;
        Ok(self.scale)
    }
}

/// Writes a line of caption and the picture. Gives the cells along the side of a dot, which is set if any is live.
///
/// For a vast pattern that counts the dots of its overview. The caption has the whole scale.
pub fn write_text(pattern: &Pattern, look: &Look, out: impl Write) -> Result<u64, DrawError> {
    if pattern.prefers_quadtree() {
        return write_reel_text(Reel::new(pattern.clone()), look, out);
    }
    let mut extent = Extent::of(pattern).unwrap_or_default();
    extent.area = look.view.unwrap_or(extent.area);
    if let Some(live) = Extent::of_live_cells(pattern).filter(|_| look.follow) {
        extent = live.resized(extent.sides(), pattern.rule().tiling());
    }
    Sketch::new(&extent, pattern.rule(), look)?.write(&Frame::new(pattern.clone(), None, extent), None, out)
}

/// The same for the [stills](Reel::stills) of a reel, which for a 1D run is its space-time diagram.
pub fn write_reel_text(reel: Reel, look: &Look, mut out: impl Write) -> Result<u64, DrawError> {
    let look = Look { colouring: Default::default(), ..look.clone() };
    let mut reel = reel.with_dots(72);
    let (overview, zoom) = (reel.overview(&look), reel.zoomed_out(&look));
    let sketch = Sketch {
        is_density: zoom.is_some(),
        ..Sketch::new(&reel.extent(&look), reel.first().rule(), &look)?
    };
    reel.still_frames(&look)?.try_fold(1, |_, frame| sketch.write(&frame?, overview.as_ref(), &mut out))
}
