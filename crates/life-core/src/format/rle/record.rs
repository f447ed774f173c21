//! Reads one RLE record: finds where it starts among prose and other records, and where it ends.

use super::decoder::Decoder;
use super::header::{Cxrle, Header, is_header, is_plain_runs, mentions_header, starts_like_header};
use super::rle3;
use crate::format::apgcode::is_apgcode;
use crate::format::error::{AtLine, ReadError, ReadErrorKind};
use crate::format::input::context::{RawRecord, ReadContext};
use crate::format::input::lines::Line;
use crate::format::notes::{CXRLE_PREFIX, RULE_FILE_PREFIX, read_hash_line, unquote};
use crate::format::{macrocell, mcell};

use crate::geometry::{Point, Rect, Size};
use crate::pattern::{Metadata, Pattern};
use crate::rule::Grid;

/// What the `#` lines before a header say.
#[derive(Default)]
struct Preamble {
    notes: Metadata,
    extension: Cxrle,
    /// The line of the last `#CXRLE` that counted.
    extension_line: Option<u64>,
    /// The grid that the first line of an RLE3 record gave.
    space: Option<Grid>,
    /// A `#r` rule, and its line.
    rule: Option<(String, u64)>,
    /// The text of a `.rule` file.
    rule_file: String,
    /// Another `#` line has come, after which Golly takes a `#CXRLE` as a comment.
    is_too_late: bool,
}

const LATE_EXTENSION: &str = "#CXRLE counts only as a record's first line, so this one is a comment";
const SKIPPED: &str =
    "skipped what looks like another pattern: only RLE whose header starts a line is read here";
const LATE_RULE: &str = "#r counts only before a record's runs, so this one is ignored";

impl Preamble {
    /// Takes in one `#` line. Gives a warning if it is a `#CXRLE` that comes too late.
    fn read(
        &mut self,
        text: &str,
        number: u64,
        is_first_record: bool,
    ) -> Result<Option<&'static str>, ReadError> {
        let Some(pairs) = text.strip_prefix(CXRLE_PREFIX) else {
            match rule_line(text) {
                Some(rule) => self.rule = Some((rule.to_owned(), number)),
                None if let Some(line) = text.strip_prefix(RULE_FILE_PREFIX) => {
                    self.rule_file.extend([line, "\n"])
                }
                None => read_hash_line(text, &mut self.notes),
            }
            self.is_too_late = true;
            return Ok(None);
        };
        if !is_first_record && self.extension_line.is_none() {
            // In a stream this is where a record starts. The lines so far trailed the one before.
            *self = Self::default();
        }
        if self.is_too_late {
            read_hash_line(text, &mut self.notes);
            return Ok(Some(LATE_EXTENSION));
        }
        self.extension.read(pairs).at(number)?;
        self.extension_line = Some(number);
        Ok(None)
    }
}

/// The rule of a line such as `#r 23/3`.
fn rule_line(text: &str) -> Option<&str> {
    text.strip_prefix("#r").filter(|rest| !rest.starts_with(char::is_lowercase)).map(str::trim)
}

/// Reads the next record that has a header, if there is one.
pub(in crate::format) fn read(
    context: &mut ReadContext<'_>,
    is_first: bool,
) -> Result<Option<Pattern>, ReadError> {
    let mut preamble = Preamble::default();
    // Where the text is known to be RLE, a broken header is an error and not prose.
    let mut among_prose = !is_first;
    while let Some(line) = context.lines.next()? {
        let (number, text) = (line.number, unquote(&line.text).trim_ascii_end());

        let warning = if !is_first && (text.starts_with("#Life 1.") || text.starts_with("!Name")) {
            Some(SKIPPED)
        } else if macrocell::is_first_line(text) {
            context.lines.step_back();
            return macrocell::read(context).map(Some);
        } else if mcell::is_first_line(text) {
            context.lines.step_back();
            return mcell::read(context).map(Some);
        } else if let Some(pairs) = rle3::first_line(text) {
            let (extension, grid) = rle3::read_pairs(pairs).at(number)?;
            preamble = Preamble {
                extension,
                extension_line: Some(number),
                space: Some(grid),
                ..Preamble::default()
            };
            None
        } else if text.starts_with('#') {
            preamble.read(text, number, is_first)?
        } else if starts_like_header(text)
            && (!among_prose || preamble.extension_line.is_some() || is_header(text))
        {
            let line = context.lines.take();
            let pattern = read_from_header(context, preamble, &line)?;
            context.lines.recycle(line);
            return Ok(Some(pattern));
        } else {
            among_prose |= !text.is_empty();
            // Prose parts a record from any `#` lines above it, such as the heading of a post.
            preamble.is_too_late &= text.is_empty();
            looks_like_pattern(text).then_some(SKIPPED)
        };
        if let Some(warning) = warning {
            context.warn(number, warning);
        }
    }
    if let Some(number) = preamble.extension_line {
        context.warn(number, "no pattern follows this line; the input may be cut short");
    } else if let Some((_, number)) = preamble.rule {
        context.warn(number, LATE_RULE);
    }
    Ok(None)
}

fn looks_like_pattern(text: &str) -> bool {
    mentions_header(text)
        || is_apgcode(text)
        || text.strip_suffix('!').is_some_and(|runs| runs.contains('o') && is_plain_runs(runs))
}

