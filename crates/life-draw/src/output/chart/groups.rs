//! The share of each ending in each group: lines where the groups are numbers, and stacked bars where they are rules.

use life_core::EndingKind;
use life_core::tally::{GroupedTally, Grouping, Tally};
use life_core::text::{format_thousands, printable};

use super::panel::{Area, HEADING_HEIGHT, LABEL_GAP, Panel, X_AXIS_HEIGHT, percent_ticks};
use super::{MARGIN, WIDTH, count_of_games, endings_in};
use crate::output::plot::axis::Axis;
use crate::render::frame::truncate_start;
use crate::render::palette::{BACKGROUND, TEXT};
use crate::render::surface::text_width;

/// The space for the legend, above the heading.
const LEGEND_HEIGHT: f64 = HEADING_HEIGHT;
const LINES_HEIGHT: f64 = 320.0;
const LINE_WIDTH: f64 = 2.0;
const MARKER_SIDE: f64 = 5.0;
/// With more points than this, markers would hide the lines.
const MAX_MARKED_POINTS: usize = 70;
const MAX_X_INTERVALS: usize = 12;
/// An axis counts in whole numbers, so a density of 1% is this many.
const UNITS_PER_PERCENT: f64 = 1e10;

const ROW_HEIGHT: f64 = 20.0;
const BAR_HEIGHT: f64 = 16.0;
const MAX_BARS: usize = 1024;
const MAX_LABEL_CHARS: usize = 44;

pub(super) fn panel<'a>(totals: &'a GroupedTally, notes: &mut Vec<String>) -> Panel<'a> {
    let known: Vec<_> = totals.groups().filter_map(|(label, tally)| Some((label?, tally))).collect();
    let key = totals.grouping().key().unwrap_or_default();
    if totals.grouping() == Grouping::Rule || known.len() < 2 {
        return bars(totals, key, notes);
    }
    if let Some((_, unknown)) = totals.groups().find(|(label, _)| label.is_none()) {
        notes.push(format!(
            "The chart leaves out {} whose {key} is not recorded.",
            count_of_games(unknown.games())
        ));
    }
    notes.extend(describe_sizes(known.iter().map(|(_, tally)| *tally), "point"));
    lines(totals, known)
}

/// Says how many games each point or bar stands for.
fn describe_sizes<'a>(groups: impl Iterator<Item = &'a Tally>, mark: &str) -> Option<String> {
    let games: Vec<_> = groups.map(Tally::games).collect();
    let (&fewest, &most) = (games.iter().min()?, games.iter().max()?);
    let from = if fewest < most { format!("{} to ", format_thousands(fewest)) } else { String::new() };
    Some(format!("Each {mark} stands for {from}{}.", count_of_games(most)))
}

fn lines<'a>(totals: &'a GroupedTally, groups: Vec<(&'a str, &'a Tally)>) -> Panel<'a> {
    Panel {
        height: LEGEND_HEIGHT + HEADING_HEIGHT + LINES_HEIGHT + X_AXIS_HEIGHT,
        draw: Box::new(move |canvas, top| {
            let endings = endings_in(totals);
            canvas.legend(top, &endings);
            let top = top + LEGEND_HEIGHT + HEADING_HEIGHT;
            let left = MARGIN + text_width("100%") + LABEL_GAP;
            let area = Area { left, right: WIDTH - 2.0 * MARGIN, top, bottom: top + LINES_HEIGHT };
            let labels: Vec<_> = groups.iter().map(|(label, _)| (*label).to_owned()).collect();
            let GroupAxis { title, places, ticks } = GroupAxis::new(totals.grouping(), labels, area);
            canvas.heading(area, "Share of the games with each ending");
            canvas.y_axis(area, percent_ticks());
            canvas.x_axis(area, title, ticks.into_iter());
            let are_samples: Vec<_> = groups.iter().map(|(_, tally)| totals.is_sample(tally)).collect();
            for end in endings {
                let colour = canvas.colour(end);
                let mut last = None;
                for (((_, tally), &place), &is_sample) in groups.iter().zip(&places).zip(&are_samples) {
                    let share = tally.share(tally.games_ending(end));
                    let x = area.x(place);
                    // Lines run through the middles of pixels, as error bars do.
                    let point = [x + 0.5, area.y(share.fraction()) + 0.5];
                    if let Some(last) = last.replace(point) {
                        canvas.surface.line(last, point, LINE_WIDTH, colour);
                    }
                    if groups.len() <= MAX_MARKED_POINTS {
                        canvas.surface.line(point, point, MARKER_SIDE, colour);
                    }
                    if is_sample {
                        let [low, high] = share.interval().map(|share| [x, area.y(share)]);
                        canvas.error_bar(high, low, colour);
                    }
                }
            }
        }),
    }
}

