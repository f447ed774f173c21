//! A tool must not hold a result back while it waits for more input.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::shell::{ROOT, bash};

#[test]
fn a_record_comes_through_while_the_input_is_still_open() {
    for (pipeline, last_line) in [("life-render", "OOO"), ("life-parse --info", "\tB3/S23\t4\t5\t1\t1\t3\t3")]
    {
        let mut command = bash(&format!("life-parse | life-step -n 4 | {pipeline}"), Path::new(ROOT));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap())));

        for _ in 0..2 {
            input.write_all(b"x = 3, y = 3\nbo$2bo$3o!\n").unwrap();
            // The limit only turns a hang into a failure.
            while lines.recv_timeout(Duration::from_secs(60)).expect(pipeline) != last_line {}
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}
