//! The colours of a picture. There are at most 255, so that every format can hold them exactly.
//!
//! They are *ramps* from the paper to some ink, which serve for density, for depth and for smooth edges.

use life_core::Rule;

use crate::options::{Colouring, Look, Theme};
use crate::render::frame::{AGES, TRAIL};

pub(crate) type Rgb = [u8; 3];
/// The number of a colour in the palette.
pub(crate) type Paint = u8;

pub(crate) const PAPER: Paint = 0;
pub(crate) const FAINT: Paint = 1;
pub(crate) const LINE: Paint = 2;
pub(crate) const BORDER: Paint = 4;
pub(crate) const DIM: Paint = 10;
pub(crate) const TEXT: Paint = 15;
pub(crate) const ACCENT: Paint = 23;
/// It is in no picture, and so can mean "as in the frame before".
pub(crate) const TRANSPARENT: Paint = 255;

const FIRST_CUBE: usize = 24;
/// A cube has this many shades, from its edges to its brightest face, each at several depths.
pub(crate) const SHADES: usize = 8;
const DEPTHS: usize = 6;
const FIRST_INK: usize = FIRST_CUBE + SHADES * DEPTHS;
const ROOM: usize = TRANSPARENT as usize - FIRST_INK;

/// The colours of a theme, as `0xRRGGBB`. A list is the stops of a gradient, except for `distinct`.
struct Colours {
    paper: u32,
    text: u32,
    accent: u32,
    live: u32,
    decay: &'static [u32],
    /// For states that go round, from and back to near the paper.
    ring: &'static [u32],
    age: &'static [u32],
    cube: &'static [u32],
    distinct: &'static [u32],
}

const LIGHT: Colours = Colours {
    paper: 0xffffff,
    text: 0x1f2937,
    accent: 0xdc4c1e,
    live: 0x141c30,
    decay: &[0x2f6fed, 0x7fb8f7, 0xe3effd],
    ring: &[0xffe08a, 0xf58c46, 0xc8325f, 0x6e288c, 0x2346a0, 0x1e96b4, 0xa8e4d4],
    age: &[0xf59e0b, 0xe0435a, 0x8b2fb0, 0x2b3a9e, 0x141c30],
    cube: &[0x10254f, 0x2458c4, 0x5b9cf5, 0xb9dcff],
    distinct: &[0x2563eb, 0xe5484d, 0xf0a91b, 0x16a37a, 0x8e4ec6, 0x0fb5d6, 0xe668b3, 0x6b7280],
};

const DARK: Colours = Colours {
    paper: 0x0d1117,
    text: 0xdbe4ee,
    accent: 0xff9d4d,
    live: 0xc8f7ff,
    decay: &[0x29b6f6, 0x5560ea, 0x261c52],
    ring: &[0x321964, 0xa02882, 0xf56450, 0xffd76e, 0x78dcaa, 0x2896c8, 0x193c78],
    age: &[0xfff7c2, 0xffb347, 0xf2547d, 0x9b5de5, 0x3f6fe0],
    cube: &[0x08202e, 0x127a9e, 0x3cc8e0, 0xc8f7ff],
    distinct: &[0x58a6ff, 0xff6b6b, 0xffc94d, 0x3ddc97, 0xbc8cff, 0x4dd8f0, 0xff8fd0, 0x9aa4b2],
};

/// The distinct colours are Masataka Okabe and Kei Ito's. Every gradient also runs from dark to light or back.
const COLOUR_BLIND: Colours = Colours {
    paper: 0xffffff,
    text: 0x000000,
    accent: 0xd55e00,
    live: 0x00507f,
    decay: &[0xd55e00, 0xe69f00, 0xfbeec4],
    ring: &[0xfbeaa0, 0xc4b56c, 0x8a8678, 0x4c566c, 0x00224e],
    age: &[0xe69f00, 0x8a8678, 0x00224e],
    cube: &[0x00223a, 0x0072b2, 0x56b4e9, 0xc9e8fa],
    distinct: &[0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x000000],
};

fn rgb(colour: u32) -> Rgb {
    [16, 8, 0].map(|shift| (colour >> shift) as u8)
}

pub(crate) fn mix(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round() as u8
    })
}

/// So many colours, evenly along a gradient from its first stop to its last.
fn gradient(stops: &[u32], count: usize) -> impl Iterator<Item = Rgb> {
    (0..count).map(move |index| {
        let place = index as f64 * (stops.len() - 1) as f64 / (count - 1).max(1) as f64;
        let before = (place as usize).min(stops.len() - 2);
        mix(rgb(stops[before]), rgb(stops[before + 1]), place - before as f64)
    })
}

pub(crate) struct Palette {
    colours: Vec<Rgb>,
    /// The length of each ink's ramp.
    levels: usize,
    /// For each state, the full strength of its ink.
    paints: [Paint; 256],
}

