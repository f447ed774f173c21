//! Larger than Life: neighbourhoods of any range and shape. These forms are the same rule:
//!
//! | Form | |
//! |---|---|
//! | `R5,C0,M1,S34..58,B34..45,NM` | MCell's; with `M1` a cell counts itself |
//! | `5,34,45,34,58` | Kellie Evans's: the range, then birth, then survival |
//! | `R5,C2,S33-57,B34-45` | higher-range outer-totalistic (HROT), with lists of any length |
//! | `r5b34t45s34t58` | Catagolue's, in which a cell counts itself; `g4` in front gives 4 states |
//!
//! Catagolue also has a form of HROT, with the counts as bits of hexadecimal numbers: `r2b0001c0s0003e0`.

use std::ops::RangeInclusive;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::{separated_list0, separated_list1};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::fields::{Case, Fields};
use super::shape::Shape;
use super::{
    B0_NEEDS_TWO_STATES, Parsed, check_counts, check_range, invalid, number, state_count, written_states,
};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{BirthSurvival, CountSet, SumRule, TransitionSchedule, Values, WeightedSum};

/// The largest range, in cells, which is the same as Golly's.
pub(in crate::rule) const MAX_RANGE: i64 = 500;

type CountRange = RangeInclusive<i64>;

/// The fields of a rulestring, before they are validated.
struct RawRule<'a> {
    range: i64,
    states: i64,
    /// The `M` field: 1 if a cell counts itself. `None` in the HROT form, which has no such field.
    middle: Option<i64>,
    survival: Vec<CountRange>,
    birth: Vec<CountRange>,
    /// The text after `N`, which selects the neighbourhood.
    shape: &'a str,
}

/// Parses a range such as `34..58`.
fn dotted_range(input: &str) -> IResult<&str, CountRange> {
    separated_pair(number, tag(".."), number).map(|(min, max)| min..=max).parse(input)
}

/// Parses a list of counts and ranges such as `3,5-7`.
pub(in crate::rule) fn list(input: &str) -> IResult<&str, Vec<CountRange>> {
    let count_range = (number, opt(preceded(char('-'), number))).map(|(min, max)| min..=max.unwrap_or(min));
    separated_list0(char(','), count_range).parse(input)
}

/// Parses `R5,C0`.
fn range_and_states(input: &str) -> IResult<&str, (i64, i64)> {
    (preceded(char('R'), number), preceded(tag(",C"), number)).parse(input)
}

fn mcell_form(input: &str) -> IResult<&str, RawRule<'_>> {
    let (input, (range, states)) = range_and_states(input)?;
    let (input, middle) = preceded(tag(",M"), number).parse(input)?;
    let (input, survival) = preceded(tag(",S"), dotted_range).parse(input)?;
    let (input, birth) = preceded(tag(",B"), dotted_range).parse(input)?;
    let (input, shape) = preceded(tag(",N"), rest).parse(input)?;
    Ok((
        input,
        RawRule { range, states, middle: Some(middle), survival: vec![survival], birth: vec![birth], shape },
    ))
}

fn hrot_form(input: &str) -> IResult<&str, RawRule<'_>> {
    let (input, (range, states)) = range_and_states(input)?;
    let (input, survival) = preceded(tag(",S"), list).parse(input)?;
    let (input, birth) = preceded(tag(",B"), list).parse(input)?;
    let (input, shape) = opt(preceded(tag(",N"), rest)).parse(input)?;
    Ok((input, RawRule { range, states, middle: None, survival, birth, shape: shape.unwrap_or("M") }))
}

fn evans_form(input: &str) -> IResult<&str, RawRule<'_>> {
    let to_rule = |numbers: Vec<i64>| {
        let [range, min_birth, max_birth, min_survival, max_survival] = numbers.try_into().ok()?;
        let birth = vec![min_birth..=max_birth];
        let survival = vec![min_survival..=max_survival];
        Some(RawRule { range, states: 0, middle: Some(1), survival, birth, shape: "M" })
    };
    separated_list1(char(','), number).map_opt(to_rule).parse(input)
}

