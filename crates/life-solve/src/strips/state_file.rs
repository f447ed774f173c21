//! The file from which a search for ships of any length resumes.
//!
//! The file is compressed with gzip, whose checksum keeps a damaged state from passing for a proof. It holds a line with
//! the format's version, a line that describes the search, and then little-endian 64-bit words:
//!
//! | Words | Contents |
//! |---|---|
//! | 3 | the [`Shape`] |
//! | 1, then a list | the greatest depth, and the variables of a node that has it |
//! | 1, then that many lists | the solutions |
//! | a list | for each node, a word with its parent and depth, and one with its open comparisons and status |
//! | a list | the windows |
//!
//! A list is its length and then its words.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::nodes::{Node, Nodes, Status};
use super::state::{SearchState, StateError};
use crate::strip_model::Shape;

const FIRST_LINE: &str = "life-search state 1\n";
const STATUSES: [Status; 3] = [Status::Queued, Status::Stacked, Status::Done];

impl From<io::Error> for StateError {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

impl SearchState {
    /// Writes the state for [`read`](Self::read).
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        let mut output = BufWriter::with_capacity(1 << 16, GzEncoder::new(output, Compression::fast()));
        writeln!(output, "{FIRST_LINE}{}", self.description)?;
        fn list(words: &[u64]) -> impl Iterator<Item = u64> {
            [words.len() as u64].into_iter().chain(words.iter().copied())
        }
        let Shape { row_bits, cycle, window } = self.shape;
        let head = [row_bits, cycle, window, self.greatest_depth as usize].map(|number| number as u64);
        let solutions = self.solutions.iter().flat_map(|solution| list(solution));
        let nodes = self.nodes.nodes.iter().flat_map(|node| {
            let status = STATUSES.iter().position(|&status| status == node.status).unwrap_or_default();
            [u64::from(node.parent) << 32 | u64::from(node.depth), u64::from(node.open) << 8 | status as u64]
        });
        (head.into_iter().chain(list(&self.longest)))
            .chain([self.solutions.len() as u64].into_iter().chain(solutions))
            .chain([2 * self.nodes.len() as u64].into_iter().chain(nodes))
            .chain(list(&self.nodes.windows))
            .try_for_each(|word| output.write_all(&word.to_le_bytes()))?;
        output.into_inner()?.finish().map(drop)
    }

    /// Reads what [`write`](Self::write) wrote, unless it unpacks to more than `max_bytes`.
    pub fn read(input: impl Read, max_bytes: u64) -> Result<Self, StateError> {
        let mut input = BufReader::new(GzDecoder::new(input)).take(max_bytes);
        match Self::read_unpacked(&mut input) {
            Err(_) if input.limit() == 0 => Err(StateError::TooLarge),
            Ok(state) if !state.is_consistent() => Err(StateError::Damaged),
            result => result,
        }
    }

    fn read_unpacked(input: &mut io::Take<impl BufRead>) -> Result<Self, StateError> {
        let (mut first_line, mut description) = ([0; FIRST_LINE.len()], String::new());
        input.read_exact(&mut first_line)?;
        if first_line != FIRST_LINE.as_bytes() {
            return Err(StateError::Damaged);
        }
        input.read_line(&mut description)?;
        description.pop();
        let mut small = || u32::try_from(read_word(input)?).map_err(|_| StateError::Damaged);
        let shape =
            Shape { row_bits: small()? as usize, cycle: small()? as usize, window: small()? as usize };
        let greatest_depth = small()?;
        let longest = read_list(input)?;
        let solutions = (0..read_word(input)?).map(|_| read_list(input)).collect::<Result<_, _>>()?;
        let nodes = (0..read_word(input)? / 2).map(|_| read_node(input)).collect::<Result<_, _>>()?;
        let nodes = Nodes { nodes, words: shape.words(), windows: read_list(input)? };
        // The checksum is tested only at the end of the data.
        if !input.get_mut().fill_buf()?.is_empty() {
            return Err(StateError::Damaged);
        }
        Ok(Self { description, shape, nodes, solutions, greatest_depth, longest, partial: None })
    }

    /// Whether every node has a window that reaches back to an earlier node which starts its level.
    fn is_consistent(&self) -> bool {
        let Nodes { nodes, words, windows } = &self.nodes;
        let follows_parent = |(id, node): (usize, &Node)| {
            let stride = self.shape.stride() as u32;
            let level_start = node.depth.checked_sub(1).map(|last| last - last % stride);
            nodes[..id].get(node.parent as usize).is_some_and(|parent| Some(parent.depth) == level_start)
        };
        (1..=self.shape.window).contains(&self.shape.cycle)
            && Some(windows.len()) == nodes.len().checked_mul(*words)
            && nodes.first().is_some_and(|root| (root.parent, root.depth) == (0, 0))
            && nodes.iter().enumerate().skip(1).all(follows_parent)
    }
}

fn read_word(input: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

fn read_list(input: &mut impl Read) -> io::Result<Vec<u64>> {
    (0..read_word(input)?).map(|_| read_word(input)).collect()
}

fn read_node(input: &mut impl Read) -> Result<Node, StateError> {
    let (place, flags) = (read_word(input)?, read_word(input)?);
    let status = *STATUSES.get(usize::from(flags as u8)).ok_or(StateError::Damaged)?;
    Ok(Node { parent: (place >> 32) as u32, depth: place as u32, open: (flags >> 8) as u8, status })
}
