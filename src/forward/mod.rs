//! Going forward: where a pattern ends, and how its population gets there.

pub(crate) mod dense;
pub(crate) mod hashlife;
pub(crate) mod kernel;
pub(crate) mod run;
pub(crate) mod survey;
pub(crate) mod tiles;
pub(crate) mod trace;

pub use run::{Engine, Run, RunOptions, parse_generations, run};
pub use survey::{Rank, Seed, Seeds, Survey, SurveyOptions, survey, survey_with_csv};
pub use trace::{Trace, TraceOptions, trace, trace_with};
