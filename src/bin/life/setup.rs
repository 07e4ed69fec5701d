//! From START and its options to a setup. The window and `life run` share this.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use bytesize::ByteSize;
use toruslife::{
    EngineOptions, LoadError, Setup, SetupOptions, SimulationError, Start, catalog,
    engine::EngineKind,
    format::{self, Document},
    model::{Density, Rect, Rule, Soup, Torus, Universe},
};

use crate::text::printable;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// A built-in pattern's name, an apgcode, RLE, a pattern file, or - for standard input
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
    /// The torus's size, as N or WxH [default: the file's]
    #[arg(long, value_name = "WxH", allow_negative_numbers = true)]
    size: Option<Torus>,
    /// Use the unbounded plane
    #[arg(long, conflicts_with = "size")]
    plane: bool,
    /// A rule such as B36/S23 or HighLife [default: the file's, or B3/S23]
    #[arg(long)]
    rule: Option<Rule>,
    /// What steps the cells
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto)]
    engine: EngineChoice,
    /// The most that HashLife may use, such as 500MB or 4GiB [default: half of the machine's]
    #[arg(long, value_name = "BYTES")]
    max_memory: Option<ByteSize>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum EngineChoice {
    /// The fastest for the job
    Auto,
    /// The compute shader
    Gpu,
    /// SIMD on every core
    Cpu,
    /// The quadtree, for the plane
    Hashlife,
    /// The slow and plain one that the others are tested against
    Reference,
}

impl EngineChoice {
    pub fn named(self) -> Option<EngineKind> {
        match self {
            Self::Auto => None,
            Self::Gpu => Some(EngineKind::Gpu),
            Self::Cpu => Some(EngineKind::Cpu),
            Self::Hashlife => Some(EngineKind::HashLife),
            Self::Reference => Some(EngineKind::Reference),
        }
    }
}

/// A setup, with what the program adds to it.
pub struct NamedSetup {
    pub setup: Setup,
    /// What to call a start that is not a soup.
    pub name: String,
    /// The torus for the window to go to from the plane.
    #[cfg_attr(not(feature = "app"), expect(dead_code, reason = "there is no window"))]
    pub torus: Torus,
}

/// Which front end wants the setup. That decides the universe where nothing else does.
#[derive(Clone, Copy, PartialEq)]
pub enum FrontEnd {
    /// The default torus, unless the pattern is too large for it.
    Window,
    /// The plane, so that the answer is the pattern's true one.
    Headless,
}

/// The soup that the window opens on, when it is given only the plane.
const PLANE_SOUP_SIDE: u64 = 512;

impl SetupArgs {
    pub fn start(&self) -> Option<&Path> {
        self.start.as_deref()
    }

    pub fn has_start(&self) -> bool {
        self.start.is_some() || self.soup.is_some()
    }

    /// Reads the start. With none, it is a soup.
    pub fn resolve(&self, front_end: FrontEnd) -> Result<NamedSetup> {
        self.resolve_around(self.start.as_deref().map(open).transpose()?, front_end)
    }

    /// Like [`resolve`](Self::resolve), for a pattern and its name that are at hand.
    pub fn resolve_around(&self, pattern: Option<(String, Document)>, front_end: FrontEnd) -> Result<NamedSetup> {
        let options = self.options(front_end);
        let (name, document) = pattern.unzip();
        let torus =
            self.size.or(document.as_ref().and_then(|document| document.header.torus)).unwrap_or_else(default_torus);
        let setup = match document {
            Some(document) => Setup::new(document, options)?,
            None => self.soup_setup(options)?,
        };
        Ok(NamedSetup { setup, name: name.unwrap_or_default(), torus })
    }

    fn options(&self, front_end: FrontEnd) -> SetupOptions {
        SetupOptions {
            universe: if self.plane { Some(Universe::Plane) } else { self.size.map(Universe::Torus) },
            rule: self.rule,
            engine: EngineOptions { kind: self.engine.named(), max_memory: self.max_memory.map(|bytes| bytes.0) },
            preferred: if front_end == FrontEnd::Window { default_torus().into() } else { Universe::Plane },
            default_torus: Some(default_torus()),
        }
    }

    fn soup_setup(&self, options: SetupOptions) -> Result<Setup> {
        let (density, seed) = (self.soup.unwrap_or(Density::DEFAULT), self.seed.unwrap_or_else(Soup::fresh_seed));
        let covering = |rect| Ok(Setup::new(Soup { density, seed, rect }, options)?);
        if let Some(size) = self.soup_size {
            return covering(size.rect());
        }
        match Setup::full_of_soup(density, seed, options) {
            Err(SimulationError::EndlessSoup) if self.soup.is_some() => bail!("a soup on the plane needs --soup-size"),
            Err(SimulationError::EndlessSoup) => covering(Rect::centred(PLANE_SOUP_SIDE, PLANE_SOUP_SIDE)),
            outcome => Ok(outcome?),
        }
    }
}

/// In a page, the default torus is small enough for a phone, and for a browser that has no hardware GPU.
fn default_torus() -> Torus {
    if cfg!(target_family = "wasm") { Torus::new(2048, 2048).unwrap_or(Torus::DEFAULT) } else { Torus::DEFAULT }
}

/// What to call a start: a soup by its density and seed, and anything else by `name`.
pub fn title(start: &Start, name: &str) -> String {
    match start {
        Start::Soup(soup) => format!("soup {} seed {}", soup.density, soup.seed),
        Start::Document(_) => name.into(),
    }
}

/// Finds a start by its path or name, and returns it with something short to call it.
fn open(start: &Path) -> Result<(String, Document)> {
    let text = start.to_string_lossy();
    if text == "-" {
        return Ok(("standard input".into(), format::read(io::stdin().lock()).context("standard input")?));
    }
    let document = toruslife::load(start).map_err(|error| match error {
        LoadError::Unknown { .. } => anyhow!("{error} `life patterns` lists them all"),
        error => error.into(),
    })?;
    let built_in = catalog::find(&text).filter(|_| !start.is_file());
    let is_rle = !start.exists() && text.contains(['$', '!']);
    let name = || name_of(if is_rle { Path::new("pattern") } else { start }, &document);
    Ok((built_in.map_or_else(name, |entry| entry.name.into()), document))
}

/// Reads a pattern file, and returns it with something short to call it.
#[cfg(feature = "app")]
pub fn read_file(path: &Path) -> Result<(String, Document)> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    read_named(path, io::BufReader::with_capacity(1 << 16, file))
}

/// Like [`read_file`], for contents that are at hand.
#[cfg(feature = "app")]
pub fn read_named(path: &Path, contents: impl io::BufRead) -> Result<(String, Document)> {
    let document = format::read(contents).with_context(|| path.display().to_string())?;
    Ok((name_of(path, &document), document))
}

fn name_of(path: &Path, document: &Document) -> String {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    printable(document.about.name().filter(|name| !name.is_empty()).unwrap_or(&file_name))
}
