//! The built-in pattern library: the `.rle` files in this crate's folder, embedded at compile time.

/// The name and RLE text of each file, as listed by `build.rs`.
static PATTERNS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/patterns.rs"));

/// The name and the RLE text of every pattern, in alphabetical order.
///
/// ```
/// assert!(life_patterns::all().any(|(name, rle)| name == "glider" && rle.ends_with("bo$2bo$3o!\n")));
/// ```
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    PATTERNS.iter().copied()
}
