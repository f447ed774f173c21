//! Converts rules to and from the forms used in MCell files and Life 1.05 files.

use crate::rule::family::RuleFamily;
use crate::rule::notation::general_binary;
use crate::rule::transition::{MooreTable, Totalistic, Transition};
use crate::rule::{Rule, RuleError};
use crate::text::excerpt;

impl Rule {
    /// The rulestring for the `#GAME` and `#RULE` lines of an MCell file.
    pub(crate) fn rulestring_from_mcell(game: &str, text: &str) -> Result<String, RuleError> {
        let prefix = RuleFamily::from_mcell_name(game).and_then(RuleFamily::prefix);
        let prefix = prefix.ok_or_else(|| RuleError::Game(excerpt(game)))?;
        if ["life", "generations"].contains(&prefix)
            && let Some(rulestring) = b0_as_general_binary(text)
        {
            return Ok(rulestring);
        }
        Ok(format!("{prefix}:{text}"))
    }

    /// The `#GAME` and `#RULE` values of an equivalent MCell rule, if there is one.
    pub(crate) fn to_mcell(&self) -> Option<(&'static str, String)> {
        let family = self.definition.family;
        let body = self.rulestring();
        let is_digits_and_slashes =
            |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/');
        let (family, text) = match (family, self.schedule().single()) {
            _ if let Some((_, text)) = body.split_once(':') => (family, text.to_owned()),
            (RuleFamily::LifeLike, _)
                if is_digits_and_slashes(&self.to_sb_notation()) && !body.starts_with("B0") =>
            {
                (family, self.to_sb_notation())
            }
            (RuleFamily::Generations, _) if is_digits_and_slashes(body) => (family, body.to_owned()),
            (RuleFamily::LargerThanLife, _)
                if body.contains("..")
                    && !body.contains(",B0")
                    && ["NM", "NN"].iter().any(|end| body.ends_with(end)) =>
            {
                (family, body.to_owned())
            }
            (_, Some(Transition::MooreTable(table))) => {
                (RuleFamily::GeneralBinary, general_binary::format_table(table))
            }
            _ => return None,
        };
        Some((family.mcell_name()?, text))
    }

    /// Whether MCell files for this rule store the age of a live cell as its state. Every such state means 1.
    pub(crate) fn has_age_colours(&self) -> bool {
        use RuleFamily::{
            Binary1d, GeneralBinary, LargerThanLife, LifeLike, Totalistic1d, Vote, WeightedLife,
        };
        self.states() == 2
            && matches!(
                self.definition.family,
                LifeLike | Vote | Binary1d | LargerThanLife | WeightedLife | Totalistic1d | GeneralBinary
            )
    }

    /// The rulestring without its grid, in S/B notation (`23/3`) if the rule has that form.
    pub(crate) fn to_sb_notation(&self) -> String {
        if let Some(lists) = self.rulestring().strip_prefix('B')
            && let Some((birth, survival)) = lists.split_once("/S")
            && birth.bytes().chain(survival.bytes()).all(|byte| byte.is_ascii_digit())
        {
            return format!("{survival}/{birth}");
        }
        self.rulestring().to_owned()
    }
}

/// Rewrites a Life-like or Generations rule with B0 as a General binary rule. Returns `None` for other rules.
///
/// MCell applies B0 literally, and so does General binary notation. B/S notation would emulate B0 as Golly
/// does, by inverting the cells.
fn b0_as_general_binary(text: &str) -> Option<String> {
    let mut parts = text.split('/').map(str::trim);
    let mut survival = parts.next()?;
    let mut birth = parts.next()?;
    if survival.starts_with(['B', 'b']) || birth.starts_with(['S', 's']) {
        std::mem::swap(&mut survival, &mut birth);
    }
    let counts = Totalistic { birth: count_mask(birth)?, survival: count_mask(survival)? };
    let states = parts.next().map_or(Some(2), |states| states.parse().ok())?;
    let table = MooreTable::new(states, |index| counts.lives(index, MooreTable::MOORE));
    table.lives(0).then(|| format!("general:{}", general_binary::format_table(&table)))
}

/// Parses a list such as `S23` into a mask in which bit `n` is set for the count `n`, from 0 to 8.
fn count_mask(list: &str) -> Option<u16> {
    let mut mask = 0;
    for digit in list.trim_start_matches(['B', 'b', 'S', 's']).chars() {
        mask |= 1 << digit.to_digit(9)?;
    }
    Some(mask)
}
