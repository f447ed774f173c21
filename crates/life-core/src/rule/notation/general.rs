//! MCell's General binary rules, `general:C0,NN,S16b,B4ab3ab7a`: a bit for every arrangement of neighbours.
//!
//! `a` is 0 and `b` is 1, each with an optional count before it. The neighbours, clockwise from the north,
//! are the bits of an arrangement's number, from the lowest.

use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::{all_consuming, opt};
use nom::multi::many0;

use super::fields::{Case, Fields};
use super::map::saying_arrangements;
use super::{MOORE, Parsed, VON_NEUMANN, invalid, number, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::MooreTable;

/// The neighbours as cells of a [`MooreTable`], from the highest bit.
const EIGHT: &[usize] = &[256, 32, 4, 2, 1, 8, 64, 128];
const FOUR: &[usize] = &[32, 2, 8, 128];

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["C", "NM", "NN", "S", "B"], Case::Exact)?;
    let cells = if fields.is_von_neumann()? { FOUR } else { EIGHT };
    let [birth, survival] =
        [bits(fields.text("B"), 1 << cells.len())?, bits(fields.text("S"), 1 << cells.len())?];
    let block = MooreTable::new(state_count(fields.number("C", 0..=256, 0)?)?, |index| {
        (if index & MooreTable::CENTRE == 0 { &birth } else { &survival })[MooreTable::digits(index, cells)]
    });
    let definition = Definition::new(
        Family::General,
        format!("general:{}", spell_with(&block, cells)),
        block.states,
        block,
    )
    .saying("neighbours", if cells == FOUR { VON_NEUMANN } else { MOORE });
    Ok(saying_arrangements(definition, &block, cells.iter().sum()))
}

fn bits(runs: Option<&str>, wanted: usize) -> Parsed<Vec<bool>> {
    let (_, runs) = all_consuming(many0((opt(number), one_of("ab")))).parse(runs.unwrap_or_default())?;
    let mut bits = runs
        .into_iter()
        .flat_map(|(count, letter)| std::iter::repeat_n(letter == 'b', count.unwrap_or(1) as usize));
    let mut used: Vec<_> = bits.by_ref().take(wanted).collect();
    used.resize(wanted, false);
    if bits.take(1 << 12).any(|bit| bit) {
        return invalid(format!(
            "these neighbours have only {wanted} arrangements, and there is a `b` past them"
        ));
    }
    Ok(used)
}

/// Any function of the block in this notation, without its prefix.
pub(in crate::rule) fn spell(block: &MooreTable) -> String {
    spell_with(block, EIGHT)
}

fn spell_with(block: &MooreTable, cells: &[usize]) -> String {
    let runs = |centre: usize| {
        let index = |number: usize| {
            cells.iter().rev().enumerate().map(|(bit, cell)| (number >> bit & 1) * cell).sum::<usize>()
        };
        let letters: Vec<_> = (0..1 << cells.len())
            .map(|number| if block.lives(index(number) | centre) { "b" } else { "a" })
            .collect();
        let run =
            |run: &[&str]| if run.len() > 2 { format!("{}{}", run.len(), run[0]) } else { run.concat() };
        letters.chunk_by(|a, b| a == b).map(run).collect::<String>()
    };
    format!(
        "C{},N{},S{},B{}",
        written_states(block.states),
        if cells == FOUR { 'N' } else { 'M' },
        runs(MooreTable::CENTRE),
        runs(0)
    )
}
