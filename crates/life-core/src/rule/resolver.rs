//! Decides which rule a name means. The first of these that defines it wins:
//!
//! 1. a `.rule` file within the pattern's own record;
//! 2. a file that came with the input, as in a zip archive;
//! 3. the name itself, if it is a rulestring;
//! 4. a file from the [`RuleSource`];
//! 5. a built-in name.
//!
//! Only the first can give `Life` another meaning. A file with no transitions only adds its colours.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::Arc;

use super::file::{self, defines_rule, has_transitions};
use super::names::lifeviewer::meaning_in_rle;
use super::spec::{RuleSpec, is_name, parse_body, split_suffix};
use super::{Rule, RuleError, RuleFamily};
use crate::text::printable;

const LIFE: &str = "Life";

/// A `.rule`, `.table` or `.tree` file that has been read but not parsed.
#[derive(Clone, Debug)]
pub struct RuleFile {
    /// The rule's name. As in Golly, it comes from the file's name and not from its text.
    pub name: String,
    /// What messages call the file.
    pub origin: String,
    /// The contents.
    pub text: String,
}

impl RuleFile {
    /// A file that is part of a pattern's record.
    pub(crate) fn embedded(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), origin: "the rule in this record".into(), text }
    }

    /// Whether the file defines a rule, and not only its colours or icons.
    pub(crate) fn has_transitions(&self) -> bool {
        has_transitions(&self.text)
    }

    /// The file's rule, on the grid of a suffix such as `T64,64`.
    pub fn parse(&self, grid_suffix: Option<&str>) -> Result<RuleSpec, RuleError> {
        if !self.has_transitions()
            && let Ok((built_in, note)) = parse_body(&self.name)
        {
            return RuleSpec::new(file::with_colours(built_in, &self.text), grid_suffix, note);
        }
        RuleSpec::new(file::parse(&self.name, &self.origin, &self.text)?, grid_suffix, None)
    }
}

/// A place that has rule files, such as a list of folders.
pub trait RuleSource: Debug + Send + Sync {
    /// The files for the rule `name`, the preferred one first. `is_built_in` says that the name has a meaning
    /// without them. A name never holds a separator of paths.
    fn files<'a>(
        &'a self,
        name: &'a str,
        is_built_in: bool,
    ) -> Box<dyn Iterator<Item = Result<RuleFile, RuleError>> + 'a>;
}

impl RuleSpec {
    /// Like parsing `text`, but a name other than `Life` means a file of `source` if that has one.
    ///
    /// `text` may come from an untrusted pattern file, so it is never treated as a path.
    pub fn resolve(text: &str, source: &dyn RuleSource) -> Result<Self, RuleError> {
        let (name, grid_suffix) = split_suffix(text.trim());
        let built_in = text.parse::<Self>();
        let is_rulestring = built_in.is_ok() && !is_name(name);
        if is_rulestring || name == LIFE || name.contains(['/', '\\', ':']) {
            return built_in;
        }
        // The name is parsed alone, so that a mistake in the grid suffix does not make it unknown.
        let is_built_in = name.parse::<Self>().is_ok();
        // The first file that has only colours, which go to the rule that is found after it.
        let mut colours = None;
        for file in source.files(name, is_built_in) {
            let mut file = file?;
            if !file.has_transitions() {
                colours.get_or_insert(file);
                continue;
            }
            if let Some(colours) = colours {
                file.text.extend(["\n@RULE\n", &colours.text]);
            }
            let note = format!("the rule {name} is read from {}, and is not the built-in one", file.origin);
            return Ok(Self { note: is_built_in.then(|| printable(&note)), ..file.parse(grid_suffix)? });
        }
        colours.map_or(built_in, |file| file.parse(grid_suffix))
    }
}

/// The rule files that the records of one input can name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resolver {
    /// The files that came with the input, by their names.
    pub(crate) bundled: Arc<HashMap<String, RuleFile>>,
    pub(crate) source: Option<Arc<dyn RuleSource>>,
}

impl Resolver {
    /// Like [`resolve`](Self::resolve), but a name that no file defines means what it does in LifeViewer.
    pub(crate) fn resolve_in_rle(&self, name: &str, embedded: &str) -> Result<RuleSpec, RuleError> {
        let spec = self.resolve(name, embedded);
        let is_built_in = match &spec {
            Ok(spec) => is_name(name) && spec.rule().family_kind() != RuleFamily::RuleFile,
            Err(error) => matches!(error, RuleError::Unknown { .. }),
        };
        is_built_in.then(|| meaning_in_rle(name)).flatten().map_or(spec, str::parse)
    }

    /// The rule of a record that names `name`, and whose header has the file `embedded`, which may be empty.
    pub(crate) fn resolve(&self, name: &str, embedded: &str) -> Result<RuleSpec, RuleError> {
        if defines_rule(embedded, name) {
            return RuleFile::embedded(name, embedded.to_owned()).parse(None);
        }
        match (self.bundled.get(name), &self.source) {
            (Some(file), _) if name != LIFE && file.has_transitions() => file.parse(None),
            (_, Some(source)) => RuleSpec::resolve(name, &**source),
            (_, None) => name.parse(),
        }
    }
}

/// Whether a `@RULE` after a record's runs wins over `rule`, which is what `name` has been resolved as.
pub(crate) fn is_redefinable(name: &str, rule: &Rule) -> bool {
    name != LIFE && is_name(name) || rule.family_kind() == RuleFamily::RuleFile
}
