//! `-o x.png` and `-o x.gif`, drawn as the window draws.

use std::{
    io::BufWriter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use toruslife::{
    engine::Engine,
    format::Draft,
    model::{Rect, Torus, Universe},
    render::{Camera, Colour, Image, Look, Palette, Picture},
};

use super::{
    interrupts::Interruptible,
    result_file::{ResultFile, Stage, cannot_write},
};
use crate::picture_files::{self, has_extension};

/// The longest side, and the largest cells, when no scale is given.
const USUAL_SIDE: u64 = 1024;
const USUAL_CELL: u64 = 16;
const MARGIN: i64 = 2;
const BAND_PIXELS: u64 = 1 << 21;
const LONGEST_SIDE: u64 = 65535;
const MOST_IN_A_GIF: u64 = 4096 * 4096;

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

/// So many pixels to so many cells. One of the two is 1, and the cells are a power of 2.
#[derive(Clone, Copy)]
struct Scale {
    pixels: u64,
    cells: u64,
}

fn scale(text: &str) -> Result<Scale, &'static str> {
    let fraction =
        || text.parse::<f64>().ok().map(f64::recip).filter(|cells| cells.fract() == 0.0).map(|cells| cells as u64);
    let cells = text.strip_prefix("1/").and_then(|cells| cells.parse().ok()).or_else(fraction);
    match (text.parse(), cells) {
        (Ok(pixels @ 1..=128), _) => Ok(Scale { pixels, cells: 1 }),
        (_, Some(cells)) if cells.is_power_of_two() && cells <= 1 << 56 => Ok(Scale { pixels: 1, cells }),
        _ => Err("write a whole number from 1 to 128, or 1/2, 1/4, 1/8 and so on"),
    }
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
pub struct Sitting<'a> {
    args: &'a Args,
    file: ResultFile,
}

impl<'a> Sitting<'a> {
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
        !self.args.plain && self.args.scale.is_none_or(|scale| scale.cells == 1)
    }

    /// The cells to draw, unless that depends on where the pattern is.
    pub fn fixed_region(&self, named_torus: Option<Torus>) -> Option<Rect> {
        self.args.region.or(named_torus.map(Torus::rect))
    }

    /// Lays the picture out for a region, or else round some live cells.
    pub fn frame(&self, universe: Universe, region: Option<Rect>, bounds: Option<Rect>) -> Result<Frame> {
        let around = || bounds.unwrap_or(Rect::centred(1, 1)).grown(MARGIN).intersection(universe.rect());
        let rect = region.or_else(around).unwrap_or(universe.rect());
        ensure!(
            universe.torus().is_none_or(|torus| torus.holds(rect)),
            "the region is larger than the {universe} torus"
        );
        let longest = rect.width().max(rect.height());
        let scale = self.args.scale.unwrap_or(Scale {
            pixels: (USUAL_SIDE / longest).clamp(1, USUAL_CELL),
            cells: longest.div_ceil(USUAL_SIDE).next_power_of_two(),
        });
        // A pixel shows a whole block, and blocks are counted from the anchor.
        let (anchor, block) = (universe.anchor(), scale.cells as i64);
        let [left, top] = [(rect.left, anchor.x), (rect.top, anchor.y)]
            .map(|(edge, anchor)| edge - (edge - anchor).rem_euclid(block));
        let blocks = [rect.right.abs_diff(left), rect.bottom.abs_diff(top)].map(|cells| cells.div_ceil(scale.cells));
        let [width, height] = blocks.map(|blocks| blocks.saturating_mul(scale.pixels));
        let fits = width.max(height) <= LONGEST_SIDE && (!self.is_animated() || width * height <= MOST_IN_A_GIF);
        ensure!(fits, "a picture of {width}x{height} pixels is too large; choose a smaller --scale or --region");

        let palette = if self.args.theme == Theme::Dark { Palette::DARK } else { Palette::LIGHT };
        let look = Look { palette, grid_lines: !self.args.no_grid, changes: !self.args.plain, seams: false };
        let [right, bottom] = [(left, blocks[0]), (top, blocks[1])]
            .map(|(edge, blocks)| edge.wrapping_add_unsigned(blocks * scale.cells));
        Ok(Frame { rect: Rect { left, top, right, bottom }, scale, size: [width as u32, height as u32], look })
    }

    pub fn save_still(&mut self, frame: Frame, engine: &mut dyn Engine, stage: Stage) -> Result<()> {
        self.file.save(stage, |out| picture_files::write_png(frame.size, frame.bands(engine), Interruptible(out)))
    }

    pub fn begin_film(&self, frame: Frame) -> Result<Film> {
        let [width, height] = frame.size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(BufWriter::new(self.file.begin()?), width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Film { frame, encoder, delay: (100 + self.args.fps / 2) / self.args.fps, path: self.file.path().into() })
    }

    pub fn save_film(&mut self, film: Film, stage: Stage) -> Result<()> {
        let draft = || anyhow::Ok(film.encoder.into_inner()?.into_inner().map_err(|error| error.into_error())?);
        self.file.commit(draft().with_context(|| cannot_write(&film.path))?, stage)
    }
}

