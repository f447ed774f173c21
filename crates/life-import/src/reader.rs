//! Detects what kind of file an input is, and reads the patterns in each of its parts.

use std::io::{Cursor, Read};
use std::vec;

use life_core::Pattern;
use life_core::format::{self, ReadError, ReadErrorKind, ReadOptions, WarningKind};

use crate::MAX_BYTES;
use crate::archive::{Archive, Member};
use crate::error::{ImportError, Location, Warning};
use crate::image::{self, Picture};
use crate::signature::{FileKind, SIGNATURE_BYTES};
use crate::workbook::{self, Sheet};

/// An iterator over the patterns in a file or a pipe, in any format. The iteration ends after the first error.
///
/// A pattern with no name takes that of its sheet or its file in an archive, if there are several.
pub struct Reader<'a> {
    source: Source<'a>,
    options: ReadOptions,
    warnings: Vec<Warning>,
}

enum Source<'a> {
    Text(Box<format::Reader<'a>>),
    /// The patterns of an image or a workbook.
    Patterns(vec::IntoIter<Pattern>),
    Archive(Box<OpenArchive>),
}

struct OpenArchive {
    members: vec::IntoIter<Member>,
    /// The name and the reader of the current member.
    current: Option<(String, Reader<'static>)>,
    has_several_members: bool,
    has_given_pattern: bool,
}

impl<'a> Reader<'a> {
    /// Creates a reader. This reads the first few bytes of a text, and the whole of any other file.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ImportError> {
        Self::open(Box::new(input), options, false)
    }

    /// Removes and returns the warnings collected since the previous call.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        if let Source::Text(reader) = &mut self.source {
            self.warnings.extend(reader.warnings().map(|warning| located_warning(warning, None)));
        }
        self.warnings.drain(..)
    }

    fn open(
        mut input: Box<dyn Read + 'a>,
        options: ReadOptions,
        is_member: bool,
    ) -> Result<Self, ImportError> {
        let mut bytes = Vec::new();
        input.by_ref().take(SIGNATURE_BYTES as u64).read_to_end(&mut bytes).map_err(ReadErrorKind::from)?;
        let mut reader =
            Self { source: Source::Patterns(Vec::new().into_iter()), options, warnings: Vec::new() };
        reader.source = match FileKind::of(&bytes) {
            FileKind::Zip => reader.open_zip(read_rest(input, bytes)?, is_member)?,
            FileKind::Xls => reader.open_sheets(workbook::read_xls(&read_rest(input, bytes)?)?)?,
            FileKind::Png => {
                let picture = image::read_png(&read_rest(input, bytes)?, reader.options.chosen_live_mark())?;
                reader.open_picture(picture)?
            }
            FileKind::Pbm => {
                let bytes = read_rest(input, bytes)?;
                match image::read_pbm(&bytes, reader.options.chosen_live_mark())? {
                    Some(picture) => reader.open_picture(picture)?,
                    None => reader.open_text(Cursor::new(bytes))?,
                }
            }
            FileKind::OtherImage => {
                let cause = "this is a GIF or JPEG image; of images, only PNG and PBM can be read";
                return Err(ReadErrorKind::Format(cause.into()).into());
            }
            FileKind::Text => reader.open_text(Cursor::new(bytes).chain(input))?,
        };
        Ok(reader)
    }

    fn open_text(&self, input: impl Read + 'a) -> Result<Source<'a>, ImportError> {
        let reader =
            format::Reader::new(input, self.options.clone()).map_err(|error| located(error, None))?;
        Ok(Source::Text(Box::new(reader)))
    }

    fn open_picture(&mut self, picture: Picture) -> Result<Source<'a>, ImportError> {
        let without_line = |error: ReadError| ImportError::from(error.kind);
        let mut reader =
            format::Reader::new(&picture.plaintext[..], self.options.clone()).map_err(without_line)?;
        let patterns: Vec<_> = reader.by_ref().collect::<Result<_, _>>().map_err(without_line)?;
        self.warnings.extend(picture.warnings.iter().cloned());
        self.warnings.extend(reader.warnings().map(|warning| Warning::new(warning.kind, warning.message)));
        Ok(Source::Patterns(patterns.into_iter()))
    }

    fn open_sheets(&mut self, sheets: Vec<Sheet>) -> Result<Source<'a>, ImportError> {
        let mut boards_of_sheets = Vec::new();
        for Sheet { name, table } in sheets {
            let mut reader = format::Reader::from_table(table, self.options.clone());
            let boards: Result<Vec<_>, _> = reader.by_ref().collect();
            let boards = boards.map_err(|error| located(error, Some(&name)))?;
            self.warnings.extend(reader.warnings().map(|warning| located_warning(warning, Some(&name))));
            if !boards.is_empty() {
                boards_of_sheets.push((name, boards));
            }
        }
        if boards_of_sheets.is_empty() {
            let cause = "no sheet of the workbook holds a board of 0 and 1 or of two marks; \
                         only the values of cells are read, and not their colours";
            return Err(ReadErrorKind::Format(cause.into()).into());
        }
        let has_several_sheets = boards_of_sheets.len() > 1;
        let mut patterns = Vec::new();
        for (name, mut boards) in boards_of_sheets {
            let unnamed = boards.iter_mut().filter(|board| has_several_sheets && board.name().is_none());
            unnamed.for_each(|board| board.set_name(&name));
            patterns.append(&mut boards);
        }
        Ok(Source::Patterns(patterns.into_iter()))
    }

    fn open_zip(&mut self, bytes: Vec<u8>, is_member: bool) -> Result<Source<'a>, ImportError> {
        let archive = Archive::unpack(&bytes)?;
        if archive.file("xl/workbook.xml").is_some() {
            return self.open_sheets(workbook::read_xlsx(&bytes)?);
        }
        if let Some(content) = archive.file("content.xml") {
            return self.open_sheets(workbook::read_ods(&bytes, content)?);
        }
        if archive.file("[Content_Types].xml").is_some() {
            let cause =
                "this is an Office file, but not a workbook in a format that can be read; save it as xlsx";
            return Err(ReadErrorKind::Format(cause.into()).into());
        }
        if is_member {
            return Err(ReadErrorKind::Format("an archive inside an archive is not read".into()).into());
        }
        self.options = archive.add_rule_files(self.options.clone().complete_input())?;
        let members = archive.into_pattern_files();
        Ok(Source::Archive(Box::new(OpenArchive {
            has_several_members: members.len() > 1,
            members: members.into_iter(),
            current: None,
            has_given_pattern: false,
        })))
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Pattern, ImportError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Text(reader) => Some(reader.next()?.map_err(|error| located(error, None))),
            Source::Patterns(patterns) => patterns.next().map(Ok),
            Source::Archive(archive) => {
                let record = archive.read(&self.options, &mut self.warnings).transpose();
                if !matches!(record, Some(Ok(_))) {
                    self.source = Source::Patterns(Vec::new().into_iter());
                }
                record
            }
        }
    }
}

