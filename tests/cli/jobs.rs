//! Long jobs: killed, resumed and damaged, and as the first release stored them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use efil::BigUint;
use fastrand::Rng;

use crate::support::Scratch;

/// One for each kind of saved state.
const JOBS: [&str; 6] = [
    "atlas --grid walled:5x4",
    "survey --soups 600 --seed kill --gens 150 --csv rows.csv",
    "count glider --grid torus:6x9",
    "count glider --grid walled:6x300",
    "count glider --grid K3*,400",
    "count glider --grid K5*,5 --memory 8M",
];

fn kill_after(delay: Duration, line: &str, scratch: &Scratch) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_efil"));
    command.args(line.split(' ')).current_dir(scratch.path("")).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

fn restore(folder: &Path, files: &[(PathBuf, Vec<u8>)]) {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir(folder).unwrap();
    for (path, bytes) in files {
        fs::write(folder.join(path.file_name().unwrap()), bytes).unwrap();
    }
}

#[test]
fn each_kind_of_job_survives_kills_and_refuses_damage() {
    let mut random = Rng::with_seed(1);
    for job in JOBS {
        let scratch = Scratch::new();
        let (folder, resumable) = (scratch.path("saved"), format!("{job} --json --threads 1 --checkpoint saved"));
        let result = |out: String| (out, fs::read(scratch.path("rows.csv")).ok());
        let whole = result(scratch.efil(&format!("{job} --json")).exits(0).out);
        for _ in 0..2 {
            scratch.efil(&format!("{resumable} --timeout 0.0{}", random.u8(10..30)));
            kill_after(Duration::from_millis(random.u64(..20)), &resumable, &scratch);
        }
        let (saved, mut refusals) = (files_in(&folder), 0);
        for (path, bytes) in saved.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            let (mut changed, at) = (bytes.clone(), random.usize(..bytes.len()));
            if random.bool() {
                changed[at] ^= 1 << random.u8(..8)
            } else {
                changed.truncate(at)
            }
            fs::write(path, changed).unwrap();
            let ran = scratch.efil(&resumable);
            // What a kill left half written is never read.
            if ran.code == 0 {
                assert!(result(ran.out) == whole, "{job}: {path:?}");
            } else {
                ran.refuses(&format!("{}: this checkpoint is damaged", path.file_name().unwrap().display()));
                refusals += 1;
            }
            restore(&folder, &saved);
        }
        assert!(refusals > 0, "{job}");
        assert!(result(scratch.efil(&resumable).exits(0).out) == whole, "{job}");
    }
}

#[test]
fn a_damaged_shard_is_named() {
    let scratch = Scratch::new();
    for (job, key) in [("count glider --grid torus:5x5", "\"count\":\""), ("survey --box 3x3 --gens 9", "\"extinct\":")]
    {
        let shard = |number| scratch.efil(&format!("{job} --shard {number}/2 --json")).exits(0).out;
        scratch.write(
            "1.json",
            format!("\u{feff}{}", shard(1)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        scratch.write("2.json", shard(2));
        assert_eq!(scratch.efil("merge 1.json 2.json").exits(0).out, scratch.efil(job).out);
        scratch.write("2.json", shard(2).replace(key, &format!("{key}1")));
        scratch.efil("merge 1.json 2.json").refuses("2.json: shard 2/2 is damaged");
    }
}

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

fn resume_released(name: &str, job: &str) -> serde_json::Value {
    let scratch = Scratch::new();
    restore(&scratch.path("saved"), &files_in(&released(name)));
    scratch.efil(&format!("{job} --checkpoint saved --json")).exits(0).json()
}

#[test]
fn a_released_checkpoint_of_a_torus_resumes() {
    assert_eq!(resume_released("count-torus", "count glider --grid torus:8x8")["count"], "726966057518");
}

#[test]
fn a_released_checkpoint_of_a_walled_grid_resumes() {
    let found = resume_released("count-walled", "count b! --grid walled:6x3000");
    let count: BigUint = found["count"].as_str().unwrap().parse().unwrap();
    assert_eq!(count % ((1u64 << 61) - 1), 1404812796162567047u64.into());
}

#[test]
fn a_released_checkpoint_of_a_survey_resumes() {
    let found = resume_released("survey-soups", "survey --soups 20000 --seed kept --top 3");
    assert_eq!(found["total_final_population"], 1959566);
    assert_eq!([0, 1, 2].map(|place| &found["top"][place]["index"]), [1459, 18423, 11630]);
}

#[test]
fn released_shards_merge_with_new_ones() {
    let scratch = Scratch::new();
    for (name, job) in [("count", "count glider --grid torus:7x7"), ("survey", "survey --box 4x4 --gens 100")] {
        scratch.write("old.json", fs::read(released(&format!("{name}-1-of-2.json"))).unwrap());
        scratch.write("new.json", scratch.efil(&format!("{job} --shard 2/2 --json")).exits(0).out);
        assert_eq!(scratch.efil("merge old.json new.json").exits(0).out, scratch.efil(job).out);
    }
}
