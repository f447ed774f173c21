//! Golly's macrocell format: a quadtree, a square to a line, each after its children.
//!
//! ```text
//! [M2] (life-tools)
//! #R B3/S23
//! $$......**$.......*$......*$      square 1: 8x8 cells of two states
//! $$..*$*$.*$                       square 2
//! 4 0 0 1 2                         square 3: its level, and its four quarters; 0 is empty
//! #C end
//! ```
//!
//! With more states the least squares are of level 1, and list four states. The format has no end mark, so the
//! last line is ours, and lets a record be sent on before the next begins.

use std::io::{self, Write};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::notes::{
    CXRLE_PREFIX, RULE_FILE_PREFIX, push_metadata, push_rule_file, read_generation, read_hash_line, unquote,
};
use super::rle;
use crate::cells::Cells;
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_LEVEL};
use crate::pattern::Pattern;
use crate::quadtree::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quadtree, place, set_state, state_at};
use crate::storage::CellStorage;
use crate::text::excerpt;

/// How the first line of a record starts.
pub(super) const PREFIX: &str = "[M2]";

/// The last line of each record that this library writes.
const END: &str = "#C end";

pub(super) fn is_first_line(text: &str) -> bool {
    text.starts_with(PREFIX)
}

/// The squares of a file, by their numbers there.
#[derive(Default)]
struct Squares {
    arena: NodeArena<Leaf>,
    /// The level and the id of each. One smaller than a leaf is in the corner of a leaf.
    listed: Vec<(u32, NodeId)>,
    /// The highest state, and its line.
    highest: (u32, u64),
}

impl Squares {
    fn read(&mut self, text: &str, line: u64) -> Result<(), ReadErrorKind> {
        let square = if text.starts_with(['.', '*', '$']) {
            (LEAF_LEVEL, self.arena.intern_leaf(picture(text)?))
        } else {
            self.node(text, line)?
        };
        self.listed.push(square);
        Ok(())
    }

    fn node(&mut self, text: &str, line: u64) -> Result<(u32, NodeId), ReadErrorKind> {
        let mut words = text.split_ascii_whitespace();
        let ([Some(level @ 1..), Some(nw), Some(ne), Some(sw), Some(se)], None) =
            ([(); 5].map(|()| words.next()?.parse::<u32>().ok()), words.next())
        else {
            return Err(ReadErrorKind::Syntax(format!(
                "expected a level and four quarters, or rows of `.` and `*`, but found `{}`",
                excerpt(text)
            )));
        };
        if level > MAX_LEVEL {
            return Err(LimitError::Depth.into());
        }
        let (mut leaf, mut quad) = (Leaf::default(), [nw, ne, sw, se]);
        for (index, quarter) in quad.iter_mut().enumerate().filter(|(_, quarter)| **quarter != 0) {
            if level == 1 {
                self.highest = self.highest.max((*quarter, line));
                set_state(&mut leaf, index % 2, index / 2, *quarter as u8);
                continue;
            }
            *quarter = match self.listed.get(*quarter as usize - 1) {
                Some(&(own_level, id)) if own_level == level - 1 => id,
                Some((own_level, _)) => {
                    return Err(ReadErrorKind::Syntax(format!(
                        "square {quarter} is of level {own_level}, so is no quarter of level {level}"
                    )));
                }
                None => {
                    return Err(ReadErrorKind::Syntax(format!(
                        "square {quarter} has not come yet; is a line missing?"
                    )));
                }
            };
            if level <= LEAF_LEVEL {
                let shift = (index % 2 + index / 2 * 8) << (level - 1);
                leaf.iter_mut()
                    .zip(self.arena.leaf(*quarter))
                    .for_each(|(plane, part)| *plane |= part << shift);
            }
        }
        Ok((
            level,
            if level <= LEAF_LEVEL { self.arena.intern_leaf(leaf) } else { self.arena.intern_node(quad) },
        ))
    }

    fn finish(self) -> Result<CellStorage, LimitError> {
        let (level, root) = self.listed.last().copied().unwrap_or((1, 0));
        if level > LEAF_LEVEL {
            return CellStorage::from_quadtree(Quadtree::new(self.arena, root, level)?);
        }
        let (leaf, half) = (self.arena.leaf(root), 1 << (level - 1));
        let cell = |bit: usize| {
            (Point::new(bit as i64 % 8 - half, bit as i64 / 8 + 1 - half), state_at(leaf, bit % 8, bit / 8))
        };
        Cells::from_states((0..64).map(cell)).map(CellStorage::List)
    }
}

fn picture(text: &str) -> Result<Leaf, ReadErrorKind> {
    let (mut leaf, mut x, mut y) = (Leaf::default(), 0, 0);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => (leaf[0], x) = (leaf[0] | 1 << (8 * y + x), x + 1),
            b'*' => {
                return Err(ReadErrorKind::Syntax("a square of `.` and `*` has a cell beyond 8x8".into()));
            }
            _ => return Err(ReadErrorKind::unexpected_char(text, offset, "`.`, `*` or `$`")),
        }
    }
    Ok(leaf)
}

pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let (mut squares, mut record, mut rule_line, mut rule_file) =
        (Squares::default(), RawRecord::default(), None, String::new());
    // Whether the first line has come, and whether it says that an end mark will.
    let (mut first_line, mut is_closed) = (None, false);
    while !is_closed && let Some(line) = context.lines.next()? {
        let (number, text) = (line.number, unquote(&line.text).trim_end());
        let starts_record =
            is_first_line(text) || text.starts_with(CXRLE_PREFIX) || rle::starts_like_header(text);
        match text.split_at_checked(2).unwrap_or((text, "")) {
            _ if text.starts_with("[/code]") || text.starts_with("```") => break,
            ("", _) => {}
            _ if starts_record && first_line.is_some() => {
                context.lines.step_back();
                break;
            }
            _ if starts_record => first_line = Some(text.contains("life-tools")),
            _ if text == END => is_closed = !squares.listed.is_empty() || first_line == Some(true),
            _ if let Some(line) = text.strip_prefix(RULE_FILE_PREFIX) => rule_file.extend([line, "\n"]),
            _ if text.starts_with("#FRAME") => {}
            ("#R", rule) => rule_line = Some((rule.trim().to_owned(), number)),
            ("#G", digits) => record.generation = read_generation(digits.trim()).at(number)?,
            _ if text.starts_with('#') => read_hash_line(text, &mut record.notes),
            _ => squares.read(text, number).at(number)?,
        }
    }
    let line = context.lines.number();
    // Any square would pass for the root, so a file that is cut short is another pattern and not a part of it.
    if first_line == Some(true) && !is_closed {
        return Err(ReadErrorKind::Syntax(format!(
            "this macrocell record has no closing `{END}`, so it is cut short"
        ))
        .at(line));
    }
    let rule = match rule_line {
        Some((text, number)) => context.rule_with_file(&text, &rule_file, number)?,
        None => context.default_rule(),
    };
    let (state, state_line) = squares.highest;
    check_state(&rule, state.try_into().unwrap_or(u16::MAX), || format!("`{state}`")).at(state_line)?;
    context.finish_storage(squares.finish().at(line)?, record, rule)
}

/// Writes squares as they are first met, and keeps their numbers.
struct NodeWriter<'a, W> {
    tree: &'a Quadtree,
    out: &'a mut W,
    has_two_states: bool,
    /// The number of each node and of each leaf, or 0.
    numbers: [Vec<u32>; 2],
    /// The same for the squares within leaves, by their lines.
    small: FxHashMap<[u32; 5], u32>,
    count: u32,
}

impl<W: Write> NodeWriter<'_, W> {
    fn line(&mut self, numbers: [u32; 5]) -> io::Result<u32> {
        let (mut line, mut digits) = (Vec::with_capacity(60), itoa::Buffer::new());
        numbers.iter().for_each(|&number| line.extend(digits.format(number).bytes().chain([b' '])));
        line.pop();
        self.end_line(line)
    }

    fn end_line(&mut self, mut line: Vec<u8>) -> io::Result<u32> {
        line.push(b'\n');
        self.count += 1;
        self.out.write_all(&line).map(|()| self.count)
    }

    fn square(&mut self, id: NodeId, level: u32) -> io::Result<u32> {
        let (index, is_leaf) = place(id);
        if id == 0 || self.numbers[usize::from(is_leaf)][index] != 0 {
            return Ok(self.numbers[usize::from(is_leaf)][index]);
        }
        let number = if !is_leaf {
            let mut line = [level; 5];
            for (number, child) in line[1..].iter_mut().zip(self.tree.arena.children(id)) {
                *number = self.square(child, level - 1)?;
            }
            self.line(line)?
        } else if self.has_two_states {
            let (cells, mut line) = (self.tree.arena.leaf(id)[0], Vec::with_capacity(80));
            for row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
                line.extend(
                    (0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]).chain([b'$']),
                );
            }
            self.end_line(line)?
        } else {
            self.within_leaf(self.tree.arena.leaf(id), [0, 0], LEAF_LEVEL)?
        };
        self.numbers[usize::from(is_leaf)][index] = number;
        Ok(number)
    }

    /// The number of a square, or at level 0 the state of a cell.
    fn within_leaf(&mut self, leaf: &Leaf, [x, y]: [usize; 2], level: u32) -> io::Result<u32> {
        let Some(below) = level.checked_sub(1) else { return Ok(state_at(leaf, x, y).into()) };
        let mut line = [level; 5];
        for (index, number) in line[1..].iter_mut().enumerate() {
            *number =
                self.within_leaf(leaf, [x + ((index % 2) << below), y + ((index / 2) << below)], below)?;
        }
        if line[1..] == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.small.get(&line) {
            return Ok(number);
        }
        let number = self.line(line)?;
        self.small.insert(line, number);
        Ok(number)
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    let (tree, mut header) =
        (pattern.storage.to_quadtree()?, format!("[M2] (life-tools)\n#R {}", pattern.rule()));
    if *pattern.generation() != BigUint::ZERO {
        header += &format!("\n#G {}", pattern.generation());
    }
    push_metadata(&pattern.metadata, &mut header);
    push_rule_file(pattern.rule(), &mut header);
    // A comment must not pass for the end mark.
    header.lines().try_for_each(|line| writeln!(out, "{}", if line == END { "#D end" } else { line }))?;
    let numbers = [tree.arena.nodes.end(), tree.arena.leaves.end()].map(|count| vec![0; count]);
    let has_two_states = pattern.rule().states() == 2 && tree.planes == 1;
    NodeWriter { tree: &tree, out, has_two_states, numbers, small: FxHashMap::default(), count: 0 }
        .square(tree.root, tree.level)?;
    Ok(writeln!(out, "{END}")?)
}
