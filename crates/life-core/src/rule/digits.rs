//! Digits alone, which mean different things to different people.

use super::RuleError;
use super::life_like::LifeLike;
use crate::text::excerpt;

/// `234` is `B234/S`, with a note saying so. Digits that are no list of births are an error.
pub(super) fn parse(digits: &str) -> Result<(LifeLike, String), RuleError> {
    let wolfram = digits.parse::<u8>().ok().map(|n| format!("W{n} (Wolfram's rule {n})"));
    let ascending = digits.as_bytes().is_sorted_by(|a, b| a < b);
    if ascending && !digits.contains(['0', '9']) {
        let rule = LifeLike::from_digits(digits, digits, "")?;
        let other = wolfram.map(|rule| format!(", not as {rule}")).unwrap_or_default();
        return Ok((rule, format!("the rule {digits} is read as {rule} (birth only){other}")));
    }

    let mut offers = Vec::from_iter(wolfram);
    if let [a, b, c, d] = *digits.as_bytes() {
        // Carter Bays writes the least and most for survival, then for birth.
        let range = |from: u8, to: u8| (from..=to).map(char::from).collect::<String>();
        if a <= b && c <= d {
            offers.push(format!("3D{digits} (Bays's rule in three dimensions)"));
            if let Ok(rule) = LifeLike::from_digits(digits, &range(c, d), &range(a, b)) {
                offers.push(format!("{rule} (Bays's rule on the square grid)"));
            }
        }
    }
    offers.push("a rule with letters, such as B3/S23".to_owned());
    Err(RuleError::DigitsAlone { text: excerpt(digits), offers })
}
