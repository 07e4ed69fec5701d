//! Requests against the cells that they should leave.

use clap::Parser;
use toruslife::{
    EngineOptions,
    engine::{EngineError, EngineKind, Gpu},
    model::{Density, Point, Rect, Rule, Symmetry, Torus, Universe},
};

use super::{state::NOT_SAVED, *};
use crate::{
    app::{
        Command, Request,
        history::{Beginning, History},
        request::Stroke,
    },
    setup::{FrontEnd, SetupArgs},
};

const ENGINES: [&str; 3] = ["--size 41x30 --engine cpu", "--size 41x30 --engine gpu", "--plane"];

/// A session as these words on the command line open it.
pub fn open(words: &str) -> Session {
    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        setup: SetupArgs,
    }
    let line = Line::parse_from(["life"].into_iter().chain(words.split_whitespace()));
    let gpu = words.contains("gpu").then(|| Gpu::open().unwrap());
    Session::new(line.setup.resolve(FrontEnd::Window).unwrap(), gpu, || ()).unwrap()
}

impl Session {
    pub fn settle(&mut self) {
        self.tick().unwrap();
        while self.has_pending_work() || self.files.is_saving() {
            self.tick().unwrap();
        }
    }

    /// The live cells near the origin.
    pub fn cells(&mut self) -> Vec<(i64, i64)> {
        self.settle();
        let near = self.history.present().universe().rect().intersection(Rect::centred(400, 400)).unwrap();
        self.history.cells().unwrap().read(near).unwrap().live_cells().map(|Point { x, y }| (x, y)).collect()
    }

    pub fn fault(&mut self) -> String {
        self.settle();
        self.feedback
            .notice
            .as_ref()
            .filter(|notice| notice.is_fault)
            .map(|notice| notice.text.clone())
            .unwrap_or_default()
    }

    fn stroke(&mut self, cells: &[(i64, i64)]) {
        let points: Vec<_> = cells.iter().map(|&(x, y)| Point { x, y }).collect();
        self.ask(Request::Stroke(Stroke::Begin(points[0])));
        points.windows(2).for_each(|pair| self.ask(Request::Stroke(Stroke::Line(pair[0], pair[1]))));
        self.ask(Request::Stroke(Stroke::End));
    }

    fn copied(&mut self) -> String {
        self.settle();
        let Some(Effect::Copy(text)) = self.feedback.effects.pop() else { panic!("{}", self.fault()) };
        text
    }
}

fn empty(engine: &str) -> Session {
    let mut session = open(&format!("block {engine}"));
    session.ask(Command::New);
    session
}

#[test]
fn a_stroke_has_no_gaps_and_from_a_live_cell_it_erases() {
    for mut session in ENGINES.map(empty) {
        session.stroke(&[(0, 0), (6, 2)]);
        let line = [(0, 0), (1, 0), (2, 1), (3, 1), (4, 1), (5, 2), (6, 2)];
        assert_eq!(session.cells(), line);
        session.stroke(&[(2, 1), (9, 1), (5, 2)]);
        assert_eq!(session.cells(), [(0, 0), (1, 0)]);
        session.ask(Command::Undo);
        assert_eq!(session.cells(), line);
    }
}

#[test]
fn edits_are_whole_across_the_seam() {
    for engine in &ENGINES[..2] {
        let mut session = empty(engine);
        session.stroke(&[(19, 14), (22, 14), (22, 15)]);
        assert_eq!(session.cells(), [(-19, -15), (-20, 14), (-19, 14), (19, 14), (20, 14)]);
        session.ask(Command::SelectAll);
        session.ask(Command::Turn(Symmetry::FLIP_LEFT_RIGHT));
        session.ask(Command::Cut);
        let text = session.copied();
        assert_eq!((&*text, session.cells()), ("x = 4, y = 2, rule = B3/S23\n4o$o!\n", vec![]));
        session.ask(Request::PasteText(text));
        session.ask(Request::PutDown(Point { x: -20, y: -15 }));
        assert_eq!(session.cells(), [(19, -15), (-20, 14), (-19, 14), (19, 14), (20, 14)]);

        session.editor.density = Density::FULL;
        session.ask(Request::Select(Some(Rect::new(18, 13, 5, 4))));
        session.ask(Command::RandomFill);
        assert_eq!(session.cells().len(), 20);
        session.ask(Command::Clear);
        assert_eq!(session.cells(), []);
    }
}

