//! Refusals, and searches that end early.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use life_core::{Point, Rule};

use super::{collect_into, find_periodic, searchers, shape};
use crate::{Event, Outcome, Periodic, SearchError, Searcher};

fn in_box(rule: &str, side: u64) -> Periodic {
    Periodic::new(rule.parse().unwrap(), [side, side, 1])
}

fn refusal(periodic: Periodic) -> SearchError {
    Searcher::default().find_periodic(&periodic, |_| ControlFlow::Continue(())).unwrap_err()
}

#[test]
fn impossible_searches_are_refused() {
    let mirror = "mirror".parse().unwrap();
    let right = Point::new(1, 0);
    assert!(matches!(refusal(in_box("LifeHistory", 4)), SearchError::Rule(_)));
    assert!(matches!(refusal(in_box("R5,C0,S33-57,B34-45,NM", 4)), SearchError::Neighbourhood));
    assert!(matches!(refusal(in_box("23/3/200", 4)), SearchError::States));
    assert!(matches!(refusal(in_box("B3/S23:T8,8", 4)), SearchError::Grid));
    assert!(matches!(refusal(in_box("B3/S23", u64::MAX)), SearchError::Size));
    assert!(matches!(refusal(in_box("B3/S23", 0)), SearchError::Dimensions(_)));
    assert!(matches!(refusal(in_box("B3/S23", 4).period(0)), SearchError::Generations));
    assert!(matches!(refusal(in_box("B013/S2", 4).period(3)), SearchError::OddPeriod));
    assert!(matches!(refusal(in_box("B4/S456L", 4).displacement(right)), SearchError::Parity(_)));
    assert!(matches!(refusal(in_box("B346/S23P", 4).symmetry(mirror)), SearchError::RuleSymmetry(_)));
    let sideways = in_box("B3/S23", 4).symmetry(mirror).displacement(right);
    assert!(matches!(refusal(sideways), SearchError::MoveSymmetry(_)));
    let glide = in_box("B3/S23", 4).symmetry("glide".parse().unwrap());
    assert!(matches!(refusal(glide.clone().period(3)), SearchError::Glide));
    assert!(matches!(refusal(glide.period(4).displacement(right)), SearchError::Glide));
    let wide = |width| Periodic::of_width(Rule::default(), width).period(4);
    assert!(matches!(refusal(wide(5).displacement(Point::new(1, 1))), SearchError::Direction));
    assert!(matches!(refusal(wide(u64::MAX).displacement(right)), SearchError::Size));
    assert!(matches!(refusal(wide(5).displacement(Point::new(i64::MIN, 0))), SearchError::Size));
    let known = |text: &str| in_box("B3/S23", 3).known(text.parse().unwrap());
    assert!(matches!(refusal(known("2??")), SearchError::KnownState(2)));
    assert!(matches!(refusal(known("??\n??").symmetry(mirror)), SearchError::KnownSymmetry(_)));
    let crowded = refusal(known("???\nOOO\nOO?"));
    assert!(matches!(crowded, SearchError::Contradiction { cell: Point { y: 1 | 2, .. }, generation: 0 }));
}

#[test]
fn extreme_searches_have_no_answer() {
    for searcher in searchers() {
        for distance in [3, i64::MAX, i64::MIN] {
            let too_fast = in_box("B2/S", 6).period(2).displacement(Point::new(distance, 0));
            assert!(find_periodic(&searcher, &too_fast).is_empty());
        }
        assert!(find_periodic(&searcher, &in_box("B3/S23", 1).symmetry("D8_4".parse().unwrap())).is_empty());
        assert!(find_periodic(&searcher.max_cells(0), &in_box("B3/S23", 5)).is_empty());
    }
}

#[test]
fn a_large_box_starts_with_small_answers() {
    let populations = |periodic| {
        Vec::from_iter(find_periodic(&Searcher::default(), &periodic).iter().map(|own| shape(own).len()))
    };
    assert_eq!(populations(in_box("B3/S23", 100).period(4).displacement(Point::new(1, 1))), [5]);
    assert_eq!(populations(in_box("B3/S23", 100).symmetry("D8_4".parse().unwrap())).len(), 1);
}

#[test]
fn a_limit_is_never_reported_as_a_complete_search() {
    let endless = Periodic::new(Rule::default(), [12, 12, 1]);
    for searcher in searchers().map(|searcher| searcher.all(true)) {
        let late = searcher.clone().deadline(Instant::now());
        assert_eq!(late.find_periodic(&endless, |_| ControlFlow::Continue(())).unwrap(), Outcome::OutOfTime);

        let mut answers = Vec::new();
        let outcome =
            searcher.clone().max_memory(4 << 20).find_periodic(&endless, collect_into(&mut answers));
        assert_eq!((outcome.unwrap(), answers.is_empty()), (Outcome::OutOfMemory, false));

        let stop = Arc::new(AtomicBool::new(false));
        let outcome = searcher.stop_flag(stop.clone()).find_periodic(&endless, |event| {
            stop.fetch_or(matches!(event, Event::Answer(_)), Ordering::Relaxed);
            ControlFlow::Continue(())
        });
        assert_eq!(outcome.unwrap(), Outcome::Interrupted);
    }
}
