use super::*;

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

fn error_message(text: &str) -> String {
    text.parse::<Rule>().expect_err(text).to_string()
}

#[test]
fn every_rulestring_for_life_is_b3_s23() {
    let rulestrings = "B3/S23 b3s23 S23/B3 s23b3 23/3 B3/23 3/S23 23/B3 23B3 3S23 B33/S32 S23/3 \
                     Life LIFE conways-life life:Conway B3/S23: B3/S23:P0,0 B3/S23:T";
    for text in rulestrings.split(' ') {
        assert_eq!(canonical(text), "B3/S23", "{text}");
    }
}

#[test]
fn survival_comes_first_without_letters() {
    for (text, expected) in [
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
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn names_ignore_case_spaces_and_hyphens() {
    for text in ["Day & Night", "day&night", "day-and-night", "DayAndNight"] {
        assert_eq!(canonical(text), "B3678/S34678");
    }
    assert_eq!(canonical("34 life"), "B34/S34");
    assert_eq!(canonical("Life:t20"), "B3/S23:T20,20");
    assert_eq!(canonical("life:maze:p3,4"), "B3/S12345:P3,4");
}

#[test]
fn every_listed_name_parses_to_its_rule() {
    let listed = named_rules();
    assert!(listed.len() > 330);
    for NamedRule { name, rule } in listed {
        let name = name.unwrap_or_else(|| rule.to_string());
        assert_eq!(name.to_uppercase().replace("USER:RUG", "Rug").parse(), Ok(rule));
    }
    for entry in names::entries() {
        assert_eq!(canonical(entry.rulestring), entry.rulestring);
    }
}

#[test]
fn punctuation_matters_only_where_it_distinguishes_names() {
    for (text, same) in [
        ("star-wars", "345/2/4"),
        ("conway", "B3/S23"),
        ("Conway --", "weighted:Conway--"),
        ("solitons-a'", "1d-binary:R2,WBF8A58C8"),
        ("solitons a", "1d-binary:R2,WBF8A18C8"),
        ("Maze", "B3/S12345"),
        ("1d-totalistic:maze", "R3,C10,M1,S3,S4,S5,B1,B3,B4,B5"),
        ("313", "R1/T3/C3/NM"),
        ("Vote:T8,8", "vote:98765:t8"),
        ("user:Rug", "RUG,C64,I1"),
        ("vote:vote", "vote:56789"),
    ] {
        assert_eq!(canonical(text), canonical(same), "{text}");
    }
    assert_ne!(canonical("Conway--"), canonical("weighted:Conway"));
}

#[test]
fn each_notation_has_one_canonical_rulestring() {
    // Each rulestring is followed by its canonical form.
    let pairs = "34/2h B2/S34H  b2s013v B2/S013V  B2a_S12 B2a/S12  B2ceaikn/S B2/S  B2ceai/S B2-kn/S  B2-cea/S B2ikn/S  B1-c/S B1e/S \
    B2-ceaikn3/S B3/S  B3-ceaik/S B3jnqry/S  B3ceaikn/S B3-jqry/S  B4-ceaikn/S B4jqrtwyz/S  B4ceaiknjq/S B4-rtwyz/S  b80s1 B08/S1 \
    w110 W110  MAPARYXfg== MAPARYXfg  MAPARYXfz MAPARYXfw  B2/S345/4 345/2/4  s43/b2/4h 34/2/4H  2a_2a_3 2a/2a/3 \
    mapARYXfg==/4 MAPARYXfg/4  B2/S345/C4 345/2/4  g4b2s345 345/2/4  G4/B2/S345 345/2/4  2,3/3,4,6P B346/S23P  10,12/4L B4/SxzL \
    B4XY/SZl B4xy/SzL  5,34,45,34,58 R5,C0,M1,S34..58,B34..45,NM  R2,C2,S9,6,7,B7,8,NM R2,C0,S6-7,9,B7-8  R2,C1,S,B3,nn R2,C0,S,B3,NN \
    R1,C3,S2,B3,N@a5h R1,C3,S2,B3,N@A5H  R5,C0,S33-57,B34-45:T4,0 R5,C0,S33-57,B34-45:T10,10  B3/S23:T0,5 B3/S23:T0,5 \
    NN,B4..9,R3,S2..99 R3,C0,M1,S2..25,B4..9,NN  3D4555 3D4,5/5  3D(6,6,7,5) 3D5..7/6  3d1,2,3/2v:T9 3D1..3/2F:T9,9,9 \
    nn,c3,t4,r2 cyclic:R2/T4/C3/NN  w0056 W56  1d-binary:w0056:T9 1d-binary:R1,W56:T9,1  user:HOD user:HOD,C16,I3 \
    MS,D0;2;8 margolus:MS,D0;2;8;3;4;5;6;7;8;9;10;11;12;13;14;15  B2abab3ab,NN,S1a2b1ab general:C0,NN,Sabbab11a,Baabab3ab7a \
    RB3,rs2,RB0,SE-2 weighted:NW1,NN1,NE1,WW1,ME0,EE1,SW1,SS1,SE-2,HI0,RS2,RB3";
    for [text, expected] in pairs.split_whitespace().collect::<Vec<_>>().as_chunks().0 {
        assert_eq!([canonical(text), canonical(expected)], [*expected; 2], "{text}");
    }
}

#[test]
fn equivalent_rules_have_equal_transitions() {
    let schedule = |text: &str| text.parse::<Rule>().unwrap().schedule().clone();
    for text in [
        "R1,C0,S2-3,B3",
        "1,3,3,3,4",
        "AntiLife",
        "RS2,RS3,RB3",
        "R1,C2,S2-3,B3,N@FF",
        "23/3/2",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
    ] {
        assert_eq!(schedule(text), schedule("B3/S23"), "{text}");
    }
    assert_eq!(schedule("B4/S456L"), schedule("R1,C0,S4-6,B4,NL"));
    for (ending, custom) in [
        ("LE", "011800"),
        ("LV", "06E5C0"),
        ("LI", "055880"),
        ("LO", "02A540"),
        ("LB", "03BD40"),
        ("LR", "044080"),
    ] {
        assert_eq!(schedule(&format!("B2/S1{ending}")), schedule(&format!("R2,C0,S1,B2,N@{custom}L")));
    }
}

#[test]
fn families_and_counts_are_exposed() {
    for (text, family, counts) in [
        ("Life", RuleFamily::LifeLike, Some((vec![3], vec![2, 3]))),
        ("B03/S", RuleFamily::LifeLike, Some((vec![0, 3], vec![]))),
        ("345/2/4", RuleFamily::Generations, Some((vec![2], vec![3, 4, 5]))),
        ("R2,C0,M1,S7..8,B9..10,NM", RuleFamily::LargerThanLife, Some((vec![9, 10], vec![6, 7]))),
        ("3D4555", RuleFamily::ThreeD, Some((vec![5], vec![4, 5]))),
        ("B2-a/S12", RuleFamily::Isotropic, None),
        ("vote:56789", RuleFamily::Vote, None),
        ("LifeHistory", RuleFamily::History, None),
        ("WireWorld", RuleFamily::RuleFile, None),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.family_kind(), family, "{text}");
        assert_eq!(rule.family_kind().name(), family.to_string(), "{text}");
        assert_eq!(rule.birth_counts().zip(rule.survival_counts()), counts, "{text}");
    }
}

#[test]
fn grid_mismatches_have_typed_causes() {
    for (text, expected) in [
        ("Rug:P0,9", GridMismatch::NeedsBounds),
        ("B346/S23P:T9,8", GridMismatch::NeedsEvenSides),
        ("3D4555:P9,9", GridMismatch::NeedsCube),
        ("Life:T9,9,9", GridMismatch::CubeUnsupported),
        ("R2,C0,S1,B2:K10*,20", GridMismatch::TwistUnsupported),
    ] {
        let error = text.parse::<Rule>().expect_err(text);
        assert!(matches!(error, RuleError::Unfit { cause, .. } if cause == expected), "{text}: {error}");
    }
}

#[test]
fn known_characters() {
    for (texts, expected) in [
        ("23/3 23/36 125/36 238/357", Some(Character::Chaotic)),
        ("5/346 235678/3678", Some(Character::Stable)),
        ("235678/378 /234 12345/3:T8,8", Some(Character::Exploding)),
        ("16/6", None),
    ] {
        for text in texts.split(' ') {
            assert_eq!(text.parse::<Rule>().unwrap().character(), expected, "{text}");
        }
    }
}

#[test]
fn bare_digits_get_a_note_or_suggestions() {
    let spec: RuleSpec = "234".parse().unwrap();
    assert_eq!(spec.rule().to_string(), "B234/S");
    assert!(spec.note().unwrap().contains("W234"));
    assert!(error_message("30").contains("W30"));
    assert!(error_message("4555").contains("3D4555"));
    assert!(error_message("2333").contains("B3/S23 (Bays"));
}

#[test]
fn error_messages_name_the_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("B39/S23", "8 neighbours"),
        ("B3/B23", "unknown rule"),
        ("hihglife", "HighLife"),
        ("B2/S7H", "6 neighbours"),
        ("B4/SxLE", "3 neighbours"),
        ("B2a/SH", "o, m and p"),
        ("B2a/SV", "letters after a count"),
        ("B1o/SH", "no arrangement 1o"),
        ("M0,1,2", "16 numbers"),
        ("B3/S23|", "between two rules"),
        ("Life|Life|Life", "between two rules"),
        ("Life|345/2/4", "same number of states"),
        ("Life|Bugs", "same neighbourhood"),
        ("Life|AntiLife", "birth on 0"),
        ("Life|BBM", "can alternate"),
        ("StarWarsHistory", "two states"),
        ("BugsSuper", "range 1"),
        ("LifeHistoryHistory", "unknown rule"),
        ("B1a/S", "no arrangement 1a"),
        ("B2a2-c/S", "twice"),
        ("W31", "1d-binary:R1,W1F"),
        ("W256", "0 to 255"),
        ("MAPARYXf", "base 64"),
        ("/2/257", "2 to 256"),
        ("12/0/3", "two states"),
        ("R2,C0,S25,B3", "0 to 24"),
        ("R1,C0,S2,B3,N@A", "2 hexadecimal"),
        ("R501,C0,S,B3", "1 to 500"),
        ("3D4/0", "1 to 26"),
        ("R2,C3", "ambiguous"),
        ("cyclic:R11", "1 to 10"),
        ("cyclic:Q", "such as R1/T3"),
        ("Rug:P0,9", "bounded grid"),
        ("B346/S23P:T9,8", "even"),
        ("3D4555:P9,9", "cube"),
        ("Life:T9,9,9", "3D rules"),
        ("B03/S23History", "History goes after"),
        ("JvN29", "von Neumann"),
        ("R2,C0,S1,B2:K10*,20", "range 1"),
        ("B3/S23:T10+1,20+1", "invalid grid"),
        ("B3/S23:Q10", "invalid grid"),
        ("B3/S23:T1,2,3", "invalid grid"),
        ("B3/S23:T99999999999999999999", "invalid grid"),
    ] {
        assert!(error_message(text).contains(cause), "{text}: {}", error_message(text));
    }
}

