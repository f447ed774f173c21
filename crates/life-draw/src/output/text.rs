//! Draws patterns as text.
//!
//! ```text
//!   squares   hexagons    triangles   pentagons, with a slash for each short edge
//!   .O.         . O .     VAV.        O . O
//!   ..O        . . O      .VA.         \ /
//!   OOO       O O O                   . O O
//! ```
//!
//! There are two modes. In *glyph* mode, shown above, each dot is a character that shows its state or its shape.
//! In *packed* mode, a half-block or Braille character holds several dots, each either on or off. A dot is one
//! cell, or a square of cells if the picture is scaled down.

use std::io::{self, Write};
use std::iter;

use life_core::format::caption;
use life_core::{Downsampler, Pattern, Rule, Run, Tiling};

use crate::DrawError;
use crate::options::{Colouring, RenderOptions, Sizing, TextStyle};
use crate::render::frame::Frame;
use crate::render::viewport::{BoundingBox, Dot, Viewport};
use crate::sequence::FrameSequence;

/// The limits on a picture, in dots.
const MAX_DOTS: u128 = 1 << 30;
const MAX_WIDTH: u64 = 1 << 24;
/// Empty layers are always left out of a 3D picture that has more layers than this.
const MAX_LAYERS_WITH_EMPTY: u64 = 64;
/// The most dots along the side of a downsampled pattern, chosen to fit a terminal of 80 columns.
const DOWNSAMPLE_DOTS: u32 = 72;

/// The character for each state, from 0. It omits `o` and `x`, which the plaintext reader takes as live cells.
const STATE_CHARS: &[u8] = b".O23456789abcdefghijklmnpqrstuvwyz";
/// The characters for the densities 1 to 255 of a downsampled pattern, in four equal ranges.
const DENSITY_CHARS: &[u8; 4] = b":+*#";
/// The Unicode Braille pattern with no dots. Adding a dot mask gives the pattern with those dots.
const BRAILLE_BLANK: u32 = 0x2800;

impl TextStyle {
    /// The bit that each dot of a character sets in the character's *dot mask*, by row and then column.
    pub(crate) fn dot_bits(self) -> &'static [&'static [u8]] {
        match self {
            Self::Ascii => &[&[1]],
            Self::Blocks => &[&[1], &[2]],
            Self::Braille => &[&[0x01, 0x08], &[0x02, 0x10], &[0x04, 0x20], &[0x40, 0x80]],
        }
    }

    /// The width and height of one character, in dots.
    pub(crate) fn dots_per_char(self) -> [usize; 2] {
        let rows = self.dot_bits();
        [rows[0].len(), rows.len()]
    }

    /// The character that shows a dot mask.
    pub(crate) fn character(self, mask: u8) -> char {
        match self {
            Self::Ascii => ['.', 'O'][usize::from(mask)],
            Self::Blocks => [' ', '▀', '▄', '█'][usize::from(mask)],
            Self::Braille => char::from_u32(BRAILLE_BLANK + u32::from(mask)).unwrap_or(' '),
        }
    }
}

/// Converts frames of one size to lines of text.
pub(super) struct TextRenderer {
    style: TextStyle,
    tiling: Tiling,
    state_count: usize,
    /// The number of cells along the side of a dot.
    scale: u64,
    /// True for glyph mode, and false for packed mode.
    uses_glyphs: bool,
    /// Whether the states are the densities of a downsampled pattern.
    shows_density: bool,
}

impl TextRenderer {
    pub(super) fn new(bounds: &BoundingBox, rule: &Rule, options: &RenderOptions) -> Result<Self, DrawError> {
        let style = options.style;
        let tiling = rule.tiling();
        let mut uses_glyphs = match style {
            TextStyle::Ascii => true,
            TextStyle::Blocks => {
                matches!(tiling, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal)
            }
            TextStyle::Braille => false,
        };
        let [columns, rows, _] = bounds.sides();
        let size_in_glyphs = match tiling {
            Tiling::Hexagonal => [2 * columns + rows - 2, rows],
            Tiling::Pentagonal => [2 * columns - 1, 2 * rows - 1],
            _ => [columns, rows],
        };
        let mut viewport = Viewport::unscaled(bounds.rect);
        if let Sizing::Fit(max_chars) = options.sizing {
            uses_glyphs &= size_in_glyphs[0] <= max_chars.width() && size_in_glyphs[1] <= max_chars.height();
            let [char_width, char_height] = style.dots_per_char().map(|dots| dots as u64);
            let max_dots = [
                max_chars.width().saturating_mul(char_width),
                max_chars.height().saturating_mul(char_height),
            ];
            viewport = Viewport::fitted(bounds.rect, max_dots);
        }
        let [width, height] = if uses_glyphs { size_in_glyphs } else { viewport.size_in_dots() };
        if width > MAX_WIDTH || u128::from(width) * u128::from(height) > MAX_DOTS {
            return Err(DrawError::TooLarge {
                width: width.into(),
                height: height.into(),
                unit: "cells",
                limit: "2^24 across and 2^30 in all",
            });
        }
        let state_count = rule.states().into();
        Ok(Self { style, tiling, state_count, scale: viewport.scale, uses_glyphs, shows_density: false })
    }

