//! A rule in words, and a picture of its neighbourhood.

use super::transition::{Neighbourhood, Offset};
use super::{Rule, Tiling, names};

/// A neighbourhood that reaches further than this is too large to draw.
const LONGEST_DRAWN: i64 = 20;

impl Rule {
    /// What the rule does, as headings and their text: family, spelling, neighbours and so on. A text may have
    /// several lines.
    pub fn explain(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("rule", self.to_string())];
        let names: Vec<_> = names::of(self.rulestring()).collect();
        if !names.is_empty() {
            facts.push(("names", names.join(", ")));
        }
        facts.push(("family", self.family().to_owned()));
        let grid = match self.grid.size() {
            None if !self.schedule().keeps_space_empty() => {
                "which must be bounded, since empty space does not stay empty".into()
            }
            _ => self.grid.in_words(),
        };
        facts.push(("grid", format!("{}, {grid}", self.tiling().cells_in_words())));
        if self.states() > 2 {
            facts.push(("states", self.states().to_string()));
        }
        for (heading, text) in &self.definition.facts {
            facts.push((heading, text.clone()));
            if *heading == "neighbours" {
                facts.extend(
                    picture(&self.schedule().at(0).neighbourhood(), self.tiling())
                        .map(|text| ("picture", text)),
                );
            }
        }
        if let Some(character) = self.character() {
            facts.push(("character", format!("{character}: {}", character.in_words())));
        }
        facts
    }
}

/// The cell is `@` and a neighbour `O`, or with weights each is its number. Layers, and the classes of cell
/// that have different neighbours, stand side by side.
fn picture(neighbourhood: &Neighbourhood, tiling: Tiling) -> Option<String> {
    let [across, down, deep] = neighbourhood.radii();
    if across.max(down) > LONGEST_DRAWN {
        return None;
    }
    let is_plain = neighbourhood.of_class(0).iter().all(|&(_, weight)| weight == 1);
    let mark = |class: usize, offset: Offset| match neighbourhood.weight(class, offset) {
        _ if is_plain && offset == [0; 3] => "@".to_owned(),
        0 => ".".to_owned(),
        _ if is_plain => "O".to_owned(),
        weight => weight.to_string(),
    };
    let panels: Vec<(&str, usize, i64)> = match tiling {
        Tiling::Cubic => vec![("z-1", 0, -1), ("z", 0, 0), ("z+1", 0, 1)],
        Tiling::Triangular => vec![("x+y even", 0, 0), ("x+y odd", 1, 0)],
        Tiling::Pentagonal => {
            vec![("even,even", 0, 0), ("odd,even", 1, 0), ("even,odd", 2, 0), ("odd,odd", 3, 0)]
        }
        _ => vec![("", 0, 0)],
    };
    let widest = Neighbourhood::offsets_within([across, down, deep])
        .map(|offset| mark(0, offset).len())
        .fold(1, usize::max);
    // Rows of hexagons are offset by half a cell, which must be whole characters.
    let pitch = if tiling == Tiling::Hexagonal { (widest + 1).next_multiple_of(2) } else { widest + 1 };
    let row = |&(_, class, z): &(&str, usize, i64), y: i64| {
        let indent = if tiling == Tiling::Hexagonal { (down - y) as usize * pitch / 2 } else { 0 };
        (-across..=across).fold(" ".repeat(indent), |row, x| {
            row + &format!("{:>widest$}{}", mark(class, [x, y, z]), " ".repeat(pitch - widest))
        })
    };
    let width = row(&panels[0], 0).len().max(panels[0].0.len() + 1) + 2;
    let line = |parts: Vec<String>| {
        parts.iter().map(|part| format!("{part:width$}")).collect::<String>().trim_end().to_owned()
    };
    let titles = line(panels.iter().map(|panel| panel.0.to_owned()).collect());
    let rows = (-down..=down).map(|y| line(panels.iter().map(|panel| row(panel, y)).collect()));
    Some(
        Some(titles)
            .filter(|titles| !titles.is_empty())
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
