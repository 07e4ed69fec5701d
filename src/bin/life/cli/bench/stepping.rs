//! Timing generations.

use anyhow::{Context, Result, ensure};
use toruslife::{
    Simulation, Start, catalog, check,
    engine::{EngineKind, gpu::Skipping},
    model::{Rule, Torus, Universe},
};

use super::{
    machine::{Machine, seconds, soup},
    table::{Figure, Table},
};

/// A soup is young for this long: nearly every tile is still changing.
const YOUTH: u128 = 1200;
const ASH_GENERATION: u128 = 20_000;
/// About how long a timed run should be.
const RUN_SECONDS: f64 = 0.3;

/// Cell updates a second, over up to `most` generations after each call of `prepare`.
fn rate(
    machine: &Machine,
    mut simulation: Simulation,
    most: u128,
    prepare: impl Fn(&mut Simulation) -> Result<()>,
) -> Result<f64> {
    let torus = simulation.universe().torus().context("the plane has no number of cells")?;
    // A whole number of passes, by the kernel that is named or by any other.
    let round = match &machine.options.kernel {
        _ if machine.kind != EngineKind::Gpu => 24,
        Some(kernel) => 4 * u128::from(kernel.generations),
        None => 96,
    };
    let mut generations = round;
    let rate = machine.median(|| {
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

fn young_soup(machine: &Machine, torus: Torus, rule: Rule, skipping: Skipping) -> Result<f64> {
    let simulation = Simulation::new(machine.engine(torus, skipping)?, rule, soup(torus))?;
    let keep_young = |simulation: &mut Simulation| {
        if simulation.generation() > YOUTH / 4 {
            simulation.reset()?;
        }
        Ok(())
    };
    rate(machine, simulation, YOUTH, keep_young)
}

pub fn dense(machine: &Machine, table: &mut Table) -> Result<()> {
    for torus in machine.dense_sizes()? {
        let kernel = machine.settle_kernel(torus)?;
        let rate = young_soup(machine, torus, Rule::LIFE, Skipping::Never)?;
        table.add_with_kernel("young soup", torus, Figure::DenseRate(rate), kernel)?;
    }
    Ok(())
}

pub fn threads(machine: &Machine, table: &mut Table) -> Result<()> {
    let one = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for torus in machine.dense_sizes()? {
        let rate = one.install(|| young_soup(machine, torus, Rule::LIFE, Skipping::Never))?;
        table.add("young soup, 1 thread", torus, Figure::DenseRate(rate))?;
    }
    Ok(())
}

pub fn rules(machine: &Machine, table: &mut Table) -> Result<()> {
    for torus in machine.usual_sizes()? {
        for name in ["Life", "HighLife", "Day & Night", "Seeds", "Maze", "Replicator", "B0135/S02478"] {
            table.add(name, torus, Figure::DenseRate(young_soup(machine, torus, name.parse()?, Skipping::Never)?))?;
        }
    }
    Ok(())
}

pub fn skipping(machine: &Machine, table: &mut Table) -> Result<()> {
    for torus in machine.usual_sizes()? {
        table.add(
            "young soup",
            torus,
            Figure::SkippingRate(young_soup(machine, torus, Rule::LIFE, Skipping::Auto)?),
        )?;
        let mut ash = machine.simulation(torus, soup(torus))?;
        ash.run(ASH_GENERATION)?;
        table.add("soup from generation 20000", torus, Figure::SkippingRate(rate(machine, ash, YOUTH, |_| Ok(()))?))?;
    }
    for torus in machine.vast_sizes()? {
        for entry in ["glider", "gosper-gun"].into_iter().filter_map(catalog::find) {
            let simulation = machine.simulation(torus, Start::Document(entry.document()))?;
            table.add(entry.name, torus, Figure::SkippingRate(rate(machine, simulation, 5 * YOUTH, |_| Ok(()))?))?;
        }
    }
    Ok(())
}

/// Whole runs from an empty memory, since HashLife has no rate of its own.
pub fn plane(machine: &Machine, table: &mut Table) -> Result<()> {
    let built_in = |name| catalog::find(name).map(|entry| Start::Document(entry.document())).context(name);
    let square = Torus::new(1024, 1024)?;
    for (task, start, generations, population) in [
        ("acorn to 2^40", built_in("acorn")?, 1 << 40, Some(633)),
        ("gosper-gun to 30 x 2^40", built_in("gosper-gun")?, 30 << 40, Some(36 + (5 << 40))),
        ("1024x1024 soup to 65536", soup(square), 1 << 16, None),
    ] {
        let elapsed = machine.median(|| {
            let mut simulation = machine.simulation(square, start.clone())?;
            let elapsed = seconds(&mut simulation, |simulation| simulation.run(generations))?;
            let found = simulation.measure()?.population;
            ensure!(population.is_none_or(|known| known == found), "{task} has the wrong population, {found}");
            Ok(elapsed)
        })?;
        table.add(task, Universe::Plane, Figure::Seconds(elapsed))?;
    }
    Ok(())
}
