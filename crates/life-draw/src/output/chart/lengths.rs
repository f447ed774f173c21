//! A histogram of the lengths of the games.
//!
//! Totals keep a length of 100 or more to two significant figures. Every bin therefore starts at such a number, and
//! holds exactly the games that its edges say.

use life_core::tally::Tally;
use life_core::text::format_thousands;

use super::panel::{Area, HEADING_HEIGHT, LABEL_GAP, Panel, X_AXIS_HEIGHT};
use super::{MARGIN, WIDTH, count_of_games};
use crate::output::plot::axis::Axis;
use crate::render::palette::TEXT;
use crate::render::surface::text_width;

const HEIGHT: f64 = 220.0;
const MAX_Y_INTERVALS: usize = 6;
const MAX_X_INTERVALS: usize = 20;
/// Lengths below this are stored exactly.
const EXACT_LENGTHS: u64 = 100;
/// The fewest bins, so that a lone bar does not fill the panel.
const MIN_BINS: usize = 10;
/// The state whose colour the bars have, which no ending uses.
const BAR_STATE: u8 = 6;

/// The edges of bins of nearly equal width on a logarithmic scale, five to each power of ten.
fn logarithmic_edges() -> impl Iterator<Item = u64> {
    let decades = (0..u64::MAX.ilog10() - 1)
        .flat_map(|power| [10, 16, 25, 40, 63].map(|edge| edge * 10_u64.pow(power)));
    [0, 1, 2, 3, 4, 7].into_iter().chain(decades).chain([u64::MAX])
}

/// The edges of the bins, from the first that has a game to the last.
fn edges(shortest: u64, longest: u64) -> Vec<u64> {
    if longest < EXACT_LENGTHS {
        return (shortest.min(1)..=longest.max(MIN_BINS as u64) + 1).collect();
    }
    let all: Vec<_> = logarithmic_edges().collect();
    let end = all.partition_point(|&edge| edge <= longest).min(all.len() - 1);
    let start = all.partition_point(|&edge| edge <= shortest) - 1;
    all[start.min(end - MIN_BINS)..=end].to_vec()
}

/// A number of two significant figures in a few characters, such as `2.5k`.
fn abbreviate(steps: u64) -> String {
    match steps {
        ..1000 => steps.to_string(),
        1000..1_000_000 => format!("{}k", steps as f64 / 1e3),
        _ => format!("{:.1e}", steps as f64),
    }
}

/// The histogram, or `None` if no game has a length.
pub(super) fn panel<'a>(tally: &'a Tally, is_sample: bool, notes: &mut Vec<String>) -> Option<Panel<'a>> {
    if tally.unsettled_games() > 0 {
        let games = count_of_games(tally.unsettled_games());
        notes.push(format!(
            "The lengths leave out {games} that ended in growth or undecided: such a game has no length."
        ));
    }
    let (shortest, longest) = (tally.lengths().next()?.0, tally.lengths().last()?.0);
    let edges = edges(shortest, longest);
    let is_exact = longest < EXACT_LENGTHS;
    if !is_exact {
        notes.push(
            "A bar counts the lengths from its left edge up to, but not including, its right edge."
                .to_owned(),
        );
    }
    let mut bins = vec![0_u64; edges.len() - 1];
    for (steps, games) in tally.lengths() {
        let bin = &mut bins[edges[1..edges.len() - 1].partition_point(|&edge| edge <= steps)];
        *bin = bin.saturating_add(games);
    }
    let interval = |games| tally.share(games).interval().map(|share| share * tally.games() as f64);
    let tallest = bins.iter().copied().max()?;
    let highest = if is_sample { interval(tallest)[1].ceil() as u64 } else { tallest };
    let y_axis = Axis::new(0, highest, MAX_Y_INTERVALS).widened_to_ticks();
    let tenths = (10.0 * tally.average_steps()?).round() as u128;
    let heading = format!(
        "Number of games of each length (average {}.{}, longest {})",
        format_thousands(tenths / 10),
        tenths % 10,
        format_thousands(tally.longest()?.number)
    );
    Some(Panel {
        height: HEADING_HEIGHT + HEIGHT + X_AXIS_HEIGHT,
        draw: Box::new(move |canvas, top| {
            let top = top + HEADING_HEIGHT;
            let left = MARGIN + text_width(&format_thousands(y_axis.max)) + LABEL_GAP;
            let area = Area { left, right: WIDTH - 2.0 * MARGIN, top, bottom: top + HEIGHT };
            let place = |bin: f64| bin / bins.len() as f64;
            canvas.heading(area, &heading);
            canvas
                .y_axis(area, y_axis.ticks().map(|games| (y_axis.fraction(games), format_thousands(games))));
            for (index, &games) in bins.iter().enumerate().filter(|&(_, &games)| games > 0) {
                let [left, middle, right] = [0.0, 0.5, 1.0].map(|part| area.x(place(index as f64 + part)));
                // A rare length still gets a pixel.
                let top = area.y(y_axis.fraction(games)).min(area.bottom - 1.0);
                canvas.fill([left + 1.0, top], [right, area.bottom], canvas.palette.state_index(BAR_STATE));
                if is_sample {
                    let [low, high] =
                        interval(games).map(|games| [middle, area.y(games / y_axis.max as f64)]);
                    canvas.error_bar(high, low, TEXT);
                }
            }
            if is_exact {
                let x_axis = Axis::new(edges[0], edges[bins.len() - 1], MAX_X_INTERVALS);
                let ticks =
                    x_axis.ticks().map(|steps| (place((steps - x_axis.min) as f64 + 0.5), steps.to_string()));
                canvas.x_axis(area, "length in steps", ticks);
            } else {
                let labels: Vec<_> = edges.iter().copied().map(abbreviate).collect();
                let stride = area.label_stride(bins.len(), &labels);
                let ticks = labels
                    .into_iter()
                    .enumerate()
                    .step_by(stride)
                    .map(|(index, label)| (place(index as f64), label));
                canvas.x_axis(area, "length in steps (logarithmic scale)", ticks);
            }
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_cover_every_length_and_split_no_stored_one() {
        for (shortest, longest) in [(0, 0), (1, 99), (1, 100), (100, 100), (16, 25_000), (0, u64::MAX - 1)] {
            let edges = edges(shortest, longest);
            assert!(edges[0] <= shortest && longest < edges[edges.len() - 1], "{edges:?}");
            assert!(edges.is_sorted() && edges.len() > MIN_BINS);
        }
        let has_two_figures = |edge: u64| edge.to_string().trim_end_matches('0').len() <= 2;
        assert!(logarithmic_edges().all(|edge| edge == u64::MAX || has_two_figures(edge)));
    }
}
