use proptest::prelude::*;

use super::*;
use crate::engine::testing::config;
use crate::geometry::Point;
use crate::{Axis, Classifier, Edit, Pattern, common_name_under};

#[test]
fn a_long_gap_is_encoded_in_pieces() {
    let two_cells = |gap: i64| Cells::from_points([Point::new(0, 0), Point::new(gap + 1, 0)]).unwrap();
    let encoder = ApgcodeEncoder::new(&Rule::default());
    // The second phase is too large to encode, so the first one gives the body.
    let code = |gap| encoder.encode(&[two_cells(gap), two_cells(30_000)], false).to_string();
    assert_eq!([39, 40, 43].map(code), ["xp2_1yz1", "xp2_1yz01", "xp2_1yzy01"]);
    assert_eq!(code(20_000), "ov_p2");
}

#[test]
fn the_glider_decodes_at_the_origin() {
    let glider: Apgcode = "xq4_153".parse().unwrap();
    let expected = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)].map(|(x, y)| Point::new(x, y));
    assert_eq!(glider.to_cells(&Rule::default()).unwrap(), Cells::from_points(expected).unwrap());
}

#[test]
fn parsing_rejects_a_damaged_code() {
    let error = |text: &str| text.parse::<Apgcode>().unwrap_err();
    for text in ["", "glider", "xq4", "xq4_", "xq_153", "xq4_153 ", "ov_", "ov_p", "ov_p2_7"] {
        assert_eq!(error(text), ApgcodeError::Malformed(excerpt(text)));
    }
    assert_eq!(error("xp2_7y"), ApgcodeError::MissingGapLength("xp2_7y".into()));
    assert_eq!(error("xs4_3"), ApgcodeError::WrongPopulation { code: "xs4_3".into(), population: 2 });
    assert!(matches!(error(&format!("xp2{}", "_1".repeat(40))), ApgcodeError::TooManyLayers(_)));
}

#[test]
fn decoding_needs_a_body_and_a_matching_rule() {
    let error = |code: &str, rule: &str| {
        code.parse::<Apgcode>().unwrap().to_cells(&rule.parse().unwrap()).unwrap_err()
    };
    assert_eq!(error("ov_p46", "23/3"), ApgcodeError::Oversized("ov_p46".into()));
    assert_eq!(error("xp2_1_2", "23/3"), ApgcodeError::NeedsGenerationsRule("xp2_1_2".into()));
    // This cell is set in both the live layer and the dying layer.
    assert_eq!(error("xp2_1_1", "23/3/4"), ApgcodeError::UnknownState("xp2_1_1".into()));
}

/// Every rotation and reflection of `cells`, computed independently of the encoder.
fn all_orientations(cells: &Cells, tiling: Tiling) -> Vec<Cells> {
    let map = |cells: &Cells, image: fn(Point) -> Point| {
        Cells::from_states(cells.states().map(|(point, state)| (image(point), state))).unwrap()
    };
    let (rotation_count, rotate): (usize, fn(Point) -> Point) = match tiling {
        Tiling::Hexagonal => (6, |point| Point::new(point.x - point.y, point.x)),
        _ => (4, |point| Point::new(-point.y, point.x)),
    };
    let mut orientations = Vec::new();
    let mut rotated = cells.clone();
    for _ in 0..rotation_count {
        rotated = map(&rotated, rotate);
        orientations.push(map(&rotated, |point| Point::new(point.y, point.x)));
        orientations.push(rotated.clone());
    }
    orientations
}

/// The turns and flips of all tilings. A tiling refuses those that it lacks.
const EDITS: [Edit; 7] = [
    Edit::Turn(Axis::Z, 60),
    Edit::Turn(Axis::Z, 90),
    Edit::Turn(Axis::X, 90),
    Edit::Turn(Axis::Y, 90),
    Edit::Flip(Axis::X),
    Edit::Flip(Axis::Y),
    Edit::Transpose,
];

/// `pattern` after `edit`, if that is a symmetry of its rule.
fn image(pattern: &Pattern, edit: &Edit) -> Option<Pattern> {
    pattern.clone().edited(edit).ok().filter(|image| image.rule() == pattern.rule())
}

#[test]
fn a_built_in_object_has_one_code_and_census_in_every_phase_and_orientation() {
    for [code, name, rule] in names::built_ins() {
        let rule: Rule = rule.parse().unwrap();
        assert_eq!(common_name_under(code, &rule), Some(name));
        assert_eq!(common_name_under(code, &Rule::default()), None);
        let cells = code.parse::<Apgcode>().unwrap().to_cells(&rule).unwrap();
        let mut pattern = Pattern::try_new(cells, rule).unwrap();
        let mut classifier = Classifier::default();
        let objects = classifier.classify(&pattern).objects;
        for edit in &EDITS {
            let mut universe = crate::UniverseBuilder::default().start(pattern).unwrap();
            universe.step(1_u64).unwrap();
            pattern = universe.pattern().unwrap();
            pattern = image(&pattern, edit).unwrap_or(pattern);
            let ending = classifier.classify(&pattern);
            assert_eq!((ending.apgcode.unwrap().as_str(), &ending.objects), (code, &objects), "{name}");
        }
    }
}

