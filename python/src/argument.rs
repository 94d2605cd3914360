//! How a Python value becomes each type of option.

use std::path::PathBuf;
use std::time::Duration;

use efil::backward::{FindSymmetry, SymmetryGroup};
use efil::format::Symbols;
use efil::forward::{self, Engine, Rank, SoupSymmetry};
use efil::render::Colors;
use efil::{BigInt, BigUint, Pattern, Shard};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

use crate::pattern::NativePattern;
use crate::raised::{Result, invalid};

pub trait Argument: Sized {
    /// `name` is the keyword, for messages.
    fn read(value: &Bound<'_, PyAny>, name: &str) -> Result<Self>;
}

fn extracted<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>, name: &str) -> Result<T> {
    let named = |error: PyErr| PyTypeError::new_err(format!("{name}: {}", error.value(value.py())));
    Ok(value.extract::<T>().map_err(|error| named(error.into()))?)
}

macro_rules! arguments {
    ($($($type:ty),+ => |$value:ident, $name:ident| $read:expr;)+) => {
        $($(impl Argument for $type {
            fn read($value: &Bound<'_, PyAny>, $name: &str) -> Result<Self> {
                $read
            }
        })+)+
    };
}

arguments! {
    bool, f64, String, PathBuf, (u32, u32), (i64, i64) => |value, name| extracted(value, name);
    Colors, Engine, FindSymmetry, Rank, SoupSymmetry, Symbols, SymmetryGroup => |value, name| Ok(String::read(value, name)?.parse()?);
    u16, u32, u64, usize => |value, name| {
        let number = BigUint::read(value, name)?;
        number.try_into().map_err(|_| invalid(format!("{name} must be at most {}", Self::MAX)))
    };
    Pattern => |value, name| Ok(extracted::<Py<NativePattern>>(value, name)?.get().0.clone());
    Py<PyAny> => |value, _name| Ok(value.clone().unbind());
}

/// An int, or text such as "2^40" or "1e30".
impl Argument for BigUint {
    fn read(value: &Bound<'_, PyAny>, name: &str) -> Result<Self> {
        if value.is_instance_of::<PyString>() {
            return Ok(forward::parse_generations(&String::read(value, name)?)?);
        } else if value.is_instance_of::<PyFloat>() {
            // A float would have lost digits.
            let cause = format!("{name} must be an int, or text such as '1e30', and not a float");
            return Err(PyTypeError::new_err(cause).into());
        }
        extracted::<BigInt>(value, name)?.try_into().map_err(|_| invalid(format!("{name} must not be negative")))
    }
}

/// A number of seconds.
impl Argument for Duration {
    fn read(value: &Bound<'_, PyAny>, name: &str) -> Result<Self> {
        let seconds = f64::read(value, name)?;
        Duration::try_from_secs_f64(seconds).map_err(|_| invalid(format!("{name} is {seconds}, and not a time")))
    }
}

/// "I/N" or `(I, N)`.
impl Argument for Shard {
    fn read(value: &Bound<'_, PyAny>, name: &str) -> Result<Self> {
        let pair = value.extract::<(BigInt, BigInt)>().map(|(number, count)| format!("{number}/{count}"));
        Ok(pair.or_else(|_| String::read(value, name))?.parse()?)
    }
}

impl<T: Argument> Argument for Option<T> {
    fn read(value: &Bound<'_, PyAny>, name: &str) -> Result<Self> {
        (!value.is_none()).then(|| T::read(value, name)).transpose()
    }
}
