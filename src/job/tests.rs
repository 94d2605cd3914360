use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::*;
use crate::backward::{CountOptions, count};
use crate::forward::{Seeds, SurveyOptions, survey};
use crate::{Budget, Error, Grid, Merge, Merged, Pattern, Result};

#[derive(Serialize, Deserialize)]
struct Riddle(u32);

impl Parameters for Riddle {
    const COMMAND: &'static str = "riddle";
    const CHECKPOINT_VERSION: u32 = 1;

    fn difference(&self, other: &Self) -> Option<&'static str> {
        (self.0 != other.0).then_some("the number")
    }
}

#[derive(Serialize, Deserialize)]
struct LaterRiddle(u32);

impl Parameters for LaterRiddle {
    const COMMAND: &'static str = "riddle";
    const CHECKPOINT_VERSION: u32 = 2;

    fn difference(&self, _: &Self) -> Option<&'static str> {
        None
    }
}

fn open(folder: &Path, question: impl Parameters) -> Checkpoint {
    Checkpoint::open(Some(folder), question, Shard::WHOLE, &Budget::default()).unwrap()
}

/// Other bytes, made as disks, transfers and editors make them.
fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    const WORDS: [&str; 8] = ["null", "18446744073709551615", "-1", "0", "\"", "[", "1e999", "4294967295"];
    let mut changed = bytes.to_vec();
    while changed == bytes {
        let at = random.usize(..bytes.len());
        let end = bytes.len().min(at + random.usize(1..20));
        let number = at..at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        match random.u8(..7) {
            0 => changed[at] ^= 1 << random.u8(..8),
            1 => changed.truncate(at),
            2 => drop(changed.drain(at..end)),
            3 => changed[at..end].fill(0),
            4 => drop(changed.splice(at..at, bytes[at..end].iter().copied())),
            _ if number.is_empty() => {}
            5 => changed[at] = random.u8(b'0'..=b'9'),
            _ => drop(changed.splice(number, WORDS[random.usize(..WORDS.len())].bytes())),
        }
    }
    changed
}

#[test]
fn pieces_are_taken_in_order_until_one_fails() {
    for threads in [1, 3] {
        let (budget, mut taken) = (Budget::default().with_threads(threads), Vec::new());
        let work = |piece| if piece == 2000 { Err(Error::invalid("the end")) } else { Ok(piece * 2) };
        let take = |piece, double| {
            taken.push((piece, double));
            Ok(())
        };
        assert_eq!(in_order(5000, &budget, |_| work, take).unwrap_err().to_string(), "the end");
        assert!(taken.into_iter().eq((0..2000).map(|piece| (piece, piece * 2))));
    }
}

#[test]
fn shards_deal_each_unit_once() {
    for (units, count) in [(0, 1), (2, 5), (17, 4)] {
        let shards = (1..=count).map(|number| Shard::new(number, count).unwrap());
        let dealt = shards.flat_map(|shard| (0..shard.share(units)).map(move |nth| (shard.unit(nth), shard)));
        let mut dealt: Vec<_> = dealt.filter(|&(unit, shard)| shard.owns(unit)).map(|(unit, _)| unit).collect();
        dealt.sort_unstable();
        assert!(dealt.into_iter().eq(0..units));
    }
}

#[test]
fn a_state_opens_only_whole_and_for_its_question_and_version() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    let checkpoint = open(folder.path(), Riddle(7));
    checkpoint.save_with("half", &[12345, 678], |sink| sink.write_all(b"raw\nbytes")).unwrap();
    assert_eq!(checkpoint.load("half").unwrap(), Some([12345, 678]));
    assert!(open(folder.path(), Riddle(8)).load::<[u32; 2]>("half").unwrap_err().to_string().contains("the number"));
    let later = open(folder.path(), LaterRiddle(7)).load::<[u32; 2]>("half");
    assert!(later.unwrap_err().to_string().contains("has version 1"));

    let path = folder.path().join("riddle-half-1-of-1.checkpoint");
    let saved = fs::read(&path).unwrap();
    for _ in 0..1000 {
        fs::write(&path, mutated(&saved, &mut random)).unwrap();
        let error = checkpoint.load::<[u32; 2]>("half").unwrap_err().to_string();
        assert!(error.contains("riddle-half-1-of-1.checkpoint: this checkpoint is damaged"), "{error}");
    }
}

