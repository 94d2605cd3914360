//! Running the command in a scratch folder.

use std::path::PathBuf;
use std::process::Output;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `efil` with `line` split at white space.
    pub fn efil(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    /// Like [`Scratch::efil`], with standard input.
    pub fn pipe(&self, input: impl Into<Vec<u8>>, line: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_efil"));
        command.current_dir(self.0.path()).args(line.split_whitespace()).timeout(Duration::from_secs(120));
        command.write_stdin(input).output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
    }
}

/// Runs `efil` in an empty folder.
pub fn efil(line: &str) -> Ran {
    Scratch::new().efil(line)
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }

    /// Asserts a refusal whose message contains `cause`.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        let err = self.exits(2).err;
        assert!(err.contains(cause), "{err}");
    }
}
