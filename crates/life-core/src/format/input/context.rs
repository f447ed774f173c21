//! What every format's reader works with: the lines, the rule in force, and the last steps that
//! turn what a file said into a pattern on its grid.

use num_bigint::BigUint;

use super::lines::Lines;
use super::placement::place;
use crate::cells::Builder;
use crate::format::error::{AtLine, ReadError, ReadErrorKind, Warning};
use crate::format::options::ReadOptions;
use crate::format::rle;
use crate::geometry::Rect;
use crate::pattern::{Metadata, Pattern};
use crate::rule::{self, Grid, GridSpec, Rule, RuleError, RuleSpec, Tiling};
use crate::storage::CellStorage;
use crate::text::excerpt;

/// A record as its file gives it.
#[derive(Default)]
pub(crate) struct RawRecord {
    pub(crate) cells: Builder,
    pub(crate) generation: BigUint,
    pub(crate) notes: Metadata,
    /// The rectangle that the file draws or declares, dead cells included.
    pub(crate) frame: Option<Rect>,
}

pub(crate) struct ReadContext<'a> {
    pub(crate) lines: Lines<'a>,
    pub(crate) warnings: Vec<Warning>,
    options: ReadOptions,
    /// The last rule string, the file that came with it, and their meaning. A stream repeats one, and its note is given once.
    last_rule: Option<(String, String, Rule)>,
    /// Whether that came from text after the runs, and so is no guide to the next record.
    is_rule_passing: bool,
}

impl<'a> ReadContext<'a> {
    pub(crate) fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self { lines, warnings: Vec::new(), options, last_rule: None, is_rule_passing: false }
    }

    pub(crate) fn warn(&mut self, line: u64, message: impl Into<String>) {
        self.warnings.push(Warning { line, message: message.into() });
    }

    pub(crate) fn replaces_rule(&self) -> bool {
        self.options.rule.is_some()
    }

    /// The rule in force for a record that names none.
    pub(crate) fn default_rule(&self) -> Rule {
        self.options.default_rule().with_grid_unchecked(Grid::Infinite)
    }

    /// The rule in force for a record that names `text`, on the record's own grid.
    pub(crate) fn rule(&mut self, text: &str, line: u64) -> Result<Rule, ReadError> {
        self.rule_with_file(text, "", line)
    }

    /// The same for a record that carries the text of a `.rule` file, which may be empty.
    pub(crate) fn rule_with_file(&mut self, text: &str, file: &str, line: u64) -> Result<Rule, ReadError> {
        if let Some((last_text, last_file, rule)) = &self.last_rule
            && last_text == text
            // With AVX-512, `memcmp` takes hundreds of cycles over strings that were never allocated.
            && (last_file.is_empty() && file.is_empty() || last_file == file)
            && !self.is_rule_passing
        {
            return Ok(rule.clone());
        }
        self.is_rule_passing = false;
        let (body, suffix) = rule::split_suffix(text);
        let rule = match &self.options.rule {
            Some(rule) => rule.clone(),
            None => {
                let choice = self.choose(body, file, line)?;
                if let Some(note) = choice.note() {
                    self.warn(line, note);
                }
                choice.rule().clone()
            }
        };
        let rule = rule.with_grid_unchecked(match Grid::from_suffix(suffix.unwrap_or_default()) {
            Err(_) if self.options.grid.is_some() => Grid::Infinite,
            grid => grid.at(line)?,
        });
        self.last_rule = Some((text.to_owned(), file.to_owned(), rule.clone()));
        Ok(rule)
    }

    fn choose(&mut self, name: &str, file: &str, line: u64) -> Result<RuleSpec, ReadError> {
        let defines = |text: &str| text.split_ascii_whitespace().take(2).eq(["@RULE", name]);
        let of_file = |file: &str| RuleSpec::of_file(name, None, "the rule in this record", file).at(line);
        let choice = match &self.options.neighbours {
            Some((neighbours, _)) => neighbours.rule(name),
            None if defines(file) => return of_file(file),
            None => self.options.folders.choose(name),
        };
        if matches!(choice, Err(RuleError::Unknown { .. })) {
            // Golly also takes a rule file that follows the runs.
            let mut after = String::new();
            self.lines.find_ahead(|line| {
                let is_next = rle::is_header(&line.text);
                if !is_next && (!after.is_empty() || defines(&line.text)) {
                    after.extend([&line.text, "\n"]);
                }
                is_next.then_some(())
            })?;
            if !after.is_empty() {
                self.is_rule_passing = true;
                return of_file(&after);
            }
        }
        choice.at(line)
    }

    /// Moves the record to the grid that was asked for, if any, and drops what lies outside.
    pub(crate) fn finish(&mut self, mut record: RawRecord, rule: Rule) -> Result<Pattern, ReadError> {
        let cells = std::mem::take(&mut record.cells).finish().at(self.lines.number())?;
        self.finish_storage(CellStorage::List(cells), record, rule)
    }

    /// The same for cells that were not given in the record. A tree stays one only on the infinite plane.
    pub(crate) fn finish_storage(
        &mut self,
        body: CellStorage,
        record: RawRecord,
        rule: Rule,
    ) -> Result<Pattern, ReadError> {
        let line = self.lines.number();
        if let CellStorage::Quadtree(tree) = &body
            && self.options.grid.unwrap_or(GridSpec::Exactly(rule.grid()))
                == GridSpec::Exactly(Grid::Infinite)
            && match rule.tiling() {
                Tiling::Line => {
                    tree.bounds.iter().all(|bounds| bounds.y().bits() == 0 && bounds.height().bits() == 1)
                }
                tiling => tiling != Tiling::Cubic,
            }
        {
            return Ok(Pattern {
                storage: body,
                rule: rule.with_grid(Grid::Infinite).at(line)?,
                generation: record.generation,
                metadata: record.notes,
            });
        }
        let (mut cells, rule) =
            place(body.into_cells().at(line)?, record.frame, rule, self.options.grid).at(line)?;
        if !rule.grid().holds(&cells)
            && let Some(live) = cells.bounds_3d()
        {
            let inside = cells.cropped(&rule.grid().volume_or(&live)).at(line)?;
            let (lost, all) = (cells.population() - inside.population(), cells.population());
            let grid = match (rule.grid(), rule.grid().size()) {
                (Grid::Cube { side }, _) => {
                    return Err(ReadErrorKind::Syntax(format!(
                        "{lost} of {all} cells lie outside the {side}x{side}x{side} torus"
                    ))
                    .at(line));
                }
                (_, Some(size)) => format!("{size} grid"),
                (_, None) => "strip".to_owned(),
            };
            self.warn(line, format!("dropped {lost} of {all} cells, which lie outside the {grid}"));
            cells = inside;
        }
        Ok(Pattern {
            storage: CellStorage::List(cells),
            rule,
            generation: record.generation,
            metadata: record.notes,
        })
    }
}

/// Refuses a state that the rule does not have. `written` is how the file spells it.
pub(crate) fn check_state(
    rule: &Rule,
    state: u16,
    written: impl FnOnce() -> String,
) -> Result<u8, ReadErrorKind> {
    if state < rule.state_limit() {
        return Ok(state as u8);
    }
    let last = rule.state_limit() - 1;
    Err(ReadErrorKind::Syntax(format!(
        "{} is state {state}, but {} has only states 0 to {last}",
        written(),
        excerpt(&rule.to_string())
    )))
}
