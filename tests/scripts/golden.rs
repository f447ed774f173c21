//! Runs `golden/NAME.sh` in an empty folder and compares what it prints with `golden/NAME.out`.
//! `SNAPSHOTS=overwrite make test` rewrites the `.out` files.

use std::fs;
use std::path::Path;

use snapbox::Data;

use crate::shell::printed_by;

/// `fails COMMAND...` runs a command that should fail, and prints its exit code. If it succeeds, the script ends.
const PRELUDE: &str =
    r#"fails() { if "$@"; then echo "did not fail: $*"; exit 1; else echo "exit $?"; fi; }"#;

pub(crate) fn check(script: &Path) {
    let printed = printed_by(&format!("{PRELUDE}\n{}", fs::read_to_string(script).unwrap()));
    // Without `raw`, snapbox takes a row of three dead cells as a wildcard.
    snapbox::assert_data_eq!(printed, Data::read_from(&script.with_extension("out"), None).raw());
}
