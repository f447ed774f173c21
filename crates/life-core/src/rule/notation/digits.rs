//! Rules written as bare digits, which could be birth counts, a Wolfram number, a Bays rule or a Vote rule.

use super::{birth_survival, neumann};
use crate::rule::RuleError;
use crate::rule::definition::Definition;
use crate::text::excerpt;

/// Parses ascending digits such as `234` as birth counts (`B234/S`), and returns a note that says so. A valid
/// Neumann binary table is also accepted. Any other digits give an error that lists the possible meanings.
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
    // Carter Bays writes four digits: the minimum and maximum for survival, then for birth.
    if let [min_survival, max_survival, min_birth, max_birth] = *digits.as_bytes()
        && min_survival <= max_survival
        && min_birth <= max_birth
    {
        let range = |from: u8, to: u8| (from..=to).map(char::from).collect::<String>();
        offers.push(format!("3D{digits} (Bays's rule in three dimensions)"));
        let birth = range(min_birth, max_birth);
        let survival = range(min_survival, max_survival);
        for (suffix, cells) in [("", "squares"), ("L", "triangles")] {
            if let Ok(rule) = birth_survival::parse(&format!("B{birth}/S{survival}{suffix}")) {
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
