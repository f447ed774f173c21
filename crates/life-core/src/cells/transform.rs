//! Rotates and reflects cells a word at a time.
//!
//! Each of the eight square transforms is an optional transpose followed by optional flips. The transpose works on
//! blocks of 64x64 bits, one bit plane at a time, and a flip reverses the bits of each word. Peak memory is about
//! three word lists: the input, the transformed words, and the output after it is moved into position.

use super::{Builder, Cells, Word, low_bits};
use crate::geometry::{Point, Transform};
use crate::limits::{LimitError, MAX_WORDS};

impl Cells {
    /// Applies one of the eight square transforms to every layer, perhaps with a flip of z, and then adds `offset`.
    pub(crate) fn transformed(&self, transform: Transform, offset: Point) -> Result<Self, LimitError> {
        let mut words =
            if transform.swaps_axes() { transpose_words(&self.words)? } else { self.words.clone() };
        for word in &mut words {
            if transform.reverses_x() {
                // The cell in the last bit becomes the first cell of the word.
                word.x = -(word.x + 63);
                word.bits = word.bits.reverse_bits();
            }
            if transform.reverses_y() {
                word.y = -word.y;
            }
            if transform.reverses_z() {
                word.z = -word.z;
            }
        }
        // `Word::key` needs aligned words, and flipped words are not aligned until the builder splits them.
        words.sort_unstable_by_key(|word| (word.z, word.y, word.x, word.plane));
        let mut builder = Builder::with_capacity(words.len());
        builder.put_words(&words, offset);
        builder.finish()
    }
}

/// Swaps x and y. The input is in reading order, and the output is not.
fn transpose_words(words: &[Word]) -> Result<Vec<Word>, LimitError> {
    let mut transposed = Vec::with_capacity(words.len());
    let mut band = Vec::new();
    // A band is the 64 rows of one layer that become one column of words.
    for band_words in words.chunk_by(|a, b| a.z == b.z && a.y >> 6 == b.y >> 6) {
        band.clear();
        band.extend_from_slice(band_words);
        band.sort_unstable_by_key(|word| (word.x, word.plane));
        for block_words in band.chunk_by(|a, b| a.x == b.x && a.plane == b.plane) {
            let mut block = [0; 64];
            for word in block_words {
                block[(word.y & 63) as usize] = word.bits;
            }
            transpose_block(&mut block);
            let first = block_words[0];
            for (y, bits) in (first.x..).zip(block) {
                if bits != 0 {
                    transposed.push(Word { x: first.y & !63, y, bits, ..first });
                }
            }
            if transposed.len() > MAX_WORDS {
                return Err(LimitError::Cells);
            }
        }
    }
    Ok(transposed)
}

/// Transposes a 64x64 bit matrix in which bit `x` of `rows[y]` is cell (x, y).
///
/// The first round swaps the top-right and bottom-left quarters of the matrix. Each later round does the same within
/// every square of half the previous size.
fn transpose_block(rows: &mut [u64; 64]) {
    let mut half = 32;
    // Selects the left half of every square of this round.
    let mut left_columns = low_bits(32);
    while half > 0 {
        for square_rows in rows.chunks_exact_mut(2 * half) {
            let (top, bottom) = square_rows.split_at_mut(half);
            for (upper, lower) in top.iter_mut().zip(bottom) {
                let difference = ((*upper >> half) ^ *lower) & left_columns;
                *upper ^= difference << half;
                *lower ^= difference;
            }
        }
        half /= 2;
        left_columns ^= left_columns << half;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::config;

    proptest! {
        #![proptest_config(config(30))]

        #[test]
        fn transforming_words_agrees_with_transforming_cells(
            states in prop::collection::btree_map([-70_i64..140, -70_i64..140, -1_i64..2], any::<u8>(), 0..2000),
            offset in [-70_i64..70, -70_i64..70, -3_i64..3],
            along_z in prop::sample::select(&[Transform::IDENTITY, Transform::FLIP_Z][..]),
        ) {
            let cells = Cells::from_states(states.iter().map(|(&point, &state)| (point.into(), state))).unwrap();
            for transform in Transform::SQUARE_ORIENTATIONS.map(|planar| planar.compose(along_z)) {
                let images = cells.states().map(|(point, state)| (transform.apply(point).plus(offset.into()), state));
                prop_assert!(cells.transformed(transform, offset.into()) == Cells::from_states(images));
            }
        }
    }
}
