//! Giving up with exit code 3, instead of aborting, when the system refuses memory, as it does under `ulimit -v`.
#![expect(unsafe_code, reason = "stable Rust has no other hook on a failed allocation")]

use std::alloc::{GlobalAlloc, Layout, System};

use crate::watchdog::out_of_memory;

struct GivingUp;

#[global_allocator]
static ALLOCATOR: GivingUp = GivingUp;

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory() } else { block }
}

// SAFETY: each call goes to the system's allocator unchanged, and `out_of_memory` exits without unwinding.
unsafe impl GlobalAlloc for GivingUp {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// Does the same for the solver, which allocates through C++.
pub fn cover_solver() {
    type Handler = Option<extern "C" fn() -> !>;
    // SAFETY: this is `std::set_new_handler` as the Itanium ABI names it, and it takes any such function.
    unsafe extern "C" {
        #[link_name = "_ZSt15set_new_handlerPFvvE"]
        safe fn set_new_handler(handler: Handler) -> Handler;
    }
    set_new_handler(Some(out_of_memory));
}
