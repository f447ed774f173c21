//! Lines on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use life_core::text::printable;

pub(crate) static TOOL_NAME: OnceLock<String> = OnceLock::new();

/// The warnings held back by [`hold_warnings`], or `None` if they are printed as they come.
static HELD_WARNINGS: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// Prints a warning on standard error.
pub fn warn(message: impl Display) {
    const MAX_HELD: usize = 100;
    match &mut *HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(held) if held.len() < MAX_HELD => held.push(message.to_string()),
        Some(_) => {}
        None => note(format_args!("warning: {message}")),
    }
}

/// Holds warnings back while a full-screen display is up. They are printed when the result is dropped.
pub fn hold_warnings() -> impl Drop {
    struct Hold;
    impl Drop for Hold {
        fn drop(&mut self) {
            let held = HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).take();
            held.into_iter().flatten().for_each(warn);
        }
    }
    *HELD_WARNINGS.lock().unwrap_or_else(PoisonError::into_inner) = Some(Vec::new());
    Hold
}

/// Prints a line on standard error, after the tool's name.
pub fn note(message: impl Display) {
    // A single write keeps the lines of a pipeline's tools apart. If it fails there is nobody to tell.
    let line = format!("{}: {}\n", tool_name(), printable(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

pub(crate) fn tool_name() -> &'static str {
    TOOL_NAME.get().map_or("life-tools", String::as_str)
}
