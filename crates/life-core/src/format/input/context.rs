//! The state that the readers of all formats share: the input lines, the warnings and the options.
//!
//! [`ReadContext`] also resolves a record's rule, and turns a [`RawRecord`] into a pattern on its grid.

use num_bigint::BigUint;

use super::lines::Lines;
use super::placement::place;
use crate::cells::{Builder, Cells};
use crate::format::error::{AtLine, ReadError, ReadErrorKind, Warning};
use crate::format::kinds::Format;
use crate::format::options::ReadOptions;
use crate::format::syntax::notes::CXRLE_PREFIX;
use crate::format::syntax::rle_header::is_header;
use crate::geometry::Rect;
use crate::pattern::history::{has_history, has_walls, without_history};
use crate::pattern::{CellStorage, Metadata, Pattern};
use crate::quadtree::Quadtree;
use crate::rule::{
    self, Grid, GridSpec, Resolver, Rule, RuleError, RuleFile, RuleSpec, Tiling, defines_rule,
    is_rule_heading,
};
use crate::text::excerpt;

/// A record as its file describes it, before it is placed on a grid.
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
    pub(crate) options: ReadOptions,
    /// The previous record's rule. A stream repeats one rule, which is then parsed and warned about only once.
    cached_rule: Option<CachedRule>,
}

struct CachedRule {
    text: String,
    /// The `.rule` file that was embedded in the record, or an empty string.
    file: String,
    rule: Rule,
    /// Whether `text` is a name that a `@RULE` after the record may define differently.
    is_redefinable: bool,
}

impl<'a> ReadContext<'a> {
    pub(crate) fn new(lines: Lines<'a>, options: ReadOptions) -> Self {
        Self { lines, warnings: Vec::new(), options, cached_rule: None }
    }

    pub(crate) fn warn(&mut self, line: u64, message: impl Into<String>) {
        self.warnings.push(Warning::at(line, message));
    }

    /// The format of the file that will replace the input, if one will.
    pub(crate) fn replacement(&self) -> Option<Format> {
        self.options.replacement
    }

    /// Notes that a part of the input is in no record. That is an error if the records will replace the input.
    pub(crate) fn pass_over(&self, line: u64, part: impl FnOnce() -> String) -> Result<(), ReadError> {
        self.replacement().map_or(Ok(()), |_| Err(ReadErrorKind::NotReplaceable(part()).at(line)))
    }

    /// Whether the options replace each record's own rule.
    pub(crate) fn replaces_rule(&self) -> bool {
        self.options.rule.is_some()
    }

    /// Whether the options replace each record's own grid.
    pub(crate) fn replaces_grid(&self) -> bool {
        self.options.grid.is_some()
    }

    /// The rule for a record that names none, on the infinite grid.
    pub(crate) fn default_rule(&self) -> Rule {
        self.options.default_rule().with_grid_unchecked(Grid::Infinite)
    }

    /// The rule for a record that names `text`, on the record's own grid.
    pub(crate) fn rule(&mut self, text: &str, line: u64) -> Result<Rule, ReadError> {
        self.rule_with_file(text, "", line, Resolver::resolve)
    }

