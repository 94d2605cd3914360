//! What every command shares: the common flags, the budget, standard output and the exit code.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use efil::{Budget, Error, Limit, Result};
use serde::Serialize;
use serde_json::Value;

use crate::progress::Bar;

/// Set while the program may be waiting for typed input, where nothing would notice a cancelled budget.
static READING: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Use this rule, not the file's: B36/S23, HighLife, B2n3/S23-q, MAP...
    #[arg(long, global = true)]
    pub rule: Option<String>,
    /// plane, torus[:WxH], walled[:WxH], or Golly's notation such as K30*,20; with no size, the pattern's box
    #[arg(long, global = true)]
    pub grid: Option<String>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// Work on this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Give up after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stay within this much memory, such as 100M [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = Budget::parse_memory)]
    memory: Option<u64>,
}

impl Common {
    fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads.into());
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        if let Some(bytes) = self.memory {
            budget = budget.with_memory(bytes);
        }
        budget
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 30 or 0.5")
}

/// How a command that printed its result ended.
pub enum Outcome {
    Answered,
    /// `back` proved that there is no ancestor.
    None,
    /// What was printed is only what is known so far, as the text explains.
    GaveUp(Limit, String),
}

pub struct Session {
    pub flags: Common,
    pub budget: Budget,
    bar: Option<Arc<Bar>>,
}

impl Session {
    pub fn new(flags: Common) -> Session {
        let mut budget = flags.budget();
        let bar = io::stderr().is_terminal().then(|| Arc::new(Bar::new()));
        if let Some(bar) = bar.clone() {
            budget = budget.with_progress(move |progress| bar.show(progress));
        }
        let handle = budget.clone();
        // Without the handler Ctrl-C still stops the program, only less gracefully.
        let _ = ctrlc::set_handler(move || {
            if handle.is_cancelled() || READING.load(Ordering::Relaxed) {
                std::process::exit(130);
            }
            handle.cancel();
        });
        Session { flags, budget, bar }
    }

    /// A budget for one background job, with its own deadline and cancellation and no progress bar.
    pub fn fresh_budget(&self) -> Budget {
        self.flags.budget()
    }

    /// Does `read`, which may wait for typed input.
    pub fn reading<T>(&self, read: impl FnOnce() -> T) -> T {
        READING.store(true, Ordering::Relaxed);
        let result = read();
        READING.store(false, Ordering::Relaxed);
        result
    }

    /// Whether a person is reading standard output, so that pictures may join the result.
    pub fn is_watched(&self) -> bool {
        !self.flags.json && io::stdout().is_terminal()
    }

    /// Whether standard output may be coloured.
    pub fn has_colour(&self) -> bool {
        self.is_watched() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// Standard output, buffered, and clear of the progress bar. Flush it to learn of a failed write.
    pub fn output(&self) -> BufWriter<Output> {
        BufWriter::new(Output { bar: self.bar.clone() })
    }

    /// Prints a line of the result.
    pub fn print(&self, line: impl std::fmt::Display) -> Result<()> {
        let mut output = self.output();
        writeln!(output, "{line}")?;
        Ok(output.flush()?)
    }

    /// Prints the result as one JSON object, with a null `gave_up` unless it has its own.
    pub fn print_json(&self, result: &impl Serialize) -> Result<()> {
        let mut object = serde_json::to_value(result).map_err(|error| Error::Invalid(error.to_string()))?;
        if let Value::Object(keys) = &mut object {
            keys.entry("gave_up").or_insert(Value::Null);
        }
        self.print(object)
    }

    /// Tells the user something on standard error, with nothing in it that a terminal would obey.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.bar.iter().for_each(|bar| bar.clear());
        let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        let _ = writeln!(io::stderr(), "efil: {text}");
    }

    /// Reports how a command ended. If it gave up before printing, its JSON `keys` are printed as null.
    pub fn finish(&self, result: Result<Outcome>, keys: &[&str]) -> ExitCode {
        self.bar.iter().for_each(|bar| bar.clear());
        ExitCode::from(match result {
            Ok(Outcome::Answered) => 0,
            Ok(Outcome::None) => 1,
            Ok(Outcome::GaveUp(limit, known)) => {
                self.note(format_args!("{limit}: {known}"));
                3
            }
            Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => 0,
            Err(error) => {
                self.note(&error);
                let Some(limit) = error.limit() else { return ExitCode::from(2) };
                if self.flags.json {
                    let mut object: Value = keys.iter().map(|&key| (key, Value::Null)).collect();
                    object["gave_up"] = serde_json::json!(limit);
                    let _ = self.print(object);
                }
                3
            }
        })
    }
}

/// Standard output, which first wipes the progress bar if the two share a terminal.
pub struct Output {
    bar: Option<Arc<Bar>>,
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bar.iter().filter(|_| io::stdout().is_terminal()).for_each(|bar| bar.clear());
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
