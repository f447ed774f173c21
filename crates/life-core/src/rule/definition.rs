//! What every notation reads a rule into.

use super::family::Family;
use super::tiling::Tiling;
use super::transition::{CountSet, Decay, TransitionSchedule};

/// A rule without its grid. Two are the same rule if they have the same spelling and file.
#[derive(Debug)]
pub(super) struct Definition {
    pub(super) family: Family,
    /// The canonical one.
    pub(super) rulestring: String,
    pub(super) tiling: Tiling,
    pub(super) states: u16,
    pub(super) schedule: TransitionSchedule,
    /// Birth and survival as they were written, if they are plain counts of neighbours.
    pub(super) counts: Option<Decay>,
    /// What the rule does, as headings and their text.
    pub(super) facts: Vec<(&'static str, String)>,
    /// The lines that matter of its `.rule` file.
    pub(super) file: Option<Vec<String>>,
    pub(super) colours: Option<Vec<[u8; 3]>>,
}

impl Definition {
    /// A rule on squares, with nothing said of it yet.
    pub(super) fn new(
        family: Family,
        rulestring: String,
        states: u16,
        schedule: impl Into<TransitionSchedule>,
    ) -> Self {
        Self {
            family,
            rulestring,
            tiling: Tiling::Square,
            states,
            schedule: schedule.into(),
            counts: None,
            facts: Vec::new(),
            file: None,
            colours: None,
        }
    }

    pub(super) fn on(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }

    pub(super) fn saying(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.facts.push((heading, text.into()));
        self
    }

    /// Says when a cell is born and when it survives, if it ever does, and what happens when it dies.
    pub(super) fn saying_when(self, birth: Option<String>, survival: Option<String>) -> Self {
        let birth =
            birth.map_or("no cell is ever born".into(), |when| format!("a dead cell is born with {when}"));
        let survival = survival.map_or("no cell survives to the next generation".into(), |when| {
            format!("a live cell survives with {when}")
        });
        let this = self.saying("birth", birth).saying("survival", survival);
        match this.states {
            2 => this,
            3 => this.saying("decay", "a cell that dies spends a generation in state 2, which is not live"),
            states => this.saying(
                "decay",
                format!("a cell that dies ages through states 2 to {}, which are not live", states - 1),
            ),
        }
    }

    /// The same for counts of some `unit`, which is given in the singular and the plural.
    pub(super) fn saying_counts(self, decay: &Decay, [one, many]: [&str; 2]) -> Self {
        let when = |counts: &CountSet| {
            any_of(&counts.pieces(" to ", 5))
                .map(|list| if list == "1" { format!("1 {one}") } else { format!("{list} {many}") })
        };
        self.saying_when(when(&decay.birth), when(&decay.survival))
    }

    /// Keeps and says plain counts of neighbours.
    pub(super) fn counting(self, decay: Decay) -> Self {
        let this = self.saying_counts(&decay, ["live neighbour", "live neighbours"]);
        Self { counts: Some(decay), ..this }
    }

    /// Says how birth on 0 is kept finite, if the rule has it.
    pub(super) fn saying_background(self, has_birth_on_0: bool) -> Self {
        match (has_birth_on_0, self.schedule.period()) {
            (false, _) => self,
            (true, 1) => self.saying(
                "background",
                "live for ever, so the cells that are stored and shown are the dead ones",
            ),
            (true, _) => self.saying(
                "background",
                "live in odd generations, when the cells that are stored and shown are the dead ones",
            ),
        }
    }
}

/// "2, 3 or 5"
pub(super) fn any_of(items: &[String]) -> Option<String> {
    Some(match items.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    })
}
