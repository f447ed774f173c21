//! The cells that a cell counts, and the weight of each.

use crate::geometry::Point;

/// From the cell that is being updated to a cell that it counts: along x, y and z.
pub(crate) type Offset = [i64; 3];

/// On the triangular and pentagonal tilings the offsets depend on the cell's *class*: `x mod 2 + 2 (y mod 2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    /// One list for all cells, or one for each class. Each is sorted, and has no weight of 0.
    classes: Vec<Vec<(Offset, i64)>>,
    reach: Offset,
}

impl Neighbourhood {
    /// These offsets, each with weight 1.
    pub(crate) fn of(offsets: impl IntoIterator<Item = Offset>) -> Self {
        Self::weighted(offsets.into_iter().map(|offset| (offset, 1)))
    }

    pub(crate) fn weighted(weights: impl IntoIterator<Item = (Offset, i64)>) -> Self {
        Self::by_class(vec![weights.into_iter().collect()])
    }

    /// One list of weights, or one for each of the four classes.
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
        Self { reach: [0, 1, 2].map(furthest), classes }
    }

    /// Every offset of a box that reaches so far along each axis, row by row, the middle one too.
    pub(crate) fn offsets_within([x, y, z]: Offset) -> impl Iterator<Item = Offset> + Clone {
        (-z..=z).flat_map(move |dz| (-y..=y).flat_map(move |dy| (-x..=x).map(move |dx| [dx, dy, dz])))
    }

    /// The offsets of such a box that pass a test, without the middle one.
    pub(crate) fn chosen(reach: Offset, test: impl Fn(Offset) -> bool) -> Self {
        Self::of(Self::offsets_within(reach).filter(|&offset| offset != [0; 3] && test(offset)))
    }

    pub(crate) fn moore(range: i64) -> Self {
        Self::chosen([range, range, 0], |_| true)
    }

    pub(crate) fn von_neumann(range: i64) -> Self {
        Self::chosen([range, range, 0], |[x, y, _]| x.abs() + y.abs() <= range)
    }

    /// The same for triangles that point down, and upside down for those where x + y is odd.
    pub(crate) fn on_triangles(self) -> Self {
        let down = self.of_class(0).to_vec();
        let up: Vec<_> = down.iter().map(|&([x, y, z], weight)| ([x, -y, z], weight)).collect();
        Self::by_class(vec![down.clone(), up.clone(), up, down])
    }

    /// The same with `weight` more on the cell itself.
    pub(crate) fn plus_centre(mut self, weight: i64) -> Self {
        for class in &mut self.classes {
            match class.iter_mut().find(|(offset, _)| *offset == [0; 3]) {
                Some((_, own)) => *own += weight,
                None => class.push(([0; 3], weight)),
            }
        }
        Self::by_class(self.classes)
    }

    /// The number of different lists: 1 or 4.
    pub(crate) fn classes(&self) -> usize {
        self.classes.len()
    }

    pub(crate) fn of_class(&self, class: usize) -> &[(Offset, i64)] {
        &self.classes[class % self.classes.len()]
    }

    #[inline]
    pub(crate) fn at(&self, place: Point) -> &[(Offset, i64)] {
        &self.classes[(place.x & 1 | (place.y & 1) << 1) as usize & (self.classes.len() - 1)]
    }

    /// The weight of an offset for the cells of one class.
    pub(crate) fn weight(&self, class: usize, [x, y, z]: Offset) -> i64 {
        let weights = self.of_class(class);
        weights
            .binary_search_by_key(&[z, y, x], |&([x, y, z], _)| [z, y, x])
            .map_or(0, |found| weights[found].1)
    }

    /// How far the furthest offset is, along each axis.
    pub(crate) fn radii(&self) -> Offset {
        self.reach
    }

    /// The sum of the weights above 0, which is the number of neighbours if all are 1.
    pub(crate) fn size(&self) -> i64 {
        self.classes[0].iter().map(|&(_, weight)| weight.max(0)).sum()
    }

    /// The sum of the weights below 0.
    pub(crate) fn deficit(&self) -> i64 {
        self.classes[0].iter().map(|&(_, weight)| weight.min(0)).sum()
    }

    /// Whether a turn or a mirror leaves it as it is.
    pub(crate) fn is_invariant_under(&self, motion: impl Fn(Point) -> Point) -> bool {
        CLASSES.into_iter().all(|cell| {
            let image = motion(cell);
            let class = (image.x & 1 | (image.y & 1) << 1) as usize;
            self.at(cell).iter().all(|&(offset, weight)| {
                self.weight(class, motion(cell.plus(offset.into())).minus(image).into()) == weight
            })
        })
    }
}

/// A cell of each parity of x and y.
pub(super) const CLASSES: [Point; 4] =
    [Point::new(0, 0), Point::new(1, 0), Point::new(0, 1), Point::new(1, 1)];
