//! What the window needs to move a pattern to the other universe.

use toruslife::{
    engine::{self, Engine, EngineKind, Gpu, Workload},
    model::{Rule, Torus, Universe},
};

#[derive(Clone, Copy)]
pub struct Engines {
    /// The torus to go to from the plane.
    pub torus: Torus,
    /// The engine that the user named, which holds for its own universe.
    pub named: Option<EngineKind>,
    pub max_memory: Option<u64>,
}

impl Engines {
    /// An empty engine of the other kind of universe than this.
    pub fn other_than(self, universe: Universe, rule: Rule, gpu: &Gpu) -> engine::Result<Box<dyn Engine>> {
        let (other, named) = match universe {
            Universe::Plane => (self.torus.into(), self.named.filter(|&kind| kind != EngineKind::HashLife)),
            Universe::Torus(_) => (Universe::Plane, None),
        };
        Workload { max_memory: self.max_memory, ..Workload::new(other, rule) }.engine(named, || Ok(gpu.clone()))
    }
}