    /// The rule for a record that names `text` and embeds the `.rule` file `file`, which may be empty.
    ///
    /// A History or Super rule is returned even if a two-state rule replaces it, so that its states can be read.
    /// [`finish`](Self::finish) then keeps only the live cells.
    pub(crate) fn rule_with_file(
        &mut self,
        text: &str,
        file: &str,
        line: u64,
        resolve: fn(&Resolver, &str, &str) -> Result<RuleSpec, RuleError>,
    ) -> Result<Rule, ReadError> {
        if let Some(cached) = &self.cached_rule
            && cached.text == text
            // With AVX-512, `memcmp` takes hundreds of cycles on empty strings that were never allocated.
            && (cached.file.is_empty() && file.is_empty() || cached.file == file)
        {
            return Ok(cached.rule.clone());
        }
        let (name, grid_suffix) = rule::split_suffix(text);
        let mut is_cacheable = true;
        let rule = match &self.options.rule {
            Some(rule) if rule.state_limit() == 2 => {
                name.parse().ok().filter(has_history).unwrap_or(rule.clone())
            }
            Some(rule) => rule.clone(),
            None => {
                let mut spec = match &self.options.neighbours {
                    Some((neighbours, _)) => neighbours.rule(name),
                    None => resolve(&self.options.resolver, name, file),
                };
                if matches!(spec, Err(RuleError::Unknown { .. }))
                    && let Some(trailing_file) = self.find_trailing_rule_file(name)?
                {
                    // The next record may define the same name differently.
                    is_cacheable = false;
                    spec = trailing_file.parse(None);
                }
                let spec = spec.at(line)?;
                if let Some(note) = spec.note() {
                    self.warn(line, note);
                }
                spec.rule().clone()
            }
        };
        let grid = match Grid::from_suffix(grid_suffix.unwrap_or_default()) {
            // A grid that will be replaced need not be valid.
            Err(_) if self.options.grid.is_some() => Grid::Infinite,
            grid => grid.at(line)?,
        };
        let rule = rule.with_grid_unchecked(grid);
        let is_redefinable = rule::is_redefinable(name, &rule)
            && file.is_empty()
            && !self.replaces_rule()
            && self.options.neighbours.is_none();
        self.cached_rule = is_cacheable.then(|| CachedRule {
            text: text.to_owned(),
            file: file.to_owned(),
            rule: rule.clone(),
            is_redefinable,
        });
        Ok(rule)
    }

    /// The name of the rule that was resolved last, if a `@RULE` after the record may define it differently.
    #[inline]
    pub(crate) fn redefinable_name(&self) -> Option<&str> {
        let cached = self.cached_rule.as_ref().filter(|cached| cached.is_redefinable)?;
        Some(rule::split_suffix(&cached.text).0)
    }

    /// The rule that a `@RULE` after the runs gives for the [redefinable name](Self::redefinable_name), or else
    /// `rule`. Unless the input is complete, only lines that have arrived are searched for the `@RULE`.
    pub(crate) fn redefined_rule(&mut self, rule: Rule) -> Result<Rule, ReadError> {
        let name = self.redefinable_name().unwrap_or_default().to_owned();
        let mut skipped = 0;
        while (self.options.is_input_complete || self.lines.has_arrived(skipped))
            && let Some(line) = self.lines.peek(skipped)?
            && !line.text.starts_with(CXRLE_PREFIX)
            && !is_header(&line.text)
        {
            if defines_rule(&line.text, &name) {
                let number = line.number;
                self.cached_rule = None;
                let Some(file) = self.find_trailing_rule_file(&name)?.filter(RuleFile::has_transitions)
                else {
                    break;
                };
                let spec = file.parse(None).at(number)?;
                return Ok(spec.rule().clone().with_grid_unchecked(rule.grid()));
            }
            skipped += 1;
        }
        Ok(rule)
    }

    /// Fails if the current line starts a `@RULE` for a record that has been passed on with another rule.
    pub(crate) fn reject_late_rule_file(&mut self, text: &str) -> Result<(), ReadError> {
        let line = self.lines.number();
        let Some(name) = self.redefinable_name().filter(|name| defines_rule(text, name)).map(str::to_owned)
        else {
            return Ok(());
        };
        self.lines.step_back();
        let file = self.find_trailing_rule_file(&name)?;
        self.lines.next()?;
        if !file.is_some_and(|file| file.has_transitions()) {
            return Ok(());
        }
        let cause = format!(
            "this @RULE arrived after the pattern had been passed on under the usual {}; \
             read the pattern from a file",
            excerpt(&name)
        );
        Err(ReadErrorKind::Syntax(cause).at(line))
    }

    /// Looks ahead, as far as the next RLE header, for a `.rule` file that follows the runs, as Golly allows.
    fn find_trailing_rule_file(&mut self, name: &str) -> Result<Option<RuleFile>, ReadError> {
        let mut file = String::new();
        let mut is_in_file = false;
        self.lines.find_ahead(|line| {
            if is_header(&line.text) {
                return Some(());
            }
            if is_rule_heading(&line.text) {
                is_in_file = defines_rule(&line.text, name);
            }
            if is_in_file {
                file.extend([&line.text, "\n"]);
            }
            None
        })?;
        Ok((!file.is_empty()).then(|| RuleFile::embedded(name, file)))
    }

