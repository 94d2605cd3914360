//! The files in `tests/files`, which are saved as people really save them.

use std::path::PathBuf;

use super::*;
use crate::reference;

pub(super) fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files")
}

#[test]
fn each_sample_gives_its_populations_or_names_its_fault() {
    let table = std::fs::read_to_string(folder().join("expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [file, outcome, start, end, shows] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        match (outcome, try_read(std::fs::read(folder().join(file)).unwrap())) {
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
