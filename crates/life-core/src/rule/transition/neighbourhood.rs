//! Neighbourhoods, as lists of offsets with weights.

use crate::geometry::Point;

/// The position of a neighbour relative to the cell being updated, as x, y and z.
pub(crate) type Offset = [i64; 3];

/// The cells that a rule reads around a cell, and the weight of each.
///
/// On the triangular and pentagonal tilings the offsets depend on the cell's *parity class*, which is
/// `x mod 2 + 2 * (y mod 2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    /// One list for all cells, or one for each parity class. Each list is in reading order, without zero weights.
    classes: Vec<Vec<(Offset, i64)>>,
    radii: Offset,
}

impl Neighbourhood {
    /// A neighbourhood in which each of `offsets` has weight 1.
    pub(crate) fn of(offsets: impl IntoIterator<Item = Offset>) -> Self {
        Self::weighted(offsets.into_iter().map(|offset| (offset, 1)))
    }

    pub(crate) fn weighted(weights: impl IntoIterator<Item = (Offset, i64)>) -> Self {
        Self::by_class(vec![weights.into_iter().collect()])
    }

    /// Takes one list of offsets and weights for all cells, or one list for each of the four parity classes.
    pub(crate) fn by_class(mut classes: Vec<Vec<(Offset, i64)>>) -> Self {
        for class in &mut classes {
            class.retain(|&(_, weight)| weight != 0);
            class.sort_unstable_by_key(|&([x, y, z], _)| [z, y, x]);
        }
        if classes.iter().all(|class| *class == classes[0]) {
            classes.truncate(1);
        }
        let furthest =
            |axis: usize| classes.iter().flatten().map(|(offset, _)| offset[axis].abs()).fold(0, i64::max);
        Self { radii: [0, 1, 2].map(furthest), classes }
    }

    /// Every offset within the given radii along x, y and z, in reading order, including the centre.
    pub(crate) fn offsets_within([x, y, z]: Offset) -> impl Iterator<Item = Offset> + Clone {
        (-z..=z).flat_map(move |dz| (-y..=y).flat_map(move |dy| (-x..=x).map(move |dx| [dx, dy, dz])))
    }

    /// The offsets within `radii` that pass `test`, without the centre, each with weight 1.
    pub(crate) fn filtered(radii: Offset, test: impl Fn(Offset) -> bool) -> Self {
        Self::of(Self::offsets_within(radii).filter(|&offset| offset != [0; 3] && test(offset)))
    }

    pub(crate) fn moore(range: i64) -> Self {
        Self::filtered([range, range, 0], |_| true)
    }

    pub(crate) fn von_neumann(range: i64) -> Self {
        Self::filtered([range, range, 0], |[x, y, _]| x.abs() + y.abs() <= range)
    }

    /// Extends the neighbourhood of a downward triangle to the whole triangular tiling, by flipping it vertically
    /// for the upward triangles (where x + y is odd).
    pub(crate) fn on_triangles(self) -> Self {
        let down = self.of_class(0).to_vec();
        let up: Vec<_> = down.iter().map(|&([x, y, z], weight)| ([x, -y, z], weight)).collect();
        Self::by_class(vec![down.clone(), up.clone(), up, down])
    }

    /// Adds `weight` to the weight of the centre cell.
    pub(crate) fn add_centre_weight(mut self, weight: i64) -> Self {
        for class in &mut self.classes {
            match class.iter_mut().find(|(offset, _)| *offset == [0; 3]) {
                Some((_, own)) => *own += weight,
                None => class.push(([0; 3], weight)),
            }
        }
        Self::by_class(self.classes)
    }

    /// The number of offset lists: 1 if all cells have the same neighbourhood, and otherwise 4.
    pub(crate) fn classes(&self) -> usize {
        self.classes.len()
    }

    /// The offsets and weights for the cells of one parity class.
    pub(crate) fn of_class(&self, class: usize) -> &[(Offset, i64)] {
        &self.classes[class % self.classes.len()]
    }

    /// The offsets and weights for the cell at `position`.
    #[inline]
    pub(crate) fn at(&self, position: Point) -> &[(Offset, i64)] {
        &self.classes[(position.x & 1 | (position.y & 1) << 1) as usize & (self.classes.len() - 1)]
    }

    /// The weight of an offset for the cells of one parity class, or 0 if the offset is not a neighbour.
    pub(crate) fn weight(&self, class: usize, [x, y, z]: Offset) -> i64 {
        let weights = self.of_class(class);
        weights
            .binary_search_by_key(&[z, y, x], |&([x, y, z], _)| [z, y, x])
            .map_or(0, |found| weights[found].1)
    }

    /// How far the furthest offset is, along each axis.
    pub(crate) fn radii(&self) -> Offset {
        self.radii
    }

    /// The sum of the positive weights. In an unweighted neighbourhood this is the number of neighbours.
    pub(crate) fn size(&self) -> i64 {
        self.classes[0].iter().map(|&(_, weight)| weight.max(0)).sum()
    }

    /// The sum of the negative weights.
    pub(crate) fn negative_weight_sum(&self) -> i64 {
        self.classes[0].iter().map(|&(_, weight)| weight.min(0)).sum()
    }

    /// Whether a rotation or reflection maps the neighbourhood of every cell to the neighbourhood of its image.
    pub(crate) fn is_invariant_under(&self, transform: impl Fn(Point) -> Point) -> bool {
        PARITY_CELLS.into_iter().all(|cell| {
            let image = transform(cell);
            let class = (image.x & 1 | (image.y & 1) << 1) as usize;
            self.at(cell).iter().all(|&(offset, weight)| {
                self.weight(class, transform(cell.plus(offset.into())).minus(image).into()) == weight
            })
        })
    }
}

/// One cell of each parity class.
pub(super) const PARITY_CELLS: [Point; 4] =
    [Point::new(0, 0), Point::new(1, 0), Point::new(0, 1), Point::new(1, 1)];
