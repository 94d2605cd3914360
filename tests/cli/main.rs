//! Tests of the real command, in one binary so that it is linked once.

mod atlas;
mod census;
mod common;
mod count;
mod docs;
mod estimate;
mod find;
mod formats;
mod gifts;
mod jobs;
mod populations;
mod released_interface;
mod run;
mod safety;
mod search;
mod serve;
mod stored;
mod stored_surveys;
mod support;
