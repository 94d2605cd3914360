//! Boards as programmers keep them, the older Life formats, and lettering.

use super::*;

fn read_as(format: &str, text: impl AsRef<[u8]>) -> Result<Pattern> {
    parse(text.as_ref(), &ReadOptions { format: Some(format.into()), ..ReadOptions::default() })
}

#[test]
fn rows_are_read_from_json_and_from_printed_lists() {
    for text in [
        "[\n [\n  0,\n  1,\n  0\n ],\n [\n  0,\n  0,\n  1\n ],\n [\n  1,\n  1,\n  1\n ]\n]",
        "[[false,true,false],[false,false,true],[true,true,true]]",
        r#"[".*.", "..*", "***"]"#,
        r#"[" * ", "  *", "***"]"#,
        r#"["010", "001", "111"]"#,
        r#"[[".", "O", "."], [".", ".", "O"], ["O", "O", "O"]]"#,
        "[[[0, 255, 0], [0, 0, 255], [255, 255, 255]]]",
        r#"{"id": 7, "tags": ["a", "b"], "game": {"Board": [[0, 1, 0], [0, 0, 1], [1, 1, 1]]}}"#,
        r#"{"glider": [[0, 1, 0], [0, 0, 1], [1, 1, 1]], "note": "x = 9, y = 9 ```"}"#,
        r#"{"width": 3, "height": 3, "cells": [0, 1, 0, 0, 0, 1, 1, 1, 1]}"#,
        r#"{"rle": "x = 3, y = 3\nbo$2bo$3o!"}"#,
        r#"{"board": ".O.\n..O\nOOO"}"#,
        "{'cells': [[False, True, False], [False, False, True], [True, True, True],],}",
        "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)",
        "Out[3]: tensor([[0, 1, 0], [0, 0, 1], [1, 1, 1]], device='cuda:0')",
        "[[False  True False]\n [False False  True]\n [ True  True  True]]",
        "# A glider\nx = np.array([\n  [0, 1, 0],  # the top\n  [0, 0, 1],\n  [1, 1, 1],\n])",
        "int board[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};",
        "((0, 1, 0), (0, 0, 1), (1, 1, 1))",
        "(My glider)\n3 3\n[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]",
        "[., #, .]\n[., ., #]\n[#, #, #]",
        "[0 1 0; 0 0 1; 1 1 1]",
        "[\n0, 1, 0,\n0, 0, 1,\n1, 1, 1\n]",
        "```json\n[[0,1,0],[0,0,1],[1,1,1]]\n```",
        "0 255 0\n0 0 255\n255 255 255",
        "0.0,255.0,0.0\n0.0,0.0,255.0\n255.0,255.0,255.0",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        "[Glider]\n.O.\n..O\nOOO",
    ] {
        reads(text, GLIDER);
    }
    reads(r#"[" * ", " * ", " * "]"#, ".O./.O./.O.");
    reads("[[1, null], [0, 1]]", "O?/.O");
}

#[test]
fn a_size_line_may_look_like_a_row() {
    for (dead, live) in [(".", "#"), ("0", "1"), ("0 ", "1 "), ("0,", "1,")] {
        for (heading, width, height) in [("10", 10, 10), ("11", 4, 11), ("10\n11", 11, 10), ("12\n10", 10, 12)] {
            let grid = format!("{live}{}\n", dead.repeat(width - 1)).repeat(height);
            let expected = vec![format!("O{}", ".".repeat(width - 1)); height];
            reads(format!("{heading}\n{grid}"), &expected.join("/"));
        }
    }
    refuses(format!("10\n{}", "0000000001\n".repeat(9)), "line 1: this row has 2 cells");
}

#[test]
fn coordinates_are_read_in_their_usual_spellings() {
    for text in [
        "6 -3\n7 -2\n5 -1\n6 -1\n7 -1\n",
        "My glider\n5\n6,-3\n7,-2\n\n5,-1\n6,-1\n7,-1",
        "\"row\";\"col\"\n-3;6\n-2;7\n-1;5\n-1;6\n-1;7\n;\n",
        ",x,y\n0,6,-3\n1,7,-2\n2,5,-1\n3,6,-1\n4,7,-1",
        "x\ty\talive\n6\t-3\t1\n7\t-2\t1\n9\t9\t0\n5\t-1\t1\n6\t-1\t1\n7\t-1\t1",
        "x,y,colour\n6,-3,red\n7,-2,red\n5,-1,red\n6,-1,blue\n7,-1,red",
        "# y x\n-3.0e+00 6.0e+00\n-2 7\n-1 5\n-1 6\n-1 7",
        "{(6, -3), (7, -2), (5, -1), (6, -1), (7, -1)}",
        "(6,-3)\n(7,-2)\n(5,-1)\n(6,-1)\n(7,-1)",
        "cells = [(np.int64(6), np.int64(-3)), (7, -2), (5, -1), (6, -1), (7, -1)]",
        "[[ 6 -3]\n [ 7 -2]\n [ 5 -1]\n [ 6 -1]\n [ 7 -1]]",
        r#"["6,-3", "7,-2", "5,-1", "6,-1", "7,-1"]"#,
        r#"{"x": [6, 7, 5, 6, 7], "y": [-3, -2, -1, -1, -1]}"#,
        "[{x: 6, y: -3}, {x: 7, y: -2}, {x: 5, y: -1}, {y: -1, x: 6}, {x: 7, y: -1}, {x: 0, y: 0, alive: false}]",
        "#R 5 -3\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.02\n#R 5 -3\n1 0\n2 1\n#A\n5 -1\n#P 6 -1\n**",
    ] {
        let bounds = reads(text, GLIDER).bounds().unwrap();
        assert_eq!((bounds.x, bounds.y), (5.into(), (-3).into()), "{text:?}");
    }
    assert_eq!(rows(&read_as("row-column", "0 1\n1 2\n2 0\n2 1\n2 2").unwrap()), GLIDER);
    assert_eq!(rows(&read_as("coordinates", "[1,0, 2,1, 0,2, 1,2, 2,2]").unwrap()), GLIDER);
}

#[test]
fn text_with_two_readings_names_both_and_a_format_settles_it() {
    for (text, as_coordinates, as_grid) in [
        ("10 10\n10 11\n11 10\n", "OO/O.", "O.O./O.OO/OOO."),
        ("0,0\n0,1\n1,0\n", "OO/O.", "../.O/O."),
        ("[[0, 0], [0, 1], [1, 0]]", "OO/O.", "../.O/O."),
    ] {
        refuses(text, "`coordinates` or `grid`");
        assert_eq!(rows(&read_as("coordinates", text).unwrap()), as_coordinates);
        assert_eq!(rows(&read_as("grid", text).unwrap()), as_grid);
    }
    for text in [
        "x,y\n0,0\n0,1\n1,0\n",
        "[(0, 0), (0, 1), (1, 0)]",
        r#"{"live": [[0, 0], [0, 1], [1, 0]]}"#,
        "10,10\n10,11\n11,10",
    ] {
        reads(text, "OO/O.");
    }
    reads("0 1\n1 0\n0 1\n", ".O/O./.O");
    reads("[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]", GLIDER);
    reads("3 2\n###\n#.#\n", "OOO/O.O");
    for text in ["!Name: seed\nOXO\nOOX\nXXX", "OXO\nOOX\nXXX", r#"["OXO", "OOX", "XXX"]"#] {
        refuses(text, "`grid:OX` or `grid:XO`");
        assert_eq!(rows(&read_as("grid:OX", text).unwrap()), GLIDER);
    }
    assert_eq!(rows(&read_as("grid:dL", "Glider\ndLd\nddL\nLLL").unwrap()), GLIDER);
    assert_eq!(rows(&read_as("RLE", "bob\nbbo").unwrap()), ".O...O");
    for format in ["xml", "grid:O", "png", "npy"] {
        assert!(read_as(format, "3o!").is_err(), "{format}");
    }
}

#[test]
fn a_stated_rule_is_obeyed_or_refused() {
    for text in [
        r#"{"cells": [[1]], "rule": "B36/S23"}"#,
        r#"{"rules": {"birth": [3, 6], "survival": [2, 3]}, "cells": [[1]], "neighborhood": "Moore"}"#,
        r#"{"rle": "x = 1, y = 1, rule = B36/S23\no!"}"#,
        "rule = \"B36/S23\"\ncells = [[1]]",
        "[\n  [1]  // rule: B36/S23\n]",
        "# Rule: B36/S23\n1",
        "1\n# rule = HighLife",
        "B36/S23\n1",
        "rule,B36/S23\nx,y\n4,5",
        "#C Rule: B36/S23\nx = 1, y = 1\no!",
        "Rule: B36/S23\n```\no!\n```",
        "#Life 1.06\n#D Rule B36/S23\n0 0",
        "#U B36/S23\n#P\n*",
        "#MCell 4.20\n#GAME Generations\n#RULE 23/36/2\n#L A",
    ] {
        assert_eq!(reads(text, "O").rule().to_string(), "B36/S23", "{text:?}");
    }
    assert_eq!(reads("#C Rule: B36/S23\nx = 1, y = 1, rule = Life\no!", "O").rule(), crate::Rule::LIFE);
    assert_eq!(reads(r#"{"cells": [[1, 0, 0]], "wrap": true}"#, "O..").grid().to_string(), "T3,1");
    for (text, cause) in [
        ("{\"cells\": [[1]],\n\"rule\": \"Wireworld\"}", "line 2"),
        (r#"{"cells": [[1]], "ruleNumber": 224}"#, "`ruleNumber` seems to set the rule"),
        (r#"{"cells": [[1]], "rule": [3, 6]}"#, "seems to set the rule"),
        (r#"{"cells": [[1]], "birth": [3, 6]}"#, "both `birth` and `survival`"),
        (r#"{"rule": "Life", "rle": "x = 1, y = 1, rule = B2/S\no!"}"#, "two rules"),
        ("# Rule: Wireworld\n1", "line 1"),
    ] {
        refuses(text, cause);
    }
}

#[test]
fn older_formats_are_read() {
    for text in [
        "x = -1, y = -1\nbo$2bo$3o2!",
        "#Life 1.03\n#N\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#Life 1.05b\n#P 0 0\n.*.\n\n..*\n***",
        "#P 0 0\n *\n  *\n***",
        "  #P 0 0\n  .*\n  ..*\n  #P 0 2\n  ***",
        "#N glider\n#R\n1 0\n2 1\n0 2\n1 2\n2 2",
        "! glider\n1k1h@!\n.O\n2.O\n3O",
        "! glider\n.O\n2.O\n3O\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#D A glider\n#L .A$..B$\n#L 2CaA",
    ] {
        assert_eq!(reads(text, GLIDER).rule(), crate::Rule::LIFE);
    }
    // Golly centres the cells on the board.
    for (wrap, grid) in [(0, "P5,3"), (1, "T5,3")] {
        let text = format!("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 5x3\n#WRAP {wrap}\n#L 3A");
        assert_eq!(reads(text, "...../.OOO./.....").grid().to_string(), grid);
    }
}

#[test]
fn xlife_has_empty_rows() {
    reads("#P 0 0\n  *\n* *\n\n.**\n", "..O/O.O/.../.OO");
}

#[test]
fn mcell_places_its_cells_as_golly_does() {
    for (board, corner) in [("5x5", (-1, 0)), ("6x6", (-2, -1)), ("7x8", (-1, -1))] {
        let bounds = try_read(format!("#MCell 4.20\n#BOARD {board}\n#WRAP 0\n#L 4A$A")).unwrap().bounds().unwrap();
        assert_eq!((bounds.x, bounds.y), (corner.0.into(), corner.1.into()), "{board}");
    }
}

#[test]
fn coordinates_count_from_a_board_s_top_left_cell() {
    let on = |grid: &str, text: &str| {
        parse(text.as_bytes(), &ReadOptions { grid: Some(grid.into()), ..ReadOptions::default() })
    };
    for text in ["1 0\n3 2", "[(1, 0), (3, 2)]", "row,col\n0,1\n2,3"] {
        assert_eq!(rows(&on("walled:5x4", text).unwrap()), ".O.../...../...O./.....", "{text}");
        assert_eq!(rows(&on("torus", text).unwrap()), "O../.../..O", "{text}");
        assert!(on("torus:3x3", text).unwrap_err().to_string().contains("(3, 2) is off the 3x3 board"));
    }
    assert_eq!(rows(&on("T0,3", "-7 0\n-6 0").unwrap()), "OO/../..");
    assert!(on("torus:9x9", "-1 2\n3 4").is_err());
    reads("Rule: B3/S23:T3,2\n2 1\n2 0", "..O/..O");
    refuses(r#"{"live": [[9, 9]], "width": 3, "height": 3, "wrap": true}"#, "off the 3x3 board");
}

#[test]
fn what_is_broken_or_unsupported_is_refused_by_name() {
    for (text, cause) in [
        ("#B block\n#P\n**\n#E\n#I :block 5 5", "line 1: Xlife's named blocks"),
        ("#I glider.l 5 5", "inclusions"),
        ("#MCell 4.20\n#GAME Larger than Life\n", "line 2: MCell's game `Larger than Life`"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L A", "Generations"),
        ("#MCell 4.20\n#RULE 23/3\n#DIV #SYSTEM,act=1\n#L A", "diversities"),
        ("#MCell 4.20\n#RULE 23/3\n\n#L A%", "line 4: unknown symbol"),
        ("! x\n0k0h@!\n3O5j", "line 3: dbLife's command `j`"),
        ("!Name: typo\n...2O\n.OOO.", "unknown symbol `2`"),
        ("[[0, 1, 0],\n [0, 0", "line 2: the list is cut off"),
        ("[[0, 1, 0], [0, 1]]", "row 2: this row has 2 cells"),
        ("[[0, 1, 0], [0, 2, 0]]", "row 2: unknown symbol `2`"),
        ("[[0, 1, 0], [0, 0.5, 0]]", "row 2: a cell is 0 or 1"),
        ("[[0, 1, 0], [0, 255, 0]]", "`255`"),
        ("[[0, 1, 0], [0, , 0]]", "missing"),
        ("[[0 1 ... 0]\n [0 0 ... 1]]", "numpy.save"),
        ("[[0 1 0]\n ...\n [0 0 1]]", "numpy.save"),
        ("[[[0, 1, 0]], [[1, 0, 0]]]", "several boards"),
        ("4 4\n[[0, 1, 0], [1, 1, 1]]", "line 1: `4 4` is not the size"),
        (r#"{"before": [[0, 1, 0]], "after": [[0, 0, 0]]}"#, "both `before` and `after`"),
        (r#"{"cells": [0, 1, 1, 0]}"#, "needs a \"width\""),
        (r#"{"cells": [[0, 1, 0]], "width": 1, "height": 3}"#, "stated size"),
        (r#"{"efil": 2, "cells": [[1]]}"#, "version 2"),
        ("{\"cells\": [[1]],\n\"name\" \"x\"}", "line 2: the JSON is malformed"),
        ("3,4\n5,6,7\n8,9", "line 2: expected a cell's two coordinates"),
        ("NaN,4\n5,6\n8,9", "line 1"),
        ("x,y\n#DIV/0!,4\n5,6", "line 2: expected a cell"),
        ("x,y\nabout 3,4\n5,6", "line 2: expected a cell"),
        ("x,y,on\n3,4,0\n5,6,1", "line 2: expected a cell"),
        ("3\n5,6\n8,9", "says that there are 3 cells"),
        ("0,1\n0,1\n1,1\n2,0\n", "unknown symbol `2`"),
        ("x,y\n999999999999999999,0", "limit"),
        (&"[".repeat(99), "nested past the limit"),
    ] {
        refuses(text, cause);
    }
}

/// An `.npy` file as NumPy's documentation lays it out.
pub(super) fn npy(kind: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

#[test]
fn arrays_are_read_in_any_type_and_order() {
    let cells = [0u8, 1, 0, 0, 0, 1, 1, 1, 1];
    reads(npy("|b1", false, "(3, 3)", &cells), GLIDER);
    reads(npy("|b1", false, "(3, 3)", &cells.map(|cell| 255 * cell)), GLIDER);
    reads(npy("<f2", false, "(3, 3)", cells.map(|cell| [0, 0x3c * cell]).as_flattened()), GLIDER);
    refuses(npy(">f2", false, "(1, 3)", &[0x38, 0, 0, 0, 0, 0]), "not `0.5`");
    reads(npy("<i2", false, "(2, 2)", [-3i16, 5, -2, 5].map(i16::to_le_bytes).as_flattened()), "OO");
    reads(npy("|u1", false, "(1, 3, 3)", &cells.map(|cell| 255 * cell)), GLIDER);
    reads(npy(">i4", false, "(3, 3)", cells.map(|cell| i32::from(cell).to_be_bytes()).as_flattened()), GLIDER);
    reads(npy("<f8", false, "(3, 3)", cells.map(|cell| f64::from(cell).to_le_bytes()).as_flattened()), GLIDER);
    reads(npy("|u1", true, "(2, 3)", &[1, 0, 1, 0, 0, 1]), "OO./..O");
    reads(npy("<i8", false, "(5, 2)", [1i64, 0, 2, 1, 0, 2, 1, 2, 2, 2].map(i64::to_le_bytes).as_flattened()), GLIDER);
    refuses(npy("|u1", false, "(9,)", &cells), "shape is [9]");
    refuses(npy("|u1", false, "(4, 3)", &cells), "cut off");
    refuses(npy("|u1", false, "(999999999, 999999)", &cells), "cut off");
    refuses(npy("|u1", false, "(99999999999, 99999999999)", &cells), "cut off");
    refuses(npy("<U1", false, "(1, 2)", &cells), "holds no cells");
}

#[test]
fn words_become_letters() {
    let typed = |text| open(Input::Typed(text), &ReadOptions::default(), &Default::default());
    let hi = typed("text:Hi").unwrap();
    assert_eq!((hi.name(), hi.frame().height.clone()), (Some("Hi"), 5u8.into()));
    assert!(hi.same_cells(&typed("text:HI").unwrap()));
    for two_lines in ["text:HI\\nHI", "text:HI\nHI\n"] {
        let pattern = typed(two_lines).unwrap();
        assert_eq!((pattern.population(), &pattern.frame().width), (hi.population() * 2u8, &hi.frame().width));
    }
    let glyphs: std::collections::HashSet<_> = ('A'..='Z')
        .chain('0'..='9')
        .map(|letter| rows(&load(&format!("text:{letter}"), &Default::default()).unwrap()))
        .collect();
    assert_eq!(glyphs.len(), 36);
    assert!(typed("text:ж").unwrap_err().to_string().contains("no `ж`") && typed("text: ").is_err());
    for word in ["text:éç", "text:E\u{301}C\u{327}"] {
        let expected = "..O...../.O....../......../OOO...OO/O....O../OO...O../O....O../OOO...OO/.......O/......O.";
        assert_eq!(rows(&typed(word).unwrap()), expected);
    }
    assert_eq!(rows(&typed("text:ã").unwrap())[..9], *".O.O/O.O.");
    assert!(typed("text:ß’&").unwrap().same_cells(&typed("text:SS'&").unwrap()));
}

#[test]
fn a_soup_is_fixed_by_its_name() {
    let soup = |name: &str| load(name, &Default::default()).map(|soup| rows(&soup));
    // The SHA-256 of "abc" starts with the bytes ba 78.
    assert!(soup("soup:C1/abc").unwrap().starts_with("O.OOO.O..OOOO.../"));
    assert_eq!(soup("random:16x16/abc").unwrap(), soup("soup:C1/abc").unwrap());
    assert_eq!(soup("random:7x2/abc").unwrap(), "O.OOO.O/.OOOO..");
    assert_eq!(soup("random:3x2/1/0").unwrap(), ".../...");
    assert_ne!(soup("random:9x9").unwrap(), soup("random:9x9/1").unwrap());
    let mirrored = soup("soup:D2_+2/abc").unwrap();
    assert!(mirrored.split('/').eq(mirrored.rsplit('/')) && mirrored.ends_with(&soup("soup:C1/abc").unwrap()));
    for name in ["random:0x3", "random:5000x1", "random:3x3/1/2", "random:", "soup:C1", "soup:C9/a"] {
        assert!(soup(name).is_err(), "{name}");
    }
}