#[test]
fn a_code_of_another_tiling_is_refused() {
    let error = "xs4_P33".parse::<Apgcode>().unwrap().to_cells(&Rule::default()).unwrap_err();
    assert_eq!(error, ApgcodeError::WrongTiling { code: "xs4_P33".into(), tiling: Tiling::Pentagonal });
}

#[test]
fn a_rule_is_compared_in_all_the_orientations_of_its_tiling() {
    for (rule, count) in
        [("B4/S456L", 12), ("B1/S2LR", 12), ("B346/S23P", 8), ("3D4,5/5", 48), ("3D3/3H", 48)]
    {
        let orientations = orientations::Orientations::of(&rule.parse().unwrap());
        assert!(
            matches!(orientations, orientations::Orientations::Composed(all) if all.len() == count),
            "{rule}"
        );
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_lettered_code_stands_for_its_cells_in_every_place_and_orientation(
        rule in prop::sample::select(&["B4/S456L", "34/34/10L", "B2/S1LV", "B346/S23P", "23/346/4P", "3D4,5/5", "3D3/3E"]),
        random_cells in prop::collection::btree_map((-4_i64..4, -7_i64..7, -7_i64..7), any::<u16>(), 1..12),
        (dx, dy) in (-99_i64..99, -99_i64..99),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let depth = i64::from(rule.tiling() == Tiling::Cubic);
        let states = random_cells.into_iter().map(|((x, y, z), random)| {
            (Point::new_3d(x, y, z * depth), (1 + random % (rule.states() - 1)) as u8)
        });
        let cells = Cells::from_states(std::collections::BTreeMap::from_iter(
            states.map(|(point, state)| (<[i64; 3]>::from(point), state)),
        ).into_iter().map(|(point, state)| (point.into(), state))).unwrap();
        let encoder = ApgcodeEncoder::new(&rule);
        let encode = |cells: &Cells| encoder.encode(std::slice::from_ref(cells), false);
        let code = encode(&cells);
        let shift = rule.lattice().floor(Point::new_3d(dx, dy, dx * depth));
        prop_assert_eq!(&encode(&cells.clone().moved(Point::default(), shift).unwrap()), &code);

        let is_copy = |a: &Cells, b: &Pattern| {
            a.translation_from(b.cells().unwrap()).is_some_and(|shift| rule.lattice().allows(shift))
        };
        let mut orbit = vec![Pattern::try_new(cells, rule.clone()).unwrap()];
        let mut next = 0;
        while let Some(pattern) = orbit.get(next).cloned() {
            for image in EDITS.iter().filter_map(|edit| image(&pattern, edit)) {
                if !orbit.iter().any(|known| is_copy(image.cells().unwrap(), known)) {
                    orbit.push(image);
                }
            }
            next += 1;
        }
        prop_assert_eq!(&encode(orbit[dx.unsigned_abs() as usize % orbit.len()].cells().unwrap()), &code);
        // Two objects that are not images of each other therefore cannot share a code.
        let decoded = code.as_str().parse::<Apgcode>().unwrap().to_cells(&rule).unwrap();
        prop_assert!(orbit.iter().any(|pattern| is_copy(&decoded, pattern)), "{}", code);
    }

    #[test]
    fn decoding_a_code_gives_the_encoded_cells(
        rule in prop::sample::select(&["23/3", "B2/S34H", "23/3/3", "23/3/11", "23/3/100"]),
        // The box is wide enough for repeated `yz` gaps, and tall enough for empty strips.
        random_cells in prop::collection::btree_map((-50_i64..50, -10_i64..10), any::<u16>(), 1..25),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let nonzero_state = |random: u16| (1 + random % (rule.states() - 1)) as u8;
        let states = random_cells.into_iter().map(|((x, y), random)| (Point::new(x, y), nonzero_state(random)));
        let cells = Cells::from_states(states).unwrap();
        let encoder = ApgcodeEncoder::new(&rule);
        let code = encoder.encode(std::slice::from_ref(&cells), false);
        prop_assert_eq!(&code.to_string().parse::<Apgcode>().unwrap(), &code);

        let decoded = code.to_cells(&rule).unwrap();
        let orientations = all_orientations(&cells, rule.tiling());
        prop_assert!(orientations.iter().any(|oriented| decoded.translation_from(oriented).is_some()), "{}", code);
        for oriented in orientations {
            prop_assert_eq!(&encoder.encode(&[oriented], false), &code);
        }
    }
}
