//! Says what ash is: its end, its period, its code and its census.

use super::Ash;
use super::object::{PlacedObject, common_period};
use crate::ending::apgcode::{Apgcode, ApgcodeEncoder};
use crate::ending::verdict::{Ending, EndingKind};
use crate::geometry::Point;
use crate::limits::LimitError;

/// A pattern of several objects has a code if some phase fits in a square of this side.
const CODED_SIDE: u64 = 40;

/// The longest period for which a code of the whole is looked for.
const CODED_PERIOD: u64 = 100_000;

impl Ash {
    /// The ending of a run that has been this ash since `generation`, when it had `population`.
    pub(crate) fn ending(
        &self,
        generation: u64,
        population: u64,
        encoder: &ApgcodeEncoder,
    ) -> Result<Ending, LimitError> {
        let Some(first) = self.objects.first().map(|placed| &placed.object) else {
            return Ok(Ending::repeat(generation, 0, 1));
        };
        // Where two transitions take turns, what never changes has been found with period 2.
        let is_constant = |placed: &PlacedObject| {
            placed.object.displacement == Point::default()
                && placed.object.phases.iter().all(|phase| *phase == placed.object.phases[0])
        };
        let period = common_period(&self.objects)
            .map(|period| if period == 2 && self.objects.iter().all(is_constant) { 1 } else { period });
        // A period past 64 bits cannot be given, but it is surely not 1.
        let repeat = Ending::repeat(generation, population, period.unwrap_or(u64::MAX));
        let mut ending = Ending { period, objects: self.census(), ..repeat };
        if self.objects.iter().any(|placed| placed.object.velocity != first.velocity) {
            return Ok(Ending { end: EndingKind::Mixed, ..ending });
        }
        let moves = first.displacement != Point::default();
        if moves {
            let scaled = |cells: i64| i64::try_from(period? / first.period()).ok()?.checked_mul(cells);
            ending.end = EndingKind::Spaceship;
            ending.displacement = match <[i64; 3]>::from(first.displacement).map(scaled) {
                [Some(x), Some(y), Some(z)] => Some(Point::new_3d(x, y, z)),
                _ => None,
            };
        }
        ending.apgcode = match (&ending.objects[..], period) {
            _ if !encoder.is_defined() => None,
            ([(only, 1)], _) => Some(only.clone()),
            (_, Some(period @ ..=CODED_PERIOD)) => self.code_if_small(period, moves, encoder)?,
            _ => None,
        };
        Ok(ending)
    }

    fn code_if_small(
        &self,
        period: u64,
        moves: bool,
        encoder: &ApgcodeEncoder,
    ) -> Result<Option<Apgcode>, LimitError> {
        let fits = |generation: i64| {
            let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
            for (phase, origin) in self.objects.iter().map(|placed| placed.at(generation)) {
                let (first, last) = phase
                    .bounds()
                    .map(|bounds| (bounds.top_left(), bounds.bottom_right()))
                    .unwrap_or_default();
                least = [least[0].min(origin.x + first.x), least[1].min(origin.y + first.y)];
                most = [most[0].max(origin.x + last.x), most[1].max(origin.y + last.y)];
            }
            (0..2).all(|axis| most[axis].abs_diff(least[axis]) < CODED_SIDE)
        };
        if self.objects.len() as u64 > CODED_SIDE * CODED_SIDE || !(0..period as i64).any(fits) {
            return Ok(None);
        }
        let phases: Vec<_> =
            (0..period as i64).map(|generation| self.cells_at(generation)).collect::<Result<_, _>>()?;
        Ok(Some(encoder.code(&phases, moves)))
    }

    fn census(&self) -> Vec<(Apgcode, u64)> {
        let mut codes = Vec::with_capacity(self.objects.len());
        codes.extend(self.objects.iter().flat_map(|placed| &placed.object.parts));
        codes.sort_unstable();
        let mut census: Vec<_> =
            codes.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), same.len() as u64)).collect();
        census.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        census
    }
}
