//! The user's wishes about engines.

use toruslife::{
    engine::{self, Engine, EngineError, EngineKind, Gpu, Workload},
    model::{Rule, Torus, Universe},
};

#[derive(Clone, Copy)]
pub struct Engines {
    /// The torus to go to from the plane.
    pub torus: Torus,
    /// The engine that the user named, which holds for its own kind of universe.
    pub named: Option<EngineKind>,
    pub max_memory: Option<u64>,
}

impl Engines {
    /// An empty engine for the window.
    pub fn make(self, universe: Universe, rule: Rule, gpu: Option<&Gpu>) -> engine::Result<Box<dyn Engine>> {
        let named = self.named.filter(|&kind| (kind == EngineKind::HashLife) == (universe == Universe::Plane));
        let workload = Workload { max_memory: self.max_memory, interactive: true, ..Workload::new(universe, rule) };
        workload.engine(named, || gpu.cloned().ok_or(EngineError::NoAdapter))
    }
}
