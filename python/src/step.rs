//! `step`.

use efil::forward::{StepOptions, step_boards};
use efil::{BigUint, Budget, Error, Limit};
use pyo3::prelude::*;

use crate::boards::Boards;
use crate::call::Call;
use crate::raised::Result;

/// So many cells times generations are over before a thread for them would have started.
const QUICK_WORK: u32 = 1 << 22;

/// The boards `gens` generations on or, with `history`, all generations up to that, along a new first axis.
#[pyfunction]
pub fn step<'py>(call: &Call, boards: Boards<'py>) -> Result<Bound<'py, PyAny>> {
    let (cells, setting, gens) = (boards.cells(), boards.setting(call)?, call.get::<BigUint>("gens")?);
    let cells_in_all = (&gens + 1u8) * cells.len().max(1);
    let (copies, first, later) = match call.get("history")? {
        false => (1, gens, 0u8),
        true if cells_in_all > call.budget.memory().into() => {
            return Err(
                Error::gave_up(Limit::Memory, format!("the history has {cells_in_all} cells, at a byte each")).into()
            );
        }
        true => (call.get::<usize>("gens")? + 1, BigUint::ZERO, 1),
    };
    let mut options = StepOptions::default();
    (options.generations, options.rule) = (first, setting.rule());
    boards.new_alike(copies, |stepped| {
        let work = |budget: &Budget| {
            let mut last = cells;
            for next in stepped.chunks_mut(cells.len().max(1)) {
                step_boards(last, next, setting.grid(), &options, budget)?;
                (last, options.generations) = (next, later.into());
            }
            Ok(())
        };
        if cells_in_all <= QUICK_WORK.into() { call.run_briefly(work) } else { call.run(work) }
    })
}
