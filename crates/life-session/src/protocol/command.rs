//! The commands that a page can send.

use life_core::{Axis, DotView};
use serde::Deserialize;

use crate::jobs::Work;
use crate::session::Edges;

/// The left column, the top row, the width and the height of a rectangle.
pub(super) type RectFields = (i64, i64, u64, u64);

/// A page runs one task of each of these kinds at a time, so that none cancels another.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub(super) enum Queue {
    Rle,
    Png,
    Gif,
    Copy,
    Identify,
    Discover,
    Gallery,
}

/// The pattern that a task is given.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Subject {
    Pattern,
    /// The selected cells, or the pattern if there is no selection.
    Selection,
    /// An empty grid under the current rule.
    Rule,
}

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(super) enum Command {
    /// The status, with the cells in `view` unless the pattern is still the one of `known_version`.
    Frame {
        view: DotView,
        known_version: Option<u64>,
    },
    Tilings,
    NamedRules,
    DescribeRule,
    Library {
        all_rules: bool,
    },
    Run,
    Pause,
    Step,
    StepBack,
    Reset,
    Speed {
        level: u32,
    },
    Undo,
    Redo,
    /// With `toggles`, a stroke that begins on a cell in `state` erases, as in Golly. The reply has the state used.
    Paint {
        cells: Vec<[i64; 3]>,
        state: u8,
        toggles: bool,
        continues: bool,
    },
    CancelStroke,
    Fill {
        view: RectFields,
        density: Option<f64>,
        seed: u64,
    },
    Clear,
    ClearSelection,
    Rule {
        text: String,
    },
    Counts {
        birth: Vec<u32>,
        survival: Vec<u32>,
    },
    Grid {
        edges: Edges,
        sides: Option<[u64; 2]>,
    },
    /// Runs the start of the rule of this name, or else of the current rule.
    Start {
        name: Option<String>,
        is_upright: bool,
    },
    Select {
        rect: Option<RectFields>,
    },
    SelectAll,
    Move {
        corner: [i64; 3],
        continues: bool,
    },
    Turn {
        axis: Axis,
    },
    Flip {
        axis: Axis,
    },
    /// Opens the built-in pattern `name`, or else the payload. With `at`, adds it to the pattern instead.
    Load {
        name: Option<String>,
        at: Option<[i64; 3]>,
    },
    /// Refuses a payload that is too large for a link.
    CheckLink,
    /// The pattern and the one that a reset leads to, for a page that must store them itself.
    Store,
    /// Takes up the work in the payload, which `Store` gave.
    Resume,
    /// Starts a task in place of any other of its queue.
    Task {
        queue: Queue,
        work: Work,
        subject: Subject,
    },
    /// The result of a task, or `pending` if it has not finished.
    TaskResult {
        queue: Queue,
    },
    StopTask {
        queue: Queue,
    },
    Done,
}
