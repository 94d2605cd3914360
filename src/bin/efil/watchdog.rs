//! The thread that turns signals and a closed pipe into a cancelled budget, and ends a command that overruns.
//!
//! The library keeps to its budget by itself, and then has partial results to show. Ending the process is the last
//! resort, for what cannot look at a budget: a blocked write, one long call into a library, memory that was not foreseen.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use efil::{Budget, Limit, file};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{console, signals};

const TICK: Duration = Duration::from_millis(10);
/// The time that a command has to show what it knows, once it should stop.
const GRACE: Duration = Duration::from_millis(800);
/// The program's code and stacks take much of a cap below this, so no process is ended for using less.
const LEAST_FATAL_MEMORY: u64 = 48 << 20;
const STACK_BYTES: usize = 256 << 10;

/// Set by whichever thread reports the command's end first.
static IS_ENDING: AtomicBool = AtomicBool::new(false);
static WAS_SIGNALLED: AtomicBool = AtomicBool::new(false);
static JSON_KEYS: OnceLock<&[&str]> = OnceLock::new();

/// What a command is held to by force.
#[derive(Default)]
pub struct Limits {
    pub timeout: Option<Duration>,
    pub memory: Option<u64>,
    /// The keys to print as null, under `--json`.
    pub json_keys: Option<&'static [&'static str]>,
}

pub fn start(budget: Budget, limits: Limits) {
    limits.json_keys.map(|keys| JSON_KEYS.set(keys));
    let signal = Arc::new(AtomicBool::new(false));
    let arrived = signal.clone();
    if thread::Builder::new().stack_size(STACK_BYTES).spawn(move || watch(&budget, &limits, &arrived)).is_ok() {
        signals::listen(&signal);
    }
}

/// Whether the budget was cancelled only because nobody reads the output any more.
pub fn is_unwanted() -> bool {
    console::is_closed() && !WAS_SIGNALLED.load(Relaxed)
}

/// Lets the caller report the command's end. It never returns if another thread is ending the process.
pub fn claim_ending() {
    while IS_ENDING.swap(true, Relaxed) {
        thread::park();
    }
}

fn watch(budget: &Budget, limits: &Limits, signal: &AtomicBool) {
    let (start, mut overrun) = (Instant::now(), Duration::ZERO);
    // The rest of the promised 1.25 is for what is taken between two looks.
    let fatal_memory = limits.memory.map(|bytes| bytes.saturating_add(bytes / 7).max(LEAST_FATAL_MEMORY));
    let mut system = fatal_memory.map(|_| System::new());
    loop {
        let tick = Instant::now();
        thread::sleep(TICK);
        if signal.swap(false, Relaxed) {
            if WAS_SIGNALLED.swap(true, Relaxed) {
                exit(130);
            }
            budget.cancel();
        }
        if system.as_mut().and_then(resident_bytes).zip(fatal_memory).is_some_and(|(used, fatal)| used > fatal) {
            give_up(Limit::Memory, "the work needs more than --memory allows");
        }
        if console::is_closed() {
            budget.cancel();
        }
        let is_late = limits.timeout.is_some_and(|timeout| start.elapsed() > timeout);
        if is_late || is_unwanted() {
            // Time spent suspended is none of the grace.
            overrun += tick.elapsed().min(5 * TICK);
        }
        match (overrun > GRACE, is_late) {
            (true, true) => give_up(Limit::Time, "no answer yet"),
            (true, false) if !IS_ENDING.swap(true, Relaxed) => exit(0),
            _ => {}
        }
    }
}

fn resident_bytes(system: &mut System) -> Option<u64> {
    let id = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[id]),
        false,
        ProcessRefreshKind::nothing().without_tasks().with_memory(),
    );
    Some(system.process(id)?.memory())
}

fn give_up(limit: Limit, known: &str) -> ! {
    claim_ending();
    console::note(format_args!("{limit}: {known}"));
    JSON_KEYS.get().inspect(|keys| console::print_nulls(keys, limit));
    exit(3)
}

/// Ends the process from inside a failed allocation. The message needs no memory, and the JSON may find none.
pub extern "C" fn out_of_memory() -> ! {
    thread_local!(static IS_INSIDE: AtomicBool = const { AtomicBool::new(false) });
    if !IS_INSIDE.with(|inside| inside.swap(true, Relaxed)) {
        let _ = io::stderr().write_all(b"efil: gave up on memory: the system refused more, as under ulimit -v\n");
        if !IS_ENDING.swap(true, Relaxed) {
            JSON_KEYS.get().inspect(|keys| console::print_nulls(keys, Limit::Memory));
        } else {
            thread::sleep(GRACE);
        }
    }
    exit(3)
}

fn exit(code: i32) -> ! {
    file::discard_unfinished();
    signal_hook::low_level::exit(code)
}
