//! Pictures as files.

use std::{io::Write, path::Path};

use anyhow::Result;
use toruslife::render::Image;

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Writes a picture of this size from its bands, top to bottom.
pub fn write_png(size: [u32; 2], bands: impl IntoIterator<Item = Result<Image>>, out: impl Write) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    // Cells come in a few flat colours, whose runs compress best as they are.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    for band in bands {
        stream.write_all(band?.pixels.as_flattened())?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
