//! The names of well-known objects in Conway's Life, which are listed in `names.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::name_key;

static NAME_BY_APGCODE: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| common_names().collect());

/// Keyed by the [`name_key`] of every name of an object.
static APGCODE_BY_NAME: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    entries().flat_map(|(apgcode, names)| names.map(move |name| (name_key(name), apgcode))).collect()
});

/// Each canonical apgcode with its names, of which the usual one comes first.
fn entries() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(" = ")).map(|(apgcode, names)| (apgcode, names.split(" | ")))
}

/// Each canonical apgcode with its usual name.
pub(crate) fn common_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    entries().filter_map(|(apgcode, mut names)| Some((apgcode, names.next()?)))
}

/// The name in Conway's Life of the object with this apgcode, if the object is well known.
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    NAME_BY_APGCODE.get(apgcode).copied()
}

/// The canonical apgcode of the object in Conway's Life that has this name, if the object is well known.
///
/// Case, blanks, hyphens and apostrophes do not count, and an object may have several names.
///
/// ```
/// use life_core::apgcode_named;
///
/// assert_eq!(apgcode_named("Long-Boat"), Some("xs7_25ac"));
/// assert_eq!(apgcode_named("lwss"), apgcode_named("lightweight spaceship"));
/// assert_eq!(apgcode_named("acorn"), None);
/// ```
pub fn apgcode_named(name: &str) -> Option<&'static str> {
    APGCODE_BY_NAME.get(&name_key(name)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_an_entry_with_its_own_code() {
        let lines =
            include_str!("names.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        assert_eq!(lines.count(), NAME_BY_APGCODE.len());
    }

    #[test]
    fn no_two_objects_share_a_name() {
        for (apgcode, names) in entries() {
            for name in names {
                assert_eq!(apgcode_named(name), Some(apgcode), "{name}");
            }
        }
    }
}
