//! `census`.

use efil::forward::{self, CensusOptions};
use pyo3::prelude::*;

use crate::call::{Limits, json};
use crate::forward::Until;
use crate::pattern::NativePattern;

/// The census, and each object's pattern.
#[pyfunction]
pub fn census(
    py: Python<'_>,
    pattern: &NativePattern,
    until: Until,
    limits: Limits,
) -> PyResult<(String, Vec<NativePattern>)> {
    limits.call(py, |budget| {
        let mut options = CensusOptions::default();
        (_, options.max_generations, options.max_population) = until;
        let census = forward::census(&pattern.0, &options, budget)?;
        Ok((json(&census)?, census.objects.into_iter().map(|object| NativePattern(object.pattern)).collect()))
    })
}
