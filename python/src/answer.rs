//! A result on its way to Python.

use efil::Partial;
use pyo3::prelude::*;
use serde::Serialize;

use crate::raised::{Raised, Result};

/// A dict with the keys of the command's JSON, and with that text under `json`. `_results.build` reads it.
#[derive(IntoPyObject)]
pub struct Answer(Py<PyAny>);

impl Answer {
    pub fn of(result: &impl Serialize) -> Result<Answer> {
        let text = serde_json::to_string(result)?;
        Python::attach(|py| Answer(py.import("json")?.call_method1("loads", (&text,))?.unbind()).with("json", text))
    }

    /// The same, with the `GaveUp` to raise under `stopped` if the result is unfinished.
    pub fn partial(result: &(impl Serialize + Partial)) -> Result<Answer> {
        Answer::of(result)?.with("stopped", result.finished().err().map(|error| Raised::from(error).0))
    }

    /// Adds what JSON cannot hold, such as a pattern.
    pub fn with(self, key: &str, value: impl for<'py> IntoPyObject<'py>) -> Result<Answer> {
        Python::attach(|py| self.0.bind(py).set_item(key, value))?;
        Ok(self)
    }
}
