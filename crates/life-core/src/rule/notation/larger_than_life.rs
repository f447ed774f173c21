//! Larger than Life: neighbourhoods of any range and shape. These are one rule:
//!
//! | Form | |
//! |---|---|
//! | `R5,C0,M1,S34..58,B34..45,NM` | MCell's; with `M1` a cell counts itself |
//! | `5,34,45,34,58` | Kellie Evans's: the range, then birth, then survival |
//! | `R5,C2,S33-57,B34-45` | HROT, with lists of any length |

use std::ops::RangeInclusive;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::char;
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::{separated_list0, separated_list1};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

use super::birth_survival::NO_B0;
use super::fields::{Case, Fields};
use super::shape::Shape;
use super::{ParseFailure, Parsed, invalid, number, state_count, within, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{CountSet, Decay, Outcome, TransitionSchedule, Values, WeightedSum};

type Span = RangeInclusive<i64>;

/// A rule as it was written.
struct Written<'a> {
    range: i64,
    states: i64,
    /// `M`, which the HROT form lacks.
    middle: Option<i64>,
    survival: Vec<Span>,
    birth: Vec<Span>,
    shape: &'a str,
}

fn dotted(input: &str) -> IResult<&str, Span> {
    separated_pair(number, tag(".."), number).map(|(least, most)| least..=most).parse(input)
}

/// `3,5-7`
pub(in crate::rule) fn list(input: &str) -> IResult<&str, Vec<Span>> {
    let span = (number, opt(preceded(char('-'), number))).map(|(least, most)| least..=most.unwrap_or(least));
    separated_list0(char(','), span).parse(input)
}

fn written(input: &str) -> IResult<&str, Written<'_>> {
    let start = || (preceded(char('R'), number), preceded(tag(",C"), number));
    let shape = || preceded(tag(",N"), rest);
    let mcell = (
        start(),
        preceded(tag(",M"), number),
        preceded(tag(",S"), dotted),
        preceded(tag(",B"), dotted),
        shape(),
    )
        .map(|((range, states), middle, survival, birth, shape)| Written {
            range,
            states,
            middle: Some(middle),
            survival: vec![survival],
            birth: vec![birth],
            shape,
        });
    let hrot = (start(), preceded(tag(",S"), list), preceded(tag(",B"), list), opt(shape())).map(
        |((range, states), survival, birth, shape)| Written {
            range,
            states,
            middle: None,
            survival,
            birth,
            shape: shape.unwrap_or("M"),
        },
    );
    let evans = separated_list1(char(','), number).map_opt(|numbers| {
        let [range, born_from, born_to, stays_from, stays_to] = numbers.try_into().ok()?;
        let (birth, survival) = (vec![born_from..=born_to], vec![stays_from..=stays_to]);
        Some(Written { range, states: 0, middle: Some(1), survival, birth, shape: "M" })
    });
    all_consuming(alt((mcell, hrot, evans))).parse(input)
}

pub(in crate::rule) fn parse(text: &str) -> Parsed {
    define(written(&text.to_ascii_uppercase())?.1)
}

/// MCell's own reading: any field may be left out, and a count may be more than the cell has neighbours.
pub(super) fn parse_mcell(text: &str) -> Parsed {
    let fields = match Fields::split(text, &["R", "C", "M", "S", "B", "NM", "NN"], Case::Any) {
        Ok(fields) if text.contains("..") => fields,
        _ => return parse(text),
    };
    let span = |key, default| {
        fields
            .text(key)
            .map_or(Ok(default), |text| Ok::<_, ParseFailure>(all_consuming(dotted).parse(text)?.1))
    };
    let (survival, birth) = (span("S", 34..=58)?, span("B", 34..=45)?);
    let (range, middle) = (fields.number("R", 1..=500, 5)?, fields.number("M", 0..=1, 1)?);
    let (shape, size) = if fields.is_von_neumann()? {
        ("N", 2 * range * (range + 1))
    } else {
        ("M", 4 * range * (range + 1))
    };
    let (survival, birth) = (
        CountSet::new([survival]).within(middle..=size + middle),
        CountSet::new([birth]).within(0..=size + middle),
    );
    // Only the HROT form can say that nothing is born or survives.
    let fits_form = survival.least().and(birth.least()).is_some();
    let (survival, birth) =
        if fits_form { (survival, birth) } else { (survival.plus(-middle), birth.within(0..=size)) };
    let (survival, birth) = (survival.ranges().to_vec(), birth.ranges().to_vec());
    define(Written {
        range,
        states: fields.number("C", 0..=256, 0)?,
        middle: fits_form.then_some(middle),
        survival,
        birth,
        shape,
    })
}

fn define(written: Written<'_>) -> Parsed {
    let (range, states) = (within("the range", written.range, 1..=500)?, state_count(written.states)?);
    let middle = within("M", written.middle.unwrap_or(0), 0..=1)?;
    let Shape { name, tiling, neighbourhood, values, is_weighted } =
        Shape::parse(written.shape, range, states)?;
    if written.survival.iter().chain(&written.birth).any(Span::is_empty) {
        return invalid("a range of counts has the lesser first");
    }
    let (birth, survival) = (CountSet::new(written.birth), CountSet::new(written.survival));
    let size =
        neighbourhood.size() * (0..=u8::MAX).map(|state| i64::from(values.of(state))).fold(0, i64::max);
    for (what, counts, least) in
        [("a count for birth", &birth, 0), ("a count for survival", &survival, middle)]
    {
        for count in counts.least().into_iter().chain(counts.most()) {
            within(what, count, least..=size + middle)?;
        }
    }

    let (start, shape) = (format!("R{range},C{}", written_states(states)), written.shape);
    let rulestring = if written.middle.is_some() {
        let [survival, birth] = [&survival, &birth].map(|counts| counts.pieces("..", 1).concat());
        format!("{start},M{middle},S{survival},B{birth},N{shape}")
    } else {
        let [survival, birth] = [&survival, &birth].map(|counts| counts.pieces("-", 2).join(","));
        format!(
            "{start},S{survival},B{birth}{}",
            if shape == "M" { String::new() } else { format!(",N{shape}") }
        )
    };
    // With M1, a live cell's count is one more than that of its neighbours. `NW` gives the cell its own weight.
    let decay =
        Decay { birth, survival: survival.plus(if shape.starts_with('W') { 0 } else { -middle }), states };
    let has_birth_on_0 = decay.birth.contains(0);
    if has_birth_on_0 && (states > 2 || is_weighted) {
        return invalid(if is_weighted {
            "birth on 0 needs neighbours that are not weighted"
        } else {
            NO_B0
        });
    }

    let cells = neighbourhood.of_class(0).len();
    let define = |schedule: TransitionSchedule| {
        let in_words = format!("{cells} cells within range {range} ({name})");
        Definition::new(Family::Larger, rulestring, states, schedule)
            .on(tiling)
            .saying("neighbours", in_words)
    };
    if !is_weighted {
        return Ok(define(decay.clone().kept_finite(neighbourhood))
            .counting(decay)
            .saying_background(has_birth_on_0));
    }
    let mut definition = define(
        WeightedSum { neighbourhood, values: values.clone(), outcome: Outcome::Decay(decay.clone()) }.into(),
    );
    if let Values::Listed(values) = values {
        definition = definition.saying(
            "weights",
            format!("each place's is multiplied by that of its state, from state 0: {values:?}"),
        );
    }
    Ok(definition.saying_counts(&decay, ["as the total weight"; 2]))
}
