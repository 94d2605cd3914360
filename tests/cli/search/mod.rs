//! `efil back`, `efil eden` and `efil judge reverse`.

mod back;
mod constraints;
mod eden;
mod reverse;

/// A random board on a torus. It has no parent, and the proof takes some search.
const GARDEN: &str = "\
x = 8, y = 8, rule = B3/S23:T8,8
2ob3obo$ob2o2b2o$b3obobo$3o2b3o$ob4obo$2obob2o$b2ob4o$4o2b2o!
";
