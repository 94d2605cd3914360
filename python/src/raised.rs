//! The library's errors as Python's exceptions.

use std::ffi::CString;

use efil::Error;
use pyo3::exceptions::{PyOSError, PyUserWarning};
use pyo3::prelude::*;

pyo3::import_exception!(efil._errors, InputError);
pyo3::import_exception!(efil._errors, GaveUp);

/// An exception, into which `?` turns the errors of both Python and the library.
pub struct Raised(pub PyErr);

pub type Result<T> = std::result::Result<T, Raised>;

pub fn invalid(cause: impl ToString) -> Raised {
    Raised(InputError::new_err(cause.to_string()))
}

/// Gives a warning that points at the caller of the package's function.
pub fn warn(caution: String) -> PyResult<()> {
    Python::attach(|py| PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(caution)?, 2))
}

impl From<Error> for Raised {
    fn from(error: Error) -> Raised {
        Raised(match &error {
            Error::GaveUp { limit, .. } => {
                GaveUp::new_err((error.to_string(), serde_json::json!(limit).as_str().map(str::to_owned)))
            }
            // With its number, OSError becomes FileNotFoundError and the like.
            Error::Io { file, source, .. } => match source.raw_os_error() {
                Some(number) => PyOSError::new_err((number, source.to_string(), file.clone())),
                None => PyOSError::new_err(error.to_string()),
            },
            _ => InputError::new_err(error.to_string()),
        })
    }
}

impl From<serde_json::Error> for Raised {
    fn from(error: serde_json::Error) -> Raised {
        invalid(error)
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Raised {
        Raised(error)
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> PyErr {
        raised.0
    }
}
