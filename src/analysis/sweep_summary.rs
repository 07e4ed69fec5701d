//! The statistics of a sweep.

use super::{Ending, Verdict};
use crate::model::{Rule, Soup, Torus};

/// How the soups of one rule and density ended. Each figure is a mean over them, and `_sd` is its
/// standard deviation.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct SweepSummary {
    /// In B/S notation.
    pub rule: String,
    /// The share of cells that were alive at the start.
    pub density: f64,
    /// The commonest verdict, or on a tie the later in [`Verdict::ALL`].
    pub verdict: Verdict,
    /// The share of cells that were alive at the end.
    pub final_density: f64,
    /// The standard deviation of `final_density`.
    pub final_density_sd: f64,
    /// The share of cells that would change in the next generation.
    pub activity: f64,
    /// The standard deviation of `activity`.
    pub activity_sd: f64,
    /// The generation at which they settled, over those that did.
    pub settled_at: Option<f64>,
    /// The standard deviation of `settled_at`.
    pub settled_at_sd: Option<f64>,
    /// How many soups were run.
    pub soups: usize,
    /// How many settled.
    pub settled: usize,
    /// How many got [`Verdict::Dies`].
    pub dies: usize,
    /// How many got [`Verdict::Fills`].
    pub fills: usize,
    /// How many got [`Verdict::Freezes`].
    pub freezes: usize,
    /// How many got [`Verdict::Oscillates`].
    pub oscillates: usize,
    /// How many got [`Verdict::Chaotic`].
    pub chaotic: usize,
    /// The size of the torus.
    pub universe: String,
    /// The seed of the first soup.
    pub seed: u64,
}

impl SweepSummary {
    /// Sums up what [`sweep`](super::sweep()) gave for each stretch of runs with one rule and
    /// density, if any of those has ended.
    pub fn of_all(torus: Torus, runs: &[(Rule, Soup)], mut endings: &[Option<Ending>]) -> Vec<Self> {
        let groups = runs.chunk_by(|(rule, soup), (next_rule, next)| rule == next_rule && soup.density == next.density);
        groups.filter_map(|runs| Self::of(runs[0], torus, endings.split_off(..runs.len())?)).collect()
    }

    fn of((rule, soup): (Rule, Soup), torus: Torus, endings: &[Option<Ending>]) -> Option<Self> {
        let endings = endings.iter().flatten();
        let (final_density, final_density_sd) = mean_and_deviation(endings.clone().map(|ending| ending.density))?;
        let (activity, activity_sd) = mean_and_deviation(endings.clone().map(|ending| ending.activity))?;
        let times = endings.clone().filter_map(|ending| Some(ending.settled?.at as f64));
        let (settled_at, settled_at_sd) = mean_and_deviation(times.clone()).unzip();
        let votes = |verdict: Verdict| endings.clone().filter(|ending| ending.verdict == verdict).count();
        let [dies, fills, freezes, oscillates, chaotic] = Verdict::ALL.map(votes);
        Some(Self {
            rule: rule.to_string(),
            density: soup.density.share(),
            verdict: Verdict::ALL.into_iter().max_by_key(|&verdict| votes(verdict))?,
            final_density,
            final_density_sd,
            activity,
            activity_sd,
            settled_at,
            settled_at_sd,
            soups: endings.clone().count(),
            settled: times.count(),
            dies,
            fills,
            freezes,
            oscillates,
            chaotic,
            universe: torus.to_string(),
            seed: soup.seed,
        })
    }
}

fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let count = values.clone().count() as f64;
    if count == 0.0 {
        return None;
    }
    let mean = values.clone().sum::<f64>() / count;
    Some((mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0)).sqrt()))
}
