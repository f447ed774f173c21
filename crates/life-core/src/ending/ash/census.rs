//! Describes ash as an [`Ending`]: its kind, period, displacement, apgcode and census of objects.

use rustc_hash::FxHashMap;

use super::Ash;
use super::object::{Object, PlacedObject, common_period};
use crate::apgcode::{Apgcode, ApgcodeEncoder};
use crate::ending::verdict::{Ending, EndingKind};
use crate::geometry::{Cuboid, Point};
use crate::limits::LimitError;

/// A pattern of several objects gets an apgcode only if some phase fits in a square with this many cells a side.
const MAX_ENCODED_SIDE: u64 = 40;

/// A pattern of several objects gets an apgcode only if its period is at most this, as every phase is encoded.
const MAX_ENCODED_PERIOD: u64 = 100_000;

impl Ash {
    /// The ending of a run that settled into this ash at `generation`, with `population` cells.
    pub(in crate::ending) fn ending(
        &self,
        generation: u64,
        population: u64,
        encoder: &ApgcodeEncoder,
    ) -> Result<Ending, LimitError> {
        self.with_apgcode(self.ending_without_apgcode(generation, population, encoder), encoder)
    }

    /// As [`ending`](Self::ending), for a census, which needs only the codes of the objects.
    pub(in crate::ending) fn ending_without_apgcode(
        &self,
        generation: u64,
        population: u64,
        encoder: &ApgcodeEncoder,
    ) -> Ending {
        let Some(first) = self.objects.first().map(|placed| &placed.object) else {
            return Ending::repeating(generation, 0, 1);
        };
        let period = self.period(encoder.background_flashes());
        // A period that overflows 64 bits is reported as `None`, but still makes the ending an oscillation.
        let in_place = Ending::repeating(generation, population, period.unwrap_or(u64::MAX));
        let mut ending = Ending { period, objects: census_of(&self.objects), ..in_place };
        if self.objects.iter().any(|placed| placed.object.velocity != first.velocity) {
            ending.end = EndingKind::Mixed;
        } else if first.is_moving() {
            ending.end = EndingKind::Spaceship;
            ending.displacement = period.and_then(|period| displacement_after(first, period));
        }
        ending
    }

    /// Gives this ash's `ending` the apgcode of all the objects together, if they have one.
    pub(in crate::ending) fn with_apgcode(
        &self,
        ending: Ending,
        encoder: &ApgcodeEncoder,
    ) -> Result<Ending, LimitError> {
        let apgcode = match (&ending.objects[..], ending.period) {
            _ if !encoder.supports_rule() || matches!(ending.end, EndingKind::Death | EndingKind::Mixed) => {
                None
            }
            ([(only_object, 1)], _) => Some(only_object.clone()),
            (_, Some(period @ ..=MAX_ENCODED_PERIOD)) => {
                self.apgcode_if_small(period, ending.end == EndingKind::Spaceship, encoder)?
            }
            _ => None,
        };
        Ok(Ending { apgcode, ..ending })
    }

    /// The common period of the objects, if it fits in 64 bits.
    fn period(&self, background_flashes: bool) -> Option<u64> {
        let never_changes = |placed: &PlacedObject| {
            let object = &placed.object;
            !object.is_moving() && object.phases.iter().all(|phase| *phase == object.phases[0])
        };
        match common_period(&self.objects) {
            // Under an alternating rule, even an object that never changes is cached with period 2.
            Some(2) if !background_flashes && self.objects.iter().all(never_changes) => Some(1),
            period => period,
        }
    }

    /// The apgcode of all the objects together, if some phase is within [`MAX_ENCODED_SIDE`].
    fn apgcode_if_small(
        &self,
        period: u64,
        is_spaceship: bool,
        encoder: &ApgcodeEncoder,
    ) -> Result<Option<Apgcode>, LimitError> {
        let generations = 0..period as i64;
        let has_too_many_objects = self.objects.len() as u64 > MAX_ENCODED_SIDE * MAX_ENCODED_SIDE;
        if has_too_many_objects || !generations.clone().any(|generation| self.is_small_at(generation)) {
            return Ok(None);
        }
        let phases: Vec<_> =
            generations.map(|generation| self.cells_at(generation)).collect::<Result<_, _>>()?;
        Ok(Some(encoder.encode(&phases, is_spaceship)))
    }

    /// Whether the bounding box at `generation` is at most [`MAX_ENCODED_SIDE`] cells along every axis.
    fn is_small_at(&self, generation: i64) -> bool {
        let boxes = self.objects.iter().filter_map(|placed| placed.bounds_at(generation));
        boxes.reduce(Cuboid::union).unwrap_or_default().longest_side() as u64 <= MAX_ENCODED_SIDE
    }
}

/// Each distinct object with its count, commonest first. Ties are ordered by apgcode.
pub(in crate::ending) fn census_of(objects: &[PlacedObject]) -> Vec<(Apgcode, u64)> {
    /// Room for the kinds of object in a typical soup.
    const TYPICAL_KINDS: usize = 14;
    let mut counts = FxHashMap::with_capacity_and_hasher(TYPICAL_KINDS, Default::default());
    for code in objects.iter().flat_map(|placed| &placed.object.part_codes) {
        *counts.entry(code).or_insert(0) += 1;
    }
    let mut census: Vec<_> = counts.into_iter().map(|(code, count)| (code.clone(), count)).collect();
    census.sort_unstable_by(|(a, a_count), (b, b_count)| b_count.cmp(a_count).then_with(|| a.cmp(b)));
    census
}

/// How far `object` moves in `generations`, which must be a multiple of its period. `None` on overflow.
fn displacement_after(object: &Object, generations: u64) -> Option<Point> {
    let periods = i64::try_from(generations / object.period()).ok()?;
    let Point { x, y, z } = object.displacement;
    Some(Point::new_3d(periods.checked_mul(x)?, periods.checked_mul(y)?, periods.checked_mul(z)?))
}
