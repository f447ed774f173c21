//! Finds and loads the `.rule` file that a rule name refers to.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::has_transitions;
use crate::rule::{RuleError, RuleSpec, is_name, split_suffix};
use crate::text::printable;

/// The extensions of rule files, in the order in which they are tried in each folder.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Limit on the size of a `.rule` file (64 MiB), which is read into memory whole.
const MAX_FILE_BYTES: u64 = 1 << 26;

/// The folders that are searched for `.rule` files. Each group is searched in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFolders {
    /// Folders whose files take precedence over built-in rule names.
    pub(crate) primary: Vec<PathBuf>,
    /// Folders that are searched only for a rule that is not built in.
    pub(crate) fallback: Vec<PathBuf>,
}

impl RuleFolders {
    /// Resolves `text` as the first of these that matches: a rulestring, a file in a primary folder, a
    /// built-in name, a file in a fallback folder. `Life` always means B3/S23.
    ///
    /// `text` may come from an untrusted pattern file, so it is never treated as a path.
    pub(crate) fn choose(&self, text: &str) -> Result<RuleSpec, RuleError> {
        let (name, grid_suffix) = split_suffix(text.trim());
        let built_in = text.parse::<RuleSpec>();
        let is_rulestring = built_in.is_ok() && !is_name(name);
        if is_rulestring || name == "Life" || name.contains(['/', '\\', ':']) {
            return built_in;
        }
        // The name is parsed alone, so that a mistake in the grid suffix does not make it unknown.
        let is_built_in = name.parse::<RuleSpec>().is_ok();
        let fallback = if is_built_in { &[][..] } else { &self.fallback };
        // The first file that has only colours, which go to the rule that is found after it.
        let mut colours: Option<RuleFile> = None;
        for path in find_files(self.primary.iter().chain(fallback), name) {
            let mut file = RuleFile::read(&path)?;
            if !has_transitions(&file.text) {
                colours.get_or_insert(file);
                continue;
            }
            if let Some(colours) = colours {
                file.text.extend(["\n@RULE\n", &colours.text]);
            }
            let note = is_built_in.then(|| {
                printable(&format!(
                    "the rule {name} is read from {}, and is not the built-in one",
                    file.origin
                ))
            });
            return Ok(RuleSpec { note, ..file.parse(grid_suffix)? });
        }
        colours.map_or(built_in, |file| file.parse(grid_suffix))
    }

    /// Loads a `.rule`, `.table` or `.tree` file.
    pub(crate) fn load(file: &Path, grid_suffix: Option<&str>) -> Result<RuleSpec, RuleError> {
        RuleFile::read(file)?.parse(grid_suffix)
    }
}

/// A rule file that has been read but not parsed.
struct RuleFile {
    /// As in Golly, the rule takes its name from the file name.
    name: String,
    /// The path, for messages.
    origin: String,
    text: String,
}

impl RuleFile {
    fn read(path: &Path) -> Result<Self, RuleError> {
        let origin = path.display().to_string();
        let text = read_text(path).map_err(|error| RuleError::File {
            file: printable(&origin),
            line: 1,
            why: error.to_string(),
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, origin, text })
    }

    fn parse(&self, grid_suffix: Option<&str>) -> Result<RuleSpec, RuleError> {
        RuleSpec::from_rule_file(&self.name, grid_suffix, &self.origin, &self.text)
    }
}

/// The files in `folders` that are named after a rule.
fn find_files<'a>(
    folders: impl Iterator<Item = &'a PathBuf>,
    rule_name: &str,
) -> impl Iterator<Item = PathBuf> {
    folders
        .flat_map(move |folder| EXTENSIONS.map(|extension| folder.join(format!("{rule_name}.{extension}"))))
        .filter(|file| file.is_file())
}

/// Reads a UTF-8 or UTF-16 file, and converts its line endings to LF.
fn read_text(file: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("the limit for a rule file is 64 MiB"));
    }
    let mut utf8 = Vec::new();
    DecodeReaderBytesBuilder::new().strip_bom(true).build(&bytes[..]).read_to_end(&mut utf8)?;
    Ok(String::from_utf8_lossy(&utf8).replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use std::{env, fs, process};

    use super::*;

    /// A rule table that its five states tell apart from the built-in rules in these tests.
    const TABLE: &str =
        "@TABLE\r\nn_states:5\r\nneighborhood:vonNeumann\r\nsymmetries:none\r\n0,1,0,0,0,4\r\n";

    fn folder_with(test: &str, names: &[&str], contents: &[u8]) -> PathBuf {
        let folder = env::temp_dir().join(format!("life-core-{test}-{}", process::id()));
        fs::create_dir_all(&folder).unwrap();
        for name in names {
            fs::write(folder.join(format!("{name}.rule")), contents).unwrap();
        }
        folder
    }

    #[test]
    fn only_primary_folders_override_built_in_names() {
        let built_in = ["BriansBrain", "StarWars", "Caterpillars", "WireWorld", "LifeHistory", "Life"];
        let folder = folder_with("precedence", &[&built_in[..], &["Private"]].concat(), TABLE.as_bytes());
        let fallback = RuleFolders { primary: Vec::new(), fallback: vec![folder.clone()] };
        for name in built_in {
            assert_eq!(fallback.choose(name).unwrap(), name.parse().unwrap());
        }
        assert_eq!(fallback.choose("Private:T8,8").unwrap().rule().states(), 5);

        let primary = RuleFolders { primary: vec![folder.clone()], fallback: Vec::new() };
        assert_eq!(primary.choose("BriansBrain").unwrap().rule().states(), 5);
        assert_eq!(primary.choose("Life").unwrap().rule().states(), 2);
        fs::remove_dir_all(folder).unwrap();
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
            let folder = folder_with("encodings", &["Private"], &bytes);
            assert_eq!(RuleFolders::load(&folder.join("Private.rule"), None).unwrap().rule().states(), 5);
            fs::remove_dir_all(folder).unwrap();
        }
    }
}
