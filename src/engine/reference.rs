//! The specification: a byte a cell, and nothing clever.

use std::time::Duration;

use web_time::Instant;

use super::{
    Advance, CellSource, Change, Description, Engine, EngineError, EngineKind, Hardware, Pending, Result, StepLengths,
    View,
    editing::{self, Editable},
    on_grid,
};
use crate::{
    memory,
    model::{Measurement, Point, Rect, Rule, Soup, Tile, Torus, Universe, Viewport},
};

/// The slow and obvious engine that the others are compared with.
#[derive(Clone, Debug)]
pub struct ReferenceEngine {
    torus: Torus,
    rule: Rule,
    /// In reading order.
    cells: Vec<bool>,
    /// The previous generation.
    before: Option<Vec<bool>>,
}

impl ReferenceEngine {
    /// An empty torus.
    pub fn new(torus: Torus, rule: Rule) -> Result<Self> {
        memory::ensure(2 * torus.area()).map_err(|shortage| EngineError::Memory { torus, shortage })?;
        Ok(Self { torus, rule, cells: vec![false; torus.area() as usize], before: None })
    }

    fn step(&mut self) {
        let (width, height) = (self.torus.width() as usize, self.torus.height() as usize);
        let around = |at: usize, length: usize| {
            [if at == 0 { length - 1 } else { at - 1 }, at, if at + 1 == length { 0 } else { at + 1 }]
        };
        self.before = None;
        let mut next = Vec::with_capacity(self.cells.len());
        for y in 0..height {
            for x in 0..width {
                let mut block = 0;
                for row in around(y, height) {
                    for column in around(x, width) {
                        block += u32::from(self.cells[row * width + column]);
                    }
                }
                let alive = self.cells[y * width + x];
                next.push(self.rule.next(alive, block - u32::from(alive)));
            }
        }
        self.before = Some(std::mem::replace(&mut self.cells, next));
    }

    fn index(&self, point: Point) -> usize {
        let rect = self.torus.rect();
        (point.y - rect.top) as usize * rect.width() as usize + (point.x - rect.left) as usize
    }

    fn live_cells(&self) -> impl Iterator<Item = Point> {
        self.torus.rect().points().zip(&self.cells).filter(|(_, alive)| **alive).map(|(point, _)| point)
    }
}

impl Engine for ReferenceEngine {
    fn description(&self) -> Description {
        Description { kind: EngineKind::Reference, hardware: Hardware::ONE_THREAD }
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        editing::apply(self, change)
    }

    fn advance(&mut self, generations: u128, budget: Duration) -> Result<Advance> {
        let start = Instant::now();
        let mut done = 0;
        while done < generations && (done == 0 || start.elapsed() < budget) {
            self.step();
            done += 1;
        }
        Ok(Advance::Done(done))
    }

    fn step_lengths(&self, _: u128) -> StepLengths {
        StepLengths::in_passes_of(1)
    }
}

impl Editable for ReferenceEngine {
    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.rule = rule;
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        self.cells.fill(false);
        self.before = None;
        Ok(())
    }

    fn sow(&mut self, soup: &Soup) -> Result<()> {
        on_grid(self.torus, soup.rect)?;
        self.write(&soup.tile(soup.rect))
    }

    fn write(&mut self, tile: &Tile) -> Result<()> {
        on_grid(self.torus, tile.rect())?;
        for point in tile.rect().points() {
            let index = self.index(point);
            self.cells[index] = tile.get(point);
        }
        Ok(())
    }
}

impl CellSource for ReferenceEngine {
    fn universe(&self) -> Universe {
        self.torus.into()
    }

    fn fetch(&mut self, rect: Rect) -> Result<Pending<Tile>> {
        on_grid(self.torus, rect)?;
        Ok(Pending::known(Tile::from_cells(rect, |point| self.cells[self.index(point)])))
    }

    fn measure(&mut self) -> Result<Pending<Measurement>> {
        let alone = |Point { x, y }| Measurement { population: 1, bounds: Some(Rect::new(x, y, 1, 1)) };
        Ok(Pending::known(self.live_cells().map(alone).sum()))
    }

    fn view(&mut self, Viewport { scale, blocks }: Viewport) -> Result<View> {
        let (corner, all) = (self.torus.rect().corner(), Viewport::whole(self.torus, scale).blocks);
        let mut populations = vec![0; (blocks.width() * blocks.height()) as usize];
        for point in self.live_cells() {
            let x = (((point.x - corner.x) >> scale) - blocks.left).rem_euclid(all.right) as u64;
            let y = (((point.y - corner.y) >> scale) - blocks.top).rem_euclid(all.bottom) as u64;
            if x < blocks.width() && y < blocks.height() {
                populations[(y * blocks.width() + x) as usize] += 1;
            }
        }
        Ok(View::Host(populations))
    }

    fn view_before(&mut self, viewport: Viewport) -> Result<Option<View>> {
        self.before.clone().map(|cells| Self { cells, before: None, ..*self }.view(viewport)).transpose()
    }
}
