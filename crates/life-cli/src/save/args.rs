//! The `-o` flag, and what the name of its file says about the format.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use life_core::format::{FileKind, Format};

use super::output::Output;
use super::saver::Saver;
use crate::errors::usage_error;

/// File extensions that promise a format, so that no other may be written under them.
const KNOWN_EXTENSIONS: &str = "7z apng bmp bz2 cells csv docx gif gz htm html jpeg jpg json lif life mc mcl mp4 npy \
    npz ods pbm pdf pgm png pnm ppm rle rule svg table tar tgz tif tiff tree tsv webm webp xls xlsb xlsm xlsx xz \
    zip zst";

/// The extensions of each format for patterns. The first format with an extension is the one that it implies.
const PATTERN_EXTENSIONS: [(Format, &[&str]); 9] = [
    (Format::Rle, &["rle"]),
    (Format::Macrocell, &["mc"]),
    (Format::Plaintext, &["cells"]),
    (Format::Life105, &["lif", "life"]),
    (Format::Life106, &["lif", "life"]),
    (Format::Csv, &["csv"]),
    (Format::Mcell, &["mcl"]),
    (Format::Npy, &["npy"]),
    (Format::Stream, &["rle", "mc", "cells", "lif", "mcl", "csv", "npy"]),
];

/// The `-o` flag.
#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write to FILE, which is replaced only once the result is complete [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputArgs {
    /// The file that was named, unless it is `-`.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    /// The file's extension, in lower case.
    pub fn extension(&self) -> Option<String> {
        Some(self.path()?.extension()?.to_string_lossy().to_lowercase())
    }

    /// The value of a flag such as `--to` that has the same name as the file's extension.
    pub fn implied<T: clap::ValueEnum>(&self) -> Option<T> {
        T::from_str(&self.extension()?, true).ok()
    }

    /// Opens the output for patterns: in the `chosen` format, or the one that the extension names, or as the stream.
    pub fn open_patterns(&self, chosen: Option<Format>) -> Result<Saver> {
        let extension = self.extension().unwrap_or_default();
        let implied =
            PATTERN_EXTENSIONS.iter().find(|(_, extensions)| extensions.contains(&extension.as_str()));
        let format = chosen.or(implied.map(|&(format, _)| format)).unwrap_or_default();
        let extensions = PATTERN_EXTENSIONS.iter().find(|&&(listed, _)| listed == format);
        let output = self.open(extensions.map_or(&[], |(_, extensions)| extensions))?;
        let mut saver = Saver::new(format, output);
        if format == Format::Npy {
            saver.prepare_array()?;
        }
        Ok(saver)
    }

    /// A usage error if the file's name promises a format that has none of these extensions.
    pub fn check_extension(&self, extensions: &[&str]) -> Result<()> {
        let is_foreign = |extension: &String| {
            KNOWN_EXTENSIONS.split(' ').any(|known| known == extension)
                && !extensions.contains(&extension.as_str())
        };
        let Some(extension) = self.extension().filter(is_foreign) else { return Ok(()) };
        let extensions = extensions.join(" or .");
        Err(usage_error(format_args!(
            "this result cannot be a .{extension} file; end the name in .{extensions}"
        )))
    }

    /// Opens the output for a format with these extensions.
    pub fn open(&self, extensions: &[&str]) -> Result<Output> {
        let Some(path) = self.path() else { return Ok(Output::standard()) };
        self.check_extension(extensions)?;
        let is_text =
            !extensions.first().is_some_and(|usual| ["png", "apng", "gif", "npy", "xlsx"].contains(usual));
        ensure!(
            !(is_text && is_imported_file(path)),
            "{} is a workbook, an archive or an image, and is not replaced by text; save under another name",
            path.display()
        );
        Output::create(path)
    }
}

fn is_imported_file(path: &Path) -> bool {
    let kind = || File::open(path).and_then(FileKind::detect).map(|(kind, _)| kind);
    path.is_file() && kind().is_ok_and(|kind| !matches!(kind, FileKind::Text | FileKind::Gzip))
}
