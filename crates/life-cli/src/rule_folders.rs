//! Finds the `.rule` files of a name in the folders that the tools search.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use life_core::format::{ReadErrorKind, read_rule_text};
use life_core::{RuleError, RuleFile, RuleSource, RuleSpec};

use crate::lookup::search_path;

/// The extensions of rule files, in the order in which they are tried in each folder.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

const GOLLY_USER_RULES: [&str; 3] =
    [".golly/Rules", "Library/Application Support/Golly/Rules", "AppData/Roaming/Golly/Rules"];
const GOLLY_INSTALLED_RULES: [&str; 4] = [
    "/usr/local/share/golly/Rules",
    "/usr/share/golly/Rules",
    "/opt/homebrew/share/golly/Rules",
    "/Applications/Golly/Rules",
];

/// Each group is searched in order.
#[derive(Debug)]
pub(crate) struct RuleFolders {
    primary: Vec<PathBuf>,
    /// Folders that are searched only for a name that is not built in, so that installing Golly changes no result.
    fallback: Vec<PathBuf>,
}

impl RuleFolders {
    /// The folders of `patterns`, then the search path, and then Golly's folders.
    pub(crate) fn beside(patterns: &[PathBuf]) -> Self {
        let own = patterns.iter().filter_map(|pattern| pattern.parent()).map(Path::to_owned);
        let user = env::home_dir().into_iter().flat_map(|home| GOLLY_USER_RULES.map(|path| home.join(path)));
        let primary = own.chain(search_path()).chain(user).collect();
        Self { primary, fallback: GOLLY_INSTALLED_RULES.map(PathBuf::from).into() }
    }

    /// Resolves a rule that the user typed: a rulestring, a name, or the path of a rule file.
    pub(crate) fn choose(&self, text: &str) -> Result<RuleSpec, RuleError> {
        let (path, grid_suffix) = RuleSpec::split(text);
        match path.rsplit_once('.') {
            Some((_, end)) if EXTENSIONS.contains(&&*end.to_ascii_lowercase()) => {
                read(path.as_ref())?.parse(grid_suffix)
            }
            _ => RuleSpec::resolve(text, self),
        }
    }
}

impl RuleSource for RuleFolders {
    fn files<'a>(
        &'a self,
        name: &'a str,
        is_built_in: bool,
    ) -> Box<dyn Iterator<Item = Result<RuleFile, RuleError>> + 'a> {
        let folders = self.primary.iter().chain(self.fallback.iter().filter(move |_| !is_built_in));
        let paths =
            folders.flat_map(move |folder| EXTENSIONS.map(|end| folder.join(format!("{name}.{end}"))));
        Box::new(paths.filter(|path| path.is_file()).map(|path| read(&path)))
    }
}

fn read(path: &Path) -> Result<RuleFile, RuleError> {
    let origin = path.display().to_string();
    let file = File::open(path).map_err(|error| ReadErrorKind::from(error).into());
    let text = file.and_then(read_rule_text).map_err(|error| {
        RuleError::in_file(&origin, error.location.line.unwrap_or(1) as usize, error.kind.to_string())
    })?;
    Ok(RuleFile { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), origin, text })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// A rule table that its five states tell apart from the built-in rules in these tests.
    const TABLE: &str =
        "@TABLE\r\nn_states:5\r\nneighborhood:vonNeumann\r\nsymmetries:none\r\n0,1,0,0,0,4\r\n";

    #[test]
    fn the_rules_that_come_with_golly_override_no_built_in_name() {
        let built_in = ["BriansBrain", "StarWars", "Caterpillars", "WireWorld", "LifeHistory", "Life"];
        let folder = tempfile::tempdir().unwrap();
        for name in built_in.into_iter().chain(["Private"]) {
            fs::write(folder.path().join(format!("{name}.rule")), TABLE).unwrap();
        }
        let fallback = RuleFolders { primary: Vec::new(), fallback: vec![folder.path().into()] };
        for name in built_in {
            assert_eq!(fallback.choose(name).unwrap(), name.parse().unwrap());
        }
        assert_eq!(fallback.choose("Private:T8,8").unwrap().rule().states(), 5);

        let primary = RuleFolders { primary: fallback.fallback, fallback: Vec::new() };
        assert_eq!(primary.choose("BriansBrain").unwrap().rule().states(), 5);
        assert_eq!(primary.choose("Life").unwrap().rule().states(), 2);
    }

    #[test]
    fn rule_files_may_be_utf16_or_have_latin1_comments() {
        let with_bom = format!("\u{feff}{TABLE}");
        for bytes in [
            with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [with_bom.as_bytes(), b"# caf\xe9\n"].concat(),
            [TABLE.as_bytes(), b"# caf\xe9\n"].concat(),
        ] {
            let file = tempfile::NamedTempFile::with_prefix("Private").unwrap();
            fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path()).unwrap().parse(None).unwrap().rule().states(), 5);
        }
    }
}
