//! A web page that plays a sequence of frames. The page holds the frames and the player, so it works offline.

mod encoding;

use std::io::{self, Write};
use std::iter;

use encoding::encode_runs;
use life_core::{Pattern, Tiling};
use serde_json::{Value, json};

use crate::DrawError;
use crate::options::{RenderOptions, Theme};
use crate::render::cells::tiling::{TilingLayout, cell_corners};
use crate::render::frame::metadata_lines;
use crate::render::palette::{
    ACCENT, BACKGROUND, BORDER, CUBE_SHADES, ColourIndex, DEAD_CELL, DIM_TEXT, GRID_LINE, Palette, TEXT,
};
use crate::render::surface::escape_markup;
use crate::sequence::FrameSequence;

/// The CSS custom properties that `page.css` and `page.js` use.
const CSS_COLOURS: [(&str, ColourIndex); 7] = [
    ("background", BACKGROUND),
    ("dead-cell", DEAD_CELL),
    ("grid-line", GRID_LINE),
    ("border", BORDER),
    ("dim-text", DIM_TEXT),
    ("text", TEXT),
    ("accent", ACCENT),
];
/// The page gets colours for at least this many states, which is enough for ages and trails.
const MIN_STATE_COLOURS: usize = 32;

pub(super) fn write(
    sequence: &mut FrameSequence,
    options: &RenderOptions,
    palette: &Palette,
    mut out: impl Write,
) -> Result<(), DrawError> {
    write_markup(sequence.first(), options.theme, palette, &mut out)?;
    // No text from the pattern file goes into the script, so a name or a comment cannot inject code.
    let settings = player_settings(sequence, options, palette);
    write!(out, "<script>\n\"use strict\";\nconst settings = {settings};\nconst frames = [")?;
    write_frames(sequence, options, &mut out)?;
    Ok(write!(out, "\n];\n{}</script>\n</body>\n</html>\n", include_str!("page.js"))?)
}

/// Writes the part of the page before the script: the style sheet, the title and the controls.
fn write_markup(pattern: &Pattern, theme: Theme, palette: &Palette, out: &mut impl Write) -> io::Result<()> {
    let metadata = metadata_lines(pattern);
    let title = metadata.first().copied().unwrap_or(pattern.rule().family());
    let mut about = format!("Rule: {}", pattern.rule());
    for line in metadata.iter().skip(1) {
        about.push('\n');
        about.push_str(line);
    }
    let variables: String =
        CSS_COLOURS.iter().map(|&(name, colour)| format!("--{name}: {}; ", palette.hex(colour))).collect();
    let scheme = if theme == Theme::Dark { "dark" } else { "light" };
    write!(
        out,
        include_str!("page.html"),
        title = escape_markup(title),
        about = escape_markup(&about),
        style = format_args!(":root {{ {variables}color-scheme: {scheme}; }}\n{}", include_str!("page.css")),
    )
}

/// The `settings` object of the player. The comment at the top of `page.js` describes each key.
fn player_settings(sequence: &FrameSequence, options: &RenderOptions, palette: &Palette) -> Value {
    let rule = sequence.first().rule();
    let tiling = rule.tiling();
    let layout = TilingLayout::of(tiling);
    let bounds = sequence.bounds(options);
    let [columns, rows, _] = bounds.sides();
    let top_left = bounds.rect.top_left();

    let shape_at = |[column, row]: [i64; 2]| {
        let (corners, count) = cell_corners(tiling, top_left.x + column, top_left.y + row);
        corners[..count].to_vec()
    };
    let has_polygons = matches!(tiling, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal);
    let shapes = has_polygons.then(|| [[0, 0], [1, 0], [0, 1], [1, 1]].map(shape_at));

    let state_count = usize::from(sequence.summary().rule.states()).max(MIN_STATE_COLOURS);
    let state_colours: Vec<_> =
        (0..=u8::MAX).take(state_count).map(|state| palette.hex(palette.state_index(state))).collect();
    let cube_shades: Vec<_> =
        (0..CUBE_SHADES).map(|shade| palette.hex(Palette::cube_index(shade, 0.0))).collect();

    json!({
        "sides": bounds.sides(),
        "span": layout.span([columns as f64, rows as f64]),
        "step": layout.step,
        "shear": layout.shear,
        "shapes": shapes,
        "angles": (tiling == Tiling::Cubic).then_some([options.yaw, options.pitch]),
        "isDiagram": sequence.is_diagram(),
        "isBounded": rule.grid().bounds() == Some(bounds.rect),
        "gridLines": options.grid_lines,
        "frameRate": options.frame_rate,
        "loops": options.loops,
        "stateColours": state_colours,
        "cubeShades": cube_shades,
    })
}

/// Writes the elements of the player's `frames` array, each as `[caption, cells]`.
fn write_frames(
    sequence: &mut FrameSequence,
    options: &RenderOptions,
    out: &mut impl Write,
) -> Result<(), DrawError> {
    let is_diagram = sequence.is_diagram();
    // The runs of the space-time diagram that no frame has written yet.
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
        write!(out, "\n[\"{}\", \"{cells}\"],", frame.caption())?;
    }
    Ok(())
}
