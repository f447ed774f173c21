//! The `--max-memory` flag: its default, and the watchdog that enforces it.

use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use life_core::UniverseBuilder;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::allocator::exit_out_of_memory;

/// The memory assumed on a system that does not report its own.
const ASSUMED_TOTAL_BYTES: u64 = 8 << 30;

/// The watchdog allows at least this much, since a tool's code and buffers take several megabytes.
const MIN_WATCHED_BYTES: u64 = 16 << 20;

/// About the fastest that a process can take up new pages, which says how long the watchdog may sleep.
const MAX_GROWTH_BYTES_PER_MS: u64 = 8 << 20;

/// The `--max-memory` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MemoryArgs {
    /// Use at most about this much memory, such as 500M or 4G; a bare number is megabytes [default: half of what the machine or container has]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_memory: Option<u64>,
}

impl MemoryArgs {
    /// The limit in bytes, without a watchdog, for a tool that holds work which an abrupt exit would lose.
    pub fn limit(self) -> u64 {
        self.max_memory.unwrap_or_else(default_limit)
    }

    /// The limit in bytes, to be passed to a library.
    ///
    /// Engines keep to the limit by their own estimates, and reading and writing have none. So if the user gave the
    /// flag, this also starts a watchdog that ends the tool before it passes the limit by a quarter.
    pub fn enforce(self) -> Result<u64> {
        match self.max_memory {
            Some(limit) => self.watch().map(|()| limit),
            None => Ok(default_limit()),
        }
    }

    /// Like [`enforce`](Self::enforce), but gives a builder that has the limit.
    pub fn universe_builder(self) -> Result<UniverseBuilder> {
        let builder = UniverseBuilder::default();
        // Looking up the default takes a third as long as the whole of a short run.
        Ok(match self.max_memory {
            Some(_) => builder.max_memory(self.enforce()?),
            None => builder.max_memory_with(default_limit),
        })
    }

    /// Starts the watchdog even for the default limit, for a tool whose library has no estimates of its own.
    pub fn watch(self) -> Result<()> {
        let ceiling = move || {
            let limit = self.limit();
            limit.saturating_add(limit / 6).max(MIN_WATCHED_BYTES)
        };
        thread::Builder::new().spawn(move || watch(ceiling())).context("cannot start a thread")?;
        Ok(())
    }
}

/// Half of the available memory, which leaves half for the rest of the pipeline.
fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| available_bytes() / 2);
    *LIMIT
}

fn watch(ceiling: u64) {
    let Ok(mut system) = System::new() else { return };
    while let Some(resident) = this_process(&mut system).map(Process::memory) {
        let Some(headroom) = ceiling.checked_sub(resident) else {
            exit_out_of_memory("the job needs more than --max-memory allows");
        };
        thread::sleep(Duration::from_millis((headroom / MAX_GROWTH_BYTES_PER_MS).max(1)));
    }
}

fn this_process(system: &mut System) -> Option<&Process> {
    let id = sysinfo::get_current_pid().ok()?;
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, memory_only);
    system.process(id)
}

/// The least of the machine's memory, the limit of this process's control group, and its `ulimit`s.
fn available_bytes() -> u64 {
    #[cfg(unix)]
    let limits = [rustix::process::Resource::As, rustix::process::Resource::Data]
        .map(|resource| rustix::process::getrlimit(resource).current);
    #[cfg(not(unix))]
    let limits = [None];
    limits.into_iter().flatten().fold(physical_bytes().unwrap_or(ASSUMED_TOTAL_BYTES), u64::min)
}

/// The machine's memory, or the share of it that this process's control group (v1 or v2) may use.
fn physical_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    if let Some(group) = this_process(&mut system).and_then(Process::cgroup_limits) {
        return Some(group.total_memory);
    }
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 500M or 4G, of at least 1K";
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit_bytes: u64 = match text[number.len()..].to_ascii_uppercase().as_str() {
        "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "" | "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        "T" | "TB" | "TIB" => 1 << 40,
        _ => return Err(EXPECTED),
    };
    let bytes = number.trim().parse::<f64>().map_err(|_| EXPECTED)? * unit_bytes as f64;
    if bytes >= 1024.0 { Ok(bytes as u64) } else { Err(EXPECTED) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(
            ["500", "1.5G", "64 KiB", "2mb", "4096B"].map(parse_bytes),
            [500 << 20, 3 << 29, 1 << 16, 2 << 20, 4096].map(Ok)
        );
        assert!(["", "G", "-1", "0", "1X", "nan"].iter().all(|text| parse_bytes(text).is_err()));
    }
}
