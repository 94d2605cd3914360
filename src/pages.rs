//! Zeroed memory for tables that are read at random.
//!
//! It is an anonymous mapping: pages cost nothing until they are touched, and go back to the system at once when it is
//! dropped, which is what lets `--memory` bound the resident size.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::{MmapMut, MmapOptions};

use crate::{Error, Limit, Result};

/// Below this size, zeroing huge pages costs more than they save.
pub(crate) const HUGE_PAGES_FROM: usize = 1 << 20;

/// A fixed number of `T`, aligned to a page.
pub(crate) struct Pages<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn new(len: usize) -> Result<Self> {
        let map = MmapOptions::new().len(len.saturating_mul(size_of::<T>())).no_reserve_swap().map_anon();
        Ok(Self { map: map.map_err(refused)?, item: PhantomData })
    }

    /// With huge pages, without which most random reads also miss the TLB.
    pub fn for_random_access(len: usize) -> Result<Self> {
        let pages = Self::new(len)?;
        // Only a hint: a kernel without them refuses, and all still works.
        #[cfg(target_os = "linux")]
        let _ = (pages.map.len() >= HUGE_PAGES_FROM).then(|| pages.map.advise(memmap2::Advice::HugePage));
        Ok(pages)
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}

pub(crate) fn refused(cause: std::io::Error) -> Error {
    Error::gave_up(Limit::Memory, format!("the system refused more memory ({cause})"))
}

/// Starts to bring `items[index]` into the cache. Any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
            let start = items.as_ptr().wrapping_add(index).cast::<i8>();
            fetch(sse2, start);
            if !size_of::<T>().is_power_of_two() {
                // Such an item may straddle two cache lines.
                fetch(sse2, start.wrapping_add(size_of::<T>() - 1));
            }
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}
