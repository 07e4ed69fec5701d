//! The library, as docs/library.md and the crate's front page show it.

use std::{thread, time::Duration};

use toruslife::{
    Format, Rect, Rule, Simulation, Torus, Universe,
    engine::{Change, EngineError, Ink},
    format,
    model::{Cells, Point, State, Tile},
};

fn universes() -> [Universe; 2] {
    [Torus::new(30, 20).unwrap().into(), Universe::Plane]
}

fn started(universe: Universe, name: &str) -> Simulation {
    Simulation::on(universe, Rule::LIFE, toruslife::load(name).unwrap()).unwrap()
}

#[test]
fn cells_are_read_and_edited_through_the_engine() {
    for mut life in universes().map(|universe| started(universe, "block")) {
        let row = Tile::from_cells(Rect::new(5, 5, 4, 1), |_| true);
        life.engine().write(&row).unwrap();
        life.engine().paint(&row.cropped(Rect::new(8, 5, 1, 1)), Ink::Dead).unwrap();
        life.engine().erase(Rect::centred(2, 2)).unwrap();
        while life.advance(1, Duration::ZERO).unwrap() == 0 {}
        let cells: Vec<_> = life.engine().read(Rect::centred(20, 20)).unwrap().live_cells().collect();
        assert_eq!(cells, [4, 5, 6].map(|y| Point { x: 6, y }));
    }
}

#[test]
fn a_save_has_the_rule_and_the_generation_however_they_came_about() {
    let highlife = "HighLife".parse().unwrap();
    for mut life in universes().map(|universe| started(universe, "glider")) {
        let saved = |life: &mut Simulation| {
            let mut rle = Vec::new();
            life.save(&mut rle, Format::Rle).unwrap();
            let header = format::read(&rle[..]).unwrap().header;
            (header.rule, header.generation)
        };
        life.run(3).unwrap();
        let snapshot = life.snapshot().unwrap();
        life.engine().apply(&Change::Rule(highlife)).unwrap();
        life.run(2).unwrap();
        assert_eq!(saved(&mut life), (highlife, 5));
        life.restore(&snapshot).unwrap();
        assert_eq!(saved(&mut life), (Rule::LIFE, 3));
    }
}

#[test]
fn cells_that_cannot_be_run_or_saved_are_refused_and_change_nothing() {
    let mut life = started(Universe::Plane, "block");
    let in_state_2 = Cells::from_states(State::DEAD, &[(Point::default(), State(2))]).unwrap();
    assert!(toruslife::Document::from(in_state_2.clone()).write(Vec::new(), Format::Rle).is_err());
    assert!(matches!(life.apply(&Change::Replace(in_state_2)), Err(EngineError::TooManyStates)));
    let all_alive = Change::Replace(Cells::all_but(Cells::default()));
    assert!(matches!(life.apply(&all_alive), Err(EngineError::LiveBackground)));
    assert_eq!(life.measure().unwrap().population, 4);
}

#[test]
fn a_simulation_moves_between_threads() {
    for mut life in universes().map(|universe| started(universe, "beacon")) {
        let population = life.measure().unwrap().population;
        let mut life = thread::spawn(move || life.run(1).map(|()| life)).join().unwrap().unwrap();
        assert_eq!(life.measure().unwrap().population, 6 + 8 - population);
    }
}
