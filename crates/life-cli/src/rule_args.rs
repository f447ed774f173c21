//! The `--rule`, `--neighbours` and `--grid` flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use life_core::format::ReadOptions;
use life_core::{CustomNeighbourhood, GridSpec, Point, RuleError, RuleSpec};
use life_import::Reader;

use crate::errors::{usage_error, with_location};
use crate::lookup;
use crate::messages::warn;
use crate::rule_folders::RuleFolders;

/// The flags that replace a record's rule and grid.
#[derive(Clone, Debug, clap::Args)]
pub struct RuleArgs {
    /// Use this rule: a rulestring (B36/S23, 23/36), a name (highlife) or a .rule file; a suffix such as :T64,64 adds a grid [default: the pattern's own rule, or B3/S23]
    #[arg(short, long)]
    rule: Option<String>,

    /// Use a custom neighbourhood: the live cells of the pattern in FILE are the neighbours of its middle cell
    #[arg(long, value_name = "FILE", visible_alias = "neighbors")]
    neighbours: Option<PathBuf>,

    /// Use this grid, with the pattern centred on it: infinite, plane (dead beyond the edges) or torus (edges wrap around); add a size as in torus:WxH or torus:NxNxN [default: the pattern's own grid]
    #[arg(long)]
    grid: Option<String>,
}

impl RuleArgs {
    /// The value of `--rule`, as it was typed.
    pub fn rule_text(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    pub(crate) fn neighbours_file(&self) -> Option<&PathBuf> {
        self.neighbours.as_ref()
    }

    /// The reading options that the flags ask for. A rule is data, like a pattern, so a bad one is bad input and not bad usage.
    pub fn options(&self) -> Result<ReadOptions> {
        self.options_for(&[])
    }

    /// Like [`options`](Self::options), but also looks for the file of `--rule` in the folders of `operands`.
    pub(crate) fn options_for(&self, operands: &[PathBuf]) -> Result<ReadOptions> {
        let mut options = ReadOptions::default().rule_source(RuleFolders::beside(&[]));
        if let Some(rule) = &self.rule {
            options = options.rule(&self.choose(rule, operands)?);
        } else if let Some(file) = &self.neighbours {
            options = options.neighbours(read_neighbours(file)?)?;
        }
        if let Some(grid) = &self.grid
            && let Some(rule) = rule_for_tiling(grid)
        {
            return Err(usage_error(format_args!(
                "--grid sets the edges, and the rule sets the shape of the cells; try --rule {rule}"
            )));
        }
        match self.grid.as_deref().map(str::parse) {
            None => Ok(options),
            Some(Ok(grid)) => Ok(options.grid(grid)),
            Some(Err(error @ RuleError::Grid { .. })) => Err(usage_error(error)),
            Some(Err(error)) => Err(error.into()),
        }
    }

    /// Parses a rule from the command line, with `--neighbours` applied, and warns if the text was ambiguous.
    pub fn parse_rule(&self, text: &str) -> Result<RuleSpec> {
        self.choose(text, &[])
    }

    fn choose(&self, text: &str, operands: &[PathBuf]) -> Result<RuleSpec> {
        let choice = match &self.neighbours {
            Some(file) => read_neighbours(file)?.rule(text)?,
            None => RuleFolders::beside(operands).choose(text)?,
        };
        choice.note().into_iter().for_each(warn);
        Ok(choice)
    }
}

/// A rule on the tiling that `text` names, for a user who gave a tiling as a grid.
fn rule_for_tiling(text: &str) -> Option<&'static str> {
    const RULES: [(&str, &str); 7] = [
        ("hex", "B2/S35H"),
        ("tri", "B4/S456L"),
        ("pent", "B346/S23P"),
        ("cairo", "B346/S23P"),
        ("3d", "3D4,5/5"),
        ("cub", "3D4,5/5"),
        ("square", "B3/S23"),
    ];
    let text = text.to_ascii_lowercase();
    RULES.into_iter().find(|(prefix, _)| text.starts_with(prefix)).map(|(_, rule)| rule)
}

fn read_neighbours(file: &Path) -> Result<CustomNeighbourhood> {
    let lookup::Found { name, contents } = lookup::find(file)?;
    // A bounded plane centres the picture on the origin, and a rule of 256 states lets its cells hold any weight.
    let options = ReadOptions::default().rule(&"//256".parse()?).grid(GridSpec::Plane);
    let picture =
        Reader::new(contents.into_reader(), options).and_then(|mut reader| reader.next().transpose());
    let picture = picture
        .map_err(|error| with_location(&name, error))?
        .with_context(|| format!("{name}: there is no picture"))?;
    let cells = picture.cells()?;
    let size = picture.display_rect().unwrap_or_default().size();
    let neighbours = CustomNeighbourhood::new(cells, size).with_context(|| name.clone())?;
    if cells.runs().all(|run| run.state == 1) && cells.points().any(|point| point == Point::default()) {
        warn(format_args!(
            "{name}: the middle cell is live, but a cell is not its own neighbour, so it is not counted"
        ));
    }
    Ok(neighbours)
}
