//! Any text is a picture of known cells or an error, and any bytes are the state of a search or an error.
#![no_main]

use std::ops::ControlFlow;

use flate2::Compression;
use flate2::read::GzEncoder;
use life_core::Point;
use life_solve::{Known, Periodic, SearchError, SearchState, Searcher};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let ships = Periodic::of_width("tlife".parse().unwrap(), 9).symmetry("mirror".parse().unwrap());
    let ships = ships.period(5).displacement(Point::new(0, -1));
    let mut ticks = 0;
    let briefly = |_| {
        ticks += 1;
        if ticks < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if let Ok(known) = String::from_utf8_lossy(bytes).parse::<Known>() {
        let outcome = Searcher::default().find_periodic(&ships.known(known), briefly);
        assert!(!matches!(outcome, Err(SearchError::Unverified)));
    } else if let Ok(mut state) = SearchState::read(GzEncoder::new(bytes, Compression::none()), 1 << 20) {
        _ = Searcher::default().resume(&ships, &mut state, briefly, |_| {});
    }
});
