//! The cells that the page draws, as bytes.

use life_core::{DotView, Dots, Pattern, Tiling};
use serde_json::{Value, json};

use crate::cells::live_box;
use crate::error::{Result, SessionError};
use crate::message::Message;

/// The most cubes that the page draws. Of a larger pattern it gets an even sample.
const MAX_CUBES: u64 = 200_000;

/// The dots of `view`, followed in 3D by the position of each cube as three 32-bit floats, from the corner of their
/// box. `history` is the pattern and then its earlier generations, which a 1D rule shows above it.
pub(crate) fn cells<'a>(
    pattern: &'a Pattern,
    history: impl Iterator<Item = &'a Pattern>,
    view: DotView,
) -> Result<Message> {
    let rule = pattern.rule();
    let mut dots = Dots::new(view, rule).ok_or(SessionError::Refused("the view is empty or too large"))?;
    if rule.tiling() == Tiling::Line {
        for (earlier, age) in history.take_while(|earlier| earlier.rule() == rule).zip(0..) {
            dots.add(earlier, age)?;
        }
    } else {
        dots.add(pattern, 0)?;
    }
    let are_densities = dots.are_densities();
    let mut bytes = dots.into_bytes();
    let cubes = (rule.tiling() == Tiling::Cubic).then(|| append_cubes(pattern, &mut bytes)).transpose()?;
    Ok(Message(json!({ "areDensities": are_densities, "cubes": cubes }), bytes))
}

fn append_cubes(pattern: &Pattern, bytes: &mut Vec<u8>) -> Result<Value> {
    let cells = pattern.cells()?;
    let ranges = live_box(cells);
    let corner = ranges.each_ref().map(|range| range.start);
    let one_in = cells.population().div_ceil(MAX_CUBES).max(1);
    for point in cells.points().step_by(one_in as usize).map(<[i64; 3]>::from) {
        bytes.extend((0..3).flat_map(|axis| ((point[axis] - corner[axis]) as f32).to_le_bytes()));
    }
    Ok(json!({ "corner": corner, "sides": ranges.map(|range| range.end - range.start), "oneIn": one_in }))
}
