//! Digits alone, which mean different things to different people.

use super::{birth_survival, neumann};
use crate::rule::RuleError;
use crate::rule::definition::Definition;
use crate::text::excerpt;

/// `234` is `B234/S`, with a note saying so. Digits that are no list of births are an error, unless there
/// are as many as only a Neumann binary rule has.
pub(in crate::rule) fn parse(digits: &str) -> Result<(Definition, Option<String>), RuleError> {
    if let Ok(table) = neumann::parse(digits) {
        return Ok((table, None));
    }
    let wolfram = digits.parse::<u8>().ok().map(|number| match number % 2 {
        0 => format!("W{number} (Wolfram's rule {number})"),
        _ => format!("1d-binary:R1,W{number:X} (Wolfram's rule {number})"),
    });
    let ascending = digits.as_bytes().is_sorted_by(|a, b| a < b);
    if ascending
        && !digits.contains('0')
        && let Ok(rule) = birth_survival::parse(&format!("B{digits}"))
    {
        let other = wolfram.map(|rule| format!(", not as {rule}")).unwrap_or_default();
        let note = format!("the rule {digits} is read as {} (birth only){other}", rule.rulestring);
        return Ok((rule, Some(note)));
    }
    let mut offers = Vec::from_iter(wolfram);
    // Carter Bays writes the least and most for survival, then for birth.
    if let [a, b, c, d] = *digits.as_bytes()
        && a <= b
        && c <= d
    {
        let range = |from: u8, to: u8| (from..=to).map(char::from).collect::<String>();
        offers.push(format!("3D{digits} (Bays's rule in three dimensions)"));
        for (ending, cells) in [("", "squares"), ("L", "triangles")] {
            if let Ok(rule) = birth_survival::parse(&format!("B{}/S{}{ending}", range(c, d), range(a, b))) {
                offers.push(format!("{} (Bays's rule on {cells})", rule.rulestring));
            }
        }
    }
    if ascending {
        offers.push(format!("vote:{digits}"));
    }
    offers.push("a rule with letters, such as B3/S23".to_owned());
    Err(RuleError::Ambiguous { text: excerpt(digits), offers })
}
