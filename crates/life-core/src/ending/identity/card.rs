//! An identity in words.

use num_integer::gcd;

use super::Identity;
use crate::apgcode::Apgcode;
use crate::ending::common_name_under;
use crate::ending::periodicity::ApparentGrowth;
use crate::ending::verdict::{Ending, EndingKind, UndecidedReason};
use crate::geometry::Point;
use crate::rule::Tiling;

impl Identity {
    /// The facts that apply to this pattern, each as a label and a text, for showing to a person.
    pub fn card(&self) -> Vec<(&'static str, String)> {
        let ending = &self.ending;
        let kind = self.kind.map_or(ending.end.as_str(), |kind| kind.as_str()).replace('-', " ");
        let mut card = vec![("Kind", kind)];
        card.extend(self.reason.clone().map(|reason| ("Reason", reason)));
        if ending.generation > 0 && ending.end != EndingKind::Undecided {
            card.push(("Since", format!("generation {}", ending.generation)));
        }
        card.extend(
            ending
                .apgcode
                .as_ref()
                .and_then(|apgcode| self.name(apgcode))
                .map(|name| ("Name", name.to_owned())),
        );
        card.extend(ending.apgcode.as_ref().map(|apgcode| ("Apgcode", apgcode.to_string())));
        if let Some(period) = ending.period {
            let modulus = self.cycle.as_ref().map(|cycle| cycle.modulus).filter(|&modulus| modulus != period);
            card.push((
                "Period",
                modulus.map_or(period.to_string(), |modulus| format!("{period} (mod {modulus})")),
            ));
            let displacement =
                ending.displacement.or(ending.growth.as_ref().and_then(|growth| growth.displacement));
            if let Some(displacement) = displacement.filter(|&displacement| displacement != Point::default())
            {
                card.push(("Moves", self.rule.tiling().describe_movement(displacement, period)));
            }
        }
        if let (Some(growth), Some(gain)) = (&ending.growth, ending.gain) {
            let output =
                if growth.output.is_empty() { format!("{gain} cells") } else { self.list(&growth.output) };
            card.push(("Output", format!("{output} in each period")));
        }
        self.push_cycle(&mut card);
        let adds_nothing = match &ending.objects[..] {
            [] => true,
            [(code, 1)] => ending.apgcode.is_some() || code.as_str().starts_with("ov_"),
            _ => false,
        };
        if !adds_nothing {
            card.push(("Objects", self.list(&ending.objects)));
        }
        card
    }

    fn push_cycle(&self, card: &mut Vec<(&'static str, String)>) {
        let Some(cycle) = &self.cycle else {
            return card.push(("Population", self.ending.population.to_string()));
        };
        let mut population = cycle.min_population.to_string();
        if cycle.max_population > cycle.min_population {
            population += &format!(" to {}", cycle.max_population);
        }
        card.push(("Population", population));
        card.push(("Box", format!("{}x{}", cycle.box_width, cycle.box_height)));
        if cycle.heat > 0.0 {
            card.push(("Heat", format!("{:.2}", cycle.heat)));
        }
        if let Some(rotor) = cycle.rotor.filter(|rotor| rotor.rotor > 0) {
            card.push(("Rotor", format!("{} cells, and {} in the stator", rotor.rotor, rotor.stator)));
            card.push((
                "Volatility",
                format!("{:.2} (strict {:.2})", rotor.volatility, rotor.strict_volatility),
            ));
            card.push(("Temperature", format!("{:.2}", rotor.temperature)));
        }
        card.extend(cycle.symmetry.map(|symmetry| ("Symmetry", symmetry.to_owned())));
        if let Some([least, greatest]) = &cycle.rule_range {
            card.push(("Least rule", least.to_string()));
            card.push(("Greatest rule", greatest.to_string()));
        }
    }

    fn name(&self, apgcode: &Apgcode) -> Option<&'static str> {
        common_name_under(apgcode.as_str(), &self.rule)
    }

    fn list(&self, census: &[(Apgcode, u64)]) -> String {
        let entry = |(apgcode, count): &(Apgcode, u64)| {
            format!("{count} x {}", self.name(apgcode).unwrap_or(apgcode.as_str()))
        };
        census.iter().map(entry).collect::<Vec<_>>().join(", ")
    }
}

impl Tiling {
    /// Describes a move that takes `period` generations. On squares it adds the speed, as in "1,1 (c/4 diagonal)".
    pub fn describe_movement(self, displacement: Point, period: u64) -> String {
        match self {
            Self::Square => format!("{displacement} ({})", describe_velocity(displacement, period)),
            Self::Cubic => format!("{},{},{}", displacement.x, displacement.y, displacement.z),
            _ => displacement.to_string(),
        }
    }
}

/// A velocity in lowest terms, such as "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique".
fn describe_velocity(displacement: Point, period: u64) -> String {
    let dx = displacement.x.unsigned_abs();
    let dy = displacement.y.unsigned_abs();
    let divisor = gcd(gcd(dx, dy), period).max(1);
    let major = dx.max(dy) / divisor;
    let minor = dx.min(dy) / divisor;
    let period = period / divisor;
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

/// Why `ending` is undecided, and what had been seen by then.
pub(super) fn reason(ending: &Ending) -> String {
    let Ending { generation, population, .. } = *ending;
    let cause = match ending.limit {
        Some(UndecidedReason::Generations) => {
            format!("no ending within the limit of {generation} generations")
        }
        Some(UndecidedReason::Growth) => format!("passed the limit on growth at generation {generation}"),
        Some(UndecidedReason::Work) => format!("passed the limit on work at generation {generation}"),
        Some(UndecidedReason::Stopped | UndecidedReason::Size) | None => {
            format!("stopped at generation {generation}")
        }
    };
    let trend = match ending.population_period {
        Some(period) => format!(", and the population had followed a regular course with period {period}"),
        None => String::new(),
    };
    let suggestion = ending.apparent_growth.map_or(String::new(), |growth| {
        let growth = match growth {
            ApparentGrowth::Linear => "linear growth",
            ApparentGrowth::Quadratic => "quadratic growth",
            ApparentGrowth::Cubic => "cubic growth",
            ApparentGrowth::Replicator => "growth like a replicator's",
        };
        format!("; the population suggests {growth} (not proved)")
    });
    let error = ending.error.map(|error| format!(" ({error})")).unwrap_or_default();
    format!("{cause}{error}; there were {population} cells{trend}{suggestion}")
}
