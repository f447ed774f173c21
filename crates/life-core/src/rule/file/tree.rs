//! `@TREE`: nodes, one to a line, each a level and then an entry for every state.

use super::{Numbered, Section, setting, state_count};
use crate::rule::tiling::Tiling;
use crate::rule::transition::MultistateTable;

pub(super) fn parse(lines: &[Numbered]) -> Result<Section, Numbered> {
    let states = state_count(lines, "num_states")?;
    let cells: &[usize] = match setting(lines, "num_neighbors")? {
        (_, "4") => &[1, 3, 5, 7, 4],
        (_, "8") => &[0, 2, 6, 8, 1, 3, 5, 7, 4],
        (line, _) => return Err((line, "num_neighbors must be 4 or 8".into())),
    };
    let (mut levels, mut branches) = (Vec::new(), Vec::new());
    for (line, text) in lines.iter().filter(|line| !line.1.starts_with("num_")) {
        let numbers: Option<Vec<u32>> = text.split(' ').map(|word| word.parse().ok()).collect();
        let Some([level, entries @ ..]) =
            numbers.as_deref().filter(|numbers| numbers.len() == usize::from(states) + 1)
        else {
            return Err((*line, format!("expected a level and {states} numbers")));
        };
        for &entry in entries {
            branches.push(match level {
                1 if entry < states.into() => entry,
                2.. if levels.get(entry as usize) == Some(&(level - 1)) => entry * u32::from(states),
                _ => {
                    return Err((
                        *line,
                        format!("{entry} is neither a state at level 1, nor an earlier node one level down"),
                    ));
                }
            });
        }
        levels.push(*level);
    }
    let (line, stated) = setting(lines, "num_nodes")?;
    if stated.parse() != Ok(levels.len()) || levels.last() != Some(&(cells.len() as u32)) {
        return Err((
            line,
            format!(
                "expected that many nodes, the last of level {}, but there are {}",
                cells.len(),
                levels.len()
            ),
        ));
    }
    let (root, size) = (
        branches.len() as u32 - u32::from(states),
        format!("a tree of {} nodes gives the next state", levels.len()),
    );
    Ok(Section {
        states,
        lookup: MultistateTable::Tree { cells, branches, root },
        tiling: Tiling::Square,
        size,
    })
}
