//! `life bench`

mod analysis;
mod harness;
mod kernel;
mod stepping;
mod table;
mod tasks;
#[cfg(feature = "app")]
mod window;

use anyhow::Result;
use toruslife::{
    engine::{EngineKind, Gpu},
    model::Torus,
};

use self::{harness::Harness, kernel::KernelArgs, table::Table};
use super::messages::print_message;
use crate::setup::EngineChoice;

#[derive(clap::Args)]
pub struct Args {
    /// The engine to time; auto times the GPU, the CPU and HashLife
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// Time only these parts of the table
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
    /// Time these tori, in place of sizes that suit the engine
    #[arg(long, value_name = "WxH", value_delimiter = ',')]
    size: Vec<Torus>,
    /// How many runs each figure is the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// Print a JSON object for each figure
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Naming a GPU kernel, in place of the fastest")]
    kernel: KernelArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Young soups with skipping off: the kernel's own rate
    Dense,
    /// The dense rate on one thread of the CPU
    Threads,
    /// The dense rate of other rules
    Rules,
    /// Soups, ash and small patterns with skipping on
    Skipping,
    /// Soup fill, count, a report every generation, save, load and start-up
    Tasks,
    /// Frames at each zoom, and the window's loop at full speed, drawn off screen
    #[cfg(feature = "app")]
    Window,
    /// How long a key waits for its frame, at full speed on a very large torus
    #[cfg(feature = "app")]
    Input,
    /// Long runs on the plane
    Plane,
    /// Settling, a census and a sweep
    Analysis,
}

pub fn main(args: &Args) -> Result<()> {
    let kinds =
        args.engine.named().map_or(vec![EngineKind::Gpu, EngineKind::Cpu, EngineKind::HashLife], |kind| vec![kind]);
    let gpu = match Gpu::open() {
        Err(error) if args.engine == EngineChoice::Gpu => return Err(error.into()),
        opened => opened.inspect_err(|error| print_message(&format!("timing without a GPU: {error}"))).ok(),
    };
    let options = gpu.as_ref().map(|gpu| args.kernel.options(gpu)).transpose()?.unwrap_or_default();
    for kind in kinds.into_iter().filter(|&kind| kind != EngineKind::Gpu || gpu.is_some()) {
        let harness =
            Harness { kind, gpu: gpu.clone(), options: options.clone(), sizes: args.size.clone(), runs: args.runs };
        let wanted: &[Part] = if args.only.is_empty() { clap::ValueEnum::value_variants() } else { &args.only };
        let parts: Vec<_> = wanted.iter().filter(|&&part| part.applies_to(kind)).collect();
        if parts.is_empty() {
            continue;
        }
        let mut table = Table::start(&harness, args.json)?;
        for part in parts {
            let time = match part {
                Part::Dense => stepping::dense,
                Part::Threads => stepping::threads,
                Part::Rules => stepping::rules,
                Part::Skipping => stepping::skipping,
                Part::Tasks => tasks::headless,
                #[cfg(feature = "app")]
                Part::Window => window::frames_and_speed,
                #[cfg(feature = "app")]
                Part::Input => window::latency,
                Part::Plane => stepping::plane,
                Part::Analysis => analysis::analyses,
            };
            time(&harness, &mut table)?;
        }
    }
    Ok(())
}

impl Part {
    fn applies_to(self, kind: EngineKind) -> bool {
        match self {
            Self::Plane => kind == EngineKind::HashLife,
            Self::Threads | Self::Analysis => kind == EngineKind::Cpu,
            _ => kind != EngineKind::HashLife,
        }
    }
}
