//! Colours, type and spacing.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Shadow, Stroke, Style, TextStyle, Theme, Ui, vec2};
use toruslife::render::{Colour, Palette};

#[derive(Clone, Copy)]
pub struct ThemeColours {
    pub cells: Palette,
    pub panel: Color32,
    pub card: Color32,
    pub line: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// Behind what is chosen.
    pub chosen: Color32,
    pub selection: Color32,
    pub fault: Color32,
}

pub const fn rgb([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

const DARK: ThemeColours = ThemeColours {
    cells: Palette::DARK,
    panel: rgb([20, 24, 33]),
    card: rgb([26, 31, 43]),
    line: rgb([42, 49, 65]),
    control: rgb([35, 41, 56]),
    hovered: rgb([48, 56, 75]),
    text: rgb([214, 221, 233]),
    strong: rgb([250, 252, 255]),
    weak: rgb([150, 161, 181]),
    accent: rgb(Palette::DARK.born),
    on_accent: rgb([4, 30, 24]),
    chosen: rgb([26, 72, 68]),
    selection: rgb([110, 168, 255]),
    fault: rgb([255, 138, 128]),
};

const LIGHT: ThemeColours = ThemeColours {
    cells: Palette::LIGHT,
    panel: rgb([243, 242, 238]),
    card: rgb([255, 255, 254]),
    line: rgb([216, 214, 207]),
    control: rgb([229, 227, 221]),
    hovered: rgb([217, 215, 207]),
    text: rgb([28, 34, 46]),
    strong: rgb([0, 0, 0]),
    weak: rgb([84, 91, 104]),
    accent: rgb([6, 128, 102]),
    on_accent: rgb([255, 255, 255]),
    chosen: rgb([200, 232, 221]),
    selection: rgb([36, 104, 222]),
    fault: rgb([186, 40, 32]),
};

impl ThemeColours {
    pub fn of(ui: &Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }

    /// Something that floats over the cells.
    pub fn card(self, ui: &Ui) -> Frame {
        let frame = Frame::new().fill(self.card).stroke(Stroke::new(1.0, self.line));
        frame.corner_radius(10).inner_margin(Margin::symmetric(12, 8)).shadow(ui.visuals().popup_shadow)
    }

    fn apply(self, style: &mut Style) {
        for (kind, size) in
            [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Heading, 21.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 8.0), vec2(10.0, 5.0));
        (spacing.interact_size, spacing.slider_rail_height) = (vec2(28.0, 26.0), 4.0);
        (spacing.icon_width, spacing.icon_spacing, spacing.combo_height) = (17.0, 8.0, 380.0);

        (spacing.scroll.dormant_handle_opacity, spacing.scroll.floating_width) = (0.35, 3.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (self.panel, self.card);
        (visuals.extreme_bg_color, visuals.weak_text_color) = (rgb(self.cells.dead), Some(self.weak));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (self.chosen, Stroke::new(1.0, self.accent));
        (visuals.window_stroke, visuals.error_fg_color) = (Stroke::new(1.0, self.line), self.fault);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (12.into(), 8.into());
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
        let color = Color32::from_black_alpha(if visuals.dark_mode { 90 } else { 28 });
        visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color };
        // A blinking cursor would keep a paused window drawing.
        visuals.text_cursor.blink = false;
        visuals.text_cursor.stroke.color = self.accent;
        let widgets = &mut visuals.widgets;
        for (widget, fill, edge, text) in [
            (&mut widgets.noninteractive, self.panel, self.line, self.text),
            (&mut widgets.inactive, self.control, self.control, self.text),
            (&mut widgets.open, self.hovered, self.hovered, self.strong),
            (&mut widgets.hovered, self.hovered, self.hovered, self.strong),
            (&mut widgets.active, self.hovered, self.accent, self.strong),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::new(1.0, edge));
            (widget.fg_stroke, widget.corner_radius, widget.expansion) =
                (Stroke::new(1.4, text), CornerRadius::same(6), 0.0);
        }
    }
}

pub fn install(context: &Context) {
    context.style_mut_of(Theme::Dark, |style| DARK.apply(style));
    context.style_mut_of(Theme::Light, |style| LIGHT.apply(style));
}
