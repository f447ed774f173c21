//! The names of well-known objects in Conway's Life, which are listed in `names.txt`, and of the built-in
//! objects on triangles, pentagons and cubes, which are listed in `built_in_names.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::name_key;

static NAME_BY_APGCODE: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| common_names().chain(built_ins().map(|[apgcode, name, _]| (apgcode, name))).collect());

/// Keyed by the [`name_key`] of every name of an object.
static APGCODE_BY_NAME: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let in_life = entries().flat_map(|(apgcode, names)| names.map(move |name| (name_key(name), apgcode)));
    in_life.chain(built_ins().map(|[apgcode, name, _]| (name_key(name), apgcode))).collect()
});

/// Each canonical apgcode with its names, of which the usual one comes first.
fn entries() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(" = ")).map(|(apgcode, names)| (apgcode, names.split(" | ")))
}

/// The code, name and rule of each built-in object on triangles, pentagons and cubes.
pub(super) fn built_ins() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("built_in_names.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| Vec::from_iter(line.split(' ')).try_into().ok())
}

/// The rule in which the object with this apgcode got its name.
pub(crate) fn home_rule(apgcode: &str) -> &'static str {
    built_ins().find(|[code, ..]| *code == apgcode).map_or("B3/S23", |[.., rule]| rule)
}

/// Each canonical apgcode of Life with its usual name.
pub(crate) fn common_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    entries().filter_map(|(apgcode, mut names)| Some((apgcode, names.next()?)))
}

/// The name of the object with this apgcode, if it is well known in Conway's Life, or is a built-in object on
/// triangles, pentagons or cubes.
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    NAME_BY_APGCODE.get(apgcode).copied()
}

/// The canonical apgcode of the object that has this [name](common_name).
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
        let text = concat!(include_str!("names.txt"), include_str!("built_in_names.txt"));
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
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
