//! Runs the shell scripts of `tests/golden/`, the examples in the manual and those in each tool's `--help`.
//! Each file is a test of its own, so `cargo test --test scripts faults` runs just one.

mod docs;
mod golden;
#[path = "../shell.rs"]
mod shell;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

use crate::shell::ROOT;

fn main() {
    #[cfg(unix)]
    stop_ignoring_signals();
    let pages = files("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")]);
    let mut trials = Vec::new();
    trials
        .extend(files("tests/golden", "sh").into_iter().map(|script| trial("golden", script, golden::check)));
    trials.extend(pages.map(|page| trial("docs", page, docs::check_page)));
    trials.extend(docs::TOOLS.map(|tool| trial("help", tool.into(), docs::check_help)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Under `nohup` or in the background, the scripts would inherit these signals as ignored, and those that interrupt
/// a tool would wait for ever. A signal that has a handler is reset to its default in a child.
#[cfg(unix)]
fn stop_ignoring_signals() {
    for signal in [signal_hook::consts::SIGHUP, signal_hook::consts::SIGINT] {
        signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into())).unwrap();
    }
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    assert!(!files.is_empty(), "there is no .{extension} file in {folder}");
    files.sort();
    files
}

fn trial(group: &str, path: PathBuf, check: fn(&Path)) -> Trial {
    Trial::test(format!("{group}::{}", path.file_stem().unwrap().display()), move || {
        check(&path);
        Ok(())
    })
}
