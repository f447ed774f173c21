//! A line chart of population against generation.

pub(super) mod axis;
mod image;
mod series;
mod text;

use std::io::Write;

use life_core::Pattern;
use series::{Sample, Series};

use crate::DrawError;
use crate::options::RenderOptions;
use crate::render::frame::truncate_start;
use crate::render::surface::ImageFormat;

const MAX_RUNS: usize = 1000;
/// A longer pattern name is shortened in the title.
const MAX_TITLE_NAME_CHARS: usize = 50;

/// A chart of population against generation, with one line per run. A long run takes a bounded amount of memory.
///
/// ```
/// use life_draw::{Plot, RenderOptions};
///
/// let mut plot = Plot::default();
/// plot.add(&"#CXRLE Gen=0\nx = 2, y = 2\n2o$o!".parse()?)?;
/// plot.add(&"#CXRLE Gen=1\nx = 2, y = 2\n2o$2o!".parse()?)?;
/// let mut text = Vec::new();
/// plot.write_text(&RenderOptions::default(), &mut text)?;
/// assert!(text.starts_with(b"population\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Plot {
    runs: Vec<Series>,
}

impl Plot {
    /// Adds a pattern's population to the chart.
    ///
    /// The pattern continues the last line if it has the same name and a later generation, and otherwise starts a
    /// new line.
    pub fn add(&mut self, pattern: &Pattern) -> Result<(), DrawError> {
        let too_large = || DrawError::Plot("a plot cannot show a generation or a population of 2^64 or more");
        let generation = u64::try_from(pattern.generation()).map_err(|_| too_large())?;
        let population = u64::try_from(pattern.population()).map_err(|_| too_large())?;
        let sample = Sample { generation, population };
        if let Some(run) = self.runs.last_mut()
            && run.last.generation < generation
            && run.name.as_deref() == pattern.name()
        {
            run.push(sample);
            return Ok(());
        }
        if self.runs.len() == MAX_RUNS {
            return Err(DrawError::Plot(
                "a plot can show at most 1,000 runs, and each pattern that is not a later generation of the one \
                 before starts a new run",
            ));
        }
        self.runs.push(Series::new(pattern.name(), sample));
        Ok(())
    }

    /// Writes the chart as text: 80x24 characters, unless [`Sizing::Fit`](crate::Sizing::Fit) gives a size.
    pub fn write_text(&self, options: &RenderOptions, out: impl Write) -> Result<(), DrawError> {
        Ok(text::write(&self.runs, &self.title(), options, out)?)
    }

    /// Writes the chart as an image: 800x450 pixels, unless [`Sizing::Fit`](crate::Sizing::Fit) gives a size.
    pub fn write_image(
        &self,
        options: &RenderOptions,
        format: ImageFormat,
        out: impl Write,
    ) -> Result<(), DrawError> {
        image::write(&self.runs, &self.title(), options, format, out)
    }

    fn title(&self) -> String {
        match &self.runs[..] {
            [Series { name: Some(name), .. }] => {
                format!("population of {}", truncate_start(name, MAX_TITLE_NAME_CHARS))
            }
            _ => "population".to_owned(),
        }
    }
}
