//! Gives an object the name that is the same whatever its position, orientation and phase.

use std::fmt;
use std::sync::Arc;

use super::names;
use crate::cells::Cells;
use crate::format::apgcode::{STRIP_HEIGHT, layers_of};
use crate::rule::transition::Offset;
use crate::rule::{Rule, Tiling};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
// Phases past these are left out, as they are on Catagolue.
const MAX_PADDED_AREA: u128 = 40_000;
const MAX_BODY: usize = 1280;

/// The name of a still life, oscillator or spaceship on Catagolue, such as `xq4_153` for the glider.
///
/// One that is too large to draw, or of a rule that has no codes, has only its kind and number, such as `ov_p46`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Apgcode(Arc<str>);

impl Apgcode {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What the object is called in Life, if it is well known.
    pub fn common_name(&self) -> Option<&'static str> {
        names::common_name(&self.0)
    }
}

impl fmt::Display for Apgcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Where a turn or a mirror takes (1, 0) and (0, 1).
type Orientation = [[i64; 2]; 2];

fn oriented([across, down]: Orientation, [x, y, z]: Offset) -> Offset {
    [x * across[0] + y * down[0], x * across[1] + y * down[1], z]
}

/// How the objects of one rule are coded.
pub(super) struct ApgcodeEncoder {
    /// Those that are compared. There are none if codes are not defined for the rule.
    orientations: Vec<Orientation>,
    states: u16,
}

impl ApgcodeEncoder {
    /// Codes are defined for birth, survival and decay on squares and hexagons. A rule that is not isotropic
    /// has only the orientation that is given.
    pub(super) fn of(rule: &Rule) -> Self {
        let schedule = rule.schedule();
        let turn: Option<Orientation> = match rule.tiling() {
            _ if !schedule.is_birth_and_survival()
                || schedule.period() > 1
                || !schedule.keeps_space_empty() =>
            {
                None
            }
            Tiling::Square => Some([[0, 1], [-1, 0]]),
            Tiling::Hexagonal => Some([[1, 1], [-1, 0]]),
            _ => None,
        };
        let (upright, mirror) = ([[1, 0], [0, 1]], [[0, 1], [1, 0]]);
        let then = |first: Orientation, second| {
            first.map(|[x, y]| oriented(second, [x, y, 0])).map(|[x, y, _]| [x, y])
        };
        let orientations = match turn {
            None => Vec::new(),
            Some(turn)
                if [turn, mirror].iter().all(|&motion| {
                    schedule.is_invariant_under(|point| oriented(motion, point.into()).into(), rule.states())
                }) =>
            {
                let turns = std::iter::successors(Some(upright), |&last| {
                    Some(then(last, turn)).filter(|&next| next != upright)
                });
                turns.flat_map(|turn| [turn, then(turn, mirror)]).collect()
            }
            Some(_) => vec![upright],
        };
        Self { orientations, states: rule.states() }
    }

    pub(super) fn is_defined(&self) -> bool {
        !self.orientations.is_empty()
    }

    /// The code of the object with these phases, which make up its least period.
    pub(super) fn code(&self, phases: &[Cells], moves: bool) -> Apgcode {
        let (kind, number) = match phases {
            _ if moves => ('q', phases.len() as u64),
            [still, others @ ..] if others.iter().all(|other| other == still) => ('s', still.population()),
            _ => ('p', phases.len() as u64),
        };
        let mut best = None;
        phases.iter().for_each(|phase| self.improve(&mut best, phase));
        Apgcode(match best {
            Some(body) => format!("x{kind}{number}_{}", String::from_utf8_lossy(&body)).into(),
            None => format!("ov_{kind}{number}").into(),
        })
    }

    /// Keeps the shortest body, and of those the first in ASCII order, over the orientations of one phase.
    fn improve(&self, best: &mut Option<Vec<u8>>, phase: &Cells) {
        let Some(size) = phase.bounds().map(|bounds| bounds.size()).filter(|_| self.is_defined()) else {
            return;
        };
        if u128::from(size.width() + 2) * u128::from(size.height() + 2) > MAX_PADDED_AREA {
            return;
        }
        let cells: Vec<(Offset, u16)> = phase
            .states()
            .map(|(point, state)| (point.minus(phase.corner()).into(), layers_of(state, self.states)))
            .collect();
        let layers = cells.iter().map(|cell| cell.1).fold(1, u16::max).ilog2() + 1;
        let (mut columns, mut body) = (Vec::new(), Vec::new());
        for &orientation in &self.orientations {
            let places = cells.iter().map(|&(offset, _)| oriented(orientation, offset));
            let [(left, width), (top, height)] = [0, 1].map(|axis| {
                let (least, most) = places.clone().fold((i64::MAX, i64::MIN), |(least, most), place| {
                    (least.min(place[axis]), most.max(place[axis]))
                });
                (least, (most - least + 1) as usize)
            });
            body.clear();
            for layer in 0..layers {
                columns.clear();
                columns.resize(width * height.div_ceil(STRIP_HEIGHT), 0_u8);
                for ([x, y, _], (_, value)) in places.clone().zip(&cells) {
                    let (x, y) = ((x - left) as usize, (y - top) as usize);
                    columns[y / STRIP_HEIGHT * width + x] |=
                        ((value >> layer & 1) as u8) << (y % STRIP_HEIGHT);
                }
                encode(&columns, width, &mut body);
            }
            body.pop();
            if body.len() <= MAX_BODY
                && best.as_ref().is_none_or(|best| (body.len(), &body) < (best.len(), best))
            {
                best.get_or_insert_default().clone_from(&body);
            }
        }
    }
}

/// Adds one layer, and the `_` that parts it from the next.
fn encode(columns: &[u8], width: usize, body: &mut Vec<u8>) {
    let strips = columns.iter().rposition(|&column| column != 0).map_or(0, |last| last / width + 1);
    for (index, strip) in columns.chunks(width).take(strips).enumerate() {
        if index > 0 {
            body.push(b'z');
        }
        let mut next = 0;
        for (x, &column) in strip.iter().enumerate().filter(|&(_, &column)| column != 0) {
            let mut gap = x - next;
            while gap >= 40 {
                body.extend(b"yz");
                gap -= 39;
            }
            match gap {
                0 => {}
                1..=3 => body.push(b"0wx"[gap - 1]),
                _ => body.extend([b'y', DIGITS[gap - 4]]),
            }
            body.push(DIGITS[usize::from(column)]);
            next = x + 1;
        }
    }
    body.extend(if strips == 0 { &b"0_"[..] } else { b"_" });
}
