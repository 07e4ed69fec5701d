//! Patterns in posts, quotations, archives and other encodings.

use std::io::{Cursor, Write};

use toruslife::model::Rule;

use crate::support::{GLIDER, TEXT_GLIDERS, assert_gliders, assert_refused, read};

#[test]
fn every_format_is_found_in_every_setting() {
    let quoted = |text: &str, mark: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    for clean in TEXT_GLIDERS.map(str::trim_end) {
        assert_gliders([
            format!("P46 hunters, look:\nCode: Select all\n[code]\n{clean}\n[/code]\nNice, isn't it?"),
            format!("It flies: [CODE]{clean}\n[/CODE] See?"),
            format!("# Notes\n\n***\n\n```text\n{clean}\n```\n\n2024\n"),
            format!("<pre><code>{clean}\n</code></pre>"),
            format!("On Monday, Ann wrote:\n{}\nThanks!\n", quoted(clean, "> ")),
            quoted(clean, ">> "),
            format!("Dear all,\n\n{clean}\n\nRegards,\nAnn\n").replace('\n', "\r\n"),
        ]);
    }
}

#[test]
fn rle_may_have_lost_its_line_ends() {
    for text in [
        "x = 3, y = 3, rule = B36/S23 bo$2bo$3o!",
        "x=3,y=3,rule=HighLife bo$2b o$3o! Enjoy.",
        "#N Glider #C flies x = 3, y = 3, rule = B36/S23 bo$2bo$3o!",
        "#C flies x = 3, y = 3, rule = B36/S23 bo$2b\no$3o!",
        "#C flies x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "Try x = 3, y = 3, rule = B36/S23 bo$2bo$3o! in any viewer.",
        "The block at x = 3, y = 4 is gone:\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "#C Was x = 1, y = 1, rule = B2/S o$!\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
    ] {
        assert_gliders([text]);
        assert_eq!(read(text).unwrap().header.rule, "B36/S23".parse::<Rule>().unwrap(), "{text}");
    }
    assert_gliders([
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3, rule = 34 Life bo$2bo$3o!",
        "Paste `bo$2bo$3o!` in.",
        "!As RLE: x = 1, y = 1 o$!\n.O\n..O\nOOO",
    ]);
}

#[test]
fn a_pattern_may_be_far_longer_than_what_is_searched() {
    let rows = "o2bo$\n".repeat(300_000);
    for text in [format!("Here:\nx = 4, y = 300000\n{rows}!"), "O..O\r\n".repeat(300_000)] {
        let measurement = toruslife::format::read(text.as_bytes()).unwrap().cells.measure();
        assert_eq!((measurement.population, measurement.bounds.unwrap().height()), (600_000, 300_000));
    }
}

#[test]
fn nothing_that_may_be_part_of_a_pattern_is_passed_over() {
    assert_refused(&[
        (&format!("Before:\n{GLIDER}\nAfter:\n{GLIDER}"), "at line 2 and another at line 7"),
        (&format!("> {}\n\n{GLIDER}", GLIDER.replace('\n', "\n> ")), "another"),
        (".O.\n..O\nand then\nOOO\n", "at line 1 and another at line 4"),
        ("Look:\n.O?\n..O\nOOO\n", "line 2: unexpected '?'"),
        (".O.\n..O\nOOO  <- the front\n", "line 3: unexpected ' '"),
        ("Title\n***\nSome words.\n...\nSorry!\n", "no pattern"),
        ("Hello\n\nx = 3, y = 3\nbo$2bk$3o!", "line 4: unexpected 'k'"),
        ("xq4_153\nxs4_33\n", "another at line 2"),
    ]);
}

#[test]
fn utf_16_is_read_by_its_byte_order_mark() {
    for clean in TEXT_GLIDERS {
        let units = || "\u{feff}".encode_utf16().chain(clean.encode_utf16());
        assert_gliders([u16::to_le_bytes, u16::to_be_bytes].map(|bytes| units().flat_map(bytes).collect::<Vec<_>>()));
    }
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_zip_gives_its_one_pattern() {
    let from_a_mac = [("ships/README.txt", "Hi"), ("ships/g.rle", GLIDER), ("__MACOSX/ships/._g.rle", "\0")];
    assert_gliders([zipped(&from_a_mac), zipped(&[("g.txt", GLIDER)])]);
    let refusal = |files: &[_]| read(zipped(files)).unwrap_err();
    assert!(refusal(&[("a.rle", GLIDER), ("b.mc", "")]).contains("\"a.rle\" and \"b.mc\""));
    assert!(refusal(&[("a.rle", "x = 1")]).starts_with("\"a.rle\" in the zip archive: line 1"));
}

#[test]
fn a_long_file_reads_alike_with_and_without_markup_after_it() {
    let clean = format!("#C Was x = 1, y = 1 o$!\nx = 4, y = 5000\n{}!", "o2bo$\n".repeat(5000));
    let long_preamble = format!("#C Was x = 1, y = 1 o$!\n{}{clean}", "#C A remark.\n".repeat(1000));
    for text in [format!("{clean}\n"), format!("{clean}[/code] See?"), long_preamble] {
        assert_eq!(read(&text).unwrap().cells.measure().population, 10_000);
    }
}
