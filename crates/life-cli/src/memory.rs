//! The `--max-memory` flag, and how much memory there is.

use std::fs;
use std::path::Path;

/// What is assumed where the system does not say.
const UNKNOWN: u64 = 8 << 30;

/// The `--max-memory` flag.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MemoryArgs {
    /// Keep the engine to about this much, such as 500M or 4G; a bare number is megabytes [default: half of what the machine or its container has]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_memory: Option<u64>,
}

impl MemoryArgs {
    /// The limit in bytes. The other half is for the pattern as it is read and written, and for the rest of the pipe.
    pub fn bytes(self) -> u64 {
        self.max_memory.unwrap_or_else(|| available() / 2)
    }
}

fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    let power = match unit.to_ascii_uppercase().trim_end_matches("IB").trim_end_matches('B') {
        "" if !unit.is_empty() => Some(0),
        "" => Some(2),
        letter => {
            ["K", "M", "G", "T"].iter().position(|&known| known == letter).map(|place| place as i32 + 1)
        }
    };
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024_f64.powi(power));
    bytes
        .filter(|&bytes| bytes >= 1024.0)
        .map(|bytes| bytes as u64)
        .ok_or("expected a size such as 500M or 4G, of at least 1K")
}

/// The least of the machine's memory and the limits on this process and its control groups.
fn available() -> u64 {
    let number = |file: &Path| fs::read_to_string(file).ok()?.trim().parse::<u64>().ok();
    let mut limits = vec![number(Path::new("/sys/fs/cgroup/memory/memory.limit_in_bytes"))];
    if let Some(group) = fs::read_to_string("/proc/self/cgroup")
        .unwrap_or_default()
        .lines()
        .find_map(|line| line.strip_prefix("0::/"))
    {
        limits.extend(
            Path::new(group)
                .ancestors()
                .map(|group| number(&Path::new("/sys/fs/cgroup").join(group).join("memory.max"))),
        );
    }
    #[cfg(unix)]
    limits.extend(
        [rustix::process::Resource::As, rustix::process::Resource::Data]
            .map(|resource| rustix::process::getrlimit(resource).current),
    );
    limits.into_iter().flatten().fold(installed().unwrap_or(UNKNOWN), u64::min)
}

#[cfg(target_os = "linux")]
fn installed() -> Option<u64> {
    let system = rustix::system::sysinfo();
    (system.totalram as u64).checked_mul(system.mem_unit.into())
}

#[cfg(not(target_os = "linux"))]
fn installed() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        assert_eq!(
            ["500", "1.5G", "64 KiB", "2mb", "4096B"].map(parse_bytes),
            [500 << 20, 3 << 29, 1 << 16, 2 << 20, 4096].map(Ok)
        );
        assert!(["", "G", "-1", "0", "1X", "nan"].iter().all(|text| parse_bytes(text).is_err()));
    }
}
