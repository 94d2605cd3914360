//! The search for one ancestor. The `driver` runs the techniques that the `plan` chooses, a `turn` at a time.

mod driver;
mod plan;
mod turn;

pub(super) use driver::{Finding, search};
pub(super) use plan::Aim;
