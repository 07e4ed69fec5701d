//! Damaged and hostile files are read or refused, and never more than that.

use proptest::prelude::*;

use crate::support::{assert_refused, read, seeded};

const SAMPLES: [&[u8]; 10] = [
    b"#CXRLE Pos=-1,-1 Gen=12\n#N n\nx = 3, y = 3, rule = B3/S23:T100,80\nbo$2bo$3o12b200o$\n70bo3$4o2b5o!",
    b"[M2] (x)\n#R B3/S23\n#G 7\n.*$..*$***$\n4 0 1 0 1\n1 1 0 0 1\n2 3 0 0 3\n3 4 4 0 0\n4 5 1 0 0\n5 2 0 6 2\n",
    b"!Name: x\n!c\n.O.\n\n..O\nOOO\n",
    b"#Life 1.05\n#D c\n#R 23/36\n#P -10 4\n.*\n***\n#P 60 5\n*****\n",
    b"#Life 1.06\n0 -1\n63 64\n-65 1\n",
    b"Hi:\n> [code]#C c x = 3, y = 3, rule = B3/S23 bo$2bo$3o![/code]\n```\n.#\n```\n",
    b"#MCell 4.20\n#RULE 23/3\n#BOARD 9x9\n#WRAP 1\n#L 2.A$70A\n",
    b"[[0 1 0]\n [1. 0 1e0]]\n",
    b"x,y\n-65,1\n3,70\n",
    b"P4\n# rule: B3/S23:T9,2\n# generation: 5\n# position: -4 -1\n9 2\n\xff\x80\x01\x00",
];

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_read_or_refused_in_printable_words(
        sample in prop::sample::select(&SAMPLES[..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..5),
    ) {
        let mut text = sample.to_vec();
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut text) = byte);
        match read(&text) {
            Ok(document) => {
                let measurement = document.cells.measure();
                let spelled_out = measurement.bounds.filter(|bounds| bounds.width().max(bounds.height()) < 5000);
                prop_assert!(spelled_out.is_none_or(|bounds| document.cells.to_tile(bounds).measure() == measurement));
            }
            Err(message) => prop_assert!(!message.contains(char::is_control), "{message:?}"),
        }
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_all_the_memory() {
    assert_refused(&[
        ("x = 1, y = 1\n1000000000000000o!", "2^31 live cells"),
        ("x = 1, y = 1, rule = Life:T1000000000\n1000000000000o!", "2^31 live cells"),
        ("x = 1, y = 1\n99999999999999999999999bo!", "2^61"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 1, y = 1\no!", "2^61"),
        ("#CXRLE Pos=6917529027641081855,0\nx = 1, y = 1\n2o!", "2^61"),
    ]);

    // One long row among short ones.
    let cells = read(format!("1000000o{}!", "$o".repeat(63))).unwrap().cells;
    let mut stored = 0;
    let Ok(()) = cells.for_each_tile(|tile| {
        stored += 64 * tile.words().len();
        Ok::<_, std::convert::Infallible>(())
    });
    assert!(stored < 1_100_000);
}
