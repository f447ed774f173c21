//! Captions such as `step 3`, which give the place of a board in its game.

use super::strip_prefix_any_case;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// `step 3`. Steps count from 1, unless there is a step 0.
    Numbered(u32),
    Generation(u32),
    /// The step after the last, which shows how the game ends.
    Extra,
}

pub(crate) fn parse_step(text: &str) -> Option<Step> {
    let after = |word| {
        let rest = strip_prefix_any_case(text, word)?.trim_start_matches([' ', '.', ':', '#', '=']);
        rest.split(|c: char| !c.is_alphanumeric()).next()?.parse().ok()
    };
    let generation =
        after("generation").or(after("gen")).or(after("t=")).or(after("t =")).map(Step::Generation);
    let extra = strip_prefix_any_case(text, "extra step").map(|_| Step::Extra);
    after("step").map(Step::Numbered).or(generation).or(extra)
}
