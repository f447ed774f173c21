//! Gathers the records that make each picture, and has it drawn.

use std::io::Write;
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Context, Result, bail};
use life_cli::{Output, Progress, Record, Records, warn};
use life_core::{Size, Tiling};
use life_draw::{Animation, Film, Look, Plot, Reel, Sizing, Still, Style};
use terminal_size::{Height, Width, terminal_size};

use crate::args::LookArgs;

/// Each is kept until all are known, and more would not fit in an image anyway.
const MOST_STRIPS: usize = 500;
const NOTHING: &str = "there is no pattern to draw";

pub(crate) struct RenderJob {
    records: Peekable<Records>,
    look: Look,
    output: Output,
    /// The columns and lines that text is to fit in, if it goes to a terminal and no size was given.
    screen: Option<Size>,
    has_scaled: bool,
}

impl RenderJob {
    pub(crate) fn new(records: Records, args: &LookArgs, output: Output) -> Self {
        let look = args.look();
        let screen =
            (output.is_terminal() && !args.no_fit && !matches!(look.sizing, Sizing::Fit(_))).then(|| {
                let (Width(columns), Height(lines)) = terminal_size().unwrap_or((Width(80), Height(24)));
                // The caption and the next prompt take a line each.
                Size::new(columns.into(), lines.saturating_sub(2).into())
            });
        Self { records: records.peekable(), look, output, screen: screen.flatten(), has_scaled: false }
    }

    /// The next run or, with `is_whole_stream`, all the records that are left.
    fn reel(&mut self, is_whole_stream: bool) -> Result<Option<Reel>> {
        let Some(first) = self.records.next().transpose()? else { return Ok(None) };
        let (mut reel, mut progress) = (Reel::new(first.pattern), Progress::new("frame", None));
        for count in 2.. {
            let belongs = |next: &Result<Record>| {
                is_whole_stream || next.as_ref().map_or(true, |next| reel.goes_on_with(&next.pattern))
            };
            let Some(record) = self.records.next_if(belongs) else { break };
            reel.push(record?.pattern)?;
            progress.update(count);
        }
        if let Some(scale) =
            reel.zoomed_out(&self.look).filter(|_| !std::mem::replace(&mut self.has_scaled, true))
        {
            warn(format_args!(
                "the pattern is vast, so each dot shows the density of a square {scale} cells a side; --view or life-edit --crop chooses a part"
            ));
        }
        Ok(Some(reel))
    }

    fn whole_stream(&mut self) -> Result<Reel> {
        self.reel(true)?.context(NOTHING)
    }

    fn look_on(&self, screen: Option<Size>) -> Look {
        let mut look = self.look.clone();
        look.sizing = screen.map_or(look.sizing, Sizing::Fit);
        look
    }

    /// Each record as it comes, but for a 1D run, which is one diagram.
    pub(crate) fn text(&mut self) -> Result<()> {
        while let Some(next) = self.records.peek() {
            let scale = if next.as_ref().is_ok_and(|next| next.pattern.rule().tiling() == Tiling::Line) {
                // A diagram may scroll.
                let look =
                    self.look_on(self.screen.and_then(|screen| Size::new(screen.width(), u32::MAX.into())));
                life_draw::write_reel_text(self.reel(false)?.context(NOTHING)?, &look, &mut self.output)?
            } else {
                let Record { pattern, origin } = self.records.next().context(NOTHING)??;
                life_draw::write_text(&pattern, &self.look_on(self.screen), &mut self.output)
                    .context(origin)?
            };
            if self.screen.is_some() {
                self.mention_scale(scale, "the terminal; see --style, --view and --no-fit");
            }
        }
        Ok(())
    }

    pub(crate) fn text_strips(&mut self) -> Result<()> {
        let width = match self.look_on(self.screen).sizing {
            Sizing::Fit(size) => size.width(),
            _ => 80,
        };
        let mut look = self.look.clone();
        look.sizing = Sizing::Automatic;
        let mut is_first = true;
        while let Some(reel) = self.reel(false)? {
            if !std::mem::take(&mut is_first) {
                writeln!(self.output)?;
            }
            life_draw::write_strip_text(
                reel,
                &look,
                width.try_into().unwrap_or(usize::MAX),
                &mut self.output,
            )?;
        }
        Ok(())
    }

