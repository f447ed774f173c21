//! The result of parsing a rule in any notation.

use super::family::RuleFamily;
use super::grid::Tiling;
use super::transition::block::{BlockNeighbourhood, BlockRule};
use super::transition::{BirthSurvival, CountSet, MooreTable, TransitionSchedule};

/// A description writes this many or more consecutive counts as a range, such as "4 to 8".
const MIN_DESCRIBED_RANGE_LEN: i64 = 5;

/// A rule without its grid. Two definitions are the same rule if their `rulestring` and `file` are equal.
#[derive(Debug)]
pub(super) struct Definition {
    pub(super) family: RuleFamily,
    /// The canonical rulestring.
    pub(super) rulestring: String,
    pub(super) tiling: Tiling,
    pub(super) states: u16,
    pub(super) schedule: TransitionSchedule,
    /// The birth and survival conditions before B0 emulation, if they are plain neighbour counts.
    pub(super) counts: Option<BirthSurvival>,
    /// For a rule in B/S or 3D notation with plain counts, the number of neighbours and the suffix that selects them.
    pub(super) neighbours: Option<(u32, &'static str)>,
    /// The neighbourhood and table of a Life-like, isotropic, MAP or Generations rule on the 3x3 block.
    pub(super) block: Option<BlockRule>,
    /// Pairs of heading and text for `Rule::explain`.
    pub(super) facts: Vec<(&'static str, String)>,
    /// The lines of the rule's `.rule` file, without comments and unused sections.
    pub(super) file: Option<Vec<String>>,
    pub(super) colours: Option<Vec<[u8; 3]>>,
    /// For a History or Super rule, the two-state rule that its live cells follow.
    pub(super) base: Option<std::sync::Arc<Definition>>,
}

impl Definition {
    /// A rule on the square tiling, with no facts yet.
    pub(super) fn new(
        family: RuleFamily,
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
            neighbours: None,
            block: None,
            facts: Vec::new(),
            file: None,
            colours: None,
            base: None,
        }
    }

    pub(super) fn with_tiling(self, tiling: Tiling) -> Self {
        Self { tiling, ..self }
    }

    pub(super) fn with_neighbours(self, count: i64, suffix: &'static str) -> Self {
        Self { neighbours: Some((count as u32, suffix)), ..self }
    }

    pub(super) fn with_3x3_table(self, neighbourhood: BlockNeighbourhood, table: MooreTable) -> Self {
        Self { block: Some(BlockRule { neighbourhood, table }), ..self }
    }

    /// Whether the rule as written turns empty space live, even if its schedule emulates that.
    pub(super) fn has_birth_on_0(&self) -> bool {
        !self.schedule.keeps_space_empty()
            || self.block.is_some_and(|block| block.table.lives(0))
            || self.counts.as_ref().is_some_and(|counts| counts.birth.contains(0))
    }

    pub(super) fn with_explanation(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.facts.push((heading, text.into()));
        self
    }

    /// Adds the facts about birth, survival and decay. A condition of `None` means "never".
    pub(super) fn describe_conditions(self, birth: Option<String>, survival: Option<String>) -> Self {
        let birth = match birth {
            Some(condition) => format!("a dead cell is born with {condition}"),
            None => "no cell is ever born".into(),
        };
        let survival = match survival {
            Some(condition) => format!("a live cell survives with {condition}"),
            None => "no cell survives to the next generation".into(),
        };
        let definition = self.with_explanation("birth", birth).with_explanation("survival", survival);
        let decay = match definition.states {
            2 => return definition,
            3 => "a cell that dies spends a generation in state 2, which is not live".into(),
            states => format!("a cell that dies ages through states 2 to {}, which are not live", states - 1),
        };
        definition.with_explanation("decay", decay)
    }

    /// Adds the facts about birth, survival and decay for a rule that counts something. `singular` and `plural`
    /// are the words that follow the counts.
    pub(super) fn describe_counts(self, counts: &BirthSurvival, [singular, plural]: [&str; 2]) -> Self {
        let condition = |set: &CountSet| {
            let list = join_with_or(&set.format_ranges(" to ", MIN_DESCRIBED_RANGE_LEN))?;
            let unit = if list == "1" { singular } else { plural };
            Some(format!("{list} {unit}"))
        };
        self.describe_conditions(condition(&counts.birth), condition(&counts.survival))
    }

    /// Stores and describes birth and survival conditions that are plain counts of live neighbours.
    pub(super) fn with_counts(self, counts: BirthSurvival) -> Self {
        let definition = self.describe_counts(&counts, ["live neighbour", "live neighbours"]);
        Self { counts: Some(counts), ..definition }
    }

    /// Adds a fact about how B0 is emulated, if the rule has B0.
    pub(super) fn describe_background(self, has_birth_on_0: bool) -> Self {
        let text = match self.schedule.period() {
            1 => "live for ever, so the cells that are stored and shown are the dead ones",
            _ => "live in odd generations, when the cells that are stored and shown are the dead ones",
        };
        if has_birth_on_0 { self.with_explanation("background", text) } else { self }
    }
}

/// Joins items as in "2, 3 or 5". Returns `None` if there are no items.
pub(super) fn join_with_or(items: &[String]) -> Option<String> {
    Some(match items.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    })
}
