//! From a start and a user's options to a universe, a rule and an engine. Every front end chooses here.

use super::{Result, Simulation, SimulationError, Start};
use crate::{
    engine::{EngineError, EngineKind, Gpu, Workload, check_rule},
    format::{Document, Header},
    model::{Density, Rect, Rule, Soup, State, Torus, Universe},
};

/// What a user asks of the engine.
#[derive(Clone, Copy, Debug, Default)]
pub struct EngineOptions {
    /// The engine, or else the fastest.
    pub kind: Option<EngineKind>,
    /// The most bytes that HashLife may use, if not half of the machine's.
    pub max_memory: Option<u64>,
}

impl EngineOptions {
    /// These options, without their choice of engine if that engine cannot run on `universe`.
    #[must_use]
    pub fn as_far_as_they_suit(self, universe: Universe) -> Self {
        Self { kind: self.kind.filter(|kind| kind.runs_on(universe)), ..self }
    }
}

/// What a user asks for, and what to do where neither they nor the start say.
#[derive(Clone, Copy, Debug)]
pub struct SetupOptions {
    /// The universe, in place of the start's own.
    pub universe: Option<Universe>,
    /// The rule, in place of the start's own.
    pub rule: Option<Rule>,
    /// Naming an engine also chooses its kind of universe.
    pub engine: EngineOptions,
    /// Where to run if nothing else decides. A start that does not fit there goes on the plane.
    pub preferred: Universe,
    /// The torus for a job that needs one, if none is named. If this is `None`, such a job is an error.
    pub default_torus: Option<Torus>,
}

impl Default for SetupOptions {
    fn default() -> Self {
        let (engine, default_torus) = (EngineOptions::default(), Some(Torus::DEFAULT));
        Self { universe: None, rule: None, engine, preferred: Universe::Plane, default_torus }
    }
}

impl SetupOptions {
    /// The universe that is named, by the user or else by a file.
    fn named_universe(&self, header: Header) -> Option<Universe> {
        self.universe.or(header.torus.map(Universe::from))
    }

    fn unnamed_universe(&self, needs_a_torus: bool, extent: Option<Rect>) -> Universe {
        let torus = self.default_torus.map_or(Universe::Plane, Universe::Torus);
        match self.engine.kind {
            Some(kind) if kind.runs_on(Universe::Plane) => Universe::Plane,
            Some(_) => torus,
            None if needs_a_torus => torus,
            None if extent.is_none_or(|extent| self.preferred.holds(extent)) => self.preferred,
            None => Universe::Plane,
        }
    }
}

/// All about a simulation that is known before it has an engine.
///
/// ```
/// use toruslife::{Setup, SetupOptions, Torus};
///
/// // Empty space comes alive under this rule, which only a torus has room for.
/// let options = SetupOptions { rule: Some("AntiLife".parse()?), ..SetupOptions::default() };
/// let setup = Setup::new(toruslife::load("glider")?, options)?;
/// assert_eq!(setup.universe, Torus::DEFAULT.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    /// The first cells, which fit the universe.
    pub start: Start,
    /// The rule.
    pub rule: Rule,
    /// Where the cells will live.
    pub universe: Universe,
    /// Whether the universe is a torus that neither the user nor the file named.
    pub is_default_torus: bool,
    /// What the user asked of the engine.
    pub engine: EngineOptions,
}

impl Setup {
    /// Chooses where and how a pattern or a soup runs, and checks that it can.
    pub fn new(start: impl Into<Start>, options: SetupOptions) -> Result<Self> {
        let start = start.into();
        let (header, background) = match &start {
            Start::Document(document) => (document.header, document.cells.background()),
            Start::Soup(_) => (Header::default(), State::DEAD),
        };
        let (rule, named) = (options.rule.unwrap_or(header.rule), options.named_universe(header));
        let needs_a_torus = rule.fills_empty_space() || background != State::DEAD;
        let universe = named.unwrap_or_else(|| options.unnamed_universe(needs_a_torus, start.extent()));
        if let Some(kind) = options.engine.kind.filter(|kind| universe.is_bounded() && !kind.runs_on(universe)) {
            return Err(EngineError::WrongUniverse { kind, universe }.into());
        }
        check_rule(rule, universe)?;

        let start = start.moved_to(universe);
        match start.check_fit(universe) {
            Err(SimulationError::DoesNotFit { extent, torus }) if header.torus == Some(torus) => {
                return Err(SimulationError::LargerThanItsTorus { extent, torus, outside: start.cells_outside(torus) });
            }
            outcome => outcome?,
        }
        let is_default_torus = named.is_none() && universe.is_bounded();
        Ok(Self { start, rule, universe, is_default_torus, engine: options.engine })
    }

