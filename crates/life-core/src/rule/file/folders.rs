//! Finds the file that a rule's name stands for.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::rule::{RuleError, RuleSpec, is_name, split_suffix};

const LARGEST_FILE: u64 = 1 << 26;

/// The folders to look in, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFolders(pub(crate) Vec<PathBuf>);

impl RuleFolders {
    /// A spelling comes first, then a file of exactly that name, then a known name. `Life` is always Life.
    ///
    /// The text may come from a pattern, so it is never taken for a path.
    pub(crate) fn choose(&self, text: &str) -> Result<RuleSpec, RuleError> {
        let ((name, suffix), plain) = (split_suffix(text.trim()), text.parse::<RuleSpec>());
        if name.contains(['/', '\\', ':']) || name == "Life" || plain.is_ok() && !is_name(name) {
            return plain;
        }
        // Golly's own file says the same as the built-in rule, and output should not depend on whether it is installed.
        let is_golly =
            |folder: &Path| folder.ends_with("share/golly/Rules") || folder.starts_with("/Applications");
        let mut files = self
            .0
            .iter()
            .filter(|folder| name != super::BUILT_IN || !is_golly(folder))
            .map(|folder| folder.join(format!("{name}.rule")));
        files.find(|file| file.is_file()).map_or(plain, |file| Self::load(&file, suffix))
    }

    /// The rule in a file, which is called by the file's name.
    pub(crate) fn load(file: &Path, suffix: Option<&str>) -> Result<RuleSpec, RuleError> {
        let (origin, mut bytes) = (file.display().to_string(), Vec::new());
        let unreadable = |why: String| RuleError::File { file: origin.clone(), line: 1, why };
        File::open(file)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(error.to_string()))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(unreadable("the limit for a rule file is 64 MiB".into()));
        }
        let units =
            |unit: fn([u8; 2]) -> u16| bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>();
        let text = match bytes[..] {
            [0xff, 0xfe, ..] => String::from_utf16_lossy(&units(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => String::from_utf16_lossy(&units(u16::from_be_bytes)),
            _ => String::from_utf8_lossy(&bytes).into_owned(),
        };
        let text = text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        RuleSpec::of_file(&file.file_stem().unwrap_or_default().to_string_lossy(), suffix, &origin, &text)
    }
}
