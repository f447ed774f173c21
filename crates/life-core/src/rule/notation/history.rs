//! Golly's History and Super rules, `LifeHistory` and `B36/S23Super`: a rule of two states, with more states that
//! keep marks and trails. Odd states are live.

use std::sync::Arc;

use super::{ParseFailure, Parsed, birth_survival, invalid, life, map};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{MooreTable, MultistateTable, Transition};

/// Golly's colours for the states.
const HISTORY: [u32; 7] = [0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
#[rustfmt::skip]
const SUPER: [u32; 26] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080, 0x40e0d0, 0x008040,
    0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

pub(super) fn parse(text: &str) -> Parsed {
    let before = |word: &str| {
        text.split_at_checked(text.len().checked_sub(word.len())?)
            .filter(|(_, end)| end.eq_ignore_ascii_case(word))
    };
    let kinds = [("History", Family::History, &HISTORY[..]), ("Super", Family::Super, &SUPER[..])];
    let (plain, (word, family, colours)) =
        kinds.into_iter().find_map(|kind| Some((before(kind.0)?.0, kind))).ok_or(ParseFailure::NoMatch)?;
    let base = match plain {
        _ if plain.eq_ignore_ascii_case("Life") => life(),
        _ => birth_survival::parse(plain).or_else(|refusal| {
            if matches!(refusal, ParseFailure::NoMatch) { map::parse(plain) } else { Err(refusal) }
        })?,
    };
    // Golly reads the table of a hexagonal MAP rule here as it does for Generations.
    let reordered = (base.family == Family::Map && base.tiling == Tiling::Hexagonal)
        .then(|| map::parse(&format!("{plain}/2")))
        .transpose()?;
    let block = match (reordered.as_ref().unwrap_or(&base).schedule.single(), base.family) {
        (Some(&Transition::MooreTable(block)), Family::LifeLike | Family::Isotropic | Family::Map) => block,
        _ => {
            return invalid(format!(
                "{word} goes after a rule of two states on squares or hexagons, whose background does not flash"
            ));
        }
    };
    let is_von_neumann =
        if base.family == Family::Map { base.rulestring.len() == 9 } else { base.rulestring.ends_with('V') };
    let mask = match base.tiling {
        Tiling::Hexagonal => MooreTable::HEXAGONAL,
        _ if is_von_neumann => MooreTable::VON_NEUMANN,
        _ => MooreTable::MOORE,
    };
    let rulestring = format!("{}{word}", if base.rulestring == "B3/S23" { "Life" } else { &base.rulestring });
    let schedule = Transition::MultistateTable(Arc::new(MultistateTable::History { block, mask }));
    let colours =
        colours.iter().map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)).collect::<Vec<_>>();
    let definition = Definition::new(family, rulestring, colours.len() as u16, schedule).on(base.tiling);
    Ok(Definition { facts: base.facts, colours: Some(colours), ..definition }.saying(
        "marks",
        "odd states are live; 2 is a cell that has been live, 3 to 5 are marks, and 6 is a wall that kills",
    ))
}
