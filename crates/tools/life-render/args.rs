//! The flags of `life-render`, and their conversion to [`RenderOptions`].

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use clap::{ArgGroup, Parser, ValueEnum};
use life_cli::{Count, InputArgs, OutputArgs, parse_rect, parse_size};
use life_core::{BigUint, Rect, Size};
use life_draw::{Colouring, ImageFormat, RenderOptions, Sizing, TextStyle, Theme};

/// The slowest animation, in frames per second.
pub(crate) const MIN_FRAME_RATE: f64 = 0.01;
/// The fastest animation. APNG stores 100 times the rate in 16 bits.
const MAX_FRAME_RATE: f64 = 600.0;
/// Far more than any useful angle. The limit exists to reject infinity.
const DEGREES: RangeInclusive<f64> = -1e6..=1e6;

/// Draw patterns as text, images, animations or a web page, or play them in the terminal
///
/// Each input pattern is one picture, or one frame of an animation. To draw a run, which is a series
/// of generations of one pattern, give -n N or pipe in the output of `life-step -n N --every K`.
///
/// Unless --view, --cell-size or --fit is given, an image has a margin and leaves out spaceships that
/// have escaped far from the rest of the pattern.
///
/// A picture too large for the terminal or the image is scaled down, with a warning. Text that goes
/// to a pipe or a file is scaled down only with --fit.
#[derive(Parser)]
#[command(name = "life-render", version, before_help = EXAMPLES, group = ArgGroup::new("kind"))]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) input: InputArgs,

    /// Run each pattern for N generations and draw them all, from the start: 100, 1e4 or 2^10 [default: 0, but
    /// --play runs a single pattern until you quit]
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) generations: Option<Count>,

    /// The output format [default: from the extension of the -o file, or else text]
    #[arg(long, value_name = "FORMAT")]
    pub(crate) to: Option<OutputFormat>,

    /// Draw the generations of each run side by side, numbered and joined by arrows (text, PNG, SVG, CSV or a workbook)
    #[arg(long, group = "kind")]
    pub(crate) strip: bool,

    /// Plot population against generation, with one line for each run (text, PNG or SVG)
    #[arg(long, group = "kind")]
    pub(crate) plot: bool,

    /// Draw all the patterns as labelled thumbnails in one image, instead of in numbered files (PNG or SVG)
    #[arg(long, group = "kind")]
    pub(crate) sheet: bool,

    /// Play the frames in the terminal; space pauses, n steps, `[` and `]` change the speed, the arrows
    /// pan, + and - zoom, f fits the view, q quits
    #[arg(long, group = "kind", conflicts_with_all = ["to", "output"])]
    pub(crate) play: bool,

    #[command(flatten)]
    pub(crate) output: OutputArgs,

    #[command(flatten, next_help_heading = "Appearance")]
    pub(crate) appearance: AppearanceArgs,
}

impl Args {
    /// How many generations to run each record for.
    pub(crate) fn generations(&self) -> anyhow::Result<BigUint> {
        self.generations.clone().map_or(Ok(BigUint::ZERO), |count| count.big("-n"))
    }
}

const EXAMPLES: &str = "\
Examples:
  life-render gosper-gun
  life-render gosper-gun -n 299 -o gun.gif
  life-render pi-heptomino -n 5 --strip
  life-step acorn -n 5206 --every 2 | life-render --plot --style braille
  life-step acorn -n 5206 | life-render --view -100,-100,200x200 --theme dark -o acorn.png";

#[derive(clap::Args)]
pub(crate) struct AppearanceArgs {
    /// Draw only this rectangle, given by its top-left cell and its size in cells, as in -10,-10,40x20
    /// [default: the whole pattern or run]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_rect, allow_hyphen_values = true)]
    view: Option<Rect>,

    /// Keep the pattern centred in every frame, so that a spaceship stays in place
    #[arg(long)]
    follow: bool,

    /// The side of a cell in an image, in pixels, 1 or more [default: chosen to suit the pattern]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<NonZeroU32>,

