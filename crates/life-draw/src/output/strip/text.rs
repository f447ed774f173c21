//! Draws a strip as text.

use std::io::Write;

use super::labels::StripLabels;
use crate::DrawError;
use crate::options::RenderOptions;
use crate::output::text::TextRenderer;
use crate::sequence::FrameSequence;

const ARROW: &str = " -> ";
const NO_ARROW: &str = "    ";
/// The most dots along the side of a board, for a pattern that must be downsampled.
const DOWNSAMPLE_DOTS: u32 = 32;

/// Writes one run as a strip of text. Lines wrap at `width` characters, unless a single board is wider.
pub fn write_strip_text(
    sequence: FrameSequence,
    options: &RenderOptions,
    width: usize,
    mut out: impl Write,
) -> Result<(), DrawError> {
    let mut sequence = sequence.without_diagram().with_downsample_dots(DOWNSAMPLE_DOTS);
    let labels = StripLabels::new(&sequence);
    if let Some(name) = &labels.name {
        writeln!(out, "{name}")?;
    }
    let renderer = TextRenderer::new(&sequence.bounds(options), sequence.first().rule(), options)?;
    let mut frames = sequence.frames(options)?.peekable();
    // The lines of the current row of boards, and their width so far.
    let mut row_lines = Vec::<String>::new();
    let mut row_width = 0;
    while let Some(frame) = frames.next() {
        let frame = frame?;
        let is_last = frames.peek().is_none();
        let (label, _) = labels.step_label(frame.pattern.generation());
        let mut board = vec![label];
        renderer.for_each_line(&frame, true, |line| {
            board.push(line.to_owned());
            Ok(())
        })?;
        let board_width =
            board.iter().map(|line| line.chars().count()).fold(labels.max_label_chars(), usize::max);

        row_lines.resize(board.len().max(row_lines.len()), String::new());
        for (index, (row_line, board_line)) in row_lines.iter_mut().zip(&board).enumerate() {
            let separator = if index == board.len() / 2 && !is_last { ARROW } else { NO_ARROW };
            row_line.push_str(&format!("{board_line:board_width$}{separator}"));
        }
        row_width += board_width + ARROW.len();

        // The space at the end of the last arrow is trimmed, so it need not fit.
        let next_board_fits = row_width + board_width + ARROW.trim_end().len() <= width;
        if is_last || !next_board_fits {
            for line in row_lines.drain(..) {
                writeln!(out, "{}", line.trim_end())?;
            }
            if !is_last {
                writeln!(out)?;
            }
            row_width = 0;
        }
    }
    if let Some(footer) = labels.footer() {
        writeln!(out, "{footer}")?;
    }
    Ok(())
}
