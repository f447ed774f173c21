//! The reply to the `frame` command: the status of the session and the cells in view.

use life_core::DotView;
use serde_json::{Value, json};

use crate::error::Result;
use crate::message::Message;
use crate::session::{Session, as_float};
use crate::view;

/// The most points in the plot of the population, which is about as many pixels wide.
const MAX_PLOTTED_POINTS: usize = 200;

pub(super) fn reply(session: &Session, view: DotView, known_version: Option<u64>) -> Result<Message> {
    let mut fields = status(session);
    if known_version == Some(session.version()) {
        return Ok(fields.into());
    }
    let history = session.timeline.newest_first().map(|pattern| &**pattern);
    let Message(cells, bytes) = view::cells(session.pattern(), history, view)?;
    fields["cells"] = cells;
    let populations = &session.timeline.populations;
    let one_in = populations.len().div_ceil(MAX_PLOTTED_POINTS).max(1);
    fields["populations"] = json!(Vec::from_iter(populations.iter().step_by(one_in)));
    Ok(Message(fields, bytes))
}

fn status(session: &Session) -> Value {
    let pattern = session.pattern();
    let bounds = pattern.bounds().map(|rect| {
        [as_float(rect.x()), as_float(rect.y()), as_float(rect.width()), as_float(rect.height())]
    });
    let selection = session.selection.as_ref();
    let rect = selection.map(|selection| selection.region.rect);
    json!({
        "version": session.version(),
        "editCount": session.edit_count,
        "isStart": session.is_first_start && session.edit_count == 0,
        "name": pattern.name(),
        "comments": pattern.author().into_iter().chain(pattern.comments()).collect::<Vec<_>>(),
        "rule": pattern.rule().to_string(),
        // These two are text because they can be too large for a JavaScript number.
        "generation": pattern.generation().to_string(),
        "population": session.timeline.population().to_string(),
        "bounds": bounds,
        "selection": rect.map(|rect| (rect.top_left().x, rect.top_left().y, rect.size().width(), rect.size().height())),
        "unplacedCells": selection.map_or(0, |selection| selection.unplaced()),
        "ending": session.ending().map(|ending| json!({ "kind": ending.kind.as_str(), "text": ending.sentence })),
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
