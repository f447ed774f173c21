//! A search as a Boolean problem: variables, and the gates that tie them together.
//!
//! Each cell of each generation is a variable that says whether the cell is in state 1. A *gate* makes a cell's next
//! value a function of its own value and its neighbours'. The higher states of a Generations rule need no variables
//! of their own: a cell is in state `1 + n` if it was last live `n` generations ago.
//!
//! Variables are numbered in this order: the two constants; the cells, in the order in which a row search should
//! decide them; and auxiliary variables, whose values follow from those of the cells.

use life_core::geometry::Cuboid;
use life_core::local_rule::LocalRule;
use life_core::{Cells, LimitError, Point, Rule};

use crate::error::{MAX_COUNTED_NEIGHBOURS, MAX_STATES, MAX_TABLE_NEIGHBOURS, SearchError};
use crate::function::Function;
use crate::position::{AXES, Position, add};

pub(crate) type Variable = u32;

pub(crate) const DEAD: Variable = 0;
pub(crate) const LIVE: Variable = 1;
pub(crate) const FIRST_CELL: Variable = 2;

/// The memory that a gate takes for each slot, here and in a solver's own tables.
const BYTES_PER_SLOT: u64 = 48;

/// Requires the output to be a function of the centre and the inputs.
pub(crate) struct Gate {
    /// An index into [`Model::functions`].
    pub(crate) function: usize,
    /// The output, the centre, and then the inputs.
    pub(crate) slots: Vec<Variable>,
}

/// Two sequences of variables, as the pairs to compare.
pub(crate) type Comparison = Vec<[Variable; 2]>;

#[derive(Default)]
pub(crate) struct Model {
    /// The first variable after the cells.
    pub(crate) cells_end: Variable,
    pub(crate) variable_count: Variable,
    pub(crate) functions: Vec<Function>,
    pub(crate) gates: Vec<Gate>,
    /// Variables whose values are given.
    pub(crate) fixed: Vec<(Variable, bool)>,
    /// In each of these, at least one pair must differ.
    pub(crate) distinctions: Vec<Comparison>,
    /// The cells paired with their images under maps that take solutions to equivalent solutions. A solver may skip
    /// a solution if one of its images comes first in lexicographic order.
    pub(crate) symmetries: Vec<Comparison>,
    /// The population of generation 0 is the number of these that are live. A variable can occur more than once.
    pub(crate) population: Vec<Variable>,
    pub(crate) max_population: Option<u32>,
    /// For each cell variable, the first one of the same row.
    pub(crate) row_starts: Vec<Variable>,
    /// The least and the greatest cell variable that each constraint involves, directly or by auxiliary variables.
    pub(crate) spans: Vec<[Variable; 2]>,
    /// Each cell of generation 0, with its variables in that generation and in those before it, latest first.
    pub(crate) histories: Vec<(Position, Vec<Variable>)>,
}

/// The values of the cell variables, one bit each.
pub(crate) type Solution = Vec<u64>;

/// Reads one variable from `live_bits`, which has a bit for each.
#[inline]
pub(crate) fn is_live(live_bits: &[u64], variable: Variable) -> bool {
    live_bits[variable as usize / 64] >> (variable % 64) & 1 == 1
}

impl Model {
    /// Generation 0 of a solution.
    pub(crate) fn cells(&self, solution: &[u64]) -> Result<Cells, LimitError> {
        Cells::from_states(self.histories.iter().filter_map(|(position, history)| {
            let age = history.iter().position(|&variable| is_live(solution, variable))?;
            Some((Point::from(*position), age as u8 + 1))
        }))
    }

    /// An estimate of the memory that the model and a solver's tables for it take.
    pub(crate) fn bytes(&self) -> u64 {
        self.gates.iter().map(|gate| gate.slots.len() as u64 * BYTES_PER_SLOT).sum()
    }

