//! A set of the groups of rows of a board, in which the few members are quick to find.

/// The number of groups that one mask covers.
pub(crate) const GROUPS_PER_MASK: usize = u64::BITS as usize;

/// One bit for each group, in *masks* of 64 consecutive groups.
#[derive(Clone)]
pub(crate) struct GroupSet {
    masks: Vec<u64>,
    /// One bit for each mask, which is set if the mask or a group next to it has a member.
    summary: Vec<u64>,
}

impl GroupSet {
    pub(crate) fn new(masks: usize) -> Self {
        Self { masks: vec![0; masks], summary: vec![0; masks.div_ceil(64)] }
    }

    /// Adds `groups` to the mask with this index. That may not include the first or the last group of the board.
    #[inline(always)]
    pub(crate) fn add(&mut self, index: usize, groups: u64) {
        self.masks[index] |= groups;
        self.summary[index / 64] |= u64::from(groups != 0) << (index % 64);
        if groups.rotate_left(1) & 0b11 != 0 {
            self.add_adjacent_masks(index, groups);
        }
    }

    #[cold]
    fn add_adjacent_masks(&mut self, index: usize, groups: u64) {
        let adjacent = [(groups & 1 == 1).then(|| index - 1), (groups >> 63 == 1).then_some(index + 1)];
        for index in adjacent.into_iter().flatten() {
            self.summary[index / 64] |= 1 << (index % 64);
        }
    }

    /// The index and the members of each mask that has any, in order.
    pub(crate) fn masks(&self) -> impl Iterator<Item = (usize, u64)> {
        let indices = self
            .summary
            .iter()
            .enumerate()
            .flat_map(|(word, &bits)| set_bits(bits).map(move |bit| 64 * word + bit));
        indices.map(|index| (index, self.masks[index])).filter(|&(_, groups)| groups != 0)
    }

    /// Empties the set. `visit` gets, in order, the index of each mask and its groups that were members or next to one.
    #[inline(always)]
    pub(crate) fn drain_widened(&mut self, mut visit: impl FnMut(usize, u64)) {
        // A mask whose last group is a member is always followed by the next mask.
        let mut previous = 0;
        for (word, bits) in self.summary.iter_mut().enumerate() {
            for index in set_bits(std::mem::take(bits)).map(|bit| 64 * word + bit) {
                let groups = std::mem::take(&mut self.masks[index]);
                let next = self.masks.get(index + 1).copied().unwrap_or(0);
                visit(index, groups | groups << 1 | groups >> 1 | previous >> 63 | next << 63);
                previous = groups;
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.drain_widened(|_, _| {});
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
