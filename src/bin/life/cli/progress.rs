//! The progress bar, which shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::interrupts;

const STEPS: f64 = 1e6;

pub struct Progress {
    bar: ProgressBar,
    total: f64,
}

impl Progress {
    /// For work that ends at `total`.
    pub fn to(total: u128) -> Self {
        Self::styled(total, "{wide_bar} {percent}%, {eta} left")
    }

    /// For a search that may end at any time, and gives up at `bound` generations.
    pub fn within(bound: u128) -> Self {
        let progress = Self::styled(bound, "{wide_bar} {percent}% of {msg} generations, {elapsed}");
        progress.bar.set_message(bound.to_string());
        progress
    }

    fn styled(total: u128, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear),
            total: total as f64,
        }
    }

    /// Shows that so much is done, and says whether to go on.
    pub fn reach(&self, done: f64) -> bool {
        self.bar.set_position((done / self.total * STEPS).min(STEPS) as u64);
        !interrupts::received()
    }

    /// Takes the bar away while something is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}
