//! `.mcl`, the format of Mirek Wojtowicz's MCell. It has no position: a pattern is centred on its board.
//!
//! ```text
//! #MCell 4.20
//! #GAME Generations
//! #RULE /2/3
//! #BOARD 60x40
//! #WRAP 1
//! #L BA$BA
//! ```

use std::io::Write;

use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy, space0, u64 as number};
use nom::combinator::{all_consuming, opt, value};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::items::{Item, ItemCursor, LineWrapper, STATE_LETTERS};
use super::notes::{labelled, read_comment};
use crate::cells::{Builder, Cells, Run};
use crate::geometry::{Point, Size};
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::pattern::Pattern;
use crate::rule::{Grid, Rule, Tiling};
use crate::text::excerpt;

/// In the order that they are tried in, since some start with others.
const MARKS: [&str; 8] = ["#RULE", "#GAME", "#DIV", "#D", "#BOARD", "#WRAP", "#L", "#N"];

pub(super) fn is_first_line(text: &str) -> bool {
    text.starts_with("#MCell") || text.starts_with("#MCLife")
}

/// What the lines of a file say.
#[derive(Default)]
struct File {
    game: Option<String>,
    rule: Option<(u64, String)>,
    board: Option<Size>,
    wraps: bool,
    /// The kinds of diversity that are switched on, with their lines.
    diversities: Vec<(u64, String)>,
    /// The cell data, and where each line of it starts.
    data: String,
    data_lines: Vec<(usize, u64)>,
}

pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let (mut file, mut record, mut has_started) = (File::default(), RawRecord::default(), false);
    while let Some(line) = context.lines.next()? {
        let (number, text) = (line.number, line.text.trim());
        if is_first_line(text) && std::mem::replace(&mut has_started, true) {
            context.lines.step_back();
            break;
        }
        let Some((mark, rest)) = MARKS.iter().find_map(|&mark| Some((mark, text.strip_prefix(mark)?))) else {
            continue;
        };
        let malformed = |form: &str| {
            ReadErrorKind::Syntax(format!("expected {mark} {form}, but found `{}`", excerpt(text))).at(number)
        };
        match (mark, rest.trim()) {
            ("#RULE", piece) => file.rule.get_or_insert((number, String::new())).1 += piece,
            ("#GAME", game) => file.game = Some(game.to_owned()),
            ("#DIV", text) if text.split(',').any(|field| field.trim() == "act=1") => {
                file.diversities.push((number, excerpt(text.split(',').next().unwrap_or_default())));
            }
            ("#D", _) => read_comment(rest, &mut record.notes),
            ("#BOARD", text) => file.board = Some(board(text).ok_or_else(|| malformed("WxH"))?),
            ("#WRAP", wraps @ ("0" | "1")) => file.wraps = wraps == "1",
            ("#WRAP", _) => return Err(malformed("0 or 1")),
            ("#L", piece) => {
                file.data_lines.push((file.data.len(), number));
                file.data += piece;
            }
            ("#N", "") => (file.game, file.rule) = (None, None),
            _ => {}
        }
    }
    if file.diversities.iter().any(|(_, kind)| kind == "#SYSTEM") {
        for (line, kind) in file.diversities.iter().filter(|(_, kind)| kind != "#SYSTEM") {
            context.warn(
                *line,
                format!("the diversity {kind} changes cells from outside the rule, and is not run"),
            );
        }
    }

    let (line, text) = file.rule.take().unwrap_or((1, "23/3".into()));
    let spelling = Rule::mcell_spelling(file.game.as_deref().unwrap_or("Life"), &text);
    // Whether states are only colours is a matter of the file's own rule, even if another replaces it.
    let own_rule = spelling.as_ref().ok().and_then(|spelling| spelling.parse::<Rule>().ok());
    let rule = if context.replaces_rule() {
        context.default_rule()
    } else {
        context.rule(&spelling.at(line)?, line)?
    };
    let is_line = own_rule.as_ref().is_some_and(|rule| rule.tiling() == Tiling::Line);
    let cells = file.cells(&rule, own_rule.is_some_and(|rule| rule.has_age_colours()))?;
    if let Some(bounds) = cells.bounds() {
        let centred = bounds.size().centred().top_left();
        record.cells.put_cells(
            &cells,
            Point::new(centred.x, if is_line { 0 } else { centred.y }).minus(bounds.top_left()),
        );
    }
    let grid =
        match file.board.and_then(|size| Size::new(size.width(), if is_line { 1 } else { size.height() })) {
            Some(size) if file.wraps => Grid::Torus(size),
            Some(size) => Grid::Plane(size),
            None => Grid::Infinite,
        };
    context.finish(record, rule.with_grid_unchecked(grid))
}

