//! Macrocell files.

use toruslife::{
    Start,
    format::Format,
    model::{Measurement, Rect, Torus},
};

use crate::support::{GLIDER, assert_refused, cells, on_the_plane, read, saved_as};

/// A square of 2^`level` cells a side that is full of blocks, four cells in every 64.
pub fn blocks(level: u32) -> String {
    let branches = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n**$**$\n{}", branches.collect::<String>())
}

#[test]
fn the_roots_south_east_quarter_starts_at_0_1() {
    assert_eq!(cells("[M2] (golly 2.0)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n"), cells(GLIDER).moved(1, 2));
    let two_states = "[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 5 1 0 0\n1 1 2 0 0\n2 1 2 3 4\n";
    assert_eq!(cells(two_states), cells(GLIDER).moved(-1, 0));
}

#[test]
fn a_huge_tree_is_counted_stepped_and_saved_without_being_spelled_out() {
    let expected = Measurement {
        population: 1 << 120,
        bounds: Some(Rect::new(-1 << 61, 1 - (1 << 61), (1 << 62) - 6, (1 << 62) - 6)),
    };
    let mut simulation = on_the_plane(blocks(62));
    simulation.run(1 << 70).unwrap();
    assert_eq!(simulation.measure().unwrap(), expected);

    let text = saved_as(&mut simulation, Format::Macrocell).unwrap();
    let document = read(&text).unwrap();
    assert_eq!((document.cells.measure(), document.header.generation), (expected, 1 << 70));
    assert!(text.len() < 2000);
    assert!(Start::Document(document).check_fit(Torus::DEFAULT.into()).is_err());
    for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::Pbm] {
        assert!(saved_as(&mut simulation, format).unwrap_err().ends_with("save as .mc"));
    }
}

#[test]
fn bad_nodes_are_refused() {
    assert_refused(&[
        ("[M2]\n*$\n4 2 0 0 0\n", "line 3: a node refers to itself or to a later one"),
        ("[M2]\n*$\n4 3 0 0 0\n*$\n", "line 3: a node refers to itself or to a later one"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", "cut short"),
        ("[M2]\n*$\n5 1 0 0 0\n", "one level below"),
        ("[M2]\n*$\n4 1 0 0\n", "line 3: cannot make sense"),
        ("[M2]\n........*$\n", "outside its 8x8"),
        ("[M2]\n*o$\n", "unexpected 'o'"),
        ("[M2]\n1 0 2 0 0\n", "state"),
        ("[M2]\n#R WireWorld\n", "line 2: unknown rule"),
        ("[M2]\n#G -5\n", "line 2: cannot make sense"),
        ("[M2]\n4000000000 0 0 0 0\n", "2^61"),
        (&blocks(64), "2^61"),
        (&blocks(126), "2^61"),
    ]);
}

#[test]
fn a_save_that_is_cut_short_at_any_line_is_refused() {
    let whole = String::from_utf8(saved_as(&mut on_the_plane("3o70$70b3o!"), Format::Macrocell).unwrap()).unwrap();
    for (end, _) in whole.trim_end().match_indices('\n') {
        assert_refused(&[(&whole[..end], "cut short")]);
    }
}
