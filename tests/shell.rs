//! Runs bash with the freshly built tools first on `PATH`.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) fn path_with_tools() -> OsString {
    let built = Path::new(env!("CARGO_BIN_EXE_life-step")).parent().unwrap();
    // `make test-arm` sets this to a folder of scripts that run the tools under an emulator.
    let tools = env::var_os("LIFE_TEST_TOOLS").map_or(built.to_owned(), Into::into);
    env::join_paths([tools].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap()
}

pub(crate) fn bash(script: &str, folder: &Path) -> Command {
    let mut command = Command::new("bash");
    command.args(["-euo", "pipefail", "-c", script]).current_dir(folder).stdin(Stdio::null());
    command.env("PATH", path_with_tools()).env("LC_ALL", "C").env_remove("LIFE_PATH");
    command.env("TESTS", Path::new(ROOT).join("tests"));
    command
}

/// All that a script prints, on either stream. The script must succeed.
pub(crate) fn transcript(script: &str, folder: &Path) -> String {
    let output = bash(&format!("exec 2>&1\n{script}"), folder).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}\n{script}\nprinted:\n{text}", output.status);
    text
}

/// The [`transcript`] of a script in an empty folder.
pub(crate) fn printed_by(script: &str) -> String {
    transcript(script, tempfile::tempdir().unwrap().path())
}