impl OpenArchive {
    /// Reads the next pattern. A member that is in no known format, such as a page of help, is skipped.
    fn read(
        &mut self,
        options: &ReadOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Pattern>, ImportError> {
        loop {
            let (name, record) =
                match &mut self.current {
                    Some((name, reader)) => {
                        let record = reader.next();
                        warnings.extend(reader.warnings().map(|warning| Warning {
                            location: in_member(warning.location, name),
                            ..warning
                        }));
                        (name.clone(), record)
                    }
                    None => {
                        let Some(Member { name, bytes }) = self.members.next() else { return self.finish() };
                        match Reader::open(Box::new(Cursor::new(bytes)), options.clone(), true) {
                            Ok(reader) => {
                                self.current = Some((name, reader));
                                continue;
                            }
                            Err(error) => (name, Some(Err(error))),
                        }
                    }
                };
            match record {
                Some(Ok(mut pattern)) => {
                    if self.has_several_members && pattern.name().is_none() {
                        pattern.set_name(&name);
                    }
                    self.has_given_pattern = true;
                    return Ok(Some(pattern));
                }
                Some(Err(ImportError { location, kind: ReadErrorKind::Format(cause) })) => {
                    warnings.push(Warning {
                        location: in_member(location, &name),
                        message: format!("skipped: {cause}"),
                        kind: WarningKind::Other,
                    });
                }
                Some(Err(error)) => {
                    return Err(ImportError { location: in_member(error.location, &name), ..error });
                }
                None => {}
            }
            self.current = None;
        }
    }

    fn finish(&self) -> Result<Option<Pattern>, ImportError> {
        if self.has_given_pattern {
            return Ok(None);
        }
        Err(ReadErrorKind::Format("the zip archive holds no pattern".into()).into())
    }
}

/// Appends the rest of `input` to `bytes`.
fn read_rest(input: impl Read, mut bytes: Vec<u8>) -> Result<Vec<u8>, ReadErrorKind> {
    input.take(MAX_BYTES).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ReadErrorKind::Syntax(
            "the limit for a workbook, an image or an archive is 128 MiB".into(),
        ));
    }
    Ok(bytes)
}

fn located(error: ReadError, part: Option<&str>) -> ImportError {
    ImportError {
        location: Location { part: part.map(Into::into), line: Some(error.line) },
        kind: error.kind,
    }
}

fn located_warning(warning: format::Warning, part: Option<&str>) -> Warning {
    Warning {
        location: Location { part: part.map(Into::into), line: Some(warning.line) },
        message: warning.message,
        kind: warning.kind,
    }
}

fn in_member(location: Location, member: &str) -> Location {
    let part = location.part.map_or_else(|| member.to_owned(), |sheet| format!("{member}: {sheet}"));
    Location { part: Some(part), ..location }
}
