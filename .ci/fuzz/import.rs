//! Any bytes are patterns or an error. The seeds are workbooks, PNG and PBM images, and a zip archive.
#![no_main]

use life_core::format::ReadOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    life_import::Reader::new(bytes, ReadOptions::default()).into_iter().flatten().for_each(drop);
});
