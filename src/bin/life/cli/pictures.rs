//! `-o x.png` and `-o x.gif`, drawn as the window draws.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use toruslife::{
    engine::CellSource,
    format::Draft,
    model::{Rect, Torus, Universe},
    render::{self, Film, Framing, Look, Palette, Scale},
};

use super::{
    interrupts::Interruptible,
    result_file::{Completion, ResultFile},
};
use crate::paths::{cannot_write, has_extension};

#[derive(clap::Args)]
pub struct Args {
    /// The cells to draw: the top-left one, and the size [default: the torus, or round the pattern]
    #[arg(long, value_name = "X,Y,WxH", value_parser = region, allow_hyphen_values = true, requires = "output")]
    region: Option<Rect>,
    /// Pixels to a cell: 1 to 128, or 1/2, 1/4, 1/8 and so on [default: to fit 1024 pixels]
    #[arg(long, value_parser = scale, requires = "output")]
    scale: Option<Scale>,
    /// The colours
    #[arg(long, value_enum, default_value_t = Theme::Dark, requires = "output")]
    theme: Theme,
    /// Give births and deaths no colours of their own
    #[arg(long, requires = "output")]
    plain: bool,
    /// Draw no lines between cells
    #[arg(long, requires = "output")]
    no_grid: bool,
    /// A GIF's frames a second, 1 to 50
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=50), requires = "output")]
    fps: u16,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Theme {
    Dark,
    Light,
}

fn scale(text: &str) -> Result<Scale, &'static str> {
    let fraction =
        || text.parse::<f64>().ok().map(f64::recip).filter(|cells| cells.fract() == 0.0).map(|cells| cells as u64);
    let cells = text.strip_prefix("1/").and_then(|cells| cells.parse().ok()).or_else(fraction);
    let whole = text.parse().ok().and_then(Scale::pixels_per_cell);
    whole
        .or(cells.and_then(Scale::cells_per_pixel))
        .ok_or("write a whole number from 1 to 128, or 1/2, 1/4, 1/8 and so on")
}

fn region(text: &str) -> Result<Rect, &'static str> {
    let numbers: Option<Vec<i64>> = text.split([',', 'x', 'X']).map(|number| number.trim().parse().ok()).collect();
    let rect = match numbers.as_deref() {
        Some(&[left, top, width @ (1..), height @ (1..)]) => left
            .checked_add(width)
            .zip(top.checked_add(height))
            .map(|(right, bottom)| Rect { left, top, right, bottom }),
        _ => None,
    };
    rect.filter(|&rect| Universe::Plane.rect().contains(rect))
        .ok_or("write the top-left cell and the size, as in -20,-10,40x20")
}

/// A picture file that is yet to be drawn.
pub struct PictureOutput<'a> {
    args: &'a Args,
    file: ResultFile,
}

impl<'a> PictureOutput<'a> {
    /// The picture that a path asks for, if it asks for one.
    pub fn of(args: &'a Args, path: &Path) -> Result<Option<Self>> {
        if !has_extension(path, "png") && !has_extension(path, "gif") {
            ensure!(
                args.region.is_none() && args.scale.is_none(),
                "--region and --scale are for a picture; end the name with .png or .gif"
            );
            return Ok(None);
        }
        Ok(Some(Self { args, file: ResultFile::check(path)? }))
    }

    pub fn is_animated(&self) -> bool {
        has_extension(self.file.path(), "gif")
    }

    pub fn shows_changes(&self) -> bool {
        !self.args.plain && self.args.scale.is_none_or(Scale::shows_single_cells)
    }

    /// The cells to draw, unless that depends on where the pattern is.
    pub fn fixed_region(&self, named_torus: Option<Torus>) -> Option<Rect> {
        self.args.region.or(named_torus.map(Torus::rect))
    }

    /// Lays the picture out for a region, or else round some live cells.
    pub fn framing(&self, universe: Universe, region: Option<Rect>, bounds: Option<Rect>) -> Result<Framing> {
        let palette = if self.args.theme == Theme::Dark { Palette::DARK } else { Palette::LIGHT };
        let look = Look { palette, grid_lines: !self.args.no_grid, changes: !self.args.plain, seams: false };
        let region = region.unwrap_or_else(|| Framing::region_around(universe, bounds));
        let framing = Framing::new(universe, region, self.args.scale, look)?;
        if self.is_animated() {
            framing.check_for_film()?;
        }
        Ok(framing)
    }

    pub fn save_still(&mut self, framing: Framing, source: &mut dyn CellSource, completion: Completion) -> Result<()> {
        self.file
            .save(completion, |out| Ok(render::write_png(framing.size(), framing.bands(source), Interruptible(out))?))
    }

    pub fn begin_film(&self, framing: Framing) -> Result<Film<Draft>> {
        Ok(Film::new(self.file.begin()?, framing, self.args.fps)?)
    }

    pub fn add_frame(&self, film: &mut Film<Draft>, source: &mut dyn CellSource) -> Result<()> {
        film.add_frame(source).with_context(|| cannot_write(self.file.path()))
    }

    pub fn save_film(&mut self, film: Film<Draft>, completion: Completion) -> Result<()> {
        let draft = film.finish().with_context(|| cannot_write(self.file.path()))?;
        self.file.commit(draft, completion)
    }
}
