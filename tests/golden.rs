//! Runs each `golden/NAME.sh` in an empty folder and compares what it prints with `golden/NAME.out`.
//! `SNAPSHOTS=overwrite make test` writes those anew.

use std::fs;
use std::path::Path;

use snapbox::Data;

use crate::shell::{ROOT, transcript};

/// `fails COMMAND...` runs a command that should fail, and prints its exit code.
const PRELUDE: &str = r#"fails() { if "$@"; then echo "did not fail: $*"; else echo "exit $?"; fi; }"#;

#[test]
fn pipelines_print_what_they_should() {
    let files =
        fs::read_dir(Path::new(ROOT).join("tests/golden")).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "sh")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let folder = tempfile::tempdir().unwrap();
        let printed =
            transcript(&format!("{PRELUDE}\n{}", fs::read_to_string(&script).unwrap()), folder.path());
        // Unless it is raw, a row of three dead cells matches anything.
        snapbox::assert_data_eq!(printed, Data::read_from(&script.with_extension("out"), None).raw());
    }
}
