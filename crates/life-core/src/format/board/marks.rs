//! Decides which fields of a table are cells, and which of those are live.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::symbols::is_one_symbol;
use super::table::{Field, Table};

/// Numbers from this one up cannot be cell states.
const STATE_LIMIT: u32 = 256;

/// Marks that mean a dead cell beside any other mark.
const DEAD_MARKS: [&str; 15] =
    [".", "-", "_", "·", "–", "—", "□", "▢", "☐", "○", "◯", "░", "dead", "off", "no"];

/// Marks that mean a live cell when they stand alone or beside `0`.
const LIVE_MARKS: [&str; 15] =
    ["x", "#", "*", "@", "+", "■", "█", "●", "•", "✓", "✔", "alive", "live", "on", "yes"];

pub(super) fn is_usually_dead(mark: &str) -> bool {
    DEAD_MARKS.iter().any(|known| known.eq_ignore_ascii_case(mark))
}

fn is_usually_live(mark: &str) -> bool {
    LIVE_MARKS.iter().any(|known| known.eq_ignore_ascii_case(mark))
}

/// Whether the two marks are the initials of false and true, or of no and yes.
fn is_dead_initial(mark: &str, other: &str) -> bool {
    [["f", "t"], ["n", "y"]]
        .iter()
        .any(|[dead, live]| mark.eq_ignore_ascii_case(dead) && other.eq_ignore_ascii_case(live))
}

pub(super) fn is_known_word(word: &str) -> bool {
    is_usually_dead(word) || is_usually_live(word)
}

/// What the fields of a table mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marks {
    /// A number is the state of a cell.
    Numbers,
    /// One field is a live cell and another is a dead cell. Either may be absent from the table.
    Pair { live: Option<Field>, dead: Option<Field> },
}

impl Marks {
    /// The state that a field is written for. An empty field is not written at all.
    #[inline]
    pub(super) fn state(self, field: Field) -> Option<u8> {
        match (self, field) {
            (Self::Numbers, Field::Number(state @ ..STATE_LIMIT)) => Some(state as u8),
            (Self::Pair { live, .. }, _) if live == Some(field) => Some(1),
            (Self::Pair { dead, .. }, _) if dead == Some(field) => Some(0),
            _ => None,
        }
    }
}

/// The marks of a table, and whether they could just as well mean the opposite.
pub(super) struct Choice {
    pub(super) marks: Marks,
    pub(super) doubt: Option<Doubt>,
}

/// Why the live mark is uncertain. Each variant holds a message for the user.
pub(super) enum Doubt {
    /// There are two marks, and the likelier one was taken to be live.
    Guessed(String),
    /// Every cell has the same mark, so nothing tells a full board from an empty one.
    Unknown(String),
}

/// Chooses the marks. `live` is the mark that the user named, which counts only if the table could hold it.
pub(super) fn choose(table: &mut Table, live: Option<&str>) -> Choice {
    let named = live.and_then(|mark| table.find(mark)).filter(|&field| field != Field::Empty);
    let ranked = rank(table, named);
    let fields = || ranked.iter().map(|&(field, _)| field);
    let is_number = |field: Field| matches!(field, Field::Number(_));
    let certain = |marks| Choice { marks, doubt: None };

    if fields().any(|field| Some(field) == named) && named != Some(Field::Number(1)) {
        return certain(Marks::Pair { live: named, dead: fields().find(|&field| Some(field) != named) });
    }
    let numbers = ranked.iter().filter(|&&(field, _)| is_number(field));
    let number_count: usize = numbers.clone().map(|&(_, count)| count).sum();
    let text_count = ranked.iter().find(|&&(field, _)| !is_number(field)).map_or(0, |&(_, count)| count);
    if text_count == 0 || numbers.count() > 1 && number_count >= text_count {
        return certain(Marks::Numbers);
    }
    match (ranked[0].0, fields().nth(1)) {
        (first, Some(second)) if named.is_some_and(|field| field == first || field == second) => {
            certain(Marks::Pair {
                live: named,
                dead: Some(if named == Some(first) { second } else { first }),
            })
        }
        (first, Some(second)) => choose_between(table, first, second),
        (only, None) => choose_only(table, only, live.is_some()),
    }
}

