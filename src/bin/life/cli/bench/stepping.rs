//! Timing generations.

use anyhow::{Context, Result, ensure};
use toruslife::{
    Simulation, Start, catalog, check,
    engine::{EngineKind, gpu::Skipping},
    model::{Rule, Torus, Universe},
};

use super::{
    harness::{Harness, seconds, soup},
    table::{Figure, Table},
};

/// A soup is young for this long: nearly every tile is still changing.
const YOUNG_GENERATIONS: u128 = 1200;
const ASH_GENERATION: u128 = 20_000;
/// About how long a timed run should be.
const RUN_SECONDS: f64 = 0.3;

/// Cell updates a second, over up to `most` generations after each call of `prepare`.
fn rate(
    harness: &Harness,
    mut simulation: Simulation,
    most: u128,
    prepare: impl Fn(&mut Simulation) -> Result<()>,
) -> Result<f64> {
    let torus = simulation.universe().torus().context("the plane has no number of cells")?;
    // A whole number of passes, by the kernel that is named or by any other.
    let round = match &harness.options.kernel {
        _ if harness.kind != EngineKind::Gpu => 24,
        Some(kernel) => 4 * u128::from(kernel.generations),
        None => 96,
    };
    let mut generations = round;
    let rate = harness.median(|| {
        prepare(&mut simulation)?;
        // Not timed: the first passes touch new memory and compile their shaders.
        simulation.run(round)?;
        let elapsed = seconds(&mut simulation, |simulation| simulation.run(generations))?;
        let per_second = generations as f64 / elapsed;
        generations = ((per_second * RUN_SECONDS) as u128).min(most).max(round) / round * round;
        Ok(per_second * torus.area() as f64)
    })?;
    let rule = simulation.rule();
    check::spot_check(&mut *simulation.into_engine(), rule)?;
    Ok(rate)
}

fn young_soup(harness: &Harness, torus: Torus, rule: Rule, skipping: Skipping) -> Result<f64> {
    let simulation = Simulation::new(harness.engine(torus, skipping)?, rule, soup(torus))?;
    let keep_young = |simulation: &mut Simulation| {
        if simulation.generation() > YOUNG_GENERATIONS / 4 {
            simulation.reset()?;
        }
        Ok(())
    };
    rate(harness, simulation, YOUNG_GENERATIONS, keep_young)
}

pub fn dense(harness: &Harness, table: &mut Table) -> Result<()> {
    for torus in harness.dense_sizes()? {
        let kernel = harness.tuned_kernel(torus)?;
        let rate = young_soup(harness, torus, Rule::LIFE, Skipping::Never)?;
        table.add_with_kernel("young soup", torus, Figure::DenseRate(rate), kernel)?;
    }
    Ok(())
}

pub fn threads(harness: &Harness, table: &mut Table) -> Result<()> {
    let one = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for torus in harness.dense_sizes()? {
        let rate = one.install(|| young_soup(harness, torus, Rule::LIFE, Skipping::Never))?;
        table.add("young soup, 1 thread", torus, Figure::DenseRate(rate))?;
    }
    Ok(())
}

pub fn rules(harness: &Harness, table: &mut Table) -> Result<()> {
    for torus in harness.usual_sizes()? {
        for name in ["Life", "HighLife", "Day & Night", "Seeds", "Maze", "Replicator", "B0135/S02478"] {
            table.add(name, torus, Figure::DenseRate(young_soup(harness, torus, name.parse()?, Skipping::Never)?))?;
        }
    }
    Ok(())
}

pub fn skipping(harness: &Harness, table: &mut Table) -> Result<()> {
    for torus in harness.usual_sizes()? {
        table.add(
            "young soup",
            torus,
            Figure::SkippingRate(young_soup(harness, torus, Rule::LIFE, Skipping::Auto)?),
        )?;
        let mut ash = harness.simulation(torus, soup(torus))?;
        ash.run(ASH_GENERATION)?;
        table.add(
            "soup from generation 20000",
            torus,
            Figure::SkippingRate(rate(harness, ash, YOUNG_GENERATIONS, |_| Ok(()))?),
        )?;
    }
    for torus in harness.vast_sizes()? {
        for entry in ["glider", "gosper-gun"].into_iter().filter_map(catalog::find) {
            let simulation = harness.simulation(torus, Start::Document(entry.document()))?;
            table.add(
                entry.name,
                torus,
                Figure::SkippingRate(rate(harness, simulation, 5 * YOUNG_GENERATIONS, |_| Ok(()))?),
            )?;
        }
    }
    Ok(())
}

/// Whole runs from an empty memory, since HashLife has no rate of its own.
pub fn plane(harness: &Harness, table: &mut Table) -> Result<()> {
    let built_in = |name| catalog::find(name).map(|entry| Start::Document(entry.document())).context(name);
    let square = Torus::new(1024, 1024)?;
    for (task, start, generations, population) in [
        ("acorn to 2^40", built_in("acorn")?, 1 << 40, Some(633)),
        ("gosper-gun to 30 x 2^40", built_in("gosper-gun")?, 30 << 40, Some(36 + (5 << 40))),
        ("1024x1024 soup to 65536", soup(square), 1 << 16, None),
    ] {
        let elapsed = harness.median(|| {
            let mut simulation = harness.simulation(square, start.clone())?;
            let elapsed = seconds(&mut simulation, |simulation| simulation.run(generations))?;
            let found = simulation.measure()?.population;
            ensure!(population.is_none_or(|known| known == found), "{task} has the wrong population, {found}");
            Ok(elapsed)
        })?;
        table.add(task, Universe::Plane, Figure::Seconds(elapsed))?;
    }
    Ok(())
}
