//! Names that mean another rule in LifeViewer than in `names.txt`.
//!
//! LifeViewer writes names into RLE headers and MCell never does, so in a header its meaning wins.

use crate::text::name_key;

/// Names of a different automaton.
const OTHER_RULES: [(&str, &str); 13] = [
    ("2x2 2", "B3678/S1258"),
    ("Balloons", "R2,C2,M1,S7..10,B7..11,NM"),
    ("Bricks", "B2ak5c/S2cn3inqy4aikqtwz5inqy"),
    ("Bugs", "B3567/S15678"),
    ("HexLife", "B3o/S234-o6H"),
    ("Hex Life", "B2o3m56/S2-p4oH"),
    ("InverseLife", "B012345678/S34678"),
    ("Majority", "B45678/S5678"),
    ("Parity", "B13/S13V"),
    ("Phoenix", "B24/S|B35/S"),
    ("Simple Inverse", "R1,C2,S1,4-5,8-9,12-13,16-24,B2,9-10,13-14,17-18,21-22,24,NW515101515"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Weighted Brain", "R1,C3,S3-4,7,B4-5,8,NW3323d3232"),
];

/// Names of an automaton that LifeViewer runs in another form: one row below another, or inverted in odd generations.
const OTHER_FORMS: [(&str, &str); 10] = [
    ("Brownian motion", "W54"),
    ("Critters", "M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0"),
    ("Fishing-net", "W110"),
    ("Heavy triangles", "W22"),
    ("Linear A", "W90"),
    ("Linear B", "W150"),
    ("Pascal's Triangle", "W18"),
    ("Randomizer 1", "W30"),
    ("Randomizer 2", "W45"),
    ("Tron", "M15,1,2,3,4,5,6,7,8,9,10,11,12,13,14,0"),
];

/// Case never counts, and spaces count only where they tell two names apart.
fn find(names: &[(&str, &'static str)], typed: &str) -> Option<&'static str> {
    let key = name_key(typed);
    let matches = names.iter().filter(|(name, _)| name_key(name) == key);
    matches.min_by_key(|(name, _)| !name.eq_ignore_ascii_case(typed)).map(|&(_, rulestring)| rulestring)
}

/// The rulestring that a name stands for in an RLE header, if that is not what it means elsewhere.
pub(in crate::rule) fn meaning_in_rle(name: &str) -> Option<&'static str> {
    find(&OTHER_RULES, name).or_else(|| find(&OTHER_FORMS, name))
}

/// A note for someone who typed a name that LifeViewer gives to a different automaton.
pub(in crate::rule) fn note(name: &str) -> Option<String> {
    let other = find(&OTHER_RULES, name)?;
    let name = crate::text::excerpt(name);
    Some(format!("in LifeViewer and in an RLE header, {name} is another rule, {other}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pattern, Rule, RuleSpec};

    #[test]
    fn a_header_means_the_rule_of_lifeviewer() {
        for (name, rulestring) in OTHER_RULES.into_iter().chain(OTHER_FORMS) {
            let pattern = format!("x = 1, y = 1, rule = {name}:T8,8\no!").parse::<Pattern>().ok();
            let expected = format!("{rulestring}:T8,8").parse::<Rule>().ok();
            assert_eq!(pattern.as_ref().map(Pattern::rule), expected.as_ref(), "{name}");
            assert!(expected.is_some() || rulestring == "W45", "{name}");
        }
    }

    #[test]
    fn a_typed_name_keeps_its_meaning_with_a_note() {
        let typed: RuleSpec = "bugs".parse().unwrap();
        assert_eq!(typed.rule().to_string(), "R5,C0,M1,S34..58,B34..45,NM");
        assert!(typed.note().unwrap().contains("B3567/S15678"));
        assert_eq!("larger-than-life:Bugs".parse::<RuleSpec>().unwrap().note(), None);
    }
}
