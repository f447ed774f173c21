//! MCell's Margolus rules, such as `margolus:MS,D0;8;4;...`. The list gives the replacement for each of the 16
//! possible 2x2 blocks. Blocks beyond the end of the list are unchanged. LifeViewer writes the same list as
//! `M0,8,4,...`.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};

use super::{ParseFailure, Parsed, check_range, invalid, number};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Margolus, Transition, TransitionSchedule};

const EMPTY_BLOCK: u8 = 0;
const FULL_BLOCK: u8 = 15;

/// Draws a block as two rows, such as `O./.O`.
fn draw_block(block: u8) -> String {
    let cell = |bit: u8| if block >> bit & 1 == 1 { 'O' } else { '.' };
    format!("{}{}/{}{}", cell(0), cell(1), cell(2), cell(3))
}

pub(super) fn parse(text: &str) -> Parsed {
    let list = separated_list1(char(';'), delimited(space0, number, space0));
    let (_, written) =
        all_consuming(delimited((tag("MS,"), space0, char('D')), list, opt(char(';')))).parse(text)?;
    Ok(define(block_table(&written)?))
}

/// Parses LifeViewer's form. If empty and full blocks swap, the flashing background is hidden as it is for B0.
pub(super) fn parse_lifeviewer(text: &str) -> Parsed {
    let list = separated_list1(char(','), delimited(space0, number, space0));
    let (_, written) = all_consuming(preceded(one_of("Mm"), list)).parse(text)?;
    match written.len() {
        1 => return Err(ParseFailure::NoMatch),
        16 => {}
        length => {
            return invalid(format!(
                "M is followed by 16 numbers, one for each block, but there are {length}"
            ));
        }
    }
    let blocks = block_table(&written)?;
    if blocks[usize::from(EMPTY_BLOCK)] != FULL_BLOCK || blocks[usize::from(FULL_BLOCK)] != EMPTY_BLOCK {
        return Ok(define(blocks));
    }
    let complement_output = blocks.map(|block| FULL_BLOCK - block);
    let complement_input = std::array::from_fn(|block| blocks[usize::from(FULL_BLOCK) - block]);
    let rulestring = format!("M{}", blocks.map(|block| block.to_string()).join(","));
    let schedule = schedule(complement_output, complement_input);
    Ok(Definition { rulestring, schedule, ..define(blocks) }.describe_background(true))
}

fn block_table(written: &[i64]) -> Parsed<[u8; 16]> {
    if written.len() > 16 {
        return invalid("there are only 16 blocks");
    }
    let mut blocks: [u8; 16] = std::array::from_fn(|block| block as u8);
    for (block, &number) in blocks.iter_mut().zip(written) {
        *block = check_range("a block's number", number, 0..=15)? as u8;
    }
    Ok(blocks)
}

fn schedule(even_blocks: [u8; 16], odd_blocks: [u8; 16]) -> TransitionSchedule {
    TransitionSchedule::alternating(
        Transition::Margolus(Margolus { blocks: even_blocks, parity: 0 }),
        Transition::Margolus(Margolus { blocks: odd_blocks, parity: 1 }),
    )
}

fn define(blocks: [u8; 16]) -> Definition {
    let changes: Vec<_> = (0..)
        .zip(blocks)
        .filter(|(from, to)| from != to)
        .map(|(from, to)| format!("{} becomes {}", draw_block(from), draw_block(to)))
        .collect();
    let rulestring = format!("margolus:MS,D{}", blocks.map(|block| block.to_string()).join(";"));
    Definition::new(RuleFamily::Margolus, rulestring, 2, schedule(blocks, blocks))
        .with_explanation(
            "neighbours",
            "the rest of a 2x2 block, whose top-left cell has the parity of the generation in x and y",
        )
        .with_explanation("walls", "a block with a cell in state 2 or above does not change")
        .with_explanation("change", if changes.is_empty() { "none".into() } else { changes.join("\n") })
}