/// The fields that may be marks, with their counts, the commonest first. A field that is alone in its row is
/// taken for a title unless it is a usual mark.
fn rank(table: &mut Table, named: Option<Field>) -> Vec<(Field, usize)> {
    let mut digits = [0; 10];
    let mut counts = FxHashMap::<Field, usize>::default();
    for row in &table.rows {
        let is_alone = row.filled().nth(1).is_none() && !table.is_picture;
        for field in row.filled() {
            let text = table.text(field);
            let is_mark = || {
                let is_usual = is_known_word(text) || text.eq_ignore_ascii_case("o") || !text.is_ascii();
                (is_one_symbol(text) || is_known_word(text)) && (is_usual || !is_alone)
            };
            match field {
                Field::Number(digit @ ..10) => digits[digit as usize] += 1,
                Field::Number(..STATE_LIMIT) => *counts.entry(field).or_default() += 1,
                Field::Text(_)
                    if named.is_some_and(|named| matches!(named, Field::Text(_))) && !is_alone
                        || Some(field) == named
                        || is_mark() =>
                {
                    *counts.entry(field).or_default() += 1;
                }
                _ => {}
            }
        }
    }
    counts.extend((0..).map(Field::Number).zip(digits).filter(|&(_, count)| count > 0));
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(field, count)| (Reverse(count), field));
    merge_capitals(table, &mut ranked);
    ranked
}

/// Makes `X` and `x` one mark where something else is the dead cell. Spreadsheets capitalise as people type.
fn merge_capitals(table: &mut Table, ranked: &mut Vec<(Field, usize)>) {
    let position = |text| ranked.iter().position(|&(field, _)| table.text(field) == text);
    let (Some(small), Some(capital)) = (position("x"), position("X")) else { return };
    if ranked.len() == 2 && !has_empty_cells(table) {
        return;
    }
    let (kept, _) = ranked[small.min(capital)];
    let (removed, _) = ranked.remove(small.max(capital));
    let fields = table.rows.iter_mut().flat_map(|row| &mut row.fields);
    fields.filter(|field| **field == removed).for_each(|field| *field = kept);
}

fn has_empty_cells(table: &Table) -> bool {
    table.rows.iter().any(|row| row.fields.contains(&Field::Empty))
}

fn choose_between(table: &Table, first: Field, second: Field) -> Choice {
    let is_dead_beside = |field, other| match field {
        Field::Number(0) => is_usually_live(table.text(other)),
        _ if is_dead_initial(table.text(field), table.text(other)) => true,
        _ => is_usually_dead(table.text(field)) && other != Field::Number(0),
    };
    let pair = |live, dead| Marks::Pair { live: Some(live), dead: Some(dead) };
    match (is_dead_beside(first, second), is_dead_beside(second, first)) {
        (true, false) => Choice { marks: pair(second, first), doubt: None },
        (false, true) => Choice { marks: pair(first, second), doubt: None },
        _ => {
            // Live cells are usually the fewer, and `0` is nearly always dead.
            let (live, dead) = if second == Field::Number(0) { (first, second) } else { (second, first) };
            let [live_text, dead_text] = [live, dead].map(|field| table.quote(field));
            let message =
                format!("either {live_text} or {dead_text} could be the live cell; read {live_text} as live");
            Choice { marks: pair(live, dead), doubt: Some(Doubt::Guessed(message)) }
        }
    }
}

/// `has_named_other` is whether the user named a live mark that the table does not hold.
fn choose_only(table: &Table, mark: Field, has_named_other: bool) -> Choice {
    let text = table.text(mark);
    let is_solid = !has_empty_cells(table);
    if is_usually_dead(text) || is_solid && has_named_other {
        return Choice { marks: Marks::Pair { live: None, dead: Some(mark) }, doubt: None };
    }
    let is_doubtful = is_solid && !is_usually_live(text) && !text.eq_ignore_ascii_case("o");
    let cause = format!("every cell of the board is {}, which could be live or dead", table.quote(mark));
    let doubt = is_doubtful.then_some(Doubt::Unknown(cause));
    Choice { marks: Marks::Pair { live: Some(mark), dead: None }, doubt }
}
