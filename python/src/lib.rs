//! The native part of the Python package: each function reads its options from a `Call`, and calls the library.
//!
//! An option is declared in its Python function's signature, and read here by name. Results cross as an `Answer`.
//! `efil/_native.pyi` describes the module.

mod answer;
mod argument;
mod atlas;
mod boards;
mod call;
mod constraints;
mod count;
mod estimate;
mod find;
mod forward;
mod merge;
mod pattern;
mod raised;
mod search;
mod source;
mod step;
mod universe;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        atlas::{atlas, plot_atlas},
        call::Call,
        count::{count, count_boards, step_back},
        estimate::estimate,
        find::find,
        forward::{census, populations, run, survey, trace, trace_svg},
        merge::merge,
        pattern::{NativePattern, names},
        search::{back, eden, nearest},
        source::{given, target},
        step::step,
        universe::NativeUniverse,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
