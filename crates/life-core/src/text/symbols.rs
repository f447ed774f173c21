//! Symbols: the characters of a text as a reader sees them.

/// Joins two emoji into one.
const ZERO_WIDTH_JOINER: char = '\u{200d}';

/// Splits text into characters, but keeps an emoji together with its modifiers.
pub(crate) fn symbols(mut text: &str) -> impl Iterator<Item = &str> {
    let is_modifier = |c| matches!(c, '\u{fe0e}' | '\u{fe0f}' | '🏻'..='🏿' | '\u{20e3}' | ZERO_WIDTH_JOINER);
    std::iter::from_fn(move || {
        let mut characters = text.char_indices();
        let (_, mut previous) = characters.next()?;
        let next = characters.find(|&(_, character)| {
            std::mem::replace(&mut previous, character) != ZERO_WIDTH_JOINER && !is_modifier(character)
        });
        let (symbol, rest) = text.split_at(next.map_or(text.len(), |(offset, _)| offset));
        text = rest;
        Some(symbol)
    })
}
