//! Reads numpy's `.npy` arrays, one board at a time.
//!
//! After six magic bytes, a version and a length comes a Python dictionary, and then the bare values:
//!
//! ```text
//! {'descr': '|u1', 'fortran_order': False, 'shape': (100000, 32, 32), }
//! ```
//!
//! Several arrays may follow one another, as when a program calls `numpy.save` on a pipe in a loop.

use std::io::{BufRead, BufReader, Read};

use life_core::format::{ArrayReader, INCOMPLETE_LINE, ReadError, ReadErrorKind, ReadOptions, Warning};
use life_core::text::excerpt;
use life_core::{Pattern, Rect, Size};
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until};
use nom::character::complete::{char, multispace0, one_of, u64 as number, usize as byte_count};
use nom::combinator::{all_consuming, opt, value};
use nom::multi::many0;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

use crate::MAX_BYTES;

const MAGIC: &[u8] = b"\x93NUMPY";

/// Limit on the length of the dictionary, which takes about 100 bytes for an array of numbers.
const MAX_HEADER_BYTES: u64 = 1 << 16;

/// Limit on the cells of one board, as for a table.
const MAX_BOARD_CELLS: u64 = 1 << 30;

/// The size of the read buffer, which is the default capacity of a Linux pipe. It holds whole values of any type.
const BUFFER_BYTES: usize = 1 << 16;

/// The type of the values, which numpy calls a dtype.
#[derive(Clone, Copy, Default)]
struct Dtype {
    /// `b` for Booleans, `i` and `u` for integers, and `f` for floats.
    kind: char,
    bytes: usize,
    is_big_endian: bool,
}

impl Dtype {
    fn parse(text: &str) -> Option<Self> {
        let parsed: IResult<_, _> =
            all_consuming((opt(one_of("<>|=")), one_of("biuf"), byte_count)).parse(text);
        let (_, (order, kind, bytes)) = parsed.ok()?;
        let is_known = matches!(bytes, 2 | 4 | 8) || bytes == 1 && kind != 'f';
        is_known.then_some(Self { kind, bytes, is_big_endian: order == Some('>') })
    }

    fn value(self, bytes: &[u8]) -> f64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) };
        let unused_bits = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            ('f', 8) => f64::from_bits(bits),
            ('f', 4) => f32::from_bits(bits as u32).into(),
            // A half float, moved to the same bits of a double, differs only in the bias of its exponent.
            ('f', _) => f64::from_bits(bits >> 15 << 63 | (bits & 0x7fff) << 42) * 2_f64.powi(1023 - 15),
            ('i', _) => ((bits << unused_bits) as i64 >> unused_bits) as f64,
            _ => bits as f64,
        }
    }

    /// Appends the state of each value. Fails with the first value that is not a whole number from 0 to 255.
    fn decode(self, bytes: &[u8], states: &mut Vec<u8>) -> Result<(), f64> {
        /// The loop for one type, which has no branch and so is vectorised. `to_state` also says if it is exact.
        fn convert<const N: usize>(
            bytes: &[u8],
            states: &mut Vec<u8>,
            to_state: impl Fn([u8; N]) -> (u8, bool),
        ) -> bool {
            let mut is_exact = true;
            states.extend(bytes.as_chunks().0.iter().map(|&value| {
                let (state, is_state) = to_state(value);
                is_exact &= is_state;
                state
            }));
            is_exact
        }
        let of_integer = |integer: u64| (integer as u8, integer < 256);
        // Adding 2^52 leaves a small whole number in the lowest bits.
        let of_float = |float: f64| {
            let state = (float + (1_u64 << 52) as f64).to_bits() as u8;
            (state, f64::from(state) == float)
        };
        let start = states.len();
        let is_done = match (self.kind, self.bytes, self.is_big_endian) {
            ('b' | 'u' | 'i', 1, _) => {
                convert(bytes, states, |[byte]| (byte, byte < 128 || self.kind != 'i'))
            }
            ('u' | 'i', 4, false) => {
                convert(bytes, states, |value| of_integer(u32::from_le_bytes(value).into()))
            }
            ('u' | 'i', 8, false) => convert(bytes, states, |value| of_integer(u64::from_le_bytes(value))),
            ('f', 4, false) => convert(bytes, states, |value| of_float(f32::from_le_bytes(value).into())),
            ('f', 8, false) => convert(bytes, states, |value| of_float(f64::from_le_bytes(value))),
            _ => false,
        };
        if !is_done {
            states.truncate(start);
            for value in bytes.chunks_exact(self.bytes).map(|bytes| self.value(bytes)) {
                let (state, is_state) = of_float(value);
                states.push(is_state.then_some(state).ok_or(value)?);
            }
        }
        Ok(())
    }
}

