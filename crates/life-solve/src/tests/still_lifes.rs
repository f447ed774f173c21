//! Counts the strict still lifes of Life, and compares the counts with OEIS A019473.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use life_core::Rule;

use crate::{Event, Method, Outcome, Periodic, Searcher};

/// The numbers of strict still lifes of 4 to 14 cells, up to rotation and reflection.
const PUBLISHED_COUNTS: [usize; 11] = [2, 1, 5, 4, 9, 10, 25, 46, 121, 240, 619];

type Cell = (i64, i64);

fn touch(a: Cell, b: Cell) -> bool {
    a != b && (a.0 - b.0).abs() <= 1 && (a.1 - b.1).abs() <= 1
}

/// The groups of cells that touch.
fn islands(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let mut islands: Vec<Vec<Cell>> = Vec::new();
    for &cell in cells {
        let touched = islands.extract_if(.., |island| island.iter().any(|&other| touch(cell, other)));
        let joined = touched.flatten().chain([cell]).collect();
        islands.push(joined);
    }
    islands
}

/// Whether some islands of a still life are stable alone. Their live cells keep their neighbours, so only a birth
/// can upset them.
fn is_stable(cells: &[Cell]) -> bool {
    let around = |&(x, y): &Cell| (0..9).map(move |index| (x + index % 3 - 1, y + index / 3 - 1));
    let is_born =
        |cell| !cells.contains(&cell) && cells.iter().filter(|&&other| touch(cell, other)).count() == 3;
    !cells.iter().flat_map(around).any(is_born)
}

/// Whether no two groups of islands are each stable. Still lifes that split only in three have at least 32 cells.
fn is_strict(cells: &[Cell]) -> bool {
    let islands = islands(cells);
    let group = |mask: usize| -> Vec<Cell> {
        (0..islands.len())
            .filter(|index| mask >> index & 1 == 1)
            .flat_map(|index| islands[index].clone())
            .collect()
    };
    !(1..1 << (islands.len() - 1)).any(|mask| is_stable(&group(mask)) && is_stable(&group(!mask)))
}

fn least_orientation(cells: &[Cell]) -> Vec<Cell> {
    let oriented = |index: i64| {
        let turn = |&(x, y): &Cell| if index & 4 == 0 { (x, y) } else { (y, x) };
        let flip = |(x, y): Cell| (if index & 1 == 0 { x } else { -x }, if index & 2 == 0 { y } else { -y });
        let image: BTreeSet<_> = cells.iter().map(turn).map(flip).collect();
        let first = *image.first().unwrap();
        image.into_iter().map(|(x, y)| (x - first.0, y - first.1)).collect()
    };
    (0..8).map(oriented).min().unwrap()
}

fn check_counts(max_cells: usize, sides: [u64; 3]) {
    let mut strict = BTreeSet::new();
    let searcher = Searcher::default().method(Method::Rows).all(true).max_cells(max_cells as u64);
    let outcome = searcher.find_periodic(&Periodic::new(Rule::default(), sides), |event| {
        if let Event::Answer(pattern) = event {
            let cells: Vec<_> = pattern.cells().unwrap().points().map(|point| (point.x, point.y)).collect();
            if is_strict(&cells) {
                strict.insert(least_orientation(&cells));
            }
        }
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap(), Outcome::Complete);
    let counts: Vec<_> =
        (4..=max_cells).map(|size| strict.iter().filter(|own| own.len() == size).count()).collect();
    assert_eq!(counts, PUBLISHED_COUNTS[..counts.len()]);
}

#[test]
fn strict_still_lifes_of_up_to_11_cells() {
    check_counts(11, [8, 9, 1]);
}

#[test]
#[ignore = "takes minutes"]
fn strict_still_lifes_of_up_to_14_cells() {
    check_counts(14, [11, 12, 1]);
}
