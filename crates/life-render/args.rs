//! The flags of `life-render`, and the look that they add up to.

use std::num::NonZeroU32;

use clap::{ArgGroup, Parser, ValueEnum};
use life_cli::{InputArgs, OutputArgs, parse_rect, parse_size};
use life_core::{Rect, Size};
use life_draw::{Colouring, Look, Sizing};

/// Draw patterns and runs: as text, images, animations or a web page, or live in the terminal
///
/// A picture too large for the terminal or the image is scaled down, with a warning. Text that goes
/// to a pipe or a file is scaled only if --fit asks for it.
#[derive(Parser)]
#[command(name = "life-render", version, before_help = EXAMPLES, group = ArgGroup::new("kind"))]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) input: InputArgs,

    /// What to make [default: from the ending of -o, or else text]
    #[arg(long, value_name = "FORMAT")]
    pub(crate) to: Option<To>,

    /// Draw each game as a row of numbered boards joined by arrows
    #[arg(long, group = "kind")]
    pub(crate) strip: bool,

    /// Plot population against generation
    #[arg(long, group = "kind")]
    pub(crate) plot: bool,

    /// Put all the records in one image, and not in numbered files
    #[arg(long, group = "kind")]
    pub(crate) sheet: bool,

    /// Animate in the terminal; space pauses, n steps, [ ] set the speed, arrows pan, + - zoom, f fits, q quits
    #[arg(long, group = "kind", conflicts_with_all = ["to", "output"])]
    pub(crate) play: bool,

    #[command(flatten)]
    pub(crate) output: OutputArgs,

    #[command(flatten, next_help_heading = "Look")]
    pub(crate) look: LookArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-render gosper-gun
  life-step gosper-gun -n 29 --every 1 | life-render -o gun.gif
  life-step pi-heptomino -n 5 --every 1 | life-render --strip
  life-step acorn -n 5206 --every 2 | life-render --plot --style braille
  life-step acorn -n 5206 | life-render --view -100,-100,200x200 --theme dark -o acorn.png";

#[derive(clap::Args)]
pub(crate) struct LookArgs {
    /// Draw this rectangle, given by its top-left cell and size [default: all that the run covers]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_rect, allow_hyphen_values = true)]
    view: Option<Rect>,

    /// Move the view with the pattern, so that a spaceship stays in place
    #[arg(long)]
    follow: bool,

    /// The side of a cell in an image, in pixels [default: to suit the pattern]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<NonZeroU32>,

    /// Fit the picture in this many characters or pixels; a strip wraps at that width
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "cell_size")]
    fit: Option<Size>,

    /// Never scale text down, even on a terminal
    #[arg(long, conflicts_with = "fit")]
    pub(crate) no_fit: bool,

    /// The characters of a text picture [default: ascii; braille for a plot on a terminal]
    #[arg(long)]
    pub(crate) style: Option<Style>,

    /// The colours [default: light; dark for --play]
    #[arg(long)]
    pub(crate) theme: Option<Theme>,

    /// Colour each cell by the number of frames for which it has been live
    #[arg(long)]
    age: bool,

    /// Leave a fading trail where cells have been
    #[arg(long, conflicts_with = "age")]
    trails: bool,

    /// Outline the cells, from 3 pixels a cell [default: from 8]
    #[arg(long, overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Do not outline the cells
    #[arg(long)]
    no_grid_lines: bool,

    /// Put the generation and the population under each image
    #[arg(long)]
    caption: bool,

    /// Frames a second, from 0.01 to 600 [default: 10]
    #[arg(long, value_name = "N", value_parser = |text: &str| number(text, 0.01, 600.0))]
    fps: Option<f64>,

    /// Play an animation N times [default: 0, which is for ever]
    #[arg(long, value_name = "N", visible_alias = "loop")]
    loops: Option<u16>,

    /// Turn a 3D pattern about the upright axis [default: 30]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = |text: &str| number(text, -1e6, 1e6))]
    yaw: Option<f64>,

    /// Tip a 3D pattern toward the viewer [default: 25]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = |text: &str| number(text, -1e6, 1e6))]
    pitch: Option<f64>,
}

fn number(text: &str, least: f64, most: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (least..=most).contains(number))
        .ok_or(format!("expected a number from {least} to {most}"))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum To {
    /// Characters, under one line of caption
    Text,
    /// An image; several records go to numbered files, or on standard output to a contact sheet
    Png,
    /// The same in vector graphics
    Svg,
    /// An animation
    Gif,
    /// An animated PNG
    Apng,
    /// A page with a player, which needs no network
    #[value(alias = "htm")]
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Style {
    /// A character to a cell; for two states on squares, a valid .cells file
    Ascii,
    /// Half blocks, 1x2 cells to a character; on other tilings, the shapes of the cells
    Blocks,
    /// Braille, 2x4 cells to a character
    Braille,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Theme {
    /// Dark cells on white
    Light,
    /// Bright cells on near black
    Dark,
    /// Safe for readers with any common colour blindness
    #[value(aliases = ["colourblind", "color-blind", "colorblind"])]
    ColourBlind,
}

impl LookArgs {
    pub(crate) fn look(&self) -> Look {
        let mut look = Look::default();
        (look.view, look.follow, look.caption) = (self.view, self.follow, self.caption);
        look.sizing = self.cell_size.map(Sizing::CellSize).or(self.fit.map(Sizing::Fit)).unwrap_or_default();
        look.style = match self.style {
            Some(Style::Ascii) | None => life_draw::Style::Ascii,
            Some(Style::Blocks) => life_draw::Style::Blocks,
            Some(Style::Braille) => life_draw::Style::Braille,
        };
        look.own_colours = self.theme.is_none();
        look.theme = match self.theme {
            Some(Theme::Light) | None => life_draw::Theme::Light,
            Some(Theme::Dark) => life_draw::Theme::Dark,
            Some(Theme::ColourBlind) => life_draw::Theme::ColourBlind,
        };
        look.colouring = [(self.age, Colouring::Age), (self.trails, Colouring::Trails)]
            .iter()
            .find(|flag| flag.0)
            .map_or(Colouring::State, |flag| flag.1);
        look.grid_lines = (self.grid_lines || self.no_grid_lines).then_some(self.grid_lines);
        (look.frame_rate, look.loops) =
            (self.fps.unwrap_or(look.frame_rate), self.loops.unwrap_or(look.loops));
        (look.yaw, look.pitch) = (self.yaw.unwrap_or(look.yaw), self.pitch.unwrap_or(look.pitch));
        look
    }

    /// The flags that were given and do nothing to a picture in this format.
    pub(crate) fn idle_in(&self, to: To) -> Vec<&'static str> {
        let (is_text, is_still) = (to == To::Text, matches!(to, To::Text | To::Png | To::Svg));
        let flags = [
            ("--cell-size", self.cell_size.is_some() && matches!(to, To::Text | To::Html)),
            ("--theme", self.theme.is_some() && is_text),
            ("--age", self.age && is_text),
            ("--trails", self.trails && is_text),
            ("--grid-lines", self.grid_lines && is_text),
            ("--yaw", self.yaw.is_some() && is_text),
            ("--pitch", self.pitch.is_some() && is_text),
            ("--style", self.style.is_some() && !is_text),
            ("--fps", self.fps.is_some() && is_still),
            ("--loops", self.loops.is_some() && is_still),
        ];
        flags.into_iter().filter_map(|(flag, is_idle)| is_idle.then_some(flag)).collect()
    }
}