#[test]
fn grid_specs_parse() {
    let size = |width, height| crate::Size::new(width, height).unwrap();
    assert_eq!("torus".parse(), Ok(GridSpec::Torus));
    assert_eq!("torus:8".parse(), Ok(GridSpec::Exactly(Grid::Torus(size(8, 8)))));
    assert_eq!("Plane:3x4".parse(), Ok(GridSpec::Exactly(Grid::Plane(size(3, 4)))));
    for text in ["", "cube", "torus:", "torus:0x4", "infinite:4x4", "torus:4x4x5", "plane:4x4x4"] {
        assert!(text.parse::<GridSpec>().is_err(), "{text}");
    }
}

#[test]
fn range_preserving_keeps_the_used_blocks_and_frees_the_rest() {
    let range = |rule: &str, used: &[usize]| {
        let rule: Rule = rule.parse().unwrap();
        rule.range_preserving(|index| used.contains(&index)).map(|range| range.map(|rule| rule.to_string()))
    };
    // The blocks that occur around a blinker.
    let blinker = [256, 128, 384, 448, 16 + 128, 16 + 130];
    assert_eq!(range("Life", &blinker).unwrap(), ["B3i/S2i", "B2-a345678/S01c2345678"]);
    assert_eq!(range("23/3/4", &blinker).unwrap(), ["2i/3i/4", "01c2345678/2-a345678/4"]);
    assert_eq!(range("B2/S34H", &[256, 384]).unwrap(), ["B2o/SH", "B23456/S0123456H"]);
    assert_eq!(range("B2/S0V", &[128, 130]).unwrap(), ["B2/SV", "B234/S01234V"]);
    assert_eq!(range("B03/S238", &[]), None);
    assert_eq!(range("Bugs", &[]), None);
    let all: Vec<usize> = (0..512).collect();
    for rule in ["MAPARYXfg", "MAPARYXfhZofugWaH7oaIDogA", "MAPARYXfhZofugWaH7oaIDogQ/3", "B2o3m/S2p4mH"] {
        let [least, greatest] = range(rule, &all).unwrap().map(|rule| rule.parse::<Rule>().unwrap());
        assert_eq!(least, greatest);
        assert_eq!(least.schedule(), rule.parse::<Rule>().unwrap().schedule());
    }
}

