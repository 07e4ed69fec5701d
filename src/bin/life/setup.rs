//! From START and its options to a simulation. The window and `life run` share this.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;
use toruslife::{
    LoadError, Simulation, SimulationError, Start, catalog,
    engine::{EngineKind, Gpu, Workload},
    format::{self, Document, Header},
    model::{Density, Rect, Rule, Soup, Torus, Universe},
};

use crate::{
    engines::Engines,
    text::{grouped, printable},
};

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

/// Everything about a simulation that is known before an engine is.
pub struct Setup {
    pub start: Start,
    /// What to call a start that is not a soup.
    pub name: String,
    pub rule: Rule,
    pub universe: Universe,
    /// Whether it is a torus that nothing named.
    pub default_torus: bool,
    pub engines: Engines,
}

/// Who is asking, which decides the universe where nothing else does.
#[derive(Clone, Copy, PartialEq)]
pub enum Front {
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
    pub fn resolve(&self, front: Front) -> Result<Setup> {
        self.resolve_around(self.start.as_deref().map(open).transpose()?, front)
    }

    /// Like [`resolve`](Self::resolve), for a pattern and its name that are at hand.
    pub fn resolve_around(&self, pattern: Option<(String, Document)>, front: Front) -> Result<Setup> {
        let (name, document) = pattern.unzip();
        let header = document.as_ref().map_or_else(Header::default, |document| document.header);
        let (rule, engine) = (self.rule.unwrap_or(header.rule), self.engine.named());
        let named_torus = self.size.or(header.torus);
        let torus = named_torus.unwrap_or(crate::platform::default_torus());

        let extent =
            document.as_ref().map_or(self.soup_size.map(Torus::rect), |document| document.cells.measure().bounds);
        let needs_torus = document.is_none() && self.soup_size.is_none()
            || document.as_ref().is_some_and(|document| document.lists_dead_cells)
            || rule.fills_empty_space();
        let on_plane = match (named_torus, engine) {
            _ if self.plane => true,
            (Some(_), Some(EngineKind::HashLife)) => {
                bail!("the hashlife engine cannot run on a torus; choose --plane or another engine")
            }
            (Some(_), _) => false,
            (None, Some(kind)) => kind == EngineKind::HashLife,
            (None, None) => {
                !needs_torus && (front == Front::Headless || extent.is_some_and(|extent| !torus.holds(extent)))
            }
        };
        let universe = if on_plane { Universe::Plane } else { torus.into() };

        let start = match document {
            Some(document) => Start::Document(document).moved_to(universe),
            None => {
                ensure!(!on_plane || extent.is_some() || self.soup.is_none(), "a soup on the plane needs --soup-size");
                let rect = extent.unwrap_or(if on_plane {
                    Rect::centred(PLANE_SOUP_SIDE, PLANE_SOUP_SIDE)
                } else {
                    torus.rect()
                });
                Start::Soup(Soup {
                    density: self.soup.unwrap_or(Density::DEFAULT),
                    seed: self.seed.unwrap_or_else(Soup::fresh_seed),
                    rect,
                })
            }
        };
        match start.check_fit(universe) {
            Err(error @ SimulationError::DoesNotFit { extent, torus }) => {
                let [width, height] =
                    [extent.width().max(torus.width().into()), extent.height().max(torus.height().into())];
                let loss = if header.torus == Some(torus) { loss_by_clipping(&start, torus) } else { String::new() };
                bail!("{error}{loss}; choose --size {width}x{height} or larger, or --plane")
            }
            outcome => outcome?,
        }
        let engines = Engines { torus, named: engine, max_memory: self.max_memory.map(|bytes| bytes.0) };
        Ok(Setup {
            start,
            name: name.unwrap_or_default(),
            rule,
            universe,
            default_torus: !on_plane && named_torus.is_none(),
            engines,
        })
    }
}

impl Setup {
    /// What to call the start, whatever it is.
    pub fn title(&self) -> String {
        title(&self.start, &self.name)
    }

    /// Starts the simulation on the engine that was named, or the best for so many generations.
    pub fn simulation(self, generations: Option<u128>) -> Result<Simulation> {
        let Self { start, rule, universe, engines: Engines { named, max_memory, .. }, .. } = self;
        let workload = Workload { universe, rule, extent: start.extent(), generations, max_memory, interactive: false };
        Ok(Simulation::new(workload.engine(named, Gpu::open)?, rule, start)?)
    }
}

/// What to call a start that has this name unless it is a soup.
pub fn title(start: &Start, name: &str) -> String {
    match start {
        Start::Soup(soup) => format!("soup {} seed {}", soup.density, soup.seed),
        Start::Document(_) => name.into(),
    }
}

/// What to add to the news that a pattern is larger than the torus that its own file names.
pub fn loss_by_clipping(start: &Start, torus: Torus) -> String {
    let lost = start.cells_outside(torus).map_or("some".into(), grouped);
    format!(", its file's own; clipping it, as Golly does, would lose {lost} of its cells")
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
pub fn read_file(path: &Path) -> Result<(String, Document)> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    read_named(path, BufReader::with_capacity(1 << 16, file))
}

/// Like [`read_file`], for contents that are at hand.
pub fn read_named(path: &Path, contents: impl BufRead) -> Result<(String, Document)> {
    let document = format::read(contents).with_context(|| path.display().to_string())?;
    Ok((name_of(path, &document), document))
}

fn name_of(path: &Path, document: &Document) -> String {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    printable(document.about.name().filter(|name| !name.is_empty()).unwrap_or(&file_name))
}
