//! Groups the input records into pictures, and passes each group to `life-draw`.

use std::io::Write;
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result, bail};
use life_cli::terminal::{DEFAULT_COLUMNS, DEFAULT_ROWS};
use life_cli::{Output, Progress, Record, warn};
use life_core::{Size, Tiling};
use life_draw::{
    AnimationFormat, FrameSequence, ImageFormat, Plot, RenderOptions, Renderer, Sizing, TextStyle,
};
use terminal_size::{Height, Width, terminal_size};

use crate::args::AppearanceArgs;
use crate::frames::Frames;

/// The most strips in one image. All are buffered until the size of the image is known, and more would not fit.
const MAX_STRIPS: usize = 500;
/// The lines of a terminal that a picture leaves free: one for its caption and one for the next prompt.
const RESERVED_LINES: u16 = 2;
/// A plot on a terminal is at most this many lines high.
const MAX_PLOT_LINES: u64 = 30;
const MAX_GIF_FRAME_RATE: f64 = 50.0;
pub(crate) const NO_PATTERN: &str = "there is no pattern to draw";

/// Which records go into one [`FrameSequence`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    /// The next record, and the later generations of it that follow.
    OneRun,
    /// Every remaining record.
    WholeInput,
}

/// The input, options and output of one invocation, with a method for each kind of picture.
pub(crate) struct RenderJob {
    records: Peekable<Frames>,
    options: RenderOptions,
    is_style_given: bool,
    output: Output,
    /// The columns and lines that text must fit in. `None` unless the output is a terminal and no flag sets a size.
    terminal_area: Option<Size>,
    /// The warning about scaling is given only once, since every frame of a run would repeat it.
    has_warned_of_scaling: bool,
    has_warned_of_cropping: bool,
}

/// The part of the terminal that a text picture may fill.
fn terminal_area() -> Option<Size> {
    let (Width(columns), Height(lines)) =
        terminal_size().unwrap_or((Width(DEFAULT_COLUMNS), Height(DEFAULT_ROWS)));
    Size::new(columns.into(), lines.saturating_sub(RESERVED_LINES).into())
}

impl RenderJob {
    pub(crate) fn new(records: Frames, args: &AppearanceArgs, output: Output) -> Self {
        let options = args.render_options();
        let fits_terminal = output.is_terminal() && !args.no_fit && !matches!(options.sizing, Sizing::Fit(_));
        Self {
            records: records.peekable(),
            options,
            is_style_given: args.style.is_some(),
            output,
            terminal_area: if fits_terminal { terminal_area() } else { None },
            has_warned_of_scaling: false,
            has_warned_of_cropping: false,
        }
    }

    /// Writes each record as text as soon as it is read. A 1D run is collected into one space-time diagram.
    pub(crate) fn write_text(&mut self) -> Result<()> {
        while let Some(next) = self.records.peek() {
            let is_1d = next.as_ref().is_ok_and(|record| record.pattern.rule().tiling() == Tiling::Line);
            let scale = if is_1d {
                // A diagram may scroll, so only its width is limited.
                let options = self.options_for_terminal(|_| u32::MAX.into());
                let run = self.expect_sequence(Grouping::OneRun)?;
                life_draw::write_sequence_text(run, &options, &mut self.output)?
            } else {
                let options = self.options_for_terminal(|lines| lines);
                let Record { pattern, origin } = self.records.next().context(NO_PATTERN)??;
                life_draw::write_text(&pattern, &options, &mut self.output).context(origin)?
            };
            if self.terminal_area.is_some() {
                self.warn_if_scaled(scale, "the terminal", "see --style, --view and --no-fit");
            }
        }
        Ok(())
    }

