//! The boards of an exhaustive series, and the symmetry that lets one game stand for several.
//!
//! A rotation, reflection or translation that suits the rule and the grid permutes the bits of a soup's number. Only
//! the least number of each *class* of images is run, and it counts for the whole class.

use std::cmp::Reverse;

use crate::engine::{Lanes, SlicedGrid};
use crate::rule::transition::Transition;
use crate::rule::{Grid, Rule};

/// The number of bits of a soup's number that vary within one batch.
pub(super) const LANE_BITS: u32 = Lanes::COUNT.ilog2();

/// A permutation of the bits of a number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Permutation {
    targets: Vec<u8>,
    sources: Vec<u8>,
}

impl Permutation {
    fn apply(&self, number: u64) -> u64 {
        self.targets.iter().enumerate().fold(0, |image, (bit, target)| image | (number >> bit & 1) << target)
    }
}

/// The symmetries of a series, apart from the identity.
#[derive(Default)]
pub(super) struct Symmetries(Vec<Permutation>);

impl Symmetries {
    /// `cell_bits` says which of the `bits` of a number each cell of the grid shows, row by row.
    pub(super) fn new(rule: &Rule, cell_bits: &[Option<u8>], bits: u8) -> Self {
        let (Grid::Plane(size) | Grid::Torus(size)) = rule.grid() else { return Self::default() };
        let (width, height) = (size.width() as i64, size.height() as i64);
        let shifts = if rule.grid().wraps() { width * height } else { 1 };
        let mut permutations = Vec::new();
        for orientation in 0..if width == height { 8 } else { 4 } {
            let turn = |[x, y, z]: [i64; 3]| {
                let [x, y] = if orientation & 4 == 0 { [x, y] } else { [y, x] };
                [if orientation & 1 == 0 { x } else { -x }, if orientation & 2 == 0 { y } else { -y }, z]
            };
            let is_invariant = |parity| matches!(rule.schedule().at(parity), Transition::MooreTable(table) if table.transformed(turn) == Some(*table));
            if !(0..2).all(is_invariant) {
                continue;
            }
            permutations.extend((0..shifts).filter_map(|shift| {
                let mut targets = vec![None; bits.into()];
                for (cell, &bit) in (0..).zip(cell_bits) {
                    // A mirror takes x to -1 - x, which is width - 1 - x.
                    let [x, y, _] = turn([cell % width, cell / width, 0]);
                    let x = (x - (orientation & 1) + shift % width).rem_euclid(width);
                    let y = (y - (orientation >> 1 & 1) + shift / width).rem_euclid(height);
                    match (bit, cell_bits[(y * width + x) as usize]) {
                        (None, None) => {}
                        (Some(bit), Some(image))
                            if *targets[usize::from(bit)].get_or_insert(image) == image => {}
                        _ => return None,
                    }
                }
                let targets: Vec<u8> = targets.into_iter().collect::<Option<_>>()?;
                let mut sources = Vec::from_iter(0..bits);
                sources.sort_by_key(|&bit| targets[usize::from(bit)]);
                (!targets.is_sorted()).then_some(Permutation { targets, sources })
            }));
        }
        permutations.sort();
        permutations.dedup();
        Self(permutations)
    }

    /// The number of symmetries, the identity included. It is the size of nearly every class.
    pub(super) fn order(&self) -> u64 {
        self.0.len() as u64 + 1
    }

    /// The size of the class of `number`, or `None` if the class has a smaller number.
    pub(super) fn class_size(&self, number: u64) -> Option<u64> {
        let mut fixed = 1;
        for image in self.0.iter().map(|permutation| permutation.apply(number)) {
            fixed += u64::from(image.checked_sub(number)? == 0);
        }
        Some(self.order() / fixed)
    }

