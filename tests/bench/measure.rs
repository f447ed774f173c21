//! Runs commands in a scratch folder and measures whole processes.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::{ResUse, Wait4};

/// Every command is run at least this many times.
const MIN_RUNS: usize = 3;

/// A command is repeated for at least this long, because one timing of a short command is mostly noise.
const MIN_SECONDS: f64 = 0.5;

/// The time and peak memory of a command. Each figure is the minimum over several runs.
pub(crate) struct Cost {
    pub(crate) cpu_seconds: f64,
    pub(crate) wall_seconds: f64,
    pub(crate) megabytes: u64,
}

/// The two columns of a table for CPU seconds and megabytes.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} | {}", rounded(self.cpu_seconds), self.megabytes)
    }
}

fn cpu_seconds(outcome: &ResUse) -> f64 {
    (outcome.rusage.utime + outcome.rusage.stime).as_secs_f64()
}

/// A figure to two significant digits, since a shared machine gives no more.
pub(crate) fn rounded(figure: f64) -> String {
    let power = figure.max(1e-9).log10().floor() - 1.0;
    let unit = 10_f64.powf(power);
    format!("{:.*}", (-power).max(0.0) as usize, (figure / unit).round() * unit)
}

/// A temporary folder in which to run commands, and a `PATH` that starts with the built tools.
pub(crate) struct Bench {
    folder: TempDir,
    path: OsString,
}

impl Bench {
    pub(crate) fn new(tools: &Path) -> Result<Self> {
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([tools.to_owned()].into_iter().chain(env::split_paths(&others)))?;
        Ok(Self { folder: tempfile::tempdir()?, path })
    }

    /// Runs a shell script without timing it, and returns its standard output.
    pub(crate) fn shell(&self, script: &str) -> Result<Vec<u8>> {
        let output = self.command("bash").args(["-o", "pipefail", "-c", script]).output()?;
        ensure!(output.status.success(), "`{script}` failed: {}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }

    /// Times one program, with no shell around it.
    pub(crate) fn time(&self, line: &str) -> Result<Cost> {
        let mut words = line.split_whitespace();
        let mut command = self.command(words.next().context("no command")?);
        command.args(words);
        Self::measure(command, line)
    }

    /// Times a pipeline. CPU time is the total over its programs, and memory is the peak of the largest program.
    pub(crate) fn time_pipeline(&self, script: &str) -> Result<Cost> {
        let mut command = self.command("bash");
        command.args(["-o", "pipefail", "-c", script]);
        Self::measure(command, script)
    }

    /// The CPU seconds of one run of a program, or `None` if it fails or is still running after `limit`.
    pub(crate) fn time_once(
        &self,
        program: &str,
        arguments: &[&str],
        limit: Duration,
    ) -> Result<Option<f64>> {
        let mut child =
            self.command(program).args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some(outcome) = child.try_wait4()? {
                return Ok(outcome.status.success().then(|| cpu_seconds(&outcome)));
            }
            thread::sleep(Duration::from_millis(1));
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }

    fn measure(mut command: Command, line: &str) -> Result<Cost> {
        command.stdout(Stdio::null()).stderr(Stdio::null());

        let mut least = Cost { cpu_seconds: f64::MAX, wall_seconds: f64::MAX, megabytes: u64::MAX };
        let first_start = Instant::now();
        let mut runs = 0;
        while runs < MIN_RUNS || first_start.elapsed().as_secs_f64() < MIN_SECONDS {
            let start = Instant::now();
            let outcome = command.spawn()?.wait4()?;
            ensure!(outcome.status.success(), "`{line}` failed");
            least.wall_seconds = least.wall_seconds.min(start.elapsed().as_secs_f64());
            least.cpu_seconds = least.cpu_seconds.min(cpu_seconds(&outcome));
            least.megabytes = least.megabytes.min(outcome.rusage.maxrss.div_ceil(1_000_000));
            runs += 1;
        }
        Ok(least)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("PATH", &self.path);
        command
    }
}
