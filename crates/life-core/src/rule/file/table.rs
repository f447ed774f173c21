//! Parses the `@TABLE` section of a `.rule` file: variables and transitions, of which the first match applies.
//!
//! Each transition is expanded into *rows*: one for each value of its bound variables (those that it uses more
//! than once) and each symmetric arrangement of its neighbours. A row accepts a set of states for each cell.

use nom::branch::alt;
use nom::bytes::complete::{is_a, is_not};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use rustc_hash::FxHashMap;

use super::section::{LineError, NumberedLine, Section, setting, setting_value, state_count};
use crate::rule::grid::Tiling;
use crate::rule::transition::MultistateTable;
use crate::text::{excerpt, name_key, strip_prefix_any_case};

/// The limit on rows after expansion, which bounds the time to load and to search a table.
const MAX_ROWS: usize = 1 << 21;
/// The limit on rows times states. A column needs one bit for each, so this is 16 MiB per column.
const MAX_BITS_PER_COLUMN: usize = 1 << 27;

const SETTINGS: [&str; 3] = ["n_states", "neighborhood", "symmetries"];

/// Each neighbourhood's name, its cells, and its symmetries other than `none` and `permute`. The cells are in
/// column order (the centre, then the ring of neighbours), numbered in reading order within the 3x3 block.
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

struct TableBuilder<'a> {
    states: u16,
    symmetries: &'a str,
    /// The index in `sets` of each variable's states.
    variables: FxHashMap<&'a str, usize>,
    /// Distinct sets of states. For each state `n`, set `n` holds only that state.
    sets: Vec<Vec<u8>>,
    /// `matching_rows[column][state]` is a bit set of the rows that accept that state in that column.
    matching_rows: Vec<Vec<Vec<u64>>>,
    /// The next state that each row gives.
    outcomes: Vec<u8>,
}

pub(super) fn parse(lines: &[NumberedLine]) -> Result<Section, LineError> {
    let states = state_count(lines, "n_states")?;
    let (neighbourhood_line, written) = setting(lines, "neighborhood")?;
    let Some(&(neighbourhood, cells, allowed)) =
        NEIGHBOURHOODS.iter().find(|(name, ..)| name_key(name) == name_key(written))
    else {
        let why = "neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional";
        return Err((neighbourhood_line, why.into()));
    };
    let symmetries = symmetries(lines, allowed)?;
    let mut builder = TableBuilder {
        states,
        symmetries,
        variables: FxHashMap::default(),
        sets: (0..=u8::MAX).take(states.into()).map(|state| vec![state]).collect(),
        matching_rows: vec![vec![Vec::new(); states.into()]; cells.len()],
        outcomes: Vec::new(),
    };
    let mut transitions = 0;
    for (line, text) in lines {
        if let Some(definition) = strip_prefix_any_case(text, "var ") {
            builder.add_variable(definition).map_err(|why| (*line, why))?;
        } else if !SETTINGS.iter().any(|key| setting_value(text, key).is_some()) {
            builder.add_transition(text).map_err(|why| (*line, why))?;
            transitions += 1;
        }
    }
    Ok(Section {
        states,
        table: MultistateTable::Table {
            cells,
            matching_rows: builder.matching_rows,
            outcomes: builder.outcomes,
        },
        tiling: if neighbourhood == "hexagonal" { Tiling::Hexagonal } else { Tiling::Square },
        summary: format!(
            "the first of {transitions} transitions that fits, with the symmetries `{symmetries}`; if none does, the cell stays"
        ),
    })
}

