//! Timing everything but generations.

use std::{
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use toruslife::{
    Simulation, Start,
    format::{self, Format},
    model::Torus,
};

use super::{
    harness::{Harness, seconds, soup},
    table::{Figure, Table},
};

pub fn headless(harness: &Harness, table: &mut Table) -> Result<()> {
    for torus in harness.usual_sizes()? {
        let simulation = &mut harness.simulation(torus, soup(torus))?;
        table.add("soup fill", torus, Figure::Seconds(harness.median(|| seconds(simulation, Simulation::reset))?))?;
        let count = harness.median(|| {
            simulation.run(1)?;
            seconds(simulation, Simulation::measure)
        })?;
        table.add("count and bounding box", torus, Figure::Seconds(count))?;
        let report = harness
            .median(|| seconds(simulation, |simulation| simulation.run(1).and_then(|()| simulation.measure())))?;
        table.add("a generation of --every 1", torus, Figure::Seconds(report))?;

        simulation.reset()?;
        let (mut text, expected) = (Vec::new(), simulation.measure()?);
        let save = harness.median(|| {
            text.clear();
            seconds(simulation, |simulation| simulation.save(&mut text, Format::Rle))
        })?;
        table.add("save RLE to memory", torus, Figure::BytesPerSecond(text.len() as f64 / save))?;
        let load = harness.median(|| {
            seconds(simulation, |simulation| anyhow::Ok(simulation.load(Start::Document(format::read(&text[..])?))?))
        })?;
        ensure!(simulation.measure()? == expected, "the soup did not survive saving and loading");
        table.add("load RLE from memory", torus, Figure::BytesPerSecond(text.len() as f64 / load))?;
    }

    let whole_process = harness.median(|| {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["run", "glider", "--size", "64", "--gens", "4", "--engine", &harness.kind.to_string()])
            .stdout(Stdio::null());
        let start = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(start.elapsed().as_secs_f64())
    })?;
    table.add("whole process, glider", Torus::new(64, 64)?, Figure::Seconds(whole_process))
}
