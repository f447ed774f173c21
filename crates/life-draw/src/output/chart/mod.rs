//! Charts of the totals of many games. Every length in this module is in pixels.
//!
//! A chart is a title, one or two panels, and notes that say how to read them.

mod endings;
mod groups;
mod lengths;
mod panel;

use std::io::Write;

use life_core::EndingKind;
use life_core::tally::{GroupedTally, Grouping};
use life_core::text::format_thousands;
use panel::{Canvas, Panel};

use crate::DrawError;
use crate::options::RenderOptions;
use crate::render::palette::{DIM_TEXT, Palette, TEXT};
use crate::render::surface::{CHAR_WIDTH, ImageFormat, TEXT_HEIGHT, write_image};

const WIDTH: f64 = 800.0;
/// The space around the chart, and between its parts.
const MARGIN: f64 = 20.0;
const LINE_HEIGHT: f64 = TEXT_HEIGHT + 4.0;

/// Draws totals, 800 pixels wide: the endings and the lengths of the games or, if they are grouped, the share of each
/// ending in each group. Of the options, only the theme applies.
///
/// ```
/// use life_core::tally::{GameRecord, GroupedTally};
/// use life_draw::{ImageFormat, RenderOptions};
///
/// let mut totals = GroupedTally::default();
/// totals.add(GameRecord::new(life_core::EndingKind::Death))?;
/// let mut svg = Vec::new();
/// life_draw::write_chart(&totals, &RenderOptions::default(), ImageFormat::Svg, &mut svg)?;
/// assert!(String::from_utf8(svg)?.contains("<title>1 game</title>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_chart(
    totals: &GroupedTally,
    options: &RenderOptions,
    format: ImageFormat,
    out: impl Write,
) -> Result<(), DrawError> {
    let games = count_of_games(totals.games());
    let title = totals.describe().map_or(games.clone(), |soups| format!("{games}: {soups}"));
    let mut notes = Vec::new();
    if !totals.gaps().is_empty() {
        notes.push("These totals are partial: some of the search is missing.".to_owned());
    }
    if let Some(limits) = totals.tallies().map(|tally| tally.limits()).find(|limits| !limits.is_default()) {
        notes.push(format!("The games were run with {limits}."));
    }
    let panels = match totals.groups().next() {
        Some((_, tally)) if tally.games() > 0 && totals.grouping() == Grouping::Pooled => {
            let is_sample = totals.is_sample(tally);
            let lengths = lengths::panel(tally, is_sample, &mut notes);
            [endings::panel(tally, is_sample)].into_iter().chain(lengths).collect()
        }
        _ if totals.games() > 0 => vec![groups::panel(totals, &mut notes)],
        _ => {
            notes.push("There is nothing to draw.".to_owned());
            Vec::new()
        }
    };
    if totals.groups().any(|(_, tally)| totals.is_sample(tally)) {
        notes.push(
            "The soups are a random sample. Error bars are 95% confidence intervals (Wilson).".to_owned(),
        );
    }

    let title_lines = wrap(&title);
    let note_lines: Vec<_> = notes.iter().flat_map(|note| wrap(note)).collect();
    let text_height = (title_lines.len() + note_lines.len()) as f64 * LINE_HEIGHT;
    let height = text_height + panels.iter().map(|panel| panel.height + MARGIN).sum::<f64>() + 3.0 * MARGIN;
    let palette = Palette::for_plot(options);
    let metadata: Vec<_> = [&title].into_iter().chain(&notes).map(String::as_str).collect();
    write_image(format, [WIDTH, height], &palette, &metadata, out, |surface| {
        let mut top = MARGIN;
        for line in &title_lines {
            surface.text([MARGIN, top], line, TEXT);
            top += LINE_HEIGHT;
        }
        surface.rect([MARGIN, top + 2.0, WIDTH - 2.0 * MARGIN, 1.0].map(|pixels| pixels as i64), DIM_TEXT);
        top += MARGIN;
        for Panel { height, draw } in &panels {
            draw(&mut Canvas { surface, palette: &palette }, top);
            top += height + MARGIN;
        }
        for line in &note_lines {
            surface.text([MARGIN, top], line, DIM_TEXT);
            top += LINE_HEIGHT;
        }
        Ok(())
    })
}

fn count_of_games(games: u64) -> String {
    format!("{} game{}", format_thousands(games), if games == 1 { "" } else { "s" })
}

/// The endings that some game has, in the order of reports.
fn endings_in(totals: &GroupedTally) -> Vec<EndingKind> {
    let occurs = |&end: &EndingKind| totals.tallies().any(|tally| tally.games_ending(end) > 0);
    EndingKind::ALL.iter().copied().filter(occurs).collect()
}

/// Breaks text between words, into lines that fit the chart.
fn wrap(text: &str) -> Vec<String> {
    let max_chars = ((WIDTH - 2.0 * MARGIN) / CHAR_WIDTH) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < max_chars => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
