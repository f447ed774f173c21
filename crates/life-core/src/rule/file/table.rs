//! `@TABLE`: transitions, one to a line, with variables and symmetries. The first that fits counts.
//!
//! A line becomes a *row* for each value of the variables that it uses twice, and for each rearrangement of its
//! neighbours. A row lets each cell be in a set of states.

use nom::bytes::complete::{is_not, tag};
use nom::character::complete::{char, space0};
use nom::combinator::{all_consuming, opt};
use nom::sequence::delimited;
use nom::{IResult, Parser};
use rustc_hash::FxHashMap;

use super::{Numbered, Section, setting, state_count};
use crate::rule::tiling::Tiling;
use crate::rule::transition::MultistateTable;
use crate::text::excerpt;

/// The most rows, and the most of those times the states.
const MOST_ROWS: usize = 1 << 21;
const MOST_BITS: usize = 1 << 27;

/// The cell itself and then its neighbours in a ring, as places in the 3x3 block, with the symmetries allowed.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[4, 1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[4, 1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[4, 3, 5], &["reflect"]),
];

struct Table<'a> {
    states: u16,
    symmetries: &'a str,
    /// Each variable's set.
    variables: FxHashMap<&'a str, usize>,
    /// Lists of states. The first are those of one state each.
    sets: Vec<Vec<u8>>,
    fits: Vec<Vec<Vec<u64>>>,
    outcomes: Vec<u8>,
}

pub(super) fn parse(lines: &[Numbered]) -> Result<Section, Numbered> {
    let (states, (line, name), (symmetry_line, symmetries)) =
        (state_count(lines, "n_states")?, setting(lines, "neighborhood")?, setting(lines, "symmetries")?);
    let known = NEIGHBOURHOODS.iter().find(|known| known.0 == name);
    let &(_, cells, allowed) =
        known.ok_or((line, "neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional".into()))?;
    if !["none", "permute"].iter().chain(allowed).any(|&known| known == symmetries) {
        return Err((symmetry_line, format!("symmetries must be none, permute, {}", allowed.join(", "))));
    }
    let sets = (0..=u8::MAX).take(states.into()).map(|state| vec![state]).collect();
    let fits = vec![vec![Vec::new(); states.into()]; cells.len()];
    let mut table =
        Table { states, symmetries, variables: FxHashMap::default(), sets, fits, outcomes: Vec::new() };
    let mut count = 0;
    for (line, text) in lines
        .iter()
        .filter(|line| !["n_states", "neighborhood", "symmetries"].iter().any(|key| line.1.starts_with(key)))
    {
        count += usize::from(!text.starts_with("var "));
        if text.starts_with("var ") { table.define(text) } else { table.transition(text) }
            .map_err(|why| (*line, why))?;
    }
    let tiling = if name == "hexagonal" { Tiling::Hexagonal } else { Tiling::Square };
    let size = format!(
        "the first of {count} transitions that fits, with the symmetries `{symmetries}`; if none does, the cell stays"
    );
    Ok(Section {
        states,
        lookup: MultistateTable::Table { cells, fits: table.fits, outcomes: table.outcomes },
        tiling,
        size,
    })
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ']).filter(|entry| !entry.is_empty())
}

impl<'a> Table<'a> {
    fn set(&self, entry: &str) -> Result<usize, String> {
        let state = || entry.parse().ok().filter(|&state: &usize| state < self.states.into());
        self.variables.get(entry).copied().or_else(state).ok_or(format!(
            "`{}` is neither a variable nor a state below {}",
            excerpt(entry),
            self.states
        ))
    }

    fn define(&mut self, text: &'a str) -> Result<(), String> {
        let parsed: IResult<_, _> = all_consuming((
            delimited(tag("var "), is_not(" ="), (space0, opt(char('=')), space0)),
            delimited(char('{'), is_not("}"), char('}')),
        ))
        .parse(text);
        let (_, (name, members)) = parsed.map_err(|_| "expected a variable such as `var a={0,1,2}`")?;
        let mut set = Vec::new();
        for member in entries(members) {
            set.extend(
                self.sets[self.set(member)?].iter().filter(|state| !set.contains(*state)).collect::<Vec<_>>(),
            );
        }
        if set.is_empty() {
            return Err("a variable needs a state".into());
        }
        // Variables with the same states are one set, so that a permutation does not tell them apart.
        let index = self.sets.iter().position(|known| *known == set).unwrap_or(self.sets.len());
        self.sets.extend((index == self.sets.len()).then_some(set));
        self.variables.insert(name, index);
        Ok(())
    }

