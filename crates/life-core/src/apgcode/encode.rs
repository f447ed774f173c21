//! Computes an object's canonical apgcode.
//!
//! Every phase is encoded in every orientation. The canonical body is the shortest one, with ties broken by
//! ASCII order, so the code does not depend on the object's position, orientation or phase.

use super::orientations::{self, Orientations};
use super::{Apgcode, MIN_LONG_GAP, STRIP_HEIGHT, TILING_LETTERS, layer_mask};
use crate::cells::Cells;
use crate::geometry::{Cuboid, Point, Transform};
use crate::rule::transition::Transition;
use crate::rule::{Lattice, Rule, Tiling};

const BASE_36_DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The number of empty columns that `yz` stands for.
const MAX_LONG_GAP: usize = MIN_LONG_GAP + BASE_36_DIGITS.len() - 1;

/// As on Catagolue, a phase is skipped if its bounding box, plus a one-cell border, has more cells than this.
const MAX_PADDED_AREA: u128 = 40_000;

/// As on Catagolue, a body with more characters than this is skipped.
const MAX_BODY_LENGTH: usize = 1280;

/// Computes canonical apgcodes for the objects of one rule.
pub(crate) struct ApgcodeEncoder {
    orientations: Orientations,
    tiling: Tiling,
    lattice: Lattice,
    state_count: u16,
    /// 2 if the rule alternates. Only the even generations are then encoded, as on Catagolue.
    rule_period: usize,
    /// The parity of the generation of an object's first phase.
    parity: usize,
    background_flashes: bool,
}

impl ApgcodeEncoder {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self {
            orientations: Orientations::of(rule),
            tiling: rule.tiling(),
            lattice: rule.lattice(),
            state_count: rule.states(),
            rule_period: rule.schedule().period() as usize,
            parity: 0,
            background_flashes: background_flashes(rule),
        }
    }

    /// This encoder, for objects whose first phase is at a generation of this `parity`.
    pub(crate) fn starting_at(self, parity: u64) -> Self {
        Self { parity: parity as usize % self.rule_period, ..self }
    }

    /// Whether every cell is stored inverted in odd generations, so that a pattern which looks still really blinks.
    pub(crate) fn background_flashes(&self) -> bool {
        self.background_flashes
    }

    /// Whether the rule has apgcodes. If it has none, every object gets an oversized code.
    pub(crate) fn supports_rule(&self) -> bool {
        !matches!(&self.orientations, Orientations::Linear(transforms) if transforms.is_empty())
    }

    /// The code of the object that goes through `phases` in one period.
    pub(crate) fn encode(&self, phases: &[Cells], is_spaceship: bool) -> Apgcode {
        let period = phases.len() as u64;
        let (kind, number) = match phases {
            _ if is_spaceship => ('q', period),
            _ if self.background_flashes => ('p', period),
            [first, others @ ..] if others.iter().all(|other| other == first) => ('s', first.population()),
            _ => ('p', period),
        };
        let mut best_body = None;
        for phase in
            phases.iter().skip(self.parity.min(phases.len().saturating_sub(1))).step_by(self.rule_period)
        {
            self.minimise_over_orientations(phase, &mut best_body);
        }
        Apgcode(match best_body {
            Some(body) => format!("x{kind}{number}_{}", String::from_utf8_lossy(&body)).into(),
            None => format!("ov_{kind}{number}").into(),
        })
    }

    /// Replaces `best_body` if some orientation of `phase` has a body that is shorter, or equally long and
    /// earlier in ASCII order.
    fn minimise_over_orientations(&self, phase: &Cells, best_body: &mut Option<Vec<u8>>) {
        let mut offer = |body: &[u8]| {
            let is_best = best_body.as_ref().is_none_or(|best| (body.len(), body) < (best.len(), best));
            if is_best && body.len() <= MAX_BODY_LENGTH {
                body.clone_into(best_body.get_or_insert_default());
            }
        };
        match &self.orientations {
            Orientations::Linear(transforms) if self.supports_rule() && has_encodable_size(phase) => {
                let mut writer = BodyWriter::new(phase, self.state_count);
                transforms.iter().for_each(|&transform| offer(writer.write(transform)));
            }
            Orientations::Composed(all) if phase.population() <= (STRIP_HEIGHT * MAX_BODY_LENGTH) as u64 => {
                let origin = self.lattice.floor(phase.corner());
                for maps in all {
                    let image =
                        |(point, state): (Point, u8)| (orientations::apply(maps, point.minus(origin)), state);
                    if let Some(body) = self.lettered_body(&Vec::from_iter(phase.states().map(image))) {
                        offer(&body);
                    }
                }
            }
            _ => {}
        }
    }

    /// The body of `cells` on triangles, pentagons or cubes, unless they are too far apart.
    fn lettered_body(&self, cells: &[(Point, u8)]) -> Option<Vec<u8>> {
        let bounds = Cuboid::around(cells.iter().map(|&(point, _)| point.into()))?;
        let origin = self.lattice.floor(bounds.start.into());
        let Point { x: width, y: height, z: depth } = Point::from(bounds.end).minus(origin);
        if (width as u128 + 2) * (height as u128 + 2) > MAX_PADDED_AREA
            || depth as usize > MAX_BODY_LENGTH / 2
        {
            return None;
        }
        let mut layers = vec![Vec::new(); depth as usize];
        let width = width as usize;
        for &(point, state) in cells {
            let Point { x, y, z } = point.minus(origin);
            let mask = layer_mask(state, self.state_count);
            for bit in (0..=mask.ilog2() as usize).filter(|bit| mask >> bit & 1 == 1) {
                // Cubes have two states and the other tilings have one plane, so one of these terms is 0.
                let layer = z as usize + bit;
                layers.resize(layers.len().max(layer + 1), Vec::new());
                layers[layer].resize(width * (height as usize).div_ceil(STRIP_HEIGHT), 0);
                layers[layer][y as usize / STRIP_HEIGHT * width + x as usize] |=
                    1 << (y as usize % STRIP_HEIGHT);
            }
        }
        let &(letter, _) = TILING_LETTERS.iter().find(|&&(_, tiling)| tiling == self.tiling)?;
        let mut body = Vec::new();
        for columns in layers {
            body.push(if body.is_empty() { letter as u8 } else { b'_' });
            push_layer(&mut body, &columns, width);
        }
        Some(body)
    }
}

