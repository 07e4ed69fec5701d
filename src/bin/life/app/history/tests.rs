//! History against a model that keeps every state whole.

use proptest::{prelude::*, test_runner::RngSeed};
use toruslife::{
    engine::{self, Engine, EngineError, Ink, ReferenceEngine},
    model::{Density, Rect, Rule, Soup, Tile, Torus, Universe},
};

use super::{snapshots::Snapshot, *};

/// Wide enough that nothing in these runs reaches its edge, so that it can stand for the plane.
const SIDE: u64 = 200;
const LAST_GENERATION: u128 = 70;

fn torus() -> Torus {
    Torus::new(SIDE, SIDE).unwrap()
}

fn soup(seed: u64, side: u64) -> Soup {
    Soup { density: Density::DEFAULT, seed, rect: Rect::centred(side, side).moved(seed as i64 % 9, 0) }
}

fn beginning(universe: Universe, seed: u64) -> Beginning {
    Beginning { start: soup(seed, 30).into(), name: String::new(), rule: Rule::LIFE, universe }
}

fn history(kind: EngineKind, gpu: Option<Gpu>) -> History {
    let universe = if kind == EngineKind::HashLife { Universe::Plane } else { torus().into() };
    History::new(beginning(universe, 1), EngineOptions { kind: Some(kind), max_memory: None }, gpu, 1 << 20).unwrap()
}

fn caught_up_cells(history: &mut History) -> Tile {
    while !history.is_caught_up() {
        history.catch_up(Duration::ZERO).unwrap();
    }
    history.cells().unwrap().read(torus().rect()).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Rule(u64),
    Stamp(u64, bool),
    Sow(u64),
    Erase,
}

