//! The shell examples in the README and the manual work as typed.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;

use crate::support::Scratch;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([root.join("README.md")]).collect()
}

/// A page's `sh` blocks share one folder, so a later block may use an earlier one's files.
#[test]
#[cfg(unix)]
fn shell_examples_run() {
    let binary = Path::new(env!("CARGO_BIN_EXE_efil")).parent().unwrap();
    let path = format!("{}:{}", binary.display(), env::var("PATH").unwrap());
    let mut blocks = 0;
    for page in pages() {
        let (text, scratch) = (fs::read_to_string(&page).unwrap(), Scratch::new());
        for block in text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            // The binary under test stands in for the one that cargo would build; other cargo lines cannot nest.
            let script = block.replace("cargo run --release --", "efil");
            let script: Vec<&str> = script.lines().filter(|line| !line.starts_with("cargo ")).collect();
            let mut shell = Command::new("bash");
            shell.args(["-eo", "pipefail", "-c", &script.join("\n")]).env("PATH", &path).current_dir(scratch.path(""));
            let output = shell.timeout(Duration::from_secs(300)).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{}:\n{block}\n{errors}", page.display());
            blocks += 1;
        }
    }
    assert!(blocks > 0);
}

#[test]
fn links_lead_to_files() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            let exists = target.starts_with("https:") || page.with_file_name(target).exists() || target.is_empty();
            assert!(exists, "{} links to {target}", page.display());
        }
    }
}
