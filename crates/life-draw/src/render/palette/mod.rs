//! The colours of a picture. A palette has at most 255, so that GIF and indexed PNG store them exactly.
//!
//! Most of a palette is *ramps*: evenly spaced blends from the background to one full colour. The blends are
//! used for anti-aliasing and to show the density of a scaled-down pattern.
//!
//! | Indices | Colours |
//! |---|---|
//! | 0 | the background |
//! | 1 to 15 | a ramp to the text colour |
//! | 16 to 23 | a ramp to the accent colour |
//! | 24 to 71 | 8 shades of cube, each at 6 depths |
//! | 72 to 254 | one ramp for each state's colour |
//! | 255 | transparent |

mod themes;

use life_core::Rule;
use themes::{DARK, LIGHT, ThemeColours};

use super::ages::{MAX_AGE, TRAIL_FRAMES};
use crate::options::{Colouring, RenderOptions};

pub(crate) type Rgb = [u8; 3];
/// The position of a colour in the palette.
pub(crate) type ColourIndex = u8;

pub(crate) const BACKGROUND: ColourIndex = 0;
/// The fill of a dead hexagon, triangle or pentagon when grid lines are on.
pub(crate) const DEAD_CELL: ColourIndex = 1;
pub(crate) const GRID_LINE: ColourIndex = 2;
pub(crate) const BORDER: ColourIndex = 4;
pub(crate) const DIM_TEXT: ColourIndex = 10;
pub(crate) const TEXT: ColourIndex = 15;
pub(crate) const ACCENT: ColourIndex = 23;
/// Never drawn, so an animation can use this index for pixels that are unchanged since the previous frame.
pub(crate) const TRANSPARENT: ColourIndex = 255;

/// The number of shades of a cube, from its edges (0) to its brightest face.
pub(crate) const CUBE_SHADES: usize = 8;
/// The number of distances from the viewer at which each shade has its own colour.
const CUBE_DEPTHS: usize = 6;
const FIRST_CUBE_INDEX: usize = ACCENT as usize + 1;
const FIRST_STATE_INDEX: usize = FIRST_CUBE_INDEX + CUBE_SHADES * CUBE_DEPTHS;
/// The number of palette entries that the ramps of all the states share.
const STATE_ENTRIES: usize = TRANSPARENT as usize - FIRST_STATE_INDEX;
const MAX_RAMP_LENGTH: usize = 32;

/// How far trails are blended toward the background, from 0 to 1.
const TRAIL_FADE: f64 = 0.45;
/// How far distant cubes are blended toward the background, at most.
const MAX_DEPTH_FADE: f64 = 0.55;
/// How far a nearly empty dot is blended toward the background. A lone glider must still be visible.
const MAX_DENSITY_FADE: f64 = 0.44;
/// A background is dark if its three channels add up to less than those of mid grey.
const MID_GREY_SUM: u32 = 3 * 128;
/// A rule with at most this many states gets distinct colours instead of a gradient, unless its cells decay.
const FEW_STATES: usize = 4;

/// Splits `0xRRGGBB` into channels.
fn rgb(colour: u32) -> Rgb {
    let [_, red, green, blue] = colour.to_be_bytes();
    [red, green, blue]
}

/// Interpolates between two colours: `fraction` 0 gives `from`, and 1 gives `to`.
pub(crate) fn mix(from: Rgb, to: Rgb, fraction: f64) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f64::from(from[channel]) * (1.0 - fraction) + f64::from(to[channel]) * fraction).round() as u8
    })
}

/// Returns `count` evenly spaced colours from the first stop of a gradient to the last.
fn gradient(stops: &[u32], count: usize) -> impl Iterator<Item = Rgb> {
    (0..count).map(move |index| {
        let position = index as f64 * (stops.len() - 1) as f64 / (count - 1).max(1) as f64;
        let stop = (position as usize).min(stops.len() - 2);
        mix(rgb(stops[stop]), rgb(stops[stop + 1]), position - stop as f64)
    })
}

/// Returns `length` colours that start one step from `background` and end at `colour`.
fn ramp(background: Rgb, colour: Rgb, length: usize) -> impl Iterator<Item = Rgb> {
    (1..=length).map(move |step| mix(background, colour, step as f64 / length as f64))
}

fn distinct_colours(theme: &ThemeColours) -> Vec<Rgb> {
    theme.distinct.iter().copied().map(rgb).collect()
}

/// The colours that a theme gives to the states of a rule, or to ages or trails, from state 1 up.
fn state_colours(theme: &ThemeColours, colouring: Colouring, rule: &Rule) -> Vec<Rgb> {
    let states = usize::from(rule.states());
    let live = std::iter::once(rgb(theme.live));
    // The states of a cyclic rule, whose soups hold every state, look better as a gradient.
    let suits_distinct_colours =
        states <= FEW_STATES || (rule.soup_states() == 2 && states <= theme.distinct.len() + 1);
    match colouring {
        Colouring::Age => gradient(theme.age, MAX_AGE.into()).collect(),
        Colouring::Trails => {
            let fade = |colour| mix(colour, rgb(theme.background), TRAIL_FADE);
            live.chain(gradient(theme.trail, TRAIL_FRAMES.into()).map(fade)).collect()
        }
        // A pattern in a two-state rule can also have walls, which get the accent colour.
        _ if states == 2 => vec![rgb(theme.live), rgb(theme.accent)],
        _ if rule.decays() => live.chain(gradient(theme.decay, states - 2)).collect(),
        _ if suits_distinct_colours => distinct_colours(theme),
        _ => gradient(theme.cyclic, states - 1).collect(),
    }
}

