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
use super::input::lines::{Line, Lines};
use super::syntax::items::{Item, ItemCursor, LineWrapper, STATE_LETTERS};
use super::syntax::notes::{as_comments, read_comment};
use crate::cells::{Builder, Cells};
use crate::geometry::{Point, Size};
use crate::limits::{LimitError, MAX_COORDINATE};
use crate::pattern::{Metadata, Pattern};
use crate::rule::{Grid, Rule, Tiling};
use crate::text::excerpt;

/// The tags that are read. `#DIV` must be tried before `#D`, which is a prefix of it.
const TAGS: [&str; 8] = ["#RULE", "#GAME", "#DIV", "#D", "#BOARD", "#WRAP", "#L", "#N"];

/// A long rule is written in `#RULE` lines of this many characters.
const RULE_CHARS_PER_LINE: usize = 64;

pub(super) fn is_first_line(text: &str) -> bool {
    text.starts_with("#MCell") || text.starts_with("#MCLife")
}

/// The contents of one MCell record.
#[derive(Default)]
struct McellFile {
    /// The rule's family.
    game: Option<String>,
    /// The number of the first `#RULE` line, and the text of all of them joined.
    rule: Option<(u64, String)>,
    board: Option<Size>,
    wraps: bool,
    /// The line number and name of each active "diversity", MCell's term for noise and similar effects.
    diversities: Vec<(u64, String)>,
    /// The first line that no pattern has a place for, such as `#SPEED 100`.
    unused_line: Option<Line>,
    /// The text of all the `#L` lines joined.
    runs: String,
    /// For each `#L` line, its offset in `runs` and its line number.
    run_lines: Vec<(usize, u64)>,
}

pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut record = RawRecord::default();
    let mut file = McellFile::read(&mut context.lines, &mut record.notes)?;
    file.warn_about_diversities(context);
    if let Some(line) = &file.unused_line {
        context.pass_over(line.number, || format!("the line `{}`", excerpt(&line.text)))?;
    }

    let (line, text) = file.rule.take().unwrap_or((1, "23/3".into()));
    let rulestring = Rule::rulestring_from_mcell(file.game.as_deref().unwrap_or("Life"), &text);
    // The file's own rule decides how its cells are read, even if the options replace that rule.
    let own_rule = rulestring.as_ref().ok().and_then(|rulestring| rulestring.parse::<Rule>().ok());
    let is_1d = own_rule.as_ref().is_some_and(|rule| rule.tiling() == Tiling::Line);
    let has_age_colours = own_rule.is_some_and(|rule| rule.has_age_colours());
    let rule = if context.replaces_rule() {
        context.default_rule()
    } else {
        context.rule(&rulestring.at(line)?, line)?
    };

    let cells = file.cells(&rule, has_age_colours)?;
    if let Some(bounds) = cells.bounds() {
        let centred = bounds.size().centred().top_left();
        let top_left = Point::new(centred.x, if is_1d { 0 } else { centred.y });
        record.cells.put_cells(&cells, top_left.minus(bounds.top_left()));
    }
    context.finish(record, rule.with_grid_unchecked(file.grid(is_1d)))
}

impl McellFile {
    /// Reads lines up to the next record or the end of the input. Lines with unknown tags are ignored.
    fn read(lines: &mut Lines<'_>, metadata: &mut Metadata) -> Result<Self, ReadError> {
        let mut file = Self::default();
        let mut has_started = false;
        while let Some(line) = lines.next()? {
            let number = line.number;
            let text = line.text.trim();
            if is_first_line(text) {
                if has_started {
                    lines.step_back();
                    break;
                }
                has_started = true;
            }
            let tagged = TAGS.iter().find_map(|&tag| Some((tag, text.strip_prefix(tag)?)));
            if tagged.is_none_or(|(tag, _)| tag == "#DIV") && !text.is_empty() && !is_first_line(text) {
                file.unused_line.get_or_insert_with(|| line.clone());
            }
            let Some((tag, rest)) = tagged else { continue };
            let malformed = |form: &str| ReadErrorKind::expected(&format!("{tag} {form}"), text).at(number);
            match (tag, rest.trim()) {
                ("#RULE", piece) => file.rule.get_or_insert((number, String::new())).1 += piece,
                ("#GAME", game) => file.game = Some(game.to_owned()),
                ("#DIV", fields) if fields.split(',').any(|field| field.trim() == "act=1") => {
                    file.diversities.push((number, excerpt(fields.split(',').next().unwrap_or_default())));
                }
                ("#D", _) => read_comment(rest, metadata),
                ("#BOARD", size) => {
                    file.board = Some(parse_board_size(size).ok_or_else(|| malformed("WxH"))?)
                }
                ("#WRAP", wraps @ ("0" | "1")) => file.wraps = wraps == "1",
                ("#WRAP", _) => return Err(malformed("0 or 1")),
                ("#L", piece) => {
                    file.run_lines.push((file.runs.len(), number));
                    file.runs += piece;
                }
                // `#N` alone means the normal rules.
                ("#N", "") => {
                    file.game = None;
                    file.rule = None;
                }
                _ => {}
            }
        }
        Ok(file)
    }