/// Parses `G4R2` or `R2`, and returns the range and the number of states.
fn catagolue_range_and_states(input: &str) -> IResult<&str, (i64, i64)> {
    let (input, states) = opt(preceded(char('G'), number)).parse(input)?;
    let (input, range) = preceded(char('R'), number).parse(input)?;
    Ok((input, (range, states.unwrap_or(0))))
}

fn catagolue_form(input: &str) -> IResult<&str, RawRule<'_>> {
    let counts = || separated_pair(number, char('T'), number).map(|(min, max)| vec![min..=max]);
    let (input, (range, states)) = catagolue_range_and_states(input)?;
    let (input, birth) = preceded(char('B'), counts()).parse(input)?;
    let (input, survival) = preceded(char('S'), counts()).parse(input)?;
    Ok((input, RawRule { range, states, middle: Some(1), survival, birth, shape: "M" }))
}

/// In each list, bit 0 stands for one neighbour. A final `Z` adds survival with no neighbours.
fn catagolue_hrot_form(input: &str) -> IResult<&str, RawRule<'_>> {
    let (input, (range, states)) = catagolue_range_and_states(input)?;
    // A digit covers four of the 4r(r + 1) neighbours.
    let digits = range.saturating_mul(range + 1) as usize;
    let counts = || take_while_m_n(digits, digits, |c: char| c.is_ascii_hexdigit()).map(counts_from_bits);
    let (input, birth) = preceded(char('B'), counts()).parse(input)?;
    let (input, mut survival) = preceded(char('S'), counts()).parse(input)?;
    let (input, zero) = opt(char('Z')).parse(input)?;
    survival.extend(zero.map(|_| 0..=0));
    Ok((input, RawRule { range, states, middle: None, survival, birth, shape: "M" }))
}

/// The position, counted from 1, of each bit that is set in a hexadecimal number.
fn counts_from_bits(digits: &str) -> Vec<CountRange> {
    let values = digits.chars().rev().filter_map(|digit| digit.to_digit(16));
    let bits = values.flat_map(|value| (0..4).map(move |bit| value >> bit & 1 == 1));
    (1..).zip(bits).filter(|&(_, is_set)| is_set).map(|(count, _)| count..=count).collect()
}

pub(in crate::rule) fn parse(text: &str) -> Parsed {
    let upper_case = text.to_ascii_uppercase();
    let forms = alt((mcell_form, hrot_form, evans_form, catagolue_form, catagolue_hrot_form));
    let (_, raw) = all_consuming(forms).parse(&upper_case)?;
    define(raw)
}

/// Parses a rule as leniently as MCell does: an omitted field takes its value from Bosco's Rule, and counts
/// that cannot occur are dropped.
pub(super) fn parse_mcell(text: &str) -> Parsed {
    let fields = match Fields::split(text, &["R", "C", "M", "S", "B", "NM", "NN"], Case::Any) {
        Ok(fields) if text.contains("..") => fields,
        _ => return parse(text),
    };
    let counts = |key, default| -> Parsed<CountSet> {
        let range = match fields.text(key) {
            Some(text) => all_consuming(dotted_range).parse(text)?.1,
            None => default,
        };
        Ok(CountSet::new([range]))
    };
    let survival = counts("S", 34..=58)?;
    let birth = counts("B", 34..=45)?;
    let range = fields.number("R", 1..=MAX_RANGE, 5)?;
    let middle = fields.number("M", 0..=1, 1)?;
    let is_von_neumann = fields.is_von_neumann()?;
    let size = if is_von_neumann { 2 * range * (range + 1) } else { 4 * range * (range + 1) };
    let mut survival = survival.within(middle..=size + middle);
    let mut birth = birth.within(0..=size + middle);
    // Only the HROT form can express an empty list, and that form never counts the centre cell.
    let needs_hrot = survival.ranges().is_empty() || birth.ranges().is_empty();
    if needs_hrot {
        survival = survival.plus(-middle);
        birth = birth.within(0..=size);
    }
    define(RawRule {
        range,
        states: fields.number("C", 0..=256, 0)?,
        middle: if needs_hrot { None } else { Some(middle) },
        survival: survival.ranges().to_vec(),
        birth: birth.ranges().to_vec(),
        shape: if is_von_neumann { "N" } else { "M" },
    })
}

