//! Runs the `console` blocks of a page of the manual, and the examples in a tool's `--help`.

use std::fs;
use std::path::Path;

use crate::shell::transcript;

pub(crate) const TOOLS: [&str; 11] = [
    "life-census",
    "life-classify",
    "life-diff",
    "life-edit",
    "life-parse",
    "life-play",
    "life-render",
    "life-search",
    "life-soup",
    "life-stats",
    "life-step",
];

/// Runs each `$ command` of a page, all in one folder, and compares the page with what they print.
/// `SNAPSHOTS=overwrite make test` rewrites the page.
pub(crate) fn check_page(page: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let mut with_real_output = String::new();
    let mut is_in_console = false;
    for line in fs::read_to_string(page).unwrap().lines() {
        let is_fence = line.starts_with("```");
        let command = line.strip_prefix("$ ").filter(|_| is_in_console);
        if is_fence || command.is_some() || !is_in_console {
            with_real_output.extend([line, "\n"]);
        }
        if is_fence {
            is_in_console = line == "```console";
        }
        if let Some(command) = command {
            let printed = transcript(command, folder.path());
            with_real_output.extend(printed.lines().flat_map(|line| [line.trim_end(), "\n"]));
        }
    }
    snapbox::assert_data_eq!(with_real_output, snapbox::Data::read_from(page, None).raw());
}

/// `life-play` waits for its user, so in its examples it is only asked to accept the flags.
fn without_waiting(example: &str) -> String {
    match example.split('|').find(|command| command.trim_start().starts_with("life-play")) {
        Some(command) => format!("{command} --help"),
        None => example.to_owned(),
    }
}

pub(crate) fn check_help(tool: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let help = transcript(&format!("{} --help", tool.display()), folder.path());
    let examples: Vec<_> = help.lines().skip(1).take_while(|line| !line.is_empty()).collect();
    assert!(help.starts_with("Examples:") && examples.len() >= 3, "{help}");
    for example in examples {
        transcript(&without_waiting(example), folder.path());
    }

    let manual = transcript(&format!("{} --generate man", tool.display()), folder.path());
    for section in ["OPTIONS", "EXAMPLES", "\"EXIT STATUS\"", "\"SEE ALSO\""] {
        assert!(manual.contains(&format!(".SH {section}\n")), "{section} is missing from\n{manual}");
    }
}