    /// Goes through the numbers that differ from `first` in their lowest `free_bits` bits, in batches.
    ///
    /// `visit` gets a vector for each bit of the numbers, the lanes that are the least of a class of the full size, and
    /// the lanes that are the least of a smaller class.
    pub(super) fn for_each_batch(
        &self,
        grid: &SlicedGrid,
        first: u64,
        free_bits: u32,
        visit: &mut dyn FnMut(&[Lanes; 64], Lanes, Lanes),
    ) {
        // The bits that stay low in every image seldom decide a comparison, so they are the ones to vary within a batch.
        let highest_image = |bit: usize| self.0.iter().map(|p| p.targets[bit].into()).fold(bit, usize::max);
        let mut order = Vec::from_iter(0..free_bits as usize);
        order.sort_by_cached_key(|&bit| Reverse((highest_image(bit), bit)));
        let (order, lane_bits) = order.split_at((free_bits - LANE_BITS) as usize);
        let mut vectors = std::array::from_fn(|bit| Lanes::splat(first >> bit & 1 == 1));
        for (place, &bit) in lane_bits.iter().enumerate() {
            (0..Lanes::COUNT).for_each(|lane| vectors[bit].put(lane, lane as u64 >> place));
        }
        let last = first | u64::MAX >> (64 - free_bits);
        let rivals = self.0.iter().map(|p| (p, [first, last].map(|number| p.apply(number)))).collect();
        Search { grid, vectors, lane_bits, batches: 0, rivals, visit }.descend(order, [first, last], 0);
    }
}

/// Fixes the bits of a number one by one, and leaves out every branch in which an image is sure to be smaller.
struct Search<'a> {
    grid: &'a SlicedGrid,
    vectors: [Lanes; 64],
    lane_bits: &'a [usize],
    batches: usize,
    /// For each depth in turn, the symmetries that may still give a smaller number, with their least and greatest image.
    rivals: Vec<(&'a Permutation, [u64; 2])>,
    visit: &'a mut dyn FnMut(&[Lanes; 64], Lanes, Lanes),
}

impl Search<'_> {
    fn descend(&mut self, order: &[usize], bounds: [u64; 2], first_rival: usize) {
        let Some((&bit, rest)) = order.split_first() else { return self.compare_lanes(first_rival) };
        let end = self.rivals.len();
        for is_set in [false, true] {
            let fix = |[low, high]: [u64; 2], bit: usize| {
                if is_set { [low | 1 << bit, high] } else { [low, high & !(1 << bit)] }
            };
            let [low, high] = fix(bounds, bit);
            let may_be_least = (first_rival..end).all(|index| {
                let (permutation, images) = self.rivals[index];
                let images = fix(images, permutation.targets[bit].into());
                if images[0] <= high {
                    self.rivals.push((permutation, images));
                }
                images[1] >= low
            });
            if may_be_least {
                self.vectors[bit] = Lanes::splat(is_set);
                self.descend(rest, [low, high], end);
            }
            self.rivals.truncate(end);
        }
    }

    fn compare_lanes(&mut self, first_rival: usize) {
        let (least, tied) = self.grid.vectorised(
            #[inline(always)]
            || {
                let (mut least, mut tied) = (Lanes::ALL, Lanes::NONE);
                for (permutation, _) in &self.rivals[first_rival..] {
                    let mut equal = least;
                    for (own, &source) in self.vectors.iter().zip(&permutation.sources).rev() {
                        let decided = equal & (*own ^ self.vectors[usize::from(source % 64)]);
                        least = least & !(decided & *own);
                        equal = equal ^ decided;
                        if !equal.any() {
                            break;
                        }
                    }
                    tied = tied | equal;
                    if !least.any() {
                        break;
                    }
                }
                (least, tied)
            },
        );
        if least.any() {
            (self.visit)(&self.vectors, least & !tied, least & tied);
            // Inverting a vector only reorders the lanes. It keeps any one lane from always having short games.
            self.batches += 1;
            let bit = self.lane_bits[self.batches % self.lane_bits.len()];
            self.vectors[bit] = !self.vectors[bit];
        }
    }
}
