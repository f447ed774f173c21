//! Parses the `@TREE` section of a `.rule` file.
//!
//! Each line is a node: its level, then one entry per state. At level 1 the entries are next states. At higher
//! levels they are the numbers of earlier nodes. The last node is the root.

use super::section::{LineError, NumberedLine, Section, setting, state_count};
use crate::rule::grid::Tiling;
use crate::rule::transition::MultistateTable;
use crate::text::strip_prefix_any_case;

/// The cells in the order in which Golly's trees test them, numbered in reading order within the 3x3 block:
/// N, W, E, S, centre; and NW, NE, SW, SE, N, W, E, S, centre.
const VON_NEUMANN_ORDER: &[usize] = &[1, 3, 5, 7, 4];
const MOORE_ORDER: &[usize] = &[0, 2, 6, 8, 1, 3, 5, 7, 4];

pub(super) fn parse(lines: &[NumberedLine]) -> Result<Section, LineError> {
    let states = state_count(lines, "num_states")?;
    let cells = match setting(lines, "num_neighbors")? {
        (_, "4") => VON_NEUMANN_ORDER,
        (_, "8") => MOORE_ORDER,
        (line, _) => return Err((line, "num_neighbors must be 4 or 8".into())),
    };
    let mut node_levels = Vec::new();
    let mut branches = Vec::new();
    for (line, text) in lines.iter().filter(|(_, text)| strip_prefix_any_case(text, "num_").is_none()) {
        let numbers: Option<Vec<u32>> = text.split(' ').map(|word| word.parse().ok()).collect();
        let (level, entries) = match numbers.as_deref() {
            Some([level, entries @ ..]) if entries.len() == usize::from(states) => (*level, entries),
            _ => return Err((*line, format!("expected a level and {states} numbers"))),
        };
        for &entry in entries {
            let branch = match level {
                1 if entry < states.into() => entry,
                2.. if node_levels.get(entry as usize) == Some(&(level - 1)) => entry * u32::from(states),
                _ => {
                    let why =
                        format!("{entry} is neither a state at level 1, nor an earlier node one level down");
                    return Err((*line, why));
                }
            };
            branches.push(branch);
        }
        node_levels.push(level);
    }
    let node_count = node_levels.len();
    let root_level = cells.len() as u32;
    let (line, declared_count) = setting(lines, "num_nodes")?;
    if declared_count.parse() != Ok(node_count) || node_levels.last() != Some(&root_level) {
        let why =
            format!("expected that many nodes, the last of level {root_level}, but there are {node_count}");
        return Err((line, why));
    }
    let root = branches.len() as u32 - u32::from(states);
    Ok(Section {
        states,
        table: MultistateTable::Tree { cells, branches, root },
        tiling: Tiling::Square,
        summary: format!("a tree of {node_count} nodes gives the next state"),
    })
}
