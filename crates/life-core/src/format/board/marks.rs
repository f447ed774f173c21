//! Decides which fields of a table are cells, and turns them into the numbers of their states.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::table::{ALL, Field, Row, Table};
use crate::format::error::{ReadError, ReadErrorKind, Warning, WarningKind};
use crate::format::input::lines::UNDECODED;
use crate::text::symbols;

/// Marks that mean a dead cell beside any other mark.
const DEAD_MARKS: [&str; 15] =
    [".", "-", "_", "·", "–", "—", "□", "▢", "☐", "○", "◯", "░", "dead", "off", "no"];

/// Marks that mean a live cell when they stand alone or beside `0`.
const LIVE_MARKS: [&str; 15] =
    ["x", "#", "*", "@", "+", "■", "█", "●", "•", "✓", "✔", "alive", "live", "on", "yes"];

/// The initials of false and true, and of no and yes.
const INITIALS: [[&str; 2]; 2] = [["f", "t"], ["n", "y"]];

pub(super) fn is_among(names: &[&str], word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

pub(super) fn is_usually_dead(mark: &str) -> bool {
    is_among(&DEAD_MARKS, mark)
}

fn is_usual(mark: &str) -> bool {
    is_usually_dead(mark) || is_among(&LIVE_MARKS, mark) || mark.eq_ignore_ascii_case("o")
}

pub(super) fn may_be_mark(text: &str) -> bool {
    symbols(text).take(2).count() == 1 || is_usual(text)
}

/// How the cells of a table were written. With neither a live nor a dead mark, they were numbers.
#[derive(Default)]
pub(super) struct Marks {
    live: Option<Field>,
    dead: Option<Field>,
    /// Why the marks could just as well mean the opposite.
    pub(super) doubt: Option<String>,
}

impl Marks {
    fn written(&self) -> impl Iterator<Item = Field> {
        self.dead.into_iter().chain(self.live)
    }

    pub(super) fn are_numbers(&self) -> bool {
        self.live.or(self.dead).is_none()
    }

    pub(super) fn are_usual(&self, table: &Table) -> bool {
        self.live.is_some_and(|mark| is_usual(table.text(mark)))
    }

    pub(super) fn has_digits(&self) -> bool {
        self.are_numbers() || self.written().any(|mark| mark == Field::DEAD)
    }

    /// A guess between two marks is a warning. With one mark, nothing tells a full board from an empty one.
    pub(super) fn report_doubt(&self, line: u64, warnings: &mut Vec<Warning>) -> Result<(), ReadError> {
        let Some(cause) = self.doubt.clone() else { return Ok(()) };
        warnings.extend(self.dead.map(|_| Warning::at(line, &cause).of(WarningKind::GuessedLiveMark)));
        self.dead.map(drop).ok_or_else(|| ReadErrorKind::UnknownLiveMark(cause).at(line))
    }

    /// The error for a field that stands where a cell should.
    pub(super) fn not_a_cell(&self, table: &Table, row: &Row, column: usize) -> ReadError {
        let marks: Vec<_> = self.written().map(|mark| table.quote(mark)).collect();
        let expected = if marks.is_empty() { "0 or 1".into() } else { marks.join(" or ") };
        let (field, place) = (row.field(column), table.describe(row, column));
        let cause = match field {
            _ if table.text(field) == Table::UNCOMPUTED => {
                format!("{place} has no saved value; open the workbook in a spreadsheet program and save it")
            }
            Field::Error(_) => format!("{place} is an error value, and not a cell"),
            _ => format!("{place} is not a cell; expected {expected}"),
        };
        // A word may be a note that touches the board.
        if table.is_word(field) { ReadErrorKind::UnknownBoard(cause) } else { ReadErrorKind::Syntax(cause) }
            .at(row.line)
    }
}

/// Chooses the marks, and replaces them by 0 and 1. `live` is the mark that the user named.
pub(super) fn choose(table: &mut Table, live: Option<&str>) -> Result<Marks, ReadError> {
    let named = live.map(|mark| table.parse(mark)).filter(|&mark| table.has(mark));
    let mut ranked = rank(table, named);
    // Spreadsheets capitalise as people type, so `X` and `x` are one mark where something else is the dead cell.
    let is_x = |&(field, _): &(Field, usize)| is_among(&["x"], table.text(field));
    let has_dead = ranked.len() > 2 || table.has(Field::Empty);
    let second_x = (0..ranked.len()).filter(|&index| has_dead && is_x(&ranked[index])).nth(1);
    let first_x = ranked.iter().copied().find(is_x);
    let merged = second_x.map(|index| ranked.remove(index).0).zip(first_x);
    let marks = choose_among(table, &ranked, named, live.is_some());

    // Two different marks that could not be decoded would pass for one.
    if let Some(mark) = marks.written().find(|&mark| table.text(mark).contains(UNDECODED)) {
        let cause = format!("{} cannot be a cell", table.quote(mark));
        return Err(ReadErrorKind::Format(cause).at(table.rows[0].line));
    }
    for row in table.rows.iter_mut().filter(|_| !marks.are_numbers()) {
        row.replace(ALL, |field| match merged.filter(|&(x, _)| x == field).map_or(field, |(_, (x, _))| x) {
            field if Some(field) == marks.live => Field::Number(1),
            field if Some(field) == marks.dead => Field::DEAD,
            Field::Number(number) => Field::Figure(number),
            field => field,
        });
    }
    Ok(marks)
}

/// The fields that may be marks, with their counts, the commonest first. A field that is alone in its row is
/// taken for a title unless it is a usual mark.
fn rank(table: &Table, named: Option<Field>) -> Vec<(Field, usize)> {
    let mut numbers = [0; 256];
    let mut counts = FxHashMap::<Field, usize>::default();
    for row in &table.rows {
        let is_alone = row.filled().nth(1).is_none() && !table.is_picture;
        let is_named = |field| Some(field) == named || !is_alone && matches!(named, Some(Field::Text(_)));
        let is_mark = |text: &str| may_be_mark(text) && (!is_alone || is_usual(text) || !text.is_ascii());
        row.filled().for_each(|field| match field {
            Field::Number(number @ ..256) => numbers[number as usize] += 1,
            Field::Text(_) if is_named(field) || is_mark(table.text(field)) => {
                *counts.entry(field).or_default() += 1
            }
            _ => {}
        });
    }
    let mut ranked =
        Vec::from_iter((0..).map(Field::Number).zip(numbers).filter(|&(_, n)| n > 0).chain(counts));
    ranked.sort_by_key(|&(field, count)| (Reverse(count), field));
    ranked
}

/// `named` is the live mark if the table has it, and `is_named` is whether the user gave one at all.
fn choose_among(table: &Table, ranked: &[(Field, usize)], named: Option<Field>, is_named: bool) -> Marks {
    let fields = || ranked.iter().map(|&(field, _)| field);
    let (numbers, texts): (Vec<_>, Vec<_>) = ranked.iter().partition(|(field, _)| field.is_cell());
    let number_count: usize = numbers.iter().map(|&(_, count)| count).sum();
    let are_numbers = texts.first().is_none_or(|&(_, count)| numbers.len() > 1 && number_count >= count);
    if fields().any(|field| Some(field) == named) && !(are_numbers && named == Some(Field::Number(1))) {
        return Marks { live: named, dead: fields().find(|&field| Some(field) != named), doubt: None };
    }
    let Some(first) = fields().next().filter(|_| !are_numbers) else { return Marks::default() };
    let text = table.text(first);
    // Beside a usual live mark, a number above 1 is a figure.
    let is_figure = |field| matches!(field, Field::Number(2..)) && is_among(&LIVE_MARKS, text);
    let Some(second) = fields().skip(1).find(|&field| !is_figure(field)) else {
        let is_full = !table.has(Field::Empty);
        if is_usually_dead(text) || is_full && is_named {
            return Marks { dead: Some(first), ..Marks::default() };
        }
        let doubt = format!("every cell of the board is {}, which could be live or dead", table.quote(first));
        return Marks { live: Some(first), dead: None, doubt: (is_full && !is_usual(text)).then_some(doubt) };
    };
    let is_dead_beside = |field, other| {
        let [text, other_text] = [field, other].map(|field| table.text(field));
        INITIALS.iter().any(|&[dead, live]| is_among(&[dead], text) && is_among(&[live], other_text))
            || field == Field::DEAD && is_among(&LIVE_MARKS, other_text)
            || is_usually_dead(text) && other != Field::DEAD
    };
    let is_certain = is_dead_beside(first, second) != is_dead_beside(second, first);
    // Live cells are usually the fewer, and `0` is nearly always dead.
    let is_first_live = if is_certain { is_dead_beside(second, first) } else { second == Field::DEAD };
    let pair = if is_first_live { [first, second] } else { [second, first] };
    let [live, dead] = pair.map(|field| table.quote(field));
    let doubt = format!("either {live} or {dead} could be the live cell; read {live} as live");
    Marks { live: Some(pair[0]), dead: Some(pair[1]), doubt: (!is_certain).then_some(doubt) }
}