    pub(crate) fn strips(&mut self, format: Still) -> Result<()> {
        let mut games = vec![self.reel(false)?.context(NOTHING)?];
        while let Some(reel) = self.reel(false)? {
            if games.len() == MOST_STRIPS {
                bail!("an image holds at most {MOST_STRIPS} strips; as text there is no limit");
            }
            games.push(reel);
        }
        let scale = life_draw::write_strips(games, &self.look, format, &mut self.output)?;
        self.mention_scale(scale, "a board of the strip; --view or --cell-size shows every cell");
        Ok(())
    }

    pub(crate) fn plot(&mut self, format: Option<Still>, may_choose_style: bool) -> Result<()> {
        self.records.peek().context(NOTHING)?;
        let mut plot = Plot::default();
        self.records.try_for_each(|record| anyhow::Ok(plot.add(&record?.pattern)?))?;
        if let Some(format) = format {
            return Ok(plot.write_image(&self.look, format, &mut self.output)?);
        }
        let mut look =
            self.look_on(self.screen.and_then(|screen| Size::new(screen.width(), screen.height().min(30))));
        if may_choose_style && self.output.is_terminal() {
            look.style = Style::Braille;
        }
        Ok(plot.write_text(&look, &mut self.output)?)
    }

    /// One image of the whole stream: a contact sheet, unless there is only one picture.
    pub(crate) fn sheet(&mut self, format: Still) -> Result<()> {
        let reel = self.whole_stream()?;
        if reel.stills() == 1 {
            return self
                .film(reel, Film::still)?
                .for_each_still(format, |write| Ok(write(&mut self.output)?));
        }
        let scale = life_draw::write_sheet(reel, &self.look, format, &mut self.output)?;
        self.mention_scale(scale, "the sheet; --view, --fit or --cell-size sets the size of each");
        Ok(())
    }

    /// One image goes to `path`. Several go to `name-0001.png` and so on.
    pub(crate) fn files(mut self, format: Still, path: &Path) -> Result<()> {
        let first = self.reel(false)?.context(NOTHING)?;
        if first.stills() == 1 && self.records.peek().is_none() {
            self.film(first, Film::still)?
                .for_each_still(format, |write| anyhow::Ok(write(&mut self.output)?))?;
            return self.output.finish();
        }
        let (stem, ending) = (
            path.file_stem().unwrap_or_default().to_string_lossy(),
            if format == Still::Svg { "svg" } else { "png" },
        );
        let numbered = |number: u64| path.with_file_name(format!("{stem}-{number:04}.{ending}"));
        warn(format_args!(
            "there are several patterns, so they go to {} and on; --sheet makes one image",
            numbered(1).display()
        ));
        let (mut next, mut number) = (Some(first), 1);
        while let Some(reel) = next {
            self.film(reel, Film::still)?.for_each_still(format, |write| {
                let mut file = Output::create(&numbered(number))?;
                write(&mut file)?;
                number += 1;
                file.finish()
            })?;
            next = self.reel(false)?;
        }
        if numbered(number).exists() {
            warn(format_args!("{} is left from an earlier run", numbered(number).display()));
        }
        Ok(())
    }

    pub(crate) fn animation(&mut self, format: Animation) -> Result<()> {
        if format == Animation::Gif && self.look.frame_rate > 50.0 {
            warn("a GIF shows at most 50 frames a second; life-step --every skips generations");
        }
        let reel = self.whole_stream()?;
        Ok(self.film(reel, Film::moving)?.write_animation(format, &mut self.output)?)
    }

    pub(crate) fn page(&mut self) -> Result<()> {
        self.look.sizing = Sizing::Automatic;
        Ok(Film::moving(self.whole_stream()?, &self.look)?.write_page(&mut self.output)?)
    }

    fn film(
        &mut self,
        reel: Reel,
        make: fn(Reel, &Look) -> Result<Film, life_draw::DrawError>,
    ) -> Result<Film> {
        let film = make(reel, &self.look)?;
        self.mention_scale(
            film.scaled_down().unwrap_or(1),
            "the image; --view or --cell-size shows every cell",
        );
        Ok(film)
    }

    /// Says so once, since the frames of a run would each say the same.
    fn mention_scale(&mut self, scale: u64, reason: &str) {
        if scale > 1 && !std::mem::replace(&mut self.has_scaled, true) {
            warn(format_args!("the picture is scaled down 1:{scale} to fit {reason}"));
        }
    }
}
