//! Eight slots of an index, which are searched at once. A slot of 0 is vacant.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use fearless_simd::{prelude::*, u32x8, u64x4};

use crate::forward::hashlife::region::read_at_once;

/// As many 32-bit slots as one 256-bit vector compares at once.
const SLOTS: usize = 8;

/// Slots in pairs, which halves the loads.
pub(super) type Bucket = [AtomicU64; SLOTS / 2];

/// The first bucket to search for a hash.
#[inline(always)]
pub(super) fn home(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// All the slots, for [`slots_with`]. `is_shared` must hold if another thread may be adding to the index.
#[inline(always)]
#[expect(unsafe_code)]
pub(super) fn slots<S: Simd>(simd: S, bucket: &Bucket, is_shared: bool) -> u32x8<S> {
    if is_shared {
        return u64x4::load_array(simd, std::array::from_fn(|pair| bucket[pair].load(Acquire))).bitcast();
    }
    // SAFETY: no other thread is using the index.
    u32x8::load_array(simd, unsafe { read_at_once(bucket) })
}

/// A bit for each slot whose bits under `mask` equal `value`.
#[inline(always)]
pub(super) fn slots_with<S: Simd>(slots: u32x8<S>, mask: u32, value: u32) -> u32 {
    (slots & mask).simd_eq(value).to_bitmask() as u32
}

/// The pair that holds the first of the `chosen` slots, and the bit at which that slot starts.
#[inline(always)]
fn first_of(bucket: &Bucket, chosen: u32) -> (&AtomicU64, usize) {
    let slot = chosen.trailing_zeros() as usize % SLOTS;
    (&bucket[slot / 2], 32 * ((slot % 2) ^ usize::from(cfg!(target_endian = "big"))))
}

#[inline(always)]
pub(super) fn read_first(bucket: &Bucket, chosen: u32) -> u32 {
    let (pair, bit) = first_of(bucket, chosen);
    (pair.load(Acquire) >> bit) as u32
}

/// Puts `value` in the first of the slots that were `vacant`, unless another thread has filled it since.
#[inline(always)]
pub(super) fn occupy(bucket: &Bucket, vacant: u32, value: u32, is_shared: bool) -> bool {
    let (pair, bit) = first_of(bucket, vacant);
    let before = pair.load(Relaxed);
    let after = before | u64::from(value) << bit;
    if is_shared {
        return (before >> bit) as u32 == 0 && pair.compare_exchange(before, after, Release, Relaxed).is_ok();
    }
    pair.store(after, Relaxed);
    true
}
