//! The four user rules that come with MCell: Rug (`RUG`), Digital Inkblots (`DIB`), Hodge (`HOD`) and reversible
//! Greenberg-Hastings (`GRH`). In `user:RUG,C64,I1`, `C` is the number of states and `I` is the increment.

use super::fields::{Case, Fields};
use super::{MOORE_IN_WORDS, ParseFailure, Parsed, VON_NEUMANN_IN_WORDS};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{Neighbourhood, Values, WeightedSum};

/// In Hodge, a cell in state 0 jumps to state 3 and not 2 if its neighbours' states add up to at least this.
const HODGE_HIGH_SUM: usize = 100;

pub(super) fn parse(text: &str) -> Parsed {
    // A code alone, such as `RUG`, has 16 states and the default increment.
    let (code, rest) = text.split_once(',').unwrap_or((text, "C16"));
    if text == "GRH" {
        return Ok(greenberg_hastings());
    }
    let fields = Fields::split(rest, &["C", "I"], Case::Exact)?;
    let states = fields.number("C", 2..=256, 16)? as usize;
    let increment = fields.number("I", 0..=1_000_000_000, 3)? as usize;
    let hodge = |state: usize, sum: usize| match state {
        _ if state == states - 1 => 0,
        1.. => (sum / 8 + increment) % 256,
        0 if sum < increment => 0,
        0 => 2 + usize::from(sum >= HODGE_HIGH_SUM),
    };
    // `next` maps a cell's state and the sum of the states around it to the next state.
    let (centre_weight, next, change): (_, &dyn Fn(usize, usize) -> usize, _) = match code {
        "RUG" => (
            0,
            &|_, sum| (sum / 8 + increment) % states,
            format!("the neighbours' mean plus {increment}, modulo {states}"),
        ),
        "DIB" => (
            1,
            &|_, sum| (sum / 9 + increment) % states,
            format!("the mean of the 3x3 block plus {increment}, modulo {states}"),
        ),
        "HOD" => (
            0,
            &|state, sum| hodge(state, sum).min(states - 1),
            format!(
                "0 after state {0}; after 0, 2 once the neighbours add up to {increment} and 3 from {HODGE_HIGH_SUM}; \
                 otherwise their mean plus {increment}, up to {0}",
                states - 1
            ),
        ),
        _ => return Err(ParseFailure::NoMatch),
    };
    let neighbourhood = Neighbourhood::moore(1).add_centre_weight(centre_weight);
    let transition = WeightedSum::with_table(neighbourhood, Values::State, states as u16, |state, sum| {
        next(state.into(), sum) as u8
    });
    let rulestring = format!("user:{code},C{states},I{increment}");
    Ok(Definition::new(RuleFamily::User, rulestring, states as u16, transition)
        .with_explanation("neighbours", MOORE_IN_WORDS)
        .with_explanation("change", format!("the next state is {change}")))
}

/// The reversible Greenberg-Hastings rule. A phase is 0 (resting), 1 (excited) or 2 (refractory), and a state is
/// the current phase plus 4 times the previous phase.
fn greenberg_hastings() -> Definition {
    let next = |state: u8, excited: usize| {
        let phase = state % 4;
        let previous_phase = state / 4;
        let irreversible = match phase {
            0 => u8::from(excited > 0),
            1 => 2,
            _ => 0,
        };
        (irreversible + 3 - previous_phase) % 3 + 4 * phase
    };
    let transition = WeightedSum::with_table(Neighbourhood::von_neumann(1), Values::LowBits(3), 16, next);
    Definition::new(RuleFamily::User, "user:GRH".into(), 16, transition)
    .with_explanation("neighbours", VON_NEUMANN_IN_WORDS)
    .with_explanation(
        "change",
        "an excitable medium of three phases, made reversible: a state is its phase plus 4 times the last",
    )
}
