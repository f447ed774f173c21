//! A game as a row of boards, joined by arrows and numbered from step 1.

use std::io::Write;

use life_core::{BigUint, Classifier, Ending, EndingKind};

use crate::DrawError;
use crate::options::{Look, Sizing};
use crate::output::sheet::shortened;
use crate::output::text::Sketch;
use crate::render::cells::{Room, Stage};
use crate::render::palette::{ACCENT, BORDER, DIM, Palette, TEXT};
use crate::render::surface::{LETTER, Spot, Still, Surface, TEXT_HEIGHT, text_width, write_still};
use crate::sequence::Reel;

const BOARD: Room = Room { handy: 140.0, usable: 400.0, largest_cell: 20.0 };
const DEFAULT_WIDTH: f64 = 1000.0;
const ARROW: f64 = 44.0;
const MARGIN: f64 = 16.0;

/// What a strip says about its boards.
struct Story {
    name: Option<String>,
    first_generation: BigUint,
    last_generation: BigUint,
    /// The ending and its steps, if the frames are every step of the game and the extra one.
    ending: Option<(Ending, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Step,
    Last,
    Extra,
}

impl Story {
    /// Nothing in a stream says that a run went to its end, so the game is played again to see.
    fn of(reel: &Reel) -> Self {
        let (first, summary) = (reel.first(), reel.summary());
        let is_every_step =
            summary.last_generation == first.generation() + (summary.frames - 1) && summary.frames > 2;
        let ending =
            is_every_step.then(|| Classifier::default().max_generations(summary.frames).classify(first));
        Self {
            name: first.name().map(str::to_owned),
            first_generation: first.generation().clone(),
            last_generation: summary.last_generation.clone(),
            ending: ending
                .filter(|ending| ending.steps() == Some(summary.frames - 1))
                .map(|ending| (ending, summary.frames - 1)),
        }
    }

    fn label(&self, generation: &BigUint) -> (String, Role) {
        let step = generation.max(&self.first_generation) - &self.first_generation + 1_u8;
        match self.ending.as_ref().map(|&(_, steps)| BigUint::from(steps)) {
            Some(steps) if step == steps => (format!("{step} last"), Role::Last),
            Some(steps) if step > steps => ("extra".to_owned(), Role::Extra),
            _ => (step.to_string(), Role::Step),
        }
    }

    fn widest_label(&self) -> usize {
        (0..2_u8)
            .map(|back| self.label(&(self.last_generation.clone().max(back.into()) - back)).0.len())
            .fold(0, usize::max)
    }

    fn conclusion(&self) -> Option<String> {
        let (ending, steps) = self.ending.as_ref()?;
        let period = ending
            .period
            .filter(|_| ending.end != EndingKind::Stable)
            .map(|period| format!(", period {period}"));
        Some(format!("{steps} steps, ending: {}{}", ending.end, period.unwrap_or_default()))
    }
}

/// Writes one game as text, in lines of at most `width` characters unless a board is wider.
pub fn write_strip_text(reel: Reel, look: &Look, width: usize, mut out: impl Write) -> Result<(), DrawError> {
    const ARROW: &str = " -> ";
    let mut reel = reel.without_diagram().with_dots(32);
    let story = Story::of(&reel);
    story.name.iter().try_for_each(|name| writeln!(out, "{name}"))?;
    let sketch = Sketch::new(&reel.extent(look), reel.first().rule(), look)?;
    let (mut frames, mut lines) = (reel.frames(look)?.peekable(), Vec::<String>::new());
    let mut used = 0;
    while let Some(frame) = frames.next() {
        let frame = frame?;
        let mut board = vec![story.label(frame.pattern.generation()).0];
        sketch.for_each_line(&frame, true, |line| {
            board.push(line.to_owned());
            Ok(())
        })?;
        let pitch = board.iter().map(|line| line.chars().count()).fold(story.widest_label(), usize::max);
        lines.resize(board.len().max(lines.len()), String::new());
        let is_last = frames.peek().is_none();
        for (row, (line, part)) in lines.iter_mut().zip(&board).enumerate() {
            let arrow = if row == board.len() / 2 && !is_last { ARROW } else { "    " };
            line.push_str(&format!("{part:pitch$}{arrow}"));
        }
        used += pitch + ARROW.len();
        if is_last || used + pitch + ARROW.len() - 1 > width {
            lines.drain(..).try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
            if !is_last {
                writeln!(out)?;
            }
            used = 0;
        }
    }
    Ok(story.conclusion().iter().try_for_each(|conclusion| writeln!(out, "{conclusion}"))?)
}

/// Where the boards of one game go in an image.
struct Layout {
    story: Story,
    stage: Stage,
    /// The room for a board, its label and the arrow after it.
    pitch: Spot,
    columns: u64,
    size: Spot,
}

impl Layout {
    fn new(reel: &Reel, look: &Look, width: f64) -> Self {
        let (story, stage) =
            (Story::of(reel), Stage::new(&reel.extent(look), reel.first().rule().tiling(), look, BOARD));
        let pitch = [
            stage.size[0].max(story.widest_label() as f64 * LETTER - ARROW / 2.0) + ARROW,
            stage.size[1] + TEXT_HEIGHT + 6.0 + MARGIN,
        ];
        let frames = reel.summary().frames;
        let columns = (((width - 2.0 * MARGIN) / pitch[0]) as u64).clamp(1, frames);
        let texts: Vec<_> =
            story.name.iter().map(|name| shortened(name, 60)).chain(story.conclusion()).collect();
        let boards_width = columns as f64 * pitch[0] - if columns == frames { ARROW } else { 0.0 };
        let size = [
            texts.iter().map(|text| text_width(text)).fold(boards_width, f64::max) + 2.0 * MARGIN,
            frames.div_ceil(columns) as f64 * pitch[1] + texts.len() as f64 * (TEXT_HEIGHT + 8.0),
        ];
        Self { story, stage, pitch, columns, size }
    }