/// The indexed colours of one picture or animation.
pub(crate) struct Palette {
    colours: Vec<Rgb>,
    /// The number of entries in the ramp of each state.
    ramp_length: usize,
    /// For each state, the last entry of its ramp, which is its full colour.
    state_indices: [ColourIndex; 256],
}

impl Palette {
    /// A palette for the states of a rule, or for ages or trails.
    pub(crate) fn new(options: &RenderOptions, rule: &Rule) -> Self {
        if options.own_colours
            && options.colouring == Colouring::State
            && let Some([background, state_colours @ ..]) = rule.colours()
        {
            let [red, green, blue] = *background;
            let is_dark = u32::from(red) + u32::from(green) + u32::from(blue) < MID_GREY_SUM;
            let mut theme = if is_dark { DARK } else { LIGHT };
            theme.background = u32::from_be_bytes([0, red, green, blue]);
            return Self::from_state_colours(&theme, state_colours);
        }
        let theme = ThemeColours::of(options.theme);
        Self::from_state_colours(theme, &state_colours(theme, options.colouring, rule))
    }

    /// A palette for a downsampled pattern, whose states 1 to 255 are densities. Even state 1 is clearly visible.
    pub(crate) fn for_densities(options: &RenderOptions) -> Self {
        let theme = ThemeColours::of(options.theme);
        let colours: Vec<_> = gradient(&[theme.decay[0], theme.live], u8::MAX.into()).collect();
        Self::from_state_colours(theme, &colours)
    }

    /// A palette whose states are easy to tell apart, for the lines of a plot.
    pub(crate) fn for_plot(options: &RenderOptions) -> Self {
        let theme = ThemeColours::of(options.theme);
        Self::from_state_colours(theme, &distinct_colours(theme))
    }

    /// `state_colours` starts at state 1. States beyond its end get its last colour.
    fn from_state_colours(theme: &ThemeColours, state_colours: &[Rgb]) -> Self {
        let background = rgb(theme.background);
        let mut colours = vec![background];
        colours.extend(ramp(background, rgb(theme.text), TEXT.into()));
        colours.extend(ramp(background, rgb(theme.accent), (ACCENT - TEXT).into()));
        for shade in gradient(theme.cube, CUBE_SHADES) {
            for depth in 0..CUBE_DEPTHS {
                colours.push(mix(shade, background, MAX_DEPTH_FADE * depth as f64 / CUBE_DEPTHS as f64));
            }
        }

        // If there are more colours than entries, consecutive states share a ramp.
        let colour_count = state_colours.len();
        let ramp_count = colour_count.min(STATE_ENTRIES);
        let ramp_length = (STATE_ENTRIES / ramp_count).min(MAX_RAMP_LENGTH);
        for ramp_index in 0..ramp_count {
            colours.extend(ramp(
                background,
                state_colours[ramp_index * colour_count / ramp_count],
                ramp_length,
            ));
        }
        let mut state_indices = [BACKGROUND; 256];
        for (state, index) in state_indices.iter_mut().enumerate().skip(1) {
            let ramp_index = (state - 1).min(colour_count - 1) * ramp_count / colour_count;
            *index = (FIRST_STATE_INDEX + (ramp_index + 1) * ramp_length - 1) as ColourIndex;
        }
        Self { colours, ramp_length, state_indices }
    }

    /// The red, green and blue bytes of all 256 entries, as GIF and PNG store them. Unused entries are black.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.colours.concat();
        bytes.resize(3 * 256, 0);
        bytes
    }

    pub(crate) fn colour(&self, index: ColourIndex) -> Rgb {
        self.colours[usize::from(index)]
    }

    /// A colour as `#rrggbb`, for CSS and SVG.
    pub(crate) fn hex(&self, index: ColourIndex) -> String {
        let [red, green, blue] = self.colour(index);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    #[inline]
    pub(crate) fn state_index(&self, state: u8) -> ColourIndex {
        self.state_indices[usize::from(state)]
    }

    /// The colour of a dot in which the fraction `density` of the cells is alive.
    pub(crate) fn density_index(&self, state: u8, density: f64) -> ColourIndex {
        self.state_index(state)
            - (MAX_DENSITY_FADE * (1.0 - density) * self.ramp_length as f64) as ColourIndex
    }

    /// The colour of a cube. `depth` runs from 0 for the nearest cube to 1 for the farthest.
    pub(crate) fn cube_index(shade: usize, depth: f64) -> ColourIndex {
        let depth_step = ((depth * CUBE_DEPTHS as f64) as usize).min(CUBE_DEPTHS - 1);
        (FIRST_CUBE_INDEX + shade * CUBE_DEPTHS + depth_step) as ColourIndex
    }

    /// The entry that is closest to `colour` in RGB space.
    pub(crate) fn nearest_index(&self, colour: Rgb) -> ColourIndex {
        let squared_distance = |other: &Rgb| {
            (0..3).map(|channel| u32::from(other[channel].abs_diff(colour[channel])).pow(2)).sum::<u32>()
        };
        let nearest = self.colours.iter().enumerate().min_by_key(|(_, other)| squared_distance(other));
        nearest.map_or(BACKGROUND, |(index, _)| index as ColourIndex)
    }
}