/// The standard name of the table's symmetries, which must be `none`, `permute` or one of `allowed`.
fn symmetries(lines: &[NumberedLine], allowed: &[&'static str]) -> Result<&'static str, LineError> {
    let (line, written) = setting(lines, "symmetries")?;
    let find = |wanted: &str| {
        ["none", "permute"].iter().chain(allowed).find(|known| name_key(known) == name_key(wanted))
    };
    // Older tables call `reflect_horizontal` just `reflect`.
    let known = find(written).or_else(|| find(&format!("{written}_horizontal")));
    known.copied().ok_or_else(|| (line, format!("symmetries must be none, permute, {}", allowed.join(", "))))
}

/// Splits a list at its commas and spaces. A set in braces is one entry.
fn split_entries(text: &str) -> Result<Vec<&str>, String> {
    let separators = || opt(is_a(", "));
    let entry = alt((recognize((char('{'), opt(is_not("{}")), char('}'))), is_not(", {}")));
    let parsed: IResult<_, _> =
        all_consuming(preceded(separators(), many0(terminated(entry, separators())))).parse(text);
    parsed.map(|(_, entries)| entries).map_err(|_| "the braces do not match".into())
}

impl<'a> TableBuilder<'a> {
    /// The index in `sets` for an entry, which is a variable, a state or a set of those in braces.
    fn set_index(&mut self, entry: &str) -> Result<usize, String> {
        if let Some(members) = entry.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            return self.add_set(members);
        }
        if let Some(&index) = self.variables.get(entry) {
            return Ok(index);
        }
        match entry.parse::<usize>() {
            Ok(state) if state < self.states.into() => Ok(state),
            _ => Err(format!("`{}` is neither a variable nor a state below {}", excerpt(entry), self.states)),
        }
    }

    /// Parses what follows `var` in a line such as `var a={0,1,2}` or `var b=a`.
    fn add_variable(&mut self, definition: &'a str) -> Result<(), String> {
        let name_length = definition.find([' ', '=', '{']).filter(|&length| length > 0);
        let (name, rest) =
            definition.split_at(name_length.ok_or("expected a variable such as `var a={0,1,2}`")?);
        let index = self.add_set(rest.trim_start_matches([' ', '=']))?;
        self.variables.insert(name, index);
        Ok(())
    }

    /// The index in `sets` of the union of a list of entries.
    fn add_set(&mut self, members: &str) -> Result<usize, String> {
        let mut set = Vec::new();
        for member in split_entries(members)? {
            let index = self.set_index(member)?;
            for &state in &self.sets[index] {
                if !set.contains(&state) {
                    set.push(state);
                }
            }
        }
        if set.is_empty() {
            return Err("a variable needs a state".into());
        }
        // Variables with the same states share a set, so that `permute` does not generate duplicate rows.
        let index = self.sets.iter().position(|known| *known == set).unwrap_or(self.sets.len());
        if index == self.sets.len() {
            self.sets.push(set);
        }
        Ok(index)
    }

    /// Parses a transition (the centre, the neighbours and the next state) and adds the rows that it expands to.
    fn add_transition(&mut self, text: &str) -> Result<(), String> {
        let inputs = self.matching_rows.len();
        // Commas may be omitted if every entry is a single digit.
        let is_compact = self.states <= 10
            && !text.contains([',', '{'])
            && (self.variables.is_empty() || !text.contains(' '));
        let entries: Vec<&str> =
            if is_compact { text.matches(|c| c != ' ').collect() } else { split_entries(text)? };
        let entries = entries.get(..=inputs).ok_or(format!("expected {inputs} states and the next one"))?;
        let mut row: Vec<usize> =
            entries.iter().map(|entry| self.set_index(entry)).collect::<Result<_, _>>()?;
        let bound = self.bound_variables(entries);
        if self.sets[row[inputs]].len() > 1 && !bound.iter().any(|(name, _)| *name == entries[inputs]) {
            return Err("the next state is a variable that is not among the inputs".into());
        }
        let assignments = bound.iter().map(|(_, states)| states.len()).fold(1, usize::saturating_mul);
        for assignment in 0..assignments {
            // `assignment` is a mixed-radix number with one digit per variable. The first variable changes fastest.
            let mut digits = assignment;
            for (name, states) in &bound {
                let state = states[digits % states.len()];
                digits /= states.len();
                for (set, entry) in row.iter_mut().zip(entries) {
                    if entry == name {
                        *set = state.into();
                    }
                }
            }
            let outcome = self.sets[row[inputs]][0];
            for ring in self.symmetric_rings(&row[1..inputs]) {
                self.add_row([row[0]].iter().chain(&ring), outcome)?;
            }
        }
        Ok(())
    }

    /// The variables that occur more than once in a transition, with their states, sorted by name. Such a
    /// variable has the same value wherever it occurs.
    fn bound_variables<'b>(&self, entries: &[&'b str]) -> Vec<(&'b str, Vec<u8>)> {
        let mut bound = Vec::new();
        for &name in entries {
            if let Some(&set) = self.variables.get(name)
                && entries.iter().filter(|&&other| other == name).count() > 1
            {
                bound.push((name, self.sets[set].clone()));
            }
        }
        bound.sort_unstable();
        bound.dedup();
        bound
    }

    /// The distinct arrangements of a ring of neighbours under the table's symmetries.
    fn symmetric_rings(&self, ring: &[usize]) -> Vec<Vec<usize>> {
        if self.symmetries == "permute" {
            return permutations(ring.to_vec());
        }
        let length = ring.len();
        let mut reflections = vec![ring.to_vec()];
        if self.symmetries == "reflect" {
            // In one dimension, reflection swaps the two neighbours.
            reflections.push(ring.iter().rev().copied().collect());
        } else if self.symmetries.contains("reflect") {
            // In two dimensions, reflection keeps the north neighbour first and reverses the others.
            reflections.push((0..length).map(|index| ring[(length - index) % length]).collect());
        }
        // The digit in a name such as `rotate4reflect` is the number of rotations.
        let rotations = self.symmetries.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
        let mut rings = Vec::new();
        for reflection in reflections {
            for rotation in 0..rotations {
                let mut rotated = reflection.clone();
                rotated.rotate_left(rotation * length / rotations);
                rings.push(rotated);
            }
        }
        rings.sort_unstable();
        rings.dedup();
        rings
    }

    /// Appends a row. `sets` gives, for each column, the index of the set of states that the row accepts.
    fn add_row<'b>(&mut self, sets: impl Iterator<Item = &'b usize>, outcome: u8) -> Result<(), String> {
        let row = self.outcomes.len();
        if row >= MAX_ROWS.min(MAX_BITS_PER_COLUMN / usize::from(self.states)) {
            return Err(format!(
                "with its variables and symmetries the table passes the limit of {row} rows; a @TREE has no such limit"
            ));
        }
        for (column, &set) in self.matching_rows.iter_mut().zip(sets) {
            if row.is_multiple_of(64) {
                for rows in column.iter_mut() {
                    rows.push(0);
                }
            }
            for &state in &self.sets[set] {
                column[usize::from(state)][row / 64] |= 1 << (row % 64);
            }
        }
        self.outcomes.push(outcome);
        Ok(())
    }
}

/// Every distinct permutation of `ring`, in lexicographic order.
fn permutations(mut ring: Vec<usize>) -> Vec<Vec<usize>> {
    ring.sort_unstable();
    std::iter::successors(Some(ring), |ring| next_permutation(ring)).collect()
}

/// The permutation that follows `ring` in lexicographic order, or `None` after the last.
fn next_permutation(ring: &[usize]) -> Option<Vec<usize>> {
    let pivot = ring.windows(2).rposition(|pair| pair[0] < pair[1])?;
    let larger = ring.iter().rposition(|&set| set > ring[pivot])?;
    let mut next = ring.to_vec();
    next.swap(pivot, larger);
    next[pivot + 1..].reverse();
    Some(next)
}
