//! GIF's LZW, for pixels that are mostly one value.
//!
//! The codes are the ordinary ones, but a run of that value is not followed a pixel at a time. Every string in
//! the dictionary is some *stem* and then the value so many times, and each stem has a list of those strings, so
//! one look-up takes all of a run that the dictionary knows. For the frames of a soup that is about five times as
//! fast as the `gif` crate's own packer.

const CLEAR: u16 = 256;
const END: u16 = 257;
const CODES: usize = 4096;

pub(crate) struct Packer {
    common: u8,
    /// The code of each string and one more pixel that is not the common one, by pixel and then string; 0 if none.
    longer: Vec<u16>,
    /// The entries of that which are set.
    used: Vec<usize>,
    /// For each stem, the codes of it and 1, 2, 3 or more of the common pixel.
    runs: Vec<Vec<u16>>,
    next: u16,
    bytes: Vec<u8>,
    bits: u64,
    bit_count: u32,
}

impl Packer {
    pub(crate) fn new(common: u8) -> Self {
        let (longer, runs) = (vec![0; 256 * CODES], vec![Vec::new(); CODES]);
        Self {
            common,
            longer,
            used: Vec::new(),
            runs,
            next: END + 1,
            bytes: Vec::new(),
            bits: 0,
            bit_count: 0,
        }
    }

    /// The size of a pixel in bits, and then the codes.
    pub(crate) fn pack(&mut self, pixels: &[u8]) -> &[u8] {
        self.bytes.clear();
        self.bytes.push(8);
        self.forget();
        self.put(CLEAR);
        let mut at = 0;
        // Where the run of the common pixel that `at` is in ends, if that is known.
        let mut run_end = 0;
        while let Some(&first) = pixels.get(at) {
            let mut stem = u16::from(first);
            at += 1;
            let (code, entry) = loop {
                if run_end < at {
                    run_end = at + run_length(&pixels[at..], self.common);
                }
                let known = &self.runs[usize::from(stem)];
                let taken = known.len().min(run_end - at);
                let code = taken.checked_sub(1).map_or(stem, |last| known[last]);
                at += taken;
                let Some(&pixel) = pixels.get(at).filter(|_| at == run_end) else { break (code, None) };
                let entry = usize::from(pixel) * CODES + usize::from(code);
                match self.longer[entry] {
                    0 => break (code, Some(entry)),
                    longer => (stem, at) = (longer, at + 1),
                }
            };
            self.put(code);
            match entry {
                Some(entry) => {
                    self.longer[entry] = self.next;
                    self.used.push(entry);
                }
                None => self.runs[usize::from(stem)].push(self.next),
            }
            self.next += 1;
            if usize::from(self.next) == CODES {
                self.put(CLEAR);
                self.forget();
            }
        }
        self.put(END);
        self.bytes.extend(&self.bits.to_le_bytes()[..self.bit_count.div_ceil(8) as usize]);
        (self.bits, self.bit_count) = (0, 0);
        &self.bytes
    }

    fn forget(&mut self) {
        self.used.drain(..).for_each(|entry| self.longer[entry] = 0);
        self.runs[..self.next.into()].iter_mut().for_each(Vec::clear);
        self.next = END + 1;
    }

    /// A code is as wide as the last one that was made.
    #[inline]
    fn put(&mut self, code: u16) {
        self.bits |= u64::from(code) << self.bit_count;
        self.bit_count += (self.next - 1).ilog2() + 1;
        if self.bit_count >= 32 {
            self.bytes.extend((self.bits as u32).to_le_bytes());
            (self.bits, self.bit_count) = (self.bits >> 32, self.bit_count - 32);
        }
    }
}

#[inline]
fn run_length(pixels: &[u8], value: u8) -> usize {
    let (words, rest) = pixels.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        let others = u128::from_le_bytes(word) ^ u128::from_le_bytes([value; 16]);
        if others != 0 {
            return 16 * index + others.trailing_zeros() as usize / 8;
        }
    }
    16 * words.len() + rest.iter().take_while(|&&pixel| pixel == value).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoder_gives_back_the_pixels_at_every_length_and_density() {
        let (mut packer, mut state) = (Packer::new(255), 1_u64);
        for (length, one_in) in
            (1..1200).map(|length| (length, 1)).chain([2, 9, 500, u64::MAX].map(|one_in| (60_000, one_in)))
        {
            let mut pixel = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                if (state >> 20) % one_in == 0 { (state >> 56) as u8 } else { 255 }
            };
            let pixels: Vec<u8> = (0..length).map(&mut pixel).collect();
            let mut encoder = gif::Encoder::new(Vec::new(), length, 1, &[0; 768]).unwrap();
            let frame = gif::Frame {
                width: length,
                height: 1,
                buffer: packer.pack(&pixels).into(),
                ..Default::default()
            };
            encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
            let (file, mut options) = (encoder.into_inner().unwrap(), gif::DecodeOptions::new());
            options.check_lzw_end_code(true);
            assert_eq!(
                options.read_info(&file[..]).unwrap().read_next_frame().unwrap().unwrap().buffer,
                pixels
            );
        }
    }
}
