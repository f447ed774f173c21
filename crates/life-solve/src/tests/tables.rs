//! Compares the row search's tables with its search cell by cell.

use std::ops::ControlFlow;

use super::{periodic, random_rule};
use crate::control::{Control, Sink};
use crate::model::{Model, is_live};
use crate::parallel::Pool;
use crate::periodic::{Region, build_model, build_row_model};
use crate::row_model::RowModel;
use crate::tables::MAX_WIDTH;
use crate::{Periodic, rows};

const MAX_SOLUTIONS: usize = 300;

/// Keeps the first solutions, each as its live variables.
struct Collector<'a> {
    model: &'a Model,
    solutions: Vec<Vec<u32>>,
}

impl Sink for Collector<'_> {
    fn accept(&mut self, solution: &[u64]) -> ControlFlow<()> {
        self.solutions
            .push((0..self.model.cells_end).filter(|&variable| is_live(solution, variable)).collect());
        if self.solutions.len() < MAX_SOLUTIONS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn tick(&mut self, _: Option<f64>) {}
}

fn solutions(model: &Model, row_model: Option<&RowModel>, threads: usize) -> Vec<Vec<u32>> {
    let mut collector = Collector { model, solutions: Vec::new() };
    let mut pool = Pool { threads, control: &Control::new(u64::MAX), sink: &mut collector };
    rows::solve(model, row_model, &mut pool, 1 << 30).unwrap();
    collector.solutions
}

/// Checks that both ways give the same solutions in the same order, and returns their number.
fn compare(periodic: &Periodic) -> usize {
    let goal = periodic.check().unwrap();
    let region = Region::new(&goal, false);
    let row_model = build_row_model(&region).unwrap_or_else(|| panic!("no tables for {periodic:?}"));
    let compare_with = |skips_reflections| {
        let model = build_model(&region, None, skips_reflections).unwrap();
        let expected = solutions(&model, None, 1);
        assert_eq!(solutions(&model, Some(&row_model), 2), expected, "{periodic:?}");
        expected.len()
    };
    compare_with(false) + compare_with(true)
}

#[test]
fn tables_agree_with_cells_in_every_direction_and_symmetry() {
    // Two rules with no symmetry, under which a ship moves two cells in three generations.
    let oblique = "MAPAyBVEigDgIAISgAAGmgB0AAEAEAJAGQBYBwhAQCQqAgCBAAAIWKgASQBIxkAAAAlBwIgBAAIoIAEAICCMAACAA";
    let leftward =
        "MAPAGqoAQJAIMxpgEAARAgIA0GAVAAlGJBwABAAAACAAAAQoAGQAIYAQYABAgAAEGIQAAyCAQKAEAAAIEYAEKQChA";
    let searches = [
        ("B3[78]/S23[78]", [5, 16], 4, [0, 2], "C1"),
        ("B3[78]/S23[78]", [9, 6], 4, [-2, 0], "C1"),
        ("B3[78]/S23[78]", [5, 10], 4, [-1, 1], "C1"),
        ("B3[78]/S23[78]", [9, 5], 4, [1, 1], "C1"),
        ("B3[8]/S134[8]", [9, 7], 4, [0, -1], "mirror"),
        ("B2e3iceqy[8]/S02acekn3aneqk[8]", [7, 6], 2, [1, 0], "D2_+2"),
        ("B246/S02456H", [6, 9], 2, [0, -1], "C1"),
        (oblique, [7, 6], 3, [1, -2], "C1"),
        (oblique, [5, 8], 3, [1, -2], "C1"),
        (leftward, [8, 6], 3, [-2, 0], "C1"),
    ];
    for (template, sides, period, shift, symmetry) in searches {
        let count = |seed| {
            let periodic = periodic(&random_rule(template, seed), sides, period, shift);
            compare(&periodic.symmetry(symmetry.parse().unwrap()))
        };
        assert!((0..3).map(count).sum::<usize>() > 0, "no solution for {template} in {sides:?}");
    }
}

#[test]
fn tables_agree_with_cells_at_every_width() {
    for width in 1..=u64::from(MAX_WIDTH) {
        let count = compare(&periodic("B3/S23", [width, 7], 4, [0, 2]));
        assert_eq!(count > 0, width >= 5, "the lightweight spaceship needs 5 columns, and has {width}");
    }
}
