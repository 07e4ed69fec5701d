//! Plaintext, Life 1.05 and 1.06, PBM, apgcodes and gzip.

use std::io::Write;

use toruslife::{
    format::{Format, apgcode},
    model::{Rect, Rule},
};

use crate::support::{GLIDER, TEXT_GLIDERS, assert_gliders, assert_refused, cells, on_the_plane, read, saved_as};

#[test]
fn every_text_format_reads_alike_however_it_was_saved() {
    assert_gliders(TEXT_GLIDERS);
    for clean in TEXT_GLIDERS {
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\r\n"),
            clean.replace(' ', "\u{a0}"),
            clean.replace('\n', " \n\t "),
            clean.to_lowercase(),
            clean.to_uppercase(),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\n\n"),
        ];
        for text in variants {
            assert_eq!(cells(&text), cells(clean), "{text:?}");
        }
    }
}

#[test]
fn gzip_is_found_by_content_and_checked() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(GLIDER.as_bytes()).unwrap();
    let mut zipped = encoder.finish().unwrap();
    assert_eq!(cells(&zipped), cells(GLIDER));
    let checksum = zipped.len() - 5;
    zipped[checksum] ^= 1;
    assert!(read(&zipped).is_err());
}

#[test]
fn a_blank_line_is_a_row_in_plaintext_only() {
    for end in ["\n", "\r", "\r\r\n"] {
        assert_eq!(cells("!\nO\n\n\nO\n\nO\n".replace('\n', end)).rect().height(), 6, "{end:?}");
    }
    assert_eq!(cells("#Life 1.05\n#P 0 0\n*\n\n\n*\n").rect(), Rect::new(0, 0, 1, 2));
    assert_eq!(read("#Life 1.05\n#R 23/36\n*\n").unwrap().header.rule, "HighLife".parse::<Rule>().unwrap());
    assert_eq!(cells(format!("O{}O\n", ".".repeat(100_000))).rect().width(), 100_002);
}

#[test]
fn bitmaps_have_black_for_alive_and_the_leftmost_cell_in_the_highest_bit() {
    assert_eq!(cells(b"P4\n# made elsewhere\n3 3\n\x5f\x20\xe0"), cells(GLIDER));
    assert_eq!(cells(b"P4\r\n3 3\r\n\x40\x20\xe0"), cells(GLIDER));
    assert_eq!(cells("\u{feff}P1\r# old Mac\r3 3\r0 1 0\n001\n1 1 1"), cells(GLIDER));
    let expected = b"P4\n# rule: B3/S23\n# generation: 0\n# position: -1 -1\n# name: Glider\n3 3\n\x40\x20\xe0";
    assert_eq!(saved_as(&mut on_the_plane(GLIDER), Format::Pbm).unwrap(), expected);
}

#[test]
fn apgcodes_are_decoded() {
    let decoded = |code| {
        apgcode::decode(code).unwrap().map(|document| document.cells.to_tile(document.cells.measure().bounds.unwrap()))
    };
    assert_eq!(decoded("xq4_153").unwrap(), cells("3o$2bo$bo!"));
    assert_eq!(decoded("xs4_1w1x1y1zg").unwrap(), cells("o2bo3bo9$o!"));
    for code in ["xs5_33", "xp2_7y", "xp2_7-"] {
        assert!(decoded(code).is_err(), "{code}");
    }
    assert!(apgcode::decode("xylophone_1").is_none());
    assert_eq!(cells("It is:\n\nxq4_153\n"), cells("3o$2bo$bo!"));
    for code in ["yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "ov_p15", "zz_LINEAR", "PATHOLOGICAL"] {
        assert!(decoded(code).unwrap_err().to_string().contains("holds no cells"), "{code}");
    }
}

#[test]
fn what_is_ambiguous_or_malformed_is_refused() {
    assert_refused(&[
        ("!only a comment\n", "no pattern"),
        ("!\n O\n  O\nOOO\n", "line 3: spaces may be"),
        ("!\n\u{a0}O\n\u{a0}\u{a0}O\nOOO\n", "line 3: spaces may be"),
        ("!\n O\n..O\nOOO\n", "line 2: spaces may be"),
        ("#Life 1.05\n#P 0 0\n *\n  *\n***", "line 4: spaces may be"),
        ("!Rule: B2-a/S12\nO\n", "non-totalistic"),
        ("!\n.O\nO O\n", "line 3: unexpected ' '"),
        ("#Life 1.06\n1 2 3\n", "line 2: cannot make sense"),
        ("#Life 1.06\n99999999999999999999 0\n", "2^61"),
        ("#Life 1.05\n#P left top\n*\n", "line 2: cannot make sense"),
        ("#Life 1.05\n#R B2/S34H\n*\n", "hexagonal"),
        ("P4\n8 2\nx", "cut short"),
        ("P4\n0 2\n", "sides"),
        ("P4\n1000000000 1000000000\n", "of memory"),
        ("P1\n2 1\n0 2", "unexpected '2'"),
    ]);
}

#[test]
fn a_save_that_would_mislead_or_explode_is_refused() {
    let mut highlife = on_the_plane(GLIDER.replace("B3", "B36"));
    for format in [Format::Plaintext, Format::Life106] {
        assert!(saved_as(&mut highlife, format).unwrap_err().contains("would load as Life"));
    }
    let mut far_apart = on_the_plane("o17000000$19000000bo!");
    for format in [Format::Plaintext, Format::Pbm] {
        assert!(saved_as(&mut far_apart, format).unwrap_err().ends_with("save as .rle"));
    }
    assert!(saved_as(&mut far_apart, Format::Rle).unwrap().ends_with(b"\no17000000$19000000bo!\n"));
}

#[test]
fn a_rule_is_never_passed_over_however_it_is_tagged() {
    for text in [
        "[M2]\n#RB36/S23\n*$",
        "#rB36/S23\no!",
        "#Rule B36/S23\no!",
        "!Rule: HighLife\nO",
        "P1\n# Rule: B36/S23\n1 1 1",
    ] {
        assert_eq!(read(text).unwrap().header.rule.to_string(), "B36/S23", "{text:?}");
    }
    let remark = saved_as(&mut on_the_plane("#C Rule: B36/S23\no!"), Format::Plaintext).unwrap();
    assert_eq!(read(remark).unwrap().header.rule, Rule::LIFE);
}

#[test]
fn long_comments_are_wrapped_and_kept() {
    let words = "long é ".repeat(3000) + &"é".repeat(3000);
    let mut simulation = on_the_plane(format!("#N {words}\n#C {words}\no!"));
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Pbm] {
        let file = saved_as(&mut simulation, format).unwrap();
        assert!(file.split(|&byte| byte == b'\n').all(|line| line.len() < 1100));
        let about = read(file).unwrap().about;
        let kept = about.name().unwrap().to_owned() + &about.comments().concat();
        assert_eq!(kept.replace(' ', ""), words.replace(' ', "").repeat(2));
    }
}
