//! Detects what kind of file an input is, and reads the patterns in each of its parts.

use std::io::{Cursor, Read};
use std::vec;

use life_core::Pattern;
use life_core::format::{self, FileKind, ReadError, ReadErrorKind, ReadOptions, Warning, WarningKind};

use crate::MAX_BYTES;
use crate::archive::{Archive, Member};
use crate::error::{error_within, warning_within};
use crate::image::{self, Picture};
use crate::npy::Arrays;
use crate::workbook::{self, Sheet, sheet_name};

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
    Arrays(Box<Arrays<'a>>),
    Archive(Box<OpenArchive>),
}

struct OpenArchive {
    options: ReadOptions,
    members: vec::IntoIter<Member>,
    /// The name of the current member.
    name: String,
    reader: Option<Reader<'static>>,
    /// Whether neither the name of the current member nor a record from it has shown that it is a pattern.
    may_be_stray: bool,
    has_several_members: bool,
    has_given_pattern: bool,
}

impl<'a> Reader<'a> {
    /// Creates a reader. This reads the first few bytes of a text or an array, and the whole of any other file.
    pub fn new(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        Self::open(Box::new(input), options, false)
    }

    /// Removes and returns the warnings collected since the previous call.
    pub fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        match &mut self.source {
            Source::Text(reader) => self.warnings.extend(reader.warnings()),
            Source::Arrays(arrays) => self.warnings.extend(arrays.warnings()),
            Source::Patterns(_) | Source::Archive(_) => {}
        }
        self.warnings.drain(..)
    }

    fn open(input: Box<dyn Read + 'a>, options: ReadOptions, is_member: bool) -> Result<Self, ReadError> {
        let (kind, input) = FileKind::detect(input).map_err(ReadErrorKind::from)?;
        let live = options.chosen_live_mark();
        let is_workbook = matches!(kind, FileKind::Zip | FileKind::Xls);
        let is_text = matches!(kind, FileKind::Text | FileKind::Gzip);
        if options.chosen_cells().is_some() && !is_workbook && !is_text {
            return refuse("this is an image or an array, so it has no sheets or ranges of cells");
        }
        match kind {
            FileKind::Text | FileKind::Gzip => Self::of_text(input, options),
            FileKind::Zip => Self::of_zip(&read_all(input)?, options, is_member),
            FileKind::Xls => {
                Self::of_sheets(workbook::read_xls(&read_all(input)?, sheet_name(&options))?, &options)
            }
            FileKind::Npy => {
                let source = Source::Arrays(Box::new(Arrays::new(Box::new(input), options)));
                Ok(Self { source, warnings: Vec::new() })
            }
            FileKind::Image => Self::of_picture(image::read(&read_all(input)?, live)?, options),
            FileKind::Netpbm => {
                let bytes = read_all(input)?;
                match image::read_netpbm(&bytes, live)? {
                    Some(picture) => Self::of_picture(picture, options),
                    None => Self::of_text(Cursor::new(bytes), options),
                }
            }
            FileKind::Jpeg => refuse("this is a JPEG image, which blurs the cells; save the original as PNG"),
        }
    }

    fn of_text(input: impl Read + 'a, options: ReadOptions) -> Result<Self, ReadError> {
        let source = Source::Text(Box::new(format::Reader::new(input, options)?));
        Ok(Self { source, warnings: Vec::new() })
    }

    /// The lines of the plaintext mean nothing to the user, so they are left out of messages.
    fn of_picture(
        Picture { plaintext, mut warnings, .. }: Picture,
        options: ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut reader = format::Reader::new(&plaintext[..], options)?;
        let patterns = reader.by_ref().collect::<Result<Vec<_>, _>>().map_err(|error| error.kind)?;
        warnings.extend(reader.warnings().map(|warning| Warning::new(warning.kind, warning.message)));
        Ok(Self { source: Source::Patterns(patterns.into_iter()), warnings })
    }

    fn of_sheets(sheets: Vec<Sheet>, options: &ReadOptions) -> Result<Self, ReadError> {
        let (boards, warnings) = workbook::boards(sheets, options)?;
        Ok(Self { source: Source::Patterns(boards.into_iter()), warnings })
    }

    fn of_zip(bytes: &[u8], options: ReadOptions, is_member: bool) -> Result<Self, ReadError> {
        let archive = Archive::unpack(bytes)?;
        if let Some(settings) = archive.file("xl/workbook.xml") {
            return Self::of_sheets(workbook::read_xlsx(bytes, settings, sheet_name(&options))?, &options);
        }
        if let Some(content) = archive.file("content.xml") {
            return Self::of_sheets(workbook::read_ods(bytes, content, sheet_name(&options))?, &options);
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
            may_be_stray: false,
            has_given_pattern: false,
        };
        Ok(Self { source: Source::Archive(Box::new(archive)), warnings: Vec::new() })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Pattern, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let record = match &mut self.source {
            Source::Text(reader) => return reader.next(),
            Source::Patterns(patterns) => return patterns.next().map(Ok),
            Source::Arrays(arrays) => arrays.read().transpose(),
            Source::Archive(archive) => archive.read(&mut self.warnings).transpose(),
        };
        if !matches!(record, Some(Ok(_))) {
            self.source = Source::Patterns(vec::IntoIter::default());
        }
        record
    }
}

impl OpenArchive {
    /// Reads the next pattern. A member is skipped if it is in no known format, or is faulty and not named like a pattern.
    fn read(&mut self, warnings: &mut Vec<Warning>) -> Result<Option<Pattern>, ReadError> {
        loop {
            let record = if let Some(reader) = &mut self.reader {
                let record = reader.next().transpose();
                warnings.extend(reader.warnings().map(|warning| warning_within(warning, &self.name)));
                record
            } else if let Some(member) = self.members.next() {
                self.may_be_stray = !member.is_named_like_pattern();
                self.name = member.name;
                match Reader::open(Box::new(Cursor::new(member.bytes)), self.options.clone(), true) {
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
                Ok(Some(mut pattern)) => {
                    (self.has_given_pattern, self.may_be_stray) = (true, false);
                    if self.has_several_members && pattern.name().is_none() {
                        pattern.set_name(&self.name);
                    }
                    return Ok(Some(pattern));
                }
                Ok(None) => {}
                Err(ReadError { location, kind })
                    if self.may_be_stray || matches!(kind, ReadErrorKind::Format(_)) =>
                {
                    warnings.push(Warning {
                        location,
                        ..Warning::new(WarningKind::Other, format!("skipped: {kind}"))
                    });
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
