use proptest::prelude::*;

use super::*;
use crate::engine::testing::config;
use crate::geometry::Point;
use crate::rule::Tiling;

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

proptest! {
    #![proptest_config(config(300))]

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
