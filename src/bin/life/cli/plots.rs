//! `--plot`

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use plotters::{coord::Shift, prelude::*};
use toruslife::render::{self, Image};

use super::result_file::{Completion, ResultFile};
use crate::{
    paths::{cannot_write, has_extension},
    text::brief,
};

const SIZE: (u32, u32) = (1000, 600);
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which stay apart for the colour-blind.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
pub const MOST_SERIES: usize = COLOURS.len();

#[derive(Clone, Copy)]
pub struct Mark {
    pub x: f64,
    pub y: f64,
    /// How far its error bar goes up and down.
    pub spread: f64,
}

pub struct Series {
    pub name: String,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChartStyle {
    Line,
    Dots,
    LineAndDots,
}

pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: &'static str,
    pub style: ChartStyle,
    pub series: Vec<Series>,
}

pub struct PlotFile(ResultFile);

impl PlotFile {
    pub fn check(path: &Path) -> Result<Self> {
        ensure!(
            has_extension(path, "svg") || has_extension(path, "png"),
            "{}: end the name with .svg or .png",
            cannot_write(path)
        );
        ResultFile::check(path).map(Self)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.0.is_at(path)
    }

    pub fn save(&mut self, chart: &Chart, completion: Completion) -> Result<()> {
        let is_svg = has_extension(self.0.path(), "svg");
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| anyhow!("bad font"))?;
        self.0.save(completion, |out| {
            if is_svg {
                let mut svg = String::new();
                chart.draw(SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())?;
                return Ok(out.write_all(svg.as_bytes())?);
            }
            let (width, height) = SIZE;
            let mut image = Image { width, height, pixels: vec![[0; 3]; (width * height) as usize] };
            chart.draw(BitMapBackend::with_buffer(image.pixels.as_flattened_mut(), SIZE).into_drawing_area())?;
            Ok(render::write_png([width, height], [Ok(image)], out)?)
        })
    }
}

impl Chart {
    fn draw<B: DrawingBackend<ErrorType: 'static>>(&self, area: DrawingArea<B, Shift>) -> Result<()> {
        let marks = || self.series.iter().flat_map(|series| &series.marks);
        let (left, right) =
            marks().fold((f64::MAX, 0.0_f64), |(left, right), mark| (left.min(mark.x), right.max(mark.x)));
        let left = left.min(right);
        let width = if right > left { right - left } else { (right * 1e-9).max(1.0) };
        let padding = if self.style == ChartStyle::Line { 0.0 } else { 0.03 * width };
        let top =
            Some(marks().map(|mark| mark.y + mark.spread).fold(0.0, f64::max)).filter(|&top| top > 0.0).unwrap_or(1.0);

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(&self.title, (FONT, 24))
            .margin(20)
            .margin_right(45)
            .x_label_area_size(50)
            .y_label_area_size(95)
            .build_cartesian_2d(left - padding..left + width + padding, 0.0..1.06 * top)?;
        let label =
            |&value: &f64| if value >= 1000.0 { brief(value) } else { ((value * 1e9).round() / 1e9 + 0.0).to_string() };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(&self.x_label).y_desc(self.y_label).x_labels(8).x_label_formatter(&label).y_label_formatter(&label);
        mesh.label_style((FONT, 16))
            .axis_desc_style((FONT, 18))
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .draw()?;

        for (Series { name, marks }, colour) in self.series.iter().zip(COLOURS) {
            let line = marks.iter().filter(|_| self.style != ChartStyle::Dots).map(|mark| (mark.x, mark.y));
            let series =
                chart.draw_series(LineSeries::new(line, colour.stroke_width(if marks.len() > 200 { 1 } else { 2 })))?;
            series.label(name).legend(move |(x, y)| Circle::new((x + 10, y), 5, colour.filled()));
            let dots = marks.iter().filter(|_| self.style != ChartStyle::Line);
            chart.draw_series(dots.map(|&Mark { x, y, spread }| {
                ErrorBar::new_vertical(x, (y - spread).max(0.0), y, y + spread, colour.filled(), 8)
            }))?;
        }
        if self.series.iter().any(|series| !series.name.is_empty()) {
            let mut legend = chart.configure_series_labels();
            legend
                .position(emptiest_place(marks().map(|mark| [(mark.x - left) / width, mark.y / top])))
                .label_font((FONT, 16));
            legend.background_style(WHITE.mix(0.85)).border_style(BLACK.mix(0.2)).draw()?;
        }
        Ok(area.present()?)
    }
}

/// Where a legend hides the fewest of some points, whose coordinates go from 0 to 1.
fn emptiest_place(points: impl Iterator<Item = [f64; 2]>) -> SeriesLabelPosition {
    use SeriesLabelPosition::*;
    let mut places =
        [UpperLeft, UpperMiddle, UpperRight, MiddleLeft, MiddleMiddle, MiddleRight, LowerLeft, LowerMiddle, LowerRight]
            .map(|place| (place, 0));
    let third = |share: f64| ((3.0 * share) as usize).min(2);
    points.for_each(|[x, y]| places[3 * third(1.0 - y) + third(x)].1 += 1);
    places.into_iter().min_by_key(|&(_, hidden)| hidden).map_or(UpperLeft, |(place, _)| place)
}

/// A line of any length, kept as the lowest and highest marks of ever longer stretches.
#[derive(Default)]
pub struct Trace {
    /// Each stretch's lowest and highest.
    stretches: Vec<[Mark; 2]>,
    marks: u64,
    /// A stretch has 2 to this power marks.
    doublings: u32,
}

impl Trace {
    const MOST_STRETCHES: usize = 2048;

    pub fn add(&mut self, x: f64, y: f64) {
        let joined = |[low, high]: [Mark; 2], [other_low, other_high]: [Mark; 2]| {
            [if other_low.y < low.y { other_low } else { low }, if other_high.y >= high.y { other_high } else { high }]
        };
        if self.marks == (Self::MOST_STRETCHES as u64) << self.doublings {
            self.stretches = self.stretches.chunks(2).map(|pair| joined(pair[0], pair[1])).collect();
            self.doublings += 1;
        }
        let alone = [Mark { x, y, spread: 0.0 }; 2];
        match self.stretches.get_mut((self.marks >> self.doublings) as usize) {
            Some(stretch) => *stretch = joined(*stretch, alone),
            None => self.stretches.push(alone),
        }
        self.marks += 1;
    }

    pub fn into_series(self) -> Series {
        let mut marks = self.stretches.concat();
        marks.sort_by(|a, b| a.x.total_cmp(&b.x));
        marks.dedup_by_key(|mark| mark.x);
        Series { name: String::new(), marks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_trace_stays_short_and_keeps_its_peaks() {
        let mut trace = Trace::default();
        (0..100_000).for_each(|x| trace.add(x.into(), if x == 54_321 { 9.0 } else { 1.0 }));
        let marks = trace.into_series().marks;
        assert!(
            marks.len() <= 2 * Trace::MOST_STRETCHES && marks.iter().any(|mark| (mark.x, mark.y) == (54_321.0, 9.0))
        );
        assert_eq!([marks[0].x, marks[marks.len() - 1].x], [0.0, 99_999.0]);
    }
}
