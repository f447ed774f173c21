//! The columns of a row, and their values.

use life_core::tally::SearchNote;
use life_core::{Apgcode, Classifier, Ending, Identity, Pattern, Tiling, UndecidedReason};

use super::format::Value;
use crate::messages::warn;

/// The columns that `life-classify` writes and `life-stats` reads.
///
/// `shard` is last and always there, so that a row that was cut off lacks a field.
pub const ENDING_KEYS: [&str; 13] = [
    "name",
    "rule",
    "end",
    "steps",
    "generation",
    "period",
    "dx",
    "dy",
    "dz",
    "population",
    "apgcode",
    "objects",
    "shard",
];

/// The columns that `--identify` adds after [`ENDING_KEYS`].
pub const IDENTITY_KEYS: [&str; 17] = [
    "kind",
    "mod",
    "heat",
    "min_population",
    "max_population",
    "box_width",
    "box_height",
    "rotor",
    "stator",
    "volatility",
    "strict_volatility",
    "temperature",
    "symmetry",
    "min_rule",
    "max_rule",
    "output",
    "reason",
];

/// What was found out about one pattern.
pub enum Answer {
    /// How it ends.
    Ending(Ending),
    /// How it ends, and what it is.
    Identity(Box<Identity>),
}

/// The values of a row. Most rows have only the first part, and need no allocation.
#[expect(clippy::large_enum_variant, reason = "boxing would cost an allocation for each row")]
pub enum Row<'a> {
    /// A value for each of [`ENDING_KEYS`].
    Ending([Value<'a>; ENDING_KEYS.len()]),
    /// Those, and a value for each of [`IDENTITY_KEYS`].
    Identity(Vec<Value<'a>>),
}

impl<'a> std::ops::Deref for Row<'a> {
    type Target = [Value<'a>];

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Ending(values) => values,
            Self::Identity(values) => values,
        }
    }
}

impl Answer {
    /// Classifies `pattern`, and warns if that met a limit which no flag raises. `origin` names the input.
    pub fn find(classifier: &mut Classifier, pattern: &Pattern, identifies: bool, origin: &str) -> Self {
        let answer = if identifies {
            Self::Identity(Box::new(classifier.identify(pattern)))
        } else {
            Self::Ending(classifier.classify(pattern))
        };
        let Ending { end, generation, error, limit, .. } = answer.ending();
        if let Some(error) = error {
            let name = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
            let missing =
                if *limit == Some(UndecidedReason::Size) { "" } else { ", but some columns are missing" };
            warn(format_args!("{origin}: {name}{end} at generation {generation}{missing}: {error}"));
        }
        answer
    }

    /// How the pattern ends.
    pub fn ending(&self) -> &Ending {
        match self {
            Self::Ending(ending) => ending,
            Self::Identity(identity) => &identity.ending,
        }
    }

    /// The values in the order of [`ENDING_KEYS`] and then, for an identity, of [`IDENTITY_KEYS`].
    #[inline]
    pub fn row<'a>(&'a self, pattern: &'a Pattern, rulestring: &'a str, note: SearchNote) -> Row<'a> {
        let ending = self.ending();
        let displacement = match (self, &ending.growth) {
            (Self::Identity(_), Some(growth)) => growth.displacement,
            _ => ending.displacement,
        };
        let displacement_3d = displacement.filter(|_| pattern.rule().tiling() == Tiling::Cubic);
        let values = [
            pattern.name().into(),
            rulestring.into(),
            ending.end.as_str().into(),
            ending.steps().into(),
            ending.generation.into(),
            ending.period.into(),
            displacement.map(|displacement| displacement.x).into(),
            displacement.map(|displacement| displacement.y).into(),
            displacement_3d.map(|displacement| displacement.z).into(),
            ending.population.into(),
            ending.apgcode.as_ref().map(Apgcode::as_str).into(),
            Value::Census(&ending.objects),
            (note != SearchNote::default()).then(|| note.to_string()).into(),
        ];
        match self {
            Self::Ending(_) => Row::Ending(values),
            Self::Identity(identity) => {
                Row::Identity(values.into_iter().chain(identity_values(identity)).collect())
            }
        }
    }
}

fn identity_values(identity: &Identity) -> [Value<'_>; IDENTITY_KEYS.len()] {
    let cycle = identity.cycle.as_ref();
    let rotor = cycle.and_then(|cycle| cycle.rotor);
    let rule_range = cycle.and_then(|cycle| cycle.rule_range.as_ref());
    [
        identity.kind.map(|kind| kind.as_str()).into(),
        cycle.map(|cycle| cycle.modulus).into(),
        cycle.map(|cycle| cycle.heat).into(),
        cycle.map(|cycle| cycle.min_population).into(),
        cycle.map(|cycle| cycle.max_population).into(),
        cycle.map(|cycle| cycle.box_width).into(),
        cycle.map(|cycle| cycle.box_height).into(),
        rotor.map(|rotor| rotor.rotor).into(),
        rotor.map(|rotor| rotor.stator).into(),
        rotor.map(|rotor| rotor.volatility).into(),
        rotor.map(|rotor| rotor.strict_volatility).into(),
        rotor.map(|rotor| rotor.temperature).into(),
        cycle.and_then(|cycle| cycle.symmetry).into(),
        rule_range.map(|[least, _]| least.to_string()).into(),
        rule_range.map(|[_, greatest]| greatest.to_string()).into(),
        identity.ending.growth.as_ref().map_or(Value::Null, |growth| Value::Census(&growth.output)),
        identity.reason.as_deref().into(),
    ]
}
