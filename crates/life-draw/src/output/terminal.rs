//! A run on a terminal, a frame at a time, with a camera that can be moved.
//!
//! A frame is drawn as an image with two pixels to a character, so every tiling and three dimensions look as
//! they do in a file. This module makes the lines; the caller owns the terminal.

use std::collections::VecDeque;
use std::fmt::Write;
use std::sync::Arc;

use life_core::{Cells, Downsampler, Pattern, Point, Rect, Size, Tiling};

use crate::DrawError;
use crate::options::{Look, Sizing, Style};
use crate::render::cells::{Projection, Room, Stage};
use crate::render::frame::{Frame, Memory};
use crate::render::palette::{BORDER, PAPER, Paint, Palette, Rgb, TEXT};
use crate::render::surface::{Raster, Surface};
use crate::render::viewport::{Extent, listed};

/// The most pixels along the side of a cell, until the user zooms in.
const LARGEST_CELL: f64 = 4.0;
/// The generations of a 1D run that are kept to be shown.
const ROWS_KEPT: usize = 1024;

/// The colours that a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colours {
    /// None: the lines hold no escape codes.
    None,
    /// The 256 of xterm.
    Indexed,
    /// Any.
    True,
}

/// The latest frame of a run, and how it is being looked at.
pub struct Screen {
    look: Look,
    memory: Memory,
    frame: Option<Frame>,
    rows: VecDeque<Cells>,
    /// What the run has covered, with room to spare.
    covered: Option<Extent>,
    /// The middle of the view, unless it is that of what is covered, or of the cells when they are followed.
    middle: Option<Point>,
    /// The pixels along the side of a cell, unless that is whatever fits.
    zoom: Option<f64>,
    /// Those two, and the cells across the view, as they were last drawn.
    shown: (Point, f64, u64),
}

fn middle_of(extent: &Extent) -> Point {
    let ([width, height, _], corner) = (extent.sides(), extent.area.top_left());
    Point::new(corner.x + width as i64 / 2, corner.y + height as i64 / 2)
}

impl Screen {
    /// A screen with no frame yet.
    pub fn new(look: &Look) -> Self {
        let look = Look { grid_lines: look.grid_lines.or(Some(false)), ..look.clone() };
        let memory = Memory::new(look.colouring);
        Self {
            look,
            memory,
            frame: None,
            rows: VecDeque::new(),
            covered: None,
            middle: None,
            zoom: None,
            shown: (Point::default(), 1.0, 1),
        }
    }

    /// Goes on to the next frame.
    pub fn show(&mut self, pattern: Pattern) -> Result<(), DrawError> {
        if self
            .pattern()
            .is_none_or(|last| last.generation() >= pattern.generation() || last.rule() != pattern.rule())
        {
            (self.covered, self.rows, self.memory) =
                (None, VecDeque::new(), Memory::new(self.look.colouring));
        }
        let (mut shown, tiling) = (self.memory.recolour(listed(&pattern))?, pattern.rule().tiling());
        if let Some(overview) = pattern
            .bounds()
            .filter(|_| pattern.prefers_quadtree())
            .map(|bounds| Downsampler::new(bounds, 512))
        {
            let dots = Cells::from_points(overview.downsample(&pattern)?.points())?;
            (shown, self.covered) =
                (Some(Arc::new(dots)), Some(Extent { area: overview.area(), ..Extent::default() }));
        } else if let Some(own) = Extent::of(&pattern) {
            let sides = own.sides();
            self.covered = Some(match self.covered.take() {
                _ if pattern.rule().grid().size().is_some() => own,
                Some(covered) if self.look.follow => {
                    own.resized([0, 1, 2].map(|axis| covered.sides()[axis].max(sides[axis])), tiling)
                }
                Some(covered) if covered.contains(&own) => covered,
                // With room to spare, the view changes now and then, and not with every step outward.
                covered => {
                    let all = covered.map_or(own.clone(), |covered| covered.union(own));
                    let [width, height, depth] = all.sides().map(|side| side + side / 4 + 4);
                    all.resized([width, height, if tiling == Tiling::Cubic { depth } else { 1 }], tiling)
                }
            });
        }
        if tiling == Tiling::Line {
            self.rows.push_front(shown.as_deref().unwrap_or(listed(&pattern)).clone());
            self.rows.truncate(ROWS_KEPT);
        }
        self.frame = Some(Frame::new(pattern, shown, Extent::default()));
        Ok(())
    }

