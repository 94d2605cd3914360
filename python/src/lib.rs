//! The native part of the Python package: each function converts its arguments and calls the library.
//!
//! Results cross as the command's JSON, with patterns beside it. `efil/_native.pyi` describes the module.

mod atlas;
mod backward;
mod call;
mod census;
mod constraints;
mod estimate;
mod forward;
mod pattern;
mod step;
mod universe;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::atlas::{atlas, atlas_svg, merge_atlases, save_atlas};
    #[pymodule_export]
    use super::backward::{back, count, eden, merge_counts, nearest};
    #[pymodule_export]
    use super::census::census;
    #[pymodule_export]
    use super::constraints::{forced_svg, save_forced};
    #[pymodule_export]
    use super::estimate::estimate;
    #[pymodule_export]
    use super::forward::{merge_surveys, parse_generations, populations, run, survey, trace, trace_svg};
    #[pymodule_export]
    use super::pattern::{NativePattern, names};
    #[pymodule_export]
    use super::{step::step, universe::NativeUniverse};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
