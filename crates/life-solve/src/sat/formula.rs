//! Encodes a model as clauses.
//!
//! A gate that counts uses a *totalizer*: a tree whose nodes have a literal for "at least n of my leaves are live".
//! Neighbouring gates share the nodes for the rows that they have in common. Any other gate has a clause for each
//! least contradiction in its table.

use batsat::intmap::AsIndex;
use batsat::{Lit, Var};
use rustc_hash::FxHashMap;

use crate::control::Control;
use crate::function::{CENTRE_SLOT, FIRST_INPUT_SLOT, OUTPUT_SLOT};
use crate::model::{Comparison, DEAD, LIVE, Model, Variable};

/// The memory that the encoder takes for each variable that it adds, mostly in its table of totalizers.
const ENCODER_BYTES_PER_VARIABLE: u64 = 64;

/// The literal that holds when `variable` has this value.
pub(super) fn literal(variable: Variable, is_live: bool) -> Lit {
    Lit::new(Var::from_index(variable as usize), is_live)
}

/// Clauses over the model's variables and further auxiliary ones.
pub(super) struct Formula {
    pub(super) variable_count: Variable,
    /// Each clause's literals, and then `Lit::UNDEF`.
    literals: Vec<Lit>,
}

impl Formula {
    /// The clauses of a model. They are incomplete if the search is halted meanwhile.
    pub(super) fn new(model: &Model, control: &Control) -> Self {
        let literals = vec![literal(DEAD, false), Lit::UNDEF, literal(LIVE, true), Lit::UNDEF];
        let formula = Self { variable_count: model.variable_count, literals };
        let mut encoder = Encoder { formula, control, totalizers: FxHashMap::default() };
        for &(variable, is_live) in &model.fixed {
            encoder.add([literal(variable, is_live)]);
        }
        encoder.add_gates(model);
        for distinction in &model.distinctions {
            encoder.add_distinction(distinction);
        }
        if let Some(most) = model.max_population {
            let counts = encoder.count(&model.population, most as usize + 1);
            encoder.add([!at_least(&counts, most as usize + 1)]);
        }
        encoder.formula
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &[Lit]> {
        self.literals
            .split_inclusive(|&literal| literal == Lit::UNDEF)
            .map(|clause| &clause[..clause.len() - 1])
    }
}

/// The literal for "at least `count`", given a totalizer's literals for 1, 2 and so on.
fn at_least(counts: &[Lit], count: usize) -> Lit {
    match count.checked_sub(1) {
        None => literal(LIVE, true),
        Some(index) => counts.get(index).copied().unwrap_or(literal(LIVE, false)),
    }
}

struct Encoder<'a> {
    formula: Formula,
    control: &'a Control,
    /// The literals of each totalizer node, by its leaves and the greatest count that it tells apart.
    totalizers: FxHashMap<(Vec<Variable>, usize), Vec<Lit>>,
}

