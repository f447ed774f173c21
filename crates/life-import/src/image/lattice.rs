//! Finds the squares of an image that are its cells.
//!
//! Equal columns of pixels are grouped into *bands*, and so are equal rows. Thin bands of one colour at even
//! distances are grid lines. Without grid lines, the side of a cell is the greatest common divisor of the bands.

use std::ops::Range;

use life_core::format::{ReadErrorKind, Warning, WarningKind};
use num_integer::gcd;

use super::pixels::{Colour, Pixels};

/// In an image of two colours, a row of live or dead cells could pass for a grid line between smaller cells.
const MIN_TWO_COLOUR_CELL_PX: usize = 5;

/// There a cell must also be this many times as wide as a line, or the margin around a block could pass for lines.
const MIN_TWO_COLOUR_CELL_LINES: usize = 3;

/// An image whose shapes are more solid than this is unlikely to have a pixel for each cell.
const MAX_SOLID_PERCENT: usize = 75;

/// With fewer bands than this, a common divisor may be a coincidence: a block looks like one large cell.
const MIN_CONVINCING_BANDS: usize = 10;

/// An unconvincing divisor below this is taken for a coincidence in an image with a pixel for each cell.
const MIN_ENLARGED_CELL_PX: usize = 4;

/// The columns and the rows of pixels that each cell covers.
struct Lattice {
    spans: [Vec<Range<usize>>; 2],
    line_colour: Option<Colour>,
}

/// Neighbouring columns, or rows, that are equal.
struct Band {
    span: Range<usize>,
    /// The colour of all its pixels, if they have only one.
    colour: Option<Colour>,
}

fn not_a_pattern(cause: &str) -> ReadErrorKind {
    ReadErrorKind::Format(format!(
        "cannot find the cells in this image: {cause}; it must show one board of equal squares in two colours, \
         with no caption or shading"
    ))
}

/// The colour of each cell, and that of the grid lines if there are any.
pub(super) fn find_cells(
    pixels: &Pixels,
    warnings: &mut Vec<Warning>,
) -> Result<(Pixels, Option<Colour>), ReadErrorKind> {
    // Two states and the grid lines.
    let palette = pixels.palette(4);
    if palette.len() == 4 {
        return Err(not_a_pattern("it has more than three colours"));
    }
    let with_lines = |pixels: &Pixels| {
        let bands = [column_bands(pixels), row_bands(pixels)];
        palette.iter().find_map(|&colour| between_lines(&bands, colour, palette.len() == 2))
    };
    if let Some(lattice) = with_lines(pixels) {
        return lattice.sample(pixels);
    }
    // Grid lines stop at a margin. One cell inside a margin is more likely a hollow shape.
    if let Some(inside) = pixels.without_margin()
        && let Some(lattice) =
            with_lines(&inside).filter(|lattice| lattice.spans.iter().all(|spans| spans.len() > 1))
    {
        return lattice.sample(&inside);
    }
    if palette.len() == 3 {
        return Err(not_a_pattern("it has three colours, and none of them draws evenly spaced grid lines"));
    }
    without_lines(pixels, warnings).sample(pixels)
}

fn column_bands(pixels: &Pixels) -> Vec<Band> {
    let top = &pixels.colours[..pixels.width];
    let mut differs_from_left = vec![false; pixels.width];
    let mut is_plain = vec![true; pixels.width];
    for row in pixels.rows() {
        for x in 0..pixels.width {
            differs_from_left[x] |= x > 0 && row[x] != row[x - 1];
            is_plain[x] &= row[x] == top[x];
        }
    }
    bands(pixels.width, |x| differs_from_left[x], |x| is_plain[x].then_some(top[x]))
}

fn row_bands(pixels: &Pixels) -> Vec<Band> {
    let row = |y: usize| &pixels.colours[y * pixels.width..][..pixels.width];
    let colour = |y| Some(row(y)[0]).filter(|first| row(y).iter().all(|colour| colour == first));
    bands(pixels.height(), |y| row(y) != row(y - 1), colour)
}

fn bands(
    length: usize,
    starts_band: impl Fn(usize) -> bool,
    colour: impl Fn(usize) -> Option<Colour>,
) -> Vec<Band> {
    let mut start = 0;
    let ends = (1..length).filter(|&at| starts_band(at)).chain([length]);
    ends.map(|end| Band { colour: colour(start), span: std::mem::replace(&mut start, end)..end }).collect()
}

