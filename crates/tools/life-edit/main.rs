//! `life-edit`: moves, turns, crops and joins patterns.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{ArgMatches, Command, FromArgMatches, Parser};
use life_cli::{InputArgs, Record, SaveArgs, parse_bounds, parse_offsets};
use life_core::{Arranger, Axis, Edit, Merger};

/// Move, turn, flip, crop and join patterns
///
/// The edits apply to every pattern, in the order given, and each flag may be repeated. Turns and flips are about
/// the origin, or about the middle of a bounded grid. An edit that would change how a pattern evolves is refused.
#[derive(Parser)]
#[command(name = "life-edit", version, before_help = EXAMPLES)]
struct Args {
    #[command(flatten)]
    edits: OrderedEdits,

    /// After the edits, combine all the patterns into one; where they overlap, the later one wins
    #[arg(long)]
    merge: bool,

    /// After the edits, lay all the patterns out as one, in rows of COLUMNS, so that still lifes and oscillators do not touch
    #[arg(long, value_name = "COLUMNS", conflicts_with = "merge")]
    arrange: Option<NonZeroUsize>,

    /// Make an edit even if the pattern will then evolve differently
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: SaveArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-edit lwss --turn 90 --move 10,-5 | life-render
  life-edit glider --flip x --move 12,1 | life-edit glider - --merge | life-classify
  life-edit block pulsar toad beacon --arrange 2 | life-render
  life-step acorn -n 5206 | life-edit --crop -100,-100,200x200 | life-parse --info";

#[derive(clap::Args)]
struct Edits {
    /// Move X cells right, Y cells down and, in 3D, Z layers back; on a torus the cells wrap around
    #[arg(long = "move", id = "move", value_name = "X,Y[,Z]", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse_offsets(text).map(Edit::Move))]
    moves: Vec<Edit>,

    /// Turn clockwise: by multiples of 90, or of 60 on hexagons and triangles; in 3D, x:90 turns about x. A
    /// bounded grid turns with its pattern
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = parse_turn)]
    turn: Vec<Edit>,

    /// Mirror: x is left to right, y top to bottom, z front to back; or diagonal, which exchanges x and y
    #[arg(long, value_name = "AXIS", value_parser = parse_flip)]
    flip: Vec<Edit>,

    /// Keep only the cells in this rectangle, given by its top-left cell and size
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| parse_bounds(text).map(Edit::Crop))]
    crop: Vec<Edit>,
}

/// The edits in command-line order. clap groups values by flag, so they are sorted again by their indices.
struct OrderedEdits(Vec<Edit>);

impl clap::Args for OrderedEdits {
    fn augment_args(command: Command) -> Command {
        Edits::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Edits::augment_args_for_update(command)
    }
}

impl FromArgMatches for OrderedEdits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Edits { moves, turn, flip, crop } = Edits::from_arg_matches(matches)?;
        let indexed =
            |(id, edits): (&str, Vec<Edit>)| matches.indices_of(id).into_iter().flatten().zip(edits);
        let mut all: Vec<_> = [("move", moves), ("turn", turn), ("flip", flip), ("crop", crop)]
            .into_iter()
            .flat_map(indexed)
            .collect();
        all.sort_by_key(|&(index, _)| index);
        Ok(Self(all.into_iter().map(|(_, edit)| edit).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|edits| *self = edits)
    }
}

fn axis(text: &str) -> Option<Axis> {
    let index = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(text))?;
    Some([Axis::X, Axis::Y, Axis::Z][index])
}

fn parse_turn(text: &str) -> Result<Edit, &'static str> {
    let (name, degrees) = text.split_once(':').unwrap_or(("z", text));
    axis(name)
        .zip(degrees.parse().ok())
        .map(|(axis, degrees)| Edit::Turn(axis, degrees))
        .ok_or("expected whole degrees, such as 90, -60 or x:180")
}

fn parse_flip(text: &str) -> Result<Edit, &'static str> {
    axis(text)
        .map(Edit::Flip)
        .or((text == "diagonal").then_some(Edit::Transpose))
        .ok_or("expected x, y, z or diagonal")
}

fn main() -> ExitCode {
    life_cli::run(edit)
}

fn edit(args: Args) -> Result<()> {
    let mut saver = args.output.open()?;
    let records = args.input.records_to_update(&mut saver)?;
    let keeps_notes = (args.merge || args.arrange.is_some()) && records.is_in_place();
    let mut notes = Vec::new();
    let mut merger: Option<Merger> = None;
    let mut arranger = Arranger::default();
    for record in records {
        let Record { pattern, origin } = record?;
        let edited = args.edits.0.iter().try_fold(pattern, |pattern, edit| {
            if args.force { pattern.force_edit(edit) } else { pattern.edited(edit) }
        });
        let pattern = edited.with_context(|| origin.clone())?;
        if keeps_notes {
            let name = pattern.name().filter(|&name| name != &*origin);
            notes.extend(
                name.into_iter().chain(pattern.author()).chain(pattern.comments()).map(str::to_owned),
            );
        }
        match &mut merger {
            Some(merger) => merger.add(pattern).context(origin)?,
            None if args.arrange.is_some() => arranger.add(pattern).context(origin)?,
            None if args.merge => merger = Some(Merger::new(pattern).context(origin)?),
            None => saver.write(&pattern).context(origin)?,
        }
    }
    let whole = match args.arrange {
        Some(columns) => arranger.finish(columns)?,
        None => merger.map(Merger::finish).transpose()?,
    };
    if let Some(mut merged) = whole {
        // The whole has none of the notes of its parts, and the file that had them is about to be replaced.
        if keeps_notes && merged.name().or(merged.author()).or(merged.comments().next()).is_none() {
            merged.set_comments(notes);
        }
        saver.write(&merged)?;
    }
    saver.finish()
}
