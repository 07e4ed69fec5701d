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
    machine::{Machine, seconds, soup},
    table::{Figure, Table},
};

pub fn headless(machine: &Machine, table: &mut Table) -> Result<()> {
    for torus in machine.usual_sizes()? {
        let simulation = &mut machine.simulation(torus, soup(torus))?;
        table.add("soup fill", torus, Figure::Seconds(machine.median(|| seconds(simulation, Simulation::reset))?))?;
        let count = machine.median(|| {
            simulation.run(1)?;
            seconds(simulation, Simulation::measure)
        })?;
        table.add("count and bounding box", torus, Figure::Seconds(count))?;
        let report = machine
            .median(|| seconds(simulation, |simulation| simulation.run(1).and_then(|()| simulation.measure())))?;
        table.add("a generation of --every 1", torus, Figure::Seconds(report))?;

        simulation.reset()?;
        let (mut text, expected) = (Vec::new(), simulation.measure()?);
        let save = machine.median(|| {
            text.clear();
            seconds(simulation, |simulation| simulation.save(&mut text, Format::Rle))
        })?;
        table.add("save RLE to memory", torus, Figure::BytesPerSecond(text.len() as f64 / save))?;
        let load = machine.median(|| {
            seconds(simulation, |simulation| anyhow::Ok(simulation.load(Start::Document(format::read(&text[..])?))?))
        })?;
        ensure!(simulation.measure()? == expected, "the soup did not survive saving and loading");
        table.add("load RLE from memory", torus, Figure::BytesPerSecond(text.len() as f64 / load))?;
    }

    let whole_process = machine.median(|| {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["run", "glider", "--size", "64", "--gens", "4", "--engine", &machine.kind.to_string()])
            .stdout(Stdio::null());
        let start = Instant::now();
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(start.elapsed().as_secs_f64())
    })?;
    table.add("whole process, glider", Torus::new(64, 64)?, Figure::Seconds(whole_process))
}
