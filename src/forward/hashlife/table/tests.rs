use std::sync::atomic::AtomicU32;

use super::*;
use crate::simd;

type Crowded = [AtomicU32; 1];

/// Keys with so few hashes that tags match falsely, and buckets spill round the end of the index.
impl TableEntry for Crowded {
    type Key = u32;

    fn fill(&self, key: u32) {
        self[0].store(key, Relaxed);
    }

    fn key(&self) -> u32 {
        self[0].load(Relaxed)
    }

    fn same(&self, key: &u32) -> bool {
        self.key() == *key
    }

    fn hash(key: &u32) -> u64 {
        if *key < 60 {
            [u64::MAX, 0, u64::MAX << 32][*key as usize % 3]
        } else {
            crate::forward::hashlife::node::mix((*key).into(), 0)
        }
    }

    fn id(number: u32) -> Id {
        Id::node(number)
    }
}

#[test]
fn colliding_keys_get_one_entry_each() {
    let mut random = fastrand::Rng::with_seed(1);
    for level in simd::levels() {
        let mut table = InternTable::<Crowded>::new(100, 1000, level).unwrap();
        let mut distinct = vec![0];
        for round in 0..30 {
            let keys: Vec<u32> = (0..20).map(|_| random.u32(..60)).chain([0]).collect();
            let mut ids = Vec::new();
            table.intern(&mut Scratch::default(), &keys, &mut ids);
            for (key, id) in keys.into_iter().zip(ids) {
                if !distinct.contains(&key) {
                    distinct.push(key);
                }
                assert_eq!(distinct[id.index()], key);
            }
            assert!(table.entries()[..table.len()].iter().map(TableEntry::key).eq(distinct.clone()));
            table.reindex(100 + 7 * round, 1).unwrap();
        }
    }
}

#[test]
fn threads_with_the_same_keys_get_the_same_ids() {
    let keys: Vec<u32> = (0..200_000).collect();
    let mut table = InternTable::<Crowded>::new(210_000, 300_000, simd::best()).unwrap();
    let intern_all = |table: &InternTable<Crowded>| {
        let (mut scratch, mut ids) = (Scratch::default(), Vec::new());
        scratch.share();
        keys.chunks(16).for_each(|keys| table.intern(&mut scratch, keys, &mut ids));
        table.unshare(&mut scratch);
        ids
    };
    let [a, b, c] = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| intern_all(&table))).map(|thread| thread.join().unwrap())
    });
    assert!(a == b && b == c && a.iter().map(|id| table.entries()[id.index()].key()).eq(0..200_000));
    table.reindex(300_000, 3).unwrap();
    assert!(intern_all(&table) == a);
}