    /// The pattern of the latest frame.
    pub fn pattern(&self) -> Option<&Pattern> {
        self.frame.as_ref().map(|frame| &frame.pattern)
    }

    /// Moves the view by so many steps right and down. In three dimensions it turns the pattern.
    pub fn pan(&mut self, right: i64, down: i64) {
        if self.pattern().is_some_and(|pattern| pattern.rule().tiling() == Tiling::Cubic) {
            (self.look.yaw, self.look.pitch) =
                (self.look.yaw + 10.0 * right as f64, self.look.pitch - 10.0 * down as f64);
            return;
        }
        let (middle, zoom, across) = self.shown;
        let step = (across as i64 / 10).max(2) & !1;
        self.shown.0 =
            Point::new(middle.x.saturating_add(right * step), middle.y.saturating_add(down * step));
        (self.middle, self.zoom) = (Some(self.shown.0), Some(zoom));
    }

    /// Makes cells twice as large so many times, or with a negative number half as large.
    pub fn zoom(&mut self, steps: i32) {
        let powers = self.shown.1.log2();
        self.shown.1 = (if steps > 0 { powers.floor() } else { powers.ceil() } + f64::from(steps))
            .clamp(-50.0, 6.0)
            .exp2();
        self.zoom = Some(self.shown.1);
    }

    /// Goes back to showing all that the run has covered.
    pub fn fit(&mut self) {
        (self.middle, self.zoom) = (None, None);
    }

    /// The cells along the side of a pixel as it was last drawn, which is below 1 if cells are larger than pixels.
    pub fn scale(&self) -> f64 {
        1.0 / self.shown.1
    }

    /// The lines that fill so many columns and rows of characters.
    pub fn lines(&mut self, columns: usize, rows: usize, colours: Colours) -> Result<Vec<String>, DrawError> {
        let size = [columns.max(1), 2 * rows.max(1)];
        let Some(mut frame) = self.frame.take() else { return Ok(vec![" ".repeat(columns); rows]) };
        let (stage, palette) = (self.aim(&mut frame, size), Palette::new(&self.look, frame.pattern.rule()));
        let lines = stage.map(|stage| {
            let mut raster = Raster::new(size, &palette);
            let origin = [0, 1].map(|axis| ((size[axis] as f64 - stage.size[axis]) / 2.0).floor());
            stage.draw(&mut raster, origin, &frame, &palette);
            if frame.pattern.rule().grid().bounds() == Some(frame.extent.area)
                && frame.pattern.rule().tiling() == Tiling::Square
            {
                raster.border(
                    [origin[0], origin[1], stage.size[0], stage.size[1]].map(|pixels| pixels as i64),
                    1,
                    BORDER,
                );
            }
            raster
                .pixels
                .chunks(2 * size[0])
                .map(|pair| line(pair.split_at(size[0]), &palette, colours))
                .collect()
        });
        self.frame = Some(frame);
        lines
    }

