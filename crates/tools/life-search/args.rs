//! The flags of `life-search`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use life_cli::{
    Count, LiveArgs, MemoryArgs, OutputArgs, RuleArgs, ThreadArgs, parse_offsets, parse_shard, parse_sides,
};
use life_core::Point;
use life_solve::{Method, Symmetry};

/// Find still lifes, oscillators and spaceships, complete a pattern, or find its parents
///
/// Every answer is run before it is written. If there is no answer, the tool says so and exits with 0. If it gives up
/// at a limit or on Ctrl-C, it keeps the answers found so far, or with --width its longest partial result, and exits
/// with 1.
#[derive(Parser)]
#[command(name = "life-search", version, before_help = EXAMPLES)]
pub(crate) struct Args {
    /// The box that every generation must fit: WIDTHxHEIGHT, WIDTHxHEIGHTxDEPTH for a 3D rule, or one number for
    /// a square (a row under a 1D rule, a cube under a 3D rule)
    #[arg(long, value_parser = parse_sides, required_unless_present_any = ["parent", "width", "known"])]
    pub(crate) size: Option<(u64, Option<u64>, Option<u64>)>,

    /// Find a spaceship of any length that is at most W cells wide across its move, which must be along one axis
    ///
    /// --max-cells and --fewest need a box instead. With -o FILE the search saves itself in FILE.state as it goes, and the same command resumes it.
    #[arg(long, value_name = "W", conflicts_with_all = ["size", "max_cells", "fewest", "method"])]
    pub(crate) width: Option<Count>,

    /// Complete the picture in this file, or - for standard input: . is dead, O is live and ? is free
    ///
    /// The picture is generation 0 and gives the box. Further pictures, after empty lines, are the next generations.
    /// With --width, it is the front of the spaceship.
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    pub(crate) known: Option<PathBuf>,

    /// Split a search with --width into N parts and do only part I, from 1 to N, such as 3/8 [default: do it all]
    #[arg(long, value_name = "I/N", value_parser = parse_shard, requires = "width")]
    #[arg(conflicts_with_all = ["size", "parent"])]
    pub(crate) shard: Option<(u64, u64)>,

    /// The least period of an answer, from 1 to 256
    #[arg(long, value_name = "P", default_value = "1")]
    pub(crate) period: Count,

    /// How far an answer moves in one period: DX cells right, DY down and, in 3D, DZ away
    #[arg(long = "move", value_name = "DX,DY[,DZ]", default_value = "0,0", value_parser = parse_move)]
    #[arg(allow_hyphen_values = true)]
    pub(crate) displacement: Point,

    /// Find only answers with this symmetry about the middle of the box; mirror means left and right alike, gutter
    /// is mirror with an empty middle column, glide means mirrored after half the period, and C1 means none
    ///
    /// The other names are those of apgsearch, as in life-soup: C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2 (top
    /// and bottom alike), D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 and D8_4. The box shrinks if the symmetry
    /// needs odd, even or equal sides.
    #[arg(long, value_name = "NAME", default_value = "C1")]
    pub(crate) symmetry: Symmetry,

    /// Find a pattern that becomes exactly this one: a file in any format, the name of a built-in pattern, an
    /// apgcode, or - for standard input; each record is searched in turn
    #[arg(long, value_name = "PATTERN")]
    #[arg(conflicts_with_all = ["size", "width", "known", "period", "displacement", "symmetry"])]
    pub(crate) parent: Option<PathBuf>,

    /// How many cells a parent may extend beyond the pattern's bounding box; on a bounded grid it may use the whole
    /// grid
    #[arg(long, value_name = "M", default_value = "1", conflicts_with_all = ["size", "width", "known"])]
    pub(crate) margin: Count,

    /// How many generations a parent takes to become the pattern, from 1 to 256
    #[arg(short = 'n', long, value_name = "N", default_value = "1", conflicts_with_all = ["size", "width", "known"])]
    pub(crate) generations: Count,

    /// Write every answer, each once whatever its position and phase [default: stop at the first]
    #[arg(long)]
    pub(crate) all: bool,

    /// Find only answers that have at most N cells, in the phase that is written [default: no limit]
    #[arg(long, value_name = "N")]
    pub(crate) max_cells: Option<Count>,

    /// Find the answer with the fewest cells, or with --all every one that has that many
    #[arg(long)]
    pub(crate) fewest: bool,

    /// How to search; the methods find the same answers, in different orders
    #[arg(long, default_value = "auto")]
    pub(crate) method: Method,

    /// Give up after this long: seconds, or a number with s, m or h, such as 90s or 1.5h [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub(crate) max_time: Option<Duration>,

    #[command(flatten)]
    pub(crate) memory: MemoryArgs,

    #[command(flatten)]
    pub(crate) threads: ThreadArgs,

    #[command(flatten)]
    pub(crate) rule: RuleArgs,

    #[command(flatten)]
    pub(crate) live: LiveArgs,

    #[command(flatten)]
    pub(crate) output: OutputArgs,
}

const EXAMPLES: &str = "\
Examples:
  life-search --period 3 --move 0,-1 --size 16x6 | life-render
  life-search --period 4 --move 0,-1 --width 13 --symmetry mirror | life-render
  printf 'OO..\\nO???\\n.???\\n.???\\n' | life-search --known - --fewest | life-render
  life-search --period 2 --size 5x5 --all | life-classify
  life-search --rule B4/S456L --period 3 --move 2,0 --size 10x5
  life-search --parent glider --all | life-render -o parents.png";

fn parse_move(text: &str) -> Result<Point, &'static str> {
    let offsets = parse_offsets(text).map_err(|_| "expected DX,DY or DX,DY,DZ, such as 0,-1")?;
    match offsets.map(i64::try_from) {
        [Ok(x), Ok(y), Ok(z)] => Ok(Point::new_3d(x, y, z)),
        _ => Err("a move must be below 2^63 cells"),
    }
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    const UNITS: [(&str, f64); 4] = [("h", 3600.0), ("m", 60.0), ("s", 1.0), ("", 1.0)];
    let in_unit =
        |(unit, seconds): (&str, f64)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds);
    let time =
        UNITS.into_iter().find_map(in_unit).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a time above 0, such as 30, 90s, 10m or 1.5h")
}