    /// Writes each run as a strip of text, with a blank line between runs.
    pub(crate) fn write_text_strips(&mut self) -> Result<()> {
        let wrap_width = match self.options_for_terminal(|lines| lines).sizing {
            Sizing::Fit(size) => size.width().try_into().unwrap_or(usize::MAX),
            _ => DEFAULT_COLUMNS.into(),
        };
        // The size only sets where lines wrap. It does not scale the boards.
        let mut options = self.options.clone();
        options.sizing = Sizing::Automatic;
        let mut is_first = true;
        while let Some(run) = self.next_sequence(Grouping::OneRun)? {
            if !is_first {
                writeln!(self.output)?;
            }
            is_first = false;
            life_draw::write_strip_text(run, &options, wrap_width, &mut self.output)?;
        }
        Ok(())
    }

    /// Writes one image with a strip for each run.
    pub(crate) fn write_image_strips(&mut self, format: ImageFormat) -> Result<()> {
        let mut runs = vec![self.expect_sequence(Grouping::OneRun)?];
        while let Some(run) = self.next_sequence(Grouping::OneRun)? {
            if runs.len() == MAX_STRIPS {
                bail!("an image holds at most {MAX_STRIPS} strips; as text there is no limit");
            }
            runs.push(run);
        }
        let scale = life_draw::write_strips(runs, &self.options, format, &mut self.output)?;
        self.warn_if_scaled(scale, "a board of the strip", "--view or --cell-size shows every cell");
        Ok(())
    }

    /// Writes a population plot, as text if `format` is `None`.
    pub(crate) fn write_plot(&mut self, format: Option<ImageFormat>) -> Result<()> {
        self.records.peek().context(NO_PATTERN)?;
        let mut plot = Plot::default();
        for record in &mut self.records {
            plot.add(&record?.pattern)?;
        }
        if let Some(format) = format {
            return Ok(plot.write_image(&self.options, format, &mut self.output)?);
        }
        let mut options = self.options_for_terminal(|lines| lines.min(MAX_PLOT_LINES));
        if !self.is_style_given && self.output.is_terminal() {
            options.style = TextStyle::Braille;
        }
        Ok(plot.write_text(&options, &mut self.output)?)
    }

    /// Writes the whole input as one image: a contact sheet, unless there is only one picture.
    pub(crate) fn write_sheet(&mut self, format: ImageFormat) -> Result<()> {
        let sequence = self.expect_sequence(Grouping::WholeInput)?;
        if sequence.image_count() == 1 {
            return self.write_single_image(sequence, format);
        }
        let scale = life_draw::write_sheet(sequence, &self.options, format, &mut self.output)?;
        self.warn_if_scaled(scale, "the sheet", "--view, --fit or --cell-size sets the size of each");
        Ok(())
    }

