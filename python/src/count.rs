//! `count`.

use efil::backward::{self, CountOptions};
use pyo3::prelude::*;

use crate::call::Call;
use crate::raised::Result;

#[pyfunction]
pub fn count(call: &Call) -> Result<String> {
    let mut options = CountOptions::default();
    options.scope = call.scope()?;
    options.constraints = call.constraints()?;
    options.by_population = call.get("by_population")?;
    (options.shard, options.checkpoint) = (call.get("shard")?, call.get("checkpoint")?);
    let target = call.target()?;
    Ok(serde_json::to_string(&call.run(|budget| backward::count(&target, &options, budget))?)?)
}
