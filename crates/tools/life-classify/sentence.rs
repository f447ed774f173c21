//! Describes an ending in one line of English.

use life_core::{
    Apgcode, Ending, EndingKind, Grid, Pattern, Rule, Tiling, UndecidedReason, common_name_under,
};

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
    if let Some(objects) = describe_objects(ending, pattern.rule()) {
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
            let movement = tiling.describe_movement(displacement, period);
            format!("spaceship{since}, period {period}, moves {movement}")
        }
        (EndingKind::Mixed, _) => format!("mixed at generation {generation}"),
        (EndingKind::Growth, _) => {
            let gain = count_with_noun(ending.gain.unwrap_or(0), "cell");
            let kind = ending.kind().map(|kind| format!(", a {kind}")).unwrap_or_default();
            format!("growth{since}{kind}, period {period}, gaining {gain}")
        }
        (EndingKind::Undecided, _) => {
            let flag = match ending.limit {
                Some(UndecidedReason::Generations) => " (--max-generations raises the limit)",
                Some(UndecidedReason::Growth) => " (--max-growth raises the limit)",
                Some(UndecidedReason::Work) => " (--max-work raises the limit)",
                _ => "",
            };
            format!("undecided at generation {generation}{flag}")
        }
        (kind, _) => format!("{kind}{since}, period {period}"),
    }
}

/// The census if several objects are left, and otherwise the name and apgcode of the whole pattern, if it has one.
fn describe_objects(ending: &Ending, rule: &Rule) -> Option<String> {
    let common_name = |apgcode: &Apgcode| common_name_under(apgcode.as_str(), rule);
    if matches!(ending.objects[..], [] | [(_, 1)]) && ending.apgcode.is_some() || ending.objects.is_empty() {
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