#[test]
fn the_spellings_of_other_programs_have_canonical_forms() {
    for (text, expected) in [
        ("b2os2m34h", "B2o/S2m34H"),
        ("B2-m/S3po4-oH", "B2op/S3op4mpH"),
        ("B2omp/S34H", "B2/S34H"),
        ("g5b2os2m34h", "2m34/2o/5H"),
        ("B2/S34P", "B2/S34P"),
        ("r2b7t9s7t11", "R2,C0,M1,S7..11,B7..9,NM"),
        ("g4r2b5t7s6t11", "R2,C4,M1,S6..11,B5..7,NM"),
        ("r2b0001c0s0003e0", "R2,C0,S6-10,B7-9"),
        ("g3r2b00000bs800000z", "R2,C3,S0,24,B1-2,4"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", &canonical("BBM")),
        ("m15,1,2,3,4,5,6,7,8,9,10,11,12,13,14,0", "M15,1,2,3,4,5,6,7,8,9,10,11,12,13,14,0"),
        ("Life | 2x2:T8", "B3/S23|B36/S125:T8,8"),
        ("Life|23/3", "B3/S23"),
        ("TLifeHistory", "B3/S2-i34qHistory"),
        ("day and night super", "B3678/S34678Super"),
        ("FredkinHistory", "vote:13579History"),
        ("BoscoHistory:T4", "R5,C0,M1,S34..58,B34..45,NMHistory:T10,10"),
        ("LeapLife", "B2n3/S23-q"),
        ("Life 4555", "3D4,5/5"),
        ("bays-pentagonal", "B346/S23P"),
    ] {
        assert_eq!(canonical(text), expected, "{text}");
        assert_eq!(canonical(expected), expected);
    }
}

#[test]
fn hexagonal_letters_agree_with_the_weighted_form_of_the_same_rule() {
    let [letters, weights] = ["B2o/S2m34H", "Hexrule b2o"].map(|text| text.parse::<Rule>().unwrap());
    assert_eq!(letters.schedule(), weights.schedule());
}

fn range(text: &str) -> RuleRange {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn a_range_is_of_the_smallest_family_that_has_both_ends() {
    for (text, free_transitions) in [
        ("B/S..B012345678/S012345678", 18),
        ("B/S..B012345678/S01c2345678", 101),
        ("B2o/SH..B23/S2H", 8),
        ("B/SV..B1234/S0V", 5),
        ("MAPAAAAAA..MAPQAAAAA", 1),
        ("Life..Life", 0),
    ] {
        assert_eq!(range(text).free_transitions(), free_transitions, "{text}");
    }
    let rules: Vec<_> = range("345/2/4..345/24c/4").rules().map(|rule| rule.to_string()).collect();
    assert_eq!(rules, ["345/2/4", "345/24c/4"]);
    for text in ["Life", "HighLife..Life", "Life..B3/S23H", "Life..23/3/3", "Life..Bugs", "Life:T8..HighLife"]
    {
        assert!(text.parse::<RuleRange>().is_err(), "{text}");
    }
}

#[test]
fn a_sample_has_different_rules_of_the_range() {
    for (text, size, expected_size) in
        [("B3/S23..B3678/S0238", 31, 31), ("B3/S23..B36/S23", 9, 2), ("B/S3a..B2-a345678/S012345678", 50, 50)]
    {
        let [least, greatest] = [0, 1].map(|end| text.split("..").nth(end).unwrap().parse::<Rule>().unwrap());
        let rules: Vec<_> = range(text).sample(size, 1).collect();
        assert_eq!(rules.iter().collect::<std::collections::HashSet<_>>().len(), expected_size);
        let is_between = |rule| RuleRange::new(&least, rule).and(RuleRange::new(rule, &greatest)).is_ok();
        assert!(rules.iter().all(is_between));
    }
}
