//! Choosing the *stride*, which is the generations in a step. A step that is stopped gives no
//! result, but few long steps are far cheaper than many short ones.
//!
//! So a run starts with long steps. If one is not over soon, the run starts small instead, and its
//! steps grow for as long as each takes a small share of the time so far. Little is lost by that,
//! since the squares that the long step worked out are remembered.

use std::time::Duration;

/// A run is cut into at least this many steps, and a step should take at most this share of its time.
const STEPS_A_RUN: u32 = 8;
/// Shorter runs start with a single step.
const WORTH_CUTTING: u128 = 1 << 10;
const SHORTEST_STRIDE: u128 = 16;
/// A step that is quicker than this is always lengthened.
const QUICK: Duration = Duration::from_millis(50);
/// Any step may take this long.
const BRIEF: Duration = Duration::from_secs(1);
/// Steps should be shorter than this, for the sake of checkpoints, unless that would slow the run.
const LONG: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Default)]
struct Step {
    generations: u128,
    time: Duration,
}

#[derive(Default)]
pub(super) struct Strides {
    /// All the generations done, and all the time spent, apart from the step in progress.
    so_far: Step,
    current: Step,
    /// The last step before the stride changed, for comparing times.
    other: Step,
    /// The limit on the stride, which is set once a step has taken too long.
    longest: Option<u128>,
}

fn power_of_two_below(number: u128) -> u128 {
    1 << number.max(1).ilog2()
}

impl Strides {
    /// The most generations for the next step, in a run of so many.
    pub fn next(&self, run: u128) -> u128 {
        // A run that continues a longer one is cut as the whole would be, and no finer.
        let usual = power_of_two_below(run.max(self.so_far.generations) / u128::from(STEPS_A_RUN));
        let stride = if run <= WORTH_CUTTING { run } else { usual.min(run) };
        self.longest.map_or(stride, |longest| stride.min(longest))
    }

    pub fn begin_step(&mut self, generations: u128) {
        self.so_far.time += std::mem::replace(&mut self.current, Step { generations, time: Duration::ZERO }).time;
    }

    /// Adds to a step that is not over yet.
    pub fn add_time(&mut self, time: Duration) {
        self.current.time += time;
        if self.current.time > BRIEF.max(self.so_far.time / 2) && self.current.generations > self.safe_stride() {
            self.longest = Some(self.safe_stride());
        }
    }

    pub fn end_step(&mut self, time: Duration) {
        let Step { generations, time: earlier } = std::mem::take(&mut self.current);
        let step = Step { generations, time: earlier + time };
        self.so_far.generations = self.so_far.generations.saturating_add(generations);
        self.so_far.time += step.time;
        if self.longest == Some(generations) {
            let next = self.stride_after(step);
            self.longest = Some(next);
            if next != generations {
                self.other = step;
            }
        }
    }

    /// A step this short is never given up, however long it takes, or the run would never end.
    fn safe_stride(&self) -> u128 {
        power_of_two_below(self.so_far.generations / u128::from(STEPS_A_RUN)).max(SHORTEST_STRIDE)
    }

    fn stride_after(&self, step: Step) -> u128 {
        let doubled = step.generations.saturating_mul(2);
        if step.time >= LONG / 2 {
            let shortened = if step.time > LONG { step.generations.div_ceil(2) } else { step.generations };
            return if self.time_follows_stride(step) { shortened } else { doubled };
        }
        let aim = (self.so_far.time / STEPS_A_RUN).clamp(QUICK, LONG / 2);
        if step.time < aim {
            // Time may go with the cube of the stride, as a pattern grows.
            let room = aim.div_duration_f64(step.time.max(Duration::from_micros(1))).cbrt();
            doubled.max(step.generations.saturating_mul(power_of_two_below(room as u128)))
        } else if step.generations < self.safe_stride() {
            doubled
        } else {
            step.generations
        }
    }

    /// Whether shorter steps have been quicker. Some patterns take as long over any step.
    fn time_follows_stride(&self, step: Step) -> bool {
        let (shorter, longer) =
            if step.generations < self.other.generations { (step, self.other) } else { (self.other, step) };
        shorter.generations > 0 && longer.time > shorter.time.mul_f64(1.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: Duration = Duration::from_millis(50);

    /// Runs for up to so long, where `cost` gives the seconds from one generation to another.
    /// Returns the generation reached, and the steps that got there.
    fn run(length: u128, time: Duration, cost: impl Fn(f64, f64) -> f64) -> (u128, Vec<Step>) {
        let (mut strides, mut steps, mut now) = (Strides::default(), Vec::new(), Duration::ZERO);
        while strides.so_far.generations < length && now < time {
            let done = strides.so_far.generations;
            let generations = strides.next(length).min(length - done);
            if generations != strides.current.generations {
                strides.begin_step(generations);
            }
            let whole =
                Duration::try_from_secs_f64(cost(done as f64, (done + generations) as f64)).unwrap_or(Duration::MAX);
            let left = whole - strides.current.time;
            now += left.min(SLICE);
            if left > SLICE {
                strides.add_time(SLICE);
            } else {
                strides.end_step(left);
                steps.push(Step { generations, time: whole });
            }
        }
        (strides.so_far.generations, steps)
    }

    #[test]
    fn a_quick_run_takes_eight_steps() {
        assert_eq!(run(1 << 60, LONG, |_, _| 0.01).1.len(), 8);
    }

    #[test]
    fn a_run_that_is_stopped_keeps_most_of_what_it_paid_for() {
        for (power, seconds) in [1, 2, 3].into_iter().flat_map(|power| [10, 77, 1000].map(|seconds| (power, seconds))) {
            let time_to = |generation: f64| (generation / 1e5).powi(power);
            let (reached, _) = run(1 << 60, Duration::from_secs(seconds), |from, to| time_to(to) - time_to(from));
            assert!(time_to(reached as f64) > 0.5 * seconds as f64, "{power}, {seconds}: {reached}");
        }
    }

    #[test]
    fn steps_stay_short_enough_for_checkpoints() {
        let (_, steps) = run(1 << 60, 100 * LONG, |from, to| (to - from) / 1e5);
        assert!(steps.iter().all(|step| step.time <= LONG));
    }

    #[test]
    fn a_pattern_that_is_slow_over_any_step_still_gets_long_ones() {
        for seconds in [1.0, 90.0, 200.0] {
            let (reached, steps) = run(1 << 40, 200 * LONG, |_, _| seconds);
            assert!(reached == 1 << 40 && steps.len() < 80, "{seconds}: {}", steps.len());
        }
    }
}
