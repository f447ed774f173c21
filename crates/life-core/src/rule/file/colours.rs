//! Parses the `@COLORS` section of a `.rule` file.

type Rgb = [u8; 3];

/// Golly's colours for states that a file does not mention: dark grey for state 0, then red to yellow.
const DEFAULT_BACKGROUND: Rgb = [48, 48, 48];
const DEFAULT_GRADIENT: [Rgb; 2] = [[255, 0, 0], [255, 255, 0]];

/// Returns the colour of each state, or `None` if no line sets a colour.
///
/// A line is either `state r g b`, or `r g b r g b` for a gradient over the live states. Other lines are ignored.
pub(super) fn parse<'a>(lines: impl Iterator<Item = &'a str>, states: u16) -> Option<Vec<Rgb>> {
    let defaults = || [vec![DEFAULT_BACKGROUND], gradient(DEFAULT_GRADIENT, states)].concat();
    let mut colours = None;
    for line in lines {
        let words = line.split([' ', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [r1, g1, b1, r2, g2, b2, ..] => {
                let live_colours = gradient([[r1, g1, b1], [r2, g2, b2]], states);
                colours.get_or_insert_with(defaults)[1..].copy_from_slice(&live_colours);
            }
            [state, red, green, blue, ..] if u16::from(state) < states => {
                colours.get_or_insert_with(defaults)[usize::from(state)] = [red, green, blue];
            }
            _ => {}
        }
    }
    colours
}

/// Evenly spaced colours for the states from 1. A single live state gets the `last` colour.
fn gradient([first, last]: [Rgb; 2], states: u16) -> Vec<Rgb> {
    let mut colours = Vec::new();
    for state in 1..states {
        let fraction = if states == 2 { 1.0 } else { f64::from(state - 1) / f64::from(states - 2) };
        colours.push(std::array::from_fn(|channel| {
            let from = f64::from(first[channel]);
            let to = f64::from(last[channel]);
            (from + (to - from) * fraction + 0.5) as u8
        }));
    }
    colours
}
