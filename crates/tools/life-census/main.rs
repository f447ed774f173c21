//! `life-census`: makes soups, finds how they end and adds up the results, in one process.

mod saved;

use std::process::ExitCode;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use life_cli::{
    InterruptGuard, Interrupted, LimitArgs, MemoryArgs, Progress, ReportArgs, Series, SoupArgs, Soups,
    ThreadArgs, Totals, format_thousands, note, warn,
};
use life_core::census::{Census, Checkpoint, Part, Task};
use life_core::parallel::{self, Results};
use life_core::tally::{GameLimits, GroupedTally};
use saved::SavedTotals;

/// Play many games, and count how they end
///
/// The report is that of `life-soup | life-classify | life-stats` with the same flags, but comes far sooner. With
/// -o FILE.json the totals are saved every few seconds, and the same command goes on from where it was stopped.
#[derive(Parser)]
#[command(name = "life-census", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    soups: SoupArgs,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-census --seed 1 --count 1000
  life-census --all --size 5x5 --grid torus
  life-census --all --size 4x4 --by population --summary
  life-census --seed 1 --count 1000 --shard 1/2 -o 1.json
  life-census --size 8 --grid plane --count 1000 --density 5%..95%:5% --by density -o survival.png";

/// How often to check for a signal and update the progress line.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long the speed is measured before the time left is estimated.
const ESTIMATE_AFTER: Duration = Duration::from_secs(1);
/// A run that will take longer than this says so.
const LONG_RUN_SECONDS: f64 = 180.0;
/// The tasks for each thread that may finish while an earlier one is still running.
const TASKS_AHEAD: usize = 64;

fn main() -> ExitCode {
    // The worker threads are never joined, so that a signal need not wait for a slow game.
    life_cli::run(|args: Args| census(Box::leak(Box::new(args))))
}

fn census(args: &'static Args) -> Result<()> {
    args.memory.watch()?;
    let (limits, grouping) = (args.limits.limits()?, args.report.grouping());
    let mut report = Some(args.report.open()?);
    // An open report has a temporary file, which a kill would leave behind.
    let resumable = report.take_if(|report| report.is_mergeable() && report.output().target().is_some());
    let mut file = resumable.and(args.report.output.path()).map(SavedTotals::open).transpose()?;
    let soups: &Soups<'_> =
        Box::leak(Box::new(args.soups.soups_with_seed(file.as_ref().and_then(SavedTotals::seed))?));
    let count = soups.count();
    ensure!(
        count <= 1 << u64::BITS,
        "that is more than 2^64 games; use a smaller --size, or --count for a sample"
    );
    let start = match &mut file {
        Some(file) => file.resume(soups, limits, grouping)?,
        None => Some((Checkpoint::default(), GroupedTally::new(grouping))),
    };
    let Some((mut checkpoint, mut tally)) = start else { return Ok(()) };

    let interrupt = InterruptGuard::at_once();
    let mut parts = start_workers(args, soups, limits, &checkpoint)?;
    let mut progress = Progress::new("game", Some(count.try_into().unwrap_or(u64::MAX)));
    let mut estimate_from = Some((Instant::now(), checkpoint.games));
    let is_interrupted = loop {
        match parts.recv_timeout(POLL_INTERVAL) {
            Ok(part) => {
                let (series, part) = part?;
                part.errors().iter().for_each(|(name, error)| warn(format_args!("{name}: {error}")));
                (checkpoint.series, checkpoint.soup) = (series, part.next_soup());
                checkpoint.games = checkpoint.games.saturating_add(part.games());
                part.add_to(&mut tally)?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break false,
        }
        if interrupt.is_interrupted() {
            break true;
        }
        let games = checkpoint.games;
        if let Some((started, before)) =
            estimate_from.take_if(|(started, before)| started.elapsed() >= ESTIMATE_AFTER && games > *before)
        {
            let left = count.saturating_sub(games.into());
            announce(
                left,
                started.elapsed().as_secs_f64() * left as f64 / (games - before) as f64,
                file.is_some(),
            );
        }
        progress.update(games);
        if let Some(file) = file.as_mut().filter(|file| file.is_due()) {
            file.save(&checkpoint, &tally)?;
        }
    };
    drop(progress);
    if let Some(file) = file.as_mut().filter(|_| is_interrupted) {
        file.save(&checkpoint, &tally)?;
        let (games, name) = (format_thousands(checkpoint.games), file.name());
        note(format_args!("{name} has {games} games, and the same command goes on from there"));
        return Err(Interrupted.into());
    }
    let report = report.map_or_else(|| args.report.open(), Ok)?;
    report.write(Totals { tally, ..Totals::default() }, is_interrupted)
}

/// Starts threads on the soups after `checkpoint`. Each result comes with the index of its series.
fn start_workers(
    args: &Args,
    soups: &'static Soups<'_>,
    limits: GameLimits,
    checkpoint: &Checkpoint,
) -> Result<Results<Result<(usize, Part)>>> {
    let (grouping, threads) = (args.report.grouping(), args.threads.count());
    let Checkpoint { series: first_series, soup, .. } = *checkpoint;
    let tasks = soups.series().enumerate().skip(first_series).flat_map(move |(index, series)| {
        let (tasks, error) = match series {
            Ok(Series { generator, numbers, shard }) => {
                let census = Census::new(generator, numbers, shard, limits, grouping);
                (Some(census.tasks(if index == first_series { soup } else { 0 })), None)
            }
            Err(error) => (None, Some(Err(error))),
        };
        tasks.into_iter().flatten().map(move |task| Ok((index, task))).chain(error)
    });
    let (tasks, results) = parallel::ordered(tasks, TASKS_AHEAD * threads, 1);
    for tasks in vec![tasks; threads] {
        thread::Builder::new().spawn(move || {
            let mut classifier = limits.classifier();
            for (task, outbox) in tasks {
                let run = |(index, task): (usize, Task)| Ok((index, task.run(&mut classifier)?));
                // Sending fails only once the tool is ending.
                let _ = outbox.send(task.and_then(run));
            }
        })?;
    }
    Ok(results)
}

/// Says how long the remaining games will take, if that is long.
fn announce(games: u128, seconds: f64, is_saved: bool) {
    if seconds < LONG_RUN_SECONDS {
        return;
    }
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0)];
    let (unit, length) =
        units.into_iter().find(|(_, length)| seconds >= 2.0 * length).unwrap_or(("minutes", 60.0));
    let (games, time) = (format_thousands(games), format_thousands((seconds / length).round() as u128));
    let advice = if is_saved { "" } else { "; with -o FILE.json, a run can be stopped and resumed" };
    note(format_args!("{games} more games will take about {time} {unit}{advice}"));
}