impl Edit {
    fn change(self) -> Change {
        match self {
            Self::Rule(number) => Change::Rule(["Life", "HighLife", "Maze"][number as usize % 3].parse().unwrap()),
            Self::Stamp(seed, alive) => Change::Stamp(
                soup(seed, 12).tile(soup(seed, 12).rect).into(),
                if alive { Ink::Alive } else { Ink::Dead },
            ),
            Self::Sow(seed) => Change::Sow(soup(seed, 9)),
            Self::Erase => Change::Erase(Rect::new(-20, -3, 25, 11)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Edit(Edit),
    Jump(u128),
    Run(u128),
    Reset,
    Load(u64),
    Undo,
    Redo,
    Snapshot,
}

#[derive(Clone, PartialEq)]
struct Model {
    seed: u64,
    /// By number in the test's list of actions, with their generations.
    edits: Vec<(u128, usize)>,
    generation: u128,
}

impl Model {
    fn cells(&self, actions: &[Action]) -> Tile {
        let mut engine = ReferenceEngine::new(torus(), Rule::LIFE).unwrap();
        engine.apply(&Change::Sow(soup(self.seed, 30))).unwrap();
        for generation in 0..=self.generation {
            for &(_, number) in self.edits.iter().filter(|(at, _)| *at == generation) {
                let Action::Edit(edit) = actions[number] else { unreachable!() };
                engine.apply(&edit.change()).unwrap();
            }
            engine::run(&mut engine, (generation < self.generation).into()).unwrap();
        }
        engine.read(torus().rect()).unwrap()
    }
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let edit = prop_oneof![
        any::<u64>().prop_map(Edit::Rule),
        (0..99_u64, any::<bool>()).prop_map(|(seed, alive)| Edit::Stamp(seed, alive)),
        (0..99_u64).prop_map(Edit::Sow),
        Just(Edit::Erase),
    ];
    let action = prop_oneof![
        4 => edit.prop_map(Action::Edit),
        3 => (0..LAST_GENERATION).prop_map(Action::Jump),
        3 => (1..12_u128).prop_map(Action::Run),
        1 => Just(Action::Reset),
        1 => (0..99_u64).prop_map(Action::Load),
        3 => Just(Action::Undo),
        2 => Just(Action::Redo),
        3 => Just(Action::Snapshot),
    ];
    prop::collection::vec(action, 25)
}

/// Does an action to both, and returns the model's new state if it is something to undo.
fn act(history: &mut History, model: &Model, number: usize, action: Action) -> Option<Model> {
    let (present, mut next) = (history.present().clone(), model.clone());
    match action {
        Action::Edit(edit) => {
            history.change([edit.change()]);
            next.edits.retain(|&(at, _)| at <= model.generation);
            next.edits.push((model.generation, number));
        }
        Action::Jump(generation) if generation != model.generation => {
            history.go_to(present.at(generation));
            next.generation = generation;
        }
        Action::Run(generations) if model.generation + generations < LAST_GENERATION => {
            next.generation += generations;
            while history.present().generation() < next.generation {
                caught_up_cells(history);
                history.run(next.generation - history.present().generation(), Duration::ZERO, true).unwrap();
            }
            history.close_undo_group();
        }
        Action::Reset if model.generation > 0 => {
            history.go_to(present.edited_start());
            next.edits.retain(|&(at, _)| at == 0);
            next.generation = 0;
        }
        Action::Load(seed) => {
            history.go_to(Moment::first(beginning(present.universe(), seed)));
            next = Model { seed, edits: Vec::new(), generation: 0 };
        }
        Action::Snapshot => {
            let cells = caught_up_cells(history).into();
            let document = history.document_of(cells).unwrap();
            history.replay.snapshots.add(Snapshot { moment: present, document });
            return None;
        }
        _ => return None,
    }
    Some(next)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_engine_reaches_every_moment(actions in actions()) {
        let mut expected = Vec::new();
        for kind in [EngineKind::Cpu, EngineKind::HashLife, EngineKind::Gpu] {
            let mut history = history(kind, (kind == EngineKind::Gpu).then(|| Gpu::open().unwrap()));
            let (mut model, mut undo, mut redo) = (Model { seed: 1, edits: Vec::new(), generation: 0 }, Vec::new(), Vec::new());
            for (number, &action) in actions.iter().enumerate() {
                if let Some(next) = act(&mut history, &model, number, action) {
                    undo.push(std::mem::replace(&mut model, next));
                    redo.clear();
                } else if let Action::Undo = action {
                    history.undo();
                    redo.extend(undo.pop().map(|earlier| std::mem::replace(&mut model, earlier)));
                } else if let Action::Redo = action {
                    history.redo();
                    undo.extend(redo.pop().map(|later| std::mem::replace(&mut model, later)));
                }
                // Some actions come before the engine has caught up with the last.
                if number % 3 != 1 {
                    if kind == EngineKind::Cpu {
                        expected.push((number, model.cells(&actions)));
                    }
                    let (_, cells) = expected.iter().find(|(of, _)| *of == number).unwrap();
                    prop_assert!(caught_up_cells(&mut history) == *cells, "{kind} after action {number}");
                }
            }
        }
    }
}

#[test]
fn a_lost_device_is_replayed_to_the_present() {
    let gpu = Gpu::open().unwrap();
    let mut history = history(EngineKind::Gpu, Some(gpu.clone()));
    for (generation, edit) in [(10, Edit::Stamp(4, true)), (25, Edit::Rule(1)), (40, Edit::Erase)] {
        history.go_to(history.present().at(generation));
        history.change([edit.change()]);
    }
    let before = caught_up_cells(&mut history);

    gpu.device().destroy();
    assert!(matches!(history.cells().unwrap().read(torus().rect()), Err(EngineError::Device(_))));
    history.release_gpu();
    history.attach_gpu(Gpu::open().unwrap());
    assert_eq!((caught_up_cells(&mut history), history.present().generation()), (before, 40));
}

#[test]
fn an_engine_makes_room_for_the_next_and_comes_back_if_that_is_refused() {
    let mut history = history(EngineKind::Cpu, None);
    history.go_to(history.present().at(30));
    let (before, present) = (caught_up_cells(&mut history), history.present().clone());

    // No engine has room for this one, and ours is too small to matter.
    history.go_to(Moment::first(beginning(Torus::new(1 << 29, 1 << 29).unwrap().into(), 2)));
    assert!(history.catch_up(Duration::ZERO).is_err());
    assert!(history.is_caught_up() && history.engine_moment() == Some(&present));

    // With no device, this one is refused after ours has gone.
    history.pretend_named(Some(EngineKind::Gpu));
    history.go_to(Moment::first(beginning(Torus::new(300, 300).unwrap().into(), 2)));
    assert!(history.catch_up(Duration::ZERO).is_err() && history.cells().is_err());
    history.pretend_named(None);
    assert!(caught_up_cells(&mut history) == before && *history.present() == present);
}

#[test]
fn snapshots_keep_to_their_budget_and_favour_the_recent_past() {
    let (start, cells) =
        (Moment::first(beginning(torus().into(), 1)), toruslife::model::Cells::from(Tile::empty(torus().rect())));
    let mut snapshots = snapshots::Snapshots::new(8 * cells.bytes());
    for generation in 1..=1000 {
        snapshots.add(Snapshot { moment: start.at(generation), document: cells.clone().into() });
        assert!(snapshots.bytes() <= 8 * cells.bytes());
    }
    for back in [1, 10, 100] {
        let nearest = snapshots.nearest(&start.at(1000 - back)).unwrap().moment.generation();
        assert!(1000 - back - nearest <= 6 * back, "{back} back is replayed from {nearest}");
    }
}

#[test]
fn a_very_long_chain_of_events_is_dropped_without_recursion() {
    let start = Moment::first(beginning(Universe::Plane, 1));
    let end = (0..300_000).fold(start.clone(), |moment, _| moment.after(Edit::Erase.change()));
    assert!(start.leads_to(&end) && !end.leads_to(&start));
}

#[test]
fn a_moment_that_cannot_be_reached_stays_in_the_history() {
    let mut history = history(EngineKind::Cpu, None);
    let too_large = Moment::first(beginning(Torus::new(1 << 30, 1 << 30).unwrap().into(), 1));
    history.go_to(too_large.clone());
    history.go_to(Moment::first(beginning(torus().into(), 2)));
    let before = caught_up_cells(&mut history);
    history.undo();
    assert!(history.catch_up(Duration::ZERO).is_err());
    assert_eq!(caught_up_cells(&mut history), before);
    history.undo();
    assert!(*history.present() == too_large);
}

impl History {
    /// Changes which engine the user is taken to have asked for.
    pub fn pretend_named(&mut self, named: Option<EngineKind>) {
        self.replay.engine_options.kind = named;
    }
}
