//! Reading and writing RLE.

use toruslife::{
    Start,
    format::{Document, Header},
    model::{Rect, Rule, Tile, Torus},
};

use crate::support::{GLIDER, assert_refused, cells, read, saved, simulation};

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
        format!("#C {}\n{GLIDER}", "long ".repeat(50000)).into(),
        GLIDER.replace("\nbo", &format!("\n{}bo", " ".repeat(70_000))).into(),
        format!("{GLIDER}[[ ZOOM 4 ]] 3o!").into(),
        [b"#O Andr\xe9\n", GLIDER.as_bytes()].concat(),
        "x=3,y=3\nb\no$2\nbo$\n# aside\n3o!".into(),
        "x = 0, y = 0, rule = 23/3\nbob$2bo$3o2$!".into(),
        "bo$2bo$3o!".into(),
        "x = 3, y = 3\nbx$2by$pwz!".into(),
        "x = 3, y = 3, r = B3/23:T0,0\nbo$2bo$3o!".into(),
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
    for grid in ["T9", "t9,9+0", "T9-0,9", "T9,"] {
        assert_eq!(read(format!("x = 1, y = 1, rule = Life:{grid}\no!")).unwrap().header.torus, Torus::new(9, 9).ok());
    }
    assert_eq!(cells("#P 4 -5\nx = 1, y = 1\no!").rect(), Rect::new(4, -5, 1, 1));
}

#[test]
fn with_no_position_the_header_is_centred_if_the_cells_fit_in_it() {
    assert_eq!(cells("x = 11, y = 20\n$b2o!").rect(), Rect::new(-4, -9, 2, 1));
    assert_eq!(cells("x = 2, y = 20\n$b4o!").rect(), Rect::new(-2, 0, 4, 1));
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    assert_refused(&[
        ("", "no pattern"),
        ("hello, world", "no pattern"),
        ("boo", "no pattern"),
        ("x = 1", "line 1: cannot make sense"),
        ("#N cut\nx = 30, y = 30\n", "cut short"),
        ("x = three, y = 3\no!", "line 1: cannot make sense of \"x = three\""),
        ("x = 3, y = 3, rules = B36/S23\no!", "line 1: cannot make sense"),
        ("#C\r\nx = 3, y = 3\r\no$\r\nk!", "line 4: unexpected 'k'"),
        ("x = 3, y = 3\npA!", "line 2: unexpected 'A'"),
        ("#CXRLE Pos=0,0\nx = 3, y = 3\nbo$2bo$2o\n", "line 3: the cells have no closing !"),
        ("#CXRLE Pos=0,0\n", "cut short"),
        ("x = 3, y = 3\nbo$2bo", "no closing !"),
        ("x = 9, y = 3\nbo$2bo$3o\n\nby you", "run into other text"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nbob", "run into other text"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nwow!", "run into other text"),
        ("x = 3, y = 3\no\x1b[2J!", "line 2: unexpected '\\x1b'"),
        ("x = 3, y = 3\nAB!", "line 2: unexpected 'B'"),
        ("x = 3, y = 3\no$12", "cut short"),
        ("x = 1, y = 1, rule = LifeHistory\nF!", "wall"),
        ("x = 1, y = 1, rule = 345/2/4\no!", "Generations"),
        ("x = 1, y = 1, rule = B3/S23:K10,10*\no!", "\":K10,10*\" is not supported"),
        ("x = 1, y = 1, rule = B3/S23:T12,20+4\no!", "not supported"),
        ("x = 1, y = 1, rule = B3/S23:T0,20\no!", "not supported"),
    ]);
}

#[test]
fn a_save_has_gollys_form() {
    let mut simulation = simulation(Torus::new(20, 10).unwrap(), Rule::LIFE, Start::Document(read(GLIDER).unwrap()));
    simulation.run(4).unwrap();
    assert_eq!(
        saved(&mut simulation),
        "#CXRLE Pos=0,0 Gen=4\n#N Glider\nx = 3, y = 3, rule = B3/S23:T20,10\nbo$2bo$3o!\n"
    );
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
