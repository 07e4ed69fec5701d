//! Timing the analyses: settling, a census and a sweep.

use std::time::Instant;

use anyhow::Result;
use toruslife::{
    analysis::{self, Census, CensusSettings, Soups},
    model::{Density, Rule, Soup, Torus},
};

use super::{
    harness::{Harness, seconds, soup},
    table::{Figure, Table},
};

pub fn analyses(harness: &Harness, table: &mut Table) -> Result<()> {
    let one_thread = Soups { engine: Some(harness.kind), threads: Some(1) };
    for (side, soups) in [(64, 2000), (256, 200), (2048, 8)] {
        let torus = Torus::new(side, side)?;
        let settle = || {
            seconds(&mut harness.simulation(torus, soup(torus))?, |simulation| {
                analysis::settle(simulation, 1 << 20, |_| true)
            })
        };
        table.add("a soup until settled", torus, Figure::Seconds(harness.median(settle)?))?;

        let settings = CensusSettings {
            rule: Rule::LIFE,
            torus,
            soup: torus.rect(),
            density: Density::DEFAULT,
            generations: 100_000,
        };
        let mut separating = Vec::new();
        let rate = harness.median(|| {
            let start = Instant::now();
            let (census, time) = Census::take(settings, 1..=soups, one_thread, |_| true)?;
            separating.push(census.objects.values().map(|tally| tally.count).sum::<u64>() as f64 / time.as_secs_f64());
            Ok(soups as f64 / start.elapsed().as_secs_f64())
        })?;
        table.add("census, 1 thread", torus, Figure::Rate(rate, "soups/s"))?;
        separating.sort_by(f64::total_cmp);
        table.add(
            "separating its ash, 1 thread",
            torus,
            Figure::Rate(separating[separating.len() / 2], "objects/s"),
        )?;
    }

    let torus = Torus::new(128, 128)?;
    let rules = Rule::LIFE.up_to("B35678/S2378".parse()?);
    let runs: Vec<_> =
        rules.map(|rule| (rule, Soup { density: Density::DEFAULT, seed: 1, rect: torus.rect() })).collect();
    let rate = harness.median(|| {
        let start = Instant::now();
        analysis::sweep(torus, &runs, 20_000, one_thread, |_| true)?;
        Ok(runs.len() as f64 / start.elapsed().as_secs_f64())
    })?;
    table.add("sweep of 64 rules, 1 thread", torus, Figure::Rate(rate, "soups/s"))
}
