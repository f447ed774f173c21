//! Golly's macrocell format: a quadtree with one node on each line, every node after its children.
//!
//! ```text
//! [M2] (life-tools)
//! #R B3/S23
//! $$......**$.......*$......*$      node 1: a leaf of 8x8 two-state cells
//! $$..*$*$.*$                       node 2
//! 4 0 0 1 2                         node 3: its level, then its NW, NE, SW and SE children; 0 is empty
//! #C end
//! ```
//!
//! A node of level k is 2^k cells wide, and the last node is the root. With more than two states, the smallest
//! nodes have level 1 and list four states. The format has no terminator, so this library adds `#C end`: a
//! reader can then return a record without waiting for the next, and can tell when a record is cut short.

mod lifelib;

use std::io::{self, Write};

use lifelib::{NUMBERING_PREFIX, Numbering};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::error::{AtLine, ReadError, ReadErrorKind, WriteError};
use super::input::context::{RawRecord, ReadContext, check_state};
use super::syntax::notes::{
    CXRLE_PREFIX, RULE_FILE_PREFIX, ends_code_block, parse_generation, push_metadata, push_rule_file,
    read_hash_line, unquote,
};
use super::syntax::rle_header::starts_like_header;
use crate::cells::Cells;
use crate::geometry::Point;
use crate::limits::{LimitError, MAX_LEVEL};
use crate::pattern::{CellStorage, Pattern};
use crate::quadtree::{LEAF_LEVEL, Leaf, NodeArena, NodeId, Quadtree, set_state, split_id, state_at};
use crate::rule::{Resolver, split_suffix};

/// Cells along the side of a leaf.
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// How the first line of a record starts.
pub(super) const PREFIX: &str = "[M2]";

/// The last line of each record that this library writes.
const END: &str = "#C end";

pub(super) fn is_first_line(text: &str) -> bool {
    text.starts_with(PREFIX)
}

/// The nodes of a file that have been read so far.
#[derive(Default)]
struct NodeReader {
    arena: NodeArena<Leaf>,
    /// The level and id of each node, in file order. A node smaller than a leaf is stored in the top-left
    /// corner of a leaf.
    nodes: Vec<(u32, NodeId)>,
    /// The highest state seen, and the number of its line.
    highest_state: (u32, u64),
    numbering: Numbering,
}

impl NodeReader {
    fn read_line(&mut self, text: &str, line: u64) -> Result<(), ReadErrorKind> {
        let node = if text.starts_with(['.', '*', '$']) {
            (LEAF_LEVEL, self.arena.intern_leaf(parse_leaf(text)?))
        } else {
            let (level, quadrants) = parse_node(text).ok_or_else(|| {
                ReadErrorKind::expected("a level and four quarters, or rows of `.` and `*`", text)
            })?;
            (level, self.intern(level, quadrants, line)?)
        };
        self.nodes.push(node);
        Ok(())
    }

    /// Adds a node. Its `quadrants` are states at level 1, and node numbers at higher levels.
    fn intern(&mut self, level: u32, quadrants: [u32; 4], line: u64) -> Result<NodeId, ReadErrorKind> {
        if level > MAX_LEVEL {
            return Err(LimitError::Depth.into());
        }
        let mut leaf = Leaf::default();
        let mut children = [0; 4];
        for (index, number) in quadrants.into_iter().enumerate().filter(|&(_, number)| number != 0) {
            let x = index % 2;
            let y = index / 2;
            if level == 1 {
                let state = self.numbering.to_golly(number).ok_or_else(|| {
                    ReadErrorKind::Syntax(format!("`{number}` is not one of lifelib's states for this rule"))
                })?;
                self.highest_state = self.highest_state.max((state, line));
                set_state(&mut leaf, x, y, state as u8);
                continue;
            }
            children[index] = self.child(number, level)?;
            if level <= LEAF_LEVEL {
                let shift = (x + LEAF_SIDE * y) << (level - 1);
                for (plane, child_plane) in leaf.iter_mut().zip(self.arena.leaf(children[index])) {
                    *plane |= child_plane << shift;
                }
            }
        }
        Ok(if level <= LEAF_LEVEL { self.arena.intern_leaf(leaf) } else { self.arena.intern_node(children) })
    }

    /// The id of the node with this number, counted from 1, as a child of a node of `parent_level`.
    fn child(&self, number: u32, parent_level: u32) -> Result<NodeId, ReadErrorKind> {
        let problem = match self.nodes.get(number as usize - 1) {
            Some(&(level, id)) if level == parent_level - 1 => return Ok(id),
            Some((level, _)) => {
                format!("square {number} is of level {level}, so is no quarter of level {parent_level}")
            }
            None => format!("square {number} has not come yet; is a line missing?"),
        };
        Err(ReadErrorKind::Syntax(problem))
    }

