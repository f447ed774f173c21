//! A periodic search that has been checked, and the cells that its period and its symmetry make equal.

use life_core::Tiling;
use life_core::geometry::{CentredTransform, Cuboid, SymmetryGroup, Transform};

use crate::known::Known;
use crate::model::SearchRule;
use crate::position::{AXES, Position, add, along, scale};
use crate::tables::MAX_WIDTH;

/// A position and a generation.
pub(super) type Cell = (Position, i64);

pub(crate) struct Goal {
    pub(crate) rule: SearchRule,
    pub(super) bounds: Cuboid,
    /// The axis along which `bounds` does not limit an answer.
    pub(super) open_axis: Option<usize>,
    pub(super) period: i64,
    pub(super) displacement: Position,
    /// The required symmetry's group, without the identity.
    pub(super) transforms: Vec<CentredTransform>,
    /// Whether the cells on the mirror line are always dead.
    pub(super) has_gutter: bool,
    pub(super) glide: Option<Glide>,
    pub(super) known: Option<Known>,
    /// Where the first cell of `known` is in the box. Answers are moved back by this much.
    pub(super) known_origin: Position,
}

/// A reflection and then a shift, which together take a generation to the one half a period later.
#[derive(Clone, Copy)]
pub(super) struct Glide {
    reflection: CentredTransform,
    shift: Position,
}

impl Glide {
    fn apply(self, position: Position) -> Position {
        add(self.reflection.apply(position), self.shift)
    }
}

impl Goal {
    /// The glide reflection of the rule that gives the displacement when it is done twice. Its mirror line is upright
    /// if it can be, and as near to the middle of the box as it can be.
    pub(super) fn find_glide(&self) -> Option<Glide> {
        let upright = [Transform::FLIP_X, Transform::HEX_FLIP_X, Transform::FLIP_Y, Transform::HEX_FLIP_Y];
        let others = SymmetryGroup::ALL.into_iter().flat_map(SymmetryGroup::transforms).copied();
        let reflections = upright.into_iter().chain(others.filter(|own| own.is_reflection()));
        let half = self.displacement.map(|distance| distance / 2);
        let shifts = [0, 1, -1].into_iter().flat_map(|y| [0, 1, -1].map(|x| add(half, [x, y, 0])));
        let glides = shifts.flat_map(|shift| {
            reflections.clone().map(move |own| Glide { reflection: own.centred(self.bounds.sides()), shift })
        });
        glides
            .filter(|glide| glide.apply(glide.apply([0; 3])) == self.displacement)
            .find(|glide| self.rule.local.is_invariant_under(|point| glide.apply(point.into()).into()))
    }

    pub(crate) fn has_known_cells(&self) -> bool {
        self.known.is_some()
    }

    pub(super) fn contains(&self, mut position: Position) -> bool {
        if let Some(axis) = self.open_axis {
            position[axis] = 0;
        }
        self.bounds.contains(position)
    }

    /// Whether a live cell and its images would be in the box and off the gutter, and would stay in the box while they
    /// decay.
    pub(super) fn can_live(&self, cell @ (position, _): Cell) -> bool {
        let stays = |(position, generation): Cell| {
            (0..self.rule.history_len()).all(|age| self.contains(self.wrap((position, generation + age)).0))
        };
        !self.is_in_gutter(position) && self.equal_cells(cell).all(stays)
    }

    pub(super) fn is_in_gutter(&self, position: Position) -> bool {
        self.has_gutter && self.images(position).all(|image| image == position)
    }

    /// The cells of generations 0 to `period - 1` in a box.
    pub(super) fn cells_within(&self, bounds: Cuboid) -> impl Iterator<Item = Cell> {
        bounds.positions().flat_map(|position| (0..self.period).map(move |generation| (position, generation)))
    }

    /// The cell in generations 0 to `period - 1` that an answer makes equal to this one.
    pub(super) fn wrap(&self, (position, generation): Cell) -> Cell {
        let periods = generation.div_euclid(self.period);
        (add(position, scale(self.displacement, -periods)), generation.rem_euclid(self.period))
    }

    /// A position and its images under the symmetry of every generation, some of which may be equal.
    pub(super) fn images(&self, position: Position) -> impl Iterator<Item = Position> {
        [position].into_iter().chain(self.transforms.iter().map(move |transform| transform.apply(position)))
    }

