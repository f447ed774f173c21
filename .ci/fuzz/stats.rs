//! Any bytes are rows, totals or an error to `life-stats`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = std::env::temp_dir().join(format!("life-fuzz-{}", std::process::id()));
    std::fs::write(&file, bytes).unwrap();
    _ = life_cli::read_totals(&file, false, &Default::default());
    std::fs::remove_file(file).unwrap();
});
