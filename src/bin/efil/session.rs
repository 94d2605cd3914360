//! What every command shares: the common flags, the budget, standard output and the exit code.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::ArgMatches;
use efil::format::Symbols;
use efil::{Budget, Error, Limit, Result};
use serde::Serialize;
use serde_json::Value;

use crate::console::{self, Output};
use crate::{destinations, numbers, watchdog};

/// For when there is no terminal to ask.
const PIPED_SIZE: (u16, u16) = (120, 60);

#[derive(Clone, clap::Args)]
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
    /// Print patterns as plain grids in these two symbols, dead and then live, such as '.#'
    #[arg(long, global = true, value_name = "PAIR", conflicts_with = "json", allow_hyphen_values = true)]
    pub symbols: Option<Symbols>,
    /// Work on this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    threads: Option<u16>,
    /// Give up after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stay within this much memory, such as 100M [default: half of what is allowed]
    #[arg(long, global = true, value_name = "SIZE", value_parser = Budget::parse_memory)]
    memory: Option<u64>,
}

impl Common {
    /// A new budget, whose time starts now.
    pub fn budget(&self) -> Budget {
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

fn threads(text: &str) -> Result<u16, &'static str> {
    numbers::positive(text).and_then(|count| if count <= 1024 { Ok(count) } else { Err("the most is 1024") })
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 30 or 0.5")
}

/// How a command that printed its result ended.
pub enum Outcome {
    Answered,
    /// A search proved that there is none.
    None,
}

/// A command's `main`.
type Main<Args> = fn(Args, &Session) -> Result<Outcome>;

pub struct Session {
    pub flags: Common,
    pub budget: Budget,
    arguments: ArgMatches,
}

impl Session {
    pub fn new(flags: Common, arguments: ArgMatches) -> Session {
        let mut budget = flags.budget();
        if let Some(bar) = &*console::BAR {
            budget = budget.with_progress(|progress| bar.show(progress));
        }
        Session { flags, budget, arguments }
    }

    /// Runs a command that answers and ends. If it gives up before printing, its JSON `keys` are printed as null.
    pub fn answer<Args>(&self, main: Main<Args>, args: Args, keys: &'static [&'static str]) -> ExitCode {
        // Saving a large checkpoint can outlast the grace, and is what the time was spent for.
        let timeout = self.flags.timeout.filter(|_| destinations::named(&self.arguments, "checkpoint").is_none());
        let limits =
            watchdog::Limits { timeout, memory: self.flags.memory, json_keys: self.flags.json.then_some(keys) };
        watchdog::start(self.budget.clone(), limits);
        self.finish(destinations::keep_apart(&self.arguments, self.flags.json).and_then(|()| main(args, self)), keys)
    }

    /// Runs a command that stays open, in which the limits bind each job and not the whole.
    pub fn attend<Args>(&self, main: Main<Args>, args: Args) -> ExitCode {
        watchdog::start(self.budget.clone(), watchdog::Limits::default());
        self.finish(main(args, self), &[])
    }

    /// A budget for one background job, with its own deadline and cancellation and no progress bar.
    pub fn fresh_budget(&self) -> Budget {
        self.flags.budget()
    }

    /// Whether a person is reading standard output, so that pictures may join the result.
    pub fn is_watched(&self) -> bool {
        !self.flags.json && io::stdout().is_terminal()
    }

    /// The columns and rows to draw in.
    pub fn screen(&self) -> (u16, u16) {
        let terminal = self.is_watched().then(crossterm::terminal::size).and_then(Result::ok);
        terminal.filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or(PIPED_SIZE)
    }

    /// Whether standard output may be coloured.
    pub fn has_colour(&self) -> bool {
        self.is_watched() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    /// Standard output, buffered, and clear of the progress bar. Flush it to learn of a failed write.
    pub fn output(&self) -> BufWriter<Output> {
        BufWriter::new(Output)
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
        console::note(message);
    }

    fn finish(&self, result: Result<Outcome>, keys: &[&str]) -> ExitCode {
        watchdog::claim_ending();
        console::wipe_bar();
        ExitCode::from(match result {
            Ok(Outcome::Answered) => 0,
            Ok(Outcome::None) => 1,
            Err(Error::GaveUp { limit: Limit::Interrupted, .. }) if watchdog::is_unwanted() => 0,
            Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => 0,
            Err(error) => {
                self.note(&error);
                let Some(limit) = error.limit() else { return ExitCode::from(2) };
                if self.flags.json {
                    console::print_nulls(keys, limit);
                }
                3
            }
        })
    }
}