#[test]
fn a_selection_turns_about_its_middle_and_back() {
    for mut session in ENGINES.map(empty) {
        session.stroke(&[(0, 0), (4, 0), (4, 1)]);
        let before = session.cells();
        session.ask(Request::Select(Some(Rect::new(0, 0, 5, 2))));
        session.ask(Command::Turn(Symmetry::CLOCKWISE));
        assert_eq!(session.cells(), [(2, -1), (2, 0), (2, 1), (2, 2), (1, 3), (2, 3)]);
        (0..3).for_each(|_| session.ask(Command::Turn(Symmetry::CLOCKWISE)));
        assert_eq!((session.cells(), session.editor.selection), (before, Some(Rect::new(0, 0, 5, 2))));
    }
}

#[test]
fn time_runs_both_ways_across_an_edit_and_a_change_of_rule() {
    for engine in ENGINES {
        let mut session = open(&format!("r-pentomino {engine}"));
        session.stroke(&[(9, 9), (9, 11)]);
        let mut states = vec![session.cells()];
        for generation in 1..=9 {
            session.ask(Command::Step);
            match generation {
                3 => session.stroke(&[(-9, 5), (-4, 5)]),
                6 => session.ask(Request::SetRule("Seeds".parse().unwrap())),
                _ => {}
            }
            states.push(session.cells());
        }
        for state in states.iter().rev().skip(1) {
            session.ask(Command::StepBack);
            assert_eq!(session.cells(), *state);
        }
        session.ask(Request::JumpTo(9));
        assert_eq!(session.cells(), states[9]);
        session.ask(Command::Reset);
        assert_eq!((session.cells(), session.history.present().rule()), (states[0].clone(), Rule::LIFE));
    }
}

#[test]
fn half_of_an_enormous_pattern_is_cleared_without_being_expanded() {
    let mut session = open("max --plane");
    session.ask(Request::JumpTo(1 << 40));
    let population = |session: &mut Session| {
        session.settle();
        session.reading().unwrap().measurement.population
    };
    let whole = population(&mut session);
    session.ask(Request::Select(Some(Rect::new(3, -1 << 41, 1 << 41, 1 << 42))));
    session.ask(Command::Copy);
    assert!(session.fault().contains("too many for the clipboard"));
    session.ask(Command::Turn(Symmetry::CLOCKWISE));
    assert!(session.fault().contains("too large"));
    session.ask(Command::Clear);
    assert!((2 * population(&mut session)).abs_diff(whole) < 1 << 45);
}

#[test]
fn a_fault_is_told_and_changes_nothing() {
    let mut session = open("pulsar --size 20 --engine cpu");
    session.ask(Command::Step);
    let before = session.cells();
    let size = |side| Request::SetUniverse(Torus::new(side, side).unwrap().into());
    for (request, cause) in [
        (Request::PasteText("Dear Sir".into()), "cannot paste"),
        (Request::PasteText("30o!".into()), "do not fit"),
        (Command::Load("gosper-gun").into(), "does not fit"),
        (size(5), "does not fit"),
        (size(1 << 30), "too large"),
        (Command::Copy.into(), "nothing is selected"),
        (Request::Save("no/such/folder/a.rle".into()), "cannot write"),
        (Request::Save("a.doc".into()), "end the name"),
    ] {
        session.ask(request);
        assert!(session.fault().contains(cause), "{cause}: {}", session.fault());
        assert_eq!((session.cells(), session.history.present().generation()), (before.clone(), 1), "{cause}");
    }
    session.ask(Command::Undo);
    assert_eq!((session.cells().len(), session.history.can_undo()), (48, false));
}

#[test]
fn a_pattern_moves_between_torus_and_plane_with_its_rule_and_generation() {
    let words = "--soup 0.4 --seed 9 --soup-size 50 --size 301x200 --rule HighLife";
    let (mut moved, mut stayed) = (open(words), open(words));
    for generation in [20, 41] {
        moved.ask(Request::JumpTo(generation));
        moved.ask(Command::SwitchUniverse);
        moved.settle();
        assert_eq!(moved.history.present().universe() == Universe::Plane, generation == 20);
    }
    moved.ask(Request::JumpTo(63));
    stayed.ask(Request::JumpTo(63));
    assert_eq!(moved.cells(), stayed.cells());
    (0..3).for_each(|_| moved.ask(Command::Undo));
    stayed.ask(Request::JumpTo(20));
    assert_eq!((moved.cells(), moved.history.description().kind), (stayed.cells(), EngineKind::HashLife));
}

