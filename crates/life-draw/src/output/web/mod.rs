//! The shapes, colours and frames that the pages of `life-web` draw, as JSON. This module serves life-tools and
//! changes with it.

mod encoding;
mod replay;

use life_core::{Point, Rule, Tiling};
pub use replay::Replay;
use serde_json::{Value, json};

use crate::options::{Colouring, RenderOptions, Theme};
use crate::render::ages::MAX_AGE;
use crate::render::cells::cubes;
use crate::render::cells::tiling::{TilingLayout, cell_corners};
use crate::render::palette::{ACCENT, BACKGROUND, BORDER, CUBE_SHADES, GRID_LINE, Palette, Rgb, TEXT, mix};

/// A page gets colours for at least this many states, which is enough for ages and trails.
const MIN_STATE_COLOURS: usize = 32;
/// A dying cell whose channels differ from the background's by less than this, in sum, can hardly be seen.
const MIN_DYING_CONTRAST: u32 = 130;
/// How far the colour of such a cell is blended toward the colour of text, from 0 to 1.
const DYING_BLEND: f64 = 0.18;

/// The name by which the pages know a tiling.
pub fn tiling_name(tiling: Tiling) -> &'static str {
    match tiling {
        Tiling::Hexagonal => "hexagons",
        Tiling::Triangular => "triangles",
        Tiling::Pentagonal => "pentagons",
        Tiling::Line => "line",
        Tiling::Cubic => "cubes",
        _ => "squares",
    }
}

/// The `Tiling` object of `flat.js` for each tiling, by name.
pub fn tilings() -> Value {
    [Tiling::Square, Tiling::Hexagonal, Tiling::Triangular, Tiling::Pentagonal, Tiling::Line, Tiling::Cubic]
        .into_iter()
        .map(|kind| (tiling_name(kind), tiling(kind, Point::default())))
        .collect()
}

/// The `Colours` object of `canvas.js` for a rule, with the colours of ages, in the light and the dark theme.
pub fn colours(rule: &Rule) -> Value {
    let of_theme = |theme| {
        let palette =
            |colouring| Palette::new(&RenderOptions { theme, colouring, ..RenderOptions::default() }, rule);
        let mut colours = palette_colours(&palette(Colouring::State), rule);
        let ages = palette(Colouring::Age);
        colours["ages"] = json!(Vec::from_iter((1..=MAX_AGE).map(|age| ages.colour(ages.state_index(age)))));
        colours
    };
    json!({ "light": of_theme(Theme::Light), "dark": of_theme(Theme::Dark) })
}

/// The `Tiling` object of `flat.js`, for coordinates that count from the cell at `origin`.
fn tiling(tiling: Tiling, origin: Point) -> Value {
    let layout = TilingLayout::of(tiling);
    let shapes = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[column, row]| {
        let (corners, count) = cell_corners(tiling, origin.x + column, origin.y + row);
        corners[..count].to_vec()
    });
    json!({ "step": layout.step, "shear": layout.shear, "cellSpan": layout.span([1.0, 1.0]), "shapes": shapes })
}

fn palette_colours(palette: &Palette, rule: &Rule) -> Value {
    let state_colour = |state| {
        let colour = palette.colour(palette.state_index(state));
        let is_dying = state > 1 && rule.decays();
        if is_dying { visible_on_background(colour, palette) } else { colour }
    };
    let state_count = usize::from(rule.states()).max(MIN_STATE_COLOURS);
    let states: Vec<_> = (0..=u8::MAX).take(state_count).map(state_colour).collect();
    let cube_colour = |shade| palette.colour(Palette::cube_index(shade, 0.0));
    json!({
        "background": palette.colour(BACKGROUND),
        "gridLine": palette.colour(GRID_LINE),
        "border": palette.colour(BORDER),
        "accent": palette.colour(ACCENT),
        "states": states,
        "cubes": {
            "edge": cube_colour(cubes::EDGE_SHADE),
            "faces": Vec::from_iter((cubes::DARKEST_FACE_SHADE..CUBE_SHADES).map(cube_colour)),
            "lightDirection": cubes::LIGHT_DIRECTION,
            "ambientLight": cubes::AMBIENT_LIGHT,
            "minEdgedPx": cubes::MIN_EDGED_CUBE_PX,
        },
    })
}

fn visible_on_background(colour: Rgb, palette: &Palette) -> Rgb {
    let channels = colour.into_iter().zip(palette.colour(BACKGROUND));
    let contrast: u32 = channels.map(|(level, background)| u32::from(level.abs_diff(background))).sum();
    if contrast < MIN_DYING_CONTRAST { mix(colour, palette.colour(TEXT), DYING_BLEND) } else { colour }
}
