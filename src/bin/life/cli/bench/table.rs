//! Printing figures as they are measured.

use std::io::{self, Write};

use anyhow::Result;
use toruslife::{
    engine::gpu::{Kernel, Skipping},
    model::{Torus, Universe},
};

use super::harness::Harness;
use crate::text::engineering;

#[derive(Clone, Copy)]
pub enum Figure {
    /// Cells × generations a second, with every cell stepped.
    DenseRate(f64),
    /// Cells × generations a second, counting cells that may have been skipped.
    SkippingRate(f64),
    Seconds(f64),
    BytesPerSecond(f64),
    /// So many a second, of the unit named.
    Rate(f64, &'static str),
}

#[derive(serde::Serialize)]
struct Row<'a> {
    engine: &'a str,
    hardware: &'a str,
    task: &'a str,
    universe: String,
    value: f64,
    unit: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kernel: Option<String>,
}

pub struct Table {
    engine: String,
    hardware: String,
    json: bool,
}

impl Table {
    pub fn start(harness: &Harness, json: bool) -> Result<Self> {
        let hardware = harness.engine(Torus::new(1, 1)?, Skipping::Auto)?.description().hardware.to_string();
        let table = Self { engine: harness.kind.to_string(), hardware, json };
        if !json {
            writeln!(io::stdout(), "{} engine on {}", table.engine, table.hardware)?;
        }
        Ok(table)
    }

    pub fn add(&mut self, task: &str, universe: impl Into<Universe>, figure: Figure) -> Result<()> {
        self.add_with_kernel(task, universe, figure, None)
    }

    pub fn add_with_kernel(
        &mut self,
        task: &str,
        universe: impl Into<Universe>,
        figure: Figure,
        kernel: Option<Kernel>,
    ) -> Result<()> {
        let (value, unit) = match figure {
            Figure::DenseRate(value) => (value, "cell updates/s"),
            Figure::SkippingRate(value) => (value, "cell updates/s, skipping"),
            Figure::Rate(value, unit) => (value, unit),
            Figure::Seconds(value) => (1e3 * value, "ms"),
            Figure::BytesPerSecond(value) => (value / 1e6, "MB/s"),
        };
        let (universe, kernel) = (universe.into().to_string(), kernel.map(|kernel| kernel.to_string()));
        let line = if self.json {
            let Self { engine, hardware, .. } = self;
            serde_json::to_string(&Row { engine, hardware, task, universe, value, unit, kernel })?
        } else {
            let value = if value >= 1e6 { engineering(value) } else { format!("{value:.2}") };
            let kernel = kernel.map(|kernel| format!(" ({kernel})")).unwrap_or_default();
            format!("  {task:<36}{universe:>16}{value:>12} {unit}{kernel}")
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}