#[test]
fn quitting_asks_about_edits_until_they_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let asks = |session: &mut Session| {
        session.ask(Command::Quit);
        session.settle();
        assert_eq!(session.shown.dialog.is_some(), session.feedback.effects.pop().is_none());
        session.shown.dialog.take().is_some()
    };
    let mut session = open("glider --size 30 --rule B03/S23");
    session.ask(Command::Step);
    assert!(!asks(&mut session));
    session.stroke(&[(9, 9)]);
    let drawn = session.cells();
    session.ask(Command::Load("block"));
    assert!(asks(&mut session));
    session.ask(Command::Undo);
    let path = folder.path().join("work.rle.gz");
    session.ask(Request::Save(path.clone()));
    assert!(!asks(&mut session));
    assert_eq!(open(path.to_str().unwrap()).cells(), drawn);
}

#[test]
fn a_long_jump_shows_progress_and_stops_when_cancelled() {
    let mut session = open("glider --size 1000 --engine cpu");
    session.ask(Request::JumpTo(1 << 60));
    while session.history.progress().is_none() {
        session.tick().unwrap();
    }
    session.ask(Command::Cancel);
    session.settle();
    let reading = session.reading().unwrap();
    assert!((1..1 << 60).contains(&reading.moment.generation()) && reading.measurement.population == 5);
}

#[test]
fn births_are_against_the_generation_before_and_not_the_batch() {
    for engine in ENGINES {
        let mut session = open(&format!("blinker {engine}"));
        for generation in [100, 37] {
            session.ask(Request::JumpTo(generation));
            session.settle();
            let (viewport, engine) = (session.canvas.camera().viewport(), session.history.cells().unwrap());
            let [now, before] = [engine.view(viewport).unwrap(), engine.view_before(viewport).unwrap().unwrap()]
                .map(|view| view.into_populations().unwrap().wait().unwrap());
            assert_eq!(now.iter().zip(before).filter(|&(&now, before)| now != before).count(), 4);
        }
    }
}

#[test]
fn nothing_that_waits_for_a_long_jump_holds_up_a_reset() {
    let mut session = open("glider --size 1000 --engine cpu");
    session.ask(Request::JumpTo(1 << 60));
    session.stroke(&[(9, 9)]);
    session.ask(Request::Save("never.rle".into()));
    while !session.history.is_in_long_seek() {
        session.tick().unwrap();
    }
    session.ask(Command::Reset);
    assert_eq!((session.fault(), session.cells().len()), (NOT_SAVED.into(), 5));
}

#[test]
fn an_aborted_stroke_and_an_undone_rule_leave_no_trace() {
    let mut session = open("glider --size 50");
    session.ask(Request::SetRule("Seeds".parse().unwrap()));
    session.ask(Command::Undo);
    session.ask(Request::Stroke(Stroke::Begin(Point { x: 9, y: 9 })));
    session.ask(Request::Stroke(Stroke::Abort));
    assert_eq!((session.cells().len(), session.history.can_redo()), (5, true));
    session.ask(Command::Load("block"));
    assert_eq!(session.history.present().rule(), Rule::LIFE);
}

#[test]
fn a_turn_never_takes_other_cells_along() {
    let mut session = empty("--plane");
    [&[(-3, 0), (3, 0)][..], &[(0, -3)], &[(0, 3)]].into_iter().for_each(|cells| session.stroke(cells));
    session.ask(Request::Select(Some(Rect::new(-3, 0, 7, 1))));
    session.ask(Command::Turn(Symmetry::CLOCKWISE));
    session.ask(Command::Turn(Symmetry::ANTICLOCKWISE));
    session.ask(Request::PutDown(Point::default()));
    assert_eq!(session.cells().len(), 9);
}

#[test]
fn a_built_in_pattern_keeps_the_users_rule_and_not_another_patterns() {
    let mut session = open("replicator --size 99");
    let rule_of_glider = |session: &mut Session| {
        session.ask(Command::Load("glider"));
        session.history.present().rule().to_string()
    };
    assert_eq!(rule_of_glider(&mut session), "B3/S23");
    session.ask(Request::SetRule("Maze".parse().unwrap()));
    assert_eq!([rule_of_glider(&mut session), rule_of_glider(&mut session)], ["B3/S12345"; 2]);
}

