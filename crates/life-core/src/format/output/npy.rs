//! Writes records as one array in numpy's `.npy` format: a byte for each cell, with the records as the first dimension.
//!
//! The header gives the number of records and the box that holds them all, and neither is known before the last
//! record. So each record is packed into a *spool*, and the array is written at the end.
//!
//! A packed record is the start and end of its bounding box along x, y and z, and its number of bit planes, as seven
//! `i64`s. Each row of that box follows, one bit plane after another, with eight cells in a byte. The box starts at a
//! multiple of 8, so that those bytes are the bytes of the pattern's own words.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use super::losses::padded;
use crate::cells::Cells;
use crate::format::error::WriteError;
use crate::geometry::Cuboid;
use crate::limits::MAX_BOX_CELLS;
use crate::pattern::Pattern;
use crate::rule::{Rule, Tiling};

/// The signature of version 1.0 of the format.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The cells start at a multiple of this many bytes.
const HEADER_ALIGNMENT: usize = 64;
/// Packed records go to the spool's file when they fill this many bytes.
const BUFFER_BYTES: usize = 1 << 18;

#[derive(Debug, Default)]
pub(super) struct NpyWriter {
    /// The earlier part of the spool. Without a file, all of it is in `buffer`.
    pub(super) file: Option<File>,
    buffer: Vec<u8>,
    records: u64,
    /// The rule of the first record, whose grid the others must share.
    rule: Option<Rule>,
    /// The box around the live cells of all the records, and whatever was [reserved](Self::reserve).
    covered: Option<Cuboid>,
}

impl NpyWriter {
    pub(super) fn reserve(&mut self, area: Cuboid) {
        self.covered = Some(self.covered.map_or(area, |covered| covered.union(area)));
    }