    fn draw(
        &self,
        surface: &mut dyn Surface,
        mut top: f64,
        reel: &mut Reel,
        look: &Look,
        palette: &Palette,
    ) -> Result<(), DrawError> {
        let ([width, height], count) = (self.stage.size, reel.summary().frames);
        if let Some(name) = &self.story.name {
            surface.text([MARGIN, top], &shortened(name, 60), TEXT);
            top += TEXT_HEIGHT + 8.0;
        }
        for (frame, index) in reel.frames(look)?.zip(0..) {
            let frame = frame?;
            let (label, role) = self.story.label(frame.pattern.generation());
            let [left, y] = [
                MARGIN + (index % self.columns) as f64 * self.pitch[0],
                top + (index / self.columns) as f64 * self.pitch[1],
            ];
            let (text_paint, border_paint, thickness) = match role {
                Role::Step => (TEXT, BORDER, 1),
                Role::Last => (ACCENT, ACCENT, 2),
                Role::Extra => (DIM, DIM, 2),
            };
            surface.centred_text([left + width / 2.0, y], &label, text_paint);
            let board_top = y + TEXT_HEIGHT + 6.0;
            surface.border(
                [left, board_top, width, height].map(|pixels| pixels as i64),
                thickness,
                border_paint,
            );
            self.stage.draw(surface, [left, board_top], &frame, palette);
            if index + 1 < count {
                let [middle, level] =
                    [left + (width + self.pitch[0]) / 2.0, (board_top + height / 2.0).round()];
                surface.line([middle - 11.0, level], [middle + 4.0, level], 2.0, DIM);
                surface.polygon(
                    &[[middle + 3.0, level - 5.0], [middle + 12.0, level], [middle + 3.0, level + 5.0]],
                    DIM,
                );
            }
        }
        if let Some(conclusion) = self.story.conclusion() {
            surface.text(
                [MARGIN, top + count.div_ceil(self.columns) as f64 * self.pitch[1] - 4.0],
                &conclusion,
                TEXT,
            );
        }
        Ok(())
    }
}

/// Writes games as one image, each under the last. [`Sizing::Fit`] gives only the width to wrap at. Gives the most
/// cells along the side of a pixel.
pub fn write_strips(games: Vec<Reel>, look: &Look, format: Still, out: impl Write) -> Result<u64, DrawError> {
    let (width, look) = match look.sizing {
        Sizing::Fit(size) => (size.width() as f64, Look { sizing: Sizing::Automatic, ..look.clone() }),
        _ => (DEFAULT_WIDTH, look.clone()),
    };
    let mut games: Vec<_> = games.into_iter().map(|reel| reel.without_diagram().with_dots(256)).collect();
    let layouts: Vec<_> = games.iter().map(|reel| Layout::new(reel, &look, width)).collect();
    let size = layouts.iter().fold([0.0, MARGIN], |[width, height]: Spot, layout| {
        [width.max(layout.size[0]), height + layout.size[1]]
    });
    let richest = games.iter().map(|reel| &reel.summary().rule).max_by_key(|rule| rule.states());
    let vast = games.iter().find(|reel| reel.zoomed_out(&look).is_some());
    let palette = vast.map_or_else(
        || Palette::new(&look, &richest.cloned().unwrap_or_default()),
        |reel| reel.palette(&look),
    );
    write_still(format, (size, &palette, &[]), out, |surface| {
        let mut top = MARGIN;
        for (layout, reel) in layouts.iter().zip(&mut games) {
            layout.draw(surface, top, reel, &look, &palette)?;
            top += layout.size[1];
        }
        Ok(())
    })?;
    Ok(layouts.iter().map(|layout| layout.stage.scale).fold(1, u64::max))
}
