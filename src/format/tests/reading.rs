//! Untidy files that have one sensible reading, and broken ones that have none.

use std::io::Write;

use super::*;

fn place(text: &str) -> String {
    let pattern = try_read(text).unwrap();
    let bounds = pattern.bounds().unwrap();
    format!("{},{} at {}", bounds.x, bounds.y, pattern.generation())
}

#[test]
fn rle_survives_pasting() {
    for text in [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23bo$2bo$3o!",
        "x = 3, y = 3, rule = Conway's Life bo$2b o$3o!",
        "x = 3, y = 3, rule = B3/S23 b o$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "#N Glider #C Small. x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#N Glider x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "#C It was x = 9, y = 9, rule = B2/S once!\nx = 3, y = 3\nbo$2bo$3o!",
        "Code: Select allx = 3, y = 3\nbo$2bo$3o!",
        "x = 3,\ny = 3,\nrule = B3/S23 (Life)\nbo$2bo$3o!",
        "x = 3 y = 3, h = 0, rule = B3/S23, gen = 0\n#C within\nbo$2bo$\n  #C again!\n3o!",
        "See this, and mind the $5 fee!\n[CODE=rle]\nx = 3, y = 3\nbo$2bo$3o\n[/CODE]\nNice.",
        "```rle\nbo$2bo$3o!\n```",
        "`bo$2bo$3o!`",
        "<pre><code>x = 3, y = 3\nbo$2bo$3o!</code></pre>",
        "> #C quoted\n> x = 3, y = 3\n> bo$2bo$\n> 3o!",
        "x\u{a0}=\u{a0}3, y = 3\rbo$2b\u{200b}o$\r3o!\r",
        "#P 0 0\nbo$2bo$3o!",
        "A glider\nb\no$2bo$03o",
        ".A$2.A$3A!",
        "x = 3, y = 3, rule = B3/S23Super\nBA$2.pA$CEG!",
        "x = 3, y = 3\nbo$2bo$3o$",
        "x = 3, y = 3\nbo$2bo$3o [[ ZOOM 8 ]]",
    ] {
        assert_eq!(reads(text, GLIDER).rule(), crate::Rule::LIFE, "{text:?}");
    }
    let units = || "x = 3, y = 3\r\nbo$2bo$3o!".encode_utf16();
    refuses(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "UTF-16 with its mark");
    reads([0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect::<Vec<_>>(), GLIDER);
}

#[test]
fn rules_are_found_wherever_files_put_them() {
    for text in [
        "#r 23/36\nx = 1, y = 1\no!",
        "#R B36/S23\no!",
        "#r B2/S\nx = 1, y = 1, rule = B36/S23History\nA!",
        "x = 1, y = 1\nrule = HighLife\no!",
        "rule = B36/S23\nx = 1, y = 1\no!",
        "rule = B36/S23, x = 1, y = 1\no!",
        "!Rule: B36/S23\nO",
        "Rule: B36/S23\n1",
        "#Life 1.05\n#R 23/36\n#P\n*",
    ] {
        assert_eq!(reads(text, "O").rule().to_string(), "B36/S23", "{text:?}");
    }
    assert_eq!(reads("x = 3, y = 1, rule = B3/S23:T3,1obo!", "O.O").grid().to_string(), "T3,1");
    assert_eq!(reads("x = 3, y = 1, rule = B3/S23:T3, 1 obo!", "O.O").grid().to_string(), "T3,1");
}

#[test]
fn positions_and_generations_are_read_at_any_size() {
    let far = "1".repeat(40);
    assert_eq!(place(&format!("#CXRLE Pos=-{far},2 Gen={far}\no!")), format!("-{far},2 at {far}"));
    assert_eq!(place("#R 1 2\n#CXRLE Gen = 1,000 Pos = 3, 4\n#P 5 6\nx = 1, y = 1\no!"), "3,4 at 1000");
    assert_eq!(place("#P -5 6\nx = 2, y = 1\nbo!"), "-4,6 at 0");
    assert_eq!(place("#N One #CXRLE Pos=7,8 x = 1, y = 1 o!"), "7,8 at 0");
    assert_eq!(place("#CXRLE Pos=7,8 Gen=2 x = 1, y = 1 o!"), "7,8 at 2");
    assert_eq!(place("x = 3, y = 3, rule = Life:T0,9\no!"), "-1,-1 at 0");
    assert_eq!(place("x = 30, y = 3, rule = Life:T8,9\no!"), "-4,-4 at 0");
    assert_eq!(place(&format!("#Life 1.06\n{far} -3\n")), format!("{far},-3 at 0"));
    assert_eq!(place("#P 4 5\n.*\n"), "5,5 at 0");
    assert_eq!(place("[M2]\n#G 12\n$$$$$$$.......*$\n4 1 0 0 0\n"), "-1,0 at 12");
    assert_eq!(place("[M2]\n#R LifeHistory\n1 2 0 4 3\n2 0 0 0 1\n"), "1,2 at 0");
    assert_eq!(place("[M2]\n#R LifeHistory\n1 0 5 0 0\n2 0 0 1 0\n3 0 2 0 0\n4 0 0 0 3\n"), "5,3 at 0");
}

#[test]
fn grids_are_read_in_any_usual_pair_of_symbols() {
    for (dead, live) in [
        (".", "O"),
        (".", "0"),
        ("0", "1"),
        ("-", "+"),
        ("_", "X"),
        ("b", "o"),
        ("□", "■"),
        (".", "#"),
        ("⬜\u{fe0f}", "⬛\u{fe0f}"),
    ] {
        for separator in ["", " ", ",", ", ", ";", "\t", "|"] {
            for heading in
                ["", "Glider\n\n", "3 3\n", "# A glider\n#\n# Small\n", "!Name: Glider\n", "Title\n=====\n3x3\n"]
            {
                let symbol = |cell| if cell == 'O' { live } else { dead };
                let row = |row: &str| row.chars().map(symbol).collect::<Vec<_>>().join(separator) + "\r\n";
                reads(heading.to_owned() + &GLIDER.split('/').map(row).collect::<String>(), GLIDER);
            }
        }
    }
}

#[test]
fn tables_are_read_as_programs_write_them() {
    for text in [
        "\"0\",\"1\",\"0\"\n\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n,,\n",
        "sep=;\nMy board;;\n;;\n0;1;0;\n0;0;1;\n1;1;1;\n",
        "a,b,c\n0.0,1.0,0.0\n0,0,1\n1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        ",x,\n,,x\nx,x,x",
        "\tx\t\n\t\tx\nx\tx\tx",
        "0.0e+00 1.0e+00 0.0e+00\n0.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 1.0e+00",
        "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]",
        "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1]\n]",
        "\t.O.\n\t..O\n\tOOO",
        ".O.\n    ..O\n    OOO\n\n\n",
        "  .O\n  ..O\n  OOO",
        "3\n010\n001\n111",
        "#C A glider\n.#.\n..#\n###",
        "```\n.#.\n..#\n###\n```",
    ] {
        reads(text, GLIDER);
    }
}

#[test]
fn a_grid_keeps_its_dead_and_unspecified_cells() {
    reads("...\n...\n", ".../...");
    reads("0,0\n0,0\n", "../..");
    reads("1 1\n1 1\n", "OO/OO");
    reads("10\n01\n", "O./.O");
    reads("10 10\n", "O.O.");
    reads("###\n#.#\n###\n", "OOO/O.O/OOO");
    reads("# #\n # \n", "O.O/.O.");
    reads("??.\n?O\n", "??./?O.");
    reads("1,?\n0,1\n", "O?/.O");
    reads("2 4\n.O\nO\n", ".O../O...");
    reads("!c\n\nO\n\n*\n", "./O/./O");
    reads("x = 4, y = 2\nbo!", ".O../....");
    reads("b!", ".");
    reads("$bo2b$3b!", "..../.O../....");
}

#[test]
fn spaces_keep_a_grid_s_border() {
    for text in
        ["     \n  #  \n  #  \n     \n", "Title\n     \n  #\n  #\n     ", "     \r\n  #  \r\n  #  \r\n     \r\n\r\n"]
    {
        reads(text, "...../..O../..O../.....");
    }
    reads("## \n # \n", "OO./.O.");
    reads("###  \n# #\n \n", "OOO/O.O");
}

#[test]
fn only_the_first_of_several_patterns_is_read_and_the_next_is_pointed_out() {
    for (text, line) in [
        ("x = 3, y = 1\n3o!\nOr this:\nx = 1, y = 1\no!", 4),
        ("3o!\no$o!", 2),
        ("```\n3o!\n```\nand\n```\no!\n```", 5),
        ("#Life 1.05\n***\n#Life 1.05\n*", 3),
        ("#MCell 4.20\n#L 3A\n#MCell 4.20\n#L $A", 3),
        ("[M2]\n***$\n[M2]\n*$", 3),
        ("!Name: a\nOOO\n\n!Name: b\nO", 4),
    ] {
        assert!(reads(text, "OOO").caution().unwrap().ends_with(&format!("line {line}")), "{text}");
    }
    assert!(reads("xs4_33\nxp2_7", "OO/OO").caution().is_some());
    for text in ["3o!\nA blinker, $5.", "```\n3o!\n```\nNice.", "!Name: a\nOOO\n! The end"] {
        assert_eq!(reads(text, "OOO").caution(), None, "{text}");
    }
}

#[test]
fn broken_files_are_refused_with_the_line_and_cause() {
    for (text, cause) in [
        (" \n\n", "empty"),
        ("#C only a comment", "no cells"),
        ("Dear Sir, thank you.", "symbol"),
        ("x = 3, y = 3\nbo$2bo$\n", "line 2: the pattern is cut off"),
        ("x = 3, y = 3\n", "cut off"),
        ("x = 3, y = 3\r\nbo$\r\n2bo$3o%!", "line 3: unknown symbol `%`"),
        ("x = 3, y = 3\nBO$2BO$3O!", "line 2: a cell has state 2"),
        ("x = 3, y = 3\nbo$0bo!", "count of 0"),
        ("x = 3, y = 3\nbo$2", "count 2"),
        ("x = three, y = 3\no!", "line 1: the header's x"),
        ("x = 3, y = 32bo!", "on its own"),
        ("HH.\nHH.\n...\n", "line 1: unknown symbol `H`"),
        ("*\nO\n", "symbol"),
        ("NaN,NaN\n0,1\n", "line 1"),
        ("x: 3, y: 3, rule: B36/S23\nbo$2bo$3o!", "line 1"),
        ("bo$%2bo$\n3o!", "line 1"),
        ("x = 1, y = 1, rule = Life, rule = B2/S\no!", "twice"),
        ("x = 1, y = 1, rules = B2/S\no!", "unknown key `rules`"),
        ("x = 3\no!", "both sides"),
        ("x = 1, y = 1\no\nx = 1, y = 1\no!", "line 3: a second header"),
        ("x = 9, y = 1, rule = B3/S234bo!", "where the rule ends"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", "state 7"),
        ("x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!", "Larger than Life"),
        ("#CXRLE Pos=1.5,2\no!", "line 1: expected a coordinate"),
        ("#CXRLE Gen=-1\no!", "generation"),
        ("#CXRLE Pos=9,0\nx = 1, y = 1, rule = Life:P4,4\no!", "line 2: the cells"),
        ("NaN,0,1\n0,1,0\n", "line 1: unknown symbol `NaN`"),
        ("#N/A,0,1\n0,1,0\n", "line 1: unknown symbol `#N/A`"),
        (",0,1\n0,1,0\n", "line 1: column 1 is empty"),
        ("2,2,0\n0,1,0\n", "line 1: unknown symbol `2`"),
        ("Title\n0,1,0\n0,1\n", "line 3: this row has 2 cells"),
        ("..ZZZ\n.OO..\n", "line 1: unknown symbol `Z`"),
        ("XO\nOX\n", "symbol"),
        (".O.\n  O\nO O.\n", "spaces"),
        ("4 3\n.O.\n..O\n", "line 1: the size line"),
        (".O.\nGeneration 1\n.O.\n", "line 2"),
        ("#Life 1.05\n#P 1\n*", "line 2: expected two coordinates"),
        ("#Life 1.05\n.*x", "line 2: unknown symbol"),
        ("#Life 1.06 0 0 1 1", "line of its own"),
        ("#Life 1.06\n0 0\n99999999999999999999 0", "line 3: cells are further apart"),
        ("[M2]\n*********$", "line 2: a leaf is larger"),
        ("[M2]\n*$\n4 2 0 0 0", "line 3: node 2 is used before"),
        ("[M2]\n*$\n5 1 0 0 0", "level"),
        ("[M2]\n*$\n4 1 0 0", "four node numbers"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "line 4: the tree is cut off"),
        ("[M2]\n99999 0 0 0 0", "limit"),
        ("#MCell 4.20\n", "MCell"),
        ("xs5_33", "says that it has 5 cells"),
        ("xp2_7y", "after a `y`"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("PK\u{3}\u{4}", "zip"),
        ("ab\0cd", "binary"),
        ("99999999999999o!", "limit"),
        ("99999999999999999999999b!", "limit"),
    ] {
        refuses(text, cause);
    }
}

#[test]
fn gzip_that_is_cut_off_or_too_large_is_refused() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&[b'b'; 1 << 20]).unwrap();
    let megabyte = encoder.finish().unwrap();
    refuses(&megabyte[..megabyte.len() / 2], "cut off");
    refuses(megabyte.repeat(1000), "limit");
}

#[test]
fn an_override_rescues_a_rule_or_grid_that_could_not_be_used() {
    let with = |rule: Option<&str>, grid: Option<&str>, text: &str| {
        let options = ReadOptions { rule: rule.map(Into::into), grid: grid.map(Into::into), ..Default::default() };
        let pattern = parse(text.as_bytes(), &options).unwrap();
        format!("{} {} {}", pattern.rule(), pattern.grid(), pattern.population())
    };
    assert_eq!(with(Some("Life"), None, "x = 3, y = 1, rule = Table:T5,5\n3o!"), "B3/S23 T5,5 3");
    assert_eq!(with(None, Some("plane"), "x = 3, y = 1, rule = B2/S:T2,2\n3o!"), "B2/S plane 3");
    assert_eq!(with(Some("LifeHistory:P4,4"), None, "ABC$!"), "B3/S23 P4,4 2");
}

#[test]
fn a_fallback_serves_only_a_source_with_no_rule() {
    let fallback = Some(("B36/S23".parse().unwrap(), "T4,4".parse().unwrap()));
    for (text, setting) in
        [("3o!", "B36/S23 T4,4"), ("5o!", "B36/S23 plane"), ("x = 3, y = 1, rule = Life\n3o!", "B3/S23 plane")]
    {
        let pattern = parse(text.as_bytes(), &ReadOptions { fallback, ..Default::default() }).unwrap();
        assert_eq!(format!("{} {}", pattern.rule(), pattern.grid()), setting);
    }
}
