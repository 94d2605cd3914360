//! Going backward: counting and finding ancestors, and proving that there are none.

mod belief;
mod constrained;
mod count;
mod eden;
mod problem;
mod region;
mod sat;
mod search;

pub use constrained::{Certainty, Forced};
pub use count::{
    Chances, Count, CountOptions, Estimate, EstimateOptions, EstimateStatus, PopulationCount, Uniformity, count,
    estimate,
};
pub use eden::{Eden, EdenOptions, Verdict, eden};
pub use problem::{Constraints, Scope, SymmetryGroup};
pub use region::Region;
pub use search::{Ancestor, Ancestry, BackOptions, Deepest, Status, back, back_each, nearest};