#[test]
fn rows_resume_at_their_mark_unless_they_changed() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(2));
    let (checkpoint, kept) = (open(folder.path(), Riddle(7)), b"1,22,333\n4444,5,66\n");
    let mut rows = checkpoint.rows().unwrap().unwrap();
    rows.append(kept).unwrap();
    let mark = rows.mark().unwrap();
    rows.append(b"torn").unwrap();
    assert!(checkpoint.rows().is_err_and(|error| error.to_string().contains("another run")));
    drop(rows);
    let resumed = || -> Result<Vec<u8>> {
        let (mut rows, mut all) = (checkpoint.rows()?.unwrap(), Vec::new());
        rows.resume(mark, &Budget::default())?;
        rows.copy_to(&mut all).map(|()| all)
    };
    assert_eq!(resumed().unwrap(), kept);
    for changed in (0..300).map(|_| mutated(kept, &mut random)).filter(|changed| !changed.starts_with(kept)) {
        fs::write(folder.path().join("riddle-1-of-1.csv"), changed).unwrap();
        assert!(resumed().unwrap_err().to_string().contains("riddle-1-of-1.csv: this checkpoint is damaged"));
    }
}

#[test]
fn the_checksum_of_a_result_never_changes() {
    let plain = json!({"a": [1, "x"], "b": {"c": true}});
    // The SHA-256 of `{"a":[,1,"x"]"b":{"c":true}}`.
    assert_eq!(checksum::of_result(&plain), "cb9b293bf9e958bc");
    let padded = json!({"z": null, "a": [1, "x"], "b": {"c": true, "d": null}, "checksum": "any"});
    assert_eq!(checksum::of_result(&padded), checksum::of_result(&plain));
}

fn soups() -> (Seeds, SurveyOptions) {
    let seeds = Seeds::Soups { count: 40, width: 5, height: 4, seed: "é".into(), density: 0.1 + 0.2 };
    (seeds, SurveyOptions { max_generations: Some(90), top: 2, ..Default::default() })
}

/// The two shards of a count, and of a survey.
fn shards() -> [[Vec<u8>; 2]; 2] {
    let torus = Pattern::from_fn(4, 4, |_, _| Some(false)).unwrap().with_grid(Grid::torus(4, 4).unwrap()).unwrap();
    let (halves, budget) = ([1, 2].map(|number| Shard::new(number, 2).ok()), Budget::default());
    let counted = |shard| count(&torus, &CountOptions { shard, by_population: true, ..Default::default() }, &budget);
    let surveyed = |shard| survey(&soups().0, &SurveyOptions { shard, ..soups().1 }, &budget);
    [
        halves.map(|shard| serde_json::to_vec(&counted(shard).unwrap()).unwrap()),
        halves.map(|shard| serde_json::to_vec(&surveyed(shard).unwrap()).unwrap()),
    ]
}

fn merged(files: [&[u8]; 2]) -> Result<Merged> {
    let mut merge = Merge::default();
    files.into_iter().try_for_each(|file| merge.add(&String::from_utf8_lossy(file)))?;
    merge.finish(&Budget::default())
}

#[test]
fn a_mutated_shard_is_refused_or_means_the_same() {
    let mut random = Rng::with_seed(3);
    for [first, second] in shards() {
        let whole = merged([&first, &second]).unwrap();
        let outcomes = (0..1500).map(|_| merged([&first, &mutated(&second, &mut random)]));
        assert!(outcomes.filter_map(Result::ok).all(|merged| merged == whole));
    }
}

#[test]
fn a_shard_may_be_laid_out_anew() {
    for [first, second] in shards() {
        let mut object: serde_json::Value = serde_json::from_slice(&second).unwrap();
        object.sort_all_objects();
        let text = format!("\u{feff}{object:#}\n").replace('\n', "\r\n");
        assert_eq!(merged([&first, text.as_bytes()]).unwrap(), merged([&first, &second]).unwrap());
    }
}

/// Without a checksum a change cannot always be noticed, but it must end in an answer or an error.
#[test]
fn mutated_files_of_the_first_version_cause_no_panic() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(4));
    let unchecked = |json: &[u8]| String::from_utf8_lossy(json).replace("\"checksum\"", "\"ignored\"").into_bytes();
    for [first, second] in shards().map(|halves| halves.map(|json| unchecked(&json))) {
        assert!(merged([&first, &second]).is_ok());
        let refused = (0..1000).filter(|_| merged([&mutated(&first, &mut random), &second]).is_err()).count();
        assert!(refused > 500);
    }
    let (budget, (seeds, options)) = (Budget::default().with_threads(1), soups());
    let whole = survey(&seeds, &options, &budget).unwrap();
    let state = json!({"done": 40, "row_bytes": 0, "result": whole}).to_string().into_bytes();
    let options = SurveyOptions { checkpoint: Some(folder.path().into()), ..options };
    let resumed = |state: &[u8]| {
        let _ = fs::remove_file(folder.path().join("survey-state-1-of-1.checkpoint"));
        fs::write(folder.path().join("survey-1-of-1.json"), state).unwrap();
        survey(&seeds, &options, &budget)
    };
    assert_eq!(resumed(&state).unwrap(), whole);
    assert!((0..150).filter(|_| resumed(&mutated(&state, &mut random)).is_err()).count() > 75);
}
