//! `merge`.

use efil::Merge;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::raised::Result;

/// The shards are JSON.
#[pyfunction]
pub fn merge(call: &Call, shards: Vec<String>) -> Result<Answer> {
    let whole = call.run(|budget| {
        let mut merge = Merge::default();
        shards.iter().try_for_each(|shard| merge.add(shard))?;
        merge.finish(budget)
    })?;
    Answer::of(&whole)
}
