//! Reading and writing RLE.

use std::io::BufReader;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use toruslife::{
    engine::ReferenceEngine,
    format::{Document, Header, rle},
    model::{Density, Rect, Rule, Soup, Tile, Torus},
    simulation::{Simulation, Start},
};

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// Reads the text whole and a byte at a time, and asserts that both give the same.
fn read(text: impl AsRef<[u8]>) -> Result<Document, String> {
    let [whole, dripped] = [1 << 16, 1].map(|capacity| {
        rle::read(BufReader::with_capacity(capacity, text.as_ref())).map_err(|error| error.to_string())
    });
    let summary = |read: &Result<Document, String>| {
        read.clone().map(|document| (document.header, document.pattern.tiles().to_vec()))
    };
    assert_eq!(summary(&whole), summary(&dripped));
    whole
}

fn cells(text: impl AsRef<[u8]>) -> Tile {
    let pattern = read(text).unwrap().pattern;
    pattern.to_tile(pattern.measure().bounds.unwrap())
}

fn simulation(torus: Torus, rule: Rule, start: Start) -> Simulation {
    Simulation::new(Box::new(ReferenceEngine::new(torus, rule).unwrap()), rule, start).unwrap()
}

fn saved(simulation: &mut Simulation) -> String {
    let mut text = Vec::new();
    simulation.save(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_glider_is_read() {
    assert_eq!(format!("{:?}", cells(GLIDER)), format!("{:?}\n.O.\n..O\nOOO\n", Rect::new(-1, -1, 3, 3)));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let variants: [Vec<u8>; _] = [
        GLIDER.replace('\n', "\r\n").into(),
        GLIDER.replace('\n', "\r").into(),
        GLIDER.replace('\n', "\n\n \t").into(),
        GLIDER.replace('\n', "\n\u{a0}\u{a0}").into(),
        GLIDER.to_uppercase().into(),
        GLIDER.replace('!', "").into(),
        format!("\u{feff}{GLIDER}").into(),
        format!("#C {}\n{GLIDER}", "long ".repeat(5000)).into(),
        format!("{GLIDER}[[ ZOOM 4 ]] 3o!").into(),
        [b"#O Andr\xe9\n", GLIDER.as_bytes()].concat(),
        "x=3,y=3\nb\no$2\nbo$\n# aside\n3o!".into(),
        "x = 0, y = 0, rule = 23/3\nbob$2bo$3o2$!".into(),
        "bo$2bo$3o!".into(),
        "x = 3, y = 3\nbx$2by$3o!".into(),
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$E2A!".into(),
    ];
    for text in variants {
        assert_eq!(cells(&text), cells(GLIDER), "{}", text.escape_ascii());
        assert_eq!(read(&text).unwrap().header, Header::default());
    }
}

#[test]
fn position_generation_rule_and_torus_are_read() {
    let text =
        "#CXRLE Pos=-7,20 Gen=340282366920938463463374607431768211455\nx = 2, y = 1, rule = b36/s23:T100,80\n2o!";
    let header = Header { rule: "HighLife".parse().unwrap(), torus: Torus::new(100, 80).ok(), generation: u128::MAX };
    assert_eq!(read(text).unwrap().header, header);
    assert_eq!(cells(text).rect(), Rect::new(-7, 20, 2, 1));
    assert_eq!(read("#r 23/36\nx = 1, y = 1\no!").unwrap().header.rule, header.rule);
    assert_eq!(read("x = 1, y = 1, rule = Life:T9\no!").unwrap().header.torus, Torus::new(9, 9).ok());
    assert_eq!(cells("#P 4 -5\nx = 1, y = 1\no!").rect(), Rect::new(4, -5, 1, 1));
}

#[test]
fn with_no_position_the_header_is_centred_if_the_cells_fit_in_it() {
    assert_eq!(cells("x = 11, y = 20\n$b2o!").rect(), Rect::new(-4, -9, 2, 1));
    assert_eq!(cells("x = 2, y = 20\n$b4o!").rect(), Rect::new(-2, 0, 4, 1));
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    for (text, message) in [
        ("", "not an RLE pattern"),
        ("hello, world", "not an RLE pattern"),
        ("boo", "not an RLE pattern"),
        ("!Name: block\nOO\nOO\n", "not an RLE pattern"),
        ("OO\nOO\n", "not an RLE pattern"),
        ("#Life 1.06\n0 0\n1 1\n", "not an RLE pattern"),
        ("x = three, y = 3\no!", "line 1: cannot make sense of \"x = three\""),
        ("x = 3, y = 3, rules = B36/S23\no!", "line 1: cannot make sense"),
        ("#C\r\nx = 3, y = 3\r\no$\r\nq!", "line 4: unexpected 'q'"),
        ("x = 3, y = 3\no\x1b[2J!", "line 2: unexpected '\\x1b'"),
        ("x = 3, y = 3\nAB!", "line 2: unexpected 'B'"),
        ("x = 3, y = 3\no$12", "cut short"),
        ("x = 1, y = 1, rule = LifeHistory\nF!", "wall"),
        ("x = 1, y = 1, rule = 345/2/4\no!", "Generations"),
        ("x = 1, y = 1, rule = B3/S23:K10,10*\no!", "\":K10,10*\" is not supported"),
        ("x = 1, y = 1, rule = B3/S23:T12,20+4\no!", "not supported"),
        ("x = 1, y = 1, rule = B3/S23:T0,20\no!", "not supported"),
        ("x = 1, y = 1\n1000000000000000o!", "too long"),
        ("x = 1, y = 1\n99999999999999999999999bo!", "2^60"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 1, y = 1\no!", "2^60"),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn a_save_has_gollys_form() {
    let mut simulation = simulation(Torus::new(20, 10).unwrap(), Rule::LIFE, Start::Document(read(GLIDER).unwrap()));
    simulation.run(4).unwrap();
    assert_eq!(saved(&mut simulation), "#CXRLE Pos=0,0 Gen=4\nx = 3, y = 3, rule = B3/S23:T20,10\nbo$2bo$3o!\n");
}

#[test]
fn b0_files_list_the_dead_cells_when_empty_space_is_alive() {
    let mut simulation =
        simulation(Torus::new(4, 4).unwrap(), "B0/S".parse().unwrap(), Start::Document(Document::default()));
    simulation.run(1).unwrap();
    assert_eq!(simulation.measure().unwrap().population, 16);
    assert_eq!(saved(&mut simulation), "#CXRLE Pos=-2,-2 Gen=1\nx = 4, y = 4, rule = B0/S:T4,4\n!\n");
}

#[test]
fn a_pattern_placed_over_the_edge_wraps() {
    let torus = Torus::new(70, 6).unwrap();
    let start = Start::Document(read("#CXRLE Pos=104,2\nx = 70, y = 2\no68bo$70o!").unwrap());
    let mut simulation = simulation(torus, Rule::LIFE, start);
    let expected = Tile::from_cells(torus.rect(), |point| point.y == -3 || point.y == 2 && point.x >= 33);
    assert_eq!(simulation.engine().read(torus.rect()).unwrap(), expected);
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_save_resumes_the_same_run(
        width in 1..400_u64,
        height in 1..140_u64,
        density in prop::sample::select(vec![0.0, 0.0005, 0.01, 0.4, 0.99, 1.0]),
        rule in prop_oneof![Just(Rule::LIFE), any::<(u16, u16)>().prop_map(|(b, s)| Rule::from_masks(b, s))],
        generation in 0..3_u128,
        seed: u64,
    ) {
        let torus = Torus::new(width, height).unwrap();
        let mut original = simulation(torus, rule, Start::Soup(Soup { density: Density::new(density).unwrap(), seed, rect: torus.rect() }));
        original.run(generation).unwrap();
        let text = saved(&mut original);
        prop_assert!(text.lines().all(|line| line.len() <= 70));

        let document = read(text).unwrap();
        prop_assert_eq!(document.header, Header { rule, torus: Some(torus), generation });
        let mut resumed = simulation(torus, rule, Start::Document(document));
        prop_assert_eq!(resumed.generation(), generation);
        prop_assert_eq!(resumed.engine().read(torus.rect()).unwrap(), original.engine().read(torus.rect()).unwrap());
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_in_printable_words(damage in prop::collection::vec((0..90_usize, any::<u8>()), 1..5)) {
        let mut text = b"#CXRLE Pos=-1,-1 Gen=12\nx = 3, y = 3, rule = B3/S23:T100,80\nbo$2bo$3o12b200o$\n70bo3$4o2b5o!".to_vec();
        damage.into_iter().for_each(|(at, byte)| text[at] = byte);
        match read(&text) {
            Ok(document) => prop_assert_eq!(document.pattern.measure().population == 0, document.pattern.tiles().is_empty()),
            Err(message) => prop_assert!(!message.contains(char::is_control), "{message:?}"),
        }
    }
}