    /// Like [`new`](Self::new), for a soup that fills whichever torus is chosen.
    pub fn full_of_soup(density: Density, seed: u64, options: SetupOptions) -> Result<Self> {
        let universe = options.universe.unwrap_or_else(|| options.unnamed_universe(true, None));
        if !universe.is_bounded() {
            return Err(SimulationError::EndlessSoup);
        }
        Self::new(Soup { density, seed, rect: universe.rect() }, SetupOptions { preferred: universe, ..options })
    }

    /// Starts on the engine that was named, or else the fastest for so many generations.
    pub fn simulation(self, generations: Option<u128>) -> Result<Simulation> {
        let workload = Workload { generations, ..self.workload() };
        Simulation::new(workload.engine(self.engine.kind, Gpu::open)?, self.rule, self.start)
    }

    /// Starts on an engine whose calls never wait, and that uses no GPU but the one that frames are drawn on.
    pub fn interactive_simulation(self, gpu: Option<&Gpu>) -> Result<Simulation> {
        let workload = Workload { interactive: true, ..self.workload() };
        let engine = workload.engine(self.engine.kind, || gpu.cloned().ok_or(EngineError::NoAdapter))?;
        Simulation::new(engine, self.rule, self.start)
    }

    fn workload(&self) -> Workload {
        let (extent, max_memory) = (self.start.extent(), self.engine.max_memory);
        Workload { extent, max_memory, ..Workload::new(self.universe, self.rule) }
    }
}

impl Simulation {
    /// Runs a pattern as its file asks: under its rule, and on its torus or else on the plane.
    pub fn of(document: Document) -> Result<Self> {
        Setup::new(document, SetupOptions { default_torus: None, ..SetupOptions::default() })?.simulation(None)
    }

    /// Runs a pattern or a soup on the fastest engine for a universe.
    ///
    /// ```
    /// use toruslife::{Density, Rule, Simulation, Soup, Torus};
    ///
    /// let torus = Torus::new(131, 67)?;
    /// let soup = Soup { density: Density::new(0.4)?, seed: 7, rect: torus.rect() };
    /// let mut life = Simulation::on(torus, "HighLife".parse::<Rule>()?, soup)?;
    /// life.run(100)?;
    /// assert_eq!(life.measure()?.population, 890);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on(universe: impl Into<Universe>, rule: Rule, start: impl Into<Start>) -> Result<Self> {
        let options = SetupOptions { universe: Some(universe.into()), rule: Some(rule), ..SetupOptions::default() };
        Setup::new(start, options)?.simulation(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(rle: &str, options: SetupOptions) -> String {
        let setup = Setup::new(crate::format::read(rle.as_bytes()).unwrap(), options);
        setup.map_or_else(|error| error.to_string(), |setup| setup.universe.to_string())
    }

    #[test]
    fn the_user_outranks_the_file_and_the_file_the_defaults() {
        let (small, defaults) = (Universe::from(Torus::new(4, 4).unwrap()), SetupOptions::default());
        let naming = |kind| SetupOptions { engine: EngineOptions { kind: Some(kind), max_memory: None }, ..defaults };
        for (rle, options, expected) in [
            ("3o!", defaults, "plane"),
            ("3o!", SetupOptions { preferred: small, ..defaults }, "4x4"),
            ("5o!", SetupOptions { preferred: small, ..defaults }, "plane"),
            ("3o!", naming(EngineKind::Cpu), "16384x16384"),
            ("x = 0, y = 0, rule = AntiLife\n3o!", defaults, "16384x16384"),
            ("x = 0, y = 0, rule = Life:T9\n3o!", naming(EngineKind::Cpu), "9x9"),
            ("x = 0, y = 0, rule = Life:T9\n3o!", SetupOptions { universe: Some(small), ..defaults }, "4x4"),
            (
                "x = 0, y = 0, rule = Life:T9\n3o!",
                naming(EngineKind::HashLife),
                "the hashlife engine cannot run on a torus",
            ),
        ] {
            assert_eq!(chosen(rle, options), expected, "{rle}");
        }
    }
}
