//! Any text is boards or an error, as a file and as a sheet. Its first line is the live mark.
#![no_main]

use life_core::format::{ReadOptions, Reader, Table};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mark, text) = text.split_once('\n').unwrap_or(("", text));
    let options = if mark.is_empty() { ReadOptions::default() } else { ReadOptions::default().live_mark(mark) };
    Reader::new(text.as_bytes(), options.clone()).into_iter().flatten().for_each(drop);

    let mut table = Table::default();
    for (line, number) in text.lines().zip(1..) {
        table.push_row(number, line.split(','));
    }
    Reader::from_table(table, options).for_each(drop);
});
