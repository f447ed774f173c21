//! Decompresses gzip files, including those with several members or with padding after the last.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;

/// Limit on the decompressed size (2 GiB), because a small file can expand a thousandfold.
const MAX_DECOMPRESSED_BYTES: u64 = 1 << 31;

/// A reader of the decompressed bytes, whose errors say that the problem is in the gzip data.
///
/// flate2's `MultiGzDecoder` does not serve here: it rejects the zero bytes with which tar and tape drives
/// pad a file to a whole block.
pub(super) struct GzipReader<R> {
    /// The decoder of the current member, or `None` after the last member.
    member: Option<GzDecoder<R>>,
    decompressed_bytes: u64,
}

impl<R: BufRead> GzipReader<R> {
    pub(super) fn new(input: R) -> Self {
        Self { member: Some(GzDecoder::new(input)), decompressed_bytes: 0 }
    }

    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            self.member = if has_another_member(member.get_mut())? {
                self.member.take().map(|finished| GzDecoder::new(finished.into_inner()))
            } else {
                None
            };
        }
        Ok(0)
    }
}

/// Whether a member follows the one that just ended. Zero padding is consumed, and must end the input.
fn has_another_member(input: &mut impl BufRead) -> io::Result<bool> {
    match input.fill_buf()?.first() {
        None => Ok(false),
        Some(0) => {
            for byte in input.bytes() {
                if byte? != 0 {
                    return Err(io::Error::new(ErrorKind::InvalidData, "other bytes follow its padding"));
                }
            }
            Ok(false)
        }
        Some(_) => Ok(true),
    }
}

impl<R: BufRead> Read for GzipReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decompressed_bytes > MAX_DECOMPRESSED_BYTES {
            return Err(io::Error::other(
                "the gzip data unpacks to more than the limit of 2 GiB; decompress the file first",
            ));
        }
        let length = self.read_members(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other("the gzip data is cut short"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                io::Error::other(format!("the gzip data is damaged: {error}"))
            }
            _ => error,
        })?;
        self.decompressed_bytes += length as u64;
        Ok(length)
    }
}
