//! Checking a torus that is far too large for the reference engine, in a few places.

use super::CheckError;
use crate::{
    engine::{self, CellSource, Change, Engine, ReferenceEngine},
    model::{Point, Rect, Rule, Tile, Torus},
};

/// Long enough for a pass of every kernel.
const GENERATIONS: u64 = 96;
const CHECKED_SIDE: u64 = 200;

/// Runs an engine on a little, and compares some of its cells with the reference engine's: those
/// round the corner of its torus, where both seams cross, and round its first and last live cells.
pub fn spot_check(engine: &mut dyn Engine, rule: Rule) -> Result<(), CheckError> {
    let whole = engine.universe().rect();
    let side = |cells: u64| cells.min(CHECKED_SIDE + 2 * GENERATIONS);
    let patch = Torus::new(side(whole.width()), side(whole.height())).expect("the sides are in range");
    // The patch's own seams spoil the cells near them, unless they are the torus's.
    let valid_side = |patch: u32, cells: u64| if u64::from(patch) == cells { cells } else { CHECKED_SIDE };
    let checked = Rect::centred(valid_side(patch.width(), whole.width()), valid_side(patch.height(), whole.height()));

    let mut expected = Vec::new();
    for place in std::iter::once(whole.corner()).chain(first_and_last_cells(engine)?) {
        let mut reference = ReferenceEngine::new(patch, rule)?;
        reference.apply(&Change::Write(read_wrapped(engine, place, patch.rect())?))?;
        engine::run(&mut reference, GENERATIONS.into())?;
        expected.push((place, reference.read(checked)?));
    }
    engine::run(engine, GENERATIONS.into())?;
    for (place, cells) in expected {
        if read_wrapped(engine, place, checked)? != cells {
            let torus = engine.universe().torus().unwrap_or(patch);
            return Err(CheckError::Wrong { what: "cells", torus, rule });
        }
    }
    Ok(())
}

/// A live cell of the top row that has any, and one of the bottom row.
fn first_and_last_cells(engine: &mut dyn Engine) -> engine::Result<Vec<Point>> {
    let Some(bounds) = engine.measure()?.wait()?.bounds else { return Ok(Vec::new()) };
    let mut cells = Vec::new();
    for top in [bounds.top, bounds.bottom - 1] {
        cells.extend(engine.read(Rect { top, bottom: top + 1, ..bounds })?.live_cells().next());
    }
    Ok(cells)
}

/// The cells of a rectangle that is counted from a place on the torus, and wraps.
fn read_wrapped(engine: &mut dyn Engine, place: Point, rect: Rect) -> engine::Result<Tile> {
    let mut tile = Tile::empty(rect);
    for piece in engine.universe().pieces(rect.moved(place.x, place.y)) {
        tile.overlay(&piece.moved_back(engine.read(piece.rect)?).moved(-place.x, -place.y));
    }
    Ok(tile)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{catalog, engine::CpuEngine};

    #[test]
    fn a_wrong_rule_is_caught_where_the_cells_are() {
        let mut engine = CpuEngine::new(Torus::new(5000, 3000).unwrap(), Rule::LIFE).unwrap();
        engine.apply(&Change::Replace(catalog::find("glider").unwrap().document().cells)).unwrap();
        spot_check(&mut engine, Rule::LIFE).unwrap();
        engine.apply(&Change::Rule("B3/S2".parse().unwrap())).unwrap();
        assert!(matches!(spot_check(&mut engine, Rule::LIFE), Err(CheckError::Wrong { .. })));
    }
}