/// Validates the fields of a rulestring and builds the rule.
fn define(raw: RawRule<'_>) -> Parsed {
    let range = check_range("the range", raw.range, 1..=MAX_RANGE)?;
    let states = state_count(raw.states)?;
    let middle = check_range("M", raw.middle.unwrap_or(0), 0..=1)?;
    let Shape { name, tiling, neighbourhood, values, is_weighted } = Shape::parse(raw.shape, range, states)?;
    if raw.survival.iter().chain(&raw.birth).any(CountRange::is_empty) {
        return invalid("a range of counts must start with the smaller number");
    }
    let birth = CountSet::new(raw.birth.iter().cloned());
    let survival = CountSet::new(raw.survival.iter().cloned());
    let max_value = (0..=u8::MAX).map(|state| values.of(state)).fold(0, u8::max);
    let max_count = neighbourhood.size() * i64::from(max_value) + middle;
    check_counts(&birth, 0..=max_count, &survival, middle..=max_count)?;
    let has_b0 = birth.contains(0);
    if has_b0 && is_weighted {
        return invalid("birth on 0 needs neighbours that are not weighted");
    }
    if has_b0 && states > 2 {
        return invalid(B0_NEEDS_TWO_STATES);
    }

    let rulestring = format_rulestring(&raw, states, &birth, &survival);
    // With `M1` the survival counts include the cell itself, so subtract it. `NW` ignores `M`, because it gives
    // the centre cell a weight of its own.
    let centre_count = if raw.shape.starts_with('W') { 0 } else { middle };
    let counts = BirthSurvival { birth, survival: survival.plus(-centre_count), states };
    let description = format!("{} cells within range {range} ({name})", neighbourhood.of_class(0).len());
    let schedule: TransitionSchedule = if is_weighted {
        WeightedSum { neighbourhood, values: values.clone(), outcome: SumRule::BirthSurvival(counts.clone()) }
            .into()
    } else {
        counts.clone().emulate_b0(neighbourhood)
    };
    let mut definition = Definition::new(RuleFamily::LargerThanLife, rulestring, states, schedule)
        .with_tiling(tiling)
        .with_explanation("neighbours", description);
    if !is_weighted {
        return Ok(definition.with_counts(counts).describe_background(has_b0));
    }
    if let Values::Listed(values) = values {
        let text = format!("each place's is multiplied by that of its state, from state 0: {values:?}");
        definition = definition.with_explanation("weights", text);
    }
    Ok(definition.describe_counts(&counts, ["as the total weight"; 2]))
}

/// The canonical rulestring: in MCell's form if the rule has an `M` field, and otherwise in the HROT form.
fn format_rulestring(raw: &RawRule<'_>, states: u16, birth: &CountSet, survival: &CountSet) -> String {
    let start = format!("R{},C{}", raw.range, written_states(states));
    let shape = raw.shape;
    if let Some(middle) = raw.middle {
        let [survival, birth] = [survival, birth].map(|counts| counts.format_ranges("..", 1).concat());
        return format!("{start},M{middle},S{survival},B{birth},N{shape}");
    }
    let [survival, birth] = [survival, birth].map(|counts| counts.format_ranges("-", 2).join(","));
    let shape_field = if shape == "M" { String::new() } else { format!(",N{shape}") };
    format!("{start},S{survival},B{birth}{shape_field}")
}