    /// A cell and those that the required symmetry makes equal to it.
    pub(super) fn equal_cells(&self, (position, generation): Cell) -> impl Iterator<Item = Cell> {
        let later = self.glide.map(|glide| self.wrap((glide.apply(position), generation + self.period / 2)));
        self.images(position).map(move |image| (image, generation)).chain(later)
    }

    /// Whether the required symmetry takes each row across `axis` to a row, as it does unless the axes are skewed.
    pub(super) fn keeps_rows(&self, axis: usize) -> bool {
        let mut transforms = self.transforms.iter().copied().chain(self.glide.map(|glide| glide.reflection));
        let offsets = AXES.map(|own| along(own, 1));
        transforms
            .all(|transform| offsets.iter().all(|&offset| transform.apply(offset)[axis] == offset[axis]))
    }

    pub(super) fn has_symmetry(&self) -> bool {
        !self.transforms.is_empty() || self.glide.is_some()
    }

    pub(super) fn rule_has(&self, transform: CentredTransform) -> bool {
        self.rule.local.is_invariant_under(|point| transform.apply(point.into()).into())
    }

    pub(super) fn keeps_symmetry(&self, shift: Position) -> bool {
        let reflection = self.glide.map(|glide| glide.reflection);
        self.transforms.iter().chain(&reflection).all(|transform| transform.keeps(shift))
    }

    /// Whether an answer that is moved by `shift` still evolves as before and has the required symmetry.
    pub(super) fn allows_shift(&self, shift: Position) -> bool {
        self.rule.local.allows_shift(shift.into()) && self.keeps_symmetry(shift)
    }

    /// The number of variables in a row across `axis`, if such rows suit the tables. That takes a two-state 3x3 rule,
    /// a speed along `axis` below one cell a generation, and no symmetry but a mirror line along it.
    pub(super) fn table_width(&self, axis: usize) -> Option<i64> {
        let rule = &self.rule;
        let is_plain_3x3 = matches!(rule.local.rule().tiling(), Tiling::Square | Tiling::Hexagonal)
            && rule.range.iter().all(|&range| range <= 1)
            && rule.local.cycle() == 1
            && rule.history_len() == 1;
        if !is_plain_3x3 || !(1..self.period).contains(&self.displacement[axis].abs()) {
            return None;
        }
        let across = 1 - axis;
        let length = self.bounds.sides()[across];
        let reverses_rows = |flip: CentredTransform| {
            flip.keeps(along(axis, 1)) && flip.apply(along(across, 1)) == along(across, length - 2)
        };
        let width = match (&self.transforms[..], self.glide) {
            ([], None) => length,
            ([], Some(glide)) if reverses_rows(glide.reflection) && glide.shift[across] == 0 => length,
            (&[flip], _) if reverses_rows(flip) => (length + i64::from(!self.has_gutter)) / 2,
            _ => return None,
        };
        let fits = (1..=MAX_WIDTH.into()).contains(&width) && self.displacement[across].abs() <= self.period;
        fits.then_some(width)
    }

    /// The part of the displacement that belongs to `generations`, if an answer could repeat after that many.
    pub(super) fn shift_after(&self, generations: i64) -> Option<Position> {
        let scaled = scale(self.displacement, generations);
        let shift = scaled.map(|distance| distance / self.period);
        let is_whole =
            scale(shift, self.period) == scaled && generations % self.rule.local.cycle() as i64 == 0;
        (is_whole && self.allows_shift(shift)).then_some(shift)
    }

    /// Each greatest proper divisor of the period after which a pattern could repeat, with its shift.
    pub(super) fn shorter_periods(&self) -> impl Iterator<Item = (i64, Position)> {
        let is_prime = |number: i64| (2..number).all(|divisor| number % divisor != 0);
        let primes = (2..=self.period).filter(move |&factor| self.period % factor == 0 && is_prime(factor));
        primes.filter_map(|prime| Some((self.period / prime, self.shift_after(self.period / prime)?)))
    }

    /// The length of the shortest side of the box, among the axes that the tiling has.
    pub(super) fn shortest_side(&self) -> i64 {
        let axes = AXES.into_iter().take(self.rule.local.rule().tiling().dimensions());
        axes.map(|axis| self.bounds.sides()[axis]).min().unwrap_or_default()
    }
}
