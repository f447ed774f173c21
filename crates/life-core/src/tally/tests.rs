use super::*;

/// The tally of some soups of a search of 20 soups in 4 shards, with made-up results.
fn tally(numbers: impl IntoIterator<Item = u64>, is_sharded: bool) -> Result<Tally, TallyError> {
    let mut tally = Tally::default();
    for number in numbers {
        let name = format!("soup-1-{number}");
        let objects = [("xs4_33", number), ("xp2_7", 1)];
        let shard = Shard::new(number / 5 + 1, 4, 20).filter(|_| is_sharded && number % 5 == 0);
        let steps = Some(number % 9 * 77);
        let objects = &objects[..(number / 9) as usize];
        tally.add(GameRecord {
            name: Some(&name),
            rule: "B3/S23",
            steps,
            period: Some(number % 3),
            objects,
            shard,
            ..GameRecord::new(EndingKind::ALL[number as usize % 4])
        })?;
    }
    Ok(tally)
}

fn merged(shards: &[std::ops::Range<u64>]) -> Result<Tally, TallyError> {
    let mut all = Tally::default();
    for numbers in shards {
        all.merge(Tally::from_json(&tally(numbers.clone(), true)?.to_json())?)?;
    }
    Ok(all)
}

fn gaps(shards: &[std::ops::Range<u64>]) -> Vec<String> {
    merged(shards).unwrap().gaps().iter().map(CoverageGap::to_string).collect()
}

#[test]
fn shards_merged_in_any_order_give_the_json_of_the_unsharded_search() {
    let whole = tally(0..20, false).unwrap();
    assert_eq!(merged(&[10..15, 0..5, 15..20, 5..10]).unwrap().to_json(), whole.to_json());
    assert_eq!(whole.longest(), Some(&CountWithExample { number: 616, example: Some("soup-1-8".into()) }));
    assert_eq!(
        whole.objects()[0],
        ("xs4_33", &CountWithExample { number: 154, example: Some("soup-1-9".into()) })
    );
    assert_eq!(whole.lengths().last(), Some((610, 2)));
}

#[test]
fn missing_and_incomplete_shards_are_reported() {
    assert_eq!(gaps(&[0..5, 5..10, 15..20]), ["shard 3/4 of soup-1 is missing"]);
    assert_eq!(gaps(&[0..5, 5..10, 10..15, 15..19]), ["shard 4/4 of soup-1 is cut short"]);
    assert_eq!(
        gaps(&[0..5, 5..7]),
        ["shard 2/4 of soup-1 is cut short", "shards 3/4 to 4/4 of soup-1 are missing"]
    );
}

#[test]
fn a_shard_twice_is_an_error_and_other_repeats_are_counted() {
    assert!(merged(&[0..5, 5..10, 0..5]).unwrap_err().to_string().starts_with("soup-1-0 has been counted"));
    assert!(tally((5..10).chain(5..10), true).is_err());
    assert_eq!(tally((0..10).chain(7..12), false).unwrap().duplicates(), 3);
}

#[test]
fn shards_of_different_searches_do_not_mix() {
    let other = GameRecord {
        name: Some("soup-1-10"),
        rule: "B3/S23",
        shard: Shard::new(2, 4, 40),
        ..GameRecord::new(EndingKind::Death)
    };
    assert!(matches!(tally(0..5, true).unwrap().add(other), Err(TallyError::Mismatch { .. })));
}

#[test]
fn a_filtered_stream_takes_no_more_memory_as_it_goes_on() {
    let mut tally = Tally::default();
    for number in 0..2000 {
        tally
            .add(GameRecord {
                name: Some(&format!("soup-1-{}", 2 * number)),
                ..GameRecord::new(EndingKind::Death)
            })
            .unwrap();
    }
    assert_eq!((tally.games(), tally.coverage.searches[0].numbers.len()), (2000, 256));
}

#[test]
fn format_1_stays_readable() {
    let json = r#"{"games":2,"partial":true,"ends":{"death":1,"stable":1,"oscillation":0,"spaceship":0,"mixed":0,"growth":0,"undecided":0},"total_steps":5,"average_steps":2.5,"longest":{"name":"soup-1-1","steps":3},"periods":{"1":1},"lengths":{"2":1,"3":1},"objects":{"xs4_33":{"count":1,"name":"block","example":"soup-1-1"}},"searches":[{"series":"soup-1","rule":"B3/S23","soups":[[0,1]],"awaiting":{"shards":2,"soups":4}}],"repeats":0,"interrupted":false,"version":1}"#;
    assert_eq!(Tally::from_json(json).unwrap().to_json(), json);
    for (from, to, cause) in [
        ("\"version\":1", "\"version\":2", "later version"),
        ("\"games\":2", "\"games\":3", "add up"),
        ("\"periods\"", "\"dots\"", "missing field"),
    ] {
        assert!(
            Tally::from_json(&json.replace(from, to)).unwrap_err().to_string().contains(cause),
            "{cause}"
        );
    }
}
