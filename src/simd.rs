//! The instruction set that kernels run on, chosen when the program runs.

use fearless_simd::Level;

/// Runs `$body` with `$simd` bound to a token for `$level`, compiled for that instruction set.
///
/// Whatever the body calls must be `#[inline(always)]` to share its instructions. Unlike fearless_simd's own
/// dispatch this has no SSE4.2 copy, which would cost build time and gain bitwise kernels nothing.
///
/// The exception is `@shuffling`, for a body that shuffles bytes, which SSE2 can only do one by one.
macro_rules! dispatch {
    (@shuffling $level:expr, $simd:pat => $body:expr) => {{
        let level: ::fearless_simd::Level = $level;
        match level {
            #[cfg(target_arch = "x86_64")]
            ::fearless_simd::Level::Sse4_2(token) => $crate::simd::dispatch!(@with token, $simd => $body),
            _ => $crate::simd::dispatch!(level, $simd => $body),
        }
    }};
    ($level:expr, $simd:pat => $body:expr) => {{
        let level: ::fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = if let Some(token) = level.as_avx512() {
            $crate::simd::dispatch!(@with token, $simd => $body)
        } else if let Some(token) = level.as_avx2() {
            $crate::simd::dispatch!(@with token, $simd => $body)
        } else {
            let token = level.as_sse2().expect("every x86-64 processor has SSE2");
            $crate::simd::dispatch!(@with token, $simd => $body)
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = ::fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
    (@with $token:ident, $simd:pat => $body:expr) => {{
        let $simd = $token;
        ::fearless_simd::Simd::vectorize($token, #[inline(always)] || {
            $crate::simd::align_stack();
            $body
        })
    }};
}
pub(crate) use dispatch;

/// Aligns the caller's stack frame, which the compiler does not do for the vectors that it spills. In a run where one
/// of those straddles two pages, a kernel takes a third longer.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn align_stack() {
    #[repr(align(64))]
    struct Line(#[expect(dead_code, reason = "an empty type takes no place")] u8);
    std::hint::black_box(&mut Line(0));
}

/// The widest instruction set that this processor has.
pub(crate) fn best() -> Level {
    Level::new()
}

/// Every path of [`dispatch`] that this processor can run.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    let levels = [
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        best().as_avx2().map(Level::Avx2),
        #[cfg(target_arch = "x86_64")]
        best().as_avx512().map(Level::Avx512),
    ];
    levels.into_iter().flatten().collect()
}
