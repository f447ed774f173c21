//! One part of a SAT search, with its own solver.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::formula::{Formula, literal};
use crate::control::Control;
use crate::model::{Model, Solution, Variable, is_live};
use crate::parallel::Outbox;

/// Estimates of the solver's memory, with room for its arrays to grow and be compacted.
const BYTES_PER_VARIABLE: u64 = 160;
const BYTES_PER_CLAUSE: u64 = 48;
const BYTES_PER_LITERAL: u64 = 8;

fn clause_bytes(clause: &[Lit]) -> u64 {
    BYTES_PER_CLAUSE + BYTES_PER_LITERAL * clause.len() as u64
}

/// An estimate of the memory that a solver takes to hold the formula.
pub(super) fn solver_bytes(formula: &Formula) -> u64 {
    BYTES_PER_VARIABLE * u64::from(formula.variable_count) + formula.clauses().map(clause_bytes).sum::<u64>()
}

/// Counts a solver's conflicts and memory, and stops it at the end of its turn.
struct Meter<'a> {
    control: &'a Control,
    conflicts_left: u64,
    bytes: u64,
}

impl Meter<'_> {
    fn reserve(&mut self, bytes: u64) {
        self.bytes += bytes;
        self.control.reserve(bytes);
    }
}

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.reserve(clause_bytes(clause));
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        let bytes = clause_bytes(clause).min(self.bytes);
        self.bytes -= bytes;
        self.control.release(bytes);
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.control.is_halted()
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.control.release(self.bytes);
    }
}

/// The solutions in which some cells have given values.
pub(super) struct Part<'a> {
    model: &'a Model,
    formula: &'a Formula,
    control: &'a Control,
    /// Made at the part's first turn, on the thread that takes it.
    solver: Option<Solver<Meter<'a>>>,
    /// The clauses beyond the formula: one for each split, and one that rules out each solution found.
    extra_clauses: Vec<Vec<Lit>>,
    /// How many of the extra clauses the solver has.
    loaded: usize,
    pub(super) splits: usize,
    pub(super) is_finished: bool,
}

impl<'a> Part<'a> {
    /// The whole search.
    pub(super) fn new(model: &'a Model, formula: &'a Formula, control: &'a Control) -> Self {
        Self {
            model,
            formula,
            control,
            solver: None,
            extra_clauses: Vec::new(),
            loaded: 0,
            splits: 0,
            is_finished: false,
        }
    }

    /// Keeps the solutions in which `variable` is dead, and returns a part for the others.
    pub(super) fn split_off(&mut self, variable: Variable) -> Self {
        self.splits += 1;
        let mut other = Self::new(self.model, self.formula, self.control);
        other.splits = self.splits;
        other.extra_clauses = self.extra_clauses.clone();
        other.extra_clauses.push(vec![literal(variable, true)]);
        self.extra_clauses.push(vec![literal(variable, false)]);
        other
    }

    /// Searches until the part is finished, or has had this many more conflicts or solutions.
    pub(super) fn take_turn(&mut self, conflicts: u64, solutions: usize, outbox: &Outbox) {
        let mut solver = self.solver.take().unwrap_or_else(|| self.new_solver());
        solver.cb_mut().conflicts_left = conflicts;
        for _ in (0..solutions).take_while(|_| !self.control.is_halted()) {
            for clause in &self.extra_clauses[self.loaded..] {
                // The clause is held twice: here and in the solver.
                solver.cb_mut().reserve(2 * clause_bytes(clause));
                solver.add_clause_reuse(&mut clause.clone());
            }
            self.loaded = self.extra_clauses.len();
            let result = solver.solve_limited(&[]);
            if result != lbool::TRUE {
                self.is_finished = result == lbool::FALSE;
                break;
            }
            let solution = self.solution(&solver);
            self.extra_clauses.push(self.clause_against(&solution));
            _ = outbox.send(solution);
        }
        self.solver = Some(solver);
    }

    /// A solver that holds the formula, unless the search is halted meanwhile.
    fn new_solver(&self) -> Solver<Meter<'a>> {
        let mut meter = Meter { control: self.control, conflicts_left: 0, bytes: 0 };
        meter.reserve(solver_bytes(self.formula));
        let mut solver = Solver::new(SolverOpts::default(), meter);
        if !self.control.is_halted() {
            solver.var_of_int(self.formula.variable_count - 1);
        }
        let mut buffer = Vec::new();
        for clause in self.formula.clauses().take_while(|_| !self.control.is_halted()) {
            clause.clone_into(&mut buffer);
            solver.add_clause_reuse(&mut buffer);
        }
        solver
    }

    fn solution(&self, solver: &Solver<Meter<'a>>) -> Solution {
        let mut words = vec![0; self.model.cells_end.div_ceil(64) as usize];
        for variable in 0..self.model.cells_end {
            let is_live = solver.value_lit(literal(variable, true)) == lbool::TRUE;
            words[variable as usize / 64] |= u64::from(is_live) << (variable % 64);
        }
        words
    }

    /// The clause that generation 0 differs from the solution's. The later generations follow from it.
    fn clause_against(&self, solution: &[u64]) -> Vec<Lit> {
        let variables = self.model.histories.iter().flat_map(|(_, history)| history);
        variables.map(|&variable| literal(variable, !is_live(solution, variable))).collect()
    }
}