    fn transition(&mut self, text: &str) -> Result<(), String> {
        let inputs = self.fits.len();
        let is_packed = self.states <= 10 && self.variables.is_empty() && !text.contains(',');
        let entries: Vec<&str> =
            if is_packed { text.matches(|c| c != ' ').collect() } else { entries(text).collect() };
        let entries = entries.get(..=inputs).ok_or(format!("expected {inputs} states and the next one"))?;
        let mut row: Vec<usize> = entries.iter().map(|entry| self.set(entry)).collect::<Result<_, _>>()?;
        let is_bound = |entry: &&str| {
            self.variables.contains_key(entry) && entries.iter().filter(|other| *other == entry).count() > 1
        };
        let mut bound: Vec<_> = entries
            .iter()
            .copied()
            .filter(is_bound)
            .map(|name| (name, self.sets[self.variables[name]].clone()))
            .collect();
        bound.sort_unstable();
        bound.dedup();
        if self.sets[row[inputs]].len() > 1 && !bound.iter().any(|(name, _)| *name == entries[inputs]) {
            return Err("the next state is a variable that is not among the others".into());
        }
        for mut choice in
            0..bound.iter().fold(1_usize, |choices, (_, states)| choices.saturating_mul(states.len()))
        {
            // The first name changes fastest.
            for (name, states) in &bound {
                row.iter_mut()
                    .zip(entries)
                    .filter(|(_, entry)| *entry == name)
                    .for_each(|(set, _)| *set = states[choice % states.len()].into());
                choice /= states.len();
            }
            for ring in self.rearrangements(&row[1..inputs]) {
                self.add_row([row[0]].iter().chain(&ring), self.sets[row[inputs]][0])?;
            }
        }
        Ok(())
    }

    fn rearrangements(&self, ring: &[usize]) -> Vec<Vec<usize>> {
        let length = ring.len();
        let turns = self.symmetries.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
        let mut all: Vec<Vec<usize>> = match self.symmetries {
            "permute" => return permutations(ring.to_vec()),
            "reflect" => vec![ring.to_vec(), ring.iter().rev().copied().collect()],
            name if name.contains("reflect") => {
                vec![ring.to_vec(), (0..length).map(|place| ring[(length - place) % length]).collect()]
            }
            _ => vec![ring.to_vec()],
        };
        all = all
            .iter()
            .flat_map(|ring| {
                (0..turns).map(|turn| {
                    ring.iter().copied().cycle().skip(turn * length / turns).take(length).collect()
                })
            })
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn add_row<'b>(&mut self, sets: impl Iterator<Item = &'b usize>, outcome: u8) -> Result<(), String> {
        let row = self.outcomes.len();
        if row >= MOST_ROWS.min(MOST_BITS / usize::from(self.states)) {
            return Err(format!(
                "with its variables and symmetries the table passes the limit of {row} rows; a @TREE has no such limit"
            ));
        }
        for (fits, &set) in self.fits.iter_mut().zip(sets) {
            if row.is_multiple_of(64) {
                fits.iter_mut().for_each(|rows| rows.push(0));
            }
            self.sets[set].iter().for_each(|&state| fits[usize::from(state)][row / 64] |= 1 << (row % 64));
        }
        self.outcomes.push(outcome);
        Ok(())
    }
}

/// Every distinct order, from the ascending one to the descending.
fn permutations(mut ring: Vec<usize>) -> Vec<Vec<usize>> {
    ring.sort_unstable();
    let next = |ring: &Vec<usize>| {
        let (pivot, mut next) = (ring.windows(2).rposition(|pair| pair[0] < pair[1])?, ring.clone());
        next.swap(pivot, ring.iter().rposition(|&set| set > ring[pivot])?);
        next[pivot + 1..].reverse();
        Some(next)
    };
    std::iter::successors(Some(ring), next).collect()
}
