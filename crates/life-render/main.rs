//! `life-render`: draws patterns and runs.

mod args;
mod job;
mod play;
mod terminal;

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use args::{Args, To};
use job::RenderJob;
use life_cli::{usage_error, warn};
use life_draw::{Animation, DrawError, Still};

fn main() -> ExitCode {
    life_cli::run(|args| {
        render(args).map_err(|error| match error.downcast_ref() {
            Some(DrawError::TooLarge { .. }) => {
                anyhow!("{error:#}; make it smaller with --fit or --cell-size, or choose a part with --view")
            }
            _ => error,
        })
    })
}

fn render(args: Args) -> Result<()> {
    if args.play {
        return play::play(args);
    }
    let to = match (args.to, args.output.extension().as_deref()) {
        (Some(to), _) => to,
        (None, Some(ending @ ("jpg" | "jpeg" | "bmp" | "webp" | "tif" | "tiff" | "pdf" | "mp4"))) => {
            return Err(usage_error(format_args!(
                "cannot make .{ending} files; end the name in .png, .svg, .gif, .apng, .html or .txt"
            )));
        }
        (None, _) => args.output.implied().unwrap_or(To::Text),
    };
    let (endings, still): (&[&str], _) = match to {
        To::Text => (&["txt", "cells"], None),
        To::Png => (&["png"], Some(Still::Png)),
        To::Svg => (&["svg"], Some(Still::Svg)),
        To::Gif => (&["gif"], None),
        To::Apng => (&["apng", "png"], None),
        To::Html => (&["html"], None),
    };
    if still.is_none() && (args.sheet || to != To::Text && (args.strip || args.plot)) {
        return Err(usage_error(
            "--sheet makes a PNG or an SVG, and --strip and --plot those or text; name one with -o or --to",
        ));
    }
    let output = args.output.open(endings)?;
    if output.is_terminal() && matches!(to, To::Png | To::Gif | To::Apng) {
        return Err(usage_error("an image is not for a terminal; use -o FILE, a pipe, or --play"));
    }
    if let flags @ [_, ..] = &args.look.idle_in(to)[..] {
        warn(format_args!("a .{} picture has no use for {}", endings[0], flags.join(" or ")));
    }

    let mut artist = RenderJob::new(args.input.records(&output)?, &args.look, output.clone());
    match (to, still) {
        (_, still) if args.plot => artist.plot(still, args.look.style.is_none())?,
        (_, Some(still)) if args.strip => artist.strips(still)?,
        (_, None) if args.strip => artist.text_strips()?,
        (_, Some(still)) => match args.output.path().filter(|_| output.is_file() && !args.sheet) {
            Some(path) => return artist.files(still, path),
            None => artist.sheet(still)?,
        },
        (To::Gif, _) => artist.animation(Animation::Gif)?,
        (To::Apng, _) => artist.animation(Animation::Apng)?,
        (To::Html, _) => artist.page()?,
        _ => artist.text()?,
    }
    output.finish()
}
