//! MCell's totalistic rules on one row, `1d-totalistic:R2,C0,M1,S1,S3,B2`.

use super::fields::{Case, Fields, listed};
use super::{Parsed, state_count, written_states};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::tiling::Tiling;
use crate::rule::transition::{Decay, Neighbourhood, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let fields = Fields::split(text, &["R", "C", "M", "S", "B"], Case::Any)?;
    let (survival, birth) = (fields.counts("S", 0..=21)?, fields.counts("B", 0..=21)?);
    let (range, middle) = (fields.number("R", 1..=10, 2)?, fields.number("M", 0..=1, 1)?);
    let states = state_count(fields.number("C", 0..=256, 0)?)?;
    let rulestring = format!(
        "1d-totalistic:R{range},C{},M{middle}{}{}",
        written_states(states),
        listed("S", &survival),
        listed("B", &birth)
    );
    let (neighbourhood, decay) =
        (Neighbourhood::chosen([range, 0, 0], |_| true), Decay { birth, survival, states });
    Ok(Definition::new(
        Family::LineTotalistic,
        rulestring,
        states,
        WeightedSum::firing(neighbourhood.plus_centre(middle), decay.clone()),
    )
    .on(Tiling::Line)
    .saying(
        "neighbours",
        format!("{range} on each side{}", if middle == 1 { ", and the cell itself" } else { "" }),
    )
    .saying_counts(&decay, ["of those live"; 2]))
}
