//! Describes an ending in one line of English.

use life_core::{Apgcode, Ending, EndingKind, Grid, Pattern, Point, Tiling};

/// Describes how `pattern` ends, as in "blinker: oscillation, period 2, 3 cells: blinker, xp2_7".
pub(crate) fn sentence(pattern: &Pattern, ending: &Ending) -> String {
    let tiling = pattern.rule().tiling();
    let mut text = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
    text += &describe_behaviour(ending, tiling);
    if pattern.rule().grid() != Grid::Infinite
        && let Some(steps) = ending.steps()
    {
        text += &format!(", a game of {steps} steps");
    }
    if !matches!(ending.end, EndingKind::Death | EndingKind::Growth) {
        text += &format!(", {}", count_with_noun(ending.population, "cell"));
    }
    if let Some(objects) = describe_objects(ending, tiling) {
        text += &format!(": {objects}");
    }
    text
}

/// The kind of ending, with its generation, period and movement where those apply.
fn describe_behaviour(ending: &Ending, tiling: Tiling) -> String {
    let generation = ending.generation;
    let since = if generation == 0 { String::new() } else { format!(" from generation {generation}") };
    let period = ending.period.map_or("past 2^64".to_owned(), |period| period.to_string());
    match (ending.end, ending.displacement.zip(ending.period)) {
        (EndingKind::Death, _) => format!("death at generation {generation}"),
        (EndingKind::Stable, _) => format!("stable{since}"),
        (EndingKind::Spaceship, Some((displacement, period))) => {
            let movement = match tiling {
                Tiling::Square => format!("{displacement} ({})", describe_velocity(displacement, period)),
                Tiling::Cubic => format!("{},{},{}", displacement.x, displacement.y, displacement.z),
                _ => displacement.to_string(),
            };
            format!("spaceship{since}, period {period}, moves {movement}")
        }
        (EndingKind::Mixed, _) => format!("mixed at generation {generation}"),
        (EndingKind::Growth, _) => {
            let gain = count_with_noun(ending.gain.unwrap_or(0), "cell");
            format!("growth{since}, period {period}, gaining {gain}")
        }
        (EndingKind::Undecided, _) => {
            format!("undecided at generation {generation} (see --max-generations and --max-growth)")
        }
        (kind, _) => format!("{kind}{since}, period {period}"),
    }
}

/// The census if several objects are left, and otherwise the name and apgcode of the whole pattern, if it has one.
fn describe_objects(ending: &Ending, tiling: Tiling) -> Option<String> {
    // Common names describe shapes on the square tiling, so they would be wrong on any other.
    let common_name = |apgcode: &Apgcode| apgcode.common_name().filter(|_| tiling == Tiling::Square);
    if matches!(ending.objects[..], [] | [(_, 1)]) {
        let apgcode = ending.apgcode.as_ref()?;
        return Some(match common_name(apgcode) {
            Some(name) => format!("{name}, {apgcode}"),
            None => apgcode.to_string(),
        });
    }
    let entries = ending.objects.iter().map(|(apgcode, count)| match common_name(apgcode) {
        Some(name) => count_with_noun(*count, name),
        None => format!("{count} {apgcode}"),
    });
    Some(entries.collect::<Vec<_>>().join(", "))
}

/// A spaceship's velocity in lowest terms, such as "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique".
fn describe_velocity(displacement: Point, period: u64) -> String {
    let dx = displacement.x.unsigned_abs();
    let dy = displacement.y.unsigned_abs();
    let greatest_common_divisor = (1..=dx.max(dy))
        .rfind(|&divisor| [dx, dy, period].iter().all(|number| number.is_multiple_of(divisor)))
        .unwrap_or(1);
    let major = dx.max(dy) / greatest_common_divisor;
    let minor = dx.min(dy) / greatest_common_divisor;
    let period = period / greatest_common_divisor;
    let numerator = if major == 1 { String::new() } else { major.to_string() };
    let denominator = if period == 1 { String::new() } else { format!("/{period}") };
    if minor == 0 {
        format!("{numerator}c{denominator} orthogonal")
    } else if minor == major {
        format!("{numerator}c{denominator} diagonal")
    } else {
        format!("({major},{minor})c{denominator} oblique")
    }
}

/// A count followed by `name` in the singular or plural, such as "1 loaf", "2 loaves" or "3 tubs with tail".
fn count_with_noun(count: u64, name: &str) -> String {
    if count == 1 {
        return format!("1 {name}");
    }
    // In a name such as "tub with tail", the noun before the preposition takes the plural.
    let noun_end = [" with ", " on "].iter().find_map(|preposition| name.find(preposition));
    let (noun, rest) = name.split_at(noun_end.unwrap_or(name.len()));
    if let Some(prefix) = noun.strip_suffix("loaf") {
        format!("{count} {prefix}loaves{rest}")
    } else if let Some(prefix) = noun.strip_suffix("bakery") {
        format!("{count} {prefix}bakeries{rest}")
    } else {
        format!("{count} {noun}s{rest}")
    }
}