/// The value of `key` in the dictionary.
fn entry<'a, T>(
    header: &'a str,
    key: &str,
    value: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
) -> Option<T> {
    let start = (take_until(key), tag(key), one_of("'\""), multispace0, char(':'), multispace0);
    (start, value).parse(header).ok().map(|(_, (_, value))| value)
}

/// The type, whether the first index changes fastest, and the shape.
fn parse_header(header: &str) -> Result<(Dtype, bool, Vec<u64>), ReadErrorKind> {
    let descr = entry(header, "descr", delimited(one_of("'\""), is_not("'\""), one_of("'\"")));
    let is_fortran =
        entry(header, "fortran_order", alt((value(true, tag("True")), value(false, tag("False")))));
    // Python 2 wrote an `L` after each side.
    let side = terminated(number, (opt(char('L')), multispace0, opt(char(',')), multispace0));
    let shape = entry(header, "shape", delimited((char('('), multispace0), many0(side), char(')')));
    let (Some(is_fortran), Some(shape)) = (is_fortran, shape) else {
        return Err(ReadErrorKind::Syntax(format!("cannot read the array's header `{}`", excerpt(header))));
    };
    let dtype = descr.and_then(Dtype::parse).ok_or_else(|| {
        let name = descr.map_or("records".into(), |descr| format!("values of type `{}`", excerpt(descr)));
        ReadErrorKind::Syntax(format!("the array holds {name}; it must hold Booleans, integers or floats"))
    })?;
    Ok((dtype, is_fortran, shape))
}

pub(crate) struct Arrays<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    reader: ArrayReader,
    flattened_size: Option<Size>,
    dtype: Dtype,
    size: Size,
    board_cells: usize,
    /// The indices of the current array's boards that have yet to be read.
    boards: std::ops::Range<u64>,
    /// All the states of an array in Fortran's order, whose boards are interleaved, put into C's order.
    transposed: Option<Vec<u8>>,
    bytes: Vec<u8>,
    states: Vec<u8>,
}