    /// `#SYSTEM` is the master switch: unless it is active, no diversity has any effect.
    fn warn_about_diversities(&self, context: &mut ReadContext<'_>) {
        if self.diversities.iter().any(|(_, name)| name == "#SYSTEM") {
            for (line, name) in self.diversities.iter().filter(|(_, name)| name != "#SYSTEM") {
                context.warn(
                    *line,
                    format!("the diversity {name} changes cells from outside the rule, and is not run"),
                );
            }
        }
    }

    fn grid(&self, is_1d: bool) -> Grid {
        match self.board.and_then(|size| Size::new(size.width(), if is_1d { 1 } else { size.height() })) {
            Some(size) if self.wraps => Grid::Torus(size),
            Some(size) => Grid::Plane(size),
            None => Grid::Infinite,
        }
    }

    /// Decodes the runs. If `has_age_colours`, states above 1 only show a live cell's age, and are read as 1.
    fn cells(&self, rule: &Rule, has_age_colours: bool) -> Result<Cells, ReadError> {
        let mut cells = Builder::default();
        let mut position = Point::default();
        let mut rest = self.runs.as_str();
        while !rest.is_empty() {
            let locate = |kind: ReadErrorKind| kind.at(self.line_number(rest));
            let (after, (count, state)) = parse_item(rest)
                .map_err(|_| locate(ReadErrorKind::expected("`.`, `$` or a state from A to jO", rest)))?;
            let count = count.unwrap_or(1);
            if count > (MAX_COORDINATE - position.x.max(position.y)) as u64 {
                return Err(locate(LimitError::Coordinate.into()));
            }
            if let Some(state) = state {
                let state = if has_age_colours { state.min(1) } else { state };
                let written = || format!("`{}`", &rest[..rest.len() - after.len()]);
                let state = check_state(rule, state, written).map_err(locate)?;
                cells.put_run(position, count, state).map_err(|error| locate(error.into()))?;
                position.x += count as i64;
            } else {
                position = Point::new(0, position.y + count as i64);
            }
            rest = after;
        }
        cells.finish().at(self.line_number(rest))
    }

    /// The number of the line in which `rest`, a suffix of `self.runs`, starts.
    fn line_number(&self, rest: &str) -> u64 {
        let offset = self.runs.len() - rest.len();
        let lines_started = self.run_lines.partition_point(|&(start, _)| start <= offset);
        lines_started.checked_sub(1).map_or(1, |index| self.run_lines[index].1)
    }
}

fn parse_board_size(text: &str) -> Option<Size> {
    let parsed: IResult<_, _> =
        all_consuming(separated_pair(number, delimited(space0, one_of("xX"), space0), number)).parse(text);
    parsed.ok().and_then(|(_, (width, height))| Size::new(width, height))
}

/// Parses an optional count and then a state, which is `None` for the end of a row.
fn parse_item(input: &str) -> IResult<&str, (Option<u64>, Option<u16>)> {
    // Parses a letter as its position in the range, counted from 1.
    let letter = |first: char, last: char| {
        satisfy(move |c| (first..=last).contains(&c)).map(move |c| c as u16 - first as u16 + 1)
    };
    let live_state = (opt(letter('a', 'j')), letter('A', 'X'))
        .map(|(prefix, capital)| Some(prefix.unwrap_or(0) * u16::from(STATE_LETTERS) + capital));
    let symbol = alt((live_state, value(Some(0), char('.')), value(None, char('$'))));
    delimited(space0, (opt(number), symbol), space0).parse(input)
}

/// The text of `#GAME` and of `#RULE`.
pub(super) fn game_and_rule(rule: &Rule) -> Result<(&'static str, String), WriteError> {
    rule.to_mcell().ok_or_else(|| WriteError::NotInMcell(excerpt(rule.rulestring())))
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    let (game, rule) = game_and_rule(pattern.rule())?;
    writeln!(out, "#MCell 4.20\n#GAME {game}")?;
    for piece in rule.as_bytes().chunks(RULE_CHARS_PER_LINE) {
        writeln!(out, "#RULE {}", String::from_utf8_lossy(piece))?;
    }
    if let grid @ (Grid::Plane(size) | Grid::Torus(size)) = pattern.rule().grid() {
        // MCell draws each generation of a 1D rule below the previous one, so the board needs height.
        let height = if pattern.rule().tiling() == Tiling::Line { size.width() } else { size.height() };
        writeln!(out, "#BOARD {}x{height}\n#WRAP {}", size.width(), u8::from(grid.wraps()))?;
    }
    for comment in as_comments(&pattern.metadata) {
        writeln!(out, "{}", format!("#D {comment}").trim_end())?;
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
