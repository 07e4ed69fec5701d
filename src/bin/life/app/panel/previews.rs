//! Small pictures of patterns.

use std::{
    collections::HashMap,
    sync::{Arc, mpsc},
};

use anyhow::{Result, ensure};
use egui::{Color32, ColorImage, Context, Painter, Pos2, TextureFilter, TextureHandle, TextureOptions};
use toruslife::model::{Pattern, Rect};

use crate::{
    app::library::{Item, Source},
    background,
};

/// The most blocks to a side of a picture on the menu.
const MENU_SIDE: u64 = 96;
/// Larger files are read only when they are chosen.
const LARGEST_FILE: u64 = 4 << 20;
const MOST_READ_AT_ONCE: usize = 2;
const MOST_KEPT: usize = 2000;

/// White where a pattern has live cells, to be tinted.
pub struct Silhouette {
    texture: TextureHandle,
    /// The pattern's bounding box.
    pub cells: Rect,
}

impl Silhouette {
    /// Shrinks a pattern to at most `side` pixels each way. An empty pattern has no silhouette.
    pub fn of(context: &Context, pattern: &Pattern, side: u64) -> Option<Self> {
        let bounds = pattern.measure().bounds?;
        let block = bounds.width().max(bounds.height()).div_ceil(side);
        let size = [bounds.width(), bounds.height()].map(|cells| cells.div_ceil(block) as usize);
        let mut image = ColorImage::filled(size, Color32::TRANSPARENT);
        for cell in pattern.live_cells() {
            let [x, y] =
                [cell.x.abs_diff(bounds.left), cell.y.abs_diff(bounds.top)].map(|along| (along / block) as usize);
            let opacity = if block == 1 {
                255
            } else {
                image[(x, y)].a().max(130).saturating_add((250 / block.saturating_mul(block)) as u8)
            };
            image[(x, y)] = Color32::from_white_alpha(opacity);
        }
        let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        Some(Self { texture: context.load_texture("pattern", image, options), cells: bounds })
    }

    pub fn paint(&self, painter: &Painter, rect: egui::Rect, tint: Color32) {
        painter.image(self.texture.id(), rect, egui::Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0)), tint);
    }

    /// Paints it in the middle of a square, with whole pixels to a cell where there is room.
    pub fn paint_within(&self, painter: &Painter, square: egui::Rect, tint: Color32, ground: Color32) {
        let (size, scale) = (self.texture.resolution_vec2(), painter.pixels_per_point());
        let fitting = (square.width() * scale / size.max_elem()).min(7.0 * scale);
        let size = size * if fitting >= 1.0 { fitting.floor() } else { fitting };
        let corner = (square.center() * scale - size / 2.0).round();
        let rect = egui::Rect::from_min_size(corner / scale, size / scale);
        self.paint(painter, rect, tint);
        if fitting >= 4.0 {
            let lines = |length: f32| {
                (0..length as u32).step_by(fitting as usize).map(move |pixel| (pixel as f32 + 0.5) / scale)
            };
            lines(size.x).for_each(|x| _ = painter.vline(rect.left() + x, rect.y_range(), (1.0 / scale, ground)));
            lines(size.y).for_each(|y| _ = painter.hline(rect.x_range(), rect.top() + y, (1.0 / scale, ground)));
        }
    }
}

/// What reading an item showed.
#[derive(Default)]
pub struct Preview {
    pub silhouette: Option<Silhouette>,
    /// What a file says of itself, or why it cannot be used.
    pub description: String,
}

/// Items are told apart by address, since the library keeps them all.
type Key = usize;
type Arrival = (Key, Preview);

pub struct Previews {
    /// `None` while a file is being read.
    known: HashMap<Key, Option<Preview>>,
    reading: usize,
    arrivals: (mpsc::Sender<Arrival>, mpsc::Receiver<Arrival>),
}

impl Default for Previews {
    fn default() -> Self {
        Self { known: HashMap::new(), reading: 0, arrivals: mpsc::channel() }
    }
}

impl Previews {
    /// An item's preview. A file's is made in the background, and the panel drawn again then.
    pub fn of(&mut self, context: &Context, item: &Arc<Item>) -> Option<&Preview> {
        for (key, preview) in self.arrivals.1.try_iter() {
            self.reading -= 1;
            self.known.insert(key, Some(preview));
        }
        if self.known.len() > MOST_KEPT {
            self.known.clear();
        }
        let key = Arc::as_ptr(item).addr();
        match item.source {
            _ if self.known.contains_key(&key) => {}
            Source::File(_) if self.reading >= MOST_READ_AT_ONCE => {}
            Source::File(_) => {
                self.reading += 1;
                self.known.insert(key, None);
                let (context, item, sender) = (context.clone(), item.clone(), self.arrivals.0.clone());
                background::start(move || {
                    // Nobody listens once the window has closed.
                    let _ = sender.send((key, preview(&context, &item)));
                    context.request_repaint();
                });
            }
            _ => _ = self.known.insert(key, Some(preview(context, item))),
        }
        self.known.get(&key)?.as_ref()
    }
}

fn preview(context: &Context, item: &Item) -> Preview {
    let read = || -> Result<Preview> {
        if let Source::File(path) = &item.source {
            let bytes = path.metadata()?.len();
            ensure!(bytes <= LARGEST_FILE, "A file of {}", bytesize::ByteSize(bytes));
        }
        let document = item.document()?;
        let about = &document.about;
        let lines = about.name().into_iter().chain(about.comments().iter().map(String::as_str)).take(12);
        let description = lines.flat_map(str::split_whitespace).take(120).collect::<Vec<_>>().join(" ");
        let pattern = document.cells.into_pattern(LARGEST_FILE);
        Ok(Preview {
            silhouette: pattern.and_then(|pattern| Silhouette::of(context, &pattern, MENU_SIDE)),
            description,
        })
    };
    read().unwrap_or_else(|error| Preview {
        description: crate::text::printable(&error.root_cause().to_string()),
        ..Preview::default()
    })
}