impl Encoder<'_> {
    /// Adds a clause without its constants, unless one of them satisfies it.
    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let literals = &mut self.formula.literals;
        let start = literals.len();
        for own in clause {
            if own == literal(LIVE, true) || own == literal(DEAD, false) {
                return literals.truncate(start);
            } else if own != literal(LIVE, false) && own != literal(DEAD, true) {
                literals.push(own);
            }
        }
        literals.push(Lit::UNDEF);
        self.control.reserve(size_of_val(&literals[start..]) as u64);
    }

    fn new_literal(&mut self) -> Lit {
        self.control.reserve(ENCODER_BYTES_PER_VARIABLE);
        self.formula.variable_count += 1;
        literal(self.formula.variable_count - 1, true)
    }

    fn add_gates(&mut self, model: &Model) {
        let mut contradictions = vec![None; model.functions.len()];
        for gate in model.gates.iter().take_while(|_| !self.control.is_halted()) {
            let function = &model.functions[gate.function];
            if let Some(outputs) = function.outputs_by_count() {
                self.add_counting_gate(&gate.slots, outputs);
                continue;
            }
            for values in contradictions[gate.function].get_or_insert_with(|| function.contradictions()) {
                self.add(values.iter().map(|&(slot, is_live)| literal(gate.slots[slot], !is_live)));
            }
        }
    }

    /// Adds a clause for each run of counts that give one output: with a dead centre, a live one, or either.
    fn add_counting_gate(&mut self, slots: &[Variable], outputs: &[[bool; 2]]) {
        let last_change =
            (1..outputs.len()).rfind(|&count| outputs[count] != outputs[count - 1]).unwrap_or(0);
        let counts = self.count(&slots[FIRST_INPUT_SLOT..], last_change);
        for centre in [Some(false), Some(true), None] {
            let output = |both: &[bool; 2]| match centre {
                Some(is_live) => Some(both[usize::from(is_live)]),
                None => (both[0] == both[1]).then_some(both[0]),
            };
            let mut start = 0;
            for run in outputs[..=last_change].chunk_by(|a, b| output(a) == output(b)) {
                let end = start + run.len();
                let is_for_either_centre = run.iter().all(|both| both[0] == both[1]);
                if let Some(is_live) = output(&run[0])
                    && is_for_either_centre == centre.is_none()
                {
                    let result = literal(slots[OUTPUT_SLOT], is_live);
                    let other_centre = centre.map(|is_live| literal(slots[CENTRE_SLOT], !is_live));
                    let other_count = [!at_least(&counts, start), at_least(&counts, end)];
                    self.add(other_count.into_iter().chain(other_centre).chain([result]));
                }
                start = end;
            }
        }
    }

    /// The literals for "at least 1, 2, ... `most` of the variables are live", or fewer if there are fewer variables.
    fn count(&mut self, variables: &[Variable], most: usize) -> Vec<Lit> {
        let mut leaves: Vec<_> = variables.iter().copied().filter(|&variable| variable != DEAD).collect();
        leaves.sort_unstable();
        self.totalizer(&leaves, most)
    }

    fn totalizer(&mut self, leaves: &[Variable], most: usize) -> Vec<Lit> {
        let most = most.min(leaves.len());
        if leaves.len() <= 1 || most == 0 {
            return leaves[..most].iter().map(|&leaf| literal(leaf, true)).collect();
        }
        let key = (leaves.to_vec(), most);
        if let Some(counts) = self.totalizers.get(&key) {
            return counts.clone();
        }
        let (left, right) = leaves.split_at(split_point(leaves));
        let left = self.totalizer(left, most);
        let right = self.totalizer(right, most);
        let counts = self.add_sum(&left, &right, most);
        self.totalizers.insert(key, counts.clone());
        counts
    }

    /// The literals for the sum of two totalizers, up to `most`.
    fn add_sum(&mut self, left: &[Lit], right: &[Lit], most: usize) -> Vec<Lit> {
        let sum: Vec<_> = (0..most).map(|_| self.new_literal()).collect();
        for a in (0..=left.len()).take_while(|_| !self.control.is_halted()) {
            for b in 0..=right.len().min(most - a) {
                self.add([!at_least(left, a), !at_least(right, b), at_least(&sum, a + b)]);
                if a + b < most {
                    self.add([at_least(left, a + 1), at_least(right, b + 1), !at_least(&sum, a + b + 1)]);
                }
            }
        }
        sum
    }

    fn add_distinction(&mut self, pairs: &Comparison) {
        let mut differences = Vec::new();
        for &[a, b] in pairs.iter().filter(|[a, b]| a != b) {
            if b == DEAD {
                differences.push(literal(a, true));
                continue;
            }
            let differs = self.new_literal();
            for value in [false, true] {
                self.add([!differs, literal(a, value), literal(b, value)]);
            }
            differences.push(differs);
        }
        self.add(differences);
    }
}

/// Where to split two or more sorted leaves: at the widest gap near the middle, which tends to lie between rows.
fn split_point(leaves: &[Variable]) -> usize {
    let quarter = leaves.len().div_ceil(4);
    let merit = |&index: &usize| {
        let gap = leaves[index] - leaves[index - 1];
        (gap.checked_ilog2(), index.min(leaves.len() - index))
    };
    (quarter..=leaves.len() - quarter).max_by_key(merit).unwrap_or(1)
}
