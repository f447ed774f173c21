//! Detects what kind of file an input is, and reads the patterns in each of its parts.

use std::io::{Cursor, Read};
use std::vec;

use life_core::Pattern;
use life_core::format::{self, FileKind, ReadError, ReadErrorKind, ReadOptions, Warning, WarningKind};

use crate::MAX_BYTES;
use crate::archive::{Archive, Member};
use crate::image::{self, Picture};
use crate::workbook::{self, Sheet};

/// An iterator over the patterns in a file or a pipe, in any format. The iteration ends after the first error.
///
/// A pattern with no name takes that of its sheet or its file in an archive, if there are several.
pub struct Reader<'a> {
    source: Source<'a>,
    warnings: Vec<Warning>,
}

enum Source<'a> {
    Text(Box<format::Reader<'a>>),
    /// The patterns of an image or a workbook.
    Patterns(vec::IntoIter<Pattern>),
    Archive(Box<OpenArchive>),
}

struct OpenArchive {
    options: ReadOptions,
    members: vec::IntoIter<Member>,
    /// The name of the current member.
    name: String,
    reader: Option<Reader<'static>>,
    has_several_members: bool,
    has_given_pattern: bool,
}

impl<'a> Reader<'a> {
    /// Creates a reader. This reads the first few bytes of a text, and the whole of any other file.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        Self::open(Box::new(input), options, false)
    }

    /// Removes and returns the warnings collected since the previous call.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        if let Source::Text(reader) = &mut self.source {
            self.warnings.extend(reader.warnings());
        }
        self.warnings.drain(..)
    }

    fn open(input: Box<dyn Read + 'a>, options: ReadOptions, is_member: bool) -> Result<Self, ReadError> {
        let (kind, input) = FileKind::detect(input).map_err(ReadErrorKind::from)?;
        let live = options.chosen_live_mark();
        match kind {
            FileKind::Text | FileKind::Gzip => Self::of_text(input, options),
            FileKind::Zip => Self::of_zip(&read_all(input)?, options, is_member),
            FileKind::Xls => Self::of_sheets(workbook::read_xls(&read_all(input)?)?, options),
            FileKind::Png => Self::of_picture(image::read_png(&read_all(input)?, live)?, options),
            FileKind::Pbm => {
                let bytes = read_all(input)?;
                match image::read_pbm(&bytes, live)? {
                    Some(picture) => Self::of_picture(picture, options),
                    None => Self::of_text(Cursor::new(bytes), options),
                }
            }
            FileKind::OtherImage => {
                refuse("this is a GIF or JPEG image; of images, only PNG and PBM can be read")
            }
        }
    }

    fn of_text(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        let source = Source::Text(Box::new(format::Reader::new(input, options)?));
        Ok(Self { source, warnings: Vec::new() })
    }

    /// The lines of the plaintext mean nothing to the user, so they are left out of messages.
    fn of_picture(
        Picture { plaintext, mut warnings }: Picture,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut reader = format::Reader::new(&plaintext[..], options)?;
        let patterns = reader.by_ref().collect::<Result<Vec<_>, _>>().map_err(|error| error.kind)?;
        warnings.extend(reader.warnings().map(|warning| Warning::new(warning.kind, warning.message)));
        Ok(Self { source: Source::Patterns(patterns.into_iter()), warnings })
    }

    fn of_sheets(sheets: Vec<Sheet>, options: ReadOptions) -> Result<Self, ReadError> {
        let mut warnings = Vec::new();
        let mut boards = Vec::new();
        for Sheet { name, table } in sheets {
            let mut reader = format::Reader::from_table(table, options.clone());
            for board in &mut reader {
                boards.push((board.map_err(|error| error_within(error, &name))?, name.clone()));
            }
            warnings.extend(reader.warnings().map(|warning| warning_within(warning, &name)));
        }
        let Some((_, first_sheet)) = boards.first() else {
            return refuse(
                "no sheet of the workbook holds a board of 0 and 1 or of two marks; \
                 only the values of cells are read, and not their colours",
            );
        };
        let has_several_sheets = boards.iter().any(|(_, sheet)| sheet != first_sheet);
        let patterns =
            boards.into_iter().map(|(board, sheet)| named(board, has_several_sheets.then_some(&sheet)));
        Ok(Self { source: Source::Patterns(Vec::from_iter(patterns).into_iter()), warnings })
    }

    fn of_zip(bytes: &[u8], options: ReadOptions, is_member: bool) -> Result<Self, ReadError> {
        let archive = Archive::unpack(bytes)?;
        if archive.file("xl/workbook.xml").is_some() {
            return Self::of_sheets(workbook::read_xlsx(bytes)?, options);
        }
        if let Some(content) = archive.file("content.xml") {
            return Self::of_sheets(workbook::read_ods(bytes, content)?, options);
        }
        if archive.file("[Content_Types].xml").is_some() {
            return refuse(
                "this is an Office file, but not a workbook in a format that can be read; save it as xlsx",
            );
        }
        if is_member {
            return refuse("an archive inside an archive is not read");
        }
        let options = archive.add_rule_files(options.complete_input())?;
        let members = archive.into_pattern_files();
        let archive = OpenArchive {
            options,
            has_several_members: members.len() > 1,
            members: members.into_iter(),
            name: String::new(),
            reader: None,
            has_given_pattern: false,
        };
        Ok(Self { source: Source::Archive(Box::new(archive)), warnings: Vec::new() })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Pattern, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Text(reader) => reader.next(),
            Source::Patterns(patterns) => patterns.next().map(Ok),
            Source::Archive(archive) => {
                let record = archive.read(&mut self.warnings).transpose();
                if !matches!(record, Some(Ok(_))) {
                    self.source = Source::Patterns(vec::IntoIter::default());
                }
                record
            }
        }
    }
}

