//! A bar for the share of each ending.

use life_core::EndingKind;
use life_core::tally::Tally;

use super::panel::{Area, HEADING_HEIGHT, LABEL_GAP, Panel, X_AXIS_HEIGHT};
use super::{MARGIN, WIDTH, count_of_games};
use crate::render::palette::{DIM_TEXT, TEXT};
use crate::render::surface::text_width;

const ROW_HEIGHT: f64 = 26.0;
const BAR_HEIGHT: f64 = 18.0;

pub(super) fn panel(tally: &Tally, is_sample: bool) -> Panel<'_> {
    // Death, stable and oscillation are possible on every grid, so they are shown even with no games.
    let rows: Vec<_> = (EndingKind::ALL.iter().map(|&end| (end, tally.games_ending(end))))
        .filter(|&(end, games)| end <= EndingKind::Oscillation || games > 0)
        .collect();
    let rows_height = rows.len() as f64 * ROW_HEIGHT;
    Panel {
        height: HEADING_HEIGHT + rows_height + X_AXIS_HEIGHT,
        draw: Box::new(move |canvas, top| {
            let widest_count =
                rows.iter().map(|&(_, games)| text_width(&count_of_games(games))).fold(0.0, f64::max);
            let counts_right = WIDTH - MARGIN + LABEL_GAP;
            let shares_right = counts_right - widest_count - MARGIN;
            let top = top + HEADING_HEIGHT;
            let area = Area {
                left: MARGIN + text_width(EndingKind::Oscillation.as_str()) + LABEL_GAP,
                right: shares_right - text_width("100.00%") - MARGIN,
                top,
                bottom: top + rows_height,
            };
            canvas.heading(area, "How the games end");
            canvas.share_axis(area);
            for (index, &(end, games)) in rows.iter().enumerate() {
                let y = top + (index as f64 + 0.5) * ROW_HEIGHT;
                let share = tally.share(games);
                // A rare ending still gets a pixel.
                let right = area.x(share.fraction()).max(area.left + games.min(1) as f64);
                canvas.fill(
                    [area.left, y - BAR_HEIGHT / 2.0],
                    [right, y + BAR_HEIGHT / 2.0],
                    canvas.colour(end),
                );
                if is_sample {
                    let [low, high] = share.interval().map(|end| [area.x(end), y]);
                    canvas.error_bar(low, high, TEXT);
                }
                canvas.label_before([area.left, y], end.as_str(), TEXT);
                let percent = 100.0 * share.fraction();
                let label =
                    if games > 0 && percent < 0.005 { "<0.01%".to_owned() } else { format!("{percent:.2}%") };
                canvas.label_before([shares_right, y], &label, TEXT);
                canvas.label_before([counts_right, y], &count_of_games(games), DIM_TEXT);
            }
        }),
    }
}
