//! MCell's General binary rules, such as `general:C0,NN,S16b,B4ab3ab7a`.
//!
//! `S` and `B` each list one bit per arrangement of neighbours, run-length encoded with `a` for 0 and `b` for 1.
//! In the number of an arrangement, bit 0 is the north neighbour and the higher bits follow clockwise.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;

use super::fields::{Case, Fields};
use super::map::describe_arrangements;
use super::{MOORE_IN_WORDS, Parsed, VON_NEUMANN_IN_WORDS, invalid, number, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::MooreTable;

/// The [`MooreTable`] bits that form the number of an arrangement, most significant first.
const MOORE_CELLS: &[usize] = &[256, 32, 4, 2, 1, 8, 64, 128];
const VON_NEUMANN_CELLS: &[usize] = &[32, 2, 8, 128];

/// How many bits beyond the end of a table are checked for a stray `b`. The limit keeps a huge run count cheap.
const MAX_EXCESS_BITS_CHECKED: usize = 1 << 12;

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["C", "NM", "NN", "S", "B"], Case::Exact)?;
    let cells = if fields.is_von_neumann()? { VON_NEUMANN_CELLS } else { MOORE_CELLS };
    let arrangements = 1 << cells.len();
    let birth = decode_runs(fields.text("B"), arrangements)?;
    let survival = decode_runs(fields.text("S"), arrangements)?;
    let states = state_count(fields.number("C", 0..=256, 0)?)?;
    let table = MooreTable::new(states, |index| {
        let condition = if index & MooreTable::CENTRE == 0 { &birth } else { &survival };
        condition[MooreTable::gather_bits(index, cells)]
    });
    let rulestring = format!("general:{}", format_with(&table, cells));
    let definition = Definition::new(RuleFamily::GeneralBinary, rulestring, states, table).with_explanation(
        "neighbours",
        if cells == VON_NEUMANN_CELLS { VON_NEUMANN_IN_WORDS } else { MOORE_IN_WORDS },
    );
    Ok(describe_arrangements(definition, &table, cells.iter().sum()))
}

/// Decodes runs such as `4ab3a` into exactly `wanted` bits, padded with zeros.
fn decode_runs(runs: Option<&str>, wanted: usize) -> Parsed<Vec<bool>> {
    let (_, runs) = all_consuming(many0((opt(number), one_of("ab")))).parse(runs.unwrap_or_default())?;
    let mut bits = runs
        .into_iter()
        .flat_map(|(count, letter)| std::iter::repeat_n(letter == 'b', count.unwrap_or(1) as usize));
    let mut used: Vec<_> = bits.by_ref().take(wanted).collect();
    used.resize(wanted, false);
    if bits.take(MAX_EXCESS_BITS_CHECKED).any(|bit| bit) {
        return invalid(format!(
            "these neighbours have only {wanted} arrangements, and there is a `b` past them"
        ));
    }
    Ok(used)
}

/// Writes any [`MooreTable`] in General binary notation, without the `general:` prefix.
pub(in crate::rule) fn format_table(table: &MooreTable) -> String {
    format_with(table, MOORE_CELLS)
}

fn format_with(table: &MooreTable, cells: &[usize]) -> String {
    let states = written_states(table.states);
    let neighbourhood = if cells == VON_NEUMANN_CELLS { "NN" } else { "NM" };
    let survival = encode_runs(table, cells, MooreTable::CENTRE);
    let birth = encode_runs(table, cells, 0);
    format!("C{states},{neighbourhood},S{survival},B{birth}")
}

/// Run-length encodes the table's result for each arrangement of `cells`. `centre` is the index bit of a live
/// centre cell, or 0 for a dead one.
fn encode_runs(table: &MooreTable, cells: &[usize], centre: usize) -> String {
    let mut letters = Vec::new();
    for arrangement in 0..1_usize << cells.len() {
        let neighbours: usize =
            cells.iter().rev().enumerate().map(|(bit, cell)| (arrangement >> bit & 1) * cell).sum();
        letters.push(if table.lives(neighbours | centre) { "b" } else { "a" });
    }
    let format_run =
        |run: &[&str]| if run.len() > 2 { format!("{}{}", run.len(), run[0]) } else { run.concat() };
    letters.chunk_by(|a, b| a == b).map(format_run).collect()
}
