//! Rules as MCell's files and other old formats have them.

use super::family::Family;
use super::notation::general;
use super::transition::{MooreTable, Totalistic, Transition};
use super::{Rule, RuleError};
use crate::text::excerpt;

impl Rule {
    /// The rule string for a file's `#GAME` and `#RULE`.
    pub(crate) fn mcell_spelling(game: &str, text: &str) -> Result<String, RuleError> {
        let prefix = Family::of_game(game).and_then(Family::prefix);
        let prefix = prefix.ok_or_else(|| RuleError::Game(excerpt(game)))?;
        Ok(with_true_birth_on_0(text)
            .filter(|_| ["life", "generations"].contains(&prefix))
            .unwrap_or(format!("{prefix}:{text}")))
    }

    /// The `#GAME` and `#RULE` of a rule that does the same, if MCell has one.
    pub(crate) fn in_mcell(&self) -> Option<(&'static str, String)> {
        let (family, body) = (self.definition.family, self.rulestring());
        let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'/');
        let (family, text) = match (family, self.schedule().single()) {
            _ if let Some((_, text)) = body.split_once(':') => (family, text.to_owned()),
            (Family::LifeLike, _) if is_plain(&self.survival_first()) && !body.starts_with("B0") => {
                (family, self.survival_first())
            }
            (Family::Generations, _) if is_plain(body) => (family, body.to_owned()),
            (Family::Larger, _)
                if body.contains("..")
                    && !body.contains(",B0")
                    && ["NM", "NN"].iter().any(|end| body.ends_with(end)) =>
            {
                (family, body.to_owned())
            }
            (_, Some(Transition::MooreTable(block))) => (Family::General, general::spell(block)),
            _ => return None,
        };
        Some((family.game()?, text))
    }

    /// Whether MCell saves the ages of this rule's live cells as states, which all mean 1.
    pub(crate) fn has_age_colours(&self) -> bool {
        use Family::{General, Larger, LifeLike, LineBinary, LineTotalistic, Vote, Weighted};
        self.states() == 2
            && matches!(
                self.definition.family,
                LifeLike | Vote | LineBinary | Larger | Weighted | LineTotalistic | General
            )
    }

    /// The rule without its grid, as older programs spell it if it is Life-like.
    pub(crate) fn survival_first(&self) -> String {
        let lists = self.rulestring().strip_prefix('B').and_then(|lists| lists.split_once("/S"));
        match lists.filter(|(birth, survival)| {
            birth.bytes().chain(survival.bytes()).all(|byte| byte.is_ascii_digit())
        }) {
            Some((birth, survival)) => format!("{survival}/{birth}"),
            None => self.rulestring().to_owned(),
        }
    }
}

/// MCell runs birth on 0 as it stands, where the same text in RLE would be stored complemented.
fn with_true_birth_on_0(text: &str) -> Option<String> {
    let mut parts = text.split('/').map(str::trim);
    let (mut survival, mut birth) = (parts.next()?, parts.next()?);
    if survival.starts_with(['B', 'b']) || birth.starts_with(['S', 's']) {
        (survival, birth) = (birth, survival);
    }
    let set = |list: &str| {
        list.trim_start_matches(['B', 'b', 'S', 's'])
            .chars()
            .try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?))
    };
    let counts = Totalistic { birth: set(birth)?, survival: set(survival)? };
    let states = parts.next().map_or(Some(2), |states| states.parse().ok())?;
    let block = MooreTable::new(states, |index| counts.lives(index, MooreTable::MOORE));
    block.lives(0).then(|| format!("general:{}", general::spell(&block)))
}
