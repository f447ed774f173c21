//! The text of a strip: its name, the step number over each board, and a line that says how the run ended.

use life_core::{BigUint, Classifier, Ending, EndingKind};

use crate::sequence::FrameSequence;

/// The shortest complete run has two counted steps and the extra one.
const MIN_COMPLETE_FRAMES: u64 = 3;

/// The part that a board plays in its run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StepKind {
    Ordinary,
    /// The last step that [`Ending::steps`] counts.
    Last,
    /// The step after the last, which is not counted but shows what kind of ending it is.
    Extra,
}

/// The labels of one strip.
pub(super) struct StripLabels {
    pub(super) name: Option<String>,
    first_generation: BigUint,
    last_generation: BigUint,
    /// The ending and its number of steps, if the frames are exactly the counted steps and the extra one.
    ending: Option<(Ending, u64)>,
}

impl StripLabels {
    pub(super) fn new(sequence: &FrameSequence) -> Self {
        let first = sequence.first();
        Self {
            name: first.name().map(str::to_owned),
            first_generation: first.generation().clone(),
            last_generation: sequence.summary().last_generation.clone(),
            ending: find_ending(sequence),
        }
    }

    /// The label over the board of one generation.
    pub(super) fn step_label(&self, generation: &BigUint) -> (String, StepKind) {
        let step = generation.max(&self.first_generation) - &self.first_generation + 1_u8;
        match self.ending.as_ref().map(|&(_, steps)| BigUint::from(steps)) {
            Some(steps) if step == steps => (format!("{step} last"), StepKind::Last),
            Some(steps) if step > steps => ("extra".to_owned(), StepKind::Extra),
            _ => (step.to_string(), StepKind::Ordinary),
        }
    }

    /// The length in characters of the longest step label, which is one of the last two.
    pub(super) fn max_label_chars(&self) -> usize {
        let label_chars = |generation: &BigUint| self.step_label(generation).0.len();
        let previous_generation = self.last_generation.clone().max(1_u8.into()) - 1_u8;
        label_chars(&self.last_generation).max(label_chars(&previous_generation))
    }

    /// The line under the strip, such as "4 steps, ending: oscillation, period 2". `None` for an incomplete run.
    pub(super) fn footer(&self) -> Option<String> {
        let (ending, steps) = self.ending.as_ref()?;
        let period = match ending.period {
            Some(period) if ending.end != EndingKind::Stable => format!(", period {period}"),
            _ => String::new(),
        };
        Some(format!("{steps} steps, ending: {}{period}", ending.end))
    }
}

/// The ending of a run and its number of steps, if the sequence holds every step and stops at the extra one.
///
/// The patterns do not record whether the run reached its ending, so the first is classified to find out.
fn find_ending(sequence: &FrameSequence) -> Option<(Ending, u64)> {
    let first = sequence.first();
    let summary = sequence.summary();
    let steps = summary.frame_count - 1;
    let has_every_generation = summary.last_generation == first.generation() + steps;
    if !has_every_generation || summary.frame_count < MIN_COMPLETE_FRAMES {
        return None;
    }
    let ending = Classifier::default().max_generations(summary.frame_count).classify(first);
    (ending.steps() == Some(steps)).then_some((ending, steps))
}