/// The horizontal axis of a line chart.
struct GroupAxis {
    title: &'static str,
    /// Where each group is, from 0 to 1.
    places: Vec<f64>,
    ticks: Vec<(f64, String)>,
}

impl GroupAxis {
    /// The axis for the labels of two or more groups, in order.
    fn new(grouping: Grouping, labels: Vec<String>, area: Area) -> Self {
        if grouping == Grouping::Size {
            // A size has two or three sides, so sizes are spaced evenly.
            let places: Vec<_> =
                (0..labels.len()).map(|index| (index as f64 + 0.5) / labels.len() as f64).collect();
            let stride = area.label_stride(labels.len(), &labels);
            let ticks = places.iter().copied().zip(labels).step_by(stride).collect();
            return Self { title: "size of the soup", places, ticks };
        }
        let is_density = grouping == Grouping::Density;
        let scale = if is_density { 100.0 * UNITS_PER_PERCENT } else { 1.0 };
        let values: Vec<_> =
            labels.iter().map(|label| (label.parse().unwrap_or(0.0) * scale).round() as u64).collect();
        let axis = Axis::new(values[0], values[values.len() - 1], MAX_X_INTERVALS).widened_to_ticks();
        let label = |tick| {
            if is_density { format!("{}%", tick as f64 / UNITS_PER_PERCENT) } else { format_thousands(tick) }
        };
        Self {
            title: if is_density { "density of the soup" } else { "live cells at the start" },
            places: values.iter().map(|&value| axis.fraction(value)).collect(),
            ticks: axis.ticks().map(|tick| (axis.fraction(tick), label(tick))).collect(),
        }
    }
}

fn bars<'a>(totals: &'a GroupedTally, key: &'a str, notes: &mut Vec<String>) -> Panel<'a> {
    let label =
        |label: Option<&str>| truncate_start(&printable(label.unwrap_or("not recorded")), MAX_LABEL_CHARS);
    let rows: Vec<_> = totals.groups().take(MAX_BARS).map(|(name, tally)| (label(name), tally)).collect();
    if totals.groups().count() > MAX_BARS {
        notes.push(format!("Only the first {MAX_BARS} of the {} rules are drawn.", totals.groups().count()));
    }
    notes.extend(describe_sizes(rows.iter().map(|(_, tally)| *tally), "bar"));
    if rows.iter().any(|(_, tally)| totals.is_sample(tally)) {
        notes.push("The error bar between two endings is for the total share to its left.".to_owned());
    }
    let rows_height = rows.len() as f64 * ROW_HEIGHT;
    Panel {
        height: LEGEND_HEIGHT + HEADING_HEIGHT + rows_height + X_AXIS_HEIGHT,
        draw: Box::new(move |canvas, top| {
            canvas.legend(top, &endings_in(totals));
            let top = top + LEGEND_HEIGHT + HEADING_HEIGHT;
            let left =
                MARGIN + rows.iter().map(|(label, _)| text_width(label)).fold(0.0, f64::max) + LABEL_GAP;
            let area = Area { left, right: WIDTH - 2.0 * MARGIN, top, bottom: top + rows_height };
            canvas.heading(area, &format!("How the games end, by {key}"));
            canvas.share_axis(area);
            for (index, (label, tally)) in rows.iter().enumerate() {
                let y = top + (index as f64 + 0.5) * ROW_HEIGHT;
                canvas.label_before([area.left, y], label, TEXT);
                let x = |games| area.x(tally.share(games).fraction());
                let mut boundaries = Vec::new();
                let mut sum = 0_u64;
                for &end in EndingKind::ALL.iter().filter(|&&end| tally.games_ending(end) > 0) {
                    let start = sum;
                    sum = sum.saturating_add(tally.games_ending(end));
                    canvas.fill(
                        [x(start), y - BAR_HEIGHT / 2.0],
                        [x(sum), y + BAR_HEIGHT / 2.0],
                        canvas.colour(end),
                    );
                    boundaries.extend((start > 0).then_some(start));
                }
                // Neighbouring error bars often overlap, so they take turns at two heights.
                let heights = [y - BAR_HEIGHT / 4.0, y + BAR_HEIGHT / 4.0 - 1.0].into_iter().cycle();
                for (games, y) in boundaries.into_iter().zip(heights).filter(|_| totals.is_sample(tally)) {
                    let [low, high] = tally.share(games).interval().map(|share| [area.x(share), y]);
                    canvas.error_bar(low, high, BACKGROUND);
                }
            }
        }),
    }
}
