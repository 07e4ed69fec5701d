//! Whole tasks, as a user does them.

use std::{fs, thread::sleep, time::Duration};

use crate::{
    FRAMED, GLIDER,
    desktop::{Desktop, eventually},
    generation, wait_for_generation,
};

/// Moves the pointer to the middle of a cell, counted from a picture's corner.
fn over([left, top]: [usize; 2], cell: usize, [x, y]: [usize; 2]) -> String {
    format!("mousemove {} {}", left + x * cell + cell / 2, top + y * cell + cell / 2)
}

#[test]
fn draw_run_step_back_undo_copy_paste_save_and_reopen() {
    for engine in ["--size 100 --engine gpu", "--plane"] {
        let desktop = Desktop::open(&format!("glider {engine}"), "1");
        desktop.shows(FRAMED, 20, GLIDER);
        desktop.press("ctrl+a Delete Escape");
        desktop.title_with(&["population 0 "]);
        let at = |x, y| over(FRAMED, 20, [x, y]);
        desktop.xdotool(&format!(
            "{} click 1 {} click 1 {} mousedown 1 {} mouseup 1",
            at(2, 1),
            at(3, 2),
            at(1, 3),
            at(3, 3)
        ));
        desktop.shows(FRAMED, 20, GLIDER);

        desktop.press("Return");
        wait_for_generation(&desktop, 9);
        desktop.press("Return");
        let paused_at = generation(&desktop.title_with(&["paused"]));
        desktop.press("b BackSpace");
        desktop.title_with(&[&format!("generation {} ", paused_at - 2), "population 5 "]);
        desktop.press("ctrl+z ctrl+z ctrl+z ctrl+z");
        desktop.title_with(&["generation 0 ", "population 2 "]);
        desktop.press("ctrl+shift+z");
        desktop.shows(FRAMED, 20, GLIDER);

        desktop.xdotool(&format!("keydown shift {} mousedown 1 {} mouseup 1 keyup shift", at(0, 0), at(4, 4)));
        desktop.press("ctrl+c");
        desktop.title_with(&["Copied 5"]);
        desktop.press("ctrl+v");
        eventually(|| {
            Some(()).filter(|()| !desktop.title_with(&[]).contains("Copied")).ok_or("nothing was pasted".into())
        });
        desktop.press("x shift+x greater less");
        desktop.xdotool(&format!("{} click 1", at(12, 2)));
        desktop.shows([FRAMED[0] + 200, FRAMED[1]], 20, &[".....", ".OOO.", ".O...", "..O..", "....."]);

        // The name is full of hotkeys.
        desktop.press("space 5 ctrl+z ctrl+s");
        desktop.xdotool("type run-8.rle");
        desktop.press("Return");
        desktop.title_with(&["Saved run-8.rle", "generation 1 ", "population 10 "]);
        desktop.press("9 ctrl+o");
        desktop.xdotool("type run-8.rle");
        desktop.press("Return");
        desktop.title_with(&["| run-8.rle |", "generation 1 ", "population 10 "]);
        desktop.press("ctrl+shift+s Return");
        desktop.title_with(&["Saved run-8.png"]);
        assert!(fs::read(desktop.path("run-8.png")).unwrap().starts_with(b"\x89PNG"));
        desktop.quit();
    }
}

#[test]
fn a_stroke_is_right_at_any_display_scale_and_outside_the_window() {
    for (scale, cell) in [("1.5", 30), ("2", 40)] {
        let desktop = Desktop::open("glider --engine gpu --size 100", scale);
        desktop.xdotool("windowsize --sync WINDOW 900 700");
        let corner = eventually(|| {
            Some(desktop.find(cell, GLIDER)).filter(|&[left, _]| left == 450 - 5 * cell / 2).ok_or("not centred".into())
        });
        let at = |x, y| over(corner, cell, [x, y]);
        desktop.xdotool(&format!("{} mousedown 1 {} {} mouseup 1 {}", at(1, 0), at(15, 0), at(20, 0), at(0, 4)));
        desktop.title_with(&["population 25 "]);
        desktop.shows(corner, cell, &[".OOOO", "..O..", "...O.", ".OOO."]);
        desktop.press("ctrl+z");
        desktop.quit();
    }
}

#[test]
fn quitting_with_unsaved_edits_asks_first() {
    let desktop = Desktop::open("glider --size 100", "1");
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.xdotool(&format!("{} click 1", over(FRAMED, 20, [7, 0])));
    desktop.press("ctrl+q Escape g");
    desktop.xdotool("type 2^3");
    desktop.press("Return");
    desktop.title_with(&["generation 8 ", "population 5 "]);
    desktop.press("r ctrl+q Return Return");
    let path = desktop.path("glider.rle");
    assert!(eventually(|| fs::read_to_string(&path).map_err(|error| error.to_string())).contains("6bo$bo$2bo$3o!"));
    desktop.ends();
}

#[test]
fn a_paused_window_sleeps() {
    let desktop = Desktop::open("--engine gpu --size 300", "1");
    desktop.press("y l c t h question Return");
    desktop.title_with(&["paused"]);
    eventually(|| {
        let before = desktop.naps();
        sleep(Duration::from_secs(1));
        (desktop.naps() == before).then_some(()).ok_or("it keeps waking".into())
    });
    desktop.quit();
}

#[test]
fn a_signal_saves_edits_that_are_in_no_file() {
    let mut desktop = Desktop::open("glider --size 100", "1");
    fs::write(desktop.path("life-unsaved-1.rle"), "older").unwrap();
    desktop.shows(FRAMED, 20, GLIDER);
    desktop.xdotool(&format!("{} click 1", over(FRAMED, 20, [1, 1])));
    desktop.title_with(&["population 6 "]);
    assert_eq!(desktop.terminate(), Some(143));
    let saved = |name| fs::read_to_string(desktop.path(name)).unwrap();
    assert!(saved("life-unsaved-2.rle").ends_with("2o$2bo$3o!\n") && saved("life-unsaved-1.rle") == "older");
}
