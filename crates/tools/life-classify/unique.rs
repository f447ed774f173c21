//! What `--unique` takes to be the same.

use life_core::{Apgcode, Ending, EndingKind, Pattern, Rule};

/// Two patterns with the same key are alike.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Key {
    rule: Rule,
    likeness: Likeness,
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    /// An object's code.
    Code(Apgcode),
    /// An end, and the objects that are left.
    Ending(EndingKind, Vec<(Apgcode, u64)>),
    /// Where no code tells one from another: the cells themselves, from near the corner of their bounding box.
    Cells(Vec<([i64; 3], u8)>),
    /// The same for a pattern too large to list, as its record.
    Record(String),
}

/// A code that starts with `ov_` is shared by every large object of one period or population.
fn is_exact(code: &Apgcode) -> bool {
    !code.as_str().starts_with("ov_")
}

impl Key {
    /// The key of one object of an ending.
    pub(crate) fn of_object(object: &Pattern, code: Option<Apgcode>) -> Self {
        Self::new(object, code.filter(is_exact).map(Likeness::Code))
    }

    /// The key of a pattern that has this ending.
    pub(crate) fn of_ending(pattern: &Pattern, ending: &Ending) -> Self {
        let is_known = match ending.end {
            EndingKind::Death => true,
            EndingKind::Growth | EndingKind::Undecided => false,
            // A bounded grid has no census, but the whole board may have a code.
            _ if ending.objects.is_empty() => {
                return Self::new(pattern, ending.apgcode.clone().filter(is_exact).map(Likeness::Code));
            }
            _ => ending.objects.iter().all(|(code, _)| is_exact(code)),
        };
        Self::new(pattern, is_known.then(|| Likeness::Ending(ending.end, ending.objects.clone())))
    }

    fn new(pattern: &Pattern, likeness: Option<Likeness>) -> Self {
        Self { rule: pattern.rule().clone(), likeness: likeness.unwrap_or_else(|| by_cells(pattern)) }
    }
}

fn by_cells(pattern: &Pattern) -> Likeness {
    let Some(cells) = (!pattern.prefers_quadtree()).then(|| pattern.cells().ok()).flatten() else {
        return Likeness::Record(pattern.to_string());
    };
    let rule = pattern.rule();
    let corner = cells.cuboid().unwrap_or_default().start;
    // The place on a bounded grid, and under some rules the parity of the place, is part of what a pattern is.
    let kept_bits = if rule.depends_on_parity() { !1 } else { !0 };
    let extent = rule.extent();
    let origin = [0, 1, 2].map(|axis| if extent[axis].is_some() { 0 } else { corner[axis] & kept_bits });
    let relative = |position: [i64; 3]| [0, 1, 2].map(|axis| position[axis] - origin[axis]);
    Likeness::Cells(cells.states().map(|(point, state)| (relative(point.into()), state)).collect())
}
