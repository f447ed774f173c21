//! A rule as a function of a cell's neighbours, for programs that reason about rules instead of running them.

use std::ops::Range;

use thiserror::Error;

use crate::geometry::Point;
use crate::rule::Rule;
use crate::rule::transition::{MooreTable, Neighbourhood, Offset, SumRule, Transition};

/// Why a rule has no [`LocalRule`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum LocalRuleError {
    /// The rule has more than two states, and is not a Generations rule.
    #[error("it has more than two states, and they do not decay as in a Generations rule")]
    States,
    /// The rule is a Margolus rule.
    #[error("it replaces blocks of cells instead of looking at each cell's neighbours")]
    Blocks,
    /// A cell's next state does not follow from the weights of its live neighbours.
    #[error("it is not a function of a cell's live neighbours")]
    Function,
}

/// A two-state or Generations rule in one form, whatever its notation: add the weights of the neighbours in
/// state 1, and ask [`lives`](Self::lives).
///
/// A rule that only counts has weights of 1. A rule that depends on the arrangement of a 3x3 block has powers of
/// two. With more than two states, a live cell that does not survive passes through each higher state and then
/// returns to 0.
///
/// ```
/// use life_core::local_rule::LocalRule;
/// use life_core::{Point, Rule};
///
/// let life = LocalRule::new(&Rule::default())?;
/// assert_eq!(life.neighbours(Point::new(0, 0)).len(), 8);
/// assert!(life.lives(0, true, 2) && !life.lives(0, false, 2));
/// # Ok::<(), life_core::local_rule::LocalRuleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LocalRule {
    rule: Rule,
    /// The transitions that take turns. Each is a `MooreTable` or a `WeightedSum`.
    transitions: Vec<Transition>,
    /// The neighbours and their weights for each parity class, in ascending order of weight.
    classes: [Vec<(Point, i64)>; 4],
}

impl LocalRule {
    /// The local form of `rule`, on the same grid.
    pub fn new(rule: &Rule) -> Result<Self, LocalRuleError> {
        let schedule = rule.schedule();
        let transitions = (0..schedule.period())
            .map(|generation| simplified(schedule.at(generation), rule.states()))
            .collect::<Result<Vec<_>, _>>()?;
        let neighbourhood = match &transitions[0] {
            Transition::WeightedSum(sum) => sum.neighbourhood.clone(),
            _ => moore_neighbourhood(&transitions),
        };
        let classes = [0, 1, 2, 3].map(|class| {
            let others = neighbourhood.of_class(class).iter().filter(|(offset, _)| *offset != [0; 3]);
            let mut neighbours: Vec<_> = others.map(|&(offset, weight)| (offset.into(), weight)).collect();
            neighbours.sort_by_key(|&(_, weight)| weight);
            neighbours
        });
        Ok(Self { rule: rule.clone(), transitions, classes })
    }

    /// The rule that this was made from.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The number of functions that take turns: 2 where B0 is emulated by alternating rules, and otherwise 1.
    pub fn cycle(&self) -> u64 {
        self.transitions.len() as u64
    }

    /// The offset and weight of each neighbour of the cell at `position`, without the cell itself.
    /// The offsets can depend on the position, but the sequence of weights does not.
    pub fn neighbours(&self, position: Point) -> &[(Point, i64)] {
        &self.classes[(position.x & 1 | (position.y & 1) << 1) as usize]
    }

    /// Whether a cell in state 0 or 1 at `generation` is in state 1 at the next generation.
    /// `sum` must be the total weight of some of its neighbours.
    pub fn lives(&self, generation: u64, is_live: bool, sum: i64) -> bool {
        match &self.transitions[(generation % self.cycle()) as usize] {
            Transition::WeightedSum(transition) => {
                let sum = sum + i64::from(is_live) * transition.neighbourhood.weight(0, [0; 3]);
                match &transition.outcome {
                    SumRule::BirthSurvival(counts) if is_live => counts.survival.contains(sum),
                    SumRule::BirthSurvival(counts) => counts.birth.contains(sum),
                    SumRule::Table(table) => {
                        let row = &table.entries[table.rows[usize::from(is_live)] as usize..];
                        row.get(sum as usize) == Some(&1)
                    }
                }
            }
            transition => {
                let live = self.neighbours_with_sum(sum);
                let is_set = |offset: Offset| {
                    if offset == [0; 3] { is_live } else { live.contains(&Point::from(offset)) }
                };
                transition.next(Point::default(), |offset| is_set(offset).into()) == 1
            }
        }
    }