impl Palette {
    /// The colours for the states of a rule, or for ages or trails.
    pub(crate) fn new(look: &Look, rule: &Rule) -> Self {
        if let Some([paper @ [red, green, blue], inks @ ..]) =
            rule.colours().filter(|_| look.own_colours && look.colouring == Colouring::State)
        {
            let theme =
                if paper.iter().map(|&channel| u32::from(channel)).sum::<u32>() < 384 { DARK } else { LIGHT };
            return Self::with_inks(
                &Colours { paper: u32::from_be_bytes([0, *red, *green, *blue]), ..theme },
                inks,
            );
        }
        let (theme, states) = (Self::theme(look), usize::from(rule.states()));
        let live = [rgb(theme.live)].into_iter();
        let inks: Vec<Rgb> = match look.colouring {
            Colouring::Age => gradient(theme.age, AGES.into()).collect(),
            Colouring::Trails => live
                .chain(gradient(theme.decay, TRAIL.into()).map(|colour| mix(colour, rgb(theme.paper), 0.45)))
                .collect(),
            // The second ink is for walls.
            _ if states == 2 => live.chain([rgb(theme.accent)]).collect(),
            _ if rule.decays() => live.chain(gradient(theme.decay, states - 2)).collect(),
            _ if states <= 4 || rule.soup_states() == 2 && states <= theme.distinct.len() + 1 => {
                theme.distinct.iter().map(|&colour| rgb(colour)).collect()
            }
            _ => gradient(theme.ring, states - 1).collect(),
        };
        Self::with_inks(theme, &inks)
    }

    /// Colours for the dots of an overview. The faintest is still plain to see.
    pub(crate) fn of_densities(look: &Look) -> Self {
        let theme = Self::theme(look);
        Self::with_inks(theme, &gradient(&[theme.decay[0], theme.live], 255).collect::<Vec<_>>())
    }

    /// Colours for lines that are to be told apart.
    pub(crate) fn distinct(look: &Look) -> Self {
        let theme = Self::theme(look);
        Self::with_inks(theme, &theme.distinct.iter().map(|&colour| rgb(colour)).collect::<Vec<_>>())
    }

    fn theme(look: &Look) -> &'static Colours {
        match look.theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
            Theme::ColourBlind => &COLOUR_BLIND,
        }
    }

    /// `inks` are for the states from 1. The last is for any higher state too.
    fn with_inks(theme: &Colours, inks: &[Rgb]) -> Self {
        let paper = rgb(theme.paper);
        let ramp = |ink: Rgb, levels: usize| {
            (1..=levels).map(move |level| mix(paper, ink, level as f64 / levels as f64))
        };
        let mut colours = vec![paper];
        colours.extend(
            ramp(rgb(theme.text), TEXT.into()).chain(ramp(rgb(theme.accent), (ACCENT - TEXT).into())),
        );
        for shade in gradient(theme.cube, SHADES) {
            colours.extend((0..DEPTHS).map(|depth| mix(shade, paper, 0.55 * depth as f64 / DEPTHS as f64)));
        }
        let kept = inks.len().min(ROOM);
        let levels = (ROOM / kept).min(32);
        colours.extend((0..kept).flat_map(|ink| ramp(inks[ink * inks.len() / kept], levels)));
        let paint = |state: usize| {
            (FIRST_INK + ((state - 1).min(inks.len() - 1) * kept / inks.len() + 1) * levels - 1) as Paint
        };
        Self {
            colours,
            levels,
            paints: std::array::from_fn(|state| if state == 0 { PAPER } else { paint(state) }),
        }
    }

    pub(crate) fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    pub(crate) fn colour(&self, paint: Paint) -> Rgb {
        self.colours[usize::from(paint)]
    }

    /// As a web page writes it.
    pub(crate) fn hex(&self, paint: Paint) -> String {
        let [red, green, blue] = self.colour(paint);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    #[inline]
    pub(crate) fn of_state(&self, state: u8) -> Paint {
        self.paints[usize::from(state)]
    }

    /// For a dot of which this share is live. The faintest is still plain to see, so that a lone glider shows.
    pub(crate) fn of_density(&self, state: u8, share: f64) -> Paint {
        self.of_state(state) - (0.44 * (1.0 - share) * self.levels as f64) as Paint
    }

    /// `depth` is from 0 for the nearest cube to 1 for the furthest.
    pub(crate) fn of_cube(shade: usize, depth: f64) -> Paint {
        (FIRST_CUBE + shade * DEPTHS + ((depth * DEPTHS as f64) as usize).min(DEPTHS - 1)) as Paint
    }

    pub(crate) fn nearest(&self, colour: Rgb) -> Paint {
        let distance = |other: &Rgb| {
            (0..3).map(|channel| u32::from(other[channel].abs_diff(colour[channel])).pow(2)).sum::<u32>()
        };
        (0..)
            .zip(&self.colours)
            .min_by_key(|(_, other)| distance(other))
            .map_or(PAPER, |(paint, _): (usize, _)| paint as Paint)
    }
}
