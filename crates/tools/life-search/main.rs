//! `life-search`: finds still lifes, oscillators, spaceships and parents.

mod args;
mod results;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use args::Args;
use life_cli::{InputArgs, InterruptGuard, note};
use life_core::{Size, Tiling};
use life_solve::{Outcome, Parents, Periodic, SearchError, Searcher, Symmetry};
use results::Results;

fn main() -> ExitCode {
    life_cli::run(search)
}

fn search(mut args: Args) -> Result<()> {
    let searcher = searcher(&args)?;
    let mut results = Results::open(&args.output)?;
    let outcome = match args.parent.take() {
        Some(operand) => find_parents(operand, args, searcher, &mut results),
        None => find_periodic(&args, searcher, &mut results),
    };
    let cause = match outcome {
        Ok(Outcome::Complete | Outcome::Satisfied) => return results.finish(),
        Ok(Outcome::OutOfTime) => "it reached --max-time",
        Ok(Outcome::OutOfMemory) => "it needs more memory than --max-memory allows",
        Ok(Outcome::Interrupted) => "it was interrupted",
        Err(error) => return Err(results.abandon(error)),
    };
    let kept = results.keep_partial()?;
    bail!("the search is incomplete because {cause}; {kept}")
}

fn searcher(args: &Args) -> Result<Searcher> {
    let mut searcher = Searcher::default()
        .all(args.all)
        .method(args.method)
        .threads(NonZeroUsize::new(args.threads.count()).unwrap_or(NonZeroUsize::MIN))
        .max_memory(args.memory.enforce()?);
    if let Some(count) = &args.max_cells {
        searcher = searcher.max_cells(count.get("--max-cells")?);
    }
    if let Some(deadline) = args.max_time.and_then(|time| Instant::now().checked_add(time)) {
        searcher = searcher.deadline(deadline);
    }
    Ok(searcher)
}

fn find_periodic(args: &Args, searcher: Searcher, results: &mut Results) -> Result<Outcome> {
    let options = args.rule.options()?;
    let sides = match (args.size.context("--size is needed")?, options.default_rule().tiling()) {
        ((side, None, _), Tiling::Line) => [side, 1, 1],
        ((side, None, _), Tiling::Cubic) => [side; 3],
        ((_, _, None), Tiling::Cubic) => return Err(SearchError::Dimensions("three dimensions").into()),
        ((width, height, depth), _) => [width, height.unwrap_or(width), depth.unwrap_or(1)],
    };
    let size = Size::new(sides[0], sides[1]).ok_or(SearchError::Size)?;
    let rule = options.default_rule().with_grid_for(options.chosen_grid(), size, sides[2])?;
    results.check(&rule)?;
    let periodic = Periodic::new(rule, sides)
        .period(args.period.get("--period")?)
        .displacement(args.displacement)
        .symmetry(args.symmetry);
    let searcher = searcher.stop_flag(InterruptGuard::at_once().flag());
    let outcome = searcher.find_periodic(&periodic, |event| results.take(event))?;
    if results.end_search()? == 0 && outcome == Outcome::Complete {
        note(none_message(args.symmetry));
    }
    Ok(outcome)
}

fn none_message(symmetry: Symmetry) -> String {
    let complete = "the search was complete";
    match symmetry.to_string().as_str() {
        "C1" => format!("there is no such pattern in this box; {complete}"),
        "mirror" => format!(
            "there is no such pattern with its mirror line in the middle of this box; {complete} \
             (odd and even widths have different answers)"
        ),
        name => format!(
            "there is no such pattern with the symmetry {name} about the middle of this box; {complete}"
        ),
    }
}

/// Searches for the parents of each record, until one search gives up.
fn find_parents(operand: PathBuf, args: Args, searcher: Searcher, results: &mut Results) -> Result<Outcome> {
    let generations = args.generations.get("--generations")?;
    let margin = args.margin.get("--margin")?;
    let mut records = InputArgs::new(vec![operand], args.rule, args.live).records(results.output())?;
    let mut guard = None;
    for record in &mut records {
        let record = record?;
        results.check(record.pattern.rule())?;
        // Until there is a record nothing can be lost, so Ctrl-C still ends a wait for input at once.
        let searcher = searcher.clone().stop_flag(guard.get_or_insert_with(InterruptGuard::at_once).flag());
        let name = record.pattern.name().unwrap_or(&record.origin).to_owned();
        let place = match record.pattern.rule().grid().size() {
            Some(_) => "on its grid".to_owned(),
            None => format!("within a margin of {margin}"),
        };
        let parents = Parents::new(record.pattern).generations(generations).margin(margin);
        let outcome = searcher.find_parents(&parents, |event| results.take(event));
        match (outcome.with_context(|| record.origin.clone())?, results.end_search()?) {
            (Outcome::Complete, 0) => {
                note(format_args!("{name} has no such parent {place}; the search was complete"))
            }
            (Outcome::Complete | Outcome::Satisfied, _) => {}
            (limit, _) => return Ok(limit),
        }
    }
    Ok(if records.may_be_truncated() { Outcome::Interrupted } else { Outcome::Complete })
}
