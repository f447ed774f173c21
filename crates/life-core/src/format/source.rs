//! What every format's reader works with: the lines, the rule in force, and the last steps that
//! turn what a file said into a pattern on its grid.

use super::error::{AtLine, Fault, ReadError, Warning};
use super::lines::Lines;
use super::options::ReadOptions;
use crate::cells::Builder;
use crate::geometry::Rect;
use crate::pattern::{Notes, Pattern};
use crate::rule::{self, Grid, Rule, RuleChoice};

/// A record as its file gives it.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) cells: Builder,
    pub(super) generation: u64,
    pub(super) notes: Notes,
    /// The rectangle that the file draws or declares, dead cells included.
    pub(super) frame: Option<Rect>,
}

pub(super) struct Source<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) warnings: Vec<Warning>,
    options: ReadOptions,
    /// The last rule string and its meaning. A stream repeats one, and its note is given once.
    last_rule: Option<(String, Rule)>,
}

impl<'a> Source<'a> {
    pub(super) fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self { lines, warnings: Vec::new(), options, last_rule: None }
    }

    pub(super) fn warn(&mut self, line: u64, message: impl Into<String>) {
        self.warnings.push(Warning { line, message: message.into() });
    }

    pub(super) fn replaces_rule(&self) -> bool {
        self.options.rule.is_some()
    }

    /// The rule in force for a record that names none.
    pub(super) fn default_rule(&self) -> Rule {
        self.options.rule.clone().unwrap_or_default().on(Grid::Infinite)
    }

    /// The rule in force for a record that names `text`, on the record's own grid.
    pub(super) fn rule(&mut self, text: &str, line: u64) -> Result<Rule, ReadError> {
        if let Some((last_text, rule)) = &self.last_rule
            && last_text == text
        {
            return Ok(rule.clone());
        }
        let (body, suffix) = rule::split_suffix(text);
        let rule = match &self.options.rule {
            Some(rule) => rule.clone(),
            None => {
                let choice: RuleChoice = body.parse().at(line)?;
                if let Some(note) = choice.note() {
                    self.warn(line, note);
                }
                choice.rule().clone()
            }
        };
        let rule = rule.on(match Grid::from_suffix(suffix.unwrap_or_default()) {
            Err(_) if self.options.grid.is_some() => Grid::Infinite,
            grid => grid.at(line)?,
        });
        self.last_rule = Some((text.to_owned(), rule.clone()));
        Ok(rule)
    }

    /// Moves the record to the grid that was asked for, if any, and drops what lies outside.
    pub(super) fn finish(&mut self, draft: Draft, mut rule: Rule) -> Result<Pattern, ReadError> {
        let line = self.lines.number();
        let mut cells = draft.cells.finish().at(line)?;
        if let Some(choice) = self.options.grid {
            let live = cells.bounds();
            let frame = rule.grid().bounds().or(draft.frame);
            let whole = [frame, live].into_iter().flatten().reduce(Rect::union);
            let own_size = rule.grid().size().or(whole.map(Rect::size));
            let grid = choice.for_size(own_size).ok_or(Fault::NoSize).at(line)?;
            // The dead cells that a file draws are part of the pattern, as long as there is room.
            if let Some(size) = grid.size()
                && grid != rule.grid()
                && let Some(centred) = whole.filter(|whole| whole.size().fits_in(size)).or(live)
            {
                cells = cells.moved(centred.corner(), centred.size().centred().corner()).at(line)?;
            }
            rule = rule.on(grid);
        }
        if let Some(bounds) = rule.grid().bounds()
            && !rule.grid().holds(&cells)
        {
            let inside = cells.cropped(bounds).at(line)?;
            let (lost, all) = (cells.population() - inside.population(), cells.population());
            self.warn(
                line,
                format!("dropped {lost} of {all} cells, which lie outside the {} grid", bounds.size()),
            );
            cells = inside;
        }
        Ok(Pattern { cells, rule, generation: draft.generation, notes: draft.notes })
    }
}

/// Refuses a state that the rule does not have. `written` is how the file spells it.
pub(super) fn check_state(rule: &Rule, state: u16, written: impl FnOnce() -> String) -> Result<(), Fault> {
    if state < rule.states() {
        return Ok(());
    }
    let last = rule.states() - 1;
    Err(Fault::Syntax(format!("{} is state {state}, but {rule} has only states 0 to {last}", written())))
}
