//! An ending in words.

use life_core::{Apgcode, Ending, EndingKind, Grid, Pattern, Point, Tiling};

pub(crate) fn sentence(pattern: &Pattern, ending: &Ending) -> String {
    let Ending { generation, population, .. } = *ending;
    let since = if generation == 0 { String::new() } else { format!(" from generation {generation}") };
    let period = ending.period.map_or("past 2^64".to_owned(), |period| period.to_string());
    let mut text = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
    text += &match (ending.end, ending.displacement.zip(ending.period)) {
        (EndingKind::Death, _) => format!("death at generation {generation}"),
        (EndingKind::Stable, _) => format!("stable{since}"),
        (EndingKind::Spaceship, Some((moved, period))) => {
            let moves = match pattern.rule().tiling() {
                Tiling::Square => format!("{moved} ({})", speed(moved, period)),
                Tiling::Cubic => format!("{},{},{}", moved.x, moved.y, moved.z),
                _ => moved.to_string(),
            };
            format!("spaceship{since}, period {period}, moves {moves}")
        }
        (EndingKind::Mixed, _) => format!("mixed at generation {generation}"),
        (EndingKind::Growth, _) => {
            format!("growth{since}, period {period}, gaining {}", counted(ending.gain.unwrap_or(0), "cell"))
        }
        (EndingKind::Undecided, _) => {
            format!("undecided at generation {generation} (see --max-generations and --max-growth)")
        }
        (end, _) => format!("{end}{since}, period {period}"),
    };
    if let Some(steps) = ending.steps().filter(|_| pattern.rule().grid() != Grid::Infinite) {
        text += &format!(", a game of {steps} steps");
    }
    if !matches!(ending.end, EndingKind::Death | EndingKind::Growth) {
        text += &format!(", {}", counted(population, "cell"));
    }
    // The common names are those of shapes on squares.
    let name =
        |apgcode: &Apgcode| apgcode.common_name().filter(|_| pattern.rule().tiling() == Tiling::Square);
    match (&ending.objects[..], &ending.apgcode) {
        ([] | [(_, 1)], Some(apgcode)) => {
            format!("{text}: {}{apgcode}", name(apgcode).map(|name| format!("{name}, ")).unwrap_or_default())
        }
        ([] | [(_, 1)], None) => text,
        (objects, _) => {
            let list = objects.iter().map(|(apgcode, count)| match name(apgcode) {
                Some(name) => counted(*count, name),
                None => format!("{count} {apgcode}"),
            });
            text + ": " + &list.collect::<Vec<_>>().join(", ")
        }
    }
}

/// "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique"
fn speed(moved: Point, period: u64) -> String {
    let (a, b) = (moved.x.unsigned_abs(), moved.y.unsigned_abs());
    let (most, least) = (a.max(b), a.min(b));
    let common = (1..=most)
        .rfind(|&factor| [most, least, period].iter().all(|number| number.is_multiple_of(factor)))
        .unwrap_or(1);
    let (most, least, period) = (most / common, least / common, period / common);
    let per = if period == 1 { String::new() } else { format!("/{period}") };
    let cells = if most == 1 { String::new() } else { most.to_string() };
    match least {
        0 => format!("{cells}c{per} orthogonal"),
        _ if least == most => format!("{cells}c{per} diagonal"),
        _ => format!("({most},{least})c{per} oblique"),
    }
}

/// "1 loaf", "2 loaves", "3 tubs with tail"
fn counted(count: u64, name: &str) -> String {
    let (noun, rest) =
        name.split_at([" with ", " on "].iter().find_map(|word| name.find(word)).unwrap_or(name.len()));
    match (count, noun.strip_suffix("loaf"), noun.strip_suffix("bakery")) {
        (1, ..) => format!("1 {name}"),
        (_, Some(start), _) => format!("{count} {start}loaves{rest}"),
        (_, _, Some(start)) => format!("{count} {start}bakeries{rest}"),
        _ => format!("{count} {noun}s{rest}"),
    }
}
