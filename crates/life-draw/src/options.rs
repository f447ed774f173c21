//! The options that control how a pattern is drawn.

use std::num::NonZeroU32;

use life_core::{Rect, Size};

/// The drawing options. Each output format ignores the options that do not apply to it.
///
/// ```
/// use life_draw::{RenderOptions, TextStyle};
///
/// let mut options = RenderOptions::default();
/// options.style = TextStyle::Blocks;
/// let mut text = Vec::new();
/// life_draw::write_text(&"2o$2o!".parse()?, &options, &mut text)?;
/// assert!(String::from_utf8(text)?.ends_with("██\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RenderOptions {
    /// The rectangle of the grid to draw. With `None`, the picture covers every frame whole, except as
    /// [`Sizing::Automatic`] says.
    pub view: Option<Rect>,
    /// Whether the view moves to keep the pattern centred.
    pub follow: bool,
    /// How large the picture is.
    pub sizing: Sizing,
    /// The character set of text output.
    pub style: TextStyle,
    /// The colour theme.
    pub theme: Theme,
    /// Whether the colours that a rule defines, as in a `.rule` file, take priority over the theme.
    pub own_colours: bool,
    /// What the colour of a cell represents.
    pub colouring: Colouring,
    /// Whether to draw grid lines. With `None`, they are drawn when cells are at least 8 pixels wide.
    pub grid_lines: Option<bool>,
    /// Whether an image has the generation and the population under it.
    pub caption: bool,
    /// The rotation of a 3D pattern about the vertical axis, in degrees.
    pub yaw: f64,
    /// The tilt of a 3D pattern toward the viewer, in degrees.
    pub pitch: f64,
    /// The speed of an animation, in frames per second.
    pub frame_rate: f64,
    /// The number of times that an animation plays; 0 repeats it forever.
    pub loops: u16,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            view: None,
            follow: false,
            sizing: Sizing::default(),
            style: TextStyle::default(),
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
    /// The cell size of an image is chosen to suit the pattern, and a large pattern is scaled down. Text is
    /// not scaled. Unless a view is given, an image of an infinite grid also gets a margin, and leaves out
    /// spaceships that have escaped far from the rest of the pattern.
    #[default]
    Automatic,
    /// The side of a cell in an image is this many pixels.
    CellSize(NonZeroU32),
    /// The picture fits in this many pixels or characters.
    Fit(Size),
}

/// The character set of text output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum TextStyle {
    /// One character per cell; a valid .cells file for a two-state rule on a square grid.
    #[default]
    Ascii,
    /// Half blocks, 1x2 cells per character; hexagons, triangles and pentagons are drawn as their shapes.
    Blocks,
    /// Braille, 2x4 cells per character.
    Braille,
}

/// A colour theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Bright cells on near black.
    Dark,
    /// Colours that stay distinct under the common kinds of colour blindness.
    #[cfg_attr(feature = "clap", value(aliases = ["colourblind", "color-blind", "colorblind"]))]
    ColourBlind,
}

/// What the colour of a cell represents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// The cell's state.
    #[default]
    State,
    /// The number of frames for which the cell has been alive.
    Age,
    /// Whether the cell is alive, or how many frames ago it died.
    Trails,
}
