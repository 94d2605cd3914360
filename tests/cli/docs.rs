//! The manual's shell examples work as typed and print what it shows, and its links lead somewhere.
//!
//! `python/tests/test_manual.py` runs the Python examples, and `src/lib.rs` makes a doctest of the Rust one.

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![root().join("README.md"), root().join("CHANGELOG.md")];
    let mut folders = vec![root().join("docs")];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|end| end == "md") {
                pages.push(path);
            }
        }
    }
    pages
}

struct Page {
    /// The lines outside fences.
    prose: Vec<String>,
    /// Each fenced block's language and lines.
    blocks: Vec<(String, Vec<String>)>,
}

impl Page {
    fn read(path: &Path) -> Page {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Page { prose: Vec::new(), blocks: Vec::new() };
        let mut lines = text.lines().map(String::from);
        while let Some(line) = lines.next() {
            match line.strip_prefix("```") {
                Some(language) => {
                    page.blocks.push((language.into(), lines.by_ref().take_while(|line| line != "```").collect()));
                }
                None => page.prose.push(line),
            }
        }
        page
    }

    /// Whether a heading has this anchor, as GitHub makes them.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.iter().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').eq(anchor.chars())
        })
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut anchors = 0;
    for path in pages() {
        let prose = Page::read(&path).prose.join(" ");
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let resolves = target.exists() && (anchor.is_empty() || Page::read(&target).has_anchor(anchor));
            assert!(resolves, "{} links to {link}", path.display());
            anchors += usize::from(!anchor.is_empty());
        }
    }
    assert!(anchors > 0);
}

#[test]
fn every_example_is_of_a_kind_that_a_test_runs() {
    for path in pages() {
        for (language, lines) in Page::read(&path).blocks {
            let is_run = match language.as_str() {
                "sh" | "console" | "python" | "pycon" => true,
                "rust" => path.ends_with("docs/reference/rust.md"),
                _ => false,
            };
            assert!(is_run, "no test runs this in {}:\n{}", path.display(), lines.join("\n"));
        }
    }
}

#[cfg(unix)]
mod shell {
    use std::env;
    use std::path::Path;
    use std::time::Duration;

    use assert_cmd::Command;

    use super::{Page, pages};
    use crate::support::{Ran, Scratch};

    fn bash(script: &str, scratch: &Scratch) -> Ran {
        let binary = Path::new(env!("CARGO_BIN_EXE_efil")).parent().unwrap();
        let mut shell = Command::new("bash");
        // The binary under test stands in for the one that cargo would build.
        shell.args(["-eo", "pipefail", "-c", &script.replace("cargo run --release --", "efil")]);
        shell.env("PATH", format!("{}:{}", binary.display(), env::var("PATH").unwrap())).current_dir(scratch.path(""));
        shell.timeout(Duration::from_secs(300)).output().unwrap().into()
    }

    /// Whether `text` is as `shown`, in which `…` stands for anything.
    fn matches(shown: &str, text: &str) -> bool {
        let Some((start, rest)) = shown.split_once('…') else { return shown == text };
        let Some(text) = text.strip_prefix(start) else { return false };
        (0..=text.len()).filter_map(|skipped| text.get(skipped..)).any(|text| matches(rest, text))
    }

    /// Runs each line that starts with `$`. It must succeed, unless `echo $?` follows to show its exit code.
    fn check_session(lines: &[String], scratch: &Scratch, page: &Path) {
        let mut steps = lines.chunk_by(|_, next| !next.starts_with("$ ")).peekable();
        while let Some([prompt, shown @ ..]) = steps.next() {
            let command = prompt.strip_prefix("$ ").expect("a session starts with a command");
            if command == "cargo test" {
                continue; // That is what runs this.
            }
            let code = steps.next_if(|step| step[0] == "$ echo $?").map_or(0, |step| step[1].parse().unwrap());
            let (notes, shown): (Vec<&str>, Vec<&str>) =
                shown.iter().map(String::as_str).partition(|line| line.starts_with("efil: "));
            let ran = bash(command, scratch);
            let printed: Vec<&str> = ran.out.lines().map(str::trim_end).collect();
            let agrees = ran.code == code
                && matches(&shown.join("\n"), &printed.join("\n"))
                && notes.iter().all(|note| ran.err.lines().any(|line| matches(note, line)));
            assert!(agrees, "{}: `{command}` exits with {}:\n{}{}", page.display(), ran.code, ran.out, ran.err);
        }
    }

    /// A page's blocks share one folder, so a later block may use an earlier one's files.
    #[test]
    fn examples_run_and_print_what_is_shown() {
        let mut blocks = 0;
        for page in pages() {
            let scratch = Scratch::new();
            for (language, lines) in Page::read(&page).blocks {
                match language.as_str() {
                    "console" => check_session(&lines, &scratch, &page),
                    "sh" => {
                        let script = lines.join("\n");
                        let ran = bash(&script, &scratch);
                        assert_eq!(ran.code, 0, "{}:\n{script}\n{}", page.display(), ran.err);
                    }
                    _ => continue,
                }
                blocks += 1;
            }
        }
        assert!(blocks > 0);
    }

    #[test]
    fn only_an_ellipsis_hides_a_difference() {
        assert!(matches("peak 5, …\n██\n…", "peak 5, final 3\n· ·\n██\nend"));
        for (shown, text) in [("79", "790"), ("79", "179"), ("a…c", "abd"), ("a…b…c", "acb"), ("...", "abc")] {
            assert!(!matches(shown, text), "{shown} matches {text}");
        }
    }
}