impl<'a> Arrays<'a> {
    pub(crate) fn new(input: Box<dyn Read + 'a>, options: ReadOptions) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            flattened_size: options.flattened_size(),
            reader: ArrayReader::new(options),
            dtype: Dtype::default(),
            size: Rect::default().size(),
            board_cells: 1,
            boards: 0..0,
            transposed: None,
            bytes: Vec::new(),
            states: Vec::new(),
        }
    }

    pub(crate) fn warnings(&mut self) -> impl Iterator<Item = Warning> + '_ {
        self.reader.warnings()
    }

    pub(crate) fn read(&mut self) -> Result<Option<Pattern>, ReadError> {
        while self.boards.is_empty() {
            if self.input.fill_buf().map_err(ReadErrorKind::from)?.is_empty() {
                return Ok(None);
            }
            self.start_array()?;
        }
        let index = self.boards.start;
        self.boards.start += 1;
        self.read_board(index as usize).map(Some).map_err(|mut error| {
            error.location.part = (self.boards.end > 1).then(|| index.to_string());
            error
        })
    }

    fn read_board(&mut self, index: usize) -> Result<Pattern, ReadError> {
        if let Some(states) = &self.transposed {
            return self.reader.read(self.size, &states[index * self.board_cells..][..self.board_cells]);
        }
        self.read_states(self.board_cells)?;
        self.reader.read(self.size, &self.states)
    }

    /// Fills `bytes` with exactly `length` bytes.
    fn read_bytes(&mut self, length: usize) -> Result<(), ReadErrorKind> {
        self.bytes.clear();
        if self.input.by_ref().take(length as u64).read_to_end(&mut self.bytes)? < length {
            return Err(ReadErrorKind::Incomplete("the array is cut short"));
        }
        Ok(())
    }

    /// Fills `states` with `count` values. Memory is taken only as they arrive, whatever the header claims.
    fn read_states(&mut self, count: usize) -> Result<(), ReadErrorKind> {
        self.states.clear();
        while self.states.len() < count {
            self.read_bytes(
                (count - self.states.len()).min(BUFFER_BYTES / self.dtype.bytes) * self.dtype.bytes,
            )?;
            self.dtype.decode(&self.bytes, &mut self.states).map_err(|value| {
                ReadErrorKind::Syntax(format!(
                    "the value {value:?} is not a cell; expected 0 or 1, or a higher state"
                ))
            })?;
        }
        Ok(())
    }

    /// Reads the magic bytes and the dictionary.
    fn read_header(&mut self) -> Result<String, ReadErrorKind> {
        let refuse = |cause: &str| Err(ReadErrorKind::Syntax(cause.into()));
        let length_bytes = match (self.read_bytes(MAGIC.len() + 2), self.bytes.strip_prefix(MAGIC)) {
            (_, Some([1, _])) => 2,
            (_, Some([2 | 3, _])) => 4,
            (_, Some([_, _])) => return refuse("this version of the .npy format is unknown"),
            (Err(error), _) if self.bytes.starts_with(&MAGIC[..1]) => return Err(error),
            (Ok(()), _) if INCOMPLETE_LINE.as_bytes().starts_with(self.bytes.trim_ascii()) => {
                return Err(ReadErrorKind::Incomplete(
                    "the input is incomplete, because the program that wrote it has failed",
                ));
            }
            _ => return refuse("there are bytes here that belong to no array"),
        };
        self.read_bytes(length_bytes)?;
        let length = self.bytes.iter().rfold(0, |length, &byte| length << 8 | u64::from(byte));
        if length > MAX_HEADER_BYTES {
            return refuse("the limit for an array's header is 64 KiB");
        }
        self.read_bytes(length as usize)?;
        Ok(String::from_utf8_lossy(&self.bytes).into_owned())
    }

    fn start_array(&mut self) -> Result<(), ReadErrorKind> {
        let (dtype, is_fortran, shape) = parse_header(&self.read_header()?)?;
        let refuse = |cause| {
            Err(ReadErrorKind::Syntax(format!(
                "an array of shape {} {cause}",
                excerpt(&format!("{shape:?}"))
            )))
        };
        let flattened = self.flattened_size.map(|size| (size.height(), size.width(), size.area()));
        let [count, depth, height, width] = match (&shape[..], flattened, self.reader.is_3d()) {
            (&[cells], Some((height, width, area)), _) if area == cells.into() => [1, 1, height, width],
            (&[count, cells], Some((height, width, area)), _) if area == cells.into() => {
                [count, 1, height, width]
            }
            (_, Some(_), _) => return refuse("does not have a board of the given size on each row"),
            (&[width], ..) => [1, 1, 1, width],
            (&[height, width], ..) => [1, 1, height, width],
            (&[depth, height, width], _, true) if depth > 0 => [1, depth, height, width],
            (&[count, depth, height, width], _, true) => [count, depth, height, width],
            // Neural networks keep an index for the channel, before the rows or after the columns.
            (&[count, height, width] | &[count, 1, height, width] | &[count, height, width, 1], ..) => {
                [count, 1, height, width]
            }
            _ => return refuse("holds no boards; it may have three dimensions, or four under a 3D rule"),
        };
        if count == 0 {
            return Ok(());
        }
        let cells = depth.saturating_mul(height).saturating_mul(width);
        let size = match Size::new(width, height) {
            _ if cells > MAX_BOARD_CELLS => return refuse("passes the limit of 2^30 cells in a board"),
            Some(size) if cells > 0 => size,
            _ => return refuse("has no cells"),
        };
        if is_fortran && count.saturating_mul(cells) > MAX_BYTES {
            return refuse(
                "in Fortran's order passes the limit of 2^27 cells; save it with numpy.ascontiguousarray",
            );
        }
        (self.dtype, self.size, self.board_cells, self.transposed) = (dtype, size, cells as usize, None);
        if is_fortran {
            self.read_states((count * cells) as usize)?;
            self.transposed = Some(transpose(&std::mem::take(&mut self.states), &shape));
        }
        self.boards = 0..count;
        Ok(())
    }
}

/// Reorders the values of an array so that its last index changes fastest, and not its first.
fn transpose(values: &[u8], shape: &[u64]) -> Vec<u8> {
    let source = |mut index: usize| {
        shape.iter().rev().map(|&side| side as usize).fold(0, |source, side| {
            let coordinate = index % side;
            index /= side;
            source * side + coordinate
        })
    };
    (0..values.len()).map(|index| values[source(index)]).collect()
}
