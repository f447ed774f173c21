//! `life-render`: draws patterns and runs.

mod args;
mod frames;
mod job;
mod play;

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use args::{Args, OutputFormat};
use frames::Frames;
use job::{NO_PATTERN, RenderJob};
use life_cli::{Output, Record, usage_error, warn};
use life_core::format::StripWriter;
use life_draw::{AnimationFormat, DrawError, GameWorkbook};

fn main() -> ExitCode {
    life_cli::run(|args| render(args).map_err(with_hint))
}

/// Adds the flags that would help to an error from `life-draw`, whose messages name none.
fn with_hint(error: anyhow::Error) -> anyhow::Error {
    let hint = match error.downcast_ref() {
        Some(DrawError::TooLarge { .. }) => {
            "make it smaller with --fit or --cell-size, or choose a part with --view"
        }
        Some(DrawError::Plot(_)) => {
            "life-step --every writes the generations of a run, and life-parse --info lists numbers of any size"
        }
        _ => return error,
    };
    anyhow!("{error:#}; {hint}")
}

fn render(args: Args) -> Result<()> {
    if args.play {
        return play::play(args);
    }
    if args.strip && args.to.is_none() && args.output.extension().as_deref() == Some("csv") {
        return write_csv_strips(args);
    }
    let format = choose_format(&args)?;
    let generations = args.generations()?;
    if format == OutputFormat::Text && args.to.is_none() {
        args.output.check_extension(&["png", "svg", "gif", "apng", "html", "xlsx", "txt", "cells"])?;
    }
    let output = args.output.open(format.extensions())?;
    if output.is_terminal() && matches!(format, OutputFormat::Png | OutputFormat::Gif | OutputFormat::Apng) {
        return Err(usage_error("an image is not for a terminal; use -o FILE, a pipe, or --play"));
    }
    if output.is_terminal() && format == OutputFormat::Xlsx {
        return Err(usage_error("a workbook is not for a terminal; use -o FILE.xlsx"));
    }
    let ignored_flags = args.appearance.flags_ignored_by(format);
    if !ignored_flags.is_empty() {
        let extension = format.extensions()[0];
        warn(format_args!("a .{extension} picture has no use for {}", ignored_flags.join(" or ")));
    }

    let frames = frames::frames(args.input.records(&output)?, generations);
    if format == OutputFormat::Xlsx {
        return write_workbook(frames, output);
    }
    let mut job = RenderJob::new(frames, &args.appearance, output.clone());
    match (format, format.image_format()) {
        (_, image) if args.plot => job.write_plot(image)?,
        (_, Some(image)) if args.strip => job.write_image_strips(image)?,
        (_, Some(image)) => match args.output.path() {
            Some(path) if output.is_file() && !args.sheet => return job.write_image_files(image, path),
            _ => job.write_sheet(image)?,
        },
        (OutputFormat::Gif, _) => job.write_animation(AnimationFormat::Gif)?,
        (OutputFormat::Apng, _) => job.write_animation(AnimationFormat::Apng)?,
        (OutputFormat::Html, _) => job.write_page()?,
        _ if args.strip => job.write_text_strips()?,
        _ => job.write_text()?,
    }
    output.finish()
}

/// Writes each game as a row of boards for a spreadsheet.
fn write_csv_strips(args: Args) -> Result<()> {
    let output = args.output.open(&["csv"])?;
    let mut writer = StripWriter::new(output.clone());
    let generations = args.generations()?;
    for record in frames::frames(args.input.records(&output)?, generations) {
        writer.push(record?.pattern)?;
    }
    writer.finish()?;
    output.finish()
}

fn write_workbook(frames: Frames, output: Output) -> Result<()> {
    let mut frames = frames.peekable();
    frames.peek().context(NO_PATTERN)?;
    let mut workbook = GameWorkbook::default();
    for record in frames {
        let Record { pattern, origin } = record?;
        workbook.push(pattern).context(origin)?;
    }
    workbook.write(output.clone())?;
    output.finish()
}

/// The format that `--to` or the extension of `-o` names, or else text. Fails if the flags cannot be used with it.
fn choose_format(args: &Args) -> Result<OutputFormat> {
    let format = args.to.or(args.output.implied()).unwrap_or(OutputFormat::Text);
    let is_compatible = match format {
        OutputFormat::Png | OutputFormat::Svg => true,
        OutputFormat::Text => !args.sheet,
        OutputFormat::Xlsx => !(args.sheet || args.plot),
        OutputFormat::Gif | OutputFormat::Apng | OutputFormat::Html => {
            !(args.sheet || args.strip || args.plot)
        }
    };
    if !is_compatible {
        return Err(usage_error(
            "--sheet needs PNG or SVG output, and --strip and --plot need PNG, SVG or text; choose the format with -o or --to",
        ));
    }
    Ok(format)
}
