//! Any text is a `.rule` file or an error, and the rule of one runs.
#![no_main]

use life_core::{Pattern, UniverseBuilder};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(pattern) = format!("x = 2, y = 2, rule = Fuzz:T4,4\n2A$A!\n@RULE Fuzz\n{text}").parse::<Pattern>() {
        UniverseBuilder::default().start(pattern).unwrap().step(2).unwrap();
    }
});
