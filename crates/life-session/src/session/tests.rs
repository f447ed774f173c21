use std::{io, thread};

use life_core::{Axis, Point};

use super::cells::rect_at;
use super::*;
use crate::{Job, Wait};

const GLIDER: &str = "bo$2bo$3o!";

struct StoppedClock;

impl Host for StoppedClock {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn start(&self, job: Job) -> io::Result<Wait> {
        thread::Builder::new().stack_size(8 << 20).spawn(job)?;
        Ok(Box::new(|_| thread::sleep(Duration::from_millis(1))))
    }
}

fn session(rle: &str) -> Session {
    Session::new(rle.parse().unwrap(), UniverseBuilder::default(), &StoppedClock)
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
    session.reset();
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
    session.move_selection(Point::new(4, 0)).unwrap();
    session.move_selection(Point::new(7, 1)).unwrap();
    assert_eq!(points(&session), [[4, 0], [7, 1], [8, 1]]);
    for _ in 0..4 {
        session.turn_selection(Axis::Z).unwrap();
    }
    assert_eq!(points(&session), [[4, 0], [7, 1], [8, 1]]);
}

#[test]
fn a_glider_of_any_tiling_is_still_one_after_it_is_placed_turned_and_flipped() {
    for name in ["glider", "hex-glider", "tri-glider", "pent-glider", "glider-4555"] {
        let (_, rle) = life_patterns::all().find(|(own_name, _)| *own_name == name).unwrap();
        let period = |pattern: &Pattern| life_core::Classifier::default().classify(pattern).period;
        let expected = period(&rle.parse().unwrap());
        let mut session = session(rle);
        session.clear().unwrap();
        session.place(rle.parse().unwrap(), Point::new(7, 4)).unwrap();
        assert_eq!(period(session.pattern()), expected, "{name} placed");
        session.turn_selection(Axis::Z).unwrap();
        assert_eq!(period(session.pattern()), expected, "{name} turned");
        session.move_selection(Point::new(3, 8)).unwrap();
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
    assert_eq!(session.set_grid("torus:4x4").unwrap(), 2);
    session.undo();
    assert_eq!(points(&session).len(), 6);
}

#[test]
fn a_step_that_would_never_end_can_be_stopped() {
    let mut session = session("x = 2, y = 2, rule = B2/S\n2o$o!");
    session.set_speed(Speed::new(Speed::MAX_LEVEL));
    session.step().unwrap();
    session.poll(Duration::from_millis(5)).unwrap();
    session.pause();
    session.set_speed(Speed::DEFAULT);
    session.step().unwrap();
    settle(&mut session);
    assert_eq!(*session.pattern().generation(), 1_u8.into());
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