    /// Sets what the frame shows, and gives its stage.
    fn aim(&mut self, frame: &mut Frame, size: [usize; 2]) -> Result<Stage, DrawError> {
        let (tiling, pixels) = (frame.pattern.rule().tiling(), size.map(|pixels| pixels as f64));
        let mut whole = self.covered.clone().unwrap_or_default();
        if self.look.follow
            && let Some(live) = Extent::of_live_cells(&frame.pattern)
        {
            whole = live.resized(
                self.look.view.map_or(whole.sides(), |view| {
                    [view.size().width(), view.size().height(), whole.sides()[2]]
                }),
                tiling,
            );
        } else {
            whole.area = self.look.view.unwrap_or(whole.area);
        }
        let stage = |extent: &Extent, pixels: [f64; 2]| {
            let sizing = Size::new(pixels[0] as u64, pixels[1] as u64).map_or(Sizing::Automatic, Sizing::Fit);
            Stage::new(
                extent,
                tiling,
                &Look { sizing, ..self.look.clone() },
                Room { handy: 1.0, usable: 1.0, largest_cell: 1.0 },
            )
        };
        if tiling == Tiling::Cubic {
            self.shown.1 = self.zoom.unwrap_or(1.0).min(16.0);
            frame.extent = whole;
            return Ok(stage(&frame.extent, pixels.map(|pixels| pixels * self.shown.1)));
        }

        let (projection, [width, height, _]) = (Projection::of(tiling), whole.sides());
        let span = projection.span([width as f64, height as f64]);
        let largest = if tiling == Tiling::Line {
            1.0
        } else if tiling == Tiling::Square {
            LARGEST_CELL
        } else {
            2.0 * LARGEST_CELL
        };
        let fitting = (pixels[0] / span[0]).min(pixels[1] / span[1]).min(largest);
        let zoom =
            self.zoom.unwrap_or(if fitting >= 1.0 { fitting.floor() } else { 1.0 / (1.0 / fitting).ceil() });
        let middle = self.middle.unwrap_or(middle_of(&whole));
        // The view may be a little larger than the screen, so that it fills it. Sheared rows need more.
        let rows = (pixels[1] / zoom / projection.step[1]).ceil();
        let columns = ((pixels[0] / zoom + rows * projection.shear) / projection.step[0]).ceil();
        self.shown = (middle, zoom, columns as u64);
        let centre = Extent {
            area: Size::new(1, 1).and_then(|one| Rect::new(middle, one)).unwrap_or_default(),
            layers: 0..=0,
        };
        let is_whole_grid = self.middle.is_none()
            && self.zoom.is_none()
            && tiling != Tiling::Line
            && frame.pattern.rule().grid().bounds() == Some(whole.area);
        frame.extent =
            if is_whole_grid { whole } else { centre.resized([columns as u64, rows as u64, 1], tiling) };
        if tiling == Tiling::Line {
            let (top, count) = (frame.extent.area.top_left().y, self.rows.len().min(rows as usize));
            let rows = self.rows.iter().take(count).rev().zip(top..);
            frame.shown = Some(Arc::new(Cells::from_states(rows.flat_map(|(row, y)| {
                row.states().map(move |(point, state)| (Point::new(point.x, y), state))
            }))?));
        }
        let [width, height, _] = frame.extent.sides();
        Ok(stage(
            &frame.extent,
            projection.span([width as f64, height as f64]).map(|side| (side * zoom).ceil()),
        ))
    }
}

/// Two rows of pixels as one of characters: the upper half of each is in the foreground colour.
fn line((upper, lower): (&[Paint], &[Paint]), palette: &Palette, colours: Colours) -> String {
    let pairs = upper.iter().copied().zip(lower.iter().copied());
    if colours == Colours::None {
        let contrast = |paint: Paint| {
            (0..3)
                .map(|channel| {
                    u32::from(palette.colour(paint)[channel].abs_diff(palette.colour(PAPER)[channel]))
                })
                .sum::<u32>()
        };
        let is_set = |paint: Paint| u8::from(paint != PAPER && 5 * contrast(paint) > contrast(TEXT));
        return pairs
            .map(|(upper, lower)| Style::Blocks.character(is_set(upper) | is_set(lower) << 1))
            .collect();
    }
    let (mut text, mut current) = (String::new(), [None; 2]);
    for (upper, lower) in pairs {
        // A blank needs no foreground.
        for ((ground, paint), current) in
            [(38, upper), (48, lower)].into_iter().zip(&mut current).skip(usize::from(upper == lower))
        {
            if current.replace(paint) == Some(paint) {
                continue;
            }
            let [red, green, blue] = palette.colour(paint);
            _ = match colours {
                Colours::True => write!(text, "\x1b[{ground};2;{red};{green};{blue}m"),
                _ => write!(text, "\x1b[{ground};5;{}m", nearest_of_256([red, green, blue])),
            };
        }
        text.push(if upper == lower { ' ' } else { '▀' });
    }
    text + "\x1b[0m"
}

/// xterm has a cube of 6 levels a channel from colour 16, and 24 greys from 232.
fn nearest_of_256(colour: Rgb) -> u8 {
    let (least, most) = (colour.into_iter().fold(255, u8::min), colour.into_iter().fold(0, u8::max));
    if most - least < 24 && most < 244 {
        return 232 + (least.midpoint(most).saturating_sub(3) / 10).min(23);
    }
    let [red, green, blue] = colour.map(|level| if level < 48 { 0 } else { (level.max(75) - 35) / 40 });
    16 + 36 * red + 6 * green + blue
}
