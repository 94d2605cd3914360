//! Like [`crate::pages`], for tables that threads share.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::Pod;
use memmap2::{MmapOptions, MmapRaw};

/// What threads can share in a region.
///
/// # Safety
///
/// Zero bytes are a value of the type, all its bytes belong to atomic integers, and a page is aligned for it.
#[expect(unsafe_code)]
pub(super) unsafe trait Atomics: Sync {}

// SAFETY: these are atomic integers with no padding between them.
#[expect(unsafe_code)]
unsafe impl<const N: usize> Atomics for [AtomicU32; N] {}
// SAFETY: as above.
#[expect(unsafe_code)]
unsafe impl<const N: usize> Atomics for [AtomicU64; N] {}

/// The first bytes of `atomics`, in one wide load. Loading them one by one makes HashLife about a sixth slower.
///
/// # Safety
///
/// No other thread may be writing those bytes.
#[inline(always)]
#[expect(unsafe_code)]
pub(super) unsafe fn read_at_once<A: Atomics, T: Pod>(atomics: &A) -> T {
    const { assert!(size_of::<T>() <= size_of::<A>()) };
    // SAFETY: the bytes lie within `atomics`, belong to integers, and are a `T` whatever they are.
    unsafe { std::ptr::from_ref(atomics).cast::<T>().read_unaligned() }
}

/// A fixed number of `T`, all zero at first.
pub(super) struct Region<T> {
    map: MmapRaw,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Atomics> Region<T> {
    /// Reserves addresses for `len` items.
    pub(super) fn new(len: usize) -> io::Result<Self> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?.into();
        Ok(Self { map, len, item: PhantomData })
    }

    /// Asks for huge pages, without which most random reads also miss the TLB.
    pub(super) fn use_huge_pages(&self) {
        // Only a hint: a kernel without them refuses, and all still works.
        #[cfg(target_os = "linux")]
        let _ = self.map.advise(memmap2::Advice::HugePage);
    }

    /// Has the system clear the pages of these items now, and not when they are first written. It may refuse.
    pub(super) fn populate(&self, items: Range<usize>) {
        #[cfg(target_os = "linux")]
        let _ = self.map.advise_range(
            memmap2::Advice::PopulateWrite,
            items.start * size_of::<T>(),
            items.len() * size_of::<T>(),
        );
        #[cfg(not(target_os = "linux"))]
        let _ = items;
    }
}

impl<T: Atomics> Deref for Region<T> {
    type Target = [T];

    /// No safe cast gives atomics, and a vector of them would touch every page and return none.
    #[inline(always)]
    #[expect(unsafe_code)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is private, writable, aligned to a page, and holds `len` items for as long as `self`
        // lives. It starts as zeros, which are valid, and is only ever reached as atomics.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.len) }
    }
}