    fn finish(self) -> Result<CellStorage, LimitError> {
        let (level, root) = self.nodes.last().copied().unwrap_or((1, 0));
        if level > LEAF_LEVEL {
            return CellStorage::from_quadtree(Quadtree::new(self.arena, root, level)?);
        }
        // The root is no larger than a leaf. Golly centres it on the top-left corner of the cell (0, 1).
        let leaf = self.arena.leaf(root);
        let half_side = 1 << (level - 1);
        let cells = (0..LEAF_SIDE * LEAF_SIDE).map(|bit| {
            let x = bit % LEAF_SIDE;
            let y = bit / LEAF_SIDE;
            (Point::new(x as i64 - half_side, y as i64 + 1 - half_side), state_at(leaf, x, y))
        });
        Cells::from_states(cells).map(CellStorage::List)
    }
}

/// Parses a line of exactly five numbers: a level of at least 1, and four quadrants.
fn parse_node(text: &str) -> Option<(u32, [u32; 4])> {
    let mut words = text.split_ascii_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    let [level, quadrants @ ..] = numbers;
    (level > 0 && words.next().is_none()).then_some((level, quadrants))
}

/// Parses a two-state leaf: rows of `.` and `*`, each ended by `$`.
fn parse_leaf(text: &str) -> Result<Leaf, ReadErrorKind> {
    let mut leaf = Leaf::default();
    let mut x = 0;
    let mut y = 0;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'$' => {
                x = 0;
                y += 1;
            }
            b'.' => x += 1,
            b'*' if x < LEAF_SIDE && y < LEAF_SIDE => {
                leaf[0] |= 1 << (LEAF_SIDE * y + x);
                x += 1;
            }
            b'*' => {
                return Err(ReadErrorKind::Syntax("a square of `.` and `*` has a cell beyond 8x8".into()));
            }
            _ => return Err(ReadErrorKind::unexpected_char(text, offset, "`.`, `*` or `$`")),
        }
    }
    Ok(leaf)
}

pub(super) fn read(context: &mut ReadContext<'_>) -> Result<Pattern, ReadError> {
    let mut reader = NodeReader::default();
    let mut record = RawRecord::default();
    let default_rule = context.default_rule();
    let mut rule_line: Option<(String, u64)> = None;
    let mut rule_file = String::new();
    let mut has_started = false;
    let mut has_lifelib_numbers = false;
    // A record that this library wrote must end with `END`.
    let mut must_be_closed = false;
    let mut is_closed = false;
    while !is_closed && let Some(line) = context.lines.next()? {
        let number = line.number;
        let text = unquote(&line.text).trim_end();
        let starts_record = is_first_line(text) || text.starts_with(CXRLE_PREFIX) || starts_like_header(text);
        match text.split_at_checked(2).unwrap_or((text, "")) {
            _ if ends_code_block(text) => break,
            ("", _) => {}
            _ if starts_record && has_started => {
                context.lines.step_back();
                break;
            }
            _ if starts_record => {
                has_started = true;
                must_be_closed = text.contains("life-tools");
            }
            // In another program's file, this line before the first node is an ordinary comment.
            _ if text == END => is_closed = must_be_closed || !reader.nodes.is_empty(),
            _ if let Some(line) = text.strip_prefix(RULE_FILE_PREFIX) => rule_file.extend([line, "\n"]),
            _ if text.starts_with("#FRAME") => context.pass_over(number, || "Golly's timeline".into())?,
            _ if let Some(program) = text.strip_prefix(NUMBERING_PREFIX) => {
                has_lifelib_numbers = program.trim() == "lifelib";
            }
            ("#R", rule) => rule_line = Some((rule.trim().to_owned(), number)),
            ("#G", digits) => record.generation = parse_generation(digits.trim()).at(number)?,
            _ if text.starts_with('#') => read_hash_line(text, &mut record.notes),
            _ => {
                if has_lifelib_numbers && reader.nodes.is_empty() {
                    let own_rule = rule_line.as_ref().and_then(|(text, _)| split_suffix(text).0.parse().ok());
                    reader.numbering =
                        Numbering::of_lifelib(&own_rule.unwrap_or_else(|| default_rule.clone()));
                }
                reader.read_line(text, number).at(number)?;
            }
        }
    }
    let line = context.lines.number();
    // Any node can be a root, so a truncated file would otherwise be read as a different pattern.
    if must_be_closed && !is_closed {
        let message = "this macrocell record has no closing `#C end`, so it is cut short";
        return Err(ReadErrorKind::Incomplete(message).at(line));
    }
    let rule = match rule_line {
        Some((text, number)) => context.rule_with_file(&text, &rule_file, number, Resolver::resolve)?,
        None => default_rule,
    };
    let (state, state_line) = reader.highest_state;
    check_state(&rule, state.try_into().unwrap_or(u16::MAX), || format!("`{state}`")).at(state_line)?;
    context.finish_storage(reader.finish().at(line)?, record, rule)
}

