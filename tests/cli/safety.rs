//! Nothing is lost to an output, and signals, pipes and limits mean what scripts expect.
#![cfg(target_os = "linux")]

use std::time::Duration;

use assert_cmd::Command;

use crate::support::{Scratch, efil};

/// What a script prints, with the command as `$efil`.
fn shell(script: &str) -> String {
    let scratch = Scratch::new();
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).env("efil", env!("CARGO_BIN_EXE_efil")).current_dir(scratch.path(""));
    let output = bash.timeout(Duration::from_secs(120)).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

#[test]
fn a_redirected_stream_is_added_to_and_not_replaced() {
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/5 5>> log", "log >> log"] {
        let log =
            shell(&format!("echo kept > log; ($efil trace glider --gens 0 --csv {redirection}) >&2; head -3 log"));
        assert_eq!(log, "kept\ngeneration,population\n0,5", "{redirection}");
    }
    let both = shell("$efil trace glider --gens 0 --csv /dev/stdout --json > out; cut -c1-3 out");
    assert_eq!(both, "gen\n0,5\n{\"s");
}

#[test]
fn an_output_may_replace_only_an_input_of_its_own_kind() {
    let scratch = Scratch::new();
    for name in ["in.rle", "in.svg"] {
        scratch.write(name, "3o!");
    }
    std::os::unix::fs::symlink("in.rle", scratch.path("link.csv")).unwrap();
    for line in [
        "trace in.rle --csv ./in.rle",
        "trace in.rle --csv link.csv",
        "trace in.svg --plot in.svg",
        "show in.svg -o in.svg",
    ] {
        scratch.efil(line).refuses("would replace the pattern");
    }
    assert_eq!((scratch.read("in.rle"), scratch.read("in.svg")), ("3o!".into(), "3o!".into()));
    assert_eq!(shell("echo '3o!' > in; $efil trace - --csv in < in; echo $?; cat in"), "2\n3o!");
    scratch.efil("run in.rle --gens 1 -o in.rle").exits(0);
    assert!(scratch.read("in.rle").contains("o$o$o!"));
}

