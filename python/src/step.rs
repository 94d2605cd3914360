//! `step`.

use efil::forward::{StepOptions, step_boards};
use pyo3::prelude::*;

use crate::boards::Boards;
use crate::call::Call;
use crate::raised::Result;

/// So many cells times generations are over before a thread for them would have started.
const QUICK_WORK: u32 = 1 << 22;

#[pyfunction]
pub fn step<'py>(call: &Call, boards: Boards<'py>) -> Result<Bound<'py, PyAny>> {
    let (setting, mut options) = (boards.setting(call)?, StepOptions::default());
    (options.generations, options.rule) = (call.get("gens")?, setting.rule());
    let cells = boards.cells();
    let is_quick = (&options.generations + 1u8) * cells.len() <= QUICK_WORK.into();
    boards.new_alike(1, |stepped| {
        let work = |budget: &_| step_boards(cells, stepped, setting.grid(), &options, budget);
        if is_quick { call.run_briefly(work) } else { call.run(work) }
    })
}
