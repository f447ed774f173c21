//! Reads one RLE record, which may be surrounded by prose and by other records.

use super::decoder::Decoder;
use super::header::{Header, is_plain_runs, mentions_header};
use super::preamble::{LATE_CXRLE_WARNING, Preamble, parse_rule_line};
use super::rle3;
use super::truncation::{self, cut_short, is_partial_first_line};
use crate::format::apgcode::is_apgcode;
use crate::format::error::{AtLine, ReadError, ReadErrorKind};
use crate::format::input::context::{RawRecord, ReadContext, check_state};
use crate::format::input::lines::{Line, Lines};
use crate::format::syntax::notes::{CXRLE_PREFIX, ends_code_block, read_hash_line, unquote};
use crate::format::syntax::rle_header::{is_header, starts_like_header};
use crate::format::{macrocell, mcell};
use crate::geometry::{Point, Rect, Size};
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Grid, Resolver, Rule, is_rule_heading};

const SKIPPED_WARNING: &str =
    "skipped what looks like another pattern: only RLE whose header starts a line is read here";
const LATE_RULE_WARNING: &str = "#r counts only before a record's runs, so this one is ignored";

/// What comes next in a stream of RLE records.
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for every record")]
pub(in crate::format) enum Next {
    Rle(Pattern),
    /// A macrocell record, which has not been read yet.
    Macrocell,
    /// An MCell record, which has not been read yet.
    Mcell,
    EndOfInput,
}

/// Skips any prose, and reads the next record if it is RLE with a header.
pub(in crate::format) fn read(context: &mut ReadContext<'_>, is_first: bool) -> Result<Next, ReadError> {
    let mut preamble = Preamble::default();
    // Among prose, a line like `x = 5 is the place` is skipped. Elsewhere it is a malformed header.
    let mut is_among_prose = !is_first;
    let keeps_prose = context.replacement().is_some();
    while let Some(line) = context.lines.next()? {
        let number = line.number;
        let text = unquote(&line.text).trim_ascii_end();
        let is_macrocell = macrocell::is_first_line(text);
        let is_mcell = mcell::is_first_line(text);
        let rle3_pairs = rle3::first_line(text);
        if is_macrocell || is_mcell || rle3_pairs.is_some() {
            if preamble.must_be_closed {
                return Err(cut_short(number));
            }
            if keeps_prose && preamble.metadata != Metadata::default() {
                return Err(ReadErrorKind::NotReplaceable("the text above this line".into()).at(number));
            }
        }
        if is_macrocell || is_mcell {
            context.lines.step_back();
            return Ok(if is_mcell { Next::Mcell } else { Next::Macrocell });
        }
        if starts_like_header(text) && (!is_among_prose || preamble.must_be_closed || is_header(text)) {
            return read_from_header(context, preamble).map(Next::Rle);
        }
        if truncation::is_interrupted_line(text, preamble.must_be_closed) {
            return Err(cut_short(number));
        }

        if !is_first && is_rule_heading(text) {
            let text = text.to_owned();
            context.reject_late_rule_file(&text)?;
            preamble.is_past_cxrle = false;
            continue;
        }

        let is_partial = is_partial_first_line(text);
        let warning = if !is_first && (text.starts_with("#Life 1.") || text.starts_with("!Name")) {
            Ok(Some(SKIPPED_WARNING))
        } else if let Some(pairs) = rle3_pairs {
            Preamble::for_rle3(pairs, number).map(|started| {
                preamble = started;
                None
            })
        } else if text.starts_with('#') {
            preamble.read(text, number, is_first)
        } else {
            is_among_prose |= !text.is_empty();
            if keeps_prose && !text.is_empty() {
                preamble.metadata.add_comment(text);
            }
            // Prose separates a record from any `#` lines above it, such as the heading of a forum post.
            preamble.is_past_cxrle &= text.is_empty();
            Ok(looks_like_pattern(text).then_some(SKIPPED_WARNING))
        };
        match warning {
            Ok(None) => {}
            Ok(Some(warning)) => context.warn(number, warning),
            Err(error) => {
                let text = text.to_owned();
                return Err(truncation::diagnose(error, &text, &mut context.lines));
            }
        }
        if is_partial && truncation::is_at_end_of_record(&mut context.lines)? {
            return Err(cut_short(number));
        }
    }
    if preamble.must_be_closed {
        return Err(cut_short(context.lines.number()));
    }
    if let Some((_, number)) = preamble.rule {
        context.warn(number, LATE_RULE_WARNING);
    }
    Ok(Next::EndOfInput)
}

