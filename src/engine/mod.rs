//! The things that step cells. Each is held to [`ReferenceEngine`], cell for cell.

mod choice;
pub mod cpu;
mod error;
pub mod gpu;
mod pending;
mod polynomial;
mod reference;

use std::time::Duration;

pub use choice::{EngineKind, Workload};
pub use cpu::CpuEngine;
pub use error::EngineError;
pub use gpu::{Gpu, GpuEngine};
pub use pending::Pending;
pub use reference::ReferenceEngine;

use crate::model::{Measurement, Rect, Rule, Soup, Tile, Torus, Viewport};

/// What an engine's calls return.
pub type Result<T> = std::result::Result<T, EngineError>;

/// A torus of cells under a rule. A new one is empty.
///
/// Calls take effect in the order in which they are made, though a device may still be working
/// when they return. Only [`read`](Self::read) and [`wait`](Self::wait) wait for it.
pub trait Engine {
    /// Which engine this is.
    fn kind(&self) -> EngineKind;

    /// The device or processor that it runs on.
    fn hardware(&self) -> String;

    /// The size of its universe.
    fn torus(&self) -> Torus;

    /// Changes the rule for the generations to come.
    fn set_rule(&mut self, rule: Rule);

    /// Kills every cell.
    fn clear(&mut self) -> Result<()>;

    /// Replaces the cells that a soup covers.
    fn sow(&mut self, soup: &Soup) -> Result<()>;

    /// Replaces the cells that a tile covers.
    fn write(&mut self, tile: &Tile) -> Result<()>;

    /// Copies out the cells of a rectangle.
    fn read(&mut self, rect: Rect) -> Result<Tile>;

    /// Does as many of `generations` as fit in about `budget`, and returns how many that was. It is
    /// 0 only while the device has enough to do already.
    fn advance(&mut self, generations: u128, budget: Duration) -> Result<u128>;

    /// Counts and bounds the live cells.
    fn measure(&mut self) -> Result<Pending<Measurement>>;

    /// Counts the live cells in each block of a viewport.
    fn view(&mut self, viewport: Viewport) -> Result<View>;

    /// Blocks until the device has got this far.
    fn wait(&mut self, _until: Until) -> Result<()> {
        Ok(())
    }
}

/// How far [`Engine::wait`] waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Until [`Engine::advance`] would take more work.
    Ready,
    /// Until all work is done.
    Finished,
}

/// The population of each block of a [`Viewport`], in reading order.
#[derive(Debug)]
pub enum View {
    /// In the machine's memory.
    Host(Vec<u32>),
    /// On the device, for a shader to draw.
    Device(gpu::DeviceView),
}

impl View {
    /// The populations, fetched from the device if that is where they are.
    pub fn into_populations(self) -> Result<Vec<u32>> {
        match self {
            Self::Host(populations) => Ok(populations),
            Self::Device(view) => view.fetch(),
        }
    }
}

/// Checks that a rectangle lies on the torus, and counts it from the torus's top-left cell.
fn on_grid(torus: Torus, rect: Rect) -> Result<Rect> {
    let inside = torus.rect().union(rect) == torus.rect() && rect.left <= rect.right && rect.top <= rect.bottom;
    inside.then(|| rect.relative_to(torus.rect())).ok_or(EngineError::Outside { rect, torus })
}
