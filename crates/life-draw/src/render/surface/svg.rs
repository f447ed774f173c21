//! A surface that is written out as SVG while it is drawn. Shapes of one colour in a row are one path.

use std::fmt::{Arguments, Write as _};
use std::io::{self, Write};

use super::{Spot, Surface, text_width};
use crate::render::palette::{PAPER, Paint, Palette};

/// Some programs refuse a longer attribute.
const LONGEST_PATH: usize = 1 << 16;

pub(super) struct Svg<'a> {
    out: &'a mut dyn Write,
    /// The first failure, after which nothing more is written.
    result: io::Result<()>,
    palette: &'a Palette,
    path: String,
    /// The paint of that path, and whether it is of whole pixels.
    kind: (Paint, bool),
}

/// Text that stays text in XML and HTML.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\'' => _ = write!(safe, "&#{};", u32::from(letter)),
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(letter),
        }
    }
    safe
}

impl<'a> Svg<'a> {
    pub(super) fn new(
        [width, height]: [usize; 2],
        palette: &'a Palette,
        notes: &[&str],
        out: &'a mut dyn Write,
    ) -> Self {
        let mut svg = Self { out, result: Ok(()), palette, path: String::new(), kind: (PAPER, true) };
        svg.line_of(format_args!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        ));
        if let Some((title, description)) = notes.split_first() {
            svg.line_of(format_args!(
                "<title>{}</title>\n<desc>{}</desc>",
                escaped(title),
                escaped(&description.join("\n"))
            ));
        }
        svg.line_of(format_args!(
            r#"<rect width="{width}" height="{height}" fill="{}"/>"#,
            palette.hex(PAPER)
        ));
        svg
    }

    fn line_of(&mut self, markup: Arguments<'_>) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{markup}");
        }
    }

    fn end_path(&mut self) {
        let (path, (paint, is_crisp)) = (std::mem::take(&mut self.path), self.kind);
        if !path.is_empty() {
            let edges = if is_crisp { r#" shape-rendering="crispEdges""# } else { "" };
            self.line_of(format_args!(r#"<path fill="{}"{edges} d="{path}"/>"#, self.palette.hex(paint)));
        }
    }

    fn path_of(&mut self, kind: (Paint, bool)) -> &mut String {
        if kind != self.kind || self.path.len() > LONGEST_PATH {
            self.end_path();
            self.kind = kind;
        }
        &mut self.path
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.end_path();
        self.line_of(format_args!("</svg>"));
        self.result
    }
}

impl Surface for Svg<'_> {
    fn rect(&mut self, [left, top, width, height]: [i64; 4], paint: Paint) {
        _ = write!(self.path_of((paint, true)), "M{left} {top}h{width}v{height}h-{width}z");
    }

    fn polygon(&mut self, corners: &[Spot], paint: Paint) {
        let path = self.path_of((paint, false));
        for (index, corner) in corners.iter().enumerate() {
            let [x, y] = corner.map(|place| (place * 100.0).round() / 100.0);
            _ = write!(path, "{}{x} {y}", if index == 0 { 'M' } else { ' ' });
        }
        path.push('z');
    }

    fn text(&mut self, [left, top]: Spot, text: &str, paint: Paint) {
        self.end_path();
        // The length is given, so that the layout holds in whichever font is found.
        self.line_of(format_args!(
            r#"<text x="{left}" y="{}" textLength="{}" font-family="monospace" font-size="12" fill="{}">{}</text>"#,
            top + 12.0,
            text_width(text),
            self.palette.hex(paint),
            escaped(text)
        ));
    }
}
