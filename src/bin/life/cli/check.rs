//! `life check`

use std::{
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use toruslife::{
    check::{self, CheckError, Passed},
    engine::{CpuEngine, Engine, EngineError, EngineKind, Gpu},
    model::{Rule, Torus},
};

use super::messages::print_message;
use crate::text::{engineering, printable};

/// For all adapters together, so that the whole check takes under a minute.
const TUNING_TIME: Duration = Duration::from_secs(25);
/// Software would take too long over the default torus.
const SOFTWARE_SIDE: u64 = 2048;

#[derive(clap::Args)]
pub struct Args {
    /// The torus to tune for and to time [default: 16384, or 2048 on a software adapter]
    #[arg(long, value_name = "WxH")]
    size: Option<Torus>,
    /// Print a JSON object for each engine and adapter
    #[arg(long)]
    json: bool,
}

#[derive(Default, serde::Serialize)]
struct Row {
    version: &'static str,
    platform: String,
    engine: String,
    hardware: String,
    backend: Option<String>,
    driver: Option<String>,
    passed: bool,
    failure: Option<String>,
    cases: Option<usize>,
    kernel: Option<String>,
    /// The torus that `rate` was measured on.
    universe: Option<String>,
    rate: Option<f64>,
}

pub fn main(args: &Args) -> Result<ExitCode> {
    let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    let version = env!("CARGO_PKG_VERSION");
    if !args.json {
        writeln!(io::stdout(), "life {version} on {platform}")?;
    }
    let mut all_passed = true;
    let mut report = |kind: EngineKind, row: Row| {
        all_passed &= row.passed;
        let row = Row { version, platform: platform.clone(), engine: kind.to_string(), ..row };
        let text = if args.json { serde_json::to_string(&row)? } else { row.prose() };
        anyhow::Ok(writeln!(io::stdout(), "{text}")?)
    };

    let adapters = pollster::block_on(Gpu::instance().enumerate_adapters(wgpu::Backends::all()));
    if adapters.is_empty() {
        print_message(&EngineError::NoAdapter.to_string());
    }
    for adapter in &adapters {
        report(EngineKind::Gpu, check_adapter(adapter, args.size, TUNING_TIME / adapters.len() as u32)?)?;
    }
    let hardware = CpuEngine::new(Torus::new(1, 1)?, Rule::LIFE)?.description().hardware.to_string();
    let torus = args.size.unwrap_or(Torus::DEFAULT);
    report(EngineKind::Cpu, Row { hardware, ..Row::of(check::cpu(torus), Some(torus)) })?;
    report(EngineKind::HashLife, Row { hardware: "1 thread".into(), ..Row::of(check::hashlife(), None) })?;
    Ok(if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_adapter(adapter: &wgpu::Adapter, size: Option<Torus>, tuning_time: Duration) -> Result<Row> {
    let info = adapter.get_info();
    let is_software = info.device_type == wgpu::DeviceType::Cpu;
    let torus = size.unwrap_or(if is_software { Torus::new(SOFTWARE_SIDE, SOFTWARE_SIDE)? } else { Torus::DEFAULT });
    let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
    Ok(Row {
        hardware: info.name,
        backend: Some(info.backend.to_string()),
        // Metal comes with the system, and names none.
        driver: (!driver.is_empty()).then_some(driver),
        ..Row::of(check::gpu(adapter, torus, tuning_time), Some(torus))
    })
}

impl Row {
    fn of(outcome: Result<Passed, CheckError>, timed_on: Option<Torus>) -> Self {
        match outcome {
            Ok(Passed { cases, rate, kernel }) => Self {
                passed: true,
                cases: Some(cases),
                kernel: kernel.map(|kernel| kernel.to_string()),
                universe: timed_on.map(|torus| torus.to_string()),
                rate,
                ..Self::default()
            },
            Err(error) => Self { failure: Some(error.to_string()), ..Self::default() },
        }
    }

    fn prose(&self) -> String {
        let rate = self.rate.zip(self.universe.as_ref());
        let facts = [
            ("backend", self.backend.clone()),
            ("driver", self.driver.clone()),
            ("passed", self.cases.map(|cases| format!("{cases} cases agree with the reference engine"))),
            ("FAILED", self.failure.clone()),
            ("kernel", self.kernel.clone()),
            ("rate", rate.map(|(rate, torus)| format!("{} cell updates/s on {torus}", engineering(rate)))),
        ];
        let mut text = format!("\n{} engine on {}", self.engine, printable(&self.hardware));
        for (label, fact) in facts {
            if let Some(fact) = fact {
                text += &format!("\n  {label:<9}{}", printable(&fact));
            }
        }
        text
    }
}
