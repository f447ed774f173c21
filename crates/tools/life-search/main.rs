//! `life-search`: finds still lifes, oscillators, spaceships and parents.

mod args;
mod known;
mod results;
mod saved;

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use args::Args;
use life_cli::{InputArgs, InterruptGuard, note, usage_error, warn};
use life_core::{Rule, Size, Tiling};
use life_solve::{Outcome, Parents, Periodic, SearchError, Searcher};
use results::Results;
use saved::SavedSearch;

fn main() -> ExitCode {
    life_cli::run(search)
}

fn search(mut args: Args) -> Result<()> {
    let max_bytes = args.memory.enforce()?;
    let searcher = searcher(&args)?.max_memory(max_bytes);
    let mut results = Results::open(&args.output, args.width.is_some())?;
    let file = results.output().target().and(args.output.path()).filter(|_| args.width.is_some());
    let mut saved = SavedSearch::open(file, max_bytes)?;
    let outcome = match args.parent.take() {
        Some(operand) => find_parents(operand, args, searcher, &mut results),
        None => find_periodic(&args, searcher, &mut results, &mut saved),
    };
    let cause = match outcome {
        Ok(Outcome::Complete | Outcome::Satisfied) => return results.finish().and_then(|()| saved.remove()),
        Ok(Outcome::OutOfTime) => "it reached --max-time",
        Ok(Outcome::OutOfMemory) => "it needs more memory than --max-memory allows",
        Ok(Outcome::Interrupted) => "it was interrupted",
        Err(error) => {
            if let Err(failure) = saved.save_for_later() {
                warn(format_args!("{failure:#}"));
            }
            return Err(results.abandon(error));
        }
    };
    let resumption = saved.save_for_later();
    let kept = results.keep_partial(saved.state.partial())?;
    bail!("the search is incomplete because {cause}; {kept}{}", resumption?)
}

fn searcher(args: &Args) -> Result<Searcher> {
    let mut searcher = Searcher::default()
        .all(args.all)
        .fewest(args.fewest)
        .method(args.method)
        .threads(NonZeroUsize::new(args.threads.count()).unwrap_or(NonZeroUsize::MIN));
    if let Some(count) = &args.max_cells {
        searcher = searcher.max_cells(count.get("--max-cells")?);
    }
    if let Some((index, count)) = args.shard {
        searcher = searcher.shard(index, count);
    }
    if let Some(deadline) = args.max_time.and_then(|time| Instant::now().checked_add(time)) {
        searcher = searcher.deadline(deadline);
    }
    Ok(searcher)
}

/// The rule, and the patterns under it that the flags ask for.
fn periodic(args: &Args, results: &Results) -> Result<(Rule, Periodic)> {
    let options = args.rule.options()?;
    let picture = args
        .known
        .as_ref()
        .map(|path| known::read(path, &options, args.rule.rule_text().is_some(), results.output()))
        .transpose()?;
    let (known, rule) = picture.map_or((None, options.default_rule()), |(known, rule)| (Some(known), rule));
    let sides = match (args.size, rule.tiling()) {
        (None, _) => known.as_ref().map_or([1; 3], |known| known.sides()),
        (Some((side, None, _)), Tiling::Line) => [side, 1, 1],
        (Some((side, None, _)), Tiling::Cubic) => [side; 3],
        (Some((_, _, None)), Tiling::Cubic) => return Err(SearchError::Dimensions("three dimensions").into()),
        (Some((width, height, depth)), _) => [width, height.unwrap_or(width), depth.unwrap_or(1)],
    };
    let size = Size::new(sides[0], sides[1]).ok_or(SearchError::Size)?;
    let rule = match options.chosen_grid() {
        None => rule,
        grid => rule.with_grid_for(grid, size, sides[2])?,
    };
    let mut periodic = match &args.width {
        Some(width) => Periodic::of_width(rule.clone(), width.get("--width")?),
        None => Periodic::new(rule.clone(), sides),
    };
    periodic =
        periodic.period(args.period.get("--period")?).displacement(args.displacement).symmetry(args.symmetry);
    Ok((rule, known.into_iter().fold(periodic, Periodic::known)))
}

fn find_periodic(
    args: &Args,
    searcher: Searcher,
    results: &mut Results,
    saved: &mut SavedSearch,
) -> Result<Outcome> {
    let (rule, periodic) = periodic(args, results)?;
    results.check(&rule)?;
    let searcher = searcher.stop_flag(InterruptGuard::at_once().flag());
    let shared = RefCell::new(&mut *results);
    let outcome = searcher.resume(
        &periodic,
        &mut saved.state,
        |event| shared.borrow_mut().take(event),
        |state| {
            shared.borrow_mut().set_longest(state.longest_length());
            saved.file.iter_mut().for_each(|file| file.save_if_due(state));
        },
    );
    let answers = results.end_search()?;
    match outcome {
        Err(contradiction @ SearchError::Contradiction { .. }) => note(format_args!(
            "{contradiction}, so there is no such pattern of period {}{}",
            args.period.get("--period")?,
            if args.width.is_none() { " that fits the picture in every generation" } else { "" }
        )),
        Err(SearchError::Direction) => {
            return Err(usage_error("--width needs a --move along one axis; c/3 is --period 3 --move 0,-1"));
        }
        Err(SearchError::State(error)) => return Err(saved.refusal(error)),
        Ok(Outcome::Complete) if answers == 0 => note(none_message(args)),
        outcome => return Ok(outcome?),
    }
    Ok(Outcome::Complete)
}

fn none_message(args: &Args) -> String {
    let complete = "the search was complete";
    let symmetry = args.symmetry.to_string();
    let parity = match symmetry.as_str() {
        "mirror" | "glide" => " (odd and even widths have different answers)",
        _ => "",
    };
    match (args.shard, &args.known, &args.width, symmetry.as_str()) {
        (Some((index, count @ 2..)), ..) => {
            format!("there is no such spaceship in shard {index}/{count}; {complete}")
        }
        (_, Some(_), ..) => format!("there is no such pattern with these known cells; {complete}"),
        (_, _, Some(_), _) => {
            format!("there is no such spaceship of this width, at any length; {complete}{parity}")
        }
        (.., "C1") => format!("there is no such pattern in this box; {complete}"),
        (.., "mirror") => {
            format!(
                "there is no such pattern with its mirror line in the middle of this box; {complete}{parity}"
            )
        }
        (.., name) => format!(
            "there is no such pattern with the symmetry {name} about the middle of this box; {complete}{parity}"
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
