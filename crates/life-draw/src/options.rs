//! All the choices about how a picture looks.

use std::num::NonZeroU32;

use life_core::{Rect, Size};

/// How a picture looks. An output passes over what does not apply to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Look {
    /// The cells to show, in place of all that the pattern or the run covers.
    pub view: Option<Rect>,
    /// Whether the view moves to keep the pattern in its middle.
    pub follow: bool,
    /// How large the picture is.
    pub sizing: Sizing,
    /// The characters of a text picture.
    pub style: Style,
    /// The colours.
    pub theme: Theme,
    /// Whether a rule that comes with colours is drawn in those.
    pub own_colours: bool,
    /// What the colour of a cell says.
    pub colouring: Colouring,
    /// Whether dead cells are outlined. With `None` they are, if cells are large enough to count.
    pub grid_lines: Option<bool>,
    /// Whether an image has the generation and the population under it.
    pub caption: bool,
    /// The degrees that a 3D pattern is turned about the upright axis.
    pub yaw: f64,
    /// The degrees that it is tipped toward the viewer.
    pub pitch: f64,
    /// The frames of an animation that are shown in a second.
    pub frame_rate: f64,
    /// The number of times that an animation plays; 0 is for ever.
    pub loops: u16,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            view: None,
            follow: false,
            sizing: Sizing::default(),
            style: Style::default(),
            theme: Theme::default(),
            own_colours: true,
            colouring: Colouring::default(),
            grid_lines: None,
            caption: false,
            yaw: 30.0,
            pitch: 25.0,
            frame_rate: 10.0,
            loops: 0,
        }
    }
}

/// How large a picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sizing {
    /// An image is of a handy size, and scaled down if it must be. Text is never scaled.
    #[default]
    Automatic,
    /// The side of a cell in an image is this many pixels.
    CellSize(NonZeroU32),
    /// The picture fits in this many pixels or characters.
    Fit(Size),
}

/// The characters to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// A character to a cell. For two states on squares, the picture is a valid `.cells` file.
    #[default]
    Ascii,
    /// Half blocks, two cells to a character, which makes them about square; or each cell's own shape.
    Blocks,
    /// Braille, eight cells to a character.
    Braille,
}

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Bright cells on near black.
    Dark,
    /// On white, in colours that differ for readers with any of the common kinds of colour blindness.
    ColourBlind,
}

/// What the colour of a cell says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// Its state.
    #[default]
    State,
    /// The number of frames for which it has been live.
    Age,
    /// Whether it is live, or how many frames ago it last was.
    Trails,
}