fn looks_like_pattern(text: &str) -> bool {
    mentions_header(text)
        || is_apgcode(text)
        || text.strip_suffix('!').is_some_and(|runs| runs.contains('o') && is_plain_runs(runs))
}

/// Reads a record that has runs but no header.
pub(in crate::format) fn read_headerless(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut preamble = Preamble::default();
    while let Some(line) = context.lines.next()? {
        let number = line.number;
        let text = unquote(&line.text).trim_ascii_end();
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

/// Reads the rest of a record whose header is the line that was just read.
fn read_from_header(context: &mut ReadContext<'_>, preamble: Preamble) -> Result<Pattern, ReadError> {
    let must_be_closed = preamble.must_be_closed;
    let line = context.lines.take();
    match read_header_and_body(context, preamble, &line) {
        Err(error) if must_be_closed && error.location.line == Some(line.number) => {
            Err(truncation::diagnose(error, &line.text, &mut context.lines))
        }
        result => {
            context.lines.recycle(line);
            result
        }
    }
}

fn read_header_and_body(
    context: &mut ReadContext<'_>,
    mut preamble: Preamble,
    line: &Line,
) -> Result<Pattern, ReadError> {
    let text = unquote(&line.text).trim_ascii_end();
    let without_depth = if text.contains('z') { rle3::without_depth(text) } else { None };
    if without_depth.is_some() {
        preamble.grid_3d.get_or_insert_default();
    }
    let header = Header::parse(without_depth.as_deref().unwrap_or(text)).at(line.number)?;
    if !header.runs.is_empty() {
        // The header is replaced by spaces, so that errors in the runs report the right column.
        let spaces = line.text.trim_ascii_end().len() - header.runs.len();
        context.lines.put_back(Line { number: line.number, text: " ".repeat(spaces) + header.runs });
    }
    read_body(context, preamble, header.size, header.rule.map(|rule| (rule, line.number)))
}

/// Reads the runs and builds the pattern. `header_rule` is the rule in the header, with its line number.
fn read_body(
    context: &mut ReadContext<'_>,
    mut preamble: Preamble,
    size: Option<Size>,
    header_rule: Option<(&str, u64)>,
) -> Result<Pattern, ReadError> {
    if header_rule.is_none() && preamble.rule.is_none() {
        preamble.rule = find_rule_line_before_runs(&mut context.lines)?;
    }
    let rule_text = header_rule.or(preamble.rule.as_ref().map(|(text, number)| (text.as_str(), *number)));
    let rule_line = rule_text.map(|(_, number)| number);
    let rule = resolve_rule(context, rule_text, &preamble)?;

    let start = preamble.cxrle.position.unwrap_or_else(|| default_start(size, rule.grid()));
    if preamble.cxrle.position.is_none() && !rule.lattice().allows(start) {
        let message = format!(
            "centring the pattern on its grid moves it to {start}, where cells are not as they are at 0,0; \
             give it a #CXRLE Pos"
        );
        context.warn(context.lines.number(), message);
    }

    // A `@RULE` after the runs may have other states than the known rule of the same name.
    let may_be_redefined = rule_line.is_some() && context.redefinable_name().is_some();
    let checked_rule = (!may_be_redefined).then_some(&rule);
    let mut decoder = Decoder::new(start, size, checked_rule, preamble.grid_3d.is_some());
    let runs = read_runs(&mut context.lines, &mut decoder, preamble.must_be_closed)?;
    for Line { number, text } in runs.comments {
        if rule_line == Some(number) {
            continue;
        }
        let text = unquote(&text);
        if rule_line.is_none() && parse_rule_line(text).is_some() {
            context.warn(number, LATE_RULE_WARNING);
        } else if text.starts_with(CXRLE_PREFIX) {
            context.warn(number, LATE_CXRLE_WARNING);
        }
        read_hash_line(text, &mut preamble.metadata);
    }
    let highest_state = decoder.highest_state();
    let cells = decoder.finish().at(runs.last_line)?;
    let rule = if may_be_redefined { context.redefined_rule(rule)? } else { rule };
    check_state(&rule, highest_state.into(), || "a cell".into()).at(runs.last_line)?;
    if !runs.is_closed {
        context.warn(runs.last_line, "the pattern has no closing `!`; the input may be cut short");
    }
    let frame = size.and_then(|size| Rect::new(start, size));
    let record = RawRecord { cells, generation: preamble.cxrle.generation, notes: preamble.metadata, frame };
    context.finish(record, rule)
}

/// Looks ahead for a `#r` line between the header and the first runs.
fn find_rule_line_before_runs(lines: &mut Lines<'_>) -> Result<Option<(String, u64)>, ReadError> {
    let found = lines.find_ahead(|line| {
        let text = unquote(&line.text).trim_ascii_end();
        let rule = parse_rule_line(text).map(|rule| (rule.to_owned(), line.number));
        let is_runs = !text.is_empty() && !text.starts_with('#');
        (is_runs || rule.is_some()).then_some(rule)
    })?;
    Ok(found.flatten())
}

#[inline]
fn resolve_rule(
    context: &mut ReadContext<'_>,
    rule_text: Option<(&str, u64)>,
    preamble: &Preamble,
) -> Result<Rule, ReadError> {
    let rule = match rule_text {
        Some((text, number)) => {
            context.rule_with_file(text, &preamble.rule_file, number, Resolver::resolve_in_rle)?
        }
        None if preamble.grid_3d.is_some() && !context.replaces_rule() => {
            let kind = ReadErrorKind::Syntax("a 3D header must name its rule".into());
            return Err(kind.at(context.lines.number()));
        }
        None => context.default_rule(),
    };
    Ok(match preamble.grid_3d {
        Some(cube @ Grid::Cube { .. }) => rule.with_grid_unchecked(cube),
        _ => rule,
    })
}

/// The top-left cell of a record with no `Pos`. On a bounded grid the record is centred if the size in its
/// header fits, and otherwise starts at the grid's top-left cell.
fn default_start(size: Option<Size>, grid: Grid) -> Point {
    if matches!(grid, Grid::Infinite | Grid::Cube { .. }) {
        return Point::default();
    }
    let [columns, rows, _] = grid.axes();
    // An axis of length 0 is unbounded.
    let fits = |side: u64, axis_length: i64| axis_length == 0 || side <= axis_length as u64;
    match size {
        Some(size) if fits(size.width(), columns.length) && fits(size.height(), rows.length) => {
            size.centred().top_left()
        }
        _ => Point::new(columns.start, rows.start),
    }
}

/// What [`read_runs`] found besides the cells.
struct RunLines {
    /// The `#` lines among the runs.
    comments: Vec<Line>,
    /// The number of the last line of runs.
    last_line: u64,
    /// Whether the runs ended with `!`.
    is_closed: bool,
}

/// Feeds lines to `decoder` until the closing `!`, the start of another record or the end of the input.
#[inline]
fn read_runs(
    lines: &mut Lines<'_>,
    decoder: &mut Decoder<'_>,
    must_be_closed: bool,
) -> Result<RunLines, ReadError> {
    let mut runs = RunLines { comments: Vec::new(), last_line: lines.number(), is_closed: false };
    // The `#` lines since the last runs. They belong to the next record unless more runs follow.
    let mut pending = Vec::new();
    while let Some(line) = lines.next()? {
        let text = unquote(&line.text);
        if text.starts_with('#') {
            pending.push(line.clone());
        } else if starts_like_header(text)
            || text.starts_with(rle3::PREFIX)
            || macrocell::is_first_line(text)
            || ends_code_block(text)
        {
            lines.step_back();
            break;
        } else if !text.is_empty() {
            if !pending.is_empty() {
                runs.comments.append(&mut pending);
            }
            runs.last_line = line.number;
            match decoder.feed(&line.text, line.text.len() - text.len()) {
                Ok(None) => {}
                Ok(Some(rest)) => {
                    // `cat` puts the next file on this line if this file has no final newline.
                    if !rest.is_empty() {
                        let rest = Line { number: line.number, text: rest.to_owned() };
                        lines.put_back(rest);
                    }
                    runs.is_closed = true;
                    return Ok(runs);
                }
                Err(_) if must_be_closed && truncation::runs_into_next_record(text) => {
                    return Err(cut_short(line.number));
                }
                Err(kind) => return Err(kind.at(line.number)),
            }
        }
    }
    if must_be_closed {
        return Err(cut_short(runs.last_line));
    }
    for line in pending.into_iter().rev() {
        lines.put_back(line);
    }
    Ok(runs)
}
