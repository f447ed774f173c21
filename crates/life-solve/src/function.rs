//! The Boolean functions that gates compute, and what follows from knowing only some of a gate's values.
//!
//! A gate has *slots*: its output, its centre, and then its inputs. What is known about them is one number, the
//! *descriptor*. With a digit of 0 for unknown, 1 for dead and 2 for live, it is
//!
//! ```text
//!   output digit + 3 * centre digit + 9 * inputs
//! ```
//!
//! For a function that only counts, `inputs` is `dead + (n + 1) * live`. For any other it has a base-3 digit for each
//! input. Either way, learning a slot's value adds a constant, and forgetting it subtracts the same.

pub(crate) const OUTPUT_SLOT: usize = 0;
pub(crate) const CENTRE_SLOT: usize = 1;
pub(crate) const FIRST_INPUT_SLOT: usize = 2;

/// The number of descriptors of the output and the centre alone.
const INPUT_STEP: usize = 9;

/// A function of a centre and some inputs.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    inputs: usize,
    only_counts: bool,
    /// The output for a dead and for a live centre, indexed by the number of live inputs or by their bit mask.
    outputs: Vec<[bool; 2]>,
}

/// The slots whose values follow from a descriptor, as bit masks. A counting function cannot tell its inputs apart,
/// so it names them all and means those that are unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Implication {
    pub(crate) dead: u64,
    pub(crate) live: u64,
}

impl Function {
    /// A function of the centre and the number of live inputs.
    pub(crate) fn counting(inputs: usize, output: impl Fn(bool, usize) -> bool) -> Self {
        let outputs = (0..=inputs).map(|count| [output(false, count), output(true, count)]).collect();
        Self { inputs, only_counts: true, outputs }
    }

    /// A function of the centre and the bit mask of the live inputs.
    pub(crate) fn table(inputs: usize, output: impl Fn(bool, usize) -> bool) -> Self {
        let outputs = (0..1 << inputs).map(|mask| [output(false, mask), output(true, mask)]).collect();
        Self { inputs, only_counts: false, outputs }
    }

    /// For a function that only counts: the output for a dead and for a live centre, at each count.
    pub(crate) fn outputs_by_count(&self) -> Option<&[[bool; 2]]> {
        self.only_counts.then_some(&self.outputs)
    }

    /// What the descriptor gains when `slot` is found to be dead or live.
    pub(crate) fn step(&self, slot: usize, is_live: bool) -> usize {
        if self.only_counts && slot >= FIRST_INPUT_SLOT {
            INPUT_STEP * if is_live { self.inputs + 1 } else { 1 }
        } else {
            3_usize.pow(slot as u32) * (1 + usize::from(is_live))
        }
    }

    fn descriptor_count(&self) -> usize {
        INPUT_STEP * if self.only_counts { (self.inputs + 1).pow(2) } else { 3_usize.pow(self.inputs as u32) }
    }

    /// The value of each slot in a descriptor. The inputs of a counting function are put in an arbitrary order.
    fn values(&self, descriptor: usize) -> impl Iterator<Item = Option<bool>> + Clone {
        let dead = descriptor / INPUT_STEP % (self.inputs + 1);
        let live = descriptor / INPUT_STEP / (self.inputs + 1);
        (0..FIRST_INPUT_SLOT + self.inputs).map(move |slot| match slot.checked_sub(FIRST_INPUT_SLOT) {
            Some(input) if self.only_counts => (input < live + dead).then_some(input < live),
            _ => [None, Some(false), Some(true)][descriptor / 3_usize.pow(slot as u32) % 3],
        })
    }

    /// For each descriptor, whether its unknown slots can be filled in so that the gate holds.
    fn feasibility(&self) -> Vec<bool> {
        let mut is_feasible = vec![false; self.descriptor_count()];
        // Filling in a slot gives a larger descriptor, so those are done first.
        for descriptor in (0..is_feasible.len()).rev() {
            is_feasible[descriptor] = match self.values(descriptor).position(|value| value.is_none()) {
                Some(slot) => [false, true]
                    .into_iter()
                    .any(|is_live| is_feasible[descriptor + self.step(slot, is_live)]),
                None => self.holds(descriptor),
            };
        }
        is_feasible
    }

    /// Whether the output is right in a descriptor that has no unknown slot.
    fn holds(&self, descriptor: usize) -> bool {
        let slots = self.values(descriptor).enumerate();
        let live = slots.fold(0_u64, |mask, (slot, value)| mask | u64::from(value == Some(true)) << slot);
        let inputs = live >> FIRST_INPUT_SLOT;
        let index = if self.only_counts { inputs.count_ones() as usize } else { inputs as usize };
        self.outputs[index][(live >> CENTRE_SLOT & 1) as usize] == (live >> OUTPUT_SLOT & 1 == 1)
    }

    /// What follows from each descriptor, or `None` where it is a contradiction.
    pub(crate) fn implications(&self) -> Vec<Option<Implication>> {
        let is_feasible = self.feasibility();
        let implication = |descriptor: usize| {
            let mut implied = Implication::default();
            for (slot, _) in self.values(descriptor).enumerate().filter(|(_, value)| value.is_none()) {
                let is_counted = self.only_counts && slot >= FIRST_INPUT_SLOT;
                let slots = if is_counted { ((1 << self.inputs) - 1) << FIRST_INPUT_SLOT } else { 1 << slot };
                if !is_feasible[descriptor + self.step(slot, true)] {
                    implied.dead |= slots;
                } else if !is_feasible[descriptor + self.step(slot, false)] {
                    implied.live |= slots;
                }
            }
            implied
        };
        (0..is_feasible.len())
            .map(|descriptor| is_feasible[descriptor].then(|| implication(descriptor)))
            .collect()
    }

    /// For a table: every least set of slots and values that is a contradiction.
    pub(crate) fn contradictions(&self) -> Vec<Vec<(usize, bool)>> {
        let is_feasible = self.feasibility();
        let least = |descriptor: usize| {
            let known = self.values(descriptor).enumerate().filter_map(|(slot, value)| Some((slot, value?)));
            let needs_all =
                known.clone().all(|(slot, value)| is_feasible[descriptor - self.step(slot, value)]);
            needs_all.then(|| known.collect())
        };
        (0..is_feasible.len()).filter(|&descriptor| !is_feasible[descriptor]).filter_map(least).collect()
    }
}
