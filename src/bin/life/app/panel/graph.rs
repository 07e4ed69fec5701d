//! Population against generation.

use egui::{Align2, Area, Id, Ui, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot};

use super::{theme::ThemeColours, widgets};
use crate::{app::Session, text::brief};

/// Returns the graph's top edge, if it is shown.
pub fn show(ui: &Ui, board: egui::Rect, session: &Session) -> Option<f32> {
    if !session.shown.graph {
        return None;
    }
    let points: Vec<_> = session
        .status
        .readings()
        .map(|reading| [reading.moment.generation() as f64, reading.measurement.population as f64])
        .collect();
    let (colours, [start, _]) = (ThemeColours::of(ui), points.first().copied().unwrap_or_default());
    let area =
        Area::new(Id::unique("graph")).pivot(Align2::LEFT_BOTTOM).fixed_pos(board.left_bottom() + vec2(10.0, -10.0));
    let card = area.fade_in(false).show(ui.ctx(), |ui| {
        colours.card(ui).show(ui, |ui| {
            widgets::heading(ui, "Population by generation");
            ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
            ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
            let labelled =
                |axis: AxisHints<'static>| vec![axis.label_spacing(1.0..=2.0).formatter(|mark, _| brief(mark.value))];
            Plot::new("population")
                .width((board.width() - 200.0).clamp(160.0, 400.0))
                .height(130.0)
                .include_x(start + 20.0)
                .include_y(0.0)
                .allow_drag(false)
                .allow_zoom(false)
                .allow_scroll(false)
                .allow_boxed_zoom(false)
                .allow_axis_zoom_drag(false)
                .show_background(false)
                .grid_color(colours.line)
                .grid_spacing(1.0..=2.0)
                .x_grid_spacer(round_marks)
                .y_grid_spacer(round_marks)
                .custom_x_axes(labelled(AxisHints::new_x()))
                .custom_y_axes(labelled(AxisHints::new_y()))
                .show(ui, |plot| {
                    plot.line(Line::new("", points).color(colours.accent).width(1.5).fill(0.0).fill_alpha(0.12))
                });
        });
    });
    Some(card.response.rect.top())
}

/// Two to four marks, at whole multiples of 1, 2 or 5 times a power of ten.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let least = ((high - low) / 4.0).max(1.0);
    let power = 10_f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
    let first = (low.max(0.0) / step_size).ceil();
    (0..5)
        .map(|index| GridMark { value: (first + f64::from(index)) * step_size, step_size })
        .filter(|mark| mark.value <= high)
        .collect()
}
