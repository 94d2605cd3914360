//! One call from Python: its arguments by name, its budget, and Ctrl-C.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use efil::render::PictureOptions;
use efil::{Budget, file};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::argument::Argument;
use crate::raised::{Result, invalid};

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(30);
/// As much as a program's main thread has, which is what the engines are tested on.
const STACK_BYTES: usize = 8 << 20;
/// The arguments that may name a file.
const FILES: [&str; 6] = ["pattern", "given", "csv", "plot", "map", "sheet"];

/// The `locals()` of a function in the package. Its `timeout` counts from when it is made.
#[pyclass(frozen, module = "efil._native")]
pub struct Call {
    #[pyo3(get)]
    arguments: Py<PyDict>,
    pub budget: Budget,
}

#[pymethods]
impl Call {
    #[new]
    fn new(arguments: &Bound<'_, PyDict>) -> Result<Call> {
        let mut call = Call { arguments: arguments.copy()?.unbind(), budget: Budget::default() };
        match call.get_if_any::<u16>("threads")? {
            Some(0) => return Err(invalid("threads must be at least 1")),
            Some(threads) => call.budget = call.budget.with_threads(threads.into()),
            None => {}
        }
        if let Some(timeout) = call.get_if_any("timeout")? {
            call.budget = call.budget.with_timeout(timeout);
        }
        if let Some(memory) = call.get_if_any::<Py<PyAny>>("memory")? {
            call.budget = call.budget.with_memory(Budget::parse_memory(&memory.to_string())?);
        }
        Ok(call)
    }

    /// The same call, under the same deadline, with some arguments changed.
    #[pyo3(signature = (**changes))]
    fn replace(&self, py: Python<'_>, changes: Option<&Bound<'_, PyDict>>) -> PyResult<Call> {
        let arguments = self.arguments.bind(py).copy()?;
        changes.iter().try_for_each(|changes| arguments.update(changes.as_mapping()))?;
        Ok(Call { arguments: arguments.unbind(), budget: self.budget.clone() })
    }
}

impl Call {
    pub fn get<T: Argument>(&self, name: &str) -> Result<T> {
        Python::attach(|py| T::read(&self.arguments.bind(py).as_any().get_item(name)?, name))
    }

    /// An argument that not every function has.
    pub fn get_if_any<T: Argument>(&self, name: &str) -> Result<Option<T>> {
        Python::attach(|py| {
            self.arguments.bind(py).get_item(name)?.map_or(Ok(None), |value| Option::read(&value, name))
        })
    }

    /// How a picture looks, by those of the arguments `colors`, `size`, `fps`, `grid_lines` and `greyed` that the function has.
    pub fn style(&self) -> Result<PictureOptions> {
        let mut options = PictureOptions::default();
        options.colors = self.get_if_any("colors")?.unwrap_or_default();
        options.size = self.get_if_any("size")?.unwrap_or(options.size);
        options.fps = self.get_if_any("fps")?;
        options.greyed = self.get_if_any("greyed")?;
        options.grid_lines = self.get_if_any("grid_lines")?.unwrap_or(true);
        Ok(options.check().map(|()| options)?)
    }

    /// A file to write. Fails if another argument names it too.
    pub fn output(&self, name: &str) -> Result<Option<PathBuf>> {
        let Some(path) = self.get::<Option<PathBuf>>(name)? else { return Ok(None) };
        let names_it = |other: &&str| {
            *other != name && matches!(self.get_if_any::<PathBuf>(other), Ok(Some(file)) if file::is_same(&path, &file))
        };
        match FILES.into_iter().find(names_it) {
            Some(other) => Err(invalid(format!("{}: {name} would replace {other}; name another file", path.display()))),
            None => Ok(Some(path)),
        }
    }

    /// Does `work` on this thread, without the GIL. It must be too short for Ctrl-C to matter.
    pub fn run_briefly<T: Send>(&self, work: impl FnOnce(&Budget) -> efil::Result<T> + Send) -> Result<T> {
        Ok(Python::attach(|py| py.detach(|| work(&self.budget)))?)
    }

    /// Does `work` on a thread of its own. This one lets go of the GIL, and runs Python's signal handlers and the
    /// call's `poll`, if it has one. An exception from either stops the work.
    pub fn run<T: Send>(&self, work: impl FnOnce(&Budget) -> efil::Result<T> + Send) -> Result<T> {
        let (mut work, mut result) = (Some(work), None);
        self.watch(&mut || result = work.take().map(|work| work(&self.budget)))?;
        Ok(result.expect("the work was done")?)
    }

    /// The part of [`Call::run`] that is compiled only once.
    fn watch(&self, work: &mut (dyn FnMut() + Send)) -> PyResult<()> {
        let (budget, poll) = (&self.budget, self.get_if_any::<Py<PyAny>>("poll")?);
        let (running, ended) = channel::<()>();
        let ended = Mutex::new(ended);
        let is_running = || ended.lock().is_ok_and(|ended| ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout));
        let look =
            |py: Python<'_>| py.check_signals().and_then(|()| poll.iter().try_for_each(|f| f.call0(py).map(drop)));
        thread::scope(|scope| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _until_the_end = running;
                work()
            });
            let (worker, mut outcome) = (worker?, Ok(()));
            Python::attach(|py| {
                while py.detach(is_running) {
                    if outcome.is_ok() {
                        outcome = look(py).inspect_err(|_| budget.cancel());
                    }
                }
            });
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome
        })
    }
}
