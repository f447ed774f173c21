//! Draws a plot as text. Each character holds one or more *dots*, depending on the [`TextStyle`].

use std::io::{self, Write};

use super::axis::{Axis, X_AXIS_TITLE};
use super::series::{Sample, Series};
use crate::options::{RenderOptions, Sizing, TextStyle};

/// The width and height in characters.
const DEFAULT_SIZE: [usize; 2] = [80, 24];
const MIN_WIDTH: u64 = 40;
const MIN_HEIGHT: u64 = 8;
const MAX_SIDE: u64 = 2000;
/// The lines that are set aside before the ticks are spaced: the title, the row of population 0, and three for the
/// horizontal axis.
const RESERVED_LINES: usize = 5;
const MIN_LINES_PER_TICK: usize = 3;
/// The columns between a population label and the data: a space and the vertical axis.
const Y_AXIS_CHARS: usize = 2;

/// The characters that draw the axes.
struct AxisChars {
    vertical: char,
    vertical_tick: char,
    corner: char,
    horizontal: char,
    horizontal_tick: char,
}

const ASCII_AXES: AxisChars =
    AxisChars { vertical: '|', vertical_tick: '+', corner: '+', horizontal: '-', horizontal_tick: '+' };
const UNICODE_AXES: AxisChars =
    AxisChars {
        vertical: '│', vertical_tick: '┤', corner: '└', horizontal: '─', horizontal_tick: '┬'
    };

pub(super) fn write(
    runs: &[Series],
    title: &str,
    options: &RenderOptions,
    mut out: impl Write,
) -> io::Result<()> {
    let chart = TextChart::new(runs, options);
    writeln!(out, "{title}")?;
    for (row, masks) in chart.rasterise(runs).iter().enumerate() {
        writeln!(out, "{}", chart.format_row(row, masks).trim_end())?;
    }
    chart.write_x_axis(out)
}

/// The layout of a text plot.
struct TextChart {
    style: TextStyle,
    axis_chars: AxisChars,
    x_axis: Axis,
    y_axis: Axis,
    /// The size of the data area, in characters.
    columns: usize,
    rows: usize,
}

impl TextChart {
    fn new(runs: &[Series], options: &RenderOptions) -> Self {
        let [width, height] = match options.sizing {
            Sizing::Fit(size) => [
                size.width().clamp(MIN_WIDTH, MAX_SIDE) as usize,
                size.height().clamp(MIN_HEIGHT, MAX_SIDE) as usize,
            ],
            _ => DEFAULT_SIZE,
        };
        let free_lines = height - RESERVED_LINES;
        let y_axis = Axis::for_populations(runs, free_lines / MIN_LINES_PER_TICK);
        // Every interval gets the same whole number of lines, so that each tick falls exactly on a line.
        let intervals = (y_axis.max / y_axis.tick_interval).max(1) as usize;
        let rows = free_lines / intervals * intervals + 1;
        // The last generation label is centred on its tick, so half of it can extend beyond the data.
        let right_margin = Axis::for_generations(runs, width).max_label_chars() / 2;
        let columns = width - y_axis.max_label_chars() - Y_AXIS_CHARS - right_margin;
        let axis_chars = if options.style == TextStyle::Ascii { ASCII_AXES } else { UNICODE_AXES };
        Self {
            style: options.style,
            axis_chars,
            x_axis: Axis::for_generations(runs, columns),
            y_axis,
            columns,
            rows,
        }
    }

    /// The position of a sample, in dots from the top-left corner of the data area.
    fn dot_position(&self, sample: Sample) -> [f64; 2] {
        let [char_width, char_height] = self.style.dots_per_char();
        let x = self.x_axis.fraction(sample.generation) * (self.columns * char_width - 1) as f64;
        let y = (1.0 - self.y_axis.fraction(sample.population)) * ((self.rows - 1) * char_height) as f64;
        // A tick is drawn halfway down its character.
        [x, y + (char_height / 2) as f64]
    }

    /// Draws the curves. Returns a byte for each character of the data area, row by row, with one bit for each dot.
    fn rasterise(&self, runs: &[Series]) -> Vec<Vec<u8>> {
        let [char_width, char_height] = self.style.dots_per_char();
        let dot_bits = self.style.dot_bits();
        let mut masks = vec![vec![0; self.columns]; self.rows];
        for (from, to) in runs.iter().flat_map(Series::segments) {
            let [x0, y0] = self.dot_position(from);
            let [x1, y1] = self.dot_position(to);
            let steps = (x1 - x0).abs().max((y1 - y0).abs()).ceil().max(1.0);
            for step in 0..=steps as usize {
                let fraction = step as f64 / steps;
                let x = (x0 + (x1 - x0) * fraction).round() as usize;
                let y = (y0 + (y1 - y0) * fraction).round() as usize;
                masks[y / char_height][x / char_width] |= dot_bits[y % char_height][x % char_width];
            }
        }
        masks
    }

    /// One line of the chart: a population label if the row has a tick, the vertical axis, and the data.
    fn format_row(&self, row: usize, masks: &[u8]) -> String {
        let row_of =
            |tick: u64| ((1.0 - self.y_axis.fraction(tick)) * (self.rows - 1) as f64).round() as usize;
        let label_width = self.y_axis.max_label_chars();
        let mut line = match self.y_axis.ticks().find(|&tick| row_of(tick) == row) {
            Some(tick) => format!("{tick:>label_width$} {}", self.axis_chars.vertical_tick),
            None => format!("{:label_width$} {}", "", self.axis_chars.vertical),
        };
        line.extend(masks.iter().map(|&mask| match (mask, self.style) {
            (0, _) => ' ',
            (_, TextStyle::Ascii) => '*',
            (_, style) => style.character(mask),
        }));
        line
    }

    /// Writes three lines: the horizontal axis, its labels and its title.
    fn write_x_axis(&self, mut out: impl Write) -> io::Result<()> {
        let [char_width, _] = self.style.dots_per_char();
        let label_width = self.y_axis.max_label_chars();
        let data_left = label_width + Y_AXIS_CHARS;
        let mut axis = vec![self.axis_chars.horizontal; self.columns];
        let mut labels = String::new();
        for generation in self.x_axis.ticks() {
            let [x, _] = self.dot_position(Sample { generation, population: 0 });
            let column = x.round() as usize / char_width;
            axis[column] = self.axis_chars.horizontal_tick;
            // The label is padded on the left so that it is centred under its tick.
            let label = generation.to_string();
            let label_end = data_left + column + label.len() / 2 + 1;
            let padded_width = label_end.saturating_sub(labels.len());
            labels += &format!("{label:>padded_width$}");
        }
        writeln!(out, "{:label_width$} {}{}", "", self.axis_chars.corner, String::from_iter(axis))?;
        writeln!(out, "{labels}")?;
        let title_end = data_left + self.columns / 2 + X_AXIS_TITLE.len() / 2;
        writeln!(out, "{X_AXIS_TITLE:>title_end$}")
    }
}
