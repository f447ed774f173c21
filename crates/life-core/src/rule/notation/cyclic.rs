//! David Griffeath's cyclic automata in MCell's notation, such as `cyclic:R1/T3/C3/NM`: range, threshold, number
//! of states and neighbourhood. `/GH` selects the Greenberg-Hastings variant, in which the threshold applies only
//! to state 0 and every other state always advances.

use super::Parsed;
use super::fields::{Case, Fields};
use crate::rule::definition::Definition;
use crate::rule::family::RuleFamily;
use crate::rule::transition::{BirthSurvival, CountSet, Cyclic, Neighbourhood, Transition, WeightedSum};

pub(super) fn parse(text: &str) -> Parsed {
    let text = text.replace('/', ",");
    let fields = Fields::split(&text, &["R", "T", "C", "NM", "NN", "GH"], Case::Any)?;
    let range = fields.number("R", 1..=10, 1)?;
    let states = fields.number("C", 2..=256, 3)? as u16;
    let moore_size = 4 * range * (range + 1);
    let threshold = fields.number("T", 1..=moore_size, 3)?;
    let (letters, name, neighbourhood) = match fields.is_von_neumann()? {
        true => ("NN", "von Neumann", Neighbourhood::von_neumann(range)),
        false => ("NM", "Moore", Neighbourhood::moore(range)),
    };
    let size = neighbourhood.size();
    let (variant, transition, change) = if fields.has("GH")? {
        let counts =
            BirthSurvival { birth: CountSet::new([threshold..=size]), survival: CountSet::default(), states };
        let change = format!(
            "state 0 becomes 1 if at least {threshold} neighbours are in state 1; any other always moves on"
        );
        ("/GH", WeightedSum::counting_state_one(neighbourhood, counts).into(), change)
    } else {
        let change =
            format!("a cell moves on to the next state if at least {threshold} neighbours are in it");
        ("", Transition::Cyclic(Cyclic { neighbourhood, threshold: threshold as u16, states }), change)
    };
    let rulestring = format!("cyclic:R{range}/T{threshold}/C{states}/{letters}{variant}");
    Ok(Definition::new(RuleFamily::Cyclic, rulestring, states, transition)
        .with_explanation("neighbours", format!("{size} cells within range {range} ({name})"))
        .with_explanation("change", format!("{change}; after state {} comes 0", states - 1)))
}
