//! The `--rule`, `--neighbours` and `--grid` flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use life_core::format::{ReadOptions, Reader};
use life_core::{CustomNeighbourhood, GridSpec, Point, RuleError, RuleSpec};

use crate::lookup;
use crate::report::{usage_error, warn};

/// The flags that replace a record's rule and grid.
#[derive(Debug, clap::Args)]
pub struct RuleArgs {
    /// Use this rule: a spelling (B36/S23, 23/36), a name (highlife) or a .rule file, with an optional grid (:T64,64)
    #[arg(short, long)]
    rule: Option<String>,

    /// Count the cells of this picture as the neighbours of its middle cell; the rule gives birth and survival
    #[arg(long, value_name = "FILE", visible_alias = "neighbors")]
    neighbours: Option<PathBuf>,

    /// Use this grid, with the pattern centred on it: plane, torus, plane:WxH, torus:WxH, torus:NxNxN or infinite
    #[arg(long)]
    grid: Option<String>,
}

impl RuleArgs {
    /// Checks the flags. A rule is data, like a pattern, so a bad one is bad input and not bad usage.
    pub fn options(&self) -> Result<ReadOptions> {
        self.options_for(&[])
    }

    /// The same, where the file that `--rule` names may be beside one of these operands.
    pub(crate) fn options_for(&self, operands: &[PathBuf]) -> Result<ReadOptions> {
        let mut options = ReadOptions::default().rule_folders(lookup::rule_folders());
        if let Some(rule) = &self.rule {
            let beside = options
                .clone()
                .rule_folders(operands.iter().filter_map(|operand| Some(operand.parent()?.to_owned())));
            options = options.rule(&self.choose(rule, &beside)?);
        } else if let Some(file) = &self.neighbours {
            options = options.neighbours(read_neighbours(file)?)?;
        }
        match self.grid.as_deref().map(str::parse) {
            None => Ok(options),
            Some(Ok(grid)) => Ok(options.grid(grid)),
            Some(Err(error @ RuleError::Grid { .. })) => Err(usage_error(error)),
            Some(Err(error)) => Err(error.into()),
        }
    }

    /// Reads a rule from the command line, with the neighbours if there are any, and prints its note if it has one.
    pub fn parse_rule(&self, text: &str) -> Result<RuleSpec> {
        self.choose(text, &ReadOptions::default().rule_folders(lookup::rule_folders()))
    }

    fn choose(&self, text: &str, options: &ReadOptions) -> Result<RuleSpec> {
        let choice = match &self.neighbours {
            Some(file) => read_neighbours(file)?.rule(text)?,
            None => options.choose_rule(text)?,
        };
        choice.note().into_iter().for_each(warn);
        Ok(choice)
    }
}

fn read_neighbours(file: &Path) -> Result<CustomNeighbourhood> {
    let lookup::Found { name, bytes, .. } = lookup::find(file)?;
    // On a plane of its own size a picture is centred, and under this rule it may hold any state.
    let options = ReadOptions::default().rule(&"//256".parse()?).grid(GridSpec::Plane);
    let picture = Reader::new(bytes, options).and_then(|mut reader| reader.next().transpose());
    let picture = picture
        .map_err(|error| anyhow!("{name}:{}: {}", error.line, error.fault))?
        .with_context(|| format!("{name}: there is no picture"))?;
    let (cells, size) = (picture.cells()?, picture.display_rect().unwrap_or_default().size());
    let neighbours = CustomNeighbourhood::new(cells, size).with_context(|| name.clone())?;
    if cells.runs().all(|run| run.state == 1) && cells.points().any(|point| point == Point::default()) {
        warn(format_args!(
            "{name}: the middle cell is live, but a cell is not its own neighbour, so it is not counted"
        ));
    }
    Ok(neighbours)
}
