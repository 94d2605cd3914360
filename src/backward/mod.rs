//! Going backward: counting and finding ancestors, and proving that there are none.

mod belief;
mod constrained;
mod count;
mod eden;
mod estimate;
mod problem;
mod sample;
mod sat;
mod search;

pub use constrained::{Certainty, Forced};
pub use count::{Count, CountOptions, PopulationCount, count};
pub use eden::{Eden, EdenOptions, Verdict, eden};
pub use estimate::{Chances, Estimate, EstimateOptions, EstimateStatus, estimate};
pub use problem::{Constraints, Scope, SymmetryGroup};
pub use sample::Uniformity;
pub use search::{Ancestor, Ancestry, BackOptions, Deepest, Status, back, back_each, nearest};
