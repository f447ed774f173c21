//! An LZW encoder for GIF that is fast when most pixels have one value, the *common* pixel.
//!
//! The output is ordinary LZW, but a run of the common pixel is not matched one pixel at a time. Every string in
//! the dictionary is a *stem* followed by zero or more common pixels, where a stem is a single pixel or a string
//! that ends in another pixel. Each stem has a list of its strings by run length, so one look-up matches as much
//! of a run as the dictionary holds. On 500 frames of a 512x512 soup this is over ten times as fast as the encoder of
//! the `gif` crate, which would make the whole GIF take three and a half times as long.

/// Codes 0 to 255 stand for single pixels.
const BITS_PER_PIXEL: u8 = 8;
/// Tells the decoder to reset its dictionary.
const CLEAR_CODE: u16 = 256;
/// Marks the end of the image.
const END_CODE: u16 = 257;
const FIRST_FREE_CODE: u16 = END_CODE + 1;
/// GIF limits codes to 12 bits.
const MAX_CODES: usize = 4096;

/// An LZW encoder whose tables are reused from one frame to the next.
pub(super) struct LzwEncoder {
    common_pixel: u8,
    /// At `pixel * MAX_CODES + code`: the code of that string followed by that pixel, or 0 if there is none.
    /// Not used for the common pixel.
    extensions: Vec<u16>,
    /// The indices of the nonzero entries of `extensions`, so that a reset need not clear the whole table.
    used_extensions: Vec<usize>,
    /// `run_codes[stem][n]` is the code of the stem followed by `n + 1` common pixels.
    run_codes: Vec<Vec<u16>>,
    next_code: u16,
    output: Vec<u8>,
    /// Bits that are not yet in `output`, starting from the lowest.
    pending_bits: u64,
    pending_bit_count: u32,
}

impl LzwEncoder {
    pub(super) fn new(common_pixel: u8) -> Self {
        Self {
            common_pixel,
            extensions: vec![0; 256 * MAX_CODES],
            used_extensions: Vec::new(),
            run_codes: vec![Vec::new(); MAX_CODES],
            next_code: FIRST_FREE_CODE,
            output: Vec::new(),
            pending_bits: 0,
            pending_bit_count: 0,
        }
    }

    /// Returns the image data of one GIF frame: a byte with the bits per pixel, and then the codes.
    pub(super) fn encode(&mut self, pixels: &[u8]) -> &[u8] {
        self.output.clear();
        self.output.push(BITS_PER_PIXEL);
        self.reset_dictionary();
        self.write_code(CLEAR_CODE);
        let mut position = 0;
        // The end of the latest run of common pixels, remembered so that no run is scanned twice.
        let mut run_end = 0;
        while let Some(&first_pixel) = pixels.get(position) {
            let mut stem = u16::from(first_pixel);
            position += 1;
            // Find the longest string in the dictionary that matches here. `free_extension` is the entry for that
            // string plus the next pixel, or `None` if the next pixel is the common one or the image has ended.
            let (code, free_extension) = loop {
                if run_end < position {
                    run_end = position + run_length(&pixels[position..], self.common_pixel);
                }
                let run_codes = &self.run_codes[usize::from(stem)];
                let matched = run_codes.len().min(run_end - position);
                let code = if matched == 0 { stem } else { run_codes[matched - 1] };
                position += matched;
                let pixel = match pixels.get(position) {
                    Some(&pixel) if position == run_end => pixel,
                    _ => break (code, None),
                };
                let extension = usize::from(pixel) * MAX_CODES + usize::from(code);
                match self.extensions[extension] {
                    0 => break (code, Some(extension)),
                    longer_code => {
                        stem = longer_code;
                        position += 1;
                    }
                }
            };
            self.write_code(code);
            match free_extension {
                Some(extension) => {
                    self.extensions[extension] = self.next_code;
                    self.used_extensions.push(extension);
                }
                None => self.run_codes[usize::from(stem)].push(self.next_code),
            }
            self.next_code += 1;
            if usize::from(self.next_code) == MAX_CODES {
                self.write_code(CLEAR_CODE);
                self.reset_dictionary();
            }
        }
        self.write_code(END_CODE);
        self.flush_bits();
        &self.output
    }

    fn reset_dictionary(&mut self) {
        for extension in self.used_extensions.drain(..) {
            self.extensions[extension] = 0;
        }
        self.run_codes[..self.next_code.into()].iter_mut().for_each(Vec::clear);
        self.next_code = FIRST_FREE_CODE;
    }

    /// Writes a code with as many bits as the newest code in the dictionary needs.
    #[inline]
    fn write_code(&mut self, code: u16) {
        self.pending_bits |= u64::from(code) << self.pending_bit_count;
        self.pending_bit_count += (self.next_code - 1).ilog2() + 1;
        if self.pending_bit_count >= u32::BITS {
            self.output.extend((self.pending_bits as u32).to_le_bytes());
            self.pending_bits >>= u32::BITS;
            self.pending_bit_count -= u32::BITS;
        }
    }

    /// Writes the pending bits, padded with zeros to a whole byte.
    fn flush_bits(&mut self) {
        let byte_count = self.pending_bit_count.div_ceil(8) as usize;
        self.output.extend(&self.pending_bits.to_le_bytes()[..byte_count]);
        self.pending_bits = 0;
        self.pending_bit_count = 0;
    }
}

/// The number of pixels at the start of `pixels` that equal `value`. Compares 16 pixels at a time.
#[inline]
fn run_length(pixels: &[u8], value: u8) -> usize {
    const CHUNK: usize = size_of::<u128>();
    let (chunks, rest) = pixels.as_chunks();
    for (index, &chunk) in chunks.iter().enumerate() {
        let differences = u128::from_le_bytes(chunk) ^ u128::from_le_bytes([value; CHUNK]);
        if differences != 0 {
            return CHUNK * index + differences.trailing_zeros() as usize / 8;
        }
    }
    CHUNK * chunks.len() + rest.iter().take_while(|&&pixel| pixel == value).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMON_PIXEL: u8 = 255;
    /// The multiplier of Knuth's 64-bit linear congruential generator.
    const LCG_MULTIPLIER: u64 = 6_364_136_223_846_793_005;

    /// Pixels of which about one in `one_in` is random, and the rest are the common pixel.
    fn random_pixels(length: u16, one_in: u64, state: &mut u64) -> Vec<u8> {
        let next_pixel = |_| {
            *state = state.wrapping_mul(LCG_MULTIPLIER).wrapping_add(1);
            if (*state >> 20).is_multiple_of(one_in) { (*state >> 56) as u8 } else { COMMON_PIXEL }
        };
        (0..length).map(next_pixel).collect()
    }

    /// Wraps LZW data in a GIF of one row, and decodes it with the `gif` crate.
    fn decode(data: &[u8], width: u16) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[0; 3 * 256]).unwrap();
        let frame = gif::Frame { width, height: 1, buffer: data.into(), ..Default::default() };
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.check_lzw_end_code(true);
        let mut decoder = options.read_info(&file[..]).unwrap();
        decoder.read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn pixels_round_trip_at_many_lengths_and_densities() {
        let mut encoder = LzwEncoder::new(COMMON_PIXEL);
        let mut state = 1;
        let short_and_dense = (1..1200).map(|length| (length, 1));
        let long_and_sparse = [2, 9, 500, u64::MAX].map(|one_in| (60_000, one_in));
        for (length, one_in) in short_and_dense.chain(long_and_sparse) {
            let pixels = random_pixels(length, one_in, &mut state);
            assert_eq!(decode(encoder.encode(&pixels), length), pixels);
        }
    }
}
