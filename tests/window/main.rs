//! The real window under Xvfb, driven by xdotool and judged by its title and pixels.
#![cfg(target_os = "linux")]

mod desktop;
mod tasks;
mod wayland;

use desktop::{Desktop, eventually};

const GLIDER: &[&str] = &[".....", "..O..", "...O.", ".OOO.", "....."];
/// Where that picture starts when the window, 1200×760, has framed it at 20 pixels a cell.
const FRAMED: [usize; 2] = [700, 336];

fn generation(title: &str) -> u128 {
    title.split(' ').skip_while(|word| *word != "generation").nth(1).unwrap().parse().unwrap()
}

fn wait_for_generation(desktop: &Desktop, least: u128) {
    eventually(|| {
        Some(desktop.title_with(&["running"]))
            .filter(|title| generation(title) >= least)
            .ok_or(format!("{least} was not reached"))
    });
}

#[test]
fn keys_load_step_run_and_reset() {
    let desktop = Desktop::open("--engine gpu --size 301x200", "1");
    assert!(desktop.title_with(&["soup", "301x200 gpu"]).starts_with("life"));
    wait_for_generation(&desktop, 2);

    desktop.press("1");
    desktop.title_with(&["generation 0 ", "population 5 ", "paused", "glider"]);
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.press("space space space space");
    desktop.title_with(&["generation 4 ", "population 5 ", "paused"]);
    desktop.shows([720, 356], 20, GLIDER);

    desktop.press("minus");
    desktop.title_with(&["16 gen/s"]);
    desktop.press("plus KP_Add Prior Return");
    desktop.title_with(&["running", "128 gen/s"]);
    wait_for_generation(&desktop, 100);
    desktop.press("Return");
    let paused_at = generation(&desktop.title_with(&["paused"]));
    desktop.press(&"space ".repeat(4 + (4 - paused_at as usize % 4)));
    desktop.title_with(&[&format!("generation {} ", paused_at / 4 * 4 + 8)]);
    desktop.press("f");
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.press("r");
    desktop.title_with(&["generation 0 ", "paused"]);

    let plain = [
        ("lwss", 9),
        ("mwss", 11),
        ("hwss", 13),
        ("pulsar", 48),
        ("pentadecathlon", 12),
        ("figure-eight", 12),
        ("gosper-gun", 36),
        ("acorn", 7),
    ];
    let shifted = [
        ("diehard", 7),
        ("block", 4),
        ("beehive", 6),
        ("loaf", 7),
        ("boat", 5),
        ("tub", 4),
        ("blinker", 3),
        ("toad", 6),
        ("beacon", 6),
        ("r-pentomino", 5),
    ];
    let keys = (2..10).map(|digit| digit.to_string()).chain((0..10).map(|digit| format!("shift+{digit}")));
    for (key, (name, population)) in keys.zip(plain.into_iter().chain(shifted)) {
        desktop.press(&key);
        desktop.title_with(&[name, &format!("population {population} "), "generation 0 ", "paused"]);
    }
    desktop.press("0");
    desktop.title_with(&["soup", "generation 0 ", "paused"]);
    desktop.press("KP_5");
    desktop.title_with(&["pulsar"]);
    desktop.quit();
}

#[test]
fn the_view_zooms_pans_and_survives_resizing() {
    let desktop = Desktop::open("glider --engine cpu", "1");
    desktop.shows(FRAMED, 20, GLIDER);
    // winit takes both halves of a faked wheel click for a notch.
    desktop.xdotool("mousemove 700 336 mousedown 4");
    desktop.shows(FRAMED, 40, GLIDER);
    desktop.xdotool("mouseup 4");
    desktop.press("f");
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.press("bracketright");
    desktop.shows(FRAMED, 40, GLIDER);
    desktop.press("bracketleft bracketleft");
    desktop.shows(FRAMED, 10, GLIDER);
    desktop.xdotool("mousedown 3 mousemove 600 300 mousemove 400 200 mouseup 3 mousemove 0 0");
    desktop.shows([400, 200], 10, GLIDER);
    desktop.press("Left Up");
    desktop.shows([485, 285], 10, GLIDER);

    desktop.press("f");
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.xdotool("windowsize --sync WINDOW 1 1 windowunmap --sync WINDOW windowmap --sync WINDOW");
    desktop.xdotool("windowsize --sync WINDOW 500 400 windowmove WINDOW 0 0 windowfocus --sync WINDOW");
    assert_eq!(desktop.find(20, GLIDER)[0], 200);
    desktop.quit();
}

#[test]
fn a_pattern_that_does_not_fit_leaves_the_universe_alone() {
    let desktop = Desktop::open("glider --engine gpu --size 12", "1");
    desktop.press("space 8");
    desktop.title_with(&["gosper-gun does not fit", "generation 1 ", "population 5 "]);
    desktop.quit();
}

#[test]
fn on_the_plane_speed_keeps_doubling_and_far_cells_stay_crisp() {
    let desktop = Desktop::open("glider --plane", "1");
    desktop.title_with(&["plane hashlife"]);
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.press(&format!("{}Return", "plus ".repeat(50)));
    desktop.title_with(&["running", "2^55 gen/s"]);
    wait_for_generation(&desktop, 4_000_000_000_000_000);
    desktop.press("Return");
    let far = generation(&desktop.title_with(&["paused"]));
    desktop.press("f");
    desktop.shows(FRAMED, 20, GLIDER);

    desktop.press("u space space space space");
    desktop.title_with(&["16384x16384", &format!("generation {} ", far + 4), "population 5 "]);
    desktop.shows([720, 356], 20, GLIDER);
    desktop.press(&format!("u {}Return", "plus ".repeat(70)));
    desktop.title_with(&["plane", "paused", "as far as coordinates go"]);
    desktop.press("0");
    desktop.title_with(&["plane", "soup", "generation 0 "]);
    desktop.quit();
}