#[test]
fn an_input_is_not_replaced_if_anything_in_it_would_be_lost() {
    let scratch = Scratch::new();
    for (name, text, loss) in [
        ("a.rle", "x = 3, y = 1, rule = LifeHistory\nACA!", "marks"),
        ("a.rle", "3o!\n[[ ZOOM 8 ]]", "text on line 2"),
        ("a.rle", "3o!\n2o$2o!", "second pattern"),
        ("a.rle", "x = 3, y = 2\n3o$\n#C a row\no!", "comments"),
        ("a.txt", "See:\n```\nOOO\n```", "text on line 1"),
        ("a.txt", "#CXRLE Gen=5\n3o!", "generation"),
        ("a.txt", "1 3\nOOO", "size line"),
        ("a.cells", "!Name: a\n.O*O", "marks"),
        ("a.json", r#"{"cells": [[1, 1, 1]], "score": 7}"#, "`score`"),
        ("a.json", r#"[{"x": 1, "y": 2, "colour": "red"}]"#, "other keys"),
        ("a.csv", "My board\n1,1,1", "title"),
        ("a.csv", "4,5\n5,5\n6,5", "coordinates"),
        ("a", "P1 3 1 1 1 1\n", "picture"),
    ] {
        scratch.write(name, text);
        for command in ["run --gens 1", "back", "eden"] {
            scratch.efil(&format!("{command} {name} -o {name}")).refuses(loss);
            assert_eq!(scratch.read(name), text);
        }
    }
    assert_eq!(shell("echo '3o! mine' > a; $efil run - --gens 1 -o a < a; echo $?; cat a"), "2\n3o! mine");
}

#[test]
fn only_a_whole_and_finished_answer_replaces_its_input_and_it_keeps_the_comments() {
    let (scratch, text) = (Scratch::new(), "!Name: Mine\n! By me\n.OO\nOO.\n.O.\n");
    scratch.write("a.cells", text);
    for line in ["back --forced", "back --closest", "eden --shrink"] {
        scratch.efil(&format!("{line} a.cells -o a.cells")).refuses("would replace the pattern");
    }
    assert!(scratch.efil("back a.cells --gens 900 --timeout .3 -o a.cells").exits(3).err.contains("left as it was"));
    assert_eq!(scratch.read("a.cells"), text);
    for line in ["back", "run --gens 1"] {
        scratch.efil(&format!("{line} a.cells -o a.cells")).exits(0);
    }
    assert_eq!(scratch.read("a.cells"), text);
}

#[test]
fn a_proof_replaces_only_an_earlier_proof() {
    let (scratch, line) = (Scratch::new(), "eden 4o$4o$4o$4o! --rule B1/S --proof .");
    for name in ["README.txt", "formula.cnf", "proof.drat"] {
        scratch.write(name, "Mine.");
        scratch.efil(line).refuses("would replace this file");
        assert_eq!(scratch.read(name), "Mine.");
        std::fs::remove_file(scratch.path(name)).unwrap();
    }
    scratch.efil(line).exits(0);
    scratch.efil(line).exits(0);
    scratch.write("README.txt", scratch.read("README.txt") + "My notes.");
    scratch.efil(line).refuses("would replace this file");
}

#[test]
fn an_output_cannot_be_named_twice() {
    efil("trace glider --csv new.svg --plot ./new.svg").refuses("--plot would replace --csv");
    efil("trace glider --csv - --plot -").refuses("cannot share standard output");
    efil("trace glider --plot - --json").refuses("cannot share standard output");
}

#[test]
fn a_dangling_link_stays_and_gains_its_target() {
    let script = "mkdir d; ln -s d/next.rle link.rle; ln -s real.rle d/next.rle; $efil run block --gens 0 -o link.rle";
    assert_eq!(
        shell(&format!("{script}; readlink link.rle d/next.rle; tail -1 d/real.rle")),
        "d/next.rle\nreal.rle\n2o$2o!"
    );
    assert_eq!(shell("ln -s a.rle a.rle; $efil run block --gens 0 -o a.rle; echo $?; readlink a.rle"), "2\na.rle");
}

#[test]
fn a_dash_is_standard_output_in_every_command() {
    for (line, start) in [
        ("run block --gens 0 -o", "2o$2o!"),
        ("back block -o", "rule = B3/S23"),
        ("show block -o", "population 4"),
        ("trace block --plot", "<svg"),
        ("trace block --csv", "generation,population"),
        ("man -o", ".TH efil"),
    ] {
        let scratch = Scratch::new();
        assert!(scratch.efil(&format!("{line} -")).exits(0).out.contains(start), "{line}");
        assert!(!scratch.path("-").exists());
    }
}

#[test]
fn a_write_that_fails_leaves_nothing() {
    assert_eq!(shell("ulimit -f 1; $efil trace acorn --csv out.csv; echo $?; ls -A"), "2");
}

#[test]
fn a_signal_interrupts_unless_it_was_ignored_at_start() {
    // The temporary file shows that the command is under way, with its handlers in place.
    let stop = |start: &str, seconds: u8| {
        shell(&format!(
            "{start} $efil survey --box 6x6 --gens 99 --timeout {seconds} --csv rows --json > out & \
             until [ -e .efil-* -o -s out ]; do sleep .01; done; kill -HUP $!; wait $!; echo $?; grep -o '\"gave_up\":\"[a-z]*' out"
        ))
    };
    assert_eq!(stop("trap '' HUP;", 2), "3\n\"gave_up\":\"time");
    assert_eq!(stop("env --default-signal=HUP", 100), "3\n\"gave_up\":\"interrupted");
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    for (line, code) in [("back '4o$4o$4o$4o!' --rule B1/S --json", "1"), ("trace gosper-glider-gun --max-gens 9", "3")]
    {
        assert_eq!(shell(&format!("exec 3> >(true); wait $!; $efil {line} >&3; echo $?")), code, "{line}");
    }
}

#[test]
fn a_timeout_holds_while_waiting_for_input_or_for_a_reader() {
    let waiting = shell("mkfifo in; $efil run - --gens 1 --timeout .1 --json <> in; echo $?");
    assert_eq!(waiting, "{\"generation\":null,\"population\":null,\"bbox\":null,\"gave_up\":\"time\"}\n3");
    assert_eq!(shell("mkfifo out; $efil trace blinker --gens 1e12 --csv - --timeout .1 1<> out; echo $?"), "3");
}

#[test]
fn little_address_space_means_fewer_threads_or_giving_up() {
    assert_eq!(shell("ulimit -v 500000; $efil count glider --grid torus:6x6 --threads 64"), "129489");
    assert_eq!(shell("ulimit -v 300000; $efil count 'o13$13bo!' --window --memory 9G; echo $?"), "3");
}
