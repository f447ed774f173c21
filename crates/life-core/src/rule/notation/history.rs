//! Golly's History and Super rules, such as `LifeHistory` and `B36/S23Super`. They add states for marks and
//! trails to a two-state *base rule*. Odd states are live.

use std::sync::Arc;

use super::{ParseFailure, Parsed, birth_survival, invalid, life, map};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{MooreTable, MultistateTable, Transition};

/// Golly's colour for each state, as 0xRRGGBB.
const HISTORY_COLOURS: [u32; 7] = [0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
#[rustfmt::skip]
const SUPER_COLOURS: [u32; 26] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080, 0x40e0d0, 0x008040,
    0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

/// The suffix, family and colours of each kind of rule.
const KINDS: [(&str, RuleFamily, &[u32]); 2] =
    [("History", RuleFamily::History, &HISTORY_COLOURS), ("Super", RuleFamily::Super, &SUPER_COLOURS)];

fn strip_suffix_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (start, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(start)
}

fn parse_base(text: &str) -> Parsed {
    if text.eq_ignore_ascii_case("Life") {
        return Ok(life());
    }
    match birth_survival::parse(text) {
        Err(ParseFailure::NoMatch) => map::parse(text),
        result => result,
    }
}

pub(super) fn parse(text: &str) -> Parsed {
    for (suffix, family, colours) in KINDS {
        if let Some(base_text) = strip_suffix_any_case(text, suffix) {
            return define(base_text, suffix, family, colours);
        }
    }
    Err(ParseFailure::NoMatch)
}

fn define(base_text: &str, suffix: &str, family: RuleFamily, colours: &[u32]) -> Parsed {
    let mut base = parse_base(base_text)?;
    // In these rules Golly orders the cells of a hexagonal MAP table as it does for Generations rules.
    let is_hexagonal_map = base.family == RuleFamily::Map && base.tiling == Tiling::Hexagonal;
    if is_hexagonal_map {
        base.schedule = map::parse(&format!("{base_text}/2"))?.schedule;
    }
    let table = match (base.schedule.single(), base.family) {
        (
            Some(&Transition::MooreTable(table)),
            RuleFamily::LifeLike | RuleFamily::Isotropic | RuleFamily::Map,
        ) => table,
        _ => {
            return invalid(format!(
                "{suffix} goes after a rule of two states on squares or hexagons, whose background does not flash"
            ));
        }
    };
    let is_von_neumann = if base.family == RuleFamily::Map {
        base.rulestring.len() == "MAP".len() + map::VON_NEUMANN_DIGITS
    } else {
        base.rulestring.ends_with('V')
    };
    let mask = match base.tiling {
        Tiling::Hexagonal => MooreTable::HEXAGONAL,
        _ if is_von_neumann => MooreTable::VON_NEUMANN,
        _ => MooreTable::MOORE,
    };
    let rulestring =
        format!("{}{suffix}", if base.rulestring == "B3/S23" { "Life" } else { &base.rulestring });
    let transition = Transition::MultistateTable(Arc::new(MultistateTable::History { base: table, mask }));
    let colours =
        colours.iter().map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)).collect::<Vec<_>>();
    let definition =
        Definition::new(family, rulestring, colours.len() as u16, transition).with_tiling(base.tiling);
    let facts = base.facts.clone();
    Ok(Definition { facts, colours: Some(colours), base: Some(Arc::new(base)), ..definition }.with_fact(
        "marks",
        "odd states are live; 2 is a cell that has been live, 3 to 5 are marks, and 6 is a wall that kills",
    ))
}
