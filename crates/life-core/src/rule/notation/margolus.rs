//! MCell's Margolus rules, such as `margolus:MS,D0;8;4;...`. The list gives the replacement for each of the 16
//! possible 2x2 blocks. Blocks beyond the end of the list are unchanged.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::delimited;

use super::{Parsed, check_range, invalid, number};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Margolus, Transition, TransitionSchedule};

/// Draws a block as two rows, such as `O./.O`.
fn draw_block(block: u8) -> String {
    let cell = |bit: u8| if block >> bit & 1 == 1 { 'O' } else { '.' };
    format!("{}{}/{}{}", cell(0), cell(1), cell(2), cell(3))
}

pub(super) fn parse(text: &str) -> Parsed {
    let list = separated_list1(char(';'), delimited(space0, number, space0));
    let (_, written) =
        all_consuming(delimited((tag("MS,"), space0, char('D')), list, opt(char(';')))).parse(text)?;
    if written.len() > 16 {
        return invalid("there are only 16 blocks");
    }
    let mut blocks: [u8; 16] = std::array::from_fn(|block| block as u8);
    for (block, number) in blocks.iter_mut().zip(written) {
        *block = check_range("a block's number", number, 0..=15)? as u8;
    }
    let [even, odd] = [0, 1].map(|parity| Transition::Margolus(Margolus { blocks, parity }));

    let changes: Vec<_> = (0..)
        .zip(blocks)
        .filter(|(from, to)| from != to)
        .map(|(from, to)| format!("{} becomes {}", draw_block(from), draw_block(to)))
        .collect();
    let rulestring = format!("margolus:MS,D{}", blocks.map(|block| block.to_string()).join(";"));
    Ok(Definition::new(RuleFamily::Margolus, rulestring, 2, TransitionSchedule::alternating(even, odd))
        .with_fact(
            "neighbours",
            "the rest of a 2x2 block, whose top-left cell has the parity of the generation in x and y",
        )
        .with_fact("walls", "a block with a cell in state 2 or above does not change")
        .with_fact("change", if changes.is_empty() { "none".into() } else { changes.join("\n") }))
}