/// The lattice whose grid lines have this colour, if there are such lines around cells of one size.
fn between_lines(bands: &[Vec<Band>; 2], colour: Colour, has_two_colours: bool) -> Option<Lattice> {
    let is_line = |band: &&Band| band.colour == Some(colour);
    let thickness = bands.iter().flatten().filter(is_line).map(|line| line.span.len()).max()?;
    let alternates =
        |bands: &Vec<Band>| bands.windows(2).all(|pair| is_line(&&pair[0]) != is_line(&&pair[1]));
    let spans = bands.each_ref().map(|bands| {
        bands.iter().filter(|band| !is_line(band)).map(|band| band.span.clone()).collect::<Vec<_>>()
    });
    let sides = || spans.iter().flatten().map(Range::len);
    let smallest = sides().min()?;
    // A cell at the edge of the image may also take the place of a line.
    let is_even = sides().max()? <= smallest + thickness;
    let min_side = if has_two_colours {
        MIN_TWO_COLOUR_CELL_PX.max(MIN_TWO_COLOUR_CELL_LINES * thickness)
    } else {
        thickness
    };
    let is_lattice = is_even && smallest >= min_side && bands.iter().all(alternates);
    (is_lattice && spans.iter().all(|spans| !spans.is_empty()))
        .then_some(Lattice { spans, line_colour: Some(colour) })
}

fn without_lines(pixels: &Pixels, warnings: &mut Vec<Warning>) -> Lattice {
    let bands = [column_bands(pixels), row_bands(pixels)];
    let divisor = bands.iter().flatten().map(|band| band.span.len()).fold(0, gcd);
    // A margin need not be a whole number of cells, so the outer bands may hide the true divisor.
    let inner = bands.each_ref().map(|bands| bands.get(1..bands.len() - 1).unwrap_or_default());
    let inner_divisor = inner.iter().copied().flatten().map(|band| band.span.len()).fold(0, gcd);
    let inner_count = inner[0].len() + inner[1].len();
    let is_convincing = bands[0].len() + bands[1].len() >= MIN_CONVINCING_BANDS;
    let side = match divisor {
        _ if is_convincing && inner_count > 0 && inner_divisor >= MIN_ENLARGED_CELL_PX => inner_divisor,
        ..MIN_ENLARGED_CELL_PX if !is_convincing => 1,
        _ => divisor,
    };
    let is_doubtful = divisor > 1 && (!is_convincing || side < MIN_ENLARGED_CELL_PX)
        || side == 1 && (inner_divisor >= MIN_ENLARGED_CELL_PX || has_solid_shapes(pixels));
    if is_doubtful {
        let message =
            format!("the image does not show how large its cells are; read them as {side}x{side} pixels");
        warnings.push(Warning::new(WarningKind::Other, message));
    }
    let spans = bands.each_ref().map(|bands| {
        let length = bands.last().map_or(0, |band| band.span.end);
        let first = if bands.len() > 1 { bands[0].span.end % side } else { 0 };
        let starts = (first..length).step_by(side).filter(|&start| start + side <= length || start == first);
        starts.map(|start| start..length.min(start + side)).collect()
    });
    Lattice { spans, line_colour: None }
}

/// Whether most pixels of each colour start a 2x2 square of that colour, as in a resized image or one of round cells.
fn has_solid_shapes(pixels: &Pixels) -> bool {
    let width = pixels.width;
    let is_solid = |&colour: &Colour| {
        let is_own = |index: usize| pixels.colours.get(index) == Some(&colour);
        let own = (0..pixels.colours.len()).filter(|&index| is_own(index));
        let in_squares =
            own.clone().filter(|&index| [1, width, width + 1].iter().all(|step| is_own(index + step)));
        100 * in_squares.count() > MAX_SOLID_PERCENT * own.count()
    };
    let palette = pixels.palette(2);
    palette.len() == 2 && palette.iter().all(is_solid)
}

impl Lattice {
    /// The colours of the cells and of the lines. No cell crosses the edge of a band, so any of its pixels will do.
    fn sample(&self, pixels: &Pixels) -> Result<(Pixels, Option<Colour>), ReadErrorKind> {
        let [columns, rows] = &self.spans;
        let row_colours = |row: &Range<usize>| {
            let offset = row.start * pixels.width;
            columns.iter().map(move |column| pixels.colours[offset + column.start])
        };
        let cells = Pixels { width: columns.len(), colours: rows.iter().flat_map(row_colours).collect() };
        if cells.palette(3).len() == 3 {
            return Err(not_a_pattern("its cells have three colours"));
        }
        Ok((cells, self.line_colour))
    }
}