/// A session that has drawn a cell and stepped on a device, with the cells that it has reached.
fn edited_on(gpu: Gpu, named: Option<EngineKind>) -> (Session, Vec<(i64, i64)>) {
    let mut session = open("glider --size 41x30 --engine cpu");
    let engines = EngineOptions { kind: Some(EngineKind::Gpu), max_memory: None };
    let Beginning { start, rule, universe, .. } = &**session.history.present().beginning();
    let beginning = Beginning { start: start.clone(), name: String::new(), rule: *rule, universe: *universe };
    session.history = History::new(beginning, engines, Some(gpu), 1 << 20).unwrap();
    session.history.pretend_named(named);
    for request in [Stroke::Begin(Point { x: 2, y: 1 }), Stroke::End].map(Request::Stroke) {
        session.ask(request);
    }
    session.ask(Request::JumpTo(9));
    let cells = session.cells();
    (session, cells)
}

#[test]
fn a_gpu_that_cannot_be_trusted_hands_over_to_the_cpu_unless_it_was_named() {
    let (lost, idle) = (EngineError::Device("lost".into()), EngineError::WorkNotDone { adapter: "a card".into() });
    for (named, failure, times, next, says) in [
        (None, &idle, 1, EngineKind::Cpu, "a card did not do the work"),
        (None, &lost, 2, EngineKind::Cpu, "The CPU takes over"),
        (Some(EngineKind::Gpu), &idle, 2, EngineKind::Gpu, "replayed to generation 9"),
    ] {
        let (mut session, before) = edited_on(Gpu::open().unwrap(), named);
        session.release_gpu(failure, times);
        session.attach_gpu(Gpu::open().unwrap());
        assert_eq!((session.cells(), session.history.description().kind), (before, next));
        assert!(session.feedback.notice.unwrap().text.contains(says), "{says}");
    }
}

#[test]
fn nothing_holds_a_device_that_has_been_released() {
    let gpu = Gpu::open().unwrap();
    let held_by_the_device = std::sync::Arc::new(());
    let witness = held_by_the_device.clone();
    gpu.device().on_uncaptured_error(std::sync::Arc::new(move |_| _ = &witness));
    let (mut session, _) = edited_on(gpu, Some(EngineKind::Gpu));
    // With a count and a copy on their way.
    session.ask(Command::Step);
    session.ask(Command::SelectAll);
    session.tick().unwrap();
    session.release_gpu(&EngineError::Device("lost".into()), 1);
    assert_eq!(std::sync::Arc::strong_count(&held_by_the_device), 1);
}

const ANTILIFE: &str = "--size 41x30 --engine cpu --rule AntiLife";

impl Session {
    /// The answer to Identify.
    fn identified(&mut self) -> String {
        self.ask(Command::Identify);
        while self.feedback.notice.as_ref().is_none_or(|notice| notice.text == "Identifying…") {
            self.settle();
        }
        self.feedback.notice.take().unwrap().text
    }
}

#[test]
fn cut_and_paste_keep_the_live_cells_under_a_b0_rule() {
    let mut session = open(&format!("glider {ANTILIFE}"));
    let glider = session.cells();
    session.ask(Command::SelectAll);
    session.ask(Command::Cut);
    let text = session.copied();
    assert_eq!(text, "x = 3, y = 3, rule = B0123478/S01234678\nobo$2o!\n");
    session.ask(Request::PasteText(text));
    session.ask(Request::PutDown(Point::default()));
    assert_eq!(session.cells(), glider);
}

#[test]
fn gollys_b0_pattern_is_pasted_into_living_space_and_identified_there() {
    let mut session = open(&format!("--soup 1 {ANTILIFE}"));
    session.ask(Request::PasteText("x = 3, y = 3, rule = AntiLife\nbo$2bo$3o!".into()));
    session.ask(Request::PutDown(Point::default()));
    assert_eq!(session.cells().len(), 41 * 30 - 5);
    for selection in [None, Some(Rect::centred(3, 3)), Some(Rect::centred(9, 9))] {
        session.ask(Request::Select(selection));
        let answer = session.identified();
        assert!(answer.contains("c/4 diagonal"), "{selection:?}: {answer}");
    }
    session.ask(Request::SetUniverse(Torus::new(60, 50).unwrap().into()));
    assert_eq!(session.cells().len(), 60 * 50 - 5);
}

#[test]
fn a_pattern_that_was_saved_over_a_seam_is_pasted_whole() {
    let mut session = empty("--plane");
    session.ask(Request::PasteText("#CXRLE Pos=-10,0\nx = 20, y = 1, rule = Life:T20\n2o17bo!".into()));
    session.ask(Request::PutDown(Point::default()));
    assert_eq!(session.cells(), [(-1, 0), (0, 0), (1, 0)]);
    session.ask(Request::PasteText("x = 20, y = 1, rule = Life:T20\n20o!".into()));
    assert!(session.feedback.notice.unwrap().text.contains("no empty line"));
}
