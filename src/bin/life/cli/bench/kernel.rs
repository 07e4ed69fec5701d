//! The options that name a GPU kernel.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use toruslife::engine::{
    Gpu,
    gpu::{Circuit, Kernel, Method, Options},
};

#[derive(clap::Args)]
pub struct KernelArgs {
    /// How cells move through registers
    #[arg(long, value_parser = method_parser())]
    method: Option<Method>,
    /// majority, searched, selection, two-input, or a WGSL file like those of shaders/circuits
    #[arg(long, value_name = "NAME|FILE")]
    circuit: Option<PathBuf>,
    /// Generations in a pass: 1 to 12, or for a block to 64
    #[arg(long, value_name = "N")]
    pass_generations: Option<u32>,
    /// Invocations in a workgroup
    #[arg(long, value_name = "N")]
    lanes: Option<u32>,
    /// How many times the loop over rows is written out, 1 to 3
    #[arg(long, value_name = "N")]
    unrolling: Option<u32>,
    /// Rows that a lane streams down
    #[arg(long, value_name = "N")]
    strip_rows: Option<u32>,
    /// Rows in a tile, the unit that sleeps
    #[arg(long, value_name = "N", default_value_t = Options::default().tile_rows)]
    tile_rows: u32,
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    let named = |name: String| Method::ALL.into_iter().find(|method| method.name() == name).ok_or("no such method");
    PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(named)
}

impl KernelArgs {
    /// If any part of a kernel is named, the others are the adapter's default, and nothing is tuned.
    pub fn options(&self, gpu: &Gpu) -> Result<Options> {
        let Self { method, pass_generations, lanes, unrolling, strip_rows, tile_rows, .. } = *self;
        let (default, circuit) = (Kernel::default_for(gpu.info()), self.circuit()?);
        let numbers = [pass_generations, lanes, unrolling, strip_rows];
        let is_named = method.is_some() || circuit.is_some() || numbers.iter().any(Option::is_some);
        let kernel = Kernel {
            method: method.unwrap_or(default.method),
            circuit: circuit.unwrap_or(default.circuit),
            generations: pass_generations.unwrap_or(default.generations),
            lanes: lanes.unwrap_or(default.lanes),
            unrolling: unrolling.unwrap_or(default.unrolling),
            strip_rows,
        };
        Ok(Options { kernel: is_named.then_some(kernel), tile_rows, ..Options::default() })
    }

    fn circuit(&self) -> Result<Option<Circuit>> {
        let Some(path) = &self.circuit else { return Ok(None) };
        let built_in = Circuit::BUILT_IN.into_iter().find(|circuit| path.as_os_str() == circuit.name());
        if built_in.is_some() && !path.is_file() {
            return Ok(built_in);
        }
        let source = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Some(Circuit::Custom(source.into())))
    }
}