    /// Calls `each` with every line of the picture. A 3D pattern is drawn layer by layer, each under a heading.
    pub(super) fn for_each_line(
        &self,
        frame: &Frame,
        include_empty_layers: bool,
        mut each: impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let viewport = Viewport { rect: frame.bounds.rect, scale: self.scale };
        if self.tiling != Tiling::Cubic {
            return self.draw_layer(viewport, frame.runs(), &mut each);
        }
        let [_, _, depth] = frame.bounds.sides();
        let include_empty_layers = include_empty_layers && depth <= MAX_LAYERS_WITH_EMPTY;
        let layers = &frame.bounds.layers;
        let mut all_layers = layers.clone();
        let mut runs = frame.runs().filter(|run| layers.contains(&run.start.z)).peekable();
        loop {
            let next_layer =
                if include_empty_layers { all_layers.next() } else { runs.peek().map(|run| run.start.z) };
            let Some(z) = next_layer else { return Ok(()) };
            each(&format!("!z={z}"))?;
            let mut layer_runs = iter::from_fn(|| runs.next_if(|run| run.start.z == z));
            self.draw_layer(viewport, layer_runs.by_ref(), &mut each)?;
            // Discard any runs of this layer that drawing did not consume.
            layer_runs.for_each(drop);
        }
    }

    fn draw_layer(
        &self,
        viewport: Viewport,
        runs: impl Iterator<Item = Run>,
        each: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut line = String::new();
        if self.uses_glyphs {
            return viewport
                .for_each_row(runs, |row, dots| self.draw_glyph_row(viewport, row, dots, &mut line, each));
        }
        let [width, height] = viewport.size_in_dots();
        let [char_width, char_height] = self.style.dots_per_char();
        // The dot mask of each character of the current line, which several rows of dots fill in.
        let mut masks = vec![0; (width as usize).div_ceil(char_width)];
        viewport.for_each_row(runs, |row, dots| {
            let row_in_char = (row % char_height as u64) as usize;
            let bits = self.style.dot_bits()[row_in_char];
            for (mask, dots) in masks.iter_mut().zip(dots.chunks(char_width)) {
                *mask |=
                    dots.iter().zip(bits).map(|(dot, bit)| bit * u8::from(dot.population > 0)).sum::<u8>();
            }
            let is_line_complete = row_in_char + 1 == char_height || row + 1 == height;
            if !is_line_complete {
                return Ok(());
            }
            line.clear();
            line.extend(masks.iter_mut().map(|mask| self.style.character(std::mem::take(mask))));
            each(&line)
        })
    }

