//! MCell's Margolus rules, `margolus:MS,D0;8;4;...`: what each 2x2 block becomes. Those left off stay.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0};
use nom::combinator::{all_consuming, opt};
use nom::multi::separated_list1;
use nom::sequence::delimited;

use super::{Parsed, invalid, number, within};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{Margolus, Transition, TransitionSchedule};

pub(super) fn parse(text: &str) -> Parsed {
    let list = separated_list1(char(';'), delimited(space0, number, space0));
    let (_, written) =
        all_consuming(delimited((tag("MS,"), space0, char('D')), list, opt(char(';')))).parse(text)?;
    if written.len() > 16 {
        return invalid("there are only 16 blocks");
    }
    let mut blocks: [u8; 16] = std::array::from_fn(|block| block as u8);
    for (block, number) in blocks.iter_mut().zip(written) {
        *block = within("a block's number", number, 0..=15)? as u8;
    }
    let [even, odd] = [0, 1].map(|parity| Transition::Margolus(Margolus { blocks, parity }));

    let drawn = |block: u8| format!("{:04b}", block.reverse_bits() >> 4).replace('0', ".").replace('1', "O");
    let change = |(from, to): (u8, u8)| {
        let [from, to] = [from, to].map(drawn);
        format!("{}/{} becomes {}/{}", &from[..2], &from[2..], &to[..2], &to[2..])
    };
    let changes: Vec<_> = (0..).zip(blocks).filter(|(from, to)| from != to).map(change).collect();
    let rulestring = format!("margolus:MS,D{}", blocks.map(|block| block.to_string()).join(";"));
    Ok(Definition::new(Family::Margolus, rulestring, 2, TransitionSchedule::alternating(even, odd))
        .saying(
            "neighbours",
            "the rest of a 2x2 block, whose top-left cell has the parity of the generation in x and y",
        )
        .saying("walls", "a block with a cell in state 2 or above does not change")
        .saying("change", if changes.is_empty() { "none".into() } else { changes.join("\n") }))
}
