//! Printing the state of a run.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::Result;
use toruslife::simulation::{Simulation, Start};

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Style {
    /// Print a JSON object for each report
    #[arg(long)]
    json: bool,
    /// Print a CSV row for each report
    #[arg(long)]
    csv: bool,
}

#[derive(serde::Serialize)]
struct Report {
    generation: u128,
    population: u128,
    width: u64,
    height: u64,
    rule: String,
    universe: String,
    engine: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    seconds: f64,
}

pub struct Reporter<'a> {
    style: &'a Style,
    out: Box<dyn Write>,
    default_torus: bool,
    /// The latest report, whose fields that never change are used again.
    report: Report,
    first: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(style: &'a Style, out: Box<dyn Write>, simulation: &mut Simulation, default_torus: bool) -> Self {
        let report = Report {
            generation: 0,
            population: 0,
            width: 0,
            height: 0,
            rule: simulation.rule().to_string(),
            universe: simulation.universe().to_string(),
            engine: simulation.engine().kind().to_string(),
            seed: if let Start::Soup(soup) = simulation.start() { Some(soup.seed) } else { None },
            seconds: 0.0,
        };
        Self { style, out, default_torus, report, first: true }
    }

    /// Measures the simulation and prints the result. `stepping` is the time spent on that so far.
    pub fn report(&mut self, simulation: &mut Simulation, stepping: Duration) -> Result<()> {
        let measurement = simulation.measure()?;
        let report = &mut self.report;
        (report.generation, report.population, report.seconds) =
            (simulation.generation(), measurement.population, stepping.as_secs_f64());
        (report.width, report.height) = measurement.bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));

        // Put together first, so that a report is one write and a failure is an I/O error.
        let mut text = Vec::new();
        if self.style.json {
            serde_json::to_writer(&mut text, report)?;
            text.push(b'\n');
        } else if self.style.csv {
            let mut writer = csv::WriterBuilder::new().has_headers(self.first).from_writer(&mut text);
            writer.serialize(report)?;
            writer.flush()?;
        } else {
            self.write_prose(&mut text)?;
        }
        self.first = false;
        Ok(self.out.write_all(&text)?)
    }

    fn write_prose(&self, text: &mut Vec<u8>) -> io::Result<()> {
        let Report { generation, population, width, height, rule, universe, engine, seed, seconds } = &self.report;
        if self.first {
            let place = match &**universe {
                "plane" => "the plane".into(),
                size if self.default_torus => format!("the default {size} torus"),
                size => format!("a {size} torus"),
            };
            let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
            writeln!(text, "{rule} on {place}, {engine} engine{seed}")?;
        }
        writeln!(text, "generation {generation}: population {population} in {width}x{height} ({seconds:.3} s)")
    }
}
