//! The files in `tests/files` and `tests/inputs`, which are saved as people really save them.

use std::path::PathBuf;

use super::*;
use crate::reference;

pub(super) const FOLDERS: [&str; 2] = ["files", "inputs"];

pub(super) fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

#[test]
fn each_sample_gives_its_populations_or_names_its_fault() {
    let table = std::fs::read_to_string(folder("files").join("expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, outcome, start, end, shows] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        match (outcome, try_read(std::fs::read(folder("files").join(file)).unwrap())) {
            ("ok", Ok(pattern)) => {
                let populations = [&pattern, &reference::run(&pattern, 100)].map(|p| p.population().to_string());
                assert_eq!(populations, [start, end], "{file}");
            }
            ("error", Err(error @ Error::Input { .. })) => {
                let cause = shows.split(':').next().unwrap().to_lowercase();
                assert!(error.to_string().to_lowercase().contains(&cause), "{file}: {error}");
            }
            (_, result) => panic!("{file}: {result:?}"),
        }
    }
}

#[test]
fn each_programmer_s_board_gives_its_population_or_names_its_doubt() {
    let doubts = [("coords-10-11.txt", "format"), ("O-dead-X-live.cells", "format"), ("xlife-blocks.life", "Xlife")];
    let table = std::fs::read_to_string(folder("inputs").join("expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, _, generations, population] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let bytes = std::fs::read(folder("inputs").join(file)).unwrap();
        if let Some((_, cause)) = doubts.iter().find(|(name, _)| *name == file) {
            refuses(bytes, cause);
            continue;
        }
        let pattern = try_read(bytes).unwrap_or_else(|error| panic!("{file}: {error}"));
        assert_eq!(
            reference::run(&pattern, generations.parse().unwrap()).population().to_string(),
            population,
            "{file}"
        );
    }
}
