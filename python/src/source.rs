//! The patterns among a call's arguments.

use std::path::PathBuf;

use efil::Pattern;
use efil::format::{self, Input, ReadOptions};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::Call;
use crate::pattern::{NativePattern, Wrapped};
use crate::raised::{Result, invalid, warn};

#[derive(FromPyObject)]
enum Source<'py> {
    Pattern { _native: Bound<'py, NativePattern> },
    Text(String),
    Contents(Bound<'py, PyBytes>),
    Path(PathBuf),
    Array(Bound<'py, PyAny>),
}

impl Call {
    /// The argument `pattern`, under `rule` and `grid`.
    pub fn pattern(&self) -> Result<Pattern> {
        self.read("pattern", &self.setting()?)
    }

    /// The same for a backward question. `step` takes a bare array for a torus and `run` for part of the plane, so
    /// here the caller must say which it is.
    pub fn target(&self) -> Result<Pattern> {
        let setting = self.setting()?;
        let names_grid = setting.grid.is_some() || setting.rule.as_ref().is_some_and(|rule| rule.contains(':'));
        let has_scope = self.get_if_any("window")? == Some(true) || self.get_if_any::<u32>("margin")?.is_some();
        let pattern = self.read("pattern", &setting)?;
        if !names_grid && !has_scope && self.with_source("pattern", |source| Ok(matches!(source, Source::Array(_))))? {
            return Err(invalid(
                "an array does not say what lies beyond its edges, so give grid=\"torus\" (as in `step`), \
                 grid=\"walled\" (all dead) or grid=\"plane\" (as in `run`)",
            ));
        }
        Ok(pattern)
    }

    /// The argument `given`.
    pub fn given(&self) -> Result<Option<Pattern>> {
        self.get::<Option<Py<PyAny>>>("given")?.map(|_| self.read("given", &ReadOptions::given())).transpose()
    }

    /// `pattern` under the call's `rule` and `grid`.
    pub fn overriding(&self, pattern: Pattern) -> Result<Pattern> {
        let ReadOptions { rule, grid, .. } = self.setting()?;
        Ok(pattern.with_overrides(rule.as_deref(), grid.as_deref())?)
    }

    /// Options that have only the call's `rule` and `grid`.
    pub fn setting(&self) -> Result<ReadOptions> {
        let mut options = ReadOptions::default();
        (options.rule, options.grid) = (self.get("rule")?, self.get("grid")?);
        Ok(options)
    }

    pub fn read(&self, name: &str, options: &ReadOptions) -> Result<Pattern> {
        let open = |input: Input<'_>| {
            let pattern = self.run(|budget| format::open(input, options, budget))?;
            pattern.caution().map(warn).transpose()?;
            Ok(pattern)
        };
        let overridden = |native: &Bound<'_, NativePattern>| {
            Ok(native.get().0.clone().with_overrides(options.rule.as_deref(), options.grid.as_deref())?)
        };
        self.with_source(name, |source| match source {
            Source::Pattern { _native } => overridden(&_native),
            Source::Text(text) if text.contains('\n') => open(Input::Typed(&text)),
            Source::Text(text) => open(Input::Argument(&text)),
            Source::Contents(bytes) => open(Input::Bytes(bytes.as_bytes())),
            Source::Path(path) => open(Input::File(&path)),
            Source::Array(array) => {
                let native = array.py().import("efil._arrays")?.call_method1("pattern_of", (array,))?;
                overridden(native.cast().map_err(PyErr::from)?)
            }
        })
    }

    fn with_source<T>(&self, name: &str, then: impl FnOnce(Source<'_>) -> Result<T>) -> Result<T> {
        Python::attach(|py| then(self.get::<Py<PyAny>>(name)?.into_bound(py).extract()?))
    }
}

/// For a call that is sent to other machines, which may not see this one's files.
#[pyfunction]
pub fn target(call: &Call) -> Result<Wrapped> {
    call.target().map(Wrapped)
}

#[pyfunction]
pub fn given(call: &Call) -> Result<Option<Wrapped>> {
    Ok(call.given()?.map(Wrapped))
}