    pub(crate) fn limit_population(&mut self, max_cells: Option<u64>) {
        self.max_population =
            max_cells.filter(|&most| most < self.population.len() as u64).map(|most| most as u32);
    }
}

/// A rule that is small enough to search.
pub(crate) struct SearchRule {
    pub(crate) local: LocalRule,
    /// How far the furthest neighbour is along each axis.
    pub(crate) range: Position,
    /// The functions that take turns.
    functions: Vec<Function>,
    /// For each input of the functions, its index among a cell's neighbours.
    inputs: Vec<usize>,
}

impl SearchRule {
    pub(crate) fn new(rule: &Rule) -> Result<Self, SearchError> {
        let local = LocalRule::new(rule)?;
        if rule.states() > MAX_STATES {
            return Err(SearchError::States);
        }
        let weights: Vec<i64> =
            local.neighbours(Point::default()).iter().map(|&(_, weight)| weight).collect();
        let is_table = weights.iter().any(|&weight| weight != 1) && weights.len() <= MAX_TABLE_NEIGHBOURS;
        let inputs = if is_table { (0..weights.len()).collect() } else { counted_inputs(&weights)? };
        let sum_of =
            |mask: usize| (0..weights.len()).map(|bit| (mask >> bit & 1) as i64 * weights[bit]).sum();
        let function = |generation| match is_table {
            true => {
                Function::table(inputs.len(), |centre, mask| local.lives(generation, centre, sum_of(mask)))
            }
            false => {
                Function::counting(inputs.len(), |centre, sum| local.lives(generation, centre, sum as i64))
            }
        };
        let functions = (0..local.cycle()).map(function).collect();
        let parity_cells = Cuboid::at_origin([2, 2, 1]).positions();
        let offsets = parity_cells.flat_map(|cell| local.neighbours(cell.into())).map(|&(offset, _)| offset);
        let range = AXES
            .map(|axis| offsets.clone().map(|offset| Position::from(offset)[axis].abs()).fold(0, i64::max));
        Ok(Self { local, range, functions, inputs })
    }

    /// The number of generations whose live cells together give the states of the last of them.
    pub(crate) fn history_len(&self) -> i64 {
        i64::from(self.local.rule().states().max(2)) - 1
    }

    /// The values that say that a cell is in `state`, each with the number of generations back that it has them.
    pub(crate) fn history_of(&self, state: u8) -> impl Iterator<Item = (i64, bool)> + use<> {
        let known = if state == 0 { self.history_len() } else { state.into() };
        (0..known).map(move |age| (age, age + 1 == i64::from(state)))
    }

    /// Whether a dead cell with no live neighbour stays dead.
    pub(crate) fn keeps_space_empty(&self) -> bool {
        (0..self.local.cycle()).all(|generation| !self.local.lives(generation, false, 0))
    }
}

/// The inputs of a counting function: each neighbour as many times as its weight.
fn counted_inputs(weights: &[i64]) -> Result<Vec<usize>, SearchError> {
    if weights.iter().any(|&weight| weight < 0) || weights.iter().sum::<i64>() > MAX_COUNTED_NEIGHBOURS as i64
    {
        return Err(SearchError::Neighbourhood);
    }
    Ok(weights.iter().enumerate().flat_map(|(index, &weight)| vec![index; weight as usize]).collect())
}

/// Adds the gates of a rule to a model. `cell` gives the variable of a position in a generation.
pub(crate) struct ModelBuilder<'a, F> {
    pub(crate) model: Model,
    rule: &'a SearchRule,
    cell: F,
    /// Which of the rule's functions applies to generation 0.
    first_function: usize,
}

