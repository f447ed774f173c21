//! Population against generation.

use std::io::Write;

use life_core::Pattern;

use crate::DrawError;
use crate::options::{Look, Sizing, Style};
use crate::output::sheet::shortened;
use crate::render::palette::{BORDER, DIM, FAINT, Palette, TEXT};
use crate::render::surface::{LETTER, Spot, Still, Surface, TEXT_HEIGHT, text_width, write_still};

/// A longer run is thinned to about this many points, keeping its peaks and troughs.
const MOST_POINTS: usize = 8192;
const MOST_RUNS: usize = 1000;
/// The runs that have a colour and a line of the key to themselves.
const NAMED_RUNS: usize = 8;

/// The populations of one or more runs. Its memory does not grow with their length.
#[derive(Default)]
pub struct Plot {
    runs: Vec<SoupSpec>,
}

struct SoupSpec {
    name: Option<String>,
    /// The least and the most populous of each batch of samples, in order, as generation and population.
    points: Vec<[u64; 2]>,
    batch: u64,
    samples: u64,
    last: [u64; 2],
}

/// The two of some points with the least and the most population, in order.
fn extremes(points: &[[u64; 2]]) -> [[u64; 2]; 2] {
    let mut ends = [points.iter().min_by_key(|point| point[1]), points.iter().max_by_key(|point| point[1])]
        .map(|end| end.copied().unwrap_or_default());
    ends.sort_unstable();
    ends
}

impl SoupSpec {
    fn add(&mut self, point: [u64; 2]) {
        match self.points.last_chunk_mut().filter(|_| !self.samples.is_multiple_of(self.batch)) {
            Some(pair @ [_, _]) => *pair = extremes(&[pair[0], pair[1], point]),
            None => {
                if self.points.len() == MOST_POINTS {
                    (self.points, self.batch) =
                        (self.points.chunks(4).flat_map(extremes).collect(), 2 * self.batch);
                }
                self.points.extend([point; 2]);
            }
        }
        (self.samples, self.last) = (self.samples + 1, point);
    }

    fn points(&self) -> impl Iterator<Item = [u64; 2]> {
        self.points.iter().copied().chain([self.last])
    }
}

/// A range of whole numbers, with ticks at round ones.
struct Axis {
    least: u64,
    most: u64,
    tick: u64,
}

impl Axis {
    /// With `is_rounded`, it goes on to the next tick.
    fn new(least: u64, most: u64, most_ticks: u64, is_rounded: bool) -> Self {
        let span = (most - least).max(1);
        let mut ticks =
            (0..20).flat_map(|power| [1, 2, 5].map(|digit| 10_u64.pow(power).saturating_mul(digit)));
        let tick = ticks.find(|&tick| span.div_ceil(tick) <= most_ticks.max(1)).unwrap_or(span);
        let most = least.saturating_add(span);
        Self {
            least,
            most: if is_rounded { most.checked_next_multiple_of(tick).unwrap_or(most) } else { most },
            tick,
        }
    }

    fn ticks(&self) -> impl Iterator<Item = u64> {
        let first = self.least.checked_next_multiple_of(self.tick);
        std::iter::successors(first, |tick| tick.checked_add(self.tick)).take_while(|&tick| tick <= self.most)
    }

    /// How far along a value is, from 0 to 1.
    fn share(&self, value: u64) -> f64 {
        (value - self.least) as f64 / (self.most - self.least).max(1) as f64
    }

    fn widest_label(&self) -> usize {
        self.most.to_string().len()
    }
}

impl Plot {
    /// Adds a point. A pattern that is not a later generation of the last starts a new line.
    pub fn add(&mut self, pattern: &Pattern) -> Result<(), DrawError> {
        let (Ok(generation), Ok(population)) =
            (pattern.generation().try_into(), pattern.population().try_into())
        else {
            return Err(DrawError::Plot(
                "a plot holds generations and populations below 2^64; life-parse --info lists any",
            ));
        };
        let point: [u64; 2] = [generation, population];
        if !self
            .runs
            .last()
            .is_some_and(|run| run.last[0] < point[0] && run.name.as_deref() == pattern.name())
        {
            if self.runs.len() == MOST_RUNS {
                return Err(DrawError::Plot(
                    "a plot holds at most 1,000 runs; life-step --every writes the generations of each",
                ));
            }
            self.runs.push(SoupSpec {
                name: pattern.name().map(str::to_owned),
                points: Vec::new(),
                batch: 1,
                samples: 0,
                last: point,
            });
        }
        self.runs.last_mut().into_iter().for_each(|run| run.add(point));
        Ok(())
    }

