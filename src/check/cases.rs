//! Small runs that reach the awkward parts of an engine.

use super::CheckError;
use crate::{
    engine::{self, Change, Engine, ReferenceEngine},
    model::{Density, Rect, Rule, Soup, Torus, Viewport},
};

const HIGHLIFE: Rule = Rule::from_masks(0b100_1000, 0b1100);
/// Under this rule, empty space comes alive.
const WITH_B0: Rule = Rule::from_masks(0b10_1011, 0b1_1001_0101);
/// The longest side of a texture that any known card allows.
const LARGEST_TEXTURE: u32 = 32768;

pub(super) struct Case {
    pub torus: Torus,
    pub rule: Rule,
    /// Where there is soup.
    soup_rect: Rect,
    /// How many generations are run after a first, single one.
    generations: u128,
}

fn filled(width: u32, height: u32, generations: u128) -> Case {
    let torus = Torus::new(width.into(), height.into()).expect("the sides are in range");
    Case { torus, rule: Rule::LIFE, soup_rect: torus.rect(), generations }
}

/// A patch that grows over both seams, into tiles that are asleep.
fn in_a_corner(width: u32, height: u32, generations: u128) -> Case {
    let case = filled(width, height, generations);
    Case { soup_rect: Rect::new(case.soup_rect.left, case.soup_rect.top, 40, 40), ..case }
}

pub(super) fn ordinary() -> [Case; 11] {
    [
        filled(1, 1, 12),
        filled(7, 3, 12),
        filled(127, 61, 96),
        filled(129, 5, 96),
        filled(256, 97, 96),
        filled(1100, 71, 96),
        // This one has time to turn to ash.
        filled(128, 100, 3000),
        in_a_corner(600, 258, 240),
        in_a_corner(33 * 128, 50, 96),
        Case { rule: HIGHLIFE, ..filled(371, 103, 96) },
        Case { rule: WITH_B0, ..in_a_corner(300, 70, 24) },
    ]
}

/// Cases that do not fit in one texture of `side` texels a side.
pub(super) fn larger_than_a_texture(side: u32) -> [Case; 2] {
    // An adapter may claim any size, and the reference engine must still get through these.
    let side = side.min(LARGEST_TEXTURE);
    [filled(37, 2 * side + 5, 6), filled(128 * side + 131, 1, 6)]
}

/// Cases that span many of the CPU engine's tiles, and many slabs under [`cramped_limits`](super::cramped_limits).
pub(super) fn split() -> [Case; 2] {
    [filled(2500, 331, 30), filled(100, 3001, 30)]
}

/// Cases that run on the plane as they do on their torus.
pub(super) fn clear_of_the_edges() -> [Case; 2] {
    [Rule::LIFE, HIGHLIFE].map(|rule| Case { rule, soup_rect: Rect::centred(70, 50), ..filled(300, 300, 100) })
}

impl Case {
    /// Runs the case on an empty engine, and compares the results with the reference engine's.
    pub fn check(&self, engine: &mut dyn Engine) -> Result<(), CheckError> {
        let Self { torus, rule, soup_rect, generations } = *self;
        let reference: &mut dyn Engine = &mut ReferenceEngine::new(torus, rule)?;
        let soup = Soup { density: Density::DEFAULT, seed: torus.area(), rect: soup_rect };
        engine.apply(&Change::Sow(soup))?;
        reference.apply(&Change::Sow(soup))?;
        let wrong = |what| Err(CheckError::Wrong { what, torus, rule });
        for generations in [1, generations] {
            engine::run(engine, generations)?;
            engine::run(reference, generations)?;
            if engine.read(torus.rect())? != reference.read(torus.rect())? {
                return wrong("cells");
            }
        }
        if engine.measure()?.wait()? != reference.measure()?.wait()? {
            return wrong("counts");
        }
        // The plane's blocks are counted from elsewhere.
        if engine.universe().is_bounded() && view(engine, torus)? != view(reference, torus)? {
            return wrong("views");
        }
        Ok(())
    }
}

fn view(engine: &mut dyn Engine, torus: Torus) -> engine::Result<Vec<u32>> {
    engine.view(Viewport::whole(torus, 6))?.into_populations()?.wait()
}
