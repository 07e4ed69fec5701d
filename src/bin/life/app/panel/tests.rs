//! The panel, driven by the mouse as a newcomer would.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use toruslife::model::{Point, Rect, Rule, Universe};

use super::*;
use crate::app::{
    Request, Session,
    library::{self, Category},
    playback::Motion,
    session::{Effect, tests::open},
    speed::Speed,
};

struct User(Harness<'static, (Panel, Session)>);

impl User {
    fn at_scale(words: &str, pixels_per_point: f32) -> Self {
        let builder = Harness::builder().with_size(vec2(1200.0, 760.0)).with_pixels_per_point(pixels_per_point);
        let show = |ui: &mut Ui, (panel, session): &mut (Panel, Session)| panel.show(ui, &mut Controls::of(session));
        let mut user =
            Self(builder.with_context_setup(Panel::prepare).build_ui_state(show, (Panel::default(), open(words))));
        user.wait();
        user
    }

    fn of(words: &str) -> Self {
        Self::at_scale(words, 1.0)
    }

    fn session(&mut self) -> &mut Session {
        &mut self.0.state_mut().1
    }

    fn wait(&mut self) {
        for _ in 0..3 {
            self.0.step();
            self.session().settle();
        }
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.wait();
    }

    fn write(&mut self, field: &str, text: &str) {
        self.click(field);
        self.0.get_by_label(field).type_text(text);
        self.wait();
    }

    fn enter(&mut self, field: &str, text: &str) {
        self.write(field, text);
        self.0.key_press(Key::Enter);
        self.wait();
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn over(&mut self, (x, y): (i64, i64)) -> Pos2 {
        let (corner, camera) = (self.0.state().0.corners.board, *self.session().canvas.camera());
        // The cell's last pixel, which a slip in rounding would miss.
        let pixel = camera.pixel_of(Point { x: x + 1, y: y + 1 });
        egui::pos2((corner.x + pixel.x - 1.0) as f32, (corner.y + pixel.y - 1.0) as f32)
            / camera.picture().display_scale as f32
    }

    /// A drag so fast that it all falls in one frame.
    fn drag(&mut self, cells: &[(i64, i64)]) {
        let path: Vec<_> = cells.iter().map(|&cell| self.over(cell)).collect();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let events = &mut self.0.input_mut().events;
        events.extend([Event::PointerMoved(path[0]), button(path[0], true)]);
        events.extend(path.iter().copied().map(Event::PointerMoved).chain([button(path[path.len() - 1], false)]));
        self.wait();
    }

    fn generation(&mut self) -> u128 {
        self.session().history.present().generation()
    }
}

#[test]
fn the_buttons_run_step_and_stop() {
    let mut user = User::of("glider --size 64");
    assert!(user.sees("start or pause"));
    let start = user.session().cells();
    ["Step", "Step", "Step", "Back"].into_iter().for_each(|button| user.click(button));
    assert_eq!(user.generation(), 2);
    user.click("Start");
    assert!(user.session().playback.motion() == Motion::Paced);
    while user.generation() < 5 {
        user.wait();
    }
    user.click("Pause");
    let paused_at = user.generation();
    user.click("Stop");
    assert_eq!((user.generation(), user.session().cells()), (0, start));
    user.click("Undo");
    assert_eq!(user.generation(), paused_at);
    user.click("Redo");
    user.enter("Go to generation", "1,024");
    assert_eq!(user.generation(), 1024);

    user.0.get_by_label("Speed").set_value_accesskit(15.0);
    user.wait();
    assert_eq!(user.session().playback.speed(), Speed::Full);
    user.click("Help");
    assert!(user.sees("Survival") && user.sees("one generation back"));
}

#[test]
fn the_mouse_draws_selects_and_pastes_at_any_display_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut user = User::at_scale("block --size 24x20", scale);
        user.click("New");
        user.drag(&[(10, 2), (13, 2), (13, 3)]);
        assert_eq!(user.session().cells(), [(-12, 2), (-11, 2), (10, 2), (11, 2), (-11, 3)], "{scale}");
        user.click("Select");
        user.drag(&[(13, 3), (10, 2)]);
        assert_eq!(user.session().editor.selection, Some(Rect::new(10, 2, 4, 2)));
        user.click("Cut");
        let Some(Effect::Copy(text)) = user.session().feedback.effects.pop() else { panic!("nothing was copied") };
        user.session().ask(Request::PasteText(text));
        user.wait();
        user.click("Flip top to bottom");
        assert_eq!(user.session().cells(), []);
        user.drag(&[(0, 0)]);
        assert_eq!(user.session().cells(), [(1, -1), (-2, 0), (-1, 0), (0, 0), (1, 0)]);
    }
}

