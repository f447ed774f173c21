//! A surface that writes SVG as shapes are drawn. Consecutive shapes of one colour share a `<path>` element.

use std::fmt::{Arguments, Write as _};
use std::io::{self, Write};

use super::{Surface, Vec2, text_width};
use crate::render::palette::{BACKGROUND, ColourIndex, Palette};

/// A new `<path>` is started once the data is longer than this, because some programs reject long attributes.
const MAX_PATH_BYTES: usize = 1 << 16;
/// The font size in pixels, which is also the distance from the top of a line of text to its baseline.
const FONT_SIZE: f64 = 12.0;

/// The attributes that all the shapes of one `<path>` share.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PathStyle {
    colour: ColourIndex,
    /// Whether anti-aliasing is turned off, as it is for rectangles of whole pixels.
    is_crisp: bool,
}

/// An SVG document that is being written.
pub(super) struct Svg<'a> {
    out: &'a mut dyn Write,
    /// The first write error. Nothing is written after it, and `finish` returns it.
    result: io::Result<()>,
    palette: &'a Palette,
    /// The `d` attribute of the `<path>` that has not been written yet.
    path_data: String,
    path_style: PathStyle,
}

/// Escapes text for XML and HTML. The two noncharacters that XML forbids are replaced.
pub(crate) fn escape_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => _ = write!(escaped, "&#{};", u32::from(character)),
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

impl<'a> Svg<'a> {
    /// Starts a document. `metadata` is empty, or a title followed by lines of description.
    pub(super) fn new(
        [width, height]: [usize; 2],
        palette: &'a Palette,
        metadata: &[&str],
        out: &'a mut dyn Write,
    ) -> Self {
        let path_style = PathStyle { colour: BACKGROUND, is_crisp: true };
        let mut svg = Self { out, result: Ok(()), palette, path_data: String::new(), path_style };
        svg.write_line(format_args!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        ));
        if let Some((title, description)) = metadata.split_first() {
            svg.write_line(format_args!("<title>{}</title>", escape_markup(title)));
            svg.write_line(format_args!("<desc>{}</desc>", escape_markup(&description.join("\n"))));
        }
        let fill = palette.hex(BACKGROUND);
        svg.write_line(format_args!(r#"<rect width="{width}" height="{height}" fill="{fill}"/>"#));
        svg
    }

    fn write_line(&mut self, markup: Arguments<'_>) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{markup}");
        }
    }

    /// Writes the pending `<path>`, if there is one.
    fn flush_path(&mut self) {
        let data = std::mem::take(&mut self.path_data);
        if !data.is_empty() {
            let fill = self.palette.hex(self.path_style.colour);
            let rendering = if self.path_style.is_crisp { r#" shape-rendering="crispEdges""# } else { "" };
            self.write_line(format_args!(r#"<path fill="{fill}"{rendering} d="{data}"/>"#));
        }
    }

    /// The path data to append a shape to. Starts a new `<path>` if the pending one is full or has another style.
    fn path_for(&mut self, style: PathStyle) -> &mut String {
        if style != self.path_style || self.path_data.len() > MAX_PATH_BYTES {
            self.flush_path();
            self.path_style = style;
        }
        &mut self.path_data
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.flush_path();
        self.write_line(format_args!("</svg>"));
        self.result
    }
}

impl Surface for Svg<'_> {
    fn is_scalable(&self) -> bool {
        true
    }

    fn rect(&mut self, [left, top, width, height]: [i64; 4], colour: ColourIndex) {
        let path = self.path_for(PathStyle { colour, is_crisp: true });
        _ = write!(path, "M{left} {top}h{width}v{height}h-{width}z");
    }

    fn polygon(&mut self, corners: &[Vec2], colour: ColourIndex) {
        let path = self.path_for(PathStyle { colour, is_crisp: false });
        for (index, corner) in corners.iter().enumerate() {
            // Two decimal places keep the file small.
            let [x, y] = corner.map(|coordinate| (coordinate * 100.0).round() / 100.0);
            _ = write!(path, "{}{x} {y}", if index == 0 { 'M' } else { ' ' });
        }
        path.push('z');
    }

    fn text(&mut self, [left, top]: Vec2, text: &str, colour: ColourIndex) {
        self.flush_path();
        // `textLength` keeps the layout the same whichever monospaced font the viewer has.
        self.write_line(format_args!(
            r#"<text x="{left}" y="{}" textLength="{}" font-family="monospace" font-size="{FONT_SIZE}" fill="{}">{}</text>"#,
            top + FONT_SIZE,
            text_width(text),
            self.palette.hex(colour),
            escape_markup(text)
        ));
    }
}
