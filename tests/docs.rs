//! Runs the `console` blocks of the README and the manual, and compares what they print.
//! The commands of one page share a folder.

use std::fs;
use std::path::Path;

use crate::shell::{ROOT, transcript};

/// Each `$ command` of a page, with the lines under it.
fn examples(page: &str) -> Vec<(&str, String)> {
    let mut examples: Vec<(&str, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|&line| line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, String::new())),
                None => examples.last_mut().unwrap().1.extend([line.trim_end(), "\n"]),
            }
        }
    }
    examples
}

#[test]
fn examples_print_what_the_pages_show() {
    let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = manual.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut count = 0;
    for page in pages.chain([Path::new(ROOT).join("README.md")]) {
        let folder = tempfile::tempdir().unwrap();
        for (command, shown) in examples(&fs::read_to_string(&page).unwrap()) {
            let printed: String =
                transcript(command, folder.path()).lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
            assert_eq!(printed, shown, "{}: {command}", page.display());
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} examples were found");
}

#[test]
fn the_examples_in_each_help_run() {
    let folder = tempfile::tempdir().unwrap();
    for tool in
        ["life-classify", "life-edit", "life-parse", "life-render", "life-soup", "life-stats", "life-step"]
    {
        let help = transcript(&format!("{tool} --help"), folder.path());
        let examples: Vec<_> = help.lines().skip(1).take_while(|line| !line.is_empty()).collect();
        assert!(help.starts_with("Examples:") && examples.len() >= 3, "{help}");
        for example in examples {
            transcript(example, folder.path());
        }
    }
}
