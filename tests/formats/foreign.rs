//! Forms that are only read: other pictures, tables of numbers, MCell and dblife.

use toruslife::model::{Rect, Rule, Torus};

use crate::support::{assert_gliders, assert_refused, cells, read};

#[test]
fn a_picture_may_have_other_letters() {
    assert_gliders([
        ".X\n..X\nXXX",
        ".#.\n..#\n###\n",
        "# a glider\n.#\n..#\n###",
        "-*-\n--*\n***",
        "######\n# Glider\n######\n.O\n..O\nOOO",
        "#P -1 -1\n.*\n..*\n#P -1 1\n***",
    ]);
    assert_eq!(cells("##\n##\n").measure().population, 4);
    assert_refused(&[
        ("OXO\nOOX\nXXX", "line 1: X and O"),
        ("# a block\n##\n##", "line 2: # may be"),
        ("##\n# #\n.#", "line 2: unexpected ' '"),
        (".#\n..O\nOOO", "line 1: unexpected '#'"),
        (".1.\n..1\n111", "line 1"),
    ]);
}

#[test]
fn grids_are_read_as_spreadsheets_and_numpy_write_them() {
    let [zero, one] = ["0.000000000000000000e+00", "1.000000000000000000e+00"];
    assert_gliders([
        "0,1,0\r\n0,0,1\r\n1,1,1\r\n",
        "\u{feff}sep=;\n0;1;0\n0;0;1\n1;1;1",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        ",,\n,1,\n,,1\n1,1,1\n,,",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        &format!("# a glider\n{zero} {one} {zero}\n{zero} {zero} {one}\n{one} {one} {one}\n"),
        "[[0 1 0]\n [0 0\n  1]\n [1 1 1]]",
        "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "010\n001\n111",
    ]);
    assert_eq!(cells("1\t\t\n\t\t\n1\t\t\n").rect().height(), 3);
    assert_refused(&[
        ("0,1,0\n0,0,1\n1,1", "line 3: this row is not as long"),
        ("0 1 0\n0 2 0", "line 2: a grid has 0"),
        ("0 1 0\n0 0.5 0", "line 2: cannot make sense of \"0.5\""),
        ("[[0 1 0]\n [0 0 1]", "cut short"),
        ("[[0 1 0]\n ...\n [0 0 1]]", "line 2: cannot make sense"),
        ("[[[0 1 0]]]", "two dimensions"),
    ]);
}

#[test]
fn coordinates_need_no_signature() {
    assert_gliders([
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "row,col\n0,1\n1,2\n2,0\n2,1\n2,2",
        "[(0, -1), (1, 0), (-1, 1),\n (0, 1), (1, 1)]",
    ]);
    assert_eq!(cells("-7 9\n").rect(), Rect::new(-7, 9, 1, 1));
    assert_refused(&[("0 0\n0 1\n1 0\n1 1", "may be coordinates or a grid"), ("5 5\n6 6 6", "line 2: a cell has two")]);
}

#[test]
fn mcell_and_dblife_have_counts() {
    let mcell = "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 30x20\n#WRAP 1\n#D A ship.\n#L .A$2.B$2\n#L aCA";
    assert_gliders([mcell, "! A ship.\n.O\n2.O\n3O"]);
    let document = read(mcell).unwrap();
    assert_eq!((document.header.rule.to_string(), document.header.torus), ("B36/S23".into(), Torus::new(30, 20).ok()));
    assert_eq!(document.about.comments(), ["A ship."]);
    assert_refused(&[
        ("#MCell 4.20\n#GAME Generations\n#RULE 23/3/4\n#L A", "line 2: MCell's game \"Generations\""),
        ("#MCell 4.20\n#GAME Life\n", "cut short"),
        ("2O\nO0.O", "line 2: a count"),
    ]);
}

#[test]
fn a_comment_gives_the_rule_only_if_it_says_so() {
    let rule_after = |comment: &str| read(format!("{comment}\nOO\nOO")).map(|document| document.header.rule);
    for comment in ["!Rule: B36/S23 (HighLife)", "!Rule = HighLife - 23/36", "!Rules: B36/S23", "!Rule B36/S23"] {
        assert_eq!(rule_after(comment), Ok("B36/S23".parse().unwrap()), "{comment}");
    }
    for comment in
        ["!Ruler", "!Rule of thumb", "!Rules: be kind", "!Rule 110 is run by it", "#R edrawn by hand", "#Redrawn"]
    {
        assert_eq!(rule_after(comment), Ok(Rule::LIFE), "{comment}");
    }
    for comment in
        ["!Rule: Star Wars", "!Rule Star Wars", "#r Star Wars", "!Rule: B2/S34 (hexagonal)", "!Rule: Life (B36/S23)"]
    {
        assert!(rule_after(comment).unwrap_err().starts_with("line 1: "), "{comment}");
    }
    assert_eq!(read("#R emark\nx = 1, y = 1, rule = Life\no!").unwrap().header.rule, Rule::LIFE);
}

#[test]
fn a_row_with_a_spoilt_field_is_refused_and_never_left_out() {
    for row in ["NaN,1,0", "n/a,1,0", "#DIV/0!,1,0", "about 1,1,0", "１,１,０", "inf;1;0", "nan 1 0"] {
        for text in [format!("{row}\n1,0,1\n0,1,0\n"), format!("1,0,1\n0,1,0\n{row}\n")] {
            assert!(crate::support::read(&text).is_err(), "{text}");
        }
    }
}