    /// Writes a single image to `path`, or several to `name-0001.png`, `name-0002.png` and so on beside it.
    pub(crate) fn write_image_files(mut self, format: ImageFormat, path: &Path) -> Result<()> {
        let first_run = self.expect_sequence(Grouping::OneRun)?;
        if first_run.image_count() == 1 && self.records.peek().is_none() {
            self.write_single_image(first_run, format)?;
            return self.output.finish();
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let extension = if format == ImageFormat::Svg { "svg" } else { "png" };
        let numbered_path = |number: u64| path.with_file_name(format!("{stem}-{number:04}.{extension}"));
        warn(format_args!(
            "there are several patterns, so they go to {} and on; --sheet makes one image",
            numbered_path(1).display()
        ));
        let mut number = 1;
        let mut next_run = Some(first_run);
        while let Some(run) = next_run {
            let renderer = Renderer::for_images(run, &self.options)?;
            self.warn_if_cropped_or_scaled(&renderer);
            renderer.for_each_image(format, |write| {
                let mut file = Output::create(&numbered_path(number))?;
                write(&mut file)?;
                number += 1;
                file.finish()
            })?;
            next_run = self.next_sequence(Grouping::OneRun)?;
        }
        if numbered_path(number).exists() {
            warn(format_args!("{} is left from an earlier run", numbered_path(number).display()));
        }
        self.output.check_input()
    }

    pub(crate) fn write_animation(&mut self, format: AnimationFormat) -> Result<()> {
        if format == AnimationFormat::Gif && self.options.frame_rate > MAX_GIF_FRAME_RATE {
            warn(format_args!(
                "a GIF shows at most {MAX_GIF_FRAME_RATE} frames a second; life-step --every skips generations"
            ));
        }
        let sequence = self.expect_animation()?;
        let renderer = Renderer::for_animation(sequence, &self.options)?;
        self.warn_if_cropped_or_scaled(&renderer);
        Ok(renderer.write_animation(format, &mut self.output)?)
    }

    pub(crate) fn write_page(&mut self) -> Result<()> {
        // The page sizes its picture to the browser window.
        self.options.sizing = Sizing::Automatic;
        let sequence = self.expect_animation()?;
        Ok(life_web::write_replay_page(Renderer::for_animation(sequence, &self.options)?, &mut self.output)?)
    }

    fn write_single_image(&mut self, sequence: FrameSequence, format: ImageFormat) -> Result<()> {
        let renderer = Renderer::for_images(sequence, &self.options)?;
        self.warn_if_cropped_or_scaled(&renderer);
        renderer.for_each_image(format, |write| Ok(write(&mut self.output)?))
    }

    /// Reads the next group of records, or returns `None` at the end of the input.
    fn next_sequence(&mut self, grouping: Grouping) -> Result<Option<FrameSequence>> {
        let Some(first) = self.records.next().transpose()? else { return Ok(None) };
        let mut sequence = FrameSequence::new(first.pattern);
        let mut progress = Progress::new("frame", None);
        for frame_count in 2.. {
            // An error is taken too, so that it is reported before the sequence is drawn.
            let belongs = |next: &Result<Record>| match next {
                Ok(record) => grouping == Grouping::WholeInput || sequence.is_continued_by(&record.pattern),
                Err(_) => true,
            };
            let Some(record) = self.records.next_if(belongs) else { break };
            sequence.push(record?.pattern)?;
            progress.update(frame_count);
        }
        if !self.has_warned_of_scaling
            && let Some(scale) = sequence.density_scale(&self.options)
        {
            self.has_warned_of_scaling = true;
            warn(format_args!(
                "the pattern is very large, so each dot shows the density of a square {scale} cells a side; --view or life-edit --crop chooses a part"
            ));
        }
        Ok(Some(sequence))
    }

    /// Reads the next group of records, and fails at the end of the input.
    fn expect_sequence(&mut self, grouping: Grouping) -> Result<FrameSequence> {
        self.next_sequence(grouping)?.context(NO_PATTERN)
    }

    /// Reads the whole input as the frames of an animation, and warns if nothing would move.
    fn expect_animation(&mut self) -> Result<FrameSequence> {
        let sequence = self.expect_sequence(Grouping::WholeInput)?;
        if sequence.frame_count() == 1 {
            warn("there is only one frame, so nothing moves; add -n 100 to draw 100 more generations");
        }
        Ok(sequence)
    }

    /// The options, sized to the terminal if text must fit in one. `height` maps its free lines to the picture's.
    fn options_for_terminal(&self, height: impl Fn(u64) -> u64) -> RenderOptions {
        let mut options = self.options.clone();
        if let Some(area) = self.terminal_area
            && let Some(size) = Size::new(area.width(), height(area.height()))
        {
            options.sizing = Sizing::Fit(size);
        }
        options
    }

    fn warn_if_cropped_or_scaled(&mut self, renderer: &Renderer) {
        if let Some(whole) = renderer.uncropped_view()
            && !std::mem::replace(&mut self.has_warned_of_cropping, true)
        {
            let view = format!("{},{}x{}", whole.top_left(), whole.size().width(), whole.size().height());
            warn(format_args!("escaping spaceships are left out of the picture; --view {view} shows them"));
        }
        self.warn_if_scaled(renderer.scale(), "the image", "--view or --cell-size shows every cell");
    }

    fn warn_if_scaled(&mut self, scale: u64, container: &str, hint: &str) {
        if scale > 1 && !std::mem::replace(&mut self.has_warned_of_scaling, true) {
            warn(format_args!("the picture is scaled down 1:{scale} to fit {container}; {hint}"));
        }
    }
}
