use std::io;

use life_core::{Axis, Point, UniverseBuilder};

use super::*;
use crate::cells::rect_at;
use crate::{Executor, Job, Outcome, Worker};

const GLIDER: &str = "bo$2bo$3o!";

/// A host whose clock stands still, and whose jobs travel as bytes, as they do in a browser.
struct TestHost;

struct ImmediateWorker(Executor, Option<Outcome>);

impl Host for TestHost {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn start_worker(&self) -> io::Result<Box<dyn Worker>> {
        Ok(Box::new(ImmediateWorker(Executor::new(UniverseBuilder::default(), Arc::default()), None)))
    }
}

impl Worker for ImmediateWorker {
    fn post(&mut self, job: Job) {
        self.1 = Some(Outcome::from_bytes(&self.0.run_bytes(&job.to_bytes().unwrap())));
    }

    fn take(&mut self, _: Duration) -> Option<Outcome> {
        self.1.take()
    }
}

fn session(rle: &str) -> Session {
    Session::new(rle.parse().unwrap(), TestHost)
}

fn built_in(name: &str) -> Pattern {
    crate::start::built_in(name).unwrap().parse().unwrap()
}

fn advance(session: &mut Session, steps: u32) {
    for _ in 0..steps {
        session.step().unwrap();
        settle(session);
    }
}

/// Waits for the steps that were asked for.
fn settle(session: &mut Session) {
    while session.is_stepping() {
        session.poll(Duration::from_secs(1)).unwrap();
    }
}

fn stepped(rle: &str, generations: u64) -> String {
    let mut universe = UniverseBuilder::default().start(rle.parse().unwrap()).unwrap();
    universe.step(generations).unwrap();
    universe.pattern().unwrap().to_string()
}

fn points(session: &Session) -> Vec<[i64; 2]> {
    session.pattern().cells().unwrap().points().map(|point| [point.x, point.y]).collect()
}

#[test]
fn stepping_back_finds_generations_that_were_jumped_over() {
    let mut session = session("b2o$2o$bo!");
    session.set_speed(Speed::new(16));
    session.step().unwrap();
    settle(&mut session);
    assert_eq!(session.pattern().to_string(), stepped("b2o$2o$bo!", 1024));
    session.set_speed(Speed::DEFAULT);
    session.step_back().unwrap();
    session.step_back().unwrap();
    settle(&mut session);
    assert_eq!(session.pattern().to_string(), stepped("b2o$2o$bo!", 1022));
    session.reset().unwrap();
    assert_eq!(session.pattern().to_string(), stepped("b2o$2o$bo!", 0));
    assert!(session.step_back().is_err());
}

#[test]
fn an_edit_in_the_middle_of_a_run_survives_a_step_forward_and_back() {
    let mut session = session(GLIDER);
    session.step().unwrap();
    settle(&mut session);
    session.paint(&[Point::new(20, 20)], 1, false).unwrap();
    let edited = points(&session);
    session.step().unwrap();
    settle(&mut session);
    session.step_back().unwrap();
    settle(&mut session);
    assert_eq!(points(&session), edited);
}

#[test]
fn a_stroke_is_undone_as_one() {
    let mut session = session("o!");
    session.paint(&[Point::new(1, 0)], 1, false).unwrap();
    session.paint(&[Point::new(2, 0)], 1, true).unwrap();
    session.paint(&[Point::new(0, 0)], 0, false).unwrap();
    session.undo();
    assert_eq!(points(&session), [[0, 0], [1, 0], [2, 0]]);
    session.undo();
    assert_eq!(points(&session), [[0, 0]]);
    session.redo();
    session.redo();
    assert_eq!(points(&session), [[1, 0], [2, 0]]);
}

