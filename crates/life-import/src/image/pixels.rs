//! A rectangle of colours.

use image::DynamicImage;

/// Red, green, blue and opacity.
pub(super) type Colour = [u8; 4];

/// The one colour that stands for every transparent pixel.
pub(super) const TRANSPARENT: Colour = [255, 255, 255, 0];

/// At least one pixel, row by row.
pub(super) struct Pixels {
    pub(super) width: usize,
    pub(super) colours: Vec<Colour>,
}

impl Pixels {
    /// `None` if the image has no pixels.
    pub(super) fn new(image: DynamicImage) -> Option<Self> {
        let image = image.into_rgba8();
        let visible = |&colour: &Colour| if colour[3] == 0 { TRANSPARENT } else { colour };
        let colours: Vec<_> = image.as_chunks().0.iter().map(visible).collect();
        (!colours.is_empty()).then_some(Self { width: image.width() as usize, colours })
    }

    pub(super) fn height(&self) -> usize {
        self.colours.len() / self.width
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Colour]> {
        self.colours.chunks_exact(self.width)
    }

    /// The rectangle inside a margin of the top-left pixel's colour. `None` if all pixels have that colour.
    pub(super) fn without_margin(&self) -> Option<Self> {
        let is_inside = |colour: &Colour| *colour != self.colours[0];
        let top = self.colours.iter().position(is_inside)? / self.width;
        let bottom = self.colours.iter().rposition(is_inside)? / self.width;
        let left = self.rows().filter_map(|row| row.iter().position(is_inside)).min()?;
        let right = self.rows().filter_map(|row| row.iter().rposition(is_inside)).max()?;
        let rows = self.rows().take(bottom + 1).skip(top);
        Some(Self {
            width: right + 1 - left,
            colours: rows.flat_map(|row| &row[left..=right]).copied().collect(),
        })
    }

    /// The different colours, in the order in which they first occur, but no more than `limit` of them.
    pub(super) fn palette(&self, limit: usize) -> Vec<Colour> {
        let mut palette = Vec::new();
        for colour in &self.colours {
            if palette.len() < limit && !palette.contains(colour) {
                palette.push(*colour);
            }
        }
        palette
    }
}