    /// Some neighbours in a 3x3 block whose weights add up to `sum`.
    fn neighbours_with_sum(&self, mut sum: i64) -> Vec<Point> {
        let mut chosen = Vec::new();
        for &(offset, weight) in self.classes[0].iter().rev() {
            if weight <= sum {
                sum -= weight;
                chosen.push(offset);
            }
        }
        chosen
    }

    /// Whether a pattern on the infinite grid evolves in the same way after it is moved by `shift`.
    pub fn allows_shift(&self, shift: Point) -> bool {
        self.rule.lattice().allows(Point::new(shift.x & 1, shift.y & 1))
    }

    /// Whether a pattern on the infinite grid evolves in the same way after `transform`, which must be a rotation or
    /// reflection followed by a translation.
    pub fn is_invariant_under(&self, transform: impl Fn(Point) -> Point + Copy) -> bool {
        self.transitions.iter().all(|transition| match transition {
            Transition::MooreTable(table) => {
                let origin = transform(Point::default());
                table.transformed(|offset| transform(offset.into()).minus(origin).into()) == Some(*table)
            }
            _ => transition.neighbourhood().is_invariant_under(transform),
        })
    }

    /// The coordinates of the grid along x, y and z, or `None` for an axis that is not bounded.
    pub fn grid_ranges(&self) -> [Option<Range<i64>>; 3] {
        self.rule.grid().axes().map(|axis| axis.cells())
    }

    /// The cell of the grid that a neighbour at `position` stands for, or `None` beyond a dead edge.
    pub fn locate(&self, position: Point) -> Option<Point> {
        let grid = self.rule.grid();
        grid.locate(grid.twist().map_or(position, |twist| twist.locate(position)))
    }
}

/// An equivalent transition that is a `MooreTable`, or a `WeightedSum` over the cells in state 1.
fn simplified(transition: &Transition, states: u16) -> Result<Transition, LocalRuleError> {
    let is_in_block = || {
        let neighbourhood = transition.neighbourhood();
        neighbourhood.classes() == 1
            && neighbourhood.radii().iter().zip([1, 1, 0]).all(|(&is, most)| is <= most)
    };
    match transition {
        Transition::MooreTable(_) => Ok(transition.clone()),
        Transition::Margolus(_) => Err(LocalRuleError::Blocks),
        Transition::WeightedSum(sum) if sum.state_one_conditions().is_some() => Ok(transition.clone()),
        _ if states > 2 => Err(LocalRuleError::States),
        Transition::WeightedSum(sum) if [0, 1].map(|state| sum.values.of(state)) == [0, 1] => {
            Ok(transition.clone())
        }
        _ if is_in_block() => Ok(Transition::MooreTable(MooreTable::new(2, |index| {
            let cell = |offset| MooreTable::bit(offset).map_or(0, |bit| (index >> bit & 1) as u8);
            transition.next(Point::default(), cell) == 1
        }))),
        _ => Err(LocalRuleError::Function),
    }
}

/// The neighbours that any of the Moore tables reads, with weights of 1 if all the tables only count them.
fn moore_neighbourhood(transitions: &[Transition]) -> Neighbourhood {
    let tables = transitions.iter().filter_map(|transition| match transition {
        Transition::MooreTable(table) => Some(table),
        _ => None,
    });
    let mask = tables.clone().fold(0, |mask, table| mask | table.mask());
    let only_counts = tables.clone().all(|table| table.totalistic(mask).is_some());
    let offsets = (0..9).filter(|bit| mask >> bit & 1 == 1).map(MooreTable::offset);
    Neighbourhood::weighted(offsets.zip((0..).map(|index| if only_counts { 1 } else { 1 << index })))
}
