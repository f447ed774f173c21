//! From an operand to its bytes.

use std::env;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use life_core::format::is_apgcode;
use life_core::text::{name_key, nearest};

use crate::number::Count;

pub(crate) struct Found {
    /// What to call it in messages.
    pub(crate) name: String,
    pub(crate) bytes: Box<dyn Read>,
    /// A stream may rightly hold no record, and a read from it may wait.
    pub(crate) is_stream: bool,
}

/// The current folder, and those of `$LIFE_PATH`.
fn search_path() -> Vec<PathBuf> {
    [PathBuf::new()]
        .into_iter()
        .chain(env::split_paths(&env::var_os("LIFE_PATH").unwrap_or_default()))
        .collect()
}

/// Where `.rule` files are looked for: there, and then where Golly keeps a user's rules and its own.
pub(crate) fn rule_folders() -> impl Iterator<Item = PathBuf> {
    const IN_HOME: [&str; 3] =
        [".golly/Rules", "Library/Application Support/Golly/Rules", "AppData/Roaming/Golly/Rules"];
    const SHARED: [&str; 4] = [
        "/usr/local/share/golly/Rules",
        "/usr/share/golly/Rules",
        "/opt/homebrew/share/golly/Rules",
        "/Applications/Golly/Rules",
    ];
    let own = env::home_dir().into_iter().flat_map(|home| IN_HOME.map(|folder| home.join(folder)));
    search_path().into_iter().chain(own).chain(SHARED.map(PathBuf::from))
}

/// Tries the current folder, `$LIFE_PATH` and the built-in library, each with and without `.rle`.
pub(crate) fn find(operand: &Path) -> Result<Found> {
    if operand == "-" {
        return Ok(Found { name: "<stdin>".into(), bytes: Box::new(io::stdin()), is_stream: true });
    }
    let name = operand.to_string_lossy().into_owned();
    if name.contains(path::is_separator) {
        return open(operand);
    }

    for folder in search_path() {
        let (exact, longer) = (folder.join(operand), folder.join(operand).with_added_extension("rle"));
        if exact.exists() && !exact.is_dir() {
            return open(&exact);
        }
        // In `life-step acorn > acorn.rle` the shell has made an empty file before we start.
        if longer.metadata().is_ok_and(|about| about.is_file() && about.len() > 0) {
            return open(&longer);
        }
    }

    let stem = name.strip_suffix(".rle").unwrap_or(&name);
    let key = name_key(stem);
    let text = match life_patterns::all().find(|(built_in, _)| name_key(built_in) == key) {
        Some((_, rle)) => rle.to_owned(),
        None if is_apgcode(&name) => name.clone(),
        None if name.parse::<Count>().is_ok() => {
            bail!("{name}: no such file or built-in pattern; a number needs a flag before it, such as -n")
        }
        None if operand.is_dir() => return open(operand),
        None => match &nearest(stem, life_patterns::all().map(|(name, _)| name))[..] {
            [] => bail!("{name}: no such file or built-in pattern; `life-parse --list patterns` names them"),
            names => bail!("{name}: no such file or built-in pattern; did you mean {}?", names.join(" or ")),
        },
    };
    Ok(Found { name, bytes: Box::new(Cursor::new(text)), is_stream: false })
}

fn open(path: &Path) -> Result<Found> {
    let name = path.display().to_string();
    if path.is_dir() {
        bail!("{name}: this is a folder; name the files in it, as in {}", path.join("*.rle").display());
    }
    let file = File::open(path).with_context(|| name.clone())?;
    Ok(Found { name, bytes: Box::new(file), is_stream: !path.is_file() })
}
