//! `find`.

use efil::backward::{self, FindGoal, FindOptions};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::raised::{Result, invalid};

#[pyfunction]
pub fn find(call: &Call) -> Result<Answer> {
    let mut options = FindOptions::default();
    (options.period, options.shift, options.size) = (call.get("period")?, call.get("shift")?, call.get("box")?);
    (options.symmetry, options.max_population) = (call.get("symmetry")?, call.get("max_population")?);
    (options.given, options.shard, options.checkpoint) = (call.given()?, call.get("shard")?, call.get("checkpoint")?);
    let mut goals = Vec::from_iter(call.get::<Option<u64>>("limit")?.map(FindGoal::Limit));
    for (name, goal) in
        [("all", FindGoal::All), ("fewest", FindGoal::Fewest), ("most", FindGoal::Most), ("count", FindGoal::Count)]
    {
        goals.extend(call.get::<bool>(name)?.then_some(goal));
    }
    if goals.len() > 1 {
        return Err(invalid("limit, all, fewest, most and count exclude each other"));
    }
    options.goal = goals.pop().unwrap_or_default();
    let setting = call.setting()?;
    let (rule, grid) = options.setting(setting.rule.as_deref(), setting.grid.as_deref())?;
    Answer::partial(&call.run(|budget| backward::find(rule, grid, &options, budget))?)
}
