//! Golly's History and Super rules, such as `LifeHistory` and `B36/S23Super`. They add states for marks and
//! trails to a two-state *base rule*. Odd states are live.

use std::sync::Arc;

use super::{Parsed, invalid, map};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::grid::Tiling;
use crate::rule::transition::block::BlockNeighbourhood;
use crate::rule::transition::{
    MooreTable, MultistateTable, Transition, Values, WeightedSum, next_history_state,
};

/// Golly's colour for each state, as 0xRRGGBB.
const HISTORY_COLOURS: [u32; 7] = [0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
#[rustfmt::skip]
const SUPER_COLOURS: [u32; 26] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080, 0x40e0d0, 0x008040,
    0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

/// The states of a History rule before the wall, which is defined only for the 3x3 block.
const STATES_WITHOUT_WALL: u16 = 6;
/// The greatest total weight of a base rule's neighbourhood, which is that of the largest unweighted one.
const MAX_TOTAL_WEIGHT: i64 = 1001 * 1001;

/// History or Super.
#[derive(Clone, Copy)]
pub(in crate::rule) struct Extension {
    suffix: &'static str,
    family: RuleFamily,
    colours: &'static [u32],
}

const EXTENSIONS: [Extension; 2] = [
    Extension { suffix: "History", family: RuleFamily::History, colours: &HISTORY_COLOURS },
    Extension { suffix: "Super", family: RuleFamily::Super, colours: &SUPER_COLOURS },
];

/// Splits text that ends in `History` or `Super` into the text of its base rule and that extension.
pub(in crate::rule) fn split(text: &str) -> Option<(&str, Extension)> {
    EXTENSIONS.into_iter().find_map(|extension| {
        let (base, suffix) = text.split_at_checked(text.len().checked_sub(extension.suffix.len())?)?;
        suffix.eq_ignore_ascii_case(extension.suffix).then_some((base, extension))
    })
}

/// Adds the states of `extension` to the rule `base`.
pub(in crate::rule) fn define(mut base: Definition, extension: Extension) -> Parsed {
    // In these rules Golly orders the cells of a hexagonal MAP table as it does for Generations rules.
    if base.family == RuleFamily::Map && base.tiling == Tiling::Hexagonal {
        base.schedule = map::parse(&format!("{}/2", base.rulestring))?.schedule;
    }
    let (transition, states) = extend(&base, extension)?;
    let base_text = if base.rulestring == "B3/S23" { "Life" } else { &base.rulestring };
    let rulestring = format!("{base_text}{}", extension.suffix);
    let colours = extension.colours.iter().take(states.into());
    let colours = colours.map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)).collect();
    let marks = match states {
        STATES_WITHOUT_WALL => "odd states are live; 2 is a cell that has been live, and 3 to 5 are marks",
        _ => {
            "odd states are live; 2 is a cell that has been live, 3 to 5 are marks, and 6 is a wall that kills"
        }
    };
    let definition =
        Definition::new(extension.family, rulestring, states, transition).with_tiling(base.tiling);
    let facts = base.facts.clone();
    Ok(Definition { facts, colours: Some(colours), base: Some(Arc::new(base)), ..definition }
        .with_explanation("marks", marks))
}

/// The transition of the extended rule, and its number of states.
fn extend(base: &Definition, extension: Extension) -> Parsed<(Transition, u16)> {
    let is_suitable = base.states == 2 && !matches!(base.tiling, Tiling::Line | Tiling::Cubic);
    match base.schedule.single().filter(|_| is_suitable) {
        Some(&Transition::MooreTable(table)) => {
            let table = MultistateTable::History { base: table, mask: neighbourhood(base, &table).mask() };
            Ok((Transition::MultistateTable(Arc::new(table)), extension.colours.len() as u16))
        }
        Some(Transition::WeightedSum(_)) if extension.family == RuleFamily::Super => {
            invalid("Super goes after a rule of range 1 on squares or hexagons")
        }
        Some(Transition::WeightedSum(sum)) => Ok((extend_sum(sum)?.into(), STATES_WITHOUT_WALL)),
        _ => invalid(format!(
            "{} goes after a rule of two states in two dimensions, which is the same in every generation",
            extension.suffix
        )),
    }
}

/// The cells in which a wall or a label has an effect.
fn neighbourhood(base: &Definition, table: &MooreTable) -> BlockNeighbourhood {
    match base.block {
        Some(block) => block.neighbourhood,
        None if base.tiling == Tiling::Hexagonal => BlockNeighbourhood::Hexagonal,
        None if table.mask() & !MooreTable::VON_NEUMANN == 0 => BlockNeighbourhood::VonNeumann,
        None => BlockNeighbourhood::Moore,
    }
}

/// The History form of a rule that counts live cells beyond the 3x3 block.
fn extend_sum(base: &WeightedSum) -> Parsed<WeightedSum> {
    const ONLY_STATE_1: u32 = 1 << 1;
    let sums = base.sums();
    let Some(conditions) = base.state_one_conditions() else {
        return invalid("History does not go after a rule that gives weights to states");
    };
    if *sums.start() < 0 || *sums.end() > MAX_TOTAL_WEIGHT {
        return invalid("History needs weights that are not negative and add up to at most 1,002,001");
    }
    let values = Values::LowBits(1);
    Ok(WeightedSum::with_table(base.neighbourhood.clone(), values, STATES_WITHOUT_WALL, |state, sum| {
        let counts = if state % 2 == 1 { &conditions.survival } else { &conditions.birth };
        next_history_state(state, counts.contains(sum as i64), ONLY_STATE_1)
    }))
}
