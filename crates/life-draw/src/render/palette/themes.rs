//! The colours of each theme.

use crate::options::Theme;

/// The colours of a theme, each as `0xRRGGBB`.
pub(super) struct ThemeColours {
    pub(super) background: u32,
    pub(super) text: u32,
    /// For highlights, such as the last step of a strip.
    pub(super) accent: u32,
    pub(super) live: u32,
    /// Gradient stops for the dying states of a Generations rule. The last must stand out from the background.
    pub(super) decay: &'static [u32],
    /// Gradient stops for trails, which fade into the background.
    pub(super) trail: &'static [u32],
    /// Gradient stops for rules with many states, such as cyclic rules, where the last state leads back to 0.
    pub(super) cyclic: &'static [u32],
    /// Gradient stops for ages, from youngest to oldest.
    pub(super) age: &'static [u32],
    /// Gradient stops for cubes, from the edge colour to the brightest face.
    pub(super) cube: &'static [u32],
    /// Colours that are easy to tell apart, for unrelated states and for the lines of a plot.
    pub(super) distinct: &'static [u32],
}

impl ThemeColours {
    pub(super) fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
            Theme::ColourBlind => &COLOUR_BLIND,
        }
    }
}

pub(super) const LIGHT: ThemeColours = ThemeColours {
    background: 0xffffff,
    text: 0x1f2937,
    accent: 0xdc4c1e,
    live: 0x141c30,
    decay: &[0x2f6fed, 0x5f9ef3, 0x9cc4f5],
    trail: &[0x2f6fed, 0x7fb8f7, 0xe3effd],
    cyclic: &[0xffe08a, 0xf58c46, 0xc8325f, 0x6e288c, 0x2346a0, 0x1e96b4, 0xa8e4d4],
    age: &[0xf59e0b, 0xe0435a, 0x8b2fb0, 0x2b3a9e, 0x141c30],
    cube: &[0x10254f, 0x2458c4, 0x5b9cf5, 0xb9dcff],
    distinct: &[0x2563eb, 0xe5484d, 0xf0a91b, 0x16a37a, 0x8e4ec6, 0x0fb5d6, 0xe668b3, 0x6b7280],
};

pub(super) const DARK: ThemeColours = ThemeColours {
    background: 0x0d1117,
    text: 0xdbe4ee,
    accent: 0xff9d4d,
    live: 0xc8f7ff,
    decay: &[0x29b6f6, 0x5560ea, 0x52389c],
    trail: &[0x29b6f6, 0x5560ea, 0x261c52],
    cyclic: &[0x321964, 0xa02882, 0xf56450, 0xffd76e, 0x78dcaa, 0x2896c8, 0x193c78],
    age: &[0xfff7c2, 0xffb347, 0xf2547d, 0x9b5de5, 0x3f6fe0],
    cube: &[0x08202e, 0x127a9e, 0x3cc8e0, 0xc8f7ff],
    distinct: &[0x58a6ff, 0xff6b6b, 0xffc94d, 0x3ddc97, 0xbc8cff, 0x4dd8f0, 0xff8fd0, 0x9aa4b2],
};

/// The distinct colours are Masataka Okabe and Kei Ito's. The gradients vary in lightness as well as hue.
const COLOUR_BLIND: ThemeColours = ThemeColours {
    background: 0xffffff,
    text: 0x000000,
    accent: 0xd55e00,
    live: 0x00507f,
    decay: &[0xd55e00, 0xe69f00, 0xe3c35f],
    trail: &[0xd55e00, 0xe69f00, 0xfbeec4],
    cyclic: &[0xfbeaa0, 0xc4b56c, 0x8a8678, 0x4c566c, 0x00224e],
    age: &[0xe69f00, 0x8a8678, 0x00224e],
    cube: &[0x00223a, 0x0072b2, 0x56b4e9, 0xc9e8fa],
    distinct: &[0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x000000],
};
