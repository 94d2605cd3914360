//! Reading and writing a 2048x2048 soup.

use criterion::{Criterion, Throughput};
use efil::Pattern;
use efil::format::{self, Format, Input, ReadOptions};

pub fn benchmarks(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let soup = Pattern::from_fn(2048, 2048, |_, _| Some(random.bool())).unwrap();
    let mut group = criterion.benchmark_group("formats");
    for (name, kind) in [("rle", Format::Rle), ("plaintext", Format::Plaintext), ("macrocell", Format::Macrocell)] {
        let mut bytes = Vec::new();
        format::write(&soup, kind, &mut bytes, &Default::default()).unwrap();
        group.throughput(Throughput::Bytes(bytes.len() as u64));
        group.bench_function(format!("read {name}"), |bencher| {
            bencher.iter(|| format::open(Input::Bytes(&bytes), &ReadOptions::default(), &Default::default()).unwrap());
        });
        group.bench_function(format!("write {name}"), |bencher| {
            bencher.iter(|| format::write(&soup, kind, &mut std::io::sink(), &Default::default()).unwrap());
        });
    }
    group.finish();
}