#[test]
fn a_selection_does_not_erase_what_it_is_moved_across() {
    let mut session = session("2o2bo!");
    session.select(Some(rect_at(Point::new(0, 0), [2, 1]).unwrap()));
    session.move_selection(Point::new(4, 0), false).unwrap();
    session.move_selection(Point::new(7, 1), false).unwrap();
    assert_eq!(points(&session), [[4, 0], [7, 1], [8, 1]]);
    for _ in 0..4 {
        session.turn_selection(Axis::Z).unwrap();
    }
    assert_eq!(points(&session), [[4, 0], [7, 1], [8, 1]]);
}

#[test]
fn a_glider_of_any_tiling_is_still_one_after_it_is_placed_turned_and_flipped() {
    for name in ["glider", "hex-glider", "tri-glider", "pent-glider", "glider-4555"] {
        let rle = crate::start::built_in(name).unwrap();
        let period = |pattern: &Pattern| life_core::Classifier::default().classify(pattern).period;
        let expected = period(&rle.parse().unwrap());
        let mut session = session(rle);
        session.clear().unwrap();
        session.place(rle.parse().unwrap(), Point::new(7, 4)).unwrap();
        assert_eq!(period(session.pattern()), expected, "{name} placed");
        session.turn_selection(Axis::Z).unwrap();
        assert_eq!(period(session.pattern()), expected, "{name} turned");
        session.move_selection(Point::new(3, 8), false).unwrap();
        session.flip_selection(Axis::X).unwrap();
        assert_eq!(period(session.pattern()), expected, "{name} flipped");
    }
}

#[test]
fn ticking_counts_keeps_the_neighbourhood_the_states_and_the_grid() {
    for (rule, expected) in [
        ("B3/S23:T20,20", "B24/S3:T20,20"),
        ("B2/S35H", "B24/S3H"),
        ("B1/S1V", "B24/S3V"),
        ("B4/S456L", "B24/S3L"),
        ("B346/S23P", "B24/S3P"),
        ("345/2/4", "3/24/4"),
        ("3D4555", "3D3/2,4"),
    ] {
        let mut session = session("o!");
        session.set_rule(rule).unwrap();
        session.set_counts(&[2, 4], &[3]).unwrap();
        assert_eq!(session.pattern().rule().to_string(), expected);
    }
}

#[test]
fn cells_that_a_smaller_grid_drops_are_counted_and_can_be_brought_back() {
    let mut session = session("6o!");
    session.set_grid(Edges::Torus, Some([4, 4])).unwrap();
    assert!(session.take_notice().unwrap().starts_with("2 cells did not fit"));
    session.undo();
    assert_eq!(points(&session).len(), 6);
}

#[test]
fn a_run_keeps_to_the_clock_of_the_host() {
    let mut session = session(GLIDER);
    session.run();
    while session.time_to_next_step() == Some(Duration::ZERO) {
        session.poll(Duration::ZERO).unwrap();
    }
    assert_eq!(*session.pattern().generation(), 1_u8.into());
    assert_eq!(session.time_to_next_step(), Some(Speed::DEFAULT.interval()));
}

#[test]
fn a_selection_wraps_round_a_torus_and_waits_beyond_a_dead_edge() {
    for (rule, shown) in [("B3/S23:T8,8", 5), ("B3/S23:P8,8", 2)] {
        let mut session = session(&format!("x = 0, y = 0, rule = {rule}\n!"));
        session.place(built_in("glider"), Point::new(1, 1)).unwrap();
        let placed = points(&session);
        session.move_selection(Point::new(2, 1), false).unwrap();
        session.move_selection(Point::new(2, 2), true).unwrap();
        session.move_selection(Point::new(1, 2), true).unwrap();
        assert_eq!(points(&session).len(), shown, "{rule}");
        session.select(None);
        assert_eq!(session.take_notice().is_some(), shown < 5, "{rule}");
        session.undo();
        assert_eq!(points(&session), placed);
        assert!(session.selection.is_some());
    }
}

