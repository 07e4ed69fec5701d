//! The twin of digest.wgsl, so that a search for a repeat can go on when its GPU has failed.

use super::layout::TEXEL_CELLS;
use crate::{
    engine::{CellSource, Result},
    model::{Point, threefry},
};

const BAND_CELLS: u64 = 1 << 24;

/// The digest that a GPU engine would give of another engine's cells.
pub(crate) fn host_digest(engine: &mut dyn CellSource) -> Result<u64> {
    let whole = engine.universe().rect();
    let mut sum = [0_u32; 2];
    for band in whole.bands(BAND_CELLS) {
        let tile = engine.read(band)?;
        for y in band.top..band.bottom {
            for (column, x) in (0..).zip((band.left..band.right).step_by(TEXEL_CELLS as usize)) {
                let halves = [x, x + 64].map(|x| tile.word(Point { x, y }));
                if halves != [0, 0] {
                    let [first_words, last_words]: [u64; 2] = bytemuck::cast(interleaved(halves));
                    let place = [column, (y - whole.top) as u32];
                    let hash = threefry(last_words, threefry(first_words, place));
                    sum = [sum[0].wrapping_add(hash[0]), sum[1].wrapping_add(hash[1])];
                }
            }
        }
    }
    Ok(bytemuck::cast(sum))
}

/// The words of a texel, as cells.wgsl lays them out.
fn interleaved([low, high]: [u64; 2]) -> [u32; 4] {
    [0, 1, 2, 3].map(|first| every_fourth(low >> first) | every_fourth(high >> first) << 16)
}

fn every_fourth(cells: u64) -> u32 {
    let mut bits = cells & 0x1111_1111_1111_1111;
    bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
    bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
    bits = (bits | bits >> 12) & 0x0000_00ff_0000_00ff;
    (bits | bits >> 24) as u32 & 0xffff
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::{Gpu, GpuEngine, editing::Editable},
        model::{Density, Rect, Rule, Soup, Torus},
    };

    #[test]
    fn it_agrees_with_the_shader() {
        let mut engine = GpuEngine::new(&Gpu::open().unwrap(), Torus::new(701, 90).unwrap(), Rule::LIFE).unwrap();
        engine.sow(&Soup { density: Density::DEFAULT, seed: 1, rect: Rect::new(-100, -45, 451, 70) }).unwrap();
        assert_eq!(host_digest(&mut engine).unwrap(), engine.digest().unwrap().wait().unwrap());
    }
}
