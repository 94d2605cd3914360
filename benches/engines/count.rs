//! Not built yet.

use criterion::Criterion;

pub fn benchmarks(_criterion: &mut Criterion) {}