impl OpenArchive {
    /// Reads the next pattern. A member that is in no known format, such as a page of help, is skipped.
    fn read(&mut self, warnings: &mut Vec<Warning>) -> Result<Option<Pattern>, ReadError> {
        loop {
            let record = if let Some(reader) = &mut self.reader {
                let record = reader.next().transpose();
                warnings.extend(reader.warnings().map(|warning| warning_within(warning, &self.name)));
                record
            } else if let Some(Member { name, bytes }) = self.members.next() {
                self.name = name;
                match Reader::open(Box::new(Cursor::new(bytes)), self.options.clone(), true) {
                    Ok(reader) => {
                        self.reader = Some(reader);
                        continue;
                    }
                    Err(error) => Err(error),
                }
            } else if self.has_given_pattern {
                return Ok(None);
            } else {
                return refuse("the zip archive holds no pattern");
            };
            match record.map_err(|error| error_within(error, &self.name)) {
                Ok(Some(pattern)) => {
                    self.has_given_pattern = true;
                    return Ok(Some(named(pattern, self.has_several_members.then_some(&self.name))));
                }
                Ok(None) => {}
                Err(ReadError { location, kind: ReadErrorKind::Format(cause), .. }) => {
                    let mut warning = Warning::new(WarningKind::Other, format!("skipped: {cause}"));
                    warning.location = location;
                    warnings.push(warning);
                }
                Err(error) => return Err(error),
            }
            self.reader = None;
        }
    }
}

fn read_all(input: impl Read) -> Result<Vec<u8>, ReadErrorKind> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(ReadErrorKind::Syntax(
            "the limit for a workbook, an image or an archive is 128 MiB".into(),
        ));
    }
    Ok(bytes)
}

fn refuse<T>(cause: &str) -> Result<T, ReadError> {
    Err(ReadErrorKind::Format(cause.into()).into())
}

/// Gives `name` to a pattern that has none of its own.
fn named(mut pattern: Pattern, name: Option<&str>) -> Pattern {
    if let (None, Some(name)) = (pattern.name(), name) {
        pattern.set_name(name);
    }
    pattern
}

fn error_within(mut error: ReadError, part: &str) -> ReadError {
    error.location.put_within(part);
    error
}

fn warning_within(mut warning: Warning, part: &str) -> Warning {
    warning.location.put_within(part);
    warning
}
