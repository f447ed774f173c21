//! A small spaceship of period 2 or 4, held as its four phases.

use super::board::Board;
use crate::engine::binary::envelope::{Box2, Envelope};
use crate::engine::kernel::active_rows;
use crate::engine::kernel::circuit::Circuit;
use crate::engine::kernel::pass::{HALO, Pass};

/// The rows of a square with room for a ship to move a pass in any direction.
type Phase = [u16; Ship::SIDE];

#[derive(Clone)]
pub(super) struct Ship {
    phases: [Phase; HALO],
    populations: [u8; HALO],
    /// The top-left cell of the square at age 0.
    corner: [i64; 2],
    /// The box around all the phases, and the first again, within the square.
    sweep: Box2,
    velocity: [i64; 2],
    /// The generations since it was taken off the board.
    pub(super) age: u64,
}

impl Ship {
    /// The longest side that a ship may have. The heavyweight spaceship needs all of it.
    pub(super) const LARGEST: i64 = 7;
    pub(super) const SIDE: usize = 16;

    /// The ship that the cells in `extent` are when they run alone, if they are one.
    pub(super) fn identify<C: Circuit>(board: &Board, extent: Box2, pass: Pass<C>) -> Option<Self> {
        if extent.iter().any(|side| side.end - side.start > Self::LARGEST) {
            return None;
        }
        let corner = [0, 1].map(|axis| extent[axis].start - HALO as i64);
        let mut phases = [[0; Self::SIDE]; HALO + 1];
        for (row, y) in phases[0][HALO..].iter_mut().zip(extent[1].clone()) {
            *row = (board.row(extent[0].clone(), y) << HALO) as u16;
        }
        for age in 0..HALO {
            phases[age + 1] = active_rows::step_square(pass, phases[age]);
        }

        let [first, second, third, fourth, last] = phases;
        let (from, to) = (bounds(&first)?, bounds(&last)?);
        let shape =
            |phase: Phase, [columns, rows]: Box2| rows.map(move |y| phase[y as usize] >> columns.start);
        let velocity = [0, 1].map(|axis| to[axis].start - from[axis].start);
        if velocity == [0, 0] || !shape(first, from).eq(shape(last, to)) {
            return None;
        }
        let sweep = bounds(&std::array::from_fn(|y| phases.iter().fold(0, |all, phase| all | phase[y])))?;
        let phases = [first, second, third, fourth];
        let populations = phases.map(|phase| phase.iter().map(|row| row.count_ones() as u8).sum());
        Some(Self { phases, populations, corner, sweep, velocity, age: 0 })
    }

    pub(super) fn population(&self) -> u64 {
        self.populations[self.phase()].into()
    }

    /// Each row of cells, after the place of its bit 0.
    pub(super) fn rows(&self) -> impl Iterator<Item = (i64, i64, u64)> + use<> {
        let [left, top] = self.corner_now();
        let rows = self.phases[self.phase()].into_iter().zip(top..);
        rows.filter(|&(bits, _)| bits != 0).map(move |(bits, y)| (left, y, bits.into()))
    }

    pub(super) fn body(&self) -> Envelope {
        let corner = self.corner_now();
        let extent =
            [0, 1].map(|axis| corner[axis] + self.sweep[axis].start..corner[axis] + self.sweep[axis].end);
        Envelope { extent, velocity: self.velocity, growth: 0 }
    }

    fn phase(&self) -> usize {
        (self.age % HALO as u64) as usize
    }

    fn corner_now(&self) -> [i64; 2] {
        [0, 1].map(|axis| self.corner[axis] + self.velocity[axis] * (self.age / HALO as u64) as i64)
    }
}

fn bounds(phase: &Phase) -> Option<Box2> {
    let rows =
        phase.iter().position(|&row| row != 0)? as i64..phase.iter().rposition(|&row| row != 0)? as i64 + 1;
    let columns = phase.iter().fold(0, |all, row| all | row);
    Some([columns.trailing_zeros().into()..i64::from(columns.ilog2()) + 1, rows])
}
