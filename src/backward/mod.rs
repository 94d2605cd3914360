//! Going backward: counting and finding ancestors, and proving that there are none.

pub(crate) mod count;
pub(crate) mod eden;
pub(crate) mod problem;
pub(crate) mod sat;
pub(crate) mod search;

pub use count::*;
pub use eden::*;
pub use problem::*;
pub use search::*;
