//! Going backward: counting and finding ancestors, and proving that there are none.
//!
//! Each module here imports only from those before it: `parallel`, `problem`, `solve`, `search`, `count`, `back`, and the rest.

mod back;
mod boards;
mod count;
mod eden;
mod find;
mod parallel;
mod problem;
mod search;
mod solve;

pub use back::{Ancestor, Ancestry, BackOptions, Certainty, Deepest, Forced, Goal, Status, back, back_each, nearest};
pub use boards::{BoardsOptions, count_boards, step_boards_back};
pub use count::{
    Chances, Count, CountOptions, Estimate, EstimateOptions, EstimateStatus, PopulationCount, Uniformity, count,
    estimate,
};
pub use eden::{Eden, EdenOptions, Verdict, eden};
pub use find::{FindGoal, FindOptions, FindStatus, FindSymmetry, Found, FoundObject, find};
pub use problem::{Constraints, Region, Scope, SymmetryGroup};
