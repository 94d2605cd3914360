use super::*;

/// The board and its border, with the board's cells lettered in reading order and dead cells as dots.
fn bordered(text: &str) -> String {
    let grid: Grid = text.parse().unwrap();
    let (width, height) = grid.size().unwrap();
    let letter = |x, y| grid.resolve(x, y).map_or('.', |(x, y)| char::from(b'a' + (y * width + x) as u8));
    (-1..=height).map(|y| (-1..=width).map(|x| letter(x, y)).collect()).collect::<Vec<String>>().join(" ")
}

#[test]
fn edges_join_as_in_golly() {
    for (grid, cells) in [
        ("P2,1", ".... .ab. ...."),
        ("T1,1", "aaa aaa aaa"),
        ("T4,3", "lijkli dabcda hefghe lijkli dabcda"),
        ("T4+1,3", "klijkl dabcda hefghe lijkli abcdab"),
        ("K4*,3", "ilkjil dabcda hefghe lijkli adcbad"),
        ("C4,3", "alkjid labcdi hefghe dijkla idcbal"),
        ("S3", "aadgc aabcg bdefh cghii gcfii"),
    ] {
        assert_eq!(bordered(grid), cells, "{grid}");
    }
}

#[test]
fn grids_survive_printing() {
    for text in ["plane", "P3,0", "T0,14", "T31-5,20", "T31,20+5", "K30*+1,20", "K30,20*", "C30,20", "S30"] {
        assert_eq!(text.parse::<Grid>().unwrap().to_string(), text);
    }
    for (text, printed) in [(":t30", "T30,30"), ("K8,6", "K8,6*"), ("walled:3x4", "P3,4"), ("T0,0", "plane")] {
        assert_eq!(text.parse::<Grid>().unwrap().to_string(), printed);
    }
}

#[test]
fn impossible_grids_are_refused() {
    for text in ["", "é", "T3+1,3+1", "K0,4", "K3*+1,4", "K4*,4+1", "S3,4", "P3+1,3", "T3*,3", "torus", "T9999999999"]
    {
        assert!(text.parse::<Grid>().is_err(), "{text}");
    }
}
