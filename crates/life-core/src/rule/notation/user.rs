//! The four user rules that come with MCell, `user:RUG,C64,I1`: a code, a number of states and an increment.

use super::fields::{Case, Fields};
use super::{MOORE, ParseFailure, Parsed, VON_NEUMANN};
use crate::rule::definition::Definition;
use crate::rule::family::Family;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let (code, rest) = text.split_once(',').unwrap_or((text, "C16"));
    if text == "GRH" {
        return Ok(greenberg_hastings());
    }
    let fields = Fields::split(rest, &["C", "I"], Case::Exact)?;
    let (states, step) =
        (fields.number("C", 2..=256, 16)? as usize, fields.number("I", 0..=1_000_000_000, 3)? as usize);
    let hodge = |state: usize, sum: usize| match state {
        _ if state == states - 1 => 0,
        1.. => (sum / 8 + step) % 256,
        0 if sum < step => 0,
        0 => 2 + usize::from(sum >= 100),
    };
    let (own_weight, next, change): (_, &dyn Fn(usize, usize) -> usize, _) = match code {
        "RUG" => (
            0,
            &|_, sum| (sum / 8 + step) % states,
            format!("the neighbours' mean plus {step}, modulo {states}"),
        ),
        "DIB" => (
            1,
            &|_, sum| (sum / 9 + step) % states,
            format!("the mean of the 3x3 block plus {step}, modulo {states}"),
        ),
        "HOD" => (
            0,
            &|state, sum| hodge(state, sum).min(states - 1),
            format!(
                "0 after state {0}; after 0, 2 once the neighbours add up to {step} and 3 from 100; \
                 otherwise their mean plus {step}, up to {0}",
                states - 1
            ),
        ),
        _ => return Err(ParseFailure::NoMatch),
    };
    let neighbourhood = Neighbourhood::moore(1).plus_centre(own_weight);
    let count = WeightedSum::tabled(neighbourhood, Values::State, states as u16, |state, sum| {
        next(state.into(), sum) as u8
    });
    Ok(Definition::new(Family::User, format!("user:{code},C{states},I{step}"), states as u16, count)
        .saying("neighbours", MOORE)
        .saying("change", format!("the next state is {change}")))
}

/// The reversible form. A state is two values from 0 to 2: the present one, plus 4 times the one before.
fn greenberg_hastings() -> Definition {
    let next = |state: u8, excited: usize| {
        let (now, before) = (state % 4, state / 4);
        let plain = match now {
            0 => u8::from(excited > 0),
            1 => 2,
            _ => 0,
        };
        (plain + 3 - before) % 3 + 4 * now
    };
    Definition::new(
        Family::User,
        "user:GRH".into(),
        16,
        WeightedSum::tabled(Neighbourhood::von_neumann(1), Values::LowBits(3), 16, next),
    )
    .saying("neighbours", VON_NEUMANN)
    .saying(
        "change",
        "an excitable medium of three phases, made reversible: a state is its phase plus 4 times the last",
    )
}
