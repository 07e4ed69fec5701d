//! From START and its options to a simulation. The window and `life run` share this.

use std::{
    fs::File,
    io::{self, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use toruslife::{
    catalog,
    engine::{self, EngineKind, Gpu, Workload},
    format::{Document, Header, rle},
    model::{Density, Rule, Soup, Torus},
    simulation::{Simulation, Start},
};

#[derive(clap::Args)]
pub struct SetupArgs {
    /// A built-in pattern's name, an RLE file, or - for standard input
    #[arg(conflicts_with_all = ["soup", "seed", "soup_size"])]
    start: Option<PathBuf>,
    /// Start from random cells, this share of them alive (0 to 1)
    #[arg(long, value_name = "DENSITY", allow_negative_numbers = true)]
    soup: Option<Density>,
    /// The soup's seed [default: a random one, which is reported]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// The soup's size [default: the whole torus]
    #[arg(long, value_name = "WxH")]
    soup_size: Option<Torus>,
    /// The torus's size, as N or WxH [default: the file's, or 16384]
    #[arg(long, value_name = "WxH", allow_negative_numbers = true)]
    size: Option<Torus>,
    /// A rule such as B36/S23 or HighLife [default: the file's, or B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
    /// What steps the cells
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum EngineChoice {
    /// The fastest for the job
    Auto,
    /// The compute shader
    Gpu,
    /// SIMD on every core
    Cpu,
    /// The slow and plain one that the others are tested against
    Reference,
}

impl EngineChoice {
    pub fn named(self) -> Option<EngineKind> {
        match self {
            Self::Auto => None,
            Self::Gpu => Some(EngineKind::Gpu),
            Self::Cpu => Some(EngineKind::Cpu),
            Self::Reference => Some(EngineKind::Reference),
        }
    }
}

/// Everything about a simulation that is known before an engine is.
pub struct Setup {
    pub start: Start,
    /// What to call a start that is not a soup.
    pub name: String,
    pub rule: Rule,
    pub torus: Torus,
    /// Whether nothing named the torus.
    pub default_torus: bool,
    /// Whether the job makes sense on a torus only.
    pub needs_torus: bool,
    engine: Option<EngineKind>,
}

impl SetupArgs {
    pub fn has_start(&self) -> bool {
        self.start.is_some() || self.soup.is_some()
    }

    /// Reads the start. With none, it is a soup.
    pub fn resolve(&self) -> Result<Setup> {
        let opened = self.start.as_deref().map(open).transpose()?;
        let header = opened.as_ref().map_or_else(Header::default, |(_, document)| document.header);
        let named_torus = self.size.or(header.torus);
        let (rule, torus) = (self.rule.unwrap_or(header.rule), named_torus.unwrap_or(Torus::DEFAULT));
        let fills_torus = opened.is_none() && self.soup_size.is_none() || header.lists_dead_cells();
        let (name, start) = match opened {
            Some((name, document)) => (name, Start::Document(document)),
            None => {
                let soup = Soup {
                    density: self.soup.unwrap_or(Density::DEFAULT),
                    seed: self.seed.unwrap_or_else(Soup::fresh_seed),
                    rect: self.soup_size.unwrap_or(torus).rect(),
                };
                (String::new(), Start::Soup(soup))
            }
        };
        start.check_fit(torus).map_err(|error| anyhow::anyhow!("{error} with --size"))?;
        let engine = self.engine.named();
        let needs_torus = fills_torus || rule.fills_empty_space() || engine.is_some();
        Ok(Setup { start, name, rule, torus, default_torus: named_torus.is_none(), needs_torus, engine })
    }
}

impl Setup {
    /// Starts the simulation on the engine that was named, or the best for so many generations.
    pub fn simulation(
        self,
        generations: Option<u128>,
        gpu: impl FnOnce() -> engine::Result<Gpu>,
    ) -> Result<Simulation> {
        let workload = Workload { torus: self.torus, rule: self.rule, extent: self.start.extent(), generations };
        Ok(Simulation::new(workload.engine(self.engine, gpu)?, self.rule, self.start)?)
    }
}

/// Finds a start by its path or name, and returns it with something short to call it.
fn open(start: &Path) -> Result<(String, Document)> {
    let text = start.to_string_lossy();
    if text == "-" {
        return Ok(("standard input".into(), rle::read(io::stdin().lock()).context("standard input")?));
    }
    let is_file = start.exists() && !start.is_dir();
    if let Some(entry) = catalog::find(&text).filter(|_| !is_file) {
        return Ok((entry.name.into(), entry.document()));
    }
    ensure!(!start.is_dir(), "{text} is a folder; name a pattern file in it");
    if !is_file && start.extension().is_none() && start.components().count() <= 1 {
        bail!(
            "there is no file or pattern called {text:?}; did you mean {}? `life patterns` lists them all",
            catalog::nearest(&text).name
        );
    }
    let file = File::open(start).with_context(|| format!("cannot open {text}"))?;
    let document = rle::read(BufReader::with_capacity(1 << 16, file)).with_context(|| text.to_string())?;
    Ok((super::printable(&start.file_name().unwrap_or_default().to_string_lossy()), document))
}