fn board(text: &str) -> Option<Size> {
    let parsed: IResult<_, _> =
        all_consuming(separated_pair(number, delimited(space0, one_of("xX"), space0), number)).parse(text);
    parsed.ok().and_then(|(_, (width, height))| Size::new(width, height))
}

/// A count, and a state or else the end of a row.
fn item(input: &str) -> IResult<&str, (Option<u64>, Option<u16>)> {
    let letter = |first: char, last: char| {
        satisfy(move |c| (first..=last).contains(&c)).map(move |c| c as u16 - first as u16 + 1)
    };
    let state = (opt(letter('a', 'j')), letter('A', 'X'))
        .map(|(high, low)| Some(high.unwrap_or(0) * u16::from(STATE_LETTERS) + low));
    delimited(space0, (opt(number), alt((state, value(Some(0), char('.')), value(None, char('$'))))), space0)
        .parse(input)
}

impl File {
    fn cells(&self, rule: &Rule, has_age_colours: bool) -> Result<Cells, ReadError> {
        let (mut cells, mut at, mut rest) = (Builder::default(), Point::default(), self.data.as_str());
        let line = |rest: &str| {
            let after = self.data_lines.partition_point(|&(start, _)| start <= self.data.len() - rest.len());
            after.checked_sub(1).map_or(1, |index| self.data_lines[index].1)
        };
        while !rest.is_empty() {
            let unexpected = || {
                ReadErrorKind::Syntax(format!(
                    "expected `.`, `$` or a state from A to jO, but found `{}`",
                    excerpt(rest)
                ))
            };
            let (after, (count, state)) = item(rest).map_err(|_| unexpected().at(line(rest)))?;
            let length = count.unwrap_or(1);
            let mut take = || {
                if length > (MAX_COORDINATE - at.x.max(at.y)) as u64 {
                    return Err(ReadErrorKind::from(LimitError::Coordinate));
                }
                let Some(state) = state.map(|state| if has_age_colours { state.min(1) } else { state })
                else {
                    at = Point::new(0, at.y + length as i64);
                    return Ok(());
                };
                let run = Run {
                    start: at,
                    length,
                    state: check_state(rule, state, || format!("`{}`", &rest[..rest.len() - after.len()]))?,
                };
                at.x += length as i64;
                Ok(cells.put_run(run.start, run.length, run.state)?)
            };
            take().map_err(|fault| fault.at(line(rest)))?;
            rest = after;
        }
        cells.finish().at(line(rest))
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    let (game, rule) = pattern
        .rule()
        .in_mcell()
        .ok_or_else(|| WriteError::NotInMcell(excerpt(pattern.rule().rulestring())))?;
    writeln!(out, "#MCell 4.20\n#GAME {game}")?;
    for piece in rule.as_bytes().chunks(64) {
        writeln!(out, "#RULE {}", String::from_utf8_lossy(piece))?;
    }
    if let grid @ (Grid::Plane(size) | Grid::Torus(size)) = pattern.rule().grid() {
        // MCell draws each generation of a row under the last, so it needs some height.
        let height = if pattern.rule().tiling() == Tiling::Line { size.width() } else { size.height() };
        writeln!(out, "#BOARD {}x{height}\n#WRAP {}", size.width(), u8::from(grid.wraps()))?;
    }
    for note in labelled(&pattern.metadata) {
        writeln!(out, "{}", format!("#D {note}").trim_end())?;
    }
    let mut lines = LineWrapper::new(out, "#L ");
    let cells = pattern.cells()?;
    ItemCursor::new(cells.corner())
        .items(cells)
        .try_for_each(|(count, item)| lines.put_multistate(count, item, b'a'))?;
    if cells.bounds().is_none() {
        lines.put_multistate(1, Item::State(0), b'a')?;
    }
    Ok(lines.end_line()?)
}
