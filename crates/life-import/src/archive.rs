//! Unpacks a zip archive in memory, and sorts its files into rules and patterns as Golly does.

use std::io::{Cursor, Read};

use life_core::format::{ReadErrorKind, ReadOptions, read_rule_text};
use zip::ZipArchive;

use crate::MAX_BYTES;
use crate::error::damaged;

/// The extensions of Golly's rule files, and the heading that each kind lacks. A later kind wins.
const RULE_KINDS: [(&str, &str); 3] = [("tree", "@TREE\n"), ("table", "@TABLE\n"), ("rule", "")];

/// The extensions of the files that Golly's archives hold besides patterns and rules.
const OTHER_EXTENSIONS: [&str; 7] = ["colors", "icons", "htm", "html", "lua", "pl", "py"];

/// The extensions of files that are meant to be patterns, so that a fault in one is an error.
const PATTERN_EXTENSIONS: [&str; 23] = [
    "rle", "rle3", "mc", "cells", "lif", "life", "l", "mcl", "gz", "csv", "tsv", "txt", "json", "xlsx",
    "xls", "ods", "npy", "png", "gif", "bmp", "pbm", "pgm", "ppm",
];

/// The names of the text files that come with patterns.
const NOTES: [&str; 5] = ["readme", "license", "licence", "notes", "index"];

pub(crate) struct Member {
    /// The file's path within the archive.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Member {
    pub(crate) fn is_named_like_pattern(&self) -> bool {
        let mut stems = PATTERN_EXTENSIONS.iter().filter_map(|extension| self.stem(extension));
        stems.any(|stem| !NOTES.contains(&stem.to_lowercase().as_str()))
    }

    fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The file's name without its extension, if that is `extension`.
    fn stem(&self, extension: &str) -> Option<&str> {
        let (stem, own_extension) = self.file_name().rsplit_once('.')?;
        own_extension.eq_ignore_ascii_case(extension).then_some(stem)
    }
}

pub(crate) struct Archive {
    members: Vec<Member>,
}

impl Archive {
    /// Unpacks every file. The sizes that the archive declares are checked first, and then enforced.
    pub(crate) fn unpack(bytes: &[u8]) -> Result<Self, ReadErrorKind> {
        let too_large = || ReadErrorKind::Syntax("the file unpacks to more than the limit of 128 MiB".into());
        let unreadable = |error| damaged("zip archive or workbook", error);
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        if zip.decompressed_size().is_some_and(|size| size > MAX_BYTES.into()) {
            return Err(too_large());
        }
        let mut members = Vec::new();
        let mut room = MAX_BYTES;
        for index in 0..zip.len() {
            let file = zip.by_index(index).map_err(unreadable)?;
            let name = file.name().map_err(unreadable)?.into_owned();
            let mut bytes = Vec::new();
            file.take(room + 1).read_to_end(&mut bytes).map_err(|error| unreadable(error.into()))?;
            room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
            members.push(Member { name, bytes });
        }
        // Folders have no file name, and macOS adds a hidden file for each real one.
        members.retain(|member| !member.file_name().is_empty() && !member.file_name().starts_with('.'));
        Ok(Self { members })
    }

    pub(crate) fn file(&self, name: &str) -> Option<&[u8]> {
        self.members.iter().find(|member| member.name == name).map(|member| &member.bytes[..])
    }

    /// Makes the archive's rules available to its patterns.
    pub(crate) fn add_rule_files(&self, mut options: ReadOptions) -> Result<ReadOptions, ReadErrorKind> {
        for (extension, heading) in RULE_KINDS {
            for member in &self.members {
                let Some(name) = member.stem(extension) else { continue };
                let text = read_rule_text(&member.bytes[..]).map_err(|error| error.kind)?;
                options = options.rule_file(name, format!("{heading}{text}"));
            }
        }
        Ok(options)
    }

    /// The files that may be patterns, in the archive's order.
    pub(crate) fn into_pattern_files(mut self) -> Vec<Member> {
        let skipped = || RULE_KINDS.map(|(extension, _)| extension).into_iter().chain(OTHER_EXTENSIONS);
        self.members.retain(|member| skipped().all(|extension| member.stem(extension).is_none()));
        self.members
    }
}