#[test]
fn a_new_grid_has_room_for_the_pattern_and_changes_no_more_than_the_rule_needs() {
    let mut session = session("100o!");
    session.set_grid(Edges::Torus, None).unwrap();
    assert_eq!((points(&session).len(), session.take_notice()), (100, None));
    session.set_grid(Edges::Torus, Some([125, 25])).unwrap();
    session.set_rule("B4/S456L").unwrap();
    assert_eq!(session.pattern().rule().to_string(), "B4/S456L:T126,26");
    assert!(session.take_notice().unwrap().contains("126x26"));
}

#[test]
fn a_full_circle_of_turns_brings_a_pattern_back_on_every_tiling() {
    for name in ["lwss", "hex-glider", "tri-glider", "tri-glider-p5", "pent-glider", "glider-4555"] {
        let mut session = Session::new(built_in(name), TestHost);
        let before = points(&session);
        session.select_all().unwrap();
        for _ in 0..360 / session.pattern().rule().tiling().smallest_turn() {
            session.turn_selection(Axis::Z).unwrap();
        }
        assert_eq!(points(&session), before, "{name}");
    }
}

#[test]
fn reset_and_step_back_keep_the_rule_that_is_now_chosen() {
    let mut session = session(GLIDER);
    let start = points(&session);
    advance(&mut session, 3);
    session.set_rule("B2/S").unwrap();
    session.step_back().unwrap();
    settle(&mut session);
    assert_eq!(session.pattern().to_string(), stepped(GLIDER, 2).replace("B3/S23", "B2/S"));
    advance(&mut session, 2);
    session.reset().unwrap();
    assert_eq!((points(&session), session.pattern().rule().rulestring()), (start, "B2/S"));
}

#[test]
fn reset_keeps_what_was_placed_during_the_run_and_a_run_ends_the_selection() {
    let mut session = session(GLIDER);
    advance(&mut session, 2);
    session.place(built_in("block"), Point::new(30, 0)).unwrap();
    let placed = points(&session);
    advance(&mut session, 2);
    assert!(session.selection.is_none());
    session.reset().unwrap();
    assert_eq!(points(&session), placed);
}

#[test]
fn a_stroke_is_one_undo_step_even_while_the_pattern_runs() {
    let mut session = session(GLIDER);
    for x in 0..5 {
        session.paint(&[Point::new(20 + x, 0)], 1, x > 0).unwrap();
        if x < 4 {
            advance(&mut session, 1);
        }
    }
    session.undo();
    assert_eq!(session.pattern().to_string(), stepped(GLIDER, 0));
}

#[test]
fn a_run_pauses_where_it_dies_and_says_so_by_the_counter() {
    let mut diehard = built_in("diehard");
    diehard.set_generation(1000_u32).unwrap();
    let mut session = Session::new(diehard, TestHost);
    session.set_speed(Speed::new(12));
    session.run();
    while session.time_to_next_step().is_some() {
        assert_eq!(session.ending_in_words().is_some(), !session.is_running());
        session.poll(Duration::from_secs(60)).unwrap();
    }
    assert_eq!(session.ending_in_words(), Some("died out at generation 1130"));
    assert_eq!(*session.pattern().generation(), 1130_u32.into());
}

#[test]
fn an_ending_far_ahead_is_found_at_its_exact_generation() {
    let mut session = Session::new(built_in("acorn"), TestHost);
    session.set_speed(Speed::new(14));
    advance(&mut session, 21);
    assert_eq!(session.ending_in_words(), Some("settled into separate objects at generation 5206"));
}

#[test]
fn a_start_loses_its_name_with_its_rule_and_a_reset_says_what_brings_cells_back() {
    let mut session = session("#N Life\n2o$2o30$40bo!");
    advance(&mut session, 1);
    session.set_rule("B3/S238:T10,10").unwrap();
    assert_eq!((session.take_notice(), session.pattern().name()), (None, None));
    session.reset().unwrap();
    assert!(session.take_notice().unwrap().contains("undoing the change of rule or grid"));
}
