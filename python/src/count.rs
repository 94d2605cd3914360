//! `count`, and `step_back`, which shares its way with arrays.

use efil::backward::{self, BoardsOptions, CountOptions, Region};
use efil::{BigUint, Grid};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::boards::Boards;
use crate::call::Call;
use crate::raised::Result;

#[pyfunction]
pub fn count(call: &Call) -> Result<Answer> {
    let mut options = CountOptions::default();
    options.generations = call.get::<u32>("gens")? as usize;
    options.scope = call.scope()?;
    options.constraints = call.constraints()?;
    options.by_population = call.get("by_population")?;
    (options.shard, options.checkpoint) = (call.get("shard")?, call.get("checkpoint")?);
    let target = call.target()?;
    let count = call.run(|budget| backward::count(&target, &options, budget))?;
    let region = Some(Region::of(target.grid(), options.scope)).filter(|&region| region != Region::Grid);
    Answer::of(&count)?.with("covers", region.map(|region| region.to_string()))
}

#[pyfunction]
pub fn count_boards(call: &Call, boards: Boards<'_>) -> Result<Vec<BigUint>> {
    let ((grid, options), cells) = (question(call, &boards)?, boards.cells());
    call.run(|budget| backward::count_boards(cells, grid, &options, budget))
}

/// The ancestors, and whether each board has one.
#[pyfunction]
pub fn step_back<'py>(call: &Call, boards: Boards<'py>) -> Result<(Bound<'py, PyAny>, Vec<bool>)> {
    let ((grid, options), cells) = (question(call, &boards)?, boards.cells());
    let found = call.run(|budget| backward::step_boards_back(cells, grid, &options, budget))?;
    let ancestors = boards.new_alike(1, |room| {
        for (number, ancestor) in found.iter().enumerate().filter_map(|(number, one)| Some((number, one.as_ref()?))) {
            room[number * ancestor.len()..][..ancestor.len()].copy_from_slice(ancestor);
        }
        Ok(())
    })?;
    Ok((ancestors, found.iter().map(Option::is_some).collect()))
}

fn question(call: &Call, boards: &Boards<'_>) -> Result<(Grid, BoardsOptions)> {
    let (setting, mut options) = (boards.setting(call)?, BoardsOptions::default());
    (options.generations, options.rule) = (call.get::<u32>("gens")? as usize, setting.rule());
    Ok((setting.grid(), options))
}
