//! Draws a plot as a PNG or SVG image. Every length in this file is in pixels.

use std::io::Write;

use super::axis::{Axis, X_AXIS_TITLE};
use super::series::{Sample, Series};
use crate::DrawError;
use crate::options::{RenderOptions, Sizing};
use crate::render::frame::truncate_start;
use crate::render::palette::{BORDER, ColourIndex, DIM_TEXT, GRID_LINE, Palette, TEXT};
use crate::render::surface::{CHAR_WIDTH, ImageFormat, Surface, TEXT_HEIGHT, Vec2, text_width, write_image};

const DEFAULT_SIZE: Vec2 = [800.0, 450.0];
const MIN_WIDTH: u64 = 320;
const MIN_HEIGHT: u64 = 160;
const TITLE_POSITION: Vec2 = [12.0, 12.0];

// The space around the data area. The left and right margins are widened to fit the labels and the legend.
const LEFT_MARGIN: f64 = 24.0;
const RIGHT_MARGIN: f64 = 16.0;
const TOP_MARGIN: f64 = TEXT_HEIGHT + 28.0;
const BOTTOM_MARGIN: f64 = 2.0 * TEXT_HEIGHT + 24.0;
/// An estimate of both side margins together, for choosing the ticks before the labels are known.
const ESTIMATED_SIDE_MARGINS: f64 = 100.0;

/// The vertical axis has at most one interval for this much of the image's height.
const HEIGHT_PER_TICK: f64 = 55.0;
const TICK_LENGTH: f64 = 5.0;
/// The space between an axis and its labels.
const LABEL_GAP: f64 = 8.0;
/// The distance from the horizontal axis down to its title.
const X_TITLE_OFFSET: f64 = TEXT_HEIGHT + 14.0;

const LINE_WIDTH: f64 = 1.5;
/// The side of the square that marks a run with only one sample.
const MARKER_SIZE: f64 = 5.0;
/// The number of distinct line colours. With more runs than this, colours repeat and there is no legend.
const LINE_COLOURS: usize = 8;

// A legend entry is a short line (the swatch) and a name. Offsets are from the right edge of the data area.
const SWATCH_START: f64 = 12.0;
const SWATCH_END: f64 = 24.0;
const SWATCH_WIDTH: f64 = 3.0;
const LEGEND_NAME_OFFSET: f64 = 30.0;
const LEGEND_LINE_HEIGHT: f64 = TEXT_HEIGHT + 4.0;
const MAX_LEGEND_NAME_CHARS: usize = 20;

pub(super) fn write(
    runs: &[Series],
    title: &str,
    options: &RenderOptions,
    format: ImageFormat,
    out: impl Write,
) -> Result<(), DrawError> {
    let size = match options.sizing {
        Sizing::Fit(size) => [size.width().max(MIN_WIDTH) as f64, size.height().max(MIN_HEIGHT) as f64],
        _ => DEFAULT_SIZE,
    };
    let palette = Palette::for_plot(options);
    write_image(format, size, &palette, &[title], out, |surface| {
        let legend = legend_names(runs);
        let chart = ImageChart::new(runs, &legend, size);
        surface.text(TITLE_POSITION, title, TEXT);
        chart.draw_axes(surface);
        for (index, run) in runs.iter().enumerate() {
            let colour = palette.state_index((index % LINE_COLOURS) as u8 + 1);
            chart.draw_run(surface, run, colour);
            if let Some(name) = legend.get(index) {
                chart.draw_legend_entry(surface, index, name, colour);
            }
        }
        Ok(())
    })
}

/// The name of each run, or nothing if there is only one run or there are too many to tell apart by colour.
fn legend_names(runs: &[Series]) -> Vec<String> {
    if !(2..=LINE_COLOURS).contains(&runs.len()) {
        return Vec::new();
    }
    runs.iter()
        .map(|run| truncate_start(run.name.as_deref().unwrap_or("unnamed"), MAX_LEGEND_NAME_CHARS))
        .collect()
}

