use super::*;

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

fn refusal(text: &str) -> String {
    text.parse::<Rule>().expect_err(text).to_string()
}

#[test]
fn every_spelling_of_life() {
    let spellings = "B3/S23 b3s23 S23/B3 s23b3 23/3 B3/23 3/S23 23/B3 23B3 3S23 B33/S32 S23/3 \
                     Life LIFE conways-life life:Conway B3/S23: B3/S23:P0,0 B3/S23:T";
    for text in spellings.split(' ') {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
}

#[test]
fn survival_comes_first_without_letters() {
    for (text, want) in [
        ("23/36", "B36/S23"),
        ("16/6", "B6/S16"),
        ("5/346", "B346/S5"),
        ("235678/378", "B378/S235678"),
        ("/234", "B234/S"),
        ("23/", "B/S23"),
        ("/", "B/S"),
        ("B3", "B3/S"),
        ("S23", "B/S23"),
    ] {
        assert_eq!(canonical(text), want);
    }
}

#[test]
fn names_forgive_case_blanks_and_hyphens() {
    for text in ["Day & Night", "day&night", "day-and-night", "DayAndNight"] {
        assert_eq!(canonical(text), "B3678/S34678");
    }
    assert_eq!(canonical("34 life"), "B34/S34");
    assert_eq!(canonical("Life:t20"), "B3/S23:T20,20");
    assert_eq!(canonical("life:maze:p3,4"), "B3/S12345:P3,4");
}

#[test]
fn every_listed_name_reaches_its_own_rule() {
    let listed = named_rules();
    assert_eq!(listed.len(), 63);
    for NamedRule { name, rule } in listed {
        let text = name.map_or_else(|| rule.to_string(), str::to_owned);
        assert_eq!(text.parse(), Ok(rule));
    }
}

#[test]
fn known_characters() {
    for (texts, want) in [
        ("23/3 23/36 125/36 238/357", Some(Character::Chaotic)),
        ("5/346 235678/3678", Some(Character::Stable)),
        ("235678/378 /234 12345/3:T8,8", Some(Character::Exploding)),
        ("16/6", None),
    ] {
        for text in texts.split(' ') {
            assert_eq!(text.parse::<Rule>().unwrap().character(), want, "{text}");
        }
    }
}

#[test]
fn digits_alone() {
    let choice: RuleChoice = "234".parse().unwrap();
    assert_eq!(choice.rule().to_string(), "B234/S");
    assert!(choice.note().unwrap().contains("W234"));
    assert!(refusal("30").contains("W30"));
    assert!(refusal("4555").contains("3D4555"));
    assert!(refusal("2333").contains("B3/S23 (Bays"));
}

#[test]
fn a_refusal_names_the_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("B39/S23", "8 neighbours"),
        ("B3/B23", "unknown rule"),
        ("hihglife", "HighLife"),
        ("B03/S23", "B0"),
        ("AntiLife", "B0"),
        ("345/2/4", "Generations"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("B4/S456L", "triangular"),
        ("B346/S23P", "pentagonal"),
        ("B3/S2-i34q", "isotropic"),
        ("W110", "Wolfram"),
        ("LifeHistory", "History"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("3D4,5/5", "3D"),
        ("vote:56789", "MCell"),
        ("B3/S23:K10*,20", "Klein"),
        ("B3/S23:T10+1,20", "shifted"),
        ("B3/S23:T0,20", "infinite one way"),
        ("B3/S23:Q10", "invalid grid"),
        ("B3/S23:T1,2,3", "invalid grid"),
        ("B3/S23:T99999999999999999999", "invalid grid"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn grid_choices() {
    let size = |width, height| crate::Size::new(width, height).unwrap();
    assert_eq!("torus".parse(), Ok(GridChoice::Torus));
    assert_eq!("torus:8".parse(), Ok(GridChoice::Exactly(Grid::Torus(size(8, 8)))));
    assert_eq!("Plane:3x4".parse(), Ok(GridChoice::Exactly(Grid::Plane(size(3, 4)))));
    for text in ["", "cube", "torus:", "torus:0x4", "infinite:4x4", "torus:4x4x4"] {
        assert!(text.parse::<GridChoice>().is_err(), "{text}");
    }
}
