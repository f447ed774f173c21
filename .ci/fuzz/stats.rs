//! Any bytes are rows, totals or an error to `life-stats`.
#![no_main]
#![allow(dead_code)]

#[path = "../../crates/life-stats/read.rs"]
mod read;
#[path = "../../crates/life-stats/row.rs"]
mod row;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = std::env::temp_dir().join(format!("life-fuzz-{}", std::process::id()));
    std::fs::write(&file, bytes).unwrap();
    _ = read::read(&file, &Default::default());
    std::fs::remove_file(file).unwrap();
});