    /// Draws one row in glyph mode. `line` is a buffer that is reused between rows.
    fn draw_glyph_row(
        &self,
        viewport: Viewport,
        row: u64,
        dots: &[Dot],
        line: &mut String,
        each: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> io::Result<()> {
        let left = viewport.rect.top_left().x;
        let y = viewport.rect.top_left().y + row as i64;
        line.clear();
        if self.tiling == Tiling::Pentagonal && row > 0 {
            for x in left + 1..left + dots.len() as i64 {
                line.push(' ');
                line.push(pentagon_short_edge(x, y));
            }
            each(line.trim_end())?;
            line.clear();
        }
        if self.tiling == Tiling::Hexagonal {
            // Each row is indented half a cell, which is one character, more than the row below.
            let [_, height] = viewport.size_in_dots();
            line.extend((row + 1..height).map(|_| ' '));
        }
        let is_spaced = matches!(self.tiling, Tiling::Hexagonal | Tiling::Pentagonal);
        for (dot, x) in dots.iter().zip(left..) {
            if is_spaced && x > left {
                line.push(' ');
            }
            let points_up = (x + y) & 1 == 1;
            line.push(self.glyph(dot.state, points_up));
        }
        each(line)
    }

    /// The character for one cell. `points_up` matters only for triangles.
    #[inline]
    fn glyph(&self, state: u8, points_up: bool) -> char {
        match (state, self.style, self.tiling) {
            (1.., ..) if self.shows_density => {
                DENSITY_CHARS[usize::from(state) * DENSITY_CHARS.len() / 256].into()
            }
            (1, TextStyle::Ascii, Tiling::Triangular) => ['V', 'A'][usize::from(points_up)],
            (1, TextStyle::Blocks, Tiling::Triangular) => ['▼', '▲'][usize::from(points_up)],
            (0, TextStyle::Blocks, Tiling::Triangular) => ['▿', '▵'][usize::from(points_up)],
            (1, TextStyle::Blocks, Tiling::Hexagonal) => '⬢',
            (1, TextStyle::Blocks, Tiling::Pentagonal) => '⬟',
            (0, TextStyle::Blocks, _) => '·',
            (2.., ..) if self.state_count > STATE_CHARS.len() => {
                // There are more states than characters, so the states from 2 up share the remaining ones evenly.
                let shared_chars = &STATE_CHARS[2..];
                let shared_states = (self.state_count - 2).max(usize::from(state));
                shared_chars[(usize::from(state) - 2) * shared_chars.len() / shared_states].into()
            }
            _ => STATE_CHARS[usize::from(state).min(STATE_CHARS.len() - 1)].into(),
        }
    }

    /// Writes the caption line and the picture.
    fn write(&self, frame: &Frame, downsampler: Option<&Downsampler>, mut out: impl Write) -> io::Result<()> {
        let position = match downsampler {
            Some(downsampler) => format!("{},{}", downsampler.window().x(), downsampler.window().y()),
            None => {
                let mut corner = frame.bounds.rect.top_left();
                corner.z = *frame.bounds.layers.start();
                corner.to_string()
            }
        };
        let total_scale =
            downsampler.map_or(self.scale.into(), |downsampler| downsampler.scale() * self.scale);
        write!(out, "{}", caption(&frame.pattern, position))?;
        if total_scale > 1_u8.into() {
            write!(out, ", scaled down 1:{total_scale}")?;
        }
        writeln!(out)?;
        self.for_each_line(frame, false, |line| {
            out.write_all(line.as_bytes())?;
            out.write_all(b"\n")
        })
    }
}

/// The character at the top-left corner of the pentagon at (x, y): a slash if the tiling has a short edge there.
fn pentagon_short_edge(x: i64, y: i64) -> char {
    match (x & 1, y & 1) {
        (1, 0) => '/',
        (0, 1) => '\\',
        _ => ' ',
    }
}

/// Writes a pattern as text, under one caption line.
///
/// Returns the number of cells along the side of a dot, which is 1 unless [`Sizing::Fit`] scaled the picture down.
/// A dot is drawn as live if any of its cells is. A pattern too large to list is downsampled first; the caption
/// includes that factor in its scale, but the return value does not.
pub fn write_text(pattern: &Pattern, options: &RenderOptions, out: impl Write) -> Result<u64, DrawError> {
    if pattern.prefers_quadtree() {
        return write_sequence_text(FrameSequence::new(pattern.clone()), options, out);
    }
    let bounds = BoundingBox::of_pattern(pattern).unwrap_or_default().viewed(pattern, options);
    let renderer = TextRenderer::new(&bounds, pattern.rule(), options)?;
    renderer.write(&Frame::new(pattern.clone(), None, bounds), None, out)?;
    Ok(renderer.scale)
}

/// Writes each frame of a sequence as text under a caption line, or a 1D run as one space-time diagram.
///
/// Returns the number of cells along the side of a dot, as [`write_text`] does.
pub fn write_sequence_text(
    sequence: FrameSequence,
    options: &RenderOptions,
    mut out: impl Write,
) -> Result<u64, DrawError> {
    // Text cannot show ages or trails.
    let options = RenderOptions { colouring: Colouring::State, ..options.clone() };
    let mut sequence = sequence.with_downsample_dots(DOWNSAMPLE_DOTS);
    let downsampler = sequence.downsampler(&options);
    let mut renderer = TextRenderer::new(&sequence.bounds(&options), sequence.first().rule(), &options)?;
    renderer.shows_density = sequence.density_scale(&options).is_some();
    for frame in sequence.image_frames(&options)? {
        renderer.write(&frame?, downsampler.as_ref(), &mut out)?;
    }
    Ok(renderer.scale)
}
