//! Chooses between `tiles` and `hashlife` from the time that each is seen to take.
//!
//! `tiles` is as fast on a new pattern as it will ever be, so its cost is known after a moment. `hashlife` starts
//! slowly, and only trying shows whether it will take off. So it is given an *allowance*: the time by which it may
//! fall behind what `tiles` would have done. That is a small share of the work, and after each failure `tiles`
//! must run several times as long before the next try. All times are in seconds.

/// The time to move one live cell from one engine to the other.
const MOVE_COST: f64 = 8e-9;
/// Less than this is not worth a try, nor a fair measure.
const MOMENT: f64 = 1e-3;
/// How many times as long as a failed try `tiles` runs before the next.
const PENALTY: f64 = 10.0;

#[derive(Default)]
pub(crate) struct EngineSelector {
    /// All the time in `tiles`, and what that must be before the next try.
    in_tiles: f64,
    next_try: f64,
    /// What `tiles` last took for a generation, and the population then.
    cost: f64,
    population: f64,
    allowance: f64,
    /// How far `hashlife` is behind, and for how many generations it has been.
    deficit: f64,
    behind_for: f64,
}

impl EngineSelector {
    /// Takes note of a slice in `tiles`. Says whether to try `hashlife` for the generations that are `left`.
    pub(crate) fn leaves_tiles(
        &mut self,
        seconds: f64,
        generations: f64,
        left: f64,
        population: impl FnOnce() -> f64,
    ) -> bool {
        (self.in_tiles, self.cost) = (self.in_tiles + seconds, seconds / generations);
        let to_come = self.cost * left;
        self.allowance = (0.15 * self.in_tiles).max((0.01 * to_come).min(0.25));
        if self.in_tiles < self.next_try.max(MOMENT)
            || self.allowance < MOMENT
            || to_come < 20.0 * self.allowance
        {
            return false;
        }
        (self.population, self.deficit, self.behind_for) = (population(), 0.0, 0.0);
        self.allowance >= 4.0 * MOVE_COST * self.population
    }

    /// Takes note of a leap. Says whether `hashlife` has used up its allowance.
    pub(crate) fn is_behind(&mut self, seconds: f64, generations: f64) -> bool {
        self.deficit = (self.deficit + seconds - generations * self.cost).max(0.0);
        self.behind_for = if self.deficit > 0.0 { self.behind_for + generations } else { 0.0 };
        self.deficit > self.allowance
    }

    /// Whether to go back to `tiles`, which may since have become slower too. `None` is too many cells for it.
    pub(crate) fn leaves_hashlife(&mut self, population: Option<f64>) -> bool {
        // A pattern that came as a tree was never timed, so any guess will do.
        let cost = population.map(|now| {
            if self.cost > 0.0 { self.cost * (now / self.population).max(1.0) } else { now * 1e-9 }
        });
        match (cost, population) {
            (Some(cost), Some(now))
                if self.deficit - self.behind_for * (cost - self.cost)
                    > self.allowance.max(4.0 * MOVE_COST * now) =>
            {
                self.next_try = self.in_tiles + PENALTY * (self.deficit + 2.0 * MOVE_COST * now);
                true
            }
            _ => {
                (self.cost, self.population) =
                    (cost.unwrap_or(self.cost), population.unwrap_or(self.population));
                (self.allowance, self.deficit, self.behind_for) = (2.0 * self.allowance.max(0.1), 0.0, 0.0);
                false
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of a run in which `tiles` takes 10 microseconds a generation, and `hashlife` as long as it says.
    fn time(total: f64, step_pow2: impl Fn(f64) -> f64) -> f64 {
        let (mut selector, mut done, mut time, mut size, mut is_hashed) =
            (EngineSelector::default(), 0.0, 0.0, 4.0_f64, false);
        while done < total {
            let generations = size.min(total - done);
            let seconds = if is_hashed { step_pow2(generations) } else { 1e-5 * generations };
            (done, time, size) =
                (done + generations, time + seconds, if seconds < 0.05 { 2.0 * size } else { size });
            if if is_hashed {
                selector.is_behind(seconds, generations) && selector.leaves_hashlife(Some(1e4))
            } else {
                selector.leaves_tiles(seconds, generations, total - done, || 1e4)
            } {
                (is_hashed, size) = (!is_hashed, 4.0);
            }
        }
        time
    }

    #[test]
    fn it_is_within_a_quarter_of_the_better_engine() {
        for total in [1e3, 1e4, 1e5, 1e7] {
            assert!(time(total, |generations| 3e-4 * generations) < 1.25 * 1e-5 * total, "chaos for {total}");
        }
        assert!(time(1e12, |_| 0.01) < 1.25 * 0.01 * 38.0);
    }
}
