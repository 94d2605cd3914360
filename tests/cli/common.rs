//! What every command shares.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{Scratch, efil};

const COMMANDS: [&str; 10] = ["run", "trace", "survey", "count", "back", "eden", "merge", "judge", "show", "view"];

#[test]
fn no_arguments_shows_examples() {
    assert!(efil("").exits(0).out.contains("efil count glider --grid torus:6x6"));
}

#[test]
fn completions_and_man_pages_cover_every_command() {
    let (script, scratch) = (efil("completions bash").exits(0).out, Scratch::new());
    assert!(efil("man").exits(0).out.contains(".TH efil"));
    scratch.efil("man -o pages").exits(0);
    for command in COMMANDS {
        assert!(script.contains(command) && scratch.read(&format!("pages/efil-{command}.1")).contains("timeout"));
    }
}

#[test]
fn bad_common_flags_are_named() {
    for flag in ["--threads=0", "--timeout=soon", "--timeout=-1", "--memory=lots", "--grid=donut", "--rule=B9/S"] {
        efil(&format!("run glider --gens 1 {flag}")).refuses(flag.split('=').nth(1).unwrap());
    }
}

#[test]
fn giving_up_keeps_the_keys_of_an_answer() {
    let keys = |ran: crate::support::Ran| {
        let mut keys: Vec<String> = ran.json().as_object().unwrap().keys().cloned().collect();
        keys.sort();
        keys
    };
    for line in [
        "run acorn --gens 5000",
        "trace acorn",
        "survey --box 3x3 --gens 9",
        "count glider --grid torus:6x6",
        "back glider",
        "eden glider",
    ] {
        let stopped = efil(&format!("{line} --json --timeout 0")).exits(3);
        assert_eq!(stopped.json()["gave_up"], "time", "{line}");
        assert_eq!(keys(stopped), keys(efil(&format!("{line} --json")).exits(0)), "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in
        ["trace blinker --gens 1e12 --csv -", "back block --margin 3 --all", "survey --box 5x5 --gens 9 --csv -"]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_efil"));
        let mut child = command.args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
}

#[test]
fn every_reader_refuses_an_input_past_the_size_limit() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("vast")).unwrap().set_len((1 << 30) + 1).unwrap();
    for command in ["trace", "merge", "judge ancestors", "judge peak", "judge reverse"] {
        scratch.efil(&format!("{command} vast")).refuses("vast: the input is larger than the limit");
    }
}

#[test]
fn a_destination_is_checked_before_the_work() {
    for line in ["run acorn --gens 9 -o", "show acorn -o", "back acorn -o", "trace acorn --plot"] {
        efil(&format!("{line} missing/out.svg")).refuses("folder does not exist");
    }
}

#[test]
fn a_failed_run_leaves_the_output_file_alone() {
    let scratch = Scratch::new();
    scratch.write("kept.rle", "precious");
    scratch.efil("run gosper-glider-gun --gens 1e30 -o kept.rle").exits(3);
    assert_eq!(scratch.read("kept.rle"), "precious");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn an_output_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    scratch.write("real.rle", "");
    std::fs::set_permissions(scratch.path("real.rle"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.rle", scratch.path("link.rle")).unwrap();
    scratch.efil("run block --gens 1 -o link.rle").exits(0);
    assert!(scratch.path("link.rle").is_symlink() && scratch.read("real.rle").contains("2o$2o!"));
    assert_eq!(scratch.path("real.rle").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