    /// Builds the pattern: moves the cells to the requested grid, if any, and drops those outside the grid.
    pub(crate) fn finish(&mut self, mut record: RawRecord, rule: Rule) -> Result<Pattern, ReadError> {
        let cells = std::mem::take(&mut record.cells).finish().at(self.lines.number())?;
        self.finish_storage(CellStorage::List(cells), record, rule)
    }

    /// Like [`finish`](Self::finish), but takes the cells from `storage` and not from `record`.
    pub(crate) fn finish_storage(
        &mut self,
        storage: CellStorage,
        record: RawRecord,
        rule: Rule,
    ) -> Result<Pattern, ReadError> {
        let line = self.lines.number();
        let (storage, rule) = match &self.options.rule {
            Some(replacement) if has_history(&rule) && !has_history(replacement) => {
                let replacement = replacement.clone().with_grid_unchecked(rule.grid());
                (self.drop_history(&storage, line)?, replacement)
            }
            _ => (storage, rule),
        };
        let RawRecord { generation, notes: metadata, frame, .. } = record;
        if let CellStorage::Quadtree(tree) = &storage
            && self.can_stay_quadtree(tree, &rule)
        {
            let rule = rule.with_grid(Grid::Infinite).at(line)?;
            return Ok(Pattern { storage, rule, generation, metadata });
        }
        let (mut cells, rule) = place(storage.into_cells().at(line)?, frame, rule, &self.options).at(line)?;
        if !rule.grid().contains_all(&cells) {
            cells = self.crop_to_grid(cells, rule.grid(), line)?;
        }
        Ok(Pattern { storage: CellStorage::List(cells), rule, generation, metadata })
    }

    fn drop_history(&mut self, storage: &CellStorage, line: u64) -> Result<CellStorage, ReadError> {
        if storage.as_list().is_some_and(has_walls) {
            self.warn(line, "the new rule has no walls (state 6), so the pattern may evolve differently");
        }
        without_history(storage).at(line)
    }

    /// Whether the cells need no placing: the grid is the infinite plane, and a 1D pattern is already in row 0.
    fn can_stay_quadtree(&self, tree: &Quadtree, rule: &Rule) -> bool {
        let grid = self.options.grid.unwrap_or(GridSpec::Exactly(rule.grid()));
        grid == GridSpec::Exactly(Grid::Infinite)
            && match rule.tiling() {
                Tiling::Line => {
                    tree.bounds.iter().all(|bounds| bounds.y().bits() == 0 && bounds.height().bits() == 1)
                }
                tiling => tiling != Tiling::Cubic,
            }
    }

    /// Drops the cells that a file puts outside its own flat grid, as Golly and MCell do. On any other grid such
    /// cells are an error.
    fn crop_to_grid(&mut self, cells: Cells, grid: Grid, line: u64) -> Result<Cells, ReadError> {
        let Some(bounds) = cells.bounds_3d() else { return Ok(cells) };
        let inside = cells.cropped(&grid.bounds_3d_or(&bounds)).at(line)?;
        let lost = format!("{} of {} cells", cells.population() - inside.population(), cells.population());
        if let Grid::Cube { side } = grid {
            let message = format!("{lost} lie outside the {side}x{side}x{side} torus");
            return Err(ReadErrorKind::Syntax(message).at(line));
        }
        let grid = grid.size().map_or("strip".to_owned(), |size| format!("{size} grid"));
        if self.replaces_grid() {
            let [width, height, _] = bounds.map(|side| side.end - side.start);
            return Err(ReadErrorKind::GridTooSmall(format!(
                "the pattern is {width}x{height}, and {lost} lie outside the {grid}"
            ))
            .at(line));
        }
        self.pass_over(line, || format!("{lost}, which lie outside the {grid}"))?;
        self.warn(line, format!("dropped {lost}, which lie outside the {grid}"));
        Ok(inside)
    }
}

/// Rejects a state that the rule does not have. `written` gives the text that the file has for the state.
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