impl<'a, F: Fn(Position, i64) -> Variable> ModelBuilder<'a, F> {
    /// `row_starts` has an entry for each constant and each cell variable.
    pub(crate) fn new(
        rule: &'a SearchRule,
        row_starts: Vec<Variable>,
        first_function: usize,
        cell: F,
    ) -> Self {
        let cells_end = row_starts.len() as Variable;
        let decay_states = rule.history_len() as usize - 1;
        let mut functions = rule.functions.clone();
        functions.extend([
            Function::counting(decay_states, |centre, count| !centre && count > 0),
            Function::counting(1, |centre, count| !centre && count > 0),
            Function::counting(decay_states, |centre, count| usize::from(centre) + count > 1),
        ]);
        let model = Model { cells_end, variable_count: cells_end, functions, row_starts, ..Model::default() };
        Self { model, rule, cell, first_function }
    }

    /// The indices of the functions for decay: "is dying", "lives and is not dying" and "has two live values".
    fn decay_functions(&self) -> [usize; 3] {
        [0, 1, 2].map(|index| self.rule.functions.len() + index)
    }

    fn history(&self, position: Position, generation: i64) -> Vec<Variable> {
        (0..self.rule.history_len()).map(|age| (self.cell)(position, generation - age)).collect()
    }

    fn add_span(&mut self, variables: impl Iterator<Item = Variable> + Clone) {
        let cells = variables.filter(|&variable| variable >= FIRST_CELL);
        self.model.spans.extend(cells.clone().min().zip(cells.max()).map(<[Variable; 2]>::from));
    }

    fn add_gate(&mut self, function: usize, output: Variable, centre_and_inputs: &[Variable]) {
        self.model.gates.push(Gate { function, slots: [&[output], centre_and_inputs].concat() });
    }

    fn new_variable(&mut self) -> Variable {
        self.model.variable_count += 1;
        self.model.variable_count - 1
    }

    /// Ties a cell's next value to its neighbourhood. The cell counts `copies` times in the population.
    pub(crate) fn add_transition(&mut self, position: Position, generation: i64, copies: usize) {
        let history = self.history(position, generation);
        let next = (self.cell)(position, generation + 1);
        let neighbours = self.rule.local.neighbours(position.into());
        let neighbour = |&index: &usize| (self.cell)(add(position, neighbours[index].0.into()), generation);
        let block: Vec<_> = [history[0]].into_iter().chain(self.rule.inputs.iter().map(neighbour)).collect();
        self.add_span(block.iter().chain(&history).copied().chain([next]));

        let function = (self.first_function + generation as usize) % self.rule.functions.len();
        let mut dying = DEAD;
        if history[1..].iter().all(|&earlier| earlier == DEAD) {
            self.add_gate(function, next, &block);
        } else {
            let [is_dying, lives_unless_dying, _] = self.decay_functions();
            let lives = self.new_variable();
            dying = self.new_variable();
            self.add_gate(function, lives, &block);
            self.add_gate(is_dying, dying, &history);
            self.add_gate(lives_unless_dying, next, &[dying, lives]);
        }
        if generation == 0 {
            let occupied = [history[0], dying].into_iter().filter(|&variable| variable != DEAD);
            self.model.population.extend(occupied.flat_map(|variable| vec![variable; copies]));
        }
    }

    /// Makes a cell of generation 0 part of the answer.
    pub(crate) fn add_answer_cell(&mut self, position: Position) {
        self.model.histories.push((position, self.history(position, 0)));
    }

    /// Lets a cell of generation 0 have at most one live value in its history, so that each state has one encoding.
    pub(crate) fn require_single_history(&mut self, position: Position) {
        let history = self.history(position, 0);
        if history.len() > 1 {
            let [_, _, has_two_live] = self.decay_functions();
            self.add_span(history.iter().copied());
            self.add_gate(has_two_live, DEAD, &history);
        }
    }

    /// Requires a cell to be in `state`.
    pub(crate) fn require_state(&mut self, position: Position, generation: i64, state: u8) {
        let values = self.rule.history_of(state);
        self.model
            .fixed
            .extend(values.map(|(age, is_live)| ((self.cell)(position, generation - age), is_live)));
    }
}
