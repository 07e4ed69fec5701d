//! Pictures as files.

use std::io::{BufWriter, Write};

use anyhow::Result;
use toruslife::render::Image;

pub fn write_png(image: &Image, out: impl Write) -> Result<()> {
    let mut encoder = png::Encoder::new(BufWriter::new(out), image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    Ok(writer.finish()?)
}
