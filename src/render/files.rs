//! Pictures as PNG, and films as GIF.

use std::io::{self, BufWriter, Write};

use super::{Colour, Framing, FramingError, Image};
use crate::engine::{self, CellSource, EngineError};

const MOST_PIXELS_IN_A_GIF: u64 = 4096 * 4096;
/// The GIF colour quantizer's speed, from 1 (best colours) to 30. It matters only for a frame of more
/// than 256 colours.
const QUANTIZING_SPEED: i32 = 20;

/// Why a picture could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The cells could not be drawn.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The picture cannot be laid out.
    #[error(transparent)]
    Framing(#[from] FramingError),
    /// Writing the output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes a PNG of this width and height from its bands, top to bottom.
pub fn write_png(
    size: [u32; 2],
    bands: impl IntoIterator<Item = engine::Result<Image>>,
    out: impl Write,
) -> Result<(), PictureError> {
    let mut encoder = png::Encoder::new(out, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    // Cells come in a few flat colours, whose runs compress best as they are.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(io::Error::other)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(io::Error::other)?;
    for band in bands {
        stream.write_all(band?.pixels.as_flattened())?;
    }
    stream.finish().map_err(io::Error::other)?;
    Ok(writer.finish().map_err(io::Error::other)?)
}

/// An animated GIF that is being written.
pub struct Film<W: Write> {
    framing: Framing,
    encoder: gif::Encoder<BufWriter<W>>,
    /// In hundredths of a second.
    delay: u16,
}

impl Framing {
    /// Fails if it has too many pixels for a [`Film`].
    pub fn check_for_film(self) -> Result<(), FramingError> {
        let [width, height] = self.size().map(u64::from);
        if width * height > MOST_PIXELS_IN_A_GIF { Err(FramingError::TooManyPixels { width, height }) } else { Ok(()) }
    }
}

impl<W: Write> Film<W> {
    /// Starts a film that loops for ever, at 1 to 50 frames a second.
    pub fn new(out: W, framing: Framing, frames_a_second: u16) -> Result<Self, PictureError> {
        framing.check_for_film()?;
        let ([width, height], rate) = (framing.size().map(|side| side as u16), frames_a_second.clamp(1, 50));
        let mut encoder = gif::Encoder::new(BufWriter::new(out), width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { framing, encoder, delay: (100 + rate / 2) / rate })
    }

    /// Adds a frame of the cells as they are now.
    pub fn add_frame(&mut self, source: &mut dyn CellSource) -> Result<(), PictureError> {
        let bands = self.framing.bands(source).map(|band| Ok(band?.pixels)).collect::<engine::Result<Vec<_>>>()?;
        let ([width, height], pixels) = (self.framing.size().map(|side| side as u16), bands.concat());
        let frame = match indexed(&pixels) {
            Some((indices, palette)) => {
                gif::Frame::from_palette_pixels(width, height, indices, palette.as_flattened(), None)
            }
            None => gif::Frame::from_rgb_speed(width, height, pixels.as_flattened(), QUANTIZING_SPEED),
        };
        Ok(self.encoder.write_frame(&gif::Frame { delay: self.delay, ..frame }).map_err(io::Error::other)?)
    }

    /// Ends the film, and returns what it was written to.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)?.into_inner().map_err(io::IntoInnerError::into_error)
    }
}

/// Each pixel's place in a list of the colours, if there are at most 256. Going by runs is several
/// times as fast as the encoder's own search.
fn indexed(pixels: &[Colour]) -> Option<(Vec<u8>, Vec<Colour>)> {
    let (mut indices, mut palette) = (Vec::with_capacity(pixels.len()), Vec::new());
    for run in pixels.chunk_by(PartialEq::eq) {
        let index = palette.iter().position(|colour| *colour == run[0]).unwrap_or(palette.len());
        if index == palette.len() {
            palette.push(run[0]);
        }
        indices.extend(std::iter::repeat_n(u8::try_from(index).ok()?, run.len()));
    }
    Some((indices, palette))
}
