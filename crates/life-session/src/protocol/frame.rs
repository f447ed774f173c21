//! The reply to the `frame` command: the status of the session and the cells in view.

use std::collections::BTreeSet;

use life_core::{Cells, DotView, Dots, Pattern, Tiling};
use serde_json::{Value, json};

use super::Reply;
use crate::error::{Result, SessionError};
use crate::session::{Session, as_float, cells};

/// The most cubes that the page draws. A larger pattern is sent as cubes that each stand for several cells.
const MAX_CUBES: usize = 6000;

pub(super) fn reply(session: &Session, view: DotView, known_version: Option<u64>) -> Result<Reply> {
    let mut fields = status(session);
    if known_version == Some(session.version()) {
        return Ok(fields.into());
    }
    let pattern = session.pattern();
    let mut dots =
        Dots::new(view, pattern.rule()).ok_or(SessionError::Refused("the view is empty or too large"))?;
    if pattern.rule().tiling() == Tiling::Line {
        // The earlier generations of a 1D run are drawn above the current one.
        let history = session.timeline.newest_first().take_while(|earlier| earlier.rule() == pattern.rule());
        for (earlier, age) in history.zip(0..) {
            dots.add(earlier, age)?;
        }
    } else {
        dots.add(pattern, 0)?;
    }
    fields["cells"] = json!({
        "areDensities": dots.are_densities(),
        "populations": session.timeline.populations,
        "cubes": (pattern.rule().tiling() == Tiling::Cubic).then(|| cubes(pattern)).transpose()?,
    });
    Ok(Reply(fields, dots.into_bytes()))
}

fn status(session: &Session) -> Value {
    let pattern = session.pattern();
    let bounds = pattern.bounds().map(|rect| {
        [as_float(rect.x()), as_float(rect.y()), as_float(rect.width()), as_float(rect.height())]
    });
    let selection = session
        .selection
        .map(|rect| (rect.top_left().x, rect.top_left().y, rect.size().width(), rect.size().height()));
    json!({
        "version": session.version(),
        "name": pattern.name(),
        "comments": pattern.author().into_iter().chain(pattern.comments()).collect::<Vec<_>>(),
        "rule": pattern.rule().to_string(),
        // These two are text because they can be too large for a JavaScript number.
        "generation": pattern.generation().to_string(),
        "population": session.timeline.population().to_string(),
        "bounds": bounds,
        "selection": selection,
        "isRunning": session.is_running(),
        "isStepping": session.is_stepping(),
        "waitMs": session.time_to_next_step().map(|wait| wait.as_millis() as u64),
        "speed": session.speed().level(),
        "speedText": session.speed().to_string(),
        "canUndo": !session.undo.is_empty(),
        "canRedo": !session.redo.is_empty(),
        "canStepBack": session.can_step_back(),
        "canReset": session.can_reset(),
    })
}

/// The box of a 3D pattern and its cubes. A cube is `scale` cells a side, and its position counts from `corner`.
fn cubes(pattern: &Pattern) -> Result<Value> {
    let cells = pattern.cells()?;
    let live = cells::live_box(cells);
    let grid = pattern.rule().extent();
    let ranges = [0, 1, 2].map(|axis| grid[axis].clone().unwrap_or(live[axis].clone()));
    let corner = ranges.each_ref().map(|range| range.start);
    let mut scale = 1;
    let positions = loop {
        match scaled_positions(cells, corner, scale) {
            Some(positions) => break positions,
            None => scale *= 2,
        }
    };
    let sides = ranges.map(|range| range.end - range.start);
    Ok(json!({ "corner": corner, "sides": sides, "scale": scale, "positions": positions }))
}

/// The cubes of `scale` cells a side that hold a live cell, or `None` if there are too many.
fn scaled_positions(cells: &Cells, corner: [i64; 3], scale: i64) -> Option<BTreeSet<[i64; 3]>> {
    let mut positions = BTreeSet::new();
    for point in cells.points().map(<[i64; 3]>::from) {
        positions.insert([0, 1, 2].map(|axis| (point[axis] - corner[axis]) / scale));
        if positions.len() > MAX_CUBES {
            return None;
        }
    }
    Some(positions)
}
