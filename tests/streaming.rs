//! Checks that the tools write each result without waiting for more input, and keep their results if interrupted.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::shell::{ROOT, bash, printed_by};

/// Far longer than any line should take. The timeout only turns a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(60);

#[test]
fn a_record_comes_through_while_the_input_is_still_open() {
    for (pipeline, last_line) in [
        ("life-render", "OOO"),
        ("life-classify --format csv", ",B3/S23,spaceship,5,0,4,1,1,,5,xq4_153,xq4_153:1,"),
        ("life-parse --info", "\tB3/S23\t4\t5\t1\t1\t3\t3\t\t"),
    ] {
        let mut command = bash(&format!("life-parse | life-step -n 4 | {pipeline}"), Path::new(ROOT));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = child.stdout.take().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap())));

        for _ in 0..2 {
            input.write_all(b"x = 3, y = 3\nbo$2bo$3o!\n").unwrap();
            while lines.recv_timeout(TIMEOUT).expect(pipeline) != last_line {}
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_count_is_printed_and_marked_partial() {
    // The rows exceed the capacity of a pipe, so once `cat` has finished, `life-stats` has started counting.
    let script = "mkfifo rows
        life-stats --format json < rows > partial.json 2> stderr &
        exec 3> rows
        life-soup --all --size 4x4 | life-classify | cat >&3
        kill -TERM $!
        wait $! || echo exit $?
        grep -c 'games are partial: interrupted' stderr
        grep -c '^{\"games\":[1-9][0-9]*,\"partial\":true' partial.json
        life-stats partial.json > report || head -n 1 report";
    let expected = "exit 143\n1\n1\nlife-stats: these totals are partial: the count was interrupted; --allow-partial accepts that\n\
                These totals are partial: the count was interrupted.\n";
    assert_eq!(printed_by(script), expected);
}