#[test]
fn the_rule_the_universe_and_the_soup_are_set_from_the_sidebar() {
    let mut user = User::of("glider --size 64");
    let rule = |user: &mut User| user.session().history.present().rule().to_string();
    user.click("Universe");
    user.click("Start");
    user.click("Birth with 6");
    assert_eq!(rule(&mut user), "B36/S23");
    assert!(user.session().playback.motion() == Motion::Paced);
    user.enter("Rule", "B9");
    assert!(user.sees("unknown rule") && rule(&mut user) == "B36/S23");
    user.click("Rule presets");
    user.click("2x2");
    assert_eq!(rule(&mut user), "B36/S125");
    user.enter("Rule", "life");
    assert_eq!(user.session().history.present().rule(), Rule::LIFE);

    user.enter("Size", "50x40");
    user.enter("Soup seed", "7");
    let soup = user.session().cells();
    assert_eq!(soup, open("--soup 0.375 --seed 7 --size 50x40").cells());
    user.click("Plane");
    assert_eq!(
        (user.session().history.present().universe(), user.session().cells().len()),
        (Universe::Plane, soup.len())
    );
    user.click("Birth with 0");
    assert!(user.sees("run it on a torus"));

    user.click("View");
    user.click("Light");
    assert_eq!(user.session().canvas.look.palette, toruslife::render::Palette::LIGHT);
}

#[test]
fn the_menu_finds_loads_and_stamps_among_thousands() {
    let folder = tempfile::tempdir().unwrap();
    let lexicon: String = (0..5000)
        .map(|number| format!(":row {number}: Cells in a line.\n\t{}\n", "*".repeat(number % 50 + 1)))
        .collect();
    std::fs::write(folder.path().join("lexicon.txt"), lexicon).unwrap();
    let categories: Vec<Category> = library::scan(&[folder.path().into()]);

    let mut user = User::of("block --size 100");
    user.session().ask(Request::AddCategories(categories));
    user.write("Search", "pulsar");
    user.click("Pulsar");
    assert_eq!(user.session().cells().len(), 48);

    user.0.state_mut().0.menu = Menu::default();
    user.write("Search", "line row 4");
    assert!(user.sees("row 4") && !user.sees("row 4999"));
    user.0.get_by_label("row 4").hover();
    user.wait();
    user.click("Stamp row 4");
    while user.session().editor.held.is_none() {
        user.wait();
    }
    user.drag(&[(0, 12)]);
    assert_eq!(user.session().cells().len(), 48 + 5);
}

#[test]
fn a_file_is_replaced_only_after_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "old").unwrap();
    let mut user = User::of("glider --size 64");
    user.click("Save…");
    user.0.get_by_label("File name").type_text(path.with_extension("").to_str().unwrap());
    user.wait();
    user.click("Save");
    assert!(user.sees("already a file") && std::fs::read(&path).unwrap() == b"old");
    user.click("Replace");
    assert!(std::fs::read_to_string(&path).unwrap().ends_with("bo$2bo$3o!\n"));

    // From then on it is this run's own file.
    ["Step", "Save…", "Save"].into_iter().for_each(|button| user.click(button));
    assert!(std::fs::read_to_string(&path).unwrap().contains("Gen=1"));
}

#[test]
fn the_identify_button_names_the_pattern() {
    let mut user = User::of("lwss");
    user.click("Identify");
    while !user.sees("spaceship  ·  lwss") {
        assert_eq!(user.session().fault(), "");
        user.wait();
    }
    assert!(user.sees("c/2 orthogonal") && user.sees("xq4_6frc"));
}
