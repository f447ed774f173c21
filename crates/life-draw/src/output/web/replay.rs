//! The settings and the frames of the page that plays a sequence.

use std::io::Write;
use std::iter;

use life_core::{Pattern, Tiling};
use serde_json::{Value, json};

use super::encoding::encode_runs;
use crate::DrawError;
use crate::options::{Colouring, RenderOptions, Theme};
use crate::render::frame::{Frame, metadata_lines};
use crate::render::palette::Palette;
use crate::render::surface::escape_markup;
use crate::sequence::FrameSequence;

/// A page offers the RLE of its first pattern if that has at most this many cells, so that the page stays small.
const MAX_RLE_CELLS: u32 = 20_000;

/// A sequence, ready to be written into a page.
pub struct Replay {
    pub(crate) sequence: FrameSequence,
    pub(crate) options: RenderOptions,
    pub(crate) palette: Palette,
}

impl Replay {
    /// The title and the description of the page, escaped for HTML.
    pub fn heading(&self) -> (String, String) {
        let summary = self.sequence.summary();
        let (title, about) = match summary.is_one_run {
            true => title_and_description(self.sequence.first()),
            false => (format!("{} patterns", summary.frame_count), String::new()),
        };
        (escape_markup(&title), escape_markup(&about))
    }

    /// The first pattern as RLE, escaped for HTML. It is empty if the pattern is large.
    pub fn rle(&self) -> String {
        let first = self.sequence.first();
        let is_small = !first.prefers_quadtree() && first.population() <= MAX_RLE_CELLS.into();
        if is_small { escape_markup(&first.to_string()) } else { String::new() }
    }

    /// The `settings` object of the player. The comment at the top of `page.js` describes each key.
    pub fn settings(&self) -> Value {
        let Self { sequence, options, palette } = self;
        let rule = sequence.first().rule();
        let bounds = sequence.bounds(options);
        let top_left = bounds.rect.top_left();
        let colours = |palette: &Palette| super::palette_colours(palette, &sequence.summary().rule);
        // Unless a theme was chosen, the page follows the system's light or dark setting. `own_colours` is true by
        // default, and means that a rule's own colours come before the theme's.
        let follows_system = options.own_colours && options.theme == Theme::Light;
        let dark = follows_system
            .then(|| sequence.palette(&RenderOptions { theme: Theme::Dark, ..options.clone() }));
        json!({
            "sides": bounds.sides(),
            "tiling": super::tiling(rule.tiling(), top_left),
            "angles": (rule.tiling() == Tiling::Cubic).then_some([options.yaw, options.pitch]),
            "isDiagram": sequence.is_diagram(),
            "isBounded": rule.grid().bounds() == Some(bounds.rect),
            "hasTrails": options.colouring == Colouring::Trails,
            "gridLines": options.grid_lines,
            "frameRate": options.frame_rate,
            "loops": options.loops,
            "scheme": (!follows_system).then_some(if options.theme == Theme::Dark { "dark" } else { "light" }),
            "colours": { "light": colours(palette), "dark": colours(dark.as_ref().unwrap_or(palette)) },
        })
    }

    /// Writes the elements of the player's `frames` array, each as `[caption, cells, [title, description]]`. The last
    /// part is left out if the frames are the generations of one pattern.
    pub fn write_frames(&mut self, out: &mut impl Write) -> Result<(), DrawError> {
        let Self { sequence, options, .. } = self;
        let is_diagram = sequence.is_diagram();
        let is_one_run = sequence.summary().is_one_run;
        // The stretches of equal cells in a 1D space-time diagram that no frame has written yet.
        let mut diagram_runs = None;
        for frame in sequence.frames(options)? {
            let frame = frame?;
            let cells = match &frame.display_cells {
                // A frame of a diagram stores only its newest row. The player draws the earlier frames above it.
                Some(diagram) if is_diagram => {
                    let runs = diagram_runs
                        .get_or_insert_with(|| diagram.runs().collect::<Vec<_>>().into_iter().peekable());
                    let newest_row = iter::from_fn(|| runs.next_if(|run| run.start.y <= frame.last_row));
                    encode_runs(&frame.bounds, newest_row)
                }
                _ => encode_runs(&frame.bounds, frame.runs()),
            };
            let label = if is_one_run { String::new() } else { format!(", {}", frame_label(&frame)) };
            write!(out, "\n[\"{}\", \"{cells}\"{label}],", frame.caption())?;
        }
        Ok(())
    }
}

fn title_and_description(pattern: &Pattern) -> (String, String) {
    let metadata = metadata_lines(pattern);
    let title = metadata.first().copied().unwrap_or(pattern.rule().family_kind().name());
    let mut about = format!("Rule: {}", pattern.rule());
    for line in metadata.iter().skip(1) {
        about.push('\n');
        about.push_str(line);
    }
    (title.to_owned(), about)
}

/// The title and the description of a frame, as JSON that cannot end the script element that holds it.
fn frame_label(frame: &Frame) -> String {
    json!(title_and_description(&frame.pattern)).to_string().replace('<', "\\u003c")
}
