//! Checking the result of a timed run, so that a wrong kernel cannot post a fast time.

use anyhow::{Result, ensure};
use toruslife::{
    Simulation, Start,
    engine::{Engine, ReferenceEngine},
    model::{Rect, Tile, Torus},
};

/// The reference engine is too slow for more.
const GENERATIONS: u64 = 24;
const CHECKED_SIDE: u64 = 300;

/// Runs on a little with the same settings, and compares the cells round the torus's corner, where
/// both seams cross, with the reference engine's.
pub fn against_reference(simulation: &mut Simulation, torus: Torus) -> Result<()> {
    let side = |cells: u32| u64::from(cells).min(CHECKED_SIDE + 2 * GENERATIONS);
    let patch = Torus::new(side(torus.width()), side(torus.height()))?;
    let before = round_the_corner(simulation.engine(), patch.rect())?;
    let document = toruslife::format::Document { cells: before.into(), ..Default::default() };
    let rule = simulation.rule();
    let mut reference = Simulation::new(Box::new(ReferenceEngine::new(patch, rule)?), rule, Start::Document(document))?;
    reference.run(GENERATIONS.into())?;
    simulation.run(GENERATIONS.into())?;

    // The patch's own seams spoil the cells near them, unless they are the torus's.
    let sound = |patch: u32, torus: u32| if patch == torus { patch.into() } else { CHECKED_SIDE };
    let rect = Rect::centred(sound(patch.width(), torus.width()), sound(patch.height(), torus.height()));
    let agrees = round_the_corner(simulation.engine(), rect)? == reference.engine().read(rect)?;
    ensure!(agrees, "the engine's cells differ from the reference's on a {torus} torus under {rule}");
    Ok(())
}

/// The cells of a rectangle, counted from the torus's top-left cell and wrapping.
fn round_the_corner(engine: &mut dyn Engine, rect: Rect) -> Result<Tile> {
    let whole = engine.universe().rect();
    let mut tile = Tile::empty(rect);
    for (piece, moved) in whole.wrap(rect.moved(whole.left, whole.top)) {
        tile.overlay(&engine.read(piece)?.moved(-moved.x - whole.left, -moved.y - whole.top));
    }
    Ok(tile)
}
