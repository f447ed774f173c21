//! The `--to` flag of the tools that write patterns.

use anyhow::Result;
use life_core::format::Format;

use super::args::OutputArgs;
use super::saver::Saver;

/// A format for patterns, as `--to` names it.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum PatternFormat {
    /// Golly's extended RLE, which loses nothing
    Rle,
    /// A picture in . and O
    Cells,
    /// Life 1.05: pictures in . and * at their positions
    Life105,
    /// Life 1.06: a list of coordinates
    Life106,
    /// A table of cell states, for a spreadsheet
    Csv,
    /// Golly's macrocell, a quadtree that holds patterns of any size
    Mc,
    /// MCell's format, for the rules that MCell has
    Mcl,
    /// One array of all the patterns, for numpy
    Npy,
}

impl From<PatternFormat> for Format {
    fn from(format: PatternFormat) -> Self {
        match format {
            PatternFormat::Rle => Self::Rle,
            PatternFormat::Cells => Self::Plaintext,
            PatternFormat::Life105 => Self::Life105,
            PatternFormat::Life106 => Self::Life106,
            PatternFormat::Csv => Self::Csv,
            PatternFormat::Mc => Self::Macrocell,
            PatternFormat::Mcl => Self::Mcell,
            PatternFormat::Npy => Self::Npy,
        }
    }
}

/// The `--to` and `-o` flags.
#[derive(Debug, clap::Args)]
pub struct SaveArgs {
    /// The format to write [default: from the extension of -o; otherwise rle, or mc for a very large pattern]
    #[arg(long, value_name = "FORMAT")]
    to: Option<PatternFormat>,

    #[command(flatten)]
    output: OutputArgs,
}

impl SaveArgs {
    /// Opens the output.
    pub fn open(&self) -> Result<Saver> {
        self.output.open_patterns(self.to.map(Format::from))
    }
}