/// Which cells go to which pixels.
#[derive(Clone, Copy)]
pub struct Frame {
    rect: Rect,
    scale: Scale,
    size: [u32; 2],
    look: Look,
}

impl Frame {
    /// The picture from the top, in pieces that any device has room for.
    fn bands(self, engine: &mut dyn Engine) -> impl Iterator<Item = Result<Image>> {
        let Self { rect, scale: Scale { pixels, cells }, size: [width, height], look } = self;
        let blocks_down = u64::from(height) / pixels;
        let band_blocks = (BAND_PIXELS / u64::from(width) / pixels).max(1);
        (0..blocks_down).step_by(band_blocks as usize).map(move |first| {
            let last = blocks_down.min(first + band_blocks);
            let [top, bottom] = [first, last].map(|block| rect.top.wrapping_add_unsigned(block * cells));
            let picture = Picture { width, height: ((last - first) * pixels) as u32, display_scale: 1.0 };
            let camera =
                Camera::framing(engine.universe(), picture, Rect { top, bottom, ..rect }, pixels as f64 / cells as f64);
            Ok(Image::draw(engine, &camera, look)?.wait()?)
        })
    }
}

/// A GIF in the making.
pub struct Film {
    frame: Frame,
    encoder: gif::Encoder<BufWriter<Draft>>,
    /// In hundredths of a second.
    delay: u16,
    path: PathBuf,
}

impl Film {
    pub fn shoot(&mut self, engine: &mut dyn Engine) -> Result<()> {
        /// From 1 to 30. It matters only for a frame of more than 256 colours.
        const HASTE: i32 = 20;
        let bands = self.frame.bands(engine).map(|band| Ok(band?.pixels)).collect::<Result<Vec<_>>>()?;
        let [width, height] = self.frame.size.map(|side| side as u16);
        let pixels = bands.concat();
        let frame = match indexed(&pixels) {
            Some((indices, palette)) => {
                gif::Frame::from_palette_pixels(width, height, indices, palette.as_flattened(), None)
            }
            None => gif::Frame::from_rgb_speed(width, height, pixels.as_flattened(), HASTE),
        };
        let frame = gif::Frame { delay: self.delay, ..frame };
        self.encoder.write_frame(&frame).with_context(|| cannot_write(&self.path))
    }
}

/// Each pixel's place in a list of the colours, if there are at most 256. Going by runs is several
/// times as fast as the encoder's own search.
fn indexed(pixels: &[Colour]) -> Option<(Vec<u8>, Vec<Colour>)> {
    let (mut indices, mut palette) = (Vec::with_capacity(pixels.len()), Vec::new());
    for run in pixels.chunk_by(PartialEq::eq) {
        let index = palette.iter().position(|colour| *colour == run[0]).unwrap_or(palette.len());
        palette.extend((index == palette.len()).then_some(run[0]));
        indices.extend(std::iter::repeat_n(u8::try_from(index).ok()?, run.len()));
    }
    Some((indices, palette))
}
