//! Printing the state of a run.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::Result;
use toruslife::{Simulation, analysis::Settled, model::Measurement};

use super::rows::Style;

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
    /// These two are left out unless a cycle was looked for, and are null if none was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    settled_at: Option<Option<u128>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<Option<u128>>,
}

pub struct Reporter {
    style: Style,
    out: Box<dyn Write>,
    default_torus: bool,
    /// The latest report, whose fields that never change are used again.
    report: Report,
    first: bool,
}

impl Reporter {
    pub fn new(style: Style, out: Box<dyn Write>, simulation: &Simulation, default_torus: bool) -> Self {
        let report = Report {
            generation: 0,
            population: 0,
            width: 0,
            height: 0,
            rule: simulation.rule().to_string(),
            universe: simulation.universe().to_string(),
            engine: String::new(),
            seed: simulation.start().seed(),
            seconds: 0.0,
            settled_at: None,
            period: None,
        };
        Self { style, out, default_torus, report, first: true }
    }

    /// Adds the outcome of a search for the final cycle to the reports to come.
    pub fn set_settled(&mut self, settled: Option<Settled>) {
        self.report.settled_at = Some(settled.map(|settled| settled.at));
        self.report.period = Some(settled.map(|settled| settled.period));
    }

    /// Prints how the search for the final cycle ended, unless the output is JSON or CSV.
    pub fn conclude(&mut self) -> io::Result<()> {
        let Report { generation, population, settled_at, period, .. } = self.report;
        match (settled_at, period.flatten()) {
            _ if self.style.json || self.style.csv => Ok(()),
            (None, _) => Ok(()),
            (_, Some(_)) if population == 0 && period == Some(Some(1)) => {
                writeln!(self.out, "dies out at generation {generation}")
            }
            (_, Some(period)) => writeln!(self.out, "settles at generation {generation}, with period {period}"),
            (_, None) => writeln!(
                self.out,
                "not settled by generation {generation}, as far as can be shown; --gens looks further"
            ),
        }
    }

    /// Prints a measurement of a simulation as it stands. `stepping` is the time spent on that so far.
    pub fn report(&mut self, simulation: &Simulation, measurement: Measurement, stepping: Duration) -> Result<()> {
        let report = &mut self.report;
        // The engine may change during a run.
        report.engine = simulation.description().kind.to_string();
        (report.generation, report.population, report.seconds) =
            (simulation.generation(), measurement.population, stepping.as_secs_f64());
        (report.width, report.height) = measurement.bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));

        let mut text = self.style.text([&self.report], self.first)?.unwrap_or_default();
        if text.is_empty() {
            self.write_prose(&mut text)?;
        }
        self.first = false;
        Ok(self.out.write_all(&text)?)
    }

    fn write_prose(&self, text: &mut Vec<u8>) -> io::Result<()> {
        let Report { generation, population, width, height, rule, universe, engine, seed, seconds, .. } = &self.report;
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