    /// Fit the picture in this size, as in 80x24: characters for text, pixels for an image; a strip wraps at
    /// the width [default: the terminal's size for text on a terminal]
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "cell_size")]
    fit: Option<Size>,

    /// Do not scale text down to fit the terminal
    #[arg(long, conflicts_with = "fit")]
    pub(crate) no_fit: bool,

    /// The characters to draw text with [default: ascii, or braille for a plot on a terminal]
    #[arg(long)]
    pub(crate) style: Option<TextStyle>,

    /// The colours [default: the rule's own colours if it has any; otherwise light, or dark for --play]
    #[arg(long)]
    pub(crate) theme: Option<Theme>,

    /// Colour each cell by the number of frames for which it has been alive
    #[arg(long)]
    age: bool,

    /// Leave a fading trail where cells have died
    #[arg(long, conflicts_with = "age")]
    trails: bool,

    /// Draw grid lines if cells are at least 3 pixels wide [default: only if they are at least 8, and never
    /// for --play]
    #[arg(long, overrides_with = "no_grid_lines")]
    grid_lines: bool,

    /// Do not draw grid lines
    #[arg(long)]
    no_grid_lines: bool,

    /// Write the generation and the population under each image
    #[arg(long)]
    caption: bool,

    /// The speed of an animation in frames per second, from 0.01 to 600; a GIF shows at most 50 [default: 10]
    #[arg(long, value_name = "N", value_parser = number_in(MIN_FRAME_RATE..=MAX_FRAME_RATE))]
    fps: Option<f64>,

    /// Play an animation N times, up to 65535; 0 repeats it forever [default: 0]
    #[arg(long, value_name = "N", visible_alias = "loop")]
    loops: Option<u16>,

    /// Rotate a 3D pattern about the vertical axis by this angle; 0 is the front view [default: 30]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = number_in(DEGREES))]
    yaw: Option<f64>,

    /// Tilt a 3D pattern toward the viewer by this angle; 90 is the view from above [default: 25]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = number_in(DEGREES))]
    pitch: Option<f64>,
}

fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end())),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum OutputFormat {
    /// Characters, under a caption line
    Text,
    /// An image; several patterns go to numbered files with -o, and otherwise to one image as with --sheet
    Png,
    /// A vector image; several patterns are handled as for png
    Svg,
    /// An animated GIF
    Gif,
    /// An animated PNG
    Apng,
    /// A web page that plays the frames and works offline
    #[value(alias = "htm")]
    Html,
    /// A workbook with each run as a row of boards, as with --strip
    Xlsx,
}

impl OutputFormat {
    /// The file extensions that suit the format, with the usual one first.
    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Text => &["txt", "cells"],
            Self::Png => &["png"],
            Self::Svg => &["svg"],
            Self::Gif => &["gif"],
            Self::Apng => &["apng", "png"],
            Self::Html => &["html"],
            Self::Xlsx => &["xlsx"],
        }
    }

    /// `None` unless the format is that of a single image.
    pub(crate) fn image_format(self) -> Option<ImageFormat> {
        match self {
            Self::Png => Some(ImageFormat::Png),
            Self::Svg => Some(ImageFormat::Svg),
            _ => None,
        }
    }
}

impl AppearanceArgs {
    pub(crate) fn render_options(&self) -> RenderOptions {
        let mut options = RenderOptions::default();
        options.view = self.view;
        options.follow = self.follow;
        options.caption = self.caption;
        options.sizing = match (self.cell_size, self.fit) {
            (Some(pixels), _) => Sizing::CellSize(pixels),
            (None, Some(size)) => Sizing::Fit(size),
            (None, None) => Sizing::Automatic,
        };
        options.style = self.style.unwrap_or_default();
        options.own_colours = self.theme.is_none();
        options.theme = self.theme.unwrap_or_default();
        if self.age {
            options.colouring = Colouring::Age;
        } else if self.trails {
            options.colouring = Colouring::Trails;
        }
        if self.grid_lines || self.no_grid_lines {
            options.grid_lines = Some(self.grid_lines);
        }
        options.frame_rate = self.fps.unwrap_or(options.frame_rate);
        options.loops = self.loops.unwrap_or(options.loops);
        options.yaw = self.yaw.unwrap_or(options.yaw);
        options.pitch = self.pitch.unwrap_or(options.pitch);
        options
    }

    /// The flags that were given but have no effect on `format`.
    pub(crate) fn flags_ignored_by(&self, format: OutputFormat) -> Vec<&'static str> {
        let is_workbook = format == OutputFormat::Xlsx;
        let is_text = format == OutputFormat::Text || is_workbook;
        let is_animated = matches!(format, OutputFormat::Gif | OutputFormat::Apng | OutputFormat::Html);
        let flags = [
            ("--cell-size", self.cell_size.is_some() && (is_text || format == OutputFormat::Html)),
            ("--theme", self.theme.is_some() && is_text),
            ("--age", self.age && is_text),
            ("--trails", self.trails && is_text),
            ("--grid-lines", self.grid_lines && is_text),
            ("--yaw", self.yaw.is_some() && is_text),
            ("--pitch", self.pitch.is_some() && is_text),
            ("--style", self.style.is_some() && format != OutputFormat::Text),
            ("--view", self.view.is_some() && is_workbook),
            ("--follow", self.follow && is_workbook),
            ("--fit", self.fit.is_some() && is_workbook),
            ("--fps", self.fps.is_some() && !is_animated),
            ("--loops", self.loops.is_some() && !is_animated),
        ];
        flags.into_iter().filter_map(|(flag, is_ignored)| is_ignored.then_some(flag)).collect()
    }
}
