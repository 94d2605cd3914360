//! Tests of the real command, in one binary so that it is linked once.

mod count;
mod formats;
mod hashlife;
mod search;
mod support;
mod tiles;
