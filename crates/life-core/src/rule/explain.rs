//! Describes a rule in words, with a text picture of its neighbourhood.

use super::transition::{Neighbourhood, Offset};
use super::{Rule, Tiling, names};

/// The largest range, in cells, of a neighbourhood that is drawn. Its picture is 41 cells wide.
const MAX_DRAWN_RANGE: i64 = 20;

impl Rule {
    /// Describes the rule as pairs of heading and text: rulestring, family, neighbours, birth and so on. A text
    /// may have several lines.
    pub fn explain(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("rule", self.to_string())];
        let names: Vec<_> = names::names_of(self.rulestring()).collect();
        if !names.is_empty() {
            facts.push(("names", names.join(", ")));
        }
        facts.push(("family", self.family_kind().name().to_owned()));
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
            if *heading == "neighbours"
                && let Some(text) = picture(&self.schedule().at(0).neighbourhood(), self.tiling())
            {
                facts.push(("picture", text));
            }
        }
        if let Some(character) = self.character() {
            facts.push(("character", format!("{character}: {}", character.in_words())));
        }
        facts
    }
}

/// The number of spaces added between the panels of a picture.
const PANEL_GAP: usize = 2;

/// One of the side-by-side parts of a picture: layer `z` of the neighbourhood of one parity class.
struct Panel {
    title: &'static str,
    class: usize,
    z: i64,
}

fn panels(tiling: Tiling) -> Vec<Panel> {
    let layer = |title, z| Panel { title, class: 0, z };
    let class = |title, class| Panel { title, class, z: 0 };
    match tiling {
        Tiling::Cubic => vec![layer("z-1", -1), layer("z", 0), layer("z+1", 1)],
        Tiling::Triangular => vec![class("x+y even", 0), class("x+y odd", 1)],
        Tiling::Pentagonal => {
            vec![class("even,even", 0), class("odd,even", 1), class("even,odd", 2), class("odd,odd", 3)]
        }
        _ => vec![class("", 0)],
    }
}

/// Draws a neighbourhood with `@` for the centre and `O` for a neighbour, or with numbers if it is weighted.
/// Returns `None` if the neighbourhood is too large to draw.
fn picture(neighbourhood: &Neighbourhood, tiling: Tiling) -> Option<String> {
    let [radius_x, radius_y, _] = neighbourhood.radii();
    if radius_x.max(radius_y) > MAX_DRAWN_RANGE {
        return None;
    }
    let is_unweighted = neighbourhood.of_class(0).iter().all(|&(_, weight)| weight == 1);
    let symbol = |class: usize, offset: Offset| match neighbourhood.weight(class, offset) {
        _ if is_unweighted && offset == [0; 3] => "@".to_owned(),
        0 => ".".to_owned(),
        _ if is_unweighted => "O".to_owned(),
        weight => weight.to_string(),
    };
    let offsets = Neighbourhood::offsets_within(neighbourhood.radii());
    let symbol_width = offsets.map(|offset| symbol(0, offset).len()).fold(1, usize::max);
    // Each row of hexagons is indented by half a cell, so a cell must be an even number of characters wide.
    let is_hexagonal = tiling == Tiling::Hexagonal;
    let cell_width = if is_hexagonal { (symbol_width + 1).next_multiple_of(2) } else { symbol_width + 1 };
    let draw_row = |panel: &Panel, y: i64| {
        let indent = if is_hexagonal { (radius_y - y) as usize * cell_width / 2 } else { 0 };
        let mut row = " ".repeat(indent);
        for x in -radius_x..=radius_x {
            row += &format!("{:>symbol_width$}", symbol(panel.class, [x, y, panel.z]));
            row += &" ".repeat(cell_width - symbol_width);
        }
        row
    };

    let panels = panels(tiling);
    let panel_width = draw_row(&panels[0], 0).len().max(panels[0].title.len() + 1) + PANEL_GAP;
    let mut lines = Vec::new();
    if panels.len() > 1 {
        lines.push(join_columns(panels.iter().map(|panel| panel.title.to_owned()), panel_width));
    }
    for y in -radius_y..=radius_y {
        lines.push(join_columns(panels.iter().map(|panel| draw_row(panel, y)), panel_width));
    }
    Some(lines.join("\n"))
}

/// Pads each column to `width` characters and joins them into a line without trailing spaces.
fn join_columns(columns: impl Iterator<Item = String>, width: usize) -> String {
    let line: String = columns.map(|column| format!("{column:width$}")).collect();
    line.trim_end().to_owned()
}
