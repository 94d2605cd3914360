//! Patterns in and out of the command, and `show`.

use serde_json::json;

use crate::support::{Scratch, efil};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

#[test]
fn a_pattern_is_a_name_an_apgcode_inline_rle_or_standard_input() {
    for source in ["glider", "GLIDER", "bo$2bo$3o!", r"x=3,y=3\nbo$2bo$3o!", "xq4_456"] {
        assert!(efil(&format!("run {source} --gens 0")).exits(0).out.ends_with(GLIDER), "{source}");
    }
    assert!(Scratch::new().pipe(".O.\n..O\nOOO\n", "run - --gens 0").exits(0).out.ends_with(GLIDER));
}

#[test]
fn a_file_wins_over_a_name_and_a_folder_does_not() {
    let scratch = Scratch::new();
    scratch.write("glider", "3o!");
    std::fs::create_dir(scratch.path("block")).unwrap();
    assert_eq!(scratch.efil("run glider --gens 0 --json").json()["population"], "3");
    assert_eq!(scratch.efil("run block --gens 0 --json").json()["population"], "4");
}

#[test]
fn faults_name_the_file_the_line_and_the_cause() {
    let scratch = Scratch::new();
    scratch.write("bad.txt", "010\n012\n");
    scratch.efil("run bad.txt --gens 0").refuses("bad.txt, line 2: unknown symbol `2`");
    scratch.pipe("", "run - --gens 0").refuses("standard input: the input is empty");
    scratch.pipe("O?\n", "run - --gens 1").refuses("`?`");
    scratch.efil("run gliders --gens 0").refuses("did you mean glider?");
    scratch.efil("run missing/soup.rle --gens 0").refuses("no such file");
    scratch.efil("run glider --gens 0 -o glider.doc").refuses("must end in .rle");
}

#[test]
fn each_extension_writes_its_format_and_reads_back() {
    let scratch = Scratch::new();
    let expected = scratch.efil("run acorn --gens 60 --rule HighLife --grid torus:31x20 --json").json();
    for (extension, start) in
        [("rle", "#CXRLE"), ("json", "{"), ("CELLS", "!Rule"), ("lif", "#Life 1.06"), ("mc", "[M2]")]
    {
        for name in [format!("out.{extension}"), format!("out.{extension}.gz")] {
            scratch.efil(&format!("run acorn --gens 30 --rule HighLife --grid torus:31x20 -o {name}")).exits(0);
            let start = if name.ends_with(".gz") { b"\x1f\x8b" } else { start.as_bytes() };
            assert!(std::fs::read(scratch.path(&name)).unwrap().starts_with(start), "{name}");
            let end = scratch.efil(&format!("run {name} --gens 30 --json")).json();
            assert_eq!((&end["population"], &end["bbox"]), (&expected["population"], &expected["bbox"]), "{name}");
        }
    }
}

#[test]
fn an_rle_too_large_to_write_suggests_a_macrocell_and_leaves_no_file() {
    let scratch = Scratch::new();
    assert!(scratch.efil("run gosper-glider-gun --gens 2^50 -o far.rle").exits(3).err.contains(".mc"));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
fn show_draws_plainly_into_a_pipe() {
    let drawn = efil("show blinker --gens 1").exits(0).out;
    assert_eq!(drawn, "██\n██\n██\ngeneration 1, population 3 in 1x3, B3/S23\n");
    assert!(efil("show gosper-glider-gun --gens 1e30").exits(0).out.contains("a dot is 2^"));
}

#[test]
fn show_writes_pictures_by_extension() {
    let scratch = Scratch::new();
    for (name, start, frames) in [("a.png", &b"\x89PNG"[..], 1), ("a.svg", b"<svg", 1), ("a.gif", b"GIF89a", 5)] {
        let picture = scratch.efil(&format!("show glider --gens 4 -o {name} --json")).exits(0).json();
        assert_eq!((&picture["frames"], &picture["bbox"]), (&json!(frames), &json!(["1", "1", "3", "3"])));
        assert!(std::fs::read(scratch.path(name)).unwrap().starts_with(start));
    }
    assert_eq!(scratch.efil("run a.png --width 5 --gens 0 --json").json()["population"], "5");
    scratch.efil("show glider -o a.jpg").refuses(".png, .svg, .gif or .html");
    scratch.efil("show glider -o a.png --size 9").refuses("size");
    assert_eq!(scratch.efil("show acorn -o b.gif --timeout 0 --json").exits(3).json()["gave_up"], "time");
    assert!(!scratch.path("b.gif").exists());
}

#[test]
fn view_needs_a_terminal() {
    efil("view glider").refuses("needs a terminal");
}

#[test]
fn lettering_goes_back_in_one_command_and_its_animation_reads_back() {
    let scratch = Scratch::new();
    scratch.efil("back text:HI --gens 2 -o hi.gif").exits(0);
    let cells = |rle: String| rle.split_once("x = ").unwrap().1.to_owned();
    assert_eq!(cells(scratch.efil("run hi.gif --gens 2").exits(0).out), cells(efil("run text:HI --gens 0").out));
    efil("show text:A~B").refuses("no `~`");
}

#[test]
fn flags_settle_two_readings_and_say_how_a_picture_is_read() {
    let scratch = Scratch::new();
    scratch.write("block.txt", "10 10\n10 11\n11 10\n11 11\n");
    scratch.write("ramp.pgm", "P2 4 1 255 0 100 200 255\n");
    scratch.efil("run block.txt --gens 0").refuses("`coordinates` or `grid`");
    for (line, population) in [
        ("block.txt --format coordinates", "4"),
        ("block.txt --format grid", "12"),
        ("ramp.pgm --threshold 0.2", "1"),
        ("ramp.pgm --threshold 50 --invert", "3"),
        ("ramp.pgm --dither", "2"),
    ] {
        assert_eq!(scratch.efil(&format!("run {line} --gens 0 --json")).json()["population"], population, "{line}");
    }
}

#[test]
fn a_file_that_golly_would_misread_gets_a_warning() {
    assert!(efil("run glider --gens 2^40 -o far.rle").exits(0).err.contains(".mc"));
    assert_eq!(efil("run glider --gens 2^40 -o far.mc").exits(0).err, "");
}

#[test]
fn kaggle_s_training_file_and_pandas_index_are_passed_over() {
    let columns = |name: &str| (0..625).map(|cell| format!(",{name}_{cell}")).collect::<String>();
    let (full, empty) = (",1".repeat(625), ",0".repeat(625));
    let input = format!(",id,delta{}{}\n0,7,1{full}{empty}\n", columns("start"), columns("stop"));
    assert!(Scratch::new().pipe(input, "judge reverse").exits(0).out.ends_with(&format!("\n7{empty}\n")));
}