/// The axes of a plot, and the edges of its data area.
struct ImageChart {
    x_axis: Axis,
    y_axis: Axis,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl ImageChart {
    fn new(runs: &[Series], legend: &[String], [width, height]: Vec2) -> Self {
        // Labels get only two thirds of the width, which spaces the ticks more widely than in a text plot.
        let width_chars = ((width - ESTIMATED_SIDE_MARGINS) / CHAR_WIDTH) as usize;
        let x_axis = Axis::for_generations(runs, width_chars * 2 / 3);
        let y_axis = Axis::for_populations(runs, (height / HEIGHT_PER_TICK) as usize);

        let legend_width =
            legend.iter().map(|name| LEGEND_NAME_OFFSET + text_width(name)).fold(0.0, f64::max);
        let last_label_overhang = x_axis.max_label_chars() as f64 * CHAR_WIDTH / 2.0;
        let left = y_axis.max_label_chars() as f64 * CHAR_WIDTH + LEFT_MARGIN;
        let right = (width - last_label_overhang.max(legend_width) - RIGHT_MARGIN).max(left + 1.0).round();
        Self { x_axis, y_axis, left, right, top: TOP_MARGIN, bottom: height - BOTTOM_MARGIN }
    }

    fn x(&self, generation: u64) -> f64 {
        self.left + self.x_axis.fraction(generation) * (self.right - self.left)
    }

    fn y(&self, population: u64) -> f64 {
        self.bottom - self.y_axis.fraction(population) * (self.bottom - self.top)
    }

    /// Draws both axes with their labels, and a horizontal grid line at each population tick.
    fn draw_axes(&self, surface: &mut dyn Surface) {
        let Self { left, right, top, bottom, .. } = *self;
        let whole_pixels = |rect: [f64; 4]| rect.map(|pixels| pixels as i64);
        surface.centred_text([(left + right) / 2.0, bottom + X_TITLE_OFFSET], X_AXIS_TITLE, TEXT);
        for population in self.y_axis.ticks() {
            let y = self.y(population).round();
            // The line at population 0 is the horizontal axis.
            let colour = if population == 0 { DIM_TEXT } else { GRID_LINE };
            surface.rect(whole_pixels([left, y, right - left, 1.0]), colour);
            let label = population.to_string();
            surface.text([left - LABEL_GAP - text_width(&label), y - TEXT_HEIGHT / 2.0], &label, DIM_TEXT);
        }
        surface.rect(whole_pixels([left, top, 1.0, bottom - top]), BORDER);
        for generation in self.x_axis.ticks() {
            let x = self.x(generation).round();
            surface.rect(whole_pixels([x, bottom, 1.0, TICK_LENGTH]), DIM_TEXT);
            surface.centred_text([x, bottom + LABEL_GAP], &generation.to_string(), DIM_TEXT);
        }
    }

    fn draw_run(&self, surface: &mut dyn Surface, run: &Series, colour: ColourIndex) {
        let position = |sample: Sample| [self.x(sample.generation), self.y(sample.population)];
        for (from, to) in run.segments() {
            if run.sample_count == 1 {
                surface.line(position(from), position(to), MARKER_SIZE, colour);
            } else if from != to {
                surface.line(position(from), position(to), LINE_WIDTH, colour);
            }
        }
    }

    fn draw_legend_entry(&self, surface: &mut dyn Surface, index: usize, name: &str, colour: ColourIndex) {
        let top = self.top + index as f64 * LEGEND_LINE_HEIGHT;
        let middle = top + TEXT_HEIGHT / 2.0;
        surface.line(
            [self.right + SWATCH_START, middle],
            [self.right + SWATCH_END, middle],
            SWATCH_WIDTH,
            colour,
        );
        surface.text([self.right + LEGEND_NAME_OFFSET, top], name, TEXT);
    }
}
