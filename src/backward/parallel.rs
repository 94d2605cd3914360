//! A loop on the threads of the current pool.
//!
//! Each of rayon's iterators compiles its own copy of the code that splits and steals work. These share one.

use std::iter::Flatten;
use std::sync::{Mutex, OnceLock};
use std::vec;

use rayon::prelude::*;

/// The result of `work` for each item, in order. An item should be at least some microseconds' work.
pub(crate) fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each(slots.len(), &|index| {
        let mut slot = slots[index].lock().expect("only one thread takes a slot");
        slot.1 = slot.0.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Like [`map`], but starts no item once one has failed.
pub(crate) fn try_map<T: Send, R: Send, E: Send + Sync>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let failure = OnceLock::new();
    let results =
        map(items, |item| failure.get().is_none().then(|| work(item))?.map_err(|error| failure.set(error)).ok());
    failure.into_inner().map_or_else(|| Ok(results.into_iter().flatten().collect()), Err)
}

/// Like [`map`], for items so quick that a thread takes `length` at a time.
pub(crate) fn map_chunks<T: Sync, R: Send>(
    items: &[T],
    length: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Flatten<vec::IntoIter<Vec<R>>> {
    map(items.chunks(length), |chunk| Vec::from_iter(chunk.iter().map(&work))).into_iter().flatten()
}

fn for_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}