    /// The axes for a plot with room for so many characters across, and so many labels down.
    fn axes(&self, characters: usize, labels: usize) -> [Axis; 2] {
        let all = |field: usize| self.runs.iter().flat_map(SoupSpec::points).map(move |point| point[field]);
        let (first, last) = (all(0).min().unwrap_or(0), all(0).max().unwrap_or(0));
        let across = Axis::new(first, last, (characters / (last.to_string().len() + 6)) as u64, false);
        [across, Axis::new(0, all(1).max().unwrap_or(0), labels as u64, true)]
    }

    fn title(&self) -> String {
        match &self.runs[..] {
            [SoupSpec { name: Some(name), .. }] => format!("population of {}", shortened(name, 50)),
            _ => "population".to_owned(),
        }
    }

    /// Writes the plot in characters: 80x24 of them, unless [`Sizing::Fit`] says otherwise.
    pub fn write_text(&self, look: &Look, mut out: impl Write) -> Result<(), DrawError> {
        let [width, height] = match look.sizing {
            Sizing::Fit(size) => {
                [size.width().clamp(40, 2000) as usize, size.height().clamp(8, 2000) as usize]
            }
            _ => [80, 24],
        };
        let [_, down] = self.axes(width, (height - 5) / 3);
        // Ticks fall on whole lines if there is a whole number of lines between them.
        let intervals = (down.most / down.tick).max(1) as usize;
        let (margin, rows) = (down.widest_label(), (height - 5) / intervals * intervals + 1);
        let columns = width - margin - 2 - self.axes(width, 1)[0].widest_label() / 2;
        let [across, _] = self.axes(columns, 1);
        let bits = look.style.bits();
        let (dots_across, dots_down) = (bits[0].len(), bits.len());
        let dot = |[generation, population]: [u64; 2]| {
            [
                across.share(generation) * (columns * dots_across - 1) as f64,
                (1.0 - down.share(population)) * ((rows - 1) * dots_down) as f64 + (dots_down / 2) as f64,
            ]
        };
        let mut characters = vec![vec![0; columns]; rows];
        for run in &self.runs {
            for ([x0, y0], [x1, y1]) in run.points().map(dot).zip(run.points().skip(1).map(dot)) {
                let steps = (x1 - x0).abs().max((y1 - y0).abs()).ceil().max(1.0);
                for share in (0..=steps as usize).map(|step| step as f64 / steps) {
                    let [x, y] =
                        [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share].map(|place| place.round() as usize);
                    characters[y / dots_down][x / dots_across] |= bits[y % dots_down][x % dots_across];
                }
            }
        }

        let [upright, tick_left, corner, level, tick_down] = if look.style == Style::Ascii {
            ['|', '+', '+', '-', '+']
        } else {
            ['│', '┤', '└', '─', '┬']
        };
        let glyph = |&bits: &u8| match (bits, look.style) {
            (0, _) => ' ',
            (_, Style::Ascii) => '*',
            (_, style) => style.character(bits),
        };
        writeln!(out, "{}", self.title())?;
        for (row, characters) in characters.iter().enumerate() {
            let tick = down
                .ticks()
                .find(|&tick| ((1.0 - down.share(tick)) * (rows - 1) as f64).round() as usize == row);
            let (label, axis) = tick.map_or((String::new(), upright), |tick| (tick.to_string(), tick_left));
            writeln!(
                out,
                "{}",
                format!("{label:>margin$} {axis}{}", characters.iter().map(glyph).collect::<String>())
                    .trim_end()
            )?;
        }
        let (mut axis, mut labels) = (vec![level; columns], String::new());
        for tick in across.ticks() {
            let (column, label) = (dot([tick, 0])[0].round() as usize / dots_across, tick.to_string());
            axis[column] = tick_down;
            labels += &format!(
                "{label:>0$}",
                (margin + 2 + column + label.len() / 2 + 1).saturating_sub(labels.len())
            );
        }
        writeln!(out, "{:margin$} {corner}{}\n{labels}", "", String::from_iter(axis))?;
        Ok(writeln!(out, "{:>1$}", "generation", margin + 2 + columns / 2 + 5)?)
    }