/// Whether `rule` emulates B0 with two transitions, of which one inverts its output and the other its input.
fn background_flashes(rule: &Rule) -> bool {
    const ALL_LIVE: usize = 511;
    let schedule = rule.schedule();
    match [schedule.at(0), schedule.at(1)] {
        [Transition::MooreTable(even), Transition::MooreTable(odd)] if schedule.period() == 2 => {
            (0..=ALL_LIVE).all(|index| odd.lives(index) != even.lives(ALL_LIVE - index))
        }
        _ => false,
    }
}

/// Whether `phase` has cells and is within [`MAX_PADDED_AREA`].
fn has_encodable_size(phase: &Cells) -> bool {
    phase.bounds().is_some_and(|bounds| {
        let size = bounds.size();
        u128::from(size.width() + 2) * u128::from(size.height() + 2) <= MAX_PADDED_AREA
    })
}

/// Writes the body of one non-empty phase in one orientation after another, reusing its buffers.
struct BodyWriter {
    /// Each cell's offset from the corner of the phase, and its [`layer_mask`].
    cells: Vec<(Point, u16)>,
    layer_count: u32,
    /// The layer being written, strip by strip, with one five-bit column in each byte.
    columns: Vec<u8>,
    body: Vec<u8>,
}

impl BodyWriter {
    fn new(phase: &Cells, state_count: u16) -> Self {
        let corner = phase.corner();
        let cells: Vec<(Point, u16)> = phase
            .states()
            .map(|(point, state)| (point.minus(corner), layer_mask(state, state_count)))
            .collect();
        let largest_mask = cells.iter().map(|&(_, mask)| mask).fold(1, u16::max);
        Self { cells, layer_count: largest_mask.ilog2() + 1, columns: Vec::new(), body: Vec::new() }
    }

    /// The body of the phase in `orientation`.
    fn write(&mut self, orientation: Transform) -> &[u8] {
        let (left, width) = self.start_and_length(orientation, 0);
        let (top, height) = self.start_and_length(orientation, 1);
        self.body.clear();
        for layer in 0..self.layer_count {
            self.columns.clear();
            self.columns.resize(width * height.div_ceil(STRIP_HEIGHT), 0);
            for &(offset, mask) in &self.cells {
                let Point { x, y, .. } = orientation.apply(offset);
                let column = (x - left) as usize;
                let row = (y - top) as usize;
                let bit = (mask >> layer & 1) as u8;
                self.columns[row / STRIP_HEIGHT * width + column] |= bit << (row % STRIP_HEIGHT);
            }
            if layer > 0 {
                self.body.push(b'_');
            }
            push_layer(&mut self.body, &self.columns, width);
        }
        &self.body
    }

    /// The start and the length along `axis` (0 for x, 1 for y) of the phase's bounding box in `orientation`.
    fn start_and_length(&self, orientation: Transform, axis: usize) -> (i64, usize) {
        let mut min = i64::MAX;
        let mut max = i64::MIN;
        for &(offset, _) in &self.cells {
            let coordinate = <[i64; 3]>::from(orientation.apply(offset))[axis];
            min = min.min(coordinate);
            max = max.max(coordinate);
        }
        (min, (max - min + 1) as usize)
    }
}

/// Appends a layer whose strips are `width` columns wide. Empty columns at the end of a strip, and empty strips
/// at the end of the layer, are left out.
fn push_layer(body: &mut Vec<u8>, columns: &[u8], width: usize) {
    let Some(last_occupied) = columns.iter().rposition(|&column| column != 0) else {
        body.push(b'0');
        return;
    };
    for (index, strip) in columns[..=last_occupied].chunks(width).enumerate() {
        if index > 0 {
            body.push(b'z');
        }
        let mut next_x = 0;
        for (x, &column) in strip.iter().enumerate().filter(|&(_, &column)| column != 0) {
            push_gap(body, x - next_x);
            body.push(BASE_36_DIGITS[usize::from(column)]);
            next_x = x + 1;
        }
    }
}

/// Appends the characters for `length` empty columns.
fn push_gap(body: &mut Vec<u8>, mut length: usize) {
    while length > MAX_LONG_GAP {
        body.extend(b"yz");
        length -= MAX_LONG_GAP;
    }
    match length {
        0 => {}
        1 => body.push(b'0'),
        2 => body.push(b'w'),
        3 => body.push(b'x'),
        _ => body.extend([b'y', BASE_36_DIGITS[length - MIN_LONG_GAP]]),
    }
}
