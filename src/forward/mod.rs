//! Going forward: where a pattern ends, and how its population gets there.

mod boards;
pub(crate) mod census;
pub(crate) mod dense;
mod generations;
pub(crate) mod hashlife;
pub(crate) mod kernel;
pub(crate) mod objects;
pub(crate) mod recurrence;
pub(crate) mod run;
mod ships;
pub(crate) mod survey;
pub(crate) mod tiles;
pub(crate) mod trace;
mod universe;

pub(crate) use boards::first_stray;
pub use boards::{StepOptions, step_boards};
pub use census::{Census, CensusOptions, Edge, Emitted, Object, ObjectKind, RuleRange, census};
pub use generations::parse_generations;
pub use run::{Run, RunOptions, run};
pub use survey::{Find, GrowthCount, Rank, Seed, Seeds, SoupSymmetry, Survey, SurveyOptions, survey, survey_with_csv};
pub use trace::{Cycle, Growth, Trace, TraceOptions, trace, trace_with};
pub use universe::{Engine, Universe};
