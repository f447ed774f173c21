//! Any bytes are patterns or an error, and a pattern comes back whole from the stream.
#![no_main]

use life_core::format::{Format, ReadOptions, Reader, Writer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let patterns = Reader::new(bytes, ReadOptions::default()).into_iter().flatten().flatten();
    for pattern in patterns.filter(|pattern| pattern.population().bits() < 16) {
        let mut stream = Vec::new();
        Writer::new(Format::Stream).write(&pattern, &mut stream).unwrap();
        let again = Reader::new(&stream[..], ReadOptions::default()).unwrap().next().unwrap().unwrap();
        assert_eq!((again.rule(), again.generation()), (pattern.rule(), pattern.generation()));
        assert_eq!((again.population(), again.bounds()), (pattern.population(), pattern.bounds()));
    }
});