    pub(super) fn push(&mut self, pattern: &Pattern) -> Result<(), WriteError> {
        let rule = pattern.rule();
        if self.rule.as_ref().is_some_and(|first| first.extent() != rule.extent()) {
            return Err(WriteError::MixedGrids);
        }
        let cells = pattern.cells()?;
        let covered = self.covered.into_iter().chain(cells.cuboid()).reduce(Cuboid::union);
        let board = board(rule, covered);
        if board.volume() as u128 > MAX_BOX_CELLS {
            return Err(WriteError::TooLarge(board.rect().unwrap_or_default().size()));
        }
        self.rule.get_or_insert_with(|| rule.clone());
        self.covered = covered;
        self.records += 1;
        pack(cells, &mut self.buffer);
        if let Some(file) = self.file.as_mut().filter(|_| self.buffer.len() >= BUFFER_BYTES) {
            file.write_all(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }

    /// Writes the array. With `keeps_parity`, the boards get dead cells where centring them would change their parity.
    pub(super) fn finish(self, keeps_parity: bool, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        let Some(rule) = &self.rule else {
            return write_header(&[0; 3], &mut out).and_then(|()| out.flush());
        };
        let mut board = board(rule, self.covered);
        if let Some(rect) = board.rect().filter(|_| keeps_parity && rule.depends_on_parity()) {
            board = padded(rect, rule).in_layers(0..1).into();
        }
        let [width, height, depth] = board.sides();
        let layers = (rule.tiling() == Tiling::Cubic).then_some(depth);
        let shape = [Some(self.records as i64), layers, Some(height), Some(width)];
        write_header(&Vec::from_iter(shape.into_iter().flatten()), &mut out)?;

        let earlier: Box<dyn Read> = match self.file {
            Some(mut file) => file.rewind().map(|()| Box::new(file))?,
            None => Box::new(io::empty()),
        };
        let mut spool = BufReader::with_capacity(BUFFER_BYTES, earlier.chain(&self.buffer[..]));
        (0..self.records).try_for_each(|_| unpack(&mut spool, board, &mut out))?;
        out.flush()
    }
}

/// The cells that the array holds of each record: the whole grid along a bounded axis, and `covered` along any other.
fn board(rule: &Rule, covered: Option<Cuboid>) -> Cuboid {
    let covered = covered.unwrap_or(Cuboid::at_origin([1; 3])).ranges();
    let extent = rule.extent();
    [0, 1, 2].map(|axis| extent[axis].as_ref().unwrap_or(&covered[axis]).clone()).into()
}

fn write_header(shape: &[i64], out: &mut impl Write) -> io::Result<()> {
    let shape = Vec::from_iter(shape.iter().map(i64::to_string)).join(", ");
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(HEADER_ALIGNMENT) - before;
    out.write_all(MAGIC)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{fields:0$}", length - 1)
}

fn pack(cells: &Cells, spool: &mut Vec<u8>) {
    let mut area = cells.cuboid().unwrap_or_default();
    area.start[0] &= !7;
    let planes = cells.planes() as i64;
    for number in area.start.into_iter().chain(area.end).chain([planes]) {
        spool.extend(number.to_le_bytes());
    }
    let [width, height, depth] = area.sides();
    let row_bytes = (width + 7) / 8;
    let first = spool.len() as i64;
    spool.resize((first + depth * height * planes * row_bytes) as usize, 0);
    for word in cells.words() {
        let row = (i64::from(word.z) - area.start[2]) * height + word.y - area.start[1];
        let start = first + (row * planes + i64::from(word.plane)) * row_bytes + (word.x - area.start[0]) / 8;
        let bytes = word.bits.to_le_bytes();
        for index in word.bits.trailing_zeros() / 8..=word.bits.ilog2() / 8 {
            spool[(start + i64::from(index)) as usize] = bytes[index as usize];
        }
    }
}

/// Reads one record from `spool`, and writes the states of every cell of `board`.
fn unpack(spool: &mut impl Read, board: Cuboid, out: &mut impl Write) -> io::Result<()> {
    // A packed row can overhang the board by up to seven cells at each end.
    const MARGIN: usize = 8;
    let mut header = [[0; 8]; 7];
    spool.read_exact(header.as_flattened_mut())?;
    let [left, top, front, right, bottom, back, planes] = header.map(i64::from_le_bytes);
    let [columns, rows, layers] = board.ranges();
    let width = (columns.end - columns.start) as usize;
    let mut packed = vec![0; ((right - left) as usize).div_ceil(8)];
    let mut states = vec![0; width + 2 * MARGIN];
    for z in layers {
        for y in rows.clone() {
            states.fill(0);
            let has_cells = (front..back).contains(&z) && (top..bottom).contains(&y);
            for plane in (0..planes).filter(|_| has_cells) {
                spool.read_exact(&mut packed)?;
                let (groups, _) = states[(left - columns.start + MARGIN as i64) as usize..].as_chunks_mut();
                for (group, &bits) in groups.iter_mut().zip(&packed) {
                    *group = (u64::from_le_bytes(*group) | spread(bits) << plane).to_le_bytes();
                }
            }
            out.write_all(&states[MARGIN..][..width])?;
        }
    }
    Ok(())
}

/// The word whose byte `i` is bit `i` of `bits`.
fn spread(bits: u8) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let own_bits = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
    // Adding 127 carries any bit of a byte into its top bit.
    (own_bits + 0x7f * ONES) >> 7 & ONES
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::soup_for;
    use crate::format::{Format, Writer};

    /// The shape and the cells of the array that holds `patterns`.
    fn array(patterns: &[Pattern]) -> Result<(String, Vec<u8>), WriteError> {
        let (mut writer, mut bytes) = (Writer::new(Format::Npy), Vec::new());
        patterns.iter().try_for_each(|pattern| writer.write(pattern, &mut bytes))?;
        writer.finish(&mut bytes)?;
        let cells = bytes.split_off(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        assert!(bytes.len().is_multiple_of(HEADER_ALIGNMENT) && bytes.ends_with(b"\n"));
        Ok((String::from_utf8_lossy(&bytes[10..]).split(['(', ')']).nth(1).unwrap().to_owned(), cells))
    }

    #[test]
    fn every_cell_is_in_its_place() {
        for (rule, shape) in [
            ("B3/S23:T70,5", "3, 5, 70"),
            ("B3/S23:P3,2", "3, 2, 3"),
            ("345/2/200:P13,4", "3, 4, 13"),
            ("B3/S23", "3, 33, 75"),
            ("3D4,5/5:T5,5,5", "3, 5, 5, 5"),
        ] {
            let rule: Rule = rule.parse().unwrap();
            let soup = |density| Pattern::try_new(soup_for(&rule, density, 1), rule.clone()).unwrap();
            let patterns = [0.05, 0.0, 0.9].map(soup);
            let board = board(&rule, patterns[2].cells().unwrap().cuboid());
            let states = patterns.iter().flat_map(|pattern| {
                board.positions().map(|position| pattern.cells().unwrap().state_at(position.into()))
            });
            assert_eq!(array(&patterns).unwrap(), (shape.to_owned(), states.collect()), "{rule}");
        }
    }

    #[test]
    fn boards_that_make_no_array_are_refused() {
        let refusal = |texts: [&str; 2]| array(&texts.map(|text| text.parse().unwrap())).unwrap_err();
        assert!(matches!(refusal(["0,1\n1,1\n", "0,1,1\n1,1,0\n"]), WriteError::MixedGrids));
        assert!(matches!(refusal(["o!", "#CXRLE Pos=40000,40000\no!"]), WriteError::TooLarge(_)));
        assert_eq!(array(&[]).unwrap(), ("0, 0, 0".to_owned(), Vec::new()));
    }
}
