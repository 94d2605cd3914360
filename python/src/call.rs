//! Calling the library from Python: budgets, Ctrl-C, and errors as exceptions.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use efil::{Budget, Error, Result};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use serde::Serialize;

pyo3::import_exception!(efil._errors, InputError);
pyo3::import_exception!(efil._errors, GaveUp);

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(30);
/// As much as a program's main thread has, which is what the engines are tested on.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default, FromPyObject)]
pub struct Limits {
    threads: Option<usize>,
    timeout: Option<f64>,
    memory: Option<String>,
}

impl Limits {
    fn budget(&self) -> Result<Budget> {
        let mut budget = Budget::default();
        match self.threads {
            Some(0) => return Err(Error::Invalid("threads must be at least 1".into())),
            Some(threads) => budget = budget.with_threads(threads),
            None => {}
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(seconds(timeout)?);
        }
        if let Some(memory) = &self.memory {
            budget = budget.with_memory(Budget::parse_memory(memory)?);
        }
        Ok(budget)
    }

    /// Does `work` on this thread, without the GIL. It must be too short for Ctrl-C to matter.
    pub fn call_briefly<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Budget) -> Result<T> + Send) -> PyResult<T> {
        py.detach(|| work(&self.budget()?)).map_err(raise)
    }

    /// Does `work` on a thread of its own. This one lets go of the GIL, and runs Python's signal handlers.
    pub fn call<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&Budget) -> Result<T> + Send) -> PyResult<T> {
        let budget = &self.budget().map_err(raise)?;
        let (running, ended) = channel::<()>();
        let ended = Mutex::new(ended);
        let is_running = || ended.lock().is_ok_and(|ended| ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout));
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _until_the_end = running;
                work(budget)
            })?;
            let mut signalled = Ok(());
            while py.detach(is_running) {
                signalled = signalled.and_then(|()| py.check_signals()).inspect_err(|_| budget.cancel());
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signalled.and_then(|()| result.map_err(raise))
        })
    }
}

pub fn seconds(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| Error::Invalid(format!("{seconds} is not a number of seconds")))
}

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Invalid(error.to_string()))
}

pub fn raise(error: Error) -> PyErr {
    match &error {
        Error::GaveUp { limit, .. } => {
            GaveUp::new_err((error.to_string(), serde_json::json!(limit).as_str().map(str::to_owned)))
        }
        // With its number, OSError becomes FileNotFoundError and the like.
        Error::Io { file, source, .. } => match source.raw_os_error() {
            Some(number) => PyOSError::new_err((number, source.to_string(), file.clone())),
            None => PyOSError::new_err(error.to_string()),
        },
        _ => InputError::new_err(error.to_string()),
    }
}