    /// Writes the plot as an image: 800x450 pixels, unless [`Sizing::Fit`] says otherwise.
    pub fn write_image(&self, look: &Look, format: Still, out: impl Write) -> Result<(), DrawError> {
        let size = match look.sizing {
            Sizing::Fit(size) => [size.width().max(320) as f64, size.height().max(160) as f64],
            _ => [800.0, 450.0],
        };
        let (palette, title) = (Palette::distinct(look), self.title());
        write_still(format, (size, &palette, &[&title]), out, |surface| {
            self.draw(surface, size, &palette);
            Ok(())
        })
    }

    fn draw(&self, surface: &mut dyn Surface, size: Spot, palette: &Palette) {
        let [across, down] =
            self.axes(((size[0] - 100.0) / LETTER) as usize * 2 / 3, (size[1] / 55.0) as usize);
        let names: Vec<_> =
            self.runs.iter().map(|run| shortened(run.name.as_deref().unwrap_or("unnamed"), 20)).collect();
        let has_key = (2..=NAMED_RUNS).contains(&names.len());
        let key_width =
            if has_key { names.iter().map(|name| text_width(name)).fold(0.0, f64::max) + 30.0 } else { 0.0 };
        let (left, top) = (down.widest_label() as f64 * LETTER + 24.0, TEXT_HEIGHT + 28.0);
        let right = (size[0] - (across.widest_label() as f64 * LETTER / 2.0).max(key_width) - 16.0)
            .max(left + 1.0)
            .round();
        let bottom = size[1] - 2.0 * TEXT_HEIGHT - 24.0;
        let spot = |[x, y]: [u64; 2]| {
            [left + across.share(x) * (right - left), bottom - down.share(y) * (bottom - top)]
        };

        surface.text([12.0, 12.0], &self.title(), TEXT);
        surface.centred_text([(left + right) / 2.0, bottom + TEXT_HEIGHT + 14.0], "generation", TEXT);
        for tick in down.ticks() {
            let (y, label) = (spot([across.least, tick])[1].round(), tick.to_string());
            surface.rect(
                [left, y, right - left, 1.0].map(|pixels| pixels as i64),
                if tick == 0 { DIM } else { FAINT + 1 },
            );
            surface.text([left - 8.0 - text_width(&label), y - TEXT_HEIGHT / 2.0], &label, DIM);
        }
        surface.rect([left, top, 1.0, bottom - top].map(|pixels| pixels as i64), BORDER);
        for tick in across.ticks() {
            let x = spot([tick, 0])[0].round();
            surface.rect([x, bottom, 1.0, 5.0].map(|pixels| pixels as i64), DIM);
            surface.centred_text([x, bottom + 8.0], &tick.to_string(), DIM);
        }
        for (index, run) in self.runs.iter().enumerate() {
            let (paint, width) =
                (palette.of_state((index % NAMED_RUNS) as u8 + 1), if run.samples == 1 { 5.0 } else { 1.5 });
            for (from, to) in
                run.points().zip(run.points().skip(1)).filter(|(from, to)| from != to || run.samples == 1)
            {
                surface.line(spot(from), spot(to), width, paint);
            }
            if has_key {
                let y = top + index as f64 * (TEXT_HEIGHT + 4.0);
                surface.line([right + 12.0, y + 8.0], [right + 24.0, y + 8.0], 3.0, paint);
                surface.text([right + 30.0, y], &names[index], TEXT);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_lone_peak_and_the_end() {
        let mut series = SoupSpec { name: None, points: Vec::new(), batch: 1, samples: 0, last: [0; 2] };
        (0..1_000_003).for_each(|generation| {
            series.add([generation, if generation == 777_777 { 99 } else { 5 + generation % 3 }])
        });
        assert!(series.points.len() <= MOST_POINTS && series.points().is_sorted());
        assert!(
            series.points().any(|point| point == [777_777, 99])
                && series.points().last() == Some([1_000_002, 5])
        );
    }
}
