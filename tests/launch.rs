//! Runs `life-play` with a mock of `xdg-open`, to see what a browser is given.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

/// Checks a whole session, and returns the folder that the redirect file was in.
fn folder_of_redirect_file(folder: &Path, home: &Path) -> PathBuf {
    let arguments = folder.join("arguments");
    assert!(Command::new("mkfifo").arg(&arguments).status().unwrap().success());
    let launcher = folder.join("xdg-open");
    fs::write(&launcher, "#!/bin/sh\nprintf %s \"$*\" > \"$TMPDIR/arguments\"\n").unwrap();
    fs::set_permissions(&launcher, Permissions::from_mode(0o755)).unwrap();
    let mut tool = Command::new(env!("CARGO_BIN_EXE_life-play"))
        .arg("glider")
        .env_clear()
        .envs([("PATH", folder), ("TMPDIR", folder), ("HOME", home)])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut messages = BufReader::new(tool.stderr.take().unwrap()).lines();
    let note = messages.next().unwrap().unwrap();
    let url = note.split(' ').find(|word| word.starts_with("http://")).unwrap();
    let file = PathBuf::from(fs::read_to_string(arguments).unwrap());
    let page = fs::read_to_string(&file);
    let metadata = fs::metadata(&file);
    kill_process(Pid::from_child(&tool), Signal::TERM).unwrap();
    tool.wait().unwrap();

    let token = url.split('/').nth(3).unwrap();
    assert!(!file.to_str().unwrap().contains(token));
    assert!(page.unwrap().contains(&format!(r#"content="0; url={url}""#)));
    assert_eq!(metadata.unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!file.exists());
    file.parent().unwrap().to_owned()
}

#[test]
fn the_browser_gets_a_private_file_in_the_home_folder_or_else_the_temporary_one() {
    let [first, second, home] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    assert_eq!(folder_of_redirect_file(first.path(), home.path()), home.path());
    assert_eq!(folder_of_redirect_file(second.path(), &home.path().join("missing")), second.path());
}
