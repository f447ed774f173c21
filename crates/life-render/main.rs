//! `life-render`: draws patterns as text or images.

use std::num::NonZeroU32;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use clap::{Parser, ValueEnum};
use life_cli::{InputArgs, Output, OutputArgs, Record, Records, parse_rect, parse_size, usage_error, warn};
use life_core::{Pattern, Rect, Size};
use life_draw::{Canvas, DrawError, View};
use terminal_size::{Height, Width, terminal_size};

/// Draw patterns as text or as PNG images
///
/// A pattern too large for the terminal or the image is scaled down, with a warning. Text that goes
/// to a pipe or a file is scaled only if --fit asks for it.
#[derive(Parser)]
#[command(name = "life-render", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// What to make [default: from the ending of -o, or else text]
    #[arg(long, value_name = "FORMAT")]
    to: Option<To>,

    #[command(flatten)]
    layout: Layout,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
struct Layout {
    /// The characters of a text picture
    #[arg(long, default_value = "ascii")]
    style: Style,

    /// The side of a cell in an image, in pixels [default: 1 to 16, to suit the pattern]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<NonZeroU32>,

    /// Draw this rectangle, given by its top-left cell and size [default: the whole pattern or grid]
    #[arg(long, value_name = "X,Y,WxH", value_parser = parse_rect, allow_hyphen_values = true)]
    view: Option<Rect>,

    /// Scale the picture to fit in this many characters or pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size, conflicts_with = "cell_size")]
    fit: Option<Size>,

    /// Never scale text down, even on a terminal
    #[arg(long, conflicts_with = "fit")]
    no_fit: bool,
}

const EXAMPLES: &str = "\
Examples:
  life-render gosper-gun
  life-step acorn -n 2000 | life-render --style braille
  life-step acorn -n 5206 | life-render --view -100,-100,200x200 --cell-size 4 -o acorn.png";

#[derive(Clone, Copy, ValueEnum)]
enum To {
    /// Characters, under one line of caption
    Text,
    /// An image; several records go to numbered files
    Png,
    #[value(hide = true, aliases = ["apng", "svg", "html"])]
    Gif,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// . and O, a valid .cells file
    Ascii,
    /// Half blocks, 1x2 cells to a character
    Blocks,
    /// Braille, 2x4 cells to a character
    Braille,
}

fn main() -> ExitCode {
    life_cli::run(render)
}

fn render(args: Args) -> Result<()> {
    let to = match (args.to, args.output.extension().as_deref()) {
        (Some(to), _) => to,
        (None, Some(ending @ ("jpg" | "jpeg" | "bmp" | "webp" | "tif" | "tiff" | "pdf" | "mp4"))) => {
            return Err(usage_error(format_args!(
                "cannot make .{ending} files; end the name in .png or .txt"
            )));
        }
        (None, _) => args.output.implied().unwrap_or(To::Text),
    };
    let output = args.output.open(match to {
        To::Text => &["txt", "cells"],
        To::Png => &["png"],
        To::Gif => bail!("GIF, APNG, SVG and HTML are not supported yet; use PNG or text"),
    })?;
    if matches!(to, To::Text) && args.layout.cell_size.is_some() {
        warn("--cell-size is for images; add -o FILE.png");
    }
    let records = args.input.records(&output)?;
    let mut artist = Artist { layout: args.layout, has_scaled: false };
    match (to, args.output.path()) {
        (To::Text, _) => artist.draw_all(records, output, Artist::text),
        _ if output.is_terminal() => Err(usage_error("a PNG is not for a terminal; use -o FILE or a pipe")),
        (_, Some(path)) if output.is_file() => artist.draw_files(records, output, path),
        _ => artist.draw_all(records, output, Artist::png),
    }
}

struct Artist {
    layout: Layout,
    has_scaled: bool,
}

impl Artist {
    fn draw_all(
        &mut self,
        records: impl Iterator<Item = Result<Record>>,
        mut output: Output,
        draw: fn(&mut Self, &Pattern, &mut Output) -> Result<()>,
    ) -> Result<()> {
        for record in records {
            let Record { pattern, origin } = record?;
            draw(self, &pattern, &mut output).context(origin)?;
        }
        output.finish()
    }

    /// One image goes to `path`. Several go to `name-0001.png` and so on.
    fn draw_files(&mut self, mut records: Records, output: Output, path: &Path) -> Result<()> {
        let first = records.next().context("there is no pattern to draw")??;
        let Some(second) = records.next().transpose()? else {
            return self.draw_all([Ok(first)].into_iter(), output, Self::png);
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let numbered = |number: u64| path.with_file_name(format!("{stem}-{number:04}.png"));
        warn(format_args!("there are several patterns, so they go to {} and on", numbered(1).display()));
        let mut number = 1;
        for record in [Ok(first), Ok(second)].into_iter().chain(records) {
            self.draw_all([record].into_iter(), Output::create(&numbered(number))?, Self::png)?;
            number += 1;
        }
        if numbered(number).exists() {
            warn(format_args!("{} is left from an earlier run", numbered(number).display()));
        }
        Ok(())
    }

    fn text(&mut self, pattern: &Pattern, output: &mut Output) -> Result<()> {
        let style = match self.layout.style {
            Style::Ascii => life_draw::Style::Ascii,
            Style::Blocks => life_draw::Style::Blocks,
            Style::Braille => life_draw::Style::Braille,
        };
        let mut view = self.view(pattern);
        if let Some(characters) = self.layout.fit {
            view = view.fitted(style.dots_in(characters));
        } else if output.is_terminal() && !self.layout.no_fit {
            // The caption and the next prompt take a line each.
            let (Width(columns), Height(lines)) = terminal_size().unwrap_or((Width(80), Height(24)));
            let screen = Size::new(columns.into(), lines.saturating_sub(2).into());
            view = screen.map_or(view, |screen| view.fitted(style.dots_in(screen)));
            self.mention_scale(view, "the terminal; see --style, --view and --no-fit");
        }
        life_draw::write_text(pattern, view, style, output).map_err(with_cure)
    }

    fn png(&mut self, pattern: &Pattern, output: &mut Output) -> Result<()> {
        let view = self.view(pattern);
        let canvas = match (self.layout.cell_size, self.layout.fit) {
            (Some(pixels), _) => Canvas::with_cell_size(view, pixels).map_err(with_cure)?,
            (_, Some(pixels)) => Canvas::fitted(view, pixels).map_err(with_cure)?,
            _ => Canvas::automatic(view),
        };
        self.mention_scale(canvas.view(), "the image; --view or --cell-size shows every cell");
        canvas.write_png(pattern.cells(), output).map_err(with_cure)
    }

    fn view(&self, pattern: &Pattern) -> View {
        self.layout.view.map_or_else(|| View::of(pattern), View::new)
    }

    /// Says so once, since the frames of a run would each say the same.
    fn mention_scale(&mut self, view: View, reason: &str) {
        if view.scale() > 1 && !std::mem::replace(&mut self.has_scaled, true) {
            warn(format_args!(
                "{} cells are scaled down 1:{} to fit {reason}",
                view.area().size(),
                view.scale()
            ));
        }
    }
}

fn with_cure(error: DrawError) -> anyhow::Error {
    match error {
        DrawError::TooLarge { .. } => {
            anyhow!("{error}; scale it down with --fit, or choose a part with --view")
        }
        _ => error.into(),
    }
}
