//! Any text is a rule or an error, and a rule's spelling reads as that rule.
#![no_main]

use life_core::{GridSpec, Rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = text.parse::<GridSpec>();
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse().as_ref(), Ok(&rule));
        rule.explain();
    }
});
