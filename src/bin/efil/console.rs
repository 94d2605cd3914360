//! Standard output and error, which a command shares with its progress bar and its watchdog.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use efil::Limit;
use serde_json::Value;

use crate::progress::Bar;

pub static BAR: LazyLock<Option<Bar>> = LazyLock::new(|| io::stderr().is_terminal().then(Bar::new));

static HAS_PRINTED: AtomicBool = AtomicBool::new(false);
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader of standard output has gone, as `head` does once it has its lines.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

pub fn wipe_bar() {
    BAR.iter().for_each(Bar::clear);
}

/// Tells the user something on standard error, with nothing in it that a terminal would obey.
pub fn note(message: impl Display) {
    wipe_bar();
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    let _ = writeln!(io::stderr(), "efil: {text}");
}

/// Prints the JSON of a command that gave up with nothing to show, unless some of an answer is out already.
pub fn print_nulls(keys: &[&str], limit: Limit) {
    if !HAS_PRINTED.load(Relaxed) {
        let mut object: Value = keys.iter().map(|&key| (key, Value::Null)).collect();
        object["gave_up"] = serde_json::json!(limit);
        let _ = writeln!(Output, "{object}");
    }
}

/// Standard output, which first wipes the progress bar if the two share a terminal.
///
/// A closed pipe is no error, so that a finished command keeps its exit code. The watchdog stops one that goes on.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        HAS_PRINTED.store(true, Relaxed);
        if BAR.is_some() && io::stdout().is_terminal() {
            wipe_bar();
        }
        unless_closed(bytes.len(), || io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed((), || io::stdout().flush())
    }
}

fn unless_closed<T>(otherwise: T, write: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    match (!is_closed()).then(write) {
        Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => IS_CLOSED.store(true, Relaxed),
        Some(result) => return result,
        None => {}
    }
    Ok(otherwise)
}