/// Writes each distinct node once, children first. Every method returns the number that the node has in the
/// file, which is 0 for an empty node.
struct NodeWriter<'a, W> {
    tree: &'a Quadtree,
    out: &'a mut W,
    has_two_states: bool,
    /// The file's numbers for the arena's inner nodes (index 0) and leaves (index 1); 0 until written.
    numbers: [Vec<u32>; 2],
    /// The file's numbers for the nodes within multistate leaves, keyed by level and quadrants.
    numbers_within_leaves: FxHashMap<[u32; 5], u32>,
    nodes_written: u32,
    /// The line that is being built.
    line: Vec<u8>,
}

impl<W: Write> NodeWriter<'_, W> {
    fn write_node(&mut self, id: NodeId, level: u32) -> io::Result<u32> {
        let (index, is_leaf) = split_id(id);
        let known_number = self.numbers[usize::from(is_leaf)][index];
        if id == 0 || known_number != 0 {
            return Ok(known_number);
        }
        let number = if !is_leaf {
            let mut fields = [level; 5];
            for (field, child) in fields[1..].iter_mut().zip(self.tree.arena.children(id)) {
                *field = self.write_node(child, level - 1)?;
            }
            self.write_fields(fields)?
        } else if self.has_two_states {
            self.write_two_state_leaf(self.tree.arena.leaf(id)[0])?
        } else {
            self.write_part_of_leaf(self.tree.arena.leaf(id), [0, 0], LEAF_LEVEL)?
        };
        self.numbers[usize::from(is_leaf)][index] = number;
        Ok(number)
    }

    /// Writes a non-empty leaf that has one row in each byte. Trailing dead cells and rows are omitted.
    fn write_two_state_leaf(&mut self, cells: u64) -> io::Result<u32> {
        let last_row = cells.ilog2() as usize / LEAF_SIDE;
        for row in &cells.to_le_bytes()[..=last_row] {
            let length = u8::BITS - row.leading_zeros();
            self.line.extend((0..length).map(|x| b".*"[usize::from(row >> x & 1)]));
            self.line.push(b'$');
        }
        self.end_line()
    }

    /// Writes the node of `level` whose top-left cell is `(x, y)` in a multistate leaf. At level 0 this
    /// returns the cell's state and writes nothing.
    fn write_part_of_leaf(&mut self, leaf: &Leaf, [x, y]: [usize; 2], level: u32) -> io::Result<u32> {
        let Some(child_level) = level.checked_sub(1) else { return Ok(state_at(leaf, x, y).into()) };
        let mut fields = [level; 5];
        for (index, field) in fields[1..].iter_mut().enumerate() {
            let top_left = [x + ((index % 2) << child_level), y + ((index / 2) << child_level)];
            *field = self.write_part_of_leaf(leaf, top_left, child_level)?;
        }
        if fields[1..] == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.numbers_within_leaves.get(&fields) {
            return Ok(number);
        }
        let number = self.write_fields(fields)?;
        self.numbers_within_leaves.insert(fields, number);
        Ok(number)
    }

    /// Writes a line with a level and four quadrants.
    fn write_fields(&mut self, fields: [u32; 5]) -> io::Result<u32> {
        for field in fields {
            self.line.extend(itoa::Buffer::new().format(field).bytes());
            self.line.push(b' ');
        }
        self.line.pop();
        self.end_line()
    }

    fn end_line(&mut self) -> io::Result<u32> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        self.nodes_written += 1;
        Ok(self.nodes_written)
    }
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> Result<(), WriteError> {
    let tree = pattern.storage.to_quadtree()?;
    let mut header = format!("{PREFIX} (life-tools)\n#R {}", pattern.rule());
    if *pattern.generation() != BigUint::ZERO {
        header += &format!("\n#G {}", pattern.generation());
    }
    push_metadata(&pattern.metadata, &mut header);
    push_rule_file(pattern.rule(), &mut header);
    for line in header.lines() {
        // A comment that reads "end" must not be mistaken for the terminator.
        writeln!(out, "{}", if line == END { "#D end" } else { line })?;
    }
    let mut writer = NodeWriter {
        tree: &tree,
        out,
        has_two_states: pattern.rule().states() == 2 && tree.planes == 1,
        numbers: [tree.arena.nodes.end(), tree.arena.leaves.end()].map(|count| vec![0; count]),
        numbers_within_leaves: FxHashMap::default(),
        nodes_written: 0,
        line: Vec::new(),
    };
    writer.write_node(tree.root, tree.level)?;
    Ok(writeln!(out, "{END}")?)
}
