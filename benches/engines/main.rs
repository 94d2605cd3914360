//! Criterion benchmarks of the engines, in one binary so that it is linked once.

mod constraints;
mod count;
mod dense;
mod estimate;
mod formats;
mod run;
mod search;
mod tiles;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for benchmarks in [
        formats::benchmarks,
        dense::benchmarks,
        tiles::benchmarks,
        run::benchmarks,
        count::benchmarks,
        estimate::benchmarks,
        search::benchmarks,
        constraints::benchmarks,
    ] {
        benchmarks(&mut criterion);
    }
    criterion.final_summary();
}
