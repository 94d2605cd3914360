//! Periodic cells as objects: separated and coded as Catagolue does.

mod classifier;
pub(crate) mod code;
mod division;
pub(crate) mod separate;

pub(crate) use classifier::{Classifier, ObjectType, Objects};
