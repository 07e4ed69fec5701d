//! What is saved comes back.

use proptest::prelude::*;
use toruslife::{
    Simulation, Start,
    format::{Document, Format, Header},
    model::{Density, Measurement, Rect, Rule, Soup, State, Torus, Universe},
};

use crate::support::{GLIDER, on_the_plane, read, saved_as, seeded, simulation};

fn density() -> impl Strategy<Value = Density> {
    prop::sample::select([0.0, 0.0005, 0.01, 0.4, 0.99, 1.0].map(|share| Density::new(share).unwrap()).to_vec())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_torus_resumes_the_same_run(
        (width, height, density, seed) in (1..400_u64, 1..140_u64, density(), any::<u64>()),
        rule in prop_oneof![Just(Rule::LIFE), any::<(u16, u16)>().prop_map(|(b, s)| Rule::from_masks(b, s))],
        generation in 0..3_u128,
    ) {
        let torus = Torus::new(width, height).unwrap();
        let mut original = simulation(torus, rule, Start::Soup(Soup { density, seed, rect: torus.rect() }));
        original.run(generation).unwrap();
        for format in [Format::Rle, Format::Macrocell, Format::Pbm] {
            let bytes = saved_as(&mut original, format).unwrap();
            prop_assert!(format != Format::Rle || bytes.split(|&byte| byte == b'\n').all(|line| line.len() <= 70));
            let document = read(bytes).unwrap();
            prop_assert_eq!(document.header, Header { rule, torus: Some(torus), generation });
            let mut resumed = simulation(torus, rule, Start::Document(document));
            prop_assert_eq!(resumed.engine().read(torus.rect()).unwrap(), original.engine().read(torus.rect()).unwrap());
        }
    }

    #[test]
    fn the_plane_keeps_its_cells_in_every_format(
        (width, height, density, seed) in (1..700_u64, 1..100_u64, density(), any::<u64>()),
        [x, y] in prop::array::uniform2(prop_oneof![-100..100_i64, -(1_i64 << 62)..1 << 62]),
    ) {
        let rect = Rect::new(x, y, width, height);
        let soup = Soup { density, seed, rect };
        let mut original = simulation(Universe::Plane, Rule::LIFE, Start::Soup(soup));
        let expected = soup.tile(rect);
        for format in [Format::Rle, Format::Macrocell, Format::Pbm, Format::Life106, Format::Plaintext] {
            let cells = read(saved_as(&mut original, format).unwrap()).unwrap().cells;
            prop_assert_eq!(cells.measure().population, expected.measure().population);
            let Some((found, bounds)) = cells.measure().bounds.zip(expected.measure().bounds) else { continue };
            prop_assert!(found == bounds || format == Format::Plaintext, "{format:?} moved the cells");
            prop_assert_eq!(cells.to_tile(found).moved(bounds.left - found.left, bounds.top - found.top), expected.cropped(bounds));
        }
    }
}

#[test]
fn name_author_and_comments_survive_without_control_characters() {
    let mut simulation =
        on_the_plane("#N Blinker\n#O Zoë\n#C one \x1b[31mred\x07\n#C\n#c   indented\nx = 3, y = 1\n3o!");
    for format in [Format::Rle, Format::Macrocell, Format::Pbm, Format::Plaintext] {
        let about = read(saved_as(&mut simulation, format).unwrap()).unwrap().about;
        assert_eq!((about.name(), about.author()), (Some("Blinker"), Some("Zoë")), "{format:?}");
        assert_eq!(about.comments(), ["one [31mred", "", "  indented"], "{format:?}");
    }
}

#[test]
fn a_glider_leaves_its_torus_whole_from_anywhere() {
    let is_whole = |mut simulation: Simulation| {
        let Measurement { population, bounds } = simulation.measure().unwrap();
        population == 5 && bounds.is_some_and(|bounds| bounds.area() == 9)
    };
    let mut original = simulation(Torus::new(20, 20).unwrap(), Rule::LIFE, read(GLIDER).unwrap().into());
    for generation in 0..80 {
        for format in [Format::Rle, Format::Macrocell, Format::Pbm, Format::Life106, Format::Plaintext] {
            let document = read(saved_as(&mut original, format).unwrap()).unwrap();
            for universe in [Universe::Plane, Torus::new(100, 100).unwrap().into()] {
                assert!(
                    is_whole(simulation(universe, Rule::LIFE, document.clone().into())),
                    "{format:?} at {generation}"
                );
            }
        }
        original.run(1).unwrap();
    }
}

#[test]
fn a_b0_document_with_no_torus_is_written_as_it_was_read_or_refused() {
    let text = "#CXRLE Pos=-2,-1 Gen=0\nx = 4, y = 3, rule = B0123478/S01234678\nbo$2bo$3o!\n";
    let (document, mut written) = (read(text).unwrap(), Vec::new());
    document.write(&mut written, Format::Rle).unwrap();
    assert_eq!(str::from_utf8(&written).unwrap(), text);
    assert!(document.write(&mut written, Format::Pbm).is_err());
    let cells = document.cells.within(document.frame.unwrap(), State::DEAD);
    assert!(Document { cells, ..document }.write(&mut written, Format::Rle).is_err());
}