/// Reads a record of runs with no header.
pub(in crate::format) fn read_headerless(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut preamble = Preamble::default();
    while let Some(line) = context.lines.next()? {
        let (number, text) = (line.number, unquote(&line.text).trim_ascii_end());
        if text.starts_with('#') {
            if let Some(warning) = preamble.read(text, number, true)? {
                context.warn(number, warning);
            }
        } else if !text.is_empty() {
            context.lines.step_back();
            break;
        }
    }
    read_body(context, preamble, None, None)
}

fn read_from_header(
    context: &mut ReadContext<'_>,
    mut preamble: Preamble,
    line: &Line,
) -> Result<Pattern, ReadError> {
    let text = unquote(&line.text).trim_ascii_end();
    let flat = text.contains('z').then(|| rle3::without_depth(text)).flatten();
    if flat.is_some() {
        preamble.space.get_or_insert_default();
    }
    let header = Header::parse(flat.as_deref().unwrap_or(text)).at(line.number)?;

    if !header.runs.is_empty() {
        // Blanks in the place of the header keep the columns of any error right.
        let blanks = line.text.trim_ascii_end().len() - header.runs.len();
        context.lines.put_back(Line { number: line.number, text: " ".repeat(blanks) + header.runs });
    }
    read_body(context, preamble, header.size, header.rule.map(|rule| (rule, line.number)))
}

/// Where the runs start: at `Pos`, or else centred on a bounded grid if the header says they fit.
fn start(position: Option<Point>, size: Option<Size>, grid: Grid) -> Point {
    position.unwrap_or_else(|| {
        let [columns, rows, _] = grid.axes();
        let fits = |size: &Size| {
            [(columns, size.width()), (rows, size.height())]
                .iter()
                .all(|&(span, side)| span.length == 0 || side <= span.length as u64)
        };
        match grid {
            Grid::Infinite | Grid::Cube { .. } => Point::default(),
            _ => size
                .filter(fits)
                .map_or(Point::new(columns.start, rows.start), |size| size.centred().top_left()),
        }
    })
}

fn read_body(
    context: &mut ReadContext<'_>,
    preamble: Preamble,
    size: Option<Size>,
    header_rule: Option<(&str, u64)>,
) -> Result<Pattern, ReadError> {
    let Preamble { mut notes, extension, rule: mut rule_text, rule_file, space, .. } = preamble;
    // `#r` may also stand between the header and the runs, as long as no cell has been placed.
    if header_rule.is_none() && rule_text.is_none() {
        context.lines.find_ahead(|line| {
            let text = unquote(&line.text).trim_ascii_end();
            rule_text = rule_line(text).map(|rule| (rule.to_owned(), line.number));
            let is_runs = !text.is_empty() && !text.starts_with('#');
            (is_runs || rule_text.is_some()).then_some(())
        })?;
    }
    let rule_text = header_rule.or(rule_text.as_ref().map(|(text, number)| (text.as_str(), *number)));
    let rule = match rule_text {
        Some((text, number)) => context.rule_with_file(text, &rule_file, number)?,
        None if space.is_some() && !context.replaces_rule() => {
            return Err(
                ReadErrorKind::Syntax("a 3D header must name its rule".into()).at(context.lines.number())
            );
        }
        None => context.default_rule(),
    };
    let rule = match space {
        Some(cube @ Grid::Cube { .. }) => rule.with_grid_unchecked(cube),
        _ => rule,
    };
    let start = start(extension.position, size, rule.grid());
    if extension.position.is_none() && !rule.lattice().allows(start) {
        context.warn(context.lines.number(), format!("centring the pattern on its grid moves it to {start}, where cells are not as they are at 0,0; give it a #CXRLE Pos"));
    }
    let mut decoder = Decoder::new(start, size, &rule, space.is_some());

    // `#` lines since the last runs. If a header comes next they are that record's, and not this one's.
    let (mut pending, mut comments) = (Vec::new(), Vec::new());
    let (mut last_runs, mut is_closed) = (context.lines.number(), false);
    while !is_closed && let Some(line) = context.lines.next()? {
        let text = unquote(&line.text);
        if text.starts_with('#') {
            pending.push(line.clone());
        } else if starts_like_header(text)
            || text.starts_with("3D version=")
            || macrocell::is_first_line(text)
            || text.starts_with("[/code]")
            || text.starts_with("```")
        {
            context.lines.step_back();
            break;
        } else if !text.is_empty() {
            if !pending.is_empty() {
                comments.append(&mut pending);
            }
            last_runs = line.number;
            let after_end = decoder.feed(&line.text, line.text.len() - text.len()).at(line.number)?;
            is_closed = after_end.is_some();
            // `cat` joins a file with no last line end to the next one.
            if let Some(rest) = after_end.filter(|rest| !rest.is_empty()) {
                let rest = Line { number: line.number, text: rest.to_owned() };
                context.lines.put_back(rest);
            }
        }
    }
    for Line { number, text } in comments {
        match (unquote(&text), &rule_text) {
            (_, Some((_, line))) if *line == number => continue,
            (text, None) if rule_line(text).is_some() => context.warn(number, LATE_RULE),
            (text, _) if text.starts_with(CXRLE_PREFIX) => context.warn(number, LATE_EXTENSION),
            _ => {}
        }
        read_hash_line(unquote(&text), &mut notes);
    }
    let cells = decoder.finish().at(last_runs)?;
    if !is_closed {
        context.warn(last_runs, "the pattern has no closing `!`; the input may be cut short");
        pending.into_iter().rev().for_each(|line| context.lines.put_back(line));
    }
    let frame = size.and_then(|size| Rect::new(start, size));
    context.finish(RawRecord { cells, generation: extension.generation, notes, frame }, rule)
}
